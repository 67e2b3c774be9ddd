"""Reads a whole column, whose cells settle what none can alone: the decimal mark, the unit, the kind."""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from weighup.products.attributes import Attribute
from weighup.products.cells import is_plausible, read_cell
from weighup.products.headers import Header
from weighup.products.measures import Reading, litres
from weighup.products.specs import infer
from weighup.values.numbers import DecimalMark, has_ambiguous_number, prevailing_mark, settle, unambiguous
from weighup.values.prices import read_prices
from weighup.values.text import Exact, is_blank
from weighup.values.units import UNITS, Unit

_Reader = Callable[[str, DecimalMark | None], Reading | None]


@dataclass(frozen=True, slots=True)
class Hints:
    """What the user, or the rest of the sheet, says about how to read a column."""

    decimal: DecimalMark | None = None  # the user's word, which is final
    likely_decimal: DecimalMark | None = None
    currencies: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True, eq=False)
class Column:
    attribute: Attribute
    headers: tuple[str, ...]
    texts: Sequence[str]
    readings: Sequence[Reading | None]
    values: NDArray[np.float64]  # NaN where unknown
    unit: str | None = None  # of `values`; None for plain numbers, whatever the attribute's unit
    habit: Unit | None = None  # the unit that most cells are written in
    names: tuple[str, ...] = ()  # what else it answers to
    currencies: tuple[str, ...] = ()  # of all the sheet's prices, however few rows are taken
    rivals: tuple[str, ...] = ()  # headers that name the same attribute and disagree
    held: bool = False  # taken out of a column that is mainly something else

    @property
    def is_same_for_all(self) -> bool:
        if self.attribute.kind == "text":
            return len(self.texts) > 1 and len(set(self.texts)) == 1
        return self.known > 1 and bool(np.fmin.reduce(self.values) == np.fmax.reduce(self.values))

    @property
    def known(self) -> int:
        return int(np.count_nonzero(~np.isnan(self.values)))

    def unread(self) -> list[int]:
        """The rows that hold something which could not be read."""
        if self.held or self.attribute.kind == "text":
            return []
        rows = np.flatnonzero(np.isnan(self.values)).tolist()
        # A zero that was refused is a scraper's way of writing "unknown".
        return [
            row for row in rows if not (is_blank(self.texts[row]) or self.texts[row] in ("0", "0.0", "0.00"))
        ]

    def take(self, rows: Sequence[int]) -> "Column":
        texts, readings = [self.texts[row] for row in rows], [self.readings[row] for row in rows]
        return replace(self, texts=texts, readings=readings, values=self.values[list(rows)])


def values_of(readings: Sequence[Reading | None]) -> NDArray[np.float64]:
    return np.array([reading.value if reading else np.nan for reading in readings], dtype=np.float64)


def text_column(attribute: Attribute, header: Header, texts: Sequence[str]) -> Column:
    attribute = replace(attribute, kind="text", unit=None, higher_is_better=None)
    return Column(attribute, (header.text,), texts, [None] * len(texts), np.full(len(texts), np.nan))


def read_column(
    attribute: Attribute, header: Header, texts: Sequence[str], hints: Hints, labelled_only: bool = False
) -> Column:
    def read(text: str, mark: DecimalMark | None) -> Reading | None:
        if attribute.kind == "price":
            return _read_price(text, header, hints, mark)
        return read_cell(attribute, header, text, mark, labelled_only)

    cells = [unambiguous(text) if isinstance(text, Exact) else text for text in texts]
    counts = Counter(cells)
    found = _read_distinct(counts, read, hints)
    habit = _habit(found, counts)
    if attribute.unit:
        found, habit = _give_units(attribute, found, habit)
    readings = [found.get(cell) for cell in cells]
    unit = attribute.unit.symbol if attribute.unit and habit else None
    unit = "L" if unit and attribute.kind == "box" else unit
    quoted = {quote.currency or quote.sign for reading in found.values() for quote in reading.quotes[:1]}
    currencies = tuple(sorted(filter(None, quoted)))
    return Column(
        attribute, (header.text,), texts, readings, values_of(readings), unit, habit, currencies=currencies
    )


