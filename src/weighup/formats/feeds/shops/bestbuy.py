"""Products as Best Buy's Products API gives them."""

from collections.abc import Iterator

from weighup.formats.feeds.entries import Entry, Log, filled
from weighup.formats.feeds.objects import Objects, members, text_at

NAME = "bestbuy-json"

_FIELDS = {
    "sku": "sku",
    "name": "name",
    "brand": "manufacturer",
    "gtin": "upc",
    "mpn": "modelNumber",
    "url": "url",
    "image": "image",
    "regular_price": "regularPrice",
    "sale_price": "salePrice",
    "stock": "onlineAvailability",
    "status": "active",
}
_SPECS = {
    "Rating": "customerReviewAverage",
    "Review count": "customerReviewCount",
    "Color": "color",
    "Condition": "condition",
    "Weight": "weight",
    "Width": "width",
    "Height": "height",
    "Depth": "depth",
}


def recognises(document: object) -> bool:
    marks = {"categoryPath", "onlineAvailability", "addToCartUrl"}
    return isinstance(document, Objects) and "sku" in document.first and not marks.isdisjoint(document.first)


def read(objects: Objects, log: Log) -> Iterator[Entry]:
    log.columns |= {key: field for field, key in _FIELDS.items()}
    for line, product in objects.items:
        fields = {field: text_at(product, key) for field, key in _FIELDS.items()}
        fields["currency"] = "USD"  # the API is that of the US shop
        prose = (text_at(product, key) for key in ("longDescription", "description", "shortDescription"))
        features = (text_at(one, "feature") for one in members(product, "features"))
        fields["description"] = "\n".join([next(filter(None, prose), ""), *features]).strip()
        levels = (text_at(one, "name") for one in members(product, "categoryPath"))
        fields["category"] = " > ".join(level for level in levels if level != "Best Buy")
        specs = filled({name: text_at(product, key) for name, key in _SPECS.items()})
        specs |= {text_at(one, "name"): text_at(one, "value") for one in members(product, "details")}
        yield Entry(line, fields["sku"], filled(fields), filled(specs))
