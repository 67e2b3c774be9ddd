"""One offer, as it is bought."""

from dataclasses import dataclass
from decimal import Decimal

from weighup.products.buying.intent import Intent
from weighup.products.buying.market import Market
from weighup.products.goods import Goods
from weighup.products.offers import Offer, Percent
from weighup.values.money import Money
from weighup.values.rates import Rate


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
