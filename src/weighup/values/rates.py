"""Tax, duty and shipping figures, each with its source and the day it was verified."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import date, datetime, timedelta
from decimal import Decimal
from typing import Any, Literal

Standing = Literal["current", "stale", "assumed"]


@dataclass(frozen=True, slots=True, eq=False)
class Rate:
    table: str
    key: str
    figures: Mapping[str, Any]
    review_days: int
    source: str | None = None
    verified: str | None = None  # a day, or only a month where the source gave no more
    effective_from: date | None = None
    effective_to: date | None = None
    assumed: bool = False
    note: str | None = None
    own: bool = False  # from the user's file

    def figure(self, name: str) -> Decimal:
        return Decimal(self.figures.get(name, 0))

    @property
    def verified_on(self) -> date | None:
        return date.fromisoformat(f"{self.verified}-01"[:10]) if self.verified else None

    @property
    def review_due(self) -> date | None:
        return self.verified_on and self.verified_on + timedelta(self.review_days)

    def standing(self, today: date) -> Standing:
        """Past its review a row still computes; past twice that, nobody can vouch for it."""
        due = self.review_due
        if self.assumed or due is None or today > due + timedelta(self.review_days):
            return "assumed"
        return "stale" if today > due else "current"

    def holds_on(self, day: date) -> bool:
        return (self.effective_from or day) <= day <= (self.effective_to or day)


@dataclass(frozen=True, slots=True)
class RateBook:
    rows: Mapping[tuple[str, str], Rate]
    today: date

    def get(self, table: str, key: str) -> Rate | None:
        row = self.rows.get((table, key))
        return row if row and row.holds_on(self.today) else None


@dataclass(frozen=True, slots=True)
class RateSheet:
    """One provider's day of rates: units of each currency for 1 of `base`."""

    provider: str
    base: str
    rates: Mapping[str, Decimal]
    effective_at: datetime
    fetched_at: datetime


@dataclass(frozen=True, slots=True)
class ExchangeRate:
    """What 1 of `currency` is worth in `target`."""

    currency: str
    target: str
    rate: Decimal
    provider: str  # "given" for the user's own
    effective_at: datetime | None = None
    source: str | None = None
    fallback_used: bool = False
