"""The small print of a page: who sells and ships it, for how much and by when, returns and warranty."""

import re
from collections.abc import Iterator, Sequence
from datetime import date, timedelta
from decimal import Decimal

from weighup.formats.pages.amounts import amounts_in
from weighup.formats.pages.claims import Claim, claimed
from weighup.formats.pages.lines import Mark
from weighup.formats.pages.specs import field_names
from weighup.formats.pages.view import View
from weighup.formats.pages.words import listed, pattern
from weighup.products.offers import Shipping, Stock
from weighup.values.dates import Calendar, parse_day
from weighup.values.money import Money
from weighup.values.text import name_key

_LABELLED = re.compile(
    r"(?:^|(?<=[|(•] )|(?<=[(〈]))([^\W\d][^\d:：#|(]{1,28}?#?)"
    r"\.? ?[:：#.-]? ?#?([A-Za-z]{0,8}[-_]?\d[\w./-]{2,30})(?=$|[ ,)〉])"
)
_RATED = re.compile(r"(?i)(?:rated |rating:? )?\b([1-5](?:[.,]\d\d?)?)\d* (?:out of|von|sur|/) ?5\b")
_REVIEWED = re.compile(r"(?i)\b(\d[\d,.]*) (?:customer )?(?:reviews?|ratings?|bewertungen|avis|отзыв\w*)\b")
_DAYS = re.compile(
    r"(?i)(?:\d\d? ?(?:-|–|to|bis) ?)?\d\d? (?:business days?|working days?|days?|werktagen?|tagen?)\b"
)
_NEAR_DAY = re.compile(r"(?i)\b(?:today|tomorrow|heute|morgen|(?:mon|tues|wednes|thurs|fri|satur|sun)day)\b")
_MONTHS = {name: at for at, names in enumerate(listed("dates", "months"), 1) for name in names.split()}
_UNACCENTED = str.maketrans("äéû", "aeu")
_MONTH = f"(?:{'|'.join(_MONTHS)})"
# "4 Jan", or "Jan 4" and "Jan 4 - 8".
_DATE = re.compile(
    rf"\b(\d\d?)(?:\.|th|st|nd|rd)? (?:de )?({_MONTH})\b"
    rf"|\b({_MONTH})[.,]* (?:\d\d? ?[-–] ?(?=\d\d?\b(?!\.? {_MONTH})))?(\d\d?)\b"
)


def shown_terms(view: View, url: str) -> Claim:
    """The first line of the buy box that speaks of each."""
    fields: dict[str, str] = {}
    lines = [one.text for one in view.buy_box if len(one.text) < 200 and not one.is_(Mark.CHOICE)]
    for before, text, following in zip(["", *lines], lines, [*lines[1:], ""], strict=False):
        text = f"{text} {following}" if text.endswith((":", " by", " to")) and len(text) < 30 else text
        promised = {"delivery": text} if _is_a_delivery(before, text, following) else {}
        fields = dict(_said_in(text)) | promised | fields
    # A code may stand above the heading, or in it after the name.
    pieces = [text for at in view.title_lines for text, _, _ in view.lines[at].pieces[1:]]
    above = [view.lines[at] for at in view.near if at < view.title_lines.start]
    texts = [*(one.text for one in above if not one.is_(Mark.OTHERS | Mark.LINK)), " ".join(pieces)]
    headed = {name: code for text in texts for name, code in _codes_in(text[:200])}
    # And a number that is both in the address and on the page is the shop's for this product.
    numbers = {*re.findall(r"\d{6,14}", url.partition("?")[0])}
    ids = [one for text in lines for one in re.findall(r"\b\d{6,14}\b", text) if one in numbers]
    return Claim("page", claimed(**headed | fields, id=ids))


def _is_a_delivery(before: str, text: str, following: str) -> bool:
    """Of this product, to anyone's door, by the shop's ordinary service."""
    if not (pattern("terms", "delivery").search(text) and (re.search(r"\d", text) or _NEAR_DAY.search(text))):
        return False
    pickup, shipping = pattern("terms", "pickup"), pattern("terms", "shipping")
    if any(pattern("terms", key).search(text) for key in ("qualified", "no_promise")):
        return False
    if pickup.search(re.split(r" or |, (?=Abholung)", text)[0]):  # after that, it is only another way
        return False
    # "Get it today" does not say how, so the line beside it does.
    if shipping.search(text) or shipping.fullmatch(before.strip(" :")):
        return True
    is_its_heading = text.lower().startswith("get it") and pickup.match(following) and ":" in following
    return not (is_its_heading or pickup.fullmatch(before.strip(" :")))


