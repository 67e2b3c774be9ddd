"""The request and result of `buy`. docs/buy.md describes the result as JSON."""

from typing import Annotated, Literal

from pydantic import Field

from weighup.products.sources import DepthName
from weighup.schemas.common import AttributeChanges, Model, Note, PageFile, TableFile
from weighup.schemas.compare import Level
from weighup.schemas.offers import BuyerTerms, RankedOffer
from weighup.schemas.recommend import Question, Understood
from weighup.schemas.report import Step

PriceStanding = Literal["confirmed", "unconfirmed", "floor", "doubtful", "listed", "unknown"]


class BuyRequest(BuyerTerms):
    need: str = Field(
        default="", max_length=1000, description='In words: "light laptop, 16 GB, under $1,000".'
    )
    source: TableFile | None = Field(
        default=None, description="A spec sheet. Without it or pages, the catalog."
    )
    pages: list[PageFile] = Field(
        default=[], max_length=100, description="Each is a product, and an offer for it."
    )
    where: list[str] = Field(
        default=[], max_length=20, description="Further conditions, such as 'weight < 3 lb'."
    )
    budget: str | None = Field(default=None, max_length=100, description="The most to pay, delivered.")
    currency: str | None = Field(default=None, description="Of the sheet's prices that name none.")
    weights: dict[str, Annotated[float, Field(le=1e12)]] = {}
    preset: str | None = None
    attributes: dict[str, AttributeChanges] = {}
    bounds: dict[str, tuple[str, str]] = {}
    finalists: int = Field(default=3, ge=1, le=10, description="How many products to price.")

    offer_files: list[TableFile] = Field(
        default=[], description="Offers for any of them, each with its product's name."
    )
    offer_pages: list[PageFile] = Field(default=[], max_length=1000)
    search: bool = Field(default=True, description="Search shops for each finalist, unless offline.")
    shops: list[str] = Field(default=[], max_length=12, description="Further shops to search, by address.")
    sources: list[str] = Field(default=[], description="Search only these.")
    depth: DepthName = "quick"
    cart_test: bool = False
    shipping: dict[str, str] = Field(default={}, description="By shop.")
    arrives: dict[str, str] = Field(default={}, description="A delivery date that an offer lacks, by shop.")

    @property
    def is_own(self) -> bool:
        """Whether it brings its own products to choose among."""
        return bool(self.source or self.pages)


class Finalist(Model):
    product_id: str
    name: str
    rank: int | None = Field(description="Among those that were compared at what they cost.")
    score: float | None
    price: str | None
    price_currency: str | None
    landed_cost: str | None
    at_least: str | None
    offer: RankedOffer | None = Field(description="Its cheapest.")
    reason: Note | None = Field(description="Why it is not the verdict.")


class Verdict(Model):
    product_id: str
    name: str
    retailer: str | None
    listed_as: str | None = Field(description="The shop's own title.")
    source_url: str | None
    landed_cost: str | None = Field(description="Null if no offer is known, or a line of it is not.")
    at_least: str | None
    price_standing: PriceStanding
    level: Level | None = Field(description="How sure the choice of product is; null if it had no rival.")
    how_sure: str
    highlights: list[str]
    considerations: list[str]


class BuyResult(Model):
    message: str
    verdict: Verdict | None
    question: Question | None = Field(description="For the buyer, where nothing meets the need.")
    next_steps: list[Step]
    currency: str
    ship_to: str
    ship_to_name: str
    budget: str | None
    conditions: list[str]
    need_by: str | None
    understood: list[Understood]
    matches: int = Field(description="The products that meet the need.")
    finalists: list[Finalist]
    not_checked: list[Note]
    risks: list[Note]
    warnings: list[Note]
