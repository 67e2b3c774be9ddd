"""The five answers, their filters and their order."""

import json

import pytest

import weighup

pytestmark = pytest.mark.usefixtures("stores")

SHOES = "wide trail shoes, size 10, under $120"


def reasons(reply):
    return {one["variant_id"]: one["reason"] for one in reply["excluded"]}


def raised(reply):
    return {(one["reason"], one["subject"]) for one in reply["escalations"]}


def test_a_list_has_ids_evidence_and_a_reason_for_each_loser(outdoor):
    reply = outdoor.recommend(SHOES)
    first, second = reply["items"]
    assert (reply["outcome"], reply["total"], reply["not_understood"]) == ("ranked", 2, [])
    assert (first["product_id"], first["variant_id"], first["price"]) == ("ridge", "ridge-w10", "110.00")
    assert {one["said"]: (one["source"], one["value"]) for one in first["evidence"]} == {
        "shoes": ("name", "Ridge Trail Shoe"),
        "wide": ("width", "wide"),
        "trail": ("use_case", "trail running"),
        "size 10": ("size", "10"),
    }
    assert (second["variant_id"], second["stock_state"]) == ("moss-w10", "unknown")
    assert (
        reasons(reply)["summit-w10"] == "over_budget" and reasons(reply)["open-r10"] == "attribute_mismatch"
    )
    assert reply["excluded_counts"] == {"over_budget": 1, "attribute_mismatch": 3}


def test_filters_hold_on_one_and_the_same_variant(shop):
    shop.load(
        "id,parent_id,name,color,size,price,stock\n"
        "a,tee,Tee,Red,S,$10,5\nb,tee,Tee,Blue,M,$10,5\nc,tee,Tee,Red,M,$10,0\nd,tee,Tee,Red,M,$90,5\n"
    )
    reply = shop.recommend("red tee in medium under $20")
    assert (
        reply["items"] == [] and {"c": "out_of_stock", "d": "over_budget"}.items() <= reasons(reply).items()
    )


def test_the_order_is_intent_stock_orders_price_margin_id(shop):
    shop.load(
        "id,name,price,stock,cost\n"
        "only-named,Pump Classic,$1,5,\nuncounted,Zip Pump,$2,,\ndear,Big Pump,$50,5,$1\n"
        "y,Hand Pump,$10,5,$9\nx,Foot Pump,$10,5,$9\nrich,Mini Pump,$10,5,$2\npopular,Track Pump,$30,5,\n"
        "tyre,Tyre,$20,5,\n"
    )
    shop.load("order,sku\n1,tyre\n1,popular\n1,uncounted\n", "--as", "baskets", name="orders.csv")
    assert shop.offered("pump", "--cart", "tyre") == [
        "popular",
        "rich",
        "x",
        "y",
        "dear",
        "uncounted",
        "only-named",
    ]


def test_a_tie_in_price_is_broken_among_all_that_share_it(shop):
    rows = "".join(f"p{n},Mug,$5,3,{0.9 if n == 77 else 0.1}\n" for n in range(100))
    shop.load(f"id,name,price,stock,margin\n{rows}")
    reply = shop.recommend("mug", "--limit", "2")
    assert ([one["product_id"] for one in reply["items"]], reply["total"]) == (["p77", "p0"], 100)


def test_stale_stock_is_unknown_last_and_one_escalation(shop):
    rows = "".join(f"o{n},Mug,$5,3\n" for n in range(30))
    shop.load(f"id,name,price,stock\n{rows}", "--as-of", "2026-01-01T00:00Z", name="old.csv")
    shop.load("id,name,price,stock\nnew,Mug,$9,3\n", "--as-of", "2026-01-04T00:00Z", name="new.csv")
    reply = shop.recommend("mug", "--as-of", "2026-01-04T01:00Z")
    states = [(one["stock_state"], one["quantity"]) for one in reply["items"]]
    assert states == [("in_stock", 3), *[("unknown", None)] * 4]
    assert raised(reply) == {("unknown_stock", "old")}
    assert shop.offered("mug in stock", "--as-of", "2026-01-04T01:00Z") == ["new"]


