"""Entries, gathered by product, become catalog products."""

import json
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from os.path import commonprefix
from typing import NamedTuple

from weighup import data
from weighup.formats.feeds.entries import Entry, Log, Record
from weighup.formats.feeds.prices import PRICE_FIELDS, moment_of, read_pricings
from weighup.formats.feeds.prose import listed_specs, one_line, plain_text
from weighup.formats.feeds.stock import status_of, stock_of
from weighup.products.attributes import Vocabulary
from weighup.products.catalog import CatalogProduct, Pricing, Stock, StoredSpec, Variant
from weighup.products.columns import Hints
from weighup.products.revisions import Amendment
from weighup.products.spec_batches import read_specs
from weighup.values.dates import Calendar
from weighup.values.text import is_blank, name_key, name_words, shorten

# Enough variants for a column to settle its units, and few enough cells to keep memory flat.
_BATCH_ROWS, _BATCH_CHARACTERS = 4000, 8_000_000
_NAMES_FROM_PROSE = 500
_INHERITED = ("currency", "url", "image", "mpn", "cost", "margin", "stock_at")
_OF_PRICE = (*PRICE_FIELDS, "sale_from", "sale_until")
_ROUNDED = re.compile(r"\d[.,]\d+E\+\d\d", re.IGNORECASE)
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


@dataclass(frozen=True, slots=True)
class Circumstances:
    vocabulary: Vocabulary
    hints: Hints
    currency: str | None
    calendar: Calendar
    stock_at: int
    log: Log
    prose_names: set[str] = field(default_factory=set)


class _Draft(NamedTuple):
    """A variant with all that it inherits, before its figures are read."""

    entry: Entry
    fields: Record
    options: Record
    specs: Record


def assemble(groups: Iterable[Group], feed: str, given: Circumstances) -> Iterator[list[CatalogProduct]]:
    for batch in _batches(groups):
        shared = [_shared_fields(group) for group in batch]
        drafts = [_drafts(group, fields, given) for group, fields in zip(batch, shared, strict=True)]
        flat = [draft for own in drafts for draft in own]
        names = [
            draft.fields.get("name") or fields["name"]
            for fields, own in zip(shared, drafts, strict=True)
            for draft in own
        ]
        specs = read_specs([draft.specs for draft in flat], names, given.vocabulary, given.hints)
        pricings = _pricings([(draft.entry.line, draft.fields) for draft in flat], given)
        read = zip(flat, specs, pricings, strict=True)
        yield [
            _product(feed, group, fields, [next(read) for _ in own], given)
            for group, fields, own in zip(batch, shared, drafts, strict=True)
        ]


def amendments(groups: Iterable[Group], given: Circumstances) -> Iterator[list[Amendment]]:
    """An empty cell under a sale price ends the sale, and so does a new price with no word of one."""
    columns = {*given.log.columns.values()}
    for batch in _batches(groups):
        entries = [entry for group in batch for entry in group.variants]
        pricings = _pricings([(entry.line, entry.fields) for entry in entries], given)
        rows = []
        for entry, pricing in zip(entries, pricings, strict=True):
            is_repriced = pricing.sale or ("price" in entry.fields and pricing.regular)
            ends_sale = is_repriced or (
                "sale_price" in columns and not _has_digits(entry.fields.get("sale_price"))
            )
            clears = {"sale", "sale_from", "sale_until"} if ends_sale else set()
            clears |= {"former"} if "former_price" in columns else set()
            stock = _stock(entry.line, entry.fields, given)
            kind = next((name for name in ("sku", "gtin", "mpn") if entry.fields.get(name) == entry.id), None)
            flags = "stock" not in entry.fields, "stock_at" in entry.fields
            rows.append(Amendment(entry.line, entry.id, kind, pricing, frozenset(clears), stock, *flags))
        yield rows


def _has_digits(text: str | None) -> bool:
    return bool(text and text.strip("0., "))


def _batches(groups: Iterable[Group]) -> Iterator[list[Group]]:
    """The last few products join the batch before them, for their columns' sake."""
    ready: list[Group] = []
    batch: list[Group] = []
    rows = characters = 0
    for group in groups:
        batch.append(group)
        rows += len(group.variants) or 1
        for entry in (group.head, *group.variants) if group.head else group.variants:
            characters += len(entry.fields.get("description", "")) + 100 * len(entry.specs)
        if ready and (rows > _BATCH_ROWS / 8 or characters > _BATCH_CHARACTERS / 8):
            yield ready
            ready = []
        if rows >= _BATCH_ROWS or characters >= _BATCH_CHARACTERS:
            ready, batch, rows, characters = batch, [], 0, 0
    if ready or batch:
        yield ready + batch


