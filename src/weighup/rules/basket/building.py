"""Wares and promotions become a problem in bare figures, and a bill's figures become lines of a cost."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from fractions import Fraction
from typing import NamedTuple

from weighup.messages import message
from weighup.products.baskets import Item, Shop, shop_name
from weighup.products.buying.customs import clear
from weighup.products.buying.market import ZERO, Line, Market
from weighup.products.offers import Percent
from weighup.products.promotions import Grant
from weighup.rules.basket.bill import Bill
from weighup.rules.basket.deals import Covered, as_deals, covered
from weighup.rules.basket.problem import Option, Parcel, Problem, half_up
from weighup.rules.basket.wares import Ware, minor_units
from weighup.values.money import Money, minor_digits

_MOST_OF_A_FILLER = 3
_LEAST_SURE_FIRST = ("unknown", "assumed", "stale", "current", "given")


@dataclass(frozen=True, slots=True)
class Basket:
    """A ware and its option in the problem have one index, and so have a shop and its order."""

    market: Market
    items: Sequence[Item]  # those that are wanted, and can be had
    wares: Sequence[Ware]
    shops: Sequence[str]
    promotions: Sequence[Covered]
    problem: Problem

    def amount(self, units: int) -> Decimal:
        return Decimal(units).scaleb(-minor_digits(self.market.currency))

    def money(self, units: int) -> str:
        return str(self.market.money(self.amount(units)))

    def bought(self, bill: Bill, order: int) -> list[int]:
        return [at for at in bill.plan if self.problem.order_of(at) == order]

    def shops_of(self, options: Iterable[int]) -> list[str]:
        return [self.shops[order] for order in sorted({*map(self.problem.order_of, options)})]

    def saving(self, one: Covered, bill: Bill) -> int | None:
        """None if it does not apply. Free shipping whose cost is not known applies, and saves 0."""
        if not one.waives_shipping:
            return sum(sum(bill.savings.get(at, {}).values()) for at in one.deals) or None
        fees = {}
        for at in one.scope & bill.plan.keys():
            order, usual = self.problem.order_of(at), _carriage(self.wares[at], (), self.market)
            own, towards = _carriage(self.wares[at], [one], self.market), bill.orders[order].towards_shipping
            if own.is_free(towards) and not usual.is_free(towards):
                # A parcel's fee is saved once, and a piece's on each.
                option, times = (at, bill.plan[at]) if usual.is_by_piece else (0, 1)
                fees[order, usual, option] = (usual.fee or 0) * times
        return sum(fees.values()) if fees else None

    def applied(self, bill: Bill) -> list[Covered]:
        return [one for one in self.promotions if self.saving(one, bill) is not None]

    def unverified(self, bill: Bill) -> list[Covered]:
        """Those that the bill counts."""
        return [one for one in self.applied(bill) if one.promotion.status == "unverified"]

    def without(self, promotions: Collection[Covered]) -> Problem:
        gone = {at for one in promotions for at in one.deals}
        problem = replace(
            self.problem, deals=[one for at, one in enumerate(self.problem.deals) if at not in gone]
        )
        if not any(one.waives_shipping for one in promotions):
            return problem
        options, parcels = _options(
            self.wares, [one for one in self.promotions if one not in promotions], self.market
        )
        return replace(problem, options=options, parcels=parcels)


class _Carriage(NamedTuple):
    fee: int | None
    free_from: Fraction | None
    is_by_piece: bool

    def is_free(self, towards: Fraction) -> bool:
        return self.fee == 0 or (self.free_from is not None and towards >= self.free_from)


def _carriage(ware: Ware, waivers: Iterable[Covered], market: Market) -> _Carriage:
    """With the lowest of its thresholds. Shipping by the piece knows none but 0, so it errs high."""
    limits = [market.convert(one.promotion.minimum) if one.promotion.minimum else ZERO for one in waivers]
    least = min((one for one in (*limits, ware.free_from) if one is not None), default=None)
    fee = None if ware.shipping.amount is None else half_up(minor_units(ware.shipping.amount, market))
    if 0 in (fee, least):
        return _Carriage(0, None, False)
    is_by_piece = bool(fee and ware.offer.shipping and ware.offer.shipping.per_piece)
    return _Carriage(fee, None if least is None or is_by_piece else minor_units(least, market), is_by_piece)


def _wanted(wares: Sequence[Ware]) -> dict[str, Ware]:
    return {ware.item.name: ware for ware in wares if ware.item.quantity}


def _shops(wares: Sequence[Ware]) -> dict[Shop, str]:
    names = {ware.shop: shop_name(ware.offer) for ware in reversed(wares)}
    return dict(sorted(names.items(), key=lambda pair: pair[1].casefold()))


def build(
    wares: Sequence[Ware], grants: Sequence[Grant], market: Market, is_parallel: bool, is_tested_only: bool
) -> Basket:
    wanted = _wanted(wares).values()
    promotions, deals = as_deals(covered(wares, grants), wares, market, is_tested_only)
    quantities = [one.item.quantity // one.lot for one in wanted]
    problem = Problem(quantities, *_options(wares, promotions, market), deals, is_parallel)
    return Basket(market, [one.item for one in wanted], wares, [*_shops(wares).values()], promotions, problem)


def _options(
    wares: Sequence[Ware], promotions: Sequence[Covered], market: Market
) -> tuple[list[Option], list[Parcel]]:
    def whole(amount: Decimal | None) -> int:
        return half_up(minor_units(amount, market))

    places, orders = ({key: at for at, key in enumerate(keys)} for keys in (_wanted(wares), _shops(wares)))
    handling, waivers = _handling(wares), [one for one in promotions if one.waives_shipping]
    parcels: dict[Parcel, int] = {}
    options = []
    for at, ware in enumerate(wares):
        fee, free_from, is_by_piece = _carriage(ware, (one for one in waivers if at in one.scope), market)
        parcel = Parcel(
            orders[ware.shop], 0 if is_by_piece else fee, free_from, whole(handling.get(ware.shop))
        )
        option = Option(
            item=places.get(ware.item.name),
            parcel=parcels.setdefault(parcel, len(parcels)),
            price=max(1, whole(ware.worth)),
            worth=minor_units(ware.worth, market),
            most=ware.item.quantity // ware.lot or _MOST_OF_A_FILLER,
            tax=ware.tax_rate,
            shipping_tax=ware.shipping_tax_rate,
            duty=whole(ware.border.duty.amount),
            fees=0 if ware.shop in handling else whole(ware.border.fees.amount),
            carriage=fee if fee and is_by_piece else 0,
        )
        options.append(option)
    return options, [*parcels]


def _handling(wares: Sequence[Ware]) -> dict[Shop, Decimal]:
    """A shop's one fee is its parcel's. Fees that differ from row to row are on each piece."""
    fees: dict[Shop, set[Decimal | None]] = {}
    for ware in (one for one in wares if one.border.fees.amount):
        is_share = isinstance(ware.offer.fees, Percent)
        fees.setdefault(ware.shop, set()).add(None if is_share else ware.border.fees.amount)
    return {shop: fee for shop, own in fees.items() for fee in own if fee and len(own) == 1}


def order_lines(basket: Basket, bill: Bill, order: int) -> list[Line]:
    own, market, figures = basket.bought(bill, order), basket.market, bill.orders[order]
    wares, net = [basket.wares[at] for at in own], basket.amount(figures.goods - figures.discount)
    used = [
        one
        for one in basket.promotions
        if any(at in bill.savings.get(deal, ()) for deal in one.deals for at in own)
    ]
    is_unverified = any(one.promotion.status == "unverified" for one in used)
    wording = [*dict.fromkeys(one.promotion.code for one in used)]
    key = "line.discount.unverified" if is_unverified else "line.coupon" if used else "line.discount.none"

    def like(kind: str, units: int, models: Iterable[Line]) -> Line:
        """With the basis of the least sure of the wares' own lines."""
        model = min(models, key=lambda one: (_LEAST_SURE_FIRST.index(one.standing), not one.amount))
        amount = None if model.amount is None else basket.amount(units)
        return Line(kind, amount, model.basis, model.rates, model.standing)

    return [
        market.line(
            "goods",
            basket.amount(figures.goods),
            message("line.quoted"),
            assumed=any(one.offer.currency_assumed for one in wares),
        ),
        market.line(
            "discount", basket.amount(-figures.discount), message(key, codes=wording), assumed=is_unverified
        ),
        like("shipping", figures.shipping, [_shipping(basket, bill, at) for at in own]),
        like("duty", figures.duty, [_duty(one, net) for one in wares]),
        like("fees", figures.fees, [one.border.fees for one in wares]),
        like("tax", figures.tax, [one.tax for one in wares]),
    ]


