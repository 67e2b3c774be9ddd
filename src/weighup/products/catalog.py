"""What a catalog holds. Price, stock and options belong to the variant."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from decimal import ROUND_HALF_UP, Decimal
from functools import cache
from typing import Literal, NamedTuple

from weighup.values.money import SHARED_SIGNS, Money, minor_digits
from weighup.values.numbers import show_number
from weighup.values.units import UNITS, show_quantity

# Stored beside each product's raw specs. Raise it when the parser reads any text differently.
PARSER_VERSION = 1

Status = Literal["active", "draft", "retired"]
StockState = Literal["in_stock", "low_stock", "out_of_stock", "preorder", "backorder"]
# The currency of an update's bare figure, until its variant is found. It keeps the digits of any currency.
AS_STORED = "?"
IN_STOCK = ("in_stock", "low_stock")


class SpecColumn(NamedTuple):
    """What the specs of many products share."""

    name: str  # as the feed writes it; empty for a spec taken out of another, or out of a product's name
    attribute: str
    kind: str = "text"
    unit: str | None = None  # of the values
    written: str | None = None  # the unit of the raw text
    assumed: bool = False

    @property
    def is_worded(self) -> bool:
        """Known by its text rather than by a figure."""
        return self.kind in ("text", "ordered", "resolution")

    def figure(self, value: float) -> str:
        if self.kind == "flag":
            return "yes" if value else "no"
        if self.unit not in UNITS:
            return show_number(value, 6)
        return show_quantity(
            value, UNITS[self.unit], None if self.kind == "box" else UNITS.get(self.written or "")
        )

    def show(self, raw: str, value: float | None) -> str:
        return raw if value is None or self.is_worded or self.kind == "box" else self.figure(value)


class StoredSpec(NamedTuple):
    column: SpecColumn
    raw: str
    value: float | None = None


class Pricing(NamedTuple):
    """Amounts are in minor units, and times in seconds since 1970."""

    regular: int | None = None
    currency: str | None = None  # an ISO code, or a shared sign that nothing settled
    sale: int | None = None
    former: int | None = None  # the price that the shop strikes through
    sale_from: int | None = None
    sale_until: int | None = None
    doubtful: bool = False

    def is_on_sale(self, now: int) -> bool:
        is_lower = self.sale is not None and (self.regular is None or self.sale < self.regular)
        return is_lower and (self.sale_from or 0) <= now < (self.sale_until or now + 1)

    def due(self, now: int) -> int | None:
        return self.sale if self.is_on_sale(now) else self.regular

    def was(self, now: int) -> int | None:
        higher = (self.regular if self.is_on_sale(now) else None) or self.former
        return higher if higher and higher > (self.due(now) or higher) else None

    def renamed(self, currency: str | None) -> "Pricing":
        """The same figures, in a currency that may have another minor unit."""
        shift = digits_of(currency) - digits_of(self.currency)
        regular, sale, former = (
            amount and int(Decimal(amount).scaleb(shift).to_integral_value(ROUND_HALF_UP))
            for amount in (self.regular, self.sale, self.former)
        )
        return self._replace(regular=regular, sale=sale, former=former, currency=currency)

    def money(self, amount: int | None) -> Money | None:
        if amount is None:
            return None
        figure = Decimal(amount).scaleb(-digits_of(self.currency))
        is_sign = self.currency in SHARED_SIGNS
        return Money(figure, None, self.currency) if is_sign else Money(figure, self.currency)


class Stock(NamedTuple):
    state: StockState | None = None
    quantity: int | None = None
    at: int | None = None


@dataclass(frozen=True, slots=True)
class Variant:
    id: str
    name: str | None = None  # where it is not the product's
    sku: str | None = None
    gtin: str | None = None
    mpn: str | None = None
    alias: str | None = None  # another id that the shop knows it by
    url: str | None = None
    image: str | None = None
    options: Mapping[str, str] = field(default_factory=dict)
    specs: tuple[StoredSpec, ...] = ()  # beyond its product's, and with its options among them
    private: Mapping[str, str] = field(default_factory=dict)  # cost and margin: never shown or searched
    pricing: Pricing = field(default_factory=Pricing)
    stock: Stock = field(default_factory=Stock)
    status: Status = "active"

    @property
    def codes(self) -> Iterator[str]:
        return filter(None, (self.id, self.sku, self.gtin, self.mpn, self.alias))


@dataclass(frozen=True, slots=True)
class CatalogProduct:
    feed: str
    id: str
    name: str
    variants: tuple[Variant, ...]
    brand: str | None = None
    categories: tuple[str, ...] = ()  # paths, as "Clothing > Hoodies"
    tags: tuple[str, ...] = ()
    description: str = ""
    alias: str | None = None
    specs: tuple[StoredSpec, ...] = ()  # those that all its variants share
    parser: int = PARSER_VERSION

    @property
    def key(self) -> str:
        return f"{self.feed}:{self.id}"

    @property
    def status(self) -> Status:
        statuses = {variant.status for variant in self.variants}
        return "active" if "active" in statuses else "draft" if "draft" in statuses else "retired"

    def offered(self, now: int) -> list[Variant]:
        """Its variants, with the one first that a shopper would be shown: for sale, in stock, cheapest."""

        def appeal(variant: Variant) -> tuple[bool, bool, bool, float]:
            state = variant.stock.state
            price = variant.pricing.due(now) or float("inf")
            return variant.status != "active", state == "out_of_stock", state not in IN_STOCK, price

        return sorted(self.variants, key=appeal) if self.variants[1:] else [*self.variants]

    def with_variants(self, variants: list[Variant]) -> "CatalogProduct":
        return replace(self, variants=tuple(variants))


@dataclass(frozen=True, slots=True)
class Feed:
    name: str
    format: str
    imported_at: int
    currency: str | None = None  # as the user named it, which later imports keep
    origin: str | None = None  # a digest of the file's path or address, to tell namesakes apart


@dataclass(frozen=True, slots=True)
class Subscription:
    """An address that `import --refresh` reloads, and the request that it was first imported with."""

    url: str
    feed: str | None  # None for a file of stock or prices whose ids may be of any feed
    options: Mapping[str, object]
    is_update: bool = False


class CachedSpecs(NamedTuple):
    """What the product-details API last said of an id."""

    id: str
    reply: str
    fetched_at: int


@cache
def digits_of(currency: str | None) -> int:
    if currency == AS_STORED:
        return 4
    return minor_digits(None if currency in SHARED_SIGNS else currency)


def gtin_key(code: str) -> str | None:
    """One form for a UPC and the EAN that is the same with a zero in front."""
    return code.zfill(14) if 8 <= len(code) <= 14 and code.isascii() and code.isdecimal() else None
