"""Why the others are not listed."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from weighup.jobs.recommend.shop import Shop
from weighup.jobs.recommend.shortlist import Brief, gates, standing, wanted
from weighup.messages import say
from weighup.products.catalog import CatalogProduct, Variant
from weighup.products.documents import documents
from weighup.products.query import Either, Every, Node, holds
from weighup.rules.recommend.constraints import Constraint
from weighup.schemas.recommend import Excluded, Reason

_SHOWN = 5


class Losers(NamedTuple):
    brief: Brief
    reason: Reason
    variants: int
    first: Sequence[tuple[int, CatalogProduct, Variant]]
    untold: Constraint | None = None  # what the catalog does not say of them


def losers_of(brief: Brief, shop: Shop) -> Iterator[Losers]:
    for reason, node, untold in _groups(brief, shop):
        count, first = sample_of(node, shop)
        if count:
            yield Losers(brief, reason, count, first, untold)


def sample_of(node: Node, shop: Shop) -> tuple[int, list[tuple[int, CatalogProduct, Variant]]]:
    """How many variants match, and the first few."""
    count, places = shop.index.sample(node, _SHOWN)
    products = shop.catalog.products.load([number for number, _ in places]) if places else {}
    return count, [
        (number, products[number], products[number].variants[place])
        for number, place in places
        if number in products and products[number].variants[place:]
    ]


def _groups(brief: Brief, shop: Shop) -> Iterator[tuple[Reason, Node, Constraint | None]]:
    matching, every = wanted(brief, shop), gates(brief, shop)
    for at, gate in enumerate(every):
        yield gate.reason, Every([matching, gate.fails], without=[one.fails for one in every[:at]]), None
    stated = [one for one in brief.need.constraints if one.is_hard]
    if not (stated and brief.need.thing):  # or else the whole shop would have lost
        return
    sort = Every([standing(brief, shop), brief.need.thing.node])
    untold = [(one, one.known) for one in stated if one.known and shop.index.lacks(one.known)]
    failing = [Every([one.known or shop.shelf.scope.matches], without=[one.passes]) for one in stated]
    for at, (one, known) in enumerate(untold):
        # Only those that nothing else rules out.
        barred = [known, one.passes, *failing, *(gate.fails for gate in every)]
        yield "missing_attribute", Every([sort, *(other for _, other in untold[:at])], without=barred), one
    yield "attribute_mismatch", Every([sort, Either(failing)]), None


def excluded(group: Losers, shop: Shop) -> Iterator[Excluded]:
    for number, product, variant in group.first:
        unmet = [*filter(None, [group.untold])]
        if group.reason == "attribute_mismatch":
            document = next(documents(product.with_variants([variant]), shop.context.seconds)) | {
                "product": number
            }
            unmet = [
                one for one in group.brief.need.constraints if one.is_hard and not holds(one.passes, document)
            ]
        price = shop.price_of(variant)
        text = say(
            f"excluded.{group.reason}",
            said=[one.said for one in unmet],
            price=price and price.in_full(),
            state=say(f"stock.{variant.stock.state or 'unknown'}").capitalize(),
            names=[host.name for host in group.brief.hosts],
        )
        ids = {"product_id": product.id, "variant_id": variant.id, "feed": product.feed}
        yield Excluded(**ids, name=product.name, reason=group.reason, message=text)
