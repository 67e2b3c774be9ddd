"""Min-max scales. Rows are alternatives and columns are criteria throughout this package."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Flags = NDArray[np.bool_]

# With fewer values than this there is no telling an absurd one from a product in another class.
_CROWD = 10


def extremes(values: Floats) -> Floats:
    """A (low, high) row for each criterion."""
    return np.stack([np.fmin.reduce(values, axis=0), np.fmax.reduce(values, axis=0)], axis=1)


def scale(values: Floats, higher_is_better: Flags, bounds: Floats, clip: bool = True) -> Floats:
    """0 at the worse bound and 1 at the better. Where the bounds meet, every known value is 1."""
    low, high = bounds[:, 0], bounds[:, 1]
    is_equal = high == low
    span = np.where(is_equal, np.inf, np.where(higher_is_better, high - low, low - high))
    scaled: Floats = values - np.where(higher_is_better, low, high)
    scaled /= span
    scaled += is_equal
    return np.clip(scaled, 0, 1, out=scaled) if clip else scaled


@dataclass(frozen=True, slots=True)
class Outliers:
    rows: tuple[int, ...]  # the most extreme first
    rest: tuple[float, float]
    capped: bool  # whether to scale by `rest`, or only to warn


def find_outliers(column: Floats) -> Outliers | None:
    """The few values, at most one in a hundred at either end, that stand absurdly far from all others."""
    known = np.sort(column[column > 0])
    if len(known) < 3:
        return None
    crowded = len(known) >= _CROWD
    floor = float(np.nanmin(column))
    low, high = floor, float(known[-1])
    for count in range(1, max(1, len(known) // 100) + 1):
        inner, outer = float(known[-count - 1]), float(known[-count])
        if inner > floor and outer >= inner * (3 if crowded else 10) and outer - floor >= 4 * (inner - floor):
            high = inner
    for count in range(1, max(1, len(known) // 100) + 1):
        # A zero is a real value (no warranty), so it is neither an outlier nor hides one.
        if floor > 0 and high > known[count] >= known[count - 1] * 20:
            low = float(known[count])
    rows = [*np.flatnonzero(column > high).tolist(), *np.flatnonzero(column < low).tolist()]
    if not rows:
        return None
    rows.sort(key=lambda row: -max(column[row] / high, low / column[row]))
    return Outliers(tuple(rows), (low, high), crowded)
