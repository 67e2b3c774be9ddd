"""Products as Shopify's APIs and a storefront's /products.json give them."""

from collections.abc import Iterator
from typing import Any

from weighup.formats.feeds.entries import Entry, Log, filled
from weighup.formats.feeds.objects import Objects, members, text_at
from weighup.formats.feeds.shops.shopify_csv import variant_entry
from weighup.values.text import snake_case

NAME = "shopify-json"

_PRODUCT = {
    "name": "title",
    "description": "body_html",
    "brand": "vendor",
    "category": "product_type",
    "status": "status",
    "alias": "id",
}
_VARIANT = {
    "sku": "sku",
    "gtin": "barcode",
    "alias": "id",
    "price": "price",
    "former_price": "compare_at_price",
    "currency": "price_currency",
    "quantity": "inventory_quantity",
    "stock": "available",
    "policy": "inventory_policy",
    "weight": "grams",
}


def recognises(document: object) -> bool:
    if not isinstance(document, Objects):
        return False
    variants = members(_as_rest(document.first), "variants")
    return bool(variants) and ("option1" in variants[0] or {"handle", "body_html"} <= document.first.keys())


def read(objects: Objects, log: Log) -> Iterator[Entry]:
    log.columns |= {"handle": "id"} | {
        key: field for field, key in (_PRODUCT | _VARIANT).items() if key != "id"
    }
    for line, item in objects.items:
        product = _as_rest(item)
        if not (handle := text_at(product, "handle") or text_at(product, "id")):
            log.damage("row_unread.id", line=line)
            continue
        fields = {field: text_at(product, key) for field, key in _PRODUCT.items()}
        fields["tags"] = text_at(product, "tags")
        fields["image"] = next((text_at(image, "src") for image in members(product, "images")), "")
        if "published_at" in product and not product["published_at"]:
            fields["status"] = "draft"
        names = {f"Option{n}": text_at(one, "name") for n, one in enumerate(members(product, "options"), 1)}
        yield Entry(line, handle, filled(fields), {}, filled(names), role="head")
        # Only the /products/HANDLE.js of a theme has a price of its own, and it counts in hundredths.
        in_cents = "price_min" in product
        for variant in members(product, "variants"):
            yield _variant(line, handle, variant, in_cents)


def _as_rest(product: dict[str, Any]) -> dict[str, Any]:
    """A product of the GraphQL APIs, in the shape that the others share."""
    listed = product.get("variants")
    if not isinstance(listed, dict):
        return product
    nodes = members(listed, "nodes") or [
        node for edge in members(listed, "edges") for node in members(edge, "node")
    ]
    variants = [{snake_case(key): value for key, value in node.items()} for node in nodes]
    for variant in variants:
        for key in ("price", "compare_at_price"):
            for money in members(variant, key):
                variant |= {key: money.get("amount"), "price_currency": money.get("currencyCode")}
        chosen = members(variant, "selected_options")
        variant |= {"option1": None, "available": variant.get("available_for_sale")}
        variant |= {f"option{n}": one.get("value") for n, one in enumerate(chosen, 1)}
    return {snake_case(key): value for key, value in product.items()} | {
        "body_html": product.get("descriptionHtml") or product.get("description"),
        "options": members(variants[0], "selected_options") if variants else [],
        "variants": variants,
    }


def _variant(line: int | None, handle: str, variant: dict[str, Any], in_cents: bool) -> Entry:
    fields = filled({field: text_at(variant, key) for field, key in _VARIANT.items()})
    if in_cents:
        cents = {name: fields[name].zfill(3) for name in ("price", "former_price") if name in fields}
        fields |= {name: f"{text[:-2]}.{text[-2:]}" for name, text in cents.items()}
    if "inventory_management" in variant:
        fields["tracker"] = text_at(variant, "inventory_management")
    for image in members(variant, "featured_image"):
        fields |= filled({"image": text_at(image, "src")})
    options = filled({f"Option{n}": text_at(variant, f"option{n}") for n in "123"})
    return variant_entry(line, handle, options or filled({"Option1": text_at(variant, "title")}), fields)