def _pricings(rows: Sequence[tuple[int | None, Record]], given: Circumstances) -> list[Pricing]:
    return read_pricings(rows, given.hints, given.currency, given.calendar, given.log)


def _shared_fields(group: Group) -> Record:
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


def _drafts(group: Group, shared: Record, given: Circumstances) -> list[_Draft]:
    head = group.head
    if head and not group.variants:
        entries, head = [head._replace(options=None)], None
    else:
        entries = group.variants
    inherited = _tidy(head.specs) if head else {}
    described = _described(shared["description"], given.prose_names)
    differing = _differing(entries)
    drafts = []
    for entry in entries:
        fields, options = entry.fields, entry.options or {}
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
            fields = {"cost": specs.pop(name)} | fields
        options = options or {name: specs[name] for name in differing if name in specs}
        if options or described:
            keys = {*map(name_key, options)}
            specs = options | {name: text for name, text in specs.items() if name_key(name) not in keys}
            keys.update(map(name_key, specs))
            specs |= {name: text for name, text in described.items() if name_key(name) not in keys}
        drafts.append(_Draft(entry, fields, options, specs))
    return drafts


@lru_cache(maxsize=8192)
def _is_private(name: str) -> bool:
    return (
        re.search(data.load("feeds")["private"]["pattern"], " ".join(name_words(name)), re.VERBOSE)
        is not None
    )


def _tidy(specs: Record) -> Record:
    return {
        name[:200]: plain_text(text)
        if "<" in text or "&" in text
        else _unlisted(text)
        if text[0] == "["
        else text
        for name, text in specs.items()
        if name
        and text
        and not (len(text) < 20 and is_blank(text))
        and not ("//" in text and _LINK.match(text))
    }


def _unlisted(text: str, joint: str = "\n") -> str:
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


def _product(
    feed: str,
    group: Group,
    fields: Record,
    read: Sequence[tuple[_Draft, tuple[StoredSpec, ...], Pricing]],
    given: Circumstances,
) -> CatalogProduct:
    shared = read[0][1]
    for _, specs, _ in read[1:]:
        shared = tuple(spec for spec in shared if spec in specs)
    variants = tuple(
        _variant(
            draft,
            tuple(one for one in specs if one not in shared) if read[1:] else (),
            pricing,
            fields["name"],
            given,
        )
        for draft, specs, pricing in read
    )
    paths = [
        one_line(path) for path in _unlisted(fields.get("category", ""), " > ").splitlines() if path.strip()
    ]
    if below := fields.get("subcategory"):
        paths = [f"{path} > {below}" for path in paths] or [below]
    tags = _unlisted(fields.get("tags", ""))
    head = group.head.fields if group.head and group.variants else {}
    return CatalogProduct(
        feed,
        group.id,
        fields["name"],
        variants,
        one_line(fields.get("brand", ""))[:200] or None,
        tuple(dict.fromkeys(re.sub(r" ?>+ ?", " > ", path) for path in paths)),
        tuple(
            dict.fromkeys(
                filter(None, map(one_line, map(str.strip, re.split("\n" if "\n" in tags else "[,;|]", tags))))
            )
        ),
        fields["description"],
        head.get("alias") or head.get("sku"),
        shared,
    )


def _variant(
    draft: _Draft, specs: tuple[StoredSpec, ...], pricing: Pricing, product_name: str, given: Circumstances
) -> Variant:
    fields, line = draft.fields, draft.entry.line
    name, gtin = one_line(fields.get("name", ""))[:1000], fields.get("gtin")
    for code in (gtin, draft.entry.id):
        if code and "+" in code and _ROUNDED.fullmatch(code):
            given.log.warn("code_rounded", line=line, text=code)
            gtin = None if code == gtin else gtin
    image, mpn = fields.get("image"), fields.get("mpn")
    gtin, mpn = (None if code is None or is_blank(code) or code == "0" else code for code in (gtin, mpn))
    return Variant(
        draft.entry.id,
        name if name and name != product_name else None,
        fields.get("sku"),
        gtin and re.sub(r"(?<=\d)[ -](?=\d)|^'|\.0$", "", gtin),
        mpn,
        fields.get("alias"),
        fields.get("url"),
        image and re.split(r"\n|, ?(?=https?:)", _unlisted(image), maxsplit=1)[0],
        draft.options,
        specs,
        {name: fields[name] for name in ("cost", "margin") if name in fields},
        pricing,
        _stock(line, fields, given),
        status_of(fields),
    )


def _stock(line: int | None, fields: Record, given: Circumstances) -> Stock:
    at = given.stock_at
    if text := fields.get("stock_at"):
        if (stated := moment_of(text, given.calendar)) is None:
            given.log.warn("date_unread", line=line, text=shorten(text, 40))
        at = min(stated or at, int(given.calendar.now.timestamp()))
    return stock_of(fields, at, line, given.log)
