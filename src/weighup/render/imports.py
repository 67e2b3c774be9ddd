"""What an import did, and the catalog's feeds, as blocks."""

from collections.abc import Iterator

from weighup.messages import say
from weighup.render.blocks import Block, Document, Heading, Line, Lines, Table, Value
from weighup.render.common import bullets, cautions, headers, minute, records
from weighup.render.products import product_blocks
from weighup.schemas.catalog import FeedRow, FeedsResult
from weighup.schemas.importing import ImportResult, ImportsResult, RelationCounts
from weighup.values.text import shorten

_COUNTS = ("products", "variants", "added", "changed", "unchanged", "retired", "not_for_sale")
_CHANGES, _WARNINGS, _COLUMNS = 8, 12, 60


def import_document(result: ImportResult | ImportsResult) -> Document:
    results = result.imports if isinstance(result, ImportsResult) else [result]
    blocks = [block for one in results for block in _blocks(one)]
    data: list[list[Value]] = [["file", "feed", "format", *_COUNTS]]
    data += [[one.file, one.feed, one.format, *(getattr(one, name) for name in _COUNTS)] for one in results]
    return Document(say("imported.title"), blocks, data)


def feeds_document(result: FeedsResult) -> Document:
    blocks: list[Block] = [Lines([Line(one.message) for one in result.done])] if result.done else []
    rows = [
        [
            one.feed,
            one.format,
            f"{one.products:,}",
            f"{one.variants:,}",
            f"{one.for_sale:,}",
            one.imported_at[:10],
            (one.oldest_stock_at or "")[:10],
        ]
        for one in result.feeds
    ]
    table = Table(
        headers("feed format products variants for_sale imported oldest_stock"),
        rows,
        frozenset({2, 3, 4}),
        whole=frozenset(range(1, 7)),
    )
    blocks.append(table.without_empty() if rows else Lines([Line(say("empty_catalog"))]))
    if sets := [say(f"imported.set.{one.kind}", **one.model_dump()) for one in result.relations]:
        blocks += [Heading(say("imported.sets")), bullets(sets)]
    if addresses := [f"{one.url} → {one.feed}" if one.feed else one.url for one in result.addresses]:
        blocks += [Heading(say("imported.addresses")), bullets(addresses)]
    blocks += cautions(result.warnings)
    return Document(say("header.feeds"), blocks, records(FeedRow, result.feeds))


def _blocks(result: ImportResult) -> Iterator[Block]:
    opening = [Line(say("imported.dry_run"), "strong")] * result.dry_run
    yield Lines([*opening, *(_related(result, result.relations) if result.relations else _outcome(result))])
    if result.dry_run:
        yield from _understanding(result)
    listed = [one for one in result.warnings if one.line is not None]
    yield from cautions([*(one for one in result.warnings if one.line is None), *listed[:_WARNINGS]])
    if listed[_WARNINGS:]:
        yield Lines([Line(say("imported.more_warnings", count=len(listed) - _WARNINGS), "quiet")])


def _related(result: ImportResult, counts: RelationCounts) -> Iterator[Line]:
    facts = counts.model_dump() | {"not_in_catalog": [shorten(one, 40) for one in counts.not_in_catalog[:3]]}
    yield Line(say(f"imported.{result.kind}", file=result.file, format=result.format, **facts), "strong")
    yield Line(say("imported.known.some" if counts.not_in_catalog else "imported.known", **facts))
    if read := [f"{one.header} ({one.message})" for one in result.columns if one.read_as and one.header]:
        yield Line(say("imported.columns", names=read), "quiet")


def _outcome(result: ImportResult) -> list[Line]:
    counts = {name: getattr(result, name) for name in _COUNTS}
    where = say("imported.feed", feed=result.feed) if result.feed else ""
    outcome = [f"{count:,} {name}" for name in _COUNTS[2:6] if (count := counts[name])]
    remarks = [
        *[say("imported.not_for_sale", count=result.not_for_sale)] * bool(result.not_for_sale),
        *[say("imported.without_price", count=result.without_price)] * bool(result.without_price),
        *([say("listing.stock_at", time=minute(result.stock_at))] if result.stock_at else []),
        *[say("imported.remembered")] * result.remembered,
    ]
    lines = [
        Line(
            say(f"imported.{result.kind}", file=result.file, format=result.format, where=where, **counts),
            "strong",
        ),
        Line(" ".join([f"{', '.join(outcome)}." if outcome else "", *remarks])),
        *(
            Line(f"{one.id} {shorten(one.name, 40)}: {one.message}", mark="•")
            for one in result.changes[:_CHANGES]
        ),
    ]
    if (more := result.changed + result.retired - _CHANGES) > 0:
        lines.append(Line(say("imported.more", count=more), "quiet", "•"))
    return lines


def _understanding(result: ImportResult) -> Iterator[Block]:
    yield Heading(say("imported.understood"))
    facts = {
        "encoding": result.encoding,
        "separator": result.separator and repr(result.separator),
        "sheet": result.sheet,
    }
    yield Lines([Line(", ".join(f"{name} {text}" for name, text in facts.items() if text), "quiet")])
    rows = [
        [
            shorten(one.header, 50),
            one.message + (say("imported.unread", count=one.unread) if one.unread else ""),
        ]
        for one in result.columns
        if one.read_as
    ]
    if rows:
        yield Table(headers("column read"), rows[:_COLUMNS])
    rest = [say("imported.more_columns", count=len(rows) - _COLUMNS)] * (len(rows) > _COLUMNS)
    if ignored := [shorten(one.header, 30) for one in result.columns if not one.read_as]:
        rest.append(say("imported.ignored", names=ignored))
    if rest:
        yield Lines([Line(" ".join(rest), "quiet")])
    for product in result.sample[:2]:
        yield from product_blocks(product, most=4, most_specs=8)
