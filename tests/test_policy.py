"""The merchant's policy, its test, and the review queue."""

import json
import tomllib
from concurrent.futures import ThreadPoolExecutor

import pytest

import weighup


@pytest.fixture
def policy(home):
    return (home / "policy.toml").write_text


def test_replies_warn_until_something_is_restricted(shop, policy):
    shop.load("id,name,category,price,stock\na,Mug,Mugs,$5,1\nb,Merlot,Drinks > Wine,$9,1\n")
    assert shop.codes(shop.recommend("mug")) == ["nothing_restricted"]
    policy('[restricted.age]\ncategories = ["Whine"]')
    assert shop.codes(shop.recommend("mug")) == ["policy_unmatched"]
    for text in ('[restricted.age]\ncategories = ["wines"]', "nothing_restricted = true"):
        policy(text)
        assert shop.codes(shop.recommend("mug")) == []


@pytest.mark.parametrize(
    "rule",
    [
        'categories = "drinks"',
        'categories = ["Drinks > Wine"]',
        'tags = ["18+"]',
        'brands = ["vino"]',
        'words = ["merlot"]',
        "ids = [7]",
        'ids = ["shop:7"]',
    ],
)
def test_each_way_to_restrict(shop, policy, rule):
    shop.load(
        "id,name,brand,category,tags,price,stock\n6,Grape Bottle,Juicy,Juice,,$5,1\n"
        "7,Merlot Bottle,Vino,Drinks > Wine,18+,$9,1\n"
    )
    policy(f"[restricted.age]\n{rule}")
    reply = shop.recommend("bottle")
    assert ([one["product_id"] for one in reply["items"]], reply["excluded_counts"]) == (
        ["6"],
        {"restricted": 1},
    )
    assert shop.recommend("merlot")["outcome"] == "escalated"


def test_tags_categories_and_synonyms_make_an_attribute(shop, policy):
    shop.load(
        "id,name,category,tags,price,stock\na,Scree Shoe,Shoes,TR,$5,1\nb,Fell Shoe,Shoes > Off Road,,$6,1\n"
        "c,Trail Running Shoe,Shoes,,$1,1\nd,Court Shoe,Shoes,,$2,1\n"
    )
    policy(
        '[attributes."use case"."trail running"]\ntags = ["tr"]\ncategories = ["Off Road"]\n'
        'synonyms = ["fell running"]\n'
        '[synonyms]\nshoes = ["kicks"]'
    )
    assert shop.offered("trail running shoes") == shop.offered("kicks for fell running") == ["a", "b"]
    assert shop.offered("shoes", "--where", "use case = trail running") == ["a", "b"]
    assert shop.offered("shoes, not for trail running") == ["d"]


def test_a_promotion_shows_only_when_its_rule_says_yes_and_changes_no_price(outdoor, policy):
    policy(
        '[[promotions]]\nname = "socks"\ntext = "Free socks"\nstarts = 2020-03-01\nends = 2020-03-31\n'
        'categories = ["Shoes"]\nwhere = ["price >= 100", "waterproof"]\n'
        '[[promotions]]\nname = "broken"\ntext = "Never"\nwhere = ["no such thing > 1"]'
    )

    def shown(day):
        items = outdoor.recommend("footwear", "--as-of", day, "--limit", "9")["items"]
        return {
            one["price"]: [own["text"] for own in one["promotions"]] for one in items if one["promotions"]
        }

    assert shown("2020-03-31T23:00Z") == {"110.00": ["Free socks"], "135.00": ["Free socks"]}
    assert shown("2020-04-01") == shown("2020-02-29") == {}


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ('[[promotions]]\nname = "a"\ntext = "b"\ncode = "SAVE10"', "No policy sets a price"),
        ('[[promotions]]\nname = "a"\ntext = "b"\npercent_off = 10', "No policy sets a price"),
        ("[signals.set_price]\nuse = true", "No policy sets a price"),
        ("allow_discounts = true", "No policy sets a price"),
        ("[signals.restricted]\nuse = false", "cannot be turned off"),
        ('[restricted.age]\ncategory = ["Knives"]', "restricted.age.category"),
        ('[stock]\nbackorder = "sometimes"', "stock.backorder"),
        ("[restricted", "policy.toml"),
    ],
)
def test_a_policy_that_is_wrong_stops_the_answer(outdoor, policy, text, said):
    policy(text)
    assert said in outdoor.refusal("recommend", "shoes")


