"""Wares and promotions become a problem in bare figures, and a bill's figures become lines of a cost."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction

from weighup.messages import message
from weighup.products.baskets import Item, Shop, shop_name
from weighup.products.buying.customs import clear
from weighup.products.buying.market import ZERO, Line, Market
from weighup.products.offers import Percent
from weighup.products.promotions import Grant
from weighup.rules.basket.bill import Bill
from weighup.rules.basket.deals import Covered, as_deals, covered
from weighup.rules.basket.problem import Option, Parcel, Problem, half_up
from weighup.rules.basket.wares import Ware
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

    def unverified(self, bill: Bill) -> list[Covered]:
        """Those that the bill counts."""
        return [one for one in self.promotions if one.promotion.status == "unverified" and saving(one, bill)]


def saving(promotion: Covered, bill: Bill) -> int:
    return sum(sum(bill.savings.get(at, {}).values()) for at in promotion.deals)


def build(
    wares: Sequence[Ware], grants: Sequence[Grant], market: Market, is_parallel: bool, is_tested_only: bool
) -> Basket:
    scale: int = 10 ** minor_digits(market.currency)

    def units(amount: Decimal | None) -> Fraction:
        return Fraction(amount or 0) * scale

    items = {ware.item.name: ware for ware in wares if ware.item.quantity}
    places = {name: at for at, name in enumerate(items)}
    names = {ware.shop: shop_name(ware.offer) for ware in reversed(wares)}
    orders = {shop: at for at, shop in enumerate(sorted(names, key=lambda shop: names[shop].casefold()))}
    handling = _handling(wares)
    parcels: dict[Parcel, int] = {}
    options = []
    for ware in wares:
        fee = None if ware.shipping.amount is None else half_up(units(ware.shipping.amount))
        is_by_piece = bool(
            ware.offer.shipping and ware.offer.shipping.per_piece and fee and not ware.free_from
        )
        is_always_free = fee == 0 or is_by_piece
        parcel = Parcel(
            orders[ware.shop],
            0 if is_by_piece else fee,
            units(ware.free_from) if ware.free_from and not is_always_free else None,
            half_up(units(handling.get(ware.shop))),
        )
        option = Option(
            places.get(ware.item.name),
            parcels.setdefault(parcel, len(parcels)),
            max(1, half_up(units(ware.worth))),
            units(ware.worth),
            ware.item.quantity // ware.lot or _MOST_OF_A_FILLER,
            ware.tax_rate,
            ware.shipping_tax_rate,
            half_up(units(ware.border.duty.amount)),
            0 if ware.shop in handling else half_up(units(ware.border.fees.amount)),
            fee if fee and is_by_piece else 0,
        )
        options.append(option)
    promotions, deals = as_deals(covered(wares, grants), wares, market, units, is_tested_only)
    problem = Problem(
        [one.item.quantity // one.lot for one in items.values()], options, [*parcels], deals, is_parallel
    )
    return Basket(
        market,
        [one.item for one in items.values()],
        wares,
        [names[shop] for shop in orders],
        promotions,
        problem,
    )


def _handling(wares: Sequence[Ware]) -> dict[Shop, Decimal]:
    """A fee that is the same on all of a shop's rows is the parcel's. Any other is on each piece."""
    fees: dict[Shop, set[Decimal | None]] = {}
    for ware in wares:
        is_share = isinstance(ware.offer.fees, Percent)
        fees.setdefault(ware.shop, set()).add(None if is_share else ware.border.fees.amount)
    return {shop: fee for shop, own in fees.items() for fee in own if fee and len(own) == 1}


def order_lines(basket: Basket, bill: Bill, order: int) -> list[Line]:
    own, market, figures = basket.bought(bill, order), basket.market, bill.orders[order]
    wares = [basket.wares[at] for at in own]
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
        like(
            "duty",
            figures.duty,
            [_duty(one, basket.amount(figures.goods - figures.discount)) for one in wares],
        ),
        like("fees", figures.fees, [one.border.fees for one in wares]),
        like("tax", figures.tax, [one.tax for one in wares]),
    ]


def _shipping(basket: Basket, bill: Bill, at: int) -> Line:
    ware, parcel = basket.wares[at], basket.problem.parcels[basket.problem.options[at].parcel]
    if parcel.free_from is None or bill.orders[parcel.order].towards_shipping < parcel.free_from:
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
