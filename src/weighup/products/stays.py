"""A hotel's rate as it was quoted once, and the stay that is wanted. None always means "not said"."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date, time, timedelta
from functools import cache, lru_cache
from typing import Literal
from urllib.parse import quote

from weighup import data
from weighup.products.evidence import Evidence, Grade
from weighup.products.offers import Coupon, Percent, Tier
from weighup.products.retailers import shop_key
from weighup.values.links import clean_link, parts_of
from weighup.values.money import Money
from weighup.values.text import any_phrase, fold, name_words

Policy = Literal["free", "partial", "none"]  # what cancelling gives back
PriceBasis = Literal["total", "nightly", "price"]  # a bare price may be either, and says nothing of tax
USUAL_ADULTS = 2


@dataclass(frozen=True, slots=True)
class Charge:
    kind: str  # tax, parking, resort_fee, city_tax, cleaning_fee, due_at_hotel or fees
    amount: Money | Percent | None  # None where there is one, but not how much
    per_night: bool | None = None
    per_person: bool = False
    plus_tax: bool = False
    is_included: bool = False  # in the price
    column: str | None = None  # its header, where that is no known field
    taken_from: str | None = None  # where it is not the quote's own


@dataclass(frozen=True, slots=True)
class Cancellation:
    """Its deadline is in the hotel's own time."""

    policy: Policy | None = None
    last_day: date | None = None
    last_time: time | None = None
    text: str | None = None


@dataclass(frozen=True, slots=True)
class Dates:
    check_in: date | None = None
    nights: int | None = None

    @property
    def check_out(self) -> date | None:
        return self.check_in + timedelta(self.nights) if self.check_in and self.nights else None


@dataclass(frozen=True, slots=True)
class Quote:
    hotel: str
    channel: str
    evidence: Evidence
    price: Money
    basis: PriceBasis
    per_person: bool = False
    is_floor: bool = False  # a "from" price, or the lower of two
    nightly: Money | None = None  # beside a total, which it may explain
    subtotal: Money | None = None  # likewise
    currency_assumed: bool = False
    taxes: tuple[Charge, ...] = ()
    tax_included: bool | None = None
    charges: tuple[Charge, ...] = ()  # several for parking are alternatives
    fees_included: bool | None = None
    discounts: tuple[Coupon, ...] = ()
    deposit: Money | None = None
    note: str | None = None  # one that speaks of a charge

    dates: Dates = Dates()
    adults: int | None = None
    rooms: int | None = None
    room: str | None = None
    bed: str | None = None
    board: str | None = None
    cancellation: Cancellation = Cancellation()
    city: str | None = None
    rating: str | None = None
    tier: Tier | None = None
    is_sold_out: bool = False
    is_unchecked: bool = False  # read from a summary, and not yet confirmed by the person
    unread: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class FeeRow:
    """What a hotel charges whoever books it."""

    hotel: str
    charges: tuple[Charge, ...]
    file: str
    source: str


@dataclass(frozen=True, slots=True)
class Stay:
    place: str | None = None
    dates: Dates = Dates()
    adults: int | None = None
    rooms: int | None = None
    has_car: bool = True
    refundable_only: bool = False
    firm_dates: bool = False
    allowed: frozenset[str] = frozenset()


@dataclass(frozen=True, slots=True)
class Channel:
    key: str
    name: str | None = None
    tier: Tier = "L3"
    grade: Grade = "E1"
    search: str | None = None

    def search_link(self, place: str, stay: Stay) -> str | None:
        adults, rooms = stay.adults or USUAL_ADULTS * (stay.rooms or 1), stay.rooms or 1
        if not (self.search and stay.dates.check_out):
            return None
        return self.search.format(
            place=quote(place, safe=""),
            check_in=stay.dates.check_in,
            check_out=stay.dates.check_out,
            adults=adults,
            adults_per_room=-(-adults // rooms),
            rooms=rooms,
        )


@cache
def channels() -> dict[str, Channel]:
    rows = data.load("stay")["channels"]
    return {
        key: Channel(key, **{name: row[name] for name in row.keys() - {"names"}}) for key, row in rows.items()
    }


def _names(key: str) -> tuple[str, ...]:
    return data.items(data.load("stay")["channels"][key]["names"])


def _is_called(name: str, channel: Channel) -> bool:
    return shop_key(name) in map(shop_key, _names(channel.key))


def is_channel(name: str) -> bool:
    """One that sells many hotels, or the hotel itself. A brand's name is as likely a hotel's."""
    return any(
        _is_called(name, one) for one in channels().values() if one.tier != "L1" or one.key == "direct"
    )


@lru_cache(maxsize=4096)
def channel_named(name: str) -> Channel:
    """The least trusted word counts: "Booking via Google" is Google's."""

    def is_within(channel: Channel) -> bool:
        # A brand's name inside a longer one proves nothing: anyone can call a site "Hilton deals".
        counts = channel.tier != "L1" or "direct" in name_words(name)
        return counts and any_phrase(_names(channel.key)).search(fold(name)) is not None

    own = shop_key(name)
    found = [one for one in channels().values() if _is_called(name, one) or is_within(one)]
    worst = max(found, key=lambda one: one.tier, default=Channel(own))
    return worst if worst.name or worst.key == "direct" else Channel(own, None, worst.tier, worst.grade)


def tier_of(quote: Quote) -> Tier:
    """A hotel's own name as the channel is its own site. A claimed tier cannot raise a known channel's."""
    known = channel_named(quote.channel)
    usual: Tier = "L1" if hotel_words(quote.channel) == hotel_words(quote.hotel) else known.tier
    return max(usual, quote.tier) if quote.tier and usual > "L3" else quote.tier or usual


@lru_cache(maxsize=65536)
def hotel_words(name: str) -> tuple[str, ...]:
    """
    >>> hotel_words("The Venetian Hotel & Casino"), hotel_words("Harrah's")
    (('venetian',), ('harrahs',))
    """
    words = name_words(re.sub("['’]", "", name.lower()))
    generic = data.items(data.load("stay")["words"]["generic"])
    return tuple(one for one in words if one not in generic) or tuple(words) or (name,)


def booking_link(url: str) -> str:
    """Without the session, the affiliate and anything personal."""
    if not (parts := parts_of(url := clean_link(url))):
        return url
    private = re.compile(data.load("stay")["links"]["private"])
    kept = (
        one
        for one in re.split("[&;]", parts.query)
        if one and not private.fullmatch(one.partition("=")[0].lower())
    )
    return parts._replace(query="&".join(kept)).geturl()


def amounts_in(quote: Quote) -> Iterator[Money]:
    terms = (one for coupon in quote.discounts for one in (coupon.saving, coupon.minimum, coupon.cap))
    amounts = (quote.price, *(one.amount for one in (*quote.taxes, *quote.charges)), *terms)
    return (one for one in amounts if isinstance(one, Money))
