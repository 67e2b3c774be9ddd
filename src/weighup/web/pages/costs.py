"""What the pages of offers and of stays share: typed rows, cost bars, and the report's sections."""

import json
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from decimal import Decimal
from typing import Any, TypeVar

from pydantic import ValidationError

from weighup.errors import BadInput
from weighup.messages import say
from weighup.render.blocks import Block, Document, Heading
from weighup.render.report import is_material
from weighup.schemas.offers import OffersResult, RankedOffer
from weighup.schemas.report import CostLine, SourceRow
from weighup.schemas.stay import RankedRate, StayResult
from weighup.web.pages.work import Work

TYPED = "your rows"
_FEWEST_ROWS = 2
_EXAMPLES = {"coupon_verified": "yes or no", "tax_included": "yes or no", "time": "2027-03-04 14:30"}
# Each kind of line: its name on the page, and its colour.
_KINDS = {
    "goods": ("Goods", 0),
    "room": ("Room", 0),
    "shipping": ("Shipping", 1),
    "parking": ("Parking", 1),
    "duty": ("Duty", 3),
    "resort_fee": ("Resort fee", 3),
    "fees": ("Fees", 4),
    "other_fees": ("Fees", 4),
    "tax": ("Tax", 2),
    "coupon": ("Coupon", 9),
    "cashback": ("Cashback", 9),
    "discount": ("Discount", 9),
}
_Result = TypeVar("_Result", OffersResult, StayResult)


@dataclass(frozen=True, slots=True)
class Segment:
    style: str
    start: float  # in percent
    width: float


@dataclass(frozen=True, slots=True)
class Bar:
    row: RankedOffer | RankedRate
    segments: Sequence[Segment]
    sources: Sequence[SourceRow]
    has_car: bool

    @property
    def material(self) -> list[CostLine]:
        return [one for one in self.row.lines if is_material(one) and (one.kind != "parking" or self.has_car)]


def typed_rows(work: Work, columns: Mapping[str, str], needed: Sequence[str]) -> list[dict[str, Any]]:
    """As one table, if anything is typed. The grid always has an empty row to spare."""
    form = work.form
    grid = [
        {name: form.text(f"{name}:{at}") for name in columns}
        for at in range(form.count(f"{next(iter(columns))}:"))
    ]
    last = max((at for at, row in enumerate(grid) if any(row.values())), default=-1)
    count = max(len(grid) + (work.action == "add_row"), last + 2, _FEWEST_ROWS)
    work.shown |= {
        "columns": columns,
        "examples": _EXAMPLES,
        "row_count": min(count, 1000),
        "has_rows": last >= 0,
    }
    for at, row in enumerate(grid if work.action not in ("add_row", "attach") else ()):
        for name in (one for one in needed if any(row.values()) and not row[one]):
            with work.at(f"{name}:{at}"):
                raise BadInput("nothing_given.cell", name=columns[name].lower())
    used = [name for name in columns if any(row[name] for row in grid)]
    # A line for each row of the grid, so that a message's line is the row's number.
    lines = (json.dumps({name: row[name] for name in used}) if any(row.values()) else "" for row in grid)
    return [{"name": TYPED, "content": "\n".join(lines)}] if last >= 0 else []


def carried(work: Work, kind: type[_Result]) -> _Result | None:
    """A search's result rides in its page for the downloads: its shops' prices may not be stored."""
    if not ((text := work.form.pop("result")) and work.wanted_format):
        return None
    try:
        return kind.model_validate_json(text)
    except ValidationError:
        raise BadInput("stale_form") from None


def shown(
    result: OffersResult | StayResult, document: Document, name_of: Callable[[Any], str]
) -> dict[str, Any]:
    rows: Sequence[RankedOffer | RankedRate] = result.ranking
    reach = max((_sum(one.lines, is_saving=False) for one in rows), default=0) * Decimal("1.06") or Decimal(1)
    bars = [
        Bar(
            one,
            [*_segments(one.lines, reach)],
            [own for own in result.sources if _is_of(own, one, name_of(one))],
            isinstance(result, StayResult) and result.intent.car,
        )
        for one in rows
    ]
    flags = [{*one.flags} for one in rows]
    return {
        "result": result,
        "verdict": document.blocks[:1],
        "bars": bars,
        "kinds": _KINDS,
        "common_flags": [one for one in rows[0].flags if one in set.intersection(*flags)] if rows[1:] else [],
        "sections": _sections(document.blocks[1:]),
        "title_of": lambda name: say(f"report.section.{name}"),
    }


def _sum(lines: Sequence[CostLine], is_saving: bool) -> Decimal:
    amounts = (Decimal(one.amount) for one in lines if one.amount)
    return sum((abs(one) for one in amounts if (one < 0) is is_saving), Decimal(0))


def _segments(lines: Sequence[CostLine], reach: Decimal) -> Iterator[Segment]:
    """The filled part is the total. A saving comes off the first line, and is drawn hollow at the end."""
    start, saving = 0.0, _sum(lines, is_saving=True)
    owed = saving
    for one in lines:
        if (amount := Decimal(one.amount or 0)) > 0:
            taken = min(amount, owed)
            owed -= taken
            yield Segment(f"s{_KINDS[one.kind][1]}", start, width := float(100 * (amount - taken) / reach))
            start += width
    if any(one.amount is None for one in lines):
        yield Segment("unknown", start, 100 - start)
    elif saving:
        yield Segment("saving", start, float(100 * saving / reach))


def _is_of(source: SourceRow, row: RankedOffer | RankedRate, name: str) -> bool:
    return source.retailer == name and source.source_url == row.source_url


def _sections(blocks: Sequence[Block]) -> dict[str, list[Block]]:
    """By title."""
    sections: dict[str, list[Block]] = {}
    title = ""
    for block in blocks:
        if isinstance(block, Heading):
            title = block.text
        else:
            sections.setdefault(title, []).append(block)
    return sections
