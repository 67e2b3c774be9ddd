"""Programs that were written against a release keep working, and what it stored opens whole."""

import json
import shutil
from importlib.metadata import version
from pathlib import Path

import kept_stores
import promises
import pytest
from served import Server

KEPT = sorted(kept_stores.FOLDER.glob("*.zip"))


def test_nothing_that_was_promised_has_gone_or_changed():
    assert sorted(promises.recorded() - promises.made()) == []


def test_all_that_is_public_is_on_record():
    assert sorted(promises.made() - promises.recorded()) == [], "If it is meant, run tests/promises.py"


def test_a_store_of_this_version_is_kept():
    assert version("weighup") in [one.stem for one in KEPT]


def as_far_as(old, new):
    """`new`, without the fields that have been added since. Sentences may be reworded."""
    if isinstance(old, dict) and isinstance(new, dict):
        return {
            key: old[key] if key == "message" else as_far_as(old[key], new[key]) for key in old if key in new
        }
    if isinstance(old, list) and isinstance(new, list) and len(old) == len(new):
        return [*map(as_far_as, old, new)]
    return new


@pytest.fixture(params=KEPT, ids=lambda path: path.stem)
def expected(request, monkeypatch):
    shutil.unpack_archive(request.param)
    monkeypatch.setenv("WEIGHUP_HOME", "home")
    return json.loads(Path("expected.json").read_text(encoding="utf-8"))


def assert_whole(replies):
    for line, old in replies.items():
        assert as_far_as(old, kept_stores.reply(line)) == old, line


@pytest.mark.parametrize("has_index", [True, False])
def test_a_kept_store_opens_whole(expected, has_index):
    if not has_index:
        shutil.rmtree("home/index")
    assert_whole(expected["replies"])


@pytest.mark.slow
def test_its_token_still_opens_the_server(expected, home):
    server = Server(home / "server")
    server.home, server.tokens = home, {"shopper": expected["secret"]}
    with server.serving():
        assert [server.get("/products/ridge", role).status_code for role in ("shopper", None)] == [200, 401]


def test_its_export_is_taken_back(expected, monkeypatch):
    monkeypatch.setenv("WEIGHUP_HOME", "other")
    kept_stores.reply("weighup import export.jsonl")
    wanted = ("show", "search", "history", "review", "recommend")
    assert_whole({line: old for line, old in expected["replies"].items() if line.split()[1] in wanted})
