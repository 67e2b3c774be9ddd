"""A progress bar on stderr, for a terminal only, and only once there is something to wait for."""

import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from weighup.cli.options import job_context
from weighup.messages import say

if TYPE_CHECKING:
    from weighup.jobs.context import Context


@contextmanager
def watched_context() -> Iterator["Context"]:
    context = job_context()
    if not (sys.stderr and sys.stderr.isatty()):
        yield context
        return
    with ExitStack() as stack:
        bar: Any = None
        current = None

        def report(stage: str, done: int, total: int) -> None:
            nonlocal bar, current
            if bar is None:
                from rich.console import Console
                from rich.progress import Progress

                bar = stack.enter_context(
                    Progress(console=Console(stderr=True), transient=True, redirect_stdout=False)
                )
                bar.add_task("")
            if stage != current:
                bar.reset(0, description=say(f"progress.{(current := stage)}"))
            bar.update(0, completed=done, total=total or None)

        yield replace(context, progress=report)
