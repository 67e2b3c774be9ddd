"""Importing, searching and ranking at up to 1,000,000 products, beside Meilisearch and SQLite."""

import json
import os
import random
import statistics
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path
from urllib.parse import urlencode

import apsw
import made_up_catalog
import meili
from timing import medians
from wire import COMMAND, Line, serving

import weighup
from weighup.jobs.catalog.kept import KeptCatalog
from weighup.jobs.compare import compare
from weighup.jobs.context import load_context
from weighup.schemas.compare import CompareRequest

# WEIGHUP_BENCH_SCALE=0.01 tries the benchmark itself in a minute.
SCALE = float(os.environ.get("WEIGHUP_BENCH_SCALE", 1))
SMALL, MEDIUM, LARGE = (round(SCALE * one) for one in (100_000, 300_000, 1_000_000))
WEIGHTS = {"price": 3, "weight": 2, "battery_life": 2, "storage": 1, "rating": 2}


# A child starts out with its parent's peak, so the import is run by a parent that has none to speak of.
MEASURE = """
import resource, subprocess, sys
subprocess.run(sys.argv[1:], check=True)
print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss, file=sys.stderr)
"""


def imported(path, home, products):
    """Seconds, and the most memory in MB that the process held, mapped files included."""
    start = time.perf_counter()
    command = [
        sys.executable,
        "-c",
        MEASURE,
        *COMMAND,
        "import",
        path,
        "--currency",
        "USD",
        "--format",
        "json",
    ]
    done = subprocess.run(
        command, env={**os.environ, "WEIGHUP_HOME": str(home)}, capture_output=True, check=True
    )
    reply = json.loads(done.stdout)
    assert (reply["products"], reply["warnings"]) == (products, [])
    return time.perf_counter() - start, int(done.stderr) * (1 if sys.platform == "darwin" else 1024) / 1e6


def percentiles(times):
    """p50 and p95, in ms, after the first few."""
    cuts = statistics.quantiles(times[20:], n=20)
    return 1000 * cuts[9], 1000 * cuts[18]


def beside(work, own, peer, name, most):
    ratios = [one / other for one, other in zip(own, peer, strict=True)]
    figures = f"{own[0]:.1f} / {own[1]:.1f} ms; {name}, {peer[0]:.1f} / {peer[1]:.1f} ms"
    return work, figures, f"{ratios[0]:.2f}x / {ratios[1]:.2f}x", f"at most {most}x", max(ratios) <= most


def filtered(home, peer, size, runs=500):
    """A common word and two conditions, for the top 20 with their rows. The three are asked in turn."""
    rng, times = random.Random(1), ([], [], [])
    with weighup.open_catalog(home) as catalog, serving(os.environ | {"WEIGHUP_HOME": str(home)}) as port:
        line = Line(port)

        def by_library(word, price, pounds):
            return catalog.search(word, limit=20, where=[f"price < {price}", f"weight < {pounds} lb"]).results

        def by_api(word, price, pounds):
            query = {"term": word, "limit": 20, "where": [f"price < {price}", f"weight < {pounds} lb"]}
            return line.json("GET", f"/api/v1/products?{urlencode(query, doseq=True)}")["results"]

        ways = by_library, by_api, peer.searcher()
        for _ in range(runs + 20):
            asked = rng.choice(made_up_catalog.THINGS), rng.randint(200, 900), rng.randint(2, 6)
            for way, taken in zip(ways, times, strict=True):
                start = time.perf_counter()
                found = way(*asked)
                taken.append(time.perf_counter() - start)
                assert len(found) == 20 or SCALE < 1
    library, api, theirs = map(percentiles, times)
    return [
        beside(f"Filtered search of {size:,}, {way}, p50 / p95", own, theirs, "Meilisearch", most)
        for way, own, most in (("library", library, 1), ("HTTP API", api, 2.5))
    ]


def other_searches(home, runs=200):
    rng, vocabulary = random.Random(1), made_up_catalog.words()
    long_words = [word for word in vocabulary[200:5000] if len(word) == 8]
    terms = {
        "a rare word": lambda: rng.choice(vocabulary[10_000:]),
        "two common words": lambda: (
            f"{rng.choice(made_up_catalog.QUALITIES)} {rng.choice(made_up_catalog.THINGS)}"
        ),
        "a word with a typo": lambda: rng.choice(long_words)[:-1] + "x",
    }
    with weighup.open_catalog(home) as catalog:
        for name, next_term in terms.items():
            times = []
            for term in [next_term() for _ in range(runs + 20)]:
                start = time.perf_counter()
                catalog.search(term, limit=20)
                times.append(time.perf_counter() - start)
            yield (
                f"Search {LARGE:,} for {name}, p50 / p95",
                "{:.1f} / {:.1f} ms".format(*percentiles(times)),
                "",
                "none",
                True,
            )


