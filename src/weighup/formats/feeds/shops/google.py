"""Google Merchant Center feeds: RSS, Atom and delimited text."""

import re
from collections.abc import Iterator

from weighup.formats.feeds.entries import Entry, Log, Record, filled
from weighup.formats.feeds.markup import Element, Markup, name_of, text_of, texts_of
from weighup.formats.feeds.rows import Rows
from weighup.values.text import snake_case

NAME = "google-merchant"

_FIELDS = {
    "id": "id",
    "item_group_id": "parent",
    "title": "name",
    "description": "description",
    "summary": "description",
    "content": "description",
    "link": "url",
    "image_link": "image",
    "brand": "brand",
    "gtin": "gtin",
    "mpn": "mpn",
    "sku": "sku",
    "product_type": "category",
    "google_product_category": "category",
    "price": "regular_price",
    "sale_price": "sale_price",
    "sale_price_effective_date": "sale_dates",
    "currency": "currency",
    "availability": "stock",
    "quantity": "quantity",
    "inventory": "quantity",
    "sell_on_google_quantity": "quantity",
    "quantity_to_sell_on_facebook": "quantity",
    "cost_of_goods_sold": "cost",
    "status": "status",
    "visibility": "status",
    "ean": "gtin",
    "upc": "gtin",
    # German feeds may still use the names that Google once translated.
    "titel": "name",
    "beschreibung": "description",
    "preis": "regular_price",
    "marke": "brand",
    "verfügbarkeit": "stock",
    "produkttyp": "category",
    "product_highlight": "highlights",
    "product_detail": "details",
}
_PART = r'(?:\s*"[^"]*"|[^:,]*)'
_DETAIL = re.compile(rf"(?:^|,){_PART}:({_PART}):({_PART})")  # section:name:value
_FOR_ADVERTISING = re.compile(
    r"custom_label|ads_|adwords_|.*_link$|.*destination|identifier_exists|shipping(?!_weight)|tax|promotion_id|guid"
    r"|pub_date|updated|published|expiration|unit_pricing|installment|loyalty|.*handling_time|auto_pricing|pause|fb_"
)


def recognises(document: object) -> bool:
    if isinstance(document, Markup):
        return document.root in ("rss", "feed", "rdf")
    marks = ("image_link", "google_product_category")
    return isinstance(document, Rows) and any(
        document.has("id", "title", mark) or document.has("g:id", f"g:{mark}") for mark in marks
    )


def read(document: Markup | Rows, log: Log) -> Iterator[Entry]:
    if isinstance(document, Rows):
        names = {header: snake_case(re.sub(r"^g:|\(.*", "", header)) for header in document.headers}
        log.columns |= {header: _FIELDS.get(name, f"={name}") for header, name in names.items()}
        for line, record in document.records:
            cells = {names.get(header, header): text for header, text in record.items()}
            details = _DETAIL.findall(cells.pop("product_detail", "")[:50_000])
            yield _entry(line, cells, {name.strip(' "'): text.strip(' "') for name, text in details})
    else:
        for line, item in document.elements("entry" if document.root == "feed" else "item"):
            cells, specs = _cells(item)
            log.columns |= {name: _FIELDS[name] for name in cells if name in _FIELDS}
            yield _entry(line, cells, specs)


def _cells(item: Element) -> tuple[Record, Record]:
    cells: Record = {}
    specs: Record = {}
    for child in item:
        name = name_of(child)
        text = text_of(child) or child.get("href", "")
        if name == "product_detail":
            detail = texts_of(child)
            specs[detail.get("attribute_name", "")] = detail.get("attribute_value", "")
        elif len(child) and name not in _FIELDS:
            continue
        elif name in ("product_type", "product_highlight") and name in cells:
            cells[name] += f"\n{text}"
        elif text and (name not in cells or child.prefix):  # g:id outranks Atom's own
            cells[name] = text
    return cells, specs


def _entry(line: int | None, cells: Record, details: Record) -> Entry:
    if cells.get("google_product_category", "").isdecimal():
        del cells["google_product_category"]
    fields: Record = {}
    for name, field in _FIELDS.items():
        if cells.get(name):
            fields.setdefault(field, cells[name])
    fields["description"] = "\n".join(filter(None, [fields.get("description"), fields.pop("highlights", "")]))
    specs = {
        name: text for name, text in cells.items() if name not in _FIELDS and not _FOR_ADVERTISING.match(name)
    }
    key, parent = fields.pop("id", ""), fields.pop("parent", "")
    return Entry(
        line, key, filled(fields), filled(specs | details), parent=parent if parent.strip("0") else ""
    )
