"""A feed's entries on disk, where they find their products whatever order the file had them in."""

import json
import marshal
import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing, contextmanager
from hashlib import blake2s
from itertools import groupby, islice
from typing import Any

import apsw

from weighup.errors import BadInput, WeighupError
from weighup.formats import limits
from weighup.formats.feeds.drafts import Group
from weighup.formats.feeds.entries import BY_SKU, Entry, Log
from weighup.formats.feeds.prices import PRICE_FIELDS
from weighup.products.revisions import Coverage
from weighup.values.text import name_key, name_words, shorten

_TABLES = """
    PRAGMA journal_mode = off; PRAGMA cache_size = -16000; BEGIN;
    CREATE TABLE bodies (seq INTEGER PRIMARY KEY, body BLOB);
    CREATE TABLE keys (seq INTEGER PRIMARY KEY, line, id, parent, role, sku, finer, price, options);
    CREATE TABLE children (id PRIMARY KEY, parent, options) WITHOUT ROWID;
"""
_SETTLE_MADE_IDS = """
    UPDATE keys SET id = finer WHERE finer NOT NULL AND id IN (
        SELECT id FROM keys WHERE finer NOT NULL GROUP BY id HAVING count(*) > 1
    );
    -- Nothing but the price is left to tell these apart.
    UPDATE keys SET id = id || '-' || twins.number FROM (
        SELECT seq, row_number() OVER (PARTITION BY id ORDER BY price, seq) AS number
        FROM keys WHERE id = finer
    ) AS twins WHERE keys.seq = twins.seq AND twins.number > 1;
    CREATE INDEX keys_by_id ON keys (id, role);
    DELETE FROM keys WHERE role = 'translation' AND EXISTS (
        SELECT 1 FROM keys AS other
        WHERE other.id = keys.id AND (other.role != 'translation' OR other.seq < keys.seq)
    );
"""
_SCOPE_PARTS = """
    UPDATE keys SET id = parent || '/' || id WHERE role = 'part' AND id IN (
        SELECT id FROM keys WHERE role = 'part' GROUP BY id HAVING count(DISTINCT parent) > 1
    )
"""
_SOLD = "role NOT IN ('head', 'count')"
_REPEATS = f"""
    SELECT line, id FROM (
        SELECT seq, line, id, row_number() OVER (PARTITION BY id ORDER BY seq) AS number FROM keys
        WHERE {_SOLD} AND id IN (SELECT id FROM keys WHERE {_SOLD} GROUP BY id HAVING count(*) > 1)
    ) WHERE number > 1 ORDER BY seq
"""
_DROP_REPEATS = f"""
    DELETE FROM keys WHERE {_SOLD} AND seq NOT IN (SELECT max(seq) FROM keys WHERE {_SOLD} GROUP BY id)
"""
_FIND_PARENTS = """
    UPDATE keys SET parent = children.parent, options = children.options
    FROM children WHERE keys.id = children.id AND role != 'head';
    CREATE INDEX heads_by_sku ON keys (sku) WHERE sku NOT NULL;
    UPDATE keys SET parent = coalesce(
        (SELECT id FROM keys AS head WHERE head.sku = substr(keys.parent, 2)), substr(parent, 2)
    ) WHERE substr(parent, 1, 1) = :by_sku;
    UPDATE keys SET role = 'head' WHERE role = 'row' AND id IN (SELECT parent FROM keys WHERE parent != '');
"""
_ORDER = """
    DROP TABLE IF EXISTS ordered;
    CREATE TABLE ordered AS
    SELECT seq, product, id, role, options FROM (
        SELECT *, min(seq) OVER (PARTITION BY product) AS first
        FROM (SELECT *, iif(parent = '', id, parent) AS product FROM keys)
    ) ORDER BY first, seq;
"""
# These change while a product stays the same, so they are no part of an id that is made for it.
_PASSING = {"rating", "ratings", "review", "reviews", "price", "sold", "popularity", "rank", "date", "time"}


