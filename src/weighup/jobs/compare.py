"""Which product is best for me?"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from typing import Any, NamedTuple

from weighup import data
from weighup.errors import BadInput, suggest
from weighup.formats import limits
from weighup.formats.spec_sheet import is_known_name, read_sheet
from weighup.formats.tables import Table, table_of, text_of
from weighup.jobs import compare_reply as reply
from weighup.jobs.column_report import report_columns
from weighup.jobs.compare_loaded import Loaded
from weighup.jobs.context import Context, Settings
from weighup.messages import Message, message, say
from weighup.products.attributes import Vocabulary
from weighup.products.columns import Hints
from weighup.products.currency import Rates, RatesNeeded
from weighup.products.matrix import AttributeMatrix
from weighup.rules.compare.candidates import Candidates, SetAside, pick_products, shortlist
from weighup.rules.compare.cautions import cautions, caveats, not_checked
from weighup.rules.compare.confidence import assess
from weighup.rules.compare.conversions import with_conversions_tied
from weighup.rules.compare.criteria import Criterion, unused, with_directions, with_fields
from weighup.rules.compare.picks import recommend
from weighup.rules.compare.ranking import Bounds, Ranking, fixed_bounds, rank_candidates
from weighup.rules.compare.tiers import price_tiers
from weighup.rules.compare.weights import Weights, Wishes, weigh
from weighup.schemas import compare as schema
from weighup.schemas.common import TableFile, note
from weighup.schemas.compare import CompareRequest, CompareResult
from weighup.values.money import currency_code, region_currencies

# Unless told otherwise, a short sheet comes back whole and a long one as its best few.
_SHORT_SHEET, _BEST_FEW = 20, 10
# With columns and without such lines a file is no list of specs, whose reader then need not be loaded.
_HAS_COLUMNS = re.compile(r"[;\t|{]|,(?!\d)")
_SPEC_LINE = re.compile(r"(?m)^[^\n\t,;\"{]{1,60}?(?:[:：=\t]| [-–—] )[^\t\n]+$")


class _Weighed(NamedTuple):
    loaded: Loaded
    matrix: AttributeMatrix
    candidates: Candidates
    criteria: Sequence[Criterion]
    bounds: Bounds
    rates: Rates
    rate_notes: Sequence[Message]
    notes: Sequence[Message]


def compare(request: CompareRequest, context: Context) -> CompareResult:
    settings, language = context.settings, "en"  # its sentences exist in no other yet
    region = request.region or settings.region
    wishes = Wishes(
        request.criteria, request.weights, _preset(request.preset, settings), request.preset is not None
    )
    hints = Hints(currencies=tuple(region_currencies(region)) if region else ())
    weighed = _surveyed(request, wishes, hints, context)
    weighed = weighed or _weighed(_load(request, hints, context), request, wishes, context)
    loaded, matrix, candidates, criteria, bounds, rates, rate_notes, notes = weighed
    table, sheet = loaded.table, loaded.sheet
    ranking = rank_candidates(candidates, criteria, bounds)
    budget = candidates.exchange.read(request.budget) if request.budget is not None else None
    picks, budget_notes = recommend(ranking, budget)
    confidence = assess(ranking)

    rows = ranking.order[: _how_many(request, len(ranking.order))][: loaded.reach]
    shown = [one for one in criteria if request.criteria or reply.has_something_to_show(one, rows)]
    reversals = confidence.reversals[:1] if confidence else ()
    warnings = [
        *(message("rank_reversal", finding=one.message) for one in reversals),
        *budget_notes,
        *rate_notes,
        *candidates.notes,
        *notes,
        *unused((*request.directions, *request.bounds), matrix),
        *ranking.notes,
        *cautions(ranking),
        *table.notes,
        *sheet.notes,
    ]
    return CompareResult(
        winner=reply.winner(ranking, caveats(ranking), language),
        confidence=reply.confidence(ranking, confidence, language) if confidence else None,
        recommendations=[reply.recommendation(ranking, pick, language) for pick in picks],
        comparison_matrix=schema.ComparisonMatrix(
            products=reply.product_rows(ranking, rows, confidence, language),
            criteria=reply.criterion_columns(ranking, shown, language),
            cells=reply.cells(ranking, shown, rows),
            metadata=schema.MatrixMetadata(
                as_of=context.now.isoformat(timespec="seconds"),
                file=table.file,
                format=table.format,
                encoding=table.encoding,
                separator=table.separator,
                sheet=table.sheet,
                layout=table.layout,
                header_line=table.header_line,
                products_read=loaded.surveyed or len(sheet.matrix.products),
                products_scored=loaded.surveyed or len(ranking.order),
                currency=candidates.exchange.currency,
                currency_sign=candidates.exchange.sign,
                rates={code: f"{rate:f}" for code, rate in rates.items()},
                budget=budget.plain() if budget else None,
                preset=request.preset,
                where=[*loaded.applied, *candidates.conditions],
            ),
        ),
        price_tiers=[reply.price_tier(ranking, tier) for tier in price_tiers(ranking)],
        set_aside=list(_set_aside(ranking, len(rows), loaded.surveyed, language)),
        columns=list(report_columns(table, sheet, language)),
        pages=list(loaded.pages),
        sources=list(loaded.sources),
        not_checked=[note(one, language) for one in not_checked(criteria, candidates)],
        warnings=[*loaded.notes, *(note(one, language, table.file) for one in warnings)],
    )


def _weighed(loaded: Loaded, request: CompareRequest, wishes: Wishes, context: Context) -> _Weighed:
    named = request.currency or context.settings.currency
    rates: Rates = {currency_code(code): rate for code, rate in request.rates.items()}
    matrix = pick_products(
        loaded.sheet.matrix, request.product_ids if request.source else [], loaded.table.file
    )
    matrix = with_directions(with_fields(matrix, (*request.criteria, *request.weights)), request.directions)
    needs_price = request.budget is not None or wishes.involve_price(matrix)
    where, currency = [] if loaded.applied else request.where, currency_code(named) if named else None
    candidates, rates, rate_notes = _shortlist(matrix, where, context, currency, rates, needs_price)
    if request.search is None:  # a search ranks as its index does, however many match
        columns = [*map(with_conversions_tied, candidates.matrix.columns)]
        candidates = replace(candidates, matrix=replace(candidates.matrix, columns=columns))
    criteria, notes = weigh(wishes, candidates.matrix)
    bounds = fixed_bounds(request.bounds, candidates)
    return _Weighed(loaded, matrix, candidates, criteria, bounds, rates, rate_notes, notes)


def _surveyed(request: CompareRequest, wishes: Wishes, hints: Hints, context: Context) -> _Weighed | None:
    """The best of a search's matches, on the scales of them all. None where they are few enough to load."""
    if request.search is None or request.limit:
        return None
    if request.source or request.pages or request.product_ids or request.corrections:
        return None
    from weighup.jobs.catalog.search import prepared
    from weighup.jobs.catalog.sheet import MOST_LOADED, details_of_picks, search_of, sheet_of
    from weighup.jobs.catalog.survey import sample_of, surveyed, without_accessories

    vocabulary = context.vocabulary(request.attributes)
    with prepared(asked := search_of(request), context, best_only=True) as whole:
        if whole.index.variants(whole.query) <= MOST_LOADED:
            return None
        search, left_out = without_accessories(whole, request.search)

        def loaded(picks: Sequence[Any], notes: Sequence[Message] = ()) -> Loaded:
            details = details_of_picks(picks, search.catalog, context)
            said = [note(one, "en") for one in notes]
            where = [one.understood for one in search.filters]
            return sheet_of(details, said, request, vocabulary, hints, context)._replace(applied=where)

        sample = sample_of(search, (*request.criteria, *request.weights))
        first = _weighed(loaded(sample), request, wishes, context)
        if not (scored := [one for one in first.criteria if one.weight]):
            return first
        reach = min(_how_many(request, MOST_LOADED), MOST_LOADED)
        budget = None if request.budget is None else first.candidates.exchange.read(request.budget)
        if budget and not first.rates.keys().isdisjoint(search.scope.currencies()):
            raise BadInput("too_many_to_rank", name="price")
        survey = surveyed(
            search, scored, sample, first.bounds, reach, float(budget.amount) if budget else None
        )
        notes = [
            *left_out,
            *search.notes_for(asked, survey.products),
            message("surveyed", count=survey.products, loaded=len(survey.best)),
        ]
        best = loaded(survey.best, notes)._replace(surveyed=survey.products, reach=reach)
    names = [one.name for one in scored] if request.criteria else []
    settled = Wishes(names, {one.name: 100 * one.weight for one in scored}, preset={}, preset_named=False)
    last = _weighed(best, request, settled, context)
    spans = {one.column: survey.bounds[one.column.attribute.name] for one in last.criteria if one.weight}
    return last._replace(bounds=spans, notes=first.notes)


