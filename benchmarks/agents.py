"""A three-product compare over MCP, against an empty tool on the same SDK. Each is a process."""

import os
import socket
import statistics
import subprocess
import sys
import time
from contextlib import ExitStack, suppress

import anyio
from mcp import Client, StdioServerParameters

EMPTY = """
import sys
from mcp.server import MCPServer
server = MCPServer("empty", log_level="WARNING")
@server.tool()
def nothing() -> str:
    return ""
server.run("streamable-http", port=int(sys.argv[1])) if sys.argv[1:] else server.run()
"""


def products(turn):
    """Other figures each time, so that no cache answers."""
    return [
        {
            "name": name,
            "price": f"${price + turn}",
            "weight": f"{weight + turn / 1000:.3f} kg",
            "ram": f"{ram} GB",
            "storage": storage,
            "battery life": f"{hours} hours",
        }
        for name, price, weight, ram, storage, hours in (
            ("Aster Air 13", 999, 1.24, 16, "512GB SSD", 18),
            ("Boreal Pro 14", 1349, 1.59, 32, "1 TB SSD", 12),
            ("Cinder Go 15", 649, 1.78, 8, "256 GB SSD", 7),
        )
    ]


def over_stdio(_, *words):
    return StdioServerParameters(command=sys.executable, args=[*words], env=dict(os.environ))


def over_http(stack, *words):
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    flags = ["--http", "--port"] if "weighup" in words else []
    process = stack.enter_context(
        subprocess.Popen([sys.executable, *words, *flags, str(port)], stderr=subprocess.DEVNULL)
    )
    stack.callback(process.terminate)
    while process.poll() is None:
        with suppress(OSError), socket.create_connection(("127.0.0.1", port)):
            break
        time.sleep(0.1)
    return f"http://127.0.0.1:{port}/mcp"


async def round_trips(ours, empty):
    times = [[], []]
    async with Client(ours) as ours, Client(empty) as empty:
        for turn in range(400):
            calls = ((ours, "compare_products", {"products": products(turn)}), (empty, "nothing", {}))
            for (client, name, arguments), taken in zip(calls, times, strict=True):
                start = time.perf_counter()
                assert not (await client.call_tool(name, arguments)).is_error
                taken.append(time.perf_counter() - start)
    return [statistics.median(taken[50:]) for taken in times]


def compare_call(title, server):
    with ExitStack() as stack:
        mine, bare = anyio.run(round_trips, server(stack, "-m", "weighup", "mcp"), server(stack, "-c", EMPTY))
    figures = f"{mine * 1000:.1f} ms; an empty tool {bare * 1000:.1f} ms"
    return (
        f"Compare three products, MCP over {title}",
        figures,
        f"{mine / bare:.1f}x as long",
        "at most 3x",
        mine <= 3 * bare,
    )


BENCHMARKS = (lambda: compare_call("stdio", over_stdio), lambda: compare_call("HTTP", over_http))
