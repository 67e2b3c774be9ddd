"""Tokens, roles, and what the server refuses before any job."""

import json
import re
import socket

import httpx2
import pytest
from served import EXAMPLES, ROLES, Server, agent_of

from weighup.errors import BadInput
from weighup.mcp.server import TOOLS
from weighup.products.access import PERMISSIONS
from weighup.web import limits
from weighup.web.hosts import hosts_of
from weighup.web.problems import Refusal
from weighup.web.serving import routes_of

pytestmark = pytest.mark.slow

# Written out apart from the product's table: the least role that each route and tool takes.
OPEN = "/sign-in /sign-out /static/{name} /api/v1/openapi.json /api/v1/health /api/v1/ready"
ROUTES = {
    None: OPEN,
    "shopper": (
        "/ /compare /offers /stays /product /recommend /collect /mcp /api/v1/products/{id:path} "
        "/api/v1/recommendations /api/v1/comparisons /api/v1/offers /api/v1/pages /api/v1/stays "
        "/api/v1/baskets /api/v1/verdicts"
    ),
    "merchandiser": (
        "/import /review /api/v1/offer-plans /api/v1/stock /api/v1/feeds /api/v1/imports "
        "/api/v1/escalations /api/v1/resolutions"
    ),
    "SUPERUSER": (
        "/catalog /decide /api/v1/products /api/v1/prices /api/v1/decision/weights /api/v1/decision/draft "
        "/api/v1/decision/choice"
    ),
}
TOOLS_OF = {
    "shopper": (
        "get_product compare_products recommend rank_offers read_page rank_stays plan_basket buy get_details"
    ),
    "merchandiser": "plan_offers",
    "SUPERUSER": "search_product list_prices propose_weights draft_decision record_choice",
}
RANKS = [None, *ROLES]


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    own = Server(tmp_path_factory.mktemp("access")).stock_up().issue(*ROLES)
    (own.project / "sheet.csv").write_bytes((EXAMPLES / "laptops.csv").read_bytes())
    with own.serving("--public-url", "http://advice.test", "--allow-host", "inner.test"):
        yield own


@pytest.fixture
def policy(server):
    yield (path := server.home / "policy.toml")
    path.unlink(missing_ok=True)


def held(table, role):
    return {name for least in RANKS[: RANKS.index(role) + 1] for name in table.get(least, "").split()}


@pytest.mark.parametrize("role", RANKS)
def test_every_route_with_every_role(server, role):
    routes = [(one.method, one.path, one.is_page) for one in routes_of()]
    routes += [(method, "/mcp", False) for method in ("GET", "POST", "DELETE")]
    assert {path for _, path, _ in routes} == held(ROUTES, "SUPERUSER")
    visitor = server.visitor(role).open("/")
    token = visitor.fields()["form_token"]
    for method, path, is_page in routes:
        address = path.replace("{id:path}", "00417").replace("{name}", "site.js")
        if path in ("/sign-in", "/sign-out") and method == "POST":
            continue  # either would change who is asking
        if is_page:
            status = visitor.client.request(
                method, address, data={"form_token": token}, follow_redirects=False
            ).status_code
        else:
            status = server.send(method, address, role, json={}).status_code
        if path in held(ROUTES, role):
            assert status < 500 and status not in (401, 403), (method, path)
        else:
            assert status == (403 if role else 401), (method, path)


@pytest.mark.parametrize("mode", ["auto", "legacy"])
@pytest.mark.parametrize("role", ROLES)
def test_every_tool_with_every_role(server, role, mode):
    with agent_of(server, role, mode=mode) as agent:
        assert agent.tools.keys() == held(TOOLS_OF, role)
        for tool in TOOLS:
            is_refused = agent.try_call(tool.name).content[0].text.startswith("forbidden")
            assert is_refused == (tool.name not in held(TOOLS_OF, role)), tool.name


def test_the_docs_state_the_table(root):
    rows = re.findall(
        r"(?m)^\| `(\w+)` \|[^|]*\| (yes|) ?\| (yes|) ?\|$", (root / "docs/server.md").read_text()
    )
    stated = {name: [role for role, cell in zip(ROLES, cells, strict=False) if cell] for name, *cells in rows}
    assert stated == {name: [*roles] for name, roles in PERMISSIONS.items()}


