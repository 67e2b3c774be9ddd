"""Entries, gathered by product, become catalog products."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field

from weighup.formats import limits
from weighup.formats.feeds.drafts import Draft, Group, drafts_of, shared_fields, unlisted
from weighup.formats.feeds.entries import PRIVATE, Log, Record
from weighup.formats.feeds.prices import moment_of, read_pricings
from weighup.formats.feeds.prose import one_line
from weighup.formats.feeds.stock import status_of, stock_of
from weighup.products.attributes import Vocabulary
from weighup.products.catalog import CatalogProduct, Pricing, Stock, StoredSpec, Variant
from weighup.products.columns import Hints
from weighup.products.revisions import Amendment
from weighup.products.spec_batches import read_specs
from weighup.values.dates import Calendar
from weighup.values.text import is_blank, shorten

# Enough variants for a column to settle its units, and few enough cells to keep memory flat.
_BATCH_ROWS, _BATCH_CHARACTERS = 4000, 8_000_000
_ROUNDED = re.compile(r"\d[.,]\d+E\+\d\d", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class Circumstances:
    vocabulary: Vocabulary
    hints: Hints
    currency: str | None
    calendar: Calendar
    stock_at: int
    log: Log
    prose_names: set[str] = field(default_factory=set)


def assemble(groups: Iterable[Group], feed: str, given: Circumstances) -> Iterator[list[CatalogProduct]]:
    for batch in _batches(groups):
        shared = [shared_fields(group) for group in batch]
        drafts = [
            drafts_of(group, fields, given.prose_names) for group, fields in zip(batch, shared, strict=True)
        ]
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
            is_emptied = "sale_price" in columns and not entry.fields.get("sale_price", "").strip("0., ")
            clears = {"sale", "sale_from", "sale_until"} if is_repriced or is_emptied else set()
            clears |= {"former"} if "former_price" in columns else set()
            stock = _stock(entry.line, entry.fields, given)
            kind = next((name for name in ("sku", "gtin", "mpn") if entry.fields.get(name) == entry.id), None)
            is_count, is_dated = "stock" not in entry.fields, "stock_at" in entry.fields
            rows.append(
                Amendment(entry.line, entry.id, kind, pricing, frozenset(clears), stock, is_count, is_dated)
            )
        yield rows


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


def _product(
    feed: str,
    group: Group,
    fields: Record,
    read: Sequence[tuple[Draft, tuple[StoredSpec, ...], Pricing]],
    given: Circumstances,
) -> CatalogProduct:
    if hidden := group.hidden:
        given.log.warn("hidden_product", line=hidden.line, name=shorten(fields["name"], 60))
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
    head = (
        _without_long_codes(group.head.fields, group.head.line, given.log)
        if group.head and group.variants
        else {}
    )
    return CatalogProduct(
        feed,
        group.id,
        fields["name"],
        variants,
        one_line(fields.get("brand", ""))[:200] or None,
        _categories(fields),
        _tags(fields),
        fields["description"],
        head.get("alias") or head.get("sku"),
        shared,
    )


def _categories(fields: Record) -> tuple[str, ...]:
    lines = unlisted(fields.get("category", ""), " > ").splitlines()
    paths = [one_line(path) for path in lines if path.strip()]
    if below := fields.get("subcategory"):
        paths = [f"{path} > {below}" for path in paths] or [below]
    return tuple(dict.fromkeys(re.sub(r" ?>+ ?", " > ", path) for path in paths))


def _tags(fields: Record) -> tuple[str, ...]:
    text = unlisted(fields.get("tags", ""))
    tags = (one_line(tag.strip()) for tag in re.split("\n" if "\n" in text else "[,;|]", text))
    return tuple(dict.fromkeys(filter(None, tags)))


def _variant(
    draft: Draft, specs: tuple[StoredSpec, ...], pricing: Pricing, product_name: str, given: Circumstances
) -> Variant:
    line = draft.entry.line
    fields = _without_long_codes(draft.fields, line, given.log)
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
        image and re.split(r"\n|, ?(?=https?:)", unlisted(image), maxsplit=1)[0],
        draft.options,
        specs,
        {
            name.removeprefix(PRIVATE): text
            for name, text in fields.items()
            if name.startswith(("cost", "margin", PRIVATE))
        },
        pricing,
        _stock(line, fields, given),
        status_of(fields),
    )


def _without_long_codes(fields: Record, line: int | None, log: Log) -> Record:
    for name in ("sku", "gtin", "mpn", "alias"):
        if name in fields and not limits.is_key(fields[name]):
            log.warn("code_too_long", line=line)
            fields = {other: text for other, text in fields.items() if other != name}
    return fields


def _stock(line: int | None, fields: Record, given: Circumstances) -> Stock:
    at = given.stock_at
    if text := fields.get("stock_at"):
        if (stated := moment_of(text, given.calendar)) is None:
            given.log.warn("date_unread", line=line, text=shorten(text, 40))
        at = min(stated or at, int(given.calendar.now.timestamp()))
    return stock_of(fields, at, line, given.log)
