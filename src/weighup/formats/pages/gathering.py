"""Parses a page once, and collects what its markup, its platform and its shop's reader claim."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from urllib.parse import urlsplit

from selectolax.lexbor import LexborHTMLParser

from weighup.formats.pages import markup, schema_org, state
from weighup.formats.pages.claims import Claim, as_text
from weighup.formats.pages.lines import ancestors, text_of
from weighup.formats.pages.shops import Reader, read_with, reader_for
from weighup.formats.pages.titles import title_node
from weighup.formats.pages.view import View
from weighup.products.retailers import shop_key
from weighup.values.places import country_of_host

_MOST_STREAMED = 200


@dataclass(frozen=True, slots=True)
class Gathered:
    tree: LexborHTMLParser
    view: View
    url: str | None
    shop: str | None
    country: str | None
    tab: str
    about: str  # the best name that the page has for itself
    heading: str
    reader: Reader | None
    flags: set[str]  # that its reader raised
    claims: Sequence[Claim]  # the surest first
    is_called_product: bool


def gather(html: str, url: str | None) -> Gathered:
    tree = LexborHTMLParser(html)
    if ' id="S:' in html:
        _place_streamed(tree)
    meta, link = markup.metas(tree), tree.css_first("link[rel=canonical]")
    addresses = (url, link and link.attrs.get("href"), meta.get("og:url"))
    url = next((one.strip()[:2000] for one in addresses if one and host_of(one)), None)
    host = host_of(url or "")
    reader = reader_for(host, html)
    read, flags = read_with(reader, tree, html) if reader else (None, set[str]())

    graph = markup.open_graph(meta)
    products = [*schema_org.products_in(markup.json_ld(tree))]
    tab = as_text((node := tree.css_first("title")) and node.text())
    names = [as_text(products[0].get("name"))] if len(products) in (1, 2, 3) else []
    hints = [*filter(None, (graph.fields.get("title"), tab, *names))]
    title = (reader and reader.title_node(tree)) or title_node(tree, hints, shop_key(host))
    heading = as_text(title and text_of(title))

    holding = {one.mem_id for one in ancestors(title)} if title else set()
    items = [*schema_org.products_in(_outermost(markup.microdata(tree, holding)))]
    about = heading or (graph.fields.get("title") or tab).partition(" | ")[0]
    platform = reader and reader.key
    claims = (
        read,
        schema_org.claim_of(products, "json-ld", about),
        schema_org.claim_of(items, "microdata", about),
        graph,
        state.shopify(html)
        if platform == "shopify"
        else state.woocommerce(tree)
        if platform == "woocommerce"
        else None,
    )
    shop = reader.name if reader and reader.is_shop and not host else host.removeprefix("www.")
    return Gathered(
        tree,
        View(tree.body or tree.root or LexborHTMLParser("<p>").css("p")[0], title, "decides" in flags),
        url,
        shop or as_text(meta.get("og:site_name")) or None,
        _country(host, tree, meta.get("og:locale", "")),
        tab,
        about,
        heading,
        reader,
        flags,
        [*filter(None, claims)],
        any(claims[1:3]) or meta.get("og:type", "").endswith(("product", "product.item")),
    )


def _place_streamed(tree: LexborHTMLParser) -> None:
    """React sends a page's slow parts last and hidden, for a script to put where their templates stand."""
    slots = {(one.id or "")[2:]: one for one in tree.css('template[id^="B:"], template[id^="P:"]')}
    # A part comes after the one that holds its slot.
    for part in reversed(tree.css('div[hidden][id^="S:"]')[:_MOST_STREAMED]):
        # A button that is sent by itself may be disabled only until the scripts have run.
        is_waiting = (button := part.css_first("button[disabled]")) and button.text() == part.text()
        if not is_waiting and (slot := slots.pop((part.id or "")[2:], None)):
            del part.attrs["hidden"]
            slot.insert_before(part)
            part.decompose()


def _outermost(things: Sequence[markup.Thing]) -> list[markup.Thing]:
    """Without those that are another's property, unless that is only the page's."""
    holders = [one for one in things if not schema_org.types_of(one) & {"loose", "webpage", "itempage"}]
    inner = {
        id(own) for one in holders for values in one.values() if isinstance(values, list) for own in values
    }
    return [one for one in things if id(one) not in inner]


def host_of(url: str) -> str:
    try:
        parts = urlsplit(url.strip() if "//" in url else f"//{url.strip()}")
    except ValueError:
        return ""
    host = parts.hostname or ""
    return (
        host
        if parts.scheme in ("", "http", "https") and re.fullmatch(r"[\w-]+(?:\.[\w-]+)+|localhost", host)
        else ""
    )


def _country(host: str, tree: LexborHTMLParser, locale: str) -> str | None:
    """By the host. A language such as en-US is what themes come with, so only another country's counts."""
    if country := country_of_host(host):
        return country
    language = (tree.root.attrs.get("lang") if tree.root else "") or locale
    found = re.fullmatch(r"[a-z]{2}[-_]([A-Za-z]{2})", language)
    return found[1].upper() if found and found[1].upper() != "US" else None
