"""What do we have?"""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import islice
from typing import TYPE_CHECKING

from weighup.errors import BadInput
from weighup.jobs.catalog.rates import rate_finder
from weighup.jobs.catalog.views import terms_of
from weighup.jobs.context import Context
from weighup.messages import Message, message
from weighup.products.catalog import IN_STOCK, CatalogProduct, Variant
from weighup.products.documents import documents, exact_keys, label
from weighup.products.query import Among, Either, Every, Node, Worth, holds
from weighup.products.subjects import Scope
from weighup.rules.search.order import Order, order_named
from weighup.rules.search.wording import Wording, understand
from weighup.schemas.common import note
from weighup.schemas.search import Correction, Hit, SearchRequest, SearchResult
from weighup.store.catalog import Catalog, View
from weighup.store.index import Count, Index, Place
from weighup.values.money import currency_code
from weighup.values.text import shorten

if TYPE_CHECKING:
    from weighup.products.filters import Filter

Pick = tuple[CatalogProduct, Variant]

DEEPEST = 10_000
_STATUSES = ("active", "draft", "retired")


@dataclass(frozen=True, slots=True)
class Findings:
    result: SearchResult
    matches: Sequence[Pick]


@dataclass(frozen=True, slots=True)
class Search:
    """A request as a query, on a catalog that is open."""

    catalog: Catalog
    view: View
    scope: Scope
    wording: Wording | None
    is_partial: bool
    is_empty: bool
    filters: "Sequence[Filter]"
    tests: Node
    query: Node
    notes: Sequence[Message]
    now: int

    @property
    def index(self) -> Index:
        return self.view.index

    def picks(self, places: Sequence[Place]) -> list[Pick]:
        return [*_checked(self.catalog, self.view, places, self.tests, self.now)]

    def notes_for(self, request: SearchRequest, total: int) -> Iterator[Message]:
        yield from self.notes
        yield from _of_wording(self.wording, self.is_partial, total)
        yield from _of_filters(request, self.filters, self.scope, self.index, total)


def search(request: SearchRequest, context: Context) -> SearchResult:
    return find_matches(request, context, best_only=request.sort not in (None, "relevance")).result


@contextmanager
def prepared(request: SearchRequest, context: Context, best_only: bool) -> Iterator[Search]:
    """`best_only` keeps, of a partial match, just the products with the most words."""
    context.require("product_search")
    if request.all:
        context.require("catalog")
    with context.catalog() as catalog, catalog.view(context.seconds) as view:
        index, standing, term = view.index, _standing(request, catalog), request.term
        wording = index.kept(("wording", term), lambda: understand(term, index)) if term.strip() else None
        words, is_partial = _words(wording, standing, index, best_only)
        scope = Scope(index, catalog.products.spec_columns, context.vocabulary(), Every([*words, standing]))
        is_empty = not (index.size() or catalog.products.version().seq)
        notes = [*[message("empty_catalog")] * is_empty, *[message("index_behind")] * (not view.is_in_step)]
        cited: list[Message] = []
        filters = [] if is_empty else _filters(request, scope, context, cited)
        stocked = [Among("labels", [label("stock", state) for state in IN_STOCK])] * request.in_stock
        tests = Worth(Every([standing, *stocked, *(one.passes for one in filters)]))
        yield Search(
            catalog,
            view,
            scope,
            wording,
            is_partial,
            is_empty,
            filters,
            tests,
            Every([*words, tests]),
            [*notes, *cited],
            context.seconds,
        )


def find_matches(request: SearchRequest, context: Context, best_only: bool) -> Findings:
    if request.page * request.limit > DEEPEST:
        raise BadInput("too_deep", limit=DEEPEST)
    with prepared(request, context, best_only) as found:
        scope, query, wording, filters = found.scope, found.query, found.wording, found.filters
        order = None if found.is_empty else order_named(request.sort, scope)
        count, places = _places(found.index, query, order, bool(wording), request.page * request.limit)
        matches = found.picks(places := places[(request.page - 1) * request.limit :])
        total = count.products - (len(places) - len(matches))
        notes = [*found.notes_for(request, total), *(order.notes(scope, query) if order else ())]
        notes = [one for one in notes if one.code != "not_for_sale" or context.may("catalog")]
        facets = []
        if request.facets and not found.is_empty:
            from weighup.jobs.catalog.facets import count_facets

            facets = count_facets(request.facets, scope, found.index, query)
    shown = {*(name for one in filters for name in one.attributes), *(order.attributes if order else ())}
    result = SearchResult(
        term=request.term,
        total=total,
        total_is_exact=count.is_exact and found.view.is_in_step,
        partial=found.is_partial,
        page=request.page,
        limit=request.limit,
        results=[_hit(*match, shown, context.seconds) for match in matches],
        facets=facets,
        corrections=[
            Correction(typed=typed, searched=meant)
            for typed, meant in (wording.corrections if wording else ())
        ],
        where=[one.understood for one in filters],
        warnings=[note(one, "en") for one in notes],
    )
    return Findings(result, matches)


