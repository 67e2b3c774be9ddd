"""Tells the user how a feed was understood, and what it changed."""

import re
from collections import Counter
from collections.abc import Iterator

from weighup.formats.feeds.entries import Log
from weighup.formats.feeds.prices import ASKING_PRICE_FIELDS
from weighup.jobs.catalog.tally import Tally
from weighup.jobs.catalog.views import product_view
from weighup.messages import Message, message, say
from weighup.products.catalog import SpecColumn
from weighup.schemas.common import ColumnReport, note
from weighup.schemas.importing import ImportKind, ImportRequest, ImportResult, RelationCounts
from weighup.values.dates import stamp_of
from weighup.values.money import SHARED_SIGNS

_COUNTS = (
    "products",
    "variants",
    "added",
    "changed",
    "unchanged",
    "retired",
    "not_for_sale",
    "without_price",
)
_COLUMNS = 200
_PRICE_LIKE = re.compile(r"(?i)pri[cx]e?|preis|цен|价|\b(?:msrp|rrp|map|uvp|vk)\b")


def import_result(
    request: ImportRequest,
    kind: ImportKind,
    feed: str | None,
    tally: Tally,
    log: Log,
    stock_at: int | None,
    relations: RelationCounts | None = None,
) -> ImportResult:
    columns = [] if kind == "restore" else [*_columns(log, tally.columns)][:_COLUMNS]
    notes = [*_of_currencies(tally.currencies if kind == "products" else Counter()), *log.warnings()]
    if kind == "products" and tally.counts["without_price"] == tally.counts["products"]:
        likely = [one.header for one in columns if one.read_as and _PRICE_LIKE.search(one.header)]
        if likely and {*log.columns.values()}.isdisjoint(ASKING_PRICE_FIELDS):
            notes.append(message("no_price_column", names=likely[:4], first=likely[0]))
    has_stock = stock_at and not {"stock", "quantity"}.isdisjoint(log.columns.values())
    return ImportResult(
        file=log.file,
        feed=feed,
        format=log.format,
        kind=kind,
        dry_run=request.dry_run,
        stock_at=stamp_of(stock_at) if stock_at and has_stock else None,
        remembered=bool(request.url) and kind != "restore" and not request.dry_run,
        encoding=log.encoding,
        separator=log.separator,
        sheet=log.sheet,
        changes=tally.changes,
        relations=relations,
        columns=columns,
        sample=[product_view(one, tally.now) for one in tally.sample if request.dry_run],
        warnings=[note(one, "en", log.file) for one in notes],
        **{name: tally.counts[name] for name in _COUNTS},
    )


def _of_currencies(currencies: Counter[str | None]) -> Iterator[Message]:
    if currencies[None]:
        yield message("no_currency", count=currencies[None])
    for sign in (one for one in currencies if one in SHARED_SIGNS):
        yield message("no_currency.sign", sign=sign, example=SHARED_SIGNS[sign or ""][0])


def _columns(log: Log, counts: Counter[SpecColumn]) -> Iterator[ColumnReport]:
    by_name: dict[str, list[SpecColumn]] = {}
    for column, _ in counts.most_common():
        by_name.setdefault(column.name or column.attribute, []).append(column)
    for header in dict.fromkeys([*log.headers, *log.columns]):
        role = log.columns.get(header, f"={header}")
        role = log.columns.get(role[1:], role) if role.startswith("=") and role[1:] != header else role
        if role.startswith("=") and (columns := by_name.pop(role[1:], None)):
            yield _of_spec(header, columns, counts)
        else:
            fields = [] if role == "ignored" or role.startswith("=") else [role.replace("likely_", "")]
            text = fields[0].replace("_", " ") if fields else say("column.ignored")
            yield ColumnReport(
                header=header, read_as=fields, unit=None, unit_assumed=False, unread=0, message=text
            )
    yield from (_of_spec(name, columns, counts) for name, columns in by_name.items())


def _of_spec(header: str, columns: list[SpecColumn], counts: Counter[SpecColumn]) -> ColumnReport:
    read = [column for column in columns if column.kind != "text"]
    main, units = (read or columns)[0], sorted({column.written for column in read if column.written})
    is_assumed = bool(read) and all(column.assumed for column in read)
    if main.kind in ("measure", "box", "rating"):
        key = "assumed" if units and is_assumed else "in" if units else "no_unit"
    else:
        key = main.kind
    return ColumnReport(
        header=header,
        read_as=[*dict.fromkeys(column.attribute for column in read or columns)],
        unit=main.unit,
        unit_assumed=is_assumed,
        unread=sum(counts[column] for column in columns if column.kind == "text") if read else 0,
        message=say(f"column.{key}", name=main.attribute, unit=units),
    )
