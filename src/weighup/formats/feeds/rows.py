"""A feed that is a table, a row at a time."""

from collections import deque
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain, islice

from weighup.errors import BadInput
from weighup.formats.delimited import separator_of, split_rows
from weighup.formats.feeds.entries import Log, Record
from weighup.formats.feeds.opening import Text
from weighup.formats.grid import Grid, IsKnown, check_size
from weighup.formats.layout import Expected, add_units, find_top, is_comment, is_footer
from weighup.formats.tables import Table, distinct_names
from weighup.values.numbers import unambiguous
from weighup.values.text import Exact, name_key, shorten

_SAMPLE = 200
_Row = tuple[int, list[str]]


@dataclass(frozen=True, slots=True)
class Rows:
    headers: Sequence[str]
    sample: Sequence[Record]  # the first records, which `records` yields too
    records: Iterator[tuple[int | None, Record]]
    unnamed: frozenset[str] = frozenset()

    def has(self, *names: str) -> bool:
        return {*map(name_key, names)} <= {*map(name_key, self.headers)}


def sampled(
    headers: Sequence[str],
    records: Iterator[tuple[int | None, Record]],
    unnamed: frozenset[str] = frozenset(),
) -> Rows:
    first = [*islice(records, _SAMPLE)]
    return Rows(headers, [record for _, record in first], chain(first, records), unnamed)


def untyped(record: Mapping[str, str]) -> Record:
    """Stored numbers as plain text, in which their decimal point can be nothing else."""
    return {name: str(unambiguous(text)) if type(text) is Exact else text for name, text in record.items()}


def rows_of_table(table: Table, log: Log) -> Rows:
    log.sheet, log.format = table.sheet, table.format
    log.notes += table.notes
    records = (
        untyped(dict(zip(table.headers, row, strict=True))) for row in zip(*table.columns, strict=True)
    )
    return sampled(table.headers, zip(table.lines, records, strict=True), table.unnamed)


def logged_separator(text: Text, is_known: IsKnown, log: Log) -> tuple[str, str]:
    """With the opening "sep=;" that declared it, if any."""
    separator, declaration = separator_of(text.head, is_known)
    log.separator, log.format = separator, "tsv" if separator == "\t" else "csv"
    return separator, declaration


def log_fault(log: Log, key: str, line: int) -> None:
    """What `split_rows` finds refuses a table, but costs a feed only that row."""
    log.damage("row_unread.quote" if key == "unclosed_quote" else "row_unread.large", line=line)


def stream_rows(text: Text, expected: Expected, log: Log) -> Rows | None:
    """None for a sheet with a product in each column, which cannot be streamed."""
    separator, declaration = logged_separator(text, expected.is_known, log)
    rows = _sound_rows(text, separator, declaration, log)
    first = [*islice(rows, 60)]
    if not first:
        raise BadInput("empty_file", file=log.file)
    grid = Grid([row for _, row in first], [line for line, _ in first], separator)
    top = find_top(grid, log.file, expected)
    if top.layout == "columns":
        return None
    check_size(log.file, 0, len(top.header))
    header, body = top.header, first[top.index + 1 :]
    if body and (with_units := add_units(header, body[0][1][top.margin :])):
        header, body = with_units, body[1:]
    headers, unnamed = distinct_names([""] * top.margin + header)
    records = _records(chain(body, rows), first[top.index][1], headers, separator, log)
    return sampled(headers[top.margin :], records, unnamed)


def _sound_rows(text: Text, separator: str, declaration: str, log: Log) -> Iterator[_Row]:
    """After a quotation mark left open, the lines of that cell would pass for short rows."""
    is_lost, ends_in_break = False, True

    def lines() -> Iterator[str]:
        nonlocal ends_in_break
        pending = declaration.strip()
        for line in text.lines():
            ends_in_break = line[-1] in "\r\n"
            if pending and line.strip():
                line, pending = "\n", ""
            yield "\n" if line.startswith("```") else line

    def on_fault(key: str, line: int) -> None:
        nonlocal is_lost
        is_lost = True
        log_fault(log, key, line)

    widths: deque[int] = deque(maxlen=10)  # of the last rows
    for count, (line, row) in enumerate(split_rows(lines(), separator, on_fault)):
        if is_lost and len(row) < max(widths, default=0):
            continue
        # A short row that ends the file without a line break was cut off, unless short rows are its habit.
        if not ends_in_break and len(row) < max(widths, default=0) and not (is_footer(row) and ":" in row[0]):
            log.is_whole = False
            if count > 1 and 10 * widths.count(max(widths)) >= 8 * len(widths) and not is_footer(row):
                log.damage("cut_short", line=line)
                return
        if count == 1:
            widths.clear()  # the header's is no guide
        widths.append(len(row))
        is_lost = False
        yield line, row


def _records(
    rows: Iterable[_Row], header: list[str], headers: Sequence[str], separator: str, log: Log
) -> Iterator[tuple[int | None, Record]]:
    width = len(headers)
    for line, row in _without_footers(rows, log) if width > 1 else rows:
        if len(row) > width and any(row[width:]):
            log.damage("row_unread.ragged", line=line, cells=len(row), width=width, separator=repr(separator))
        elif width > max(2, len(row)) and is_comment(row):
            _skip(line, row, log)
        elif row != header:
            yield line, dict(zip(headers, row + [""] * (width - len(row)), strict=False))


def _without_footers(rows: Iterable[_Row], log: Log) -> Iterator[_Row]:
    last: list[_Row] = []
    for row in rows:
        last.append(row)
        if len(last) > 10:
            yield last.pop(0)
    while len(last) > 1 and is_footer(last[-1][1]):
        _skip(*last.pop(), log)
    yield from last


def _skip(line: int, row: list[str], log: Log) -> None:
    log.warn("row_skipped.feed", line=line, text=shorten(next(filter(None, row)), 40))
