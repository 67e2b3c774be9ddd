"""Five whole jobs, each done as its guide tells it."""

import os
import subprocess
import sys
import sysconfig
from datetime import datetime
from pathlib import Path

import openpyxl
import pytest
from manual import MONDAY, assert_shown, blocks_in, lines_in, run


@pytest.fixture(autouse=True)
def examples():
    run("weighup examples")
    for path in Path("examples").rglob("*"):
        os.utime(path, (datetime.fromisoformat(MONDAY).timestamp(),) * 2)


def follow(guide, before=lambda line: None):
    """What its last step printed."""
    printed, compared = "", 0
    for language, text in blocks_in(f"docs/guides/{guide}.md"):
        if language == "text":
            assert_shown(text, printed)
            compared += 1
        elif language == "python":
            printed = python(text)
        for line in lines_in(text) if language == "sh" else ():
            before(line)
            printed = run(line)
    assert compared
    return printed


def python(script):
    # The SDK hands a server few variables, of which HOME keeps it out of the real data folder.
    path = os.pathsep.join([sysconfig.get_path("scripts"), os.environ["PATH"]])
    env = os.environ | {"PATH": path, "HOME": str(Path.cwd())}
    done = subprocess.run([sys.executable, "-c", script], env=env, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return done.stdout


def test_from_three_pages_to_the_cheapest_offer_by_wednesday(shop):
    follow("pages")
    reads = [f"shop=Corner Audio,price=$239,shipping=free,time={time}" for time in ("9:30", "9:55")]
    reply = shop.json(
        "offers", "--offer", reads[0], "--offer", reads[1], "--ship-to", "US-NJ", "--as-of", MONDAY
    )
    assert (reply["winner"]["retailer"], reply["winner"]["landed_cost"]) == ("Corner Audio", "254.83")


def test_in_germany_and_in_china():
    follow("abroad")


def test_from_an_export_to_an_empty_review_queue():
    follow("merchant")


def test_the_same_with_a_real_export(corpus, shop, home):
    shop.load(corpus / "catalogs/shopify-csv/bicycles.csv", "--currency", "USD")
    shop.json("policy", "init")
    policy = (home / "policy.toml").read_text(encoding="utf-8")
    (home / "policy.toml").write_text(f'{policy}\n[restricted.other]\nwords = ["lock"]\n', encoding="utf-8")
    assert shop.json("policy", "test")["failed"] == 0
    helmets = shop.recommend("a helmet under $80")["items"]
    assert helmets and all("Helmet" in one["name"] and float(one["price"]) <= 80 for one in helmets)
    assert not any("Lock" in one["name"] for one in shop.recommend("a lock")["items"])
    shop.recommend("can I have 10% off a saddle")
    assert {"restricted", "discount_request"} <= {one["reason"] for one in shop.json("review")["items"]}
    shop.json("review", "--resolve", "all")
    assert shop.json("review")["open"] == 0


def test_a_criterion_is_added_the_workbook_edited_and_a_choice_recorded_in_russian():
    def score_security(line):
        if "--choose" in line:
            book = openpyxl.load_workbook(path := "03-prototyping/comparison-table.xlsx")
            rows = book["Детализация"].iter_rows()
            next(row for row in rows if (row[0].value, row[1].value) == ("Киоск", "Безопасность"))[
                3
            ].value = 5
            book.save(path)

    assert "3,56" in follow("prototypes", score_security)  # the kiosk's 3.16, and 20% of two points more
    assert "QR-меню" in Path("logs/log.md").read_text(encoding="utf-8")


def test_an_agent_gets_a_confirmed_winner():
    assert follow("agent").splitlines()[-1] == "Loud & Clear"
