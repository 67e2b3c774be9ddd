"""What was read off a product page. None always means that the page did not say."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date, datetime
from decimal import Decimal
from typing import Literal, NamedTuple

from weighup.messages import Message
from weighup.products.offers import Condition, Shipping, Stock

Status = Literal["ok", "partial", "empty", "blocked"]
Kind = Literal["product", "bot_wall", "error_page", "search_page", "script_shell", "no_product", "unfetched"]
Confidence = Literal["high", "medium", "low"]
Source = Literal["reader", "page", "json-ld", "microdata", "open-graph", "state", "title", "address"]


class Candidate(NamedTuple):
    """A value that the page gave for a field, and what became of it."""

    field: str
    value: str
    origin: Source
    verdict: str  # chosen, agrees, differs, or what else it is: former, per_unit, neighbour...
    text: str = ""  # around it, where it was shown


class PageSpec(NamedTuple):
    name: str
    value: str
    origin: Literal["table", "list", "markup", "bullet", "title"]


@dataclass(frozen=True, slots=True)
class PageOffer:
    title: str | None = None
    brand: str | None = None
    sku: str | None = None
    gtin: str | None = None
    mpn: str | None = None
    options: Mapping[str, str] = field(default_factory=dict)
    url: str | None = None

    sticker: Decimal | None = None
    currency: str | None = None
    currency_sign: str | None = None  # what was written, where that does not settle the currency
    list_price: Decimal | None = None
    tax_included: bool | None = None
    coupon: str | None = None  # as claimed, and never taken off
    stock_state: Stock | None = None
    condition: Condition | None = None

    seller_name: str | None = None
    shipped_by: str | None = None
    seller_rating: Decimal | None = None  # percent
    seller_ratings_count: int | None = None
    shipping: Shipping | None = None
    ships_from: str | None = None
    ship_to: str | None = None  # the place that the page's shipping and delivery are for
    delivery_date: date | None = None
    return_days: int | None = None
    warranty_months: float | None = None
    rating: float | None = None  # out of five
    reviews_count: int | None = None

    membership: str | None = None  # that the sticker needs
    regular_price: Decimal | None = None  # without it


@dataclass(frozen=True, slots=True)
class Page:
    """`ok` has a price that nothing casts doubt on; `partial`, a product without one."""

    status: Status
    kind: Kind
    url: str | None
    read_at: datetime
    encoding: str
    shop: str | None = None
    reader: str | None = None  # the shop's or platform's own, beside the general one
    confidence: Confidence | None = None  # in the price
    offer: PageOffer | None = None
    offers: Sequence[PageOffer] = ()  # one for each variant, or the offer alone
    specs: Sequence[PageSpec] = ()
    candidates: Sequence[Candidate] = ()
    warnings: Sequence[Message] = ()
