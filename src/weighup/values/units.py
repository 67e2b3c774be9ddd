"""The unit table of `data/units.toml`, and how a unit is found in text and printed."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache

from weighup import data
from weighup.values.numbers import show_number
from weighup.values.text import is_letter


@dataclass(frozen=True, slots=True, eq=False)
class Unit:
    symbol: str
    dimension: str
    size: float
    imperial: bool = False
    coarse: bool = False
    shown: bool = False
    minor: str | None = None


UNITS: dict[str, Unit] = {}
_SPELLINGS: dict[str, Unit] = {}
_LOOSE: dict[tuple[str, str | None], Unit] = {}

for _dimension, _rows in data.load("units").items():
    for _symbol, _row in _rows.items():
        _flags = {key: _row[key] for key in ("imperial", "coarse", "shown", "minor") if key in _row}
        UNITS[_symbol] = _unit = Unit(_symbol, _dimension, float(_row["is"]), **_flags)
        for _name in (_symbol.lower(), *data.items(_row.get("names", ""))):
            if _dimension != "rating":
                _SPELLINGS.setdefault(_name, _unit)
        for _name in data.items(_row.get("loose", "")):
            _LOOSE[_name, _dimension] = _unit

# Every spelling by its first two characters, longest first: finding a unit tries only a few.
_BY_START: dict[str, list[str]] = {}
for _name in sorted({*_SPELLINGS, *(name for name, _ in _LOOSE)}, key=len, reverse=True):
    _BY_START.setdefault(_name[:2], []).append(_name)
for _start, _names in _BY_START.items():
    if len(_start) == 2:
        _names += _BY_START.get(_start[0], [])


def unit_named(spelling: str, dimension: str | None = None) -> Unit | None:
    """`dimension` is what the attribute calls for: it makes the "m" of "7h 30m" minutes."""
    return _LOOSE.get((spelling, dimension)) or _SPELLINGS.get(spelling)


@cache
def unit_words(dimension: str | None) -> Mapping[str, Unit]:
    """The spellings that are a unit wherever they stand as a whole word after a figure."""
    opening = {name.partition(" ")[0] for name in _SPELLINGS if " " in name}  # "cm" may open "cm 2"
    doubtful = opening | {"in", "to"}
    loose = {name: unit for (name, wanted), unit in _LOOSE.items() if wanted == dimension}
    return {name: unit for name, unit in (_SPELLINGS | loose).items() if name not in doubtful}


def is_spelling(word: str) -> bool:
    return word in _BY_START.get(word[:2], ())


def unit_at(text: str, start: int, dimension: str | None) -> tuple[Unit | None, int]:
    """The unit that starts at this place in folded text, and where it ends."""
    for spelling in _BY_START.get(text[start : start + 2]) or _BY_START.get(text[start : start + 1]) or ():
        if text.startswith(spelling, start):
            end = start + len(spelling)
            if (end == len(text) or _ends_unit(text, end)) and (unit := unit_named(spelling, dimension)):
                return unit, end
    return None, start


def _ends_unit(text: str, end: int) -> bool:
    last, following = text[end - 1], text[end]
    if last.isdigit():  # "cm 2" is an area, but not in "cm 25"
        return not following.isdigit() and not (following in ".," and text[end + 1 : end + 2].isdigit())
    if following == "/":  # W/kg is not W
        return unit_at(text, end + 1, None)[0] is None
    if is_letter(following) and is_letter(last):
        return following in "xх" and text[end + 1 : end + 3].lstrip()[:1].isdigit()
    return True


def base_unit(dimension: str) -> Unit:
    return next(unit for unit in UNITS.values() if unit.dimension == dimension)


@cache
def _ladder(dimension: str) -> list[Unit]:
    return sorted(
        (one for one in UNITS.values() if one.dimension == dimension and one.shown), key=lambda one: -one.size
    )


def show_quantity(value: float, unit: Unit, like: Unit | None = None) -> str:
    """`value` of `unit`, in a unit that suits its size and the habit (`like`) of its source.

    >>> show_quantity(340, UNITS["g"]), show_quantity(1360.776, UNITS["g"])
    ('340 g', '1.36 kg')
    >>> show_quantity(396.24, UNITS["mm"], like=UNITS["in"])
    '15.6 in'
    """
    size = value * unit.size
    if like is None or like.shown or (abs(size) < like.size and not like.imperial):
        ladder = _ladder(unit.dimension)
        like = next(
            (step for step in ladder if abs(size) >= step.size * 0.9995), ladder[-1] if size else unit
        )
    number = show_number(size / like.size)
    if like.dimension == "period":
        return f"{number} {like.symbol.removesuffix('s')}{'' if number == '1' else 's'}"
    return number + ("" if like.dimension in ("rating", "share") else " ") + like.symbol
