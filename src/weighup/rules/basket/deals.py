"""Which goods each promotion covers, which promotions pool, and which exclude each other."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from itertools import starmap

from weighup.errors import BadInput
from weighup.products.baskets import Shop
from weighup.products.buying.market import Market
from weighup.products.offers import CouponStatus, Percent
from weighup.products.promotions import Grant, Layer, Promotion, as_promotion
from weighup.rules.basket.problem import Deal, half_up
from weighup.rules.basket.wares import Ware, minor_units
from weighup.values.money import Money

EACH_SHOP = "*"
_POOLED = ("cross_shop", "payment")
_BELIEVED_FIRST: tuple[CouponStatus, ...] = ("failed", "cart-tested", "unverified")


@dataclass(frozen=True, slots=True)
class Covered:
    """A promotion, and the wares that it is on."""

    promotion: Promotion
    layer: Layer
    scope: frozenset[int]
    deals: Sequence[int] = ()  # what stands for it in the problem
    left_out: str | None = None  # failed, unverified, no_amount or no_rate

    @property
    def waives_shipping(self) -> bool:
        return self.promotion.kind == "shipping" and not self.left_out


def covered(wares: Sequence[Ware], grants: Sequence[Grant]) -> list[Covered]:
    """The same terms on several rows are one promotion."""
    pools: dict[tuple[Promotion, object], list[tuple[Promotion, int]]] = {}
    for promotion, pool, at in _placed(wares, grants):
        layer = promotion.layer or ("cross_shop" if promotion.repeats and not promotion.pieces else "shop")
        terms = replace(promotion, code="", status="unverified", source=None, layer=layer)
        pools.setdefault((terms, pool), []).append((promotion, at))
    return [
        Covered(
            min((one for one, _ in members), key=lambda one: _BELIEVED_FIRST.index(one.status)),
            terms.layer or "shop",
            frozenset(at for _, at in members),
        )
        for (terms, _), members in pools.items()
    ]


def _placed(wares: Sequence[Ware], grants: Sequence[Grant]) -> Iterator[tuple[Promotion, object, int]]:
    """Each promotion on each ware, with what it pools within."""

    def pool(promotion: Promotion, shop: Shop) -> object:
        """Shops that are on no platform have a checkout each, and so a payment each."""
        is_pooled = promotion.layer == "cross_shop" or (promotion.layer == "payment" and shop.platform)
        return shop.platform if is_pooled else shop

    for at, ware in enumerate(wares):
        yield from (
            (one, pool(one, ware.shop), at) for one in starmap(as_promotion, enumerate(ware.offer.coupons))
        )
    shops = {ware.shop for ware in wares}
    for grant in grants:
        promotion, is_each = grant.promotion, EACH_SHOP in grant.shops
        own = {one for one in shops if is_each or not grant.shops or any(map(one.answers_to, grant.shops))}
        spans = promotion.layer in _POOLED or (promotion.layer is None and promotion.repeats)
        if not grant.shops and not spans and len(own) > 1 and promotion.kind != "shipping":
            raise BadInput("shop_needed", text=promotion.code)
        is_one = spans and len(own) > 1 and not is_each
        for at, ware in enumerate(wares):
            if ware.shop in own:
                yield promotion, frozenset(own) if is_one else pool(promotion, ware.shop), at


def as_deals(
    found: Sequence[Covered], wares: Sequence[Ware], market: Market, is_tested_only: bool
) -> tuple[list[Covered], list[Deal]]:

    def worth(money: Money | None) -> Fraction:
        return minor_units(market.convert(money) if money else None, market)

    placed: list[Covered] = []
    deals: list[Deal] = []
    owners: list[Promotion] = []
    for one in found:
        promotion, saving = one.promotion, one.promotion.saving
        if (left_out := _why_left_out(promotion, market, is_tested_only)) or promotion.kind == "shipping":
            placed.append(replace(one, left_out=left_out))
            continue
        deal = Deal(
            one.layer,
            0,
            one.scope,
            half_up(worth(saving)) if isinstance(saving, Money) else 0,
            Fraction(saving.value) / 100 if isinstance(saving, Percent) else None,
            Fraction(promotion.pieces) if promotion.pieces else worth(promotion.minimum),
            bool(promotion.pieces),
            promotion.repeats,
            half_up(worth(promotion.cap)) if promotion.cap else None,
        )
        is_by_piece = promotion.cheap_pieces or (one.layer == "item" and not deal.step)
        own = (
            [_on_each(deal, promotion, at, wares[at], market) for at in sorted(one.scope)]
            if is_by_piece
            else [deal]
        )
        placed.append(replace(one, deals=range(len(deals), len(deals) + len(own))))
        deals += own
        owners += [promotion] * len(own)
    return placed, [*_grouped(deals, owners)]


def _why_left_out(promotion: Promotion, market: Market, is_tested_only: bool) -> str | None:
    amounts = (promotion.saving, promotion.minimum, promotion.cap)
    reasons = {
        "failed": promotion.status == "failed",
        "no_amount": promotion.saving is None and promotion.kind != "shipping",
        "no_rate": any(isinstance(one, Money) and market.convert(one) is None for one in amounts),
        "unverified": is_tested_only and promotion.status == "unverified",
    }
    return next((reason for reason, applies in reasons.items() if applies), None)


def _on_each(deal: Deal, promotion: Promotion, at: int, ware: Ware, market: Market) -> Deal:
    """So much off every piece, or off some of every few, of one ware."""
    price, lot = minor_units(ware.worth, market), ware.lot
    pieces, cheap = promotion.pieces or 1, promotion.cheap_pieces or 1
    off = min(price / lot, deal.share * price / lot if deal.share else deal.amount) * cheap
    amount, step = (off * (lot // pieces), 1) if lot > 1 else (off, pieces)
    return Deal(deal.layer, 0, frozenset([at]), half_up(amount), None, Fraction(step), True, True, deal.cap)


def _grouped(deals: Sequence[Deal], owners: Sequence[Promotion]) -> Iterator[Deal]:
    """Where they share goods and a layer, those of one kind exclude each other. So do all, if one says so."""
    groups = [*range(len(deals))]
    pairs = [*zip(deals, owners, strict=True)]
    alone = {(deal.layer, option) for deal, owner in pairs if not owner.stacks for option in deal.scope}
    first_on: dict[object, int] = {}
    for at, (deal, owner) in enumerate(pairs):
        places = ((deal.layer, option) for option in deal.scope)
        keys = (place if place in alone else (place, owner.kind, owner.stack) for place in places)
        if rivals := {groups[first_on.setdefault(key, at)] for key in keys} - {at}:
            groups = [at if group in rivals else group for group in groups]
    yield from (replace(deal, group=group) for deal, group in zip(deals, groups, strict=True))
