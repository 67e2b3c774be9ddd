"""PostgreSQL and OpenSearch beside the embedded stores, for the figures that sizing starts from."""

import os
import random
import sys
import tempfile
import time
from pathlib import Path
from unittest.mock import patch

import made_up_catalog
from catalog import SMALL, imported, percentiles

import weighup

sys.path.append(str(Path(__file__).resolve().parent.parent / "tests"))


def searched(home, runs=200):
    rng, times = random.Random(1), []
    with weighup.open_catalog(home) as catalog:
        for _ in range(runs + 20):
            where = [f"price < {rng.randint(200, 900)}", f"weight < {rng.randint(2, 6)} lb"]
            start = time.perf_counter()
            catalog.search(rng.choice(made_up_catalog.THINGS), limit=20, where=where)
            times.append(time.perf_counter() - start)
    return percentiles(times)


def clustered():
    import engines

    with tempfile.TemporaryDirectory() as folder:
        path, home = Path(folder, "shop.csv"), Path(folder, "home")
        made_up_catalog.write(path, SMALL)
        alone, quick = imported(path, home, SMALL)[0], searched(home)
        with engines.started() as cluster, cluster.empty() as addresses, patch.dict(os.environ, addresses):
            seconds, slow = imported(path, home, SMALL)[0], searched(home)
            [(rows,)] = cluster.database.run("SELECT max(pg_database_size(oid)) FROM pg_database")
            cluster.search.client.post("/_flush")
            index = cluster.search.client.get("/_stats/store").json()["_all"]["primaries"]["store"][
                "size_in_bytes"
            ]
    yield (
        f"Import {SMALL:,} into the cluster",
        f"{seconds:.0f} s; embedded, {alone:.0f} s",
        f"{seconds / alone:.2f}x",
        "none",
        True,
    )
    yield (
        "Its size on disk",
        f"{rows / 1e6:.0f} MB in PostgreSQL, {index / 1e6:.0f} MB in OpenSearch",
        "",
        "none",
        True,
    )
    figures = "{:.1f} / {:.1f} ms; embedded, {:.1f} / {:.1f} ms".format(*slow, *quick)
    yield (
        "Its filtered search, library, p50 / p95",
        figures,
        f"{slow[0] / quick[0]:.1f}x / {slow[1] / quick[1]:.1f}x",
        "none",
        True,
    )


BENCHMARKS = (clustered,)