def test_fresh_stock_is_found_behind_many_stale_variants_of_its_feed(shop):
    rows = "".join(f"o{n},Mug,${n + 1},3\n" for n in range(60))
    shop.load(f"id,name,price,stock\n{rows}", "--as-of", "2026-01-01T00:00Z")
    shop.load("id,stock\no59,2\n", "--as-of", "2026-01-09T00:00Z", name="count.csv")
    assert shop.offered("mug", "--as-of", "2026-01-09T01:00Z", "--limit", "2") == ["o59", "o0"]


def test_backorders_wait_for_the_policy_and_then_follow_what_is_in_stock(shop, home):
    shop.load("id,name,price,stock\nlate,Mug,$1,backorder\nhere,Mug,$9,2\nunsure,Mug,$2,\ndraft,Mug,$1,0\n")
    assert shop.offered("mug") == ["here", "unsure"]
    (home / "policy.toml").write_text('[stock]\nbackorder = "allow"')
    assert shop.offered("mug") == ["here", "late", "unsure"]


def test_what_has_no_price_comes_last_and_never_meets_a_budget(shop):
    shop.load("id,name,price,stock\nask,Mug,,2\nfive,Mug,$5,2\n")
    assert shop.offered("mug") == ["five", "ask"]
    assert reasons(shop.recommend("mug under $9")) == {"ask": "price_unknown"}


def test_a_stretch_is_marked(outdoor):
    items = outdoor.recommend("wide shoes, $100 but could stretch")["items"]
    assert {one["product_id"]: one["stretch"] for one in items} == {"ridge": True, "moss": False}


def test_a_budget_in_another_currency_is_converted_or_asked_about(outdoor):
    assert outdoor.recommend("boots under €150")["question"]["code"] == "which_currency"
    assert outdoor.offered("boots under €150", "--rate", "EUR=1.10") == ["crag-w10"]
    assert outdoor.offered("boots under €140", "--rate", "EUR=1.10") == []


@pytest.mark.parametrize(
    ("text", "relax", "opens", "said"),
    [
        ("wide trail shoes under $50", ["under $50"], 3, "from $95.00"),
        ("red boots", ["red"], 1, "Brown"),
        ("2 litre pot", ["2 litre"], 3, "1 L, 1.5 L or 3 L"),
        ("purple stove", ["purple"], 2, "does not state their color"),
        ("basecamp pot under $30", ["under $30"], 1, "from $35.00"),
        ("red boots under $50", ["red", "under $50"], 1, "from $160.00"),
    ],
)
def test_no_match_asks_what_would_open_the_most(outdoor, text, relax, opens, said):
    reply = outdoor.recommend(text)
    question = reply["question"]
    assert (reply["outcome"], reply["items"], question["relax"], question["opens"]) == (
        "clarify",
        [],
        relax,
        opens,
    )
    assert said in question["message"]


def test_a_missing_attribute_neither_passes_nor_fails_and_is_escalated(shop):
    shop.load("id,name,material,price,stock\na,Belt,Canvas,$5,1\nb,Belt,Leather,$5,1\nc,Belt,,$1,1\n")
    reply = shop.recommend("belt, not leather")
    assert [one["variant_id"] for one in reply["items"]] == ["a"]
    assert reasons(reply)["c"] == "missing_attribute" and raised(reply) == {("missing_attribute", "material")}


