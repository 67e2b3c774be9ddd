"""Prototypes in a table: a row or a column for each, or a row for each score."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from weighup import data
from weighup.errors import BadInput
from weighup.formats import limits
from weighup.formats.decision.labels import (
    REMARKS,
    Label,
    columns_of,
    is_known,
    label_of,
    roles_in,
    unnumbered,
    weight_of,
)
from weighup.formats.decision.marks import with_origin
from weighup.messages import message
from weighup.products.decision.briefs import Brief, Described, Entry
from weighup.products.decision.criteria import Criterion, criterion_key, is_standard
from weighup.products.decision.figures import is_unscored, parse_score
from weighup.products.decision.prototypes import FEWEST, sentences
from weighup.products.decision.vocabulary import meaning
from weighup.values.text import fold, is_blank, printable, shorten

Row = Sequence[str]
Lines = Sequence[int | None]


@dataclass(frozen=True, slots=True)
class _Columns:
    """Of a table with a row for each prototype."""

    name: int
    descriptions: Sequence[int]
    entries: Mapping[int, Label]  # scores and facts
    remarks: Mapping[int, Label]  # on one of those

    def described(self, row: Row, line: int | None) -> Described:
        entries = []
        for at, label in self.entries.items():
            key = criterion_key(label.name)
            said = {
                one.role: row[beside]
                for beside, one in self.remarks.items()
                if criterion_key(one.name) == key
            }
            entries.append(_entry(label.name, row[at], said, line, is_score=label.role == "score"))
        told = (row[at] for at in self.descriptions if not is_blank(row[at]))
        return Described(row[self.name], sentences(told), tuple(entries))


def brief_of_table(rows: Sequence[Row], lines: Lines, file: str, owner: str = "") -> Brief:
    """`rows` and `lines` begin with the header's. `owner` is the prototype under whose heading it stands."""
    width = max(map(len, rows))
    for what, size, limit in (
        ("rows", len(rows), limits.BRIEF_ROWS),
        ("columns", width, limits.BRIEF_COLUMNS),
    ):
        if size > limit:
            raise BadInput(f"too_large.{what}.decide", file=file, limit=limit)
    rows = [[*row, *[""] * (width - len(row))] for row in rows]
    if header := _joined_header(rows):
        rows, lines = [header, *rows[2:]], [lines[0], *lines[2:]]
    at = columns_of(rows[0])
    if {"criterion", "score"} <= at.keys() and (owner or "name" in at):
        brief = _by_score(rows, lines, at, owner)
    elif (start := _criteria_column(rows, at)) is not None:
        turned = list(zip(*rows, strict=True))
        labels = turned.pop(start)
        turned = [
            one for place, one in enumerate(turned) if place >= start or label_of(one[0]).field != "computed"
        ]
        brief = _by_prototype(
            [("name", *labels[1:]), *turned], [None] * (len(turned) + 1), file, is_turned=True
        )
    else:
        brief = _by_prototype(rows, lines, file)
    is_russian = any(meaning(cell) in ("name", "criterion") and not cell.isascii() for cell in rows[0])
    return replace(brief, facts={"language": "ru"}) if is_russian else brief


def _joined_header(rows: Sequence[Row]) -> list[str] | None:
    """Of two rows, such as "Web" over "Score" and "Comment"."""
    lower = [label_of(cell, rows[1]).field for cell in rows[1]] if len(rows) > 2 else []
    parts = [field for field in lower if field in (*REMARKS, "score", "computed")]
    if len(parts) == len(set(parts)) or any(
        cell and not field for cell, field in zip(rows[1], lower, strict=True)
    ):
        return None
    header, group = [], ""
    for above, below, field in zip(rows[0], rows[1], lower, strict=True):
        group = unnumbered(above, rows[0]) or group
        is_part = field in parts and group and not meaning(group)
        header.append(f"{group} {label_of(below).name}" if is_part else above or below)
    return header


def _criteria_column(rows: Sequence[Row], at: Mapping[str, int]) -> int | None:
    """The column down which the criteria run, if they do not run along the header."""
    if "criterion" in at:
        return at["criterion"]
    start = int(at.get("computed") == 0 and len(rows[0]) > 2)
    down = sum(
        is_standard(label_of(row[start]).name) or meaning(row[start]) == "description" for row in rows[1:]
    )
    across = sum(is_standard(label_of(cell).name) for cell in rows[0])
    is_weights_only = "weight" in at and "description" not in at and len(at) == len(rows[0])
    return start if is_weights_only or down > across else None


def _by_score(rows: Sequence[Row], lines: Lines, at: Mapping[str, int], owner: str) -> Brief:
    prototypes: dict[str, Described] = {}
    criteria: dict[str, Criterion] = {}
    name = owner
    for row, line in zip(rows[1:], lines[1:], strict=True):
        cell = {field: row[column] for field, column in at.items()}
        name = cell.get("name") or name  # a name is often written once, beside its first row
        one, label = prototypes.get(fold(name), Described(name)), label_of(cell["criterion"])
        one = replace(one, description=one.description or cell.get("description", ""))
        if label.name and label.field != "computed":
            one = replace(
                one, entries=(*one.entries, _entry(label.name, cell["score"], cell, line, is_score=True))
            )
            if (weight := label.weight or weight_of(cell.get("weight", ""), label.name)) is not None:
                new = Criterion(label.name, weight, printable(cell.get("direction", "")))
                if criteria.setdefault(new.key, new).weight != weight:
                    raise BadInput("weights_differ", name=label.name)
        prototypes[fold(name)] = one
    return Brief(tuple(prototypes.values()), tuple(criteria.values()))


