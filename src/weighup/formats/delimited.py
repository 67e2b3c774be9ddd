"""CSV, TSV and their kin, whichever separator they use."""

import csv
import io
import re
from collections import Counter, deque
from collections.abc import Callable, Iterable, Iterator
from itertools import islice

from weighup.errors import BadInput
from weighup.formats import limits
from weighup.formats.grid import Grid, IsKnown, check_size, count_known

_SEPARATORS = "\t;,|"
_DECLARED = re.compile(r'\s*"?sep=(.)"?[,;]*(?=[\r\n])', re.IGNORECASE)
# Of one row. Fewer once a quotation mark has been left open, or each line could send us to the file's end.
_MOST_LINES, _MOST_AFTER_A_FAULT = 100_000, 200
_LINE = re.compile(r"[^\r\n]+\r?\n?|\r\n?|\n")
_MARKDOWN_RULE = re.compile(r":?-+:?")
# How people stop a spreadsheet from eating leading zeros.
_GUARDED = re.compile(r'="([^"]*)"|\'(\d+)')


def read_delimited(text: str, file: str, is_known: IsKnown) -> Grid:
    separator, declaration = separator_of(text, is_known)
    text = "\n" * declaration.count("\n") + text[len(declaration) :]
    # Only within quotes can a row span lines.
    check_size(file, max(text.count("\n"), text.count("\r")) // (10 if '"' in text else 1) - 1, 0)

    if text.count(f'"{separator}"' if '"' in text else separator) > limits.CELLS:
        is_one_line = not re.search("[\r\n]", text[: limits.CELL_CHARACTERS])
        what, limit = ("columns", limits.COLUMNS) if is_one_line else ("cells", limits.CELLS)
        raise BadInput(f"too_large.{what}", file=file, limit=limit)

    def refuse(key: str, line: int) -> None:
        raise BadInput(key, file=file, line=line, limit=limits.CELL_CHARACTERS)

    rows, starts, width = [], [], 0
    lines = (found[0] for found in _LINE.finditer(text))  # StringIO would take four bytes a character
    for start, row in split_rows(lines, separator, refuse):
        rows.append(row)
        starts.append(start)
        width = max(width, len(row))
        if len(rows) % 1000 == 0 or width > limits.COLUMNS:
            check_size(file, len(rows), width)
    return Grid(rows, starts, separator)


def separator_of(text: str, is_known: IsKnown) -> tuple[str, str]:
    """The separator, and the opening "sep=;" that declared it, if any."""
    csv.field_size_limit(max(limits.CELL_CHARACTERS, csv.field_size_limit()))
    declared = _DECLARED.match(sample := text[:100_000])
    return (declared[1], declared[0]) if declared else (_find_separator(sample, is_known), "")


def split_rows(
    lines: Iterable[str], separator: str, on_fault: Callable[[str, int], None]
) -> Iterator[tuple[int, list[str]]]:
    """Each row that holds anything, with its line. If `on_fault` returns, the next line starts afresh."""
    source, start, width, most = iter(lines), 1, 0, _MOST_LINES
    taken: list[str] = []
    again: deque[str] = deque()

    def supply() -> Iterator[str]:
        while len(taken) < most and (line := again.popleft() if again else next(source, "")):
            taken.append(line)
            yield line

    def fresh() -> Iterator[list[str]]:
        return csv.reader(supply(), delimiter=separator, skipinitialspace=True, strict=True)

    def is_unquoted(count: int) -> bool:
        """Most programs that write tabs quote nothing, so there "Pro Monitor is only text."""
        return (
            separator == "\t" and width > 1 and all(line.count("\t") == width - 1 for line in taken[:count])
        )

    def back_to_first() -> None:
        again.extendleft(reversed(taken[1:]))
        del taken[1:]

    reader = fresh()
    while True:
        start += len(taken)
        taken.clear()
        try:
            row = next(reader)
            if len(taken) > 1 and is_unquoted(len(taken)):
                back_to_first()
                row = taken[0].split("\t")
        except StopIteration:
            return
        except csv.Error as error:
            reader, is_too_large = fresh(), "field limit" in str(error)
            if is_too_large or len(taken) > 1 or "end of data" in str(error):
                most = _MOST_AFTER_A_FAULT
                back_to_first()
                if not is_unquoted(1) or len(taken[0]) > limits.CELL_CHARACTERS:
                    on_fault("too_large.cell" if is_too_large else "unclosed_quote", start)
                    continue
                row = taken[0].split("\t")
            else:  # a stray quote within one line, as in "15.6" laptop", harms nothing else
                row = next(csv.reader(taken, delimiter=separator, skipinitialspace=True))
        row = [cell.strip() for cell in row]
        if len(taken) > 1 or "'" in taken[0] or '="' in taken[0]:
            row = [
                found[1] or found[2] or "" if (found := _GUARDED.fullmatch(cell)) else cell for cell in row
            ]
        if any(row) and not (
            separator == "|" and all(_MARKDOWN_RULE.fullmatch(cell) for cell in row if cell)
        ):
            width = len(row)
            yield start, row


def _find_separator(sample: str, is_known: IsKnown) -> str:
    """The one that yields the most known names, and then the most even rows."""
    present = [separator for separator in _SEPARATORS if separator in sample]
    if len(present) < 2:
        return present[0] if present else ","

    def merit(separator: str) -> tuple[int, float]:
        rows = [row for row in islice(_leniently(sample, separator), 100) if any(row)]
        split = [row for row in rows if len(row) > 1]
        if 2 * len(split) < min(len(rows), 4) or not split:
            return 0, 0
        across = max(count_known(row, is_known) for row in split[:4])
        evenness = Counter(map(len, split)).most_common(1)[0][1] / len(rows)
        return max(across, count_known([row[0] for row in split], is_known)), round(evenness, 1)

    return max(present, key=merit)


def _leniently(sample: str, separator: str) -> Iterable[list[str]]:
    return csv.reader(io.StringIO(sample, newline=""), delimiter=separator, skipinitialspace=True)
