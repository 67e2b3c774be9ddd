"""What would have to change for another alternative to win."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace

import numpy as np

from weighup.scoring.scales import Flags, Floats, extremes, scale
from weighup.scoring.totals import TIE, is_incomplete, weighted_totals

TRIFLE = 0.02
# Seven turns of 128 tell a value to 49 bits.
_TURNS, _STEPS = 7, np.arange(1, 129) / 128


@dataclass(frozen=True, slots=True)
class Contest:
    """The leading alternatives, the winner in row 0.

    The rows that hold each criterion's extremes must be among them: then rescoring
    these few gives just what rescoring the whole field would.
    """

    values: Floats
    higher_is_better: Flags
    weights: Floats  # summing to 1
    fixed: Floats  # a (low, high) row per criterion, NaN where the values set the bounds

    @property
    def eligible(self) -> Flags:
        return ~is_incomplete(self.values)

    def scaled(self) -> Floats:
        bounds = np.where(np.isnan(self.fixed), extremes(self.values), self.fixed)
        return scale(self.values, self.higher_is_better, bounds)

    def totals(self, scaled: Floats | None = None) -> Floats:
        scaled = self.scaled() if scaled is None else scaled
        return np.where(is_incomplete(scaled), -1, weighted_totals(scaled, self.weights))


@dataclass(frozen=True, slots=True)
class Stability:
    """The winner holds while one weight stays within these, and the rest keep their proportions."""

    low: float = 0.0
    high: float = 1.0
    winner_below: int | None = None
    winner_above: int | None = None


@dataclass(frozen=True, slots=True)
class Blank:
    """Filling these (row, criterion) cells with values like the others' could make `winner` win."""

    cells: tuple[tuple[int, int], ...]
    winner: int


def usurper(totals: Floats) -> int | None:
    """Who has overtaken row 0, if anyone."""
    best = int(np.argmax(totals >= totals.max() - TIE))
    return best if totals[best] > totals[0] + TIE else None


def weight_stability(contest: Contest) -> list[Stability]:
    scaled = contest.scaled()
    return [_stability(contest, scaled, criterion) for criterion in range(len(contest.weights))]


def _stability(contest: Contest, scaled: Floats, criterion: int) -> Stability:
    now = float(contest.weights[criterion])
    if now >= 1:
        return Stability()
    rest = np.where(np.arange(len(contest.weights)) == criterion, 0, contest.weights) / (1 - now)
    known, filled = (~np.isnan(scaled)).astype(np.float64), np.nan_to_num(scaled)
    # With u = t / (1 - t) for the weight t, a row's total is (u·a + A) / (u·k + K).
    a, big_a = filled[:, criterion].tolist(), (filled @ rest).tolist()
    k, big_k = known[:, criterion].tolist(), (known @ rest).tolist()
    found = Stability()
    for row in np.flatnonzero(contest.eligible).tolist()[1:]:
        lead = (
            a[0] * k[row] - a[row] * k[0],
            a[0] * big_k[row] + big_a[0] * k[row] - a[row] * big_k[0] - big_a[row] * k[0],
            big_a[0] * big_k[row] - big_a[row] * big_k[0],
        )
        for weight in (u / (1 + u) for u in _crossings(*lead)):
            if found.low < weight < now:
                found = replace(found, low=weight, winner_below=row)
            elif now < weight < found.high:
                found = replace(found, high=weight, winner_above=row)
    return found


def _crossings(square: float, linear: float, constant: float) -> list[float]:
    """The positive points at which a quadratic changes sign."""
    if abs(square) < 1e-12:
        roots = [-constant / linear] if abs(linear) > 1e-12 else []
    elif (discriminant := linear * linear - 4 * square * constant) > 1e-18:
        half = -(linear + math.copysign(math.sqrt(discriminant), linear)) / 2
        roots = [half / square, constant / half]
    else:
        roots = []
    return [root for root in roots if root > 1e-9]


def value_that_loses(contest: Contest, criterion: int, worst: float) -> tuple[float, int] | None:
    """How far towards `worst` the winner's value must move for it to lose, and to whom."""
    found = _threshold(contest, 0, criterion, worst, lambda totals: totals.max(axis=0) > totals[0] + TIE)
    return (found[0], usurper(found[1]) or int(np.argmax(found[1]))) if found else None


def value_that_wins(contest: Contest, row: int, criterion: int, best: float) -> float | None:
    """How far towards `best` this row's value must move for it to win outright."""
    found = _threshold(
        contest, row, criterion, best, lambda totals: (totals >= totals[row] - TIE).sum(axis=0) == 1
    )
    return found[0] if found else None


