"""Min-max scales. Rows are alternatives and columns are criteria throughout this package."""

from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Flags = NDArray[np.bool_]

# With fewer values than this there is no telling an absurd one from a product in another class.
_CROWD = 10
# How many times its nearest neighbour a value must be to earn a warning, and to be kept off the scale.
_FAR, _ABSURD = 3, 10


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
    capped: bool = False  # whether to scale by `rest`, or only to warn


def find_outliers(column: Floats) -> Outliers | None:
    """The few values at either end that a wide gap parts from all the others."""
    known = np.sort(column[column > 0])
    if len(known) < 3:
        return None
    is_crowd = len(known) >= _CROWD
    most = max(2, len(known) // 50) if is_crowd else 1
    absurd = _beyond(column, known, most, _ABSURD)
    if absurd or not is_crowd:
        return replace(absurd, capped=is_crowd) if absurd else None
    return _beyond(column, known, most, _FAR)


def _beyond(column: Floats, known: Floats, most: int, times: float) -> Outliers | None:
    floor = float(np.nanmin(column))
    low, high = floor, float(known[-1])
    for count in range(1, most + 1):
        inner, outer = float(known[-count - 1]), float(known[-count])
        if inner > floor and outer >= inner * times and outer - floor >= 4 * (inner - floor):
            high = inner
    for count in range(1, most + 1):
        # A zero is a real value (no warranty), so it is neither an outlier nor hides one.
        if floor > 0 and high > known[count] >= known[count - 1] * 2 * times:
            low = float(known[count])
    rows = np.flatnonzero((column > high) | (column < low)).tolist()
    rows.sort(key=lambda row: -max(column[row] / high, low / column[row]))
    return Outliers(tuple(rows), (low, high)) if rows else None
