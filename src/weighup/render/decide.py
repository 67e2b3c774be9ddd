"""A decision table as blocks: first its weights, to be confirmed, and then its result."""

from collections.abc import Iterator, Sequence

from weighup.formats.decision.marks import notes_of
from weighup.messages import say
from weighup.products.decision.figures import figure, rounded
from weighup.render.blocks import Block, Document, Heading, Line, Lines, Table, Value
from weighup.render.common import bullets, cautions
from weighup.schemas.decide import DecideResult
from weighup.values.text import shorten

_MARKS = {"none": "?", "model": "*"}


class _Voice:
    def __init__(self, language: str) -> None:
        self.language = language

    def __call__(self, key: str, /, **params: object) -> str:
        return say(key, self.language, **params)

    def heads(self, *keys: str) -> list[str]:
        return [self(f"book.{key}") for key in keys]

    def points(self, value: float) -> str:
        return self("decide.figure", value=rounded(value))

    def score(self, value: float) -> str:
        return self("decide.figure", value=figure(value))

    def percent(self, value: float) -> str:
        return f"{self.score(value)}%"


def decide_document(result: DecideResult, explain: bool = False, next_step: str = "") -> Document:
    """`next_step` is the command that answers the result's question."""
    tell = _Voice(result.language)
    blocks = list(_table(result, tell, explain) if result.ranking else _proposal(result, tell))
    blocks += cautions(result.warnings)
    if result.question:
        blocks.append(Lines([Line(result.question, "strong"), *[Line(next_step, "quiet")] * bool(next_step)]))
    return Document(tell("book.title"), blocks, [*_records(result, tell)], result.language)


def _proposal(result: DecideResult, tell: _Voice) -> Iterator[Block]:
    yield Lines([Line(tell("decide.comparing", names=[one.name for one in result.prototypes]))])
    yield _weights(result, tell)


def _weights(result: DecideResult, tell: _Voice) -> Table:
    """With a column for each change, so that it is plain what each did."""
    steps, directions = result.steps, {one.name: one.direction for one in result.criteria}
    names = list(dict.fromkeys(name for step in steps for name in step.weights))
    heads = [tell(f"decide.step.{step.action}") for step in steps] if len(steps) > 1 else tell.heads("weight")
    rows = [
        [
            name,
            *(tell.percent(step.weights[name]) if name in step.weights else "–" for step in steps),
            directions.get(name, ""),
        ]
        for name in names
    ]
    total = [tell("book.sum"), *(tell.percent(sum(step.weights.values())) for step in steps), ""]
    return Table(
        [tell("book.criterion"), *heads, tell("book.direction")],
        [*rows, total],
        frozenset(range(1, len(steps) + 1)),
    )


def _table(result: DecideResult, tell: _Voice, explain: bool) -> Iterator[Block]:
    yield Lines([Line(one.message, "plain" if at else "strong") for at, one in enumerate(result.outcome)])
    if len(result.steps) > 1:
        yield _weights(result, tell)
    facts = {
        "project": result.project.name,
        "manager": result.project.manager,
        "status": tell(f"book.{result.status}"),
        "decision": result.decision,
    }
    yield Heading(tell("book.summary"))
    about = [" · ".join(f"{tell(f'book.{key}')}: {text}" for key, text in facts.items() if text)]
    if context := result.project.context:
        about.append(f"{tell('book.context')}: {shorten(context, 400 if explain else 150)}")
    yield Lines([*map(Line, about)])
    rows = [[str(one.rank), one.name, one.description, tell.points(one.score)] for one in result.ranking]
    yield Table(tell.heads("rank", "prototype", "description", "total"), rows, frozenset({0, 3}), piped=2)
    yield Lines([Line(f"{tell('book.recommendation')}: {result.recommendation}", "strong")])
    if result.sensitivity:
        yield Heading(tell("decide.how_sure"))
        yield bullets(one.message for one in result.sensitivity.findings)
    yield Heading(tell("book.detail"))
    yield from _detail(result, tell) if explain else [_matrix(result, tell)]
    marks = {"insufficient_data": _MARKS["none"], "model_drafted": _MARKS["model"]}
    if result.not_checked:
        yield Lines(
            [
                Line(f"{'' if explain else marks.get(one.code, '')} {one.message}", "quiet")
                for one in result.not_checked
            ]
        )


def _matrix(result: DecideResult, tell: _Voice) -> Table:
    rows = [
        [
            criterion.name,
            tell.percent(criterion.weight),
            *(tell.score(cell.score) + _MARKS.get(cell.origin, "") for cell in cells),
        ]
        for criterion, *cells in zip(result.criteria, *(one.scores for one in result.ranking), strict=True)
    ]
    return Table(
        [*tell.heads("criterion", "weight"), *(one.name for one in result.ranking)], rows, frozenset({1})
    )


def _detail(result: DecideResult, tell: _Voice) -> Iterator[Block]:
    for one in result.ranking:
        title = Line(f"{one.rank}. {one.name}: {tell.points(one.score)}", "strong")
        yield Lines(
            [title, *(Line(text) for text in (one.description, one.reason and one.reason.message) if text)]
        )
        rows = [
            [
                cell.criterion,
                tell.percent(criterion.weight),
                tell.score(cell.score),
                cell.rationale,
                notes_of(cell, result.language),
            ]
            for criterion, cell in zip(result.criteria, one.scores, strict=True)
        ]
        yield Table(
            tell.heads("criterion", "weight", "score", "rationale", "notes"), rows, frozenset({1, 2})
        ).without_empty()


def _records(result: DecideResult, tell: _Voice) -> Iterator[Sequence[Value]]:
    if not result.ranking:
        yield tell.heads("criterion", "weight", "direction")
        yield from ((one.name, one.weight, one.direction) for one in result.criteria)
        return
    yield tell.heads("prototype", "criterion", "weight", "score", "weighted", "rationale", "notes")
    for one in result.ranking:
        for criterion, cell in zip(result.criteria, one.scores, strict=True):
            figures = (criterion.weight, cell.score, cell.weighted)
            yield (one.name, cell.criterion, *figures, cell.rationale, notes_of(cell, result.language))
