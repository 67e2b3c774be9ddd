"""Opens the file that a command was given."""

import os
import sys
from pathlib import Path, PurePath

from weighup.errors import BadInput
from weighup.formats import limits

STDIN = "-"


def user_path(text: str) -> Path:
    return Path(os.path.expanduser(text))  # noqa: PTH111 (Path's raises on Excel's ~$laptops.xlsx)


def is_piped() -> bool:
    return sys.stdin is not None and not sys.stdin.isatty()


def content_of(path: str) -> dict[str, str | bytes]:
    name, content = _read(path)
    return {"name": name, "content": content}


def _read(path: str) -> tuple[str, bytes]:
    """The file's name, without the folders that a shared report should not give away, and its content."""
    if path == STDIN:
        name, content = "stdin", sys.stdin and sys.stdin.buffer.read(limits.FILE_BYTES + 1)
        if not content:
            raise BadInput("no_input")
        return name, content
    name = os.fsencode(path).decode(errors="replace")
    try:
        with user_path(path).open("rb") as file:
            if os.fstat(file.fileno()).st_size > limits.FILE_BYTES:
                raise BadInput("too_large.file", file=name, limit=limits.FILE_BYTES // limits.MEGABYTE)
            return PurePath(name).name, file.read(limits.FILE_BYTES + 1)
    except OSError as error:
        raise BadInput("unreadable_file", file=name, reason=error.strerror) from None