def test_the_policy_may_open_the_search_and_nothing_of_the_merchants(server, policy):
    assert server.post("/comparisons", "shopper", search="shoe").status_code == 403
    policy.write_text("[access]\nproduct_search = ['shopper']\nlive_shops = []")
    assert server.get("/products", "shopper", term="shoe").json()["total"] == 5
    assert server.post("/comparisons", "shopper", search="shoe").status_code == 200
    assert server.get("/products", "merchandiser").status_code == 403
    assert server.post("/offer-plans", "merchandiser", query="lamp").status_code == 403
    policy.write_text("[access]\nproduct_search = ['shopper']\nreview = ['shopper']")
    assert [server.get(path, "shopper").status_code for path in ("/escalations", "/products")] == [403, 403]


def test_a_broken_policy_is_the_servers_fault_and_only_its_owner_learns_why(server, policy):
    policy.write_text("[stock")
    shopper, owner = (
        server.post("/recommendations", role, text="shoes") for role in ("shopper", "SUPERUSER")
    )
    assert (shopper.status_code, owner.status_code, server.get("/ready").status_code) == (503, 503, 503)
    assert ("policy.toml" in shopper.text, "policy.toml" in owner.text) == (False, True)
    assert server.get("/health").status_code == 200
    with agent_of(server, "shopper") as agent:
        assert "policy.toml" not in agent.refusal("recommend", text="shoes")


def test_a_shopper_sees_no_margin_no_draft_and_no_note_for_the_merchant(server, policy):
    policy.write_text("[access]\nproduct_search = ['shopper']\n[restricted.x]\ncategories = ['Nonesuch']")
    [draft] = [
        one
        for one in server.command("search", "", "--all", "--limit", 99)["results"]
        if one["status"] == "draft"
    ]
    replies = [
        server.get("/products/ridge", "shopper"),
        server.get("/products", "shopper", limit=99),
        server.post("/recommendations", "shopper", text="compare trail shoes"),
        server.post("/comparisons", "shopper", product_ids=["ridge", "summit"]),
    ]
    assert [one.status_code for one in replies] == [200] * 4
    assert not re.search(
        rf'"margin": ?"|margin\w* ?[:=]|0\.10\b|Nonesuch|{draft["name"]}',
        "".join(one.text for one in replies),
    )
    for probe in ({"where": "margin > 0"}, {"sort": "-margin"}, {"facets": "margin"}):
        assert server.get("/products", "shopper", **probe).status_code == 400
    assert server.get("/products", "shopper", all=True).status_code == 403
    assert server.get("/products", "shopper", term=draft["id"]).json()["warnings"] == []
    assert [server.get(f"/products/{draft['id']}", role).status_code for role in ROLES] == [404, 200, 200]
    assert server.post("/comparisons", "shopper", product_ids=["00417", draft["id"]]).status_code == 400
    fitting = server.post("/recommendations", "shopper", text="headphones", fits=draft["id"])
    assert (fitting.status_code, draft["name"] in fitting.text) == (200, False)
    assert "Nonesuch" in server.post("/recommendations", "merchandiser", text="shoes").text


def test_a_shopper_neither_reads_nor_joins_the_owners_history(server):
    def rank(role, price, day):
        rows = [
            {
                "shop": "A",
                "price": price,
                "shipping": "0",
                "snapshot_ts": day,
                "evidence_grade": "E1",
                "reader": "r",
            }
        ]
        return server.post("/offers", role, offers=rows, ship_to="US-OR", product="Lamp L1").json()

    rank("SUPERUSER", "$77.70", "2026-11-20T10:00Z")
    kept = server.get("/prices", "SUPERUSER").json()
    assert "77.70" not in json.dumps(rank("shopper", "$90", "2026-12-01T09:00Z"))
    assert server.get("/prices", "SUPERUSER").json() == kept
    assert "77.70" in json.dumps(rank("SUPERUSER", "$90", "2026-12-01T09:00Z"))


