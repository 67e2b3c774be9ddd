"""The choice of the price among all that a page states and shows, and how sure that choice is."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from typing import NamedTuple

from weighup.formats.pages.amounts import Shown, amounts_in
from weighup.formats.pages.claims import Claim
from weighup.messages import Message, message
from weighup.products.pages import Candidate, Confidence, Source
from weighup.values.money import Money, minor_digits
from weighup.values.prices import read_prices
from weighup.values.text import Exact

# Points of a shown amount: enough to be the price by itself, and enough to overrule the markup.
_LIKELY, _PLAIN = 4.0, 6.5
_LISTED = 12
_OTHER_USES = ("instalment", "conditional", "per_unit", "neighbour", "saving", "charge")


class Stated(NamedTuple):
    money: Money
    origin: Source
    text: str
    is_loose: bool  # from data whose units are not known


@dataclass(frozen=True, slots=True)
class Pricing:
    money: Money | None = None
    confidence: Confidence | None = None
    shown: Shown | None = None
    warnings: Sequence[Message] = ()


def money_in(text: str, origin: Source, hints: Sequence[str], shown: Sequence[Shown] = ()) -> Money | None:
    """Markup should write 1299.00, and may write 1.299 for that. What the page shows settles it."""
    if origin == "reader":
        pieces = re.sub(r"(?<=\d) (?=\. ?\d\d\b)|(?<=\d\.) (?=\d\d\b)|(?<=\d \.) ", "", text)
        marked = [price for _, price, is_marked in amounts_in(pieces, hints) if is_marked]
        readings: list[Money] = [*marked[:1]]
    else:
        readings = [*read_prices(text, hints)[:1], *read_prices(str(text), hints, mark=",")[:1]]
        is_decimal = isinstance(text, Exact) or re.fullmatch(r"\d+\.\d+0", text)
        readings = [*read_prices(text, hints, mark=".")[:1], *readings] if is_decimal else readings
    seen = {one.price.amount for one in shown}
    best = next((one for one in readings if one.amount in seen), next(iter(readings), None))
    return Money(best.amount, best.currency, best.sign) if best and 0 < best.amount < 10**12 else None


def price_of(claim: Claim, hints: Sequence[str]) -> Decimal | None:
    money = money_in(claim.fields.get("price", ""), claim.origin, hints)
    return money.amount if money else None


def stated_prices(claims: Sequence[Claim], hints: Sequence[str], shown: Sequence[Shown]) -> list[Stated]:
    found = []
    for one in (one for one in claims if "price" in one.fields):
        text = one.fields["price"]
        if money := money_in(text, one.origin, hints, shown):
            currency = money.currency or currency_named(one.fields.get("currency"))
            money = Money(money.amount, currency, None if currency else money.sign)
            found.append(Stated(money, one.origin, text, "loose" in one.fields))
    return found


def currency_named(text: str | None) -> str | None:
    prices = read_prices(f"1 {text.upper()}") if text and len(text) < 8 else []
    return prices[0].currency if prices else None


def choose_price(stated: Sequence[Stated], shown: Sequence[Shown], is_decided: bool) -> Pricing:
    """`is_decided`: a shop's reader knows this layout, so that a price it did not find is not there."""
    own = [one for one in shown if one.may_be_price]
    marked = [one for one in stated if one.origin != "reader"]
    if read := next((one for one in stated if one.origin == "reader"), None):
        seen = next((one for one in own if _agree(one.price, read.money)), None)
        return Pricing(read.money, "high", seen, _conflict(read.money, marked))
    if is_decided:
        return Pricing()
    top = own[0] if own and own[0].points >= _LIKELY else None
    if not marked:
        return _by_sight(top, own)
    for seen in own:
        agreeing = [one for one in marked if _agree(one.money, seen.price)]
        if agreeing and top and seen.role == "higher":
            doubt = message("price_unsure.rival", price=seen.price.in_full(), other=top.price.in_full())
            return Pricing(_joined(seen.price, agreeing[0].money), "low", seen, [doubt])
        if agreeing and (top is None or top.points < _PLAIN or seen.points > top.points - 2.5):
            return Pricing(_joined(seen.price, agreeing[0].money), "high", seen)
    first = marked[0]
    # The markup's figure is on the page, as something else than the price.
    explained = next((one for one in shown if _agree(one.price, first.money) and one.role != "hidden"), None)
    role = explained and explained.role
    is_of_tax = role in ("before_tax", "with_tax")
    is_explained = is_of_tax or role in ("former", "per_unit", "instalment", "converted")
    if top and (is_explained or (top.points >= _PLAIN and top.is_marked)):
        is_other_currency = top.price.currency not in (None, first.money.currency or top.price.currency)
        confidence: Confidence = "medium" if is_explained or is_other_currency else "low"
        money = _joined(top.price, first.money)
        return Pricing(money, confidence, top, [] if is_of_tax else _conflict(money, marked))
    return _by_markup(marked, top, explained)


