"""An import is all or nothing, the index follows the store, and an export loses nothing."""

import json
import os
import random
import shutil
import signal
import subprocess
import sys
import time

import apsw
import pytest

import weighup

COUNT = 1500
# Forks an import for each line of stdin, so that Python's start-up does not use up the moments to kill it at.
FORKER = """
import os, sys
from weighup.cli.app import app
import weighup.cli.import_, weighup.jobs.catalog.importing, weighup.render.imports, weighup.render.terminal
for line in sys.stdin:
    if (pid := os.fork()) == 0:
        app.main(["import", line.strip(), "--replace", "-o", "reply.json"], standalone_mode=False)
        os._exit(0)
    print(pid, flush=True)
    os.waitid(os.P_PID, pid, os.WEXITED | os.WNOWAIT)  # the number stays ours until it is reaped
    print("ended", flush=True)
    sys.stdin.readline()
    print(os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1]), flush=True)
"""
posix = pytest.mark.skipif(os.name != "posix", reason="needs fork, SIGKILL and resource limits")


def edition(number, count=COUNT):
    """Each edition reprices and renames all products, drops one and adds one."""
    rows = (
        f"p{n},Kettle edition{'abcdefghij'[number % 10]},{number + 1},{n % 7}"
        for n in range(number, number + count)
    )
    return "\n".join(["id,name,price,stock", *rows, ""])


def stored_edition(home):
    db = apsw.Connection(str(home / "catalog.db"))
    assert db.pragma("integrity_check") == "ok"
    [(price, count)] = db.execute(
        "SELECT price, count(*) FROM variants WHERE status = 'active' GROUP BY price"
    )
    db.close()
    assert count == COUNT
    return price // 100 - 1


def assert_in_step(home, number):
    with weighup.open_catalog(home) as catalog:
        found = catalog.search(f"edition{'abcdefghij'[number % 10]}", where=f"price = {number + 1}")
        assert (found.total, found.warnings, catalog.search().total) == (COUNT, [], COUNT)


@posix
@pytest.mark.slow
def test_an_import_killed_at_any_moment_leaves_the_store_whole_and_the_index_in_step(shop, home):
    rng, outcomes = random.Random(4), []
    shop.load(edition(0))
    with subprocess.Popen(
        [sys.executable, "-c", FORKER], stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True
    ) as forker:

        def run(number, kill_after=None):
            print(shop.save(edition(number)), file=forker.stdin, flush=True)
            pid, start = int(forker.stdout.readline()), time.monotonic()
            if kill_after is not None:
                time.sleep(kill_after)
                os.kill(pid, signal.SIGKILL)
            forker.stdout.readline()
            print(file=forker.stdin, flush=True)
            return int(forker.stdout.readline()), time.monotonic() - start

        status, whole = run(number := 1)
        assert status == 0
        while len(outcomes) < 50:
            status, taken = run(number + 1, moment := rng.uniform(0, whole))
            before, number = number, stored_edition(home)
            assert number in (before, before + 1)
            assert_in_step(home, number)
            if status == -signal.SIGKILL:
                outcomes.append(number - before)
                whole *= 1.02  # so that it reaches the end, however the machine's pace changes
            else:
                whole = min(moment, taken)
        forker.stdin.close()
    assert set(outcomes) == {0, 1}  # it was killed both before its commit and after


@posix
@pytest.mark.parametrize("kilobytes", [1, 100, 300])
@pytest.mark.slow
def test_a_full_disk_changes_nothing(shop, home, kilobytes):
    import resource

    shop.load(edition(0))
    done = subprocess.run(
        [sys.executable, "-B", "-m", "weighup", "import", shop.save(edition(1, 4 * COUNT)), "--replace"],
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (1000 * kilobytes,) * 2),
        capture_output=True,
        text=True,
    )
    assert (done.returncode, done.stderr.count("\n")) == (1, 1) and "Nothing was changed" in done.stderr
    assert stored_edition(home) == 0
    assert_in_step(home, 0)


def test_a_search_does_not_wait_for_a_writer_and_checks_its_hits_against_the_store(shop, home, tmp_path):
    shop.load("id,name,price\na,Kettle,5\nb,Kettle,6\nc,Kettle,7\n")
    shutil.copytree(home / "index", tmp_path / "old")
    shop.load("id,name,price\na,Kettle,4\nb,Kettle,60\n", "--replace")
    shutil.rmtree(home / "index")
    shutil.copytree(tmp_path / "old", home / "index")
    writers = [apsw.Connection(str(home / name)) for name in ("catalog.lock", "catalog.db")]
    for writer in writers:
        writer.execute("BEGIN IMMEDIATE")
    writers[1].execute("UPDATE variants SET price = 1")
    reply = shop.search("kettle", "--where", "price < 10")
    assert ([(hit["id"], hit["price"]) for hit in reply["results"]], shop.codes(reply)) == (
        [("a", "4.00")],
        ["index_behind"],
    )
    for writer in writers:
        writer.close()
    assert shop.search("kettle")["warnings"] == []


@pytest.mark.slow
def test_two_imports_at_once_both_arrive(stores, shop):
    names = [shop.save(edition(0).replace("\np", f"\n{name}"), f"{name}.csv") for name in "ab"]
    imports = [
        subprocess.Popen([sys.executable, "-m", "weighup", "import", name, "-o", f"{name}.txt"])
        for name in names
    ]
    while any(one.poll() is None for one in imports):
        assert shop.search("kettle")["total"] in (0, COUNT, 2 * COUNT)
    assert ([one.returncode for one in imports], shop.search("kettle")["total"]) == ([0, 0], 2 * COUNT)


