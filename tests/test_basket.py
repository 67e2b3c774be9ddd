"""`weighup basket`, from a user's file to the reply."""

import csv
import io
import json
import random
from decimal import Decimal
from itertools import product
from pathlib import Path

import pytest

CUP = "item,shop,price,shipping\ncup,A,¥300,0\n"
TWO = "item,shop,price,shipping\ntea,A,10,5\ntea,B,12,5\npot,A,30,5\npot,B,20,5\n"


@pytest.fixture
def run_basket(weighup):
    def run_basket(content, *options, to="US-OR"):
        Path("b").write_text(content if isinstance(content, str) else json.dumps(content), encoding="utf-8")
        return weighup("basket", "b", *["--ship-to", to] * bool(to), "--as-of", "2026-12-01T10:00Z", *options)

    return run_basket


class Plan(dict):
    @property
    def where(self):
        return {one["item"]: order["retailer"] for order in self["orders"] for one in order["items"]}

    def said(self, section):
        return {one["code"]: one["message"] for one in self[section]}


@pytest.fixture
def basket(run_basket):
    def basket(content, *options, **named):
        done = run_basket(content, *options, "--format", "json", **named)
        assert done.exit_code == 0, done.stderr
        for language in ("en", "zh"):
            assert run_basket(content, *options, "--explain", "--lang", language, **named).exit_code == 0
        return Plan(json.loads(done.stdout))

    return basket


def promos(*texts):
    return [word for text in texts for word in ("--promo", text)]


@pytest.mark.parametrize(("stacking", "total"), [("parallel", "220.00"), ("sequential", "270.00")])
@pytest.mark.parametrize(
    ("content", "typed"),
    [
        (CUP, ["满300减30", "每满300减50"]),
        (CUP, ["A=满300减30", "跨店每满300减50"]),
        (CUP, ["A: 店铺满300减30+跨店每满300减50"]),
        ("商品,店铺,价格,运费,店铺优惠,跨店优惠\n杯,A,300,包邮,满300减30,每满300减50\n", []),
        ("item,shop,price,shipping,promo\ncup,A,300元,free,满300减30; 每满300减50\n", []),
    ],
)
def test_a_shops_reduction_and_a_cross_shop_one_in_parallel_and_in_sequence(
    basket, content, typed, stacking, total
):
    plan = basket(content, *promos(*typed), "--stacking", stacking, to=None)
    assert (plan["landed_cost"], plan["currency"], plan["exact"]) == (total, "CNY", True)
    assert "ship_to_assumed" in plan.said("warnings")


def test_an_assumed_stacking_says_what_the_other_would_cost(basket):
    plan = basket(CUP, *promos("满300减30", "每满300减50"), to="CN")
    assert (plan["landed_cost"], plan["stacking"]) == ("220.00", "parallel")
    assert "¥270" in plan.said("warnings")["stacking_assumed"]


def test_a_promotion_that_spoils_a_larger_one_is_named(basket):
    plan = basket(CUP, *promos("满300减30", "每满300减50"), "--stacking", "sequential", to="CN")
    assert "满300减30" in plan.said("next_steps")["skip_promotion"]


def test_promotions_stay_unverified_until_they_are_cart_tested(basket):
    typed = ["--tested", "满300减30", "--promo", "每满300减50"]
    plan = basket(CUP, *typed, to="CN")
    assert {one["text"]: one["status"] for one in plan["promotions"]} == {
        "满300减30": "cart-tested",
        "每满300减50": "unverified",
    }
    assert (plan["without_unverified"], plan["confirmed"]) == ("270.00", False)
    assert basket(CUP, *typed, "--tested-only", to="CN")["landed_cost"] == "270.00"


def test_it_splits_an_order_only_where_that_pays_for_the_second_parcel(basket):
    assert basket(TWO).where == {"tea": "B", "pot": "B"}
    plan = basket(TWO.replace("tea,B,12", "tea,B,18"))
    assert (plan.where, plan["landed_cost"]) == ({"tea": "A", "pot": "B"}, "40.00")
    assert (plan["one_shop"]["retailer"], plan["one_shop"]["savings"]) == ("B", "3.00")


