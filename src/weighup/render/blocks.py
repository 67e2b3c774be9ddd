"""What a reply is made of. All text in a block is plain: each writer escapes it for its own format."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal

Tone = Literal["plain", "strong", "quiet", "good", "bad", "caution"]
Value = str | float | None


@dataclass(frozen=True, slots=True)
class Heading:
    text: str


@dataclass(frozen=True, slots=True)
class Line:
    text: str
    tone: Tone = "plain"
    mark: str = ""  # a sign in the margin, so that tone is never told by colour alone
    is_whole: bool = False  # not to be broken, since it is there to be copied
    link: str | None = None  # an address that the text ends in, for the formats that can follow one


@dataclass(frozen=True, slots=True)
class Lines:
    lines: Sequence[Line]


@dataclass(frozen=True, slots=True)
class Table:
    headers: Sequence[str]
    rows: Sequence[Sequence[str]]
    numeric: frozenset[int] = frozenset()  # the columns to align right
    whole: frozenset[int] = frozenset()  # those not to be broken, since they are there to be copied
    piped: int | None = None  # to stay Markdown at a terminal too, cutting this column short to fit

    def without_empty(self) -> "Table":
        kept = [index for index in range(len(self.headers)) if any(row[index] for row in self.rows)]
        headers, *rows = ([row[index] for index in kept] for row in (self.headers, *self.rows))
        numeric, whole = (
            frozenset(at for at, index in enumerate(kept) if index in marked)
            for marked in (self.numeric, self.whole)
        )
        return Table(headers, rows, numeric, whole)


@dataclass(frozen=True, slots=True)
class MatrixRow:
    label: str
    weight: str
    cells: Sequence[Line]
    tone: Tone = "plain"
    note: str = ""

    @property
    def title(self) -> str:
        return f"{self.label} ({self.note})" if self.note else self.label


@dataclass(frozen=True, slots=True)
class Matrix:
    """Alternatives side by side. Writers fit as many across as they have room for."""

    corner: tuple[str, str]
    heads: Sequence[str]
    rows: Sequence[MatrixRow]
    first_page_only: bool = False

    def pages(self, across: int = 6) -> list["Matrix"]:
        count = len(self.heads)
        if not self.first_page_only:  # five as three and two, not four and one
            across = -(-count // -(-count // across))
        return [
            replace(
                self,
                heads=self.heads[start : start + across],
                rows=[replace(row, cells=row.cells[start : start + across]) for row in self.rows],
            )
            for start in range(0, 1 if self.first_page_only else count, across)
        ]


@dataclass(frozen=True, slots=True)
class Chart:
    """Stacked bars out of 100, for the formats that can draw."""

    title: str
    series: Sequence[str]
    bars: Sequence[tuple[str, Sequence[float]]]
    totals: Sequence[float]  # the parts are rounded, and need not add up to these


@dataclass(frozen=True, slots=True)
class Series:
    """A value over time, as (ISO day, value, how to print it). The last is the present one."""

    points: Sequence[tuple[str, float, str]]

    def sparkline(self, width: int = 40) -> Line:
        """Each bar is the lowest of the readings that it stands for, so that no low is lost."""
        *past, now = (value for _, value, _ in self.points)
        step = -(-len(past) // width) or 1
        values = [*(min(past[start : start + step]) for start in range(0, len(past), step)), now]
        low, span = min(values), max(values) - min(values)
        bars = "".join("▁▂▃▄▅▆▇█"[round(7 * (value - low) / span) if span else 3] for value in values)
        return Line(f"{self.points[0][0]} {bars} {self.points[-1][0]}")


Block = Heading | Lines | Table | Matrix | Chart | Series


@dataclass(frozen=True, slots=True)
class Document:
    title: str
    blocks: Sequence[Block]
    data: Sequence[Sequence[Value]]  # a header, then records: what a spreadsheet would compute with
    language: str = "en"
