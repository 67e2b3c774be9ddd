"""`weighup buy`: from a need to a shop."""

import json
import shutil
from pathlib import Path

import pytest
from depth import IS_QUICK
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
        shapes = [] if IS_QUICK else [["--explain"], ["--format", "html"], ["--format", "csv"], []]
        for others in (*shapes, ["--format", "json"]):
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
    assert (reply["verdict"]["level"], reply["verdict"]["price_standing"], reply["budget"]) == (
        "likely",
        "unconfirmed",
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
    "other",
    [
        *(
            f"Aster Air 13 {more}"
            for more in ("8 GB", "16GB RAM 256GB SSD", "16GB 1TB", "8/256", "sleeve", "keyboard")
        ),
        *(
            f"Aster Air 13 {more}"
            for more in ("- for parts", "Gen 2", "(2019)", "2-year warranty", "C5 16GB")
        ),
        *("Zeta Book", "Aster Air 15", ""),
    ],
)
def test_an_offer_for_something_else_prices_nothing(buy, other):
    reply = buy(NEED, "laptops.csv", offers=f"Aster Air 13,A,$900,0,\n{other},Cheap,$600,0,\n", to="US-OR")
    assert told(reply) == ["Aster Air 13", "A", "900.00"]
    assert "Cheap" in next(one["message"] for one in reply["not_checked"] if one["code"] == "offer_unused")


@pytest.mark.parametrize(
    "more", ["512GB SSD", "(16GB/512GB)", "Laptop - Silver", "Notebook 16GB RAM Backlit Keyboard"]
)
def test_a_shops_own_wording_of_the_product_prices_it(buy, more):
    reply = buy(
        NEED, "laptops.csv", offers=f"Aster Air 13,A,$900,0,\nAster Air 13 {more},B,$850,0,\n", to="US-OR"
    )
    assert told(reply) == ["Aster Air 13", "B", "850.00"]


def test_a_deep_discount_under_a_long_title_counts_if_it_names_the_kind(buy):
    Path("s.csv").write_text("name,price,weight\nAster Hush H5,$400,250 g\n")
    offers = "Aster Hush H5,A,400,0,\nAster Hush H5 Wireless Headphones with Mic,B,250,0,\n"
    offers += "Aster Hush H5 headphone driver,C,200,0,\n"
    assert told(buy("headphones", "s.csv", offers=offers, to="US-OR"))[1] == "B"


def test_a_doubtful_offer_that_stands_alone_is_called_so(buy):
    def standing(row):
        return buy(NEED, "laptops.csv", offers=f"{row},0,\n", to="US-OR")["verdict"]["price_standing"]

    rows = ("Aster Air 13 keyboard,X,$700", "Aster Air 13,X,$89", "Aster Air 13 motherboard 16GB,X,$89")
    assert [*map(standing, rows)] == ["doubtful", "doubtful", "listed"]


def test_an_offer_must_single_out_one_of_several_builds(buy):
    Path("s.csv").write_text(
        "name,price,ram,storage\nZed Book 14,$900,16 GB,512 GB\nZed Book 14,$1200,16 GB,1 TB\n"
    )
    offers = "Zed Book 14 512GB,A,880,0,\nZed Book 14 1TB,B,1150,0,\nZed Book 14 16GB,C,800,0,\n"
    costs = {one["name"]: one["landed_cost"] for one in buy("s.csv", offers=offers, to="US-OR")["finalists"]}
    assert costs == {"Zed Book 14 (512 GB)": "880.00", "Zed Book 14 (1 TB)": "1150.00"}
    # The build that fails the need may as well be the one on offer.
    reply = buy("s.csv", "--where", "storage >= 1 TB", offers="Zed Book 14,C,800,0,\n", to="US-OR")
    assert told(reply) == ["Zed Book 14 (1 TB)", None, None]


def test_what_the_need_leans_to_counts_and_a_superlative_decides(buy):
    assert told(buy("cheapest laptop", "laptops.csv"))[0] == "Cinder Go 15"
    assert told(buy("cheap laptop", "laptops.csv"))[0] != "Boreal Pro 14"


@pytest.mark.parametrize(
    ("title", "counts"),
    [
        ('Slim 5 14" AMD Ryzen 7 7730U 16GB', True),
        ("Acme Slim 5 Ryzen 5 7530U 16GB", False),
        ("Acme Slim 5 Core i5-1230U 16GB", False),
        ('Acme Slim 5 16" 16GB', False),
        ("Acme Slim True Wireless 5", False),
    ],
)
def test_a_title_is_held_against_the_products_specs(buy, title, counts):
    Path("s.csv").write_text("brand,name,price,cpu,screen,ram\nAcme,Slim 5,$800,Ryzen 7 7730U,14 in,16 GB\n")
    quoted = title.replace('"', '""')
    reply = buy("s.csv", offers=f'Acme Slim 5,A,790,0,\n"{quoted}",B,700,0,\n', to="US-OR")
    assert told(reply)[1] == ("B" if counts else "A")


