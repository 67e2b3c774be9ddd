"""Reads what is said beside a price: that tax is in it, or that it has strings attached."""

import re
from collections.abc import Iterator
from decimal import Decimal
from itertools import islice
from typing import Any, NamedTuple

from weighup.formats.offer_cells import Amounts
from weighup.formats.offer_terms import FIGURE, NUMBER
from weighup.values.money import Money
from weighup.values.text import fold

_FORMER_PRICE = re.compile(rf"\b(?:was|rrp|msrp|list|statt|uvp):? ?{FIGURE}")
_TAX = (
    rf"\.? ?(?:(?:versand\w*|shipping) (?:und|and|&) )?(?:{NUMBER} ?% ?)?(?:ges(?:etzl\w*)?\.? ?|sales )?"
    r"(?:vat|tax|mwst|ust|gst|tva|mehrwertsteuer)"
)
_AMOUNT = rf"(?<![\d.,]){NUMBER}(?![\d.,]* ?%)"
_NET = re.compile(
    r"\bnet(?:to)?\b|\bht\b|不含税|未税|(?:vat|tax|gst) (?:not incl|excl|extra)"
    rf"|(?:\b(?:ex[ck]?l?|exclu[a-z]+(?: of)?|exklusive|zzgl|plus|ohne|without|before|hors)|\+){_TAX}"
)
_GROSS = re.compile(rf"brutto|\bgross\b|\bttc\b|含税|包税|(?:vat|tax|gst) incl|\bin[ck][a-z]*(?: of)?{_TAX}")
_PROVISO = r"""(?:with|w/|after|requires?|mit|nach|bei)
    \ (?:(?:\W?[\d.,]+\ ?\W?|an?|\d\d?[ -](?:year|yr|month)|eligible|qualif\w+|new|promo|store|carrier
        |mail-in|instant)\ ){0,3}
    (?:trade[ -]?in|rebates?|mir|contract|activation|line|coupon|code|card|subscription
        |subscribe\ (?:&|and)\ save|inzahlungnahme|vertrag|tarif|gutschein(?:code)?|rabattcode)
    (?![a-z]|\ (?:included|reader|slot|available|option))
    | (?:after|nach)\ (?:\S+\ ){0,2}cash\ ?back | on\ contract
    | (?:trade[ -]?in|contract|activation)\ (?:price|required)
    | 以旧换新(?!最高|补贴|可|立|再|享|至高)[价后]? | 换新价 | 合约价"""
_MEMBERS = r"""(?:with|w/|mit)\ (?:prime|clubcard|(?:\w+\ )?membership)(?!\ (?:shipping|delivery|versand))
    | (?:prime|clubcard)\ (?:price|only|members?|exclusive)
    | (?:(?:only\ |nur\ )?(?:for|für)\ )?(?:\w+[ -])?(?<!non\ )(?<!non-)(?<!nicht-)(?:members?'?s?|mitglieder)
        (?:\ price|preis|\ only|(?=\ ?(?:[,;:)/]|$|or\b)))     # but not "members earn $5"
    | (?:plus)?会员(?:专享价?|价) | (?:plus|88vip)价"""
_STRING = rf"(?:(?P<proviso>{_PROVISO})|(?P<members>{_MEMBERS}))"
# Words that stand right before a figure are said of that one.
_AFTER = re.compile(rf"(?:\ ?(?:[$£]|usd|eur|chf|gbp))?[ ,(]*(?>{_STRING})(?![ :]*[$€£¥]?\d)", re.VERBOSE)
_BEFORE = re.compile(rf"(?:^|[ ,;(/])(?<!non\ ){_STRING}[ :]*$", re.VERBOSE)
_OTHERWISE = re.compile(r"(?:[,;/(]|\b(?:or|else|otherwise|regular(?:ly| price)?|oder|sonst)|原价)[ :]*$")
_FOR_ALL = re.compile(r"[ )]*$| \(?(?:for )?(?:non-? ?members?|without|otherwise|regular|ohne)")
_LOWEST_OF_SEVERAL = re.compile(
    r"""^(?:from|start\w*\ (?:at|from)|as\ low\ as|ab|à\ partir\ de|от|低至)\D{0,5}\d
    | ^\D{0,4}[\d.,]+\ ?\D?(?:-|–|~|\ to\ |\ bis\ )\ ?\D{0,3}\d[\d.,]*\D{0,4}$    # a range
    | ^\D{0,4}[\d.,]+\ ?[€元]?(?:\+$|起|and\ up|\(?(?:starting\ price|from|ab)\)?$)""",
    re.VERBOSE,
)
_HIGHEST_VAT = Decimal("1.3")


