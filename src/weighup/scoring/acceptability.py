"""How often each alternative takes each place when the weights are uncertain (SMAA-2)."""

import random
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from weighup.scoring.scales import Floats
from weighup.scoring.totals import TIE

DRAWS = 4000
NEARBY = 0.5  # how far a nearby weight strays, as a share of itself
_SEED = 1


@dataclass(frozen=True, slots=True)
class Acceptability:
    places: Floats  # [alternative, place]: the share of draws
    central_weights: tuple[Floats | None, ...]  # the mean of the weights under which it wins, if any


def nearby_weights(weights: Floats) -> Floats:
    return _shares(weights * _strays(len(weights)))


@lru_cache(maxsize=16)
def _strays(criteria: int) -> Floats:
    return 1 + NEARBY * (2 * _uniform(DRAWS, criteria) - 1)


@lru_cache(maxsize=16)
def any_weights(criteria: int, draws: int = DRAWS) -> Floats:
    """Uniform over all weightings. Dividing uniform numbers by their sum would favour even ones."""
    shared = _shares(-np.log(_uniform(draws, criteria)))
    shared.flags.writeable = False
    return shared


def acceptability(totals: Floats, weights: Floats, places: int = 1) -> Acceptability:
    """From each draw's totals and weights. Alternatives that tie split the places they cover."""
    # A row for each alternative, since numpy is slow across short rows.
    by_draw = np.fmax(np.ascontiguousarray(totals.T), -1.0)
    in_order = -np.sort(-by_draw, axis=0) if places > 1 else by_draw.max(axis=0, keepdims=True)
    shares = []
    for place in range(places):
        holders = np.abs(by_draw - in_order[place]) <= TIE
        shares.append(holders / holders.sum(axis=0))
    wins = shares[0].sum(axis=1)
    pulled = shares[0] @ weights
    return Acceptability(
        np.stack([share.mean(axis=1) for share in shares], axis=1),
        tuple(row / count if count else None for row, count in zip(pulled, wins, strict=True)),
    )


def _uniform(rows: int, columns: int) -> Floats:
    # Python's generator, unlike numpy's, promises the same stream in every version.
    bits = np.frombuffer(random.Random(_SEED).randbytes(4 * rows * columns), dtype="<u4")
    return np.asarray((bits + 0.5) / 2**32).reshape(rows, columns)


def _shares(weights: Floats) -> Floats:
    return np.asarray(weights / (weights @ np.ones(weights.shape[1]))[:, None])