@pytest.mark.parametrize("pattern", ["*", "meta.json", "*.term", "*.fast"])
@pytest.mark.parametrize("harm", [os.remove, lambda path: path.write_bytes(b"junk")])
def test_a_lost_or_damaged_index_is_rebuilt(shop, home, pattern, harm):
    shop.load("id,name\na,Kettle\n")
    for path in (home / "index").glob(pattern):
        harm(path)
    assert shop.ids("kettle") == ["a"]


def test_a_store_put_back_from_a_backup_gets_its_own_index(shop, home):
    shop.load("id,name\na,Kettle\n")
    backup = (home / "catalog.db").read_bytes()
    shop.load("id,name\na,Toaster\n")
    (home / "catalog.db").write_bytes(backup)
    shop.load("id,name\nx,Tent\ny,Stove\n", name="other.csv")
    assert (shop.ids("kettle"), shop.ids("toaster")) == (["a"], [])


def test_a_feed_can_be_deleted_and_the_index_rebuilt(stores, shop):
    shop.load("id,name\na,Kettle\n")
    shop.load("id,name\nb,Kettle\n", name="other.csv")
    assert [one["feed"] for one in shop.json("feeds", "--delete", "other")["feeds"]] == ["shop"]
    assert shop.search("kettle")["total"] == 1
    shop.json("feeds", "--reindex")
    assert shop.ids("kettle") == ["a"]


@pytest.mark.parametrize("command", [("search", "kettle"), ("import", "shop.csv"), ("show", "a")])
def test_a_newer_store_is_refused_and_left_as_it_is(shop, home, command):
    shop.load("id,name\na,Kettle\n")
    db = apsw.Connection(str(home / "catalog.db"))
    db.pragma("user_version", 99)
    db.close()
    before = (home / "catalog.db").read_bytes()
    assert "newer weighup" in shop.refusal(*command, status=1)
    assert (home / "catalog.db").read_bytes() == before


class TestExport:
    @pytest.fixture(autouse=True)
    def stored(self, shop, home, site, root):
        (home / "settings.toml").write_text("region = 'US'  # mine\n")
        site.pages["/a.csv?key=1"] = "id,name,price,status\n007,Tent ⛺,¥900,draft\ngone,Stove,1.234,active\n"
        shop.json("import", f"{site.url}/a.csv?key=1", "--currency", "JPY")
        shop.load("id,name\n007,Tent\n", "--feed", "a", "--replace")
        shop.load(
            "id,parent_id,name,size,price,sale price,sale end,cost,stock,weight,ean\n"
            "s,tee,Tee S,S,5,4,2090-01-01,2,3,100 g,012345678905\nm,tee,Tee M,M,6,,,2,0,120,\n"
        )
        shop.json(
            "offers",
            shop.save("shop,price,variant\nAcme,$5,a|b|c\n", "o.csv"),
            "--ship-to",
            "US-OR",
            "--offline",
        )

    @pytest.mark.parametrize("name", ["all.jsonl", "all.json", "all.jsonl.gz"])
    def test_importing_it_loses_nothing(self, shop, monkeypatch, tmp_path, name):
        def everything():
            return shop.run("export").stdout.splitlines()[1:], shop.json("history"), shop.search("", "--all")

        before = everything()
        assert {json.loads(line)["type"] for line in before[0]} == {
            "feed",
            "address",
            "product",
            "read",
            "file",
            "end",
        }
        assert shop.run("export", "-o", name).exit_code == 0
        monkeypatch.setenv("WEIGHUP_HOME", str(tmp_path / "new"))
        assert shop.json("import", name)["added"] == 3
        assert everything() == before
        assert shop.json("import", name)["unchanged"] == 3

    def test_one_cut_short_or_newer_restores_nothing(self, shop, monkeypatch, tmp_path):
        whole = shop.run("export").stdout
        monkeypatch.setenv("WEIGHUP_HOME", str(tmp_path / "new"))
        assert "cut short" in shop.refusal("import", shop.save(whole.rpartition('{"type":"end"')[0]))
        assert "newer weighup" in shop.refusal("import", shop.save(whole.replace('export":1', 'export":2')))
        assert shop.json("feeds")["feeds"] == []

    @pytest.mark.skipif(os.name == "nt", reason="no modes")
    def test_restored_settings_are_for_their_owner_alone(self, shop, home):
        whole = shop.run("export").stdout
        (home / "settings.toml").unlink()
        shop.load(whole)
        assert (home / "settings.toml").stat().st_mode & 0o077 == 0

    def test_it_overwrites_no_settings_and_no_server_can_send_one(self, shop, home, site):
        site.pages["/b"] = whole = shop.run("export").stdout
        (home / "settings.toml").write_text("region = 'DE'\n")
        assert "as a file" in shop.refusal("import", f"{site.url}/b")
        shop.load(whole)
        assert [(home / f"settings{kind}.toml").read_text()[10:12] for kind in ("", ".imported")] == [
            "DE",
            "US",
        ]


def test_an_open_catalog_follows_a_data_folder_that_is_made_anew(shop, home):
    shop.load("id,name\na,Kettle\n")
    with weighup.open_catalog(home) as catalog:
        assert catalog.search("kettle").total == 1
        shutil.rmtree(home)
        shop.load("id,name\nb,Tent\n")
        assert [hit.id for hit in catalog.search().results] == ["b"]


def test_an_import_whose_index_cannot_be_written_is_kept_and_says_so(shop, home):
    (home / "index").write_text("in the way")
    assert "index_behind" in shop.codes(shop.load("id,name\na,Kettle\n"))
    assert (shop.show("a")["name"], shop.codes(shop.search("kettle"))) == ("Kettle", ["index_behind"])
    (home / "index").unlink()
    assert shop.ids("kettle") == ["a"]
