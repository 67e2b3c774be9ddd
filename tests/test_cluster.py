"""Two servers on PostgreSQL and OpenSearch, the move there, and a backup."""

import json
import math
import os
import signal
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

import pytest
from engines import free_port
from served import EXAMPLES, Server, agent_of

import weighup
from weighup.store import postgres
from weighup.store.opensearch_index import OpenSearch
from weighup.store.stores import Cluster


def edition(number, count=3000):
    return "id,name,price,stock\n" + "".join(
        f"p{n},Kettle number {n},{number},{n % 7}\n" for n in range(count)
    )


def eventually(test):
    deadline = time.monotonic() + 60
    while not (found := test()):
        assert time.monotonic() < deadline
        time.sleep(0.02)
    return found


@pytest.fixture
def addresses(cluster):
    with cluster.empty() as settings:
        yield settings


@pytest.fixture
def pair(addresses, tmp_path):
    """Each has a data folder of its own, as on a machine of its own."""
    with ExitStack() as stack:
        one, other = (Server(tmp_path / name, **addresses) for name in ("one", "other"))
        other.tokens = one.stock_up().issue("shopper", "SUPERUSER").tokens
        yield [stack.enter_context(each.serving()) for each in (one, other)]
        assert [*one.home.iterdir(), *other.home.iterdir()] == []


def sql(cluster, addresses, text):
    return cluster.database.run(text, addresses["WEIGHUP_DATABASE_URL"].rpartition("/")[2])


def found(server, **query):
    return server.get("/products", "SUPERUSER", **query)


def test_what_is_written_through_one_is_seen_through_the_other(pair):
    one, other = pair
    assert found(other, term="cinder", in_stock=True).json()["total"] == 1
    one.post("/stock", "SUPERUSER", items=[{"id": "00419", "quantity": 0}])
    assert found(other, term="cinder", in_stock=True).json()["total"] == 0

    one.post("/recommendations", "shopper", text="20% off a stove")
    assert other.get("/escalations", "SUPERUSER").json()["open"] == 1

    visitor = one.visitor("shopper").open("/compare").press("Compare", files=[EXAMPLES / "laptops.csv"])
    visitor.client.base_url = other.url
    assert "Cinder" in visitor.press("Rerank", {"weight:price": "100"}).answer

    for mode in ("auto", "legacy"):
        with agent_of(one, "shopper", mode=mode) as first, agent_of(other, "shopper", mode=mode) as second:
            kept = first.call("get_product", id="ridge")["result_id"]
            assert second.call("get_details", result_id=kept, section="variants")["total"] == 3
    with agent_of(other, "SUPERUSER") as stranger:
        assert stranger.refusal("get_details", result_id=kept, section="id").startswith("unknown_result")

    one.command("tokens", "--revoke", "shopper")
    assert other.get("/products/ridge", "shopper").status_code == 401


def test_writers_on_both_take_turns_and_the_log_is_in_their_order(pair, cluster, addresses):
    def write(number):
        path = f"/api/v1/imports?feed=f{number}&currency=USD"
        return pair[number % 2].send("POST", path, "SUPERUSER", content=edition(number + 1, 600)).status_code

    with ThreadPoolExecutor(4) as pool:
        assert [*pool.map(write, range(4))] == [200] * 4
    feeds = [
        feed
        for (feed,) in sql(
            cluster, addresses, "SELECT feed FROM changes JOIN products ON number = product ORDER BY seq"
        )
    ]
    assert feeds == sorted(feeds)
    assert [
        (reply["total"], reply["warnings"]) for reply in (found(one, term="kettle").json() for one in pair)
    ] == [(2400, [])] * 2


