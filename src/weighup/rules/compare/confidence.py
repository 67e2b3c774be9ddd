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
from weighup.scoring.scales import Floats, find_outliers
from weighup.scoring.sensitivity import Contest
from weighup.scoring.totals import weighted_totals
from weighup.values.money import Money, minor_digits

STUDIED = 50  # the leading products that the analysis covers
_CLEAR, _LIKELY = 0.9, 0.65  # the share of nearby weights under which the winner must still win
_MOST_LISTED = 5


@dataclass(frozen=True, slots=True)
class WeightChange:
    criterion: Criterion
    threshold: float
    winner: int
    message: Message


@dataclass(frozen=True, slots=True)
class PriceChange:
    row: int
    threshold: Money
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
    fixed_bounds: Sequence[str]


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
        for blank in sensitivity.deciding_blanks(contest, STUDIED - 1)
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
    beaten = sensitivity.beaten_on_everything(ranking.values[rows[:STUDIED]], ranking.higher_is_better)
    dominated = [
        Finding(rows[row], rows[better], message("dominated", product=labels[row], other=labels[better]))
        for row, better in beaten.items()
    ]

    level: Level
    prices: list[PriceChange] = []
    if not is_settled:
        count = int(np.count_nonzero(ranking.ranks == 1))
        level = "tie"
        sentence = message("sure.tie.many" if count > 3 else "sure.tie", products=tied[:3], count=count)
    elif margin is None:
        level, sentence = "uncertain", message("sure.alone", winner=labels[0])
    else:
        key = "sure.lead.hair" if margin < 0.1 else "sure.lead"
        lead = message(key, winner=labels[0], other=labels[1], margin=margin)
        level, sentence = _doubt(ranking, contest, lead, blanks) or _firmness(
            lead, shares[0].nearby, changes, is_qualified=bool(reversals or caveats(ranking))
        )
        prices = list(_price_changes(ranking, rows, labels, contest))
    cure = _present_bounds(ranking) if reversals else []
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
    return rows, Contest(capped[rows], ranking.higher_is_better, ranking.weights, fixed)


def _doubt(
    ranking: Ranking, contest: Contest, lead: Message, blanks: Sequence[Finding]
) -> tuple[Level, Message] | None:
    """What makes the margin, however wide, no measure of the win."""
    if blanks:
        return "uncertain", message("sure.uncertain", lead=lead, blank=blanks[0].message)
    if (index := sensitivity.wins_on_trifles(contest)) is not None:
        return "close", message(
            "sure.trifle", lead=lead, label=ranking.criteria[index].label, most=sensitivity.TRIFLE
        )
    differing = [one for one in ranking.criteria if not one.column.is_same_for_all]
    if len(differing) == 1:
        return "likely", message("sure.one_criterion", winner=lead.params["winner"], label=differing[0].label)
    return None


def _firmness(
    lead: Message, share: float, changes: Sequence[WeightChange], is_qualified: bool
) -> tuple[Level, Message]:
    holds = message("sure.always" if share > 1 - 1e-9 else "sure.share", percent=min(99, round(share * 100)))
    if share >= _CLEAR and not is_qualified:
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
            # The first tenth of a percent past the tie, so that the weight as printed does change the winner.
            tenths = round(weight * 1000, 6)
            shown = (math.ceil(tenths) - 1 if side == "below" else math.floor(tenths) + 1) / 10
            text = message(
                f"weight_change.{side}",
                winner=labels[winner],
                label=criterion.label,
                at=shown,
                now=round(criterion.weight * 100, 1),
            )
            changes.append(WeightChange(criterion, weight, rows[winner], text))
    return sorted(changes, key=lambda change: abs(change.threshold - change.criterion.weight))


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

    def is_credible(row: int, price: float) -> bool:
        """A price that would be kept off the scale, or move another off it, would score otherwise."""
        prices = ranking.values[:, index].copy()
        prices[row] = price
        before, after = (
            found.rows if (found := find_outliers(one)) and found.capped else ()
            for one in (ranking.values[:, index], prices)
        )
        return bool(ranking.fixed[index]) or (row not in after and {*before} == {*after})

    lost = sensitivity.value_that_loses(contest, index, 1000 * float(ranking.bounds[index, 1]))
    if lost and is_credible(rows[0], lost[0]):
        price = next_cent(lost[0], ROUND_FLOOR, 1)
        text = message("price_change.rises", product=labels[0], price=str(price), winner=labels[lost[1]])
        yield PriceChange(rows[0], price, rows[lost[1]], text)
    won = sensitivity.value_that_wins(contest, 1, index, 2 * float(cent))
    if won is not None and is_credible(rows[1], won):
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


def _present_bounds(ranking: Ranking) -> list[str]:
    def written(criterion: Criterion, value: float) -> str:
        column = criterion.column
        reading = column.readings[int(np.argmax(column.values == value))]
        figure = np.format_float_positional(value, 7, fractional=False, trim="-")
        is_worded = column.attribute.kind in ("ordered", "resolution")
        if is_worded and reading and reading.value == value and reading.words:
            return reading.words
        return figure if column.attribute.kind == "price" else figure + (column.unit or "")

    return [
        f"{criterion.name}={written(criterion, low)}..{written(criterion, high)}"
        for criterion, (low, high) in zip(ranking.criteria, ranking.bounds.tolist(), strict=True)
        if low < high and criterion.column.attribute.kind not in ("flag", "box")
    ]