def infer_column(attribute: Attribute, header: Header, texts: Sequence[str], hints: Hints) -> Column:
    """Reads a column of no known kind as what four in five of its different cells plainly are."""
    distinct = sorted(text for text in set(texts) if not is_blank(text))
    sample = distinct[:: len(distinct) // 60 + 1]
    kinds = Counter((one.kind, one.unit) for text in sample for one in infer(header, text))
    if kinds:
        (kind, unit), count = min(kinds.items(), key=lambda item: (-item[1], item[0][0]))
        # 500 ms and 2 s are one dimension in two units.
        alike = sum(
            n for (_, other), n in kinds.items() if unit and other and other.dimension == unit.dimension
        )
        if max(count, alike) >= 0.6 * len(sample):
            column = read_column(replace(attribute, kind=kind, unit=unit), header, texts, hints)
            if column.known >= 4 * len(column.unread()):
                return column
    return text_column(attribute, header, texts)


def _read_price(text: str, header: Header, hints: Hints, mark: DecimalMark | None) -> Reading | None:
    quotes = read_prices(text, hints.currencies, mark)
    if quotes and header.money and not quotes[0].currency:
        named = read_prices(f"1 {header.money}", hints.currencies)[0]
        if quotes[0].sign is None:
            bare = read_prices(text, (), mark, named.currency)[0]
            quotes = [replace(bare, amount=bare.amount * named.amount, sign=named.sign)]
        elif named.currency:
            quotes = read_prices(text, (named.currency, *hints.currencies), mark)
    quotes = [quote for quote in quotes if quote.amount > 0]  # a price of 0 is no price
    if not quotes:
        return None
    return Reading(float(quotes[0].amount), quotes=tuple(quotes), doubtful=quotes[0].doubtful)


def _read_distinct(cells: Iterable[str], read: _Reader, hints: Hints) -> dict[str, Reading]:
    found, ambiguous = {}, []
    for cell in cells:
        if not hints.decimal and has_ambiguous_number(cell):
            ambiguous.append(cell)
        elif reading := read(cell, hints.decimal):
            found[cell] = reading
    if ambiguous:
        mark = prevailing_mark(found)
        sure = [reading.value for reading in found.values() if reading.value > 0]
        span = (min(sure), max(sure)) if sure else None
        for cell in ambiguous:
            if reading := _read_ambiguous(cell, read, mark, hints.likely_decimal, span):
                found[cell] = reading
    return found


def _read_ambiguous(
    text: str,
    read: _Reader,
    mark: DecimalMark | None,
    likely: DecimalMark | None,
    span: tuple[float, float] | None,
) -> Reading | None:
    """Reads "1,250 kg" by its column's decimal mark, else its neighbours' size, else its sheet's mark."""

    def distance(reading: Reading | None) -> float:
        if reading is None or span is None or not reading.value > 0:
            return np.inf
        return max(span[0] / reading.value, reading.value / span[1], 1)

    alone = read(text, None)
    if mark:
        settled = read(text, mark)
        # One cell typed in the other style would come out a thousand times off.
        if alone and distance(settled) >= 100 and distance(alone) <= 10:
            return alone._replace(doubtful=True)
        return settled
    if alone and not alone.doubtful:
        return alone
    near, far = sorted((read(text, "."), read(text, ",")), key=distance)
    if distance(near) * 10 < distance(far) or (near and not far):
        return near
    return read(text, likely) if likely and not (alone and alone.quotes) else alone


def _habit(found: Mapping[str, Reading], counts: Mapping[str, int]) -> Unit | None:
    written: Counter[Unit] = Counter()
    for cell, reading in found.items():
        if reading.written:
            written[reading.written] += counts[cell]
    is_imperial = 2 * sum(count for unit, count in written.items() if unit.imperial) > written.total()
    usual = [unit for unit in written if unit.imperial == is_imperial]
    return min(usual, key=lambda unit: (-written[unit], -unit.size), default=None)


def _give_units(
    attribute: Attribute, found: dict[str, Reading], habit: Unit | None
) -> tuple[dict[str, Reading], Unit | None]:
    """Bare numbers take the one unit that their column allows. With no unit anywhere they stay plain."""
    bare = {cell: reading for cell, reading in found.items() if reading.written is None}
    if not bare:
        return found, habit
    stated = {cell: reading for cell, reading in found.items() if reading.written}
    if attribute.kind == "rating" and (stated or attribute.assume):
        units = _rating_scales(
            bare, {one.written for one in stated.values() if one.written and not one.words}
        )
    elif stated:
        units = _units_of_neighbours(attribute, bare, stated.values())
    elif attribute.assume and all(_is_typical(attribute, one, attribute.assume) for one in bare.values()):
        units = dict.fromkeys(bare, attribute.assume)
    else:
        units = {}
    if not (units or stated):
        return found, None
    assumed = {cell: _in_unit(attribute, bare[cell], unit) for cell, unit in units.items()}
    stated |= {cell: reading for cell, reading in assumed.items() if is_plausible(attribute, reading)}
    return stated, habit or min(units.values(), key=lambda unit: unit.size)


def _rating_scales(bare: Mapping[str, Reading], stated: set[Unit]) -> dict[str, Unit]:
    """The column's own scale, or the smallest that holds them. Of 4.5 beside 88, the rarer stays unread."""
    if len(stated) == 1 and all(1.5 < one.value * unit.size <= 5 for one in bare.values() for unit in stated):
        return dict.fromkeys(bare, *stated)
    low = [cell for cell, reading in bare.items() if reading.value <= 10]
    high = [cell for cell, reading in bare.items() if reading.value > 10]
    is_split = low and high and all(bare[cell].value >= 40 for cell in high)
    cells = max(high, low, key=len) if is_split else list(bare)
    top = max(bare[cell].value for cell in cells)
    scale = next((scale for scale in (5, 10, 20, 100) if top <= scale), None)
    return dict.fromkeys(cells, UNITS[f"/{scale}"]) if scale else {}


def _units_of_neighbours(
    attribute: Attribute, bare: Mapping[str, Reading], stated: Iterable[Reading]
) -> dict[str, Unit]:
    """For each bare number, the one unit in the column that would make it of a size with the rest."""
    sized = [reading for reading in stated if reading.value > 0 and not reading.words]
    if not sized:
        return {}
    low, high = min(one.value for one in sized), max(one.value for one in sized)
    written = {reading.written for reading in sized if reading.written}
    reach = 100 if len(written) == 1 else 3
    units = {}
    for cell, reading in bare.items():
        fitting = [
            unit
            for unit in written
            if low / reach <= _in_unit(attribute, reading, unit).value <= high * reach
        ]
        if len(fitting) == 1 or (not fitting and reading.value == 0):
            units[cell] = fitting[0] if fitting else next(iter(written))
    return units


def _is_typical(attribute: Attribute, reading: Reading, unit: Unit) -> bool:
    low, high = attribute.typical or (-np.inf, np.inf)
    return low <= _in_unit(attribute, reading, unit).value <= high


def _in_unit(attribute: Attribute, reading: Reading, unit: Unit) -> Reading:
    assert attribute.unit
    factor = unit.size / attribute.unit.size
    sides = tuple(settle(side * factor) for side in reading.sides)
    value = litres(sides, attribute.unit) if sides else settle(reading.value * factor)
    return reading._replace(value=value, sides=sides, written=unit, assumed=True)
