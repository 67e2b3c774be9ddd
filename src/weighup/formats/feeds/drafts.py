"""What a product's entries share, and what each variant inherits: still as text."""

import json
import re
from collections.abc import Sequence
from functools import lru_cache
from os.path import commonprefix
from typing import NamedTuple

from weighup import data
from weighup.formats.feeds.entries import HIDDEN, PRIVATE, Entry, Record
from weighup.formats.feeds.prices import PRICE_FIELDS
from weighup.formats.feeds.prose import listed_specs, one_line, plain_text
from weighup.formats.feeds.stock import status_of
from weighup.values.text import is_blank, name_key, name_words

_NAMES_FROM_PROSE = 500
_INHERITED = ("currency", "url", "image", "mpn", "cost", "margin", "stock_at")
_OF_PRICE = (*PRICE_FIELDS, "sale_from", "sale_until", "sale_dates")
_LINK = re.compile(r"""[\["' ]{0,3}(?:https?:)?//""")
_OPTIONS = {
    "color",
    "colour",
    "size",
    "material",
    "pattern",
    "farbe",
    "grosse",
    "couleur",
    "taille",
    "цвет",
    "размер",
}


class Group(NamedTuple):
    id: str
    head: Entry | None
    variants: list[Entry]

    @property
    def hidden(self) -> Entry | None:
        """The product's own entry, if that hides it from the shop's lists."""
        own = self.head or next((one for one in self.variants if one.id == self.id), None)
        return own if own and HIDDEN in own.fields else None


class Draft(NamedTuple):
    """A variant with all that it inherits, before its figures are read."""

    entry: Entry
    fields: Record
    options: Record
    specs: Record


def shared_fields(group: Group) -> Record:
    fields: Record = {}
    for entry in (*reversed(group.variants[:50]), *filter(None, [group.head])):
        fields |= entry.fields
    name = fields.get("name") or fields.get("likely_name")
    if group.variants[1:] and not (group.head and "name" in group.head.fields):
        name = (
            _common_name([entry.fields["name"] for entry in group.variants if "name" in entry.fields]) or name
        )
    fields["name"] = one_line(name or "")[:1000] or group.id
    fields["description"] = plain_text(fields.get("description", ""))
    return fields


def _common_name(names: list[str]) -> str:
    """ "Ski Jacket", of "Ski Jacket — Black, Size M" and "Ski Jacket — Red, Size L"."""
    start = commonprefix([name[:500] for name in names])  # noqa: RUF071 (these are no paths)
    if start in names or not names:
        return start
    if parted := re.match(r"(.+)(?: [-–—|/] | \(|, )", start):
        start = re.split(r" [–—|] ", parted[1])[0]
    else:
        start = re.sub(r"[\W_]*\w*$|(?i: size | размер | gr\. )\w*$", "", start, count=1)
    return start if 3 * len(start) >= min(map(len, names)) else ""


def drafts_of(group: Group, shared: Record, prose_names: set[str]) -> list[Draft]:
    head = group.head
    if head and not group.variants:
        entries, head = [head._replace(options=None)], None
    else:
        entries = group.variants
    inherited = _tidy(head.specs) if head else {}
    described = _described(shared["description"], prose_names)
    differing = _differing(entries)
    drafts, is_hidden = [], group.hidden is not None
    for entry in entries:
        fields = entry.fields | {"status": "draft"} if is_hidden else entry.fields
        options = entry.options or {}
        if head:
            names = (*_INHERITED, *(() if any(name in fields for name in PRICE_FIELDS) else _OF_PRICE))
            fields = {name: head.fields[name] for name in names if name in head.fields} | fields
            if "stock" in head.fields and "stock" not in fields and "quantity" not in fields:
                fields["stock"] = head.fields["stock"]
            if "stock_of_all" in head.fields:
                fields["stock"] = head.fields["stock_of_all"]
            if status_of(head.fields) == "draft":
                fields["status"] = "draft"
            options = {(head.options or {}).get(name, name): value for name, value in options.items()}
        specs = inherited | _tidy(entry.specs)
        for name in [*filter(_is_private, specs)]:
            fields = {PRIVATE + name: specs.pop(name)} | fields
        options = options or {name: specs[name] for name in differing if name in specs}
        if options or described:
            keys = {*map(name_key, options)}
            specs = options | {name: text for name, text in specs.items() if name_key(name) not in keys}
            keys.update(map(name_key, specs))
            specs |= {name: text for name, text in described.items() if name_key(name) not in keys}
        drafts.append(Draft(entry, fields, options, specs))
    return drafts


@lru_cache(maxsize=8192)
def _is_private(name: str) -> bool:
    pattern = data.load("feeds")["private"]["pattern"]
    return re.search(pattern, " ".join(name_words(name)), re.VERBOSE) is not None


def _tidy(specs: Record) -> Record:
    tidy = {}
    for name, text in specs.items():
        if not (name and text) or (len(text) < 20 and is_blank(text)) or ("//" in text and _LINK.match(text)):
            continue
        if "<" in text or "&" in text:
            text = plain_text(text)
        elif text[0] == "[":
            text = unlisted(text)
        tidy[name[:200]] = text
    return tidy


def unlisted(text: str, joint: str = "\n") -> str:
    """A JSON list of words in a cell."""
    try:
        value = json.loads(text) if text.startswith('["') else None
    except (ValueError, RecursionError):
        value = None
    is_words = isinstance(value, list) and all(isinstance(one, str) and one.isprintable() for one in value)
    return (joint.join(value) or text) if is_words and value else text


def _described(description: str, seen: set[str]) -> Record:
    """Prose has no end of words before a colon, so only so many become the names of specs."""
    specs = listed_specs(description)
    if len(seen) < _NAMES_FROM_PROSE:
        seen.update(specs)
    return {name: text for name, text in specs.items() if name in seen and not _is_private(name)}


def _differing(entries: Sequence[Entry]) -> list[str]:
    """Where a format names no options, they are the specs that tell the variants apart."""
    if len(entries) < 2 or any(entry.options for entry in entries):
        return []
    names = dict.fromkeys(name for entry in entries for name in entry.specs)
    differing = [name for name in names if len({entry.specs.get(name) for entry in entries}) > 1]
    usual = [name for name in differing if name_key(name) in _OPTIONS]
    tell_apart = len({tuple(map(entry.specs.get, usual)) for entry in entries}) == len(entries)
    return usual if tell_apart else [*usual, *(name for name in differing if name not in usual)][:3]
