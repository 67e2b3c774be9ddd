"""How sure the verdict is, and what would change it."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from decimal import ROUND_CEILING, ROUND_FLOOR, Decimal

import numpy as np

from weighup.messages import Message, message
from weighup.rules.compare.cautions import caveats
from weighup.rules.compare.criteria import Criterion
from weighup.rules.compare.ranking import Ranking, points
from weighup.schemas.compare import Level
from weighup.scoring import sensitivity
from weighup.scoring.acceptability import acceptability, any_weights, nearby_weights
from weighup.scoring.scales import Floats
from weighup.scoring.sensitivity import Contest
from weighup.scoring.totals import weighted_totals
from weighup.values.money import Money, minor_digits

STUDIED = 50  # the leading products that the analysis covers
_CLEAR, _LIKELY = 0.9, 0.65  # the share of nearby weights under which the winner must still win
_MOST_LISTED = 5


@dataclass(frozen=True, slots=True)
class WeightChange:
    criterion: Criterion
    changes_at: float
    winner: int
    message: Message


@dataclass(frozen=True, slots=True)
class PriceChange:
    row: int
    changes_at: Money
    winner: int
    message: Message


@dataclass(frozen=True, slots=True)
class WinShare:
    row: int
    nearby: float
    anywhere: float
    wins_on: Criterion | None


@dataclass(frozen=True, slots=True)
class Finding:
    row: int
    other: int
    message: Message


@dataclass(frozen=True, slots=True)
class Confidence:
    level: Level
    message: Message
    margin: float | None
    runner_up: int | None
    weight_changes: Sequence[WeightChange]  # the smallest first
    price_changes: Sequence[PriceChange]
    win_shares: Sequence[WinShare]
    dominated: Sequence[Finding]
    blanks: Sequence[Finding]
    reversals: Sequence[Finding]
    fixed_bounds: str | None


def assess(ranking: Ranking) -> Confidence | None:
    contenders = ranking.contenders
    if not contenders:
        return None
    rows, contest = _contest(ranking)
    labels = [ranking.candidates.labels[row] for row in rows]
    tied = [ranking.candidates.labels[row] for row in contenders[:STUDIED] if ranking.ranks[row] == 1]
    runner_up = contenders[1] if len(contenders) > 1 else None
    margin = None if runner_up is None else points(ranking.totals[rows[0]] - ranking.totals[runner_up])
    is_settled = len(tied) == 1

    changes = _weight_changes(ranking, rows, labels, contest) if is_settled else []
    shares = _win_shares(ranking, rows, contest)
    blanks = [
        Finding(rows[blank.cells[-1][0]], rows[blank.winner], _blank(blank, ranking.criteria, labels))
        for blank in sensitivity.deciding_blanks(contest, min(STUDIED, len(ranking.order)) - 1)
    ][:_MOST_LISTED]
    reversals = [
        Finding(
            rows[row],
            rows[winner],
            message("rank_reversal.finding", product=labels[row], winner=labels[winner]),
        )
        for row, winner in sensitivity.rank_reversals(contest)
        if ranking.ranks[rows[row]] > 1
    ][:_MOST_LISTED]
    dominated = [
        Finding(rows[row], rows[better], message("dominated", product=labels[row], other=labels[better]))
        for row, better in sensitivity.beaten_on_everything(contest).items()
        if row < STUDIED
    ]

    level: Level
    if not is_settled:
        count = int(np.count_nonzero(ranking.ranks == 1))
        level, sentence = (
            "tie",
            message("sure.tie" if count < 4 else "sure.tie_many", products=tied[:3], count=count),
        )
    elif runner_up is None:
        level, sentence = "uncertain", message("sure.alone", winner=labels[0])
    else:
        level, sentence = _verdict(ranking, labels, margin or 0, shares[0].nearby, changes, blanks, reversals)
    prices = (
        list(_price_changes(ranking, rows, labels, contest)) if is_settled and runner_up is not None else []
    )
    cure = _present_bounds(ranking) if reversals else None
    return Confidence(
        level, sentence, margin, runner_up, changes, prices, shares, dominated, blanks, reversals, cure
    )


def _contest(ranking: Ranking) -> tuple[list[int], Contest]:
    """The leaders, and behind them whichever rows hold the two lowest and highest values of a criterion."""
    capped = np.clip(ranking.values, ranking.bounds[:, 0], ranking.bounds[:, 1])
    rows = ranking.order[:STUDIED]
    if len(ranking.order) > STUDIED:
        in_order = np.array(ranking.order)
        for column in capped[in_order].T:
            known = np.argsort(column, kind="stable")[: np.count_nonzero(~np.isnan(column))]
            rows += in_order[[*known[:2], *known[-2:]]].tolist()
        rows = list(dict.fromkeys(rows))
    fixed = np.where(ranking.fixed[:, None], ranking.bounds, np.nan)
    return rows, Contest(
        capped[rows], ranking.higher_is_better, ranking.weights, fixed, ~ranking.incomplete[rows]
    )


def _verdict(
    ranking: Ranking,
    labels: Sequence[str],
    margin: float,
    share: float,
    changes: Sequence[WeightChange],
    blanks: Sequence[Finding],
    reversals: Sequence[Finding],
) -> tuple[Level, Message]:
    lead = message(
        "sure.lead" if margin >= 0.1 else "sure.hair", winner=labels[0], other=labels[1], margin=margin
    )
    holds = (
        message("sure.always")
        if share > 1 - 1e-9
        else message("sure.share", percent=min(99, round(share * 100)))
    )
    if blanks:
        return "uncertain", message("sure.uncertain", lead=lead, blank=blanks[0].message)
    if np.count_nonzero(~ranking.same_for_all()) == 1:
        label = ranking.criteria[int(np.argmin(ranking.same_for_all()))].label
        return "likely", message("sure.one_criterion", winner=labels[0], label=label)
    if share >= _CLEAR and not reversals and not caveats(ranking):
        return "clear", message("sure.clear", lead=lead, holds=holds)
    if share >= _LIKELY or not changes:
        return "likely", message("sure.likely", lead=lead, holds=holds)
    return "close", message("sure.close", lead=lead, change=changes[0].message)


def _weight_changes(
    ranking: Ranking, rows: Sequence[int], labels: Sequence[str], contest: Contest
) -> list[WeightChange]:
    changes = []
    for criterion, holds in zip(ranking.criteria, sensitivity.weight_stability(contest), strict=True):
        ways = [(holds.low, holds.winner_below, "below"), (holds.high, holds.winner_above, "above")]
        if ways := [way for way in ways if way[1] is not None]:
            weight, winner, side = min(ways, key=lambda way: abs(way[0] - criterion.weight))
            assert winner is not None
            # Rounded outwards, so that the weight as printed really does change the winner.
            shown = (math.floor if side == "below" else math.ceil)(round(weight * 1000, 6)) / 10
            text = message(
                f"weight_change.{side}",
                winner=labels[winner],
                label=criterion.label,
                at=shown,
                now=round(criterion.weight * 100, 1),
            )
            changes.append(WeightChange(criterion, weight, rows[winner], text))
    return sorted(changes, key=lambda change: abs(change.changes_at - change.criterion.weight))


def _price_changes(
    ranking: Ranking, rows: Sequence[int], labels: Sequence[str], contest: Contest
) -> Iterator[PriceChange]:
    index = next((i for i, one in enumerate(ranking.criteria) if one.column.attribute.name == "price"), None)
    if index is None or ranking.criteria[index].higher_is_better:
        return
    exchange = ranking.candidates.exchange
    cent = Decimal(1).scaleb(-minor_digits(exchange.currency))

    def next_cent(value: float, rounding: str, step: int) -> Money:
        """The first whole cent past the point at which the two tie."""
        return exchange.money(
            (Decimal(f"{value / float(cent):.2f}").to_integral_value(rounding) + step) * cent
        )

    if lost := sensitivity.value_that_loses(contest, index, 1000 * float(ranking.bounds[index, 1])):
        price = next_cent(lost[0], ROUND_FLOOR, 1)
        text = message("price_change.rises", product=labels[0], price=str(price), winner=labels[lost[1]])
        yield PriceChange(rows[0], price, rows[lost[1]], text)
    if (won := sensitivity.value_that_wins(contest, 1, index, 2 * float(cent))) is not None:
        price = next_cent(won, ROUND_CEILING, -1)
        yield PriceChange(
            rows[1], price, rows[1], message("price_change.falls", product=labels[1], price=str(price))
        )


def _win_shares(ranking: Ranking, rows: Sequence[int], contest: Contest) -> list[WinShare]:
    """The winner's first, then those of the others that ever win."""
    eligible = np.flatnonzero(contest.eligible[:STUDIED])
    scaled = contest.scaled()[eligible]

    def study(draws: Floats) -> tuple[Floats, Sequence[Floats | None]]:
        found = acceptability(weighted_totals(scaled, draws), draws)
        return found.places[:, 0], found.central_weights

    nearby, _ = study(nearby_weights(contest.weights))
    anywhere, central = study(any_weights(len(contest.weights)))
    shares = [
        WinShare(
            rows[row],
            float(near),
            float(far),
            None if weights is None else ranking.criteria[int(np.argmax(weights))],
        )
        for row, near, far, weights in zip(eligible.tolist(), nearby, anywhere, central, strict=True)
    ]
    others = sorted(
        (one for one in shares[1:] if max(one.nearby, one.anywhere) >= 0.005),
        key=lambda one: (-one.nearby, -one.anywhere),
    )
    return [shares[0], *others[: 2 * _MOST_LISTED - 1]]


def _blank(blank: sensitivity.Blank, criteria: Sequence[Criterion], labels: Sequence[str]) -> Message:
    cells = [
        message(
            "blank.cells",
            labels=[criteria[index].label for owner, index in blank.cells if owner == row],
            product=labels[row],
        )
        for row in dict.fromkeys(row for row, _ in blank.cells)
    ]
    key = "blank.own" if {row for row, _ in blank.cells} == {blank.winner} else "blank.other"
    return message(key, cells=cells, winner=labels[blank.winner])


def _present_bounds(ranking: Ranking) -> str:
    def written(criterion: Criterion, value: float) -> str:
        column = criterion.column
        reading = column.readings[int(np.argmax(column.values == value))]
        if (
            reading
            and reading.value == value
            and reading.words
            and column.attribute.kind in ("ordered", "resolution")
        ):
            return reading.words
        return f"{value:.10g}{column.unit or ''}" if column.attribute.kind != "price" else f"{value:.10g}"

    return ",".join(
        f"{criterion.name}={written(criterion, low)}..{written(criterion, high)}"
        for criterion, (low, high) in zip(ranking.criteria, ranking.bounds.tolist(), strict=True)
        if low < high and criterion.column.attribute.kind not in ("flag", "box")
    )
