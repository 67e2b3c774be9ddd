"""Reads a decision workbook back. Parts are found by their labels, so rows may be moved, added or sorted.

Only what a person can have typed is read: a formula's stored value may be stale, or missing.
"""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction

from weighup.errors import BadInput
from weighup.formats.decision.labels import columns_of, weight_of
from weighup.formats.decision.marks import with_origin
from weighup.formats.grid import Grid
from weighup.formats.workbook import read_workbook
from weighup.messages import Message, message, say
from weighup.products.decision.briefs import Brief, Described, Entry
from weighup.products.decision.criteria import Criterion, criterion_key
from weighup.products.decision.vocabulary import LANGUAGES, meaning
from weighup.values.text import fold, printable


@dataclass(frozen=True, slots=True)
class _Record:
    line: int
    shown: Mapping[str, str]  # by field
    formulas: frozenset[str]

    def typed(self, field: str) -> str:
        return "" if field in self.formulas else self.shown.get(field, "")


def sheets_of(content: bytes, file: str) -> tuple[Grid, Grid, str] | None:
    """Summary and Score Detail, with their language."""
    grids = {fold(grid.sheet or ""): grid for grid in read_workbook(content, file, None, find_formulas=True)}
    for language in LANGUAGES:
        summary, detail = (grids.get(fold(say(f"book.{name}", language))) for name in ("summary", "detail"))
        if summary and detail and _blocks(detail, {"name", "criterion", "score"}):
            return summary, detail, language
    return None


def facts_of(summary: Grid) -> dict[str, tuple[int, int, str]]:
    """The line, column and text of each labelled value, such as the status."""
    facts: dict[str, tuple[int, int, str]] = {}
    for line, row in zip(summary.lines, summary.rows, strict=True):
        at = next(at for at, cell in enumerate(row) if cell)
        if fact := meaning(row[at], "facts"):
            facts.setdefault(fact, (line, at + 1, [*row, ""][at + 1]))
    return facts


def brief_of_workbook(content: bytes, file: str) -> Brief | None:
    if (sheets := sheets_of(content, file)) is None:
        return None
    summary, detail, language = sheets
    scores = [
        one
        for block in _blocks(detail, {"name", "criterion", "score"})
        for one in block
        if one.shown["criterion"]
    ]
    criteria, notes = _criteria(summary, scores)
    described, more = _described(summary)
    entries: dict[str, list[Entry]] = {}
    names: dict[str, str] = {}
    name = ""
    for record in scores:
        name = names.setdefault(fold(record.shown["name"] or name), record.shown["name"] or name)
        entries.setdefault(fold(name), []).append(_entry(record, file))
    if (lost := [one.name for key, one in described.items() if key not in names]) and (
        strays := [name for key, name in names.items() if key not in described]
    ):
        raise BadInput("workbook_mismatch", file=file, summary=lost, detail=strays)
    prototypes = described | {key: Described(name) for key, name in names.items() if key not in described}
    facts = {fact: text for fact, (_, _, text) in facts_of(summary).items()}
    _check_criteria(criteria, scores, file)
    if notes or _is_adrift(summary, criteria, list(described), scores, language):
        more.append(message("workbook_adrift", file=file))
    return Brief(
        tuple(replace(one, entries=tuple(entries.get(key, ()))) for key, one in prototypes.items()),
        criteria,
        facts=facts | {"language": language},
        is_workbook=True,
        notes=(*notes, *more),
    )


def _blocks(grid: Grid, fields: set[str]) -> list[list[_Record]]:
    """The rows below each header that has these fields, down to the next header or labelled value."""
    blocks: list[list[_Record]] = []
    columns: Mapping[str, int] = {}
    for line, row in zip(grid.lines, grid.rows, strict=True):
        found = columns_of(row)
        is_header = len(found) > 2 and not any((line, at) in grid.formulas for at in range(len(row)))
        if is_header and (
            {"name", "description"} <= found.keys()
            or {"criterion", "weight"} <= found.keys()
            or fields <= found.keys()
        ):
            columns = found if fields <= found.keys() else {}
            blocks += [[]] * bool(columns)
        elif meaning(row[0], "facts") and 0 not in (columns.get("name"), columns.get("criterion")):
            columns = {}
        elif columns:
            formulas = frozenset(field for field, at in columns.items() if (line, at) in grid.formulas)
            blocks[-1].append(_Record(line, {field: row[at] for field, at in columns.items()}, formulas))
    return blocks


