"""Writes users' files so that a failure leaves the earlier ones whole."""

import os
import shutil
from collections.abc import Iterable, Mapping
from pathlib import Path

from weighup.errors import WeighupError


def replace_files(contents: Mapping[Path, Iterable[bytes]], mode: int = 0o666) -> None:
    """All are written beside their targets before any is moved into place, in the order given."""
    drafts: dict[Path, Path] = {}
    try:
        for path, parts in contents.items():
            # Through a link, not over it. The name is random, since a server's threads share one process.
            draft = drafts[path] = path.resolve().with_name(f".weighup-{os.urandom(6).hex()}.tmp")
            draft.parent.mkdir(parents=True, exist_ok=True)
            draft.touch(mode)
            with draft.open("wb") as file:
                file.writelines(parts)
                file.flush()
                os.fsync(file.fileno())
            if path.exists() and mode & 0o077:
                shutil.copymode(path, draft)
        for path, draft in drafts.items():
            draft.replace(path.resolve())
    except OSError as error:
        raise WeighupError("write_failed", file=str(path), reason=error.strerror) from None
    finally:
        for draft in filter(os.path.exists, drafts.values()):
            draft.unlink()
