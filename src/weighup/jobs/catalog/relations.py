"""Imports a compatibility list or orders, and finds the products that their ends stand for."""

from collections.abc import Iterable
from typing import IO
from urllib.parse import urlsplit

from weighup.errors import BadInput
from weighup.formats.feeds.entries import Log
from weighup.formats.feeds.reading import Guidance
from weighup.formats.relations import read_baskets, read_fits
from weighup.jobs.catalog.import_reply import import_result
from weighup.jobs.catalog.naming import each_called, stem_of
from weighup.jobs.catalog.tally import Tally
from weighup.jobs.context import Context
from weighup.products.relations import BasketLine, Fit, RelationKind, RelationSet
from weighup.schemas.importing import ImportRequest, ImportResult, RelationCounts
from weighup.store.catalog import Catalog

_LOOKED_UP = 50_000


def import_relations(
    kind: RelationKind,
    stream: IO[bytes],
    request: ImportRequest,
    guidance: Guidance,
    log: Log,
    context: Context,
) -> ImportResult:
    """A list of fits is the whole truth of its file. Orders add up, where they have ids to tell them by."""
    rows: Iterable[Fit | BasketLine]
    adds, rows = (
        read_baskets(stream, guidance, log)
        if kind == "baskets"
        else (False, read_fits(stream, guidance, log))
    )
    host = urlsplit(request.url or "").hostname
    name = "-".join(filter(None, (host and host.replace(":", "-"), stem_of(request)))) or kind
    own = RelationSet(kind, name, context.seconds, request.feed)
    with context.catalog(create=not request.dry_run) as catalog, catalog.writing():
        catalog.try_to_catch_up(context.seconds)
        with catalog.products.transaction(keep=not request.dry_run):
            if request.feed:
                catalog.products.require_feed(request.feed)
            if not catalog.relations.stage(kind, rows):
                raise BadInput(f"empty_file.{kind}", file=log.file, why=log.notes[:1])
            replaces = request.replace or not adds
            if replaces and own.key in (one.key for one in catalog.relations.sets()):
                if not log.is_whole:
                    log.warn("nothing_retired.relations")
                elif kind == "fits" and (count := catalog.relations.unstaged(own)):
                    log.warn("pairs_retired", count=count, name=own.key)
            catalog.relations.keep_staged(own, "all" if replaces and log.is_whole else "restated")
            if request.url:
                catalog.products.subscribe(request.subscription(request.feed, is_update=True))
            counts = _counts(own, catalog)
        if not counts.in_catalog:
            log.warn("unknown_ids")
        tally = Tally(catalog.products, context.seconds)
    return import_result(request, kind, request.feed, tally, log, None, counts)


def _counts(own: RelationSet, catalog: Catalog) -> RelationCounts:
    ends = catalog.relations.ends(own)
    called = each_called(ends[:_LOOKED_UP], own.feed, catalog)
    unknown = [name for name, found in zip(ends, called, strict=False) if not found]
    return RelationCounts(
        name=own.name,
        size=catalog.relations.size(own),
        ids=len(ends),
        looked_up=min(len(ends), _LOOKED_UP),
        in_catalog=min(len(ends), _LOOKED_UP) - len(unknown),
        not_in_catalog=unknown[:5],
    )
