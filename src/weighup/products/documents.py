"""A product as the index sees it: one document for each variant, with all that it inherits."""

import re
import struct
from collections.abc import Iterator, Sequence
from functools import lru_cache
from hashlib import blake2s
from typing import Any, NamedTuple

from weighup import data
from weighup.products import terms
from weighup.products.catalog import CatalogProduct, StoredSpec, Variant, digits_of, gtin_key
from weighup.values.text import fold

# An index of another version is rebuilt. Raise it with any change to the documents or their terms.
VERSION = 4

# `thing` is the name without "for iPhone 6" or "with Case", and `noun` the last word of that.
PHRASED = ("name", "thing", "brand", "category", "specs", "description")
LISTED = ("noun", "words", "codes")
WHOLE = ("exact", "labels")

_DESCRIPTION = 5000
_LABEL = 600
_ASIDE = re.compile(rf"\s(?:{'|'.join(data.items(data.load('search')['asides']))})\s", re.IGNORECASE)
_PARTS = re.compile(r"\s[-–—|]\s|, |[(\[:]")
# The letters of a model code are no word: a "Drain Pump WD19X25461" is a pump.
_CODE = re.compile(r"(?<![\w-])(?=[a-zA-Z-]{0,8}\d)(?![\w-]*[^\W\d_]{5})[a-zA-Z\d-]+(?![\w-])")
_TRAILING = frozenset(map(terms.stem, data.items(data.load("search")["trailing"])))
_SEVERAL = re.compile(r"\s*[|\n]\s*")


class _Indexed(NamedTuple):
    terms: str
    words: str
    codes: str
    labels: tuple[str, ...]
    figure: tuple[str, int] | None


@lru_cache(maxsize=8192)
def figure_key(attribute: str, unit: str | None) -> str:
    """A weight in grams and a weight of no known unit must never meet in one filter."""
    return "k" + blake2s(f"{attribute} {unit}".encode(), digest_size=6).hexdigest()


def usual_figures() -> list[str]:
    """The keys of the attributes that weighup ships with."""
    from weighup.products.attributes import built_in

    figured = [one for one in built_in().attributes.values() if one.kind not in ("text", "price")]
    units = ("L" if one.kind == "box" else one.unit and one.unit.symbol for one in figured)
    return [
        "price",
        "quantity",
        *(figure_key(one.name, unit) for one, unit in zip(figured, units, strict=True)),
    ]


def rung(value: float) -> int:
    """A whole number that orders as the value does, to 12 digits.

    tantivy types a column by the values that it holds, and fails on bounds of another type.

    >>> rung(-1.5) < rung(0) < rung(0.1 + 0.2) == rung(0.3) < rung(7), value_at(rung(283.495))
    (True, 283.495)
    """
    step = (int.from_bytes(struct.pack(">d", abs(value))) + 2048) >> 12
    return -step if value < 0 else step


def value_at(step: int) -> float:
    value = float(f"{struct.unpack('>d', (abs(step) << 12).to_bytes(8))[0]:.11g}")
    return -value if step < 0 else value


def label(name: str, value: str = "") -> str:
    """The name of a spec begins with a dot, so that a spec called "status" is not the status."""
    return f"{name}\x1f{value[:_LABEL]}"


def label_value(term: str) -> str:
    return term.partition("\x1f")[2]


def exact_keys(code: str) -> set[str]:
    """An identifier as written, and under ~ in the form that its other spellings share."""
    folded = code.lower() if code.isascii() else fold(code)
    loose = folded if folded.isalnum() else "".join(filter(str.isalnum, folded))
    loose = gtin_key(loose) or loose
    return {folded[:200], f"~{loose[:200]}"}


