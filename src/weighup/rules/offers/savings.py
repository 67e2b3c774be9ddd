"""Coupons and cashback. Only what a cart has shown counts, and no affiliate's claim does."""

from dataclasses import dataclass, replace
from decimal import Decimal

from weighup.messages import message
from weighup.products.buying.market import ZERO, Line
from weighup.products.buying.order import Order
from weighup.products.offers import Coupon, Percent, lesser_tiers
from weighup.products.retailers import names_an_affiliate


@dataclass(frozen=True, slots=True)
class CouponOutcome:
    coupon: Coupon
    saving: Decimal | None  # what it takes off this order, or would
    outcome: str  # applied, unverified, failed, below_minimum, not_stacked, excluded, outdone or no_amount
    shortfall: Decimal | None = None


def try_coupons(order: Order, goods: Decimal) -> tuple[Line, list[CouponOutcome]]:
    # Fixed amounts first: that is the smaller saving, where a cart's own order is not known.
    coupons = sorted(order.offer.coupons, key=lambda one: (isinstance(one.saving, Percent), one.code))
    outcomes = _best_tiers([_alone(order, coupon, goods) for coupon in coupons])
    working = [one for one in outcomes if one.outcome == "applied"]
    # Two codes that each worked alone prove nothing about the two together.
    choices = [[one for one in working if one.coupon.stacks], *([one] for one in working)]
    # A cart's shipping goes with the codes that it was quoted under.
    counted = [one for one in working if one.coupon.is_best] or max(
        choices, key=lambda chosen: sum(one.saving or ZERO for one in chosen)
    )
    left, final = goods, []
    for one in outcomes:
        if any(one is other for other in counted):
            one = _alone(order, one.coupon, goods, left)
            left -= one.saving or ZERO
        elif one.outcome == "applied":
            one = CouponOutcome(one.coupon, one.saving, "not_stacked")
        final.append(one)
    codes = [one.coupon.code for one in counted]
    flags = {
        "failed": "coupon_failed",
        "unverified": "coupon_unverified",
        "not_stacked": "coupon_unverified",
        "no_amount": "coupon_unverified",
    }
    raised = tuple(dict.fromkeys(flags[one.outcome] for one in final if one.outcome in flags))
    basis = message(
        "line.coupon" if codes else "line.coupon.uncounted" if final else "line.none", codes=codes
    )
    return order.market.line("coupon", left - goods, basis, flags=raised), final


def _best_tiers(outcomes: list[CouponOutcome]) -> list[CouponOutcome]:
    reached = (one for one in outcomes if one.outcome in ("applied", "unverified"))
    lesser = {*map(id, lesser_tiers([(one.coupon, one.saving or ZERO) for one in reached]))}
    return [replace(one, outcome="excluded") if id(one.coupon) in lesser else one for one in outcomes]


def _alone(order: Order, coupon: Coupon, goods: Decimal, left: Decimal | None = None) -> CouponOutcome:
    left = goods if left is None else left
    amount = order.amount(coupon.saving, left) if coupon.saving else None
    minimum, cap = (order.market.convert(limit) if limit else None for limit in (coupon.minimum, coupon.cap))
    if (coupon.minimum and minimum is None) or (coupon.cap and cap is None):
        amount = None
    if amount and minimum and coupon.repeats:
        amount *= max(Decimal(1), goods // minimum)
    saving = None if amount is None else order.market.money(min(amount, left, cap or left)).rounded()
    if coupon.status == "failed":
        return CouponOutcome(coupon, saving, "failed")
    if minimum and goods < minimum:
        return CouponOutcome(coupon, saving, "below_minimum", minimum - goods)
    if coupon.status == "unverified":
        return CouponOutcome(coupon, saving, "unverified")
    if coupon.is_best is not None:
        return CouponOutcome(coupon, saving, "applied" if coupon.is_best else "outdone")
    return CouponOutcome(coupon, saving, "applied" if saving else "no_amount")


def cashback(order: Order, goods: Decimal) -> Line:
    offer = order.offer
    if offer.cashback is None:
        return order.market.line("cashback", ZERO, message("line.none"))
    source = offer.cashback_source
    if names_an_affiliate(source or offer.notes or "") or (offer.affiliate_claim and not source):
        claim = message(
            "line.cashback.affiliate",
            claim=str(offer.cashback),
            source=source or offer.affiliate_claim or offer.notes,
        )
        return order.market.line("cashback", ZERO, claim, flags=("affiliate_claim",))
    amount = min(order.amount(offer.cashback, goods) or ZERO, goods)
    return order.market.line(
        "cashback", -amount, message("line.cashback", claim=str(offer.cashback)), assumed=bool(amount)
    )
