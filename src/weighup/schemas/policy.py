"""A merchant's policy, and the results of `policy init` and `policy test`.

Every field that a policy can hold is here. None of them sets a price, a discount or a code.
"""

from datetime import date
from decimal import Decimal
from typing import Annotated, Any, Literal

from pydantic import BeforeValidator, Field

from weighup.products.access import Grantable, Role
from weighup.schemas.common import Model, Note
from weighup.schemas.recommend import Outcome

Signal = Literal[
    "intent",
    "attributes",
    "inventory",
    "compatibility",
    "budget",
    "margin",
    "bought_together",
    "restricted",
    "promotions",
]


def _as_names(given: Any) -> Any:
    """One name may stand without its brackets, and an id without its quotes."""
    listed = given if isinstance(given, list) else [given]
    return [str(one) if type(one) is int else one for one in listed]


Names = Annotated[list[Annotated[str, Field(pattern=r"\S")]], BeforeValidator(_as_names)]


class Selection(Model):
    """The products that answer to any of these."""

    categories: Names = []
    tags: Names = []
    brands: Names = []
    words: Names = Field(default=[], description="In the name.")
    ids: Names = []

    @property
    def is_empty(self) -> bool:
        return not (self.categories or self.tags or self.brands or self.words or self.ids)


class Mapped(Selection):
    """What gives a product one value of an attribute that its feed lacks."""

    synonyms: Names = []


class Promotion(Selection):
    """With no selection, it is for every product."""

    name: str
    text: str
    starts: date | None = None
    ends: date | None = Field(default=None, description="Its last day, in UTC.")
    where: Names = []


class Owned(Model):
    owner: str = ""
    approval: str = ""
    use: bool = True


class StockRule(Model):
    backorder: Literal["exclude", "allow"] = "exclude"
    preorder: Literal["exclude", "allow"] = "exclude"
    max_age_hours: float = Field(default=48, gt=0, le=1e7)


class BudgetRule(Model):
    stretch_percent: Decimal = Field(default=Decimal(15), ge=0, le=100)
    around_percent: Decimal = Field(default=Decimal(20), ge=0, lt=100)


class Case(Model):
    request: str = Field(max_length=1000, pattern=r"\S")
    name: str | None = None
    outcome: Outcome | None = None
    first: Annotated[str | None, Field(coerce_numbers_to_str=True)] = None
    includes: Names = []
    excludes: Names = []
    escalates: Names = []


class Policy(Model):
    nothing_restricted: bool = False
    stock: StockRule = StockRule()
    budget: BudgetRule = BudgetRule()
    restricted: dict[str, Selection] = {}
    signals: dict[Signal, Owned] = {}
    synonyms: dict[str, Names] = {}
    attributes: dict[str, dict[str, Mapped]] = {}
    promotions: list[Promotion] = []
    cases: list[Case] = []
    access: dict[Grantable, Annotated[list[Role], BeforeValidator(_as_names)]] = {}

    def uses(self, signal: Signal) -> bool:
        return self.signals.get(signal, Owned()).use


class PolicyInitRequest(Model):
    overwrite: bool = False


class PolicyInitResult(Model):
    file: str
    backup: str | None
    restricted: dict[str, Selection]
    attributes: dict[str, dict[str, Mapped]]
    synonyms: dict[str, list[str]]
    warnings: list[Note]


class CaseResult(Model):
    name: str
    request: str | None
    status: Literal["passed", "failed", "skipped"]
    message: str


class MissingAttribute(Model):
    attribute: str
    requests: int = Field(description="Of the cases, and of the shoppers' requests in the review queue.")
    products: int = Field(description="Those that lack it, in the categories where most have it.")


class PolicyTestResult(Model):
    passed: int
    failed: int
    skipped: int
    cases: list[CaseResult]
    missing_attributes: list[MissingAttribute]
    warnings: list[Note]
