"""What a visitor of the web page has dropped, collected or typed, kept in `state.db` for a day."""

import secrets
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple

import apsw

from weighup.formats.limits import MEGABYTE

Kind = Literal["file", "tab", "form", "sheet"]

KEPT_HOURS = 24
_ROOM = 1000 * MEGABYTE  # for all the visitors of one token
_FIELDS = "key, kind, name, url, saved_at"
_OWN = "visitor = ? AND token = ? AND expires_at > unixepoch()"


class Paper(NamedTuple):
    key: str
    kind: Kind
    name: str
    url: str | None
    saved_at: int | None


@dataclass(frozen=True, slots=True)
class Desk:
    """One visitor's. It has no way to another's."""

    _db: apsw.Connection
    _visitor: bytes
    _token: int

    def put(
        self, kind: Kind, name: str, content: bytes, url: str | None = None, saved_at: int | None = None
    ) -> str:
        """Its key. The oldest papers make room for it."""
        key = secrets.token_urlsafe(12)
        row = (key, self._visitor, self._token, kind, name, url, saved_at, len(content), content)
        oldest = """
            DELETE FROM papers WHERE key IN (
                SELECT key FROM (
                    SELECT key, sum(size) OVER (ORDER BY expires_at DESC, rowid DESC) AS filled
                    FROM papers WHERE token = ?1
                ) WHERE filled > ?2
            )
        """
        with self._db:
            self._db.execute(
                f"INSERT INTO papers VALUES (?, ?, ?, ?, ?, ?, ?, unixepoch() + {KEPT_HOURS * 3600}, ?, ?)",
                row,
            )
            [(filled,)] = self._db.execute("SELECT total(size) FROM papers WHERE token = ?", (self._token,))
            if isinstance(filled, float) and filled > _ROOM:
                self._db.execute(oldest, (self._token, _ROOM))
        return key

    def paper(self, key: str) -> Paper | None:
        return next(map(Paper._make, self._rows(_FIELDS, "key = ?", key)), None)

    def tabs(self) -> list[Paper]:
        return [*map(Paper._make, self._rows(_FIELDS, "kind = ? ORDER BY rowid", "tab"))]

    def content(self, key: str) -> bytes | None:
        return next((row[0] for row in self._rows("content", "key = ?", key)), None)

    def discard(self, key: str, kind: Kind) -> None:
        sql = f"DELETE FROM papers WHERE {_OWN} AND key = ? AND kind = ?"
        self._db.execute(sql, (self._visitor, self._token, key, kind))

    def clear(self) -> None:
        self._db.execute("DELETE FROM papers WHERE visitor = ?", (self._visitor,))

    def _rows(self, fields: str, condition: str, given: str) -> list[Any]:
        sql = f"SELECT {fields} FROM papers WHERE {_OWN} AND {condition}"
        return self._db.execute(sql, (self._visitor, self._token, given)).fetchall()