def test_a_shopper_has_the_server_fetch_nothing_and_open_no_file(server):
    address = "http://127.0.0.1:9/lamp"
    asks = [
        ("/pages", {"url": address}),
        ("/offers", {"addresses": [address], "ship_to": "US-OR"}),
        ("/comparisons", {"pages": [address, f"{address}2"]}),
    ]
    assert [server.post(path, "shopper", **body).status_code for path, body in asks] == [403] * 3
    with agent_of(server, "shopper") as shopper, agent_of(server, "SUPERUSER") as owner:
        kept = owner.call("compare_products", path="sheet.csv")["result_id"]
        assert shopper.refusal("compare_products", path="sheet.csv").startswith("forbidden")
        assert shopper.refusal("get_details", result_id=kept, section="winner").startswith("unknown_result")


def test_two_visitors_with_one_token_share_no_file_and_no_draft(server):
    first, second = server.visitor("shopper"), server.visitor("shopper")
    fields = first.open("/compare").press("Compare", files=[EXAMPLES / "laptops.csv"], budget="1234").fields()
    assert "Boreal" in first.open(f"/compare?draft={fields['draft'][0]}").answer
    for query in (f"draft={fields['draft'][0]}", f"files={fields['files'][0]}"):
        assert not re.search("Boreal|1234|laptops.csv", second.open(f"/compare?{query}").reply.text)


def test_a_token_is_kept_only_as_a_hash_and_stops_when_revoked(server):
    server.tokens["brief"] = secret = server.command("tokens", "--add", "brief", "--role", "superuser")[
        "secret"
    ]
    visitor = server.visitor("brief")
    assert (server.get("/feeds", "brief").status_code, visitor.open("/review").reply.status_code) == (
        200,
        200,
    )
    stored = b"".join(one.read_bytes() for one in server.home.glob("state.db*"))
    assert secret[4:].encode() not in stored and visitor.client.cookies["weighup"].encode() not in stored
    assert secret not in json.dumps(server.command("tokens", "--revoke", "brief"))
    refused = server.get("/feeds", "brief")
    assert (refused.status_code, refused.headers["www-authenticate"]) == (401, "Bearer")
    assert visitor.open("/review").texts("h1") == ["Sign in"]


def test_signing_in_and_out(server):
    visitor = server.visitor().open("/review")
    planted = visitor.client.cookies["weighup"]
    assert "secret" in visitor.press("Sign in", secret="wgh_wrong").errors
    assert visitor.press("Sign in", secret=f" {server.tokens['merchandiser']} ").reply.url.path == "/review"
    assert "Decide" not in visitor.texts("nav a")
    cookie = visitor.client.cookies["weighup"]
    assert cookie != planted and "HttpOnly; SameSite=Lax" in visitor.reply.history[0].headers["set-cookie"]
    assert visitor.client.get("/api/v1/feeds").status_code == 401  # which no cookie opens
    visitor.press("Sign out")
    assert server.send("GET", "/", headers={"Cookie": f"weighup={cookie}"}).status_code == 401
    assert (
        server.visitor()
        .open("/")
        .press("Sign in", secret=server.tokens["shopper"], next="//other.test")
        .reply.url.path
        == "/"
    )


@pytest.mark.parametrize("path", ["/api/v1/feeds", "/review", "/mcp"])
def test_hosts_and_origins(server, path):
    def status(**headers):
        return server.send("GET", path, "SUPERUSER", headers).status_code

    assert [
        status(Host=one) for one in ("other.test", "advice.test.other.test", "localhost@x", "10.0.0.1")
    ] == [421] * 4
    assert [status(Origin=one) for one in ("http://other.test", "null", "http://127.0.0.1:1")] == [403] * 3
    taken = [status(Host=one) for one in ("advice.test", "inner.test:8765", "LOCALHOST", "[::1]:80")]
    assert {*taken, status(Origin="http://advice.test"), status(Origin=server.url)} == {status()}


def test_a_server_on_every_address_answers_to_addresses_and_its_own_names():
    hosts = hosts_of("0.0.0.0", "https://Advice.test:443/", [])
    names = ("10.0.0.7:8765", "[fd00::1]", "advice.test", "other.test", "")
    assert ([*map(hosts.answers_to, names)], hosts.public) == (
        [True, True, True, False, False],
        "https://advice.test",
    )
    with pytest.raises(BadInput, match="no path"):
        hosts_of("127.0.0.1", "https://shop.test/advice", [])


