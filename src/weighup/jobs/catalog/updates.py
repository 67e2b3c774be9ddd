"""A file of only ids with stock or prices."""

from collections.abc import Iterable, Sequence

from weighup.errors import NeedsConfirmation
from weighup.formats.feeds.entries import Log
from weighup.jobs.catalog.tally import Tally
from weighup.products.catalog import AS_STORED, CatalogProduct, Stock
from weighup.products.revisions import Amendment, amended
from weighup.store.products import Located, Locator
from weighup.values.money import SHARED_SIGNS
from weighup.values.text import shorten


def apply_updates(
    batches: Iterable[Sequence[Amendment]], feed: str | None, tally: Tally, log: Log
) -> set[str]:
    """Returns the feeds that it touched."""
    feeds: set[str] = set()
    currencies = {one.name: one.currency for one in tally.store.feeds()}
    for batch in batches:
        locate = tally.store.locator(
            {code for one in batch for code in (one.code, one.code.partition(":")[2])}
        )
        targets = [(one, _places(one, feed, locate, log)) for one in batch]
        old = tally.store.load([place.product for _, places in targets for place in places])
        new = dict(old)
        for amendment, places in targets:
            for place in places:
                new[place.product] = _amended(
                    new[place.product], place, amendment, currencies[place.feed], tally, log
                )
                feeds.add(place.feed)
        tally.amend(old, new)
    return feeds


def _places(amendment: Amendment, feed: str | None, locate: Locator, log: Log) -> list[Located]:
    code = amendment.code
    named, _, rest = code.partition(":")
    places = locate(code, feed, amendment.kind) or (
        locate(rest, named, None) if rest and feed in (None, named) else []
    )
    if len(feeds := sorted({place.feed for place in places})) > 1:
        raise NeedsConfirmation(
            "which_feed", file=log.file, id=shorten(code, 60), feeds=feeds, first=feeds[0]
        )
    if len(places) != 1:
        log.warn(
            "unknown_id.shared" if places else "unknown_id",
            line=amendment.line,
            id=shorten(code, 60),
            count=len(places),
        )
        return []
    return places


def _amended(
    product: CatalogProduct,
    place: Located,
    amendment: Amendment,
    currency: str | None,
    tally: Tally,
    log: Log,
) -> CatalogProduct:
    stock = amendment.stock
    # That a product has 12 left says nothing of any one size. That it has none, does.
    if place.place is None and product.variants[1:] and stock.state and stock.state != "out_of_stock":
        log.warn("stock_unread.product", line=amendment.line, id=shorten(amendment.code, 60))
        amendment = amendment._replace(stock=Stock())
    variants = [*product.variants]
    for at in range(len(variants)) if place.place is None else [place.place]:
        own = _in_own_currency(amendment, variants[at].pricing.currency or currency)
        if own.is_dated and (own.stock.at or 0) < (variants[at].stock.at or 0) and own.stock.state:
            log.warn("stock_unread.older", line=own.line, id=shorten(own.code, 60))
            own = own._replace(stock=Stock())
        variants[at] = amended(variants[at], own)
        tally.counts["variants"] += 1
    return product.with_variants(variants)


def _in_own_currency(amendment: Amendment, own: str | None) -> Amendment:
    """A bare figure, or a bare "$", is in the currency that the variant has."""
    stated = amendment.pricing.currency or AS_STORED
    if stated == AS_STORED or own in SHARED_SIGNS.get(stated, ()):
        return amendment._replace(pricing=amendment.pricing.renamed(own))
    return amendment
