"""Catalogs of the Universal Commerce Protocol: Shopify's of all its merchants, or one shop's own."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from typing import Any, NamedTuple

from weighup.errors import WeighupError
from weighup.messages import message
from weighup.products.offers import Identity, Offer, Stock
from weighup.sources.net.web import Reply
from weighup.sources.shops import pages, shopify, shopify_cart
from weighup.sources.shops.replies import (
    at,
    currency,
    declined,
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
from weighup.values.links import site_of
from weighup.values.money import minor_digits
from weighup.values.text import name_words

TRIAL_PROFILE = "https://shopify.dev/ucp/agent-profiles/2026-08-25/valid-with-capabilities.json"
_REST = {"search_catalog": "search", "lookup_catalog": "lookup", "get_product": "product"}
_STOCK: dict[str, Stock] = {"backorder": "preorder", "preorder": "preorder"}
_STOCK |= {"out_of_stock": "out_of_stock", "discontinued": "out_of_stock"}


class Endpoint(NamedTuple):
    url: str
    is_rest: bool = False


def search(visit: Visit, words: str) -> Iterator[Sequence[Hit]]:
    is_everyone_s = visit.source.origin == "service"
    endpoint = Endpoint(visit.source.address) if is_everyone_s else _discovered(visit)
    filters = {"filters": {"ships_to": {"country": visit.buyer.place.country}}} if is_everyone_s else {}
    paging: dict[str, Any] = {"limit": 20}
    while True:
        reply, found = _call(visit, endpoint, "search_catalog", query=words, pagination=paging, **filters)
        if not visit.access.profile:
            visit.fallbacks.append(message("fallback.trial_profile"))
        yield [hit for one in listed(reply, found, "products") for hit in _hits(visit, endpoint, one)]
        if not (at(found, "pagination.has_next_page") and (cursor := at(found, "pagination.cursor"))):
            return
        paging = {"limit": 20, "cursor": cursor}


def _discovered(visit: Visit) -> Endpoint:
    reply = visit.session.browse(f"{visit.source.address}/.well-known/ucp").checked()
    services = at(reply.json(), "ucp.services")
    ways = rows(services.get("dev.ucp.shopping")) if isinstance(services, dict) else []
    for transport in ("mcp", "rest"):
        if url := next((link(one, "endpoint") for one in ways if text(one, "transport") == transport), None):
            return Endpoint(url, transport == "rest")
    raise reply.malformed()


def _call(visit: Visit, endpoint: Endpoint, tool: str, **catalog: Any) -> tuple[Reply, Any]:
    buyer, name, profile = visit.buyer, visit.source.name, visit.access.profile or TRIAL_PROFILE
    context = {
        "address_country": buyer.place.country,
        "postal_code": buyer.postcode,
        "currency": buyer.place.currency,
    }
    catalog["context"] = {key: value for key, value in context.items() if value}
    if endpoint.is_rest:
        url = f"{endpoint.url.rstrip('/')}/catalog/{_REST[tool]}"
        headers = {"UCP-Agent": f'profile="{profile}"'}
        reply = visit.session.call("POST", url, name, json=catalog, headers=headers)
        found = reply.checked().json()
    else:
        arguments = {"meta": {"ucp-agent": {"profile": profile}}, "catalog": catalog}
        sent = {
            "jsonrpc": "2.0",
            "id": 1,
            "method": "tools/call",
            "params": {"name": tool, "arguments": arguments},
        }
        reply = visit.session.call(
            "POST", endpoint.url, name, json=sent, headers={"Accept": "application/json"}
        )
        if reply.status < 500 and b"-32001" in reply.body[:500] and b'"error"' in reply.body[:500]:
            raise WeighupError("source_failed.profile", source=name)
        result = at(reply.checked().json(), "result")
        found = at(result, "structuredContent")
        if (
            found is None
            and at(result, "isError") is not True
            and isinstance(own := at(result, "content.0.text"), str)
        ):
            found = replace(reply, body=own.encode(errors="replace")).json()
        if found is None and (
            reason := text(result, "content.0.text") or text(reply.json(), "error.message")
        ):
            raise declined(name, reason)
    error = next((one for one in rows(found, "messages") if text(one, "type") == "error"), None)
    if error and not (at(found, "products") or at(found, "product")):
        if text(error, "code") == "not_found":
            raise gone(name)
        raise declined(name, text(error, "content"))
    return reply, found


def _hits(visit: Visit, endpoint: Endpoint, product: Any) -> Iterator[Hit]:
    """A search gives a product's featured variants, which need not have the options that were asked for."""
    words = {*name_words(visit.buyer.product or "")}
    selected = [
        {"name": text(option, "name"), "label": label}
        for option in rows(product, "options")
        for label in [text(one, "label") for one in rows(option, "values")]
        if label and {*name_words(label)} <= words
    ]
    offers = [(one, offer) for one in rows(product, "variants") if (offer := _offer(visit, product, one))]
    fitting = [(one, offer) for one, offer in offers if visit.wants(offer)]
    if selected and not fitting:
        read = partial(_with_options, endpoint=endpoint, number=at(product, "id"), selected=selected)
        yield Hit(text(product, "id"), text(product, "title"), read)
        return
    for variant, offer in fitting or offers[:1]:
        number = at(variant, "id")
        lead = replace(offer, evidence=replace(offer.evidence, grade="E2"))
        yield Hit(str(number), offer.title or "", partial(_read, endpoint=endpoint, number=number), lead)


