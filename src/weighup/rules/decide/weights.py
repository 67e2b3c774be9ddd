"""Criteria's weights, in exact percent, and the four ways to change them."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from difflib import get_close_matches
from fractions import Fraction

from weighup.errors import BadInput, suggest
from weighup.messages import Message, message
from weighup.products.decision.criteria import Criterion, criterion_key, is_standard, standard_names
from weighup.products.decision.figures import figure, rounded
from weighup.products.decision.prototypes import LONGEST_NAME
from weighup.products.terms import bare, runs, stem
from weighup.values.text import fold, shorten

Criteria = tuple[Criterion, ...]

MOST_CRITERIA = 30
PRIORITIES = (35, 25)


def total(criteria: Sequence[Criterion]) -> Fraction:
    return sum((one.points for one in criteria), Fraction())


def is_whole(criteria: Sequence[Criterion]) -> bool:
    """To the two places that are shown, so that no digit hidden in a workbook's cell fails the sum."""
    return rounded(total(criteria)) == 100


def scaled(criteria: Sequence[Criterion], to: Fraction | int = 100) -> Criteria:
    """In proportion; or equally, where all weigh nothing."""
    whole = total(criteria)
    return tuple(
        replace(one, weight=one.points * to / whole if whole else Fraction(to, len(criteria)))
        for one in criteria
    )


def in_percent(criteria: Sequence[Criterion]) -> Criteria:
    """Shares of 1 are as good as percent."""
    return scaled(criteria) if len(criteria) > 1 and rounded(total(criteria), 4) == 1 else tuple(criteria)


def checked(criteria: Sequence[Criterion]) -> Criteria:
    if len(criteria) > MOST_CRITERIA:
        raise BadInput("too_many_criteria", count=len(criteria), most=MOST_CRITERIA)
    keys = [one.key for one in criteria]
    for one in criteria:
        if not one.key or len(one.name) > LONGEST_NAME:
            raise BadInput("bad_name", name=shorten(one.name, 40), most=LONGEST_NAME)
        if one.points < 0:
            raise BadInput("bad_weight.below_zero", name=one.name, weight=figure(one.points))
        if keys.count(one.key) > 1:
            raise BadInput(
                "duplicate_criterion", names=[same.name for same in criteria if same.key == one.key][:2]
            )
    if not is_whole(criteria):
        raise BadInput("weights_sum", total=figure(total(criteria)))
    return scaled(criteria)


def find_criterion(typed: str, criteria: Sequence[Criterion]) -> Criterion | None:
    """By any of its names, in any grammatical case: "срокам" is Сроки реализации."""

    def stems(name: str) -> list[str]:
        return [stem(word) for word in runs(bare(name))]

    by_key = {one.key: one for one in criteria}
    if same := by_key.get(criterion_key(typed)):
        return same
    names, wanted = {one.name: one.key for one in criteria} | standard_names(), stems(typed)
    return next((by_key[key] for name, key in names.items() if key in by_key and stems(name) == wanted), None)


def _named(typed: str, criteria: Criteria) -> Criterion:
    if found := find_criterion(typed, criteria):
        return found
    raise _unknown(typed, criteria)


def _unknown(typed: str, criteria: Criteria) -> BadInput:
    hint = suggest(typed, [one.name for one in criteria])
    return BadInput("unknown_criterion.decide", name=typed, hint=hint)


def set_weights(criteria: Criteria, given: Sequence[Criterion], columns: Collection[str] = ()) -> Criteria:
    """Weights that sum to 100 are the whole set. Fewer replace those they name, and leave the rest.

    `columns` are the keys under which the prototypes have scores.
    """
    stated = in_percent([_resolved(one, criteria, columns) for one in given])
    places = {one.key: place for place, one in enumerate(criteria)}
    kept = [one for one in criteria if one.key not in {named.key for named in stated}]
    together = stated if is_whole(stated) else (*stated, *kept)
    if kept and not is_whole(together):
        raise BadInput("weights_sum.partial", named=figure(total(stated)), total=figure(total(together)))
    return checked(sorted(together, key=lambda one: places.get(one.key, len(places))))


def _resolved(given: Criterion, criteria: Criteria, columns: Collection[str]) -> Criterion:
    if known := find_criterion(given.name, criteria):
        return replace(known, weight=given.weight)
    # A slip of the finger would otherwise drop a scored criterion for an empty one.
    is_near = get_close_matches(fold(given.name)[:80], [fold(one.name) for one in criteria], cutoff=0.8)
    if is_near and given.key not in columns and not is_standard(given.name):
        raise _unknown(given.name, criteria)
    return given


