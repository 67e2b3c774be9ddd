"""One line of a landed cost, which always says where its figure comes from."""

from dataclasses import dataclass
from decimal import Decimal
from typing import Literal

from weighup.messages import Message
from weighup.products.goods import Goods
from weighup.products.offers import Offer, Percent
from weighup.rules.offers.intent import Intent, Market
from weighup.values.money import Money
from weighup.values.rates import Rate

Kind = Literal["goods", "coupon", "shipping", "duty", "fees", "tax", "cashback"]
LineStanding = Literal["given", "current", "stale", "assumed", "unknown"]

ZERO = Decimal(0)


@dataclass(frozen=True, slots=True)
class Line:
    kind: Kind
    amount: Decimal | None  # negative for a saving; None for unknown, which is never zero
    basis: Message
    rates: tuple[Rate, ...] = ()
    standing: LineStanding = "given"
    flags: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class Order:
    """One offer, bought by this buyer on this day."""

    offer_id: str
    offer: Offer
    intent: Intent
    market: Market

    @property
    def goods(self) -> Goods | None:
        return self.offer.goods or self.intent.goods

    def line(
        self,
        kind: Kind,
        amount: Decimal | None,
        basis: Message,
        *rates: Rate,
        assumed: bool = False,
        flags: tuple[str, ...] = (),
    ) -> Line:
        """Rounded half-up, and only as sure as the least sure of its rates."""
        if amount is None:
            return Line(kind, None, basis, rates, "unknown", flags)
        standings = {rate.standing(self.market.book.today) for rate in rates} | (
            {"assumed"} if assumed else set()
        )
        standing: LineStanding = (
            "assumed"
            if "assumed" in standings
            else "stale"
            if "stale" in standings
            else "current"
            if rates
            else "given"
        )
        return Line(kind, self.market.money(amount).rounded() + 0, basis, rates, standing, flags)

    def amount(self, charge: Money | Percent, base: Decimal, per_unit: bool = False) -> Decimal | None:
        if isinstance(charge, Percent):
            return charge.of(base)
        amount = self.market.convert(charge)
        return amount * self.intent.quantity if amount is not None and per_unit else amount

    def figure(self, rate: Rate, name: str) -> Decimal | None:
        """An amount in a row of rates, in the buyer's currency."""
        return self.market.convert(
            Money(rate.figure(name), rate.figures.get("currency", self.market.currency))
        )
