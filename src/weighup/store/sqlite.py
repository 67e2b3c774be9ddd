"""A database in a file."""

import json
import re
import time
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from functools import lru_cache
from pathlib import Path
from typing import Any

import apsw

from weighup.errors import WeighupError
from weighup.store.sql import Row

_BUSY_MS = 5000


class Sqlite:
    def __init__(self, db: apsw.Connection, path: Path | None) -> None:
        self._db, self._path = db, path

    def rows(self, sql: str, *given: Any) -> list[Row]:
        return [*self.stream(sql, *given)]

    def stream(self, sql: str, *given: Any) -> Iterator[Row]:
        bound = [json.dumps(one) if isinstance(one, list) else one for one in given]
        return self._db.execute(_spoken(sql), bound)

    def change(self, sql: str, *given: Any) -> int:
        self.rows(sql, *given)
        return self._db.changes()

    def many(self, sql: str, rows: Iterable[Sequence[Any]]) -> None:
        self._db.executemany(_spoken(sql), rows)

    def insert(self, table: str, width: int, rows: Iterable[Sequence[Any]]) -> None:
        self._db.executemany(f"INSERT INTO {table} VALUES ({', '.join('?' * width)})", rows)

    def scratch(self, table: str, columns: str) -> None:
        self._db.execute(f"DROP TABLE IF EXISTS temp.{table}; CREATE TEMP TABLE {table} ({columns})")

    @contextmanager
    def snapshot(self) -> Iterator[None]:
        with self._db:
            yield

    @contextmanager
    def transaction(self, keep: bool = True) -> Iterator[None]:
        self._db.execute("BEGIN IMMEDIATE")
        try:
            yield
            self._db.execute("COMMIT" if keep else "ROLLBACK")
        finally:
            if self._db.in_transaction:
                self._db.execute("ROLLBACK")

    @contextmanager
    def writers_lock(self) -> Iterator[bool]:
        """An empty database's lock, which works on every system."""
        if self._path is None:
            yield True
            return
        with closing(apsw.Connection(str(self._path.with_suffix(".lock")))) as lock:
            try:
                lock.execute("PRAGMA journal_mode = off; BEGIN IMMEDIATE").fetchall()
            except (apsw.BusyError, apsw.ReadOnlyError):
                is_held = False
            else:
                is_held = True
                self._db.pragma("cache_size", -32_000)
            yield is_held

    def tidy(self) -> None:
        with suppress(apsw.Error):  # all is committed by now, and this only gives back space
            self._db.execute("PRAGMA busy_timeout = 100; PRAGMA wal_checkpoint(truncate)").fetchall()
        self._db.set_busy_timeout(_BUSY_MS)
        self._db.release_memory()


@contextmanager
def open_sqlite(path: Path | None, steps: Sequence[str], is_secret: bool = False) -> Iterator[Sqlite]:
    """With no path, an empty one that leaves no trace. A secret one overwrites what it deletes."""
    if path and not path.exists():
        path.parent.mkdir(parents=True, exist_ok=True)
        path.touch(0o600)  # it tells what a person priced, or holds costs and addresses with keys in them
    with closing(apsw.Connection(str(path or ""))) as db:
        db.set_busy_timeout(_BUSY_MS)
        _migrate(db, steps, str(path))
        _use_wal(db)
        if is_secret:
            db.pragma("secure_delete", True)
        yield Sqlite(db, path)


@lru_cache(maxsize=256)
def _spoken(sql: str) -> str:
    sql = re.sub(r"folded\(([\w?]+)\)", r"\1", sql)
    return re.sub(r"IN (\?\d+)", r"IN (SELECT value FROM json_each(\1))", sql)


def _migrate(db: apsw.Connection, steps: Sequence[str], file: str) -> None:
    if (version := db.pragma("user_version")) == len(steps):
        return
    if version > len(steps):  # before a lock is asked for, which the newer program may hold
        raise WeighupError("store_too_new", file=file)
    with Sqlite(db, None).transaction():  # two processes may open a new file at once
        if (version := db.pragma("user_version")) > len(steps):
            raise WeighupError("store_too_new", file=file)
        for step in steps[version:]:
            db.execute(_spoken(step))
        db.execute(f"PRAGMA user_version = {len(steps)}")


def _use_wal(db: apsw.Connection) -> None:
    """Changing the mode does not wait its turn as other statements do."""
    for _ in range(50):
        try:
            db.pragma("journal_mode", "wal")
            return
        except apsw.BusyError:
            time.sleep(0.05)
    db.pragma("journal_mode", "wal")
