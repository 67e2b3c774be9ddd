"""The products that pass every filter, in order. The index proposes, and the stored product decides."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from weighup.jobs.recommend.fitting import Fitting, Host, Place
from weighup.jobs.recommend.shop import Shop
from weighup.products.catalog import CatalogProduct, Variant
from weighup.products.documents import documents
from weighup.products.query import AtLeast, Between, Either, Every, Listed, Node, holds
from weighup.rules.recommend.constraints import Constraint
from weighup.rules.recommend.margins import margin_of
from weighup.rules.recommend.needs import Need
from weighup.rules.recommend.restrictions import restriction_of
from weighup.schemas.recommend import Reason

_DEEPEST = 1500  # variants of one price that are read to break the tie between them
_LAST = float("inf")


class Gate(NamedTuple):
    reason: Reason
    fails: Node


@dataclass(frozen=True, slots=True)
class Brief:
    """A need, with all else that was asked."""

    need: Need
    budget: Constraint | None = None  # up to what it could stretch to
    unstretched: Node | None = None
    fittings: Sequence[Fitting] = ()
    cart: Sequence[Fitting] = ()  # which need not be fitted, but must not be clashed with
    in_stock: bool = False
    together: Mapping[Place, int] = field(default_factory=dict)

    @property
    def is_clear(self) -> bool:
        """Whether anything that is sold was asked for."""
        is_described = any(one.kind != "budget" for one in self.need.hard)
        return not self.need.unsold and (is_described or bool(self.fittings))

    @property
    def hosts(self) -> list[Host]:
        return [one.host for one in (*self.fittings, *self.cart)]

    @property
    def barred(self) -> list[Node]:
        return [one.barred for one in (*self.fittings, *self.cart)]


class Pick(NamedTuple):
    rank: tuple[Any, ...]
    number: int
    place: int
    product: CatalogProduct
    variant: Variant
    document: Mapping[str, Any]


def standing(brief: Brief, shop: Shop) -> Node:
    """A host is no answer to what fits it."""
    own = [(one.product, None) for host in brief.hosts for one in host.places]
    return Every([shop.shelf.scope.matches], without=[Listed(own)]) if own else shop.shelf.scope.matches


def wanted(brief: Brief, shop: Shop) -> Node:
    parts = [standing(brief, shop), *(one.passes for one in brief.need.hard)]
    # With nothing else to go by, the whole shop is not "of unknown fit".
    if len(parts) == 1 and brief.fittings:
        parts += [Either([one.constraint.passes, one.barred]) for one in brief.fittings]
    return Every(parts)


def gates(brief: Brief, shop: Shop) -> list[Gate]:
    """In the order in which they give a reason."""

    def unless(node: Node) -> Node:
        return Every([shop.shelf.scope.matches], without=[node])

    found = [Gate("restricted", Either(shop.restricted))] if shop.restricted else []
    if brief.hosts:
        found.append(Gate("incompatible", Either(brief.barred)))
    if brief.fittings:
        found.append(Gate("fit_unknown", unless(Every([one.constraint.passes for one in brief.fittings]))))
    found.append(Gate("out_of_stock", shop.stock.sold_out()))
    if brief.in_stock:
        found.append(Gate("unknown_stock", unless(shop.stock.levels()[0][1])))
    if (budget := brief.budget) and budget.known:
        if shop.index.lacks(budget.known):
            found.append(Gate("price_unknown", unless(budget.known)))
        found.append(Gate("over_budget", unless(budget.passes)))
    return found


def allowed(brief: Brief, shop: Shop) -> Node:
    parts = [wanted(brief, shop), *(one.constraint.passes for one in brief.fittings)]
    if brief.budget:
        parts.append(brief.budget.passes)
    if brief.in_stock:
        parts.append(shop.stock.levels()[0][1])
    return Every(parts, without=[*shop.restricted, *brief.barred, shop.stock.sold_out()])


def shortlist(brief: Brief, shop: Shop, limit: int) -> list[Pick]:
    """Each product in the best of its variants that passes."""
    node, leaning = allowed(brief, shop), brief.need.leaning
    key, descending = (leaning.key, leaning.descending) if leaning else ("price", False)
    picks: dict[int, Pick | None] = {}

    def read(places: Sequence[tuple[int, int | None]]) -> list[Pick]:
        numbers = [*dict.fromkeys(number for number, _ in places if number not in picks)]
        picks.update(dict.fromkeys(numbers))
        for number, product in shop.catalog.products.load(numbers).items():
            picks[number] = min(passing(number, product, node, brief, shop), key=_rank, default=None)
        return sorted(filter(None, picks.values()), key=_rank)

    best = read([*brief.together])
    for level, within in _levels(brief, shop):
        stratum, asked = Every([node, *within]), 2 * limit
        while True:
            found = shop.index.by_figure(stratum, key, descending, asked)
            best = read([place for place, _ in found])
            ahead = [one for one in best if one.rank[: len(level)] <= level]
            is_tied = (
                bool(found and ahead[limit - 1 :])
                and ahead[limit - 1].document["figures"].get(key) == found[-1][1]
            )
            if len(found) < asked or (len(ahead) >= limit and not is_tied) or asked >= _DEEPEST:
                break
            asked = min(4 * asked, _DEEPEST)
        if len(ahead) < limit and shop.index.lacks(Between(key)):
            best = read(
                shop.index.best(Every([stratum], without=[Between(key)]), 20 * limit, is_scored=False)
            )
        if sum(one.rank[: len(level)] <= level for one in best) >= limit:
            break
    return best[:limit]


def _rank(pick: Pick) -> tuple[Any, ...]:
    return pick.rank


def _levels(brief: Brief, shop: Shop) -> Iterator[tuple[tuple[int, ...], list[Node]]]:
    """The opening of a rank, and the variants that may have it, from the best down."""
    need = brief.need
    wishes = [one.passes for one in need.soft]
    for tier, kind in enumerate(need.thing.tiers if need.thing else [None]):
        for met in range(len(wishes), -1, -1):
            within = [*filter(None, [kind]), *([AtLeast(wishes, met)] if met else ())]
            if not need.leaning:
                yield from (((tier, -met, rank), [*within, node]) for rank, node in shop.stock.levels())
            yield (tier, -met), within


def _aptness(need: Need, document: Mapping[str, Any]) -> Iterator[float]:
    """The opening of a rank: how nearly it is the thing, the preferences met, and any order asked for."""
    tiers = need.thing.tiers if need.thing else ()
    yield next((at for at, tier in enumerate(tiers) if holds(tier, document)), 0)
    yield -sum(holds(one.passes, document) for one in need.soft)
    if need.leaning:
        figure = document["figures"].get(need.leaning.key)
        yield _LAST if figure is None else -figure if need.leaning.descending else figure


def passing(number: int, product: CatalogProduct, node: Node, brief: Brief, shop: Shop) -> Iterator[Pick]:
    need, now = brief.need, shop.context.seconds
    for document in documents(product, now):
        document["product"], variant = number, product.variants[document["place"]]
        stock = shop.stock.rank(variant.stock)
        if (
            not holds(node, document)
            or (brief.in_stock and stock)
            or restriction_of(product, variant, shop.policy)
        ):
            continue
        figures = document["figures"]
        rank = (
            *_aptness(need, document),
            stock,
            -brief.together.get((number, None), 0),
            "price" not in figures,
            variant.pricing.currency or "",
            figures.get("price", 0),
            -margin_of(variant, now) if shop.policy.uses("margin") else 0,
            product.id,
            product.feed,
            document["place"],
        )
        yield Pick(rank, number, document["place"], product, variant, document)
