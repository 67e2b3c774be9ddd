"""The command line: open files, build a request, call a job, render the result."""

import gc
import io
import os
import sys

INTERRUPTED = 130  # the exit status, as a shell has it


def main() -> None:
    # Starting up makes many objects and little garbage, and our matrices are too thin to gain from
    # threads. Together these save a tenth of a short run.
    gc.set_threshold(200_000, 20, 20)
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    os.environ.setdefault("PYDANTIC_DISABLE_PLUGINS", "__all__")
    sys.stdout = sys.stdout or open(os.devnull, "w")  # noqa: PTH123, SIM115 (it was closed, as by >&-)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")  # help has words that a console may lack
    try:
        from weighup.cli.app import app

        app(prog_name="weighup")
    except KeyboardInterrupt:  # before any command has begun
        sys.exit(INTERRUPTED)
    finally:
        gc.freeze()  # spares the interpreter a last collection as it exits
