"""Weighted totals and ranks."""

import numpy as np
from numpy.typing import NDArray

from weighup.scoring.scales import Flags, Floats, extremes, scale

# Totals closer than this differ only by floating-point noise.
TIE = 1e-9
_BLOCK = 4096  # rows at a time, so that each pass over them stays in the processor's cache


def weighted_totals(scaled: Floats, weights: Floats) -> Floats:
    """Each row's weighted mean over what is known of it, or NaN if nothing is.

    `weights` is one vector, or a row per draw, which gives a row of totals per draw.
    """
    unknown = np.isnan(scaled)
    if not unknown.any():
        return np.asarray(weights @ scaled.T / (weights @ np.ones((weights.shape[-1], 1))))
    counted = weights @ (~unknown).astype(np.float64).T
    summed = weights @ np.where(unknown, 0, scaled).T
    return np.divide(summed, counted, out=np.full_like(summed, np.nan), where=counted > 0)


def score(values: Floats, weights: Floats, higher_is_better: Flags, bounds: Floats | None = None) -> Floats:
    """Min-max weighted totals, from 0 to 1. Without `bounds`, the values' own extremes serve."""
    clip = bounds is not None
    bounds = extremes(values) if bounds is None else bounds
    blocks = (values[start : start + _BLOCK] for start in range(0, len(values), _BLOCK))
    return np.concatenate(
        [weighted_totals(scale(block, higher_is_better, bounds, clip), weights) for block in blocks]
    )


def is_incomplete(values: Floats) -> Flags:
    """The rows that lack over half of their values, and so cannot win."""
    return np.asarray(2 * np.isnan(values).sum(axis=1) > values.shape[1])


def rank(totals: Floats) -> NDArray[np.int64]:
    """1 for the highest. Equal totals share the better rank, and unknown ones come last.

    >>> rank(np.array([0.5, np.nan, 0.9, 0.5])).tolist()
    [2, 4, 1, 2]
    """
    keys = np.where(np.isnan(totals), 1e300, -totals)
    order = np.argsort(keys)
    opens_group = np.diff(keys[order], prepend=-np.inf) > TIE
    ranks = np.empty(len(totals), dtype=np.int64)
    ranks[order] = np.maximum.accumulate(np.where(opens_group, np.arange(1, len(totals) + 1), 0))
    return ranks
