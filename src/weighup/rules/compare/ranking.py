"""Scores the candidates and puts them in order."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from weighup.errors import BadInput
from weighup.messages import Message, message
from weighup.products.columns import Column
from weighup.products.where import read_value
from weighup.rules.compare.candidates import Candidates
from weighup.rules.compare.criteria import Criterion, resolve
from weighup.rules.compare.display import show_cell
from weighup.schemas.compare import Indicator
from weighup.scoring.scales import Flags, Floats, Outliers, extremes, find_outliers, scale
from weighup.scoring.totals import is_incomplete, rank, score

Bounds = Mapping[Column, tuple[float, float]]

_INDICATORS: tuple[tuple[int, Indicator], ...] = (
    (70, "good"),
    (40, "average"),
    (20, "below_average"),
    (0, "worst"),
)


@dataclass(frozen=True, slots=True)
class Ranking:
    """Arrays run over the candidates as they came, and over the scored criteria."""

    candidates: Candidates
    criteria: Sequence[Criterion]
    values: Floats
    bounds: Floats
    fixed: Flags  # whether the user gave a criterion's bounds
    totals: Floats  # from 0 to 1
    incomplete: Flags
    ranks: NDArray[np.int64]
    order: list[int]
    notes: Sequence[Message]

    @property
    def weights(self) -> Floats:
        return np.array([criterion.weight for criterion in self.criteria])

    @property
    def higher_is_better(self) -> Flags:
        return np.array([bool(criterion.higher_is_better) for criterion in self.criteria], dtype=bool)

    @property
    def contenders(self) -> list[int]:
        """Those that can win, best first."""
        return self.order[: int(np.count_nonzero(~self.incomplete))] if self.criteria else []

    def scores(self, rows: Sequence[int]) -> Floats:
        return scale(self.values[list(rows)], self.higher_is_better, self.bounds)

    def firsts(self, rows: Sequence[int]) -> Flags:
        """Where each row is first within a criterion. Nobody is first in one that is the same for all."""
        if not self.criteria:
            return np.empty((len(rows), 0), dtype=bool)
        # An outlier was scored as the best of the rest, and leads on nothing for its own figure.
        span = np.where(self.fixed[:, None], extremes(self.values), self.bounds)
        best = np.where(self.higher_is_better, span[:, 1], span[:, 0])
        differs = [not criterion.column.is_same_for_all for criterion in self.criteria]
        return np.asarray((self.values[list(rows)] == best) & differs)

    def price_bounds(self) -> tuple[float, float]:
        """The cheapest and the dearest, leaving out any absurd price that was kept off the scale."""
        for criterion, (low, high), is_fixed in zip(self.criteria, self.bounds, self.fixed, strict=True):
            if criterion.column.attribute.name == "price" and not is_fixed:
                return low, high
        low, high = extremes(self.candidates.prices[:, None])[0]
        return low, high

    def capped(self, row: int) -> list[Criterion]:
        """The criteria in which this row's value was too absurd to set the scale."""
        outside = (self.values[row] < self.bounds[:, 0]) | (self.values[row] > self.bounds[:, 1])
        return [
            criterion
            for criterion, is_out in zip(self.criteria, outside & ~self.fixed, strict=True)
            if is_out
        ]


def fixed_bounds(given: Mapping[str, tuple[str, str]], candidates: Candidates) -> Bounds:
    bounds = {}
    for name, (low, high) in given.items():
        context = f"{name}={low}..{high}"
        if re.fullmatch(r"[\d.,]+", low):  # 8..12 h
            low += re.sub(r"^[^\d]*[\d.,]+", "", high)
        if columns := resolve(name, candidates.matrix):
            (column, one, _), (_, other, _) = (
                read_value(end, columns, candidates.exchange.rates, context) for end in (low, high)
            )
            if one == other:
                raise BadInput("bad_bounds", text=context)
            bounds[column] = min(one, other), max(one, other)
    return bounds


def rank_candidates(candidates: Candidates, criteria: Sequence[Criterion], given: Bounds) -> Ranking:
    scored = [criterion for criterion in criteria if criterion.weight]
    count = len(candidates.labels)
    values = np.stack([one.column.values for one in scored], axis=1) if scored else np.empty((count, 0))
    notes: list[Message] = []
    bounds = np.array([_bounds(one, candidates, given, notes) for one in scored]).reshape(-1, 2)
    if scored:
        weights = np.array([one.weight for one in scored])
        totals = score(values, weights, np.array([one.higher_is_better for one in scored]), bounds)
    else:
        totals = np.full(count, np.nan)
    incomplete = is_incomplete(values)
    ranks = rank(np.where(incomplete, totals - 2, totals))  # below every total, which is from 0 to 1
    # Among equals the better known comes first, then the cheaper, then the id: row order decides nothing.
    ids = [product.id for product in candidates.matrix.products]
    by_id = np.argsort(sorted(range(count), key=ids.__getitem__))
    order = np.lexsort(
        (by_id, np.nan_to_num(candidates.prices, nan=np.inf), np.isnan(values).sum(axis=1), ranks)
    ).tolist()
    fixed = np.array([one.column in given for one in scored], dtype=bool)
    return Ranking(candidates, scored, values, bounds, fixed, totals, incomplete, ranks, order, notes)


def span_of(values: Floats, kind: str) -> tuple[float, float]:
    """The ends of a criterion's scale: its extremes, but for any absurd ones."""
    return _span(values, _outliers(values, kind))


def _span(values: Floats, outliers: Outliers | None) -> tuple[float, float]:
    if outliers and outliers.capped:
        return outliers.rest
    return float(np.nanmin(values)), float(np.nanmax(values))


def _outliers(values: Floats, kind: str) -> Outliers | None:
    return None if kind in ("flag", "ordered") else find_outliers(values)


def _bounds(
    criterion: Criterion, candidates: Candidates, given: Bounds, notes: list[Message]
) -> tuple[float, float]:
    column = criterion.column
    if column in given:
        return given[column]
    kind = column.attribute.kind
    outliers = _outliers(column.values, kind)
    # Counts such as reviews are skewed by nature, so nothing about them is worth a mere warning.
    if outliers and (outliers.capped or kind != "count"):
        row = outliers.rows[0]
        low, high = (show_cell(column, int(np.argmax(column.values == end))) for end in outliers.rest)
        notes.append(
            message(
                "outlier.capped" if outliers.capped else "outlier.kept",
                product=candidates.labels[row],
                line=candidates.matrix.products[row].line,
                others=message("outlier.others", count=len(outliers.rows) - 1) if outliers.rows[1:] else "",
                label=criterion.label,
                name=criterion.name,
                value=show_cell(column, row),
                low=low,
                high=high,
            )
        )
    return _span(column.values, outliers)


def indicator(points: float, is_first: bool) -> Indicator:
    if points >= 90 and is_first:
        return "best"
    return next(name for least, name in _INDICATORS if points >= least)


def points(share: float) -> float:
    """A score from 0 to 1 as it is reported."""
    return round(float(share) * 100 + 1e-9, 2)
