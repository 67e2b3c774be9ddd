"""Reads of one offer make one listing, at the newest E1 price. Prices are never averaged."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, fields, replace
from datetime import datetime
from functools import cached_property
from hashlib import blake2s
from urllib.parse import parse_qsl, urlsplit

from weighup.messages import Message
from weighup.products.buying.intent import LEAST_RATING, LEAST_RATINGS
from weighup.products.evidence import AGREE_WITHIN, NEVER, dispute, gap, may_confirm
from weighup.products.offers import FailedRead, Offer, Tier
from weighup.products.reads import grouped, split, split_by_price
from weighup.products.retailers import retailer_named, shop_key
from weighup.values.links import clean_link
from weighup.values.text import fold, name_key

# These go with one price, and do not carry over from a read at another.
_OF_THE_PRICE = ("tax", "tax_estimate", "duty", "cashback", "coupons", "proviso", "member_price")
_INHERITED = [field.name for field in fields(Offer) if field.default is None or field.name == "coupons"]
# All that a stale read can still tell.
_LASTING = ("title", "origin", "goods", "channel", "ships_from", "by_mail")
_NAMES_A_LISTING = re.compile(
    r"(?:product|item|goods|sku|variant|variation|offer|listing|article|seller|model)[_-]?(?:id|no)?"
    r"|id|p|pid|smid|var|colou?r|size|attribute_.+"
)


@dataclass(frozen=True, slots=True)
class Disagreement:
    believed: Offer
    other: Offer
    cause: str
    lean: Message


@dataclass(frozen=True, slots=True)
class Listing:
    id: str
    offer: Offer  # the read that counts, with its blanks filled from the other E1 reads
    reads: Sequence[Offer]  # all of them: the best grade, and within it the newest, first

    @property
    def live_reads(self) -> list[Offer]:
        return [read for read in self.reads if read.evidence.grade == "E1"]

    def confirmation(self, now: datetime) -> Offer | None:
        """A second, separate and fresh E1 read that agrees with the first."""
        first, *others = self.live_reads or self.reads[:1]

        def confirms(read: Offer) -> bool:
            if not may_confirm(first.evidence, read.evidence, now) or self.is_disputed_by(read):
                return False
            if is_doubtful(read) or read.price_unsure or "stock_state" in read.unread:
                return False
            if read.stock_state == "preorder":
                return first.stock_state == "preorder"
            return read.stock_state != "out_of_stock"

        return next(filter(confirms, others), None)

    def unconfirmed(self, now: datetime) -> dict[str, bool]:
        """The flag of a listing that no second read confirms."""
        if self.confirmation(now):
            return {}
        is_disputed = any(self.is_disputed_by(one) and one.evidence.is_fresh(now) for one in self.live_reads)
        return {"reads_disagree" if is_disputed else "single_read": True}

    def disagreements(self, now: datetime) -> Iterator[Disagreement]:
        """A price that was read several times is one dispute, under its newest read."""
        disputed: dict[object, Offer] = {}
        for read in self.reads[1:]:
            if read.sticker.currency == self.offer.sticker.currency and not agree(self.offer, read):
                disputed.setdefault((read.sticker, read.shipping, read.evidence.grade), read)
        for read in disputed.values():
            yield Disagreement(self.offer, read, *dispute(read.evidence, self.confirmation(now) is not None))

    def statuses(self, now: datetime) -> Iterator[tuple[Offer, str]]:
        is_confirmed = self.confirmation(now) is not None
        for read in self.reads:
            is_verified = is_confirmed and read.evidence.grade == "E1" and agree(self.offer, read)
            yield read, "verified" if is_verified else "unverifiable"

    def is_disputed_by(self, read: Offer) -> bool:
        """On the price, or on the price with its shipping."""
        offer = self.offer
        mine, theirs = (one.shipping.cost if one.shipping else None for one in (offer, read))
        if not agree(offer, read):
            return True
        if not (mine and theirs and mine.currency == theirs.currency == offer.sticker.currency):
            return False
        return gap(offer.sticker.amount + mine.amount, read.sticker.amount + theirs.amount) > AGREE_WITHIN


def is_doubtful(read: Offer) -> bool:
    return fold(read.match_confidence or "") == "low"


def agree(one: Offer, other: Offer) -> bool:
    return (
        one.sticker.currency == other.sticker.currency
        and gap(one.sticker.amount, other.sticker.amount) <= AGREE_WITHIN
    )


def seller_tier(offer: Offer) -> Tier:
    """A shop's domain proves nothing: only a "sold by" that was read makes a seller first-party."""
    if offer.seller_tier and (offer.seller_tier != "L1" or _may_be_first_party(offer)):
        return offer.seller_tier
    retailer = retailer_named(offer.retailer)
    if retailer.tier and "|" in (offer.variant_key or ""):
        return "L4"
    if sells_itself(offer):
        return "L1"
    rating, count = offer.seller_rating or 0, offer.seller_ratings_count or 0
    return "L2" if rating >= LEAST_RATING and count >= LEAST_RATINGS else "L3"


def _may_be_first_party(offer: Offer) -> bool:
    """For one who says so: "Amazon.com Services LLC" and "Sony Official" may, and "Bob's Deals" may not."""
    seller = name_key(offer.seller_name or "")
    brand = (offer.variant_key or "").partition("|")[0] if "|" in (offer.variant_key or "") else ""
    names = (
        shop_key(offer.retailer),
        offer.retailer,
        brand,
        (offer.identity and offer.identity.brand) or "",
        "自营",
    )
    return bool(seller) and (sells_itself(offer) or any(key in seller for key in map(name_key, names) if key))


