"""The files that an agent may name: those in the project's folder, and in others that the owner allowed."""

import os
import stat
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path
from typing import NamedTuple

from weighup.errors import BadInput, Forbidden
from weighup.formats import limits
from weighup.store.project import CHARTERS, LOG, PLAN, STATE
from weighup.values.text import shorten


class Opened(NamedTuple):
    name: str
    content: bytes
    modified_at: datetime


@dataclass(frozen=True, slots=True)
class Folders:
    """All are resolved, so that a link leads nowhere else."""

    project: Path | None
    allowed: Sequence[Path] = ()
    is_barred: bool = False  # the caller may name no file to read

    def resolve(self, path: str, roots: Sequence[Path] | None = None) -> Path:
        roots = [*filter(None, [self.project]), *self.allowed] if roots is None else roots
        shown = shorten(path, 200)
        if not roots:
            raise BadInput("outside_folders.none")
        try:
            real = Path(os.path.realpath(roots[0] / os.path.expanduser(path)))  # noqa: PTH111 (Path's raises on ~nobody)
        except (OSError, ValueError) as error:
            raise BadInput("unreadable_file", file=shown, reason=str(error)) from None
        inside = [real.relative_to(root) for root in roots if real.is_relative_to(root)]
        if not inside:
            raise BadInput("outside_folders", path=shown, folders=[*map(str, roots)])
        if all(any(part.startswith(".") for part in own.parts) for own in inside):
            raise BadInput("outside_folders.hidden", path=shown)
        return real

    def open(self, path: str) -> Opened:
        if self.is_barred:
            raise Forbidden("forbidden.path", path=shorten(path, 200))
        real, shown = self.resolve(path), shorten(path, 200)
        try:
            facts = real.stat()
            if not stat.S_ISREG(facts.st_mode):  # a pipe would never end
                raise BadInput("unreadable_file.kind", file=shown)
            if facts.st_size > limits.FILE_BYTES:
                raise BadInput("too_large.file", file=shown, limit=limits.FILE_BYTES // limits.MEGABYTE)
            return Opened(
                Path(path).name, real.read_bytes(), datetime.fromtimestamp(max(0, facts.st_mtime), UTC)
            )
        except OSError as error:
            raise BadInput("unreadable_file", file=shown, reason=error.strerror) from None

    def for_decision(self, workbook: str) -> Path:
        """The project, once all that `decide` reads and writes there is known to stay inside it."""
        if self.project is None:
            raise BadInput("outside_folders.none")
        if not workbook.lower().endswith(".xlsx") or workbook.startswith("~"):
            raise BadInput("outside_folders.workbook")
        for name in (workbook, STATE, LOG, PLAN, *CHARTERS):
            self.resolve(name, [self.project])
        return self.project


def folders_of(project: Path | None, allowed: Sequence[Path]) -> Folders:
    """A desktop client starts its servers in the root or the home folder, which is nobody's project."""
    for folder in filter(None, (project, *allowed)):
        if not os.path.isdir(folder):  # noqa: PTH112 (Path's raises on a long name)
            raise BadInput("no_project", folder=str(folder))
    here = Path(os.environ.get("CLAUDE_PROJECT_DIR") or Path.cwd()).resolve()
    if project is None and not (Path.home().resolve().is_relative_to(here) or here == here.parent):
        project = here
    return Folders(project and project.resolve(), [one.resolve() for one in allowed])
