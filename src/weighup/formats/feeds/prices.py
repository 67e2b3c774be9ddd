"""The prices of many variants at once, so that their column settles the decimal mark."""

import re
from collections.abc import Sequence
from datetime import timedelta
from decimal import ROUND_HALF_UP
from functools import lru_cache

from weighup.formats.feeds.entries import Log, Record
from weighup.products.attributes import built_in
from weighup.products.catalog import Pricing, digits_of
from weighup.products.columns import Hints, read_column
from weighup.products.headers import Header
from weighup.values.dates import Calendar, parse_time
from weighup.values.money import EXACT_SIGNS, OWN_SIGNS, SHARED_SIGNS, is_currency, settle_sign
from weighup.values.prices import Price, read_prices
from weighup.values.text import fold, shorten

ASKING_PRICE_FIELDS = ("price", "regular_price", "sale_price")
PRICE_FIELDS = (*ASKING_PRICE_FIELDS, "former_price")
_NOTHING = re.compile(r"[^\d]{0,4}0+(?:[.,]0*)?[^\d]{0,4}")
_RANGE = re.compile(
    r"(\D{0,6}\d[\d.,' ]{0,15}\D{0,4}?) ?(?:[-–—]|to|bis) ?([^\d(]{0,4}\d[\d.,' ]{0,15}[^\d%]{0,5})"
)
_SEVERAL_FOR = re.compile(r"[2-9]\d? ?(?:for|für|pour|за) ")
_RENAMED = {"RUR": "RUB", "BYR": "BYN", "RMB": "CNY"}
_MOST = 10**14


def read_pricings(
    rows: Sequence[tuple[int | None, Record]],
    hints: Hints,
    currency: str | None,
    calendar: Calendar,
    log: Log,
) -> list[Pricing]:
    """`currency` serves where neither a price nor its row names one."""
    texts = [*{fields[name]: None for _, fields in rows for name in PRICE_FIELDS if name in fields}]
    column = read_column(
        built_in().attributes["price"], Header("price"), texts, Hints(hints.decimal, hints.likely_decimal)
    )
    quotes = {
        text: (one.quotes, one.doubtful) for text, one in zip(texts, column.readings, strict=True) if one
    }
    return [_pricing(line, fields, quotes, hints, currency, calendar, log) for line, fields in rows]


def is_no_one_price(text: str) -> bool:
    """
    >>> [is_no_one_price(text) for text in ("$10 - $20", "2 for $5", "1299-00", "12,50 € -20%")]
    [True, True, False, False]
    """
    if found := _RANGE.fullmatch(text):
        low, high = (read_prices(end.strip()) for end in found.groups())
        return bool(low and high and low[0].amount < high[0].amount)
    return _SEVERAL_FOR.match(text) is not None


def _pricing(
    line: int | None,
    fields: Record,
    quotes: dict[str, tuple[tuple[Price, ...], bool]],
    hints: Hints,
    currency: str | None,
    calendar: Calendar,
    log: Log,
) -> Pricing:
    beside = _currency(fields["currency"]) if "currency" in fields else None
    if "currency" in fields and beside is None:
        log.warn("price_unread.currency", line=line, text=shorten(fields["currency"], 20))
        return Pricing()
    known = (*filter(None, (beside, currency)), *hints.currencies)
    amounts: dict[str, int] = {}
    own: str | None = None
    is_doubtful = False
    for name in PRICE_FIELDS:
        if (text := fields.get(name)) is None:
            continue
        offered, doubtful = quotes.get(text, ((), False))
        price = next((one for one in offered if one.currency in known), offered[0]) if offered else None
        if price is None or price.period or price.amount >= _MOST or is_no_one_price(text):
            if not _NOTHING.fullmatch(text):  # a price of 0 is no price
                log.warn(
                    "price_unread" if name != "former_price" else "price_unread.former",
                    line=line,
                    text=shorten(text, 40),
                )
            continue
        code = price.currency or price.sign or own or beside or currency
        code = (settle_sign(code, known) or code) if code and code in SHARED_SIGNS else code
        if amounts and code != own:
            log.warn("price_unread.other", line=line, text=shorten(text, 40), currency=own or "")
            continue
        if amount := int(price.amount.scaleb(digits_of(code)).to_integral_value(ROUND_HALF_UP)):
            amounts[name], own = amount, code
            if doubtful:
                is_doubtful = True
                log.warn("price_doubtful", line=line, text=shorten(text, 40), amount=f"{price.amount:f}")
        else:
            log.warn("price_unread", line=line, text=shorten(text, 40))
    if not amounts:
        return Pricing()
    regular, sale = amounts.get("price") or amounts.get("regular_price"), amounts.get("sale_price")
    former = amounts.get("former_price") or (amounts.get("regular_price") if "price" in amounts else None)
    window = _window(line, fields, calendar, log) if sale else (None, None)
    if window is None:
        sale, window = None, (None, None)
    return Pricing(regular, own, sale, former, *window, is_doubtful)


@lru_cache(maxsize=256)
def _currency(text: str) -> str | None:
    code, sign = _RENAMED.get(text.upper(), text.upper()), fold(text).rstrip(".")
    if sign in SHARED_SIGNS:
        return sign
    return code if is_currency(code) else OWN_SIGNS.get(sign) or EXACT_SIGNS.get(text)


def _window(
    line: int | None, fields: Record, calendar: Calendar, log: Log
) -> tuple[int | None, int | None] | None:
    """None if a date cannot be read: a sale that may be over is not stated as the price."""
    ends: list[int | None] = []
    # Both ends in one cell are parted by a slash, as in ISO 8601, unless the dates have slashes of their own.
    both = fields.get("sale_dates", "")
    start, *rest = re.split("/" if both.count("/") == 1 else r"\s[-–—/]\s|\sto\s", both, maxsplit=1)
    if both and not rest:
        rest = ["?"]  # one date alone does not say when the sale ends
    for name, shared in (("sale_from", start), ("sale_until", "".join(rest))):
        text = fields.get(name) or shared.strip()
        moment = moment_of(text, calendar, is_end=name == "sale_until") if text else None
        if text and moment is None:
            log.warn("date_unread.sale", line=line, text=shorten(text, 40))
            return None
        ends.append(moment)
    return ends[0], ends[1]


@lru_cache(maxsize=1024)
def moment_of(text: str, calendar: Calendar, is_end: bool = False) -> int | None:
    """A sale that ends on a day lasts through it."""
    if (moment := parse_time(text, calendar)) is None:
        return None
    is_day = ":" not in text or re.search(r"\b00?:00(?::00)?$", text)
    return int((moment + timedelta(days=1) if is_end and is_day else moment).timestamp())
