"""What the buyer wants."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import date
from decimal import Decimal

from weighup.products.goods import Goods
from weighup.values.money import Money
from weighup.values.places import Place

LEAST_RATING = Decimal(95)
LEAST_RATINGS = 500


@dataclass(frozen=True, slots=True)
class Intent:
    place: Place
    product: str | None = None
    variant: str | None = None
    conditions: tuple[str, ...] = ("new",)
    quantity: int = 1
    budget: Money | None = None
    deadline: date | None = None

    least_rating: Decimal = LEAST_RATING
    least_ratings: int = LEAST_RATINGS
    allowed: frozenset[str] = frozenset()  # what would otherwise be set aside: L4, L5, preorder
    authorised_only: bool = False
    least_warranty: float | None = None  # months
    least_returns: int | None = None  # days
    memberships: tuple[str, ...] = ()
    accounts: tuple[str, ...] = ()

    # The buyer's own word on what the offers leave out.
    goods: Goods | None = None
    tax_rate: Decimal | None = None
    duty_rate: Decimal | None = None
    shipping: Mapping[str, Money] = field(default_factory=dict)  # by shop key or offer id
