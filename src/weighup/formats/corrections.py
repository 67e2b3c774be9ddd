"""A sheet with the cells that the user has put right."""

from collections.abc import Mapping
from dataclasses import replace

from weighup.errors import BadInput, suggest
from weighup.formats.spec_sheet import SpecSheet
from weighup.products.columns import Column, Hints, read_column, values_of
from weighup.products.headers import Header
from weighup.products.matrix import AttributeMatrix
from weighup.values.text import fold, is_blank, shorten


def corrected_sheet(sheet: SpecSheet, corrections: Mapping[str, str], hints: Hints, file: str) -> SpecSheet:
    """Each is "PRODUCT:NAME", where PRODUCT is an id, a name, or a place in the sheet."""
    matrix, headers = sheet.matrix, {one.text: one for one in sheet.headers}
    for target, text in corrections.items():
        product, _, name = (one.strip() for one in target.rpartition(":"))
        if not (product and name):
            raise BadInput("bad_correction", text=f"{target}={text}")
        row, column = _row_called(product, matrix), matrix.column(name) or next(iter(matrix.find(name)), None)
        if column is None:
            raise BadInput("unknown_column", file=file, name=name, hint=suggest(name, matrix.names()))
        column = _with_cell(column, row, text.strip(), headers.get(column.headers[0], Header("")), hints)
        if not (column.readings[row] or is_blank(text) or column.attribute.kind == "text"):
            said = {"label": column.attribute.label, "product": matrix.products[row].name}
            raise BadInput("bad_correction.unread", text=shorten(text, 60), target=target, **said)
        matrix = matrix.with_column(column)
    return replace(sheet, matrix=matrix)


def _row_called(text: str, matrix: AttributeMatrix) -> int:
    products = [*enumerate(matrix.products)]
    rows = (
        [at for at, one in products if one.id == text]
        or [at for at, one in products if fold(one.name) == fold(text)]
        or [at for at, _ in products if str(at + 1) == text]
    )
    if len(rows) != 1:
        hint = suggest(text, (one.id for one in matrix.products[:1000]))
        raise BadInput("bad_correction.product", name=shorten(text, 60), hint=hint)
    return rows[0]


def _with_cell(column: Column, row: int, text: str, header: Header, hints: Hints) -> Column:
    """It is read among the column's other cells, which settle its unit and its decimal mark."""
    texts, readings = [*column.texts], [*column.readings]
    texts[row] = text
    if column.attribute.kind == "text":
        return replace(column, texts=texts)
    if column.held:  # the other cells, and the header, are of something else
        readings[row] = read_column(column.attribute, Header(""), [text], hints).readings[0]
        return replace(column, texts=texts, readings=readings, values=values_of(readings))
    anew = read_column(column.attribute, header, texts, hints)
    if anew.unit != column.unit and len(column.headers) == 1:  # the first unit among bare numbers
        return replace(anew, names=column.names, rivals=column.rivals)
    readings[row] = anew.readings[row]
    currencies = (
        anew.currencies if len(column.headers) == 1 else tuple(sorted({*column.currencies, *anew.currencies}))
    )
    return replace(column, texts=texts, readings=readings, values=values_of(readings), currencies=currencies)