def variants_meeting(
    request: SearchRequest, products: Sequence[CatalogProduct], context: Context
) -> list[Variant | None]:
    """For each product of the catalog, the first variant that meets the conditions."""
    with context.catalog() as catalog, catalog.view(context.seconds) as view:
        own = Among("exact", [key for product in products for key in exact_keys(product.id)])
        scope = Scope(view.index, catalog.products.spec_columns, context.vocabulary(), own)
        tests = Every([one.passes for one in _filters(request, scope, context, [])])
    return [
        next(
            (
                product.variants[one["place"]]
                for one in documents(product, context.seconds)
                if holds(tests, one)
            ),
            None,
        )
        for product in products
    ]


def _standing(request: SearchRequest, catalog: Catalog) -> Node:
    """What counts as the catalog for this search."""
    parts = [Among("labels", [label("status", one) for one in (_STATUSES if request.all else ["active"])])]
    if request.feed is not None:
        catalog.products.require_feed(request.feed)
        parts.append(Among("labels", [label("feed", request.feed)]))
    return Worth(Every(parts))


def _words(wording: Wording | None, standing: Node, index: Index, best_only: bool) -> tuple[list[Node], bool]:
    """Settled before the conditions: that no red kettle is cheap enough is no call to show red toasters."""
    if wording is None:
        return [], False
    if wording.some is None or index.has(Every([wording.every, standing])):
        return [wording.every], False
    tiers = (tier for tier in wording.tiers if best_only and index.has(Every([tier, standing])))
    return [wording.some, *islice(tiers, 1)], True


def _filters(request: SearchRequest, scope: Scope, context: Context, cited: list[Message]) -> "list[Filter]":
    if not request.where:
        return []
    from weighup.products.filters import filters

    find_rates = rate_finder(request.rates, request.currency, context, cited)
    currency = request.currency or context.settings.currency
    return filters(request.where, scope, currency and currency_code(currency), find_rates)


def _places(
    index: Index, query: Node, order: Order | None, is_scored: bool, wanted: int
) -> tuple[Count, list[Place]]:
    """The first products, each with its first variant. Those without the figure to sort by come last."""
    first: dict[int, int] = {}
    count = index.count(query) if order else None
    for is_sorted in (True, False) if order else (False,):
        asked = 3 * wanted
        while len(first) < wanted:
            if order and is_sorted:
                variants = [place for place, _ in index.by_figure(query, order.key, order.descending, asked)]
            elif count is None:
                count, variants = index.counted_best(query, asked, is_scored)
            else:
                variants = index.best(query, asked, is_scored)
            for number, place in variants:
                first.setdefault(number, place)
            if len(variants) < asked:
                break
            asked *= 4
    return count or Count(0), [*first.items()][:wanted]


def _checked(
    catalog: Catalog, view: View, places: Sequence[tuple[int, int]], tests: Node, now: int
) -> Iterator[Pick]:
    """The store has the last word, on what a product is and on whether it meets the conditions."""
    products = catalog.products.load([number for number, _ in places])
    for number, place in places:
        if (product := products.get(number)) is None:
            continue
        if not (view.is_in_step and view.index.is_still):
            passing = [one["place"] for one in documents(product, now) if holds(tests, one)]
            if not passing:
                continue
            place = place if place in passing else passing[0]
        yield product, product.variants[place]


def _of_wording(wording: Wording | None, is_partial: bool, total: int) -> Iterator[Message]:
    if wording is None:
        return
    yield from (message("corrected", typed=typed, meant=meant) for typed, meant in wording.corrections)
    if is_partial and total:
        unknown = [f"'{word}'" for word in wording.unknown[:6]]
        yield message("partial_match.unknown" if unknown else "partial_match", words=unknown)


def _of_filters(
    request: SearchRequest, filters: "Sequence[Filter]", scope: Scope, index: Index, total: int
) -> Iterator[Message]:
    for one in filters:
        yield from one.notes
        if not (one.known and index.lacks(one.known)):
            continue
        # Only those that no other condition rules out anyway.
        failing = [
            Every([other.known or scope.matches], without=[other.passes])
            for other in filters
            if other is not one
        ]
        if count := index.products(Every([scope.matches], without=[one.known, *failing])):
            yield message("condition_unknown", count=count, condition=one.understood)
    if request.in_stock:
        unstated = Among("labels", [label("stock", "unknown")])
        if count := index.products(Every([scope.matches, unstated, *(one.passes for one in filters)])):
            yield message("condition_unknown.stock", count=count)
    if total:
        return
    if (filters or request.in_stock) and (count := index.products(scope.matches)):
        yield message("filtered_out", count=count)
    elif isinstance(scope.matches, Every) and not request.all:
        hidden = Either([Among("labels", [label("status", one) for one in _STATUSES[1:]])])
        if count := index.products(Every([*scope.matches.parts[:-1], hidden])):
            yield message("not_for_sale.search", count=count)


def _hit(product: CatalogProduct, variant: Variant, shown: set[str], now: int) -> Hit:
    specs = (*product.specs, *variant.specs) if shown else ()
    return Hit(
        id=product.id,
        feed=product.feed,
        name=product.name,
        brand=product.brand,
        category=next(iter(product.categories), None),
        description=shorten(product.description, 300),
        url=variant.url,
        variant_id=variant.id,
        options=dict(variant.options),
        variants=sum(one.status == variant.status for one in product.variants),
        specs={
            column.attribute: column.show(raw, value)
            for column, raw, value in specs
            if column.attribute in shown
        },
        **terms_of(variant, now),
    )
