"""Blocks as CSV and as a workbook. In neither can a user's text become a formula."""

import csv
import io
import math
import re
from typing import Any

from weighup.messages import say
from weighup.render.blocks import Chart, Document, Heading, Lines, Matrix, Series, Table, Value
from weighup.values.text import printable

_WIDTHS = (34, 24, *[22] * 6, *[14] * 10)
_FONTS: dict[str, dict[str, Any]] = {
    "strong": {"bold": True},
    "quiet": {"font_color": "#5C6570"},
    "caution": {"font_color": "#8A5A00"},
}
_FILLS = {"good": {"bg_color": "#E3F3E8"}}
_HEAD = {"bold": True, "bottom": 1, "valign": "bottom"}


def to_csv(document: Document) -> str:
    out = io.StringIO()
    csv.writer(out, lineterminator="\n").writerows(map(_inert, record) for record in document.data)
    return out.getvalue()


def _inert(value: Value) -> str:
    if not isinstance(value, str):
        return "" if value is None else f"{value:.12g}"
    # After a semicolon too, since half the world's spreadsheets split there.
    return re.sub(r"(?:^|(?<=;))(?=[=+\-@＝＋－＠])", "'", printable(value))


def to_xlsx(document: Document) -> bytes:
    import xlsxwriter

    out = io.BytesIO()
    with xlsxwriter.Workbook(out, {"in_memory": True}) as workbook:
        _report(workbook, document)
        _records(workbook, say("view.data_sheet", document.language), document.data)
        for chart in (block for block in document.blocks if isinstance(block, Chart)):
            _chart(workbook, say("view.chart_sheet", document.language), chart)
    return out.getvalue()


def _report(workbook: Any, document: Document) -> None:
    sheet = workbook.add_worksheet(say("view.report_sheet", document.language))
    sheet.hide_gridlines(2)
    sheet.set_landscape()
    sheet.fit_to_pages(1, 0)
    for column, width in enumerate(_WIDTHS):
        sheet.set_column(column, column, width)
    styles: dict[str, Any] = {}
    row = 0

    def style(**properties: object) -> Any:
        properties = {"text_wrap": True, "valign": "top", **properties}
        return styles.get(key := repr(properties)) or styles.setdefault(key, workbook.add_format(properties))

    def sentence(text: str, **properties: Any) -> None:
        nonlocal row
        sheet.merge_range(row, 0, row, 4, "", style(**properties))
        sheet.write_string(row, 0, printable(text), style(**properties))
        # Merged cells do not grow to fit their text.
        size = properties.get("font_size", 11)
        sheet.set_row(row, 1.4 * size * math.ceil(len(text) * size / 11 / sum(_WIDTHS[:5]) or 1))
        row += 1

    def cells(entries: list[tuple[str, dict[str, Any]]]) -> None:
        nonlocal row
        for column, (text, properties) in enumerate(entries):
            sheet.write_string(row, column, printable(text), style(**properties))
        lines = (
            math.ceil(1.15 * len(text) / width) for (text, _), width in zip(entries, _WIDTHS, strict=False)
        )
        sheet.set_row(row, 15.5 * max(1, *lines))
        row += 1

    sentence(document.title, bold=True, font_size=14)
    for block in document.blocks:
        match block:
            case Heading():
                sentence(block.text, bold=True, font_size=12)
            case Lines():
                for line in block.lines:
                    sentence(f"{line.mark} {line.text}", **_FONTS.get(line.tone, {}))
                row += 1
            case Series():
                sentence(block.sparkline().text)
            case Table():
                cells([(header, _HEAD) for header in block.headers])
                for record in block.rows:
                    cells([(text, {}) for text in record])
                row += 1
            case Matrix():
                for page in block.pages():
                    cells([(head, _HEAD) for head in (*page.corner, *page.heads)])
                    for entry in page.rows:
                        font = _FONTS.get(entry.tone, {})
                        marked = [
                            (f"{cell.mark} {cell.text}", font | _FILLS.get(cell.tone, {}))
                            for cell in entry.cells
                        ]
                        cells([(entry.title, font), (entry.weight, font), *marked])
                    row += 1


def _records(workbook: Any, name: str, records: Any) -> Any:
    sheet = workbook.add_worksheet(name)
    head = workbook.add_format(_HEAD)
    for row, record in enumerate(records):
        for column, value in enumerate(record):
            if isinstance(value, str):
                sheet.write_string(row, column, printable(value), None if row else head)
            elif value is not None:
                sheet.write_number(row, column, value)
    sheet.freeze_panes(1, 0)
    sheet.autofit(360)
    sheet.set_landscape()
    return sheet


def _chart(workbook: Any, name: str, chart: Chart) -> None:
    records = [
        ["", *chart.series],
        *([label, *(round(part, 2) for part in parts)] for label, parts in chart.bars),
    ]
    sheet = _records(workbook, name, records)
    sheet.fit_to_pages(1, 1)
    drawing, last = workbook.add_chart({"type": "bar", "subtype": "stacked"}), len(chart.bars)
    for column in range(1, len(chart.series) + 1):
        drawing.add_series(
            {
                "name": [name, 0, column],
                "categories": [name, 1, 0, last, 0],
                "values": [name, 1, column, last, column],
                "gap": 50,
            }
        )
    drawing.set_title({"name": chart.title, "name_font": {"size": 12}})
    drawing.set_x_axis({"min": 0, "max": 100})
    drawing.set_y_axis({"reverse": True})
    drawing.set_size({"width": 860, "height": 160 + 32 * last})
    sheet.insert_chart(last + 2, 0, drawing)