def _criteria(summary: Grid, scores: Sequence[_Record]) -> tuple[tuple[Criterion, ...], list[Message]]:
    criteria = {}
    for record in next(iter(_blocks(summary, {"criterion", "weight"})), []):
        if not (name := printable(record.shown["criterion"])):
            if "weight" in record.formulas:
                break  # the sum
            continue
        points = weight_of(record.shown["weight"], name) or Fraction()  # as the sheet's own sum takes it
        criteria[criterion_key(name)] = Criterion(name, points, printable(record.shown.get("direction", "")))
    has_table, typed = bool(criteria), dict[str, Criterion]()
    for record in scores:
        name = printable(record.shown["criterion"])
        weight = weight_of(record.typed("weight") if has_table else record.shown.get("weight", ""), name)
        if (
            weight is not None
            and typed.setdefault(criterion_key(name), Criterion(name, weight)).weight != weight
        ):
            raise BadInput("weights_differ", name=name)
    differing = [
        one.name
        for key, one in typed.items()
        if has_table and one.weight != (criteria[key].weight if key in criteria else 0)
    ]
    criteria |= {key: replace(criteria.get(key, one), weight=one.weight) for key, one in typed.items()}
    return tuple(criteria.values()), [message("weights_from_detail", names=differing)] * bool(differing)


def _check_criteria(criteria: Sequence[Criterion], scores: Sequence[_Record], file: str) -> None:
    """One that was renamed on one sheet only would lose its scores."""
    scored = {criterion_key(one.shown["criterion"]): one.shown["criterion"] for one in scores}
    lost = [one.name for one in criteria if one.key not in scored and one.points]
    strays = [name for key, name in scored.items() if all(one.key != key for one in criteria)]
    if lost and strays:
        raise BadInput("workbook_mismatch", file=file, summary=lost, detail=strays)


def _is_adrift(
    summary: Grid,
    criteria: Sequence[Criterion],
    names: Sequence[str],
    scores: Sequence[_Record],
    language: str,
) -> bool:
    """Whether the sheet's formulas give other totals: they need a row for each score, spelt alike,
    with the formula that weighs it."""
    rows = Counter((fold(one.shown["name"]), fold(one.shown["criterion"])) for one in scores)
    check, passed, adrift = (say(f"book.check{key}", language) for key in ("", ".ok", ".adrift"))
    says_so = any(adrift in row or (row[0] == check and {*row[1:2]} - {"", passed}) for row in summary.rows)
    is_unweighed = len({"computed" in one.formulas for one in scores}) > 1
    is_uneven = any(rows[name, fold(one.name)] != 1 for name in names for one in criteria if one.points)
    return says_so or is_unweighed or is_uneven or any(names and name not in names for name, _ in rows)


def _described(summary: Grid) -> tuple[dict[str, Described], list[Message]]:
    """The last list holds the descriptions. The ranking mirrors it, unless someone has typed over that."""
    *mirrors, source = _blocks(summary, {"name", "description"}) or [[]]
    described = {
        fold(one.shown["name"]): Described(one.shown["name"], one.shown["description"])
        for one in source
        if one.shown["name"]
    }
    strays = []
    for record, key in zip(mirrors[0] if mirrors else [], list(described), strict=False):
        key = fold(record.shown["name"]) or key
        if key not in described:
            strays.append(record.shown["name"])
        elif text := record.typed("description"):
            described[key] = replace(described[key], description=text)
    return described, [message("edit_ignored", texts=strays)] * bool(strays)


def _entry(record: _Record, file: str) -> Entry:
    shown = record.shown
    if "score" in record.formulas and not shown["score"]:
        raise BadInput("not_calculated", file=file, line=record.line)
    entry = Entry(
        printable(shown["criterion"]),
        shown["score"],
        shown.get("rationale", ""),
        notes=shown.get("notes", ""),
        is_score=True,
        line=record.line,
    )
    return with_origin(entry)
