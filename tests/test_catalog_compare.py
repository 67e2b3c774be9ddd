"""`compare` on the catalog, and its fallbacks."""

import json
import random

import pytest

pytestmark = pytest.mark.usefixtures("stores")

SHOP = """id,parent_id,name,price,stock,Weight (kg),Battery,cpu,cost
007,,Laptop One,$900,1,1.25,"4,000 mAh",Core i5,500
7,,Laptop Two,$700,1,1.9,5000,Core i7,400
b8,book,Laptop Book 8GB RAM,$500,0,1.5,3000 mAh,Core i3,300
b16,book,Laptop Book 16GB RAM,$600,2,1.5,3000 mAh,Core i3,300
mouse,,Mouse,$9,1,0.1,,,1
"""


@pytest.fixture(autouse=True)
def stocked(stock_up):
    stock_up(("shop.csv", "products", SHOP))


def column(reply, name, field="normalized_value"):
    matrix = reply["comparison_matrix"]
    place = [one["name"] for one in matrix["criteria"]].index(name)
    return {
        product["product_id"]: row[place][field]
        for product, row in zip(matrix["products"], matrix["cells"], strict=True)
    }


def test_specs_are_as_the_import_read_them(shop):
    reply = shop.json("compare", "007", "7")
    assert (column(reply, "weight"), column(reply, "price")) == (
        {"007": 1250, "7": 1900},
        {"007": 900, "7": 700},
    )
    assert (column(reply, "battery_capacity")["7"], column(reply, "battery_capacity", "assumed")) == (
        5000,
        {"007": False, "7": True},
    )
    assert {one["source"] for one in reply["sources"]} == {"product_catalog"}
    assert "cost" not in [one["name"] for one in reply["comparison_matrix"]["criteria"]]


def test_a_product_stands_for_its_cheapest_variant_in_stock_and_a_variant_for_itself(shop):
    assert column(shop.json("compare", "book,7"), "price")["book"] == 600
    assert column(shop.json("compare", "b8", "b16"), "ram") == {"b8": 8, "b16": 16}
    assert "at least two" in shop.refusal("compare", "book", "b16")


def test_words_can_be_ranked(shop):
    assert (
        shop.json("compare", "007", "7", "--order", "cpu=i5>i7", "--criteria", "cpu")["winner"]["id"] == "007"
    )


def test_a_search_picks_the_products_and_the_variants_that_meet_the_conditions(shop):
    reply = shop.json(
        "compare", "--search", "laptop", "--where", "price < 800, ram < 10 GB or weight > 1.6 kg"
    )
    assert column(reply, "price") == {"7": 700, "book": 500}
    assert "search_capped" in shop.codes(shop.json("compare", "--search", "laptop", "--limit", 2))
    assert "finds 1" in shop.refusal("compare", "--search", "mouse")


def test_an_id_that_the_catalog_lacks_comes_from_the_api_and_then_from_the_cache(shop, site, monkeypatch):
    assert "no product with the id" in shop.refusal("compare", "7", "x/1")
    monkeypatch.setenv("WEIGHUP_DETAILS_URL", site.url + "/p/{id}?key=secret")
    monkeypatch.setenv("WEIGHUP_DETAILS_TOKEN", "t")
    product = {"id": "x/1", "name": "Laptop X", "price": "650 USD", "specifications": {"Weight": "2 lb"}}
    site.pages["/p/x%2F1?key=secret"] = json.dumps(product)
    reply = shop.json("compare", "7", "x/1", "--as-of", "2030-01-01")
    assert (reply["sources"][1]["source"], round(column(reply, "weight")["x/1"])) == (
        "product_details_api",
        907,
    )
    assert [one.headers["Authorization"] for one in site.requests] == ["Bearer t"]

    for page, cause in (
        (503, "HTTP 503"),
        ("<html>", "no product"),
        (json.dumps(product | {"id": "y"}), "no product"),
    ):
        site.pages["/p/x%2F1?key=secret"] = page
        reply = shop.json("compare", "7", "x/1", "--as-of", "2030-01-04")
        source, warning = reply["sources"][1], reply["warnings"][0]["message"]
        assert (source["source"], source["age_seconds"]) == ("cached_specifications", 3 * 86_400)
        assert "3 days old" in warning and cause in warning and "secret" not in warning
    assert "HTTP 404" in shop.refusal("compare", "7", "nope")
    assert shop.json("compare", "7", "x/1", "--offline")["sources"][1]["source"] == "cached_specifications"


def test_a_product_stands_for_the_variant_that_meets_the_condition(shop):
    assert (
        column(shop.json("compare", "book", "7", "--where", "ram = 8 GB or price = 700"), "price")["book"]
        == 500
    )


def test_a_search_leaves_out_what_is_only_for_the_thing(shop):
    shop.load(
        "id,name,category,price\nk1,A Kettle,Kitchen,30\nk2,B Kettle,Kitchen,40\nd,Kettle Descaler,Care,2\n",
        name="kitchen.csv",
    )
    reply = shop.json("compare", "--search", "kettles")
    assert (reply["winner"]["id"], shop.codes(reply)[0]) == ("k1", "other_category")


