"""The catalog: its database and its index, and the keeping of the two in step."""

import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path

import apsw

from weighup.errors import WeighupError
from weighup.store.index import Batch, Checkpoint, Engine, Index
from weighup.store.migrations import CATALOG
from weighup.store.products import Products
from weighup.store.relations import Relations
from weighup.store.sql import Database
from weighup.store.sqlite import open_sqlite
from weighup.store.stores import Cluster, Stores
from weighup.store.tantivy_index import Tantivy, TantivyIndex

# A stage's name, how much of it is done, and how much there is.
Progress = Callable[[str, int, int], None]

_LONGEST_WAIT = 3600


@dataclass(frozen=True, slots=True)
class View:
    index: Index
    is_in_step: bool


class Catalog:
    def __init__(self, db: Database, engine: Engine, stores: Stores | None, progress: Progress) -> None:
        self.products, self.relations = Products(db), Relations(db)
        self._db, self._engine, self._stores, self._progress = db, engine, stores, progress
        self._index: Index | None = None

    @property
    def exists(self) -> bool:
        return self._stores is not None

    @property
    def index(self) -> Index:
        """As it was last opened."""
        return self._index or TantivyIndex(None)

    @contextmanager
    def view(self, now: int) -> Iterator[View]:
        """Never waits. An index that is behind is mended here, unless a writer is at work, who will do it."""
        with self.failures_named():
            with self.products.snapshot():
                if not self.exists or self._is_in_step(now):
                    yield View(self.index, True)
                    return
            self.open_index()
            if not self._is_in_step(now):
                with self._db.writers_lock() as is_held:
                    if is_held:
                        self.try_to_catch_up(now)
            with self.products.snapshot():
                yield View(self.index, self._is_in_step(now))

    @contextmanager
    def writing(self) -> Iterator[None]:
        """One writer at a time, from before its transaction until the index has followed."""
        with self.failures_named(), waited_for(self._db, self._progress):
            yield
            self._db.tidy()

    def try_to_catch_up(self, now: int, afresh: bool = False) -> str | None:
        """What went wrong, if anything. The products are safe, and the next search tries again."""
        with self._unless_the_index_fails() as reasons:
            self.catch_up(now, afresh)
        return next(iter(reasons), None)

    def catch_up(self, now: int, afresh: bool = False) -> None:
        """For the holder of the lock."""
        at = self.open_index().checkpoint
        if not self.exists or (self._is_in_step(now) and not afresh):
            return
        at = None if afresh else at
        if at and (repriced := self.products.repriced(at.priced_at, now)):
            # Through the log, so that the others who share the index see that it has changed.
            with self.products.transaction():
                self.products.log(repriced)
        version, total = self.products.version(), self.products.count_changed(at.seq if at else 0)

        def batches() -> Iterator[Batch]:
            done = 0
            for numbers in self.products.changed(at.seq if at else 0):
                yield numbers, self.products.load(numbers)
                self._progress("indexing", done := done + len(numbers), total)

        if total > 10_000:
            self._db.tidy()
        self._engine.write(batches(), Checkpoint(*version, now), afresh=at is None)
        self.open_index()

    @contextmanager
    def failures_named(self) -> Iterator[None]:
        try:
            yield
        except apsw.Error as error:
            raise _failure(self._stores if isinstance(self._stores, Path) else Path(), error) from None
        except BaseException as error:
            if isinstance(error, OSError) or (reason := self._engine.failure(error)) is None:
                raise
            self._index = None  # it may have been replaced or deleted
            if isinstance(error, WeighupError):
                raise
            raise WeighupError("index_failed", folder=str(self._engine), reason=reason) from error

    @contextmanager
    def _unless_the_index_fails(self) -> Iterator[list[str]]:
        reasons: list[str] = []
        try:
            yield reasons
        except BaseException as error:
            if (reason := self._engine.failure(error)) is None:
                raise
            reasons.append(reason)

    def open_index(self) -> Index:
        """One that followed another history is as good as none: its numbers mean other products."""
        identity = self.products.version().catalog
        at = (index := self._engine.open(identity)).checkpoint
        is_foreign = at and not (at.catalog == identity and self.products.has_been(at.seq, at.mark))
        self._index = TantivyIndex(None) if is_foreign else index
        return self._index

    def _is_in_step(self, now: int) -> bool:
        at = self._index and self._index.checkpoint
        return bool(
            at and at[:3] == self.products.version() and not self.products.repriced(at.priced_at, now)
        )


@contextmanager
def waited_for(db: Database, progress: Progress) -> Iterator[None]:
    """The writers' lock."""
    deadline = time.monotonic() + _LONGEST_WAIT
    while time.monotonic() < deadline:
        with db.writers_lock() as is_held:
            if is_held:
                yield
                return
        progress("waiting", 0, 1)
        time.sleep(0.1)
    raise WeighupError("catalog_busy")


def _failure(home: Path, error: Exception) -> WeighupError:
    reason = str(getattr(error, "strerror", error))
    return WeighupError("store_failed.catalog", file=str(home / "catalog.db"), reason=reason)


@contextmanager
def open_catalog(stores: Stores, progress: Progress, create: bool = False) -> Iterator[Catalog]:
    """Unless it is to be created, one that is not in the data folder opens empty, and leaves no trace."""
    if isinstance(stores, Cluster):
        from weighup.store.opensearch_index import OpenSearch

        shared = stores.database("catalog")
        yield Catalog(shared, OpenSearch(stores.search_url, shared.name), stores, progress)
        return
    with ExitStack() as stack:
        try:
            home = stores if create or (stores / "catalog.db").exists() else None
            db = stack.enter_context(open_sqlite(home and home / "catalog.db", CATALOG))
        except (apsw.Error, OSError) as error:
            raise _failure(stores, error) from None
        yield Catalog(db, Tantivy(home and home / "index"), home, progress)
