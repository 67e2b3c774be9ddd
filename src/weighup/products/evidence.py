"""How a price was obtained, and when two reads of it confirm each other."""

from collections.abc import Collection
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from decimal import Decimal
from typing import Literal

from weighup.messages import Message, message

Grade = Literal["E1", "E2", "E3"]
# Typed or saved by the person, reported by an agent, fetched by weighup, or read again by its verifier.
Origin = Literal["typed", "saved", "reported", "fetched", "reread"]

FRESH_FOR = timedelta(hours=4)
AGREE_WITHIN = Decimal("0.05")
NEVER = datetime.min.replace(tzinfo=UTC)
# The flags that another read would lift.
UNSETTLED = ("reads_disagree", "single_read", "stale", "future_timestamp", "no_timestamp")
_CLOCK_SKEW = timedelta(minutes=5)


@dataclass(frozen=True, slots=True)
class Evidence:
    origin: Origin = "typed"
    grade: Grade | None = "E1"  # None only where an agent failed to state it
    read_at: datetime | None = None
    reader: str | None = None
    url: str | None = None
    file: str | None = None
    line: int | None = None
    kept_hours: int | None = None  # the longest that its source lets it be stored

    @property
    def has_own_title(self) -> bool:
        """The shop's, and whole. A person or an agent may type any few words."""
        return self.origin in ("saved", "fetched", "reread")

    @property
    def precedence(self) -> tuple[str, timedelta]:
        """The best grade, and within it the newest, sorts first."""
        return self.grade or "E4", NEVER - (self.read_at or NEVER)

    def is_fresh(self, now: datetime) -> bool:
        return self.read_at is not None and -_CLOCK_SKEW <= now - self.read_at < FRESH_FOR

    def is_from_the_future(self, now: datetime) -> bool:
        return self.read_at is not None and self.read_at - now > _CLOCK_SKEW

    def doubts(self, now: datetime) -> dict[str, bool]:
        """Flags, each with whether it keeps what was read from winning."""
        is_early = self.is_from_the_future(now)
        flags = {
            "no_timestamp": (self.read_at is None, True),
            "future_timestamp": (is_early, True),
            "stale": (self.read_at is not None and not is_early and not self.is_fresh(now), True),
            "no_reader": (self.origin == "reported" and not self.reader, False),
        }
        return {flag: blocks for flag, (applies, blocks) in flags.items() if applies}


def may_confirm(one: Evidence, other: Evidence, now: datetime) -> bool:
    """Two separate, fresh E1 reads. Their prices must still agree."""
    are_live = all(read.grade == "E1" and read.is_fresh(now) for read in (one, other))
    return are_live and _are_separate(one, other)


def how_to_confirm(evidence: Evidence, flags: Collection[str]) -> str | None:
    """The key of the message that asks for the read which is missing."""
    if "reads_disagree" in flags:
        return "reread.disagree"
    if "single_read" not in flags or evidence.origin == "reread":  # then another flag says why
        return None
    why = next((flag for flag in ("stale", "future_timestamp", "no_timestamp") if flag in flags), None)
    how = {"reported": "other_reader", "saved": "save_again", "fetched": "run_again"}
    return f"reread.{why or how.get(evidence.origin, 'again')}"


def _are_separate(one: Evidence, other: Evidence) -> bool:
    """An agent that reads twice only repeats itself, so its reads count only from two named readers."""
    reported = [read for read in (one, other) if read.origin == "reported"]
    if not all(read.reader for read in reported):
        return False
    readers = {(read.reader or "").strip().casefold() for read in (one, other)}
    if len(reported) == 2:
        return len(readers) == 2
    return one.read_at != other.read_at or (len(readers) == 2 and "" not in readers)


def gap(one: Decimal, other: Decimal) -> Decimal:
    """How far apart two prices are, as a share of the lower."""
    return abs(one - other) / min(one, other)


def dispute(other: Evidence, is_confirmed: bool) -> tuple[str, Message]:
    """Why another read may differ from the one that counts, and which of them to believe."""
    if other.grade != "E1":
        return "stale/aggregated", message("lean.live")
    return "cross-snapshot", message("lean.confirmed" if is_confirmed else "lean.newest")
