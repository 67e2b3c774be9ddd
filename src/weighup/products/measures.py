"""Chooses, among the quantities in a cell, the one that its attribute asks for."""

import math
import re
from functools import lru_cache
from typing import NamedTuple

from weighup import data
from weighup.products.attributes import Attribute
from weighup.values.numbers import DATE, DecimalMark, settle
from weighup.values.prices import Price
from weighup.values.quantities import Quantity, scan, with_numerals
from weighup.values.text import any_phrase
from weighup.values.units import Unit

_HEDGES = frozenset(data.words("hedges"))
_REMARK = re.compile(r"\([^()]*\)?")
_WORD = re.compile(r"[^\W\d_]+|[^\w\s.,'/×*+~<>=≈≤≥-]")
_AXIS_LETTER = re.compile(r"(?<=[\d\"]) ?\(?[whdl]\)?(?![a-z])")
_NETWORK = re.compile(r"(?<![\w.,])[2-5]g\b")
_BREAK = re.compile(r"[,;/+|)\]]")
_LEADS_ON = re.compile(r"(?::|up to|до|bis zu|jusqu'à) ?$")


class Reading(NamedTuple):
    """One cell's value, in its attribute's unit."""

    value: float
    written: Unit | None = None  # None for a bare number, whose unit its column may yet supply
    sides: tuple[float, ...] = ()
    words: str | None = None  # the part of the text that gave the value, where that is no quantity
    quotes: tuple[Price, ...] = ()
    doubtful: bool = False
    assumed: bool = False


def read_measure(
    attribute: Attribute, text: str, default: Unit | None, mark: DecimalMark | None, labelled_only: bool
) -> Reading | None:
    assert attribute.unit
    dimension = attribute.unit.dimension
    if dimension in ("period", "time") and (not text[0].isdigit() or not text.isascii()):
        text = with_numerals(text)
    elif dimension in ("mass", "data") and "g" in text and len(text) > 6:
        # "(3G) 115 g" weighs 115 g.
        without = _NETWORK.sub("", text)
        if without != text and _own(scan(without, dimension), dimension) and "+" not in text:
            text = without
    found = scan(text, dimension, mark, default if default and is_bare(text) else None)
    own = _own(found, dimension)
    if not own:
        if labelled_only:
            return None
        return _from_voltage(attribute.unit, found) or read_bare(text, found, attribute.adds)

    if len(own) == 1 and not (attribute.prefer or attribute.avoid):
        chosen = own
    else:
        chosen = _choose(attribute, text, own, labelled_only)
    if not chosen or any(part.upper is not None and part.upper > 2 * part.amount for part in chosen):
        return None  # neither end of 20-16000 Hz stands for the whole
    value = sum(_in_unit(part, part.amount, attribute.unit) for part in chosen)
    return Reading(settle(value), chosen[0].unit, doubtful=chosen[0].doubtful)


def read_box(
    attribute: Attribute, text: str, default: Unit | None, mark: DecimalMark | None
) -> Reading | None:
    """Its sides in the order written, and as its value the litres that it fills, if it has three."""
    assert attribute.unit
    text = _AXIS_LETTER.sub("", text)
    bare = is_bare(text)
    found = scan(text, "length", mark, default if bare else None)
    boxes = [box for box in found if box.sides and (box.unit.dimension == "length" if box.unit else bare)]
    # Two sides and a stray figure are three sides mistyped, or with a range among them.
    if not boxes or (len(boxes[0].sides) == 2 and any(one.link in ("range", "beside") for one in found)):
        return None
    box = _metric_twin(text, boxes[0], boxes[1]) if len(boxes) > 1 else boxes[0]
    if box is None or len(box.sides) > 3 or min(box.sides) <= 0:
        return None
    sides = tuple(settle(_in_unit(box, side, attribute.unit)) for side in box.sides)
    return Reading(litres(sides, attribute.unit), box.unit, sides, doubtful=box.doubtful)


def litres(sides: tuple[float, ...], unit: Unit) -> float:
    return settle(math.prod(sides) * unit.size**3 / 1e6) if len(sides) == 3 else math.nan


def is_bare(text: str) -> bool:
    """Figures and nothing else, but for a hedge or a bracketed remark: "about 51 (maximum)"."""
    words = _WORD.findall(_REMARK.sub("", text))
    return all(word in _HEDGES or word in ("x", "х") for word in words) and not DATE.search(text)


def read_bare(text: str, found: list[Quantity], adds: bool = False) -> Reading | None:
    if not found or found[0].unit or found[0].sides or found[0].upper is not None or not is_bare(text):
        return None
    opening = text.find("(")
    figures = [figure for figure in found if opening < 0 or figure.start < opening]
    if len(figures) != 1 and not (adds and len(figures) == text.count("+") + 1):
        return None
    return Reading(sum(figure.amount for figure in figures), doubtful=figures[0].doubtful)


def _own(found: list[Quantity], dimension: str) -> list[Quantity]:
    return [one for one in found if one.unit and one.unit.dimension == dimension and not one.sides]


def _in_unit(quantity: Quantity, amount: float, unit: Unit) -> float:
    if quantity.unit is None:
        return amount
    if quantity.unit.symbol == "days" and amount % 365 == 0:
        return amount / 365 * 12 / unit.size  # 90 days are three months, yet 365 are twelve
    return amount * quantity.unit.size / unit.size


