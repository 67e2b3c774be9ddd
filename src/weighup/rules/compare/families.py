"""Whether products are alike enough for a figure to compare: 3 GHz of one chip is not 3 GHz of another."""

import re

from weighup import data
from weighup.products.columns import Column
from weighup.products.matrix import AttributeMatrix
from weighup.products.measures import is_bare
from weighup.values.text import any_phrase, fold, is_blank

_CLOCK = re.compile(r"(?:\d ?x ?)?[\d.,]{1,9}(?: ?[-/] ?[\d.,]{1,9})? ?(?:[gm]hz|[гм]гц)")
# The last three digits of a model number are its place within a generation: i5-7200U, i5-7300U.
_PLACE_IN_GENERATION = re.compile(r"(?<![\w])(\d{1,2})\d{3}(?!\d)")


def spans_families(column: Column, matrix: AttributeMatrix) -> bool:
    named = [other for name in column.attribute.within if (other := matrix.column(name))]
    rows = [row for row, reading in enumerate(column.readings) if reading]
    if not named:
        chips = any_phrase(data.words("chips")).findall
        if len({tuple(chips(fold(matrix.products[row].name))) for row in rows} - {()}) > 1:
            return True
    named += [column] if column.attribute.kind == "measure" else []
    return any(len({_family(text) for text in {one.texts[row] for row in rows}}) > 1 for one in named)


def _family(text: str) -> str:
    """What is left of a processor's name without its clock.

    >>> _family("Intel Core i5-7200U 2.5GHz"), _family("up to 2.4 GHz")
    ('intel core i5 7u', '')
    """
    name = _CLOCK.sub(" ", fold(text[:200]))
    if is_blank(text) or (is_bare(name) and "(" not in name):
        return ""
    return " ".join(re.findall(r"\w+", _PLACE_IN_GENERATION.sub(r"\1", name)))