@pytest.mark.parametrize("moment", ["storing", "indexing"])
def test_a_server_killed_in_an_import_loses_nothing(pair, cluster, addresses, moment):
    one, other = pair

    def load(server, number):
        return server.send(
            "POST", "/api/v1/imports?feed=k&currency=USD&replace=true", "SUPERUSER", content=edition(number)
        )

    def prices():
        return sql(
            cluster,
            addresses,
            "SELECT price, count(*) FROM variants WHERE id ~ '^p\\d' GROUP BY price",
        )

    load(one, 1)
    is_storing = "SELECT 1 FROM pg_locks WHERE relation = 'changes'::regclass AND mode = 'RowExclusiveLock'"
    with ThreadPoolExecutor(1) as pool:
        importing = pool.submit(load, one, 2)
        eventually(
            lambda: sql(cluster, addresses, is_storing) if moment == "storing" else prices() == [(200, 3000)]
        )
        os.killpg(one.process.pid, signal.SIGKILL)
        assert importing.exception()
    number = 1 if moment == "storing" else 2
    assert prices() == [(100 * number, 3000)]
    reply = eventually(
        lambda: (
            (own := found(other, term="kettle", where=f"price = {number}").json())["warnings"] == [] and own
        )
    )
    assert (reply["total"], found(other, term="kettle").json()["total"]) == (3000, 3000)
    assert load(other, 3).json()["changed"] == 3000


def test_a_restart_of_postgresql_is_a_clear_503_and_then_over(pair, cluster):
    assert [found(one).status_code for one in pair] == [200, 200]
    with cluster.database.down():
        for reply in (
            found(pair[0]),
            pair[0].post("/recommendations", "shopper", text="shoes"),
            pair[0].get("/ready"),
        ):
            assert (reply.status_code, reply.headers["retry-after"]) == (503, "5")
            assert reply.json()["detail"] == "The server's database does not answer. Try again shortly."
        assert pair[0].get("/health").status_code == 200
    # The second never saw it down, and has only dead connections.
    assert [found(one).status_code for one in pair] == [200, 200]
    assert (
        pair[1].post("/stock", "SUPERUSER", items=[{"id": "00419", "quantity": 9}]).json()["warnings"] == []
    )


def test_while_opensearch_is_down_writes_are_kept_and_it_catches_up_by_itself(pair, cluster, addresses):
    one, other = pair
    name = addresses["WEIGHUP_SEARCH_URL"].rpartition("/")[2]

    def indexed(term):
        asked = {"query": {"term": {"name": term}}}
        return cluster.search.client.post(f"/{name}-*/_count", json=asked).json().get("count")

    assert found(other).status_code == 200
    with cluster.search.down():
        refused = [other.post("/recommendations", "shopper", text="shoes"), other.get("/ready"), found(other)]
        assert [reply.status_code for reply in refused] == [503] * 3
        assert "search index does not answer" in refused[0].text and "OpenSearch at" in refused[2].text
        done = one.send(
            "POST", "/api/v1/imports?feed=k&currency=USD", "SUPERUSER", content=edition(1, 10)
        ).json()
        assert [warning["code"] for warning in done["warnings"]] == ["index_behind"]
        assert other.get("/products/k:p1", "shopper").status_code == 200
    eventually(lambda: indexed("kettl") == 10)  # with no request to either server
    assert (
        eventually(lambda: (own := found(other, term="kettle").json()).get("warnings") == [] and own)["total"]
        == 10
    )

    cluster.search.client.delete(f"/{name}-*")
    eventually(lambda: indexed("kettl") == 10)
    assert (
        eventually(lambda: (own := found(other, term="kettle").json()).get("warnings") == [] and own)["total"]
        == 10
    )


def everything(shop):
    return [
        shop.run("export").stdout.splitlines()[1:],
        shop.json("tokens"),
        shop.json("review", "--all"),
        shop.recommend("fuel for the Ember One stove", "--as-of", "2026-12-01"),
        shop.search("", "--sort", "price", "--limit", "50", "--facet", "brand,price"),
    ]


@pytest.fixture
def used(outdoor):
    outdoor.load((EXAMPLES / "shop.csv").read_bytes(), "--currency", "USD")
    outdoor.json("offers", EXAMPLES / "evidence.json", "--ship-to", "US-NJ", "--as-of", "2026-12-01T10:00Z")
    outdoor.json("tokens", "--add", "till", "--role", "shopper")
    outdoor.recommend("20% off a stove")
    return outdoor