def test_a_policy_that_was_named_must_exist(outdoor):
    assert "absent.toml" in outdoor.refusal("recommend", "shoes", "--policy", "absent.toml")


def test_margin_and_orders_can_be_turned_off(shop, policy):
    shop.load("id,name,price,stock,margin\na,Mug,$5,1,10%\nb,Mug,$5,1,60%\nc,Mug,$9,1,\nd,Tea,$1,1,\n")
    shop.load("c,d\n", "--as", "baskets", name="orders.csv")
    assert shop.offered("mug", "--cart", "d") == ["c", "b", "a"]
    policy("[signals.margin]\nuse = false\n[signals.bought_together]\nuse = false")
    assert shop.offered("mug", "--cart", "d") == ["a", "b", "c"]


def test_init_proposes_from_the_catalog_and_keeps_what_was_there(shop, home):
    shop.load(
        "id,name,category,tags,price,stock\na,Merlot,Red Wine,,$9,1\nb,Goblet,Wine Glasses,,$5,1\n"
        'c,Boot,Boots,"Hiking ""pro""\\",$5,1\n'
    )
    shop.json("policy", "init")
    text = (home / "policy.toml").read_text(encoding="utf-8")
    written = tomllib.loads(text)
    assert written["restricted"]["age"] == {"categories": ["Red Wine"]}
    assert written["attributes"]["use case"]["hiking"]["tags"] == ['Hiking "pro"\\']
    assert written["signals"]["margin"]["owner"] == "Finance" and text.count("#") > 30
    assert shop.recommend("merlot")["outcome"] == "escalated" and shop.offered("trekking boots") == ["c"]
    assert "--overwrite" in shop.refusal("policy", "init", status=3)
    assert shop.json("policy", "init", "--overwrite")["backup"].endswith("policy.toml.1.bak")


def test_the_five_cases_and_the_merchants_own_pass_and_leave_no_escalation(outdoor, root):
    reply = outdoor.json("policy", "test", "--policy", root / "examples/policy.toml")
    assert (reply["passed"], reply["failed"], reply["skipped"]) == (8, 0, 0)
    assert outdoor.json("review")["items"] == []


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ('[[cases]]\nrequest = "boots"\nexcludes = ["crag"]', "crag was listed"),
        ('[[cases]]\nrequest = "boots"\nexcludes = ["crga"]', "not in the catalog"),
        ('[[cases]]\nrequest = "shoes"\nfirst = "summit"', "summit was not first"),
        ('[[cases]]\nrequest = "tent"', "Nothing was recommended"),
        ('[restricted.age]\ntags = ["Knifes and forks"]', "matches no product"),
        ('[[promotions]]\nname = "a"\ntext = "b"\nwhere = "hue = red"', "never shows"),
    ],
)
def test_a_failing_case_fails_the_run(outdoor, policy, text, said):
    policy(text)
    done = outdoor.run("policy", "test", "--format", "json")
    [failed] = [one for one in json.loads(done.stdout)["cases"] if one["status"] == "failed"]
    assert done.exit_code == 1 and said in failed["message"]


def test_the_standard_cases_catch_a_broken_filter(outdoor, monkeypatch):
    monkeypatch.setattr("weighup.rules.recommend.stock.Stocktake.is_stale", lambda *_: False)
    done = outdoor.run("policy", "test")
    assert done.exit_code == 1 and "grown too old" in " ".join(done.stdout.split())


def test_the_attributes_that_cost_the_most_answers_come_first(shop):
    rows = "".join(f"p{n},Belt,Belts,$5,1,{'Red' * (n > 3)},{'Canvas' * (n > 0)}\n" for n in range(10))
    shop.load(f"id,name,category,price,stock,color,material\n{rows}")
    for _ in range(3):
        shop.recommend("canvas belt")
    missing = shop.json("policy", "test")["missing_attributes"]
    assert [(one["attribute"], one["products"]) for one in missing] == [("material", 1), ("color", 4)]
    assert missing[0]["requests"] >= 3