def _shipping(basket: Basket, bill: Bill, at: int) -> Line:
    ware, parcel = basket.wares[at], basket.problem.parcels[basket.problem.options[at].parcel]
    waivers = (one for one in basket.promotions if one.waives_shipping and at in one.scope)
    is_paid = parcel.fee != 0 and (
        parcel.free_from is None or bill.orders[parcel.order].towards_shipping < parcel.free_from
    )
    applied = (one for one in waivers if basket.saving(one, bill) is not None)
    if not is_paid and (one := next(applied, None)):
        is_unverified = one.promotion.status == "unverified"
        basis = message(
            "line.discount.unverified" if is_unverified else "line.coupon", codes=[one.promotion.code]
        )
        return basket.market.line("shipping", ZERO, basis, assumed=is_unverified)
    if is_paid or parcel.free_from is None:
        return ware.shipping
    stated = ware.offer.shipping and ware.offer.shipping.free_from
    basis = message(
        "line.shipping.free", threshold=str(stated or Money(ware.free_from or ZERO, basket.market.currency))
    )
    is_guess = bool(ware.shipping.rates) and not ware.offer.seller_name
    return basket.market.line("shipping", ZERO, basis, *ware.shipping.rates, assumed=is_guess)


def _duty(ware: Ware, goods: Decimal) -> Line:
    """It is reckoned piece by piece, but a border's limits are on the whole parcel."""
    if not ware.border.crossed:
        return ware.border.duty
    whole = clear(ware.order, goods, ZERO)
    limits = [
        [one.key for one in (*border.duty.rates, *(border.tax.rates if border.tax else ()))]
        for border in (whole, ware.border)
    ]
    is_alike = limits[0] == limits[1] and whole.seller_collects == ware.border.seller_collects
    if whole.duty.amount is None or not is_alike:
        return ware.order.market.line("duty", None, message("line.duty.over_limit"))
    return ware.border.duty


def is_known(basket: Basket, bill: Bill) -> bool:
    return all(line.amount is not None for order in bill.orders for line in order_lines(basket, bill, order))
