"""Copies the data folder's databases into PostgreSQL, row for row, and checks the copy."""

import re
from collections.abc import Iterable, Iterator
from contextlib import ExitStack
from hashlib import blake2b
from itertools import chain
from pathlib import Path

import apsw

from weighup.errors import NeedsConfirmation, WeighupError
from weighup.store.catalog import Progress, waited_for
from weighup.store.migrations import PARTS
from weighup.store.sql import Database, Row
from weighup.store.sqlite import open_sqlite
from weighup.store.stores import Cluster

_TABLE = re.compile(r"CREATE TABLE (\w+) \((?:\s*(\w+) +INTEGER PRIMARY KEY AUTOINCREMENT)?")
_NOT_DATA = ("catalog", "exchange_rates")  # which an unused cluster may have


def copy_to_cluster(home: Path, cluster: Cluster, progress: Progress) -> dict[str, int]:
    """The rows of each table. Nothing is committed until all have been read back and found the same."""
    copied = {}
    with ExitStack() as stack:
        try:
            for part, steps in PARTS.items():
                path, target = home / f"{part}.db", cluster.database(part)
                source = stack.enter_context(open_sqlite(path if path.exists() else None, steps))
                if part == "catalog":
                    for db in (source, target):
                        stack.enter_context(waited_for(db, progress))
                stack.enter_context(source.snapshot())
                stack.enter_context(target.transaction())
                tables = _TABLE.findall("".join(steps))
                for table, _ in tables:
                    if table not in _NOT_DATA and target.rows(f"SELECT 1 FROM {table} LIMIT 1"):
                        raise NeedsConfirmation("cluster_not_empty", table=table)
                for table, numbered in tables:
                    copied[table] = _copied(table, source, target, progress)
                    if numbered:
                        target.renumber(table, numbered)
        except (apsw.Error, OSError) as error:
            raise WeighupError("store_failed.catalog", file=str(path), reason=str(error)) from None
    return copied


def _copied(table: str, source: Database, target: Database, progress: Progress) -> int:
    from weighup.store.postgres import as_stored  # whose driver may be missing, which was said by now

    sql, [(total,)] = f"SELECT * FROM {table}", source.rows(f"SELECT count(*) FROM {table}")

    def watched(rows: Iterable[Row], stage: str) -> Iterator[Row]:
        for count, row in enumerate(rows, 1):
            if count % 5000 == 0:
                progress(stage, count, total)
            yield row

    target.change(f"DELETE FROM {table}")
    rows = source.stream(sql)
    if first := next(rows, None):
        target.insert(table, len(first), watched(chain([first], rows), "copying"))
    expected = (tuple(as_stored(row)) for row in source.stream(sql))
    if _digest(watched(target.stream(sql), "checking")) != _digest(expected):
        raise WeighupError("copy_differs", table=table)
    return int(total)


def _digest(rows: Iterable[Row]) -> int:
    """The same in any order."""
    return sum(int.from_bytes(blake2b(repr(row).encode(), digest_size=16).digest()) for row in rows)
