"""Why an offer may not be ranked at all, tested in a fixed order, and what is merely not known of it."""

from collections.abc import Iterator
from dataclasses import replace

from weighup import data
from weighup.messages import Message, message
from weighup.products.buying.intent import Intent
from weighup.products.buying.listings import Listing, is_doubtful, seller_tier, sells_itself
from weighup.products.buying.market import Market
from weighup.products.buying.variants import names_another
from weighup.products.offers import Offer
from weighup.products.retailers import membership_key, retailer_named, shop_key
from weighup.values.text import any_phrase, fold

_OFFICIAL, _UNOFFICIAL = (
    any_phrase(data.items(data.load("offers")["words"][key]))
    for key in ("official_seller", "unofficial_seller")
)
_NO_OTHER_SELLERS = ("brand-direct", "warehouse", "category-specialist")
REASONS = (
    "other_variant",
    "condition",
    "lead_only",
    "out_of_stock",
    "preorder",
    "seller_trust",
    "unauthorised",
    "terms",
    "membership",
    "conditional_price",
    "no_delivery",
    "too_late",
    "conversion_unverified",
)


def is_authorised(offer: Offer) -> bool | None:
    if offer.authorised is not None:
        return offer.authorised
    seller = fold(offer.seller_name or offer.retailer)
    if seller_tier(offer) == "L1" or (_OFFICIAL.search(seller) and not _UNOFFICIAL.search(seller)):
        return True
    return False if offer.seller_name else None


def has_membership(intent: Intent, name: str, offer: Offer) -> bool:
    """The one named, by any of the names that its shop has for it."""
    key, shops = membership_key(name), retailer_named(offer.retailer).memberships
    is_the_shops = key in shops or key in ("yes", "true", "1", "是")
    return any(
        one == key or (is_the_shops and one in (*shops, shop_key(offer.retailer)))
        for one in map(membership_key, intent.memberships)
    )


def as_member(offer: Offer, intent: Intent) -> Offer:
    if offer.member_price and has_membership(intent, offer.member_price[0], offer):
        return replace(offer, membership=offer.member_price[0], sticker=offer.member_price[1])
    return offer


def gate(listing: Listing, intent: Intent, market: Market) -> Message | None:
    return next(_objections(listing.offer, intent, market), None)


def _objections(offer: Offer, intent: Intent, market: Market) -> Iterator[Message]:
    if offer.variant_key and intent.variant and offer.variant_key != intent.variant:
        yield message("other_variant", key=offer.variant_key)
    if offer.mismatch:
        is_unsure = offer.mismatch.code == "unsure_match"
        yield message("other_variant.unsure" if is_unsure else "other_variant.matched", why=offer.mismatch)
    named = offer.variant_key or offer.title
    if not (offer.variant_key and intent.variant) and names_another(intent.product, named):
        yield message("other_variant", key=named)
    if offer.condition and offer.condition not in intent.conditions:
        yield message(
            "condition",
            condition=message(f"word.{offer.condition}"),
            names=",".join([*intent.conditions, offer.condition]),
        )
    if offer.evidence.grade != "E1":
        yield message(f"lead_only.{offer.evidence.grade}")
    if offer.stock_state == "out_of_stock":
        yield message("out_of_stock")
    if offer.pieces_left is not None and offer.pieces_left < intent.quantity:
        yield message("out_of_stock.short", count=offer.pieces_left, wanted=intent.quantity)
    if offer.stock_state == "preorder" and "preorder" not in intent.allowed:
        yield message("preorder")
    yield from _distrust(offer, intent)
    if intent.authorised_only and is_authorised(offer) is False:
        yield message("unauthorised", seller=offer.seller_name or offer.retailer)
    if (
        intent.least_warranty
        and offer.warranty_months is not None
        and offer.warranty_months < intent.least_warranty
    ):
        yield message("terms.warranty", months=offer.warranty_months, least=intent.least_warranty)
    if intent.least_returns and offer.return_days is not None and offer.return_days < intent.least_returns:
        yield message("terms.returns", days=offer.return_days, least=intent.least_returns)
    if offer.membership and not has_membership(intent, offer.membership, offer):
        yield message(
            "membership" if offer.membership != "yes" else "membership.unnamed",
            name=offer.membership,
            retailer=offer.retailer,
        )
    if offer.proviso:
        yield message("conditional_price", words=offer.proviso)
    if offer.delivers is False:
        yield message("no_delivery")
    if intent.deadline and offer.delivery_date and offer.delivery_date > intent.deadline:
        yield message("too_late", day=offer.delivery_date.isoformat(), deadline=intent.deadline.isoformat())
    if market.convert(offer.sticker) is None:
        code = offer.sticker.currency
        yield message(
            "conversion_unverified" if code else "conversion_unverified.sign",
            price=str(offer.sticker),
            code=code,
            target=market.currency,
        )


def _distrust(offer: Offer, intent: Intent) -> Iterator[Message]:
    tier = seller_tier(offer)
    if tier in ("L4", "L5") and tier not in intent.allowed:
        yield message("seller_trust.tier", tier=tier)
    # Where the shop has no other sellers, a rating is the product's. A claim of L1 alone waives nothing.
    is_own_shop = not offer.seller_name and retailer_named(offer.retailer).channel in _NO_OTHER_SELLERS
    if not (sells_itself(offer) or is_own_shop):
        if offer.seller_rating is not None and offer.seller_rating < intent.least_rating:
            yield message(
                "seller_trust.rating", rating=float(offer.seller_rating), least=float(intent.least_rating)
            )
        if offer.seller_ratings_count is not None and offer.seller_ratings_count < intent.least_ratings:
            yield message("seller_trust.count", count=offer.seller_ratings_count, least=intent.least_ratings)


def unknowns(offer: Offer, intent: Intent, market: Market) -> dict[str, bool]:
    """Flags for what the offer leaves unsaid, each with whether it keeps the offer from winning."""
    evidence, is_reported = offer.evidence, offer.evidence.origin == "reported"
    flags = {
        "variant_unread": (offer.variant_key is None, is_reported),
        "price_unsure": (offer.price_unsure, True),
        "match_doubtful": (is_doubtful(offer), True),
        "condition_unread": (offer.condition is None, False),
        "stock_unread": (offer.stock_state is None, is_reported or "stock_state" in offer.unread),
        "low_stock": (offer.stock_state == "low_stock", False),
        "preorder": (offer.stock_state == "preorder", False),
        "seller_unread": (offer.seller_name is None, False),
        "field_unread": (
            bool({*offer.unread} - {"stock_state", "shipping", "pack", "warranty", "returns"}),
            True,
        ),
        "origin_unread": (
            retailer_named(offer.retailer).channel == "cross-border"
            and not (offer.ships_from or offer.duty or offer.duty_prepaid or offer.tax_included),
            True,
        ),
        "currency_assumed": (offer.currency_assumed, False),
        "no_delivery_date": (bool(intent.deadline) and offer.delivery_date is None, True),
        "authorisation_unread": (intent.authorised_only and is_authorised(offer) is None, True),
        "grey_market": (offer.authorised is False, False),
        "warranty_unread": (bool(intent.least_warranty) and offer.warranty_months is None, False),
        "returns_unread": (bool(intent.least_returns) and offer.return_days is None, False),
        "affiliate_claim": (bool(offer.affiliate_claim), False),
    }
    return evidence.doubts(market.now) | {
        flag: blocks for flag, (applies, blocks) in flags.items() if applies
    }