def set_in_order(criteria: Criteria, weights: Sequence[Fraction]) -> Criteria:
    if len(weights) != len(criteria):
        raise BadInput(
            "weights_count", given=len(weights), names=[one.name for one in criteria], count=len(criteria)
        )
    return checked(
        in_percent([replace(one, weight=weight) for one, weight in zip(criteria, weights, strict=True)])
    )


def add(criteria: Criteria, new: Sequence[Criterion], scale: bool = False) -> tuple[Criteria, list[Message]]:
    """The others each give up equal points: Security at 30 leaves 19, 19, 14, 9 and 9."""
    criteria = checked(criteria)
    for one in new:
        if known := find_criterion(one.name, criteria):
            raise BadInput("duplicate_criterion.added", name=known.name)
        if one.weight is None:
            raise BadInput("weight_needed", name=one.name)
    freed = total(new)
    if freed >= 100 or any(one.points <= 0 for one in new):
        raise BadInput("bad_weight.added", names=[one.name for one in new], weight=figure(freed))
    lowered = tuple(replace(one, weight=one.points - freed / len(criteria)) for one in criteria)
    spent = [] if scale else [one.name for one in lowered if one.points <= 0]
    notes = [message("weights_scaled", names=spent)] if spent else []
    return checked((*(scaled(criteria, 100 - freed) if scale or spent else lowered), *new)), notes


def remove(criteria: Criteria, names: Sequence[str]) -> Criteria:
    gone = {_named(name, checked(criteria)).key for name in names}
    if not (kept := [one for one in criteria if one.key not in gone]):
        raise BadInput("no_criteria")
    return scaled(kept)


def prefer(criteria: Criteria, names: Sequence[str]) -> tuple[Criteria, list[Message]]:
    """The first priority gets 35 and the second 25; the others share the rest in proportion."""
    criteria = checked(criteria)
    if not names:
        return criteria, []
    first = list(dict.fromkeys(_named(name, criteria) for name in names))
    rest = [one for one in criteria if one not in first]
    if len(first) > len(PRIORITIES) or not rest:
        raise BadInput("too_many_priorities", most=min(len(PRIORITIES), len(criteria) - 1))
    weights = {one.key: Fraction(points) for one, points in zip(first, PRIORITIES, strict=False)}
    rest = list(scaled(rest, 100 - sum(weights.values())))
    weights |= {one.key: one.points for one in rest}
    # Among few criteria, or beside a heavy one, those fixed figures can do the opposite of what was meant.
    notes = [
        message("priority_not_met", name=one.name, weight=figure(weights[one.key]), others=heavier)
        for one in first
        if (heavier := [other.name for other in rest if other.points > weights[one.key]])
    ]
    if first[0].points > PRIORITIES[0]:
        notes.append(message("priority_not_met.lowered", name=first[0].name, was=figure(first[0].points)))
    return tuple(replace(one, weight=weights[one.key]) for one in criteria), notes


def opening(
    stated: Criteria, standard: Criteria, columns: Mapping[str, str]
) -> tuple[Criteria, list[Message]]:
    """The set to begin from: a file's own, or the standard one. Its sum is checked when it is used.

    `columns` are the labels under which the prototypes have scores, by key.
    """
    weighted = in_percent([one for one in stated if one.weight is not None])
    uses_standard = any(one.key in columns for one in standard)
    if weighted:
        named = {one.key: one for one in weighted}
        others = [one for one in standard if one.key not in named]
        if (
            is_whole(weighted)
            or not others
            or any(one.weight is None and not is_standard(one.name) for one in stated)
        ):
            return weighted, []
        if len(others) == len(standard):
            is_addition = uses_standard and total(weighted) < 100
            return add(standard, weighted) if is_addition else (weighted, [])
        together = (*(named.pop(one.key, one) for one in standard), *named.values())
        return (together if is_whole(together) else weighted), []
    defaults = {one.key: one.weight for one in standard}
    if not stated:
        return standard, []
    if all(one.key in defaults for one in stated):
        return scaled([replace(one, weight=defaults[one.key]) for one in stated]), []
    return scaled(stated), [message("weights_assumed.equal")]
