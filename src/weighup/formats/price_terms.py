"""Reads what is said beside a price: that tax is in it, or that it has strings attached."""

import re
from decimal import Decimal
from typing import Any, NamedTuple

from weighup.formats.offer_cells import Amounts, phrase_in
from weighup.formats.offer_terms import FIGURE, NUMBER
from weighup.values.money import Money
from weighup.values.prices import read_prices
from weighup.values.text import fold

_FORMER_PRICE = re.compile(rf"\b(?:was|rrp|msrp|list|statt|uvp):? ?{FIGURE}")
_TAX = rf"\.? ?(?:{NUMBER} ?% ?)?(?:ges(?:etzl)?\. ?|sales )?(?:vat|tax|mwst|ust|gst|tva|mehrwertsteuer)"
_NET = re.compile(
    r"\bnet(?:to)?\b|\bht\b|不含税|未税|(?:vat|tax|gst) (?:not incl|excl|extra)"
    rf"|(?:\b(?:ex[ck]?l?|exclu[a-z]+(?: of)?|exklusive|zzgl|plus|ohne|without|before|hors)|\+){_TAX}"
)
_GROSS = re.compile(rf"brutto|gross|ttc|含税|包税|(?:vat|tax|gst) incl|\bin[ck][a-z]*(?: of)?{_TAX}")
# Between the prices of one cell. What opens with "with" or "after" is said of the price before it.
_NEXT_PRICE = re.compile(
    r"(?i)(?:[,;] |[，；]| ?[(（]| (?:or|oder|else|/) )(?=[^\d(（,;]{0,30}\d)(?!with |after |mit |nach )"
)
_LOWEST_OF_SEVERAL = re.compile(
    r"""(?:\b(?:from|start\w*\ at|as\ low\ as|ab|partir\ de|от)\ |低至)\D{0,4}\d
    | ^\D{0,4}[\d.,]+\ ?\D?(?:-|–|~|\ to\ |\ bis\ )\ ?\D{0,3}\d[\d.,]*\D{0,4}$    # a range
    | \d\ ?[€元]?(?:\+$|起)""",
    re.VERBOSE,
)
_DENIED = re.compile(r"(?i)\b(?:non-? ?|no |without |before |ohne |nicht-?)(?:an? |mail-in )?[\w-]+|非会员")
_HIGHEST_VAT = Decimal("1.3")


class _Strings(NamedTuple):
    proviso: str | None
    membership: str | None


def open_price(text: str) -> str:
    """Of a cell with several prices, the first without strings attached.

    >>> open_price("$349 with trade-in / $449"), open_price("$349 (with trade-in)")
    ('$449', '$349 (with trade-in)')
    """
    if not any(_strings(text)):
        return text
    return next((one for one in _prices(text) if not any(_strings(one))), text)


def strings_attached(text: str, aside: str, amounts: Amounts) -> dict[str, Any]:
    """What the words of a cell and of its header take back, as an offer's fields."""
    own = open_price(text)
    said = f"{own} {aside}".strip()
    fields = {**_strings(said)._asdict(), "price_unsure": bool(_LOWEST_OF_SEVERAL.search(fold(said)))}
    for other in _prices(text) if own != text else ():
        proviso, membership = _strings(other)
        if membership and not proviso and (price := amounts.money(other)):
            fields["member_price"] = membership, price
    return fields


def _prices(text: str) -> list[str]:
    return [one for one in _NEXT_PRICE.split(text) if read_prices(one) and not _FORMER_PRICE.match(fold(one))]


def _strings(text: str) -> _Strings:
    if not re.search(r"[^\W\d]", text):  # as nearly every price is
        return _Strings(None, None)
    members = phrase_in("members", words := _DENIED.sub("", text))
    named = members and next((one for one in ("prime", "plus", "clubcard") if one in members), "yes")
    return _Strings(phrase_in("proviso", words), named)


def tax_marked(text: str, price: Money, amounts: Amounts) -> bool | None:
    """Whether a price says that tax is in it. "Incl. shipping" says nothing of that."""
    for part in re.split(rf"(?<![\d.,])(?={NUMBER}(?![\d.,]* ?%))", _FORMER_PRICE.sub("", fold(text))):
        is_in = False if _NET.search(part) else True if _GROSS.search(part) else None
        if is_in is None:
            continue
        # In "£54 (£45 ex VAT)" the mark is the other figure's, and so the price is its opposite.
        figure = re.match(NUMBER, part)
        if other := figure and amounts.money(figure[0]):
            net, gross = (price, other) if is_in else (other, price)
            return is_in != (net.amount < gross.amount < net.amount * _HIGHEST_VAT)
        return is_in
    return None
