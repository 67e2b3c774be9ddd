"""JSON-LD, microdata and Open Graph. The first two become the same objects, with keys in lower case."""

import json
import re
from collections.abc import Iterator, Mapping
from itertools import islice
from typing import Any

from selectolax.lexbor import LexborHTMLParser
from selectolax.lexbor import LexborNode as Node

from weighup.formats.pages.claims import Claim, claimed
from weighup.formats.pages.lines import is_of_others
from weighup.formats.records import DECODER
from weighup.values.text import Exact

Thing = dict[str, Any]

_MOST_REPAIRED, _MOST_PROPERTIES = 100_000, 3000
_WRAPPING = re.compile(
    r"^\s*(?:/[/*]\s*)?(?:<!--|<!\[CDATA\[)(?:\s*\*/)?|(?:/[/*]\s*)?(?:-->|\]\]>)(?:\s*\*/)?\s*$"
)
_LOWERED = json.JSONDecoder(
    object_pairs_hook=lambda pairs: {key.lower().rpartition(":")[2]: value for key, value in pairs},
    parse_float=DECODER.parse_float,
    parse_int=Exact,
    parse_constant=lambda _: None,
    strict=False,
)


def json_ld(tree: LexborHTMLParser) -> Iterator[Any]:
    for script in tree.css('script[type*="ld+json" i]'):
        text = script.text().strip()
        text = text if text[:1] in "[{" else _WRAPPING.sub("", text)
        try:
            yield _LOWERED.decode(text)
        except (ValueError, RecursionError):
            yield _repaired(text) if re.search(r"(?i)product|offer", text) else None


def _repaired(text: str) -> Any:
    """Shops leave stray commas and quotes in it, escape it as HTML, or put several objects in a row."""
    from html import unescape

    from json_repair import repair_json

    text = unescape(text) if text.count("&quot;") > text.count('"') else text
    # Left alone, an unquoted 1.299,00 would be mended into 1.299.
    text = re.sub(r'(?i)(price"\s*:\s*)(\d[\d.]*,\d[\d.]*\d)(?=\s*[,}\n])', r'\1"\2"', text[:_MOST_REPAIRED])
    try:
        return _LOWERED.decode(str(repair_json(text, skip_json_loads=True)))
    except (ValueError, RecursionError):
        return None


def microdata(tree: LexborHTMLParser, kept: set[int]) -> list[Thing]:
    """Each item, and last the properties that belong to none. `kept` are the elements that hold the title."""
    things: dict[int, Thing] = {}
    loose: Thing = {"@type": "loose"}
    owners: dict[int, Thing | None] = {}

    def thing_at(node: Node) -> Thing:
        return things.setdefault(
            node.mem_id, {"@type": node.attrs.get("itemtype") or node.attrs.get("typeof")}
        )

    def owner_of(node: Node) -> Thing | None:
        """None among other products."""
        path, above = [], node.parent
        while above is not None and above.tag != "html" and above.mem_id not in owners:
            path.append(above)
            above = above.parent
        owner = loose if above is None else owners.get(above.mem_id, loose)
        for above in reversed(path):
            if above.mem_id not in kept and is_of_others(above):
                owner = None
            elif owner is not None and _is_scope(above):
                owner = thing_at(above)
            owners[above.mem_id] = owner
        return owner

    for node in tree.css("[itemprop], [typeof] [property]")[:_MOST_PROPERTIES]:
        names = (node.attrs.get("itemprop") or node.attrs.get("property") or "").lower().split()
        if (
            names
            and not names[0].startswith(("description", "image"))
            and (owner := owner_of(node)) is not None
        ):
            value = thing_at(node) if _is_scope(node) else _value_of(node)
            for name in names:
                owner.setdefault(name.rpartition(":")[2], []).append(value)
    return [*things.values(), loose]


def _is_scope(node: Node) -> bool:
    if not node.is_element_node:  # the document, above a property on <html>
        return False
    attributes = node.attrs
    return "itemscope" in attributes or "itemtype" in attributes or "typeof" in attributes


def _value_of(node: Node) -> str:
    attributes, tag = node.attrs, node.tag
    name = attributes.get("itemprop") or ""
    is_link = tag == "link" or (tag == "a" and name in ("url", "availability", "itemCondition"))
    stated = attributes.get("content") or attributes.get("href" if is_link else "value")
    if stated:
        return stated
    # Only its opening, since an element that was never closed holds the rest of the page.
    inner = islice(node.traverse(include_text=True), 100)
    return " ".join(filter(None, ((one.text_content or "").strip() for one in inner)))[:500]


def metas(tree: LexborHTMLParser) -> dict[str, str]:
    """The first of each name."""
    tags = (one.attributes for one in reversed(tree.css("meta[content]")))
    return {(one.get("property") or one.get("name") or "").lower(): one.get("content") or "" for one in tags}


def open_graph(meta: Mapping[str, str]) -> Claim:
    def first(*names: str) -> str | None:
        keys = (prefix + name for name in names for prefix in ("product:", "og:", "og:product:"))
        return next(filter(None, map(meta.get, keys)), None)

    return Claim(
        "open-graph",
        claimed(
            title=meta.get("og:title"),
            brand=first("brand"),
            sku=first("retailer_item_id", "retailer_part_no", "sku"),
            gtin=first("gtin", "ean", "upc", "isbn"),
            mpn=first("mfr_part_no"),
            price=first("sale_price:amount", "price:amount", "price"),
            currency=first("price:currency", "sale_price:currency"),
            stock=first("availability"),
            condition=first("condition"),
        ),
    )
