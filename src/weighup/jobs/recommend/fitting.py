"""What is known to fit a model, what is known not to, and what is bought with it."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

from weighup.jobs.catalog.naming import products_called
from weighup.jobs.recommend.shop import Shop
from weighup.messages import message
from weighup.products import terms
from weighup.products.catalog import CatalogProduct
from weighup.products.query import Either, Every, Listed, Node, Words
from weighup.products.relations import is_code, model_words
from weighup.rules.recommend.constraints import FOR_SALE, Constraint, Way, any_of
from weighup.rules.recommend.models import (
    is_accessory,
    is_model_code,
    is_size,
    meant_by,
    model_text,
    stated_fits,
    stated_misfits,
)
from weighup.rules.recommend.restrictions import restriction_of
from weighup.rules.recommend.things import Thing
from weighup.rules.recommend.words import stemmed, stems_of
from weighup.store.products import Located

Place = tuple[int, int | None]

_CANDIDATES, _COMPANIONS = 30, 200


@dataclass(frozen=True, slots=True)
class Host:
    """A model that something must fit. It need not be for sale."""

    said: str
    name: str
    keys: Sequence[str] = ()  # all that a file may call it
    places: Sequence[Located] = ()
    choices: Sequence[str] = ()  # if the words could be any of several, or a near namesake

    @property
    def is_owned(self) -> bool:
        return self.said.startswith(("my ", "our "))


@dataclass(frozen=True, slots=True)
class Fitting:
    host: Host
    constraint: Constraint
    barred: Node


def host_named(said: str, shop: Shop, thing: Thing | None = None) -> Host:
    """`thing` is what must fit it, and is often named after it."""
    text, catalog = model_text(said), shop.catalog
    words = model_words(text)[:12]
    codes = [word for word in words if is_code(word) and len(word) > 4]
    for code in (said, text, *(one for one in text.split() if is_code(one) and len(one) > 4)):
        places = products_called(code, None, catalog)
        known = _announced(catalog.products.load([one.product for one in places[:50]]), shop)
        places = places if places[50:] else [one for one in places if one.product in known]
        if len({one.product for one in places}) == 1:
            return _host(said, [], places, shop)
    products = _announced(_products_with(text, thing, shop), shop)
    listed = catalog.relations.models(words, _CANDIDATES) or catalog.relations.models(codes, _CANDIDATES)
    names = [
        name for name in (*listed, *(one.name for one in products.values())) if not is_accessory(name, text)
    ]
    if not (meant := meant_by(text, names)):
        unsaid = {one.name for one in products.values() if restriction_of(one, one.variants[0], shop.policy)}
        return Host(said, text, choices=[name for name in dict.fromkeys(names) if name not in unsaid])
    places = [Located(number, None, one.feed) for number, one in products.items() if one.name in meant]
    return _host(said, meant, places, shop)


def _announced(products: Mapping[int, CatalogProduct], shop: Shop) -> dict[int, CatalogProduct]:
    """A retired model is still one that people own, but a draft is the merchant's secret."""
    return {
        number: one
        for number, one in products.items()
        if one.status != "draft" or shop.context.may("catalog")
    }


def host_of(number: int, place: int, product: CatalogProduct, shop: Shop) -> Host:
    return _host(product.name, [], [Located(number, place, product.feed)], shop)


def names_a_model(text: str, thing: Thing | None, stands_before: bool, shop: Shop) -> bool:
    if thing and stands_before:
        return _is_host_of(text, thing, shop)
    return not stands_before and _is_model_after_for(text, thing, shop)


def _is_host_of(text: str, thing: Thing, shop: Shop) -> bool:
    """ "J200 ink" is ink for the J200, if the graph has that model and it is no ink itself."""
    words = model_words(text)
    is_telling = any(is_model_code(one) or one in stemmed("editions") for one in words)
    if not (is_telling and any(one.kind == "fits" for one in shop.catalog.relations.sets())):
        return False
    host = host_named(text, shop, thing)
    related = [place for places in _related(host, shop).values() for place in places]
    own = Listed([(one.product, None) for one in host.places])
    return shop.shelf.has(Every([thing.node, Listed(related)])) and not shop.shelf.has(
        Every([thing.node, own])
    )


def _is_model_after_for(text: str, thing: Thing | None, shop: Shop) -> bool:
    """Whether "for X" asks for a fit. "For travel" does not, though there be a Travel Mug."""
    words, stems = model_words(text), stems_of(text)
    has_code = any(map(is_model_code, words)) or (any(map(is_code, words)) and not any(map(is_size, words)))
    if not (has_code or words[1:] or shop.catalog.relations.neighbours([text])):
        return False
    if any(one.field[0] == "." and one.part == stems for one in shop.shelf.glossary.containing(stems)):
        return any(shop.shelf.has(way.node) for way in stated_fits(text, shop.shelf))
    host = host_named(text, shop, thing)
    is_whole = has_code or {*words} >= {*model_words(host.name)} or not stemmed("editions").isdisjoint(words)
    if host.keys and is_whole:
        return thing is not None or not host.places or (bool(words[1:]) and bool(_related(host, shop)))
    if thing is None:
        return False
    if any(one.kind == "fits" for one in shop.catalog.relations.sets()) and _is_strange_model(words, shop):
        return True
    return has_code and (
        bool(host.choices)
        or any(len(one) > 5 and sum(map(str.isdigit, one)) > 2 for one in words)
        or any(shop.shelf.has(way.node) for way in stated_fits(model_text(text), shop.shelf))
    )


