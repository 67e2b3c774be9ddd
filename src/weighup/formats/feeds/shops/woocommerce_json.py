"""Products as WooCommerce's REST API and its public Store API give them."""

from collections.abc import Iterator
from typing import Any

from weighup.formats.feeds.entries import HIDDEN, Entry, Log, Record, filled
from weighup.formats.feeds.objects import Objects, members, text_at
from weighup.values.numbers import unambiguous
from weighup.values.text import Exact

NAME = "woocommerce-json"

_FIELDS = {"name": "name", "sku": "sku", "gtin": "global_unique_id", "url": "permalink", "status": "status"}
_FIELDS |= {"quantity": "stock_quantity", "stock": "stock_status", "description": "description"}


def recognises(document: object) -> bool:
    marks = {"prices", "stock_status", "date_on_sale_to"}
    return (
        isinstance(document, Objects) and "on_sale" in document.first and not marks.isdisjoint(document.first)
    )


def read(objects: Objects, log: Log) -> Iterator[Entry]:
    log.columns |= {key: field for field, key in _FIELDS.items()} | {"id": "id", "price": "price"}
    for line, product in objects.items:
        fields = {field: text_at(product, key) for field, key in _FIELDS.items()} | _prices(product)
        fields["description"] = fields["description"] or text_at(product, "short_description")
        fields[HIDDEN] = "yes" if product.get("catalog_visibility") == "hidden" else ""
        is_on_order = product.get("is_on_backorder")
        fields["stock"] = fields["stock"] or ("backorder" if is_on_order else text_at(product, "is_in_stock"))
        for field, key in (("category", "categories"), ("tags", "tags"), ("brand", "brands")):
            fields[field] = "\n".join(text_at(one, "name") for one in members(product, key))
        fields["image"] = next((text_at(one, "src") for one in members(product, "images")), "")
        specs = {
            text_at(one, "name"): text_at(one, "options")
            or text_at(one, "option")
            or "\n".join(text_at(term, "name") for term in members(one, "terms"))
            for one in members(product, "attributes")
        }
        parent = (text_at(product, "parent_id") or text_at(product, "parent")).lstrip("0")
        yield Entry(
            line,
            text_at(product, "id"),
            filled(fields),
            filled(specs),
            None,
            parent,
            "variant" if parent else "row",
        )


def _prices(product: dict[str, Any]) -> Record:
    """`price` is what is paid now. The Store API counts it in minor units."""
    prices = next(iter(members(product, "prices")), product)
    digits = text_at(prices, "currency_minor_unit")
    places = int(digits) if digits in ("1", "2", "3") else 0
    found = {"currency": text_at(prices, "currency_code")}
    for name in ("price", "regular_price"):
        text = text_at(prices, name)
        whole = text.zfill(places + 1)
        found[name] = (
            str(unambiguous(Exact(f"{whole[:-places]}.{whole[-places:]}"))) if places and text else text
        )
    return found
