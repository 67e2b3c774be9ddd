"""Where jobs run. Each kind waits in its own lane, so that a slow shop or an import holds up no search."""

import multiprocessing
import os
import signal
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from datetime import timedelta
from hashlib import file_digest
from multiprocessing.connection import Connection
from pathlib import Path
from queue import Empty, LifoQueue
from typing import Any, Literal, TypeVar

from anyio import CapacityLimiter, to_thread

from weighup.errors import WeighupError
from weighup.jobs.catalog.kept import KeptCatalog
from weighup.jobs.context import Context
from weighup.schemas.importing import ImportRequest, ImportResult

Lane = Literal["gate", "probe", "catalog", "advice", "general", "stock", "import"]
_Result = TypeVar("_Result")

# Python runs one thread at a time, so more of those that never wait would only make each slower.
_WIDTHS: dict[Lane, int] = {
    "gate": 4,
    "probe": 1,
    "catalog": 2,
    "advice": 2,
    "general": 16,
    "stock": 1,
    "import": 2,
}


class Workers:
    def __init__(self) -> None:
        self._lanes = {lane: CapacityLimiter(width) for lane, width in _WIDTHS.items()}
        self._catalogs: LifoQueue[KeptCatalog] = LifoQueue()

    async def run(self, lane: Lane, job: Callable[[Context], _Result], context: Context) -> _Result:
        def work() -> _Result:
            return self._on_open_catalog(job, context) if lane in ("catalog", "advice") else job(context)

        return await to_thread.run_sync(work, limiter=self._lanes[lane])

    def _on_open_catalog(self, job: Callable[[Context], _Result], context: Context) -> _Result:
        try:
            kept = self._catalogs.get_nowait()
        except Empty:
            kept = KeptCatalog()
        try:
            # The catalog outlives the request, and so must not report to it.
            opened = kept.within(replace(context, progress=lambda stage, done, total: None))
            return job(opened)
        finally:
            self._catalogs.put(kept)


def import_apart(request: ImportRequest, file: Path | None, context: Context) -> ImportResult:
    """In a process of its own: in a thread, it would keep every other request waiting for the interpreter."""
    spawning = multiprocessing.get_context("spawn")
    ours, theirs = spawning.Pipe(duplex=False)
    kept = {name: getattr(context, name) for name in ("settings", "now", "home", "offline", "caller")}
    if file:
        # It was written before it was sent, so a count that the shop sends in the same second is the newer.
        saved_at = request.saved_at or context.now - timedelta(seconds=1)
        # With no path to tell namesakes apart, the content must.
        with file.open("rb") as content:
            origin = file_digest(content, "blake2s").hexdigest()
        request = request.model_copy(update={"saved_at": saved_at, "origin": origin})
    process = spawning.Process(target=_import, args=(request, file, kept, theirs), daemon=True)
    process.start()
    theirs.close()
    try:
        with ours:
            while isinstance(word := ours.recv(), tuple):
                context.progress(*word)
    except EOFError:
        raise WeighupError("import_died") from None
    finally:
        process.join()
    if isinstance(word, ImportResult):
        return word
    raise word


def end_imports() -> None:
    """Each is all or nothing, so its caller can send it again."""
    for process in multiprocessing.active_children():
        process.terminate()


def _import(request: ImportRequest, file: Path | None, kept: dict[str, Any], pipe: Connection) -> None:
    from weighup.jobs.catalog.importing import import_feed
    from weighup.web import logs

    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the server ends it
    with suppress(AttributeError, OSError):
        os.nice(5)
    context = Context(**kept, progress=lambda *told: pipe.send(told))
    try:
        with (file or Path(os.devnull)).open("rb") as content:
            pipe.send(import_feed(request.model_copy(update={"content": file and content}), context))
    except WeighupError as error:
        with suppress(OSError):  # the server has been killed
            pipe.send(error)
    except Exception as error:  # its traceback would quote the file
        logs.log("import_failed", **logs.fault_of(error))