def _load(request: CompareRequest, hints: Hints, context: Context) -> Loaded:
    source, vocabulary = request.source, context.vocabulary(request.attributes)
    if request.search is not None and (source or request.product_ids):
        raise BadInput("search_or_ids")
    if request.pages and (source or request.product_ids or request.search is not None):
        raise BadInput("pages_alone")
    if request.pages:
        from weighup.jobs.page_sheet import page_sheet

        table, pages, notes = page_sheet(request, vocabulary, context)
        sheet = read_sheet(table, vocabulary, {}, hints)
        loaded = Loaded(table, sheet, notes=[note(one, "en") for one in notes], pages=pages)
    elif source is None:
        from weighup.jobs.catalog.sheet import catalog_sheet

        loaded = catalog_sheet(request, vocabulary, hints, context)
    else:
        table, hints = _table(source, vocabulary), replace(hints, decimal=source.decimal)
        loaded = Loaded(table, read_sheet(table, vocabulary, source.map, hints))
    table, sheet = loaded.table, loaded.sheet
    if request.corrections and not request.pages:
        from weighup.formats.corrections import corrected_sheet

        sheet = corrected_sheet(sheet, request.corrections, hints, table.file)
    columns = sheet.matrix.columns
    if not any(column.known or column.attribute.name in vocabulary.attributes for column in columns):
        raise BadInput(
            "nothing_to_compare", file=table.file, headers=[header[:30] for header in table.headers[:8]]
        )
    for name, changes in request.attributes.items():
        if changes.order and not any(column.known for column in sheet.matrix.find(name)):
            names = [*sheet.matrix.names(), *sheet.fields]
            raise BadInput(
                "order_unused", name=name, hint="" if sheet.matrix.find(name) else suggest(name, names)
            )
    return loaded._replace(sheet=sheet)


