"""Imports an export. What is stored already stays, unless the export has the same product."""

from collections.abc import Iterator
from datetime import datetime
from itertools import groupby, islice

from weighup.errors import BadInput
from weighup.formats.export import recorded_product
from weighup.formats.feeds.entries import Log
from weighup.formats.feeds.objects import Objects
from weighup.jobs.catalog.import_reply import import_result
from weighup.jobs.catalog.tally import Tally, changing
from weighup.jobs.context import Context
from weighup.products.catalog import CachedSpecs, Feed, Subscription
from weighup.products.escalations import KeptEscalation
from weighup.products.history import KeptRead
from weighup.products.relations import RelationSet
from weighup.schemas import export as schema
from weighup.schemas.common import Model, validate
from weighup.schemas.importing import ImportRequest, ImportResult
from weighup.store.catalog import Catalog
from weighup.store.files import replace_files
from weighup.values.money import Money


def restore(document: Objects, request: ImportRequest, context: Context, log: Log) -> ImportResult:
    context.require("files")  # it brings settings, which can name a program to run
    if validate(schema.Opening, next(document.items)[1], log.file).weighup_export > schema.VERSION:
        raise BadInput("store_too_new", file=log.file)
    # An export brings settings and addresses with it, which no shop's server may do.
    if request.url or request.feed:
        raise BadInput("bad_export.source", file=log.file)
    log.format, others = "weighup-export", []
    with (
        context.catalog(create=not request.dry_run) as catalog,
        changing(catalog, context.seconds, log, request.dry_run) as tally,
    ):
        for feed, records in groupby(_records(document, log), key=_feed_of):
            if feed is None:
                others += [record for record in records if not _keep_source(record, catalog, log)]
            else:
                _keep_products(feed, records, tally, log)
        if not (log.is_whole and others and isinstance(others[-1], schema.End)):
            raise BadInput("damaged_file", file=log.file)
        if not request.dry_run:  # before the commit, since doing it twice does no harm
            _keep_others(others, context, log)
    return import_result(request, "restore", None, tally, log, None)


def _records(document: Objects, log: Log) -> Iterator[Model]:
    for line, item in document.items:
        kind = item.get("type")
        if not isinstance(kind, str) or kind not in schema.RECORDS:
            raise BadInput("bad_export", file=log.file, line=line)
        yield validate(schema.RECORDS[kind], item, f"{log.file}, line {line}")


def _feed_of(record: Model) -> str | None:
    return record.feed if isinstance(record, schema.ProductRecord) else None


def _keep_source(record: Model, catalog: Catalog, log: Log) -> bool:
    match record:
        case schema.FeedRecord():
            imported_at = int(record.imported_at.timestamp())
            catalog.products.keep_feed(
                Feed(record.name, record.format, imported_at, record.currency, record.origin)
            )
        case schema.AddressRecord():
            options = record.options.model_dump(exclude_defaults=True)
            catalog.products.subscribe(Subscription(record.url, record.feed, options, record.is_update))
        case schema.RelationsRecord():
            if any(len(row) != 2 + (record.kind == "fits") for row in record.rows):
                raise BadInput("damaged_file", file=log.file)
            own = RelationSet(record.kind, record.name, int(record.imported_at.timestamp()), record.feed)
            catalog.relations.stage(record.kind, record.rows)
            catalog.relations.keep_staged(own, "nothing")
        case _:
            return False
    return True


def _keep_products(feed: str, records: Iterator[Model], tally: Tally, log: Log) -> None:
    if feed not in (one.name for one in tally.store.feeds()):
        raise BadInput("damaged_file", file=log.file)
    products = (recorded_product(one) for one in records if isinstance(one, schema.ProductRecord))
    while batch := {product.id: product for product in islice(products, 500)}:
        tally.keep([*batch.values()], None, retire=False)


def _escalation(record: schema.EscalationRecord) -> KeptEscalation:
    fields = record.model_dump(exclude={"type"})
    fields |= {name: int(one.timestamp()) for name, one in fields.items() if isinstance(one, datetime)}
    return KeptEscalation(0, **fields)


def _keep_others(records: list[Model], context: Context, log: Log) -> None:
    reads = [
        KeptRead(
            **one.model_dump(exclude={"type", "price", "currency"}), price=Money(one.price, one.currency)
        )
        for one in records
        if isinstance(one, schema.ReadRecord)
    ]
    cached = [one for one in records if isinstance(one, schema.CachedSpecsRecord)]
    raised = [_escalation(one) for one in records if isinstance(one, schema.EscalationRecord)]
    if reads or cached or raised:
        with context.state() as state:
            state.queue.restore(raised)
            state.keep_reads(reads)
            for one in cached:
                state.keep_specs(CachedSpecs(one.id, one.reply, int(one.fetched_at.timestamp())))
    for file in (one for one in records if isinstance(one, schema.FileRecord)):
        path, content = context.home / file.name, file.text.encode()
        if path.exists() and path.read_bytes() == content:
            continue
        is_new = not path.exists()
        target = path if is_new else path.with_suffix(".imported.toml")
        replace_files(
            {target: [content]}, 0o600 if file.name == "settings.toml" else 0o666
        )  # it may hold keys
        log.warn("file_restored" if is_new else "file_restored.aside", name=file.name, aside=target.name)
