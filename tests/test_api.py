"""`/api/v1`, on the real server."""

import gzip
import json
import re
import signal
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import apsw
import jsonschema
import pytest
from served import EXAMPLES, Server

from weighup.web.api.examples import EXAMPLES as BODIES
from weighup.web.api.operations import OPERATIONS

PROTOTYPES = BODIES["proposeWeights"]["prototypes"]
# For each operation that needs no other to go first: its arguments.
ASKS = {
    name: body for name, body in BODIES.items() if not name.startswith(("draft", "record", "resolve"))
} | {
    "searchProducts": {"term": "shoe", "facets": ["brand", "price"], "where": ["price < 120"]},
    "getProduct": {},
    "listPrices": {},
    "listFeeds": {},
    "listEscalations": {},
}


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with (own := Server(tmp_path_factory.mktemp("api")).stock_up()).serving():
        yield own


@pytest.fixture(scope="module")
def described(server):
    return server.get("/openapi.json").json()


def problem(reply, status):
    assert (reply.status_code, reply.headers["content-type"]) == (status, "application/problem+json"), (
        reply.text
    )
    assert (reply.json()["status"], reply.json()["request_id"]) == (status, reply.headers["x-request-id"])
    return f"{reply.json()['code']}: {reply.json()['detail']}"


@pytest.mark.slow
def test_the_description_is_fit_for_a_gateway(server, described):
    operations = [one for path in described["paths"].values() for one in path.values()]
    names = [one["operationId"] for one in operations]
    assert {"searchProducts", "getProduct", "updateStock"} <= {*names} and len({*names}) == len(names)
    assert all(re.fullmatch(r"[a-zA-Z]{1,40}", name) for name in names) and all(
        one["summary"] for one in operations
    )
    assert described["servers"] == [{"url": f"{server.url}/api/v1"}]
    text = json.dumps(described)
    assert not re.search(r'"(?:any|one|all)Of"|\$defs|get_details|rank_offers|propose_weights', text)
    assert {*re.findall(r'"#/components/schemas/([^"]+)"', text)} <= described["components"]["schemas"].keys()
    assert not re.search("(?i)price|discount|promo", " ".join(name for name in names if name != "listPrices"))


@pytest.mark.parametrize("name", ASKS)
def test_each_answer_is_as_described_and_names_no_flag(server, described, name):
    operation, asked = next(one for one in OPERATIONS if one.tool.name == name), ASKS[name]
    path = operation.path.replace("{id:path}", "00417")
    reply = (server.get if operation.method == "GET" else server.post)(path, **asked)
    assert reply.status_code == 200, reply.text
    own = described["paths"][operation.path.replace(":path", "")][operation.method.lower()]
    schema = own["responses"]["200"]["content"]["application/json"]["schema"]
    jsonschema.validate(reply.json(), schema | {"components": described["components"]})
    if operation.method == "POST":
        jsonschema.validate(asked, own["requestBody"]["content"]["application/json"]["schema"])
    assert not re.search(r" --[a-z]", reply.text)


def test_the_answers_are_the_commands(server):
    assert server.get("/products", term="shoe", where="price < 120", sort="-price").json() == server.command(
        "search", "shoe", "--where", "price < 120", "--sort", "-price"
    )
    assert server.get("/products/shop:00418-b").json() == server.command("show", "00418-b")
    by_api, by_command = (
        server.post("/comparisons", product_ids=["ridge", "summit"]).json(),
        server.command("compare", "ridge", "summit"),
    )
    assert [by_api[name] for name in ("winner", "recommendations")] == [
        by_command[name] for name in ("winner", "recommendations")
    ]


def test_pages_follow_their_links_and_lose_nothing(server):
    reply, seen = server.get("/products", limit=7, where="price > 0"), []
    assert "prev" not in reply.links
    while seen.extend(one["id"] for one in reply.json()["results"]) or "next" in reply.links:
        reply = server.send("GET", reply.links["next"]["url"])
    assert len({*seen}) == len(seen) == reply.json()["total"] > 14 and "prev" in reply.links


