"""The rules of evidence, one by one, and then the seven scenarios that they exist for."""

from pathlib import Path

import pytest

HEADER = "shop,price,shipping,seller,grade,time,stock,variant"


def table(*rows, extra=""):
    return "\n".join([HEADER + extra, *rows])


def read(
    shop="A", price=100, at="09:00", grade="E1", stock="in stock", key="k", shipping=0, seller=None, more=""
):
    time = f"2026-12-01T{at}Z" if at else ""
    return (
        f"{shop},{price},{shipping},{shop if seller is None else seller},{grade},{time},{stock},{key}{more}"
    )


def twice(**cells):
    return read(**cells), read(**cells | {"at": "09:30"})


def unit(reader=None, shop="A", at="09:00", price=None, **more):
    found = {
        "sticker": 100,
        "currency": "USD",
        "shipping": 0,
        "stock_state": "in_stock",
        "evidence_grade": "E1",
    }
    found |= {"snapshot_ts": f"2026-12-01 {at} UTC"} | (price or {})
    return {
        "status": "ok",
        "retailer": shop,
        "reader": reader,
        "product_match": {"variant_key": "k"},
        "prices": [found],
    } | more


def test_two_fresh_reads_that_agree_make_a_winner_at_the_newer_price(offers):
    reply = offers(table(read(), read(price=105, at="09:30")))
    assert (reply.winner, reply.of("landed_cost"), reply["next_steps"]) == ("A", {"A": "105.00"}, [])
    assert all(check["passed"] for check in reply["self_check"])


@pytest.mark.parametrize(
    ("rows", "flag"),
    [
        ([read(at=None), read(at=None)], "no_timestamp"),
        ([read(at="05:00"), read(at="05:59")], "stale"),
        ([read(at="05:00"), read()], "single_read"),
        ([read(), read()], "single_read"),
        ([read(at="12:00"), read(at="13:00")], "future_timestamp"),
        ([read(), read(at="09:30", grade="E2")], "single_read"),
    ],
)
def test_1_a_price_is_only_as_good_as_its_time(offers, rows, flag):
    reply = offers(table(*rows))
    assert (reply.winner, flag in reply["leader"]["flags"], reply.codes("next_steps")) == (
        None,
        True,
        ["reread"],
    )
    assert {check["code"]: check["passed"] for check in reply["self_check"]}["two_reads"] is False


def test_2_stock_is_part_of_the_price(offers):
    rows = table(
        read(),
        read(at="09:30", stock="sold out"),
        read("B", 110, stock="Pre-order"),
        read("C", 120, stock="only 2 left"),
    )
    assert offers(rows).reasons == {"A": "out_of_stock", "B": "preorder"}
    assert list(offers(rows, "--allow", "preorder").of("rank")) == ["B", "C"]


def test_3_a_sticker_alone_neither_leads_nor_wins(offers, run_offers):
    assert list(offers(table(*twice(price=10, shipping=""), read("B", 500))).of("rank")) == ["B", "A"]
    alone = table(*twice(shipping=""))
    assert (offers(alone).winner, offers(alone).codes("next_steps")) == (None, ["give_shipping"])
    assert "⚠ sticker only — actual landed cost may be higher" in run_offers(alone).stdout


def test_4_only_a_cart_test_makes_a_coupon_count(offers):
    tested = [{"code": "X", "applied": True, "savings": 15}, {"code": "Y", "applied": False, "savings": 50}]
    reply = offers([unit(price={"coupon_applied": 40}), unit(shop="B", coupon_attempts=tested)])
    assert reply.of("landed_cost") == {"B": "85.00", "A": "100.00"}
    assert [one["status"] for one in reply["coupons"]] == ["cart-tested", "failed", "unverified"]


def test_5_a_domain_is_no_proof_of_the_seller(offers):
    rows = [
        read("Amazon", seller="Amazon.com", more=","),
        read("Best Buy", seller="", more=",L1"),
        read("C", 1, more=",L5"),
    ]
    reply = offers(table(*rows, extra=",tier"))
    assert (reply.of("seller_tier"), reply.reasons) == (
        {"Amazon": "L1", "Best Buy": "L3"},
        {"C": "seller_trust"},
    )
    assert "untrusted_seller" in offers(table(*rows, extra=",tier"), "--allow", "l5").codes("risks")