def test_a_preference_gives_way_to_the_budget(buy):
    reply = buy("laptop under $1,000, ideally OLED", "laptops.csv", "--offers", "laptop-offers.csv")
    assert (bool(reply["verdict"]), "preference_unmet" in [one["code"] for one in reply["warnings"]]) == (
        True,
        True,
    )


def test_an_offer_may_be_for_another_variant_that_meets_the_need(buy):
    rows = "".join(
        f"{color}{size},peg,Acme Trail 41,{color},{size},$140\n"
        for color in ("Black", "White")
        for size in (9, 10)
    )
    Path("s.csv").write_text(f"sku,item_group_id,name,color,size,price\n{rows}")
    reply = buy("size 10 under $120", "s.csv", offers="Acme Trail 41 White Size 10,A,105,0,\n", to="US-OR")
    assert told(reply) == ["Acme Trail 41 White 10", "A", "105.00"]


def test_a_doubtful_offer_does_not_beat_a_plain_one_for_another_product(buy):
    reply = buy(NEED, "laptops.csv", offers="Aster Air 13,X,$89,0,\nDune Flex 14,B,$879,0,\n")
    assert (told(reply)[0], reasons(reply)["Aster Air 13"]) == ("Dune Flex 14", "offer_doubtful")


def test_a_sheet_need_not_name_its_kind_on_every_row(buy):
    Path("s.csv").write_text(
        "name,price\nAster WH-100X5,$399\nBolt Calm Headphones,$429\nCorvo Pods 2,$449\n"
    )
    reply = buy(
        "headphones under $300", "s.csv", offers="Aster WH100X5 Wireless Headphones,A,279,0,\n", to="US-OR"
    )
    assert told(reply) == ["Aster WH-100X5", "A", "279.00"]


def test_what_is_sold_out_is_counted(buy):
    Path("s.csv").write_text("name,price,stock\nAcme Z1,$5,in stock\nBolt Q2,$4,sold out\n")
    assert "Left out: 1 sold out." in [one["message"] for one in buy("s.csv")["not_checked"]]


def test_a_product_with_no_price_does_not_beat_one_within_the_budget(buy):
    Path("s.csv").write_text("name,price,weight,ram\nAcme Z1,,1 kg,32 GB\nBolt Q2,$80,2 kg,8 GB\n")
    assert told(buy("light, under $100", "s.csv"))[0] == "Bolt Q2"


@pytest.mark.parametrize("rival", ["", "Bolt Q2,EUR 80,8 GB,3\n"])
def test_sound_weights_do_not_trouble_a_lone_match(buy, rival):
    Path("s.csv").write_text(f"name,price,ram,sparkle\nAcme Z1,$90,32 GB,5\n{rival}")
    assert told(buy("32 GB", "s.csv", "--weights", "price=2,sparkle=1,weight=1"))[0] == "Acme Z1"


@pytest.mark.parametrize("rival", ["", "Bolt Q2,EUR 80,8 GB,i5\n"])
def test_nor_do_sound_bounds_and_orders(weighup, rival):
    Path("s.csv").write_text(f"name,price,ram,cpu\nAcme Z1,$90,32 GB,i7\n{rival}")
    options = ("--bounds", "price=50..150,ram=8..64 GB", "--order", "cpu=i7>i5", "--ship-to", "US-OR")
    assert weighup("buy", "32 GB", "s.csv", *options).exit_code == 0


def test_with_no_sheet_the_table_options_are_for_the_offers(shop):
    shop.load("id,name,price\nk,Acme Z1 Kettle,$1300\n")
    shop.save("product;shop;Betrag X;shipping\nAcme Z1 Kettle;Лавка;$1.250;0\n".encode("koi8-r"), "o.csv")
    options = ("--encoding", "koi8-r", "--decimal", ",", "--map", "Betrag X=price", "--ship-to", "US-OR")
    reply = shop.json("buy", "kettle", "--offers", "o.csv", "--no-search", *options)
    assert told(reply) == ["Acme Z1 Kettle", "Лавка", "1250.00"]


