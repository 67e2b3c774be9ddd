"""Every benchmark, each as a ratio to a peer in the same run: `make bench`."""

import os
import platform
import sys
import tempfile
import warnings

import compare
import offers


def main():
    warnings.simplefilter("ignore")
    print(f"Python {platform.python_version()}, {platform.machine()}, {os.cpu_count()} cores\n")
    print("| Work | Measured | Ratio | Target |\n|---|---|---|---|")
    missed = False
    with tempfile.TemporaryDirectory() as home:
        os.environ.update(WEIGHUP_HOME=home, WEIGHUP_OFFLINE="1")
        for benchmark in (*compare.BENCHMARKS, *offers.BENCHMARKS):
            *cells, met = benchmark()
            print(f"| {' | '.join(cells)}{'' if met else ' (missed)'} |", flush=True)
            missed |= not met
    return missed


if __name__ == "__main__":
    sys.exit(main())
