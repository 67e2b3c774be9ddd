"""WooCommerce's Store API, which needs no key."""

from collections.abc import Iterator, Sequence
from functools import partial
from itertools import count
from typing import Any, NamedTuple
from urllib.parse import parse_qsl, unquote, urlencode, urlsplit

from weighup.errors import WeighupError
from weighup.formats.offer_cells import listed_condition
from weighup.messages import message
from weighup.products.offers import Identity, Offer, Stock
from weighup.sources.shops.replies import (
    at,
    branded,
    currency,
    figure,
    gone,
    link,
    listed,
    money,
    rows,
    text,
    unpriced,
)
from weighup.sources.shops.visit import Found, Hit, Visit
from weighup.values.links import root_of, site_of
from weighup.values.money import Money

API = "/wp-json/wc/store/v1"
_JSON = {"Accept": "application/json"}
_MOST_VARIANTS, _MOST_TRIED = 8, 24  # in stock, and in all


class Item(NamedTuple):
    """A simple product or a variation, with what only its parent says of it."""

    shop: str
    id: str
    title: str
    brand: str | None
    options: tuple[tuple[str, str], ...] = ()
    chosen: tuple[tuple[str, str], ...] = ()  # the options as the cart takes them
    labels: tuple[str, ...] = ()
    description: str = ""


def search(visit: Visit, words: str) -> Iterator[Sequence[Hit]]:
    shop = visit.source.address
    for products in listing(visit, shop, {"search": words} if words else {}, 30):
        yield [
            Hit(
                text(one, "id"),
                _title(one),
                partial(_read, shop=shop, product=one),
                price=figure(one, "prices.price"),
            )
            for one in products
        ]


def listing(
    visit: Visit, shop: str, asked: dict[str, str], size: int, is_polite: bool = True
) -> Iterator[list[dict[str, Any]]]:
    for page in count(1):
        query = urlencode({**asked, "per_page": size, "page": page})
        reply = visit.session.browse(f"{shop}{API}/products?{query}", _JSON, is_polite)
        yield (products := listed(reply, reply.checked().json()))
        pages = figure(reply.headers.get("x-wp-totalpages"))
        if not products or (len(products) < size if pages is None else page >= pages):
            return


def product_at(visit: Visit, shop: str, number: str) -> Any:
    reply = visit.session.browse(f"{shop}{API}/products/{number if number.isdecimal() else 0}", _JSON)
    if reply.status == 404:
        raise gone(reply.source)
    if not isinstance(product := reply.checked().json(), dict):
        raise reply.malformed()
    return product


def _title(product: Any) -> str:
    return branded(text(product, "name"), text(product, "brands"))


def items_of(shop: str, product: Any) -> list[Item]:
    """A variation names its options by their slugs, which may be any old word: "black" for red."""
    whole = Item(
        shop,
        text(product, "id"),
        _title(product),
        text(product, "brands") or None,
        labels=tuple(text(one, "name") for key in ("categories", "tags") for one in rows(product, key)),
        description=f"{text(product, 'short_description')}. {text(product, 'description')}",
    )
    attributes = {text(one, "name"): one for one in rows(product, "attributes")}

    def item(variation: Any) -> Item:
        pairs = [
            (text(one, "name"), text(one, "value"))
            for one in rows(variation, "attributes")
            if text(one, "value")
        ]
        return whole._replace(
            id=text(variation, "id"),
            options=tuple((name, _term(attributes.get(name), slug)) for name, slug in pairs),
            chosen=tuple((text(attributes.get(name), "taxonomy") or name, slug) for name, slug in pairs),
        )

    return [*map(item, rows(product, "variations"))] or [whole]


def items_at(visit: Visit, url: str, is_polite: bool = True) -> list[Item]:
    """Those of the product whose page this is."""
    slug = urlsplit(url).path.rstrip("/").rpartition("/")[2]
    products = next(listing(visit, root_of(url), {"slug": slug}, 10, is_polite))
    # An old shop ignores the filter.
    return [item for one in products if text(one, "slug") == slug for item in items_of(root_of(url), one)]


def read_address(visit: Visit, url: str) -> list[Found]:
    """The variation that an address chooses, if it leaves one."""
    asked = {value for name, value in parse_qsl(urlsplit(url).query) if name.startswith("attribute_")}
    items = (
        [one for one in items_at(visit, url) if asked <= {slug for _, slug in one.chosen}] if asked else []
    )
    return [_found(visit, one, _again(visit, one)) for one in items if len(items) == 1]


def _term(attribute: Any, slug: str) -> str:
    named = (text(one, "name") for one in rows(attribute, "terms") if text(one, "slug") == slug)
    return next(named, unquote(slug))


def _read(visit: Visit, shop: str, product: Any) -> list[Found]:
    items = [
        one
        for one in items_of(shop, product)
        if visit.fits(one.title, Identity(one.brand, options=one.options))
    ]
    if not rows(product, "variations"):
        return [_found(visit, one, _offer(visit, one, product)) for one in items]
    found: list[Found] = []
    for tried, one in enumerate(items):
        if (
            tried == _MOST_TRIED
            or sum(own.offer.stock_state != "out_of_stock" for own in found) == _MOST_VARIANTS
        ):
            visit.fallbacks.append(message("fallback.variants", source=visit.source.name, count=tried))
            break
        try:
            found.append(_found(visit, one, _again(visit, one)))
        except WeighupError as error:
            if error.message.key not in ("source_failed.unpriced", "source_failed.gone"):
                raise
    if items and not found:
        raise unpriced(site_of(shop))
    return found


def _found(visit: Visit, item: Item, offer: Offer) -> Found:
    from weighup.sources.shops.woocommerce_cart import test_item

    return Found(offer, visit.source, partial(_again, item=item), partial(test_item, item=item))


def _again(visit: Visit, item: Item) -> Offer:
    return _offer(visit, item, product_at(visit, item.shop, item.id))


def amount_in(prices: Any, name: str) -> Money | None:
    """The shop says how many minor digits it counts in, and they need not be the currency's."""
    places = figure(prices, "currency_minor_unit")
    is_sound = places is not None and places < 9
    return (
        money(figure(prices, name, int(places or 0)), currency(prices, "currency_code")) if is_sound else None
    )


def _offer(visit: Visit, item: Item, product: Any) -> Offer:
    sticker, name = amount_in(at(product, "prices"), "price"), site_of(item.shop)
    if not (sticker and sticker.amount) or at(product, "prices.price_range"):
        raise unpriced(name)
    url = link(product, "permalink") or f"{item.shop}/?p={item.id}"
    if item.chosen and "?" not in url:
        url += "?" + urlencode([(f"attribute_{name.lower()}", slug) for name, slug in item.chosen])
    identity = Identity(item.brand, options=item.options)
    return visit.offer(
        name,
        item.title,
        sticker,
        url,
        identity=identity,
        stock_state=_stock(product),
        condition=listed_condition(item.title, item.options, item.labels, item.description),
    )


def _stock(product: Any) -> Stock | None:
    if False in (at(product, "is_in_stock"), at(product, "is_purchasable")):
        return "out_of_stock"
    if at(product, "is_on_backorder") is True:
        return "preorder"
    if figure(product, "low_stock_remaining"):
        return "low_stock"
    return "in_stock" if at(product, "is_in_stock") else None
