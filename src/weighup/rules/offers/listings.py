"""Reads of one offer make one listing, at the newest E1 price. Prices are never averaged."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, fields, replace
from datetime import UTC, datetime
from hashlib import blake2s
from urllib.parse import parse_qsl, urlsplit

from weighup.products.evidence import AGREE_WITHIN, are_separate, gap
from weighup.products.offers import Offer, Tier
from weighup.products.retailers import retailer_named, shop_key
from weighup.rules.offers.intent import LEAST_RATING, LEAST_RATINGS

_NEVER = datetime.min.replace(tzinfo=UTC)
# These go with one price, and do not carry over from a read at another.
_OF_THE_PRICE = ("tax", "tax_estimate", "duty", "cashback", "coupons")
_INHERITED = [field.name for field in fields(Offer) if field.default is None or field.name == "coupons"]
_NAMES_A_LISTING = ("variant", "id", "sku", "skuid", "item", "itemid", "pid", "goods_id", "smid", "seller")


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
        if first.evidence.grade != "E1" or not first.evidence.is_fresh(now):
            return None
        return next(
            (
                read
                for read in others
                if read.evidence.is_fresh(now) and are_separate(first.evidence, read.evidence)
                if agree(first, read) and read.stock_state != "out_of_stock"
            ),
            None,
        )


def agree(one: Offer, other: Offer) -> bool:
    return (
        one.sticker.currency == other.sticker.currency
        and gap(one.sticker.amount, other.sticker.amount) <= AGREE_WITHIN
    )


def seller_tier(offer: Offer) -> Tier:
    """A shop's domain proves nothing: only a "sold by" that was read makes a seller first-party."""
    if offer.seller_tier:
        return "L3" if offer.seller_tier == "L1" and not offer.seller_name else offer.seller_tier
    retailer = retailer_named(offer.retailer)
    if retailer.tier and "|" in (offer.variant_key or ""):
        return "L4"
    if sells_itself(offer):
        return "L1"
    is_rated = (offer.seller_rating or 0) >= LEAST_RATING and (
        offer.seller_ratings_count or 0
    ) >= LEAST_RATINGS
    return "L2" if is_rated else "L3"


def sells_itself(offer: Offer) -> bool:
    if not offer.seller_name:
        return False
    shop, seller = shop_key(offer.retailer), shop_key(offer.seller_name)
    return seller in (shop, f"{shop}自营") or seller == "自营" or (seller, shop) == ("京东自营", "jd")


def gather(reads: Iterable[Offer]) -> list[Listing]:
    """In an order that the input's does not affect."""
    reads = sorted(reads, key=_precedence)
    groups = _by(
        reads, lambda read: (shop_key(read.retailer), read.variant_key, read.condition or "new", read.pack)
    )
    listings: list[Listing] = []
    for group in groups:
        for by_seller in _split(group, lambda read: read.seller_name and shop_key(read.seller_name)):
            for by_page in _split(by_seller, _page):
                # Two prices with no time between them cannot be an earlier and a later one.
                listings += map(
                    _listing,
                    _split(
                        by_page,
                        lambda read: (
                            None if read.evidence.read_at or read.evidence.grade != "E1" else read.sticker
                        ),
                    ),
                )
    seen: dict[str, int] = {}
    for index, listing in enumerate(listings):
        seen[listing.id] = seen.get(listing.id, 0) + 1
        if seen[listing.id] > 1:
            listings[index] = replace(listing, id=f"{listing.id}-{seen[listing.id]}")
    return listings


def _precedence(read: Offer) -> tuple[object, ...]:
    """Of two reads at one moment, the less favourable counts."""
    evidence = read.evidence
    age = _NEVER - (evidence.read_at or _NEVER)
    return (
        evidence.grade or "E4",
        age,
        read.stock_state != "out_of_stock",
        -read.sticker.amount,
        _Content(read),
    )


class _Content:
    """Orders reads that tie on all else by what they say. Spelt out only then, since that is slow."""

    def __init__(self, read: Offer) -> None:
        self.read = read

    def __lt__(self, other: "_Content") -> bool:
        if self.read.retailer != other.read.retailer:
            return self.read.retailer < other.read.retailer
        one, two = (
            repr(replace(read, evidence=replace(read.evidence, file=None, line=None)))
            for read in (self.read, other.read)
        )
        return one < two


def _by(reads: Iterable[Offer], key: Callable[[Offer], object]) -> list[list[Offer]]:
    groups: dict[object, list[Offer]] = {}
    for read in reads:
        groups.setdefault(key(read), []).append(read)
    return list(groups.values())


def _split(reads: list[Offer], key: Callable[[Offer], object]) -> Iterator[list[Offer]]:
    """Apart by `key`. A read that does not say joins the others, if they leave no doubt which it is."""
    if len(reads) == 1 or len({key(read) for read in reads} - {None}) <= 1:
        yield reads
    else:
        yield from _by(reads, key)


def _page(read: Offer) -> object:
    """An E1 read's address, without the tracking that differs from visit to visit."""
    if read.evidence.grade != "E1" or not read.evidence.url:
        return None
    try:
        url = urlsplit(read.evidence.url)
    except ValueError:
        return read.evidence.url
    path = url.path.partition("/ref=")[0].rstrip("/")
    query = tuple(sorted(pair for pair in parse_qsl(url.query) if pair[0].lower() in _NAMES_A_LISTING))
    return (
        url.netloc.lower().removeprefix("www."),
        "/dp/" + path.partition("/dp/")[2] if "/dp/" in path else path,
        query,
    )


def _listing(reads: list[Offer]) -> Listing:
    offer = reads[0]
    for older in reads[1:]:
        if older.evidence.grade == "E1":
            blanks = (
                name for name in _INHERITED if getattr(offer, name) in (None, ()) and name not in offer.unread
            )
            same_price = older.sticker == offer.sticker
            offer = replace(
                offer,
                **{name: getattr(older, name) for name in blanks if same_price or name not in _OF_THE_PRICE},
            )
    parts = (
        shop_key(offer.retailer),
        offer.variant_key,
        offer.condition,
        offer.pack,
        offer.seller_name,
        _page(offer),
    )
    return Listing(blake2s(repr(parts).encode(), digest_size=5).hexdigest(), offer, reads)