@pytest.mark.parametrize(
    "content",
    [
        "item,qty,shop,price,shipping,free over\n"
        "tea,2,A,10,5,50\ntea,2,B,12,6,\npot,1,A,30,5,50\npot,1,B,24,6,\n",
        "Product;Store;Price;Quantity;Shipping\n"
        "Tea;A;10,00;2x;5, free over 50\n;B;12,00;;6\nPot;A;30,00;;\n;B;24,00;;\n",
        "item,qty,A,B\ntea,2,10,12\npot,1,30,24\nShipping,,5,6\nFree shipping over,,50,\nTotal,,55,54\n",
        ',qty,A price,B price\ntea,2,$10,$12\npot,,$30,$24\nshipping,,"free over $50, else $5",$6\n',
        "shop,tea,pot,shipping,free over\nA,10,30,5,50\nB,12,24,6,\nquantity,2,1,,\n",
        "item,qty,shop,price,shipping,free over\n"
        "tea,2,A,10\nTEA,,B,12\npot,,A,30\npot,,B,24\n,,A,,5,50\n,,B,,6,\n",
        [
            {"item": item, "quantity": count, "shop": shop, "price": price, "shipping": shipping}
            for shop, shipping, prices in (("A", "5 or free over 50", (10, 30)), ("B", 6, (12, 24)))
            for item, count, price in zip(("tea", "pot"), (2, 1), prices, strict=True)
        ],
    ],
)
def test_every_layout_gives_one_answer(basket, content):
    plan = basket(content)
    assert (plan["landed_cost"], {*plan.where.values()}) == ("50.00", {"A"})
    assert plan.said("warnings").keys() <= {"row_skipped"}
    assert [one["landed_cost"] for one in plan["shops"]] == ["50.00", "54.00"]


def test_a_list_of_wants_a_price_list_and_the_shops_terms_may_be_three_files(basket):
    Path("want.csv").write_text("item,quantity\ntea,4\nmilk,1\n")
    Path("shops.csv").write_text("shop,shipping,free over\nA,7,42\n")
    plan = basket("item,shop,price\ntea,A,10\npot,A,30\nspoon,A,2\n", "want.csv", "shops.csv")
    assert (plan["landed_cost"], plan["missing"], plan["filler"]["landed_cost"]) == (
        "47.00",
        ["milk"],
        "42.00",
    )


def test_pieces_of_one_item_are_split_to_reach_two_thresholds(basket):
    content = "item,qty,shop,price,shipping\ntea,4,A,50,0\ntea,4,B,50,0\n"
    plan = basket(content, *promos("*=满100减20"), to="CN")
    assert (plan["landed_cost"], [one["items"][0]["quantity"] for one in plan["orders"]]) == (
        "160.00",
        [2, 2],
    )


@pytest.mark.parametrize(
    ("typed", "total"),
    [
        (["跨店满300减50"], "350.00"),
        (["A,B=满300减50"], "400.00"),
        (["A,B=每满300减50"], "350.00"),
        (["A=满100减10，满200减30"], "370.00"),
        (["A=满100减10", "A=满200减30"], "370.00"),
        (["A=满100减10+满200减30"], "360.00"),
        (["每满100减30，最高减100"], "300.00"),
        (["A=满100减10,B=9折"], "370.00"),
        (["A=第二件半价"], "350.00"),
        (["A=满2件8折"], "360.00"),
        (["A=单品直降10", "跨店满400减50"], "380.00"),
        (["10元红包"], "390.00"),
        (["A=10元券", "A=9折券"], "380.00"),
        (["A=满100减10（不可叠加）", "A=9折"], "380.00"),
        (["A=满100减10(已过期)"], "400.00"),
    ],
)
def test_what_pools_what_stacks_and_what_excludes(basket, typed, total):
    content = "item,qty,shop,price,shipping\ntea,2,A,100,0\npot,1,B,200,0\n"
    assert basket(content, *promos(*typed), to="CN")["landed_cost"] == total


