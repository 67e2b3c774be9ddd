"""A search in someone else's catalog, through their `search_product` MCP tool."""

from typing import Any

from weighup.errors import BadInput, WeighupError
from weighup.formats.feeds.prices import is_no_one_price
from weighup.formats.feeds.prose import one_line
from weighup.formats.records import scalar
from weighup.jobs.context import Context
from weighup.messages import Message, message
from weighup.schemas.common import note
from weighup.schemas.search import Hit, SearchRequest, SearchResult
from weighup.sources.product_search import search_product
from weighup.values.links import is_address, public_address
from weighup.values.prices import read_prices
from weighup.values.text import shorten


def search_remotely(request: SearchRequest, server: str, context: Context) -> SearchResult:
    if (
        request.model_dump(exclude_defaults=True).keys() - {"term", "limit", "page"}
        or not request.term.strip()
    ):
        raise BadInput("bad_server.options")
    name = public_address(server) if is_address(server) else shorten(server.strip().partition(" ")[0], 60)
    if context.offline and is_address(server):
        raise BadInput("offline", source=name)
    items = search_product(server, name, request.term)
    notes: list[Message] = []
    hits = [hit for number, item in enumerate(items, 1) if (hit := _hit(item, number, name, notes))]
    if items and not hits:
        raise WeighupError("source_failed.fields", source=name)
    start = (request.page - 1) * request.limit
    return SearchResult(
        term=request.term,
        total=len(hits),
        page=request.page,
        limit=request.limit,
        results=hits[start : start + request.limit],
        warnings=[note(one, "en") for one in notes[:20]],
    )


def _hit(item: Any, number: int, server: str, notes: list[Message]) -> Hit | None:
    given = item.items() if isinstance(item, dict) else ()
    texts = {str(key).lower(): scalar(value) for key, value in given if not isinstance(value, dict | list)}
    key, name, written = (texts.get(f"product{field}", "") for field in ("id", "name", "price"))
    if not (key and name):
        notes.append(message("item_skipped", number=number))
        return None
    price = next((one for one in read_prices(written) if not one.period), None)
    if price and (price.doubtful or is_no_one_price(written) or (price.amount and not price.rounded())):
        price = None
    if written and price is None:
        notes.append(message("price_unread.remote", id=shorten(key, 60), text=shorten(written, 40)))
    return Hit(
        id=str(key),
        feed=server,
        name=one_line(name)[:1000],
        description=shorten(one_line(texts.get("productdescription", "")), 300),
        variant_id=str(key),
        price=price.plain() if price else None,
        currency=price.currency if price else None,
        currency_sign=price.sign if price else None,
    )
