"""Weighted scores, the recommendation, and what would change it."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction

import numpy as np

from weighup.products.decision.criteria import Criterion
from weighup.products.decision.figures import exact
from weighup.products.decision.prototypes import HIGHEST, LOWEST, Prototype
from weighup.scoring.sensitivity import Contest, usurper, weight_stability
from weighup.scoring.totals import TIE, rank, weighted_totals


@dataclass(frozen=True, slots=True)
class Place:
    prototype: Prototype
    rank: int
    total: float


@dataclass(frozen=True, slots=True)
class Standings:
    criteria: Sequence[Criterion]
    places: Sequence[Place]  # the best first; equals in the order given
    contest: Contest

    def is_scored(self, prototype: Prototype) -> bool:
        return any(one.points and prototype.score(one).origin != "none" for one in self.criteria)

    @property
    def leaders(self) -> list[Place]:
        """Empty if nothing was scored."""
        is_any_scored = any(self.is_scored(place.prototype) for place in self.places)
        return [place for place in self.places if place.rank == 1 and is_any_scored]

    @property
    def blanks(self) -> list[tuple[int, int]]:
        """Each (place, criterion) that has insufficient data."""
        return [
            (row, column)
            for row, place in enumerate(self.places)
            for column, criterion in enumerate(self.criteria)
            if place.prototype.score(criterion).origin == "none"
        ]


@dataclass(frozen=True, slots=True)
class Reweighting:
    """Beyond this weight, with the others in proportion, `winner` leads."""

    criterion: Criterion
    weight: Fraction
    winner: str


@dataclass(frozen=True, slots=True)
class Move:
    prototype: str
    criterion: str
    old: Fraction
    new: Fraction


@dataclass(frozen=True, slots=True)
class Rescoring:
    moves: tuple[Move, ...]
    winner: str
    only_ties: bool = False

    @property
    def points(self) -> Fraction:
        return sum((abs(move.new - move.old) for move in self.moves), Fraction())


def stand(prototypes: Sequence[Prototype], criteria: Sequence[Criterion]) -> Standings:
    values = np.array([[float(one.score(criterion).value) for criterion in criteria] for one in prototypes])
    weights = np.array([float(one.points / 100) for one in criteria])
    totals = weighted_totals(values, weights)
    ranks = rank(totals)
    order = np.argsort(ranks, kind="stable")
    # The scale is fixed, so no prototype's total depends on which others are compared.
    bounds = np.tile(np.array([LOWEST, HIGHEST], dtype=np.float64), (len(criteria), 1))
    return Standings(
        criteria,
        [Place(prototypes[row], int(ranks[row]), float(totals[row])) for row in order.tolist()],
        Contest(values[order], np.ones(len(criteria), dtype=np.bool_), weights, bounds),
    )


def widest_gap(standings: Standings, row: int, rival: int) -> Criterion | None:
    """Where one place gains the most points on another, if anywhere."""
    gains = (standings.contest.values[row] - standings.contest.values[rival]) * standings.contest.weights
    return standings.criteria[int(np.argmax(gains >= gains.max() - TIE))] if gains.max() > TIE else None


def smallest_reweighting(standings: Standings) -> Reweighting | None:
    """Rounded away from the present weight, so that "above 48.65%" is true of every weight above it."""
    found = [
        Reweighting(
            criterion, Fraction(away(round(10_000 * weight, 6)), 100), standings.places[row].prototype.name
        )
        for criterion, holds in zip(standings.criteria, weight_stability(standings.contest), strict=True)
        for weight, row, away in (
            (holds.low, holds.winner_below, math.floor),
            (holds.high, holds.winner_above, math.ceil),
        )
        if row is not None
    ]
    return min(found, key=lambda one: abs(one.weight - one.criterion.points), default=None)


def smallest_rescoring(standings: Standings) -> Rescoring | None:
    """The fewest points that put another prototype ahead; of equals, the change to the fewest cells."""
    rows = len(standings.places)
    by_weight = np.argsort(-standings.contest.weights, kind="stable").tolist()
    paths = [[(row, column)] for row in (*range(1, rows), 0) for column in by_weight]
    for rival in range(1, rows):
        for pair in ((rival, 0), (0, rival)):
            paths.append([(row, column) for column in by_weight for row in pair])
    found = (_first_change(standings, path) for path in paths)
    return min(filter(None, found), key=lambda one: (one.points, len(one.moves)), default=None)


def deciding_blanks(standings: Standings) -> Rescoring | None:
    """How the unscored cells could turn out for another prototype to lead, or else to draw level."""
    blanks = sorted(standings.blanks, key=lambda cell: -standings.criteria[cell[1]].points)
    paths = [[cell] for cell in blanks]
    paths += [[cell for cell in blanks if cell[0] in (0, rival)] for rival in range(1, len(standings.places))]
    for only_ties in (False, True):
        if found := [one for path in paths if (one := _first_change(standings, path, only_ties))]:
            return min(found, key=lambda one: (len(one.moves), one.points))
    return None


def _first_change(
    standings: Standings, cells: Sequence[tuple[int, int]], only_ties: bool = False
) -> Rescoring | None:
    """Moves these cells against the leader, a point at a time and in this order, until it leads no more."""
    start = standings.contest.values
    trial = replace(standings.contest, values=start.copy())
    for row, column, value in _steps(standings.contest, cells):
        trial.values[row, column] = value
        totals = trial.totals()
        level = [rival for rival in range(1, len(totals)) if only_ties and totals[rival] >= totals[0] - TIE]
        if winner := usurper(totals) or next(iter(level), None):
            moves = (
                Move(
                    standings.places[at[0]].prototype.name,
                    standings.criteria[at[1]].name,
                    exact(float(start[at])),
                    exact(float(trial.values[at])),
                )
                for at in cells
                if trial.values[at] != start[at]
            )
            return Rescoring(tuple(moves), standings.places[winner].prototype.name, only_ties)
    return None


def _steps(contest: Contest, cells: Sequence[tuple[int, int]]) -> Iterator[tuple[int, int, float]]:
    for row, column in cells:
        start = float(contest.values[row, column])
        # From 3.5, both 4 and 4.5 are scores that its author could give.
        stops = {whole + part for whole in range(LOWEST, HIGHEST + 1) for part in (0, start % 1)}
        ahead = [one for one in stops if (start < one <= HIGHEST if row else one < start)]
        if contest.weights[column]:
            yield from ((row, column, one) for one in sorted(ahead, reverse=not row))
