"""All but the catalog: kept prices, the review queue, tokens, visitors' papers, and caches."""

import json
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from datetime import UTC, datetime
from decimal import Decimal
from pathlib import Path
from typing import Any

import apsw

from weighup.errors import WeighupError
from weighup.products.catalog import CachedSpecs
from weighup.products.history import KeptRead
from weighup.store.desk import Desk
from weighup.store.migrations import STATE
from weighup.store.review import Queue
from weighup.store.sql import Database
from weighup.store.sqlite import open_sqlite
from weighup.store.stores import Cluster, Stores
from weighup.store.tokens import Tokens, digest
from weighup.values.money import Money, minor_digits
from weighup.values.rates import RateSheet


@dataclass(frozen=True, slots=True)
class State:
    _db: Database

    @property
    def queue(self) -> Queue:
        return Queue(self._db)

    @property
    def tokens(self) -> Tokens:
        return Tokens(self._db)

    def desk(self, cookie: str, token: int) -> Desk:
        return Desk(self._db, digest(cookie), token)

    def keep_reads(self, reads: Iterable[KeptRead]) -> None:
        """A row with no time of its own is kept once, or running one file daily would make up a history."""
        sql = """
            INSERT INTO reads SELECT ?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9
            WHERE ?7 = 1 OR NOT EXISTS (
                SELECT 1 FROM reads
                WHERE (variant, condition, retailer, currency, amount) = (?1, ?2, ?3, ?5, ?4)
            ) ON CONFLICT DO NOTHING
        """
        with self._db.transaction():
            self._db.many(sql, map(_row, reads))

    def reads(self, now: datetime, variant: str | None = None) -> list[KeptRead]:
        """Those not expired by `now`, the oldest first."""
        where, given = ("", ()) if variant is None else ("AND variant = ?2", (variant,))
        sql = f"SELECT * FROM reads WHERE expires_at > ?1 {where} ORDER BY read_at, retailer"
        return list(map(_kept, self._db.rows(sql, _seconds(now), *given)))

    def forget_reads(self, variant: str | None) -> int:
        """Of one variant, or with None of all, and the cached rates with them."""
        if variant is not None:
            return self._db.change("DELETE FROM reads WHERE variant = ?1", variant)
        self._db.change("DELETE FROM exchange_rates")
        return self._db.change("DELETE FROM reads")

    def keep_specs(self, cached: CachedSpecs) -> None:
        sql = """
            INSERT INTO cached_specs VALUES (?1, ?2, ?3)
            ON CONFLICT (id) DO UPDATE SET reply = ?2, fetched_at = ?3 WHERE cached_specs.fetched_at <= ?3
        """
        self._db.change(sql, *cached)

    def specs(self, key: str | None = None) -> list[CachedSpecs]:
        where, given = ("", ()) if key is None else ("WHERE id = ?1", (key,))
        return [*map(CachedSpecs._make, self._db.rows(f"SELECT * FROM cached_specs {where}", *given))]

    def keep_rates(self, sheet: RateSheet) -> None:
        rates = json.dumps({code: str(rate) for code, rate in sheet.rates.items()})
        row = (sheet.provider, sheet.base, rates, _seconds(sheet.effective_at), _seconds(sheet.fetched_at))
        sql = """
            INSERT INTO exchange_rates VALUES (?1, ?2, ?3, ?4, ?5)
            ON CONFLICT (provider, base) DO UPDATE SET rates = ?3, effective_at = ?4, fetched_at = ?5
        """
        self._db.change(sql, *row)

    def rates(self, base: str) -> dict[str, RateSheet]:
        """By provider."""
        sql = "SELECT provider, rates, effective_at, fetched_at FROM exchange_rates WHERE base = ?1"
        rows = self._db.rows(sql, base)
        return {
            provider: RateSheet(
                provider,
                base,
                {code: Decimal(rate) for code, rate in json.loads(rates).items()},
                _time(effective),
                _time(fetched),
            )
            for provider, rates, effective, fetched in rows
        }


@contextmanager
def open_state(stores: Stores) -> Iterator[State]:
    if isinstance(stores, Cluster):
        yield _swept(stores.database("state"))
        return
    with _failures_named(stores), open_sqlite(stores / "state.db", STATE, is_secret=True) as db:
        yield _swept(db)


class KeptTokens:
    """For a server's gate, which asks at every request. It is for one thread at a time."""

    def __init__(self) -> None:
        self._stack = ExitStack()
        self._kept: tuple[object, Tokens] | None = None

    @contextmanager
    def of(self, stores: Stores) -> Iterator[Tokens]:
        if isinstance(stores, Cluster):
            yield Tokens(stores.database("state"))
            return
        with _failures_named(stores):
            file = path.stat().st_ino if (path := stores / "state.db").exists() else None
            if self._kept is None or self._kept[0] != file:  # it may have been deleted, or put back
                self._kept = None
                self._stack.close()
                self._kept = file, Tokens(self._stack.enter_context(open_sqlite(path, STATE, is_secret=True)))
            yield self._kept[1]


@contextmanager
def _failures_named(home: Path) -> Iterator[None]:
    try:
        yield
    except (apsw.Error, OSError) as error:
        reason = str(getattr(error, "strerror", error))
        raise WeighupError("store_failed", file=str(home / "state.db"), reason=reason) from None


def has_state(stores: Stores) -> bool:
    """For a reader, who should leave no file where there was none."""
    return isinstance(stores, Cluster) or (stores / "state.db").exists()


def _swept(db: Database) -> State:
    """By the real clock, so that --as-of can lose nothing."""
    for table in ("reads", "papers"):
        if db.rows(f"SELECT 1 FROM {table} WHERE expires_at <= unixepoch() LIMIT 1"):
            db.change(f"DELETE FROM {table} WHERE expires_at <= unixepoch()")
    return State(db)


def _seconds(moment: datetime) -> int:
    return int(moment.timestamp())


def _time(seconds: int) -> datetime:
    return datetime.fromtimestamp(seconds, UTC)


def _row(read: KeptRead) -> tuple[str | int | None, ...]:
    currency = read.price.currency
    amount = int(read.price.rounded().scaleb(minor_digits(currency)))
    return (
        read.variant,
        read.condition,
        read.retailer,
        amount,
        currency,
        _seconds(read.read_at),
        read.is_timed,
        read.source,
        _seconds(read.expires_at),
    )


def _kept(row: tuple[Any, ...]) -> KeptRead:
    variant, condition, retailer, amount, currency, read_at, is_timed, source, expires_at = row
    price = Money(Decimal(amount).scaleb(-minor_digits(currency)), currency)
    return KeptRead(
        variant, condition, retailer, price, _time(read_at), bool(is_timed), source, _time(expires_at)
    )
