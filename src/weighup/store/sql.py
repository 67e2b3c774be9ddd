"""What the stores ask of a database. Their SQL suits both SQLite and PostgreSQL, but for four things.

- `?1` is a parameter, and `IN ?1` takes a list.
- `folded(x)` compares x without the case of its ASCII letters. Its column is declared COLLATE NOCASE.
- `+x` and CROSS JOIN keep SQLite's planner from a worse way.
- Tables are declared as SQLite has them; `store/postgres.py` rewrites that.
"""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import AbstractContextManager
from typing import Any, Protocol

Row = tuple[Any, ...]


class Database(Protocol):
    """For one thread at a time."""

    def rows(self, sql: str, *given: Any) -> list[Row]: ...

    def stream(self, sql: str, *given: Any) -> Iterator[Row]:
        """For more rows than memory should hold. It belongs within a snapshot."""

    def change(self, sql: str, *given: Any) -> int:
        """How many rows it changed."""

    def many(self, sql: str, rows: Iterable[Sequence[Any]]) -> None: ...

    def insert(self, table: str, width: int, rows: Iterable[Sequence[Any]]) -> None:
        """By the fastest way. `table` may name its columns."""

    def scratch(self, table: str, columns: str) -> None:
        """An empty table for this transaction."""

    def snapshot(self) -> AbstractContextManager[None]:
        """What is read within is of one moment, whatever is committed meanwhile."""

    def transaction(self, keep: bool = True) -> AbstractContextManager[None]:
        """One at a time, among all processes."""

    def writers_lock(self) -> AbstractContextManager[bool]:
        """Whether it was free, and is now held. It outlasts transactions, and dies with its process."""

    def tidy(self) -> None:
        """After a large write."""
