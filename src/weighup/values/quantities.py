"""Finds every quantity in a line of text. Which of them answers a question is for the caller.

Figures that together make one value are joined here: 80-7/8", 2 lb 11 oz, 2 x 512 GB, 30 x 21 x 2 cm.
"""

import re
from dataclasses import dataclass
from functools import cache

from weighup import data
from weighup.values.numbers import NUMBER, DecimalMark, is_ambiguous, ungroup
from weighup.values.text import any_phrase, is_letter
from weighup.values.units import UNITS, Unit, unit_at, unit_words

# The word after a figure is taken along where it plainly ends, which settles most units in one look-up.
_FIGURE = re.compile(rf'(?=[\d.])({NUMBER})(?: ?([a-zа-я]+|")(?![^ ,;)+]))?')
_NO_UNIT = re.compile(r"$|[ /-]\d")
_AXIS = r"(?:\(?(?:[whdlbtшвгд]|width|height|depth|length|wide|high|deep|long|tall|[长宽高厚深])\)?:?)?"
_TIMES = re.compile(rf"\.? ?{_AXIS} ?(?:[x×х*✕]|by) ?{_AXIS} ?")
_LINKS = (
    dict.fromkeys(("x", "×", "х", "*"), "times")
    | dict.fromkeys(("-", "~", "to", "bis", "à", "до", "至", "到", "...", "..", "…"), "range")
    | dict.fromkeys(("", "and", "und", "et", "и", "."), "beside")
    | {"+": "plus", ":": "colon", ",": "comma"}
    | dict.fromkeys(("/", "|", "or", "oder", "ou", "или", "或"), "or")
)
# Two packs hold twice as much, but four cores at 1.6 GHz do not make 6.4 GHz.
_MULTIPLIES = frozenset({"mass", "data", "charge", "energy", "power", "volume"})
_FOLLOWS_VERSION = re.compile(r"\d (?:12[08]|240|25[06]|480|500|512|960)")
_BOXED = frozenset({None, "length", "pixels"})
_TRAILING_NUMERAL = re.compile(
    r"(?:ty|hundred|und|дцать|десят|сорок|vingt|trente|-|[十百一二三四五六七八九]) ?$"
)


@dataclass(slots=True)
class Quantity:
    """Mutable only while `scan` joins figures, which is the hottest loop of reading a sheet."""

    digits: str
    unit: Unit | None
    start: int
    end: int
    link: str | None = None  # how it joins the quantity before it
    amount: float = 0.0  # in `unit`
    sides: tuple[float, ...] = ()  # of an A x B x C, each in `unit`
    upper: float | None = None  # of a range
    doubtful: bool = False  # another reading of its separator is just as likely


def scan(
    text: str, dimension: str | None, mark: DecimalMark | None = None, default: Unit | None = None
) -> list[Quantity]:
    """The quantities in folded text. If it has no unit anywhere, its figures are in `default`."""
    found = _figures(text, dimension)
    if len(found) > 1:
        if "/" in text:
            found = _join_fractions(text, found)
        _share_units(found)
    if default and not any(figure.unit for figure in found):
        for figure in found:
            figure.unit = default
    joined: list[Quantity] = []
    for figure in found:
        if not _read_amount(figure, mark):
            return []  # a garbled figure may have been the one that mattered
        if not (figure.link and joined and _absorb(joined[-1], figure)):
            joined.append(figure)
    return joined


def with_numerals(text: str) -> str:
    """Writes "two years" as "2 years"."""
    pattern, numerals = _numerals()

    def figure(found: re.Match[str]) -> str:
        is_tail = _TRAILING_NUMERAL.search(text, 0, found.start())  # "forty-eight" is not eight
        return found[0] if is_tail else numerals[found[0]]

    return pattern.sub(figure, text.replace("年半", "年6个月").replace("полгода", "6 мес"))


@cache
def _numerals() -> tuple[re.Pattern[str], dict[str, str]]:
    table = data.load("words")["numerals"]
    numerals = {word: digits for digits, listed in table.items() for word in data.items(listed)}
    return any_phrase(numerals), numerals


