"""What must be said beside a plan: what would settle it, what might beat it, and what it rests on."""

import re
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from difflib import get_close_matches
from math import ceil

from weighup.messages import Message, message
from weighup.products.baskets import Item, shop_name, shop_of
from weighup.products.evidence import UNSETTLED
from weighup.rules.basket.bill import Bill, bill_for
from weighup.rules.basket.building import Basket, is_known, order_lines
from weighup.rules.basket.choosing import Choice
from weighup.rules.basket.deals import Covered

_FEW = 5
_COMPARED = 300  # names, each with every other


def total_without(basket: Basket, bill: Bill, promotions: Collection[Covered]) -> int | None:
    """Of the same plan; None if its shipping is then less well known."""
    other = bill_for(basket.without(promotions), bill.plan)
    return other.total if other.is_known >= bill.is_known else None


def total_if_tested_only(basket: Basket, bill: Bill) -> int | None:
    """Without the lower tiers either, which would otherwise step in."""
    return total_without(
        basket, bill, [one for one in basket.promotions if one.promotion.status == "unverified"]
    )


def is_confirmed(basket: Basket, choice: Choice) -> bool:
    bill = choice.bill
    is_read = not any(any(basket.wares[at].flags.values()) for at in bill.plan)
    return (
        is_read
        and choice.is_exact
        and not choice.hopeful
        and is_known(basket, bill)
        and not basket.unverified(bill)
    )


def outcome(basket: Basket, bill: Bill, one: Covered) -> Message:
    """What became of a promotion."""
    if one.left_out:
        return message(f"coupon.{one.left_out}")
    if basket.saving(one, bill) is not None:
        return message("coupon.applied" if one.promotion.status == "cart-tested" else "coupon.counted")
    if one.scope.isdisjoint(bill.plan):
        return message("coupon.elsewhere")
    if one.waives_shipping:
        return message("coupon.no_change")
    deals = [(basket.problem.deals[at], bill.reached[at]) for at in one.deals]
    deal, reached = max(deals, key=lambda pair: pair[1])
    if reached >= deal.step:
        return message("coupon.excluded")
    short = ceil(deal.step - reached)
    if deal.counts_pieces:
        return message("coupon.too_few", count=short)
    return message("coupon.below_minimum", short=basket.money(short))


def next_steps(basket: Basket, choice: Choice) -> Iterator[Message]:
    bill = choice.bill
    unknown = [basket.shops[order] for order, own in bill.orders.items() if own.unknown]
    if unknown:
        shops = {basket.shops[one.order] for one in basket.problem.parcels if one.fee is None}
        yield message("give_shipping.basket", retailer=unknown[0], shops=sorted(shops)[:_FEW])
    if hopeful := choice.hopeful:
        rivals = [basket.shops[order] for order, own in hopeful.orders.items() if own.unknown]
        margin = basket.money(bill.total - hopeful.total)
        yield message("give_shipping.might_win", retailer=rivals[0], shops=rivals, margin=margin)
    for order in bill.orders:
        if any(one.kind == "duty" and one.amount is None for one in order_lines(basket, bill, order)):
            yield message("give_duty.rate", retailer=basket.shops[order])
    for one in [one for one in basket.applied(bill) if one.deals][:50]:
        if (total := total_without(basket, bill, [one])) is not None and total < bill.total:
            yield message("skip_promotion", text=one.promotion.code, saving=basket.money(bill.total - total))
    if untested := basket.unverified(bill):
        total = total_if_tested_only(basket, bill)
        yield message(
            "test_promotions" if total is not None else "test_promotions.only",
            codes=[*dict.fromkeys(one.promotion.code for one in untested)][:_FEW],
            total=basket.money(total or 0),
        )
    wares = [basket.wares[at] for at in bill.plan]
    for ware in [one for one in wares if "reads_disagree" in one.flags][:_FEW]:
        yield message(
            "reread.disagree",
            retailer=f"{ware.offer.retailer} ({ware.item.name})",
            url=ware.offer.evidence.url,
        )
    blocking = {
        (flag, one.offer.retailer): one for one in wares for flag, blocks in one.flags.items() if blocks
    }
    for (flag, retailer), ware in [pair for pair in blocking.items() if pair[0][0] not in UNSETTLED][:_FEW]:
        yield message(f"give_detail.{flag}", retailer=retailer, fields=ware.offer.unread)
    if any(flag in UNSETTLED for flag, _ in blocking):
        yield message("reread.basket")


