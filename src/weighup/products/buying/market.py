"""What is known of the world on the day, and a line of a cost, which says where its figure comes from."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import datetime
from decimal import Decimal
from typing import Literal

from weighup.messages import Message
from weighup.values.money import Money
from weighup.values.rates import ExchangeRate, Rate, RateBook

LineStanding = Literal["given", "current", "stale", "assumed", "unknown"]

ZERO = Decimal(0)
_LEAST_SURE_FIRST: tuple[LineStanding, ...] = ("assumed", "stale", "current")


@dataclass(frozen=True, slots=True)
class Line:
    kind: str
    amount: Decimal | None  # negative for a saving; None for unknown, which is never zero
    basis: Message
    rates: tuple[Rate, ...] = ()
    standing: LineStanding = "given"
    flags: tuple[str, ...] = ()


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

    def line(
        self,
        kind: str,
        amount: Decimal | None,
        basis: Message,
        *rates: Rate,
        assumed: bool = False,
        flags: tuple[str, ...] = (),
    ) -> Line:
        """Rounded half-up, and only as sure as the least sure of its rates."""
        if amount is None:
            return Line(kind, None, basis, rates, "unknown", flags)
        standings = {"assumed"} if assumed else {rate.standing(self.book.today) for rate in rates}
        standing: LineStanding = next((one for one in _LEAST_SURE_FIRST if one in standings), "given")
        # Adding 0 makes 0.00 of -0.00.
        return Line(kind, self.money(amount).rounded() + 0, basis, rates, standing, flags)
