"""The look of the decision workbook's cells. Rows are numbered from 1, as formulas name them."""

import re
import textwrap
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from datetime import date
from typing import Any

from weighup.messages import say

INPUT: dict[str, Any] = {"bg_color": "#FFF8E1"}
_RULED = {"text_wrap": True, "valign": "top", "bottom": 1, "bottom_color": "#E1E4E8"}
_LINE, _TALLEST = 15, 409


@dataclass(frozen=True, slots=True)
class Formula:
    text: str
    value: Any


Value = str | float | date | Formula


def quoted(text: str) -> str:
    return '"' + text.replace('"', '""') + '"'


def sentence(key: str, language: str, /, **parts: Formula) -> Formula:
    """A message whose parameters are formulas."""
    pieces = re.split("\0", say(key, language, **{name: f"\0{name}\0" for name in parts}))
    text = "&".join(
        parts[piece].text if at % 2 else quoted(piece) for at, piece in enumerate(pieces) if piece
    )
    return Formula(text, say(key, language, **{name: part.value for name, part in parts.items()}))


def height(texts: Iterable[str], widths: Iterable[float]) -> float:
    """Of a row. Spreadsheets fit none to a formula's text or a merged cell's."""

    def wrapped(line: str, width: float) -> int:
        # Cyrillic runs wider than Latin, and Chinese twice as wide.
        room = int(width * (1 if line.isascii() else 0.92))
        return len(textwrap.wrap(re.sub("[\u2e80-\uffff]", "xx", line), room))

    lines = (
        sum(wrapped(line, width) for line in text.split("\n"))
        for text, width in zip(texts, widths, strict=True)
    )
    return min(_TALLEST, 3 + _LINE * max(1, *lines))


class Sheet:
    def __init__(self, book: Any, name: str, widths: Sequence[int]) -> None:
        self.book, self.page, self.widths = book, book.add_worksheet(name), widths
        self.page.hide_gridlines(2)
        self.page.set_paper(9)  # A4
        self.page.fit_to_pages(1, 0)
        for column, width in enumerate(widths):
            self.page.set_column(column, column, width)

    def cell(self, row: int, column: int, value: Value, **style: Any) -> None:
        # The prefix keeps "=1+1" text even when its cell is edited.
        is_risky = isinstance(value, str) and value.startswith(("=", "+", "-", "@"))
        look = self.book.add_format(_RULED | style | {"quote_prefix": is_risky})
        if isinstance(value, Formula):
            self.page.write_formula(row - 1, column, f"={value.text}", look, value.value)
        elif isinstance(value, str) and value:
            self.page.write_string(row - 1, column, value, look)
        else:
            self.page.write(row - 1, column, value, look)

    def row(self, row: int, cells: Sequence[tuple[Value, Mapping[str, Any]]]) -> None:
        for column, (value, style) in enumerate(cells):
            self.cell(row, column, value, **style)
        texts = (value if isinstance(value, str) else "" for value, _ in cells)
        self.page.set_row(row - 1, height(texts, self.widths))

    def header(self, row: int, labels: Sequence[str], right: Collection[int]) -> None:
        look = {"bold": True, "font_color": "#FFFFFF", "bg_color": "#2F5D8A", "valign": "vcenter"}
        # Text that follows a figure stands off from it.
        sides = [
            {"align": "right"} if at in right else {"align": "left", "indent": int(at > min(right))}
            for at in range(len(labels))
        ]
        self.row(row, [(label, look | side) for label, side in zip(labels, sides, strict=True)])

    def title(self, row: int, text: str, size: int = 12) -> None:
        self.cell(row, 0, text, bold=True, font_size=size, text_wrap=False, bottom=0)
        self.page.set_row(row - 1, 1.6 * size)

    def fact(self, row: int, label: str, value: Value, room_for: str = "", **style: Any) -> None:
        """A label, and its value across the rest of the sheet."""
        self.cell(row, 0, label, bold=True, bottom=0)
        last = len(self.widths) - 1
        self.page.merge_range(row - 1, 1, row - 1, last, "", self.book.add_format(style))
        self.cell(row, 1, value, bottom=0, **style)
        text = room_for or str(value.value if isinstance(value, Formula) else value)
        self.page.set_row(row - 1, height((label, text), (self.widths[0], sum(self.widths[1:]))))

    def mark(self, cells: str, condition: str, **style: Any) -> None:
        rule = {"type": "formula", "criteria": f"={condition}", "format": self.book.add_format(style)}
        self.page.conditional_format(cells, rule)
