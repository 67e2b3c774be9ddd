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


@dataclass(frozen=True, slots=True)
class Exchange:
    """The one currency of a comparison, and what a unit of each other is worth in it."""

    currency: str | None
    sign: str | None
    rates: Mapping[str, Decimal]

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


def unify(
    column: Column, wanted: str | None, rates: Mapping[str, Decimal]
) -> tuple[Column, Exchange, list[Message]]:
    """The column in one currency: its own if it has only one, else converted at `rates` into `wanted`."""
    readings = _without_instalments(column)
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
    if len(present) <= 1 and (only not in rates or only == wanted):
        exchange = Exchange(None, only, rates) if only in SHARED_SIGNS else Exchange(only, None, rates)
        codes = dict.fromkeys(counts, only)
        if wanted and only != wanted:
            notes.append(message("currency_kept", currency=only, wanted=wanted))
    else:
        codes = {key: _code(key, present, wanted, rates, notes) for key in present}
        named = list(dict.fromkeys(code for code in codes.values() if code))
        target = wanted or _target(named, rates)
        if missing := [code for code in named if code != target and code not in rates]:
            flags = " ".join(f"--rate {code}=…" for code in missing)
            raise BadInput("rate_needed", currencies=named, target=target, flags=flags, first=missing[0])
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
        amount = exchange.money(quote.amount * rate).rounded() if rate else quote.amount
        price = Price(amount, exchange.currency, exchange.sign)
        # The quote as written stays second, for showing beside its conversion.
        return Reading(float(amount), quotes=(price, quote) if rate else (price,), doubtful=reading.doubtful)

    readings = list(map(converted, readings, quotes))
    unit = exchange.currency or exchange.sign
    return replace(column, readings=readings, values=values_of(readings), unit=unit), exchange, notes


def _key(quote: Price) -> str | None:
    return quote.currency or quote.sign


def _without_instalments(column: Column) -> list[Reading | None]:
    """$49 a month is not cheaper than $900, though subscriptions compare among themselves."""
    if all(one.quotes[0].periodic for one in column.readings if one):
        return list(column.readings)
    return [None if one is None or one.quotes[0].periodic else one for one in column.readings]


def _code(
    key: str, present: list[str], wanted: str | None, rates: Mapping[str, Decimal], notes: list[Message]
) -> str | None:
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


def _target(named: list[str], rates: Mapping[str, Decimal]) -> str:
    """Rates are given in the one currency that has none. Failing that, the dollar or the commonest."""
    without_rate = [code for code in named if code not in rates]
    if not without_rate and "USD" in rates:
        raise BadInput("target_needed")
    return "USD" if "USD" in without_rate or not without_rate else without_rate[0]
