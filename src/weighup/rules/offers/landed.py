"""The landed cost of one offer: goods, coupon, shipping, duty, fees, tax and cashback, in that order."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from decimal import Decimal

from weighup.messages import message
from weighup.products.buying.customs import clear
from weighup.products.buying.market import ZERO, Line
from weighup.products.buying.order import Order
from weighup.products.buying.shipping import shipping
from weighup.products.buying.tax import tax
from weighup.products.retailers import retailer_named
from weighup.rules.offers.savings import CouponOutcome, cashback, try_coupons


@dataclass(frozen=True, slots=True)
class Cost:
    lines: Sequence[Line]
    landed: Decimal | None  # None if any line is unknown
    coupons: Sequence[CouponOutcome]
    flags: Sequence[str]
    short_of_free_shipping: Decimal | None

    def line(self, kind: str) -> Line:
        return next(line for line in self.lines if line.kind == kind)

    @property
    def goods(self) -> Decimal:
        return self.lines[0].amount or ZERO

    @property
    def checkout(self) -> Decimal | None:
        """What is paid, before any cashback comes back."""
        return None if self.landed is None else self.landed - (self.line("cashback").amount or ZERO)

    @property
    def at_least(self) -> Decimal:
        """The known lines alone. Unknown ones can only add to it."""
        return sum((line.amount or ZERO for line in self.lines), ZERO)


def landed_cost(order: Order) -> Cost:
    offer, quantity = order.offer, order.intent.quantity
    price = order.amount(offer.sticker, ZERO, per_unit=True)
    basis = message(
        "line.goods" if quantity == 1 else "line.goods.several", price=str(offer.sticker), quantity=quantity
    )
    goods = order.market.line("goods", price, basis, assumed=offer.currency_assumed)
    coupon, coupons = try_coupons(order, goods.amount or ZERO)
    net = (goods.amount or ZERO) + (coupon.amount or ZERO)
    carriage, shortfall = shipping(order, net)
    border = clear(order, net, carriage.amount)
    lines = [
        goods,
        coupon,
        carriage,
        border.duty,
        border.fees,
        tax(order, net, carriage.amount, border),
        cashback(order, net),
    ]

    is_known = all(line.amount is not None for line in lines)
    flags = {
        "sticker_only": not is_known,
        "shipping_unknown": carriage.amount is None,
        "cross_border": border.crossed,
        "may_ship_from_abroad": not offer.ships_from
        and (
            retailer_named(offer.retailer).channel == "cross-border"
            or offer.sticker.currency != order.market.currency
        ),
        "converted": offer.sticker.currency != order.market.currency,
        "rate_stale": any(
            rate.standing(order.market.book.today) == "stale" for line in lines for rate in line.rates
        ),
    }
    raised = [flag for flag, applies in flags.items() if applies]
    raised += [flag for line in lines for flag in line.flags]
    total = sum((line.amount or ZERO for line in lines), ZERO) if is_known else None
    return Cost(lines, total, coupons, raised, shortfall)


def filler_saving(order: Order, cost: Cost) -> tuple[Decimal, Decimal] | None:
    """How much more would reach a coupon or free shipping, and the saving, if the total falls."""
    if cost.landed is None or order.offer.sticker.currency != order.market.currency:
        return None
    gaps = {one.shortfall for one in cost.coupons if one.outcome == "below_minimum"} | {
        cost.short_of_free_shipping
    }
    found = []
    for extra in filter(None, gaps):
        # As if the offer itself cost that much more, and its coupons worked.
        coupons = tuple(
            replace(one, status="cart-tested") if one.minimum and one.status == "unverified" else one
            for one in order.offer.coupons
        )
        padded = replace(
            order.offer,
            sticker=order.market.money((cost.goods + extra) / order.intent.quantity),
            coupons=coupons,
        )
        total = landed_cost(replace(order, offer=padded)).landed
        if total is not None and total < cost.landed:
            found.append((extra, cost.landed - total))
    return max(found, key=lambda one: (one[1], one[0]), default=None)
