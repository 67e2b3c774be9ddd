"""Products of the catalog as the sheet that `compare` ranks."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace

from weighup.errors import BadInput
from weighup.formats.spec_sheet import read_sheet
from weighup.formats.tables import Table
from weighup.jobs.catalog.details import Details, details_of
from weighup.jobs.catalog.search import Pick, find_matches
from weighup.jobs.compare_loaded import Loaded
from weighup.jobs.context import Context
from weighup.messages import Message, message, say
from weighup.products.attributes import Vocabulary
from weighup.products.catalog import IN_STOCK, StoredSpec
from weighup.products.cells import read_cell
from weighup.products.columns import Column, Hints
from weighup.products.documents import kinds_of
from weighup.products.headers import Header, Match
from weighup.products.spec_batches import header_of
from weighup.rules.search.wording import thing_named
from weighup.schemas.common import Note, note
from weighup.schemas.compare import CompareRequest, ProductSource
from weighup.schemas.search import SearchRequest
from weighup.store.catalog import Catalog
from weighup.values.dates import stamp_of
from weighup.values.numbers import show_number
from weighup.values.text import Exact, shorten
from weighup.values.units import UNITS

MOST_LOADED = 1000
_FIELDS = ("id", "name", "brand", "category", "price", "availability")


def catalog_sheet(request: CompareRequest, vocabulary: Vocabulary, hints: Hints, context: Context) -> Loaded:
    if request.search is None:
        wanted = SearchRequest(where=request.where, currency=request.currency, rates=request.rates)
        details, notes, where = details_of(request.product_ids, wanted, context), list[Note](), list[str]()
    else:
        details, notes, where = _searched(request, context)
    return sheet_of(details, notes, request, vocabulary, hints, context)._replace(applied=where)


def sheet_of(
    details: Sequence[Details],
    notes: Sequence[Note],
    request: CompareRequest,
    vocabulary: Vocabulary,
    hints: Hints,
    context: Context,
) -> Loaded:
    if len(details) < 2:
        raise BadInput("too_few_products.catalog")
    rows = [_row(one, vocabulary, context.seconds) for one in details]
    for row in rows:
        row["name"] = request.names.get(row["id"], row["name"])
    for row in (one for one in rows if one["id"] in request.prices):
        # Whoever quoted that price has it, whatever the catalog's own stock.
        row["price"] = Exact(request.prices[row["id"]])
        row.pop("availability", None)
    headers = [*dict.fromkeys(name for row in rows for name in row)]
    columns = [[row.get(name, "") for row in rows] for name in headers]
    is_all_ours = all(one.source == "product_catalog" for one in details)
    file = say("the_catalog" if is_all_ours else "the_catalog.and_more")
    table = Table(file, headers, columns, [None] * len(rows), "catalog")
    sheet = read_sheet(table, vocabulary, {}, hints)
    marked = replace(
        sheet.matrix, columns=[_with_assumptions(column, details) for column in sheet.matrix.columns]
    )
    sources = [
        ProductSource(
            product_id=one.id,
            variant_id=one.variant.id,
            source=one.source,
            feed=one.product.feed or None,
            snapshot_ts=stamp_of(one.as_of),
            age_seconds=max(0, context.seconds - one.as_of),
        )
        for one in details
    ]
    own = [note(one, "en") for one in _notes(details, context.seconds)]
    return Loaded(table, replace(sheet, matrix=marked), sources, [*notes, *own])


def search_of(request: CompareRequest) -> SearchRequest:
    asked = {name: getattr(request, name) for name in ("where", "currency", "rates")}
    return SearchRequest(term=request.search or "", limit=request.limit or MOST_LOADED, **asked)


def _searched(request: CompareRequest, context: Context) -> tuple[list[Details], list[Note], list[str]]:
    term = request.search or ""
    found = find_matches(search_of(request), context, best_only=True)
    result, notes = found.result, [*found.result.warnings]
    if len(found.matches) < 2:
        raise BadInput(
            "too_few_products.search",
            term=shorten(term, 80),
            count=len(found.matches),
            why=" ".join(one.message for one in notes),
        )
    if result.total > len(found.matches):
        notes.append(note(message("search_capped", count=len(found.matches), total=result.total), "en"))
    matches, others = _without_accessories(term, found.matches)
    if others:
        notes.append(note(message("other_category", count=len(others), names=others[:3]), "en"))
    with context.catalog() as catalog:
        return details_of_picks(matches, catalog, context), notes, result.where


def details_of_picks(matches: Sequence[Pick], catalog: Catalog, context: Context) -> list[Details]:
    imported = {feed.name: feed.imported_at for feed in catalog.products.feeds()}
    repeats = Counter(product.id for product, _ in matches)
    return [
        Details(
            one.key if repeats[one.id] > 1 else one.id,
            one,
            variant,
            "product_catalog",
            imported.get(one.feed, context.seconds),
        )
        for one, variant in matches
    ]


def _without_accessories(term: str, matches: Sequence[Pick]) -> tuple[Sequence[Pick], list[str]]:
    """A laptop bag matches "laptop", and would win on price and weight. With the names of those left out."""
    wanted = thing_named(term)
    is_thing = [not wanted.isdisjoint(kinds_of(product)) for product, _ in matches]
    shelves = {
        path
        for (product, _), flag in zip(matches, is_thing, strict=True)
        if flag
        for path in product.categories
    }
    if sum(is_thing) < 2 or not shelves:
        return matches, []
    kept = [
        match
        for match, flag in zip(matches, is_thing, strict=True)
        if flag or not match[0].categories or not shelves.isdisjoint(match[0].categories)
    ]
    return kept, [shorten(match[0].name, 40) for match in matches if match not in kept]


def _row(details: Details, vocabulary: Vocabulary, now: int) -> dict[str, str]:
    product, variant = details.product, details.variant
    price, state = variant.pricing.money(variant.pricing.due(now)), variant.stock.state
    options = " / ".join(variant.options.values()) if product.variants[1:] else ""
    row = {
        "id": details.id,
        "name": f"{product.name} ({options})" if options else variant.name or product.name,
        "brand": product.brand or "",
        "category": product.categories[0].rpartition(" > ")[2] if product.categories else "",
        "price": Exact(price.as_cell()) if price else "",
        "availability": "" if state is None else "in stock" if state in IN_STOCK else "out of stock",
    }
    for spec in (*variant.specs, *product.specs):
        name = spec.column.attribute if spec.column.attribute in vocabulary.attributes else spec.column.name
        header = header_of(name, vocabulary)
        is_taken = header.field or (header.meaning and {*_FIELDS, "list_price"} & {*header.meaning.options})
        # A name that the import found to mean something else must not be taken at its word now.
        if name != spec.column.attribute and spec.value is not None and header.match <= Match.QUALIFIED:
            name = f"other {name}"
        if not is_taken:
            row.setdefault(name, _cell(spec, vocabulary))
    return {name: text for name, text in row.items() if text}


def _cell(spec: StoredSpec, vocabulary: Vocabulary) -> str:
    """The raw text, unless it took its header or its column to read it."""
    column, raw, value = spec
    if value is None or column.kind not in ("measure", "box", "rating", "number"):
        return raw
    attribute, written = vocabulary.attributes.get(column.attribute), UNITS.get(column.written or "")
    alone = read_cell(attribute, Header(""), raw) if attribute and attribute.kind == column.kind else None
    if alone and alone.value == value and bool(alone.written) == bool(written) and not alone.doubtful:
        return raw
    if column.kind == "box":
        return f"{raw} {column.written}" if written else raw
    figure = value * UNITS[column.unit].size / written.size if written and column.unit else value
    space = "" if column.kind == "rating" else " "
    return Exact(f"{show_number(figure, 10).replace(',', '')}{space}{column.written or ''}".strip())


def _with_assumptions(column: Column, details: Sequence[Details]) -> Column:
    def is_assumed(one: Details) -> bool:
        if column.attribute.name == "price":
            return one.variant.pricing.doubtful
        specs = (*one.variant.specs, *one.product.specs)
        return any(spec.column.assumed and spec.column.attribute == column.attribute.name for spec in specs)

    readings = [
        reading._replace(assumed=True) if reading and is_assumed(one) else reading
        for reading, one in zip(column.readings, details, strict=True)
    ]
    return replace(column, readings=readings)


def _notes(details: Sequence[Details], now: int) -> Iterator[Message]:
    for one in details:
        if one.source != "product_catalog":
            yield message(
                one.source,
                id=one.id,
                age=_age(now - one.as_of),
                day=stamp_of(one.as_of)[:10],
                why=one.failure or "",
            )
        if one.variant.status != "active":
            yield message(f"not_for_sale.{one.variant.status}", name=one.product.name)


def _age(seconds: int) -> Message:
    for unit, size in (("days", 86_400), ("hours", 3600)):
        if seconds >= size:
            return message(f"age.{unit}", count=seconds // size)
    return message("age.minutes", count=max(0, seconds) // 60)
