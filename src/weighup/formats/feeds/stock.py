"""Whether a variant is for sale, and in stock."""

import re
from functools import cache, lru_cache

from weighup import data
from weighup.formats import offer_cells
from weighup.formats.feeds.entries import Log, Record
from weighup.products.catalog import IN_STOCK, Status, Stock, StockState
from weighup.values.numbers import ungroup, without_exponents
from weighup.values.text import any_phrase, fold, shorten

_COUNT = re.compile(
    r"(?:in stock[ :(]*|only )?'?([-+]?)(\d[\d.,' ]{0,14}?)"
    r" ?(?:pcs?|pieces|units?|items?|left|in stock|available|stk|st|stück|шт|件|个)?[.)]?"
)
_MORE_THAN = re.compile(r"(?:>=?|over|more than|более|больше) ?\d+ ?\w*\.?|[1-9]\d*\+")


@cache
def _phrases(section: str, key: str) -> re.Pattern[str]:
    return any_phrase(data.items(data.load("feeds")[section][key]))


@lru_cache(maxsize=256)
def publication(text: str) -> Status | None:
    words = fold(text)
    if _phrases("status", "draft").fullmatch(words):
        return "draft"
    return "active" if _phrases("status", "active").fullmatch(words) else None


def status_of(fields: Record) -> Status:
    text = fields.get("status")
    if text is None:
        return "active"
    return publication(text) or ("draft" if offer_cells.flag(text) is False or text == "-1" else "active")


def flagged_stock(flag: str | None, count: str, takes_backorders: bool) -> str | None:
    """Magento and WooCommerce say 1 for "in stock" also when none is left and they sell on."""
    stock = {"1": "yes", "0": "no"}.get(flag or "", flag)
    return "backorder" if takes_backorders and stock != "no" and re.match(r"-|0$", count) else stock


def stock_of(fields: Record, at: int, line: int | None, log: Log) -> Stock:
    """A count of none overrules "in stock", and "sold out" any count: the safer word is believed."""
    said, counted = fields.get("stock"), fields.get("quantity")
    state, implied = _read(said) if said else (None, None)
    by_count, quantity = _read(counted) if counted else (None, None)
    for text, understood in ((said, state), (counted, by_count)):
        if text and understood is None:
            log.warn("stock_unread", line=line, text=shorten(text, 40))
    quantity = implied if quantity is None else quantity
    if state is None or (state in IN_STOCK and by_count == "out_of_stock"):
        state = by_count
    return Stock(state, quantity, at) if state else Stock()


@lru_cache(maxsize=4096)
def _read(text: str) -> tuple[StockState | None, int | None]:
    words = without_exponents(fold(text)).replace("_", " ")
    if re.fullmatch(r"[1-9]\d{0,2}\.000", words):  # four, from a database, or four thousand
        return "in_stock", None
    if (found := _COUNT.fullmatch(words)) and (number := ungroup(found[2].strip())):
        count = 0 if found[1] == "-" else float(number)
        return "in_stock" if count > 0 else "out_of_stock", int(count) if count % 1 == 0 else None
    if _MORE_THAN.fullmatch(words):
        return "in_stock", None
    if _phrases("stock", "backorder").search(words):
        return "backorder", None
    return offer_cells.stock(text), None  # type: ignore[return-value]
