"""`weighup buy`: from a need to a shop."""

import json
import shutil
from pathlib import Path

import pytest
from stand_ins.server import Ware
from stand_ins.storefronts import Shopify

NEED = "light laptop, 16 GB, under $1,000"
HEADER = "product,shop,price,shipping,stock\n"


@pytest.fixture
def buy(weighup, root):
    shutil.copytree(root / "examples", ".", dirs_exist_ok=True)

    def buy(*words, offers=None, to="US-NJ"):
        if offers:
            Path("o.csv").write_text(HEADER + offers)
        words = ("buy", *words, *(["--offers", "o.csv"] if offers else []), "--ship-to", to)
        for others in ([], ["--explain"], ["--format", "html"], ["--format", "csv"], ["--format", "json"]):
            done = weighup(*words, *others)
            assert done.exit_code == 0, done.stderr
        return json.loads(done.stdout)

    return buy


def told(reply):
    return [reply["verdict"][name] for name in ("name", "retailer", "landed_cost")]


def reasons(reply):
    return {one["name"]: one["reason"] and one["reason"]["code"] for one in reply["finalists"]}


def test_one_verdict_from_a_sheet_and_a_table_of_offers(buy, offers):
    reply = buy(NEED, "--from", "laptops.csv", "--offers", "laptop-offers.csv")
    alone = offers("shop,price,shipping\nNorthwind,919,0\n", to="US-NJ")["leader"]["landed_cost"]
    assert told(reply) == ["Aster Air 13", "Northwind", alone]
    assert (reply["verdict"]["level"], reply["verdict"]["price_confirmed"], reply["budget"]) == (
        "likely",
        False,
        "$1000",
    )
    assert {"not_searched_for", "specs_unchecked"} <= {one["code"] for one in reply["not_checked"]}


def test_the_catalog_gives_the_same_verdict_and_is_left_as_it_was(buy, shop):
    from_sheet = buy(NEED, "laptops.csv", "--offers", "laptop-offers.csv")
    assert shop.json("feeds")["feeds"] == []
    shop.load(Path("laptops.csv"), "--currency", "USD")
    assert told(buy(NEED, "--offers", "laptop-offers.csv")) == told(from_sheet)
    assert shop.json("review")["items"] == []


def test_the_budget_is_held_against_the_landed_cost(buy):
    reply = buy(NEED, "laptops.csv", offers="Aster Air 13,A,$960,0,\nDune Flex 14,B,$879,0,\n")
    assert (told(reply)[0], reasons(reply)["Aster Air 13"]) == ("Dune Flex 14", "over_budget")
    assert (
        buy(NEED, "laptops.csv", offers="Aster Air 13,A,$960,0,\nDune Flex 14,B,$979,0,\n")["verdict"] is None
    )


def test_a_list_price_just_over_the_budget_may_be_beaten_by_an_offer(buy):
    assert (
        told(buy("32 GB, under $1,250", "laptops.csv", offers="Boreal Pro 14,A,$1199,0,\n", to="US-OR"))[2]
        == "1199.00"
    )


def test_products_are_compared_at_what_they_cost_delivered(buy):
    Path("s.csv").write_text("name,price,weight\nAcme Lamp L1,$50,1 kg\nBolt Lamp B2,$60,1 kg\n")
    assert told(buy("s.csv", offers="Acme Lamp L1,A,50,30,\nBolt Lamp B2,B,60,0,\n", to="US-OR")) == [
        "Bolt Lamp B2",
        "B",
        "60.00",
    ]


@pytest.mark.parametrize(
    "other", ["Aster Air 13 8 GB", "Aster Air 13 sleeve", "Zeta Book", "Aster Air 15", ""]
)
def test_an_offer_for_something_else_prices_nothing(buy, other):
    reply = buy(NEED, "laptops.csv", offers=f"Aster Air 13,A,$900,0,\n{other},Cheap,$600,0,\n", to="US-OR")
    assert told(reply) == ["Aster Air 13", "A", "900.00"]


def test_an_unknown_total_does_not_win_but_is_named_if_it_might(buy):
    offers = "Aster Air 13,A,$900,,\nDune Flex 14,B,$879,0,\n"
    reply = buy(NEED, "laptops.csv", offers=offers)
    assert (told(reply)[0], reply["next_steps"][-1]["code"], reply["verdict"]["level"]) == (
        "Dune Flex 14",
        "may_win",
        None,
    )
    assert told(buy(NEED, "laptops.csv", "--shipping", "A=5", offers=offers))[0] == "Aster Air 13"


def test_a_product_that_is_sold_out_everywhere_is_not_the_verdict(buy):
    reply = buy(NEED, "laptops.csv", offers="Aster Air 13,A,$900,0,sold out\n")
    assert (told(reply), reasons(reply)["Aster Air 13"]) == (["Dune Flex 14", None, None], "no_offer")


def test_a_sheet_may_lack_prices_and_the_name_of_its_kind(buy):
    Path("s.csv").write_text("name,weight,rating\nAcme Z1,1 kg,4.1\nBolt Q2,2 kg,4.0\n")
    reply = buy("a light tent under $100", "s.csv", offers="Acme Z1,A,120,0,\nBolt Q2,B,80,0,\n", to="US-OR")
    assert (told(reply)[0], "kind_assumed" in [one["code"] for one in reply["warnings"]]) == ("Bolt Q2", True)


def test_a_sheets_rating_is_the_products_and_not_its_sellers(buy):
    Path("s.csv").write_text("name,shop,price,shipping,rating\nAcme Z1,A,50,5,4.1\nBolt Q2,B,80,0,4.0\n")
    assert told(buy("s.csv", to="US-OR")) == ["Acme Z1", "A", "55.00"]


def test_pages_are_both_the_products_and_their_offers(buy):
    reply = buy("pages/aster.html", "pages/boreal.html", "--shipping", "boreal.example=0")
    assert [(one["rank"], one["offer"]["origin"]) for one in reply["finalists"]] == [
        (1, "saved"),
        (2, "saved"),
    ]


def test_a_need_that_nothing_meets_gets_a_question(buy):
    reply = buy("laptop with 64 GB of ram", "laptops.csv")
    assert (reply["verdict"], reply["finalists"], bool(reply["question"])) == (None, [], True)


def test_shops_are_searched_for_each_finalist_and_the_price_is_confirmed(market):
    Path("s.csv").write_text("name,price,weight\nAster Hush H5,$100,250 g\nBoreal Drift D2,$90,300 g\n")
    wares = [Ware(), Ware("Boreal Drift D2 Headphones", "500.00")]
    shop = market.open(Shopify, "shop", *wares)
    reply = market.json(
        "buy", "light", "--from", "s.csv", "--source", shop.site, "--cart-test", "--ship-to", "97201"
    )
    assert (reply["verdict"]["name"], reply["verdict"]["price_confirmed"]) == ("Aster Hush H5", True)
    assert [one["offer"]["sticker"] for one in reply["finalists"]][1] == "500.00"


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ([], "What do you need"),
        (["tent"], "nothing to choose among"),
        (["laptops.csv", "pages/aster.html"], "not both"),
    ],
)
def test_bad_input_names_its_cause(buy, weighup, words, cause):
    done = weighup("buy", *words, "--ship-to", "DE")
    assert (done.exit_code, cause in done.stderr) == (2, True), done.stderr