def _threshold(
    contest: Contest, row: int, criterion: int, limit: float, holds: Callable[[Floats], Flags]
) -> tuple[float, Floats] | None:
    """And the totals there. It is narrowed down by trial, since the value may move its criterion's bounds.

    `holds` is given a column of totals for each value that is tried.
    """
    near, far = float(contest.values[row, criterion]), limit
    if math.isnan(near):
        return None
    scaled, weight = contest.scaled(), contest.weights[criterion]
    counted = np.where(contest.eligible, ~np.isnan(scaled) @ contest.weights, np.nan)[:, None]
    scaled[:, criterion] = 0
    rest = (np.nan_to_num(scaled) @ contest.weights)[:, None]
    tried = np.repeat(contest.values[:, criterion, None], len(_STEPS), axis=1)
    is_unknown, fixed = np.isnan(tried), contest.fixed[criterion]
    for turn in range(_TURNS):
        tried[row] = near + (far - near) * _STEPS
        tried[row, -1] = far
        bounds = extremes(tried) if np.isnan(fixed[0]) else fixed[None, :]
        own = np.where(is_unknown, 0, scale(tried, contest.higher_is_better[criterion, None], bounds))
        totals = np.fmax((rest + weight * own) / counted, -1)
        held = holds(totals)
        if not (turn or held[-1]):
            return None
        first = int(np.argmax(held)) if held.any() else len(_STEPS) - 1
        near, far = float(tried[row, first - 1]) if first else near, float(tried[row, first])
    return far, totals[:, first]


def beaten_on_everything(values: Floats, higher_is_better: Flags) -> dict[int, int]:
    """For each row that another beats or equals everywhere, the first such row. A blank beats nothing."""
    merit = np.where(higher_is_better, values, -values)
    lead = merit[:, None, :] - merit[None, :, :]
    beats: Flags = np.asarray((lead >= 0).all(axis=2) & (lead > 0).any(axis=2))
    return {row: int(np.argmax(beats[:, row])) for row in range(len(values)) if beats[:, row].any()}


def deciding_blanks(contest: Contest, rivals: int) -> Iterator[Blank]:
    """Among the winner and the next `rivals` rows: single cells first, then whole sets of them."""
    scaled = contest.scaled()
    unknown = np.isnan(scaled)

    def trial(cells: list[tuple[int, int]]) -> int | None:
        filled = scaled.copy()
        for row, criterion in cells:
            filled[row, criterion] = 1 if row else 0
        return usurper(contest.totals(filled))

    def blanks(row: int) -> list[tuple[int, int]]:
        return [(row, criterion) for criterion in np.flatnonzero(unknown[row]).tolist()]

    rows = range(min(rivals + 1, len(scaled)))
    singles = [[cell] for row in rows for cell in blanks(row)]
    sets = [blanks(row) for row in rows] + [
        blanks(0) + blanks(row) for row in rows[1:] if blanks(0) and blanks(row)
    ]
    for trials in (singles, sets):
        found = [Blank(tuple(cells), winner) for cells in trials if cells and (winner := trial(cells))]
        yield from found
        if found:
            return


def rank_reversals(contest: Contest) -> Iterator[tuple[int, int]]:
    """Each losing row whose mere presence decides the winner, with who would win without it."""
    values = contest.values
    holds_bound = (values[:, :, None] == extremes(values)[None, :, :]) & np.isnan(contest.fixed)
    alone = holds_bound & (holds_bound.sum(axis=0) == 1)
    for row in np.flatnonzero(alone.any(axis=(1, 2))).tolist():
        without = values.copy()
        without[row] = np.nan
        # A criterion that is then known for one alternative only would not be scored.
        kept = (~np.isnan(without)).sum(axis=0) > 1
        if row and kept.any():
            rest = Contest(
                without[:, kept], contest.higher_is_better[kept], contest.weights[kept], contest.fixed[kept]
            )
            if winner := usurper(rest.totals()):
                yield row, winner


def wins_on_trifles(contest: Contest) -> int | None:
    """A criterion that decides the winner although all its values are within a few percent of each other.

    Min-max stretches any difference over the whole scale: $500 against $501 scores 100 against 0.
    """
    low, high = extremes(contest.values).T
    trifling = (low < high) & (high - low <= TRIFLE * np.abs(high)) & np.isnan(contest.fixed[:, 0])
    scaled = contest.scaled()
    if (
        not trifling.any()
        or usurper(contest.totals(np.where(trifling & ~np.isnan(scaled), 1, scaled))) is None
    ):
        return None
    return int(np.argmax(trifling * contest.weights * np.nan_to_num(scaled[0])))