def ranking(home):
    """The peer has the five figures as typed columns of one table, with a row for each variant."""
    with closing(KeptCatalog()) as kept, closing(apsw.Connection(str(home / "peer.db"))) as db:
        context = kept.within(load_context(home=home))
        with context.catalog() as catalog, db:
            db.execute(f"CREATE TABLE figures (product INTEGER, {' REAL, '.join(WEIGHTS)} REAL)")
            rows = (
                (
                    number,
                    variant.pricing.regular / 100,
                    *map(
                        {one.column.attribute: one.value for one in (*product.specs, *variant.specs)}.get,
                        [*WEIGHTS][1:],
                    ),
                )
                for number, product in enumerate(catalog.products.everything())
                for variant in product.variants
            )
            db.executemany("INSERT INTO figures VALUES (?, ?, ?, ?, ?, ?)", rows)
        sql = "SELECT min(price) FROM figures GROUP BY product ORDER BY 1 LIMIT 1 OFFSET ?"
        [(limit,)] = db.execute(sql, (LARGE // 10,))
        request = CompareRequest(search="", limit=0, where=[f"price < {limit}"], weights=WEIGHTS)
        count = compare(request, context).comparison_matrix.metadata.products_scored
        own, peer = medians(
            lambda: compare(request, context),
            lambda: db.execute("SELECT * FROM figures WHERE price < ?", (limit,)).fetchall(),
            runs=15,
        )
    figures = f"{1000 * own:.0f} ms; SQLite reads their columns in {1000 * peer:.0f} ms"
    return (
        f"Rank {count:,} of {LARGE:,} by five criteria",
        figures,
        f"{own / peer:.2f}x",
        "at most 3x",
        own <= 3 * peer,
    )


def recommending(home, runs=200):
    """The same thing and the same two limits, as a filtered search and as a shopper's words, in turn."""
    rng, times = random.Random(2), ([], [])
    with weighup.open_catalog(home) as catalog:
        for _ in range(runs + 10):
            thing, price, weight = (
                rng.choice(made_up_catalog.THINGS),
                rng.randint(200, 900),
                rng.randint(2, 6),
            )
            start = time.perf_counter()
            found = catalog.search(thing, limit=20, where=[f"price < {price}", f"weight < {weight} lb"])
            middle = time.perf_counter()
            reply = catalog.recommend(f"I need a {thing} lighter than {weight} lb, under ${price}")
            times[0].append(1000 * (middle - start))
            times[1].append(1000 * (time.perf_counter() - middle))
            assert found.results and len(reply.items) == 5 and len(reply.understood) == 3
    search, own = ([statistics.quantiles(one[10:], n=20)[at] for at in (9, 18)] for one in times)
    ratios = [one / other for one, other in zip(own, search, strict=True)]
    return (
        f"`recommend` on {LARGE:,}, p50 / p95",
        f"{own[0]:.1f} / {own[1]:.1f} ms; a filtered search, {search[0]:.1f} / {search[1]:.1f} ms",
        f"{ratios[0]:.1f}x / {ratios[1]:.1f}x as long",
        "at most 5x",
        max(ratios) <= 5,
    )


def whole_process(home):
    def run(*command):
        return lambda: subprocess.run(
            command, env={**os.environ, "WEIGHUP_HOME": str(home)}, capture_output=True, check=True
        )

    # An installation's start-up hooks slow every Python alike, which would flatter the ratio.
    commands = [
        (*COMMAND, "search", "wireless headphones"),
        (sys.executable, "-c", "pass"),
        (sys.executable, "-S", "-c", "pass"),
    ]
    own, bare, unhooked = medians(*(run(*one) for one in commands), runs=21)
    return (
        f"`weighup search` as a process, on {LARGE:,}",
        f"{own * 1000:.0f} ms; `python -c pass`, {bare * 1000:.0f} ms, or {unhooked * 1000:.0f} ms with `-S`",
        f"{own / bare:.1f}x, or {own / unhooked:.1f}x",
        "at most 25x",
        own <= 25 * bare,
    )


@contextmanager
def loaded(size, with_peer=True):
    """The data folder, our seconds and MB, the peer, and its own. The two load at once, on a core each."""
    with tempfile.TemporaryDirectory() as folder, ExitStack() as stack:
        path, home = Path(folder, "shop.csv"), Path(folder, "home")
        made_up_catalog.write(path, size)
        peer = stack.enter_context(meili.running(folder)) if with_peer else None
        parts = peer and meili.prepared(path)
        with ThreadPoolExecutor(1) as pool:
            theirs = peer and pool.submit(peer.load, parts)
            own = imported(path, home, size)
        yield home, own, peer, theirs and theirs.result()


def growth():
    with loaded(SMALL, with_peer=False) as (_, (short, _), _, _):
        pass
    with loaded(MEDIUM) as (home, (seconds, memory), peer, (their_seconds, their_memory)):
        ratio = seconds / their_seconds
        yield (
            f"Import and index {MEDIUM:,}",
            f"{seconds:.0f} s; Meilisearch, {their_seconds:.0f} s",
            f"{ratio:.2f}x",
            "at most 1.5x",
            ratio <= 1.5,
        )
        ratio = memory / their_memory
        yield (
            "Its peak memory",
            f"{memory:.0f} MB; Meilisearch, {their_memory:.0f} MB",
            f"{ratio:.2f}x",
            "under 0.5x",
            ratio < 0.5,
        )
        yield from filtered(home, peer, MEDIUM)
    with loaded(LARGE) as (home, (seconds, memory), peer, (their_seconds, their_memory)):
        figures = f"{seconds:.0f} s; {SMALL:,} take {short:.1f} s; Meilisearch, {their_seconds:.0f} s"
        yield (
            f"Import and index {LARGE:,}",
            figures,
            f"{seconds / short:.1f}x as long",
            "at most 15x",
            seconds <= 15 * short,
        )
        yield (
            "Its peak memory",
            f"{memory:.0f} MB; Meilisearch, {their_memory:.0f} MB",
            "",
            "under 1,000 MB",
            memory < 1000,
        )
        sizes = [
            sum(one.stat().st_size for one in home.glob(pattern)) / 1e6
            for pattern in ("catalog.db", "index/*")
        ]
        yield "Its size on disk", "{:,.0f} MB, and {:,.0f} MB of index".format(*sizes), "", "none", True
        yield from filtered(home, peer, LARGE)
        yield from (ranking(home), whole_process(home), recommending(home), *other_searches(home))


BENCHMARKS = (growth,)
