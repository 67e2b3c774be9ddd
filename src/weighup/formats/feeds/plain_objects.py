"""Objects of no known format, flattened into the rows of a plain table."""

import re
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from weighup.errors import BadInput
from weighup.formats.feeds.column_names import field_names
from weighup.formats.feeds.entries import Log, Record, filled
from weighup.formats.feeds.objects import Item, members
from weighup.formats.feeds.rows import Rows, sampled, untyped
from weighup.formats.records import flatten
from weighup.values.text import name_key

_OF_PRICE = re.compile("(?i)price(?!.?currency)|sale")
NESTED_IN = "parent-id"
_LISTS = ("category", "tags", "image", "brand")


def rows_of_objects(items: Iterator[Item], log: Log) -> Rows:
    rows = sampled((), (one for line, item in items for one in _rows(line, item, log)))
    return replace(rows, headers=[*dict.fromkeys(name for record in rows.sample for name in record)])


def _rows(line: int | None, item: dict[str, Any], log: Log) -> list[tuple[int | None, Record]]:
    try:
        return [(line, record) for record in _flattened(item, log.file)]
    except BadInput:
        log.damage("row_unread.nested", line=line)
        return []


def _flattened(item: dict[str, Any], file: str) -> Iterator[Record]:
    """A product with a list of variants becomes a row for each, as a table would have it."""
    variants = item.get("variants")
    is_nested = isinstance(variants, list) and variants and all(isinstance(one, dict) for one in variants)
    own = {key: _listed(key, value) for key, value in item.items() if not (is_nested and key == "variants")}
    if offers := members(own, "offers"):  # schema.org's
        own["offers"] = offers[0]
    record = untyped(flatten({key: value for key, value in own.items() if key[:1] != "@"}, file))
    if not (is_nested and isinstance(variants, list)):
        yield record
        return
    parent = record.get("id") or record.get("sku") or record.get("name") or record.get("title", "")
    shared = {name: text for name, text in record.items() if name not in ("id", "sku")}
    for variant in variants:
        options = variant.get("options") if isinstance(variant.get("options"), dict) else None
        cells = untyped(
            flatten({**variant, "options": None, **(options or {})} if options else variant, file)
        )
        cells["variant"] = cells.pop("name", "") or cells.pop("title", "")
        is_priced = any("price" in name.lower() and text for name, text in cells.items())
        inherited = {
            name: text for name, text in shared.items() if not (is_priced and _OF_PRICE.search(name))
        }
        yield inherited | filled(cells) | {NESTED_IN: parent}


def _listed(key: str, value: Any) -> Any:
    """Categories, tags, images and brands, as a list of text or of objects, become lines."""
    if not isinstance(value, list | dict) or field_names().get(name_key(key), ("",))[0] not in _LISTS:
        return value
    names = [
        next((one[name] for name in ("src", "url", "name", "title") if name in one), None)
        if isinstance(one, dict)
        else one
        for one in (value if isinstance(value, list) else [value])
    ]
    is_path = (
        "path" in key.lower()
        or "crumb" in key
        or (key == "category" and isinstance(value, list) and all(isinstance(one, dict) for one in value))
    )
    return (" > " if is_path else "\n").join(one for one in names if isinstance(one, str))
