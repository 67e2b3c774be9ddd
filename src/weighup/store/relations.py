"""The compatibility graph and the orders, in `catalog.db`."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any, Literal, NamedTuple

from weighup.products.relations import Relation, RelationKind, RelationSet, model_words
from weighup.store.sql import Database

_RESTATED = "(folded(one), folded(other)) IN (SELECT folded(a), folded(b) FROM staged)"
# What the most ordered product goes with is as plain from this many of its orders as from all.
_MOST_ORDERS = 20_000


class Neighbour(NamedTuple):
    name: str
    relation: Relation
    feed: str | None


class Relations:
    def __init__(self, db: Database) -> None:
        self._db = db

    def sets(self) -> list[RelationSet]:
        sql = "SELECT kind, name, imported_at, feed FROM relation_sets ORDER BY number"
        return [RelationSet(*row) for row in self._db.rows(sql)]

    def size(self, one: RelationSet) -> int:
        """In pairs, or in orders."""
        what = "count(*) FROM fits" if one.kind == "fits" else "count(DISTINCT basket) FROM baskets"
        return int(self._db.rows(f"SELECT {what} WHERE source = ?1", self._number(one))[0][0])

    def ends(self, one: RelationSet) -> list[str]:
        fits = "SELECT one AS name FROM fits WHERE source = ?1"
        fits += " UNION ALL SELECT other FROM fits WHERE source = ?1"
        every = fits if one.kind == "fits" else "SELECT item AS name FROM baskets WHERE source = ?1"
        sql = f"SELECT min(name) FROM ({every}) AS ends GROUP BY folded(name) ORDER BY folded(name)"
        return [name for (name,) in self._db.rows(sql, self._number(one))]

    def rows(self, one: RelationSet) -> Iterator[tuple[Any, ...]]:
        """The fields of each Fit, or of each BasketLine."""
        what = "one, other, relation FROM fits" if one.kind == "fits" else "basket, item FROM baskets"
        return self._db.stream(f"SELECT {what} WHERE source = ?1 ORDER BY 1, 2", self._number(one))

    def models(self, words: Sequence[str], limit: int) -> list[str]:
        """The ends of the graph that have all these words, the shortest first."""
        sql = """
            SELECT min(name) FROM fit_words WHERE word IN ?1 GROUP BY folded(name)
            HAVING count(DISTINCT word) = ?2 ORDER BY length(min(name)), folded(name) LIMIT ?3
        """
        return [name for (name,) in self._db.rows(sql, [*words], len({*words}), limit)]

    def neighbours(self, names: Sequence[str]) -> list[Neighbour]:
        joined = "relation, feed FROM fits JOIN relation_sets ON number = source"
        sql = f"""
            SELECT other, {joined} WHERE folded(one) IN ?1
            UNION SELECT one, {joined} WHERE folded(other) IN ?1 ORDER BY 1, 2
        """
        return [Neighbour(*row) for row in self._db.rows(sql, [*names])]

    def bought_with(self, names: Sequence[str], limit: int) -> list[tuple[str, str | None, int]]:
        """Items, each with the feed of its id and the number of orders that it shares with any of these."""
        sql = f"""
            SELECT min(item), feed, count(*) AS orders
            FROM (SELECT DISTINCT source, basket FROM baskets WHERE folded(item) IN ?1 LIMIT {_MOST_ORDERS})
            AS own JOIN baskets USING (source, basket) JOIN relation_sets ON number = source
            WHERE NOT folded(item) IN ?1 GROUP BY folded(item), feed
            ORDER BY orders DESC, folded(item) LIMIT ?2
        """
        return self._db.rows(sql, [*names], limit)

    # What follows writes, and belongs within a transaction.

    def keep(self, one: RelationSet) -> None:
        sql = """
            INSERT INTO relation_sets (kind, name, imported_at, feed) VALUES (?1, ?2, ?3, ?4)
            ON CONFLICT (kind, name) DO UPDATE SET imported_at = ?3, feed = ?4
        """
        self._db.rows(sql, *one)

    def stage(self, kind: RelationKind, rows: Iterable[tuple[str, ...]]) -> int:
        """Takes a whole file in before anything gives way to it. Returns how many rows it had."""
        self._db.scratch("staged", "a TEXT, b TEXT, c TEXT")
        table, width = ("staged", 3) if kind == "fits" else ("staged (a, b)", 2)
        self._db.insert(table, width, rows)
        return int(self._db.rows("SELECT count(*) FROM staged")[0][0])

    def unstaged(self, one: RelationSet) -> int:
        """How many of its pairs the staged file no longer lists."""
        sql = f"SELECT count(*) FROM fits WHERE source = ?1 AND {_RESTATED}"
        return self.size(one) - int(self._db.rows(sql, self._number(one))[0][0])

    def keep_staged(self, one: RelationSet, replacing: Literal["all", "restated", "nothing"]) -> None:
        """The restated are the pairs, or the orders, that are listed again."""
        self.keep(one)
        source = self._number(one)
        if replacing == "all":
            self._clear(source)
        elif replacing == "restated":
            restated = _RESTATED if one.kind == "fits" else "basket IN (SELECT a FROM staged)"
            self._db.rows(f"DELETE FROM {one.kind} WHERE source = ?1 AND {restated}", source)
        if one.kind == "baskets":
            self._db.rows(
                "INSERT INTO baskets SELECT ?1, a, b FROM staged WHERE b != '' ON CONFLICT DO NOTHING", source
            )
            return
        self._db.rows(
            "INSERT INTO fits SELECT a, b, c, ?1 FROM staged WHERE true ON CONFLICT DO NOTHING", source
        )
        names = self._db.rows("SELECT a FROM staged UNION SELECT b FROM staged")
        words = ((word, name, source) for (name,) in names for word in model_words(name))
        self._db.many("INSERT INTO fit_words VALUES (?1, ?2, ?3) ON CONFLICT DO NOTHING", words)

    def delete(self, one: RelationSet) -> None:
        self._clear(source := self._number(one))
        self._db.rows("DELETE FROM relation_sets WHERE number = ?1", source)

    def _clear(self, source: int) -> None:
        for table in ("fits", "fit_words", "baskets"):
            self._db.rows(f"DELETE FROM {table} WHERE source = ?1", source)

    def _number(self, one: RelationSet) -> int:
        return int(
            self._db.rows("SELECT number FROM relation_sets WHERE (kind, name) = (?1, ?2)", *one[:2])[0][0]
        )
