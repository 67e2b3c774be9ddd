"""For each constraint, the fact of the product that meets it."""

import re
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from weighup.messages import say
from weighup.products.catalog import CatalogProduct, Variant
from weighup.products.documents import label, label_value
from weighup.products.query import Among, Either, Every, Node, Words, holds
from weighup.products.terms import stems
from weighup.rules.recommend.constraints import Constraint, Way
from weighup.schemas.recommend import Evidence
from weighup.values.text import shorten


def evidence_for(
    one: Constraint, product: CatalogProduct, variant: Variant, document: Mapping[str, Any]
) -> Evidence | None:
    for way in one.ways:
        if holds(way.node, document) and (value := _value(way, one.said, product, variant, document)):
            return Evidence(said=one.said, source=way.source.lstrip("."), value=shorten(value, 100))
    return None


def _value(
    way: Way, said: str, product: CatalogProduct, variant: Variant, document: Mapping[str, Any]
) -> str | None:
    if way.value:
        return say("evidence.mapped", value=way.value) if way.source[0] == "." else way.value
    if way.source in ("name", "brand", "feed"):
        return {"name": product.name, "brand": product.brand, "feed": product.feed}[way.source]
    specs = (*variant.specs, *product.specs)
    if way.source[0] == ".":
        own = [
            column.show(raw, value) if column.kind == "flag" else raw
            for column, raw, value in specs
            if column.attribute == way.source[1:]
        ]
        parts = [part.strip() for text in own[:1] for part in re.split(r"[|\n]", text)]
        if len(text := ", ".join(parts)) <= 60:
            return text
        labels = _labels(way.node, document)
        return ", ".join(labels) if labels and len(labels[0]) <= 60 else _passage(text, stems(said))
    if way.source in ("category", "tag"):
        return next(iter(_labels(way.node, document)), None)
    words = next(
        (one.terms for one in _leaves(way.node) if isinstance(one, Words) and holds(one, document)), ()
    )
    texts = (
        [product.description]
        if way.source == "description"
        else [*(raw for _, raw, _ in specs), *product.tags, variant.name or ""]
    )
    return next((_passage(text, words) for text in texts if {*words} <= {*stems(text)}), " ".join(words))


def _leaves(node: Node) -> Iterator[Node]:
    if isinstance(node, Every | Either):
        yield from (leaf for part in node.parts for leaf in _leaves(part))
    else:
        yield node


def _labels(node: Node, document: Mapping[str, Any]) -> list[str]:
    wanted = {value for one in _leaves(node) if isinstance(one, Among) for value in one.values}
    found = (one for one in document["labels"] if one in wanted and not one.startswith(label("has")))
    return [*dict.fromkeys(map(label_value, found))]


def _passage(text: str, words: Sequence[str]) -> str:
    """A few words either side."""
    parts = text.split()
    at = next((at for at, part in enumerate(parts) if words and max(words, key=len) in stems(part)), 0)
    start = max(0, at - 4)
    return "…" * bool(start) + " ".join(parts[start : at + 5]) + "…" * (at + 5 < len(parts))
