"""What a visitor has dropped, collected or typed, or an agent was answered, kept for a day."""

import secrets
from dataclasses import dataclass
from typing import Literal, NamedTuple

from weighup.formats.limits import MEGABYTE
from weighup.store.sql import Database, Row

Kind = Literal["file", "tab", "form", "sheet", "result"]

KEPT_HOURS = 24
_ROOM = 1000 * MEGABYTE  # for all the visitors of one token
_FIELDS = "key, kind, name, url, saved_at"
_OWN = "visitor = ?1 AND token = ?2 AND expires_at > unixepoch()"


class Paper(NamedTuple):
    key: str
    kind: Kind
    name: str
    url: str | None
    saved_at: int | None


@dataclass(frozen=True, slots=True)
class Desk:
    """One visitor's. It has no way to another's."""

    _db: Database
    _visitor: bytes
    _token: int

    def put(
        self, kind: Kind, name: str, content: bytes, url: str | None = None, saved_at: int | None = None
    ) -> str:
        """Its key. The oldest papers make room for it."""
        key = secrets.token_urlsafe(12)
        row = (key, self._visitor, self._token, kind, name, url, saved_at, len(content), content)
        sql = f"""
            INSERT INTO papers (key, visitor, token, kind, name, url, saved_at, expires_at, size, content)
            VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, unixepoch() + {KEPT_HOURS * 3600}, ?8, ?9)
        """
        oldest = """
            DELETE FROM papers WHERE number IN (
                SELECT number FROM (
                    SELECT number, sum(size) OVER (ORDER BY number DESC) AS filled
                    FROM papers WHERE token = ?1
                ) AS newest WHERE filled > ?2
            )
        """
        with self._db.transaction():
            self._db.change(sql, *row)
            if self._db.rows("SELECT sum(size) FROM papers WHERE token = ?1", self._token)[0][0] > _ROOM:
                self._db.change(oldest, self._token, _ROOM)
        return key

    def paper(self, key: str) -> Paper | None:
        return next(map(Paper._make, self._rows(_FIELDS, "key = ?3", key)), None)

    def tabs(self) -> list[Paper]:
        return [*map(Paper._make, self._rows(_FIELDS, "kind = ?3 ORDER BY number", "tab"))]

    def content(self, key: str) -> bytes | None:
        return next((row[0] for row in self._rows("content", "key = ?3", key)), None)

    def discard(self, key: str, kind: Kind) -> None:
        sql = f"DELETE FROM papers WHERE {_OWN} AND key = ?3 AND kind = ?4"
        self._db.change(sql, self._visitor, self._token, key, kind)

    def clear(self) -> None:
        self._db.change("DELETE FROM papers WHERE visitor = ?1", self._visitor)

    def _rows(self, fields: str, condition: str, given: str) -> list[Row]:
        sql = f"SELECT {fields} FROM papers WHERE {_OWN} AND {condition}"
        return self._db.rows(sql, self._visitor, self._token, given)
