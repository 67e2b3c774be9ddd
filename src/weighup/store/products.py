"""`catalog.db`: the truth about the products, and the log of changes that the index follows."""

import json
import os
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, contextmanager
from itertools import groupby
from string import ascii_lowercase, ascii_uppercase
from typing import Any, NamedTuple

from weighup.errors import BadInput, suggest
from weighup.products.catalog import CatalogProduct, Feed, SpecColumn, Subscription, gtin_key
from weighup.store.product_rows import SpecColumns, product_of, product_row, variant_rows
from weighup.store.sql import Database

Numbered = dict[int, CatalogProduct]

# From the most telling kind of code to the least.
_BY_CODE = """
    SELECT 0, id, number, NULL, feed FROM products WHERE id IN ?1
    UNION ALL SELECT 0, id, product, place, feed FROM variants WHERE id IN ?1
    UNION ALL SELECT 1, sku, product, place, feed FROM variants WHERE folded(sku) IN ?1 AND sku IS NOT NULL
    UNION ALL SELECT 2, alias, number, NULL, feed FROM products WHERE alias IN ?1
    UNION ALL SELECT 2, alias, product, place, feed FROM variants WHERE alias IN ?1
    UNION ALL SELECT 3, gtin, product, place, feed FROM variants WHERE gtin IN ?2
    UNION ALL SELECT 4, mpn, product, place, feed FROM variants WHERE folded(mpn) IN ?1 AND mpn IS NOT NULL
"""
_FOLDED = str.maketrans(ascii_uppercase, ascii_lowercase)
# An index that is more commits behind than this is built again.
_COMMITS_KEPT = 100_000
_RANKS: dict[str | None, int] = {"sku": 1, "gtin": 3, "mpn": 4}


class Located(NamedTuple):
    product: int
    place: int | None  # of the variant, unless the code is the whole product's
    feed: str


Locator = Callable[[str, str | None, str | None], list[Located]]


class Version(NamedTuple):
    catalog: str
    seq: int  # of its latest change
    mark: str


class FeedSize(NamedTuple):
    products: int
    variants: int
    for_sale: int
    oldest_stock: int | None


