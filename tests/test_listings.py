"""Which reads are of one offer, and what one read may do for another."""

import pytest


def reads(*rows):
    """Of one shop, ten minutes apart, alike but for what each row says."""
    usual = {"shop": "A", "price": "100", "shipping": "0"}
    full = [usual | {"time": f"2026-12-01T09:{n}0Z"} | row for n, row in enumerate(rows)]
    names = list(dict.fromkeys(name for row in full for name in row))
    return "\n".join(["\t".join(names), *("\t".join(row.get(name, "") for name in names) for row in full)])


def totals(reply):
    return [row["landed_cost"] for row in reply["ranking"]]


def test_a_stale_read_fills_no_blank(offers):
    old = {"time": "2026-06-01T09:00Z", "coupon": "$50", "coupon_verified": "yes"}
    assert totals(offers(reads(old, {}, {}))) == ["100.00"]
    assert totals(offers(reads(old, {"shipping": ""}, {"shipping": ""}))) == [None]


def test_free_shipping_at_one_price_is_not_free_at_another(offers):
    assert totals(offers(reads({}, {"price": "20", "shipping": ""}))) == [None]


@pytest.mark.parametrize(
    "other", [{"shipping": "60"}, {"stock": "preorder"}, {"stock": "hmm"}, {"confidence": "low"}]
)
def test_a_doubtful_or_differing_read_confirms_nothing(offers, other):
    sound = {"stock": "in stock", "confidence": "high"}
    assert [offers(reads(first, sound)).winner for first in (sound, other)] == ["A", None]


def test_a_sold_out_page_without_a_price_overrules_earlier_reads_only(offers):
    gone = {"price": "", "stock": "sold out"}
    assert offers(reads({}, {}, gone)).reasons == {"A": "out_of_stock"}
    assert offers(reads(gone, {}, {})).winner == "A"


@pytest.mark.parametrize(
    ("field", "one", "other"),
    [
        ("title", "Hush 700 black", "Hush 700 case"),
        ("url", "https://a.example/p?product_id=1", "https://a.example/p?product_id=2"),
        ("shop", "a.com", "a.ca"),
    ],
)
def test_two_products_do_not_confirm_each_other(offers, field, one, other):
    reply = offers(reads({field: one}, {field: other}))
    assert (reply.winner, len(reply["ranking"])) == (None, 2)


def test_two_prices_on_one_day_are_two_offers(offers):
    day = {"time": "2026-12-01"}
    assert totals(offers(reads(day, day | {"price": "130"}))) == ["100.00", "130.00"]


@pytest.mark.parametrize("field", ["title", "variant"])
def test_another_model_than_the_product_named_is_set_aside(offers, field):
    older = {field: "hush xm4", "price": "90"}
    reply = offers(reads({field: "hush xm5"}, older, older | {"shop": "B"}), "--product", "Hush XM5")
    assert (totals(reply), set(reply.reasons.values())) == (["100.00"], {"other_variant"})


def test_a_variant_is_named_by_whole_parts(run_offers):
    done = run_offers(reads({"variant": "acme|phone 15 pro|black"}), "--variant", "phone 15")
    assert (done.exit_code, "only part of acme|phone 15 pro|black" in done.stderr) == (2, True)


def test_one_key_may_be_spelt_two_ways(offers):
    assert offers(reads({"variant": "acme|h-5|black|-"}, {"variant": "acme|h5|black"})).winner == "A"


def test_a_spec_is_no_model_number(offers):
    assert totals(offers(reads({"title": "Slate 13 16GB RAM 512 SSD"}), "--product", "Slate 13 512GB")) == [
        "100.00"
    ]


def test_one_page_is_one_offer_however_its_title_is_worded(offers):
    page = {"url": "https://a.example/p/1"}
    assert offers(reads(page | {"title": "Hush"}, page | {"title": "Hush headphones"})).winner == "A"


def test_where_it_ships_from_outlasts_a_read(offers):
    old = {"time": "2026-12-01T05:00Z", "ships_from": "CN"}
    assert "cross_border" in offers(reads(old, {})).of("flags")["A"]


@pytest.mark.parametrize("other", [{"title": "Hush white"}, {"condition": "used"}, {"time": ""}])
def test_another_sold_out_page_overrules_nothing(offers, other):
    assert totals(offers(reads({"title": "Hush black"}, {"price": "", "stock": "sold out"} | other))) == [
        "100.00"
    ]


def test_leads_have_no_vote_on_the_variant(offers):
    leads = [{"shop": shop, "variant": "other", "grade": "E3"} for shop in "BC"]
    assert offers(reads({"variant": "k"}, {"variant": "k"}, *leads)).winner == "A"


def test_a_program_that_reads_twice_confirms_nothing_in_flat_json_either(offers):
    read = {
        "retailer": "A",
        "price": 100,
        "shipping": 0,
        "reader": "bot",
        "grade": "E1",
        "variant": "k",
        "stock": "in stock",
    }
    reply = offers([read | {"time": f"2026-12-01T09:{minute}Z"} for minute in ("00", "30")])
    assert (reply.winner, totals(reply)) == (None, ["100.00"])


def test_a_cross_border_shop_wins_only_once_its_dispatch_is_known(offers):
    shop = {"shop": "AliExpress"}
    assert offers(reads(shop, shop)).winner is None
    assert offers(reads(shop, shop | {"ships_from": "US"})).winner == "AliExpress"


def test_a_shop_is_first_party_only_where_its_seller_was_read(offers):
    tiers = [
        offers(reads({"shop": "Amazon"} | sold)).of("seller_tier") for sold in ({}, {"seller": "Amazon.com"})
    ]
    assert tiers == [{"Amazon": "L3"}, {"Amazon": "L1"}]


@pytest.mark.parametrize(
    ("seller", "tier"), [("Bob's Deals", "L3"), ("Amazon.com Services LLC", "L1"), ("Sony Official", "L1")]
)
def test_only_the_shop_or_the_brand_can_be_called_first_party(offers, seller, tier):
    row = f"shop,price,seller,tier,variant\nAmazon,$50,{seller},L1,sony|h5|||new\n"
    assert offers(row).of("seller_tier") == {"Amazon": tier}


def test_a_full_stop_does_not_turn_germany_into_delaware(offers):
    assert offers("shop,price,shipping,ships from\nA,999 €,0,DE.\n", to="DE").of("landed_cost") == {
        "A": "999.00"
    }
