"""Puts a comparison into the result's shape and the reader's language. It decides nothing."""

from collections.abc import Sequence

import numpy as np

from weighup.messages import Message, say
from weighup.rules.compare.confidence import Confidence, Finding
from weighup.rules.compare.criteria import Criterion
from weighup.rules.compare.display import show_cell
from weighup.rules.compare.picks import Pick, why_it_lost
from weighup.rules.compare.ranking import Ranking, indicator, points
from weighup.rules.compare.tiers import Tier
from weighup.schemas import compare as schema
from weighup.schemas.common import note
from weighup.values.text import is_blank


def _id(ranking: Ranking, row: int) -> str:
    return ranking.candidates.matrix.products[row].id


def _price(ranking: Ranking, row: int) -> str | None:
    column = ranking.candidates.matrix.column("price")
    reading = column.readings[row] if column else None
    return reading.quotes[0].plain() if reading else None


def _total(ranking: Ranking, row: int) -> float | None:
    return None if np.isnan(ranking.totals[row]) else points(ranking.totals[row])


def product_rows(
    ranking: Ranking, rows: Sequence[int], confidence: Confidence | None, language: str
) -> list[schema.ProductRow]:
    beaten_by = {one.row: one.other for one in confidence.dominated} if confidence else {}

    def product_row(row: int) -> schema.ProductRow:
        product = ranking.candidates.matrix.products[row]
        reason = why_it_lost(ranking, row, beaten_by.get(row))
        return schema.ProductRow(
            product_id=product.id,
            name=product.name,
            label=ranking.candidates.labels[row],
            brand=product.brand,
            price=_price(ranking, row),
            total_score=_total(ranking, row),
            rank=int(ranking.ranks[row]),
            incomplete=bool(ranking.incomplete[row]),
            reason=note(reason, language) if reason else None,
        )

    return list(map(product_row, rows))


def criterion_columns(
    ranking: Ranking, criteria: Sequence[Criterion], language: str
) -> list[schema.CriterionColumn]:
    bounds = dict(zip(ranking.criteria, ranking.bounds.tolist(), strict=True))

    return [
        schema.CriterionColumn(
            name=one.name,
            label=one.label,
            kind=one.column.attribute.kind,
            category=one.column.attribute.category,
            group=one.column.attribute.group,
            priority=one.column.attribute.priority,
            unit=one.column.unit,
            weight=round(one.weight, 6),
            higher_is_better=one.higher_is_better,
            scored=one in bounds,
            same_for_all=one.column.is_same_for_all,
            bounds=bounds.get(one),
            not_scored=note(one.not_scored, language) if one.not_scored else None,
        )
        for one in criteria
    ]


def cells(
    ranking: Ranking, criteria: Sequence[Criterion], rows: Sequence[int]
) -> list[list[schema.MatrixCell]]:
    places = {criterion: index for index, criterion in enumerate(ranking.criteria)}
    scores = ranking.scores(rows)
    weighted = scores * ranking.weights
    counted = (~np.isnan(scores) * ranking.weights).sum(axis=1)
    is_first = ranking.firsts(rows)

    def cell(at: int, row: int, criterion: Criterion) -> schema.MatrixCell:
        column, index = criterion.column, places.get(criterion)
        reading = column.readings[row]
        score = mark = contribution = None
        if index is not None and not np.isnan(scores[at, index]):
            score, contribution = points(scores[at, index]), points(weighted[at, index] / counted[at])
            mark = indicator(score, bool(is_first[at, index]))
        # A measure may have been scored as its twin in other units.
        value = reading.value if reading and column.attribute.kind == "measure" else column.values[row]
        return schema.MatrixCell(
            raw_value=None if column.held and not reading else str(column.texts[row]) or None,
            normalized_value=None if np.isnan(value) else float(value),
            display_value=show_cell(column, row),
            score=score,
            indicator=mark,
            contribution=contribution,
            assumed=bool(reading and (reading.assumed or reading.doubtful)),
            dimensions=reading.sides if reading and reading.sides else None,
        )

    return [[cell(at, row, criterion) for criterion in criteria] for at, row in enumerate(rows)]


