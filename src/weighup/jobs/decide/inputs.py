"""What a decision is drawn from: the request, its file, and the project's documents."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace

from weighup.errors import BadInput, WeighupError
from weighup.formats import limits
from weighup.formats.decision.reading import brief_of_words, brief_text, read_brief
from weighup.formats.decoding import decode
from weighup.jobs.context import Context
from weighup.messages import Message, message
from weighup.products.decision.briefs import Brief, Described, Entry, merged
from weighup.products.decision.criteria import Criterion
from weighup.products.decision.figures import exact
from weighup.products.decision.prototypes import names_picked
from weighup.products.decision.vocabulary import LANGUAGES
from weighup.rules.decide.wording import Change, language_of
from weighup.schemas.decide import DecideRequest, GivenCriterion, GivenPrototype, Project, WeightChange
from weighup.store.project import CHARTERS, PLAN, STATE, ProjectFolder
from weighup.values.text import printable


@dataclass(frozen=True, slots=True)
class Background:
    project: Project
    language: str  # for input that shows none
    notes: tuple[Message, ...]


@contextmanager
def failing_in(language: str | None) -> Iterator[None]:
    try:
        yield
    except WeighupError as error:
        error.language = error.language or language
        raise


def background(context: Context) -> Background:
    folder, texts, notes = ProjectFolder(context.project), {}, []
    for name in (*CHARTERS, PLAN, STATE):
        try:
            if content := folder.read(name):
                texts[name] = decode(content, name)[0][: limits.BRIEF_CHARACTERS]
        except BadInput:
            notes.append(message("document_unread", file=name))
    facts: dict[str, str] = {}
    purpose = ""
    if texts:
        from weighup.formats.decision.charter import plan_context, project_facts

        for text in reversed(texts.values()):
            facts |= project_facts(text)
        purpose = plan_context(texts.get(PLAN, ""))
    is_set = "language" in context.settings.model_fields_set
    stated = _known(context.settings.language if is_set else "") or _known(facts.get("language", ""))
    return Background(
        Project(name=facts.get("project"), manager=facts.get("manager"), context=purpose or None),
        stated or language_of(texts[name] for name in CHARTERS if name in texts) or "en",
        tuple(notes),
    )


def _known(language: str) -> str | None:
    code = language.lower()[:2].replace("ру", "ru")
    return code if code in LANGUAGES else None


def gather(request: DecideRequest, fallback: str) -> tuple[Brief, str]:
    """All that was given, and the language to answer in."""
    parts = []
    if request.source:
        try:
            parts.append(read_brief(request.source))
        except WeighupError as error:
            text = ""
            with suppress(BadInput):
                text = brief_text(request.source) or ""
            error.language = (
                request.language or error.language or _of_texts([request.request], [text]) or fallback
            )
            raise
    if request.request:
        # Beside a file, "Note: we ship in May" names no prototype.
        parts.append(Brief(request=request.request) if parts else brief_of_words(request.request, "request"))
    brief = merged([*parts, Brief(tuple(map(_described, request.prototypes)))])
    if request.criteria:
        brief = replace(brief, criteria=tuple(map(criterion_of, request.criteria)))
    entries = [entry for one in brief.prototypes for entry in one.entries]
    prose = [
        *(one.description for one in brief.prototypes),
        *(f"{one.text} {one.rationale}" for one in entries),
    ]
    shown = _of_texts([brief.request], prose, [one.label for one in entries]) or language_of(
        one.name for one in brief.prototypes
    )
    return brief, request.language or _known(brief.facts.get("language", "")) or shown or fallback


def _of_texts(*groups: list[str]) -> str | None:
    """Russian descriptions under English headers are Russian, and so is the reverse."""
    found = {language_of(texts) for texts in groups}
    return "ru" if "ru" in found else "en" if "en" in found else None


def _described(given: GivenPrototype) -> Described:
    entries = (
        Entry(
            printable(one.criterion),
            "" if one.score is None else str(one.score),
            one.rationale,
            one.evidence,
            origin=one.origin,
            is_score=True,
        )
        for one in given.scores
    )
    return Described(given.name, given.description, tuple(entries))


def criterion_of(given: GivenCriterion) -> Criterion:
    weight = None if given.weight is None else exact(given.weight)
    return Criterion(printable(given.name), weight, printable(given.direction))


def as_file(request: DecideRequest) -> dict[str, object]:
    """The request and its file together, as JSON that `decide` reads."""
    brief, language = gather(request, "en")
    names = [one.name for one in brief.prototypes]
    prototypes = [
        {
            "name": one.name,
            "description": one.description,
            **{entry.label: entry.text for entry in one.entries if not (entry.is_score or entry.rationale)},
            "scores": [
                {
                    "criterion": entry.label,
                    "score": entry.text,
                    "rationale": entry.rationale,
                    "evidence": entry.evidence,
                    "notes": entry.notes,
                    "origin": entry.origin,
                }
                for entry in one.entries
                if entry.is_score or entry.rationale
            ],
        }
        for one in brief.prototypes
        if not request.only or any(one.name in names_picked(typed, names) for typed in request.only)
    ]
    criteria = [
        {
            "name": one.name,
            "weight": None if one.weight is None else float(one.weight),
            "direction": one.direction,
        }
        for one in brief.criteria
    ]
    return {**brief.facts, "language": language, "criteria": criteria, "prototypes": prototypes}


def change_of(given: WeightChange) -> Change:
    criteria, weights = tuple(map(criterion_of, given.criteria)), tuple(map(exact, given.weights))
    return Change(given.action, criteria, weights, given.spread == "scale")
