"""What a border adds to a parcel: duty, fees, and how it changes the tax."""

from dataclasses import dataclass, replace
from decimal import Decimal

from weighup.messages import message
from weighup.products.buying.market import ZERO, Line
from weighup.products.buying.order import Order
from weighup.products.buying.us_duty import processing_fee, us_duty
from weighup.products.offers import Percent
from weighup.values.places import customs_area
from weighup.values.rates import Rate


@dataclass(frozen=True, slots=True)
class Border:
    duty: Line
    fees: Line
    crossed: bool = False
    seller_collects: bool = False  # the tax, on a parcel of low value
    tax: Line | None = None  # where the border's own rule replaces the domestic tax


def clear(order: Order, goods: Decimal, shipping: Decimal | None) -> Border:
    """By the rules, and then by what the buyer or the shop says."""
    offer, line = order.offer, order.market.line
    no_fees = line("fees", ZERO, message("line.none"))
    border = _by_rule(order, goods, shipping, no_fees)
    duty, fees = border.duty, border.fees
    if duty.amount is None and order.intent.duty_rate is not None:
        rate = Percent(order.intent.duty_rate)
        duty = line("duty", rate.of(goods), message("line.your_rate", rate=str(rate)))
    if offer.duty_prepaid:
        duty, fees = line("duty", ZERO, message("line.duty.prepaid")), no_fees
    if offer.duty is not None:
        duty = line("duty", order.amount(offer.duty, goods, per_unit=True), message("line.quoted"))
    if offer.fees is not None:
        own = order.amount(offer.fees, goods)
        total = None if own is None or fees.amount is None else own + fees.amount
        basis = message("line.fees.both", official=fees.basis) if fees.amount else message("line.quoted")
        fees = line("fees", total, basis, *fees.rates, assumed=fees.standing == "assumed")
    return replace(border, duty=duty, fees=fees)


def _by_rule(order: Order, goods: Decimal, shipping: Decimal | None, no_fees: Line) -> Border:
    source, area = order.offer.ships_from, customs_area(order.intent.place.country)
    if source is None or customs_area(source) == area:
        basis = message("line.duty.domestic" if source else "line.duty.domestic.assumed")
        return Border(order.market.line("duty", ZERO, basis, assumed=not source), no_fees)
    rule = {"US": _us, "EU": _eu, "GB": _uk, "CA": _canada, "AU": _australia, "CN": _china}.get(area)
    border = rule(order, goods, shipping, no_fees) if rule else Border(_likely(order), no_fees)
    return replace(border, crossed=True)


def _likely(order: Order) -> Line:
    return order.market.line("duty", None, message("line.duty.likely"), flags=("duty_likely",))


def _within(order: Order, key: str, goods: Decimal) -> Rate | None:
    """The row, if the goods are within its limit."""
    row = order.market.book.get("customs", key)
    limit = order.figure(row, "limit") if row else None
    return row if limit is not None and goods <= limit else None


def _free(order: Order, row: Rate) -> Line:
    limit = order.market.money(order.figure(row, "limit") or ZERO)
    return order.market.line("duty", ZERO, message("line.duty.low_value", limit=str(limit)), row)


def _us(order: Order, goods: Decimal, _shipping: Decimal | None, no_fees: Line) -> Border:
    if row := _within(order, "US de minimis", goods):  # its limit is 0, unless a user's rates bring it back
        return Border(_free(order, row), no_fees)
    is_informal = _within(order, "US informal entry", goods)
    return Border(us_duty(order, goods), no_fees if is_informal else processing_fee(order, goods))


def _eu(order: Order, goods: Decimal, _shipping: Decimal | None, no_fees: Line) -> Border:
    book, low = order.market.book, _within(order, "EU low value", goods)
    flat, handling = book.get("customs", "EU flat duty"), book.get("customs", "EU handling fee")
    fees = no_fees
    if handling:
        fees = order.market.line("fees", order.figure(handling, "amount"), message("line.fees.eu"), handling)
    if low is None:
        return Border(_likely(order), fees)
    if flat is None:
        return Border(_free(order, low), fees, seller_collects=True)
    duty = order.market.line("duty", order.figure(flat, "amount"), message("line.duty.flat"), flat)
    return Border(duty, fees, seller_collects=True)


def _uk(order: Order, goods: Decimal, _shipping: Decimal | None, no_fees: Line) -> Border:
    low = _within(order, "GB low value", goods)
    return Border(_free(order, low) if low else _likely(order), no_fees, seller_collects=bool(low))


def _canada(order: Order, goods: Decimal, _shipping: Decimal | None, no_fees: Line) -> Border:
    by_courier = order.offer.ships_from in ("US", "MX") and not order.offer.by_mail
    if row := _within(order, "CA courier free" if by_courier else "CA low value", goods):
        return Border(_free(order, row), no_fees, tax=replace(_free(order, row), kind="tax"))
    row = _within(order, "CA courier duty free", goods) if by_courier else None
    return Border(_free(order, row) if row else _likely(order), no_fees)


def _australia(order: Order, goods: Decimal, _shipping: Decimal | None, no_fees: Line) -> Border:
    if low := _within(order, "AU low value", goods):
        return Border(_free(order, low), no_fees, seller_collects=True)
    usual = order.market.book.get("customs", "AU duty")
    if usual is None or order.intent.duty_rate is not None:
        return Border(_likely(order), no_fees)
    rate = Percent(usual.figure("rate"))
    return Border(
        order.market.line("duty", rate.of(goods), message("line.duty.usual", rate=str(rate)), usual), no_fees
    )


def _china(order: Order, goods: Decimal, shipping: Decimal | None, no_fees: Line) -> Border:
    """Within the limits, one tax stands for both duty and VAT."""
    book, kind, by_mail = order.market.book, order.goods, order.offer.by_mail
    route = _within(order, "CN mail" if by_mail else "CN e-commerce", goods)
    if by_mail:
        row = book.get("customs", f"CN mail {kind.mail_band if kind else 'usual'}")
    elif kind and kind.tax_class == "cosmetics":
        row = book.get("customs", "CN e-commerce cosmetics")
    else:
        row = route
    if route is None or row is None:
        return Border(_likely(order), no_fees)
    rate = Percent(row.figure("rate"))
    if not by_mail:
        key, tax = "line.tax.ecommerce", None if shipping is None else rate.of(goods + shipping)
    elif rate.of(goods) <= route.figure("least"):
        key, tax = "line.tax.waived", ZERO
    else:
        key, tax = "line.tax.mail", rate.of(goods)
    cited = dict.fromkeys((route, row))
    line = order.market.line("tax", tax, message(key, rate=str(rate)), *cited, assumed=not (by_mail and kind))
    return Border(_free(order, route), no_fees, tax=line)
