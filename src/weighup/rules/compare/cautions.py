"""What a reader should know before trusting a ranking: doubtful cells, unlike products, what was left out."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

import numpy as np

from weighup.messages import Message, message
from weighup.products.columns import Column
from weighup.rules.compare.candidates import Candidates
from weighup.rules.compare.criteria import GROUPS, Criterion
from weighup.rules.compare.display import show_value
from weighup.rules.compare.ranking import Ranking
from weighup.rules.compare.tiers import is_wide
from weighup.values.text import fold, is_blank, shorten

_MOST_NAMED = 5
_MOST_DOUBTS = 2
_CHIPS = {"processor": ("processor", "chipset", "processor_speed"), "graphics": ("graphics", "video_memory")}


def cautions(ranking: Ranking) -> Iterator[Message]:
    candidates = ranking.candidates
    if len(ranking.order) < 2:
        yield message("one_match" if ranking.order else "no_match")
    elif not ranking.contenders:
        yield message("no_winner" if ranking.criteria else "no_winner.nothing_scored")
    products = candidates.matrix.products
    if len({fold(text) for text in {product.category for product in products} if text}) > 1:
        yield message("mixed_categories")
    prices = candidates.prices[candidates.prices > 0]
    if len(prices) and is_wide(prices.min(), prices.max()):
        yield message("price_variance")
    incomplete = [products[row] for row in ranking.order[np.count_nonzero(~ranking.incomplete) :]]
    if len(incomplete) > _MOST_NAMED:
        yield message("incomplete_data.many", count=len(incomplete))
    else:
        yield from (message("incomplete_data", product=one.name, line=one.line) for one in incomplete)
    shown = ranking.contenders[:_MOST_NAMED]
    if shared := [ranking.ranks[a] for a, b in pairwise(shown) if ranking.ranks[a] == ranking.ranks[b]]:
        rank = shared[0]
        tied = [candidates.labels[row] for row in ranking.contenders if ranking.ranks[row] == rank]
        yield message("tie" if len(tied) < 4 else "tie.many", products=tied[:3], count=len(tied), rank=rank)
    yield from _doubts(ranking.criteria, candidates)


def _doubts(criteria: Sequence[Criterion], candidates: Candidates) -> Iterator[Message]:
    """One warning of each sort for a criterion, and for only the weightiest few criteria."""
    found: dict[str, list[tuple[Criterion, list[int]]]] = {}
    for criterion in criteria:
        column = criterion.column
        if column.rivals:
            yield message(
                "columns_differ", label=criterion.label, used=column.headers[0], others=column.rivals
            )
        for key, rows in _doubtful_rows(column).items():
            if rows:
                found.setdefault(key, []).append((criterion, rows))
    for key, entries in found.items():
        for criterion, (row, *others) in entries[:_MOST_DOUBTS]:
            column = criterion.column
            yield message(
                f"{key}.{column.attribute.kind}",
                label=criterion.label,
                text=shorten(column.texts[row], 40),
                value=show_value(column, row),
                product=candidates.labels[row],
                line=candidates.matrix.products[row].line,
                others=message("unread_value.others", count=len(others)) if others else "",
            )
        if rest := entries[_MOST_DOUBTS:]:
            yield message(f"{key}.more", labels=[criterion.label for criterion, _ in rest])


def _doubtful_rows(column: Column) -> dict[str, list[int]]:
    unsure = [(row, one) for row, one in enumerate(column.readings) if one and (one.assumed or one.doubtful)]
    guessed = {row: one.written for row, one in unsure if one.assumed}
    # One unit assumed for a whole column changes no rank, and the report on columns gives it.
    is_harmless = len(guessed) == column.known and len(set(guessed.values())) == 1
    return {
        "unread_value": column.unread(),
        "ambiguous_number": [row for row, one in unsure if one.doubtful],
        "unit_assumed": [] if is_harmless else list(guessed),
    }


def caveats(ranking: Ranking) -> list[Message]:
    """What must stand beside the winner."""
    if not ranking.contenders:
        return []
    row, matrix = ranking.order[0], ranking.candidates.matrix
    found = []
    if (stock := matrix.column("availability")) and stock.values[row] == 0:
        found.append(message("not_available", text=shorten(stock.texts[row], 40)))
    blanks = [one for one in ranking.criteria if np.isnan(one.column.values[row])]
    if (share := sum(one.weight for one in blanks)) >= 0.25 - 1e-9:
        found.append(message("score_incomplete", labels=[one.label for one in blanks], share=share))
    if absurd := ranking.capped(row):
        found.append(message("outlier.winner", labels=[one.label for one in absurd]))
    return found + _unscored_chips(ranking)


def _unscored_chips(ranking: Ranking) -> list[Message]:
    """A ranking that ignores the processor may pick a slow machine."""
    attributes = [one.column.attribute for one in ranking.criteria]
    scored = {name for attribute in attributes for name in (attribute.name, attribute.rates)}
    scored.discard("video_memory")  # which says little of the chip's speed
    ignored = {}
    for part, names in _CHIPS.items():
        columns = [column for name in names if (column := ranking.candidates.matrix.column(name))]
        if any(column.attribute.kind == "ordered" for column in columns):
            continue  # the user has ranked it, and given it no weight
        if scored.isdisjoint({*names, "performance", "name"}) and (varied := list(filter(_varies, columns))):
            # Where a spec was found in the products' names, so is the chip.
            ignored[part] = varied[0].attribute.name if varied[0].attribute.kind == "text" else "name"
    if not ignored:
        return []
    return [message(f"chips_not_scored.{'_'.join(ignored)}", name=next(iter(ignored.values())))]


def _varies(column: Column) -> bool:
    return len({fold(text) for text in set(column.texts) if not is_blank(text)}) > 1


def not_checked(criteria: Sequence[Criterion], candidates: Candidates) -> Iterator[Message]:
    if len(candidates.labels) > 1 and (shown := [one.label for one in criteria if one.not_scored]):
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
