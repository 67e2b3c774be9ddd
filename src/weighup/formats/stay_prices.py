"""What people write in a price's cell beside the price, moved to the fields that it belongs in."""

import re
from functools import cache

from weighup import data
from weighup.formats.offer_rows import Record
from weighup.formats.stay_cells import FIGURE, RANGE, basis_in, phrases, says
from weighup.values.prices import read_prices
from weighup.values.text import any_phrase, plain

# Set on a record whose price is only a floor, or one of two.
UNSURE = "price_unsure"
_FORMER = re.compile(r"(?i)\b(?:was|statt|原价):? ?\D{0,3}\d[\d.,]*(?: ?[€元])?")
_TIMES = re.compile(r"(?i)\s*[x×*]\s*(\d\d?)(?: ?nights?|晚)?\s*$")


@cache
def _kinds() -> dict[str, re.Pattern[str]]:
    """The more telling names first: a "city tax" is no plain tax."""
    table = data.load("stay")["charges"]
    named = {kind: any_phrase([kind.replace("_", " "), *data.items(names)]) for kind, names in table.items()}
    fees = named.pop("fees")
    return named | {"tax": phrases("words", "tax"), "fees": fees}


def kind_named(text: str) -> str | None:
    words = plain(text).lower().replace("_", " ")
    return next((kind for kind, names in _kinds().items() if names.search(words)), None)


def spread(record: Record, field: str) -> Record:
    """Reads "$390 + $60 tax", "$340 (incl. $40 tax)" and "$150 x 2". The row's own cells outrank it."""
    text = _FORMER.sub("", plain(record[field]))
    text = re.sub(r"(?i)^(\d\d?)(?: nights?)? ?[x×*] ?([^+(]+)", r"\2 x \1 ", text).strip()
    found: dict[str, str] = {}
    if says("points", text):
        return {**record, "status": "empty"}
    price, *addends = re.split(r"(?i)\+|\bplus\b|\bzzgl\b\.?|另加|另付", text)
    written = re.findall(r"\(([^()]*)\)?|\b((?i:incl\w*\.?) \W{0,3}\d.*)", price)
    asides = [one for pair in written for one in pair if FIGURE.search(one)]
    for aside in asides:
        price = price.replace(aside, "").replace("()", "")
        if kind_named(aside) == "tax" and not says("not", aside):
            found |= {"tax": _only_amount(aside), "tax_included": "yes"}
        elif (kind := kind_named(aside)) and says("included", aside):
            found[kind] = f"{_only_amount(aside)} {'' if says('not', aside) else 'included'}"
        elif kind or not (
            basis_in(aside).per_night is not None or _is_converted(price, aside) or not _has_money(aside)
        ):
            found[UNSURE] = "yes"
    for addend in filter(str.strip, addends):
        kind = kind_named(addend) or "fees"
        found |= {"tax_included": "no"} if kind == "tax" else {}
        if FIGURE.search(addend):
            found[kind] = " + ".join(filter(None, [found.get(kind), _only_amount(addend)]))
        elif kind != "tax":
            found[kind] = "?"
    if (times := _TIMES.search(price)) and field != "nightly":
        found["nights"], price = times[1], f"{price[: times.start()]} per night"
    rest = basis_in(price).rest
    figures = FIGURE.findall(re.sub(r"\d[\d.,]* ?%", "", rest))
    if says("floor", rest) or RANGE.search(rest) or (figures[1:] and not _is_converted(rest, "")):
        found[UNSURE] = "yes"
    has_own = {
        name
        for name in found
        if any(own.startswith(name) and own != "tax_included" for own in record if name != "tax_included")
    }
    return {
        **{name: text for name, text in found.items() if name not in has_own},
        **record,
        field: price.strip(" ("),
    }


def _only_amount(text: str) -> str:
    """With its basis, but not its name."""
    for names in (*_kinds().values(), phrases("words", "included"), phrases("words", "not")):
        text = re.sub(names.pattern, "", text, flags=re.IGNORECASE)
    return re.sub(r"(?i)\b(?:and|in|of|charges)\b|[()]|^\W*\.", "", text).strip()


def _has_money(text: str) -> bool:
    return any(one.currency or one.sign for one in read_prices(text))


def _is_converted(price: str, aside: str) -> bool:
    """The same price in two currencies."""
    found = [*read_prices(price), *read_prices(aside)]
    return len(found) == len({one.currency or one.sign for one in found}) == 2
