"""Fills the catalog from a feed. All of the file goes in, or none of it."""

import io
from collections.abc import Iterable, Iterator
from contextlib import ExitStack
from dataclasses import replace
from datetime import datetime
from typing import IO, Literal, cast

from weighup.errors import BadInput, WeighupError
from weighup.formats.feeds.assembly import Circumstances, amendments, assemble
from weighup.formats.feeds.drafts import Group
from weighup.formats.feeds.entries import Entry, Log
from weighup.formats.feeds.objects import Objects
from weighup.formats.feeds.opening import size_of, unpacked
from weighup.formats.feeds.prices import PRICE_FIELDS, moment_of
from weighup.formats.feeds.reading import Guidance, open_document, read_entries
from weighup.jobs.catalog.import_reply import import_result
from weighup.jobs.catalog.naming import default_name, feed_for, match_to_stored, origin_of
from weighup.jobs.catalog.tally import Tally, changing
from weighup.jobs.catalog.updates import apply_updates
from weighup.jobs.context import Context
from weighup.messages import say
from weighup.products.catalog import AS_STORED, Feed
from weighup.products.columns import Hints
from weighup.schemas.importing import Failure, ImportOptions, ImportRequest, ImportResult, ImportsResult
from weighup.store.catalog import Catalog
from weighup.store.products import Products
from weighup.store.staging import Staging, open_staging
from weighup.values.dates import Calendar
from weighup.values.links import public_address
from weighup.values.money import currency_code, region_currencies
from weighup.values.text import shorten

Kind = Literal["products", "update"]


def import_feed(request: ImportRequest, context: Context) -> ImportResult:
    if request.url:
        request = request.model_copy(update={"name": public_address(request.url)})
    log = Log(request.name)
    given = circumstances(request, context, log)
    guidance = Guidance(given.vocabulary, request.sheet, request.encoding, request.layout, request.map)
    try:
        with ExitStack() as stack:
            stream = stack.enter_context(unpacked(_content(request, context, stack), log))
            if request.kind != "products":
                from weighup.jobs.catalog.relations import import_relations

                return import_relations(request.kind, stream, request, guidance, log, context)
            size = size_of(stream)
            document = open_document(stream, guidance, log)
            if isinstance(document, Objects) and "weighup_export" in document.first:
                from weighup.jobs.catalog.restore import restore

                return restore(document, request, context, log)
            staging = stack.enter_context(open_staging(log))
            staging.fill(_watched(read_entries(document, guidance, log), stream, size, context))
            if not staging.count:
                raise BadInput(
                    "empty_file.feed" if log.is_whole else "damaged_file.feed",
                    file=log.file,
                    why=log.notes[:1],
                )
            catalog = stack.enter_context(context.catalog(create=not request.dry_run))
            return _store(request, staging, catalog, as_read(given, request.saved_at), context)
    except OSError as error:
        raise WeighupError("staging_failed", reason=error.strerror or str(error)) from None


def import_each(requests: Iterable[ImportRequest], context: Context) -> ImportsResult:
    """One that fails does not stop the others."""
    done, failures = [], []
    for request in requests:
        try:
            done.append(import_feed(request, context))
        except WeighupError as error:
            name = public_address(request.url) if request.url else request.name
            failures.append(Failure(file=name, code=error.code, message=say(error.message)))
    return ImportsResult(imports=done, failures=failures)


def remembered(context: Context, feed: str | None = None) -> list[ImportRequest]:
    """Files of stock come after the feeds of products, whose stock is apt to be older."""
    with context.catalog() as catalog:
        every = catalog.products.subscriptions()
    chosen = sorted((one for one in every if feed in (None, one.feed)), key=lambda one: one.is_update)
    if not chosen:
        raise BadInput("nothing_to_refresh")
    return [ImportRequest.model_validate({**one.options, "url": one.url, "feed": one.feed}) for one in chosen]


def circumstances(request: ImportOptions, context: Context, log: Log) -> Circumstances:
    region = request.region or context.settings.region
    usual = [currency_code(context.settings.currency)] if context.settings.currency else []
    hints = Hints(request.decimal, None, (*(region_currencies(region) if region else ()), *usual))
    currency = currency_code(request.currency) if request.currency else None
    calendar = Calendar(context.now, (region or "US")[:2].upper())
    return Circumstances(context.vocabulary(), hints, currency, calendar, context.seconds, log)