def test_the_queue_has_no_duplicates_and_records_who_and_when(outdoor):
    for text in ("knife", "hunting knife", "green shoes"):
        outdoor.recommend(text)
    listed = [
        (one["id"], one["reason"], one["times"], one["request"]) for one in outdoor.json("review")["items"]
    ]
    assert listed == [("1", "restricted", 2, "hunting knife"), ("2", "unknown_stock", 1, "green shoes")]
    reply = outdoor.json(
        "review", "--resolve", "1", "--by", "legal", "--note", "ID checked", "--as-of", "2030-01-02"
    )
    [done] = reply["resolved"]
    assert (reply["open"], done["resolved_by"], done["resolved_at"]) == (
        1,
        "legal",
        "2030-01-02T00:00:00+00:00",
    )
    assert "by legal" in outdoor.refusal("review", "--resolve", "2,1")
    assert "no escalation 9" in outdoor.refusal("review", "--resolve", "2,9")
    outdoor.recommend("knife")
    assert [one["id"] for one in outdoor.json("review", "--all")["items"]] == ["2", "3", "1"]
    assert outdoor.json("review", "--resolve", "all", "--reason", "restricted")["resolved"][0]["id"] == "3"
    assert "2. The stock of Moss Shoe" in outdoor.run("review").stdout


def test_requests_at_once_raise_one_escalation(outdoor, home):
    def ask(_):
        with weighup.open_catalog(home) as catalog:
            return catalog.recommend("knife").warnings

    with ThreadPoolExecutor(4) as pool:
        assert not any(pool.map(ask, range(12)))
    assert [one["times"] for one in outdoor.json("review")["items"]] == [12]


def test_a_queue_that_cannot_be_written_does_not_cost_the_answer(outdoor, home):
    (home / "state.db").write_text("not a database" * 100)
    reply = outdoor.recommend("green shoes")
    assert reply["items"] and outdoor.codes(reply) == ["not_queued"]


@pytest.mark.parametrize(
    ("age", "is_offered"),
    [("3 years", True), ("18 months", True), ("6+", True), ("Ages 18 and up", False), ("over 21", False)],
)
def test_a_minimum_age_restricts_only_if_it_is_an_adult_s(shop, age, is_offered):
    shop.load(f"id,name,price,stock,minimum age\na,Jigsaw Puzzle,$5,1,{age}\n")
    assert shop.recommend("puzzle")["outcome"] == ("ranked" if is_offered else "escalated")


@pytest.mark.parametrize(
    "column",
    ["Net margin", "Gross profit", "Margin amount", "Cost of goods", "Meta: _wc_cog_cost", "GP%", "Landed"],
)
def test_no_name_for_a_cost_or_a_margin_reaches_a_table(shop, column):
    shop.load(f"id,name,price,stock,{column},print margin\na,Mug,$5,1,3719,4 mm\nb,Big Mug,$6,1,3718,5 mm\n")
    reply = shop.recommend("compare mugs")
    assert ([row["attribute"] for row in reply["table"]], "371" in str(reply)) == (["print_margin"], False)


def test_a_misspelt_word_in_a_restriction_is_reported(outdoor, policy):
    policy('[restricted.fuel]\nwords = ["buttane"]')
    assert "policy_unmatched" in [one["code"] for one in outdoor.recommend("gas")["warnings"]]


def test_a_promotion_cannot_give_out_a_code(outdoor, policy):
    policy('[[promotions]]\nname = "x"\ntext = "Use code SAVE20 for 20% off"')
    assert "gives out a code" in outdoor.refusal("recommend", "shoes")


def test_a_reason_guards_the_numbers_that_are_resolved(outdoor):
    outdoor.recommend("knife")
    assert "Nothing was resolved" in outdoor.refusal("review", "--resolve", "1", "--reason", "fit_unknown")


def test_typed_options_do_not_override_the_words_in_silence(outdoor):
    assert outdoor.offered("nest-pot", "--category", "shoes") == []
    assert outdoor.offered("shoes over $120", "--budget", "200") == ["summit-w10"]
    assert "same currency" in outdoor.refusal("recommend", "shoes under $100", "--stretch", "200 EUR")
    assert "--fits" in outdoor.refusal("recommend", "pot", "--fits", "...")
