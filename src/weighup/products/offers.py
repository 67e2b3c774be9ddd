"""An offer as it was read once. None always means that the read did not say."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from decimal import Decimal
from typing import Literal

from weighup.messages import Message
from weighup.products.evidence import Evidence
from weighup.products.goods import Goods
from weighup.values.money import Money
from weighup.values.text import fold

Condition = Literal["new", "refurb", "used"]
Stock = Literal["in_stock", "low_stock", "out_of_stock", "preorder"]
Tier = Literal["L1", "L2", "L3", "L4", "L5"]
CouponStatus = Literal["cart-tested", "unverified", "failed"]

CONDITIONS: tuple[Condition, ...] = ("new", "refurb", "used")


@dataclass(frozen=True, slots=True)
class Percent:
    value: Decimal

    def of(self, amount: Decimal) -> Decimal:
        return amount * self.value / 100

    def __str__(self) -> str:
        return f"{self.value.normalize():f}%"


def as_percent(rate: Decimal) -> Decimal:
    """6.625 and 0.06625 are one rate: no tax or duty is a fifteenth of a percent."""
    return rate * 100 if rate < Decimal("0.3") else rate


@dataclass(frozen=True, slots=True)
class Coupon:
    code: str
    saving: Money | Percent | None
    status: CouponStatus = "unverified"
    minimum: Money | None = None
    source: str | None = None
    stacks: bool = True  # False where it was tested alone, and others were too
    cap: Money | None = None
    repeats: bool = False  # for every multiple of the minimum
    ladder: object = None  # which its other tiers share; only one of them applies
    is_best: bool | None = None  # by a cart's total, shipping included, against other codes and none


def lesser_tiers(reached: Sequence[tuple[Coupon, Decimal]]) -> list[Coupon]:
    """Given what each saves alone, those that another tier of their ladder beats."""
    best = {one.ladder: one for one, _ in sorted(reached, key=lambda pair: pair[1])}
    return [one for one, _ in reached if one.ladder and one is not best[one.ladder]]


@dataclass(frozen=True, slots=True)
class Shipping:
    """A cost, unless the order reaches `free_from` or the buyer has `free_with`."""

    cost: Money | None
    free_from: Money | None = None
    free_with: str | None = None
    per_piece: bool = False


def joined(own: Shipping | None, wider: Shipping | None) -> Shipping | None:
    """The first, with what it leaves unsaid taken from the second, unless the two are at odds."""
    if not (own and wider):
        return own or wider
    is_free = wider.cost is not None and not wider.cost.amount
    if wider.cost and (own.cost not in (None, wider.cost) or (is_free and own.free_from)):
        return own
    return Shipping(
        own.cost or wider.cost,
        own.free_from or wider.free_from,
        own.free_with or wider.free_with,
        own.per_piece if own.cost else wider.per_piece,
    )


@dataclass(frozen=True, slots=True)
class Pack:
    amount: Decimal
    unit: Literal["kg", "L", "piece"]


@dataclass(frozen=True, slots=True)
class Identity:
    """What tells a product from others, beside its title."""

    brand: str | None = None
    gtin: str | None = None
    mpn: str | None = None
    options: tuple[tuple[str, str], ...] = ()


@dataclass(frozen=True, slots=True)
class Offer:
    retailer: str
    sticker: Money
    evidence: Evidence
    currency_assumed: bool = False
    price_unsure: bool = False
    title: str | None = None
    identity: Identity | None = None
    variant_key: str | None = None
    match_confidence: str | None = None
    mismatch: Message | None = None  # why it is not the product that is being bought
    condition: Condition | None = None
    stock_state: Stock | None = None
    pieces_left: int | None = None
    pack: Pack | None = None

    seller_name: str | None = None
    seller_rating: Decimal | None = None  # percent
    seller_ratings_count: int | None = None
    seller_tier: Tier | None = None
    authorised: bool | None = None
    channel: str | None = None
    membership: str | None = None  # that the price needs
    proviso: str | None = None  # anything else that it needs, such as a trade-in
    member_price: tuple[str, Money] | None = None  # a membership, and what the sticker is with it

    shipping: Shipping | None = None
    tax: Money | Percent | None = None
    tax_estimate: Money | Percent | None = None
    tax_included: bool | None = None
    duty: Money | Percent | None = None
    duty_prepaid: bool | None = None
    fees: Money | Percent | None = None
    ships_from: str | None = None
    origin: str | None = None  # where it was made
    goods: Goods | None = None
    by_mail: bool | None = None
    coupons: tuple[Coupon, ...] = ()
    cashback: Money | Percent | None = None
    cashback_source: str | None = None
    affiliate_claim: str | None = None

    delivers: bool | None = None  # to the buyer
    delivery_date: date | None = None
    warranty_months: float | None = None
    return_days: int | None = None
    notes: str | None = None
    unread: tuple[str, ...] = ()  # the fields that were given but could not be read


@dataclass(frozen=True, slots=True)
class FailedRead:
    retailer: str
    status: str
    evidence: Evidence
    detail: str | None = None
    sold_out: bool = False  # such a page often shows no price
    variant_key: str | None = None
    seller_name: str | None = None
    title: str | None = None
    condition: Condition | None = None


def split_key(key: str) -> tuple[str, Condition | None]:
    """A variant key, brand|model|color|edition|condition, without its condition, and that condition.

    >>> split_key("Acme | H5 | Black || new"), split_key("acme|h5|black")
    (('acme|h5|black', 'new'), ('acme|h5|black', None))
    """
    parts = [part.strip() for part in fold(key).split("|")]
    last = parts[-1].removesuffix("ished") if len(parts) > 1 else None
    condition = next((one for one in CONDITIONS if one == last), None)
    return "|".join(parts[:-1] if condition else parts).rstrip("|"), condition
