"""The review queue."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from weighup.products.escalations import KeptEscalation
from weighup.store.sql import Database

_INSERT = f"INSERT INTO escalations ({', '.join(KeptEscalation._fields[1:])})"


@dataclass(frozen=True, slots=True)
class Queue:
    _db: Database

    def escalate(self, raised: Iterable[tuple[str, str, str]], request: str, now: int) -> None:
        """Each is a reason, a subject and a sentence."""
        again = """
            UPDATE escalations SET message = ?3, request = ?4, times = times + 1,
                last_at = CASE WHEN last_at > ?5 THEN last_at ELSE ?5 END
            WHERE reason = ?1 AND subject = ?2 AND resolved_at IS NULL
        """
        anew = f"{_INSERT} VALUES (?1, ?2, ?3, ?4, ?5, ?5, 1, NULL, NULL, NULL)"
        with self._db.transaction():  # not one upsert, which would use up a number each time
            for one in raised:
                if not self._db.change(again, *one, request, now):
                    self._db.change(anew, *one, request, now)

    def listed(self, everything: bool = False) -> list[KeptEscalation]:
        """The open ones first, and of those the most frequent."""
        sql = """
            SELECT * FROM escalations WHERE ?1 = 1 OR resolved_at IS NULL
            ORDER BY resolved_at IS NOT NULL, resolved_at DESC, times DESC, number
        """
        return [*map(KeptEscalation._make, self._db.rows(sql, everything))]

    def resolve(self, numbers: Sequence[int], by: str, note: str | None, now: int) -> list[KeptEscalation]:
        sql = """
            UPDATE escalations SET resolved_by = ?1, resolved_at = ?2, note = ?3
            WHERE number IN ?4 AND resolved_at IS NULL RETURNING *
        """
        return sorted(map(KeptEscalation._make, self._db.rows(sql, by, now, note, [*numbers])))

    def restore(self, kept: Iterable[KeptEscalation]) -> None:
        """Under new numbers. One that is here already stays as it is."""
        sql = f"{_INSERT} VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9, ?10) ON CONFLICT DO NOTHING"
        with self._db.transaction():
            here = self.listed(everything=True)
            known = {
                (one.reason, one.subject, one.first_at, at) for one in here for at in (one.resolved_at, None)
            }
            new = (
                one for one in kept if (one.reason, one.subject, one.first_at, one.resolved_at) not in known
            )
            self._db.many(sql, (one[1:] for one in new))
