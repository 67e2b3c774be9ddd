"""Exchange rates from Frankfurter and ExchangeRate-API. Neither needs a key."""

from datetime import UTC, datetime
from decimal import Decimal
from typing import Any

from weighup.errors import WeighupError
from weighup.values.rates import RateSheet

FRANKFURTER = "Frankfurter"
# Its terms require this credit, with the link.
EXCHANGERATE = "Rates By Exchange Rate API"
LINKS = {FRANKFURTER: "https://frankfurter.dev", EXCHANGERATE: "https://www.exchangerate-api.com"}


def fetch_rates(provider: str, address: str, base: str, now: datetime) -> RateSheet:
    from weighup.sources.http import get_json

    # Frankfurter's v1 is frozen, and gives the ECB's rates alone; v2 blends central banks.
    path = f"/v1/latest?base={base}" if provider == FRANKFURTER else f"/v6/latest/{base}"
    reply = get_json(address.rstrip("/") + path, provider)
    try:
        if provider == FRANKFURTER:
            is_sound = reply["base"] == base and reply["amount"] == 1
            effective = datetime.strptime(reply["date"], "%Y-%m-%d").replace(tzinfo=UTC)
        else:
            is_sound = reply["result"] == "success" and reply["base_code"] == base  # errors may come as 200
            effective = datetime.fromtimestamp(reply["time_last_update_unix"], UTC)
        rates = {code: Decimal(rate) for code, rate in reply["rates"].items() if _is_rate(rate)}
    except (LookupError, TypeError, ValueError, AttributeError, OverflowError, OSError):
        is_sound = False
    if not is_sound:
        raise WeighupError("source_failed.malformed", source=provider)
    return RateSheet(provider, base, rates, effective, now)


def _is_rate(value: Any) -> bool:
    return type(value) in (int, Decimal) and Decimal("1e-9") < value < 10**9
