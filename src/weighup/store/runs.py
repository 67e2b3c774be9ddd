"""The private log of live runs, one JSON object to a line."""

import json
import os
from collections.abc import Iterable
from datetime import UTC, datetime
from pathlib import Path
from typing import Any, get_args

from weighup.errors import WeighupError
from weighup.products.sources import Observation, Outcome
from weighup.values.dates import stamp


def line_of(seen: Observation) -> dict[str, Any]:
    return {
        "ts": stamp(seen.at),
        "domain": seen.domain,
        "source": seen.source,
        "outcome": seen.outcome,
        "detail": seen.detail,
        "user_correction": seen.correction,
        "cause": seen.cause,
    }


def append(path: Path, observations: Iterable[Observation]) -> None:
    """In one write, so that two runs do not interleave."""
    text = "".join(json.dumps(line_of(one), ensure_ascii=False) + "\n" for one in observations)
    try:
        path.parent.mkdir(0o700, parents=True, exist_ok=True)
        with open(path, "a+b", buffering=0, opener=lambda name, flags: os.open(name, flags, 0o600)) as file:
            if size := file.seek(0, os.SEEK_END):
                file.seek(size - 1)
                text = text if file.read(1) == b"\n" else "\n" + text  # the last line was cut short
            file.write(text.encode(errors="replace"))
    except OSError as error:
        raise WeighupError("write_failed", file=str(path), reason=error.strerror) from None


def read(path: Path, last: int = 0) -> tuple[list[Observation], int]:
    """All, or the `last` lines. And how many could not be read. Agents and people write to it too."""
    try:
        lines = path.read_text(encoding="utf-8-sig", errors="replace").rstrip().split("\n")
    except (FileNotFoundError, NotADirectoryError):
        return [], 0
    except OSError as error:
        raise WeighupError("unreadable_file", file=str(path), reason=error.strerror) from None
    found = [_observation(line) for line in lines[-last:] if line.strip()]
    return [one for one in found if one], found.count(None)


def _observation(line: str) -> Observation | None:
    try:
        row = json.loads(line)
        at = datetime.fromisoformat(row["ts"].removesuffix(" UTC"))
        texts = [
            str(row.get(key) or "") for key in ("domain", "source", "detail", "cause", "user_correction")
        ]
        domain, source, detail, cause, correction = texts
        if source and row["outcome"] in get_args(Outcome):
            at = at if at.tzinfo else at.replace(tzinfo=UTC)
            return Observation(at, domain, source, row["outcome"], detail, cause or None, correction or None)
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
        pass
    return None