def _by_sight(top: Shown | None, own: Sequence[Shown]) -> Pricing:
    if top is None:
        return Pricing()
    money = Money(top.price.amount, top.price.currency, top.price.sign)
    rivals = (one for one in own if one.points > top.points - 0.5 and not _agree(one.price, money))
    if rival := next(rivals, None):
        doubt = message("price_unsure.rival", price=money.in_full(), other=rival.price.in_full())
        return Pricing(money, "low", top, [doubt])
    if top.points < _LIKELY + 1 or top.price.doubtful:
        return Pricing(money, "low", top, [message("price_unsure", text=top.text)])
    return Pricing(money, "medium", top)


def _by_markup(marked: Sequence[Stated], top: Shown | None, explained: Shown | None) -> Pricing:
    first = marked[0]
    # Microdata is part of what is shown, so a neighbour's may have been taken for the product's.
    if explained and (
        explained.role == "former" or (explained.role, first.origin) == ("neighbour", "microdata")
    ):
        return Pricing(warnings=[message(f"price_unsure.{explained.role}", price=first.money.in_full())])
    if explained and explained.role in _OTHER_USES:
        doubt = message("price_unsure.other_use", price=first.money.in_full(), text=explained.text)
        return Pricing(first.money, "low", None, [doubt])
    rival = top.price if top and not explained else None
    if other := next((one.money for one in marked if not _agree(one.money, first.money)), rival):
        doubt = message("price_conflict.unshown", price=first.money.in_full(), other=other.in_full())
        return Pricing(first.money, "low", None, [doubt])
    # An application's own data may be in cents, or be for another country.
    may_be_cents = first.text.isdecimal() and len(first.text) > 2 and minor_digits(first.money.currency)
    is_weak = first.is_loose and (may_be_cents or not first.money.currency)
    if explained and explained.role == "option":
        return Pricing(_joined(explained.price, first.money), "medium")
    unshown = message("price_unshown", origin=message(f"source.{first.origin}"))
    return Pricing(first.money, "low" if is_weak else "medium", None, [unshown])


def _agree(one: Money, other: Money) -> bool:
    return abs(one.amount - other.amount) < Decimal("0.006")


def _joined(shown: Money, stated: Money) -> Money:
    """Hints have settled a shared sign already, so only a bare figure takes the markup's currency."""
    if shown.currency or shown.sign:
        return Money(shown.amount, shown.currency, shown.sign)
    return replace(stated, amount=shown.amount)


def _conflict(money: Money, marked: Sequence[Stated]) -> list[Message]:
    if not marked or any(_agree(one.money, money) for one in marked):
        return []
    origin = message(f"source.{marked[0].origin}")
    return [message("price_conflict", price=money.in_full(), other=marked[0].money.in_full(), origin=origin)]


def former_price(chosen: Pricing, shown: Sequence[Shown]) -> Decimal | None:
    # A shop's reader needs no sight of the price, so the like figure that was seen may be far from the title.
    if chosen.money is None or chosen.shown is None or chosen.shown.points < _LIKELY:
        return None
    price, at = chosen.money.amount, chosen.shown.at
    near = (one.price.amount for one in shown if one.role in ("former", "higher") and abs(one.at - at) <= 4)
    return next((one for one in near if price < one < 20 * price), None)


def price_candidates(
    chosen: Pricing, stated: Sequence[Stated], shown: Sequence[Shown]
) -> Iterator[Candidate]:
    def verdict(money: Money, is_it: bool) -> str:
        if chosen.money is None:
            return "doubtful"
        return "differs" if not _agree(money, chosen.money) else "chosen" if is_it else "agrees"

    is_read = any(one.origin == "reader" for one in stated)
    for at, one in enumerate(stated):
        is_it = one.origin == "reader" if is_read else not (at or chosen.shown)
        yield Candidate("price", one.money.in_full(), one.origin, verdict(one.money, is_it), one.text[:100])
    distinct = {(one.price.amount, one.role): one for one in reversed(shown)}
    for seen in sorted(distinct.values(), key=lambda one: -one.points)[:_LISTED]:
        said = (
            verdict(seen.price, seen is chosen.shown and not is_read) if seen.may_be_price else str(seen.role)
        )
        yield Candidate("price", seen.price.in_full(), "page", said, seen.text)
