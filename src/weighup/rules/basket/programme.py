"""A basket as an integer programme for HiGHS.

No plan costs more here than on its bill, so the optimum is a floor under every bill. The two are equal unless
the pro rata spread of a discount matters, which is not linear: here it may be spread any way.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from math import ceil, lcm
from typing import Any

from highspy import Highs, HighsModelStatus, HighsVarType, kSolutionStatusFeasible

from weighup.products.promotions import LAYERS, Layer
from weighup.rules.basket.problem import Deal, Plan, Problem

Sum = Any  # of variables, in highspy's terms
# A lot is the options that every rule treats alike. What is left to pay on each, by its index.
Lots = dict[int, Sum]

_SLACK = 1e-4  # of a minor unit, so that no float shuts a true plan out
# Costs are whole, so a gap under 1 is none. The rest trade the search's breadth for speed on small models.
_OPTIONS = {
    "mip_rel_gap": 0.0,
    "mip_abs_gap": 0.9,
    "mip_pscost_minreliable": 1,
    "mip_allow_cut_separation_at_nodes": False,
    "mip_pool_soft_limit": 10,
}


@dataclass(frozen=True, slots=True)
class Solution:
    plan: Plan | None
    floor: float  # under the cost of every plan not yet excluded
    is_optimal: bool


class Programme:
    def __init__(self, problem: Problem, allows_unknown: bool) -> None:
        """Unknown shipping counts as nothing, or else must be avoided."""
        self.problem, self.highs = problem, Highs()  # type: ignore[no-untyped-call]
        self.highs.silent()
        for name, value in _OPTIONS.items():
            self.highs.setOptionValue(name, value)
        self.counts = [self._whole(one.most) for one in problem.options]
        self.lots = _lots(problem)
        self.is_whole = all(one.worth == one.price for one in problem.options)
        self.slack = 0 if self.is_whole else _SLACK
        self.is_roomy = _is_roomy(problem)
        self.savings: list[Sum] = []
        self._choose()
        left = {
            at: self._sum(problem.options[one].price * self.counts[one] for one in lot)
            for at, lot in enumerate(self.lots)
        }
        tested = for_shipping = taxed = goods = left
        for layer in LAYERS:
            for group in problem.groups(layer):
                left = self._discount([problem.deals[at] for at in group], layer, tested, left)
            tested = left if problem.lowers_thresholds(layer) else tested
            for_shipping = tested if layer == "shop" else for_shipping
            taxed = left if layer == "cross_shop" else taxed
        orders = sorted({problem.order_of(lot[0]) for lot in self.lots})
        charges = [self._charges(order, for_shipping, taxed, allows_unknown) for order in orders]
        self.highs.setObjective(self._sum([*goods.values(), *charges]) - self._sum(self.savings))

    @property
    def seconds(self) -> float:
        return float(self.highs.getRunTime())

    def solve(self, seconds: float) -> Solution:
        self.highs.setOptionValue("time_limit", seconds)
        self.highs.run()
        status, info = self.highs.getModelStatus(), self.highs.getInfo()
        if status == HighsModelStatus.kInfeasible:
            return Solution(None, float("inf"), True)
        plan = None
        if info.primal_solution_status == kSolutionStatusFeasible:
            values = self.highs.getSolution().col_value[: len(self.counts)]
            plan = {option: round(value) for option, value in enumerate(values) if value > 0.5}
        return Solution(plan, max(0, info.mip_dual_bound), status == HighsModelStatus.kOptimal)

    def exclude(self, plan: Plan) -> None:
        """Quantities are fixed, so any other plan has less of something, or else more of a filler."""
        changes = []
        for at, one in enumerate(self.problem.options):
            if count := plan.get(at, 0):
                changes.append(is_fewer := self._whole(1))
                self._hold(self.counts[at] + (one.most - count + 1) * is_fewer <= one.most)
            if one.item is None:
                changes.append(is_more := self._whole(1))
                self._hold(self.counts[at] >= (count + 1) * is_more)
        self._hold(self._sum(changes) >= 1)

    def _whole(self, most: float) -> Sum:
        return self.highs.addVariable(0, most, type=HighsVarType.kInteger)

    def _sum(self, terms: Iterable[Sum]) -> Sum:
        return self.highs.qsum([*terms])

    def _hold(self, constraint: Any) -> None:
        self.highs.addConstr(constraint)

    def _choose(self) -> None:
        problem = self.problem
        by_item: dict[int | None, list[int]] = {}
        for at, one in enumerate(problem.options):
            by_item.setdefault(one.item, []).append(at)
        for item, quantity in enumerate(problem.quantities):
            self._hold(self._sum(self.counts[at] for at in by_item[item]) == quantity)

    def _most(self, options: Iterable[int], in_pieces: bool = False) -> int:
        """That any plan has of these."""
        dearest: dict[int, int] = {}
        for at in options:
            one = self.problem.options[at]
            key = -1 - at if one.item is None else one.item
            each = 1 if in_pieces else max(one.price, ceil(one.worth))
            dearest[key] = max(dearest.get(key, 0), each * one.most)
        return sum(dearest.values())

    def _towards(self, lots: Sequence[int], tested: Lots) -> Sum:
        options = [(self.problem.options[at], self.counts[at]) for lot in lots for at in self.lots[lot]]
        lost = (float(one.worth - one.price) * count for one, count in options if one.worth != one.price)
        return self._sum([*(tested[lot] for lot in lots), *lost])

    def _discount(self, group: Sequence[Deal], layer: Layer, tested: Lots, left: Lots) -> Lots:
        """What is left after the one deal of the group that applies."""
        is_forced = self.problem.lowers_thresholds(layer) and _may_spoil(self.problem, group, layer)
        after, savings, choices, dues = dict(left), [], [], []
        for deal in group:
            lots = [at for at, lot in enumerate(self.lots) if lot[0] in deal.scope]
            reach, most = self._most(deal.scope, deal.counts_pieces), self._most(deal.scope)
            if not (limit := deal.times(reach)):
                continue
            reached = (
                self._sum(self.counts[at] for at in deal.scope)
                if deal.counts_pieces
                else self._towards(lots, tested)
            )
            times, step = self._whole(limit), float(deal.step)
            if step:
                self._hold(reached >= step * times - self.slack)
            rest = self._sum(left[lot] for lot in lots)
            base = self._sum(tested[lot] for lot in lots) if self.problem.is_parallel else rest
            largest = ceil(deal.share * most) if deal.share else deal.amount * limit
            largest = min(largest, most, most if deal.cap is None else deal.cap)
            if deal.share:
                saving = self._whole(largest)
                self._hold(saving <= float(deal.share) * base + 0.5 + _SLACK)
                self._hold(saving <= largest * times)
            elif self.is_roomy and largest == deal.amount * limit:
                saving = deal.amount * times
            else:
                saving = self._whole(largest)
                self._hold(saving <= min(deal.amount, largest) * times)
            if len(group) > 1:
                choices.append(times if limit == 1 else self._whole(1))
                if limit > 1:
                    self._hold(times <= limit * choices[-1])
            parts = [saving] if len(lots) == 1 else [self.highs.addVariable(0, largest) for _ in lots]
            if len(lots) > 1:
                self._hold(self._sum(parts) == saving)
            for lot, part in zip(lots, parts, strict=True):
                after[lot] = after[lot] - part
                if not self.is_roomy:
                    self._hold(after[lot] >= 0)
            savings.append(saving)
            self.savings.append(saving)
            if is_forced:
                dues.append(self._due(deal, reached, reach, base, rest, most))
        if choices:
            self._hold(self._sum(choices) <= 1)
        for due in dues:
            self._hold(self._sum(savings) >= due)
        return after

    def _due(self, deal: Deal, reached: Sum, reach: int, base: Sum, rest: Sum, most: int) -> Sum:
        """The least that a deal takes off, wanted or not."""
        limit, step = deal.times(reach), float(deal.step)
        times = self._whole(limit)
        short = step - (1 if deal.step.denominator == 1 and (self.is_whole or deal.counts_pieces) else 0)
        self._hold(reached <= short + (step if deal.repeats and step else reach - short) * times + _SLACK)
        full = float(deal.share) * base - 0.5 - most * (1 - times) if deal.share else deal.amount * times
        # It is the least of these, so it reaches at least one.
        limits = [full, *[rest] * (not self.is_roomy), *([] if deal.cap is None else [deal.cap])]
        if len(limits) == 1:
            return full
        due, room = self.highs.addVariable(0, most), most + deal.amount * limit + (deal.cap or 0)
        passed = [self._whole(1) for _ in limits]
        for one, is_passed in zip(limits, passed, strict=True):
            self._hold(due >= one - room * is_passed)
        self._hold(self._sum(passed) <= len(limits) - 1)
        return due

    def _charges(self, order: int, tested: Lots, taxed: Lots, allows_unknown: bool) -> Sum:
        """Shipping, duty, fees and tax."""
        problem = self.problem
        lots = [at for at, lot in enumerate(self.lots) if problem.order_of(lot[0]) == order]
        own = [(problem.options[at], self.counts[at]) for lot in lots for at in self.lots[lot]]
        shipping = [one.carriage * count for one, count in own if one.carriage]
        others = [(one.duty + one.fees) * count for one, count in own if one.duty + one.fees]
        for at in sorted({one.parcel for one, _ in own}):
            parcel = problem.parcels[at]
            is_charged = bool(parcel.fee) or (parcel.fee is None and not allows_unknown)
            if not (is_charged or parcel.handling):
                continue
            is_sent, is_free = self._whole(1), self._whole(parcel.free_from is not None)
            for one, count in own:
                if one.parcel == at:
                    self._hold(count <= one.most * is_sent)
            self._hold(self._towards(lots, tested) >= float(parcel.free_from or 0) * is_free - self.slack)
            self._hold(is_free == is_sent if is_charged and parcel.fee is None else is_free <= is_sent)
            shipping.append((parcel.fee or 0) * (is_sent - is_free))
            others.append(parcel.handling * is_sent)
        rates = {lot: problem.options[self.lots[lot][0]].tax for lot in lots}
        on_shipping = min(one.shipping_tax for one, _ in own)
        if on_shipping or any(rates.values()):
            due = [float(rate) * taxed[lot] for lot, rate in rates.items()]
            due.append(float(on_shipping) * self._sum(shipping))
            # An exact half rounds up, unless the rates are too fine for the solver to tell.
            grain = 1 / lcm(2, *(Fraction(rate).denominator for rate in (on_shipping, *rates.values())))
            others.append(tax := self._whole(float("inf")))
            self._hold(tax >= self._sum(due) - 0.5 + (grain / 2 if grain > _SLACK else -_SLACK))
        return self._sum([*shipping, *others])


def _lots(problem: Problem) -> list[list[int]]:
    lots: dict[object, list[int]] = {}
    for at, option in enumerate(problem.options):
        key = (problem.order_of(at), option.tax, tuple(at in deal.scope for deal in problem.deals))
        lots.setdefault(key, []).append(at)
    return [*lots.values()]


def _is_roomy(problem: Problem) -> bool:
    """Whether no discount can ever be cut short for want of anything left to take it off.

    That holds while all of them together come to half of any price at most.
    """

    def share(deal: Deal) -> Fraction:
        least = deal.step * (min(problem.options[at].price for at in deal.scope) if deal.counts_pieces else 1)
        return deal.share or (deal.amount / least if least else Fraction(1))

    largest: dict[int, dict[object, Fraction]] = {}  # by option, then by group
    for deal in problem.deals:
        own = share(deal)
        for at in deal.scope:
            groups, key = largest.setdefault(at, {}), (deal.layer, deal.group)
            groups[key] = max(own, groups.get(key, own))
    return all(2 * sum(groups.values()) <= 1 for groups in largest.values())


def _may_spoil(problem: Problem, group: Sequence[Deal], layer: Layer) -> bool:
    """Whether a later threshold is tested on what these leave. Else more off is always better."""
    scope = frozenset().union(*(deal.scope for deal in group))
    later = LAYERS[LAYERS.index(layer) + 1 :]
    if any(one.layer in later and one.step and not scope.isdisjoint(one.scope) for one in problem.deals):
        return True
    orders = {problem.order_of(at) for at in scope}
    return "cross_shop" in later and any(one.free_from for one in problem.parcels if one.order in orders)
