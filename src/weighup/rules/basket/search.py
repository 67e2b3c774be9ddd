"""Finds the cheapest plan, and knows whether it has proved that."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from math import ceil

from weighup.rules.basket.bill import Bill, bill_for
from weighup.rules.basket.problem import Plan, Problem

_NOISE = 0.01  # in the solver's floor, in minor units


@dataclass(frozen=True, slots=True)
class Found:
    bill: Bill | None
    floor: int  # no plan costs less
    is_exact: bool  # that the bill is the cheapest, or that there is none


def cheapest(
    problem: Problem, seconds: float, allows_unknown: bool = False, among: Iterable[int] | None = None
) -> Found:
    """`among` are the options to choose from. Unknown shipping counts as nothing, or else must be avoided."""
    kept = sorted(range(len(problem.options)) if among is None else among)
    found = _search(_only(problem, kept), seconds, allows_unknown)
    plan = found.bill and {kept[at]: count for at, count in found.bill.plan.items()}
    return replace(found, bill=bill_for(problem, plan) if plan else None)


def _search(problem: Problem, seconds: float, allows_unknown: bool) -> Found:
    """Each plan that the solver offers is billed and then excluded, until none left can cost less."""
    choices = [
        [at for at, one in enumerate(problem.options) if one.item == item]
        for item in range(len(problem.quantities))
    ]
    by_price = [min(own, key=lambda at: problem.options[at].price) for own in choices]
    plain = bill_for(problem, dict(zip(by_price, problem.quantities, strict=True)))
    best = plain if allows_unknown or plain.is_known else None
    if len(problem.options) == len(choices):
        return Found(best, plain.total, True)

    from weighup.rules.basket.programme import Programme  # HiGHS is slow to load

    programme, floor, is_done = Programme(problem, allows_unknown), 0, False
    while not is_done and programme.seconds < seconds:
        found = programme.solve(seconds - programme.seconds)
        if found.plan is None and found.is_optimal:
            floor, is_done = best.total if best else 0, True
            break
        floor = max(floor, ceil(found.floor - _NOISE))
        if found.plan and _is_whole(problem, found.plan):
            bill = bill_for(problem, found.plan)
            if (allows_unknown or bill.is_known) and (best is None or bill.total < best.total):
                best = bill
        is_done = best is not None and best.total <= floor
        if not (found.plan and found.is_optimal):
            break
        programme.exclude(found.plan)
    best = best and _in_fewer_orders(problem, best)
    return Found(best, min(floor, best.total) if best else floor, is_done)


def _is_whole(problem: Problem, plan: Plan) -> bool:
    bought = [0] * len(problem.quantities)
    for at, count in plan.items():
        if (item := problem.options[at].item) is not None:
            bought[item] += count
    return bought == [*problem.quantities]


def _in_fewer_orders(problem: Problem, bill: Bill) -> Bill:
    """At no higher cost. The solver takes any of several plans that tie."""
    for order in [*bill.orders]:
        for plan in _without(problem, bill.plan, order, bill.orders.keys() - {order}):
            other = bill_for(problem, plan)
            if other.total <= bill.total and other.is_known >= bill.is_known:
                bill = other
    return bill


def _without(problem: Problem, plan: Plan, order: int, others: Collection[int]) -> Iterator[Plan]:
    """The plan with that order's items moved to the others, if they have them."""
    moved = {at: count for at, count in plan.items() if problem.order_of(at) != order}
    for at in plan.keys() - moved.keys():
        if (item := problem.options[at].item) is None:
            continue
        rivals = [
            rival
            for rival, one in enumerate(problem.options)
            if one.item == item and problem.order_of(rival) in others
        ]
        if not rivals:
            return
        rival = min(rivals, key=lambda one: problem.options[one].price)
        moved[rival] = moved.get(rival, 0) + plan[at]
    yield moved


def _only(problem: Problem, kept: Sequence[int]) -> Problem:
    places = {old: new for new, old in enumerate(kept)}
    scopes = (frozenset(places[at] for at in one.scope if at in places) for one in problem.deals)
    deals = [replace(one, scope=scope) for one, scope in zip(problem.deals, scopes, strict=True) if scope]
    return replace(problem, options=[problem.options[at] for at in kept], deals=deals)
