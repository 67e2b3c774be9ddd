"""Scores within prose: a line each, several on a line, or gathered in a section of their own."""

import re
from collections.abc import Sequence
from dataclasses import replace

from weighup.formats.decision.labels import label_of
from weighup.formats.outline import Heading, Text, labelled, title_of
from weighup.products.decision.briefs import Brief, Described, Entry, same_names
from weighup.products.decision.criteria import is_standard
from weighup.products.decision.figures import parse_score
from weighup.products.decision.vocabulary import meaning

_ITEM_END = re.compile(r"(?:[;|] ?|, |(?<=[\d)])\. )(?![^()]{0,500}\))")
_ITEM = re.compile(r"(?:and |и )?([^\d.:()]{1,60}?)[ :=–—-]{1,3}(\d.*)")
_CLAUSE_END = re.compile(r"(?<=[.!?])\s+|(?:;|\s[-–—|])\s+|\s\((?=[^()]*\)\.?$)")
_LONGEST_LINE = 2000


def items(text: str) -> list[str]:
    """Of a list on one line. A comma within brackets parts nothing."""
    return [part.strip() for part in _ITEM_END.split(text[:_LONGEST_LINE].rstrip(".;, "))]


def _listed(text: str, line: int) -> list[Entry]:
    """All of "UX 4 (one tap), Cost: 2 - two teams, no designer; Risk = 3/5", or none."""
    pairs: list[list[str]] = []
    for part in items(text) if len(text) < _LONGEST_LINE else ():
        if (found := _ITEM.fullmatch(part)) and parse_score(found[2]):
            pairs.append([found[1], found[2]])
        elif pairs and re.search(r"[:–—-] ", pairs[-1][1]) and not re.search(r"\d", part):
            pairs[-1][1] += f", {part}"
        else:
            return []
    return [Entry(label, score, line=line) for label, score in pairs]


def score_list(text: str, line: int) -> list[Entry]:
    """A list that is plainly of scores: it says so, or has a standard criterion in it."""
    label, value = labelled(Text(text, line)) or ("", "")
    if meaning(label) == "score":
        return _listed(value, line)
    found = _listed(text, line)
    return found if any(is_standard(one.label) for one in found) else []


def of_line(line: Text) -> list[Entry]:
    """What a whole line scores, or says under a criterion's name."""
    label, value = labelled(line) or ("", "")
    found, named = score_list(line.text, line.line), label_of(label)
    name = named.name
    if (". " in name and not is_standard(name)) or named.field == "computed":
        return []
    if is_standard(name) and (lone := re.search(r"\(([1-5])\)$", label)) and not parse_score(value):
        return [Entry(name, lone[1], value, line=line.line)]
    # After "UX: 4 - fewer taps", a stray "down to 2" is more of the rationale.
    is_one = bool(parse_score(value)) and sum(is_standard(one.label) for one in found) < 2
    if found and (re.search(r"; [^:;]+: \d", value) or not (is_one and re.search(r"[:–—-] ", value))):
        return found
    return [Entry(name, value, line=line.line)] if label and value and (is_standard(name) or is_one) else []


def with_closing_scores(text: str, line: int) -> tuple[str, list[Entry]]:
    """Parts "Two apps. UX 5, cost 2". A lone "Timeline 3" may be months, and stays description."""
    if len(text) < _LONGEST_LINE:
        for end, start in [(0, 0), *(found.span() for found in _CLAUSE_END.finditer(text))]:
            rest = (
                text[start:].rstrip(".").removesuffix(")") if text[start - 1 : start] == "(" else text[start:]
            )
            found = score_list(rest, line)
            if sum(is_standard(one.label) for one in found) > 1 or (found and re.search(":|/5", rest)):
                return text[:end], found
    return text, []


def scores_in(piece: Heading | Text) -> list[Entry]:
    line = piece if isinstance(piece, Text) else Text(piece.text, piece.line)
    return of_line(line) or with_closing_scores(line.text, line.line)[1]


def scored_apart(
    pieces: Sequence[Heading | Text], names: Sequence[str]
) -> tuple[Brief, list[Heading | Text]]:
    """Scores that stand away from the descriptions, by prototype or by criterion; and all else."""

    def prototype(typed: str) -> str:
        return same[0] if len(same := same_names(typed, names)) == 1 else ""

    entries: dict[str, list[Entry]] = {}
    rest, topic = [], ""
    for piece in pieces:
        label, value = (labelled(piece) if isinstance(piece, Text) else None) or (title_of(piece), "")
        found: list[tuple[str, Entry]] = []
        if not value:
            topic = topic if isinstance(piece, Text) and of_line(piece) else label
        if (name := prototype(label)) and parse_score(value):
            if topic and not (meaning(topic) or meaning(topic, "outline")):
                found = [(name, Entry(label_of(topic).name, value, line=piece.line))]
        elif name:
            found = [(name, one) for one in score_list(value, piece.line)]
        elif (each := _listed(value, piece.line)) and all(prototype(one.label) for one in each):
            if not meaning(label):
                found = [(prototype(one.label), replace(one, label=label_of(label).name)) for one in each]
        elif isinstance(piece, Text) and (name := prototype(topic)):
            found = [(name, one) for one in of_line(piece)]
        for name, entry in found:
            entries.setdefault(name, []).append(entry)
        rest += [] if found else [piece]
    return Brief(tuple(Described(name, "", tuple(own)) for name, own in entries.items())), rest
