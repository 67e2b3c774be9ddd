"""The solver against brute force, on small baskets that use every rule at once."""

import random
from collections import Counter
from fractions import Fraction
from itertools import combinations_with_replacement, product

import pytest
from depth import draws

from weighup.rules.basket.bill import bill_for
from weighup.rules.basket.problem import Deal, Option, Parcel, Problem
from weighup.rules.basket.search import cheapest


def small_basket(seed, scale=1):
    pick = random.Random(seed)
    shops, quantities = pick.randint(1, 3), [pick.choice([1, 1, 1, 2, 3]) for _ in range(pick.randint(1, 4))]
    # Round figures land on thresholds exactly, and odd ones try the rounding.
    grain, rate = pick.choice([1, 500, 1000]), pick.choice([1, 1, 1, Fraction(10873, 10000)])

    def amount(low, high):
        return max(grain, pick.randint(low * scale, high * scale) // grain * grain)

    parcels = [
        Parcel(
            shop,
            pick.choice([0, None, amount(300, 1500), amount(300, 1500)]),
            pick.choice([None, amount(2000, 12000) * Fraction(rate)]),
            pick.choice([0, 0, 0, 150]),
        )
        for shop in range(shops)
        for _ in range(pick.choice([1, 1, 2]))
    ]
    taxes = pick.choice([[0], [0], [Fraction(6625, 100000)], [0, Fraction(1, 10)]])
    options = []
    for item in [*range(len(quantities)), *[None] * pick.choice([0, 0, 1])]:
        for parcel in pick.sample(range(len(parcels)), pick.randint(1, min(3, len(parcels)))):
            worth, tax = amount(100, 6000) * Fraction(rate), Fraction(pick.choice(taxes))
            extras = [pick.choice([0, 0, 0, 0, 120]) for _ in range(3)]
            most = 2 if item is None else quantities[item]
            options.append(Option(item, parcel, round(worth), worth, most, tax, tax, *extras))
    deals = []
    for _ in range(pick.randint(0, 5)):
        layer, shop = pick.choice(["item", "shop", "shop", "cross_shop", "payment"]), pick.randrange(shops)
        scope = frozenset(
            at
            for at, one in enumerate(options)
            if (layer in ("cross_shop", "payment") or parcels[one.parcel].order == shop)
            and pick.random() < 0.85
        )
        is_share, in_pieces = pick.random() < 0.3, pick.random() < 0.2
        step = (
            pick.randint(2, 3)
            if in_pieces
            else pick.choice([0, amount(2000, 9000), amount(2000, 9000)]) * rate
        )
        deal = Deal(
            layer,
            pick.randrange(3),
            scope,
            0 if is_share else amount(100, 2500),
            Fraction(pick.choice([5, 10, 15, 50]), 100) if is_share else None,
            Fraction(step),
            in_pieces,
            not is_share and pick.random() < 0.4,
            pick.choice([None, None, amount(500, 3000)]),
        )
        deals += [deal] * bool(scope)
    return Problem(quantities, options, parcels, deals, pick.random() < 0.5)


def every_plan(problem):
    def choices(item):
        return [at for at, one in enumerate(problem.options) if one.item == item]

    ways = [
        combinations_with_replacement(choices(item), count) for item, count in enumerate(problem.quantities)
    ]
    fillers = [[[at] * count for count in range(problem.options[at].most + 1)] for at in choices(None)]
    for choice in product(*ways, *fillers):
        yield Counter(at for way in choice for at in way)


def check(seed, scale=1):
    problem = small_basket(seed, scale)
    bills = [bill_for(problem, plan) for plan in every_plan(problem)]
    for allows_unknown in (False, True):
        least = min((one.total for one in bills if allows_unknown or one.is_known), default=None)
        found = cheapest(problem, 30, allows_unknown)
        assert (found.bill and found.bill.total, found.is_exact) == (least, True), seed


@pytest.mark.parametrize("first", range(0, draws(200), 40))
def test_the_solver_agrees_with_brute_force(first):
    for seed in range(first, first + 40):
        check(seed)
