"""One figure in two systems of units is one value: 14 inches are sold as 35.6 cm."""

import re
from dataclasses import replace
from itertools import pairwise

import numpy as np

from weighup.products.columns import Column
from weighup.values.numbers import settle
from weighup.values.units import UNITS, Unit

# However roughly the figures are written, a greater gap is a real one.
_WIDEST = 0.025
_INCHES = re.compile(r'(?i)["”″]|zoll|\bin(?:ch|\b)|pouce|дюйм|英寸')
_TWO_SYSTEMS = frozenset(one.dimension for one in UNITS.values() if one.imperial)


def with_conversions_tied(column: Column) -> Column:
    """An imperial value is scored as the metric one next to it, if either is the other rounded.

    Only neighbours pair off, each once, so the order stands and two figures in one unit still differ.
    """
    base = column.attribute.unit
    if base is None or column.attribute.kind != "measure" or base.dimension not in _TWO_SYSTEMS:
        return column
    written = _units_by_value(column, base)
    pairs = [
        (high - low, low, high)
        for low, high in pairwise(sorted(written))
        if written[low].imperial != written[high].imperial and high - low <= _WIDEST * high
        if any(2 * (high - low) <= _step(one, written[one].size / base.size) for one in (low, high))
    ]
    moved: dict[float, float] = {}
    for _, low, high in sorted(pairs):
        if low not in moved and high not in moved:
            moved[low] = moved[high] = high if written[low].imperial else low
    if not moved:
        return column
    return replace(column, values=np.array([moved.get(one, one) for one in column.values.tolist()]))


def _units_by_value(column: Column, base: Unit) -> dict[float, Unit]:
    """The imperial unit wherever a cell gives exactly that value in one, as "35,56 cm (14 Zoll)" does."""
    written: dict[float, Unit] = {}
    for text, reading in dict(zip(column.texts, column.readings, strict=True)).items():
        if reading and (unit := reading.written):
            has_inches = base.dimension == "length" and _INCHES.search(text)
            if has_inches and settle(reading.value * base.size / 2.54).is_integer():
                unit = UNITS["in"]
            if unit.imperial or reading.value not in written:
                written[reading.value] = unit
    return written


def _step(value: float, size: float) -> float:
    """What the last digit of its figure is worth. A short whole number has lost a zero: 14 is 14.0."""
    whole, _, decimals = f"{value / size:.6g}".partition(".")
    return size / 10.0 ** (len(decimals) or (len(whole) < 3))
