"""Any page over HTTP, and in a browser if it needs its scripts."""

import re
from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

from weighup.errors import BadInput, WeighupError
from weighup.formats.pages.reading import read_page
from weighup.formats.pages.saved import open_saved
from weighup.messages import message
from weighup.products.pages import Page
from weighup.sources.net import browser
from weighup.sources.net.web import Reply
from weighup.sources.shops.visit import Visit
from weighup.values.links import clean_link, site_of

_ACCEPT = {"Accept": "text/html,application/xhtml+xml"}


class Fetched(NamedTuple):
    page: Page
    html: str
    reply: Reply


def fetch_page(visit: Visit, url: str) -> Fetched:
    """As the server sent it. A refusal is never tried again in a browser."""
    reply = visit.session.browse(clean_link(url), _ACCEPT)
    try:
        fetched = _read(visit, reply, _decoded(reply))
    except BadInput:
        raise reply.checked().malformed() from None
    if fetched.page.kind == "bot_wall" and reply.status != 429:
        raise WeighupError("source_failed.wall", source=reply.source)
    reply.checked()
    return fetched


def fetch_product(visit: Visit, url: str) -> Fetched:
    fetched = fetch_page(visit, url)
    page = fetched.page
    is_unpriced = page.offer is None or (
        page.offer.sticker is None and page.offer.stock_state != "out_of_stock"
    )
    if is_unpriced and page.kind not in ("error_page", "search_page"):
        return with_scripts(visit, fetched, is_needed=page.kind == "script_shell")
    return fetched


def with_scripts(visit: Visit, fetched: Fetched, is_needed: bool) -> Fetched:
    """Unless it `is_needed`, a browser that is missing or fails leaves the page as it was."""
    name = fetched.reply.source
    try:
        if visit.access.browser == "off":
            raise WeighupError("source_failed.no_browser", source=name)
        if "<script" not in fetched.html.lower():
            return fetched
        html, is_sandboxed = browser.rendered(fetched.reply, visit.session, visit.access.browser)
        shown = _read(visit, fetched.reply, html)
    except WeighupError:
        if is_needed:
            raise
        return fetched
    if shown.page.kind == "bot_wall":
        raise WeighupError("source_failed.wall", source=name)
    visit.fallbacks.append(message("fallback.browser", source=name))
    if not is_sandboxed:
        visit.fallbacks.append(message("fallback.no_sandbox"))
    return shown


def _read(visit: Visit, reply: Reply, html: str) -> Fetched:
    page = read_page(html, clean_link(reply.url), saved_at=visit.access.clock())
    return Fetched(replace(page, shop=site_of(reply.url)), html, reply)


def _decoded(reply: Reply) -> str:
    """The header's charset comes after valid UTF-8, since many servers say Latin-1 of everything."""
    if named := re.search(r"(?i)charset=\"?([\w-]+)", reply.headers.get("content-type", "")):
        for encoding in ("utf-8", "cp1252" if named[1].lower() == "iso-8859-1" else named[1]):
            with suppress(UnicodeError, LookupError):
                return reply.body.decode(encoding)
    return open_saved(reply.body, reply.source).html
