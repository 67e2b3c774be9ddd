"""Chooses, among the quantities in a cell, the one that its attribute asks for."""

import math
import re
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

from weighup.products.attributes import Attribute
from weighup.values.numbers import DATE, DecimalMark, settle
from weighup.values.prices import Price
from weighup.values.quantities import Quantity, scan, with_numerals
from weighup.values.text import HEDGES, any_phrase
from weighup.values.units import Unit, unit_named, unit_words

_AND_A_HALF = re.compile(
    r"(?<![\d.,])(\d{1,3})(?:个半| and a half| ?([^\W\d半个]{1,7})(?:半| et demie?| and a half))"
)
_SPELT_OUT = ("period", "time")  # "two years"
_SIMPLE = re.compile(r"([a-z][a-z -]*+(?<= ))?(\d{1,9}(?:[.,]\d\d?)?) ?([^\W\d]+)(?: ([a-z ]+))?")
_REMARK = re.compile(r"\([^()]*\)?")
_WORD = re.compile(r"[^\W\d_]+|[^\w\s.,'/×*+~<>=≈≤≥-]")
_AXIS_LETTER = re.compile(r"(?<=[\d\"]) ?\(?[whdl]\)?(?![a-z])")
_NETWORK = re.compile(r"[2-5]g\b(?<![\w.,]..)")
_BREAK = re.compile(r"[,;/+|)\]]")
_BARE_PAIR = re.compile(r"(?:[2-8]|1[26]) ?[/+] ?(?:64|128|256|512)")
_OR = re.compile(r"/|\bor\b")
_TWO_DRIVES = ({"ssd", "hdd"}, {"nvme", "hdd"})  # listed together, these add up even without a plus
_LEADS_ON = re.compile(r"(?::| to|до|bis zu|jusqu'à) ?$")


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
    if "半" in text or "demi" in text or "half" in text:
        text = _AND_A_HALF.sub(lambda found: f"{found[1]}.5 {found[2] or ''}", text)
    if not labelled_only and (reading := _read_simple(attribute, attribute.unit, text)):
        return reading
    if dimension in _SPELT_OUT and (not text[0].isdigit() or not text.isascii()):
        text = with_numerals(text)
    elif dimension in ("mass", "data") and _NETWORK.search(text) and "+" not in text:
        without = _NETWORK.sub("", text)  # "(3G) 115 g" weighs 115 g
        text = without if _own(scan(without, dimension), dimension) else text
    if dimension == "data" and not default and _BARE_PAIR.fullmatch(text):
        text += " gb"
    found = scan(text, dimension, mark, default if default and is_bare(text) else None)
    own = _own(found, dimension)
    if not own:
        if labelled_only:
            return None
        return _from_voltage(attribute.unit, found) or read_bare(text, found, attribute.adds)

    if not (
        attribute.adds or attribute.prefer or (attribute.avoid and _label_pattern(attribute).search(text))
    ):
        twin = _metric_twin(text, own[0], own[1]) if own[1:] else own[0]
        chosen = [twin] if twin else []
    else:
        chosen = _choose(attribute, text, own, labelled_only)
    value = 0.0
    for part in chosen:
        amount = part.upper if part.upper and attribute.peak else part.amount
        if part.upper is not None and part.upper > 2 * amount:
            return None  # neither end of 20-16000 Hz stands for the whole
        value += _in_unit(part, amount, attribute.unit)
    return Reading(settle(value), chosen[0].unit, doubtful=chosen[0].doubtful) if chosen else None


def _read_simple(attribute: Attribute, base: Unit, text: str) -> Reading | None:
    """Most cells hold one plain figure and its unit, and need no scan."""
    if not (found := _SIMPLE.fullmatch(text)):
        return None
    before, digits, word, after = found.groups()
    unit = unit_words(base.dimension).get(word) if after else unit_named(word, base.dimension)
    if unit is None or unit.dimension != base.dimension or unit.symbol == "days":
        return None
    if before and (
        (attribute.avoid and _label_pattern(attribute).search(before))
        or (base.dimension in _SPELT_OUT and before != "up to ")
    ):
        return None
    if (
        after
        and attribute.avoid
        and _label_pattern(attribute).search(after)
        and after not in attribute.prefer
    ):
        return None
    return Reading(settle(float(digits.replace(",", ".")) * unit.size / base.size), unit)


