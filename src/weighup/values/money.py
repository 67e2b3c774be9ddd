"""Money, and what is known of currencies."""

from collections.abc import Iterable
from dataclasses import dataclass
from decimal import ROUND_HALF_UP, Context, Decimal
from functools import cache
from typing import Any

from weighup import data
from weighup.errors import BadInput

_TABLE = data.load("currencies")
SHARED_SIGNS = {sign: data.items(codes) for sign, codes in _TABLE["shared"].items()}
OWN_SIGNS = {sign: code for code, signs in _TABLE["own"].items() for sign in data.items(signs)}
EXACT_SIGNS: dict[str, str] = _TABLE["exact"]

_PRINTED_SIGNS = {"USD": "$", "CNY": "¥", "EUR": "€", "GBP": "£", "INR": "₹"}
_WIDE = Context(prec=120)


@dataclass(frozen=True, slots=True)
class Money:
    """An exact amount. Without a `currency`, `sign` holds what was written in its place, if anything."""

    amount: Decimal
    currency: str | None = None
    sign: str | None = None

    def rounded(self) -> Decimal:
        """Half-up, to the currency's minor unit."""
        return self.amount.quantize(Decimal(1).scaleb(-minor_digits(self.currency)), ROUND_HALF_UP, _WIDE)

    def plain(self) -> str:
        """As JSON gives it: "1349.00"."""
        return f"{self.rounded():f}"

    def as_cell(self) -> str:
        """For a table that is to be read again: "1349.00 USD"."""
        return f"{self.plain()} {self.currency or self.sign or ''}".strip()

    def in_full(self) -> str:
        """With its cents even if there are none, for a column of figures."""
        return self._signed(f"{self.rounded():,f}")

    def __str__(self) -> str:
        amount = self.rounded()
        return self._signed(f"{amount:,.0f}") if amount == amount.to_integral_value() else self.in_full()

    def _signed(self, figure: str) -> str:
        sign = _PRINTED_SIGNS.get(self.currency or "", self.currency) or self.sign or ""
        return f"{figure} {sign}" if len(sign) > 1 else f"{sign}{figure}".replace(f"{sign}-", f"-{sign}")


def _cldr(key: str) -> Any:
    from babel.core import get_global  # slow to load, and a sheet in plain dollars never needs it

    return get_global(key)  # type: ignore[arg-type]


def minor_digits(currency: str | None) -> int:
    return int(_cldr("currency_fractions").get(currency, (2,))[0]) if currency else 2


def is_currency(code: str) -> bool:
    """An ISO code that is legal tender somewhere."""
    return code in _TABLE["own"] or code in _in_use()


@cache
def _in_use() -> frozenset[str]:
    return frozenset(code for region in _cldr("territory_currencies") for code in _tender(region))


def _tender(region: str) -> list[str]:
    history = _cldr("territory_currencies").get(region, ())
    return [code for code, _since, until, is_tender in history if is_tender and until is None]


def currency_code(text: str) -> str:
    """The ISO code for what a user typed: eur, EUR or €."""
    code: str = OWN_SIGNS.get(text.strip().lower(), text.strip().upper())
    if not is_currency(code):
        raise BadInput("unknown_currency", currency=text)
    return code


def region_currencies(region: str) -> list[str]:
    """For a country code, alone or as in US-NJ."""
    country = region.strip().upper().partition("-")[0]
    if codes := _tender("GB" if country == "UK" else country):
        return codes
    raise BadInput("unknown_region", region=region)


def settle_sign(sign: str, hints: Iterable[str]) -> str | None:
    """The first of the hinted currencies that is written with this shared sign."""
    return next((code for code in hints if code in SHARED_SIGNS[sign]), None)
