"""The shop's word on its stock, as records."""

from collections.abc import Iterator

from weighup.errors import BadInput
from weighup.formats.feeds.entries import Log
from weighup.formats.feeds.stock import stock_of
from weighup.jobs.catalog.tally import changing
from weighup.jobs.catalog.updates import apply_updates
from weighup.jobs.context import Context
from weighup.products.catalog import Pricing
from weighup.products.revisions import Amendment
from weighup.schemas.common import note
from weighup.schemas.importing import StockRequest, StockResult


def update_stock(request: StockRequest, context: Context) -> StockResult:
    log = Log("items")
    amendments = [*_amendments(request, context.seconds, log)]
    with context.catalog() as catalog, changing(catalog, context.seconds, log) as tally:
        if request.feed:
            catalog.products.require_feed(request.feed)
        apply_updates([amendments], request.feed, tally, log)
    counts = {name: tally.counts[name] for name in ("variants", "changed", "unchanged")}
    return StockResult(**counts, warnings=[note(one, "en", log.file) for one in log.warnings()])


def _amendments(request: StockRequest, now: int, log: Log) -> Iterator[Amendment]:
    for line, one in enumerate(request.items, 1):
        if one.quantity is None and one.stock_state is None:
            raise BadInput("stock_needed", at=line - 1)
        at = min(now, max(0, int(one.stock_at.timestamp()))) if one.stock_at else now
        said = {"stock": one.stock_state or "", "quantity": "" if one.quantity is None else str(one.quantity)}
        stock = stock_of(said, at, line, log)
        yield Amendment(
            line, one.id.strip(), None, Pricing(), frozenset(), stock, not one.stock_state, is_dated=True
        )