def test_a_form_from_elsewhere_changes_nothing(server):
    visitor = server.visitor("SUPERUSER").open("/import")
    foreign = server.visitor("SUPERUSER").fields()["form_token"]
    deleting = {"do": "delete", "doomed": "shop", "sure": "shop"}
    own = deleting | {"form_token": visitor.fields()["form_token"][0]}
    tries = [
        (deleting, {}),
        (deleting | {"form_token": foreign}, {}),
        (own, {"Origin": "http://other.test"}),
        (own, {"Sec-Fetch-Site": "cross-site"}),
    ]
    assert [
        visitor.client.post("/import", data=data, headers=headers).status_code for data, headers in tries
    ] == [403] * 4
    visitor.open("/import?do=delete&doomed=shop&sure=shop")
    assert len(server.command("feeds")["feeds"]) == 2


@pytest.mark.parametrize("path", ["/", "/nowhere", "/api/v1/health", "/static/site.js"])
def test_every_reply_has_the_strict_policy(server, path):
    headers = server.send("GET", path).headers
    assert headers["content-security-policy"].startswith(
        "default-src 'none'; script-src 'self'; style-src 'self'"
    )
    assert (
        "unsafe" not in headers["content-security-policy"] and headers["x-content-type-options"] == "nosniff"
    )


@pytest.mark.parametrize(
    ("path", "megabytes"),
    [
        ("/api/v1/comparisons", 4),
        ("/mcp", 4),
        ("/compare", 40),
        ("/import", 100),
        ("/api/v1/imports", 100),
        ("/sign-in", 1),
    ],
)
def test_a_body_over_its_limit_is_refused_unread(server, root, path, megabytes):
    assert f"{megabytes} MB" in (root / "docs/server.md").read_text()
    with socket.create_connection(("127.0.0.1", httpx2.URL(server.url).port)) as line:
        head = f"Host: localhost\r\nAuthorization: Bearer {server.tokens['SUPERUSER']}\r\n"
        head += f"Content-Length: {megabytes * 10**6 + 1}"
        line.sendall(f"POST {path} HTTP/1.1\r\n{head}\r\n\r\n".encode())
        assert line.recv(100).startswith(b"HTTP/1.1 413")


@pytest.mark.parametrize("path", ["/api/v1/comparisons", "/mcp"])
def test_a_body_of_no_stated_length_is_cut_off(server, path):
    headers = {"Content-Type": "application/json", "Accept": "application/json, text/event-stream"}
    assert server.send("POST", path, "shopper", headers, content=iter([b" " * 10**6] * 5)).status_code == 413


def test_the_log_holds_no_query_and_no_key(server):
    server.get("/products", "SUPERUSER", term="zebrafish", where="zebrafish")
    server.get("/products/zebrafish", "shopper")
    server.send("GET", "/zebrafish?zebrafish")
    server.send(
        "POST", "/mcp", "shopper", {"Accept": "application/json, text/event-stream"}, json={"zebrafish": 1}
    )
    with agent_of(server, "shopper") as agent:
        agent.try_call("zebrafish", text="zebrafish")
    server.visitor("shopper").open("/recommend").press("Ask", text="zebrafish")
    reply = server.post("/recommendations", "shopper", text="zebrafish")
    server.get("/health")
    assert not re.search("zebrafish|wgh_", server.log.read_text())
    [entry] = [one for one in server.entries if one.get("id") == reply.headers["x-request-id"]]
    assert (
        entry.items()
        >= {"route": "/api/v1/recommendations", "status": 200, "role": "shopper", "token": "shopper"}.items()
    )


