"""Tokens, and the browsers that have signed in with one. Only a secret's hash is kept."""

from dataclasses import dataclass
from hashlib import sha256
from typing import Any

from weighup.products.access import Role, Token
from weighup.store.sql import Database

_FIELDS = "number, name, role, made_at, revoked_at"


def digest(secret: str) -> bytes:
    """The secrets are 256 random bits, so a slow hash would add nothing."""
    return sha256(secret.encode(errors="replace")).digest()


@dataclass(frozen=True, slots=True)
class Tokens:
    _db: Database

    def add(self, name: str, role: Role, secret: str, now: int) -> Token | None:
        """None if a token in force has that name."""
        sql = "INSERT INTO tokens (name, role, made_at, hash) VALUES (?1, ?2, ?3, ?4) "
        sql += f"ON CONFLICT DO NOTHING RETURNING {_FIELDS}"
        return self._one(sql, name, role, now, digest(secret))

    def revoke(self, name: str, now: int) -> Token | None:
        sql = f"UPDATE tokens SET revoked_at = ?1 WHERE name = ?2 AND revoked_at IS NULL RETURNING {_FIELDS}"
        return self._one(sql, now, name)

    def listed(self) -> list[Token]:
        return self._all(f"SELECT {_FIELDS} FROM tokens ORDER BY revoked_at IS NOT NULL, number")

    def were_issued(self) -> bool:
        return bool(self._db.rows("SELECT 1 FROM tokens LIMIT 1"))

    def forget(self) -> None:
        with self._db.transaction():
            for table in ("sign_ins", "tokens"):
                self._db.change(f"DELETE FROM {table}")

    def any_in_force(self) -> bool:
        return self._one(f"SELECT {_FIELDS} FROM tokens WHERE revoked_at IS NULL LIMIT 1") is not None

    def with_secret(self, secret: str) -> Token | None:
        sql = f"SELECT {_FIELDS} FROM tokens WHERE hash = ?1 AND revoked_at IS NULL"
        return self._one(sql, digest(secret))

    def sign_in(self, cookie: str, token: Token, seconds: int) -> None:
        """By the real clock, like all that expires."""
        with self._db.transaction():
            self._db.change("DELETE FROM sign_ins WHERE expires_at <= unixepoch()")
            sql = "INSERT INTO sign_ins VALUES (?1, ?2, unixepoch() + ?3)"
            self._db.change(sql, digest(cookie), token.number, seconds)

    def signed_in(self, cookie: str) -> Token | None:
        sql = f"""
            SELECT {_FIELDS} FROM sign_ins JOIN tokens ON token = number
            WHERE cookie = ?1 AND expires_at > unixepoch() AND revoked_at IS NULL
        """
        return self._one(sql, digest(cookie))

    def sign_out(self, cookie: str) -> None:
        self._db.change("DELETE FROM sign_ins WHERE cookie = ?1", digest(cookie))

    def _all(self, sql: str, *given: Any) -> list[Token]:
        return [Token(*row) for row in self._db.rows(sql, *given)]

    def _one(self, sql: str, *given: Any) -> Token | None:
        return next(iter(self._all(sql, *given)), None)