def warnings(basket: Basket, choice: Choice, is_stacking_assumed: bool) -> Iterator[Message]:
    bill, problem = choice.bill, basket.problem
    if not choice.is_exact:
        yield message("not_exact", floor=basket.money(min(choice.floor, bill.total)))
    other = bill_for(replace(problem, is_parallel=not problem.is_parallel), bill.plan)
    if is_stacking_assumed and other.total != bill.total:
        yield message(
            f"stacking_assumed.{'parallel' if problem.is_parallel else 'sequential'}",
            total=basket.money(other.total),
        )
    for order in bill.orders:
        parcels = {problem.options[at].parcel for at in basket.bought(bill, order)}
        if sum(bool(problem.parcels[at].fee) for at in parcels) > 1 and bill.orders[order].shipping:
            yield message("several_parcels", retailer=basket.shops[order])
    yield from _of_scopes(basket)
    if any(one.offer.cashback for one in basket.wares):
        yield message("cashback_ignored")
    for item in basket.items:
        offers = [one.offer for one in basket.wares if one.item is item]
        if any(len({getattr(one, name) for one in offers} - {None}) > 1 for name in ("pack", "variant_key")):
            yield message("offers_differ", name=item.name)
        # With no time, address or condition to tell them apart, they are likelier two lines of a cart.
        reads = (read for one in item.listings for read in one.reads)
        rows = Counter(
            (shop_name(one), one.condition) for one in reads if not (one.evidence.read_at or one.evidence.url)
        )
        if shop := next((shop for (shop, _), count in rows.items() if count > 1), None):
            yield message("listed_twice", name=item.name, retailer=shop)


def _of_scopes(basket: Basket) -> Iterator[Message]:
    """Where a promotion may well have been meant more widely, or less."""
    wares = basket.wares
    repeating: dict[str, list[Covered]] = {}
    for one in basket.promotions:
        promotion, shops = one.promotion, {wares[at].shop for at in one.scope}
        others = [
            ware
            for at, ware in enumerate(wares)
            if ware.shop in shops and at not in one.scope and ware.item.quantity
        ]
        if others and promotion.minimum and one.deals and one.layer == "shop" and len(one.scope) == 1:
            yield message(
                "promotion_on_row",
                text=promotion.code,
                retailer=basket.shops_of(one.scope)[0],
                name=wares[min(one.scope)].item.name,
            )
        if len({shop.platform for shop in shops} - {""}) > 1 and one.layer == "cross_shop":
            yield message("promotion_spans", text=promotion.code, shops=basket.shops_of(one.scope)[:_FEW])
        if promotion.layer is None and one.layer == "cross_shop":
            repeating.setdefault(promotion.code, []).append(one)
    yield from (message("promotion_not_pooled", text=text) for text, alike in repeating.items() if alike[1:])


def misspelt(items: Sequence[Item]) -> Iterator[Message]:
    """Two names that are nearly one, and that no shop has both of."""
    earlier: dict[str, Item] = {}
    for item in [one for one in items if one.quantity][:_COMPARED]:
        shops = {shop_of(one.offer) for one in item.listings}
        for name in get_close_matches(item.name.casefold(), earlier, 1, 0.88):
            twin = earlier[name]
            is_apart = shops.isdisjoint(shop_of(one.offer) for one in twin.listings)
            if is_apart and re.findall(r"\d+", name) == re.findall(r"\d+", item.name):
                yield message("similar_items", names=[twin.name, item.name])
        earlier[item.name.casefold()] = item


def risks(basket: Basket, bill: Bill) -> Iterator[Message]:
    wares = [basket.wares[at] for at in bill.plan]
    yield message("not_searched.basket")
    if bill.savings:
        yield message("refund_pro_rata")
    for retailer, ware in {one.offer.retailer: one for one in wares if one.border.crossed}.items():
        yield message("cross_border", retailer=retailer, country=ware.offer.ships_from)
    for retailer in {one.offer.retailer: None for one in wares if "may_ship_from_abroad" in one.flags}:
        yield message("cross_border.maybe", retailer=retailer)
    if grey := sorted({one.offer.retailer for one in wares if one.offer.authorised is False}):
        yield message("grey_market", retailers=grey[:_FEW])


def self_check(basket: Basket, choice: Choice) -> Iterator[tuple[bool, Message]]:
    bill = choice.bill
    unconfirmed = [at for at in bill.plan if not basket.wares[at].listing.confirmation(basket.market.now)]
    checks = {
        "proved_cheapest": choice.is_exact,
        "lines_known": is_known(basket, bill),
        "promotions_tested": not basket.unverified(bill),
        "reconfirmed": not unconfirmed,
    }
    about = {"count": len(unconfirmed), "retailers": basket.shops_of(unconfirmed)[:_FEW]}
    yield from (
        (passed, message(code + ".failed" * (not passed), **about)) for code, passed in checks.items()
    )