def _figures(text: str, dimension: str | None) -> list[Quantity]:
    found: list[Quantity] = []
    done = at = 0
    words = unit_words(dimension)
    while figure := _FIGURE.search(text, at):
        digits, word = figure.groups()
        start, at = figure.span(1)
        link = None
        if found:
            gap = text[done:start]
            link = _LINKS.get(gap.strip()) or ("times" if _TIMES.fullmatch(gap) else None)
        if start and " " in digits and dimension == "data" and _FOLLOWS_VERSION.fullmatch(digits):
            at = start + 1  # "M.2 512GB" and "Gen 4 512GB" are not 2,512 and 4,512
            continue
        if start and not link and (before := text[start - 1]) != " ":
            opens_word = text[start - 2 : start - 1] in " ("
            if before == "-" and opens_word:
                digits = "-" + digits
            elif is_letter(before) and not (before in "xх" and opens_word):
                at = start + len(digits.partition(" ")[0])  # the 310 of PXA310 is a name
                continue
        if unit := words.get(word):
            at = figure.end()
        elif word != "x" and not _NO_UNIT.match(text, at):
            unit, end = unit_at(text, at + 1 if text[at : at + 1] in (" ", "-") else at, dimension)
            unit, at = (unit, end) if unit and not _is_a_word(text, at, end, unit) else (None, at)
        found.append(Quantity(digits, unit, start, at, link))
        done = at
    return found


def _is_a_word(text: str, start: int, end: int, unit: Unit) -> bool:
    """ "2 in 1" has no inches, and "1 to 2 TB" only one terabyte figure."""
    if unit.symbol == "in":
        return re.match(r"[ -]?in[ -]?(?:1|one)(?![\d./])", text[start : end + 5]) is not None
    if unit.symbol == "TB":
        return re.match(r" to \d[\d.,]* ?[mgt]b", text[start : end + 12]) is not None
    return False


def _join_fractions(text: str, figures: list[Quantity]) -> list[Quantity]:
    joined: list[Quantity] = []
    for figure in figures:
        top = joined[-1] if joined else None
        if not (top and top.unit is None and text[top.end : figure.start] == "/" and _is_whole(top, 2)):
            joined.append(figure)
            continue
        whole = joined[-2] if len(joined) > 1 and top.link in ("range", "beside") else None
        if whole and (whole.unit or not _is_whole(whole, 4)):
            whole = None
        if not _is_fraction(top, figure, mixed=whole is not None):
            if top.digits == "1" and figure.unit is UNITS["in"]:
                figure.unit = None  # a sensor of 1/2.3" is neither 1 inch nor 2.3
            joined.append(figure)
            continue
        amount = int(top.digits) / int(figure.digits)
        if whole:
            amount += int(whole.digits)
            joined.pop()
        first = whole or top
        first.digits, first.unit, first.end = f"{amount:.9f}", figure.unit, figure.end
    return joined


def _is_whole(figure: Quantity, most_digits: int) -> bool:
    return figure.digits.isdecimal() and len(figure.digits) <= most_digits


def _is_fraction(top: Quantity, bottom: Quantity, mixed: bool) -> bool:
    """3/8" is a fraction; 8/16 GB and 50/60 Hz are alternatives."""
    if not _is_whole(bottom, 3) or not 0 < int(top.digits) < int(bottom.digits):
        return False
    if bottom.unit is None:
        return mixed
    if bottom.unit.imperial:
        return mixed or (int(bottom.digits) in (2, 3, 4, 8, 16, 32, 64) and int(top.digits) % 2 == 1)
    return int(bottom.digits) <= 4 and bottom.unit.dimension in ("mass", "volume", "time", "period", "length")


