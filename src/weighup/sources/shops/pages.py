"""Offers off a shop's own pages: one at an address, or those that its search links to."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial

from weighup.errors import WeighupError
from weighup.formats.pages.as_offer import read_of
from weighup.formats.pages.results import Link, results_in
from weighup.products.offers import Identity, Offer
from weighup.products.pages import PageOffer
from weighup.sources.shops import shopify, shopify_cart, woocommerce, woocommerce_cart
from weighup.sources.shops.fetching import Fetched, fetch_page, fetch_product, with_scripts
from weighup.sources.shops.replies import gone, unpriced
from weighup.sources.shops.visit import Cart, Found, Hit, Visit
from weighup.values.links import joined, site_of
from weighup.values.money import Money

_MOST_VARIANTS = 3


def search(visit: Visit, words: str) -> Iterator[Sequence[Hit]]:
    url = visit.source.search_link(words)
    while url:
        fetched = fetch_page(visit, url)
        # A search with one result may go straight to it.
        if fetched.page.status == "ok" and fetched.page.offer and fetched.reply.url != url:
            yield [_hit(Link(fetched.page.offer.title or words, fetched.reply.url))]
            return
        links, url = results_in(fetched.html, fetched.reply.url)
        if fetched.page.kind == "script_shell" or not _naming(links, words):
            shown = with_scripts(visit, fetched, is_needed=fetched.page.kind == "script_shell")
            if shown is not fetched:
                links, url = results_in(shown.html, shown.reply.url)
        yield [*map(_hit, _naming(links, words))]


def _naming(links: Sequence[Link], words: str) -> list[Link]:
    """A page's other links are no results, so one must have something of the words in it."""
    starts = [one[:4] for one in words.lower().replace("-", "").split()]
    return [one for one in links if any(start in one.title.lower().replace("-", "") for start in starts)]


def _hit(link: Link) -> Hit:
    return Hit(link.url, link.title, partial(read, url=link.url))


def lead_to(visit: Visit, shop: str, title: str, sticker: Money | None, url: str | None) -> Hit:
    """An aggregator's result, which is read at the shop's own page if it names one."""
    lead = visit.offer(shop, title, sticker, url) if sticker else None
    return Hit(url or f"{shop} {title}", title, partial(follow, url=url) if url else lambda _: [], lead)


def follow(visit: Visit, url: str) -> list[Found]:
    return read(visit.following(), url)


def read(visit: Visit, url: str) -> list[Found]:
    """The variant that the page shows, or if that is not the one wanted, those that may be."""
    try:
        fetched = fetch_product(visit, url)
        found = _found(visit, fetched)
    except WeighupError as error:
        is_unpriced = error.message.key in ("source_failed.unpriced", "source_failed.no_browser")
        if is_unpriced and shopify.product_in(url):
            return shopify.read_address(visit, url)
        raise
    if chosen := _chosen_by(visit, fetched, found.offer):
        return chosen
    if visit.wants(found.offer):
        return [found]
    others = [one for one in fetched.page.offers if one.url and one.sticker and _may_be(visit, one)]
    urls = dict.fromkeys(filter(None, (joined(fetched.reply.url, one.url or "") for one in others)))
    return [_found(visit, fetch_product(visit, one)) for one in [*urls][:_MOST_VARIANTS]] or [found]


def _chosen_by(visit: Visit, fetched: Fetched, shown: Offer) -> list[Found]:
    """The variant that the address names, where the theme leaves it to a script to show that one's price."""
    test, url, found = _cart_test(fetched), fetched.reply.url, []
    with suppress(WeighupError):
        if test is shopify_cart.test_page and (address := shopify.product_in(url)) and address.variant:
            found = shopify.read_address(visit, url)
        elif test is woocommerce_cart.test_page:
            found = woocommerce.read_address(visit, url)
    terms = shown.sticker, shown.stock_state == "out_of_stock"
    return [one for one in found if (one.offer.sticker, one.offer.stock_state == "out_of_stock") != terms]


def _may_be(visit: Visit, variant: PageOffer) -> bool:
    return visit.fits(variant.title or "", Identity(variant.brand, options=tuple(variant.options.items())))


def _found(visit: Visit, fetched: Fetched) -> Found:
    page, url = fetched.page, fetched.page.url or fetched.reply.url
    first, notes = read_of(page, site_of(url), visit.buyer.place)
    if not isinstance(first, Offer):
        raise (gone if first.sold_out or page.kind == "error_page" else unpriced)(site_of(url))
    offer = _as_fetched(visit, first, url)

    def again(visit: Visit) -> Offer:
        later, _ = read_of(fetch_product(visit, url).page, site_of(url), visit.buyer.place)
        if isinstance(later, Offer):
            return _as_fetched(visit, later, url)
        raise (gone if later.sold_out else unpriced)(site_of(url))

    test = _cart_test(fetched)
    cart = partial(test, url=url, shown=page.offer or PageOffer()) if test else None
    return Found(offer, visit.source, again, cart, notes)


def _cart_test(fetched: Fetched) -> Callable[..., Cart] | None:
    """A theme that no reader knows still has the platform's cart."""
    reader, html = fetched.page.reader, fetched.html
    if reader == "Shopify" or (shopify.product_in(fetched.reply.url) and "/cart/add" in html):
        return shopify_cart.test_page
    return woocommerce_cart.test_page if reader == "WooCommerce" or "woocommerce-page" in html else None


def _as_fetched(visit: Visit, offer: Offer, url: str) -> Offer:
    # An aggregator's page is no better for having been fetched.
    evidence = replace(visit.evidence(url), grade=offer.evidence.grade)
    ships_from = offer.ships_from or visit.source.ships_from
    return replace(offer, evidence=evidence, channel=visit.source.channel, ships_from=ships_from)