@pytest.mark.parametrize(
    ("second", "total"),
    [
        ("淘宝,B,200,0,跨店每满300减50", "350.00"),
        ("天猫,B,200,0,跨店每满300减50", "350.00"),
        ("京东,B,200,0,跨店每满300减50", "400.00"),
        ("淘宝,B,200,0,", "400.00"),
    ],
)
def test_only_eligible_rows_of_one_platform_pool(basket, second, total):
    content = f"商品,平台,店铺,价格,运费,优惠\n茶,淘宝,A,200,0,跨店每满300减50\n壶,{second}\n"
    assert basket(content, to="CN")["landed_cost"] == total


def test_a_threshold_on_one_row_covers_that_row_and_says_so(basket):
    plan = basket("item,shop,price,shipping,promo\ntea,A,200,0,满300减30\npot,A,200,0,\n", to="CN")
    assert (plan["landed_cost"], "promotion_on_row" in plan.said("warnings")) == ("400.00", True)


def test_discounts_are_spread_pro_rata(basket):
    plan = basket("item,shop,price,shipping\ntea,A,100,0\npot,A,200,0\n", *promos("满300减30"), to="CN")
    assert [one["paid"] for one in plan["orders"][0]["items"]] == ["90.00", "180.00"]


@pytest.mark.parametrize(
    ("price", "to", "total"), [(2, "US-OR", "35.00"), (6, "US-OR", None), (5.9, "US-OR", "38.90")]
)
def test_a_listed_filler_is_suggested_only_when_the_total_falls(basket, price, to, total):
    plan = basket(f'item,qty,shop,price,shipping\ntea,1,A,33,"6, free over 35"\nclip,0,A,{price},\n', to=to)
    listed = plan["filler"] and plan["filler"]["retailer"] is None
    assert (plan["landed_cost"], plan["filler"]["landed_cost"] if listed else None) == ("39.00", total)


@pytest.mark.parametrize(("price", "extra"), [(70, "5.00"), (61.5, "13.50"), (60, None), (75, None)])
def test_any_filler_must_cost_less_than_it_saves(basket, price, extra):
    plan = basket(f"item,shop,price,shipping\ntea,A,{price},0\n", *promos("$15 off $75"), to="US-NJ")
    assert (plan["filler"] and plan["filler"]["extra"]) == extra


def test_a_filler_may_make_one_shop_cheaper_than_a_split(basket):
    content = 'item,shop,price,shipping\ntea,A,20,"9, free over 41"\npot,A,20,\ntea,B,22,0\npot,C,22,0\n'
    plan = basket(content)
    assert (plan["landed_cost"], plan["filler"]["landed_cost"], plan["filler"]["changes_plan"]) == (
        "44.00",
        "41.00",
        True,
    )


def test_unknown_shipping_is_never_free(basket):
    content = "item,shop,price,shipping\ntea,A,10,5\ntea,B,9,\n"
    plan = basket(content)
    assert (plan.where, plan["landed_cost"], plan["unknown_may_win"]) == ({"tea": "A"}, "15.00", True)
    assert "under $6" in plan.said("next_steps")["give_shipping"]
    assert basket(content, "--shipping", "B=2")["landed_cost"] == "11.00"
    assert basket(content, "--shipping", "free")["landed_cost"] == "9.00"


def test_without_any_shipping_the_total_is_a_floor(basket):
    plan = basket("tea,A,10\npot,A,20\n")
    assert (plan["landed_cost"], plan["at_least"], plan["exact"]) == (None, "30.00", False)


def test_shipping_by_the_piece_and_differing_costs_all_count(basket):
    plan = basket("item,qty,shop,price,shipping\ntea,3,A,10,2 each\npot,1,A,20,5\nurn,1,A,50,9\n")
    assert (plan["orders"][0]["shipping"], "several_parcels" in plan.said("warnings")) == ("20.00", True)


@pytest.mark.parametrize("to", ["US-NJ", "US-CA", "US-NY", "CA-ON", "DE"])
def test_one_item_costs_what_offers_says(basket, offers, to):
    content = "item,shop,price,shipping,coupon,coupon tested\ntea,A,79.99,6.49,15 off 75,yes\n"
    assert basket(content, to=to)["landed_cost"] == offers(content, to=to)["leader"]["landed_cost"]


