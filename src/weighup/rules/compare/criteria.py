"""Which columns are scored, and how much each counts."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import get_args

from weighup.errors import BadInput, suggest
from weighup.messages import Message, message
from weighup.products.attributes import Group
from weighup.products.columns import Column
from weighup.products.matrix import AttributeMatrix
from weighup.rules.compare.families import spans_families
from weighup.values.text import is_blank, name_key

GROUPS = get_args(Group)
_PRIORITIES = ("high", "medium", "low")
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


def choose_criteria(
    matrix: AttributeMatrix,
    names: Sequence[str],
    weights: Mapping[str, float],
    preset: Mapping[str, float] | None,
    default: Mapping[str, float],
) -> tuple[list[Criterion], list[Message]]:
    """Named criteria come in the caller's order; the rest by weight, then priority."""
    for name, weight in weights.items():
        if weight < 0:
            raise BadInput("bad_weight.negative", name=name)
    if weights and not any(weights.values()) and not preset and len(weights) >= len(names):
        raise BadInput("bad_weight.all_zero")
    weighed = {name: resolve(name, matrix) for name in weights}
    asked = {name: resolve(name, matrix) for name in names} or ({} if preset else weighed)
    notes: list[Message] = []

    criteria = _asked(asked, matrix, notes)
    if not names:
        taken = {criterion.column for criterion in criteria}
        spelling = {columns[0]: name for name, columns in weighed.items() if len(columns) == 1}
        rest = [column for column in matrix.columns if column not in taken]
        criteria += _found(rest, matrix, spelling, bool(asked), notes)
    scorable = [criterion.column for criterion in criteria if criterion.not_scored is None]

    for name, columns in weighed.items():
        if names and columns and not any(column in one for one in asked.values() for column in columns):
            raise BadInput("bad_weight.not_a_criterion", name=name)
    if asked and not preset:
        shares = _given_shares(asked, weighed, weights, scorable, notes)
    else:
        shares = _preset_shares({**(preset or default), **weights}, scorable, matrix)

    total = sum(shares.values())
    criteria = [
        replace(one, weight=shares[one.column] / total)
        if shares.get(one.column)
        else replace(one, not_scored=one.not_scored or message("no_weight"))
        for one in criteria
    ]
    if not names:
        criteria.sort(key=_prominence)
    return criteria, notes


def _prominence(criterion: Criterion) -> tuple[float, int]:
    return -round(criterion.weight, 9), _PRIORITIES.index(criterion.column.attribute.priority)


def _is_empty(column: Column) -> bool:
    return not column.known and (column.held or all(map(is_blank, column.texts)))


def _asked(
    asked: Mapping[str, list[Column]], matrix: AttributeMatrix, notes: list[Message]
) -> list[Criterion]:
    criteria: dict[Column, Criterion] = {}
    for name, columns in asked.items():
        columns = [column for column in columns if not _is_empty(column)]
        if not columns and matrix.products:
            notes.append(message("criterion_removed", name=name))
        for column in columns:
            if column not in criteria:
                reason = _why_not_scored(column, matrix)
                criteria[column] = Criterion(
                    name if len(columns) == 1 else column.attribute.name, column, 0, reason
                )
                if reason and len(matrix.products) > 1:
                    notes.append(message("criterion_not_scored", name=criteria[column].name, reason=reason))
    return list(criteria.values())


def _found(
    columns: Sequence[Column],
    matrix: AttributeMatrix,
    spelling: Mapping[Column, str],
    only_shown: bool,
    notes: list[Message],
) -> list[Criterion]:
    criteria = []
    for column in columns:
        name = spelling.get(column, column.attribute.name)
        if _is_empty(column):
            if (
                column.attribute.higher_is_better is not None
                and not (column.held or only_shown)
                and matrix.products
            ):
                notes.append(message("criterion_removed", name=name))
            continue
        reason = _why_not_scored(column, matrix)
        if (
            reason is None
            and column.known < _LEAST_COVERAGE * len(matrix.products)
            and column not in spelling
        ):
            reason = message("rarely_known", count=column.known, name=name)
        criteria.append(Criterion(name, column, 0, reason or (message("no_weight") if only_shown else None)))
    return criteria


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


def _given_shares(
    asked: Mapping[str, list[Column]],
    weighed: Mapping[str, list[Column]],
    weights: Mapping[str, float],
    scorable: Sequence[Column],
    notes: list[Message],
) -> dict[Column, float]:
    shares: dict[Column, float] = {}

    def share(columns: Sequence[Column], weight: float) -> None:
        members = [column for column in columns if column in scorable and column not in shares]
        shares.update((column, weight / len(members)) for column in members)

    # A weight for one attribute outranks that for its group.
    for name in sorted(weights, key=lambda name: len(weighed[name])):
        share(weighed[name], weights[name])
    left = [
        name
        for name, columns in asked.items()
        if any(one in scorable and one not in shares for one in columns)
    ]
    if left:
        each = _weight_for_the_rest(list(weights.values()), len(left))
        for name in sorted(left, key=lambda name: len(asked[name])):
            share(asked[name], each)
        if weights:
            notes.append(message("weights_assumed", names=left, weight=each))
    return shares


def _weight_for_the_rest(given: Sequence[float], count: int) -> float:
    """What remains of 1, or of 100; else 1, but no more than any weight that was given."""
    total = sum(given)
    if total < 1 - 1e-9:
        return (1 - total) / count
    if 10 < total < 100:
        return (100 - total) / count
    return min(1, *filter(None, given))


def _preset_shares(
    preset: Mapping[str, float], scorable: Sequence[Column], matrix: AttributeMatrix
) -> dict[Column, float]:
    shares: dict[Column, float] = {}
    for name, weight in preset.items():
        if name not in GROUPS:
            members = [column for column in matrix.find(name) if column in scorable]
            shares.update((column, weight / len(members)) for column in members)
    for group in GROUPS:
        members = [column for column in scorable if column.attribute.group == group and column not in shares]
        shares.update((column, preset.get(group, 0) / len(members)) for column in members)
    return shares
