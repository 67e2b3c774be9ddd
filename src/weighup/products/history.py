"""Past prices."""

from dataclasses import dataclass
from datetime import datetime

from weighup.values.money import Money


@dataclass(frozen=True, slots=True)
class PastPrice:
    at: datetime
    price: Money
    source: str
    variant: str | None = None


@dataclass(frozen=True, slots=True)
class ReportedLows:
    """What an agent read off a history chart that weighup has not seen."""

    variant: str | None
    low_90: Money | None
    high_90: Money | None
    low_365: Money | None
    url: str | None


@dataclass(frozen=True, slots=True)
class KeptRead:
    """One of the user's own reads, kept for later comparisons until its source's terms end."""

    variant: str
    condition: str
    retailer: str
    price: Money
    read_at: datetime
    is_timed: bool  # False where `read_at` is only when weighup first saw the row
    source: str
    expires_at: datetime