def test_the_rates_given_also_choose_the_variant(shop):
    reply = shop.json(
        "compare", "book", "7", "--where", "price < 520 EUR or price > 690", "--rate", "EUR=1.1"
    )
    assert column(reply, "price") == {"book": 500, "7": 700}


def test_a_currency_that_the_api_states_once_holds_for_its_product(shop, site, monkeypatch):
    monkeypatch.setenv("WEIGHUP_DETAILS_URL", site.url + "/{id}")
    site.pages["/x"] = json.dumps({"currency": "EUR", "products": [{"id": "x", "name": "X", "price": 500}]})
    assert column(shop.json("compare", "7", "x", "--rate", "EUR=1.2"), "price")["x"] == 600


@pytest.fixture
def many(shop, monkeypatch):
    """More than are loaded, with blanks, variants, an absurd price, and a column of the shop's own."""
    monkeypatch.setattr("weighup.jobs.catalog.sheet.MOST_LOADED", 100)
    rng, rows = random.Random(5), ["id,name,price,weight,battery life,panel type,zing,stock,cpu"]
    for n in range(300):
        weight = rng.choice([f"{rng.uniform(0.5, 3):.3f} kg", f"{rng.uniform(1, 6):.2f} lb", ""])
        specs = f"{weight},{rng.randint(2, 40)} h,{rng.choice(['OLED', 'IPS', 'TN'])},{rng.randint(1, 999)}"
        price, stock = rng.randint(20_000, 200_000) / 100 if n else 999_999, rng.choice(["0", "5", "5", ""])
        rows.append(f"p{n},Laptop {n},${price},{specs},{stock},Nova {n % 3}")
    shop.load("\n".join(rows), "--currency", "USD", name="many.csv")
    return shop


@pytest.mark.parametrize(
    "options",
    [
        [],
        ["--weights", "price=3,weight=2,battery_life=1,availability=1", "--where", "battery life > 5 h"],
        ["--criteria", "zing,price", "--direction", "zing=lower"],
        ["--weights", "price=1,weight=1", "--bounds", "weight=0kg..5kg", "--top", "60"],
    ],
)
def test_ranking_all_from_the_index_gives_what_loading_them_all_does(many, options):
    whole, surveyed = (
        many.json("compare", "--search", "", "--where", "feed = many", "--limit", limit, *options)
        for limit in (1000, 0)
    )
    assert "surveyed" in many.codes(surveyed)
    ours, theirs = (
        [
            (one["product_id"], pytest.approx(one["total_score"], abs=0.011))
            for one in reply["comparison_matrix"]["products"]
        ]
        for reply in (surveyed, whole)
    )
    assert [(key, score.expected) for key, score in ours] == theirs
    counts = [
        (reply["comparison_matrix"]["metadata"]["products_scored"], reply["set_aside"][-1]["count"])
        for reply in (whole, surveyed)
    ]
    assert counts[0] == counts[1]


def test_ranking_all_takes_a_products_best_variant_and_refuses_what_the_index_lacks(many):
    many.load(
        "id,parent_id,name,price,weight\nv1,v,Laptop V,$900,5 kg\nv2,v,Laptop V,$150,100 g",
        "--currency",
        "USD",
        name="more.csv",
    )
    every = ("compare", "--search", "laptop", "--limit", "0")
    reply = many.json(*every, "--criteria", "price,weight")
    assert (reply["winner"]["id"], reply["recommendations"][0]["price"]) == ("v", "150.00")
    assert "index does not hold" in many.refusal(*every, "--order", "cpu=Nova 2>Nova 1>Nova 0")
    many.load("id,name,price\ne,Laptop E,5 EUR", name="euro.csv")
    assert "currency = CODE" in many.refusal(*every, "--rate", "EUR=1.1")


def test_ranking_all_leaves_out_accessories_weighs_what_the_first_lack_and_finds_what_is_affordable(
    shop, monkeypatch
):
    monkeypatch.setattr("weighup.jobs.catalog.sheet.MOST_LOADED", 100)
    laptops = [
        f"p{n},Laptop {n},Laptops,${400 + n},{n + 5 if n > 40 else ''},{3000 - n} g" for n in range(300)
    ]
    laptops[150] = "cheap,Laptop C,Laptops,$390,100,2900 g"
    rows = ["id,name,category,price,battery life (h),weight", *laptops, "bag,Laptop Bag,Bags,$20,,300 g"]
    shop.load("\n".join(rows), "--currency", "USD", name="many.csv")
    every = ("compare", "--search", "laptop", "--where", "feed = many", "--limit", "0")
    reply = shop.json(*every)
    assert {"surveyed", "other_category"} <= {*shop.codes(reply)}
    assert reply["comparison_matrix"]["metadata"]["products_scored"] == 300
    assert "battery_life" in [one["name"] for one in reply["comparison_matrix"]["criteria"] if one["weight"]]
    warnings = shop.json(*every, "--criteria", "battery_life,weight", "--budget", "395")["warnings"]
    assert "Laptop C" in next(one["message"] for one in warnings if one["code"] == "no_budget_pick")
