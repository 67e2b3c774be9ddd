"""Every benchmark, each as a ratio to a peer in the same run: `make bench`, or `make bench PARTS=catalog`."""

import os
import platform
import sys
import tempfile
import warnings
from importlib import import_module

PARTS = (
    "compare",
    "offers",
    "basket",
    "agents",
    "shops",
    "pages",
    "matching",
    "server",
    "cluster",
    "catalog",
)


def rows(parts):
    for name in parts:
        for benchmark in import_module(name).BENCHMARKS:
            found = benchmark()
            yield from [found] if isinstance(found, tuple) else found


def main():
    warnings.simplefilter("ignore")
    print(f"Python {platform.python_version()}, {platform.machine()}, {os.cpu_count()} cores\n")
    print("| Work | Measured | Ratio | Target |\n|---|---|---|---|")
    missed = False
    with tempfile.TemporaryDirectory() as home:
        os.environ.update(WEIGHUP_HOME=home, WEIGHUP_OFFLINE="1")
        for *cells, met in rows(sys.argv[1:] or PARTS):
            print(f"| {' | '.join(cells)}{'' if met else ' (missed)'} |", flush=True)
            missed |= not met
    return missed


if __name__ == "__main__":
    sys.exit(main())
