"""How the benchmarks measure. Each returns a row: work, figures, ratio, target, and whether it was met."""

import statistics
import time


def medians(*works, runs):
    """Seconds for each, taken in turn so that a busy moment slows all alike."""
    times = [[] for _ in works]
    for _ in range(runs):
        for work, taken in zip(works, times, strict=True):
            start = time.perf_counter()
            work()
            taken.append(time.perf_counter() - start)
    return [statistics.median(taken) for taken in times]


def growth_row(title, job, count):
    """`job(count)` makes the work for that many rows, which is set against ten times as many."""
    short = job(count)
    large, small = medians(job(10 * count), lambda: [short() for _ in range(10)], runs=5)
    ratio = 10 * large / small
    return (
        title,
        f"{large:.2f} s; {count:,} take {small / 10:.2f} s",
        f"{ratio:.1f}x as long",
        "at most 15x",
        ratio <= 15,
    )
