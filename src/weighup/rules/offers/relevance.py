"""Whether a shop's own listing is of what the buyer's words ask for."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from decimal import Decimal
from statistics import median_low
from typing import Literal

from weighup.errors import BadInput
from weighup.messages import message
from weighup.products.asks import pattern
from weighup.products.matching import Described, Match, Reason, compare, describe
from weighup.products.offers import Identity, Offer
from weighup.values.text import fold, name_words

Fit = Literal["yes", "maybe", "no"]

_CONFLICTS = ("other_model", "other_edition", "other_brand", "accessory")
# The condition has a gate of its own, and a part number alone may differ by region.
_SETS_THE_PRICE = ("other_capacity", "other_size", "other_pack", "other_option")
_VARIANTS = (*_SETS_THE_PRICE, "other_color", "other_gtin")
# Shares of the usual price: under the first it is some other thing, and under the second it may be.
_NOT_IT, SUSPECT = Decimal("0.25"), Decimal("0.45")


def _in_full(title: str | None, identity: Identity | None) -> str:
    return ", ".join(filter(None, [title, *(value for _, value in (identity.options if identity else ()))]))


def described(title: str | None, identity: Identity | None = None) -> Described | None:
    own = identity or Identity()
    # "Hardcover" or "Kit" tells as much in an option as in the title.
    values = (value for _, value in own.options if pattern("listings", "optional").search(value))
    title = ", ".join([title, *values]) if title else title
    binding = pattern("listings", "formats").search(title or "")
    options = dict(own.options) | ({"Format": binding.lastgroup} if binding else {})
    try:
        return describe(
            {"title": title, "brand": own.brand, "gtin": own.gtin, "mpn": own.mpn, "options": options}
        )
    except BadInput:  # it has nothing to go by
        return None


def difference(found: Match, has_pack: bool = False) -> Reason | None:
    """One that is plainly stated. Where the pack is a field, sizes are compared by their unit price."""
    codes = {*_VARIANTS, *(() if found.is_doubtful else _CONFLICTS)}
    codes -= {"other_size", "other_pack", "other_gtin"} if has_pack else set()
    codes -= {"other_gtin"} if any(one.code == "same_mpn" for one in found.reasons) else set()
    return next((one for one in found.reasons if one.code in codes), None)


def fit(words: str, listing: Described, found: Match) -> Fit:
    """`found` matches the words with the listing. They may leave its options open."""
    if further := [str(one.one) for one in found.reasons if one.code == "model_unstated"]:
        # Asked for the Express Impress, the plain Express is another product.
        return "no" if any(fold(one) in fold(words) for one in further) else "maybe"
    if any(one.code in _CONFLICTS for one in found.reasons):
        return "maybe" if found.is_doubtful else "no"
    if all(word in listing.spelt for word in name_words(words)):
        return "yes"
    return "maybe" if found.is_doubtful else "yes" if found.same_product else "no"


def fit_of(words: str, title: str | None, identity: Identity | None = None) -> Fit:
    wanted, listing = described(words), described(title, identity)
    if not (wanted and listing):
        return "maybe"
    found, text = compare(wanted, listing), _in_full(title, identity)
    if difference(found) or _only_in(text, words, "not_it"):
        return "no"
    own = fit(words, listing, found)
    return "maybe" if own == "yes" and _only_in(text, words, "special") else own


def _only_in(text: str, words: str, kind: str) -> bool:
    return bool(pattern("listings", kind).search(text)) and not pattern("listings", kind).search(words)


def without_options(words: str) -> str:
    return " ".join(pattern("listings", "optional").sub(" ", words).split()) or words


def is_same_listing(one: Offer, later: Offer) -> bool:
    """An address may since have been given to another product, whose price confirms nothing."""
    if one.identity and later.identity and one.identity.options != later.identity.options:
        return False
    short, long = sorted((one.title or "", later.title or ""), key=len)
    return short in ("", long) or fit_of(short, long) == "yes"


def sifted(words: str, offers: Sequence[Offer]) -> Iterator[Offer]:
    """A search also finds parts and look-alikes, and being the cheapest, they would lead."""
    fits = [fit_of(words, one.title, one.identity) for one in offers]
    sure = [one for one, own in zip(offers, fits, strict=True) if own == "yes" and one.evidence.grade == "E1"]
    # What is sold out may carry any figure.
    priced = [*{one.evidence.url: one for one in sure if one.stock_state != "out_of_stock"}.values()]
    special = [_only_in(_in_full(one.title, one.identity), words, "special") for one in offers]
    has_plain = any(one.evidence.grade == "E1" and not own for one, own in zip(offers, special, strict=True))
    for offer, own, is_special in zip(offers, fits, special, strict=True):
        if own == "yes":
            yield _by_its_price(offer, priced, words)
        elif sure or (is_special and has_plain):
            yield replace(offer, mismatch=message("unsure_match", product=words))
        else:
            yield replace(offer, match_confidence="low")


def _by_its_price(offer: Offer, others: Sequence[Offer], words: str) -> Offer:
    """A low price is a sign of another thing beside words of its own, or against most shops.

    One dear listing is no sign: it may be a reseller's.
    """
    kind, price = (offer.sticker.currency, offer.condition or "new"), offer.sticker.amount
    alike = [one for one in others if (one.sticker.currency, one.condition or "new") == kind]
    far = [one for one in alike if price < SUSPECT * one.sticker.amount]
    dearer = [one for one in far if not differ(offer, one)]
    if not (dearer and price):
        return offer
    by_shop: dict[str, Decimal] = {}
    for one in (one for one in alike if one not in far or one in dearer):
        # Of each shop its dearest, since its parts may outnumber the thing.
        by_shop[one.retailer] = max(one.sticker.amount, by_shop.get(one.retailer, one.sticker.amount))
    usual = median_low(by_shop.values())
    usual_words = {*name_words(words), *(word for one in dearer for word in name_words(one.title or ""))}
    is_named_apart = not usual_words.issuperset(name_words(offer.title or ""))
    if price < SUSPECT * usual and is_named_apart and (len(by_shop) > 1 or price < _NOT_IT * usual):
        return replace(offer, mismatch=message("price_gap", times=float(usual / price)))
    is_outvoted = price < SUSPECT * usual and len(by_shop) > 1
    return replace(offer, match_confidence="low") if is_named_apart or is_outvoted else offer


def differ(one: Offer, other: Offer) -> bool:
    """In an amount or an option that both state, which explains a gap in price."""
    pair = described(one.title, one.identity), described(other.title, other.identity)
    reasons = compare(pair[0], pair[1]).reasons if pair[0] and pair[1] else ()
    return any(reason.code in _SETS_THE_PRICE for reason in reasons)
