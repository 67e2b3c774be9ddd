"""Exchange rates for any job: those given, then Frankfurter's, then ExchangeRate-API's."""

from collections.abc import Iterable, Mapping
from contextlib import suppress
from datetime import timedelta
from decimal import Context as Precision
from decimal import Decimal

from weighup.errors import WeighupError
from weighup.jobs.context import Context
from weighup.messages import Message, message
from weighup.sources import fx
from weighup.values.dates import show_time
from weighup.values.rates import ExchangeRate, RateSheet

# Both publish once a day, and the ECB not at all over Easter or Christmas.
_REUSE_FOR = timedelta(hours=12)
_USABLE_FOR = timedelta(days=7)


def exchange_rates(
    currencies: Iterable[str], target: str, given: Mapping[str, Decimal], context: Context
) -> tuple[dict[str, ExchangeRate], list[Message]]:
    """A rate for each currency that has one to be had, and what went wrong on the way."""
    wanted = sorted(set(currencies) - {target})
    found = {code: ExchangeRate(code, target, given[code], "given") for code in wanted if code in given}
    failures: list[Message] = []
    providers = {
        fx.FRANKFURTER: context.settings.frankfurter_url,
        fx.EXCHANGERATE: context.settings.exchangerate_url,
    }
    for provider, address in providers.items():
        if (missing := [code for code in wanted if code not in found]) and (
            sheet := _sheet(provider, address, target, context, failures)
        ):
            for code in filter(sheet.rates.__contains__, missing):
                # Asked for this way round, yen per dollar has five digits; its inverse has three.
                rate = Precision(prec=8).divide(1, sheet.rates[code])
                found[code] = ExchangeRate(
                    code,
                    target,
                    rate,
                    provider,
                    sheet.effective_at,
                    fx.LINKS[provider],
                    provider != fx.FRANKFURTER,
                )
    return found, failures


def _sheet(
    provider: str, address: str, base: str, context: Context, failures: list[Message]
) -> RateSheet | None:
    sheet = None
    with suppress(WeighupError), context.state() as state:  # a cache that fails is only a miss
        sheet = state.rates(base).get(provider)
    if not context.offline and (sheet is None or abs(context.now - sheet.fetched_at) > _REUSE_FOR):
        try:
            sheet = fx.fetch_rates(provider, address, base, context.now)
        except WeighupError as error:
            failures.append(error.message)
        else:
            with suppress(WeighupError), context.state() as state:
                state.keep_rates(sheet)
    if sheet and abs(context.now - sheet.effective_at) > _USABLE_FOR:
        failures.append(
            message("source_failed.stale", source=provider, day=sheet.effective_at.date().isoformat())
        )
        return None
    return sheet


def cite(rate: ExchangeRate) -> Message:
    said = {"currency": rate.currency, "target": rate.target, "rate": f"{rate.rate.normalize():f}"}
    if rate.effective_at is None:
        return message("exchange_rate.given", **said)
    return message(
        "exchange_rate", provider=rate.provider, time=show_time(rate.effective_at), url=rate.source, **said
    )