def _from_voltage(unit: Unit, found: list[Quantity]) -> Reading | None:
    """Watt-hours and milliamp-hours convert only where the cell gives the voltage."""
    other = {"charge": "energy", "energy": "charge"}.get(unit.dimension)
    if other is None or not (given := _own(found, other)) or len(volts := _own(found, "voltage")) != 1:
        return None
    assert given[0].unit and volts[0].unit
    amount, voltage = given[0].amount * given[0].unit.size, volts[0].amount * volts[0].unit.size
    if voltage <= 0:
        return None
    value = amount / voltage * 1000 if other == "energy" else amount * voltage / 1000
    return Reading(settle(value / unit.size), unit)


@lru_cache(maxsize=256)
def label_pattern(attribute: Attribute) -> re.Pattern[str]:
    return any_phrase(attribute.prefer + attribute.avoid)


def _labels(attribute: Attribute, text: str, own: list[Quantity]) -> list[str | None]:
    """The word that marks each quantity, whether sheets write "8GB RAM" or "RAM 8GB"."""
    if not (attribute.prefer or attribute.avoid) or not (pattern := label_pattern(attribute)).search(text):
        return [None] * len(own)
    labels: list[str | None] = []
    leading = _BREAK.split(text[: own[0].start])[-1]
    # With no word of its own to go by, "Charging 15W wireless 9W" shows its style by opening with one.
    words_lead = not attribute.prefer and not is_bare(leading)
    for index, quantity in enumerate(own):
        before = pattern.findall(leading)
        is_last = index + 1 == len(own)
        trailing, *later = _BREAK.split(text[quantity.end : None if is_last else own[index + 1].start])
        leading = later[-1] if later else ""
        is_remark = trailing.lstrip().startswith("(")
        if words_lead and not is_remark:
            leading, trailing = f"{trailing} {leading}", ""
        elif not later and not is_last and (before or _LEADS_ON.search(trailing)):
            leading, trailing = trailing, ""
        after = pattern.findall(trailing)
        labels.append(after[0] if after else before[-1] if before else None)
    return labels


def _choose(attribute: Attribute, text: str, own: list[Quantity], labelled_only: bool) -> list[Quantity]:
    """The first of several alternatives, with whatever adds to it."""

    def gap(index: int) -> str:
        return text[own[index].end : own[index + 1].start]

    labels = _labels(attribute, text, own)
    is_storage = attribute.name == "storage_capacity"
    if len(own) == 2 and not labels[0] and _is_ram_and_storage(own[0], own[1], gap(0)):
        return [] if labelled_only else [own[is_storage]]
    for index in reversed(range(len(own) - 1)):
        if gap(index) == "/" and text[own[index].end - 1].isdigit():  # 64/128MB RAM
            labels[index] = labels[index] or labels[index + 1]
        elif gap(index).endswith("(") and labels[index] in attribute.avoid:  # 270MB RAM (160MB free)
            labels[index + 1] = labels[index + 1] or labels[index]
    usable = [
        index
        for index, label in enumerate(labels)
        if label not in attribute.avoid and (label or not labelled_only)
    ]
    if len(usable) < 2:
        return [own[index] for index in usable]
    # In "8GB 1GB RAM" and its like, the figure without a label is the storage.
    first = usable[0] if is_storage else next((index for index in usable if labels[index]), usable[0])
    while first - 1 in usable and re.search(r"[/+]|\bor\b", gap(first - 1)):
        first -= 1
    last = first
    while attribute.adds and last + 1 in usable:
        drives = {labels[last], labels[last + 1]}
        is_another_drive = (
            "hdd" in drives and drives & {"ssd", "nvme"} and not re.search(r"/|\bor\b", gap(last))
        )
        if "+" not in gap(last) and not is_another_drive:
            break
        last += 1
    if last > first or first + 1 not in usable:
        return own[first : last + 1]
    twin = _metric_twin(text, own[first], own[first + 1])
    return [twin] if twin else []


def _is_ram_and_storage(first: Quantity, second: Quantity, gap: str) -> bool:
    """Phone listings write both as "8GB+256GB" or "8/256 GB"."""
    assert first.unit and second.unit
    small, large = first.amount * first.unit.size, second.amount * second.unit.size
    is_pair = first.unit.dimension == "data" and gap.strip() in ("+", "/", "")
    return is_pair and 1 <= small <= 24 and large >= 8 * small


def _metric_twin(text: str, first: Quantity, second: Quantity) -> Quantity | None:
    """Of one value in two systems, the metric one; None if the two flatly contradict each other."""
    if not (first.unit and second.unit) or first.unit.imperial == second.unit.imperial:
        return first
    one, other = (
        max(both.sides or (both.amount,)) * unit.size
        for both, unit in ((first, first.unit), (second, second.unit))
    )
    metric = second if first.unit.imperial else first
    if math.isclose(one, other, rel_tol=0.05):
        return metric
    if text[first.end : second.start].strip(" .") not in ("(", "/", "="):
        return first
    return metric if math.isclose(one, other, rel_tol=0.5) else None
