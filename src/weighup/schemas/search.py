"""The request and result of `search`."""

from pydantic import Field

from weighup.schemas.catalog import Terms
from weighup.schemas.common import ExchangeRates, Model, Note


class SearchRequest(Model):
    term: str = Field(default="", max_length=10_000)
    where: list[str] = []
    in_stock: bool = False
    feed: str | None = None
    all: bool = Field(default=False, description="Drafts and retired products too.")
    sort: str | None = Field(
        default=None, description="relevance, or a figure: price, -price, weight, -rating."
    )
    facets: list[str] = []
    limit: int = Field(default=10, ge=1, le=1000)
    page: int = Field(default=1, ge=1)
    currency: str | None = None
    rates: ExchangeRates = {}


class Hit(Terms):
    """A product, on the terms of the variant that matched best."""

    id: str
    feed: str
    name: str
    brand: str | None = None
    category: str | None = None
    description: str = Field(description="Its first 300 characters.")
    url: str | None = None
    variant_id: str
    options: dict[str, str] = {}
    variants: int = 1
    specs: dict[str, str] = Field(default={}, description="Those that the search filters or sorts by.")


class FacetValue(Model):
    value: str
    count: int
    where: str = Field(description="The condition that keeps just these.")


class Facet(Model):
    name: str
    values: list[FacetValue]


class Correction(Model):
    typed: str
    searched: str


class SearchResult(Model):
    term: str
    total: int = Field(description="Of products, not variants.")
    total_is_exact: bool = True
    partial: bool = Field(default=False, description="No product has every word.")
    page: int
    limit: int
    results: list[Hit]
    facets: list[Facet] = []
    corrections: list[Correction] = []
    where: list[str] = []
    warnings: list[Note] = []


class FoundProduct(Model):
    productID: str
    productName: str
    productDescription: str
    productPrice: str | None = Field(description="With its currency's sign, as in $1,349.00.")
    currency: str | None
    stock_state: str | None
    feed: str


class SearchError(Model):
    status: bool = Field(description="Nothing was found.")
    message: str | None


class ProductList(Model):
    """A search's result in the shape of the `search_product` contract."""

    data: list[FoundProduct]
    error: SearchError
    total: int
    page: int
    partial: bool = Field(description="No product has every word.")
    corrections: list[Correction]
    warnings: list[Note]