def _content(request: ImportRequest, context: Context, stack: ExitStack) -> IO[bytes]:
    if not request.url:
        content = request.content or b""
        return io.BytesIO(content) if isinstance(content, bytes) else cast("IO[bytes]", content)
    if context.offline:
        raise BadInput("offline", source=request.name)
    from weighup.jobs.catalog.fetching import feed_or_shop

    return feed_or_shop(request.url, request.name, context, stack)


def _watched(entries: Iterator[Entry], stream: IO[bytes], size: int, context: Context) -> Iterator[Entry]:
    for count, entry in enumerate(entries):
        if count % 500 == 499:
            context.progress("reading", stream.tell(), size)
        yield entry


def _watched_groups(staging: Staging, context: Context) -> Iterator[Group]:
    done = 0
    for count, group in enumerate(staging.groups()):
        done += len(group.variants) + bool(group.head)
        if count % 500 == 499:
            context.progress("storing", done, staging.count)
        yield group


def as_read(given: Circumstances, saved_at: datetime | None = None) -> Circumstances:
    """With what the feed said of itself. Stock is as old as the feed says, else as its file."""
    log = given.log
    dated = moment_of(log.dated, given.calendar) if log.dated else None
    at = dated or (int(saved_at.timestamp()) if saved_at else given.stock_at)
    return replace(given, stock_at=min(at, given.stock_at), currency=log.currency or given.currency)


def _store(
    request: ImportRequest, staging: Staging, catalog: Catalog, given: Circumstances, context: Context
) -> ImportResult:
    store, log = catalog.products, given.log
    groups = _watched_groups(staging, context)
    with changing(catalog, context.seconds, log, request.dry_run) as tally:
        kind = _kind(staging, store)
        if kind == "update":
            feed = _update(request, groups, tally, given)
        else:
            feed = feed_for(request, staging.sample(), store)
            _import(request, feed, staging, groups, tally, given)
        if request.url:
            store.subscribe(request.subscription(feed, is_update=kind == "update"))
    return import_result(request, kind, feed, tally, log, given.stock_at)


def _kind(staging: Staging, store: Products) -> Kind:
    """A file without names is an update if it says nothing else, or is mostly of ids that we have."""
    if staging.named or staging.coverage().fields.isdisjoint((*PRICE_FIELDS, "stock", "quantity")):
        return "products"
    sample = staging.sample()
    is_known = 2 * sum(bool(store.locate(key)) for key in sample) > len(sample)
    return "update" if is_known or not staging.described else "products"


def _update(
    request: ImportRequest, groups: Iterator[Group], tally: Tally, given: Circumstances
) -> str | None:
    if request.feed:
        tally.store.require_feed(request.feed)
    own = default_name(request, tally.store)
    feed = request.feed or next((one.name for one in tally.store.feeds() if one.name == own), None)
    given = replace(given, currency=given.currency or AS_STORED)
    touched = apply_updates(amendments(groups, given), feed, tally, given.log)
    if not touched:
        raise BadInput("no_ids_match", file=given.log.file)
    if request.replace:
        given.log.warn("nothing_retired.update")
    return touched.pop() if len(touched) == 1 else None


def _import(
    request: ImportRequest,
    feed: str,
    staging: Staging,
    groups: Iterator[Group],
    tally: Tally,
    given: Circumstances,
) -> None:
    log, store, coverage = given.log, tally.store, staging.coverage()
    before = next((one for one in store.feeds() if one.name == feed), None)
    given = replace(given, currency=given.currency or (before.currency if before else None))
    store.keep_feed(Feed(feed, log.format, tally.now, given.currency, origin_of(request)))
    is_whole_truth = request.replace and log.is_whole
    # In a shop's XML or JSON, an element that is not there is empty. Only a table can lack a column.
    is_partial = not is_whole_truth and (log.is_plain or bool(log.headers))
    if before and is_partial and not request.replace and "parent" not in coverage.fields:
        match_to_stored(staging, feed, None if "id" in coverage.fields else "sku", store)
    for products in assemble(groups, feed, given):
        tally.keep(products, coverage if is_partial else None, retire=is_whole_truth)
    if tally.counts["outdated"]:
        log.warn("stock_kept", count=tally.counts["outdated"])
    # What a server sends with status 200 when it fails reads as a table of one nameless product.
    is_bare = coverage.fields.isdisjoint(PRICE_FIELDS) and not (staging.named and staging.with_ids)
    is_all_new = tally.counts["added"] == tally.counts["products"]
    if before and is_bare and is_all_new and (request.url or request.replace):
        raise BadInput("not_the_feed", file=log.file, feed=feed, start=shorten(tally.sample[0].name, 60))
    if is_whole_truth:
        tally.retire_unlisted(feed)
    elif request.replace:
        log.warn("nothing_retired")
