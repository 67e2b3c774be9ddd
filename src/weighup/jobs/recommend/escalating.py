"""What an answer leaves for a merchandiser."""

from collections.abc import Iterable, Iterator, Sequence

from weighup.jobs.recommend.losers import Losers, sample_of
from weighup.jobs.recommend.shop import Shop
from weighup.jobs.recommend.shortlist import Brief, Pick, gates, wanted
from weighup.messages import say
from weighup.products.catalog import CatalogProduct, Variant
from weighup.products.query import Either, Every
from weighup.rules.recommend.restrictions import restriction_of
from weighup.rules.recommend.words import place_in, stems_of
from weighup.schemas.recommend import Escalation, EscalationReason
from weighup.values.dates import stamp_of
from weighup.values.text import shorten


def _escalation(reason: EscalationReason, subject: str, key: str = "", /, **params: object) -> Escalation:
    params = {name: shorten(one, 60) if isinstance(one, str) else one for name, one in params.items()}
    return Escalation(reason=reason, subject=subject, message=say(f"escalation.{key or reason}", **params))


def of_stock(shown: Iterable[tuple[CatalogProduct, Variant]], shop: Shop) -> Iterator[Escalation]:
    """A feed that is stale, or states no stock at all, is one matter however many products it has."""
    for product, variant in (one for one in shown if shop.stock.state(one[1].stock) == "unknown"):
        feed = product.feed
        if feed not in shop.stock.times:
            yield _escalation("unknown_stock", feed, "no_stock", feed=feed)
        elif variant.stock.state is not None:
            since, hours = stamp_of(shop.stock.times[feed][0])[:10], f"{shop.policy.stock.max_age_hours:g}"
            yield _escalation("unknown_stock", feed, "stale", feed=feed, since=since, hours=hours)
        else:
            yield _escalation("unknown_stock", f"{feed}:{variant.id}", name=product.name, id=variant.id)


def of_restricted(group: Losers, request: str, is_handed_over: bool, shop: Shop) -> Iterator[Escalation]:
    """What was named, or would otherwise have been offered. One over the budget needs nobody."""
    brief, thing, first = group.brief, group.brief.need.thing, group.first
    if not is_handed_over:
        others = [one.fails for one in gates(brief, shop) if one.reason != "restricted"]
        _, first = sample_of(Every([wanted(brief, shop), Either(shop.restricted)], without=others), shop)
    lost = [("restricted.matched", one) for one in first]
    said, sort = stems_of(request), stems_of(thing.constraint.said) if thing and thing.is_sort else ()
    for one in group.first:
        if (name := stems_of(one[1].name)) and name != sort and place_in(said, name) is not None:
            lost.append(("restricted", one))
    for key, (_, product, variant) in lost:
        rule = restriction_of(product, variant, shop.policy) or ""
        yield _escalation("restricted", product.key, key, name=product.name, rule=rule)


def of_losers(group: Losers, is_answered: bool, shop: Shop) -> Iterator[Escalation]:
    thing = group.brief.need.thing
    if thing and group.untold and (name := group.untold.attribute):
        words = {"name": name.replace("_", " "), "sort": thing.constraint.said}
        yield _escalation("missing_attribute", name, count=group.variants, **words)
    elif group.reason == "fit_unknown" and not is_answered:
        yield from of_fit(group.brief)
    elif group.reason == "unknown_stock" and not is_answered:
        yield from of_stock((one[1:] for one in group.first), shop)


def of_fit(brief: Brief) -> Iterator[Escalation]:
    for host in (one.host for one in brief.fittings if not one.host.choices):
        yield _escalation("fit_unknown", host.name, name=host.name)


def of_discount(picks: Sequence[Pick], request: str) -> Escalation:
    if not picks:
        return _escalation("discount_request", " ".join(request.lower().split())[:200])
    return _escalation(
        "discount_request", picks[0].product.key, "discount_request.on", name=picks[0].product.name
    )
