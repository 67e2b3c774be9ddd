"""Google's shopping, hotel and web results, through SerpApi. A price there is a lead."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any
from urllib.parse import parse_qsl, urlsplit

from weighup.errors import WeighupError
from weighup.products.sources import Mention
from weighup.products.stays import USUAL_ADULTS, Quote, Stay, booking_link
from weighup.sources.shops.pages import lead_to
from weighup.sources.shops.replies import declined, figure, link, rows, text
from weighup.sources.shops.visit import Hit, Visit
from weighup.values.links import clean_link, site_of
from weighup.values.money import Money
from weighup.values.prices import parse_price
from weighup.values.text import shorten

_OPENED = 2  # products whose shops are asked for, each at the cost of a search


def search(visit: Visit, words: str) -> Iterator[Sequence[Hit]]:
    asked = {"engine": "google_shopping", "q": words}
    while True:
        found = _get(visit, asked)
        results = rows(found, "shopping_results")
        fitting = [one for one in results if visit.fits(text(one, "title"))]
        opened = [one for one in fitting if text(one, "immersive_product_page_token")][:_OPENED]
        hits = [hit for one in opened for hit in _stores(visit, one)]
        yield hits + [_hit(visit, one, text(one, "title"), "source") for one in results if one not in opened]
        if not (following := link(found, "serpapi_pagination.next")):
            return
        # Its parameters alone, so that the key goes nowhere else.
        asked |= dict(parse_qsl(urlsplit(following).query))


def _stores(visit: Visit, result: Any) -> list[Hit]:
    title = text(result, "title")
    try:
        found = _get(
            visit,
            {"engine": "google_immersive_product", "page_token": result["immersive_product_page_token"]},
        )
    except WeighupError:
        found = None
    stores = rows(found, "product_results.stores")
    return [_hit(visit, one, text(one, "title") or title, "name") for one in stores] or [
        _hit(visit, result, title, "source")
    ]


def _hit(visit: Visit, result: Any, title: str, shop_field: str) -> Hit:
    url = (own := link(result, "link")) and clean_link(own)
    url = None if "google." in site_of(url or "") else url
    amount, place = figure(result, "extracted_price"), visit.buyer.place
    written = parse_price(text(result, "price"), region=place.country)
    sticker = amount and Money(amount, (written and written.currency) or place.currency)
    shop = text(result, shop_field) or site_of(url or "") or "?"
    return lead_to(visit, shop, title, sticker or None, url)


def hotels(visit: Visit, stay: Stay, currency: str) -> list[Quote]:
    """The first page. A search for one hotel answers with that hotel, and its price at each channel."""
    asked = {
        "engine": "google_hotels",
        "q": stay.place,
        "check_in_date": str(stay.dates.check_in),
        "check_out_date": str(stay.dates.check_out),
        "adults": stay.adults or USUAL_ADULTS * (stay.rooms or 1),
        "currency": currency,
    }
    found = _get(visit, asked)
    leads = []
    for hotel in rows(found, "properties") or [found]:
        priced = [one for one in rows(hotel, "prices") if figure(one, "total_rate.extracted_lowest")]
        for one in priced or [hotel]:
            total, nightly = (
                figure(one, f"{key}.extracted_lowest") for key in ("total_rate", "rate_per_night")
            )
            url = link(one, "link") or link(hotel, "link")
            url = booking_link(url) if url and "google." not in site_of(url) else None
            if (name := shorten(text(hotel, "name"), 120)) and (amount := total or nightly):
                channel = shorten(text(one, "source"), 60) or "Google Hotels"
                lead = Quote(
                    name, channel, visit.evidence(url), Money(amount, currency), "total", dates=stay.dates
                )
                leads.append(lead if total else replace(lead, basis="nightly"))
    return leads


def web_search(visit: Visit, words: str) -> list[Mention]:
    results = rows(_get(visit, {"engine": "google", "q": words}), "organic_results")
    return [Mention(text(one, "title"), text(one, "snippet"), link(one, "link") or "") for one in results]


def _get(visit: Visit, asked: dict[str, Any]) -> Any:
    source, country = visit.source, visit.buyer.place.country.lower().replace("gb", "uk")
    params = {"gl": country} if asked["engine"] != "google_immersive_product" else {}
    params |= asked | {"api_key": visit.access.keys["serpapi"]}
    reply = visit.session.call("GET", f"{source.address}/search.json", source.name, params=params)
    if not isinstance(found := reply.checked(is_keyed=True).json(), dict):
        raise reply.malformed()
    # Finding nothing is told as an error too.
    if (error := text(found, "error")) and "any results" not in error:
        raise declined(source.name, error)
    return found
