"""Which product is best for me?"""

from collections.abc import Iterator, Mapping, Sequence
from functools import partial

from weighup import data
from weighup.errors import BadInput, suggest
from weighup.formats.column_report import report_columns
from weighup.formats.spec_sheet import SpecSheet, is_known_name, read_sheet
from weighup.formats.tables import Table, read_table
from weighup.jobs.context import Context
from weighup.messages import Message, message, say
from weighup.products.attributes import built_in, extend
from weighup.products.columns import Hints
from weighup.products.matrix import AttributeMatrix
from weighup.rules.compare import reply
from weighup.rules.compare.candidates import SetAside, pick_products, shortlist
from weighup.rules.compare.cautions import cautions, caveats, not_checked, price_tiers
from weighup.rules.compare.confidence import Confidence, assess
from weighup.rules.compare.criteria import choose_criteria, resolve, with_directions
from weighup.rules.compare.picks import recommend
from weighup.rules.compare.ranking import Ranking, fixed_bounds, rank_candidates
from weighup.schemas import compare as schema
from weighup.schemas.common import note
from weighup.schemas.compare import CompareRequest, CompareResult
from weighup.values.money import currency_code, region_currencies

# Unless told otherwise, a short sheet comes back whole and a long one as its best few.
_SHORT_SHEET, _BEST_FEW = 20, 10


def compare(request: CompareRequest, context: Context) -> CompareResult:
    settings, language = context.settings, context.language
    named_currency, region = request.currency or settings.currency, request.region or settings.region
    currency = currency_code(named_currency) if named_currency else None
    rates = {currency_code(code): rate for code, rate in request.rates.items()}
    preset, default = _presets(request.preset, settings.presets)
    table, sheet = _load(request, context, tuple(region_currencies(region)) if region else ())

    matrix = with_directions(pick_products(sheet.matrix, request.product_ids, table.file), request.directions)
    candidates = shortlist(matrix, request.where, currency, rates, _needs_price(request, matrix))
    criteria, notes = choose_criteria(candidates.matrix, request.criteria, request.weights, preset, default)
    ranking = rank_candidates(candidates, criteria, fixed_bounds(request.bounds, candidates))
    budget = candidates.exchange.read(request.budget) if request.budget is not None else None
    picks, budget_notes = recommend(ranking, budget)
    confidence = assess(ranking)

    rows = ranking.order[: _how_many(request, len(ranking.order))]
    shown = [one for one in criteria if request.criteria or reply.has_something_to_show(one, rows)]
    warnings = [
        *_outcome(ranking, confidence),
        *budget_notes,
        *candidates.notes,
        *notes,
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
                compared_at=context.now.isoformat(timespec="seconds"),
                file=table.file,
                format=table.format,
                encoding=table.encoding,
                separator=table.separator,
                sheet=table.sheet,
                layout=table.layout,
                header_line=table.header_line,
                products_read=len(sheet.matrix.products),
                products_scored=len(ranking.order),
                currency=candidates.exchange.currency,
                rates={code: f"{rate:f}" for code, rate in rates.items()},
                budget=budget.plain() if budget else None,
                preset=request.preset,
                where=list(candidates.conditions),
            ),
        ),
        price_tiers=[reply.price_tier(ranking, tier) for tier in price_tiers(ranking)],
        set_aside=list(_set_aside(ranking, len(rows), language)),
        columns=list(report_columns(table, sheet, language)),
        not_checked=[note(one, language) for one in not_checked(criteria, candidates)],
        warnings=[note(one, language, table.file) for one in warnings],
    )


def _load(request: CompareRequest, context: Context, currencies: tuple[str, ...]) -> tuple[Table, SpecSheet]:
    source, vocabulary = request.source, built_in()
    for name, changes in (*context.settings.attributes.items(), *request.attributes.items()):
        vocabulary = extend(vocabulary, name, changes.model_dump(exclude_defaults=True))
    is_known = partial(is_known_name, vocabulary=vocabulary)
    table = read_table(
        source.content,
        source.name,
        is_known,
        layout=source.layout,
        sheet=source.sheet,
        encoding=source.encoding,
    )
    sheet = read_sheet(table, vocabulary, source.map, Hints(decimal=source.decimal, currencies=currencies))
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
    return table, sheet


def _presets(
    name: str | None, own: Mapping[str, Mapping[str, float]]
) -> tuple[Mapping[str, float] | None, Mapping[str, float]]:
    """The preset asked for, if any, and the default. The user's weights overlay the shipped ones."""
    shipped = data.load("presets")
    presets = {key: {**shipped.get(key, {}), **own.get(key, {})} for key in (*shipped, *own)}
    if name is not None and name not in presets:
        raise BadInput("unknown_preset", name=name, hint=suggest(name, presets))
    return None if name is None else presets[name], presets["balanced"]


def _needs_price(request: CompareRequest, matrix: AttributeMatrix) -> bool:
    names: Sequence[str] = request.criteria or (() if request.preset else list(request.weights))
    asked = (column.attribute.name for name in names for column in resolve(name, matrix))
    return not names or request.budget is not None or "price" in asked


def _how_many(request: CompareRequest, count: int) -> int:
    if request.top is not None:
        return request.top or count
    return count if request.product_ids or count <= _SHORT_SHEET else _BEST_FEW


def _outcome(ranking: Ranking, confidence: Confidence | None) -> Iterator[Message]:
    """Why there is no verdict, or why it stands on shifting ground."""
    if len(ranking.order) < 2:
        yield message("one_match" if ranking.order else "no_match")
    elif confidence is None:
        yield message("no_winner" if ranking.criteria else "no_winner.nothing_scored")
    elif confidence.reversals:
        yield message("rank_reversal", finding=confidence.reversals[0].message)


def _set_aside(ranking: Ranking, shown: int, language: str) -> Iterator[schema.SetAside]:
    groups = list(ranking.candidates.set_aside)
    if rest := [ranking.candidates.matrix.products[row] for row in ranking.order[shown:]]:
        groups.append(SetAside(message("ranked_lower", count=len(rest)), rest))
    for group in groups:
        yield schema.SetAside(
            code=group.reason.code,
            message=say(group.reason, language),
            count=len(group.products),
            product_ids=[product.id for product in group.products[:10]],
        )
