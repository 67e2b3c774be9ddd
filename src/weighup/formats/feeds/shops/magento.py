"""Magento 2's product export, in which a configurable product lists the simple ones that are its variants."""

import re
from collections.abc import Iterator

from weighup.formats.feeds.entries import Entry, Log, Record, Role, bind, filled, pick
from weighup.formats.feeds.rows import Rows

NAME = "magento-csv"

_NAMES = {
    "sku": "sku",
    "name": "name",
    "description": "description",
    "summary": "short_description",
    "category": "categories",
    "brand": "manufacturer, brand",
    "gtin": "gtin, ean, upc, barcode",
    "mpn": "mpn",
    "image": "base_image",
    "status": "product_online",
    "regular_price": "price",
    "sale_price": "special_price",
    "sale_from": "special_price_from_date, special_from_date",
    "sale_until": "special_price_to_date, special_to_date",
    "cost": "cost",
    "quantity": "qty",
    "stock": "is_in_stock",
}
_AMONG_ATTRIBUTES = {
    "manufacturer": "brand",
    "brand": "brand",
    "gtin": "gtin",
    "ean": "gtin",
    "upc": "gtin",
    "mpn": "mpn",
    "cost": "cost",
}
_MACHINERY = re.compile(
    r"store_view|attribute_set|product_(?:type|websites|options)|tax_class|visibility|url_|meta_|.*images?(?:_labels?)?$"
    r"|(?:created|updated)_at|news?_(?:from|to)|display_|map_|msrp_|gift_|custom_|page_layout|use_config|.*_qty$|is_"
    r"|.*backorders|notify_|manage_stock|.*qty_inc|website_id|configurable_|bundle_|.*_skus$|.*_position$|hide_from"
    r"|additional_|has_options|required_options|downloadable_|links_|deferred_|quantity_and|options_container|.*_type$"
)
_PAIR = re.compile(
    r'(?:^|,)([a-z][a-z\d_]*)=("(?:[^"]|"")*"(?:\|"(?:[^"]|"")*")*|.*?)(?=,[a-z][a-z\d_]*=|$)', re.DOTALL
)


def recognises(document: object) -> bool:
    marks = (
        "attribute_set_code",
        "store_view_code",
        "configurable_variations",
        "additional_attributes",
        "product_online",
    )
    return isinstance(document, Rows) and any(document.has("sku", mark) for mark in marks)


def read(rows: Rows, log: Log) -> Iterator[Entry]:
    bound = bind(_NAMES, rows.headers, log)
    own = [one for one in rows.headers if one not in bound.values() and not _MACHINERY.match(one.lower())]
    log.columns |= {"additional_attributes": "specs", "configurable_variations": "option"}
    for line, record in rows.records:
        fields = pick(record, bound)
        specs = filled({name: record[name] for name in own}) | _pairs(record.get("additional_attributes", ""))
        fields |= {field: specs.pop(name) for name, field in _AMONG_ATTRIBUTES.items() if name in specs}
        variations = [_pairs(one) for one in record.get("configurable_variations", "").split("|")]
        children = {options.pop("sku"): options for options in variations if "sku" in options}
        is_head = bool(children) or record.get("product_type") == "configurable"
        is_translation = record.get("store_view_code", "") not in ("", "admin")
        role: Role = (
            "head"
            if is_head and children
            else "translation"
            if is_translation
            else "head"
            if is_head
            else "variant"
        )
        is_counted = record.get("product_type", "simple") not in ("configurable", "bundle", "grouped")
        yield Entry(
            line,
            fields.get("sku", ""),
            _fields(fields, record, is_counted),
            specs,
            role=role,
            children=children,
        )


def _pairs(text: str) -> Record:
    pairs = (
        (name, value[1:-1].replace('"|"', "|").replace('""', '"') if value.startswith('"') else value)
        for name, value in _PAIR.findall(text)
    )
    return {
        name: value
        for name, value in pairs
        if value
        and (name.endswith("_type") or not _MACHINERY.match(name))
        and name not in ("price_type", "sku_type", "weight_type", "shipment_type")
    }


def _fields(fields: Record, record: Record, is_counted: bool) -> Record:
    # The first level of every path is the store's root, which no shopper sees.
    paths = (re.split(r"(?<!\\)/", path) for path in re.split(r",(?! )", fields.get("category", "")))
    category = "\n".join(" > ".join(levels[1:]).replace("\\/", "/") for levels in paths if levels[1:])
    is_managed = record.get("manage_stock") != "0" or record.get("use_config_manage_stock") == "1"
    count = re.sub(r"\.0+$", "", fields.get("quantity", "")) if is_counted and is_managed else ""
    stock = {"1": "yes", "0": "no"}.get(fields.get("stock", ""), fields.get("stock"))
    if record.get("allow_backorders") in ("1", "2") and stock != "no" and re.match(r"-|0$", count):
        stock = "backorder"
    summary = fields.pop("summary", None)
    return filled(
        {
            **fields,
            "description": fields.get("description") or summary,
            "category": category,
            "status": "draft" if fields.get("status") in ("0", "2") else fields.get("status"),
            "stock": stock,
            "quantity": count,
        }
    )
