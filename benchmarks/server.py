"""Fifty clients on `weighup serve`: with nothing else to do, and while it imports a feed."""

import asyncio
import json
import os
import random
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from urllib.parse import urlencode

import made_up_catalog
from wire import COMMAND, serving

CLIENTS, PRODUCTS, QUIET_SECONDS, MOST_SECONDS = 50, 100_000, 15, 300


def weighup(*words, env):
    done = subprocess.run(
        [*COMMAND, *map(str, words), "--format", "json"], env=env, capture_output=True, check=True
    )
    return json.loads(done.stdout)


async def send(line, token, path, body=None):
    """Its status and body. A client library would take as much of the machine as the server does."""
    reader, writer = line
    head = f"{'GET' if body is None else 'POST'} /api/v1{path} HTTP/1.1\r\nHost: localhost\r\n"
    head += f"Authorization: Bearer {token}\r\nContent-Type: application/json\r\n"
    head += f"Content-Length: {len(body or b'')}"
    writer.write(f"{head}\r\n\r\n".encode() + (body or b""))
    status, *headers = (await reader.readuntil(b"\r\n\r\n")).decode().lower().splitlines()
    length = next(int(one.partition(":")[2]) for one in headers if one.startswith("content-length"))
    return int(status.split()[1]), await reader.readexactly(length)


def request(rng):
    """Six in ten are searches with two conditions, three are products, and one is a recommendation."""
    words, kind = (
        f"{rng.choice(made_up_catalog.QUALITIES)} {rng.choice(made_up_catalog.THINGS)}",
        rng.random(),
    )
    if kind < 0.6:
        query = {"term": words, "where": [f"price < {rng.randint(200, 1500)}", "weight < 2 kg"], "limit": 20}
        return f"/products?{urlencode(query, doseq=True)}", None
    if kind < 0.9:
        return f"/products/first:P{rng.randrange(PRODUCTS)}", None
    return "/recommendations", json.dumps({"text": f"{words} under ${rng.randint(200, 1500)}"}).encode()


async def load(port, token, until):
    """Requests a second, their 95th percentile in ms, how many failed, and how long it took."""
    times, failures = [], []

    async def client(rng):
        line = await asyncio.open_connection("127.0.0.1", port)
        while not until.done():
            start = time.perf_counter()
            status, body = await send(line, token, *request(rng))
            times.append(time.perf_counter() - start)
            failures.extend([body] * (status != 200))
        line[1].close()

    start = time.perf_counter()
    await asyncio.wait_for(
        asyncio.gather(until, *(client(random.Random(one)) for one in range(CLIENTS))), MOST_SECONDS
    )
    seconds = time.perf_counter() - start
    print(*failures[:3], sep="\n", end="", file=sys.stderr)
    return len(times) / seconds, 1000 * statistics.quantiles(times, n=20)[-1], len(failures), seconds


async def both(port, token, feed):
    async def importing():
        line = await asyncio.open_connection("127.0.0.1", port)
        status, body = await send(line, token, "/imports?feed=second&currency=USD", feed.read_bytes())
        assert (status, json.loads(body)["added"]) == (200, PRODUCTS), body

    quiet = await load(port, token, asyncio.create_task(asyncio.sleep(QUIET_SECONDS)))
    return quiet, await load(port, token, asyncio.create_task(importing()))


def under_load():
    with tempfile.TemporaryDirectory() as name:
        env, feed = os.environ | {"WEIGHUP_HOME": name}, Path(name) / "first.csv"
        made_up_catalog.write(feed, PRODUCTS)
        weighup("import", feed, "--currency", "USD", env=env)
        token = weighup("tokens", "--add", "load", "--role", "SUPERUSER", env=env)["secret"]
        with serving(env) as port:
            quiet, busy = asyncio.run(both(port, token, feed))
    said = [
        f"{rate:.0f} requests/s, p95 {p95:.0f} ms, {failed} errors" for rate, p95, failed, _ in (busy, quiet)
    ]
    return (
        f"{CLIENTS} clients on {PRODUCTS:,} products, during an import of as many",
        f"{said[0]}, over {busy[3]:.0f} s; with no import {said[1]}",
        f"p95 {busy[1] / quiet[1]:.1f}x as long",
        "no error",
        not (busy[2] or quiet[2]),
    )


BENCHMARKS = (under_load,)
