"""The request and result of `recommend`. A shopper may see all of the result."""

from typing import Literal

from pydantic import Field

from weighup.products.catalog import StockState
from weighup.schemas.catalog import Priced
from weighup.schemas.common import ExchangeRates, Model, Note

Outcome = Literal["ranked", "table", "bundle", "clarify", "escalated"]
Reason = Literal[
    "restricted",
    "incompatible",
    "fit_unknown",
    "out_of_stock",
    "unknown_stock",
    "over_budget",
    "price_unknown",
    "missing_attribute",
    "attribute_mismatch",
]
EscalationReason = Literal[
    "unknown_stock", "restricted", "discount_request", "missing_attribute", "fit_unknown"
]


class RecommendRequest(Model):
    """The shopper's words, typed constraints, or both."""

    text: str = Field(default="", max_length=1000)
    category: str | None = Field(
        default=None, max_length=200, description="The sort of thing, such as shoes."
    )
    where: list[str] = Field(default=[], max_length=20, description="Conditions, such as 'width = wide'.")
    budget: str | None = Field(
        default=None, max_length=100, description="The most to pay, such as '120 USD'."
    )
    stretch: str | None = Field(default=None, max_length=100, description="A higher limit, or a percentage.")
    fits: str | None = Field(default=None, max_length=300, description="A product or a model, by id or name.")
    cart: list[str] = Field(default=[], max_length=50, description="Ids of what the shopper has chosen.")
    in_stock: bool = Field(default=False, description="Only what is known to be in stock.")
    answer: Literal["list", "table", "bundle"] | None = None
    feed: str | None = None
    limit: int = Field(default=5, ge=1, le=50)
    currency: str | None = None
    rates: ExchangeRates = {}


class Understood(Model):
    said: str
    meaning: str
    kind: Literal["thing", "attribute", "words", "budget", "fit", "stock", "order"]
    attribute: str | None = None
    hard: bool = Field(default=True, description="A preference only orders the list.")
    value: str | None = Field(default=None, description="A budget's limit; for an order, higher or lower.")


class Evidence(Model):
    said: str = Field(description="The part of the request that it answers.")
    source: str = Field(description="An attribute, or name, category, tag, brand, description, fits, orders.")
    value: str


class PromotionView(Model):
    name: str
    text: str


class Item(Priced):
    product_id: str
    variant_id: str
    feed: str
    name: str
    brand: str | None
    options: dict[str, str]
    url: str | None
    stretch: bool = Field(description="Over the budget, and within what it could stretch to.")
    stock_state: StockState | Literal["unknown"] = Field(description="Stale stock is unknown.")
    stock_stale: bool
    quantity: int | None
    stock_at: str | None
    evidence: list[Evidence]
    unmet: list[str] = Field(description="Preferences that it is not known to meet.")
    promotions: list[PromotionView]


class TableRow(Model):
    attribute: str
    unit: str | None
    shown: list[str | None] = Field(description="For each item; null where it is not stated.")
    values: list[float | None]


class Bundle(Model):
    """A candidate, of all the items. Only the merchant publishes one."""

    total: str
    currency: str | None
    currency_sign: str | None


class Question(Model):
    code: str
    message: str
    relax: list[str] = Field(default=[], description="The parts of the request that stand in the way.")
    opens: int | None = Field(default=None, description="How many products that would leave.")
    choices: list[str] = []


class Excluded(Model):
    product_id: str
    variant_id: str
    feed: str
    name: str
    reason: Reason
    message: str


class Escalation(Model):
    reason: EscalationReason
    subject: str
    message: str


class RecommendResult(Model):
    outcome: Outcome
    message: str
    understood: list[Understood]
    not_understood: list[str]
    items: list[Item]
    total: int = Field(description="Of products that pass every filter.")
    table: list[TableRow] = []
    bundle: Bundle | None = None
    question: Question | None = None
    excluded: list[Excluded] = Field(description="The first few for each reason.")
    excluded_counts: dict[Reason, int] = Field(description="Of variants.")
    escalations: list[Escalation]
    warnings: list[Note]
