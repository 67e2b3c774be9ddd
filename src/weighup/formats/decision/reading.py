"""A file about prototypes, whatever its format."""

import re
from collections import Counter
from dataclasses import replace

from weighup.errors import BadInput, suggest
from weighup.formats import limits
from weighup.formats.decision.labels import is_known
from weighup.formats.decision.objects import brief_of_json
from weighup.formats.decision.tables import brief_of_table
from weighup.formats.records import read_json
from weighup.formats.tables import is_json, table_of, text_of
from weighup.messages import Message
from weighup.products.decision.briefs import Brief
from weighup.schemas.common import TableFile
from weighup.values.text import fold, name_key


def read_brief(file: TableFile) -> Brief:
    if (text := brief_text(file)) is None:
        from weighup.formats.decision.workbook_in import brief_of_workbook

        if isinstance(file.content, bytes) and not file.sheet:
            return brief_of_workbook(file.content, file.name) or _from_table(file)
        return _from_table(file)
    if not text.strip():
        raise BadInput("empty_file.decide", file=file.name)
    if is_json(text, file.name):
        return brief_of_json([value for _, value in read_json(text, file.name)], file.name)
    if file.map or file.layout or file.sheet or _is_delimited(text, file.name):
        return _from_table(file)
    return brief_of_words(text, file.name)


def brief_of_words(text: str, file: str) -> Brief:
    from weighup.formats.decision.prose import brief_of_prose

    return brief_of_prose(text, file)


def brief_text(file: TableFile) -> str | None:
    """None for a workbook."""
    text = text_of(file.content, file.name, file.encoding)
    if text is not None and len(text) > limits.BRIEF_CHARACTERS:
        raise BadInput("too_large.brief", file=file.name, limit=limits.BRIEF_CHARACTERS)
    return text


def _is_delimited(text: str, name: str) -> bool:
    """By its content, since a name may mislead and stdin has none."""
    lines = [line for line in text.splitlines() if line.strip()][:30]
    if any(re.fullmatch(r"[ |:]*-[-|: ]*", line) and "|" in line for line in lines):
        return False  # a table of Markdown, perhaps one of several
    split = [[cell.strip(' "') for cell in re.split(r"[,;\t|]", line)] for line in lines]
    known = [sum(map(is_known, cells)) for cells in split if len(cells) > 1]
    # Labels down the first column count however ragged the rows; down another, only in rows of one width.
    down = Counter(
        at and (at, len(row)) for row in split if row[2:] for at, cell in enumerate(row) if is_known(cell)
    )
    is_named_so = name.lower().endswith((".csv", ".tsv", ".gz"))
    is_marked_up = name.lower().endswith((".md", ".markdown")) and any(line[0] in "#-*" for line in lines)
    return not is_marked_up and (
        is_named_so or max(known[:5], default=0) > 1 or max(down.values(), default=0) > 1
    )


def _from_table(file: TableFile) -> Brief:
    try:
        # Which way it runs is settled later, with the criteria in view.
        table = table_of(
            file.model_copy(update={"layout": file.layout or "rows"}),
            lambda cell: cell in file.map or is_known(cell),
            has_groups=True,
        )
    except BadInput as error:
        if error.message.key == "empty_file.header_only":
            return Brief()
        if error.code == "no_header":
            raise BadInput("no_header.decide", **error.message.params) from None
        raise
    headers = ["" if one in table.unnamed and one != "#" else one for one in table.headers]
    rows = [headers, *map(list, zip(*table.columns, strict=True))]
    for old, new in file.map.items():
        # A label stands in the first row or, where prototypes are columns, the first column.
        cells = [(0, at) for at in range(len(headers))] + [(at, 0) for at in range(1, len(rows))]
        found = [
            (row, at)
            for row, at in cells
            if (name_key(rows[row][at]) or fold(rows[row][at])) == (name_key(old) or fold(old))
        ]
        if not found:
            raise BadInput("unknown_column", file=file.name, name=old, hint=suggest(old, table.headers))
        row, at = found[0]
        rows[row][at] = "#" if fold(new) == "ignore" else new
        if fold(new) == "description" and not row:
            for record in rows[1:]:
                record[at] = record[at] and f"{old}: {record[at]}."
    brief = brief_of_table(rows, [table.header_line, *table.lines], file.name)
    notes = (Message(f"{one.key}.decide", one.params) for one in table.notes)
    return replace(brief, notes=(*notes, *brief.notes))
