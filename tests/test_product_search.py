"""`search --server`, against a real MCP server over stdio and HTTP."""

import re
import shlex
import socket
import subprocess
import sys
import time
from pathlib import Path

import pytest

SERVER = [sys.executable, str(Path(__file__).with_name("product_server.py"))]


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


@pytest.fixture(scope="module")
def address():
    port = free_port()
    with subprocess.Popen([*SERVER, str(port)], stderr=subprocess.DEVNULL) as server:
        while server.poll() is None:
            with socket.socket() as probe:
                if probe.connect_ex(("127.0.0.1", port)) == 0:
                    break
            time.sleep(0.05)
        yield f"http://127.0.0.1:{port}/mcp"
        server.kill()


@pytest.fixture(autouse=True)
def online(monkeypatch):
    monkeypatch.setenv("WEIGHUP_OFFLINE", "0")
    monkeypatch.setenv("NO_PROXY", "127.0.0.1")


def cart(term, server):
    return "search", term, "--server", server, "--format", "cart"


@pytest.mark.parametrize("is_http", [True, False])
@pytest.mark.slow
def test_products_keep_their_zeros_and_lose_their_symbol(weighup, address, is_http):
    done = weighup(*cart("kettle", address if is_http else shlex.join(SERVER)))
    assert done.stdout.startswith("The Following is Your Shopping Cart\n")
    assert done.stdout.splitlines()[-2:] == ["| 00417 | Kettle | Fast | 1020.50 |", "| 9 | Lid |  |  |"]
    assert "Product 3" in done.stderr


@pytest.mark.parametrize("term", ["empty", "flagged", "status", "raise HTTP 404 Not Found"])
def test_each_way_of_finding_nothing(weighup, address, term):
    done = weighup(*cart(term, address))
    assert (done.exit_code, done.stdout) == (0, f"no product related to '{term}' found\n")


@pytest.mark.parametrize(
    ("term", "cause"),
    [
        ("unavailable", "Service unavailable"),
        ("raise database at db:404 is down", "is down"),
        ("raise timed out after 404 ms", "timed out"),
        ("refused", "Invalid key"),
        ("no data", "malformed"),
        ("no fields", "malformed"),
        ("not json", "malformed"),
    ],
)
def test_a_failure_is_never_taken_for_nothing_found(shop, address, term, cause):
    assert cause in shop.refusal(*cart(term, address), status=1)


@pytest.mark.slow
def test_a_server_that_cannot_be_used(shop, address, monkeypatch):
    for server in (
        f"http://127.0.0.1:{free_port()}/mcp",
        f"{address}/wrong",
        "./no-such-program",
        shlex.join(SERVER),
    ):
        assert re.search("failed|HTTP 404", shop.refusal(*cart("crash", server), status=1))
    monkeypatch.setenv("TOOL", "other")
    assert "no search_product tool" in shop.refusal(*cart("kettle", shlex.join(SERVER)), status=1)
    assert "offline" in shop.refusal(*cart("kettle", address), "--offline")
    assert "no conditions" in shop.refusal(*cart("kettle", address), "--in-stock")
    monkeypatch.setattr("weighup.sources.mcp_client.SECONDS", 0.5)
    assert "in time" in shop.refusal(*cart("slow", address), status=1)


@pytest.mark.parametrize(("words", "leads"), [("kettle", ["1020.50"]), ("empty", [])])
def test_offers_reads_it_over_http_by_a_mapping(market, address, words, leads):
    market.settings.append(
        f'[mcp.mine]\nurl = "{address}"\ntool = "search_product"\narguments = {{ proname = "{{query}}" }}\n'
        'results = "data"\nfields = { title = "productName", price = "productPrice" }'
    )
    reply = market.offers(words, "--source", "mine")
    assert [one["sticker"] for one in reply["set_aside"]] == leads
    assert reply["searches"][0]["pages"] == 1
