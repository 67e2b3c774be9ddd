"""Price tiers, for a field too wide to compare as one."""

import math
from dataclasses import dataclass

import numpy as np

from weighup.rules.compare.ranking import Ranking

_SPREAD = 3
_MOST_TIERS = 4


@dataclass(frozen=True, slots=True)
class Tier:
    cheapest: int
    dearest: int
    count: int
    best: int


def is_wide(low: float, high: float) -> bool:
    return bool(high > _SPREAD * low * (1 + 1e-12))


def price_tiers(ranking: Ranking) -> list[Tier]:
    """Bands of equal price ratio, each with its best product, if prices differ by over three times."""
    prices = ranking.candidates.prices
    rows = np.array(ranking.contenders, dtype=np.int64)
    if not len(rows):
        return []
    low, high = ranking.price_bounds()
    rows = rows[(prices[rows] >= low) & (prices[rows] <= high)]
    if not len(rows) or not is_wide(low, high):
        return []
    count = min(_MOST_TIERS, math.ceil(math.log(high / low, _SPREAD)))
    bands = np.searchsorted(np.geomspace(low, high, count + 1)[1:-1], prices[rows])
    members = (rows[bands == band] for band in range(count))
    return [
        Tier(int(band[prices[band].argmin()]), int(band[prices[band].argmax()]), len(band), int(band[0]))
        for band in members
        if len(band)
    ]
