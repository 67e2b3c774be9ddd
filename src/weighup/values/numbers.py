"""Digits with separators: 68,50 and 1,200 and 1.349,00."""

import math
import re
from collections.abc import Iterable
from decimal import Decimal
from typing import Literal

from weighup.values.text import Exact

DecimalMark = Literal[".", ","]

# A number in running text. A space or an apostrophe can only separate groups of three.
NUMBER = r"[1-9]\d{0,2}(?:[ ']\d{3})+(?!\d)(?:[.,]\d+)?|\d+(?:[.,]\d+)*|(?<![\w.,)])\.\d+(?![.,]?\d)"
# Digits that are no amount at all.
DATE = re.compile(r"(?<![\d.,])(?:\d\d?([./-])\d\d?\1(?:\d{4}|\d\d)|\d{4}-\d\d-\d\d|\d\d?:\d\d)(?![.,]?\d)")

_LONGEST = 40
_AMBIGUOUS = re.compile(r"[1-9]\d{0,2}[.,]\d{3}")
_THREE_DECIMALS = re.compile(r"\.\d{3}(?!\d)")
_SCIENTIFIC = re.compile(r"\d(?<![\w.,]\d)(?:[.,]\d{1,20})?[eE](?:[-+]\d\d?(?![\d.,])|\d\d?$)")
_EXPONENT = re.compile(r"[eE][-+\d]")
_GROUPED = re.compile(r"[1-9]\d{0,2}(?:([.,])\d{3}(?:\1\d{3})*|(?:,\d\d)+,\d{3})")
_PUNCTUATED = re.compile(r"(?<![\d.,])\d{1,12}(?:[.,]\d{1,12}){1,4}(?![.,]?\d)")


def is_ambiguous(digits: str) -> bool:
    """1,200 and 1.200 are each a little over one, or twelve hundred."""
    return _AMBIGUOUS.fullmatch(digits) is not None


def ungroup(digits: str, mark: DecimalMark | None = None) -> str | None:
    """The number as Python writes it, or None if the separators make no number.

    An ambiguous separator groups thousands unless it is `mark`.

    >>> [ungroup(d) for d in ("68,50", "1,200", "1.349,00", "1,29,999", "15.08.2017")]
    ['68.50', '1200', '1349.00', '129999', None]
    """
    if len(digits) > _LONGEST:
        return None
    if digits.isdecimal():
        return digits
    if digits[-4:-3] in ".," and is_ambiguous(digits):
        return digits[:-4] + ("." if digits[-4] == mark else "") + digits[-3:]
    digits = digits.replace(" ", "").replace("'", "")
    last = max(digits.rfind("."), digits.rfind(","))
    if last < 0:
        return digits
    whole, decimals = digits[:last], digits[last + 1 :]
    if not whole or whole.isdecimal():
        return f"{whole or 0}.{decimals}"
    if digits[last] in whole:
        return digits.replace(digits[last], "") if _GROUPED.fullmatch(digits) else None
    return f"{whole.replace('.', '').replace(',', '')}.{decimals}" if _GROUPED.fullmatch(whole) else None


def unambiguous(number: Exact) -> Exact:
    """The stored number 1.349 as 1.3490, so that it is never taken for the typed text 1.349."""
    return Exact(_THREE_DECIMALS.sub(r"\g<0>0", number)) if "." in number else number


def without_exponents(text: str) -> str:
    """Writes out the 2.15E+03 of a spreadsheet's narrow column.

    >>> without_exponents("2.15E+03 g"), without_exponents("1,234e+00")
    ('2150 g', '1.2340')
    """
    return _SCIENTIFIC.sub(_written_out, text) if _EXPONENT.search(text) else text


def _written_out(found: re.Match[str]) -> str:
    return unambiguous(Exact(f"{Decimal(found[0].replace(',', '.')):f}"))


def has_ambiguous_number(text: str) -> bool:
    return not isinstance(text, Exact) and any(map(is_ambiguous, _PUNCTUATED.findall(text)))


def prevailing_mark(texts: Iterable[str]) -> DecimalMark | None:
    """The decimal mark of the numbers that can be read only one way, if four in five agree."""
    votes = {".": 0, ",": 0}
    for text in texts:
        # Only a cell's first number votes: a later one may be a version, or "(3.49 oz)".
        found = None if isinstance(text, Exact) else _PUNCTUATED.search(text, 0, 200)
        if found and not is_ambiguous(digits := found[0]) and (number := ungroup(digits)):
            last = digits[max(digits.rfind("."), digits.rfind(","))]
            other = "," if last == "." else "."  # the mark, if `last` only groups thousands
            votes[last if "." in number else other] += 1
    if votes["."] > 4 * votes[","]:
        return "."
    return "," if votes[","] > 4 * votes["."] else None


def settle(value: float) -> float:
    """Drops the noise of a conversion, so that 1.1 kg and 1100 g are equal."""
    return value if value.is_integer() else float(f"{value:.12g}")


def show_number(value: float, digits: int = 3) -> str:
    """Rounded to `digits` significant digits, but never above the units' place.

    >>> show_number(1360.776), show_number(1.360776), show_number(0.5)
    ('1,361', '1.36', '0.5')
    """
    places = max(0, digits - 1 - math.floor(math.log10(abs(value)))) if value else 0
    text = f"{value:,.{places}f}"
    return text.rstrip("0").rstrip(".") if places else text