def test_a_foreign_threshold_is_reached_in_its_own_currency(basket):
    content = 'item,qty,shop,price,shipping\ntea,3,A,€10,"€5, free over €30"\n'
    assert basket(content, "--rate", "EUR=1.0834")["orders"][0]["shipping"] == "0.00"


def test_prices_under_a_cent_are_not_rounded_piece_by_piece(basket):
    assert basket("item,qty,shop,price,shipping\nscrew,1000,A,$0.0350,0\n")["landed_cost"] == "35.00"


def test_a_customs_limit_is_on_the_whole_parcel(basket):
    content = "item,qty,shop,price,shipping,ships from\ntea,{},A,£100,0,CN\n"
    assert [basket(content.format(count), to="GB")["landed_cost"] for count in (1, 2)] == ["100.00", None]


def test_the_gates_of_offers_hold(basket):
    content = "item,shop,price,shipping,stock,condition,grade\ntea,A,10,0,,,\ntea,B,5,0,sold out,,\n"
    content += "tea,C,5,0,,used,\ntea,D,5,0,,,E3\npot,B,sold out,0,,,\n"
    plan = basket(content)
    assert (plan.where, plan["missing"]) == ({"tea": "A"}, ["pot"])
    assert {one["retailer"]: one["reason"] for one in plan["set_aside"]} == {
        "B": "out_of_stock",
        "C": "condition",
        "D": "lead_only",
    }


def test_a_plan_is_confirmed_by_two_fresh_reads_of_each_price(basket):
    def unit(reader):
        price = {
            "sticker": 10,
            "shipping": 0,
            "currency": "USD",
            "stock_state": "in_stock",
            "evidence_grade": "E1",
        }
        about = {"retailer": "A", "reader": reader, "snapshot_ts": "2026-12-01T09:00Z"}
        return about | {"product_match": {"title": "tea", "variant_key": "a|tea|||new"}, "prices": [price]}

    assert [basket([unit("one"), unit(other)])["confirmed"] for other in ("one", "two")] == [False, True]


@pytest.mark.parametrize(
    "content",
    [
        "item,A,B,Cheapest,Diff\nSoap,3,4,3,1\nPan,20,20,20,0\nSubtotal,23,24,,\nShipping,5,6,,\n实付,28,30,,\n",
        "item,shop,price\nSoap,A,3\nPan,A,20\nSubtotal,A,23\nShipping,A,5\n",
        "item,shop,price,shipping\n2x Soap,A,1.50,5\nPan x2,A,10,\n",
        "item,shop,到手价,购买数量,shipping\nSoap,A,11.50,2套,5\n",
        "item,size,shop,price,shipping\nShirt,M,A,11,5\nShirt,XL,A,12,\n",
        "item,shop,price,list price,discount,shipping\nPan,A,24,30,20%,4\n",
        "item,qty,shop,price,shipping,fees\nPan,2,A,10,3,2\nSoap,1,A,3,,\n",
        "item,qty,shop,price,shipping,promo\nPan,2,A,20,4,立减8\n",
        {
            "items": [
                {
                    "name": "Pan",
                    "quantity": 2,
                    "offers": [
                        {"shop": "A", "price": 12, "shipping": 5},
                        {"shop": "B", "price": 14, "shipping": 0},
                    ],
                }
            ]
        },
        {
            "shops": [
                {
                    "name": "A",
                    "shipping": 5,
                    "items": [{"name": "Pan", "price": 20}, {"name": "Soap", "price": 3}],
                }
            ]
        },
    ],
)
def test_sheets_as_people_keep_them(basket, content):
    assert basket(content)["landed_cost"] == "28.00"


@pytest.mark.parametrize("price", ["2 for $5", "3/$10", "3件99元", "$0.25/oz"])
def test_a_price_that_is_not_of_one_piece_is_left_out_and_named(basket, price):
    plan = basket(f"item,shop,price,shipping\nSoap,A,{price},0\nSoap,B,300,0\n")
    assert (plan.where, price in plan.said("warnings")["unread_price"]) == ({"Soap": "B"}, True)


