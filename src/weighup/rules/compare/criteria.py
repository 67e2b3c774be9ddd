"""Which columns are criteria, and which of those can be scored."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import get_args

from weighup.errors import BadInput, suggest
from weighup.messages import Message, message
from weighup.products.attributes import Attribute, Group
from weighup.products.columns import Column, text_column
from weighup.products.headers import Header
from weighup.products.matrix import AttributeMatrix
from weighup.rules.compare.families import spans_families
from weighup.values.text import is_blank, name_key

GROUPS = get_args(Group)
# Left to itself, a long sheet scores only what at least this share of its products state.
_LEAST_COVERAGE = 0.25


@dataclass(frozen=True, slots=True, eq=False)
class Criterion:
    name: str
    column: Column
    weight: float = 0.0  # its share of 1
    not_scored: Message | None = None

    @property
    def label(self) -> str:
        return self.column.attribute.label

    @property
    def higher_is_better(self) -> bool | None:
        return self.column.attribute.higher_is_better


def unused(names: Iterable[str], matrix: AttributeMatrix) -> list[Message]:
    """For options that name an attribute which this sheet lacks."""
    return [
        message("criterion_removed", name=name) for name in dict.fromkeys(names) if not resolve(name, matrix)
    ]


def with_directions(matrix: AttributeMatrix, directions: Mapping[str, str]) -> AttributeMatrix:
    for name, direction in directions.items():
        for column in resolve(name, matrix):
            if column.attribute.kind == "text":
                raise BadInput("direction_for_text", name=name)
            attribute = replace(column.attribute, higher_is_better=direction == "higher")
            matrix = matrix.with_column(replace(column, attribute=attribute))
    return matrix


def resolve(name: str, matrix: AttributeMatrix) -> list[Column]:
    """The columns for an attribute, a header or a whole group; none for a known name that the sheet lacks."""
    key = name_key(name)
    if columns := matrix.find(name):
        return columns
    ranked = [column for column in matrix.columns if column.attribute.higher_is_better is not None]
    if members := [column for column in ranked if key in (column.attribute.group, column.attribute.category)]:
        return members
    if key in matrix.vocabulary.meanings or key in GROUPS:
        return []
    own = [one for column in matrix.columns for one in (*column.headers, column.attribute.name)]
    hint = suggest(name, own, matrix.names())
    if hint.key != "hint.nearest":
        hint = suggest(name, matrix.vocabulary.attributes, matrix.names())
    raise BadInput("unknown_criterion", name=name, hint=hint)


def with_fields(matrix: AttributeMatrix, names: Iterable[str]) -> AttributeMatrix:
    """The brand and the category become columns where the caller names them as criteria."""
    for name in names:
        role, _ = matrix.vocabulary.fields.get(name_key(name), (None, 0))
        if role in ("brand", "category") and not matrix.find(name):
            texts = [getattr(product, role) or "" for product in matrix.products]
            matrix = replace(
                matrix, columns=[*matrix.columns, text_column(Attribute(role, role), Header(name), texts)]
            )
    return matrix


def named_criteria(names: Iterable[str], matrix: AttributeMatrix) -> tuple[list[Criterion], list[Message]]:
    """In the caller's order and spelling."""
    criteria: dict[Column, Criterion] = {}
    notes = []
    for name in names:
        columns = [column for column in resolve(name, matrix) if not _is_empty(column)]
        if not columns and matrix.products:
            notes.append(message("criterion_removed", name=name))
        for column in (column for column in columns if column not in criteria):
            spelling = name if len(columns) == 1 else column.attribute.name
            reason = _why_not_scored(column, matrix)
            criteria[column] = Criterion(spelling, column, not_scored=reason)
            if reason and len(matrix.products) > 1:
                notes.append(message("criterion_not_scored", name=spelling, reason=reason))
    return list(criteria.values()), notes


def other_criteria(
    named: Sequence[Criterion], matrix: AttributeMatrix
) -> tuple[list[Criterion], list[Message]]:
    """What the sheet offers besides."""
    criteria, notes, taken = [], [], {criterion.column for criterion in named}
    for column in (column for column in matrix.columns if column not in taken):
        name = column.attribute.name
        if not _is_empty(column):
            reason = _why_not_scored(column, matrix)
            if reason is None and column.known < _LEAST_COVERAGE * len(matrix.products):
                reason = message("rarely_known", count=column.known)
            criteria.append(Criterion(name, column, not_scored=reason))
        elif column.attribute.higher_is_better is not None and not column.held and matrix.products:
            notes.append(message("criterion_removed", name=name))
    return criteria, notes


def _is_empty(column: Column) -> bool:
    return not column.known and (column.held or all(map(is_blank, column.texts)))


def _why_not_scored(column: Column, matrix: AttributeMatrix) -> Message | None:
    name = column.attribute.name
    if column.attribute.kind == "text":
        return message("text_only", name=name)
    if column.known < 2:
        return message("known_for_one" if column.known else "unreadable")
    if column.attribute.higher_is_better is None:
        return message("no_direction", name=name)
    if column.attribute.within and spans_families(column, matrix):
        return message("different_families")
    return None
