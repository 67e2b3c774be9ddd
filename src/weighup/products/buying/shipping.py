"""Shipping: as quoted, else by the shop's own rule, else unknown."""

from decimal import Decimal
from functools import partial

from weighup.messages import message
from weighup.products.buying.gates import has_membership
from weighup.products.buying.listings import sells_itself
from weighup.products.buying.market import ZERO, Line
from weighup.products.buying.order import Order
from weighup.products.offers import Shipping
from weighup.products.retailers import membership_key, retailer_named, shop_key


def shipping(order: Order, goods: Decimal) -> tuple[Line, Decimal | None]:
    """The line, and how much more would have to be spent to make it free."""
    offer, intent = order.offer, order.intent
    line, shortfall = _quoted(order, offer.shipping, goods) if offer.shipping else _by_rule(order, goods)
    told = intent.shipping.get(order.offer_id)
    # A cost given for a shop fills a blank; it does not overrule what a listing says.
    if not told and (line.amount is None or not offer.shipping):
        told = intent.shipping.get(shop_key(offer.retailer))
    if told:
        return order.market.line("shipping", order.market.convert(told), message("line.shipping.told")), None
    return line, shortfall


def _quoted(order: Order, quote: Shipping, goods: Decimal) -> tuple[Line, Decimal | None]:
    line = partial(order.market.line, "shipping")
    threshold = order.market.convert(quote.free_from) if quote.free_from else None
    if quote.free_with and has_membership(order.intent, quote.free_with, order.offer):
        return line(ZERO, message("line.shipping.member", name=quote.free_with)), None
    if threshold is not None and goods >= threshold:
        return line(ZERO, message("line.shipping.free", threshold=str(quote.free_from))), None
    if quote.cost is None and quote.free_with:
        return _by_rule(order, goods)
    cost = order.amount(quote.cost, ZERO, quote.per_piece) if quote.cost else None
    basis = message("line.quoted" if cost is not None else "line.shipping.unknown")
    return line(cost, basis), threshold - goods if threshold else None


def _by_rule(order: Order, goods: Decimal) -> tuple[Line, Decimal | None]:
    offer, country = order.offer, order.intent.place.country
    retailer = retailer_named(offer.retailer)
    rule = order.market.book.get("shipping", retailer.key)
    is_local = (retailer.country or country) == country == (offer.ships_from or country)
    # A marketplace seller sets its own shipping, whatever the shop around it promises.
    is_own = sells_itself(offer) or not offer.seller_name
    threshold = order.figure(rule, "threshold") if rule and is_local and is_own else None
    if (
        rule is None
        or threshold is None
        or offer.sticker.currency != order.market.currency
        or "shipping" in offer.unread
    ):
        return order.market.line("shipping", None, message("line.shipping.unknown")), None
    line = partial(order.market.line, "shipping", assumed=not offer.seller_name)
    least = str(order.market.money(threshold))
    if held := [name for name in order.intent.memberships if membership_key(name) in retailer.memberships]:
        return line(ZERO, message("line.shipping.member", name=held[0]), rule), None
    if goods >= threshold:
        return line(ZERO, message("line.shipping.free", threshold=least), rule), None
    fee = order.figure(rule, "fee") if "fee" in rule.figures else None
    key = "line.shipping.under.unknown" if fee is None else "line.shipping.under"
    return line(fee, message(key, threshold=least), rule), threshold - goods
