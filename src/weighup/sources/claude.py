"""The MCP servers that Claude Code knows, and their health."""

import re
import shutil
import subprocess

from weighup.errors import WeighupError
from weighup.schemas.sources import State
from weighup.values.text import printable

_SECONDS = 45
# A name may hold spaces and colons. Between it and the state is the server's address, which may hold a key.
_LINE = re.compile(r"(.+?): .* - [✔✓✘✗×!⏸?] ?(.+)")
_STATES: dict[str, State] = {
    "Connected · tools fetch failed": "failed",
    "Connected": "connected",
    "Needs authentication": "needs_key",
    "Failed to connect": "failed",
    "Connection error": "failed",
    "Pending approval": "needs_person",
}


def claude_servers() -> list[tuple[str, State, str]]:
    """Each name, with its state and Claude's words for that. Empty if there is no such program."""
    if not (program := shutil.which("claude")):
        return []
    try:
        done = subprocess.run(
            [program, "mcp", "list"], capture_output=True, timeout=_SECONDS, stdin=subprocess.DEVNULL
        )
    except (OSError, subprocess.TimeoutExpired):
        raise WeighupError("source_failed.timeout", source="claude mcp list") from None
    lines = map(printable, done.stdout.decode("utf-8", "replace").splitlines())
    servers = [(found[1][:80], *_state(found[2])) for found in map(_LINE.fullmatch, lines) if found]
    if done.returncode and not servers:
        raise WeighupError("source_failed.malformed", source="claude mcp list")
    return servers


def _state(words: str) -> tuple[State, str]:
    """Only the known phrase is repeated: what follows it may quote the address."""
    return next(
        ((state, phrase) for phrase, state in _STATES.items() if words.startswith(phrase)), ("unknown", "")
    )
