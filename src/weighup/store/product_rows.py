"""A product as rows of `catalog.db`, and back."""

import json
from collections.abc import Iterable, Mapping, Sequence

from pydantic_core import from_json

from weighup.errors import BadInput
from weighup.formats import limits
from weighup.products.catalog import CatalogProduct, Pricing, SpecColumn, Stock, StoredSpec, Variant, gtin_key
from weighup.store.sql import Database, Row

_made = tuple.__new__  # twice as fast as a named tuple's own constructor
_json = json.JSONEncoder(ensure_ascii=False, separators=(",", ":"), check_circular=False).encode


class SpecColumns:
    """A spec is stored with the number of its column, which says once what a million specs have in common."""

    def __init__(self, db: Database) -> None:
        self._db = db
        self._columns: dict[int, SpecColumn] = {}
        self._numbers: dict[int, dict[SpecColumn, int]] = {}  # by feed

    def by_feed(self) -> Mapping[int, Iterable[SpecColumn]]:
        sql = "SELECT * FROM spec_columns WHERE number > ?1 ORDER BY number"
        rows = self._db.rows(sql, next(reversed(self._columns), 0))
        for number, feed, name, attribute, kind, unit, written, assumed in rows:
            self._keep(number, feed, SpecColumn(name, attribute, kind, unit, written, bool(assumed)))
        return self._numbers

    def forget(self) -> None:
        """After a rollback, which may have taken some back."""
        self._columns.clear()
        self._numbers.clear()

    def packed(self, feed: int, specs: Sequence[StoredSpec]) -> list[Row]:
        numbers = self._numbers.setdefault(feed, {})
        return [(numbers.get(column) or self._add(feed, column), raw, value) for column, raw, value in specs]

    def unpacked(self, rows: list[Row]) -> tuple[StoredSpec, ...]:
        columns = self._columns
        try:
            return tuple([_made(StoredSpec, (columns[number], raw, value)) for number, raw, value in rows])
        except KeyError:
            self.by_feed()
            return tuple(StoredSpec(columns[number], raw, value) for number, raw, value in rows)

    def _add(self, feed: int, column: SpecColumn) -> int:
        if len(self._numbers[feed]) >= limits.SPEC_NAMES:
            raise BadInput("too_large.spec_names", limit=limits.SPEC_NAMES)
        sql = """
            INSERT INTO spec_columns (feed, name, attribute, kind, unit, written, assumed)
            VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7) RETURNING number
        """
        [(number,)] = self._db.rows(sql, feed, *column)
        self._keep(number, feed, column)
        return int(number)

    def _keep(self, number: int, feed: int, column: SpecColumn) -> None:
        self._columns[number], self._numbers.setdefault(feed, {})[column] = column, number


def product_row(number: int, feed: int, product: CatalogProduct, columns: SpecColumns) -> Row:
    details = _json([product.brand, product.categories, product.tags, columns.packed(feed, product.specs)])
    return number, feed, product.id, product.alias, product.name, product.parser, details, product.description


def variant_rows(number: int, feed: int, product: CatalogProduct, columns: SpecColumns) -> Iterable[Row]:
    for place, one in enumerate(product.variants):
        details = [
            one.name,
            one.gtin,
            one.url,
            one.image,
            one.options,
            columns.packed(feed, one.specs),
            one.private,
        ]
        gtin = one.gtin and (gtin_key(one.gtin) or one.gtin)
        codes = one.id, one.sku, gtin, one.mpn, one.alias
        yield number, place, feed, *codes, one.status, *one.pricing, *one.stock, _json(details)


def product_of(row: Row, feed: str, variants: Iterable[Row], columns: SpecColumns) -> CatalogProduct:
    _, _, key, alias, name, parser, details, description = row
    brand, categories, tags, specs = from_json(details)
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
    name, gtin, url, image, options, specs, private = from_json(row[19])
    pricing, stock = _made(Pricing, (*row[9:15], bool(row[15]))), _made(Stock, row[16:19])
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
