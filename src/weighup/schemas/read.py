"""The request and result of `read`. docs/pages.md describes the result as JSON."""

from pydantic import Field

from weighup.products.pages import Confidence, Kind, Source, Status
from weighup.schemas.common import Model, Note, PageFile


class ReadRequest(Model):
    page: PageFile


class ShippingView(Model):
    cost: str | None = Field(description="Null where only the threshold for free shipping is known.")
    free_over: str | None
    currency: str | None


class OfferView(Model):
    """Null always means that the page did not say."""

    title: str | None
    brand: str | None
    sku: str | None
    gtin: str | None
    mpn: str | None
    options: dict[str, str]
    url: str | None
    sticker: str | None
    currency: str | None
    currency_sign: str | None = Field(
        description="What was written, where that does not settle the currency."
    )
    list_price: str | None
    tax_included: bool | None
    coupon: str | None = Field(description="As the page claims it. It is not taken off the price.")
    stock_state: str | None
    condition: str | None
    seller_name: str | None
    shipped_by: str | None
    seller_tier: str
    seller_rating: float | None = Field(description="In percent.")
    seller_ratings_count: int | None
    shipping: ShippingView | None
    ships_from: str | None
    ship_to: str | None = Field(description="The place that the page's shipping and delivery are for.")
    delivery_date: str | None
    return_days: int | None
    warranty_months: float | None
    rating: float | None = Field(description="Out of five.")
    reviews_count: int | None
    membership: str | None = Field(description="That the sticker needs.")
    regular_price: str | None = Field(description="What it costs without that membership.")


class PageSpecView(Model):
    name: str
    value: str
    origin: str


class CandidateView(Model):
    field: str
    value: str
    origin: Source
    verdict: str = Field(description="chosen, agrees, differs, doubtful, or what else the amount is.")
    text: str


class ReadResult(Model):
    file: str
    status: Status
    kind: Kind
    url: str | None
    retailer: str | None
    reader: str | None = Field(description="The shop's or platform's own, beside the general one.")
    snapshot_ts: str
    encoding: str
    confidence: Confidence | None = Field(description="In the price.")
    offer: OfferView | None
    offers: list[OfferView] = Field(description="One for each variant, or the offer alone.")
    specs: list[PageSpecView]
    candidates: list[CandidateView]
    warnings: list[Note]
