"""The offers that may be bought, each with what a piece of it costs beyond its price."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from fractions import Fraction

from weighup.messages import Message, message
from weighup.products.baskets import Item, Shop, shop_of
from weighup.products.buying.customs import Border, clear
from weighup.products.buying.gates import gate, unknowns
from weighup.products.buying.intent import Intent
from weighup.products.buying.listings import Listing
from weighup.products.buying.market import ZERO, Line, Market
from weighup.products.buying.order import Order
from weighup.products.buying.shipping import shipping
from weighup.products.buying.tax import levy
from weighup.products.offers import Offer, Shipping, joined
from weighup.values.money import minor_digits

_ByShop = Sequence[tuple[str, Shipping]]
_MOST_DRIFT = Decimal("0.05")  # from rounding a converted price, over all its pieces


@dataclass(frozen=True, slots=True)
class Ware:
    item: Item
    listing: Listing
    shop: Shop
    order: Order  # of one piece, or of one lot
    worth: Decimal  # in the buyer's currency, unrounded
    shipping: Line  # under the threshold
    free_from: Decimal | None
    border: Border
    tax: Line
    tax_rate: Fraction
    shipping_tax_rate: Fraction
    flags: dict[str, bool]  # each with whether it keeps the total from being confirmed

    @property
    def offer(self) -> Offer:
        return self.order.offer

    @property
    def lot(self) -> int:
        """The pieces that are bought as one."""
        return self.order.intent.quantity


@dataclass(frozen=True, slots=True)
class SetAside:
    item: Item
    listing: Listing
    reason: Message


def minor_units(amount: Decimal | None, market: Market) -> Fraction:
    """Of an amount in the buyer's currency, unrounded."""
    scale: int = 10 ** minor_digits(market.currency)
    return Fraction(amount or 0) * scale


def sort_out(
    items: Sequence[Item], terms: _ByShop, told: _ByShop, intent: Intent, market: Market
) -> tuple[list[Ware], list[SetAside]]:
    """Fillers come last. `terms` fill blanks, at a named shop or at all; `told` outrank the rows."""
    wares, set_aside = [], []
    usual = _usual_shipping([listing.offer for item in items for listing in item.listings])
    for item in sorted(items, key=lambda one: not one.quantity):
        reasons = [gate(listing, intent, market) for listing in item.listings]
        passed = [one for one, reason in zip(item.listings, reasons, strict=True) if not reason]
        set_aside += [
            SetAside(item, one, why) for one, why in zip(item.listings, reasons, strict=True) if why
        ]
        own = replace(intent, quantity=_lot(item, passed, market))
        for listing in passed:
            offer, is_borrowed = _with_shipping(listing.offer, terms, told, usual)
            ware = _ware(item, listing, Order(listing.id, offer, own, market), is_borrowed)
            unknown = [one for one in (ware.border.duty, ware.border.fees, ware.tax) if one.amount is None]
            if unknown:
                set_aside.append(SetAside(item, listing, message(f"cost_unknown.{unknown[0].kind}")))
            else:
                wares.append(ware)
    return wares, set_aside


def _lot(item: Item, listings: Sequence[Listing], market: Market) -> int:
    """1,000 at $0.035 cost $35, and not 1,000 times 4 cents. So they are bought as one lot, from one shop."""
    for sticker in (one.offer.sticker for one in listings):
        worth = market.convert(sticker) or ZERO
        drift = abs(market.money(worth).rounded() - worth) * item.quantity
        if drift > (0 if sticker.currency == market.currency else _MOST_DRIFT):
            return item.quantity
    return 1


def _usual_shipping(offers: Sequence[Offer]) -> dict[Shop, Shipping]:
    """Of each shop whose rows agree on it. People write it on one row, and leave the others blank."""
    stated: dict[Shop, set[Shipping]] = {}
    for offer in offers:
        if offer.shipping and offer.evidence.grade == "E1" and offer.evidence.origin == "typed":
            stated.setdefault(shop_of(offer), set()).add(offer.shipping)
    return {
        shop: fullest
        for shop, all_terms in stated.items()
        for fullest in all_terms
        if all(joined(one, fullest) == fullest for one in all_terms)
    }


def _with_shipping(
    offer: Offer, terms: _ByShop, told: _ByShop, usual: dict[Shop, Shipping]
) -> tuple[Offer, bool]:
    """And whether its cost is only taken from the shop's other rows."""
    shop, own = shop_of(offer), offer.shipping
    for named in (one for name, one in told if shop.answers_to(name)):
        own = joined(named, own)
    for named in (one for name, one in terms if name and shop.answers_to(name)):
        own = joined(own, named)
    had_cost = bool(own and own.cost)
    own = own if "shipping" in offer.unread else joined(own, usual.get(shop))
    is_borrowed = bool(own and own.cost) and not had_cost
    for general in (one for name, one in terms if not (name or (own and own.cost))):
        own = joined(own, general)
    return replace(offer, shipping=own), is_borrowed


def _ware(item: Item, listing: Listing, order: Order, is_borrowed: bool) -> Ware:
    offer, market = order.offer, order.market
    worth = order.amount(offer.sticker, ZERO, per_unit=True) or ZERO
    carriage, free_from = shipping(order, ZERO)
    if is_borrowed and carriage.amount is not None:
        carriage = market.line("shipping", carriage.amount, message("line.shipping.borrowed"), assumed=True)
    border = clear(order, worth, ZERO)
    due = levy(order, worth, border)
    if isinstance(due, Line):
        tax, rate = due, Fraction(due.amount or 0) / Fraction(worth)
        on_shipping = rate if due is border.tax and not offer.by_mail else Fraction(0)
    else:
        amount = None if due.taxed is None else due.rate.of(due.taxed)
        tax = market.line("tax", amount, due.basis, *due.cited, assumed=due.assumed)
        rate, on_shipping = Fraction(amount or 0) / Fraction(worth), Fraction(due.rate.of(due.shipping_share))
    flags = unknowns(offer, order.intent, market) | listing.unconfirmed(market.now)
    flags |= dict.fromkeys(_cost_flags(order, border), False)
    shop = shop_of(offer)
    return Ware(item, listing, shop, order, worth, carriage, free_from, border, tax, rate, on_shipping, flags)


def _cost_flags(order: Order, border: Border) -> Iterator[str]:
    if border.crossed:
        yield "cross_border"
    if order.offer.sticker.currency != order.market.currency:
        yield from ("converted", *["may_ship_from_abroad"] * (not order.offer.ships_from))
