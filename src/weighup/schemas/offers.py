"""The request and result of `offers`. docs/offers.md describes the result as JSON."""

from decimal import Decimal
from typing import Annotated, Literal

from pydantic import ConfigDict, Field

from weighup.products.sources import DepthName, Status
from weighup.schemas.common import ExchangeRates, Model, Note, PageFile, TableFile
from weighup.schemas.rates import RatesFile
from weighup.schemas.report import (
    Check,
    Conversion,
    CostLine,
    DisagreementRow,
    GapRow,
    Percentage,
    SourceRow,
    Step,
)
from weighup.schemas.sources import LogLine


class BuyerTerms(Model):
    """What a buyer accepts, and their own word on what offers leave out."""

    ship_to: str | None = None
    conditions: list[Literal["new", "refurb", "used"]] = []
    need_by: str | None = None
    min_rating: Annotated[Decimal, Field(ge=0, le=100)] | None = None
    min_ratings_count: int | None = Field(default=None, ge=0)
    allow: list[Literal["L4", "L5", "preorder"]] = []
    authorised_only: bool = False
    memberships: list[str] = []
    category: str | None = None
    tax_rate: Percentage | None = None
    duty_rate: Percentage | None = None
    rates: ExchangeRates = {}
    rates_file: RatesFile | None = None


class Build(Model):
    """One configuration of a product, in words."""

    capacities: str = Field(default="", description="Its memory, storage and screen size.")
    processor: str = ""
    specs: str = ""


class Sought(Model):
    """What tells the offers for a product from those for its parts, and for others of its name."""

    kind: str = Field(default="", description="Words that a title may add to the name, such as laptop.")
    bare_name: str = Field(default="", description="Without the brand.")
    build: Build = Build()
    namesakes: list[Build] = []
    price: Decimal | None = None
    price_currency: str | None = None
    own: list[str] = Field(default=[], description="The files and addresses that are known to be of it.")


class OffersRequest(BuyerTerms):
    files: list[TableFile] = []
    pages: list[PageFile] = Field(default=[], max_length=1000)
    query: str | None = Field(default=None, max_length=300, description="What to search the sources for.")
    addresses: list[str] = Field(default=[], max_length=50, description="Product pages to fetch.")
    shops: list[str] = Field(default=[], max_length=12, description="Further shops to search, by address.")
    sources: list[str] = Field(default=[], description="Search only these.")
    depth: DepthName | None = None
    verify: bool = Field(
        default=False, description="Fetch the addresses in the files, as a search also does."
    )
    cart_test: bool = False
    coupons: list[str] = Field(default=[], max_length=50, description="CODE or SHOP=CODE, for the cart test.")

    product: str | None = None
    sought: Sought | None = Field(default=None, description="Where the files also offer other products.")
    variant: str | None = None
    quantity: int = Field(default=1, ge=1, le=1_000_000)
    budget: str | None = None

    min_warranty: str | None = None
    min_returns: str | None = None
    accounts: list[str] = []

    shipping: dict[str, str] = Field(default={}, description="By shop or by offer id.")
    arrives: dict[str, str] = Field(default={}, description="A delivery date that an offer lacks, by shop.")
    history: TableFile | None = None
    save: bool = True
    top: int = Field(default=20, ge=0, le=10**9, description="How many entries each list holds; 0 for all.")

    @property
    def is_live(self) -> bool:
        return self.query is not None or bool(self.addresses) or self.verify or self.cart_test


class PlannedSource(Model):
    key: str
    name: str
    role: Literal["searched", "reserve", "needs_person", "missing"]
    evidence_grade: str
    channel: str | None
    search_url: str | None
    message: str | None


class PlanView(Model):
    product: str | None
    domains: list[str]
    channel_classes: list[str]
    depth: DepthName
    depth_reason: str
    max_sources: int
    max_rounds: int
    max_verifiers: int
    sources: list[PlannedSource]


class SearchRow(Model):
    source: str
    name: str
    status: Status
    queries: list[str]
    pages: int
    items: int = Field(description="The distinct results seen.")
    offers: int
    message: str | None


class OfferRow(Model):
    """What is known of an offer, ranked or not. `sticker` is for one, in `sticker_currency`."""

    id: str
    retailer: str
    title: str | None
    options: dict[str, str] = Field(description="Of the variant that was priced, as the shop names them.")
    variant_key: str | None
    condition: str | None
    sticker: str
    sticker_currency: str | None
    stock_state: str | None
    seller_name: str | None
    seller_tier: str
    evidence_grade: str | None
    snapshot_ts: str | None
    origin: str
    source_url: str | None


class RankedOffer(OfferRow):
    rank: int
    currency: str
    goods: str
    coupon: str
    shipping: str | None
    duty: str | None
    fees: str | None
    tax: str | None
    cashback: str
    checkout_total: str | None
    landed_cost: str | None
    unit_price: str | None
    unit: str | None
    delivery_date: str | None
    reads: int
    confirmed: bool
    flags: list[str]
    lines: list[CostLine]
    fx: Conversion | None


class SetAsideOffer(OfferRow):
    reason: str
    message: str


class BuyIntent(Model):
    product: str | None
    variant: str | None
    conditions: list[str]
    condition_assumed: bool
    quantity: int
    ship_to: str
    ship_to_name: str
    budget: str | None
    need_by: str | None
    min_rating: float
    min_ratings_count: int
    allow: list[str]
    authorised_only: bool
    min_warranty_months: float | None
    min_return_days: int | None
    memberships: list[str]
    accounts: list[str]


class ReportHeader(Model):
    as_of: str
    snapshot_ts: str | None = Field(description="The newest read.")
    depth: Literal["handed_in", "quick", "standard", "deep"]
    currency: str
    ranked_by: Literal["landed_cost", "unit_price"]
    reads: int
    offers: int
    ranked: int
    set_aside: dict[str, int] = Field(description="A count for each reason.")
    fallbacks: list[Note]


class PricePoint(Model):
    ts: str
    price: str


class PriceHistory(Model):
    model_config = ConfigDict(serialize_by_alias=True)

    currency: str | None
    price: str
    low_90: str | None = Field(serialization_alias="90d_low")
    high_90: str | None = Field(serialization_alias="90d_high")
    low_365: str = Field(serialization_alias="365d_low")
    low_date: str | None
    new_low: bool
    now_vs_low: str
    verdict: Literal["buy", "fair", "wait"]
    rule: str
    confidence: Literal["high", "medium", "low"]
    reads: int
    points: list[PricePoint] = Field(description="The lowest of each day.")
    suspect: list[PricePoint]
    sources: list[str]


class CouponRow(Model):
    retailer: str
    offer_id: str
    code: str
    status: str
    applied: bool
    savings: str | None
    source: str | None
    message: str


class OffersResult(Model):
    winner: RankedOffer | None
    leader: RankedOffer | None
    next_steps: list[Step]
    header: ReportHeader
    intent: BuyIntent
    ranking: list[RankedOffer]
    but_actually: list[str]
    set_aside: list[SetAsideOffer]
    history: PriceHistory | None
    coupons: list[CouponRow]
    risks: list[Note]
    disagreements: list[DisagreementRow]
    coverage_gaps: list[GapRow]
    sources: list[SourceRow]
    self_check: list[Check]
    plan: PlanView | None = None
    searches: list[SearchRow] = []
    unlogged: list[LogLine] = Field(default=[], description="What could not be written to the log.")
    columns: dict[str, str | None] = Field(description="The field that each header was read as.")
    warnings: list[Note]