def _is_strange_model(words: Sequence[str], shop: Shop) -> bool:
    """Where fits are kept, a "J300" or a "Jetboil stove" is a model, even one never heard of."""
    frequency = shop.index.frequency
    is_strange = [
        not any(frequency(field, one) for field in ("name", "specs", "description")) for one in words
    ]
    is_of_a_sort = bool(words[1:]) and frequency("noun", words[-1]) > 0
    return any(map(is_model_code, words)) or (is_of_a_sort and any(is_strange))


def fitting_for(host: Host, shop: Shop) -> Fitting:
    """Does-not-fit beats every other sign."""
    related = _related(host, shop)
    ways = [Way(name, Listed(related[name]), host.name) for name in ("fits", "works_with") if name in related]
    codes = [one for one in host.name.split() if is_model_code(one)]
    texts = [*dict.fromkeys((model_text(host.said), host.name))]
    ways += [way for text in texts for way in stated_fits(text, shop.shelf)]
    texts += codes
    constraint = Constraint(
        host.said, message("meaning.fits", name=host.name), any_of(ways), ways, kind="fit"
    )
    denied = [node for text in texts for node in stated_misfits(text, shop.shelf)]
    return Fitting(host, constraint, Either([Listed(related.get("does_not_fit", ())), *denied]))


def bought_with(hosts: Sequence[Host], shop: Shop) -> dict[Place, int]:
    """The number of orders that each has shared with any of them."""
    keys = [key for host in hosts for key in host.keys]
    found: dict[Place, int] = {}
    if keys and shop.policy.uses("bought_together"):
        for name, feed, orders in shop.catalog.relations.bought_with(keys, _COMPANIONS):
            for one in _places(name, feed, [place for host in hosts for place in host.places], shop):
                found[one.product, None] = found.get((one.product, None), 0) + orders
    return found


def _products_with(text: str, thing: Thing | None, shop: Shop) -> Mapping[int, CatalogProduct]:
    runs = [terms.stems(chunk) for chunk in text.split()[:12]]
    parts = [
        Either([Words(field, stems) for field in ("thing", "brand", "category")]) for stems in runs if stems
    ]
    named = Either([Words("thing", stems) for stems in runs if stems])
    node = Every([*parts, named, FOR_SALE])
    others = Every([node], without=[thing.node]) if thing else node
    places = shop.index.best(others if shop.index.has(others) else node, 10 * _CANDIDATES) if parts else []
    return shop.catalog.products.load([*dict.fromkeys(number for number, _ in places)][:_CANDIDATES])


def _host(said: str, names: Sequence[str], places: Sequence[Located], shop: Shop) -> Host:
    keys, products = [*names], shop.catalog.products.load([one.product for one in places])
    for one in places:
        product = products[one.product]
        # What fits one size of a frame is not known to fit the others.
        variants = (
            [product.variants[one.place or 0]] if one.place is not None or not product.variants[1:] else []
        )
        keys += [product.id, product.name, *filter(None, [product.alias])]
        keys += [code for own in variants for code in own.codes]
        words = model_words(product.name)[:12]
        keys += [name for name in shop.catalog.relations.models(words, 5) if {*model_words(name)} == {*words}]
    name = products[places[0].product].name if places else names[0]
    return Host(said, name, [*dict.fromkeys(keys)], places)


def _related(host: Host, shop: Shop) -> dict[str, set[Place]]:
    related: dict[str, set[Place]] = {}
    feeds = {one.feed for one in host.places}
    for name, relation, feed in shop.catalog.relations.neighbours(host.keys) if host.keys else ():
        is_bar = relation == "does_not_fit"
        for one in (
            products_called(name, feed, shop.catalog) if is_bar else _places(name, feed, host.places, shop)
        ):
            if is_bar or not feeds or one.feed in feeds or not _is_serial(name):
                related.setdefault(relation, set()).add((one.product, one.place))
    return related


def _is_serial(name: str) -> bool:
    """Every shop has a product 17, so such an id says nothing of another feed's."""
    return name.isdecimal() and len(name) < 6


def _places(name: str, feed: str | None, near: Iterable[Located], shop: Shop) -> list[Located]:
    """An id that several feeds have is that of the host's feed, or else of none."""
    found = products_called(name, feed, shop.catalog)
    if len({one.feed for one in found}) < 2:
        return found
    feeds = {one.feed for one in near}
    return [one for one in found if one.feed in feeds] if len(feeds) == 1 else []
