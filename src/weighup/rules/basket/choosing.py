"""The cheapest plan, what one shop alone would cost, and whether a filler pays."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from math import ceil
from typing import cast

from weighup.rules.basket.bill import Bill, bill_for
from weighup.rules.basket.problem import Problem
from weighup.rules.basket.search import cheapest

# Beyond this many options, the items stay at the shops that the plan uses while fillers are sought.
_SEARCHED_AGAIN = 60
_SIDE_SHARE = 0.2  # of the time limit, for each search but the first


@dataclass(frozen=True, slots=True)
class Gap:
    """Any goods that cost `extra` would reach a threshold."""

    order: int
    extra: int
    total: int  # with them


@dataclass(frozen=True, slots=True)
class Choice:
    bill: Bill
    floor: int  # no plan whose shipping is known costs less
    is_exact: bool
    hopeful: Bill | None  # cheaper, unless its unknown shipping makes up the difference
    alone: Mapping[int, Bill]  # by order, at each shop that has everything
    with_fillers: Bill | None
    gap: tuple[Bill, Gap] | None


def choose(problem: Problem, seconds: float) -> Choice:
    wanted = [at for at, one in enumerate(problem.options) if one.item is not None]
    found = hoped = cheapest(problem, seconds, True, wanted)
    hopeful = cast("Bill", hoped.bill)  # there always is one where unknown shipping is allowed
    alone = dict(_alone(problem, wanted, seconds * _SIDE_SHARE))
    if not hopeful.is_known:
        found = cheapest(problem, seconds, False, wanted)
    # A search that ran out of time may have missed even these.
    bill = min(
        filter(None, [found.bill, *alone.values(), hopeful]),
        key=lambda one: (not one.is_known, one.total, len(one.orders)),
    )
    padded = _with_fillers(problem, bill, seconds * _SIDE_SHARE)
    # A gap is of use only where no filler on the list pays.
    starts = [one for one in (bill, *alone.values()) if one.is_known] if bill.is_known and not padded else []
    gaps = ((start, gap) for start in starts for gap in _gaps(problem, start))
    paying = [pair for pair in gaps if pair[1].total < bill.total]
    return Choice(
        bill,
        found.floor if found.bill else hoped.floor,
        found.is_exact and hoped.is_exact,
        hopeful if hopeful.total < bill.total else None,
        alone,
        padded,
        min(paying, key=lambda pair: pair[1].total, default=None),
    )


def _alone(problem: Problem, wanted: Sequence[int], seconds: float) -> Iterator[tuple[int, Bill]]:
    by_order: dict[int, list[int]] = {}
    for at in wanted:
        by_order.setdefault(problem.order_of(at), []).append(at)
    for order, own in sorted(by_order.items()):
        if len({problem.options[at].item for at in own}) == len(problem.quantities):
            bills = (cheapest(problem, seconds / len(by_order), allows, own).bill for allows in (False, True))
            yield order, next(filter(None, bills))


def _with_fillers(problem: Problem, bill: Bill, seconds: float) -> Bill | None:
    everything = range(len(problem.options))
    near = [
        at
        for at in everything
        if len(everything) <= _SEARCHED_AGAIN
        or problem.order_of(at) in bill.orders
        or problem.options[at].item is None
    ]
    if not bill.is_known or all(problem.options[at].item is not None for at in near):
        return None
    padded = cheapest(problem, seconds, False, near).bill
    has_filler = padded and any(problem.options[at].item is None for at in padded.plan)
    return padded if padded and has_filler and padded.total < bill.total else None


def _gaps(problem: Problem, bill: Bill) -> Iterator[Gap]:
    """For each threshold that is not reached, the least that reaches it."""
    for order in bill.orders:
        own = [at for at in bill.plan if problem.order_of(at) == order]
        joins = {
            at
            for at, one in enumerate(problem.deals)
            if one.layer != "item" and not one.scope.isdisjoint(own)
        }
        parcels = {problem.parcels[problem.options[at].parcel] for at in own}
        aims: list[tuple[int | None, Fraction]] = [(None, one.free_from) for one in parcels if one.free_from]
        for at in joins:
            if (deal := problem.deals[at]).step and not deal.counts_pieces:
                aims.append((at, deal.step * (deal.times(bill.reached[at]) + 1 if deal.repeats else 1)))
        for deal_at, aim in aims:
            extra, padded = 0, bill
            for _ in range(8):  # a discount before the threshold takes part of the filler too
                reached = (
                    padded.orders[order].towards_shipping if deal_at is None else padded.reached[deal_at]
                )
                if reached >= aim:
                    if extra:
                        yield Gap(order, extra, padded.total)
                    break
                extra += ceil(aim - reached)
                padded = _padded(
                    problem, bill, max(own, key=lambda at: problem.options[at].tax), extra, joins
                )


def _padded(problem: Problem, bill: Bill, beside: int, price: int, joins: set[int]) -> Bill:
    """The bill with one more piece, which is taxed and shipped like the option `beside` it."""
    at = len(problem.options)
    filler = replace(problem.options[beside], item=None, price=price, worth=Fraction(price))
    deals = [
        replace(one, scope=one.scope | {at}) if index in joins else one
        for index, one in enumerate(problem.deals)
    ]
    return bill_for(replace(problem, options=[*problem.options, filler], deals=deals), {**bill.plan, at: 1})
