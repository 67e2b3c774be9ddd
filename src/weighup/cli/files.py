"""Opens the file that a command was given."""

import os
import re
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from datetime import UTC, datetime
from pathlib import Path, PurePath

from weighup.errors import BadInput
from weighup.formats import limits

STDIN = "-"
_FILE_NAME = re.compile(
    r"(?i)^(?:[.~]{0,2}[/\\]|[a-z]:\\)|\.(?:(?-i:[a-z]{2,5}|[A-Z]{2,5})|webarchive|numbers)$(?<!\.com)(?<!\.net)"
)


def user_path(text: str) -> Path:
    return Path(os.path.expanduser(text))  # noqa: PTH111 (Path's raises on Excel's ~$laptops.xlsx)


def is_file(text: str) -> bool:
    """One that is there, or that is named as one, so that a slip is never sent to a shop as a search."""
    return text == STDIN or bool(_FILE_NAME.search(text)) or os.path.exists(user_path(text))  # noqa: PTH110


def is_piped() -> bool:
    return sys.stdin is not None and not sys.stdin.isatty()


def content_of(path: str) -> dict[str, str | bytes]:
    name, content = _read(path)
    return {"name": name, "content": content}


@contextmanager
def opened(path: str) -> Iterator[dict[str, object]]:
    """A file to be streamed, as a request names it. A pipe is first copied to a temporary file."""
    import shutil
    import tempfile

    name = "stdin" if path == STDIN else os.fsencode(path).decode(errors="replace")
    with ExitStack() as stack:
        try:
            file = sys.stdin.buffer if path == STDIN else stack.enter_context(user_path(path).open("rb"))
            facts: dict[str, object] = {"name": PurePath(name).name}
            if path != STDIN and file.seekable():
                facts["saved_at"] = datetime.fromtimestamp(max(0, os.fstat(file.fileno()).st_mtime), UTC)
                facts["origin"] = os.fsencode(user_path(path).resolve()).decode(errors="replace")
            else:
                shutil.copyfileobj(file, copy := stack.enter_context(tempfile.TemporaryFile()))
                file = copy
        except OSError as error:
            raise BadInput("unreadable_file", file=name, reason=error.strerror) from None
        yield facts | {"content": file}


def _read(path: str) -> tuple[str, bytes]:
    """The file's name, without the folders that a shared report should not give away, and its content."""
    if path == STDIN:
        name, content = "stdin", sys.stdin and sys.stdin.buffer.read(limits.FILE_BYTES + 1)
        if not content:
            raise BadInput("no_input")
        return name, content
    name = os.fsencode(path).decode(errors="replace")
    if name.startswith(("http://", "https://")):
        raise BadInput("not_a_page.address", file=name)
    try:
        with user_path(path).open("rb") as file:
            if os.fstat(file.fileno()).st_size > limits.FILE_BYTES:
                raise BadInput("too_large.file", file=name, limit=limits.FILE_BYTES // limits.MEGABYTE)
            return PurePath(name).name, file.read(limits.FILE_BYTES + 1)
    except OSError as error:
        raise BadInput("unreadable_file", file=name, reason=error.strerror) from None
