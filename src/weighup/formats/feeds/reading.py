"""Tells a feed's format by its content, and reads it."""

import pkgutil
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import cache, lru_cache, partial
from importlib import import_module
from types import ModuleType
from typing import IO

from weighup import data
from weighup.errors import BadInput
from weighup.formats import limits
from weighup.formats.feeds import plain, shops
from weighup.formats.feeds.column_names import field_of, is_known_column
from weighup.formats.feeds.entries import Entry, Log
from weighup.formats.feeds.markup import Markup, markup_of
from weighup.formats.feeds.objects import Objects, stream_objects
from weighup.formats.feeds.opening import Text, head_of
from weighup.formats.feeds.plain_objects import rows_of_objects
from weighup.formats.feeds.rows import Rows, rows_of_table, stream_rows
from weighup.formats.layout import Expected, Layout
from weighup.formats.tables import is_json, is_zip, mapped_headers, read_table
from weighup.products.attributes import Vocabulary
from weighup.values.text import name_key, snake_case

Document = Rows | Objects | Markup


@dataclass(frozen=True, slots=True)
class Guidance:
    """What the user said of a file, so that it need not be worked out."""

    vocabulary: Vocabulary
    sheet: str | None = None
    encoding: str | None = None
    layout: Layout | None = None
    map: Mapping[str, str] = field(default_factory=dict)


def open_document(stream: IO[bytes], guidance: Guidance, log: Log) -> Document:
    is_known = lru_cache(maxsize=4096)(partial(is_known_column, vocabulary=guidance.vocabulary))
    if not is_zip(head_of(stream)):
        if guidance.sheet is not None:
            raise BadInput("unknown_sheet.no_workbook", file=log.file)
        text = Text(stream, log, guidance.encoding)
        opening = text.head.lstrip().removeprefix("```json").lstrip("`\r\n")
        document: Document | None
        if is_json(opening, log.file):
            document = stream_objects(text, is_known, log)
        else:
            document = markup_of(text, log) or stream_rows(text, Expected(is_known, guidance.layout), log)
        if document:
            return document
    stream.seek(0)
    content = stream.read(limits.FILE_BYTES + 1)
    table = read_table(
        content, log.file, is_known, layout=guidance.layout, sheet=guidance.sheet, encoding=guidance.encoding
    )
    if table.layout == "columns" and not field_of(table.headers[0], guidance.vocabulary):
        table = replace(table, headers=["name", *table.headers[1:]])  # the corner above the specs' names
    return rows_of_table(table, log)


def read_entries(document: Document, guidance: Guidance, log: Log) -> Iterator[Entry]:
    mapped: dict[str, str] = {}
    if isinstance(document, Rows):
        log.headers = document.headers
        document, mapped = _renamed(document, guidance, log)
    for shop in _shops():
        if shop.recognises(document):
            log.format, log.is_plain = shop.NAME, False
            entries: Iterator[Entry] = shop.read(document, log)
            is_by_specs = guidance.map and not isinstance(document, Rows)
            return _all_remapped(entries, guidance, log) if is_by_specs else entries
    if isinstance(document, Markup):
        raise BadInput(
            "unknown_feed.page" if document.root == "html" else "unknown_feed",
            file=log.file,
            root=document.root,
        )
    if isinstance(document, Objects):
        document, mapped = _renamed(rows_of_objects(document.items, log), guidance, log)
    return plain.read_rows(document, mapped, guidance.vocabulary, log)


@cache
def _shops() -> list[ModuleType]:
    return [import_module(f"{shops.__name__}.{found.name}") for found in pkgutil.iter_modules(shops.__path__)]


def _renamed(rows: Rows, guidance: Guidance, log: Log) -> tuple[Rows, dict[str, str]]:
    """The rows under the names that --map gave their columns, and which of those names are fields."""
    if not guidance.map:
        return rows, {}
    names: dict[str, str | None] = {}
    for header, target in mapped_headers(guidance.map, rows.headers, log.file):
        names[header] = None if name_key(target) == "ignore" else target
        log.columns[header] = "ignored" if names[header] is None else f"={target}"
    targets = {name_key(target) for target in names.values() if target}
    names |= {one: f"{one} (other)" for one in rows.headers if one not in names and name_key(one) in targets}

    def rename(record: Mapping[str, str]) -> dict[str, str]:
        return {name: text for header, text in record.items() if (name := names.get(header, header))}

    renamed = Rows(
        [*rename(dict.fromkeys(rows.headers, ""))],
        [*map(rename, rows.sample)],
        ((line, rename(record)) for line, record in rows.records),
        rows.unnamed - names.keys(),
    )
    given = (names[header] for header in names if log.columns.get(header, "").startswith("="))
    roles = {name: field_of(name, guidance.vocabulary) for name in given if name}
    return renamed, {target: role[0] for target, role in roles.items() if role}


def _all_remapped(entries: Iterator[Entry], guidance: Guidance, log: Log) -> Iterator[Entry]:
    unused = {name_key(source): source for source in guidance.map}
    for entry in entries:
        for name in entry.specs if unused else ():
            unused.pop(name_key(name), None)
        yield _remapped(entry, guidance)
    if unused:
        raise BadInput("unknown_column", file=log.file, name=next(iter(unused.values())), hint="")


def _remapped(entry: Entry, guidance: Guidance) -> Entry:
    """A format with fixed fields leaves only its specs to be named otherwise."""
    targets = {name_key(source): target for source, target in guidance.map.items()}
    fields, specs = dict(entry.fields), {}
    for name, text in entry.specs.items():
        if not (target := targets.get(name_key(name))):
            specs[name] = text
        elif snake_case(target) in data.load("feeds")["fields"]:
            fields[snake_case(target)] = text
        elif name_key(target) != "ignore":
            specs[target] = text
    return entry._replace(fields=fields, specs=specs)