class Staging:
    def __init__(self, db: apsw.Connection, log: Log) -> None:
        self._db, self._log = db, log
        self.count = self.named = self.described = self.with_ids = 0
        self._fields: set[str] = set()
        self._specs: set[str] = set()

    def fill(self, entries: Iterable[Entry]) -> None:
        keyed = filter(None, map(self._keyed, entries))
        while batch := [*islice(keyed, 200)]:
            self._db.executemany(
                "INSERT INTO bodies VALUES (?, ?)", [(keys[0], body) for keys, body in batch]
            )
            self._db.executemany(
                "INSERT INTO keys VALUES (?, ?, ?, ?, ?, ?, ?, ?, NULL)", [keys for keys, _ in batch]
            )
        self._db.execute(_SETTLE_MADE_IDS + _SCOPE_PARTS)
        for line, key in self._rows(_REPEATS):
            self._log.warn("duplicate_id.feed", line=line, id=shorten(key, 60))
        if self._log.counts["duplicate_id"]:
            self._db.execute(_DROP_REPEATS)
        self._db.execute(_FIND_PARENTS + _ORDER, {"by_sku": BY_SKU})

    def coverage(self) -> Coverage:
        log = self._log
        fields = {*self._fields, *log.columns.values()}
        if not log.headers and not fields.isdisjoint(PRICE_FIELDS):
            fields.update(PRICE_FIELDS)  # an object has a sale price only while there is a sale
        # A shop's full export names its specs in its cells, where one that is gone leaves no trace.
        if not log.is_plain and {"name", "description"} <= fields and not fields.isdisjoint(PRICE_FIELDS):
            return Coverage(frozenset(fields), None)
        named = (role[1:] for role in log.columns.values() if role.startswith("="))
        return Coverage(frozenset(fields), frozenset(map(name_key, (*self._specs, *named, *log.headers))))

    def rekey(self, find: Callable[[str], tuple[str, str] | None]) -> None:
        """Gives each row without a parent the ids, of variant and product, that `find` has for its own."""
        last = 0
        sql = "SELECT seq, id FROM keys WHERE seq > ? AND parent = '' AND role != 'head' ORDER BY 1 LIMIT 999"
        while rows := [*self._rows(sql, last)]:
            found = [(*ids, seq) for seq, key in rows if (ids := find(key))]
            self._db.executemany("UPDATE keys SET id = ?, parent = ? WHERE seq = ?", found)
            last = rows[-1][0]
        self._db.execute(f"{_DROP_REPEATS}; {_ORDER}")

    def groups(self) -> Iterator[Group]:
        sql = """
            SELECT product, id, role, options, body FROM ordered CROSS JOIN bodies USING (seq)
            ORDER BY ordered.rowid
        """
        for product, rows in groupby(self._rows(sql), key=lambda row: row[0]):
            head, variants = None, dict[str, Entry]()
            for _, key, role, linked, body in rows:
                line, fields, specs, options = marshal.loads(body)
                entry = Entry(line, key, fields, specs, json.loads(linked) if linked else options)
                if role != "head":
                    variants[key] = _added(variants[key], entry) if key in variants else entry
                elif head is None:
                    head = entry
                else:
                    names = (options or {}) | (head.options or {})
                    head = Entry(head.line, key, fields | head.fields, specs | head.specs, names)
                if len(variants) > limits.VARIANTS:
                    raise BadInput(
                        "too_large.variants", file=self._log.file, id=product, limit=limits.VARIANTS
                    )
            yield Group(product, head, [*variants.values()])

    def sample(self, size: int = 200) -> dict[str, str]:
        """Variants from all through the feed: the name of each, if it has its own, by its id."""
        sql = """
            SELECT id, body FROM ordered CROSS JOIN bodies USING (seq)
            WHERE ordered.rowid % ? = 0 AND role != 'head' LIMIT ?
        """
        step = max(1, self.count // size) | 1  # odd, since heads and variants may alternate
        return {key: marshal.loads(body)[1].get("name", "") for key, body in self._rows(sql, step, 2 * size)}

    def _rows(self, sql: str, *given: int) -> Iterator[Any]:
        return self._db.execute(sql, given)

    def _keyed(self, entry: Entry) -> tuple[tuple[Any, ...], bytes] | None:
        fields = entry.fields
        key, finer = (entry.id, None) if entry.id else _made_id(entry)
        if not key or not limits.is_key(key + entry.parent):
            self._log.damage("row_unread.long_id" if key else "row_unread.id", line=entry.line)
            return None
        self.count += 1
        self.with_ids += finer is None
        self._fields.update(fields, ["parent"] * bool(entry.parent or entry.children))
        self._specs.update(entry.specs)
        if len(self._specs) > limits.SPEC_NAMES:
            raise BadInput("too_large.spec_names", limit=limits.SPEC_NAMES)
        self.named += "name" in fields
        self.described += bool(entry.specs) or "likely_name" in fields or "description" in fields
        if entry.children:
            links = [(child, key, json.dumps(options)) for child, options in entry.children.items()]
            self._db.executemany("INSERT OR IGNORE INTO children VALUES (?, ?, ?)", links)
        price = next((fields[name] for name in PRICE_FIELDS if name in fields), "") if finer else None
        sku = fields.get("sku") if entry.role in ("head", "row") and fields.get("sku") != key else None
        keys = self.count, entry.line, key, entry.parent, entry.role, sku, finer, price
        return keys, marshal.dumps((entry.line, fields, entry.specs, entry.options))


def _added(first: Entry, second: Entry) -> Entry:
    counts = (entry.fields.get("quantity", "") for entry in (first, second))
    total = [int(text) for text in counts if re.fullmatch(r"-?\d{1,12}", text)]
    return first._replace(fields=first.fields | {"quantity": str(sum(total))}) if total else first


def _made_id(entry: Entry) -> tuple[str, str | None]:
    """From the brand and name, with a finer one from the specs in case those repeat."""
    fields = entry.fields
    name = fields.get("name") or fields.get("likely_name")
    if entry.parent and entry.parent[0] != BY_SKU and (entry.options or not (name or entry.specs)):
        return "/".join([entry.parent, *(entry.options or {}).values()]), None
    if not (name or entry.parent):
        return fields.get("gtin") or fields.get("mpn", ""), None
    parts = [
        entry.parent,
        fields.get("brand", ""),
        name or "",
        fields.get("gtin", ""),
        *(entry.options or {}).values(),
    ]
    lasting = sorted(
        f"{key}={text}" for key, text in entry.specs.items() if _PASSING.isdisjoint(name_words(key))
    )
    finer = _digest([*parts, fields.get("mpn", ""), *lasting, "finer"])
    is_alone = entry.parent and entry.parent[0] != BY_SKU  # then, if it is the only one, it is its product
    return entry.parent if is_alone else _digest(parts), finer


def _digest(parts: list[str]) -> str:
    return blake2s("\x1f".join(parts).encode(), digest_size=7).hexdigest()


@contextmanager
def open_staging(log: Log) -> Iterator[Staging]:
    """SQLite deletes a database without a name however the process ends."""
    try:
        with closing(apsw.Connection("")) as db:
            db.execute(_TABLES).fetchall()
            yield Staging(db, log)
    except apsw.Error as error:
        raise WeighupError("staging_failed", reason=str(error)) from None
