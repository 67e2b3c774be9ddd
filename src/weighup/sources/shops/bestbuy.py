"""Best Buy's Products API."""

import re
from collections.abc import Iterator, Sequence
from decimal import Decimal
from functools import partial
from itertools import count
from typing import Any
from urllib.parse import quote

from weighup.formats.offer_cells import condition
from weighup.products.offers import Identity, Offer, Shipping
from weighup.sources.shops.replies import at, figure, gone, listed, stock, text, unpriced
from weighup.sources.shops.visit import Found, Hit, Visit
from weighup.values.money import Money

_PAUSE = 0.25  # seconds; over five requests in one are answered with 403
_SHOWN = (
    "sku,name,manufacturer,upc,modelNumber,color,salePrice,priceRestriction,"
    "onlineAvailability,condition,shippingCost,freeShipping"
)


def search(visit: Visit, words: str) -> Iterator[Sequence[Hit]]:
    # The filter is part of the path, where a bracket or an ampersand in a word would be taken for its own.
    terms = "&".join(f"search={quote(one)}" for one in re.findall(r"\w[\w.-]*", words)[:12])
    for page in count(1):
        products, pages = _products(visit, terms, page)
        yield [Hit(text(one, "sku"), text(one, "name"), partial(_read, product=one)) for one in products]
        if page >= pages:
            return


def _products(visit: Visit, where: str, page: int = 1) -> tuple[list[dict[str, Any]], Decimal]:
    source = visit.source
    params = {
        "format": "json",
        "show": _SHOWN,
        "pageSize": 50,
        "page": page,
        "apiKey": visit.access.keys["bestbuy"],
    }
    reply = visit.session.call(
        "GET", f"{source.address}/v1/products({where})", source.name, pause=_PAUSE, params=params
    )
    found = reply.checked(is_keyed=True).json()
    return listed(reply, found, "products"), figure(found, "totalPages") or Decimal(0)


def _read(visit: Visit, product: Any) -> list[Found]:
    return [Found(_offer(visit, product), visit.source, partial(_again, sku=text(product, "sku")))]


def _again(visit: Visit, sku: str) -> Offer:
    for product in _products(visit, f"sku={quote(sku, safe='')}")[0]:
        if text(product, "sku") == sku:
            return _offer(visit, product)
    raise gone(visit.source.name)


def _offer(visit: Visit, product: Any) -> Offer:
    if not (amount := figure(product, "salePrice")):
        raise unpriced(visit.source.name)
    cost = Decimal(0) if at(product, "freeShipping") is True else figure(product, "shippingCost")
    sku, color = quote(text(product, "sku"), safe=""), text(product, "color")
    brand, gtin, mpn = (text(product, key) or None for key in ("manufacturer", "upc", "modelNumber"))
    return visit.offer(
        "Best Buy",
        text(product, "name"),
        Money(amount, "USD"),
        # Its own link is a click counter that is made from the key.
        f"https://www.bestbuy.com/site/{sku}.p?skuId={sku}",
        identity=Identity(brand, gtin, mpn, (("Color", color),) if color else ()),
        condition=condition(text(product, "condition")),
        stock_state=stock(product, "onlineAvailability"),
        shipping=None if cost is None else Shipping(Money(cost, "USD")),
        # The true price of such a product is shown only in the cart.
        price_unsure=bool(text(product, "priceRestriction")),
    )