def test_5_the_seller_cutoffs_can_be_moved(offers):
    content = table(read(seller="S", more=",4.6/5,120"), extra=",rating,ratings")
    assert offers(content, "--min-rating", "90").reasons == {"A": "seller_trust"}
    assert offers(content, "--min-rating", "90", "--min-ratings-count", "100").reasons == {}


def test_5b_grade_gates_before_the_seller_and_no_domain_lifts_it(offers):
    reply = offers(table(*twice(grade="E2"), read("B", grade="E3"), read("Slickdeals", 5), read("C", 200)))
    assert reply.reasons == dict.fromkeys(("A", "B", "Slickdeals"), "lead_only")
    assert offers([unit(price={"evidence_grade": None})]).reasons == {"A": "lead_only"}


@pytest.mark.parametrize(
    ("readers", "winner"), [((None, None), None), (("x", "X"), None), (("x", None), None), (("x", "y"), "A")]
)
def test_an_agent_cannot_confirm_itself(offers, readers, winner):
    reply = offers([unit(readers[0]), unit(readers[1], at="09:30")])
    assert (reply.winner, reply["leader"]["origin"]) == (winner, "reported")


def test_6_no_history_is_said_not_hidden(offers):
    for place, link in (("US-OR", "camelcamelcamel.com"), ("CN", "慢慢买")):
        reply = offers(table(read()), to=place)
        assert reply["history"] is None
        assert "historical data unavailable, only live price shown" in reply["warnings"][0]["message"]
        assert link in reply["warnings"][0]["message"]


def test_7_disagreement_is_surfaced_and_other_variants_are_none(offers):
    reply = offers(
        table(*twice(), read(price=80, grade="E2"), read(price=120, seller="S"), read(price=50, key="other")),
        "--variant",
        "k",
    )
    assert sorted(one["cause"] for one in reply["disagreements"]) == ["different seller", "stale/aggregated"]
    assert (reply.winner, reply["winner"]["landed_cost"]) == ("A", "100.00")


def test_8_risks_say_truthfully_what_was_searched(offers):
    def opening(**more):
        return offers([unit(**more)])["risks"][0]["message"]

    assert opening().startswith("Nothing was searched")
    assert "none found, not proof of safety" in opening(reverse_search={"findings": []})
    assert "fakes reported" in opening(reverse_search={"findings": ["fakes reported"]})


def test_9_failures_and_untried_channels_are_gaps(offers):
    reply = offers(
        [
            unit(shop="Amazon"),
            {"status": "failed", "retailer": "Costco", "prices": []},
            unit(shop="Z", price={"sticker": 0}),
        ]
    )
    gaps = {one["retailer"] or one["channel"]: one["reason"] for one in reply["coverage_gaps"]}
    assert (gaps["Costco"], gaps["Z"], gaps["warehouse"], gaps["brand-direct"]) == (
        "failed",
        "empty",
        "tool-outage",
        "not-attempted",
    )
    assert "mass-market" not in gaps


def test_10_an_affiliate_claim_moves_no_rank(offers):
    rows = [read(price=105, more=",20%,Karma"), read("B", more=",,"), read("C", 101, more=",2%,my card")]
    reply = offers(table(*rows, extra=",cashback,cashback via"))
    assert reply.of("landed_cost") == {"C": "98.98", "B": "100.00", "A": "105.00"}
    assert "affiliate_claim" in reply.codes("risks")


def test_a_deadline_sets_the_late_aside_and_bars_the_undated(offers):
    def reply(arrives):
        return offers(
            table(*twice(more=f",{arrives}"), read("B", 90, more=",5-7 business days"), extra=",delivery"),
            "--need-by",
            "Friday",
        )

    assert (reply("Dec 4").winner, reply("Dec 4").reasons) == ("A", {"B": "too_late"})
    assert (reply("").winner, reply("").codes("next_steps")) == (None, ["give_detail"])


def test_the_buyers_terms_gate_only_what_is_known_to_miss_them(offers):
    rows = [
        read(more=",90 days,30,"),
        read("B", more=",1 year,14 days,"),
        read("C", more=",,,"),
        read("D", more=",,,88VIP"),
    ]
    content = table(*rows, extra=",warranty,returns,member price")
    reply = offers(content, "--min-warranty", "12", "--min-returns", "30 days", "--budget", "90")
    assert reply.reasons == {"A": "terms", "B": "terms", "D": "membership"}
    assert "over_budget" in reply.codes("warnings")
    assert offers(content, "--member", "88vip").reasons == {}