def test_a_facets_condition_finds_as_many_as_it_counts(server):
    facets = server.get(
        "/products", facets=["brand", "category", "price", "stock", "color", "weight"]
    ).json()["facets"]
    values = [one for facet in facets for one in facet["values"]]
    assert len(values) > 30
    assert [
        one
        for one in values
        if server.get("/products", where=one["where"]).json().get("total") != one["count"]
    ] == []


@pytest.mark.parametrize(
    ("method", "path", "given", "status", "said"),
    [
        ("GET", "/products?q=shoe", {}, 400, "searchProducts has no argument 'q'"),
        ("GET", "/products?limit=0", {}, 400, "limit"),
        ("GET", "/products?where=weight", {}, 400, "weight"),
        ("GET", "/products?page=9999", {}, 400, "too_deep"),
        ("GET", "/products/nonesuch", {}, 404, "unknown_product"),
        ("GET", "/nowhere", {}, 404, "not_found"),
        ("DELETE", "/products", {}, 405, "GET"),
        ("POST", "/comparisons", {"content": "{}"}, 415, "application/json"),
        ("POST", "/comparisons", {"json": []}, 400, "it is a list"),
        ("POST", "/comparisons", {"json": {"path": "/etc/passwd"}}, 400, "no argument 'path'"),
        (
            "POST",
            "/comparisons",
            {"content": "[" * 9999, "headers": {"Content-Type": "application/json"}},
            400,
            "bad_body",
        ),
        (
            "POST",
            "/comparisons",
            {"content": '{"search": "\\ud800"}', "headers": {"Content-Type": "application/json"}},
            400,
            "bad_body",
        ),
        ("POST", "/offers", {"json": {"offers": [{"shop": "A", "price": "$1"}]}}, 400, "Add ship_to"),
        ("POST", "/stock", {"json": {"items": [{"id": "00417", "price": "1"}]}}, 400, "id, quantity"),
        ("POST", "/stock", {"json": {"items": [{"id": "00417"}]}}, 400, "items.0 needs"),
        ("POST", "/comparisons", {"json": {"pages": ["a.html", "b.html"]}}, 403, "server's files"),
        ("POST", "/comparisons", {"json": {"product_ids": ["1"] * 1001}}, 400, "1000"),
        ("POST", "/offers", {"json": BODIES["rankOffers"] | {"top": 10**20}}, 400, "top"),
        (
            "POST",
            "/pages",
            {"json": {"html": "<p>x", "saved_at": "0001-01-01T00:00:00+14:00"}},
            400,
            "saved_at",
        ),
        ("POST", "/recommendations", {"json": {}}, 400, "in text"),
        ("POST", "/resolutions", {"json": {}}, 400, "resolve"),
        ("GET", "/products?facets=status", {}, 400, ": facets:"),
        ("GET", "/products/k1%0Ax", {}, 404, "not_found"),
        ("POST", "/imports", {"files": {"file": b"id,name"}}, 415, "not a form"),
        ("POST", "/imports?name=x.csv", {"content": b""}, 400, "x.csv"),
        (
            "POST",
            "/decision/weights",
            {"json": {"prototypes": PROTOTYPES, "workbook": "../x.xlsx"}},
            400,
            "outside_folders",
        ),
    ],
)
def test_a_failure_is_problem_details_that_name_the_cause(server, method, path, given, status, said):
    assert said in problem(server.send(method, f"/api/v1{path}", **given), status)