@pytest.mark.parametrize(
    ("text", "cost"),
    [
        ("满99包邮，不满收6元", "0.00"),
        ("不满99收6元", "0.00"),
        ("4,95 pro Artikel", "14.85"),
        *(
            (text, None)
            for text in (
                "8元，满2件包邮",
                "5.99, free on 3+ items",
                "5 + 1 each additional item",
                "首件8元，续件2元",
            )
        ),
        *(
            (text, None)
            for text in ("4,95 + 29,95 Sperrgut", "江浙沪包邮", "ab 4.95", "2/lb", "unknown", "?")
        ),
    ],
)
def test_shipping_that_is_unknown_or_too_intricate_is_not_taken_from_another_row(basket, text, cost):
    plan = basket(f'item,qty,shop,price,shipping\nSoap,1,A,3,free\nPan,3,A,40,"{text}"\n', to="CN")
    assert plan["orders"][0]["shipping"] == cost


def test_free_shipping_by_a_promotion_is_as_unverified_as_any(basket):
    content, text = 'item,shop,price,shipping\nMug,A,40,"6.99, free over 50"\n', "A=free shipping over $35"
    plan = basket(content, "--promo", text)
    assert (plan["landed_cost"], plan["without_unverified"], plan["promotions"][0]["savings"]) == (
        "40.00",
        "46.99",
        "6.99",
    )
    assert basket(content, "--promo", text, "--tested-only")["landed_cost"] == "46.99"
    assert basket(content, "--tested", "A=free shipping", "--tested-only")["landed_cost"] == "40.00"
    assert basket(content, "--shipping", "A=2")["landed_cost"] == "42.00"


def test_the_total_without_unverified_promotions_has_no_lower_tier_either(basket):
    assert basket(CUP, "--promo", "满200减20，满300减50", to="CN")["without_unverified"] == "300.00"


def test_two_checkouts_do_not_pool_a_way_of_paying(basket):
    rows = (f"{shop} pan,{shop},30,0,$10 off $50 with PayPal\n" for shop in "AB")
    assert basket("item,shop,price,shipping,promotion\n" + "".join(rows))["landed_cost"] == "60.00"


def test_a_filler_at_another_shop_may_reach_a_cross_shop_threshold(basket):
    plan = basket(
        "商品,店铺,价格,数量,运费\n鞋,A,290,1,包邮\n袜子,B,12,0,包邮\n", "--promo", "跨店每满300减50", to=None
    )
    assert (plan["filler"]["landed_cost"], "袜子" in plan["filler"]["message"]) == ("252.00", True)


def test_one_name_twice_at_a_shop_is_pointed_out(basket):
    assert "listed_twice" in basket("item,shop,price,shipping\nShirt,A,10,0\nShirt,A,12,0\n").said("warnings")


def test_names_that_are_nearly_one_are_pointed_out(basket):
    assert "similar_items" in basket(
        "item,shop,price,shipping\nCoffee beans,A,9,0\nCofee beans,B,8,0\n"
    ).said("warnings")


def test_a_search_that_runs_out_of_time_says_that_it_is_not_exact(run_basket):
    pick = random.Random(1)
    rows = [
        f'i{item},s{shop},{pick.uniform(20, 30):.2f},"7, free over 99"\n'
        for item in range(30)
        for shop in range(10)
    ]
    done = run_basket(
        "item,shop,price,shipping\n" + "".join(rows), "--time-limit", "1e-9", "--format", "json"
    )
    plan = Plan(json.loads(done.stdout))
    assert (plan["exact"], len(plan.where), "not_exact" in plan.said("warnings")) == (False, 30, True)