def _with_options(visit: Visit, endpoint: Endpoint, number: Any, selected: Any) -> list[Found]:
    product = at(_call(visit, endpoint, "get_product", id=number, selected=selected)[1], "product")
    offers = ((one, _offer(visit, product, one)) for one in rows(product, "variants")[:8])
    return [own for one, offer in offers if offer for own in _found(visit, endpoint, at(one, "id"), offer)]


def _read(visit: Visit, endpoint: Endpoint, number: Any) -> list[Found]:
    return _found(visit, endpoint, number, _looked_up(visit, endpoint, number))


def _found(visit: Visit, endpoint: Endpoint, number: Any, offer: Offer) -> list[Found]:
    url = offer.evidence.url
    # One shop's catalog does not speak for another's page.
    if url and visit.source.origin != "service" and site_of(url) != site_of(visit.source.address):
        return pages.follow(visit, url)
    address = shopify.product_in(url or "")
    cart = partial(shopify_cart.test_variant, address=address) if address and address.variant else None
    return [Found(offer, visit.source, partial(_looked_up, endpoint=endpoint, number=number), cart)]


def _looked_up(visit: Visit, endpoint: Endpoint, number: Any) -> Offer:
    reply, found = _call(visit, endpoint, "lookup_catalog", ids=[number])
    for product in listed(reply, found, "products"):
        for variant in (one for one in rows(product, "variants") if at(one, "id") == number):
            if offer := _offer(visit, product, variant):
                return offer
            raise unpriced(visit.source.name)
    raise gone(visit.source.name)


def _offer(visit: Visit, product: Any, variant: Any) -> Offer | None:
    code = currency(variant, "price.currency")
    sticker = money(figure(variant, "price.amount", minor_digits(code)), code)
    if not (sticker and sticker.amount):
        return None
    url = link(variant, "url") or link(product, "url")
    if url and not link(variant, "url") and rows(variant, "options"):  # so that each variant has an address
        url += f"{'&' if '?' in url else '?'}sku={text(variant, 'sku') or text(variant, 'id')}"
    shop = site_of(url or "") or text(variant, "seller.domain") or text(variant, "seller.name")
    options = tuple((text(one, "name"), text(one, "label")) for one in rows(variant, "options"))
    if not options and (own := text(variant, "title")) not in ("", "Default Title", text(product, "title")):
        options = (("Option", own),)
    is_had = at(variant, "availability.available")
    stock = "out_of_stock" if is_had is False else _STOCK.get(text(variant, "availability.status"))
    offer = visit.offer(
        shop or visit.source.name,
        text(product, "title"),
        sticker,
        url,
        identity=Identity(None, text(variant, "barcodes.0.value") or None, None, options),
        stock_state=stock or ("in_stock" if is_had is True else None),
        condition="used" if text(variant, "condition") == "secondhand" else None,
    )
    # Shopify forbids keeping what its catalogs say, a shop's own too.
    return replace(offer, evidence=replace(offer.evidence, kept_hours=0))
