"""The prototypes to be compared: how many, whether enough is said of each, and which entries are scores."""

from collections.abc import Collection, Sequence
from dataclasses import replace

from weighup.errors import BadInput, suggest
from weighup.messages import Message, message
from weighup.products.decision.briefs import Described, Entry
from weighup.products.decision.criteria import criterion_key, is_standard
from weighup.products.decision.figures import is_an_amount, is_unscored, parse_score
from weighup.products.decision.prototypes import (
    FEWEST,
    HIGHEST,
    LONGEST_NAME,
    LONGEST_TEXT,
    LOWEST,
    MOST,
    NEUTRAL,
    Prototype,
    Score,
    names_picked,
    sentences,
)
from weighup.products.decision.vocabulary import meaning
from weighup.values.text import fold, is_blank, printable, shorten


def find_prototype(typed: str, names: Sequence[str]) -> str:
    found = names_picked(typed, names)
    if len(found) != 1:
        hint = suggest(typed, found, likeness=1) if found else suggest(typed, names)
        raise BadInput("unknown_prototype", name=typed, hint=hint)
    return found[0]


def finalists(described: Sequence[Described], only: Sequence[str]) -> list[Described]:
    described = [replace(one, name=printable(one.name)) for one in described]
    seen = set()
    for one in described:
        if not one.name or len(one.name) > LONGEST_NAME:
            raise BadInput("bad_name", name=shorten(one.name, 40), most=LONGEST_NAME)
        if fold(one.name) in seen:
            raise BadInput("duplicate_prototype", name=one.name)
        seen.add(fold(one.name))
    names = [one.name for one in described]
    if only and names:
        kept = {find_prototype(typed, names) for typed in only}
        described = [one for one in described if one.name in kept]
    if len(described) < FEWEST:
        raise BadInput("too_few_prototypes", count=len(described), names=[one.name for one in described])
    if len(described) > MOST:
        raise BadInput(
            "too_many_prototypes", count=len(described), names=names[:20], first=",".join(names[:MOST])
        )
    return described


def score_columns(described: Sequence[Described]) -> dict[str, str]:
    """The labels that hold scores, by criterion key. Any other label holds facts, such as "Budget: 40000"."""
    by_label: dict[str, list[Entry]] = {}
    for entry in (entry for one in described for entry in one.entries):
        by_label.setdefault(entry.label, []).append(entry)
    columns: dict[str, str] = {}
    for label, entries in by_label.items():
        numbers = [parse_score(entry.text) for entry in entries if not is_unscored(entry.text)]
        in_range = [number for number in numbers if number and LOWEST <= number[0] <= HIGHEST]
        if is_standard(label) or any(entry.is_score for entry in entries):
            holds_scores = not numbers or any(numbers) or any(entry.is_score for entry in entries)
        else:
            holds_scores = bool(in_range) and len(in_range) == len(numbers) and not is_an_amount(label)
        if holds_scores:
            columns.setdefault(criterion_key(label), label)
    return columns


def read_prototypes(
    described: Sequence[Described], criteria: Collection[str]
) -> tuple[list[Prototype], list[Message]]:
    """`criteria` are the keys of those in use. Whatever is no score joins the description."""
    entries = [entry for one in described for entry in one.entries if not is_unscored(entry.text)]
    wanted = {one.label for one in entries if criterion_key(one.label) in criteria}
    # One number in a column makes a slip of any word in it. With none, the column holds facts.
    numeric = {one.label for one in entries if parse_score(one.text)}
    labels = {label for label in numeric if label in wanted or is_standard(label)}
    labels |= {one.label for one in entries if one.is_score}
    prototypes = [_prototype(one, labels) for one in described]
    if bare := [one.name for one in prototypes if not one.description and not _is_scored(one)]:
        raise BadInput("too_little_description", names=bare)
    wordy = sorted(wanted - labels)
    return prototypes, [message("not_scores", names=wordy)] if wordy else []


def _is_scored(prototype: Prototype) -> bool:
    return any(score.origin != "none" for score in prototype.scores.values())


def _prototype(described: Described, score_labels: Collection[str]) -> Prototype:
    scores: dict[str, Score] = {}
    told = ["" if is_blank(described.description) else described.description]
    for entry in described.entries:
        if entry.label not in score_labels and not is_unscored(entry.text):
            told.append(f"{entry.label}: {entry.text}")
            continue
        new, key = _score(entry, described.name), criterion_key(entry.label)
        old = scores.get(key, new)
        if "none" not in (old.origin, new.origin) and old.value != new.value:
            raise BadInput("bad_score.twice", name=described.name, criterion=entry.label)
        first, second = (new, old) if old.origin == "none" else (old, new)
        scores[key] = replace(first, rationale=first.rationale or second.rationale)
    if len(description := sentences(told)) > LONGEST_TEXT:
        raise BadInput("too_large.description", name=described.name, limit=LONGEST_TEXT)
    return Prototype(described.name, description, scores)


def _score(entry: Entry, name: str) -> Score:
    parsed = None if is_unscored(entry.text) else parse_score(entry.text)
    if not is_unscored(entry.text) and not (parsed and LOWEST <= parsed[0] <= HIGHEST):
        where = {"name": name, "criterion": entry.label, "text": shorten(entry.text, 40)}
        raise BadInput("bad_score.line" if entry.line else "bad_score", line=entry.line, **where)
    value, aside = parsed or (Score().value, "")
    rationale = sentences(text for text in (aside, entry.rationale) if not is_unscored(text))
    if max(map(len, (rationale, entry.evidence, entry.notes))) > LONGEST_TEXT:
        raise BadInput("too_large.description", name=name, limit=LONGEST_TEXT)
    origin = entry.origin if parsed else "none"
    if origin == "none" or "insufficient" in (meaning(text, "answers") for text in (aside, entry.rationale)):
        # Beside any score but 3, the mark is left over from before someone put that in.
        origin = "none" if value == NEUTRAL else "person"
    if origin == "agent" and not rationale:
        raise BadInput("rationale_needed", name=name, criterion=entry.label)
    return Score(value, origin, rationale, printable(entry.evidence), printable(entry.notes))
