"""Blocks as Markdown."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby

from weighup.render.blocks import Block, Document, Heading, Line, Lines, Matrix, Series, Table
from weighup.values.text import printable

_MARKS = {"•": "", "+": "＋", "-": "−"}  # the plain signs would open a nested list
# $ opens mathematics on GitHub. An https address may become a link, but only to what it visibly says.
_ACTIVE = re.compile(r"[\\`*_\[\]|~$#]|(?<=www)\.|(?<!https):(?=//)|(?<=\w)@", re.IGNORECASE)
_OPENS_BLOCK = re.compile(r"^(\d*)([-+=.)])(?= |$|--)")


def to_markdown(document: Document) -> str:
    parts = [f"# {_escape(document.title)}", *(part for block in document.blocks for part in _parts(block))]
    return "\n\n".join(parts) + "\n"


def to_piped_text(document: Document) -> str:
    """Lines and tables with nothing escaped but the bar, so that an id can be passed on as it stands."""
    parts = []
    for block in document.blocks:
        if isinstance(block, Lines):
            parts += [printable(line.text) for line in block.lines]
        elif isinstance(block, Table):
            rows = ([printable(cell).replace("|", "\\|") for cell in row] for row in block.rows)
            parts.append(_table(block.headers, rows, block.numeric))
    return "\n\n".join(parts) + "\n"


def _escape(text: str) -> str:
    text = _ACTIVE.sub(r"\\\g<0>", printable(text))
    return text.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")


def _line(line: Line) -> str:
    text = _OPENS_BLOCK.sub(r"\1\\\2", _escape(f"{_MARKS.get(line.mark, line.mark)} {line.text}"))
    return f"**{text}**" if line.tone == "strong" else text


def _parts(block: Block) -> Iterator[str]:
    match block:
        case Heading():
            yield f"## {_escape(block.text)}"
        case Lines():
            for is_list, run in groupby(block.lines, key=lambda line: bool(line.mark)):
                lines = list(run)
                yield (
                    "\n".join(f"- {_line(line)}" for line in lines)
                    if is_list
                    else "\n\n".join(map(_line, lines))
                )
        case Table():
            yield _table(block.headers, ([*map(_escape, row)] for row in block.rows), block.numeric)
        case Series():
            yield _line(block.sparkline())
        case Matrix():
            for page in block.pages():
                rows = (
                    [_line(Line(row.title, row.tone)), _escape(row.weight), *map(_line, row.cells)]
                    for row in page.rows
                )
                yield _table([*page.corner, *page.heads], rows, frozenset({1}))


def _table(headers: Sequence[str], rows: Iterable[Sequence[str]], numeric: frozenset[int]) -> str:
    rule = ["--:" if index in numeric else "---" for index in range(len(headers))]
    return "\n".join(f"| {' | '.join(row)} |" for row in ([*map(_escape, headers)], rule, *rows))
