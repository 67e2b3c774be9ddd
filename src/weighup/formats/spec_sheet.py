"""A table as products: which columns identify them, and which hold their specs."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from hashlib import blake2s
from itertools import pairwise
from unicodedata import normalize

from weighup import data
from weighup.errors import BadInput, suggest
from weighup.formats.tables import Table, mapped_headers
from weighup.messages import Message, message
from weighup.products.attributes import Meaning, Vocabulary, extend
from weighup.products.columns import Hints
from weighup.products.headers import Header, Match, read_header
from weighup.products.matrix import AttributeMatrix, Product
from weighup.products.reconcile import Source, kinds_of, read_columns, with_likely_decimal
from weighup.values.money import is_currency
from weighup.values.text import Exact, is_blank, name_key, name_words, shorten

FIELDS = ("id", "name", "brand", "category", "currency")


@dataclass(frozen=True, slots=True)
class SpecSheet:
    matrix: AttributeMatrix
    fields: Mapping[str, str]  # the header that each field came from
    notes: Sequence[Message]
    headers: Sequence[Header]


def may_be_a_name(cell: str) -> bool:
    """Of a column. A figure is not, and "no" is an answer more often than a number."""
    return 0 < len(cell) < 60 and cell[0] not in "0123456789$€£" and name_key(cell) not in ("no", "nr")


def is_known_name(cell: str, vocabulary: Vocabulary) -> bool:
    return may_be_a_name(cell) and read_header(cell, vocabulary).match <= Match.QUALIFIED


def read_sheet(table: Table, vocabulary: Vocabulary, mapping: Mapping[str, str], hints: Hints) -> SpecSheet:
    """`mapping` corrects how columns are understood: header to attribute, field or "ignore"."""
    headers, vocabulary = _headers(table, vocabulary, mapping)
    cells = dict(zip(table.headers, table.columns, strict=True))
    fields = _fields(table, headers, cells)
    sources = _sources(headers, cells, fields, vocabulary)

    products = _products(table, fields, cells, sources)
    last_of = {product.id: row for row, product in enumerate(products)}
    notes = []
    if len(last_of) < len(products):
        first = next(product for row, product in enumerate(products) if last_of[product.id] != row)
        notes.append(
            message("duplicate_id", id=first.id, line=first.line, count=len(products) - len(last_of))
        )
        rows = sorted(last_of.values())
        products = [products[row] for row in rows]
        sources = [(header, [texts[row] for row in rows]) for header, texts in sources]

    hints = with_likely_decimal(hints, sources, headers, vocabulary)
    columns = read_columns(sources, [product.name for product in products], vocabulary, hints)
    return SpecSheet(AttributeMatrix(products, columns, vocabulary), fields, notes, headers)


def _headers(
    table: Table, vocabulary: Vocabulary, mapping: Mapping[str, str]
) -> tuple[list[Header], Vocabulary]:
    targets = {}
    for text, target in mapped_headers(mapping, table.headers, table.file):
        if name_key(target) != "ignore" and read_header(target, vocabulary).match > Match.QUALIFIED:
            hint = suggest(target, [*vocabulary.attributes, *FIELDS, "ignore"], likeness=0.82)
            if hint.key == "hint.nearest":
                raise BadInput("unknown_criterion.map", name=target, hint=hint)
            vocabulary = extend(vocabulary, target.partition("(")[0].strip(), {})
        targets[text] = target

    def header(text: str) -> Header:
        own = Header(text) if text in table.unnamed else read_header(text, vocabulary)
        if text not in targets:
            return own
        if name_key(targets[text]) == "ignore":
            return Header(text, Match.MAPPED, field="ignore")
        given = read_header(targets[text], vocabulary)
        unit, money, scale = given.unit or own.unit, given.money or own.money, given.scale or own.scale
        return replace(given, text=text, match=Match.MAPPED, place=-1, unit=unit, money=money, scale=scale)

    return list(map(header, table.headers)), vocabulary


def _fields(table: Table, headers: Sequence[Header], cells: Mapping[str, Sequence[str]]) -> dict[str, str]:
    def is_patchy(header: Header) -> bool:
        return header.match is not Match.MAPPED and 2 * cells[header.text].count("") > len(table.lines)

    fields: dict[str, str] = {}
    for header in sorted(headers, key=lambda header: (is_patchy(header), header.place)):
        if header.field in FIELDS and header.field not in fields and any(cells[header.text]):
            # A "brand id" ends like an id, but taking it for one would merge different products.
            is_sure = header.match <= Match.EXACT and not is_patchy(header)
            if header.field != "id" or is_sure or len(set(cells[header.text])) == len(table.lines):
                fields[header.field] = header.text
    first, firsts = headers[0], cells[headers[0].text]
    is_name_mapped = any(header.field == "name" and header.match is Match.MAPPED for header in headers)
    if first.text in table.unnamed and first.field is None and all(map(str.isdecimal, firsts)):
        if len(set(firsts)) == len(firsts):
            fields.setdefault("id", first.text)
    elif table.layout == "columns" and first.field is None and is_wordy(firsts) and not is_name_mapped:
        fields["name"] = first.text
    if "name" not in fields:
        unknown = (
            header.text for header in headers if header.field is None and header.match >= Match.PARTIAL
        )
        varied = (text for text in unknown if 2 * len(set(cells[text])) > len(table.lines))
        name = next((text for text in varied if is_wordy(cells[text])), None)
        name = (name if name == first.text else None) or fields.get("id") or name or fields.get("brand")
        if name is None:
            raise BadInput("no_name_column", file=table.file, first=first.text)
        fields["name"] = name
    return fields


def is_wordy(texts: Sequence[str]) -> bool:
    return 2 * sum(text[:1].isalpha() or " " in text[1:] for text in texts) >= len(texts) and any(
        text[:1].isalpha() for text in texts
    )


def _sources(
    headers: Sequence[Header],
    cells: Mapping[str, Sequence[str]],
    fields: Mapping[str, str],
    vocabulary: Vocabulary,
) -> list[Source]:
    units = unit_columns(headers)
    sources: list[Source] = []
    for header in headers:
        texts = cells[header.text]
        if header.field:
            # A field is a criterion too once the user has ranked it: --order 'brand=Apple>Dell'.
            ranked = vocabulary.named(header.text) or vocabulary.named(header.field)
            if ranked and header.field != "ignore":
                sources.append((Header(header.text, Match.EXACT, Meaning((ranked.name,))), texts))
        elif header.text not in (*fields.values(), *units.values()) and not _are_links(texts):
            beside = fields.get("currency") if "price" in kinds_of(header, vocabulary) else None
            if beside := units.get(header.text, beside):
                texts = list(map(with_unit, texts, cells[beside]))
            sources.append((header, texts))
    return sources


def unit_columns(headers: Sequence[Header]) -> dict[str, str]:
    """For "weight", the header "weight_unit", or a plain "unit" that follows it."""
    labels = {name_key(label) for label in data.words("unit_labels")}
    found: dict[str, str] = {}
    for before, header in pairwise(headers):
        *stem, last = name_words(header.text) or [""]
        if last in labels:
            named = (
                one
                for one in headers
                if one is not header and stem and name_words(one.text)[: len(stem)] == stem
            )
            owner = next(named, None if stem else before)
            found |= {owner.text: header.text} if owner and not owner.field else {}
    return found


def _are_links(texts: Sequence[str]) -> bool:
    distinct = set(texts) - {"", "[]"}
    return 2 * sum("http" in text[:6] for text in distinct) > len(distinct)


def with_unit(figure: str, unit: str) -> str:
    if is_blank(figure) or is_blank(unit) or any(map(str.isalpha, figure)):
        return figure
    text = f"{figure} {unit.upper() if is_currency(unit.upper()) else unit}"
    return Exact(text) if isinstance(figure, Exact) else text


def _products(
    table: Table, fields: Mapping[str, str], cells: Mapping[str, Sequence[str]], sources: Sequence[Source]
) -> list[Product]:
    def field(name: str) -> list[str | None]:
        texts = cells[fields[name]] if name in fields else [""] * len(table.lines)
        # "NA" may well be an id, so only the descriptive fields have words for "unknown".
        blank = (
            {text for text in set(texts) if is_blank(text)}
            if name in ("brand", "category")
            else {"", "N/A", "-"}
        )
        return [None if text in blank else str(text) for text in texts]

    ids, names, brands = field("id"), field("name"), field("brand")
    if None in ids:
        specs: list[Sequence[str]] = []
        prices: list[Sequence[str]] = []
        for header, texts in sources:
            is_price = header.meaning and "price" in header.meaning.options[0]
            (prices if is_price else specs).append(texts)
        made = _made_ids(
            [(brand or "", name or "") for brand, name in zip(brands, names, strict=True)], specs, prices
        )
        ids = [given or own for given, own in zip(ids, made, strict=True)]
    return [
        Product(key or "", shorten(name or key or "", 300), brand, category, line)
        for key, name, brand, category, line in zip(
            ids, names, brands, field("category"), table.lines, strict=True
        )
    ]


def _made_ids(
    names: Sequence[tuple[str, str]], specs: Sequence[Sequence[str]], prices: Sequence[Sequence[str]]
) -> list[str]:
    """From the brand and name, and the specs where those repeat: a new price or order changes no id."""
    names = [(_one_spelling(brand), _one_spelling(name)) for brand, name in names]
    repeats = Counter(names)
    twins: dict[str, list[int]] = {}
    for row, name in enumerate(names):
        parts = [*name, *(_one_spelling(texts[row]) for texts in specs)] if repeats[name] > 1 else name
        twins.setdefault(blake2s("\x1f".join(parts).encode(), digest_size=6).hexdigest(), []).append(row)
    ids = [""] * len(names)
    for digest, rows in twins.items():
        # Nothing but the price is left to tell these apart.
        for number, row in enumerate(sorted(rows, key=lambda row: [texts[row] for texts in prices]), 1):
            ids[row] = digest if number == 1 else f"{digest}-{number}"
    return ids


def _one_spelling(text: str) -> str:
    """Of texts that look the same: accents composed, every space a plain one, and nothing invisible."""
    if text.isascii():
        return text
    return " ".join(normalize("NFC", re.sub("[\u00ad\u200b\u200e\u200f\u2060\ufeff]", "", text)).split())