def test_the_shop_updates_stock_and_a_shopper_sees_it_at_once(server):
    def offered():
        return [
            one["variant_id"]
            for one in server.post("/recommendations", text="wide trail shoes, size 10").json()["items"]
        ]

    assert "ridge-w10" in offered()
    before = server.get("/products/00418-w").json()
    items = [
        {"id": "ridge-w10", "quantity": 0},
        {"id": "nonesuch", "quantity": 1},
        {"id": "shop:00418-w", "stock_state": "preorder"},
    ]
    done = server.post("/stock", items=items).json()
    assert (done["variants"], [(one["code"], one["line"]) for one in done["warnings"]]) == (
        2,
        [("unknown_id", 2)],
    )
    assert "ridge-w10" not in offered()
    after = server.get("/products/00418-w").json()
    assert (after["stock_state"], after["quantity"], after["price"]) == ("preorder", None, before["price"])
    late = server.post(
        "/stock", items=[{"id": "ridge-w10", "quantity": 9, "stock_at": "2026-11-01T00:00:00Z"}]
    ).json()
    assert (late["changed"], late["warnings"][0]["code"]) == (0, "stock_unread")
    server.post("/stock", items=[{"id": "ridge-w10", "quantity": 3}])
    assert "ridge-w10" in offered()


@pytest.mark.parametrize("state", ["in_stock", "low_stock", "out_of_stock", "preorder", "backorder"])
def test_each_state_of_stock_is_stored_as_given(server, state):
    server.post("/stock", items=[{"id": "00418-b", "stock_state": state}])
    assert server.get("/products/00418-b").json()["stock_state"] == state


def test_a_batch_of_stock_takes_the_newest_count_and_passes_over_what_it_lacks(server):
    items = [
        {"id": "00419", "quantity": 0},
        {"id": "00419", "quantity": 8, "stock_at": "2020-01-01T00:00:00Z"},
    ]
    assert server.post("/stock", items=items).json()["warnings"][0]["line"] == 2
    assert server.get("/products/00419").json()["quantity"] == 0
    alone = server.post("/stock", items=[{"id": "N/A", "quantity": 1}]).json()
    assert (alone["variants"], alone["warnings"][0]["code"], alone["warnings"][0]["line"]) == (
        0,
        "unknown_id",
        1,
    )
    export = (EXAMPLES / "shop.csv").read_bytes()
    assert (
        server.send("POST", "/api/v1/imports?feed=shop", content=export).json()["warnings"][0]["code"]
        == "stock_kept"
    )
    assert server.get("/products/00419").json()["quantity"] == 0


def test_odd_bodies_are_no_fault_of_the_server(server):
    offers = [{"retailer": name, "price": "$10", "shipping": "0", "title": "Thing X1"} for name in "AB"]
    assert server.post("/offers", offers=offers, ship_to="US-NJ", product="-").status_code == 200
    assert (
        server.post("/decision/weights", prototypes=PROTOTYPES, changes=[{"action": "prefer"}]).status_code
        == 200
    )


@pytest.mark.parametrize("way", [signal.SIGINT, signal.SIGTERM])
@pytest.mark.slow
def test_a_shutdown_ends_an_import_and_says_so(tmp_path, way):
    with (server := Server(tmp_path).stock_up("shop.csv")).serving(), ThreadPoolExecutor(1) as pool:
        lock = apsw.Connection(str(server.home / "catalog.lock"))
        lock.execute("PRAGMA journal_mode = off; BEGIN IMMEDIATE").fetchall()
        importing = pool.submit(server.send, "POST", "/api/v1/imports?feed=x", content=b"id,name\nx,Mug")
        while "spawn_main" not in subprocess.getoutput(f"ps -ww -o args= -g {server.process.pid}"):
            assert not importing.done()
            time.sleep(0.02)
        server.process.send_signal(way)
        assert problem(importing.result(), 503).startswith("import_died")
        server.process.wait()
        lock.close()
    assert len(server.command("feeds")["feeds"]) == 1


@pytest.mark.slow
def test_an_import_is_previewed_stored_and_never_taken_for_a_namesake(server):
    def load(content, query=""):
        return server.send("POST", f"/api/v1/imports?name=more.csv&currency=EUR{query}", content=content)

    feed = "sku;Titel;Kosten\nk/1;Wasserkocher Eins;19,90\nk/2;Toaster Zwei;1.349,00\n".encode("cp1252")
    assert load(feed, "&dry_run=true&map=Kosten=price").json()["sample"][1]["price"] == "1349.00"
    assert server.get("/products/k/1").status_code == 404
    assert load(gzip.compress(feed), "&map=Kosten=price").json()["added"] == 2
    assert [server.get(f"/products/{code}").json()["price"] for code in ("k/1", "k%2F1")] == ["19.90"] * 2
    assert problem(load(b"sku,name,price\nk/1,Other,1\nk/2,Things,2\n"), 409).startswith("same_ids")