def test_a_move_takes_everything_and_the_cluster_goes_on_from_there(used, addresses, monkeypatch, home):
    assert "database_url" in used.refusal("move")
    before = everything(used)
    for name, value in addresses.items():
        monkeypatch.setenv(name, value)
    moved = used.json("move")
    assert moved["indexed"] == moved["tables"]["variants"] > 20
    assert all(moved["tables"][name] for name in ("fits", "baskets", "reads", "tokens", "escalations"))
    assert "already holds data" in used.refusal("move", status=3)
    for path in home.glob("*.db*"):
        path.unlink()
    assert everything(used) == before
    used.load("id,name,price,sparkle\nnew,Glitter Kettle,$5,high", name="more.csv")
    used.json("tokens", "--add", "web", "--role", "shopper")
    assert used.ids("glitter") == ["new"]


def test_a_nul_that_postgresql_cannot_hold_does_not_stop_a_move(shop, addresses, monkeypatch):
    shop.load(b'[{"id": "nul", "name": "Kettle", "sku": "N\\u0000", "price": "$1"}]', name="odd.json")
    for name, value in addresses.items():
        monkeypatch.setenv(name, value)
    assert (shop.json("move")["indexed"], shop.ids("kettle")) == (1, ["nul"])


def test_a_copy_that_differs_is_not_kept(used, addresses, monkeypatch):
    for name, value in addresses.items():
        monkeypatch.setenv(name, value)
    insert = postgres.Postgres.insert
    monkeypatch.setattr(
        postgres.Postgres,
        "insert",
        lambda db, table, width, rows: insert(db, table, width, [*rows][table == "tokens" :]),
    )
    assert "'tokens' differs" in used.refusal("move", status=1)
    assert used.json("feeds")["feeds"] == []


def dump(cluster, url):
    subprocess.run(
        [cluster.database.bin / "pg_dump", "--format=custom", "--file=weighup.dump", url], check=True
    )


def restore(cluster, url):
    restoring = ["--clean", "--if-exists", "--single-transaction", f"--dbname={url}", "weighup.dump"]
    subprocess.run([cluster.database.bin / "pg_restore", *restoring], check=True)


@pytest.mark.only_on("cluster")
def test_a_dump_is_put_back_and_the_index_follows_it(stores, used, cluster):
    url = os.environ["WEIGHUP_DATABASE_URL"]
    before = everything(used)
    dump(cluster, url)
    used.load("id,name,price\nnew,Glitter Kettle,$5", name="more.csv")
    used.json("feeds", "--delete", "shop")
    restore(cluster, url)
    assert (everything(used), used.ids("glitter")) == (before, [])


@pytest.mark.only_on("cluster")
def test_an_index_of_an_undone_past_is_not_trusted_when_the_log_has_grown_past_it(
    stores, shop, cluster, monkeypatch
):
    url = os.environ["WEIGHUP_DATABASE_URL"]
    shop.load("id,name,price\na,Plain Pan,$5")
    dump(cluster, url)
    shop.load("id,name,price\nb,Glitter Kettle,$5", name="more.csv")
    restore(cluster, url)
    with monkeypatch.context() as meanwhile:
        meanwhile.setenv("WEIGHUP_SEARCH_URL", f"http://127.0.0.1:{free_port()}")
        shop.load("id,name,price\nc,Copper Pot,$5\nd,Copper Lid,$1", name="other.csv")
    assert (sorted(shop.ids("copper")), shop.ids("glitter")) == (["c", "d"], [])


@pytest.mark.only_on("cluster")
def test_a_copy_for_staging_leaves_the_index_of_the_original_alone(
    stores, shop, cluster, addresses, monkeypatch
):
    shop.load("id,name,price\na,Plain Pan,$5")
    prefix = os.environ["WEIGHUP_SEARCH_URL"].rpartition("/")[2]
    original = set(cluster.search.client.get(f"/{prefix}-*/_alias").json())
    dump(cluster, os.environ["WEIGHUP_DATABASE_URL"])
    restore(cluster, addresses["WEIGHUP_DATABASE_URL"])
    with monkeypatch.context() as staging:
        staging.setenv("WEIGHUP_DATABASE_URL", addresses["WEIGHUP_DATABASE_URL"])
        shop.load("id,name,price\nb,Glitter Kettle,$5", name="more.csv")
        assert shop.ids("glitter") == ["b"]
    assert original < set(cluster.search.client.get(f"/{prefix}-*/_alias").json())
    assert (shop.ids("pan"), shop.ids("glitter")) == (["a"], [])