def _table(source: TableFile, vocabulary: Vocabulary) -> Table:
    is_short = len(source.content) <= limits.BRIEF_CHARACTERS
    text = text_of(source.content, source.name, source.encoding) if is_short and not source.layout else None
    if text and (len(_SPEC_LINE.findall(text)) > 1 or not _HAS_COLUMNS.search(text.lstrip()[:400])):
        from weighup.formats.spec_lists import table_of_lists

        if table := table_of_lists(text, source.name, vocabulary):
            return table
    return table_of(source, partial(is_known_name, vocabulary=vocabulary))


def _shortlist(
    matrix: AttributeMatrix,
    where: Sequence[str],
    context: Context,
    currency: str | None,
    rates: Rates,
    needs_price: bool,
) -> tuple[Candidates, Rates, list[Message]]:
    """With the rates that were given, and failing that with fetched ones besides."""
    try:
        return shortlist(matrix, where, currency, rates, needs_price), rates, []
    except RatesNeeded as lack:
        from weighup.jobs.exchange import cite, exchange_rates

        found, _ = exchange_rates(lack.currencies, lack.target, {}, context)
        if found.keys() != set(lack.currencies):
            raise
        rates = {**rates, **{code: one.rate for code, one in found.items()}}
        candidates = shortlist(matrix, where, lack.target, rates, needs_price)
        return candidates, rates, list(map(cite, found.values()))


def _preset(name: str | None, settings: Settings) -> Weights:
    """The user's weights overlay the shipped ones."""
    shipped, own, key = data.load("presets"), settings.presets, name or "balanced"
    key = key if key in own else key.lower()
    if key not in shipped and key not in own:
        raise BadInput("unknown_preset", name=name, hint=suggest(key, [*shipped, *own]))
    return {**shipped.get(key, {}), **own.get(key, {})}


def _how_many(request: CompareRequest, count: int) -> int:
    if request.top is not None:
        return request.top or count
    is_short = count <= _SHORT_SHEET and request.search is None
    return count if request.product_ids or is_short else _BEST_FEW


def _set_aside(
    ranking: Ranking, shown: int, surveyed: int | None, language: str
) -> Iterator[schema.SetAside]:
    groups = list(ranking.candidates.set_aside)
    unloaded = surveyed - len(ranking.order) if surveyed else 0
    if rest := [ranking.candidates.matrix.products[row] for row in ranking.order[shown:]]:
        groups.append(SetAside(message("ranked_lower", count=len(rest) + unloaded), rest))
    for group in groups:
        yield schema.SetAside(
            code=group.reason.code,
            message=say(group.reason, language),
            count=len(group.products) + unloaded * (group.reason.code == "ranked_lower"),
            product_ids=[product.id for product in group.products[:10]],
        )
