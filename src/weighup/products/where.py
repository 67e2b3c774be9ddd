"""Conditions on products, in any unit: `weight < 3 lb and brand = Dell`."""

import operator
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from weighup.errors import BadInput, suggest
from weighup.products.cells import read_cell
from weighup.products.columns import Column
from weighup.products.currency import Exchange, Rates
from weighup.products.headers import Header
from weighup.products.matrix import AttributeMatrix
from weighup.values.numbers import settle
from weighup.values.text import fold, is_blank, name_key

_SYMBOLS = (
    dict.fromkeys(("==", "is"), "=")
    | dict.fromkeys(("≠", "<>", "is not"), "!=")
    | dict.fromkeys(("≤", "=<", "at most"), "<=")
    | dict.fromkeys(("≥", "=>", "at least"), ">=")
    | dict.fromkeys(("under", "below"), "<")
    | dict.fromkeys(("over", "above"), ">")
    | {"contains": "~"}
)
_OPERATOR = (
    r"<=|>=|=<|=>|==|!=|<>|!~|[<>=~≤≥≠]"
    r"|(?<= )(?:contains|is not|is|at most|at least|under|below|over|above)(?= )"
)
_RANGE = re.compile(r"\d ?[a-zA-Z]{0,4} ?(?:-|\.\.|–| to ) ?\D?\d+(?![\d/])| and ")
_BETWEEN = re.compile(r"([^<>=]+)<(=?)([^<>=]+)<(=?)([^<>=]+)")
_CONDITION = re.compile(rf"(.+?)({_OPERATOR})(.+)", re.DOTALL)
_COMPARISONS: dict[str, Callable[[NDArray[np.float64], float], NDArray[np.bool_]]] = {
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
    "=": operator.eq,
    "!=": operator.ne,
}
_LONGEST = 2000


@dataclass(frozen=True, slots=True)
class Condition:
    name: str
    operator: str
    value: str

    def __str__(self) -> str:
        return f"{self.name} {self.operator} {self.value}"


@dataclass(frozen=True, slots=True)
class Verdicts:
    """For each product. One whose value is unknown neither passes nor fails."""

    passes: NDArray[np.bool_]
    unknown: NDArray[np.bool_]
    understood: str


def parse_where(text: str, is_name: Callable[[str], bool] = lambda _: False) -> list[tuple[Condition, ...]]:
    """Clauses that must all hold, each a choice of conditions. A name alone means yes.

    >>> [list(map(str, clause)) for clause in parse_where("brand = Dell or brand = HP; price < 1,000")]
    [['brand = Dell', 'brand = HP'], ['price < 1,000']]
    """
    if len(text) > _LONGEST:
        raise BadInput("bad_condition", text=text[:40] + "…")
    clauses = []
    for part in _split(text, r";|,(?!\d)", is_name):
        either, both = _split(part, r"\sor\s|\|\|", is_name), _split(part, r"\sand\s|&&", is_name)
        if either[1:] and both[1:]:
            raise BadInput("bad_condition.mixed", text=part.strip())
        if either[1:]:
            clauses.append(tuple(map(_condition, either)))
            continue
        for one in both:
            span = _BETWEEN.fullmatch(one)
            ends = [f"{span[3]}>{span[2]}{span[1]}", f"{span[3]}<{span[4]}{span[5]}"] if span else [one]
            clauses += [(_condition(end),) for end in ends]
    return clauses


def _split(text: str, separator: str, is_name: Callable[[str], bool]) -> list[str]:
    """Only where another condition follows, so that "Bang and Olufsen" stays one value."""
    first, *rest = re.split(f"({separator})", text, flags=re.IGNORECASE)
    parts = [first]
    for joint, piece in zip(rest[::2], rest[1::2], strict=True):
        if all(re.search(_OPERATOR, side) or is_name(side.strip()) for side in (parts[-1], piece)):
            parts.append(piece)
        else:
            parts[-1] += joint + piece
    return parts


def _condition(text: str) -> Condition:
    if re.fullmatch(r"[\w-]+(?: [\w-]+)?", text.strip()):
        return Condition(text.strip(), "=", "yes")
    found = _CONDITION.fullmatch(text.strip())
    if not found or not found[1].strip(" <>=!") or not found[3].strip() or re.search("[<>]", found[3]):
        raise BadInput("bad_condition", text=text.strip())
    value = found[3].strip()
    if len(value) > 1 and value[0] == value[-1] and value[0] in "'\"":
        value = value[1:-1]
    return Condition(found[1].strip(), _SYMBOLS.get(found[2], found[2]), value)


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
    listed = re.split(r"(?<!\d),|,(?!\d)|\sor\s", condition.value)
    if (listed[1:] and not is_equality) or _RANGE.search(condition.value):
        raise BadInput("bad_condition.range", text=str(condition), name=condition.name)
    read = [read_value(text, columns, rates, str(condition)) for text in listed]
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
    """`=` finds the value, or one of a list, as whole words: "Dell" is in "Dell Inc.", not in "Dellmont"."""
    if condition.operator[0] in "<>":
        raise BadInput("bad_condition.text", text=str(condition), name=condition.name)
    cells, value = [fold(text) for text in texts], fold(condition.value)
    wanted = {value} if value in cells else {word.strip() for word in re.split(r"[,|]| or ", value)} - {""}
    if "~" in condition.operator:
        matches = [any(word in cell for word in wanted) for cell in cells]
    elif is_name and not wanted.isdisjoint(cells):
        matches = [cell in wanted for cell in cells]  # "XPS 13" is not the "XPS 13 Plus"
    else:
        words = re.compile(rf"(?<![\w+])(?:{'|'.join(map(re.escape, wanted)) or '(?!)'})(?![\w+])")
        matches = [words.search(cell) is not None for cell in cells]
    unknown = np.array([is_blank(text) for text in texts], dtype=bool)
    passes = (np.array(matches, dtype=bool) != condition.operator.startswith("!")) & ~unknown
    return Verdicts(passes, unknown, str(condition))


def _value(text: str, column: Column, rates: Rates, context: str) -> tuple[float, str] | None:
    attribute = column.attribute
    if attribute.kind == "price":
        money = Exchange.of(column, rates).read(text)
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
