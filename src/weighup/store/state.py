"""`state.db`: reads of prices, the review queue, tokens, visitors' papers, and cached rates and details."""

import json
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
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
from weighup.store.migrations import STATE, migrate
from weighup.store.review import Queue
from weighup.store.tokens import Tokens, digest
from weighup.values.money import Money, minor_digits
from weighup.values.rates import RateSheet

_BUSY_MS = 5000


@dataclass(frozen=True, slots=True)
class State:
    _db: apsw.Connection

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
            INSERT OR IGNORE INTO reads SELECT ?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9
            WHERE ?7 OR NOT EXISTS (
                SELECT 1 FROM reads
                WHERE (variant, condition, retailer, currency, amount) = (?1, ?2, ?3, ?5, ?4)
            )
        """
        with self._db:
            self._db.executemany(sql, map(_row, reads))

    def reads(self, now: datetime, variant: str | None = None) -> list[KeptRead]:
        """Those not expired by `now`, the oldest first."""
        where, given = ("", ()) if variant is None else ("AND variant = ?", (variant,))
        sql = f"SELECT * FROM reads WHERE expires_at > ? {where} ORDER BY read_at, retailer"
        return list(map(_kept, self._db.execute(sql, (_seconds(now), *given))))

    def forget_reads(self, variant: str | None) -> int:
        """Of one variant, or with None of all, and the cached rates with them."""
        if variant is None:
            self._db.execute("DELETE FROM exchange_rates")
        self._db.execute("DELETE FROM reads WHERE ?1 IS NULL OR variant = ?1", (variant,))
        return self._db.changes()

    def keep_specs(self, cached: CachedSpecs) -> None:
        sql = """
            INSERT INTO cached_specs VALUES (?1, ?2, ?3)
            ON CONFLICT DO UPDATE SET reply = ?2, fetched_at = ?3 WHERE fetched_at <= ?3
        """
        self._db.execute(sql, cached)

    def specs(self, key: str | None = None) -> list[CachedSpecs]:
        where, given = ("", ()) if key is None else ("WHERE id = ?", (key,))
        return [*map(CachedSpecs._make, self._db.execute(f"SELECT * FROM cached_specs {where}", given))]

    def keep_rates(self, sheet: RateSheet) -> None:
        rates = json.dumps({code: str(rate) for code, rate in sheet.rates.items()})
        row = (sheet.provider, sheet.base, rates, _seconds(sheet.effective_at), _seconds(sheet.fetched_at))
        self._db.execute("INSERT OR REPLACE INTO exchange_rates VALUES (?, ?, ?, ?, ?)", row)

    def rates(self, base: str) -> dict[str, RateSheet]:
        """By provider."""
        sql = "SELECT provider, rates, effective_at, fetched_at FROM exchange_rates WHERE base = ?"
        rows: list[Any] = self._db.execute(sql, (base,)).fetchall()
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
def open_state(path: Path) -> Iterator[State]:
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        if not path.exists():
            path.touch(0o600)  # it tells what a person priced
        with closing(apsw.Connection(str(path))) as db:
            db.set_busy_timeout(_BUSY_MS)
            migrate(db, STATE, str(path))
            db.pragma("journal_mode", "wal")
            db.pragma("secure_delete", True)
            # By the real clock, so that --as-of can lose nothing.
            for table in ("reads", "papers"):
                if db.execute(f"SELECT 1 FROM {table} WHERE expires_at <= unixepoch() LIMIT 1").fetchall():
                    db.execute(f"DELETE FROM {table} WHERE expires_at <= unixepoch()")
            yield State(db)
    except (apsw.Error, OSError) as error:
        raise WeighupError(
            "store_failed", file=str(path), reason=str(getattr(error, "strerror", error))
        ) from None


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
