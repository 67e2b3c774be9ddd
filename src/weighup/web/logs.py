"""One line of JSON on stderr for each request. It holds nothing that a caller sent."""

import json
import logging
import sys
import traceback
from contextlib import suppress
from datetime import UTC, datetime
from pathlib import PurePath

from weighup.errors import WeighupError


def log(event: str, **facts: object) -> None:
    line = {"ts": datetime.now(UTC).isoformat(timespec="milliseconds"), "event": event, **facts}
    with suppress(OSError):  # whoever read the log has gone, and callers have not
        sys.stderr.write(json.dumps(line) + "\n")
        sys.stderr.flush()


def fault_of(error: BaseException) -> dict[str, object]:
    """Its kind and its way through the code, without its message, which may quote a query or a key."""
    while isinstance(error, BaseExceptionGroup):
        error = error.exceptions[0]
    frames = traceback.extract_tb(error.__traceback__)[-12:]
    trace = [f"{'/'.join(PurePath(one.filename).parts[-2:])}:{one.lineno} {one.name}" for one in frames]
    return {"error": type(error).__name__, "trace": trace}


def log_tool(name: str, error: Exception | None) -> None:
    if isinstance(error, WeighupError):
        log("tool", tool=name, code=error.code)
    else:
        log("tool", tool=name, **(fault_of(error) if error else {}))


class _Discreet(logging.Handler):
    """Libraries log what they were sent, so only where they spoke from is kept."""

    def emit(self, record: logging.LogRecord) -> None:
        error = record.exc_info[1] if record.exc_info else None
        at = f"{record.module}:{record.lineno} {record.funcName}"
        log(
            "library",
            level=record.levelname.lower(),
            logger=record.name,
            at=at,
            **(fault_of(error) if error else {}),
        )


def take_over() -> None:
    logging.basicConfig(handlers=[_Discreet()], level=logging.WARNING, force=True)
    logging.captureWarnings(True)