class Products:
    def __init__(self, db: Database) -> None:
        self._db, self._columns = db, SpecColumns(db)
        self._feed_names: dict[int, str] = {}

    def snapshot(self) -> AbstractContextManager[None]:
        return self._db.snapshot()

    @contextmanager
    def transaction(self, keep: bool = True) -> Iterator[None]:
        try:
            with self._db.transaction(keep):
                self._db.scratch("listed", "number INTEGER PRIMARY KEY")
                self._columns.by_feed()
                yield
                self._mark()
        finally:
            self._columns.forget()
            self._feed_names.clear()

    def version(self) -> Version:
        sql = "SELECT identity, seq, mark FROM catalog LEFT JOIN commits"
        [(identity, seq, mark)] = self._db.rows(f"{sql} ON number = (SELECT max(number) FROM commits)")
        return Version(identity, seq or 0, mark or "")

    def has_been(self, seq: int, mark: str) -> bool:
        """Whether that was once its version, and not that of a copy or of a past that a restore undid."""
        return not seq or bool(self._db.rows("SELECT 1 FROM commits WHERE seq = ?1 AND mark = ?2", seq, mark))

    def changed(self, after: int) -> Iterator[list[int]]:
        """The products changed since then, deleted ones too, in batches."""
        sql = "SELECT seq, product FROM changes WHERE seq > ?1 ORDER BY seq LIMIT 500"
        while rows := self._db.rows(sql, after):
            yield [product for _, product in rows]
            after = rows[-1][0]

    def count_variants(self) -> int:
        return int(self._db.rows("SELECT count(*) FROM variants")[0][0])

    def count_changed(self, after: int) -> int:
        return int(self._db.rows("SELECT count(*) FROM changes WHERE seq > ?1", after)[0][0])

    def repriced(self, one: int, other: int) -> list[int]:
        """The products of which a sale begins or ends between two times."""
        sql = """
            SELECT product FROM variants WHERE sale_from > ?1 AND sale_from <= ?2
            UNION SELECT product FROM variants WHERE sale_until > ?1 AND sale_until <= ?2
        """
        return [number for (number,) in self._db.rows(sql, *sorted((one, other)))]

    def spec_columns(self) -> dict[str, list[SpecColumn]]:
        """By feed."""
        columns = self._columns.by_feed()
        return {
            name: [*columns.get(number, ())]
            for number, name in self._db.rows("SELECT number, name FROM feeds ORDER BY number")
        }

    def load(self, numbers: Sequence[int]) -> Numbered:
        listed = [*numbers]
        rows = self._db.rows("SELECT * FROM variants WHERE product IN ?1 ORDER BY product, place", listed)
        variants = {number: [*own] for number, own in groupby(rows, key=lambda row: row[0])}
        return {
            row[0]: product_of(row, self._feed_name(row[1]), variants[row[0]], self._columns)
            for row in self._db.rows("SELECT * FROM products WHERE number IN ?1 ORDER BY number", listed)
        }

    def everything(self) -> Iterator[CatalogProduct]:
        for numbers in self._batches("SELECT number FROM products WHERE number > ?1"):
            yield from self.load(numbers).values()

    def locate(self, code: str, feed: str | None = None, kind: str | None = None) -> list[Located]:
        """By id, else SKU, the shop's other id, GTIN or MPN. `kind` puts its sort first."""
        return self.locator([code])(code, feed, kind)

    def locator(self, codes: Collection[str]) -> Locator:
        """`locate` for any of these codes, at the cost of one query."""
        known = defaultdict(list)
        for rank, code, number, place, own in self._db.rows(
            _BY_CODE, [*codes], [gtin_key(code) or code for code in codes]
        ):
            known[rank, _compared(rank, code)].append(Located(number, place, self._feed_name(own)))

        def locate(code: str, feed: str | None, kind: str | None) -> list[Located]:
            for rank in sorted(range(5), key=lambda rank: rank != _RANKS.get(kind)):
                found = [
                    one for one in known.get((rank, _compared(rank, code)), ()) if feed in (None, one.feed)
                ]
                if found:
                    exact = {one.product for one in found if one.place is not None}
                    return [one for one in found if one.place is not None or one.product not in exact]
            return []

        return locate

    def ids_of(self, place: Located) -> tuple[str, str]:
        """The variant's, and its product's."""
        sql = """
            SELECT variants.id, products.id FROM variants JOIN products ON number = product
            WHERE product = ?1 AND place = ?2
        """
        [(variant, product)] = self._db.rows(sql, place.product, place.place)
        return variant, product

    def require_feed(self, name: str) -> None:
        if name not in (names := [feed.name for feed in self.feeds()]):
            raise BadInput("no_such_feed", name=name, hint=suggest(name, names) if names else "")

    def feeds(self) -> list[Feed]:
        sql = "SELECT name, format, imported_at, currency, origin FROM feeds ORDER BY number"
        return [Feed(*row) for row in self._db.rows(sql)]

    def feed_sizes(self) -> dict[str, FeedSize]:
        sql = """
            SELECT feed, count(DISTINCT product), count(*),
                count(DISTINCT CASE WHEN status = 'active' THEN product END),
                min(CASE WHEN status = 'active' THEN stock_at END)
            FROM variants GROUP BY feed
        """
        return {self._feed_name(feed): FeedSize(*figures) for feed, *figures in self._db.rows(sql)}

    def stock_times(self) -> dict[str, tuple[int, int]]:
        """For each feed that states any stock, when its oldest and its newest were read."""
        stated = "FROM variants WHERE feed = feeds.number AND status = 'active' AND stock_state IS NOT NULL"
        sql = f"SELECT name, (SELECT min(stock_at) {stated}), (SELECT max(stock_at) {stated}) FROM feeds"
        return {name: (oldest, newest) for name, oldest, newest in self._db.rows(sql) if newest is not None}

    def subscriptions(self) -> list[Subscription]:
        rows = self._db.rows("SELECT url, feed, options, is_update FROM subscriptions ORDER BY number")
        return [Subscription(url, feed, json.loads(options), bool(flag)) for url, feed, options, flag in rows]

    # What follows writes, and belongs within a transaction.

    def keep_feed(self, feed: Feed) -> None:
        sql = """
            INSERT INTO feeds (name, format, imported_at, currency, origin) VALUES (?1, ?2, ?3, ?4, ?5)
            ON CONFLICT (name) DO UPDATE SET format = ?2, imported_at = ?3, currency = ?4, origin = ?5
        """
        self._db.rows(sql, feed.name, feed.format, feed.imported_at, feed.currency, feed.origin)

    def subscribe(self, one: Subscription) -> None:
        self.unsubscribe(one.url)
        sql = "INSERT INTO subscriptions (url, feed, options, is_update) VALUES (?1, ?2, ?3, ?4)"
        self._db.rows(sql, one.url, one.feed, json.dumps(one.options), one.is_update)

    def unsubscribe(self, url: str) -> None:
        self._db.rows("DELETE FROM subscriptions WHERE url = ?1", url)

    def delete_feed(self, name: str) -> None:
        feed = self._feed_number(name)
        for numbers in self._batches("SELECT number FROM products WHERE number > ?1 AND +feed = ?2", feed):
            self.log(numbers)
        for table in ("variants", "products", "spec_columns"):
            self._db.change(f"DELETE FROM {table} WHERE feed = ?1", feed)
        self._db.change("DELETE FROM subscriptions WHERE feed = ?1", name)
        self._db.change("DELETE FROM feeds WHERE number = ?1", feed)

    def take_moved(self, feed: str, products: Sequence[CatalogProduct]) -> list[CatalogProduct]:
        """Takes these products' variants away from any other that had them. Returns those left with none."""
        own = self._feed_number(feed)
        owners = {variant.id: product.id for product in products for variant in product.variants}
        sql = """
            SELECT variants.id, number, products.id FROM variants CROSS JOIN products ON number = product
            WHERE variants.id IN ?1 AND variants.feed = ?2
        """
        rows = self._db.rows(sql, [*owners], own)
        moved = {key: number for key, number, owner in rows if owners[key] != owner}
        left = {
            number: one.with_variants([variant for variant in one.variants if variant.id not in moved])
            for number, one in self.load([*moved.values()]).items()
        }
        self.update(left)
        return [one for one in left.values() if not one.variants]

    def listed(self, feed: str, ids: Sequence[str]) -> dict[str, tuple[int, CatalogProduct]]:
        """The feed's products of these ids, with their numbers. They are no longer `unlisted`."""
        sql = "SELECT number FROM products WHERE id IN ?1 AND feed = ?2"
        numbers = [number for (number,) in self._db.rows(sql, [*ids], self._feed_number(feed))]
        self._db.change(
            "INSERT INTO listed SELECT number FROM products WHERE number IN ?1 ON CONFLICT DO NOTHING",
            numbers,
        )
        return {product.id: (number, product) for number, product in self.load(numbers).items()}

    def add(self, products: Sequence[CatalogProduct]) -> None:
        # The log has the deleted ones too, so no number is used twice.
        [(last,)] = self._db.rows("SELECT coalesce(max(product), 0) FROM changes")
        numbered = dict(enumerate(products, last + 1))
        self._write(numbered)
        self._db.insert("listed", 1, zip(numbered))

    def update(self, products: Numbered) -> None:
        """A product with no variants left is deleted."""
        if not products:
            return
        listed = [*products]
        self._db.rows("DELETE FROM variants WHERE product IN ?1", listed)
        self._db.rows("DELETE FROM products WHERE number IN ?1", listed)
        self._write(products)

    def confirm_stock(self, products: Numbered) -> None:
        """Of products that are otherwise unchanged, which the index need not hear of."""
        rows = [(v.stock.at, n, v.id) for n, one in products.items() for v in one.variants if v.stock.at]
        sql = """
            UPDATE variants SET stock_at = ?1 WHERE product = ?2 AND +id = ?3 AND stock_at IS DISTINCT FROM ?1
        """
        self._db.many(sql, rows)

    def unlisted(self, feed: str) -> Iterator[Numbered]:
        """The feed's products, not yet retired, that this transaction has neither added nor asked for."""
        sql = """
            SELECT number FROM products WHERE number > ?1 AND +feed = ?2
            AND NOT EXISTS (SELECT 1 FROM listed WHERE listed.number = products.number)
            AND EXISTS (SELECT 1 FROM variants WHERE product = number AND status != 'retired')
        """
        return map(self.load, self._batches(sql, self._feed_number(feed)))

    def log(self, numbers: list[int]) -> None:
        """These products are to be indexed again."""
        self._db.change("DELETE FROM changes WHERE product IN ?1", numbers)
        self._db.insert("changes (product)", 1, zip(numbers))

    def _write(self, products: Mapping[int, CatalogProduct]) -> None:
        feeds = {name: self._feed_number(name) for name in {product.feed for product in products.values()}}
        whole = [
            (number, feeds[one.feed], one, self._columns) for number, one in products.items() if one.variants
        ]
        self._db.insert("products", 8, [product_row(*one) for one in whole])
        self._db.insert("variants", 20, [row for one in whole for row in variant_rows(*one)])
        self.log([*products])

    def _mark(self) -> None:
        sql = """
            INSERT INTO commits (seq, mark) SELECT seq, ?1 FROM changes
            WHERE seq > (SELECT coalesce(max(seq), 0) FROM commits) ORDER BY seq DESC LIMIT 1 RETURNING number
        """
        for (number,) in self._db.rows(sql, os.urandom(8).hex()):
            self._db.change("DELETE FROM commits WHERE number <= ?1", number - _COMMITS_KEPT)

    def _batches(self, sql: str, *given: Any) -> Iterable[list[int]]:
        last = 0
        while numbers := [
            number for (number,) in self._db.rows(f"{sql} ORDER BY number LIMIT 500", last, *given)
        ]:
            yield numbers
            last = numbers[-1]

    def _feed_number(self, name: str) -> int:
        return int(self._db.rows("SELECT number FROM feeds WHERE name = ?1", name)[0][0])

    def _feed_name(self, number: int) -> str:
        if number not in self._feed_names:
            self._feed_names.update(self._db.rows("SELECT number, name FROM feeds"))
        return self._feed_names[number]


def _compared(rank: int, code: str) -> str:
    if rank == _RANKS["gtin"]:
        return gtin_key(code) or code
    return code.translate(_FOLDED) if rank in _RANKS.values() else code
