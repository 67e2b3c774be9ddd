"""What a plan costs, in exact arithmetic. Every figure that is reported comes from here, not the solver."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from fractions import Fraction

from weighup.products.promotions import LAYERS
from weighup.rules.basket.problem import Deal, Plan, Problem, half_up


@dataclass(frozen=True, slots=True)
class OrderBill:
    goods: int
    discount: int
    shipping: int  # what is known of it
    duty: int
    fees: int
    tax: int
    towards_shipping: Fraction  # what its thresholds were tested on
    unknown: tuple[int, ...]  # the parcels whose shipping is

    @property
    def total(self) -> int:
        return self.goods - self.discount + self.shipping + self.duty + self.fees + self.tax


@dataclass(frozen=True, slots=True)
class Bill:
    plan: Plan
    orders: Mapping[int, OrderBill]
    paid: Mapping[int, int]  # for each option, after its part of every discount; this sets a refund
    savings: Mapping[int, Mapping[int, int]]  # by deal, then by option
    reached: Mapping[int, Fraction]  # what each deal's threshold was tested on

    @property
    def total(self) -> int:
        """Unknown shipping can only add to it."""
        return sum(one.total for one in self.orders.values())

    @property
    def is_known(self) -> bool:
        return not any(one.unknown for one in self.orders.values())


def bill_for(problem: Problem, plan: Plan) -> Bill:
    """Promotions apply of themselves, as in a cart, even where one spoils a larger one after it."""
    plan = {option: count for option, count in sorted(plan.items()) if count}
    left = {option: problem.options[option].price * count for option, count in plan.items()}
    tested = for_shipping = taxed = dict(left)
    savings, reached = {}, {}
    for layer in LAYERS:
        for group in problem.groups(layer):
            worth = {}
            for at in group:
                deal = problem.deals[at]
                within = [option for option in plan if option in deal.scope]
                reached[at] = (
                    Fraction(sum(plan[option] for option in within))
                    if deal.counts_pieces
                    else _unrounded(problem, plan, {option: tested[option] for option in within})
                )
                rest = sum(left[option] for option in within)
                base = sum(tested[option] for option in within) if problem.is_parallel else rest
                worth[at] = min(_worth(deal, reached[at], base), rest)
            best = max(group, key=worth.__getitem__)
            if worth[best]:
                scope = problem.deals[best].scope
                savings[best] = _spread(worth[best], {one: left[one] for one in plan if one in scope})
                left = {option: rest - savings[best].get(option, 0) for option, rest in left.items()}
        tested = left if problem.lowers_thresholds(layer) else tested
        # A platform's money is not the shop's to count, and a way of paying lowers no tax.
        for_shipping = tested if layer == "shop" else for_shipping
        taxed = left if layer == "cross_shop" else taxed
    orders: dict[int, dict[int, int]] = {}
    for option, count in plan.items():
        orders.setdefault(problem.order_of(option), {})[option] = count
    bills = {order: _order(problem, own, left, for_shipping, taxed) for order, own in orders.items()}
    return Bill(plan, bills, left, savings, reached)


def _unrounded(problem: Problem, plan: Plan, amounts: Mapping[int, int]) -> Fraction:
    options = problem.options
    lost = (
        (options[at].worth - options[at].price) * plan[at]
        for at in amounts
        if options[at].worth != options[at].price
    )
    return sum(lost, Fraction(sum(amounts.values())))


def _worth(deal: Deal, reached: Fraction, base: int) -> int:
    amount = max(0, deal.times(reached)) * (half_up(deal.share * base) if deal.share else deal.amount)
    return amount if deal.cap is None else min(amount, deal.cap)


def _spread(amount: int, weights: Mapping[int, int]) -> dict[int, int]:
    """Pro rata, with the odd units going to the largest remainders.

    >>> _spread(100, {0: 1000, 1: 1000, 2: 1000})
    {0: 34, 1: 33, 2: 33}
    """
    whole = sum(weights.values())
    parts = {key: divmod(amount * weight, whole) for key, weight in weights.items()}
    odd = amount - sum(part for part, _ in parts.values())
    favoured = Counter(sorted(parts, key=lambda key: -parts[key][1])[:odd])
    return {key: part + favoured[key] for key, (part, _) in parts.items()}


def _order(
    problem: Problem, own: Plan, paid: Mapping[int, int], tested: Mapping[int, int], taxed: Mapping[int, int]
) -> OrderBill:
    bought = [(problem.options[at], count) for at, count in own.items()]
    parcels = {one.parcel: problem.parcels[one.parcel] for one, _ in bought}
    towards = _unrounded(problem, own, {at: tested[at] for at in own})
    charged = {at: one.fee for at, one in parcels.items() if one.free_from is None or towards < one.free_from}
    goods = sum(one.price * count for one, count in bought)
    shipping = sum(filter(None, charged.values())) + sum(one.carriage * count for one, count in bought)
    # Shipping is taxed as the goods in it are.
    on_shipping = sum(one.shipping_tax * one.price * count for one, count in bought) / Fraction(goods)
    return OrderBill(
        goods,
        goods - sum(paid[at] for at in own),
        shipping,
        sum(one.duty * count for one, count in bought),
        sum(one.handling for one in parcels.values()) + sum(one.fees * count for one, count in bought),
        half_up(sum(problem.options[at].tax * taxed[at] for at in own) + on_shipping * shipping),
        towards,
        tuple(at for at, fee in charged.items() if fee is None),
    )