class _Said(NamedTuple):
    price: Money
    proviso: str | None
    membership: str | None
    is_apart: bool  # it opens a clause, as a price of its own would
    is_for_all: bool  # it stands as the price without either


def strings_attached(text: str, aside: str, price: Money, amounts: Amounts) -> dict[str, Any]:
    """What a cell and its header take back of the `price` read there, as an offer's fields.

    In "$349 with trade-in, or $449" the sticker is $449. No other figure counts unless it is near the price.
    """
    words = fold(f"{text} {aside}")
    is_lowest = any(map(_LOWEST_OF_SEVERAL.search, (fold(text), words)))
    fields: dict[str, Any] = {"sticker": price, "price_unsure": is_lowest}
    said = [*_figures(words, amounts)] if re.search(r"[^\W\d]{3}", words) else []
    if not (own := next((one for one in said if one.price.amount == price.amount), None)):
        return fields
    others = [one for one in said if one.price.currency == price.currency]
    higher = (one for one in others if one.is_for_all and price.amount < one.price.amount <= 3 * price.amount)
    if own.proviso or own.membership:
        if not (regular := next(higher, None)):
            return fields | {"proviso": own.proviso, "membership": own.membership}
        fields["sticker"] = price = regular.price
    for one in others:
        if one.membership and one.is_apart and price.amount / 2 <= one.price.amount < price.amount:
            fields["member_price"] = one.membership, one.price
    return fields


def _figures(words: str, amounts: Amounts) -> Iterator[_Said]:
    for found in islice(re.finditer(FIGURE, words), 8):
        before, after = words[: found.start()][-60:], words[found.end() :][:80]
        if price := amounts.money(found[0].upper()):
            label = _BEFORE.search(before)
            string = label or _AFTER.match(after)
            is_apart = bool(label or not before or _OTHERWISE.search(before))
            members = string and string["members"]
            named = members and next((one for one in ("prime", "plus", "clubcard") if one in members), "yes")
            is_bare_aside = before.endswith("(") and after.startswith(")")  # what the trade-in is worth?
            is_for_all = is_apart and not (string or is_bare_aside) and bool(_FOR_ALL.match(after))
            yield _Said(price, string and string["proviso"], named, is_apart, is_for_all)


def tax_marked(text: str, price: Money, amounts: Amounts) -> bool | None:
    """Whether a price says that tax is in it. "Incl. shipping" says nothing of that."""
    for part in _marked_parts(_FORMER_PRICE.sub("", fold(text))):
        is_in = False if _NET.search(part) else True if _GROSS.search(part) else None
        if is_in is None:
            continue
        # In "£54 (£45 ex VAT)" the mark is the other figure's, and so the price is its opposite.
        figure = re.search(_AMOUNT, part)
        if other := figure and amounts.money(figure[0]):
            net, gross = (price, other) if is_in else (other, price)
            return is_in != (net.amount < gross.amount < net.amount * _HIGHEST_VAT)
        return is_in
    return None


def _marked_parts(words: str) -> Iterator[str]:
    """A clause with one figure is about that figure. In any other, a mark follows its figure."""
    for clause in re.split(r"[(;]|, | / |,(?=\D)", words):
        yield from re.split(f"(?={_AMOUNT})", clause) if re.findall(_AMOUNT, clause)[1:] else [clause]