def documents(product: CatalogProduct, now: int) -> Iterator[dict[str, Any]]:
    """In the order that a shopper would be shown them, which is how the index breaks ties."""
    categories = " ".join(product.categories)
    description = product.description[:_DESCRIPTION]
    tags, thing = " ".join(product.tags), _ASIDE.split(product.name, 1)[0]
    shared = list(map(_indexed, product.specs))
    texts = {
        "name": terms.terms(product.name),
        "thing": terms.terms(thing),
        "noun": _nouns(thing),
        "brand": terms.terms(product.brand or ""),
        "category": terms.terms(categories),
        "description": terms.terms(description),
    }
    words = terms.words(f"{product.name} {product.brand or ''} {categories} {tags} {description}")
    labels = [
        label("feed", product.feed),
        *([label("brand", product.brand)] if product.brand else ()),
        *(label("category", level) for path in product.categories for level in path.split(" > ")),
        *(label("leaf", path.rpartition(" > ")[2]) for path in product.categories),
        *(label("tag", tag) for tag in product.tags),
        *([label("variants", "several")] if product.variants[1:] else ()),
    ]
    places = {variant.id: place for place, variant in enumerate(product.variants)}
    for variant in product.offered(now):
        specs = shared + list(map(_indexed, variant.specs))
        identifiers = {*variant.codes, product.id, product.alias or product.id}
        own, is_draft = variant.name or "", variant.status == "draft"
        figures = dict(one.figure for one in reversed(specs) if one.figure)
        yield texts | {
            "place": places[variant.id],
            "specs": " ".join(
                [*(one.terms for one in specs), terms.terms(f"{tags} {own} {variant.mpn or ''}")]
            ),
            # No shopper's typo may be corrected to the name of something unannounced.
            "words": "" if is_draft else " ".join([words, terms.words(own), *(one.words for one in specs)]),
            "codes": " ".join(
                [
                    terms.codes(f"{product.name} {own} {variant.mpn or ''} {variant.sku or ''}"),
                    *(one.codes for one in specs),
                ]
            ),
            "exact": [key for code in identifiers for key in exact_keys(code)],
            "labels": [*labels, *_labels(variant, now), *(term for one in specs for term in one.labels)],
            "figures": figures | _figures(variant, now),
        }


def kinds_of(product: CatalogProduct) -> set[str]:
    """What its name and its categories say that it is."""
    leaves = (path.rpartition(" > ")[2] for path in product.categories)
    return {noun for text in (_ASIDE.split(product.name, 1)[0], *leaves) for noun in _nouns(text).split()}


def _nouns(thing: str) -> str:
    """A "Coffee Maker, 12 Cup" is a maker or a cup, and a "Coffee Maker Filter" only a filter."""
    parts = _PARTS.split(_CODE.sub("", thing), 3)[:3]
    return " ".join([last_noun(terms.terms(part).split()) for part in parts])


def last_noun(stems: Sequence[str]) -> str:
    return next((one for one in reversed(stems) if one[1:] and one.isalpha() and one not in _TRAILING), "")


@lru_cache(maxsize=50_000)
def _indexed(spec: StoredSpec) -> _Indexed:
    column, raw = spec.column, spec.raw[:_LABEL]
    figure = None if spec.value is None else (figure_key(column.attribute, column.unit), rung(spec.value))
    # "Waterproof: yes" is found by its name, and "Waterproof: no" by nothing.
    text = (column.name if spec.value else "") if column.kind == "flag" else raw
    if column.kind == "measure" and column.written and not any(map(str.isalpha, raw)):
        text += f" {column.written}"
    if column.is_worded:
        labels = tuple(label(f".{column.attribute}", value) for value in _SEVERAL.split(raw) if value)
        labels += (label("has", column.attribute),)
        return _Indexed(terms.terms(text), terms.words(text), terms.codes(text), labels, figure)
    stems = terms.terms(text)
    # Only `~` looks at these, for the "SSD" of "256 GB SSD".
    is_wordy = column.kind != "flag" and sum(map(str.isalpha, {*stems.split()} - {"x"})) > 1
    labels = (label(f"~{column.attribute}", raw),) if is_wordy else ()
    return _Indexed(stems, terms.words(text), "", labels, figure)


def _labels(variant: Variant, now: int) -> Iterator[str]:
    yield label("status", variant.status)
    yield label("stock", variant.stock.state or "unknown")
    if variant.pricing.regular or variant.pricing.sale:
        yield label("currency", variant.pricing.currency or "")
    if variant.pricing.was(now):
        yield label("price", "reduced")


def _figures(variant: Variant, now: int) -> dict[str, int]:
    figures, price = {}, variant.pricing.due(now)
    if price is not None:
        figures["price"] = rung(price / 10 ** digits_of(variant.pricing.currency))
    if variant.stock.quantity is not None or variant.stock.state == "out_of_stock":
        figures["quantity"] = rung(variant.stock.quantity or 0)
    return figures
