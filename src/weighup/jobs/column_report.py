"""Tells the user how each column of a sheet was understood."""

from collections.abc import Iterator

from weighup.formats.spec_sheet import SpecSheet
from weighup.formats.tables import Table
from weighup.messages import Message, message, say
from weighup.products.columns import Column
from weighup.schemas.common import ColumnReport


def report_columns(table: Table, sheet: SpecSheet, language: str) -> Iterator[ColumnReport]:
    by_header: dict[str, list[Column]] = {}
    for column in sheet.matrix.columns:
        for header in column.headers:
            by_header.setdefault(header or sheet.fields["name"], []).append(column)
    for header in table.headers:
        fields = [field for field, source in sheet.fields.items() if source == header]
        columns = by_header.get(header, [])
        parts = [message(f"column.{field}") for field in fields] + list(map(_describe, columns))
        main = columns[0] if columns and not fields else None
        yield ColumnReport(
            header=header,
            read_as=fields + [column.attribute.name for column in columns],
            unit=main.unit if main else None,
            unit_assumed=bool(main and _is_assumed(main)),
            unread=len(main.unread()) if main else 0,
            message=say("column", language, parts=parts or [message("column.ignored")]),
        )


def _is_assumed(column: Column) -> bool:
    return column.known > 0 and all(reading.assumed for reading in column.readings if reading)


def _describe(column: Column) -> Message:
    attribute = column.attribute
    if attribute.kind == "price":
        currencies = sorted(
            {one.quotes[0].currency or one.quotes[0].sign or "" for one in column.readings if one} - {""}
        )
        return message(
            "column.in" if currencies else "column.no_currency", name=attribute.name, unit=currencies
        )
    if attribute.kind in ("text", "flag", "ordered", "count", "number", "resolution"):
        return message(f"column.{attribute.kind}", name=attribute.name)
    if column.habit is None:
        return message("column.no_unit" if column.known else "column.empty", name=attribute.name)
    units = sorted({one.written.symbol for one in column.readings if one and one.written})
    return message("column.assumed" if _is_assumed(column) else "column.in", name=attribute.name, unit=units)
