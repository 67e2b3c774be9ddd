"""What must be said beside a ranking: disagreements, risks, gaps, and how the top two differ."""

import re
from collections.abc import Iterator, Sequence
from decimal import Decimal
from statistics import median

from weighup.messages import Message, message
from weighup.products.buying.listings import Disagreement, agree, seller_tier
from weighup.products.evidence import AGREE_WITHIN, gap
from weighup.products.offers import Offer
from weighup.products.retailers import retailer_named, shop_key
from weighup.rules.offers.history import History
from weighup.rules.offers.ranking import Ranked, Ranking, cheaper_leads

_TOO_CHEAP = Decimal("0.7")  # of the median of the other stickers
_VOLATILE = Decimal("0.15")
_HONEY = re.compile(r"\bhoney\b", re.IGNORECASE)


def disagreements(ranking: Ranking) -> Iterator[Disagreement]:
    """Among reads of one variant only: different keys are different products, not a dispute."""
    first_at_shop: dict[str, Offer] = {}
    for one in ranking.ranked:
        offer = one.offer
        yield from one.listing.disagreements(ranking.market.now)
        first = first_at_shop.setdefault(shop_key(offer.retailer), offer)
        is_alike = (first.condition, first.pack, first.sticker.currency) == (
            offer.condition,
            offer.pack,
            offer.sticker.currency,
        )
        if is_alike and first.seller_name != offer.seller_name and not agree(first, offer):
            yield Disagreement(first, offer, "different seller", message("lean.both"))
    if leader := ranking.leader:
        price = ranking.market.convert(leader.offer.sticker)
        for lead in cheaper_leads(ranking):
            if price and gap(price, ranking.market.convert(lead.offer.sticker) or price) > AGREE_WITHIN:
                was_read = shop_key(lead.offer.retailer) in first_at_shop
                yield Disagreement(
                    leader.offer,
                    lead.offer,
                    "stale/aggregated" if was_read else "coverage-gap",
                    message("lean.live" if was_read else "lean.unread"),
                )


def mentions_honey(ranking: Ranking) -> bool:
    """The extension, that is. Someone pricing a jar of it mentions it too."""
    intent, offers = ranking.intent, [read for listing in ranking.listings for read in listing.reads]
    named = [*intent.accounts, *intent.memberships]
    named += [text for one in offers for text in (one.cashback_source, one.affiliate_claim) if text]
    named += [
        text for one in offers for coupon in one.coupons for text in (coupon.source, coupon.code) if text
    ]
    named += [one.retailer for one in offers if retailer_named(one.retailer).affiliate]
    is_the_product = any(
        _HONEY.search(text or "") for text in (intent.product, intent.variant, *(one.title for one in offers))
    )
    return any(map(_HONEY.search, named + [one.notes for one in offers if one.notes and not is_the_product]))


def risks(
    ranking: Ranking,
    history: History | None,
    searches: Sequence[tuple[str, Sequence[str]]],
    complaints: Sequence[str] | None,
) -> Iterator[Message]:
    """Always opens by saying whether anyone looked for evidence against the cheapest offer.

    `searches` are what agents report, by shop, and `complaints` are what weighup's own search found.
    """
    leader = ranking.leader
    about_leader = [
        found for shop, found in searches if leader and shop_key(shop) == shop_key(leader.offer.retailer)
    ]
    if leader and complaints is not None:
        key = "searched.own.found" if complaints else "searched.own"
        yield message(key, retailer=leader.offer.seller_name or leader.offer.retailer, findings=[*complaints])
    elif leader is None or not about_leader:
        yield message("not_searched")
    if leader and about_leader:
        found = sorted({finding for findings in about_leader for finding in findings})
        yield message(
            "searched.found" if found else "searched", retailer=leader.offer.retailer, findings=found
        )
    if leader:
        yield from _of_the_leader(ranking, leader)
    if (
        history
        and history.low_90
        and history.high_90
        and gap(history.low_90.amount, history.high_90.amount) > _VOLATILE
    ):
        yield message("volatile", low=str(history.low_90), high=str(history.high_90))
    if grey := sorted(
        {one.offer.retailer for one in ranking.listings if one.offer.authorised is False}
        | {one.listing.offer.retailer for one in ranking.set_aside if one.reason.code == "unauthorised"}
    ):
        yield message("grey_market", retailers=grey[:5])
    if doubted := sorted({one.offer.retailer for one in ranking.ranked if "coupon_unverified" in one.flags}):
        yield message("coupon_trust", retailers=doubted[:5])
    if claiming := sorted({one.offer.retailer for one in ranking.ranked if "affiliate_claim" in one.flags}):
        yield message("affiliate_claim", retailers=claiming[:5])


def _of_the_leader(ranking: Ranking, leader: Ranked) -> Iterator[Message]:
    offer, retailer = leader.offer, leader.offer.retailer
    others = [
        one.cost.goods
        for one in ranking.ranked[1:]
        if (one.offer.condition, one.offer.pack) == (offer.condition, offer.pack)
    ]
    if others and leader.cost.goods < _TOO_CHEAP * median(others) and seller_tier(offer) != "L1":
        yield message("counterfeit", retailer=retailer, share=float(1 - leader.cost.goods / median(others)))
    if seller_tier(offer) in ("L4", "L5"):
        yield message("untrusted_seller", retailer=retailer, tier=seller_tier(offer))
    if offer.condition in ("refurb", "used"):
        yield message("not_new", retailer=retailer, condition=message(f"word.{offer.condition}"))
    if "cross_border" in leader.flags:
        yield message("cross_border", retailer=retailer, country=offer.ships_from)
    if "may_ship_from_abroad" in leader.flags:
        yield message("cross_border.maybe", retailer=retailer)


def but_actually(ranking: Ranking) -> Iterator[Message]:
    """What besides the total sets the top two apart."""
    if len(ranking.ranked) < 2:
        return
    first, second = (one.offer for one in ranking.ranked[:2])
    names = {"first": first.retailer, "second": second.retailer}
    for topic, value in (
        ("delivery", lambda offer: offer.delivery_date and offer.delivery_date.isoformat()),
        ("warranty", lambda offer: offer.warranty_months),
        ("returns", lambda offer: offer.return_days),
        ("condition", lambda offer: offer.condition and message(f"word.{offer.condition}")),
        ("seller", lambda offer: offer.seller_name and seller_tier(offer)),
    ):
        one, other = value(first), value(second)
        if one != other and None not in (one, other):
            yield message(f"but_actually.{topic}", one=one, other=other, **names)