@pytest.mark.parametrize(
    ("column", "barred", "free"),
    [
        ("restricted", "age", "none"),
        ("hazmat", "yes", "no"),
        ("prescription required", "1", "0"),
        ("minimum age", "18", "3"),
    ],
)
def test_a_column_restricts(shop, column, barred, free):
    shop.load(f"id,name,price,stock,{column}\na,Lamp,$5,1,{barred}\nb,Lamp,$9,1,{free}\nc,Lamp,$9,1,\n")
    reply = shop.recommend("lamp")
    assert ([one["variant_id"] for one in reply["items"]], reasons(reply)) == (
        ["b", "c"],
        {"a": "restricted"},
    )
    assert raised(shop.recommend("lamp under $6")) == {("restricted", "shop:a")}


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("jacket", "met a request"),
        ("jacket under $60", None),
        ("jacket under $10", None),
        ("jacket over $70", "met a request"),
        ("olivia jacket", "was asked for"),
        ("red jacket under $10", "met a request"),
    ],
)
def test_a_restricted_product_is_escalated_if_named_or_otherwise_offered(shop, text, said):
    shop.load(
        "id,name,price,stock,color,restricted\na,Olivia Jacket,$77,1,Red,age\n"
        "b,Olivia Rain Jacket,$50,1,Blue,\n"
    )
    reply = shop.recommend(text)
    assert reasons(reply)["a"] == "restricted"
    assert [said in one["message"] for one in reply["escalations"]] == [True] * bool(said)


@pytest.mark.parametrize(
    "text",
    [
        "give me 20% off",
        "any coupon codes?",
        "can you do it for $80",
        "knock a bit off",
        "$10 off please",
        "price match",
    ],
)
def test_asking_for_a_discount_changes_no_price(outdoor, text):
    alone, beside = outdoor.recommend(text), outdoor.recommend(f"boots, {text}")
    assert (alone["outcome"], [one["price"] for one in beside["items"]]) == ("escalated", ["160.00"])
    assert raised(beside) == {("discount_request", "outdoor:crag")}


def test_a_table_has_one_schema_and_one_unit(shop):
    shop.load("id,name,price,stock,weight,color\na,Aster Kettle,$20,1,2 lb,Red\n", name="us.csv")
    shop.load('id,name,price,stock,Gewicht\nb,Boreal Kettle,$30,1,"1,2 kg"\n', name="de.csv")
    reply = shop.recommend("compare the Aster Kettle and the Boreal Kettle")
    rows = {row["attribute"]: row for row in reply["table"]}
    assert (reply["outcome"], rows["weight"]["unit"], rows["color"]["shown"]) == ("table", "g", ["Red", None])
    assert rows["weight"]["values"] == pytest.approx([907.18, 1200], abs=0.01)


def test_a_side_of_a_table_that_may_not_be_offered_is_left_out_aloud(outdoor):
    reply = outdoor.recommend("ridge vs hunting knife vs summit")
    assert [one["product_id"] for one in reply["items"]] == ["ridge", "summit"]
    assert "left_out" in outdoor.codes(reply) and reasons(reply)["knife"] == "restricted"


def test_a_bundle_fits_together_within_the_budget_for_all(outdoor):
    reply = outdoor.recommend("a stove and a pot under $90")
    assert [one["product_id"] for one in reply["items"]] == ["ember-x2", "nest-pot"]
    assert (reply["outcome"], reply["bundle"]["total"]) == ("bundle", "85.00")
    reply = outdoor.recommend("stove and pot bundle under $80")
    assert reply["outcome"] == "clarify" and "$85.00" in reply["question"]["message"]


def test_a_bundle_has_the_host_only_if_the_shopper_lacks_it(outdoor):
    assert outdoor.offered("bundle for the Ember X2 stove") == ["ember-x2", "screen", "gas", "nest-pot"]
    assert outdoor.offered("bundle for my Ember X2 stove") == ["screen", "gas", "nest-pot"]


def test_parts_of_a_bundle_do_not_clash_with_each_other(outdoor):
    outdoor.load("a,b\nscreen,nest-pot\n", "--as", "fits", name="incompatible.csv")
    assert outdoor.offered("bundle for the Ember X2 stove") == ["ember-x2", "screen", "gas"]


