"""What the buyer wants, and what is known of the world on the day."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import date, datetime
from decimal import Decimal

from weighup.products.goods import Goods
from weighup.values.money import Money
from weighup.values.places import Place
from weighup.values.rates import ExchangeRate, RateBook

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


@dataclass(frozen=True, slots=True)
class Market:
    now: datetime
    currency: str
    book: RateBook
    exchange: Mapping[str, ExchangeRate]

    def convert(self, money: Money) -> Decimal | None:
        """Unrounded, or None without a rate."""
        if money.currency == self.currency or not money.amount:
            return money.amount
        rate = self.exchange.get(money.currency or "")
        return money.amount * rate.rate if rate else None

    def money(self, amount: Decimal) -> Money:
        return Money(amount, self.currency)