def test_the_queue_is_paged_and_resolved(server):
    for text in ("wide trail shoes, size 10", "20% off trail shoes"):
        server.post("/recommendations", text=text)
    first = server.get("/escalations", limit=1)
    ids = [one.json()["items"][0]["id"] for one in (first, server.send("GET", first.links["next"]["url"]))]
    assert "by" in problem(server.post("/resolutions", resolve=ids), 400)
    done = server.post("/resolutions", resolve=ids, by="Desk").json()
    assert (len(done["resolved"]), done["open"]) == (2, first.json()["open"] - 2)


def test_a_decision_takes_the_persons_two_steps(server):
    asked = {"prototypes": PROTOTYPES}
    assert "proposeWeights" in problem(server.post("/decision/draft", weights_token="x", **asked), 409)
    token = server.post("/decision/weights", **asked).json()["weights_token"]
    assert server.post("/decision/draft", weights_token=token, **asked).json()["recommended"] == ["Web"]
    assert problem(server.post("/decision/choice", name="Kiosk"), 409).startswith("choice_unconfirmed")
    assert server.post("/decision/choice", name="Kiosk", chosen_by_person=True).json()["status"] == "approved"


def test_writers_that_wait_for_an_import_hold_up_no_search(server):
    lock = apsw.Connection(str(server.home / "catalog.lock"))
    lock.execute("PRAGMA journal_mode = off; BEGIN IMMEDIATE").fetchall()
    started = threading.Semaphore(0)

    def update(_):
        started.release()
        return server.post("/stock", items=[{"id": "00419", "quantity": 2}]).status_code

    with ThreadPoolExecutor(50) as pool:
        updates = [pool.submit(update, at) for at in range(50)]
        try:
            for _ in updates:
                started.acquire()
            time.sleep(0.2)
            statuses = [server.get(path).status_code for path in ("/products", "/ready", "/feeds")]
            assert (statuses, any(one.done() for one in updates)) == ([200] * 3, False)
        finally:
            lock.close()
        assert {one.result() for one in updates} == {200}


@pytest.mark.slow
def test_schemathesis_finds_no_server_error_and_no_undescribed_reply(tmp_path):
    with (server := Server(tmp_path).stock_up().issue("SUPERUSER")).serving():
        checks = "not_a_server_error,response_schema_conformance"
        options = f"--checks {checks} --phases examples,fuzzing --max-examples 12 --seed 1 --no-shrink "
        options += "--generation-database none --workers 1"  # Python 3.11's ast.parse is not safe on threads
        program = Path(sys.executable).with_name("schemathesis")
        command = [
            program,
            "run",
            f"{server.url}/api/v1/openapi.json",
            "--suppress-health-check",
            "all",
            *options.split(),
        ]
        command += ["--header", f"Authorization: Bearer {server.tokens['SUPERUSER']}"]
        done = subprocess.run(command, capture_output=True, text=True, check=False)
        assert done.returncode == 0, done.stdout[-4000:]
        asked = {one["route"] for one in server.entries if one["event"] == "request"}
        assert asked >= {f"/api/v1{one.path}" for one in OPERATIONS}


@pytest.mark.parametrize("rate", [0, -1])
@pytest.mark.parametrize("path", ["/recommendations", "/comparisons", "/offers", "/stays", "/baskets"])
def test_an_exchange_rate_is_above_zero(server, path, rate):
    reply = server.post(path, rates={"EUR": rate})
    assert (reply.status_code, "rates.EUR" in reply.json()["detail"]) == (400, True)
