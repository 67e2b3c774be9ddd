"""The request and result of `basket`. docs/basket.md describes the result as JSON."""

from typing import Literal

from pydantic import Field

from weighup.schemas.common import Model, Note, TableFile
from weighup.schemas.offers import BuyerTerms, OfferRow, SetAsideOffer
from weighup.schemas.report import Check, Conversion, CostLine, DisagreementRow, SourceRow, Step

Stacking = Literal["parallel", "sequential"]


class BasketRequest(BuyerTerms):
    files: list[TableFile] = Field(default=[], max_length=200)
    quantities: dict[str, int] = Field(default={}, description="By item; 0 makes it a filler.")
    promotions: list[str] = Field(
        default=[], max_length=200, description="TEXT, SHOP=TEXT or SHOP,SHOP=TEXT."
    )
    tested_promotions: list[str] = Field(
        default=[], max_length=200, description="Those that a cart has shown."
    )
    tested_only: bool = False
    stacking: Stacking | None = Field(
        default=None, description="By default parallel in yuan, else sequential."
    )
    shipping: list[str] = Field(default=[], max_length=200, description="TERMS or SHOP=TERMS, for blanks.")
    time_limit: float = Field(default=10, gt=0, le=3600, description="Seconds for the search.")
    top: int = Field(default=20, ge=0, description="How many entries each list of losers holds; 0 for all.")


class BoughtItem(OfferRow):
    item: str
    quantity: int
    filler: bool
    goods: str
    paid: str = Field(description="After its part of every discount; a refund is of this.")
    confirmed: bool
    flags: list[str]


class ShopOrder(Model):
    retailer: str
    items: list[BoughtItem]
    goods: str
    discount: str
    shipping: str | None
    duty: str | None
    fees: str
    tax: str
    landed_cost: str | None
    at_least: str
    lines: list[CostLine]


class OneShop(Model):
    """What it would cost to buy everything there, or what it lacks."""

    retailer: str
    landed_cost: str | None
    at_least: str | None
    savings: str | None = Field(description="Of the plan over this shop.")
    lacks: list[str]


class Filler(Model):
    landed_cost: str
    savings: str
    retailer: str | None = Field(description="Where any goods of `extra` would do; null for listed fillers.")
    extra: str
    orders: list[ShopOrder] = Field(description="The plan that it goes with.")
    changes_plan: bool
    message: str


class PromotionRow(Model):
    text: str
    layer: Literal["item", "shop", "cross_shop", "payment"]
    shops: list[str]
    status: Literal["cart-tested", "unverified", "failed"]
    applied: bool
    savings: str
    message: str


class SetAsideItem(SetAsideOffer):
    item: str


class BasketHeader(Model):
    as_of: str
    snapshot_ts: str | None = Field(description="The newest read.")
    ship_to: str
    ship_to_name: str
    reads: int
    offers: int
    items: int
    shops: int
    set_aside: dict[str, int] = Field(description="A count for each reason.")


class BasketResult(Model):
    landed_cost: str | None = Field(description="Of all the orders; null if a line is unknown.")
    at_least: str | None
    currency: str
    exact: bool = Field(description="It is proved that no plan with known shipping costs less.")
    floor: str | None = Field(description="No such plan costs less than this.")
    unknown_may_win: bool = Field(description="A plan whose shipping is not known may cost less.")
    confirmed: bool
    without_unverified: str | None = Field(description="The same plan, without its unverified promotions.")
    stacking: Stacking
    stacking_assumed: bool
    orders: list[ShopOrder]
    missing: list[str] = Field(description="The items that no usable offer has. The totals are without them.")
    one_shop: OneShop | None = Field(description="The cheapest that has everything.")
    shops: list[OneShop]
    filler: Filler | None
    next_steps: list[Step]
    header: BasketHeader
    promotions: list[PromotionRow]
    set_aside: list[SetAsideItem]
    fx: list[Conversion]
    risks: list[Note]
    disagreements: list[DisagreementRow]
    sources: list[SourceRow]
    self_check: list[Check]
    columns: dict[str, str | None] = Field(description="The field that each header was read as.")
    warnings: list[Note]