def sells_itself(offer: Offer) -> bool:
    if not offer.seller_name:
        return False
    shop, seller = shop_key(offer.retailer), shop_key(offer.seller_name)
    return seller in (shop, f"{shop}自营") or seller == "自营" or (seller, shop) == ("京东自营", "jd")


def with_sold_out(reads: Iterable[Offer], failed: Sequence[FailedRead]) -> Iterator[Offer]:
    """A page that was sold out and showed no price overrules the earlier reads of it."""
    gone: dict[str, list[FailedRead]] = {}
    for one in failed:
        if one.sold_out and one.evidence.grade in ("E1", None):
            gone.setdefault(shop_key(one.retailer), []).append(one)

    def marks(read: Offer | FailedRead) -> tuple[object, ...]:
        return read.variant_key, read.condition or "new", _seller(read), _page(read), _title(read)

    def overrules(one: FailedRead, read: Offer) -> bool:
        is_same = all(
            None in pair or pair[0] == pair[1] for pair in zip(marks(one), marks(read), strict=True)
        )
        return is_same and (one.evidence.read_at or NEVER) >= (read.evidence.read_at or NEVER)

    for read in reads:
        is_gone = any(overrules(one, read) for one in gone.get(shop_key(read.retailer), ()))
        yield replace(read, stock_state="out_of_stock") if is_gone else read


def unaffiliated(offer: Offer) -> Offer:
    url = offer.evidence.url
    clean = url and clean_link(url)
    return offer if clean == url else replace(offer, evidence=replace(offer.evidence, url=clean))


def gather(reads: Iterable[Offer], now: datetime) -> list[Listing]:
    """In an order that the input's does not affect."""
    groups = grouped(
        sorted(reads, key=_precedence),
        lambda read: (shop_key(read.retailer), read.variant_key, read.condition or "new", read.pack),
    )
    for key in (_seller, _storefront, _page, _title):
        groups = [part for group in groups for part in split(group, key)]
    listings = [
        _listing(part, now) for group in groups for part in split_by_price(group, lambda read: read.sticker)
    ]
    seen: dict[str, int] = {}
    for index, listing in enumerate(listings):
        seen[listing.id] = seen.get(listing.id, 0) + 1
        if seen[listing.id] > 1:
            listings[index] = replace(listing, id=f"{listing.id}-{seen[listing.id]}")
    return listings


def _precedence(read: Offer) -> tuple[object, ...]:
    """Of two reads at one moment, the less favourable counts."""
    return (
        *read.evidence.precedence,
        read.stock_state != "out_of_stock",
        -read.sticker.amount,
        _Content(read),
    )


class _Content:
    """Orders reads that tie on all else by what they say. Spelt out only then, since that is slow."""

    def __init__(self, read: Offer) -> None:
        self.read = read

    @cached_property
    def text(self) -> str:
        return repr(replace(self.read, evidence=replace(self.read.evidence, file=None, line=None)))

    def __lt__(self, other: "_Content") -> bool:
        if self.read.retailer != other.read.retailer:
            return self.read.retailer < other.read.retailer
        return self.text < other.text


def _seller(read: Offer | FailedRead) -> str | None:
    return shop_key(read.seller_name) if read.seller_name else None


def _storefront(read: Offer) -> str | None:
    """A shop's .com and .ca are two shops."""
    found = re.search(r"\.([a-z]{2,3})/?$", read.retailer.lower())
    return found[1] if found else None


def _title(read: Offer | FailedRead) -> str | None:
    """Without a key or a page, nothing else tells one shop's products apart."""
    is_known = read.variant_key or re.search(r"//[^/]+/.", read.evidence.url or "")
    return name_key(read.title) if read.title and not is_known and read.evidence.grade == "E1" else None


def _page(read: Offer | FailedRead) -> object:
    """An E1 read's address, without the tracking that differs from visit to visit."""
    if read.evidence.grade != "E1" or not read.evidence.url:
        return None
    try:
        url = urlsplit(read.evidence.url)
    except ValueError:
        return read.evidence.url
    path = url.path.partition("/ref=")[0].rstrip("/")
    query = tuple(
        sorted(pair for pair in parse_qsl(url.query) if _NAMES_A_LISTING.fullmatch(pair[0].lower()))
    )
    return (
        url.netloc.lower().removeprefix("www."),
        "/dp/" + path.partition("/dp/")[2] if "/dp/" in path else path,
        query,
    )


def _listing(reads: list[Offer], now: datetime) -> Listing:
    offer = reads[0]
    for older in (read for read in reads[1:] if read.evidence.grade == "E1"):
        is_current = older.evidence.is_fresh(now) or older.evidence.read_at == offer.evidence.read_at
        names = _INHERITED if is_current else _LASTING
        barred = {*offer.unread, *(() if older.sticker == offer.sticker else _OF_THE_PRICE)}
        barred |= set() if agree(offer, older) else {"shipping"}
        blanks = (name for name in names if getattr(offer, name) in (None, ()) and name not in barred)
        offer = replace(offer, **{name: getattr(older, name) for name in blanks})
    parts = (
        shop_key(offer.retailer),
        offer.variant_key,
        offer.condition,
        offer.pack,
        offer.seller_name,
        _page(offer),
        _title(offer),
    )
    return Listing(blake2s(repr(parts).encode(), digest_size=5).hexdigest(), offer, reads)
