"""The recommendations, each with what speaks for and against it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from weighup.messages import Message, message
from weighup.rules.compare.criteria import Criterion
from weighup.rules.compare.display import difference
from weighup.rules.compare.ranking import Ranking, points
from weighup.schemas.compare import PickType
from weighup.scoring.scales import Floats
from weighup.scoring.totals import TIE, score
from weighup.values.money import Money

ACCEPTABLE_SCORE = 60
_QUALITY = ("build", "warranty_months", "brand_reputation")
_MOST_REASONS = 3


@dataclass(frozen=True, slots=True)
class Pick:
    type: PickType
    row: int
    criterion: Criterion | None
    highlights: Sequence[Message]
    considerations: Sequence[Message]


def recommend(ranking: Ranking, budget: Money | None) -> tuple[list[Pick], list[Message]]:
    rows = np.array(ranking.contenders, dtype=np.int64)
    if not len(rows):
        return [], []
    prices, totals = ranking.candidates.prices[rows], ranking.totals[rows]

    def best(merit: Floats) -> int:
        return int(rows[np.argmax(merit >= np.nanmax(merit) * (1 - TIE))])  # ties go to the better ranked

    chosen: list[tuple[PickType, int, Criterion | None]] = [("best_overall", int(rows[0]), None)]
    notes = []
    # A mistyped $5 would be the best value in any field.
    believed = np.where(prices >= ranking.price_bounds()[0], prices, np.nan)
    if np.count_nonzero(believed > 0) > 1:
        chosen.append(("best_value", best(totals / believed), None))
    chosen += [("best_in_category", row, criterion) for criterion, row in _leaders(ranking)]
    if budget:
        affordable = rows[believed <= float(budget.amount)].tolist()
        if affordable and points(ranking.totals[affordable[0]]) >= ACCEPTABLE_SCORE:
            chosen.append(("budget_pick", affordable[0], None))
        notes += _budget_notes(ranking, budget, affordable)
    if (quality := _quality(ranking)) is not None and not np.isnan(quality[rows]).all():
        chosen.append(("premium_pick", best(quality[rows]), None))
    return [_pick(ranking, *one) for one in chosen], notes


def _leaders(ranking: Ranking) -> Iterator[tuple[Criterion, int]]:
    rows = ranking.contenders
    for criterion, leads in zip(ranking.criteria, ranking.firsts(rows).T, strict=True):
        if leads.any():
            yield criterion, rows[int(np.argmax(leads))]


def _budget_notes(ranking: Ranking, budget: Money, affordable: Sequence[int]) -> list[Message]:
    labels, winner = ranking.candidates.labels, ranking.order[0]
    notes = []
    if ranking.candidates.prices[winner] > float(budget.amount):
        notes.append(message("over_budget", product=labels[winner], budget=str(budget)))
    if not affordable:
        notes.append(message("no_budget_pick.none", budget=str(budget)))
    elif (total := points(ranking.totals[affordable[0]])) < ACCEPTABLE_SCORE:
        notes.append(
            message(
                "no_budget_pick",
                budget=str(budget),
                product=labels[affordable[0]],
                score=total,
                least=ACCEPTABLE_SCORE,
            )
        )
    return notes


def _quality(ranking: Ranking) -> Floats | None:
    columns = [column for name in _QUALITY if (column := ranking.candidates.matrix.column(name))]
    values = [one.values for one in columns if one.known > 1 and not one.is_same_for_all]
    if not values:
        return None
    return score(np.stack(values, axis=1), np.ones(len(values)), np.ones(len(values), dtype=bool))


def _pick(ranking: Ranking, kind: PickType, row: int, criterion: Criterion | None) -> Pick:
    """The winner is held against the runner-up, and every other against the winner."""
    rival = ranking.order[1] if row == ranking.order[0] else ranking.order[0]
    mine, theirs = ranking.scores([row, rival])
    gaps = np.nan_to_num((mine - theirs) * ranking.weights).tolist()

    def is_the_point(one: Criterion) -> bool:
        return one is criterion or (kind == "premium_pick" and one.column.attribute.name in _QUALITY)

    by_gap = sorted(
        zip(gaps, ranking.criteria, strict=True), key=lambda pair: (not is_the_point(pair[1]), -abs(pair[0]))
    )
    said = [
        (gap, difference(one.column, row, rival, ranking.candidates.labels[rival]))
        for gap, one in by_gap
        if gap
    ]
    highlights = [text for gap, text in said if gap > 0][:_MOST_REASONS]
    considerations = [text for gap, text in said if gap < 0][:_MOST_REASONS]
    if blanks := [one.label for one, value in zip(ranking.criteria, mine, strict=True) if np.isnan(value)]:
        considerations.append(message("no_figure", labels=blanks))
    leads = [
        one.label
        for one, is_first in zip(ranking.criteria, ranking.firsts([row])[0], strict=True)
        if is_first
    ]
    if leads and not highlights:
        highlights.append(message("unbeaten", labels=leads[:_MOST_REASONS]))
    return Pick(kind, row, criterion, highlights, considerations)


def why_it_lost(ranking: Ranking, row: int, beaten_by: int | None) -> Message | None:
    labels, winner = ranking.candidates.labels, ranking.order[0]
    if ranking.incomplete[row]:
        return message(
            "incomplete_data.reason",
            count=int(np.isnan(ranking.values[row]).sum()),
            total=len(ranking.criteria),
        )
    if not ranking.criteria or ranking.ranks[row] == 1:
        return None
    if beaten_by is not None:
        return message("dominated", product=labels[row], other=labels[beaten_by])
    best, mine = ranking.scores([winner, row])
    gaps = np.nan_to_num((best - mine) * ranking.weights)
    behind = points(ranking.totals[winner] - ranking.totals[row])
    key = "outscored" if gaps.max() > 0 else "outscored.blanks"
    return message(
        key, points=behind, other=labels[winner], label=ranking.criteria[int(np.argmax(gaps))].label
    )