def _share_units(figures: list[Quantity]) -> None:
    """A unit written once serves all of "30 x 21 cm", "10-12 h", "8/16 GB" and "249 + 94 L"."""
    later_unit = None
    for index in range(len(figures) - 1, 0, -1):
        earlier, later = figures[index - 1], figures[index]
        # The 6 of "2x2.8 + 6x2.0 GHz" takes no unit, but hands it on.
        later_unit = later.unit or later_unit
        boxed = later.link == "times" and later_unit and later_unit.dimension in _BOXED
        if earlier.unit is None and (boxed or later.link in ("range", "or", "plus")):
            earlier.unit = later_unit
        if later.link != "times":
            later_unit = None


def _read_amount(figure: Quantity, mark: DecimalMark | None) -> bool:
    digits = figure.digits
    if len(digits) < 16 and digits[-4:-3] != "." and digits.replace(".", "", 1).isdecimal():
        figure.amount = float(digits)
        return True
    digits = digits.lstrip("-")
    if mark is None and len(digits) > 4 and is_ambiguous(digits):
        mark, figure.doubtful = _likelier_mark(digits, figure.unit)
    number = ungroup(digits, mark)
    if number is None:
        return False
    figure.amount = -float(number) if figure.digits[0] == "-" else float(number)
    return True


def _likelier_mark(digits: str, unit: Unit | None) -> tuple[DecimalMark | None, bool]:
    """The decimal mark for a figure like 1,250 when nothing else settles it, and whether it is a guess."""
    has_comma = "," in digits
    if unit is None:
        return ".", not has_comma
    if unit.imperial:
        return ".", False
    if unit.coarse:
        return "," if has_comma else ".", has_comma
    if has_comma:
        return None, False
    # Nobody pads decimals to 1.250 g, but 7.125 mm may be just that.
    if digits.endswith("0") or unit.dimension not in ("mass", "length"):
        return None, False
    return ".", True


def _absorb(first: Quantity, second: Quantity) -> bool:
    """Joins `second` into `first` if the two are one value."""
    one, other = first.unit, second.unit
    alike = one is not None and other is not None and one.dimension == other.dimension
    amount = second.amount * other.size / one.size if one and other and alike else second.amount
    if second.link == "times":
        unit = one or other
        if (alike or other is None) and (unit and unit.dimension) in _BOXED:
            first.sides = (*(first.sides or (first.amount,)), amount)
        elif unit and not (one and other) and not first.sides:
            if unit.dimension in _MULTIPLIES:
                first.amount *= second.amount
            elif other:
                first.amount = second.amount
            first.unit = unit
        else:
            return False
    elif first.sides or first.upper is not None:
        return False
    elif second.link == "colon" and one is None and other and second.start == first.end + 1:
        # 6:30 h is six and a half hours, and nothing else with a colon is a quantity.
        is_clock = other.symbol in ("h", "min") and len(second.digits) == 2
        first.amount, first.unit = first.amount + second.amount / 60, other if is_clock else None
    elif second.link in ("beside", "range", "comma") and one and (part := _minor_part(first, one, second)):
        first.amount += part
    elif second.link == "range" and (alike or one is other) and amount > first.amount:
        first.upper = amount
    else:
        return False
    first.end = second.end
    first.doubtful |= second.doubtful
    return True


def _minor_part(first: Quantity, unit: Unit, second: Quantity) -> float:
    """The 11 oz of "2 lb 11 oz" and the 30 of "7h30", in the larger unit; else 0."""
    if unit.symbol == "in" and second.unit is None and second.start == first.end and len(second.digits) == 1:
        return second.amount / 10  # the French write 15"6
    if unit.minor is None or not first.digits.isdecimal():
        return 0
    minor = UNITS[unit.minor]
    is_implied = second.unit is None and (
        second.start == first.end or (minor.symbol == "g" and len(second.digits) == 3)
    )
    if (second.unit is not minor and not is_implied) or (second.link == "comma" and not unit.imperial):
        return 0
    if is_implied and unit.coarse and len(second.digits) == 1:
        return second.amount / 10  # 1m8 is 1.8 m, and 1kg5 is 1.5 kg
    part = second.amount * minor.size / unit.size
    return part if part < 1 else 0
