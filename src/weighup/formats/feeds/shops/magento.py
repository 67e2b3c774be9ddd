"""Magento's product export, in which a configurable product lists the simple ones that are its variants."""

import re
from collections.abc import Iterator
from itertools import chain

from weighup.formats.feeds.entries import HIDDEN, Entry, Log, Record, Role, bind, filled, pick
from weighup.formats.feeds.rows import Rows
from weighup.formats.feeds.stock import flagged_stock

NAME = "magento-csv"

_Records = Iterator[tuple[int | None, Record]]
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
_UNLISTED = ("not visible individually", "1")  # Magento 1 writes the number
_MACHINERY = re.compile(
    r"""(?: _.* | store_view_code | attribute_set_code | product_(?:type|websites|options_container)
    | (?:tax_class|url|meta|use_config|gift_message|custom_design|custom_layout|msrp|configurable)(?:_.*)?
    | (?:bundle|links|downloadable|additional|deferred|notify|hide_from|quantity_and|media)_.*
    | .*(?:images?|thumbnail)(?:_labels?)? | .*_(?:qty|skus|position) | .*(?:backorders|qty_inc.*)
    | (?:created|updated)_at | news?_(?:from|to)_date | is_(?:qty_decimal|decimal_divided)
    | (?:has|required|custom)_options | (?:price|sku|weight|shipment)_type | (?:map|minimal)_(?:price|enabled)
    | visibility | page_layout | display_product_options_in | manage_stock | website_id | options_container
    | status )$""",
    re.VERBOSE,
)
_PAIR = re.compile(
    r'(?:^|,)([a-z][a-z\d_]*)=("(?:[^"]|"")*"(?:\|"(?:[^"]|"")*")*|.*?)(?=,[a-z][a-z\d_]*=|$)', re.DOTALL
)


def recognises(document: object) -> bool:
    marks = ("attribute_set_code", "store_view_code", "configurable_variations", "additional_attributes")
    return isinstance(document, Rows) and (
        any(document.has("sku", mark) for mark in (*marks, "product_online"))
        or _is_stock(document)
        or {"sku", "_type"} <= {*document.headers}
    )


def _is_stock(rows: Rows) -> bool:
    return rows.has("source_code", "sku", "quantity") and len(rows.headers) <= 4


def read(rows: Rows, log: Log) -> Iterator[Entry]:
    if _is_stock(rows):
        return _sources(rows, log)
    is_old = "_type" in rows.headers
    bound = bind(_NAMES, [*rows.headers, *["categories", "product_online"] * is_old], log)
    own = [one for one in rows.headers if one not in bound.values() and not _MACHINERY.match(one.lower())]
    log.columns |= {"additional_attributes": "specs", "configurable_variations": "option"}
    return _products(_as_version_2(rows.records) if is_old else rows.records, bound, own)


def _sources(rows: Rows, log: Log) -> Iterator[Entry]:
    """The stock of each warehouse, whose status 0 means that none of it is for sale."""
    bound = bind({"sku": "sku", "quantity": "quantity", "stock": "status"}, rows.headers, log)
    for line, record in rows.records:
        cells = pick(record, bound)
        count = "0" if cells.get("stock") == "0" else re.sub(r"\.0+$", "", cells.get("quantity", ""))
        key = cells.get("sku", "")
        yield Entry(line, key, filled({"sku": key, "quantity": count}), {}, role="count")


def _as_version_2(records: _Records) -> _Records:
    """Magento 1 goes on about a product in rows without a SKU: its categories, variants and translations."""
    runs: list[tuple[int | None, Record]] = []
    for line, record in chain(records, [(None, {"sku": "the end"})]):
        if record["sku"] and runs:
            rows = [one for _, one in runs]
            children: dict[str, str] = {}
            for one in rows:
                if sku := one.get("_super_products_sku"):
                    option = f",{one.get('_super_attribute_code')}={one.get('_super_attribute_option')}"
                    children[sku] = children.get(sku, f"sku={sku}") + option
            yield (
                runs[0][0],
                rows[0]
                | {
                    "product_type": rows[0]["_type"],
                    "product_online": rows[0].get("status", ""),
                    "categories": ",".join(
                        f"Root/{one['_category']}" for one in rows if one.get("_category")
                    ),
                    "configurable_variations": "|".join(children.values()),
                },
            )
            runs = []
        runs.append((line, record))


def _products(records: _Records, bound: Record, own: list[str]) -> Iterator[Entry]:
    for line, record in records:
        fields = pick(record, bound)
        if record.get("product_type") == "configurable" and fields.get("stock") == "0":
            fields["stock_of_all"] = "no"
        specs = filled({name: record[name] for name in own}) | _pairs(record.get("additional_attributes", ""))
        fields |= {field: specs.pop(name) for name, field in _AMONG_ATTRIBUTES.items() if name in specs}
        variations = [_pairs(one) for one in record.get("configurable_variations", "").split("|")]
        children = {options.pop("sku"): options for options in variations if "sku" in options}
        role: Role = "head" if children or record.get("product_type") == "configurable" else "variant"
        if not children and record.get("store_view_code", "") not in ("", "admin"):
            role = "translation"
        is_counted = record.get("product_type", "simple") not in ("configurable", "bundle", "grouped")
        key = fields.get("sku", "")
        yield Entry(line, key, _fields(fields, record, is_counted), specs, role=role, children=children)


def _pairs(text: str) -> Record:
    pairs = (
        (name, value[1:-1].replace('"|"', "|").replace('""', '"') if value.startswith('"') else value)
        for name, value in _PAIR.findall(text)
    )
    return {name: value for name, value in pairs if value and not _MACHINERY.match(name)}


def _fields(fields: Record, record: Record, is_counted: bool) -> Record:
    # The first level of every path is the store's root, which no shopper sees.
    paths = (re.split(r"(?<!\\)/", path) for path in re.split(r",(?! )", fields.get("category", "")))
    category = "\n".join(" > ".join(levels[1:]).replace("\\/", "/") for levels in paths if levels[1:])
    is_managed = record.get("manage_stock") != "0" or record.get("use_config_manage_stock") == "1"
    count = re.sub(r"\.0+$", "", fields.get("quantity", "")) if is_counted and is_managed else ""
    stock = flagged_stock(fields.get("stock"), count, record.get("allow_backorders") in ("1", "2"))
    summary = fields.pop("summary", None)
    return filled(
        {
            **fields,
            "description": fields.get("description") or summary,
            "category": category,
            "status": "draft" if fields.get("status") in ("0", "2") else fields.get("status"),
            HIDDEN: "yes" if record.get("visibility", "").lower() in _UNLISTED else None,
            "stock": stock,
            "quantity": count,
        }
    )