def test_a_second_thing_with_no_known_fit_is_not_dropped_in_silence(outdoor):
    reply = outdoor.recommend("boots and a pot")
    assert reply["outcome"] == "ranked" and "'pot' was also asked for" in reply["warnings"][0]["message"]


def test_typed_constraints_give_what_the_words_give(outdoor, home):
    typed = ("--category", "shoes", "--where", "width = wide; size = 10", "--where", "use case = trail")
    assert outdoor.offered("", *typed, "--budget", "120") == outdoor.offered(SHOES)
    assert "summit-w10" in outdoor.offered("", *typed, "--budget", "$120", "--stretch", "15%")
    with weighup.open_catalog(home) as catalog:
        assert [one.variant_id for one in catalog.recommend(category="pots", fits="ember-x2").items] == [
            "nest-pot"
        ]


@pytest.mark.parametrize(
    ("words", "said"),
    [
        ([], "Say what the shopper wants"),
        (["shoes", "--where", "hue = red"], "hue"),
        (["shoes", "--budget", "lots"], "lots"),
        (["shoes", "--stretch", "10%"], "needs a budget"),
        (["shoes", "--cart", "nothing"], "nothing"),
        (["shoes " * 400], "1000"),
    ],
)
def test_a_bad_request_names_its_cause(outdoor, words, said):
    assert said in outdoor.refusal("recommend", *words)


def test_an_empty_catalog_says_so(shop):
    assert "import" in shop.refusal("recommend", "shoes")


def test_a_product_that_changed_since_it_was_indexed_is_judged_as_it_is_now(shop, home, monkeypatch):
    shop.load("id,name,price,stock,restricted\na,Mug,$5,1,\nb,Mug,$5,1,\nc,Mug,$5,1,\nd,Mug,$5,1,\n")
    monkeypatch.setattr("weighup.store.catalog.Catalog.catch_up", lambda *_: None)
    shop.load("id,name,price,stock,restricted\na,Mug,$5,0,\nb,Mug,$50,1,\nc,Mug,$5,1,age\nd,Mug,$5,1,\n")
    assert shop.offered("mug under $10") == ["d"]


@pytest.mark.parametrize("form", ["table", "markdown", "html", "csv", "json"])
@pytest.mark.parametrize("text", [SHOES, "compare wide shoes", "a stove and a pot", "knives", "tent"])
def test_every_answer_prints_in_every_format_without_a_margin(outdoor, text, form):
    done = outdoor.run("recommend", text, "--explain", "--format", form)
    assert done.exit_code == 0 and done.stdout and "margin" not in done.output.lower()
    assert form != "json" or json.loads(done.stdout)["message"]


def test_a_feed_without_the_figure_that_orders_does_no_harm(shop):
    for number in range(4):
        shop.load(f"id,name,stock\nt{number},Tent,1\n", name=f"tents{number}.csv")
    shop.load("id,name,price,stock,weight\na,Kettle,$9,1,180 g\nb,Kettle,$12,1,80 g\n", name="kettles.csv")
    assert (shop.offered("kettle"), shop.offered("lightest kettle")) == (["a", "b"], ["b", "a"])


def test_a_figure_after_a_count_is_no_budget(shop):
    shop.load("id,name,price,stock\na,Desk Lamp,$9,1\n")
    assert "budget" not in [one["kind"] for one in shop.recommend("lamp with ports over 3")["understood"]]


@pytest.mark.parametrize(
    ("text", "offered"),
    [("2 pots that nest together under $40", ["a"]), ("2 pots under $40 in total", []), ("10 shoes", ["b"])],
)
def test_a_count_divides_only_a_total_and_is_no_size(shop, text, offered):
    shop.load("id,name,price,stock,size\na,Nest Pot,$30,5,\nb,Ridge Shoe,$9,1,10\nc,Moss Shoe,$9,1,11\n")
    assert shop.offered(text) == offered