def test_every_match_is_scored(buy):
    Path("s.csv").write_text(
        "name,price,ram\n" + "".join(f"Box {at},${100 + at},{at} GB\n" for at in range(1, 121))
    )
    assert told(buy("s.csv", "--weights", "ram=1"))[0] == "Box 120"


def test_one_product_at_several_shops_is_one_finalist_with_all_their_terms(buy):
    Path("s.csv").write_text(
        "name,shop,price,shipping,fees,seller rating,weight\nAcme Z1,A,$500,0,40,99%,1 kg\n"
        "Acme Z1,B,$510,0,10,99%,1 kg\nAcme Z1,C,$400,0,0,60%,1 kg\nBolt Q2,A,$900,0,0,99%,2 kg\n"
    )
    reply = buy("s.csv", to="US-OR")
    assert (told(reply), len(reply["finalists"])) == (["Acme Z1", "B", "520.00"], 2)
    assert len(buy("pages/aster.html", "pages/aster-elsewhere.html")["finalists"]) == 1


def test_a_currency_that_the_sheet_does_not_name_is_called_assumed(buy):
    Path("s.csv").write_text("name,price,weight\nAcme Z1,8999,1 kg\nBolt Q2,9999,2 kg\n")
    assert "currency_assumed" in [one["code"] for one in buy("s.csv")["warnings"]]
    assert buy("s.csv", "--currency", "RUB", "--rate", "RUB=0.01")["finalists"][0]["price_currency"] == "RUB"


def test_an_offer_that_may_be_within_the_budget_is_not_hidden_by_one_over_it(buy):
    reply = buy(
        NEED, "laptops.csv", offers="Aster Air 13,A,$990,0,\nDune Flex 14,B,$879,,\nDune Flex 14,C,$999,20,\n"
    )
    assert (told(reply), reply["verdict"]["price_standing"]) == (["Dune Flex 14", "B", None], "floor")


def test_a_product_with_an_offer_is_priced_whatever_its_list_price(buy):
    assert told(buy("laptop", "laptops.csv", offers="Cinder Go 15,A,$500,0,\n"))[0] == "Cinder Go 15"
    assert (
        told(buy("32 GB under $1000", "laptops.csv", offers="Boreal Pro 14,A,$899,0,\n"))[0]
        == "Boreal Pro 14"
    )


def test_an_imported_spec_sheet_is_no_shop_but_a_feed_with_stock_is(buy, shop):
    shop.load(Path("laptops.csv"), "--currency", "USD")
    shop.load(Path("shop.csv"), "--currency", "USD")
    assert [told(buy(need))[1] for need in (NEED, "headphones")] == [None, "shop"]


def test_a_rival_that_lacks_only_a_rate_is_named(buy):
    reply = buy(NEED, "laptops.csv", offers="Aster Air 13,A,EUR 800,0,\nDune Flex 14,B,$879,0,\n")
    assert (reply["next_steps"][-1]["code"], "--rate" in reply["next_steps"][-1]["message"]) == (
        "may_win",
        True,
    )


def test_the_need_may_name_a_condition_and_a_day(buy):
    reply = buy("refurbished light laptop by friday", "laptops.csv")
    assert (reply["conditions"], reply["need_by"], reply["warnings"]) == (["refurb"], "friday", [])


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
    assert (reply["verdict"]["name"], reply["verdict"]["price_standing"]) == ("Aster Hush H5", "confirmed")
    assert [one["offer"]["sticker"] for one in reply["finalists"]][1] == "500.00"


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ([], "What do you need"),
        (["tent"], "nothing to choose among"),
        (["laptops.csv", "pages/aster.html"], "not both"),
        (["32 GB", "laptops.csv", "--preset", "travl"], "'travel'"),
        (["32 GB", "laptops.csv", "--weights", "wieght=1"], "'weight'"),
        (["32 GB", "laptops.csv", "--weights", "price=0,ram=0"], "above 0"),
        (["32 GB", "laptops.csv", "--bounds", "ram=8..8"], "no width"),
        (["32 GB", "laptops.csv", "--bounds", "ram=1kg..2kg"], "not one that RAM can have"),
        (["32 GB", "laptops.csv", "--bounds", "price=x..y"], "not an amount"),
        (["32 GB", "laptops.csv", "--bounds", "wieght=1..2"], "'weight'"),
        (["32 GB", "laptops.csv", "--order", "cpx=i7>i5"], "'cpx'"),
        (["32 GB", "laptops.csv", "--order", "price=low>high"], "is money"),
    ],
)
def test_bad_input_names_its_cause(buy, weighup, words, cause):
    done = weighup("buy", *words, "--ship-to", "DE")
    assert (done.exit_code, cause in done.stderr) == (2, True), done.stderr
