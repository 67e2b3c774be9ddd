"""Reads the specs of many variants at once, by columns, as `compare` reads a sheet."""

import re
from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache

from weighup.products.attributes import Vocabulary
from weighup.products.catalog import SpecColumn, StoredSpec
from weighup.products.columns import Column, Hints
from weighup.products.headers import Header, Match, read_header
from weighup.products.measures import Reading
from weighup.products.reconcile import Source, kinds_of, read_columns, with_likely_decimal
from weighup.products.specs import own_attribute
from weighup.values.units import show_quantity

header_of = lru_cache(maxsize=8192)(read_header)
_CODE = re.compile(r"\d{9,}")


def read_specs(
    rows: Sequence[Mapping[str, str]], names: Sequence[str], vocabulary: Vocabulary, hints: Hints
) -> list[tuple[StoredSpec, ...]]:
    """Every cell is kept, as text if need be. `names` are the products', which may hold specs too."""
    filled: dict[str, list[int]] = {}
    for row, cells in enumerate(rows):
        for name in cells:
            filled.setdefault(name, []).append(row)
    headers = {name: header_of(name, vocabulary) for name in filled}
    readable = [header for header in headers.values() if _is_readable(header, vocabulary)]
    known: list[Source] = [
        (header, [cells.get(header.text, "") for cells in rows])
        for header in readable
        if header.match <= Match.QUALIFIED
    ]
    hints = with_likely_decimal(hints, known, [*headers.values()], vocabulary)
    found: list[dict[str, StoredSpec]] = [{} for _ in rows]
    held: list[list[StoredSpec]] = [[] for _ in rows]
    for column in read_columns(known, names, vocabulary, hints):
        for row, spec in _specs(column, range(len(rows)), rows):
            if column.held:
                held[row].append(spec)
            else:
                found[row].setdefault(spec.column.name, spec)
    # A name that we do not know bears on no other column, and a mixed catalog has thousands, mostly empty.
    for header in readable:
        if header.match > Match.QUALIFIED:
            places = filled[header.text]
            texts = [rows[row][header.text] for row in places]
            for column in read_columns([(header, texts)], (), vocabulary, hints)[:1]:
                for row, spec in _specs(column, places, rows):
                    found[row][header.text] = spec

    plain = {name: SpecColumn(name, own_attribute(Header(name)).name) for name in filled}
    return [
        (*(read.get(name) or StoredSpec(plain[name], text) for name, text in cells.items()), *extra)
        for cells, read, extra in zip(rows, found, held, strict=True)
    ]


def _is_readable(header: Header, vocabulary: Vocabulary) -> bool:
    """Price and stock have their own readers, and a model number is no quantity."""
    options = header.meaning.options if header.meaning else ()
    return not (header.field or "price" in kinds_of(header, vocabulary) or "availability" in options)


def _specs(
    column: Column, places: Sequence[int], rows: Sequence[Mapping[str, str]]
) -> Iterator[tuple[int, StoredSpec]]:
    made: dict[tuple[str, str], StoredSpec] = {}
    name, is_merged = "" if column.held else column.headers[0], len(column.headers) > 1
    for row, text, reading in zip(places, column.texts, column.readings, strict=True):
        if not (reading if column.held else text):
            continue
        if is_merged:
            name = next(header for header in column.headers if rows[row].get(header) == text)
        if (spec := made.get((name, text))) is None:
            spec = made[name, text] = _spec(column, name, text, reading)
        yield row, spec


def _spec(column: Column, name: str, text: str, reading: Reading | None) -> StoredSpec:
    attribute = column.attribute
    if reading is None or not abs(reading.value) < 1e15 or _CODE.fullmatch(text):
        return StoredSpec(SpecColumn(name, attribute.name), text)
    if column.held:
        unit, like = attribute.unit, reading.written
        text = reading.words or (show_quantity(reading.value, unit, like) if unit else f"{reading.value:g}")
    written = reading.written.symbol if reading.written else None
    is_assumed = reading.assumed or reading.doubtful
    return StoredSpec(
        SpecColumn(name, attribute.name, attribute.kind, column.unit, written, is_assumed),
        text,
        reading.value,
    )
