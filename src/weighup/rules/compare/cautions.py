"""What a reader should know before trusting a ranking: doubtful cells, unlike products, what was left out."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from weighup.messages import Message, message
from weighup.products.columns import Column
from weighup.rules.compare.candidates import Candidates
from weighup.rules.compare.criteria import GROUPS, Criterion
from weighup.rules.compare.display import show_cell
from weighup.rules.compare.ranking import Ranking
from weighup.values.text import fold, is_blank, shorten

_PRICE_SPREAD = 3
_MOST_TIERS = 4
_MOST_NAMED = 5
_CHIPS = {"processor": ("processor", "chipset", "processor_speed"), "graphics": ("graphics", "video_memory")}


@dataclass(frozen=True, slots=True)
class Tier:
    cheapest: int
    dearest: int
    count: int
    best: int


def price_tiers(ranking: Ranking) -> list[Tier]:
    """Bands of equal price ratio, each with its best product. None if prices are within three times."""
    rows = np.array(ranking.contenders, dtype=np.int64)
    rows = rows[ranking.candidates.prices[rows] > 0]
    prices = ranking.candidates.prices[rows]
    if not len(rows) or not _is_wide(prices.min(), prices.max()):
        return []
    # An absurd price joins the first or last band rather than stretching them all.
    scored = (
        span
        for one, span in zip(ranking.criteria, ranking.bounds, strict=True)
        if one.column.attribute.name == "price"
    )
    low, high = (
        next(scored, (prices.min(), prices.max()))
        if not ranking.fixed.any()
        else (prices.min(), prices.max())
    )
    count = min(_MOST_TIERS, max(1, math.ceil(math.log(high / low, _PRICE_SPREAD))))
    bands = np.searchsorted(np.geomspace(low, high, count + 1)[1:-1], prices)
    return [
        Tier(
            int(rows[inside][prices[inside].argmin()]),
            int(rows[inside][prices[inside].argmax()]),
            int(inside.sum()),
            int(rows[inside][0]),
        )
        for band in range(count)
        if (inside := bands == band).any()
    ]


def _is_wide(low: float, high: float) -> bool:
    return bool(high > _PRICE_SPREAD * low * (1 + 1e-12))


def cautions(ranking: Ranking) -> Iterator[Message]:
    candidates = ranking.candidates
    products = candidates.matrix.products
    if len({fold(text) for text in {product.category for product in products} if text}) > 1:
        yield message("mixed_categories")
    prices = candidates.prices[candidates.prices > 0]
    if len(prices) and _is_wide(prices.min(), prices.max()):
        yield message("price_variance")
    incomplete = (
        [products[row] for row in ranking.order if ranking.incomplete[row]]
        if ranking.incomplete.any()
        else []
    )
    if len(incomplete) > _MOST_NAMED:
        yield message("incomplete_data.many", count=len(incomplete))
    else:
        yield from (message("incomplete_data", product=one.name, line=one.line) for one in incomplete)
    shown = ranking.contenders[:_MOST_NAMED]
    shared = next(
        (ranking.ranks[a] for a, b in pairwise(shown) if ranking.ranks[a] == ranking.ranks[b]),
        None,
    )
    if shared is not None:
        tied = [candidates.labels[row] for row in ranking.contenders if ranking.ranks[row] == shared]
        yield message("tie" if len(tied) < 4 else "tie.many", products=tied[:3], count=len(tied), rank=shared)
    yield from _doubts(ranking.criteria, candidates)


def _doubts(criteria: Sequence[Criterion], candidates: Candidates) -> Iterator[Message]:
    for criterion in criteria:
        column = criterion.column
        readings = [
            (row, one) for row, one in enumerate(column.readings) if one and (one.assumed or one.doubtful)
        ]
        guessed = {row: one.written for row, one in readings if one.assumed}
        # One unit assumed for a whole column changes no rank, and the report on columns gives it.
        is_harmless = len(guessed) == column.known and len(set(guessed.values())) == 1
        groups = {
            "unread_value": column.unread(),
            "ambiguous_number": [row for row, one in readings if one.doubtful],
            "unit_assumed": [] if is_harmless else list(guessed),
        }
        for key, rows in groups.items():
            if rows:
                yield message(
                    key,
                    label=criterion.label,
                    text=shorten(column.texts[rows[0]], 40),
                    value=show_cell(column, rows[0]).rpartition("(")[2].rstrip(")"),
                    product=candidates.labels[rows[0]],
                    line=candidates.matrix.products[rows[0]].line,
                    others=message("unread_value.others", count=len(rows) - 1) if rows[1:] else "",
                )


def caveats(ranking: Ranking) -> list[Message]:
    """What must stand beside the winner: a ranking that ignores the processor may pick a slow machine."""
    attributes = [one.column.attribute for one in ranking.criteria]
    scored = {name for attribute in attributes for name in (attribute.name, attribute.rates)}
    ignored = {}
    for part, names in _CHIPS.items():
        columns = [column for name in names if (column := ranking.candidates.matrix.column(name))]
        if not scored & ({*names, "performance", "name"} - {"video_memory"}) and (
            varied := list(filter(_varies, columns))
        ):
            # Where a spec was found in the products' names, so is the chip.
            ignored[part] = varied[0].attribute.name if varied[0].attribute.kind == "text" else "name"
    return (
        [message(f"chips_not_scored.{'_'.join(ignored)}", name=next(iter(ignored.values())))]
        if ignored
        else []
    )


def _varies(column: Column) -> bool:
    return len({fold(text) for text in set(column.texts) if not is_blank(text)}) > 1


def not_checked(criteria: Sequence[Criterion], candidates: Candidates) -> Iterator[Message]:
    if shown := [one.label for one in criteria if one.not_scored]:
        yield message(
            "not_scored" if len(shown) <= 8 else "not_scored.many", labels=shown[:8], count=len(shown) - 8
        )
    present = {
        column.attribute.group
        for column in candidates.matrix.columns
        if column.known and column.attribute.higher_is_better is not None
    }
    if absent := [
        message(f"group.{group}") for group in GROUPS if group not in present and group != "features"
    ]:
        yield message("no_data_on", groups=absent)
    yield message("not_verified")