def _by_prototype(rows: Sequence[Row], lines: Lines, file: str, is_turned: bool = False) -> Brief:
    """Rows of weights and of rationales may stand among the prototypes, as they do when a table is turned."""
    columns = _columns(rows, file)
    criteria = {at: Criterion(label.name, label.weight) for at, label in columns.entries.items()}
    names = [row[columns.name] for row in rows[1:]]
    labels = [label_of(name, names if is_turned else ()) for name in names]
    fields = [label.field for label in labels]
    prototypes: list[Described] = []
    shared: Row = ()  # the one column of remarks, on all prototypes alike
    for row, line, name, label in zip(rows[1:], lines[1:], names, labels, strict=True):
        field, is_remark = label.field, label_of(name, [one.name for one in prototypes[-1:]]).role in REMARKS
        is_computed = is_turned and (field == "score" or "computed" in (field, label.role))
        if field == "weight":
            criteria = {at: replace(one, weight=weight_of(row[at], one.name)) for at, one in criteria.items()}
        elif is_turned and field in ("direction", "description"):
            criteria = {at: replace(one, direction=printable(row[at])) for at, one in criteria.items()}
        elif prototypes and (is_remark or (field in REMARKS and fields.count(field) > 1)):
            entries = zip(columns.entries, prototypes[-1].entries, strict=True)
            prototypes[-1] = replace(
                prototypes[-1], entries=tuple(replace(one, rationale=row[at]) for at, one in entries)
            )
        elif is_turned and field in REMARKS:
            shared = row
        elif is_computed or fold(name) in data.words("sums"):
            continue
        elif name:
            roles = roles_in(name) if is_turned and not meaning(name, "table") else ()
            bare = next((rest for rest, role in roles if role == "score"), name)
            prototypes.append(replace(columns.described(row, line), name=bare))
        elif any(row[at] for at in (*columns.descriptions, *columns.entries)):
            raise BadInput("bad_name.line" if line else "bad_name.missing", file=file, line=line)
    kept, skipped = _without_helpers(prototypes, is_turned)
    is_list = is_turned and not kept  # of criteria alone
    return Brief(
        tuple(_with_notes(one, [shared[at] for at in columns.entries]) if shared else one for one in kept),
        tuple(one for one in criteria.values() if is_list or one.weight is not None),
        notes=(message("no_prototype", names=skipped),) * bool(skipped),
    )


def _without_helpers(found: Sequence[Described], is_turned: bool) -> tuple[Sequence[Described], list[str]]:
    """Apart from the prototypes, the names of such as "Max score", or of a column of words among scores."""

    def is_helper(one: Described) -> bool:
        cells = [entry.text for entry in one.entries if not is_unscored(entry.text)]
        is_words = is_turned and bool(cells) and not any(map(parse_score, cells))
        return not one.description and (is_words or meaning(one.name, "table") == "helpers")

    kept = [one for one in found if not is_helper(one)]
    if len(found) == 1 and is_turned and not kept:  # a list of criteria, with a remark on each
        return [], []
    return (kept, [one.name for one in found if is_helper(one)]) if len(kept) >= FEWEST else (found, [])


def _with_notes(one: Described, notes: Sequence[str]) -> Described:
    entries = zip(one.entries, notes, strict=True)
    return replace(one, entries=tuple(replace(entry, notes=entry.notes or note) for entry, note in entries))


def _columns(rows: Sequence[Row], file: str) -> _Columns:
    labels, name = _labels(rows[0]), _name_column(rows, file)
    rest = {
        at: one
        for at, one in enumerate(labels)
        if at != name and one.name and "computed" not in (one.field, one.role)
    }
    return _Columns(
        name,
        [at for at, one in rest.items() if one.field == "description"],
        {at: one for at, one in rest.items() if one.field != "description" and one.role not in REMARKS},
        {at: one for at, one in rest.items() if one.role in REMARKS},
    )


def _name_column(rows: Sequence[Row], file: str) -> int:
    """Where no header says so, the first: but only if the header can be told from a prototype."""
    headers, at = rows[0], columns_of(rows[0])
    if "name" in at:
        return at["name"]
    first = int(at.get("computed") == 0 and len(headers) > 1 and not is_known(headers[1]))
    is_header = any(map(is_known, headers)) or any(parse_score(cell) for row in rows[1:] for cell in row[1:])
    if not is_header or is_standard(label_of(headers[first]).name):
        raise BadInput("no_name_column.decide", file=file, headers=[shorten(one, 30) for one in headers[:8]])
    return first


def _labels(headers: Row) -> list[Label]:
    """A bare "Rationale" belongs to the column before it, unless it is the one remark on the whole row."""
    labels = [label_of(header, headers) for header in headers]
    fields = [label.field for label in labels]
    scored = sum(is_standard(label.name) and label.role not in REMARKS for label in labels)
    for at, field in enumerate(fields):
        is_own = fields.count(field) > 1 or (field == "rationale" and (scored == 1 or at < len(fields) - 1))
        if at and field in REMARKS and is_own and not labels[at - 1].field:
            labels[at] = Label(labels[at - 1].name, field or "")
    return labels


def _entry(label: str, text: str, said: Mapping[str, str], line: int | None, is_score: bool) -> Entry:
    rationale, evidence, notes = (said.get(role, "") for role in REMARKS)
    return with_origin(Entry(label, text, rationale, evidence, notes, is_score=is_score, line=line))
