"""Both rate clients, over real HTTP against a server on loopback that answers as their documents say."""

import json
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

FRANKFURTER = {"amount": 1.0, "base": "USD", "date": "2026-11-30", "rates": {"EUR": 0.8, "JPY": 160.0}}
BACKUP = {
    "result": "success",
    "base_code": "USD",
    "time_last_update_unix": 1796083351,
    "rates": {"EUR": 0.5, "RUB": 100},
}
OFFERS = "shop,price,shipping\nA,80 EUR,0\n"


@pytest.fixture
def server(home, monkeypatch):
    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            server.asked.append((self.path, self.headers["User-Agent"]))
            reply = server.replies.get(self.path, 404)
            if reply == "stall":
                time.sleep(0.6)
            if reply in ("stall", "hang up"):
                return
            body = reply if isinstance(reply, bytes) else json.dumps(reply).encode()
            self.send_response(reply if isinstance(reply, int) else 200)
            self.send_header("Content-Length", str(len(body)))
            self.end_headers()
            self.wfile.write(body)

        def log_message(self, *_):
            pass

    server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
    server.asked, server.replies = [], {"/v1/latest?base=USD": FRANKFURTER, "/v6/latest/USD": BACKUP}
    address = f"http://127.0.0.1:{server.server_port}"
    (home / "settings.toml").write_text(f'frankfurter_url = "{address}"\nexchangerate_url = "{address}"\n')
    monkeypatch.delenv("WEIGHUP_OFFLINE")
    monkeypatch.setenv("NO_PROXY", "127.0.0.1")
    threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
    yield server
    server.shutdown()
    server.server_close()


def test_frankfurter_is_cited_at_its_effective_time(server, offers):
    leader = offers(OFFERS)["leader"]
    assert (leader["landed_cost"], leader["fx"]["provider"], leader["fx"]["ts"]) == (
        "100.00",
        "Frankfurter",
        "2026-11-30T00:00:00+00:00",
    )
    assert [(path, agent.split("/")[0]) for path, agent in server.asked] == [
        ("/v1/latest?base=USD", "weighup")
    ]


def test_a_given_rate_and_the_offline_flag_ask_nobody(server, offers):
    assert offers(OFFERS, "--rate", "EUR=2").of("landed_cost") == {"A": "160.00"}
    assert offers(OFFERS, "--offline").reasons == {"A": "conversion_unverified"}
    assert server.asked == []


def test_the_cache_serves_for_hours_and_offline_for_a_week(server, offers):
    assert offers(OFFERS)["leader"] and offers(OFFERS, at="2026-12-01T20:00Z")["leader"]
    assert offers(OFFERS, "--offline", at="2026-12-06")["leader"]
    assert offers(OFFERS, "--offline", at="2026-12-08")["leader"] is None
    assert len(server.asked) == 1
    assert offers(OFFERS, at="2026-12-02T10:00Z")["leader"] and len(server.asked) == 2


FAULTS = {
    "404": 404,
    "429": 429,
    "503": 503,
    "stall": "stall",
    "hang up": "hang up",
    "html": b"<html>",
    "list": [],
    "huge": b" " * 2_000_000 + json.dumps(FRANKFURTER).encode(),
    "old": FRANKFURTER | {"date": "2026-11-01"},
    "wrong base": FRANKFURTER | {"base": "GBP"},
    "zero": FRANKFURTER | {"rates": {"EUR": 0}},
    "text": FRANKFURTER | {"rates": {"EUR": "0.8"}},
    "lacks it": FRANKFURTER | {"rates": {}},
}


@pytest.mark.parametrize("fault", FAULTS.values(), ids=FAULTS)
def test_any_fault_falls_back_with_credit(server, offers, monkeypatch, fault):
    monkeypatch.setattr("weighup.sources.http.SECONDS", 0.3 if fault == "stall" else 5)
    server.replies["/v1/latest?base=USD"] = fault
    reply = offers(OFFERS)
    assert (reply["leader"]["landed_cost"], reply["leader"]["fx"]["fallback_used"]) == ("160.00", True)
    assert "Rates By Exchange Rate API" in reply["header"]["fallbacks"][0]["message"]


@pytest.mark.parametrize(
    "fault", [429, {"result": "error", "error-type": "unsupported-code"}, BACKUP | {"rates": None}]
)
def test_with_neither_the_price_stays_unverified_in_its_currency(server, offers, fault):
    server.replies = {"/v6/latest/USD": fault}
    reply = offers(OFFERS)
    assert (reply["set_aside"][0]["sticker_currency"], "UNVERIFIED" in reply["set_aside"][0]["message"]) == (
        "EUR",
        True,
    )
    assert reply.codes("warnings").count("source_failed") == 2


def test_compare_uses_the_same_rates(server, compare, refusal):
    sheet, clock = "name,price\nA,99 USD\nB,80 EUR\nC,5000 RUB\n", ("--as-of", "2026-12-01T10:00Z")
    reply = compare(sheet, *clock)
    assert reply.values("price") == [99, 100, 50]
    assert [one["code"] for one in reply["warnings"]].count("exchange_rate") == 2
    assert "--rate GBP=" in refusal(sheet + "D,£1\n", *clock)
