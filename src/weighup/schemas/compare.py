"""The request and result of `compare`. docs/output.md describes the result as JSON."""

from typing import Annotated, Literal

from pydantic import Field

from weighup.schemas.common import (
    AttributeChanges,
    ColumnReport,
    ExchangeRates,
    Model,
    Note,
    PageFile,
    TableFile,
)

Indicator = Literal["best", "good", "average", "below_average", "worst"]
PickType = Literal["best_overall", "best_value", "best_in_category", "budget_pick", "premium_pick"]
Level = Literal["clear", "likely", "close", "uncertain", "tie"]


class CompareRequest(Model):
    source: TableFile | None = Field(default=None, description="Without it, the products are the catalog's.")
    pages: list[PageFile] = Field(default=[], max_length=100)
    corrections: dict[str, str] = Field(default={}, description="Of cells, by 'PRODUCT:NAME'.")
    search: str | None = Field(default=None, max_length=10_000)
    limit: int = Field(
        default=20, ge=0, le=1000, description="How many matches of the search to compare; 0 for all."
    )
    product_ids: list[str] = []
    criteria: list[str] = []
    weights: dict[str, Annotated[float, Field(le=1e12)]] = {}
    preset: str | None = None
    directions: dict[str, Literal["higher", "lower"]] = {}
    attributes: dict[str, AttributeChanges] = {}
    bounds: dict[str, tuple[str, str]] = {}
    where: list[str] = []
    top: int | None = Field(
        default=None, ge=0, le=10**9, description="How many products to return; 0 for all."
    )
    prices: dict[str, str] = Field(
        default={}, description="By id, in place of the catalog's; empty for none."
    )
    names: dict[str, str] = Field(default={}, description="The same for names.")
    budget: str | None = None
    currency: str | None = None
    region: str | None = None
    rates: ExchangeRates = {}


class ProductRow(Model):
    product_id: str
    name: str
    label: str = Field(description="The name with whatever tells it from the others, as sentences use it.")
    brand: str | None
    price: str | None
    total_score: float | None
    rank: int
    incomplete: bool
    reason: Note | None = Field(description="Why it did not win.")


class CriterionColumn(Model):
    name: str
    label: str
    kind: str
    category: str
    group: str
    priority: str
    unit: str | None
    weight: float
    higher_is_better: bool | None
    scored: bool
    same_for_all: bool
    bounds: tuple[float, float] | None
    not_scored: Note | None


class MatrixCell(Model):
    raw_value: str | None
    normalized_value: float | None
    display_value: str
    score: float | None
    indicator: Indicator | None
    contribution: float | None = Field(description="The points that this cell adds to the total score.")
    assumed: bool = Field(description="The cell gave no unit, or its separator could be read two ways.")
    dimensions: tuple[float, ...] | None = Field(default=None, exclude_if=lambda value: value is None)


class MatrixMetadata(Model):
    as_of: str
    file: str
    format: str
    encoding: str | None
    separator: str | None
    sheet: str | None
    layout: str
    header_line: int | None
    products_read: int
    products_scored: int
    currency: str | None
    currency_sign: str | None = Field(description="A shared sign, such as $, that nothing settled.")
    rates: dict[str, str]
    budget: str | None
    preset: str | None
    where: list[str]


class ComparisonMatrix(Model):
    products: list[ProductRow]
    criteria: list[CriterionColumn]
    cells: list[list[MatrixCell]]
    metadata: MatrixMetadata


class Recommendation(Model):
    product_id: str
    product_name: str
    product_label: str
    type: PickType
    label: str
    category: str | None = Field(description="The criterion of a best_in_category.")
    price: str | None
    score: float
    highlights: list[str]
    considerations: list[str]


class Winner(Model):
    id: str
    name: str
    score: float | None
    tied_with: list[str]
    caveats: list[Note]


class WeightChange(Model):
    criterion: str
    weight: float
    threshold: float
    new_winner: str
    message: str


class PriceChange(Model):
    product_id: str
    price: str
    threshold: str
    new_winner: str
    message: str


class WinShare(Model):
    product_id: str
    label: str
    nearby_weights: float
    any_weights: float
    wins_on: str | None = Field(description="The criterion that weighs most when it wins.")


class Finding(Model):
    """Something about one product that bears on another."""

    product_id: str
    other_id: str
    message: str


class Confidence(Model):
    level: Level
    message: str
    margin: float | None
    runner_up: str | None
    weight_changes: list[WeightChange]
    price_changes: list[PriceChange]
    win_shares: list[WinShare]
    dominated: list[Finding]
    deciding_blanks: list[Finding]
    rank_reversals: list[Finding]
    fixed_bounds: list[str] = Field(description="Values for --bounds that hold the present scales still.")


class PriceTier(Model):
    low: str
    high: str
    count: int
    product_id: str
    product_label: str
    price: str
    score: float


class SetAside(Model):
    code: str
    message: str
    count: int
    product_ids: list[str] = Field(description="The first ten.")


class ProductSource(Model):
    """Which source answered for a product, and when it had its facts."""

    product_id: str
    variant_id: str
    source: Literal["product_catalog", "product_details_api", "cached_specifications"]
    feed: str | None
    snapshot_ts: str
    age_seconds: int


class PageSource(Model):
    """The page that a product was read from, and its row of the sheet that was made of the pages."""

    product_id: str
    file: str
    url: str | None
    gtin: str | None
    snapshot_ts: str
    status: str
    confidence: str | None
    cells: dict[str, str]


class CompareResult(Model):
    winner: Winner | None
    confidence: Confidence | None
    recommendations: list[Recommendation]
    comparison_matrix: ComparisonMatrix
    price_tiers: list[PriceTier]
    set_aside: list[SetAside]
    columns: list[ColumnReport]
    pages: list[PageSource] = []
    sources: list[ProductSource]
    not_checked: list[Note]
    warnings: list[Note]
