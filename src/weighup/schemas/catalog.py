"""A catalog's products and feeds as replies show them, and the requests of `show` and `feeds`."""

from pydantic import Field

from weighup.products.catalog import Status, StockState
from weighup.products.relations import RelationKind
from weighup.schemas.common import Model, Note


class Priced(Model):
    price: str | None = None
    list_price: str | None = None
    currency: str | None = None
    currency_sign: str | None = Field(
        default=None, description="A shared sign, such as $, that nothing settled."
    )
    price_assumed: bool = Field(default=False, description="Its separator could be read two ways.")


class Terms(Priced):
    """What a variant costs now, and whether it can be had."""

    stock_state: StockState | None = None
    quantity: int | None = None
    stock_at: str | None = None
    status: Status = "active"


class SpecView(Model):
    name: str
    attribute: str
    kind: str
    raw: str
    value: float | None = Field(description="For dimensions, their volume.")
    unit: str | None
    assumed: bool


class VariantView(Terms):
    id: str
    name: str | None
    sku: str | None
    gtin: str | None
    mpn: str | None
    url: str | None
    image: str | None
    options: dict[str, str]
    sale_until: str | None
    specs: list[SpecView] = Field(description="Beyond those of its product.")


class ShowRequest(Model):
    id: str


class ShowResult(Terms):
    """The terms are those of `variant_id`: the variant asked for, else the cheapest that can be had."""

    id: str
    feed: str
    name: str
    brand: str | None
    categories: list[str]
    tags: list[str]
    description: str
    variant_id: str
    specs: list[SpecView]
    variants: list[VariantView]
    warnings: list[Note]


class FeedsRequest(Model):
    delete: str | None = None
    forget: str | None = Field(
        default=None, description="An address, or a feed, that is no longer to be refreshed."
    )
    reindex: bool = False


class FeedRow(Model):
    feed: str
    format: str
    products: int
    variants: int
    for_sale: int
    imported_at: str
    oldest_stock_at: str | None


class AddressRow(Model):
    url: str = Field(description="Without its password and query, which may hold a key.")
    feed: str | None
    replace: bool


class RelationRow(Model):
    kind: RelationKind
    name: str
    feed: str | None
    size: int = Field(description="Pairs, or orders.")
    imported_at: str


class FeedsResult(Model):
    feeds: list[FeedRow]
    relations: list[RelationRow]
    addresses: list[AddressRow]
    done: list[Note]
    warnings: list[Note]
