"""Past prices from a file, from an agent, and from the user's own reads in state.db."""

import json
import sqlite3
from contextlib import closing
from datetime import UTC, datetime, timedelta
from pathlib import Path

import pytest

pytestmark = pytest.mark.usefixtures("stores")

PAST = "date,price\n2026-02-01,80\n2026-06-01,110\n2026-09-20,100\n2026-10-20,120\n2026-11-20,110\n"
# The store drops expired reads by the real clock.
TODAY = datetime.now(UTC)


def day(ago):
    return (TODAY - timedelta(days=ago)).isoformat(timespec="seconds")


def offer(price, at="", key="k"):
    return f"shop,price,shipping,variant,time\nA,{price},0,{key},{at}\n"


@pytest.mark.parametrize(
    ("price", "verdict", "position"),
    [
        (79, "buy", "NEW LOW"),
        (80, "buy", "at the 365-day low"),
        (100, "buy", "at the 90-day low"),
        (105, "fair", "$5 above the 90-day low"),  # but over 25% above the year's
        (110, "fair", "$10 above"),
        (111, "wait", "$11 above"),
    ],
)
def test_the_verdict_states_its_rule(offers, price, verdict, position):
    Path("past.csv").write_text(PAST)
    history = offers(offer(price), "--history", "past.csv", "--no-save")["history"]
    assert (history["verdict"], history["90d_low"], history["365d_low"], history["confidence"]) == (
        verdict,
        "100.00",
        "80.00",
        "medium",
    )
    assert position in history["now_vs_low"]
    assert "90-day low" in history["rule"]


def test_suspect_old_and_future_readings_are_left_out_but_a_real_sale_is_not(offers):
    Path("past.csv").write_text(
        PAST + "2026-10-01,9.99\n2026-10-02,0\n2026-10-03,999\n2026-11-27,55\n2024-01-01,50\n2027-01-01,50\n"
    )
    history = offers(offer(100), "--history", "past.csv")["history"]
    assert (history["365d_low"], [one["price"] for one in history["suspect"]]) == (
        "55.00",
        ["9.99", "0.00", "999.00"],
    )


def test_a_german_history_file(offers):
    Path("past.csv").write_text("Datum;Preis\n01.10.2026;1.049,00\n15.11.2026;1.099,00\n")
    history = offers(offer("1100"), "--history", "past.csv", to="DE")["history"]
    assert (history["90d_low"], history["low_date"]) == ("1049.00", "2026-10-01")


def test_lows_that_an_agent_reports_count_at_low_confidence(offers):
    unit = {
        "retailer": "A",
        "prices": [{"sticker": 50, "evidence_grade": "E1"}],
        "history": {"90d_low": 40, "365d_low": 4},
    }
    history = offers([unit])["history"]
    assert (history["365d_low"], history["verdict"], history["confidence"]) == ("40.00", "wait", "low")


def test_earlier_reads_become_history_for_that_variant_only(offers):
    assert offers(offer(90, day(30)), at=day(30))["history"] is None
    offers(offer(70, day(20), key="other"), at=day(20))
    offers(offer(60, day(10)), "--no-save", at=day(10))
    assert offers(offer(95, day(0)), at=day(0))["history"]["90d_low"] == "90.00"


def test_running_one_file_again_makes_up_no_history(offers):
    for content in (offer(90), offer(90, day(9), key="timed")):
        assert [offers(content, at=day(ago))["history"] for ago in (9, 5, 0)] == [None] * 3


def test_what_is_kept_can_be_listed_and_deleted_and_expires(offers, weighup):
    def kept(*options):
        return json.loads(weighup("history", *options, "--format", "json").stdout)["reads"]

    for key in ("a", "b", "c"):
        offers(offer("19.99", day(1), key), at=day(0))
    assert [(one["price"], one["source"]) for one in kept("a")] == [("19.99", "typed")]
    assert kept("--as-of", day(-800)) == []
    assert weighup("history", "--delete").exit_code == 2
    assert weighup("history", "a", "--delete").stdout == "Deleted 1 read.\n"
    assert [one["variant"] for one in kept()] == ["b", "c"]
    weighup("history", "--delete", "--all")
    assert kept() == []


@pytest.mark.only_on("embedded")
def test_a_newer_store_is_left_alone(offers, weighup, home):
    with closing(sqlite3.connect(home / "state.db")) as db:
        db.execute("PRAGMA user_version = 99")
    before = (home / "state.db").read_bytes()
    assert "history_not_kept" in offers(offer(90)).codes("warnings")
    done = weighup("history")
    assert (done.exit_code, "newer weighup" in done.stderr, (home / "state.db").read_bytes()) == (
        1,
        True,
        before,
    )


@pytest.mark.only_on("embedded")
def test_a_damaged_store_costs_only_the_history(offers, home):
    (home / "state.db").write_bytes(b"not a database" * 100)
    reply = offers(offer(90))
    assert (reply["leader"]["landed_cost"], "history_not_kept" in reply.codes("warnings")) == ("90.00", True)


@pytest.mark.parametrize(("price", "verdict"), [(105, "buy"), (106, "fair")])
def test_up_to_5_percent_above_the_low_is_a_buy(offers, price, verdict):
    Path("past.csv").write_text("date,price\n2026-11-01,100\n")
    assert offers(offer(price), "--history", "past.csv", "--no-save")["history"]["verdict"] == verdict


def test_a_price_seen_before_is_no_new_low(offers):
    histories = [
        offers(offer(price), at=day(ago))["history"] for price, ago in ((150, 60), (140, 30), (140, 0))
    ]
    assert [history["new_low"] for history in histories[1:]] == [True, False]


def test_a_history_file_that_is_of_no_use_says_why(offers):
    Path("past.csv").write_text("date,price\n2024-11-01,100\n")
    assert "history_unused" in offers(offer(100), "--history", "past.csv").codes("warnings")


def test_a_tracker_s_lows_still_count_beside_an_earlier_read(offers):
    def unit(at):
        read = {"sticker": 600, "evidence_grade": "E1", "snapshot_ts": at}
        about = {"product_match": {"variant_key": "a|b|||new"}, "history": {"90d_low": 450, "365d_low": 430}}
        return [{"retailer": "A", "reader": "me", "prices": [read], **about}]

    offers(unit(day(3)), at=day(3))
    history = offers(unit(day(0)), at=day(0))["history"]
    assert (history["reads"], history["90d_low"], history["365d_low"], history["verdict"]) == (
        1,
        "450.00",
        "430.00",
        "wait",
    )


def test_what_an_agent_browsed_is_logged_without_its_prices(offers, root, home):
    log, evidence = (
        home / "metrics/live-runs.jsonl",
        json.loads((root / "examples/evidence.json").read_bytes()),
    )
    offers(evidence, "--no-save")
    offers("shop,price\nA,$1\n")
    assert not log.exists()
    offers(evidence)
    outcomes = {one["source"]: one["outcome"] for one in map(json.loads, log.read_text().splitlines())}
    assert outcomes.items() >= {
        ("sounddepot", "dead"),
        ("loudclear", "coupon_fake"),
        ("warehouse", "coverage_gap"),
    }
    first = log.read_text()
    offers(evidence)
    assert "269" not in first and log.read_text() == first
