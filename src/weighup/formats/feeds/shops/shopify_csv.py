"""Shopify's product export, in the old and the new layout, and its inventory export."""

import re
from collections.abc import Iterator

from weighup.formats.feeds.entries import Entry, Log, Record, bind, filled, pick
from weighup.formats.feeds.rows import Rows

NAME = "shopify-csv"

_PRODUCT = {
    "name": "Title",
    "description": "Body (HTML), Description",
    "brand": "Vendor",
    "category": "Product Category, Standardized Product Type",
    "type": "Type, Custom Product Type",
    "tags": "Tags",
    "published": "Published, Published on online store",
    "status": "Status",
    "image": "Image Src, Product image URL",
}
_VARIANT = {
    "sku": "Variant SKU, SKU",
    "gtin": "Variant Barcode, Barcode",
    "mpn": "Google Shopping / MPN, Google Shopping / Manufacturer part number (MPN)",
    "price": "Variant Price, Price",
    "former_price": "Variant Compare At Price, Compare-at price",
    "cost": "Cost per item",
    "image": "Variant Image, Variant image URL",
    "quantity": """Variant Inventory Qty, Inventory quantity, Available (not editable), Available,
        On hand (current), On hand""",
    "tracker": "Variant Inventory Tracker, Inventory tracker",
    "policy": "Variant Inventory Policy, Continue selling when out of stock",
    "weight": "Variant Grams, Weight value (grams)",
}
_SPEC = re.compile(
    r"(.+) \((?:product|variant)\.metafields\.(?!shopify--|mm-google).*"
    r"|Google Shopping / (Gender|Age Group|Condition)",
    re.IGNORECASE,
)


def recognises(document: object) -> bool:
    return isinstance(document, Rows) and (
        document.has("URL handle")
        or any(
            document.has("Handle", name)
            for name in ("Option1 Value", "Variant Price", "Variant SKU", "Body (HTML)")
        )
    )


def variant_entry(line: int | None, handle: str, options: Record, fields: Record) -> Entry:
    """A variant is its handle and its options. SKUs repeat, and are often missing."""
    options = {name: value for name, value in options.items() if value != "Default Title"}
    grams = fields.pop("weight", "")
    count = fields.get("quantity", "")
    is_tracked = fields.pop("tracker", "shopify") not in ("", "not tracked")
    sells_on = fields.pop("policy", "").lower() in ("continue", "true")
    if count and not count.strip("'0.")[:1].isdigit():  # none, or fewer than none
        if not is_tracked:
            del fields["quantity"]
        elif sells_on:
            fields["stock"] = "backorder"
    specs = {"Weight": f"{grams} g"} if grams.strip("0.") else {}
    return Entry(line, "/".join([handle, *options.values()]), fields, specs, options, handle)


def read(rows: Rows, log: Log) -> Iterator[Entry]:
    handle = bind({"parent": "Handle, URL handle"}, rows.headers, log)["parent"]
    product, variant = bind(_PRODUCT, rows.headers, log), bind(_VARIANT, rows.headers, log)
    names = bind({f"Option{n}": f"Option{n} Name" for n in "123"}, rows.headers, log)
    values = bind({f"Option{n}": f"Option{n} Value" for n in "123"}, rows.headers, log)
    log.columns |= dict.fromkeys([*names.values(), *values.values()], "option")
    specs = {found[1] or found[2]: header for header in rows.headers if (found := _SPEC.fullmatch(header))}
    shown = {"type": "category", "published": "status", "weight": "=Weight"}
    log.columns |= {header: shown[name] for name, header in (product | variant).items() if name in shown}
    log.columns |= {header: f"={name}" for name, header in specs.items()}
    if "price" not in variant and (
        "COO" in rows.headers[:-1] or (rows.has("Location") and "quantity" in variant)
    ):
        return _inventory(rows, handle, values, variant.get("quantity"), log)

    def entries() -> Iterator[Entry]:
        last = None
        for line, record in rows.records:
            if not (key := record[handle] or (None if record.get(product.get("name", "")) else last)):
                log.damage("row_unread.id", line=line)
                continue
            fields, options = pick(record, variant), pick(record, values)
            if key != last or record.get(product.get("name", "")):
                yield Entry(
                    line,
                    key,
                    _head(pick(record, product)),
                    pick(record, specs),
                    pick(record, names),
                    role="head",
                )
            if options or {"price", "sku", "quantity"} & fields.keys():  # else it only adds an image
                fields |= {"tracker": record[variant["tracker"]]} if "tracker" in variant else {}
                yield variant_entry(line, key, options, fields)
            last = key

    return entries()


def _head(fields: Record) -> Record:
    paths = [fields.get("category"), fields.pop("type", None)]
    fields["category"] = "\n".join(path for path in paths if path and path != "Uncategorized")
    published = fields.pop("published", "").lower()
    if published in ("false", "0", "no", "falsch", "ложь", "faux"):
        fields["status"] = "draft"
    elif published:
        fields.setdefault("status", "active")
    return filled(fields)


def _inventory(rows: Rows, handle: str, values: Record, quantity: str | None, log: Log) -> Iterator[Entry]:
    """It has a row for each location, or else a column, and says "not stocked" where there is none."""
    places = [quantity] if quantity else rows.headers[rows.headers.index("COO") + 1 :]
    log.columns = (
        {handle: "parent"} | dict.fromkeys(values.values(), "option") | dict.fromkeys(places, "quantity")
    )
    for line, record in rows.records:
        counts = [int(text) for place in places if re.fullmatch(r"-?\d{1,9}", text := record[place])]
        entry = variant_entry(line, record[handle], pick(record, values), {})
        yield entry._replace(fields={"quantity": str(sum(counts))} if counts else {}, role="count")
