"""The one table reader: CSV, TSV, xlsx, JSON or JSON Lines, told by content, as named columns of text."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache
from typing import Any, TypeGuard

from weighup.errors import BadInput, suggest
from weighup.formats import limits
from weighup.formats.decoding import decode, gunzipped
from weighup.formats.delimited import read_delimited
from weighup.formats.grid import Grid, IsKnown, check_size
from weighup.formats.layout import Expected, Layout, locate
from weighup.formats.records import Record, find_items, flatten, read_json, scalar, unpack
from weighup.messages import Message, message
from weighup.schemas.common import TableFile
from weighup.values.text import is_blank, name_key

_FOREIGN = {b"\xd0\xcf\x11\xe0": "xls", b"%PDF": "pdf", b"\x89PNG": "binary", b"\xff\xd8\xff": "binary"}
# "[10:03] We met" and "[1] Notes" are text.
_JSON = re.compile(r'\s*(?:\{\s*["}\']|\[(?![^][{"\n]{1,40}\] *\w)\s*(?:[{\[\]"\d]|$)|\{\s*$)')
_MARKUP = re.compile(r"\s*<(?:\?xml|!doctype|html|table|rss|feed)", re.IGNORECASE)
PACKED = re.compile(r"""\[\s*[\[({]|\{\s*["']""")


@dataclass(frozen=True, slots=True)
class Table:
    """Cells are text, so that an id such as 00417 stays whole. Headers are distinct and never empty."""

    file: str
    headers: Sequence[str]
    columns: Sequence[Sequence[str]]
    lines: Sequence[int | None]  # of each record, where it has one
    format: str
    layout: Layout = "rows"
    encoding: str | None = None
    separator: str | None = None
    sheet: str | None = None
    header_line: int | None = None
    unnamed: frozenset[str] = frozenset()  # the headers that had to be made up
    notes: Sequence[Message] = ()


def read_table(
    content: bytes | str,
    file: str,
    is_known: IsKnown,
    *,
    layout: Layout | None = None,
    sheet: str | None = None,
    encoding: str | None = None,
    headerless: Sequence[str] = (),
    has_groups: bool = False,
) -> Table:
    """`is_known` says whether a cell is a column name that the job expects, which finds the header.

    `headerless` names the columns of a table that has no header and is no wider. With `has_groups`, of two
    header rows such as "Web" over "Score" and "Comment", the lower comes back as the first record.
    """
    content, expected = _unwrapped(content, file), Expected(cache(is_known), layout, headerless, has_groups)
    if is_zip(content):
        table = _from_workbook(content, file, sheet, expected)
    elif sheet is not None:
        raise BadInput("unknown_sheet.no_workbook", file=file)
    else:
        table = _from_text(content, file, encoding, expected)
    if not (table.lines and table.headers):
        raise BadInput("empty_file.header_only", file=file)
    table = _unpack_cells(table)
    headers, unnamed = distinct_names(table.headers)
    return replace(table, headers=headers, unnamed=unnamed)


def table_of(
    file: TableFile, is_known: IsKnown, headerless: Sequence[str] = (), has_groups: bool = False
) -> Table:
    """The table that a request carries, read as the request says."""
    said: dict[str, Any] = {"layout": file.layout, "sheet": file.sheet, "encoding": file.encoding}
    return read_table(file.content, file.name, is_known, headerless=headerless, has_groups=has_groups, **said)


def json_values(content: bytes | str, file: str, encoding: str | None = None) -> list[Any]:
    """The top-level values of JSON or JSON Lines, for a job that knows their shape; else none."""
    text = text_of(content, file, encoding)
    return [value for _, value in read_json(text, file)] if text and is_json(text, file) else []


def text_of(content: bytes | str, file: str, encoding: str | None = None) -> str | None:
    """None for a workbook."""
    content = _unwrapped(content, file)
    if is_zip(content):
        return None
    return _text(content, file, encoding)[0]


def _unwrapped(content: bytes | str, file: str) -> bytes | str:
    if len(content) > limits.FILE_BYTES:
        raise BadInput("too_large.file", file=file, limit=limits.FILE_BYTES // limits.MEGABYTE)
    if len(inner := gunzipped(content, file, limits.FILE_BYTES)) > limits.FILE_BYTES:
        raise BadInput("too_large.unzipped", file=file, limit=limits.FILE_BYTES // limits.MEGABYTE)
    return inner


def _text(content: bytes | str, file: str, encoding: str | None) -> tuple[str, str | None]:
    if isinstance(content, str):
        text, encoding = content.replace("\ufeff", ""), None
    else:
        refuse_foreign(content, file)
        text, encoding = decode(content, file, encoding)
    if "```" in text[:20]:  # pasted from a chat
        text = re.sub(r"(?m)^```\w*[ \t]*(?=\r?$)", "", text)
    if _MARKUP.match(text):
        raise BadInput("not_a_table.markup", file=file)
    return text, encoding


def refuse_foreign(head: bytes, file: str) -> None:
    if kind := next((kind for magic, kind in _FOREIGN.items() if head.startswith(magic)), None):
        raise BadInput(f"not_a_table.{kind}", file=file)


def is_zip(content: bytes | str) -> TypeGuard[bytes]:
    """As every xlsx workbook is."""
    return isinstance(content, bytes) and content.startswith(b"PK\x03\x04")


def is_json(text: str, file: str) -> bool:
    is_named_so = file.lower().endswith((".json", ".jsonl"))
    return bool(_JSON.match(text)) or (is_named_so and text.lstrip()[:1] in ("{", "[", "/"))


def _from_text(content: bytes | str, file: str, encoding: str | None, expected: Expected) -> Table:
    text, encoding = _text(content, file, encoding)
    if is_json(text, file):
        return replace(_from_json(text, file, expected), encoding=encoding)
    grid = read_delimited(text, file, expected.is_known)
    table = _from_grid(grid, file, "tsv" if grid.separator == "\t" else "csv", expected)
    return replace(table, encoding=encoding)


def _from_grid(grid: Grid, file: str, kind: str, expected: Expected) -> Table:
    if not grid.rows:
        raise BadInput("empty_file", file=file)
    found = locate(grid, file, expected)
    return Table(
        file,
        found.headers,
        found.columns,
        found.lines,
        kind,
        found.layout,
        separator=grid.separator,
        sheet=grid.sheet,
        header_line=found.header_line,
        notes=found.notes,
    )


def _from_workbook(content: bytes, file: str, sheet: str | None, expected: Expected) -> Table:
    from weighup.formats.workbook import read_workbook

    tables, errors = [], []
    for grid in read_workbook(content, file, sheet):
        try:
            tables.append(_from_grid(grid, file, "xlsx", expected))
        except BadInput as error:
            errors.append(error)
    if not tables:
        raise errors[0] if errors else BadInput("empty_file", file=file)
    # The first sheet that looks like a table, so that a cover page is passed over.
    plausible = [
        table for table in tables if len(table.lines) > 1 and sum(map(expected.is_known, table.headers)) > 1
    ]
    chosen = (plausible or tables)[0]
    if others := [table.sheet for table in plausible[1:]]:
        return replace(
            chosen, notes=[*chosen.notes, message("other_sheets", sheet=chosen.sheet, others=others)]
        )
    return chosen


def _from_json(text: str, file: str, expected: Expected) -> Table:
    values = read_json(text, file)
    items: list[Any] = (
        find_items(values[0][1], expected.is_known) if len(values) == 1 else [value for _, value in values]
    )
    lines: list[int | None] = [None] * len(items) if len(values) == 1 else [line for line, _ in values]
    kind = "json" if len(values) == 1 else "jsonl"
    if not items:
        raise BadInput("empty_file", file=file)
    check_size(file, len(items), 0)
    if all(isinstance(item, list) for item in items):
        rows = [
            [
                flatten({"": cell}, file).get("", "") if isinstance(cell, list | dict) else scalar(cell)
                for cell in item
            ]
            for item in items
        ]
        rows = [row for row in rows if any(row)]
        check_size(file, len(rows), max(map(len, rows), default=0))
        return _from_grid(Grid(rows, list(range(1, len(rows) + 1))), file, kind, expected)
    for number, item in enumerate(items, 1):
        if not isinstance(item, dict | None):
            raise BadInput("not_a_table.item", file=file, number=number)
    kept = [(line, flatten(item, file)) for line, item in zip(lines, items, strict=True) if item]
    headers, columns = _columns([record for _, record in kept], file)
    return Table(file, headers, columns, [line for line, _ in kept], kind)


def _columns(records: Sequence[Record], file: str) -> tuple[list[str], list[Sequence[str]]]:
    headers = list(dict.fromkeys(name for record in records for name in record))
    check_size(file, len(records), len(headers))
    return headers, [[record.get(name, "") for record in records] for name in headers]


def _unpack_cells(table: Table) -> Table:
    """Scrapers often put a whole spec sheet into one cell."""
    headers: list[str] = []
    columns: list[Sequence[str]] = []
    inner: list[tuple[str, Sequence[str]]] = []
    for header, cells in zip(table.headers, table.columns, strict=True):
        packed = {cell for cell in set(cells) if cell[:1] in "[{" and PACKED.match(cell)}
        is_packed = packed and 2 * len(packed) >= sum(not is_blank(cell) for cell in set(cells))
        records = (
            [unpack(cell, table.file) if cell in packed else None for cell in cells] if is_packed else []
        )
        if any(records):
            inner += zip(*_columns([record or {} for record in records], table.file), strict=True)
        else:
            headers.append(header)
            columns.append(cells)
    check_size(table.file, len(table.lines), len(headers) + len(inner))
    return replace(
        table, headers=headers + [name for name, _ in inner], columns=columns + [cells for _, cells in inner]
    )


def distinct_names(written: Sequence[str]) -> tuple[list[str], frozenset[str]]:
    """A name of its own for each column, and which of them had to be made up."""
    headers: dict[str, None] = {}
    unnamed = set()
    for number, header in enumerate(written, 1):
        name = " ".join(header.split())
        if not name or name == "#" or re.fullmatch(r"Unnamed: \d+", name):
            unnamed.add(name := name or f"column {number}")
        while name in headers:
            name = f"{name} ({number})"
        headers[name] = None
    return list(headers), frozenset(unnamed)


def mapped_headers(
    mapping: Mapping[str, str], headers: Sequence[str], file: str
) -> Iterator[tuple[str, str]]:
    """Each header that --map names, however it spells it, with what that column is to be."""
    by_key = {name_key(header): header for header in reversed(headers)}
    for source, target in mapping.items():
        if name_key(source) not in by_key and name_key(target) in by_key:
            source, target = target, source  # written the other way round
        if name_key(source) not in by_key:
            raise BadInput("unknown_column", file=file, name=source, hint=suggest(source, headers))
        yield source if source in headers else by_key[name_key(source)], target
