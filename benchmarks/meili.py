"""Meilisearch as a peer: the same catalog, with its price and weight already numbers."""

import csv
import json
import shutil
import socket
import subprocess
import time
from contextlib import contextmanager, suppress
from functools import cache
from itertools import islice
from pathlib import Path

import made_up_catalog
from wire import Line, peak_megabytes

import weighup

PROGRAM = (
    shutil.which("meilisearch") or Path(__file__).resolve().parent.parent / ".tools/engines/bin/meilisearch"
)
_UNSEARCHED = ("parent_id", "price", "stock")


def documents(path):
    """One for each variant, as weighup has them."""
    grams = cache(lambda text: weighup.parse_spec("weight", text).value)
    with path.open(newline="", encoding="utf-8") as file:
        for key, row in enumerate(csv.DictReader(file)):
            figures = {
                "price": float(row["price"][1:].replace(",", "")),
                "stock": int(row["stock"]),
                "grams": grams(row["weight"]),
            }
            yield row | figures | {"key": key, "product": row["parent_id"] or row["id"]}


def prepared(path):
    """Files to send, which are made before its clock starts."""
    rows, parts = documents(path), []
    while batch := [*islice(rows, 100_000)]:
        parts.append(path.with_name(f"part{len(parts)}.ndjson"))
        parts[-1].write_text("\n".join(map(json.dumps, batch)))
    return parts


class Meilisearch:
    def __init__(self, process, port):
        self.process, self.port = process, port

    def load(self, parts):
        """Seconds from the first byte sent to the last task done, and its peak memory in MB."""
        names = [name for name in made_up_catalog.HEADER.split(",") if name not in _UNSEARCHED]
        settings = {
            "searchableAttributes": names,
            "filterableAttributes": ["price", "grams"],
            "distinctAttribute": "product",
        }
        Line(self.port).json("PATCH", "/indexes/shop/settings", json.dumps(settings).encode())
        start = time.perf_counter()
        for part in parts:
            Line(self.port).json(
                "POST", "/indexes/shop/documents?primaryKey=key", part.read_bytes(), "application/x-ndjson"
            )
            part.unlink()
        while Line(self.port).json("GET", "/tasks?statuses=enqueued,processing")["results"]:
            time.sleep(0.5)
        assert Line(self.port).json("GET", "/tasks?statuses=failed")["results"] == []
        return time.perf_counter() - start, peak_megabytes(self.process.pid)

    def searcher(self):
        line = Line(self.port)

        def search(word, price, pounds):
            asked = {"q": word, "filter": f"price < {price} AND grams < {pounds * 453.59237}", "limit": 20}
            return line.json("POST", "/indexes/shop/search", json.dumps(asked).encode())["hits"]

        return search


@contextmanager
def running(folder):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
    command = [
        PROGRAM,
        "--no-analytics",
        "--http-addr",
        f"127.0.0.1:{port}",
        "--log-level",
        "ERROR",
        "--http-payload-size-limit",
        "500MB",
    ]
    with subprocess.Popen(
        command, cwd=folder, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
    ) as process:
        try:
            while process.poll() is None:
                with suppress(OSError):
                    Line(port).json("GET", "/health")
                    break
                time.sleep(0.1)
            yield Meilisearch(process, port)
        finally:
            process.terminate()
