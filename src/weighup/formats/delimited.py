"""CSV, TSV and their kin, whichever separator they use."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterable
from itertools import islice

from weighup.errors import BadInput
from weighup.formats import limits
from weighup.formats.grid import Grid, IsKnown, check_size, count_known

_SEPARATORS = "\t;,|"
_DECLARED = re.compile(r'\s*"?sep=(.)"?[,;]*(?=[\r\n])', re.IGNORECASE)
_MARKDOWN_RULE = re.compile(r":?-+:?")
# How people stop a spreadsheet from eating leading zeros.
_GUARDED = re.compile(r'="([^"]*)"|\'(\d+)')


def read_delimited(text: str, file: str, is_known: IsKnown) -> Grid:
    csv.field_size_limit(max(limits.CELL_CHARACTERS, csv.field_size_limit()))
    if declared := _DECLARED.match(text):
        separator, text = declared[1], "\n" * declared[0].count("\n") + text[declared.end() :]
    else:
        separator = _find_separator(text[:100_000], is_known)
    # Only within quotes can a row span lines.
    check_size(file, max(text.count("\n"), text.count("\r")) // (10 if '"' in text else 1) - 1, 0)
    lines = io.StringIO(text, newline="").readlines()
    has_guards = '="' in text or "'" in text
    rows, starts, width = [], [], 0
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True)
    while (start := reader.line_num + 1) <= len(lines):
        try:
            row = next(reader)
        except csv.Error as error:
            if "field limit" in str(error):
                raise BadInput(
                    "too_large.cell", file=file, line=start, limit=limits.CELL_CHARACTERS
                ) from None
            if reader.line_num > start or "end of data" in str(error):
                raise BadInput("unclosed_quote", file=file, line=start) from None
            # A stray quote within one line, as in "15.6" laptop", harms nothing else.
            row = next(csv.reader([lines[start - 1]], delimiter=separator, skipinitialspace=True))
        row = [cell.strip() for cell in row]
        if has_guards:
            row = [
                found[1] or found[2] or "" if (found := _GUARDED.fullmatch(cell)) else cell for cell in row
            ]
        if any(row) and not (
            separator == "|" and all(_MARKDOWN_RULE.fullmatch(cell) for cell in row if cell)
        ):
            rows.append(row)
            starts.append(start)
            width = max(width, len(row))
            if len(rows) % 1000 == 0 or width > limits.COLUMNS:
                check_size(file, len(rows), width)
    return Grid(rows, starts, separator)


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
