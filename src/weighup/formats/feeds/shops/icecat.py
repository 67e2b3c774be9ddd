"""Icecat's data sheets. They describe a product, and have neither price nor stock."""

from collections.abc import Iterator

from weighup.errors import BadInput
from weighup.formats.feeds.entries import Entry, Log, Record, filled
from weighup.formats.feeds.markup import Element, Markup

NAME = "icecat-xml"


def recognises(document: object) -> bool:
    return isinstance(document, Markup) and document.root == "icecat-interface"


def read(document: Markup, log: Log) -> Iterator[Entry]:
    # The products within a product are only related to it.
    for line, product in document.elements("Product", nested=True):
        if reason := product.get("ErrorMessage"):
            raise BadInput("unknown_feed.error", file=log.file, reason=reason[:200])
        prose = _at(product, "ProductDescription", "LongDesc") or product.findtext(
            "SummaryDescription/LongSummaryDescription"
        )
        fields = {
            "name": product.get("Title") or product.get("Name"),
            "brand": _at(product, "Supplier", "Name"),
            "category": _at(product, "Category/Name", "Value"),
            "description": (prose or "").replace("\\n", "\n"),
            "mpn": product.get("Prod_id"),
            "gtin": _at(product, "EANCode", "EAN"),
            "image": product.get("HighPic"),
        }
        yield Entry(line, product.get("ID", ""), filled(fields), _specs(product))


def _specs(product: Element) -> Record:
    """As presented, with their units. A name that two groups share is told apart by its group."""
    groups = {
        group.get("ID"): _at(group, "FeatureGroup/Name", "Value")
        for group in product.iterfind("CategoryFeatureGroup")
    }
    specs: Record = {}
    for feature in product.iterfind("ProductFeature"):
        name = _at(feature, "Feature/Name", "Value")
        if name in specs:
            name = f"{groups.get(feature.get('CategoryFeatureGroup_ID'), '')} {name}".strip()
        specs.setdefault(
            name, (feature.get("Presentation_Value") or feature.get("Value", "")).replace("\\n", "\n")
        )
    return filled(
        specs | {"Other GTINs": " ".join(one.get("EAN", "") for one in product.findall("EANCode")[1:])}
    )


def _at(element: Element, path: str, attribute: str) -> str:
    return next((text for found in element.iterfind(path) if (text := found.get(attribute))), "")