def read_box(
    attribute: Attribute, text: str, default: Unit | None, mark: DecimalMark | None
) -> Reading | None:
    """Its sides in the order written, and as its value the litres that it fills, if it has three."""
    assert attribute.unit
    if "w" in text or "h" in text or "l" in text:
        text = _AXIS_LETTER.sub("", text)
    found = scan(text, "length", mark, default if default and is_bare(text) else None)
    boxes = [
        box for box in found if box.sides and (box.unit.dimension == "length" if box.unit else is_bare(text))
    ]
    # Two sides and a stray figure are three sides mistyped, or with a range among them.
    if not boxes or (len(boxes[0].sides) == 2 and any(one.link in ("range", "beside") for one in found)):
        return None
    box = _metric_twin(text, boxes[0], boxes[1]) if len(boxes) > 1 else boxes[0]
    if box is None or len(box.sides) > 3 or min(box.sides) <= 0:
        return None
    factor = _in_unit(box, 1, attribute.unit)
    sides = box.sides if factor == 1 else tuple([settle(side * factor) for side in box.sides])
    return Reading(litres(sides, attribute.unit), box.unit, sides, doubtful=box.doubtful)


def litres(sides: tuple[float, ...], unit: Unit) -> float:
    return settle(math.prod(sides) * unit.size**3 / 1e6) if len(sides) == 3 else math.nan


def is_bare(text: str) -> bool:
    """Figures and nothing else, but for a hedge or a bracketed remark: "about 51 (maximum)"."""
    words = _WORD.findall(_REMARK.sub("", text))
    return all(word in HEDGES or word in ("x", "х") for word in words) and not DATE.search(text)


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
def _label_pattern(attribute: Attribute) -> re.Pattern[str]:
    return any_phrase(attribute.prefer + attribute.avoid)


def _labels(attribute: Attribute, text: str, own: list[Quantity], gaps: list[str]) -> list[str | None]:
    """The word that marks each quantity, whether sheets write "8GB RAM" or "RAM 8GB"."""
    find = _label_pattern(attribute).findall
    labels: list[str | None] = []
    leading = _BREAK.split(text[: own[0].start])[-1] if own[0].start else ""
    # With no word of its own to go by, "Charging 15W wireless 9W" shows its style by opening with one.
    words_lead = not attribute.prefer and not is_bare(leading)
    for index, gap in enumerate([*gaps, text[own[-1].end :]]):
        before = find(leading) if len(leading) > 1 else ()
        trailing, *later = _BREAK.split(gap)
        leading = later[-1] if later else ""
        if words_lead and not trailing.lstrip().startswith("("):
            leading, trailing = f"{trailing} {leading}", ""
        elif not later and index < len(gaps) and "(" in trailing:  # 128 GB (expandable to 1 TB)
            trailing, _, leading = trailing.partition("(")
        elif not later and index < len(gaps) and (before or _LEADS_ON.search(trailing)):
            leading, trailing = trailing, ""
        after = find(trailing) if trailing else ()
        labels.append(after[0] if after else before[-1] if before else None)
    return labels


def _choose(attribute: Attribute, text: str, own: list[Quantity], labelled_only: bool) -> list[Quantity]:
    """The first of several alternatives, with whatever adds to it."""
    gaps = [text[one.end : following.start] for one, following in pairwise(own)]
    labels = _labels(attribute, text, own, gaps)
    if (
        attribute.adds
        and gaps
        and all(label in attribute.prefer for label in labels)
        and all("+" in gap for gap in gaps)
    ):
        return own
    is_storage = attribute.name == "storage_capacity"
    if len(own) == 2 and not labels[0] and _is_ram_and_storage(own[0], own[1], gaps[0]):
        return [own[1] if is_storage else own[0]] if is_storage or attribute.name == "ram" else []
    for index in reversed(range(len(gaps))):
        if gaps[index] == "/" and text[own[index].end - 1].isdigit():  # 64/128MB RAM
            labels[index] = labels[index] or labels[index + 1]
        elif labels[index] in attribute.avoid and gaps[index].endswith("("):  # 270MB RAM (160MB free)
            labels[index + 1] = labels[index + 1] or labels[index]
    usable = [
        index
        for index, label in enumerate(labels)
        if (label not in attribute.avoid if label else not labelled_only)
    ]
    if len(usable) < 2:
        return [own[usable[0]]] if usable else []
    # In "8GB 1GB RAM" and its like, the figure without a label is the storage.
    first = usable[0] if is_storage else next((index for index in usable if labels[index]), usable[0])
    while first - 1 in usable and ("+" in gaps[first - 1] or _OR.search(gaps[first - 1])):
        first -= 1
    last = first
    while attribute.adds and last + 1 in usable:
        if "+" not in gaps[last] and (
            _OR.search(gaps[last]) or {*labels[last : last + 2]} not in _TWO_DRIVES
        ):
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
    one = (max(first.sides) if first.sides else first.amount) * first.unit.size
    other = (max(second.sides) if second.sides else second.amount) * second.unit.size
    metric = second if first.unit.imperial else first
    if math.isclose(one, other, rel_tol=0.05):
        return metric
    if text[first.end : second.start].strip(" .") not in ("(", "/", "="):
        return first
    return metric if math.isclose(one, other, rel_tol=0.5) else None
