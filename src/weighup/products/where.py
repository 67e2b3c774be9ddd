"""Judges the products of a matrix by conditions, in any unit."""

import operator
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from weighup.errors import BadInput, suggest
from weighup.products.cells import read_cell
from weighup.products.columns import Column
from weighup.products.conditions import Condition, listed_values, text_matches
from weighup.products.currency import Exchange, Rates
from weighup.products.headers import Header
from weighup.products.matrix import AttributeMatrix
from weighup.values.numbers import settle
from weighup.values.text import fold, is_blank, name_key

_COMPARISONS: dict[str, Callable[[NDArray[np.float64], float], NDArray[np.bool_]]] = {
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
    "=": operator.eq,
    "!=": operator.ne,
}


@dataclass(frozen=True, slots=True)
class Verdicts:
    """For each product. One whose value is unknown neither passes nor fails."""

    passes: NDArray[np.bool_]
    unknown: NDArray[np.bool_]
    understood: str


def concerns_price(clause: Sequence[Condition], matrix: AttributeMatrix) -> bool:
    return any(column.attribute.kind == "price" for one in clause for column in matrix.find(one.name))


def judge(clause: Sequence[Condition], matrix: AttributeMatrix, rates: Rates) -> Verdicts:
    each = [_judge(condition, matrix, rates) for condition in clause]
    passes = np.any([one.passes for one in each], axis=0)
    unknown = np.any([one.unknown for one in each], axis=0) & ~passes
    return Verdicts(passes, unknown, " or ".join(one.understood for one in each))


def _judge(condition: Condition, matrix: AttributeMatrix, rates: Rates) -> Verdicts:
    role, _ = matrix.vocabulary.fields.get(name_key(condition.name), (None, 0))
    columns = matrix.find(condition.name)
    if not columns and role in ("id", "name", "brand", "category"):
        return _by_text(
            condition, [getattr(product, role) or "" for product in matrix.products], role in ("id", "name")
        )
    if not columns:
        names = [*matrix.names(), "name", "brand", "category"]
        raise BadInput("unknown_criterion.where", name=condition.name, hint=suggest(condition.name, names))
    first = columns[0]
    kind, is_equality = first.attribute.kind, condition.operator in ("=", "!=")
    if kind == "ordered" and is_equality and "no" in first.attribute.words and condition.value == "yes":
        condition = Condition(condition.name, ">" if condition.operator == "=" else "<=", "no")
    elif "~" in condition.operator or kind == "text":
        return _by_text(condition, first.texts)
    elif kind == "ordered" and is_equality:
        words = [
            one.words if one and one.words else text
            for one, text in zip(first.readings, first.texts, strict=True)
        ]
        return _by_text(condition, words if fold(condition.value) in words else first.texts)
    read = [read_value(text, columns, rates, str(condition)) for text in listed_values(condition)]
    values = read[0][0].values
    each = [_COMPARISONS[condition.operator](values, value) for _, value, _ in read]
    passes = (np.all if condition.operator == "!=" else np.any)(each, axis=0) & ~np.isnan(values)
    return Verdicts(
        passes, np.isnan(values), str(replace(condition, value=", ".join(shown for _, _, shown in read)))
    )


def read_value(text: str, columns: Sequence[Column], rates: Rates, context: str) -> tuple[Column, float, str]:
    """For a typed value: the column it suits, its size in that column's unit, and how it was understood."""
    for column in columns:
        if found := _value(text, column, rates, context):
            return column, *found
    first = columns[0]
    example = next((cell for cell, reading in zip(first.texts, first.readings, strict=True) if reading), "…")
    raise BadInput("bad_condition.value", text=context, name=first.attribute.label, example=example[:40])


def _by_text(condition: Condition, texts: Sequence[str], is_name: bool = False) -> Verdicts:
    if condition.operator[0] in "<>":
        raise BadInput("bad_condition.text", text=str(condition), name=condition.name)
    unknown = np.array([is_blank(text) for text in texts], dtype=bool)
    matches = np.array(text_matches(condition, texts, is_name), dtype=bool)
    return Verdicts((matches != condition.operator.startswith("!")) & ~unknown, unknown, str(condition))


def _value(text: str, column: Column, rates: Rates, context: str) -> tuple[float, str] | None:
    attribute = column.attribute
    if attribute.kind == "price":
        money = Exchange.of(column.unit, rates).read(text)
        return float(money.amount), str(money)
    # A bound may lie outside what any product could be.
    reading = read_cell(replace(attribute, range=None), Header(""), text)
    if reading is None or np.isnan(reading.value):
        return None
    if attribute.unit is None or bool(reading.written) == bool(column.unit) or not column.known:
        return reading.value, text
    if reading.written:
        raise BadInput(
            "unit_needed.column",
            text=context,
            header=column.headers[0],
            name=attribute.name,
            unit=reading.written.symbol,
        )
    # A bare number is in the unit that the sheet uses, if it uses just one.
    written = {one.written for one in column.readings if one and one.written}
    unit = column.habit if len(written) == 1 or attribute.kind == "rating" else attribute.assume
    if unit is None or attribute.kind in ("box", "resolution"):
        raise BadInput("unit_needed", text=context, unit=column.habit.symbol if column.habit else "")
    shown = f"{text}{'' if attribute.kind == 'rating' else ' '}{unit.symbol}"
    return settle(reading.value * unit.size / attribute.unit.size), shown