@pytest.mark.only_on("cluster")
def test_an_index_lost_while_it_is_built_is_built_again_whole(stores, shop, cluster, monkeypatch):
    prefix, bulk = os.environ["WEIGHUP_SEARCH_URL"].rpartition("/")[2], OpenSearch._bulk

    def after_a_loss(engine, name, body):
        cluster.search.client.delete(f"/{prefix}-*")
        bulk(engine, name, body)

    with monkeypatch.context() as meanwhile:
        meanwhile.setattr(OpenSearch, "_bulk", after_a_loss)
        assert shop.load(edition(7, 10))["warnings"][-1]["code"] == "index_behind"
    assert shop.search("kettles", "--where", "price = 7")["total"] == 10


def test_a_look_at_another_day_leaves_no_wrong_price_for_those_who_share_the_index(stores, shop, home):
    shop.load("id,name,price,sale price,sale start,sale end\na,Kettle,$20,$15,2090-05-01,2090-05-03\n")
    with weighup.open_catalog(home) as catalog:
        assert catalog.search("kettle", where=["price > 18"]).total == 1
        assert shop.ids("kettle", "--where", "price < 18", "--as-of", "2090-05-02") == ["a"]
        assert catalog.search("kettle", where=["price > 18"]).total == 1


@pytest.mark.only_on("cluster")
def test_a_newer_database_is_refused(stores, outdoor, monkeypatch):
    Cluster(os.environ["WEIGHUP_DATABASE_URL"], os.environ["WEIGHUP_SEARCH_URL"]).database("catalog").change(
        "UPDATE versions SET version = 999"
    )
    monkeypatch.setattr(postgres, "_migrated", set())
    assert "newer weighup" in outdoor.refusal("search", "shoe", status=1)


@pytest.mark.parametrize(
    ("settings", "said"),
    [
        ({"DATABASE_URL": "postgresql://me:hunter2@127.0.0.1:{port}/shop"}, "search_url is not set"),
        (
            {
                "DATABASE_URL": "postgresql://me:hunter2@127.0.0.1:{port}/shop",
                "SEARCH_URL": "http://127.0.0.1:{port}",
            },
            "PostgreSQL at postgresql://127.0.0.1",
        ),
        (
            {
                "DATABASE_URL": "postgresql://me:hunter2%zz@127.0.0.1:{port}/shop",
                "SEARCH_URL": "http://127.0.0.1:{port}",
            },
            "cannot be read",
        ),
        *(
            (
                {
                    "DATABASE_URL": "postgresql://me@127.0.0.1:{port}/shop",
                    "SEARCH_URL": f"http://me:hunter2{sign}x@127.0.0.1:{{port}}",
                },
                "%2F",
            )
            for sign in "/?#@"
        ),
    ],
)
def test_a_wrong_address_is_named_without_its_password(shop, monkeypatch, settings, said):
    for name, value in settings.items():
        monkeypatch.setenv(f"WEIGHUP_{name}", value.format(port=free_port()))
    refusal = shop.refusal("search", "shoe", status=1)
    assert said in refusal and "hunter2" not in refusal


def test_relevance_is_within_two_hundredths_of_the_embedded_index(corpus, shop, addresses, monkeypatch, home):
    cases = [*map(json.loads, (corpus / "search/queries.jsonl").read_text(encoding="utf-8").splitlines())]

    def dcg(gains):
        return sum(gain / math.log2(place + 2) for place, gain in enumerate(gains[:10]))

    def ndcg():
        with weighup.open_catalog(home) as catalog:
            scores = [
                dcg([case["gains"].get(hit.id, 0) for hit in catalog.search(case["query"]).results]) / ideal
                for case in cases
                if (ideal := dcg(sorted(case["gains"].values(), reverse=True)))
            ]
        return sum(scores) / len(scores)

    shop.load(corpus / "search/products.jsonl", "--currency", "USD")
    embedded = ndcg()
    for name, value in addresses.items():
        monkeypatch.setenv(name, value)
    shop.json("move")
    print(f"nDCG@10: embedded {embedded:.4f}, cluster {(clustered := ndcg()):.4f}", file=sys.stderr)
    assert embedded > 0.5 and clustered == pytest.approx(embedded, abs=0.02)
