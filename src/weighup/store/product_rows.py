"""A product as rows of `catalog.db`, and back."""

import json
from collections.abc import Iterable, Sequence
from typing import Any

import apsw

from weighup.errors import BadInput
from weighup.formats import limits
from weighup.products.catalog import CatalogProduct, Pricing, SpecColumn, Stock, StoredSpec, Variant, gtin_key

Row = tuple[Any, ...]

_json = json.JSONEncoder(ensure_ascii=False, separators=(",", ":"), check_circular=False).encode


class SpecColumns:
    """A spec is stored with the number of its column, which says once what a million specs have in common."""

    def __init__(self, db: apsw.Connection) -> None:
        self._db = db
        self._columns: dict[int, SpecColumn] = {}
        self._numbers: dict[SpecColumn, int] = {}

    def all(self) -> list[SpecColumn]:
        sql = "SELECT * FROM spec_columns WHERE number > ? ORDER BY number"
        rows: Iterable[Row] = self._db.execute(sql, (len(self._columns),))
        for number, name, attribute, kind, unit, written, assumed in rows:
            self._columns[number] = column = SpecColumn(name, attribute, kind, unit, written, bool(assumed))
            self._numbers[column] = number
        return [*self._numbers]

    def forget(self) -> None:
        """After a rollback, which may have taken some back."""
        self._columns.clear()
        self._numbers.clear()

    def packed(self, specs: Sequence[StoredSpec]) -> list[Row]:
        numbers = self._numbers
        return [(numbers.get(column) or self._add(column), raw, value) for column, raw, value in specs]

    def unpacked(self, rows: list[Row]) -> tuple[StoredSpec, ...]:
        columns = self._columns
        try:
            return tuple([StoredSpec(columns[number], raw, value) for number, raw, value in rows])
        except KeyError:
            self.all()
            return tuple(StoredSpec(columns[number], raw, value) for number, raw, value in rows)

    def _add(self, column: SpecColumn) -> int:
        number = len(self._columns) + 1
        if number > limits.SPEC_NAMES:
            raise BadInput("too_large.spec_names", limit=limits.SPEC_NAMES)
        self._db.execute("INSERT INTO spec_columns VALUES (?, ?, ?, ?, ?, ?, ?)", (number, *column))
        self._columns[number], self._numbers[column] = column, number
        return number


def product_row(number: int, feed: int, product: CatalogProduct, columns: SpecColumns) -> Row:
    details = _json([product.brand, product.categories, product.tags, columns.packed(product.specs)])
    return number, feed, product.id, product.alias, product.name, product.parser, details, product.description


def variant_rows(number: int, feed: int, product: CatalogProduct, columns: SpecColumns) -> Iterable[Row]:
    for place, one in enumerate(product.variants):
        details = [
            one.name,
            one.gtin,
            one.url,
            one.image,
            one.options,
            columns.packed(one.specs),
            one.private,
        ]
        gtin = one.gtin and (gtin_key(one.gtin) or one.gtin)
        codes = one.id, one.sku, gtin, one.mpn, one.alias
        yield number, place, feed, *codes, one.status, *one.pricing, *one.stock, _json(details)


def product_of(row: Row, feed: str, variants: Iterable[Row], columns: SpecColumns) -> CatalogProduct:
    _, _, key, alias, name, parser, details, description = row
    brand, categories, tags, specs = json.loads(details)
    own = tuple([_variant(one, columns) for one in variants])
    return CatalogProduct(
        feed,
        key,
        name,
        own,
        brand,
        tuple(categories),
        tuple(tags),
        description,
        alias,
        columns.unpacked(specs),
        parser,
    )


def _variant(row: Row, columns: SpecColumns) -> Variant:
    key, sku, _, mpn, alias, status = row[3:9]
    name, gtin, url, image, options, specs, private = json.loads(row[19])
    pricing, stock = Pricing._make((*row[9:15], bool(row[15]))), Stock._make(row[16:19])
    return Variant(
        key,
        name,
        sku,
        gtin,
        mpn,
        alias,
        url,
        image,
        options,
        columns.unpacked(specs),
        private,
        pricing,
        stock,
        status,
    )