def test_gates_apply_in_order(offers):
    content = table(
        read(),
        read("B", key="x||||used", grade="E3"),
        read("C", key="k||||used", grade="E3"),
        read("D", grade="E3", stock="no"),
    )
    assert offers(content, "--variant", "k").reasons == {
        "B": "other_variant",
        "C": "condition",
        "D": "lead_only",
    }


def test_scenario_a_cheap_snippet_does_not_rank(offers):
    reply = offers(table(*twice(shop="Best Buy", price=328), read("Deals", 199, grade="E3")), to="NY 10001")
    assert (list(reply.of("rank")), reply.codes("next_steps")) == (["Best Buy"], ["read_lead"])


def test_scenario_reads_far_apart_force_a_third_and_grey_market_is_flagged(offers):
    rows = [
        read(price=750, more=",yes"),
        read(price=650, at="09:20", more=",yes"),
        read("Grey", 500, seller="S", more=",no"),
    ]
    reply = offers(table(*rows, extra=",authorized"), "--authorised-only")
    assert (reply.winner, reply.codes("next_steps"), reply.reasons) == (
        None,
        ["reread"],
        {"Grey": "unauthorised"},
    )
    assert "grey_market" in reply.codes("risks")
    assert (
        offers(
            table(*rows, read(price=650, at="09:40", more=",yes"), extra=",authorized"), "--authorised-only"
        ).winner
        == "A"
    )


def test_scenario_a_cheaper_ordinary_shop_loses_to_the_flagship_store(offers):
    rows = [
        *twice(shop="天猫", price="99元", seller="Anker官方旗舰店"),
        *twice(shop="淘宝", price="69元", seller="数码小铺"),
    ]
    reply = offers(table(*rows), "--authorised-only", "--budget", "100", to="CN")
    assert (reply.winner, reply.reasons) == ("天猫", {"淘宝": "unauthorised"})


def test_scenario_a_keyboard_from_china_has_a_cited_duty_line(offers):
    reply = offers("shop,price,shipping,from\nFar,$62,free,China\nNear,$89,free,\n", "--category", "keyboard")
    assert reply.of("landed_cost") == {"Far": "69.75", "Near": "89.00"}
    assert {cite["table"] for cite in reply.line("duty")["citations"] if cite["source_url"]} == {
        "tariff",
        "country_duty",
        "customs",
    }


def test_scenario_whether_to_wait_needs_history(offers):
    Path("thin.csv").write_text("date,price\n2026-11-01,1500\n")
    assert offers(table(read(price=1800)))["history"] is None
    history = offers(table(read(price=1800)), "--history", "thin.csv")["history"]
    assert (history["verdict"], history["confidence"]) == ("wait", "low")


def test_scenario_stacking_stays_unverified_and_a_filler_must_pay(offers):
    def reply(price, tested=""):
        return offers(
            f"shop,price,shipping,coupon,coupon verified\nA,{price},0,$15 off $75 + 10% student,{tested}\n"
        )

    assert (reply(80).of("landed_cost"), reply(80, "yes").of("landed_cost")) == (
        {"A": "80.00"},
        {"A": "58.50"},
    )
    assert (
        "adding $5 more to the cart should lower the total by $10" in reply(70)["next_steps"][-1]["message"]
    )
    assert "add_filler" not in reply(55).codes("next_steps")
    alone = [{"code": "X", "applied": True, "savings": 15}, {"code": "Y", "applied": True, "savings": "10%"}]
    assert offers([unit(coupon_attempts=alone)]).of("landed_cost") == {"A": "85.00"}


def test_scenario_a_mention_of_honey_warns_unless_it_is_the_product(offers):
    noted = table(read(more=",Honey says it is cheaper"), extra=",notes")
    assert "honey" in offers(table(read()), "--account", "honey").codes("warnings")
    assert "honey" in offers(noted).codes("warnings")
    assert "honey" not in offers(noted, "--product", "Manuka honey").codes("warnings")