def _said_in(text: str) -> Iterator[tuple[str, str]]:
    yield from sold_in(text).items()
    has_figure = any(map(str.isdigit, text))
    if pattern("terms", "shipping").search(text) or pattern("terms", "free_shipping").search(text):
        yield from [("shipping", text)] if shipping_in(text, ()) else []
    if found := pattern("terms", "ship_to").search(text):
        yield "ship_to", found[1]
    if return_days(text) is not None:
        yield "returns", text
    if not has_figure:
        return
    is_for_sale = re.search(r"(?i)[$€£+]|\badd\b|extend|protect|plan", text)
    if not is_for_sale and (found := pattern("terms", "warranty").search(text)):
        yield "warranty", found[1]
    yield from _codes_in(text)
    for name, way in (("rating", _RATED), ("reviews", _REVIEWED)):
        if len(text) < 80 and "seller" not in text.lower() and (found := way.search(text)):
            yield name, found[1]


def _codes_in(text: str) -> Iterator[tuple[str, str]]:
    for label, code in _LABELLED.findall(text):
        field, _ = field_names().get(name_key(label), ("", 0))
        if field in ("sku", "gtin", "mpn"):
            yield field, code.rstrip("./")


def sold_in(text: str) -> dict[str, str]:
    seller, shipper = (pattern("terms", key).search(text) for key in ("seller", "shipped_by"))
    if seller and pattern("terms", "not_a_seller").search(text):
        seller = None
    is_both = seller and pattern("terms", "both").search(text)
    return claimed(
        seller=seller and seller[1], shipped_by=seller[1] if seller and is_both else shipper and shipper[1]
    )


def shipping_in(text: str, hints: Sequence[str]) -> Shipping | None:
    """Nothing that holds only for members, or that has more amounts than it explains."""
    text = re.split(r"(?i) or (?:prime|fastest)|\. ", text)[0] if re.match("(?i)free", text) else text
    amounts = [
        Money(one.amount, one.currency, one.sign)
        for _, one, is_marked in amounts_in(text, hints)
        if is_marked
    ]
    is_free = pattern("terms", "free_shipping").search(text) or text.strip().lower() in (
        "free",
        "gratis",
        "gratuit",
    )
    is_for_some = pattern("terms", "free_for_some").search(text)
    has_threshold = pattern("terms", "threshold").search(text)
    if (
        amounts[1:]
        or re.search(r"(?i)\b(?:no free|not|kein\w*|save|off)\b", text)
        or pattern("terms", "qualified").search(text.replace("eBay International", ""))
    ):
        return None
    if not is_free:
        is_bare = len(re.sub(r"[\W\d]", "", pattern("terms", "shipping").sub("", text))) <= 24
        is_of_a_price = re.search(r"(?i)in[ck]l|zzgl|plus|excl|total|calculated", text)
        return Shipping(amounts[0]) if amounts and is_bare and not (has_threshold or is_of_a_price) else None
    if has_threshold:
        return Shipping(None, amounts[0]) if amounts and not is_for_some else None
    return None if amounts or is_for_some or re.search("[*†¹]", text) else Shipping(Money(Decimal(0)))


def return_days(text: str) -> int | None:
    if pattern("terms", "no_returns").search(text):
        return 0
    if re.search(r"(?i)not (?:apply|eligible)|excluded from", text):
        return None
    found = pattern("terms", "returns").search(text) if any(map(str.isdigit, text)) else None
    found = found or re.match(r"(\d{1,3}) days, \w+ pays", text)
    return int(found[found.lastindex or 0]) if found else None


def delivery_day(text: str, calendar: Calendar, stock: Stock | None) -> date | None:
    """The far end of the first promise. "Fastest delivery" is one that costs more.

    "In 2 days" holds only for what is in stock, so a pre-order needs a date.
    """
    text = pattern("terms", "order_by").sub("", text)
    text = re.split(
        r"(?i) or | schnellste| fastest| order within| bestellung| seller ships| estimated delivery d", text
    )[0]
    if stock == "out_of_stock" or re.search(r"(?i)fastest|schnellste|più veloce|plus rapide", text):
        return None
    today, days = calendar.today, []
    if named := _DATE.findall(text.lower().translate(_UNACCENTED)):
        first, word, other, last = named[-1]
        month, number = _MONTHS[word or other], int(first or last)
        for year in (today.year, today.year + 1):
            try:
                days.append(date(year, month, number))
            except ValueError:
                continue
    if days:
        return max((one for one in days if today <= one <= today + timedelta(120)), default=None)
    found = None if stock == "preorder" else _DAYS.search(text) or _NEAR_DAY.search(text)
    return parse_day(found[0], calendar) if found and not re.search(r"(?i)ships? (?:with)?in", text) else None
