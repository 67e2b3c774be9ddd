"""A Shopify storefront's JSON, which needs no key."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import partial
from itertools import count
from typing import Any, NamedTuple
from urllib.parse import quote, unquote, urlencode

from weighup.errors import WeighupError
from weighup.formats.offer_cells import listed_condition
from weighup.messages import message
from weighup.products.offers import Identity, Offer
from weighup.sources.shops.fetching import fetch_page
from weighup.sources.shops.replies import (
    at,
    branded,
    currency,
    figure,
    gone,
    listed,
    rows,
    stock,
    text,
    unpriced,
)
from weighup.sources.shops.visit import Found, Hit, Visit
from weighup.values.links import site_of
from weighup.values.money import Money

PER_PAGE = 250
_PRODUCT = re.compile(
    r"(https?://[^?#]*?)(?:/collections/[^/]+)?/products/([^/?#]+)/?(?:\?(?:.*&)?variant=(\d+).*|[?#].*)?"
)
_JSON = {"Accept": "application/json"}
_MOST_VARIANTS = 12


class Address(NamedTuple):
    shop: str  # with any language's folder
    handle: str
    variant: str | None = None

    @property
    def url(self) -> str:
        return f"{self.shop}/products/{quote(self.handle, safe='')}"


def product_in(url: str) -> Address | None:
    """
    >>> product_in("https://shop.example/en/collections/all/products/lamp?variant=7")
    Address(shop='https://shop.example/en', handle='lamp', variant='7')
    """
    found = _PRODUCT.fullmatch(url)
    return Address(found[1], unquote(found[2]), found[3]) if found else None


def search(visit: Visit, words: str) -> Iterator[Sequence[Hit]]:
    """With no words, whatever the shop lists first."""
    shop = visit.source.address
    if words and (suggested := _suggested(visit, shop, words)) is not None:
        yield _hits(shop, suggested)
        return
    for page, products in enumerate(listing(visit, shop)):
        if words and not page:
            visit.fallbacks.append(message("fallback.listing", source=visit.source.name))
        visit.learnt["is_cut_short"] = len(products) >= PER_PAGE
        yield _hits(shop, products)


def _suggested(visit: Visit, shop: str, words: str) -> list[dict[str, Any]] | None:
    """None where the search cannot be used. The usual robots.txt bars it, and some languages lack it."""
    query = urlencode({"q": words, "resources[type]": "product", "resources[limit]": 10})
    for folder in ("", "/en"):
        try:
            reply = visit.session.browse(f"{shop}{folder}/search/suggest.json?{query}", _JSON)
        except WeighupError as error:
            if error.message.key != "source_failed.robots":
                raise
            return None
        if reply.status in (404, 422):
            return None
        if reply.status != 417:
            return listed(reply, reply.checked().json(), "resources.results.products")
    return None


def listing(visit: Visit, shop: str) -> Iterator[list[dict[str, Any]]]:
    for page in count(1):
        reply = visit.session.browse(f"{shop}/products.json?limit={PER_PAGE}&page={page}", _JSON)
        yield (products := listed(reply, reply.checked().json(), "products"))
        if len(products) < PER_PAGE:
            return


def _hits(shop: str, products: Sequence[dict[str, Any]]) -> list[Hit]:
    return [
        Hit(
            handle,
            _title(one),
            partial(_read, address=Address(shop, handle)),
            price=figure(one, "price") or figure(one, "variants.0.price"),
        )
        for one in products
        if (handle := text(one, "handle"))
    ]


def _title(product: Any) -> str:
    return branded(text(product, "title"), text(product, "vendor"))


def read_address(visit: Visit, url: str) -> list[Found]:
    return _read(visit, address) if (address := product_in(url)) else []


def product_at(visit: Visit, address: Address, is_polite: bool = True) -> Any:
    reply = visit.session.browse(f"{address.url}.js", _JSON, is_polite)
    if reply.status == 404:
        raise gone(reply.source)
    listed(reply, product := reply.checked().json(), "variants")
    return product


def _read(visit: Visit, address: Address) -> list[Found]:
    from weighup.sources.shops.shopify_cart import test_variant

    found = [
        Found(offer, visit.source, partial(_again, address=own), partial(test_variant, address=own))
        for own, offer in _variants(visit, address)
        if address.variant or visit.wants(offer)
    ]
    if found[_MOST_VARIANTS:]:
        visit.fallbacks.append(message("fallback.variants", source=visit.source.name, count=_MOST_VARIANTS))
    found.sort(key=lambda one: (one.offer.stock_state == "out_of_stock", one.offer.sticker.amount))
    return found[:_MOST_VARIANTS]


def _again(visit: Visit, address: Address) -> Offer:
    return _variants(visit, address)[0][1]


def _variants(visit: Visit, address: Address) -> list[tuple[Address, Offer]]:
    product, name = product_at(visit, address), site_of(address.shop)
    variants = [one for one in rows(product, "variants") if address.variant in (None, text(one, "id"))]
    if not variants:
        raise gone(name)
    code, title, brand = currency_of(visit, address), _title(product), text(product, "vendor") or None
    found = []
    for variant in variants:
        own = address._replace(variant=text(variant, "id"))
        # In hundredths whatever the currency, yen too.
        if amount := figure(variant, "price", places=0 if "." in text(variant, "price") else 2):
            options = options_of(product, variant)
            offer = visit.offer(
                name,
                title,
                Money(amount, code or visit.buyer.place.currency),
                f"{own.url}?variant={own.variant}",
                identity=Identity(brand, text(variant, "barcode") or None, None, options),
                stock_state=stock(variant, "available"),
                condition=listed_condition(title, options, _labels(product), text(product, "description")),
                currency_assumed=not code,
                price_unsure=not code,
            )
            found.append((own, offer))
    if not found:
        raise unpriced(name)
    return found


def _labels(product: Any) -> list[str]:
    tags = at(product, "tags")
    return [text(product, "type"), *map(text, tags if isinstance(tags, list) else ())]


def options_of(product: Any, variant: Any) -> tuple[tuple[str, str], ...]:
    pairs = ((text(product, f"options.{n}") or "Option", text(variant, f"option{n + 1}")) for n in range(3))
    return tuple((name, value) for name, value in pairs if value and value != "Default Title")


def currency_of(visit: Visit, address: Address) -> str | None:
    """A product's JSON does not say. The cart does, and so does the page."""
    if "currency" not in visit.learnt:
        code = None
        with suppress(WeighupError):
            code = currency(
                visit.session.browse(f"{address.shop}/cart.js", _JSON).checked().json(), "currency"
            )
        with suppress(WeighupError):
            code = code or ((offer := fetch_page(visit, address.url).page.offer) and offer.currency) or None
        visit.learnt["currency"] = code
    return visit.learnt["currency"]  # type: ignore[no-any-return]
