"""A bundle candidate: things known to go together, all known to be in stock, and within the budget in all."""

from collections.abc import Sequence
from dataclasses import replace
from decimal import Decimal
from itertools import islice, product

from weighup.jobs.recommend.fitting import Fitting, bought_with, fitting_for, host_of
from weighup.jobs.recommend.shop import Shop
from weighup.jobs.recommend.shortlist import Brief, Pick, shortlist
from weighup.products.documents import kinds_of, rung
from weighup.products.query import Listed, Node, holds
from weighup.rules.recommend.needs import Need
from weighup.rules.recommend.things import thing_called
from weighup.values.money import Money

Part = tuple[Brief, Pick]

_ANCHORS, _EACH, _MOST_TRIED, _COMPANIONS = 50, 20, 5000, 3


def bundle_of(briefs: Sequence[Brief], shop: Shop) -> list[Part]:
    """The others fit the first, or else all fit the model that was named. Empty if there is none."""
    first, *others = (replace(one, in_stock=True) for one in briefs)
    if not first.need.hard and first.fittings:
        first = _host_as_anchor(first) or first
    fittings: dict[tuple[int, int], Fitting] = {}

    def fitting(pick: Pick) -> Fitting:
        if (key := (pick.number, pick.place)) not in fittings:
            fittings[key] = fitting_for(host_of(*key, pick.product, shop), shop)
        return fittings[key]

    def is_sound(parts: Sequence[Part]) -> bool:
        picks = [pick for _, pick in parts]
        clash = any(holds(fitting(one).barred, other.document) for one in picks for other in picks)
        is_affordable = (total := total_of(parts, shop)) and (
            not first.budget or is_within(first.budget.passes, total, picks[0])
        )
        return bool(is_affordable) and not clash and len({pick.number for pick in picks}) == len(picks)

    for anchor in shortlist(first, shop, _ANCHORS):
        fitted = first.fittings or [fitting(anchor)]
        if not any(one.constraint.ways for one in fitted):
            continue
        together = bought_with([fitting(anchor).host, *first.hosts], shop)
        rest = [
            replace(one, fittings=fitted, together=together)
            for one in others or [replace(first, need=Need())]
        ]
        choices = [[(one, pick) for pick in shortlist(one, shop, _EACH)] for one in rest]
        if others:
            combinations = ([(first, anchor), *own] for own in islice(product(*choices), _MOST_TRIED))
            parts = next(filter(is_sound, combinations), [])
        else:
            parts = [(first, anchor)]
            for part in choices[0]:  # one of each sort
                is_new = all(
                    kinds_of(part[1].product).isdisjoint(kinds_of(pick.product)) for _, pick in parts
                )
                if is_new and len(parts) <= _COMPANIONS and is_sound([*parts, part]):
                    parts.append(part)
        if parts[1:]:
            return parts
    return []


def total_of(parts: Sequence[Part], shop: Shop) -> Money | None:
    """None unless each has a price, all in one currency."""
    prices = [price for _, pick in parts if (price := shop.price_of(pick.variant))]
    if len(prices) < len(parts) or len({(one.currency, one.sign) for one in prices}) > 1:
        return None
    return replace(prices[0], amount=sum((one.amount for one in prices), Decimal(0)))


def is_within(budget: Node, total: Money, like: Pick) -> bool:
    return holds(budget, {**like.document, "figures": {"price": rung(float(total.amount))}})


def _host_as_anchor(brief: Brief) -> Brief | None:
    """ "A bundle for the Ember stove" has the stove in it. "For my stove" does not."""
    host = brief.fittings[0].host
    if not host.places or brief.fittings[1:] or host.is_owned:
        return None
    node = Listed([(one.product, one.place) for one in host.places])
    thing = thing_called(host.said, host.name, node)
    return replace(brief, need=replace(brief.need, thing=thing), fittings=())
