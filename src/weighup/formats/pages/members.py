"""Whether the price that a page shows is for members only, and what others pay."""

import re
from collections.abc import Sequence
from decimal import Decimal
from typing import NamedTuple

from weighup.formats.pages.amounts import Shown, amounts_in
from weighup.formats.pages.claims import Claim
from weighup.formats.pages.lines import Mark
from weighup.formats.pages.pricing import Pricing
from weighup.formats.pages.view import View
from weighup.formats.pages.words import pattern
from weighup.products.retailers import retailer_named

_REACH = 3  # lines on either side of the price
_RIVALS = (None, "current", "regular", "conditional")


class ForMembers(NamedTuple):
    name: str
    regular: Decimal | None


def for_members(
    pricing: Pricing,
    shown: Sequence[Shown],
    view: View,
    claims: Sequence[Claim],
    hints: Sequence[str],
    shop: str | None,
) -> ForMembers | None:
    if pricing.money is None:
        return None
    price = pricing.money.amount

    def amounts(text: str) -> list[Decimal]:
        return [one.amount for _, one, is_marked in amounts_in(text, hints) if is_marked]

    read = next((one.fields for one in claims if "for_members" in one.fields), {})
    if amounts(read.get("for_members", ""))[:1] == [price]:
        label, others = read["for_members"], amounts(read.get("regular_price", ""))
    else:
        lines = _around(pricing, shown, view)
        labels = (one for one in lines if _is_a_label(one) and amounts(one)[:1] in ([], [price]))
        if not (label := next(labels, "")) or any(map(pattern("members", "withheld").search, lines)):
            return None
        parts = pattern("members", "regular").split(" ".join(lines))[1:]
        others = [one for part in parts for one in amounts(part[:16])[:1]]
    named, retailer = pattern("members", "names").search(label), retailer_named(shop or "")
    name = named[0] if named else next(iter(retailer.memberships), retailer.key or "member")
    return ForMembers(name, next((one for one in others if one > price), None))


def _around(pricing: Pricing, shown: Sequence[Shown], view: View) -> list[str]:
    """The lines around the price. None if a lower one is there, since a members' price is the lowest."""
    assert pricing.money
    price = pricing.money.amount
    own = (one for one in shown if one.price.amount == price and one.role == "conditional")
    if not (seen := pricing.shown or next(own, None)):
        return []
    places = [at for at in view.near if not view.lines[at].is_(Mark.HIDDEN | Mark.OTHERS) or at == seen.at]
    middle = places.index(seen.at)
    near = [at for at in places[max(0, middle - _REACH) : middle + _REACH + 1] if at not in view.title_lines]
    if any(one.at in near and one.role in _RIVALS and price / 2 <= one.price.amount < price for one in shown):
        return []
    unread = Mark.LINK | Mark.BUTTON | Mark.CHOICE
    return [view.lines[at].as_shown().text for at in near if not view.lines[at].is_(unread)]


def _is_a_label(text: str) -> bool:
    words = re.split(pattern("members", "regular"), text)[0]
    is_short = len(words) < 80 and not pattern("members", "advert").search(words)
    return bool(
        pattern("members", "said").search(text) or (is_short and pattern("members", "label").search(words))
    )