def has_something_to_show(criterion: Criterion, rows: Sequence[int]) -> bool:
    column = criterion.column
    if column.held and column.attribute.within and not criterion.weight:
        return False  # a clock speed, which the processor's own cell shows
    return bool(criterion.weight) or any(
        column.readings[row] or not (column.held or is_blank(column.texts[row])) for row in rows
    )


def recommendation(ranking: Ranking, pick: Pick, language: str) -> schema.Recommendation:
    name = pick.criterion.name if pick.criterion else None
    return schema.Recommendation(
        product_id=_id(ranking, pick.row),
        product_name=ranking.candidates.matrix.products[pick.row].name,
        product_label=ranking.candidates.labels[pick.row],
        type=pick.type,
        label=say(f"pick.{pick.type}", language, criterion=name),
        category=name,
        price=_price(ranking, pick.row),
        score=points(ranking.totals[pick.row]),
        highlights=[say(one, language) for one in pick.highlights],
        considerations=[say(one, language) for one in pick.considerations],
    )


def winner(ranking: Ranking, caveats: Sequence[Message], language: str) -> schema.Winner | None:
    """A lone match wins too, though there is nothing to score it against."""
    rows = ranking.contenders or (ranking.order if len(ranking.order) == 1 else [])
    if not rows:
        return None
    return schema.Winner(
        id=_id(ranking, rows[0]),
        name=ranking.candidates.matrix.products[rows[0]].name,
        score=_total(ranking, rows[0]),
        tied_with=[_id(ranking, row) for row in rows[1:11] if ranking.ranks[row] == 1],
        caveats=[note(one, language) for one in caveats],
    )


def price_tier(ranking: Ranking, tier: Tier) -> schema.PriceTier:
    return schema.PriceTier(
        low=_price(ranking, tier.cheapest) or "",
        high=_price(ranking, tier.dearest) or "",
        count=tier.count,
        product_id=_id(ranking, tier.best),
        product_label=ranking.candidates.labels[tier.best],
        price=_price(ranking, tier.best) or "",
        score=points(ranking.totals[tier.best]),
    )


def confidence(ranking: Ranking, found: Confidence, language: str) -> schema.Confidence:
    def findings(listed: Sequence[Finding]) -> list[schema.Finding]:
        return [
            schema.Finding(
                product_id=_id(ranking, one.row),
                other_id=_id(ranking, one.other),
                message=say(one.message, language),
            )
            for one in listed
        ]

    return schema.Confidence(
        level=found.level,
        message=say(found.message, language),
        margin=found.margin,
        runner_up=None if found.runner_up is None else _id(ranking, found.runner_up),
        weight_changes=[
            schema.WeightChange(
                criterion=one.criterion.name,
                weight=round(one.criterion.weight, 6),
                threshold=round(one.threshold, 6),
                new_winner=_id(ranking, one.winner),
                message=say(one.message, language),
            )
            for one in found.weight_changes
        ],
        price_changes=[
            schema.PriceChange(
                product_id=_id(ranking, one.row),
                price=_price(ranking, one.row) or "",
                threshold=one.threshold.plain(),
                new_winner=_id(ranking, one.winner),
                message=say(one.message, language),
            )
            for one in found.price_changes
        ],
        win_shares=[
            schema.WinShare(
                product_id=_id(ranking, one.row),
                label=ranking.candidates.labels[one.row],
                nearby_weights=round(one.nearby, 4),
                any_weights=round(one.anywhere, 4),
                wins_on=one.wins_on.name if one.wins_on else None,
            )
            for one in found.win_shares
        ],
        dominated=findings(found.dominated),
        deciding_blanks=findings(found.blanks),
        rank_reversals=findings(found.reversals),
        fixed_bounds=list(found.fixed_bounds),
    )
