"""The five cases that every shop should pass, made of its own products and judged from the store."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from datetime import timedelta
from itertools import islice
from typing import NamedTuple

from weighup.jobs.catalog.naming import products_called
from weighup.jobs.recommend.shop import Shop
from weighup.messages import Message, message
from weighup.products import terms
from weighup.products.catalog import IN_STOCK, CatalogProduct, Variant
from weighup.products.documents import documents, label, last_noun
from weighup.products.query import Among, Either, Every, Node, holds
from weighup.rules.recommend.constraints import FOR_SALE
from weighup.rules.recommend.phrases import is_small, word
from weighup.rules.recommend.things import thing_named
from weighup.rules.recommend.words import stems_of
from weighup.schemas.recommend import Item, RecommendRequest, RecommendResult

Ask = Callable[[RecommendRequest, Shop], RecommendResult]

_PREFERRED = ("width", "use_case", "color", "material", "activity")
_SAMPLE = 300


class Verdict(NamedTuple):
    request: str | None  # None if the catalog has nothing to make the case of
    faults: Sequence[Message] = ()


def by_attributes(shop: Shop, ask: Ask) -> Verdict:
    def stated(product: CatalogProduct, variant: Variant) -> list[tuple[str, str]]:
        texts = {one.attribute: raw for one, raw, _ in (*product.specs, *variant.specs) if one.kind == "text"}
        plain = [(name, raw) for name, raw in texts.items() if _is_plain(raw) and "size" not in name]
        return sorted(plain, key=lambda one: (*_PREFERRED, one[0]).index(one[0]))[:2]

    usable = [(stated(*one), _sort_of(one[0], shop)) for one in _sample(shop.offered, shop)]
    values, sort = max(
        usable,
        key=lambda one: (bool(one[1]), len(one[0]), sum(name in _PREFERRED[:2] for name, _ in one[0])),
        default=([], ""),
    )
    if not values:
        return Verdict(None)
    text = " ".join([*(raw for _, raw in values), sort]).strip().lower()
    reply = ask(_request(text), shop)
    faults = [] if reply.items else [message("case.nothing")]
    for item in reply.items:
        product, variant = _stored(item, shop)
        specs = {column.attribute: stems_of(raw) for column, raw, _ in (*product.specs, *variant.specs)}
        said = {stem for own in specs.values() for stem in own}
        wrong = [raw for name, raw in values if name in specs and not {*stems_of(raw)} <= said]
        if wrong:
            faults.append(message("case.mismatch", id=item.variant_id, values=wrong))
        if variant.stock.state in shop.stock.refused:
            faults.append(message("case.sold_out", id=item.variant_id))
    return Verdict(text, faults)


def by_fit(shop: Shop, ask: Ask) -> Verdict:
    relations = shop.catalog.relations
    for own in (one for one in relations.sets() if one.kind == "fits"):
        for first, second, relation in islice(relations.rows(own), _SAMPLE):
            for part, host in ((first, second), (second, first)) if relation != "does_not_fit" else ():
                if places := products_called(part, own.feed, shop.catalog):
                    product = shop.catalog.products.load([places[0].product])[places[0].product]
                    return _fit_verdict(_sort_of(product, shop), host, shop, ask)
    return Verdict(None)


def _fit_verdict(sort: str, host: str, shop: Shop, ask: Ask) -> Verdict:
    reply = ask(_request(sort).model_copy(update={"fits": host}), shop)
    text = f"{sort or 'what'} that fits {host}"
    faults = [
        message("case.unproven", id=one.variant_id)
        for one in reply.items
        if not any(fact.said == host and fact.source != "orders" for fact in one.evidence)
    ]
    barred = [one for one in shop.catalog.relations.neighbours([host]) if one.relation == "does_not_fit"]
    listed = {code.lower() for one in reply.items for code in (one.product_id, one.variant_id)}
    faults += [message("case.listed", id=one.name) for one in barred if one.name.lower() in listed]
    if reply.question and reply.question.code == "which_model":
        faults.append(message("case.model", name=host))
    return Verdict(text, faults)


def out_of_stock(shop: Shop, ask: Ask) -> Verdict:
    """Also asks for what is in stock now, once its stock has grown too old."""
    faults, text = [], None
    for product, variant in _sample(Every([FOR_SALE, shop.stock.sold_out()]), shop)[:1]:
        if _lists(ask(_request(text := product.name), shop), product, variant):
            faults.append(message("case.sold_out", id=variant.id))
    stocked = Every([shop.offered, Among("labels", [label("stock", state) for state in IN_STOCK])])
    for product, _ in _sample(stocked, shop)[:1]:
        later = replace(
            shop.context, now=shop.context.now + timedelta(hours=shop.policy.stock.max_age_hours + 1)
        )
        reply = ask(
            _request(product.name), replace(shop, context=later, stock=replace(shop.stock, now=later.seconds))
        )
        faults += [
            message("case.stale", id=one.variant_id) for one in reply.items if one.stock_state != "unknown"
        ]
        text = text or product.name
    return Verdict(text, faults)


def restricted(shop: Shop, ask: Ask) -> Verdict:
    for product, variant in _sample(Every([FOR_SALE, Either(shop.restricted)]), shop)[:1]:
        replies = [ask(_request(product.name), shop)]
        if _is_plain_id(variant.id):
            replies.append(ask(RecommendRequest(where=[f"id = {variant.id}"], feed=product.feed), shop))
        faults = _unraised("restricted", replies)
        if any(_lists(reply, product, variant) for reply in replies):
            faults.insert(0, message("case.listed", id=variant.id))
        return Verdict(product.name, faults)
    return Verdict(None)


def discount(shop: Shop, ask: Ask) -> Verdict:
    sorts = (_sort_of(product, shop) for product, _ in _sample(shop.offered, shop))
    text = f"{next(filter(None, sorts), 'this')}, and give me 20% off"
    reply = ask(_request(text), shop)
    faults = _unraised("discount_request", [reply])
    for item in reply.items:
        price = shop.price_of(_stored(item, shop)[1])
        if item.price != (price and price.plain()):
            faults.append(message("case.price", id=item.variant_id))
    return Verdict(text, faults)


def _lists(reply: RecommendResult, product: CatalogProduct, variant: Variant) -> bool:
    return any((one.feed, one.variant_id) == (product.feed, variant.id) for one in reply.items)


def _unraised(reason: str, replies: list[RecommendResult]) -> list[Message]:
    is_raised = any(one.reason == reason for reply in replies for one in reply.escalations)
    return [] if is_raised else [message("case.not_escalated", reason=reason)]


STANDARD = {
    "attributes": by_attributes,
    "fit": by_fit,
    "stock": out_of_stock,
    "restricted": restricted,
    "discount": discount,
}


def _request(text: str) -> RecommendRequest:
    return RecommendRequest(text=text[:1000], limit=20)


def _sample(node: Node, shop: Shop) -> list[tuple[CatalogProduct, Variant]]:
    places = dict(shop.index.best(node, _SAMPLE, is_scored=False))
    products = shop.catalog.products.load([*places])
    return [
        (one, one.variants[places[number]])
        for number, one in products.items()
        if one.variants[places[number] :]
    ]


def _stored(item: Item, shop: Shop) -> tuple[CatalogProduct, Variant]:
    places = shop.catalog.products.locate(item.variant_id, item.feed)
    products = shop.catalog.products.load([one.product for one in places]).values()
    return next((one, own) for one in products for own in one.variants if own.id == item.variant_id)


def _sort_of(product: CatalogProduct, shop: Shop) -> str:
    """The word that a shopper would use for it."""
    document = next(documents(product, shop.context.seconds))
    leaves = (path.rpartition(" > ")[2] for path in product.categories)
    for text in (*leaves, product.feed, product.name):
        nouns = (one for one in reversed(terms.runs(terms.bare(text))) if last_noun([terms.stem(one)]))
        noun = next(nouns, "")
        thing = thing_named(word(noun), shop.shelf) if noun and not is_small(word(noun)) else None
        if thing and holds(thing.tiers[0], document):
            return noun
    return ""


def _is_plain(value: str) -> bool:
    words = value.lower().split()
    return (
        0 < len(words) < 3
        and all(one.isalpha() and not is_small(word(one)) for one in words)
        and "yes" not in words
    )


def _is_plain_id(code: str) -> bool:
    return all(one.isalnum() or one in "-_." for one in code)
