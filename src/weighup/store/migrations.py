"""Numbered changes to a database's schema. A released one is never edited: add the next."""

from collections.abc import Sequence

import apsw

from weighup.errors import WeighupError

STATE = (
    """
    CREATE TABLE reads (
        variant    TEXT    NOT NULL,
        condition  TEXT    NOT NULL,
        retailer   TEXT    NOT NULL,
        amount     INTEGER NOT NULL,  -- in minor units
        currency   TEXT    NOT NULL,
        read_at    INTEGER NOT NULL,  -- seconds since 1970, like every time here
        is_timed   INTEGER NOT NULL,
        source     TEXT    NOT NULL,
        expires_at INTEGER NOT NULL,
        PRIMARY KEY (variant, condition, retailer, currency, amount, read_at)
    ) STRICT, WITHOUT ROWID;
    CREATE INDEX reads_by_expiry ON reads (expires_at);

    CREATE TABLE exchange_rates (
        provider     TEXT    NOT NULL,
        base         TEXT    NOT NULL,
        rates        TEXT    NOT NULL,  -- JSON: decimal strings by currency
        effective_at INTEGER NOT NULL,
        fetched_at   INTEGER NOT NULL,
        PRIMARY KEY (provider, base)
    ) STRICT;
    """,
)


def migrate(db: apsw.Connection, steps: Sequence[str], file: str) -> None:
    if db.pragma("user_version") == len(steps):
        return
    db.execute("BEGIN IMMEDIATE")  # two processes may open a new file at once
    try:
        if (version := db.pragma("user_version")) > len(steps):
            raise WeighupError("store_too_new", file=file)
        for step in steps[version:]:
            db.execute(step)
        db.execute(f"PRAGMA user_version = {len(steps)}; COMMIT")
    finally:
        if db.in_transaction:
            db.execute("ROLLBACK")
