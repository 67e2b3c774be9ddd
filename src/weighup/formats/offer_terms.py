"""Reads an offer's small print: shipping, and the thresholds and caps that promotions have too.

Every figure in a cell must find its role. One left over may be a limit, so the cell then stays unread.
"""

import re
from dataclasses import replace

from weighup.formats.offer_cells import Amounts, says, without_tags
from weighup.products.offers import Shipping
from weighup.values.text import fold, plain

NUMBER = r"\d(?:[\d.,]*\d)?"
FIGURE = rf"(?:[a-z]{{0,2}}[$€£¥] ?)?(?<![a-z\d]){NUMBER}(?: ?[€元](?!\d))?"
THRESHOLD = re.compile(
    r"(?:\b(?:over|above|from|orders?(?: of)?|"
    r"min(?:imum)?\.?(?: spend| order| purchase)?:?|spend|ab|dès|от)|满|>=?)"
    rf" ?({FIGURE})|({FIGURE}) ?(?:\+|purchase|orders?|spend|min(?:imum)?\b|or more|以上)"
)
_CAP = re.compile(rf"(?:\b(?:max(?:imum|imal)?\.?|up to|capped at|bis zu)|最高减?|封顶) ?({FIGURE})")
_OFF_FROM = re.compile(rf"(?<= off)(?: on| of| a)? ({FIGURE})")
# 10折 is the full price, and 0折 more likely a blank than a gift. What is left unread is no amount either.
ZHE, UNREAD_ZHE = r"(?<![\d.])(?!10折|0[.0]*折)(\d)\.?(\d?)折", re.compile(r"\d ?折(?!扣)")
NOT_MONEY = re.compile(
    r"(?<![\d.,$€£¥])\d+(?: ?(?:-|–|to|bis) ?\d+)?[ -]?(?:business[ -]|bus\. |working |werk|arbeits)?"
    r"(?:days?|tagen?|tage?|weeks?|hours?|天|小时)"
    r"|\b(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.? \d\d?(?: ?- ?\d\d?)?\b(?![.,]\d)"
    r"|\b\d\d?/\d\d?(?:/\d+)?\b|\b\d{4}-\d\d-\d\d\b|\b\d\d?(?:st|nd|rd|th|(?::\d\d)? ?[ap]m)\b|\blimit \d\b"
    r"|(?:tax|vat) incl(?:uded)?|in[ck]l\.? (?:tax|vat|mwst)"
)
_EACH = re.compile(r"\b(?:each|ea)\b\.?|(?:/|\bper |\bpro |\bje )(?:item|piece|unit|stück|artikel|件)|每件")
# What no one cost and threshold can stand for: a count of pieces, a weight, further pieces, a region.
_TOO_INTRICATE = re.compile(
    r"\d\+? ?(?:items?|pcs|units?|件)|(?:/ ?|per |pro )(?:lbs?|kg|oz|pound)\b|\badditional\b|\bweitere"
    r"|[首续][件重]|^(?:from|ab|starting at) \W?\d[\d.,]* ?\W?$|\d元?起$"
    r"|(?:江浙沪|省内|同城|部分地区)\w?包邮"
)
_MEMBERSHIP = re.compile(
    r"\b(?:with|for|mit|für) (?!(?:an?y? |all )?(?:orders?|purchases?|min))([a-z][a-z+' -]*?)"
    r"(?:[ -]?(?:members?(?:hip)?|mitglieder))?(?= (?:or|else|otherwise|on|over|only)\b| ?[^a-z+' -]| ?$)"
)
_OR_ELSE = re.compile(r"(?i)[,;.] |(?<!click) (?:or|oder|and|und|&|\+) |[/()、或]|(?<=[一-鿿])[,; ]")
_ALSO = re.compile(r"(?i)\b(?:available|also|no|möglich)\b|可|支持")
_OF_DELIVERY = re.compile(r"(?i)ship|deliver|versand|liefer|邮|运费|快递")


def take(pattern: re.Pattern[str], words: str) -> tuple[str | None, str]:
    """The figure that the pattern finds, and the words without it."""
    found = pattern.search(words)
    return (found[found.lastindex or 0], pattern.sub(" ", words, count=1)) if found else (None, words)


def take_limits(words: str) -> tuple[str | None, str | None, str]:
    """A saving's cap and its threshold, and the words without them."""
    most, words = take(_CAP, words)
    least, words = take(THRESHOLD, words)
    if not least and re.search(r"\d.* off", words):
        least, words = take(_OFF_FROM, words)
    return most, least, words


def zhe_in_percent(zhe: re.Match[str]) -> str:
    """85折 is 15% off."""
    return f" {100 - int(zhe[1] + (zhe[2] or '0'))}% "


def shipping(text: str, amounts: Amounts) -> Shipping | None:
    """Reads "4.99", "2 each", "free", "free over $35, else $5.99" and "free with Prime"."""
    text = _without_pickup(without_tags(text))
    if not text or _TOO_INTRICATE.search(fold(text)):
        return None
    if _EACH.search(fold(text)):
        each = shipping(_EACH.sub("", fold(text)).strip(), amounts)
        return each and replace(each, per_piece=True)
    words = NOT_MONEY.sub(" ", plain(text).lower())
    words = re.sub(r"^(?:不满|未满|不足)(\d+)元?", r"满\1包邮, ", words)
    if not says("free_shipping", words) or re.search(r"\b(?:not|no|nicht)\b|不(?!满|足)", words):
        bare = (
            re.sub(r"\b(?:shipping|delivery|postage|versand|flat)\b|^\+|\(\s*\)", "", words)
            .lstrip(" ,;")
            .rstrip(" ,;-")
        )
        if re.search(r"\d ?\W? ?(?:-|–|to|bis) ?\W?\d|\d.*\+.*\d", bare):
            return None  # a range, or a sum
        cost = amounts.money(bare.upper())
        cost = cost or (amounts.money(text) if words == plain(text).lower() and "-" not in bare else None)
        return Shipping(cost) if cost else None
    member = _MEMBERSHIP.search(words)
    least, rest = take(THRESHOLD, words)
    free_from = amounts.money(least.upper()) if least else None
    costs = [amounts.money(figure.upper()) for figure in re.findall(FIGURE, rest)]
    needs_both = member and least and not re.search(r"\bor\b", words)
    if None in costs or costs[1:] or needs_both or (least and not free_from):
        return None
    cost = costs[0] if costs else None
    if member or free_from:
        return Shipping(cost, free_from, member[1] if member else None)
    is_conditional = (cost and cost.amount) or re.search(r"\b(?:prime|members?)\b|会员", words)
    return None if is_conditional else Shipping(amounts.money("0"))


def _without_pickup(text: str) -> str:
    """Pickup is no delivery, however free. In "Pickup, $0" the cost is the pickup's too."""
    if not says("pickup", text):
        return text
    clauses = _OR_ELSE.split(re.sub(r"(?i)pick[ -]?up (?:and|&) (?=deliver|ship)", "", plain(text)))
    rest = ", ".join(filter(None, (one.strip() for one in clauses if not says("pickup", one))))
    is_paid = re.search(r"[1-9]", rest)
    return rest if is_paid or _OF_DELIVERY.search(rest) or _ALSO.search(text) else ""


def is_pickup_only(text: str) -> bool:
    is_only = says("pickup", text) and re.search(r"(?i)\b(?:only|nur)\b|[仅只]|только", text)
    return bool(is_only) and not _without_pickup(text)