@pytest.mark.parametrize("seed", range(12))
def test_the_command_agrees_with_a_brute_force_that_shares_no_code(run_basket, seed):
    pick, shops, is_parallel = random.Random(seed), "ABC", bool(seed % 2)
    prices = [{shop: pick.randrange(30, 200) for shop in shops} for _ in range(5)]
    fee, free, least, off = (
        {shop: pick.randrange(*span) for shop in shops}
        for span in ((5, 15), (100, 300), (100, 300), (10, 40))
    )

    def cost(choice):
        goods = {
            shop: sum(one[shop] for one, at in zip(prices, choice, strict=True) if at == shop)
            for shop in {*choice}
        }
        left = {shop: amount - off[shop] * (amount >= least[shop]) for shop, amount in goods.items()}
        tested = goods if is_parallel else left
        shipping = sum(fee[shop] for shop in goods if tested[shop] < free[shop])
        return sum(left.values()) - sum(tested.values()) // 200 * 30 + shipping

    rows = [
        f"i{at},{shop},{one[shop]},{fee[shop]},{free[shop]},满{least[shop]}减{off[shop]}\n"
        for at, one in enumerate(prices)
        for shop in shops
    ]
    options = [
        "--promo",
        "跨店每满200减30",
        "--stacking",
        "parallel" if is_parallel else "sequential",
        "--format",
        "json",
    ]
    done = run_basket("item,shop,price,shipping,free over,promotion\n" + "".join(rows), *options, to="CN")
    assert Decimal(json.loads(done.stdout)["landed_cost"]) == min(map(cost, product(shops, repeat=5)))


def test_a_spreadsheets_figures_add_up_and_its_text_stays_text(run_basket):
    done = run_basket(TWO.replace("tea", "=tea"), "--promo", "B=$5 off", "--format", "csv")
    rows = [one for one in csv.DictReader(io.StringIO(done.stdout)) if one["section"] == "plan"]
    assert (sum(float(one["landed_cost"]) for one in rows), rows[0]["item"]) == (pytest.approx(32), "'=tea")


@pytest.mark.parametrize(
    ("content", "options", "cause"),
    [
        (TWO, ["--promo", "$5 off $30"], "Whose promotion"),
        (TWO, ["--promo", "C=$5 off"], "no offer from 'C'"),
        (TWO, ["--promo", "A=up to 50% off"], "Cannot read the promotion"),
        (TWO, ["--quantity", "tee=2"], "no item 'tee'"),
        (TWO, ["--shipping", "A=cheap"], "--shipping: cannot read"),
        ("item,qty,shop,price\ntea,1.5,A,3\n", [], "line 2: '1.5' is no quantity"),
        ("item,qty,shop,price\ntea,1,A,3\ntea,2,B,3\n", [], "two quantities"),
        ("item,qty,shop,price\ntea,0,A,3\n", [], "wants nothing"),
        ("shop,price\nA,3\n", [], "no item column"),
        ("item,price\ntea,3\n", [], "no shop column"),
        ("item,shop,amount due\ntea,A,3\n", [], "no price column"),
    ],
)
def test_bad_input_names_its_cause(run_basket, content, options, cause):
    done = run_basket(content, *options)
    assert (done.exit_code, cause in done.stderr) == (2, True), done.stderr


@pytest.mark.parametrize(
    "rows", ["item,shop,price\ntea,C,5\npot,C,6\nmug,C,7\n", "item,C,D\ntea,5,4\npot,6,7\nmug,9,8\n"]
)
def test_a_skipped_row_names_its_own_file(run_basket, rows):
    Path("more.csv").write_text(rows + "Prices as of Monday\n")
    warnings = json.loads(run_basket(TWO, "more.csv", "--format", "json").stdout)["warnings"]
    assert [(one["file"], one["line"]) for one in warnings if "line" in one] == [("more.csv", 5)]


def test_a_spreadsheet_lists_every_loser(run_basket):
    rows = "item,shop,price,shipping,stock\ntea,A,5,0,yes\n" + "".join(
        f"tea,Gone{at}x,4,0,no\n" for at in range(25)
    )
    whole = run_basket(rows, "--format", "csv").stdout
    assert all(f"Gone{at}x" in whole for at in range(25))
    assert run_basket(rows, "--format", "csv", "--top", "20").stdout != whole
