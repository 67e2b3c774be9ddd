"""Brings a column of prices to one currency, and never by assuming that two are alike."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, replace
from decimal import Decimal

from weighup.errors import BadInput
from weighup.messages import Message, message
from weighup.products.columns import Column, values_of
from weighup.products.measures import Reading
from weighup.values.money import SHARED_SIGNS, Money, settle_sign
from weighup.values.prices import Price, read_prices

Rates = Mapping[str, Decimal]


class RatesNeeded(BadInput):
    def __init__(self, present: list[str], currencies: list[str], target: str) -> None:
        flags = " ".join(f"--rate {code}=…" for code in currencies)
        super().__init__("rate_needed", currencies=present, target=target, flags=flags, first=currencies[0])
        self.currencies, self.target = currencies, target


@dataclass(frozen=True, slots=True)
class Exchange:
    """The one currency of a comparison, and what a unit of each other is worth in it."""

    currency: str | None
    sign: str | None
    rates: Rates

    @classmethod
    def of(cls, unit: str | None, rates: Rates) -> "Exchange":
        """For an ISO code, or a shared sign that nothing settled."""
        return cls(None, unit, rates) if unit in SHARED_SIGNS else cls(unit, None, rates)

    def money(self, amount: Decimal | float) -> Money:
        return Money(Decimal(str(amount)), self.currency, self.sign)

    def read(self, text: str) -> Money:
        """An amount that the user typed, such as a budget."""
        hints = [code for code in (self.currency, *self.rates) if code]
        quotes = read_prices(text, hints)
        if not quotes:
            raise BadInput("bad_amount", text=text)
        price = quotes[0]
        named = price.currency or price.sign
        if self.currency is None:
            if not (named and self.sign) or named == self.sign or named in SHARED_SIGNS[self.sign]:
                return self.money(price.amount)
        elif named in (None, self.currency):
            return self.money(price.amount)
        if named not in self.rates:
            example = price.currency or next(iter(SHARED_SIGNS[price.sign or "$"]), "USD")
            raise BadInput(
                "rate_needed.amount", text=text, target=self.currency or self.sign, currency=example
            )
        return self.money(price.amount * self.rates[named])


def unify(column: Column, wanted: str | None, rates: Rates) -> tuple[Column, Exchange, list[Message]]:
    """The column in one currency: its own if it has only one, else converted at `rates` into `wanted`."""
    readings = _of_one_period(column)
    offered = Counter(key for one in readings if one for key in {_key(quote) for quote in one.quotes})
    preferred = sorted(offered, key=lambda key: (key != wanted, -offered[key], key or ""))
    quotes = [one and min(one.quotes, key=lambda quote: preferred.index(_key(quote))) for one in readings]
    counts = Counter(_key(quote) for quote in quotes if quote)
    present = sorted((key for key in counts if key), key=lambda key: (-counts[key], key))
    notes: list[Message] = []
    codes: dict[str | None, str | None]

    only = present[0] if present else wanted
    if only and only in SHARED_SIGNS and len(present) == 1:
        only = settle_sign(only, [*rates, wanted] if wanted else []) or only
    # Rates are given in the sheet's one currency that has none, even if no product in it is left.
    unrated = [
        code for key in (*present, *column.currencies) if (code := "USD" if key == "$" else key) not in rates
    ]
    if len(present) <= 1 and (only not in rates or only == wanted or not (wanted or unrated)):
        exchange = Exchange.of(only, rates)
        codes = dict.fromkeys(counts, only)
        if wanted and only != wanted:
            notes.append(message("currency_kept", currency=only, wanted=wanted))
    else:
        codes = {key: _code(key, present, wanted, rates, notes) for key in present}
        named = list(dict.fromkeys(code for code in codes.values() if code))
        target = wanted or _target([*named, *unrated], rates, notes)
        if missing := [code for code in named if code != target and code not in rates]:
            raise RatesNeeded(named, missing, target)
        if counts[None] and len(named) > 1 and not wanted:
            raise BadInput("currency_needed", count=counts[None], currencies=named, target=target)
        codes[None] = named[0] if len(named) == 1 else target
        exchange = Exchange(target, None, rates)
    if counts[None] and present:
        notes.append(message("currency_assumed.bare", count=counts[None], currency=codes[None]))

    def converted(reading: Reading | None, quote: Price | None) -> Reading | None:
        if reading is None or quote is None:
            return None
        code = codes[_key(quote)]
        rate = rates[code] if code and code not in (exchange.currency, exchange.sign) else None
        amount = (
            exchange.money(quote.amount * rate).rounded() or quote.amount * rate if rate else quote.amount
        )
        price = Price(amount, exchange.currency, exchange.sign)
        # The quote as written stays second, for showing beside its conversion.
        return Reading(float(amount), quotes=(price, quote) if rate else (price,), doubtful=reading.doubtful)

    readings = list(map(converted, readings, quotes))
    unit = exchange.currency or exchange.sign
    return replace(column, readings=readings, values=values_of(readings), unit=unit), exchange, notes


def _key(quote: Price) -> str | None:
    return quote.currency or quote.sign


def _of_one_period(column: Column) -> list[Reading | None]:
    """$49 a month is not cheaper than $900, nor than $100 a year. The rarer sort is left unread."""
    periods = Counter(one.quotes[0].period for one in column.readings if one)
    usual = min(periods, key=lambda period: (-periods[period], period or ""), default=None)
    return [one if one and one.quotes[0].period == usual else None for one in column.readings]


def _code(key: str, present: list[str], wanted: str | None, rates: Rates, notes: list[Message]) -> str | None:
    """A shared sign must be settled before it can be converted."""
    if key not in SHARED_SIGNS:
        return key
    # Beside "C$ 120" a plain $ is not Canadian, whatever rates were given.
    unclaimed = [code for code in (*rates, wanted) if code and code not in present]
    code = settle_sign(key, [*unclaimed, "USD", *present])
    if code is None:
        raise BadInput("ambiguous_currency", sign=key, currencies=SHARED_SIGNS[key][:4])
    notes.append(message("currency_assumed.sign", sign=key, currency=code))
    return code


def _target(codes: list[str], rates: Rates, notes: list[Message]) -> str:
    """The dollar or the commonest among the currencies that have no rate."""
    unrated = [code for code in codes if code not in rates and code not in SHARED_SIGNS]
    if unrated:
        return "USD" if "USD" in unrated else unrated[0]
    if "USD" in rates:
        raise BadInput("target_needed")
    notes.append(message("currency_assumed.target"))
    return "USD"
