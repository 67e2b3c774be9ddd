"""Yandex Market's YML, with the dialects of Rozetka and Prom."""

from collections.abc import Iterator, Mapping

from weighup.formats.feeds.entries import Entry, Log, Record, filled
from weighup.formats.feeds.markup import Element, Markup, name_of, text_of, texts_of
from weighup.values.numbers import unambiguous
from weighup.values.text import Exact

NAME = "yandex-yml"

_FIELDS = {
    "name": "name",
    "name_ua": "name",
    "description": "description",
    "description_ua": "description",
    "vendor": "brand",
    "vendorCode": "mpn",
    "article": "sku",
    "shop-sku": "sku",
    "barcode": "gtin",
    "url": "url",
    "picture": "image",
    "price": "price",
    "oldprice": "former_price",
    "price_old": "former_price",
    "old_price": "former_price",
    "price_promo": "sale_price",
    "promo_price": "sale_price",
    "ISBN": "gtin",
    "purchase_price": "cost",
    "currencyId": "currency",
    "count": "quantity",
    "stock_quantity": "quantity",
    "quantity_in_stock": "quantity",
    "quantity": "quantity",
    "keywords": "tags",
}
_SPECS = ("model", "country_of_origin", "country", "author", "publisher", "year", "age")
# Typed on a Russian keyboard, "available" may begin with a Cyrillic letter that looks the same.
_LATIN = str.maketrans("аеорсх", "aeopcx")


def recognises(document: object) -> bool:
    if not isinstance(document, Markup):
        return False
    return document.root == "yml_catalog" or (
        document.root == "shop" and "<SHOPITEM" not in document.text.head
    )


def read(document: Markup, log: Log) -> Iterator[Entry]:
    log.dated = document.attributes.get("date")
    categories: dict[str, tuple[str, str]] = {}
    for line, element in document.elements("category", "offer", "item"):
        if name_of(element) == "category":
            categories[element.get("id", "")] = text_of(element), element.get("parentId", "")
        else:
            yield _offer(line, element, categories, log)


def _offer(line: int, offer: Element, categories: Mapping[str, tuple[str, str]], log: Log) -> Entry:
    texts = texts_of(offer)
    marks = {str(name).translate(_LATIN): str(value).strip() for name, value in offer.attrib.items()}
    log.columns |= {name: _FIELDS[name] for name in texts if name in _FIELDS}
    log.columns |= {"available": "stock"} if "available" in marks or "available" in texts else {}
    fields = {field: texts[name] for name, field in reversed(_FIELDS.items()) if texts.get(name)}
    fields.setdefault(
        "name", " ".join(filter(None, map(texts.get, ("typePrefix", "vendor", "model", "artist", "title"))))
    )
    fields["category"] = _path(texts.get("categoryId", ""), categories)
    # Prom leaves it empty for "no".
    fields["stock"] = (marks["available"] or "false") if "available" in marks else texts.get("available", "")
    if counts := [
        text for one in offer.iterfind("{*}outlets/*") if (text := one.get("instock", "")).isdecimal()
    ]:
        fields.setdefault("quantity", str(sum(int(text[:9]) for text in counts)))
    if "price" in fields and texts.get("discount", "").strip("0.%"):
        log.warn("price_unread.discount", line=line, text=texts["discount"][:20])
    if "true" in (texts.get("disabled"), texts.get("archived")):
        fields["status"] = "draft"
    return Entry(
        line,
        marks.get("id", ""),
        filled(fields),
        _specs(offer, texts),
        parent=marks.get("group_id", "") if marks.get("group_id") != "0" else "",
    )


def _specs(offer: Element, texts: Record) -> Record:
    specs: Record = {}
    for param in offer.iterfind("{*}param"):
        name, unit = param.get("name", "").strip(), param.get("unit", "")
        first = param.find("{*}value")  # of one for each language
        if value := " ".join("".join(map(str, (param if first is None else first).itertext())).split()):
            value = value if value.endswith(unit) else f"{value} {unit}"
            specs[name] = f"{specs[name]}\n{value}" if name in specs else value
    # The format fixes these units, and its decimal mark.
    if weight := texts.get("weight", "").replace(",", "."):
        specs["weight"] = weight if weight[-1].isalpha() else unambiguous(Exact(weight)) + " kg"
    if sides := texts.get("dimensions"):
        specs["dimensions"] = f"{sides.replace('/', ' x ')} cm"
    if texts.get("adult") == "true":
        specs["adult"] = "yes"
    return filled(specs | {name: texts.get(name, "") for name in _SPECS})


def _path(key: str, categories: Mapping[str, tuple[str, str]]) -> str:
    levels: list[str] = []
    while key in categories and len(levels) < 12:
        name, key = categories[key]
        levels.insert(0, name)
    return " > ".join(dict.fromkeys(levels))