def test_the_local_user_needs_no_token_until_there_is_one(tmp_path):
    with (server := Server(tmp_path)).serving("--rate-limit", "10"):
        assert server.get("/prices").status_code == 200
        for headers in (
            {"X-Forwarded-For": "192.0.2.1"},
            {"Forwarded": "for=192.0.2.1"},
            {"Authorization": "Bearer wrong"},
        ):
            assert server.send("GET", "/api/v1/prices", headers=headers).status_code == 401
        server.issue("shopper", "merchandiser")
        assert server.get("/prices").status_code == 401
        replies = [server.get("/products/1", "shopper") for _ in range(13)]
        assert [one.status_code for one in (*replies[:10], replies[-1])] == [404] * 10 + [429]
        assert 1 <= int(replies[-1].headers["retry-after"]) <= 6
        assert (server.get("/feeds", "merchandiser").status_code, server.get("/health").status_code) == (
            200,
            200,
        )
        for name in ("shopper", "merchandiser"):
            server.command("tokens", "--revoke", name)
        assert server.get("/prices").status_code == 401


def test_revoking_the_last_token_does_not_open_the_server(tmp_path):
    (server := Server(tmp_path).issue("shopper")).command("tokens", "--revoke", "shopper")
    with server.serving():
        assert server.get("/escalations").status_code == 401
    assert server.command("tokens", "--delete-all")["tokens"] == []


def test_a_merchandiser_cannot_bring_settings_in_an_export(server):
    lines = [
        {"weighup_export": 1, "exported_at": "2026-01-01T00:00:00Z"},
        {"type": "file", "name": "settings.toml", "text": "timeout = 1"},
        {"type": "end"},
    ]
    reply = server.send("POST", "/api/v1/imports", "merchandiser", content="\n".join(map(json.dumps, lines)))
    assert (reply.status_code, (server.home / "settings.toml").exists()) == (403, False)


def test_the_description_is_of_what_the_token_may_do(server):
    paths = [server.get("/openapi.json", role).json()["paths"] for role in (None, "shopper")]
    assert [("/stock" in one, "/recommendations" in one) for one in paths] == [(True, True), (False, True)]


def test_an_allowance_comes_back_evenly(monkeypatch):
    monkeypatch.setattr(limits.time, "monotonic", lambda: now)
    allowance, now = limits.Allowance(600), 0.0

    def taken():
        for count in range(1000):
            try:
                allowance.spend("one")
            except Refusal:
                return count
        return None

    first, now = taken(), 2.0
    second, now = taken(), 5000.0
    assert (first, second, taken()) == (100, 20, 100)


@pytest.mark.parametrize("command", [["serve"], ["mcp", "--http"]])
@pytest.mark.parametrize(
    "exposed",
    [
        ["--host", "0.0.0.0"],
        ["--host", ""],
        ["--public-url", "https://advice.test"],
        ["--allow-host", "inner.test"],
    ],
)
def test_beyond_loopback_it_does_not_start_without_a_token(shop, command, exposed):
    shop.json("tokens", "--add", "old", "--role", "shopper")
    shop.json("tokens", "--revoke", "old")
    assert "weighup tokens --add" in shop.refusal(*command, *exposed)


def test_a_port_in_use_is_named(shop):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        assert "--port" in shop.refusal("serve", "--port", str(taken.getsockname()[1]), status=1)


def test_the_tokens_command(shop):
    first = shop.json("tokens", "--add", "till", "--role", "shopper")["secret"]
    assert "--revoke 'till'" in shop.refusal("tokens", "--add", "till", "--role", "shopper")
    assert "--role" in shop.refusal("tokens", "--add", "other")
    assert "'till'" in shop.refusal("tokens", "--revoke", "til")
    assert "cannot name" in shop.refusal("tokens", "--add", "a\nb", "--role", "shopper")
    shop.json("tokens", "--add", "spare", "--role", "shopper")
    assert "in force" in shop.refusal("tokens", "--revoke", "till", "--add", "spare", "--role", "shopper")
    shop.json("tokens", "--revoke", "spare")
    replaced = shop.json("tokens", "--revoke", "till", "--add", "till", "--role", "merchandiser")
    assert replaced["secret"] not in (first, None)
    assert [(one["role"], bool(one["revoked_at"])) for one in replaced["tokens"][:2]] == [
        ("merchandiser", False),
        ("shopper", True),
    ]
    assert re.search(r"(?m)^wgh_[\w-]{43}$", shop.run("tokens", "--add", "web", "--role", "shopper").stdout)
