"""Each expected figure is worked from the rates by the sum in its comment."""

import pytest


def row(**cells):
    cells = {"shop": "A", "price": "100", "shipping": "10"} | cells
    return "\t".join(cells) + "\n" + "\t".join(map(str, cells.values())) + "\n"


@pytest.mark.parametrize(
    ("to", "cells", "tax", "standing"),
    [
        ("US-NJ", {}, "7.29", "current"),  # 6.625% of 110
        ("US-MA", {}, "6.25", "current"),  # shipping is exempt
        ("US-NY", {}, "9.39", "assumed"),  # 4 + 4.54
        ("US-DC", {}, "6.60", "current"),
        ("US-OR", {}, "0.00", "current"),
        ("US-NJ", {"category": "jeans"}, "0.00", "current"),
        ("US-MA", {"category": "sweater", "price": 200}, "1.56", "current"),  # on 25
        ("US-NY", {"category": "clothing"}, "4.99", "assumed"),  # the local 4.54% of 110
        ("US-NY", {"category": "clothing", "price": 110}, "10.25", "assumed"),
        ("US-TX", {"category": "groceries"}, "0.00", "current"),
        ("US-VA", {"category": "food"}, "1.00", "current"),
        ("US-NJ", {"tax": "$5"}, "5.00", "given"),
        ("US-NJ", {"tax_rate": "0.08"}, "8.80", "current"),
        ("US-NJ", {"tax": "included"}, "0.00", "given"),
        ("CA-QC", {}, "16.47", "stale"),  # 14.975% of 110
        ("GB", {}, "0.00", "current"),
        ("GB", {"price": "£100 ex VAT"}, "22.00", "current"),
        ("FI", {"tax_included": "netto"}, "28.05", "current"),
    ],
)
def test_tax(offers, to, cells, tax, standing):
    line = offers(row(**cells), to=to).line("tax")
    assert (line["amount"], line["standing"]) == (tax, standing)
    assert ("(assumed)" in line["message"]) == (standing == "assumed")


@pytest.mark.parametrize(
    ("cells", "duty"),
    [
        ({"origin": "CN", "category": "camera lens"}, "39.80"),  # 2.3 + 25 + 12.5
        ({"origin": "Thailand", "category": "lens"}, "14.80"),
        ({"origin": "JP", "hts": "9002.11.9000"}, "12.50"),
        ({"origin": "IT", "category": "sneakers"}, "20.00"),  # already over the EU's floor of 10
        ({"origin": "CN", "category": "laptop"}, "0.00"),
        ({"origin": "CN", "category": "books"}, "7.50"),
        ({"origin": "BR", "category": "toy"}, "37.50"),
        ({"origin": "HK", "category": "charger"}, "12.50"),
        ({"origin": "NZ", "category": "toy"}, None),
        ({"category": "laptop bag"}, None),
        ({"hts": "8518"}, None),
        ({"duty_prepaid": "yes"}, "0.00"),
        ({"duty": "20%"}, "20.00"),
    ],
)
def test_us_duty(offers, cells, duty):
    reply = offers(row(price="$100", ships_from="CN", **cells))
    assert reply.of("duty") == {"A": duty}
    assert (
        ("duty_likely" in reply["leader"]["flags"])
        == (reply["leader"]["landed_cost"] is None)
        == (duty is None)
    )


def test_duty_follows_the_law_of_the_day(offers):
    content = row(price="$100", ships_from="CN", category="toy")
    days = ("2026-01-15", "2026-05-01", "2026-08-01")
    assert [offers(content, at=day).of("duty")["A"] for day in days] == [None, "10.00", "12.50"]


@pytest.mark.parametrize(
    ("to", "cells", "figures"),
    [
        ("DE", {"price": "100 €", "ships_from": "FR"}, ["0.00", "0.00", "0.00"]),
        ("DE", {"price": "100 €", "ships_from": "CN"}, ["3.00", "2.00", "0.00"]),  # the seller collects VAT
        (
            "DE",
            {"price": "100 €", "ships_from": "CH", "tax_included": "no"},
            ["3.00", "2.00", "21.85"],
        ),  # of 115
        ("DE", {"price": "200 €", "ships_from": "CH"}, [None, "2.00", None]),
        ("DE", {"price": "200 €", "ships_from": "CH", "duty": "0"}, ["0.00", "2.00", "40.28"]),  # of 212
        ("GB", {"price": "£135", "ships_from": "US"}, ["0.00", "0.00", "0.00"]),
        ("GB", {"price": "£200", "ships_from": "US", "duty": "4%"}, ["8.00", "0.00", "43.60"]),  # of 218
        ("CA-ON", {"price": "C$40", "ships_from": "US"}, ["0.00", "0.00", "0.00"]),
        ("CA-ON", {"price": "C$100", "ships_from": "US"}, ["0.00", "0.00", "13.00"]),
        ("CA-ON", {"price": "C$100", "ships_from": "CN"}, [None, "0.00", None]),
        ("AU", {"price": "A$2000", "ships_from": "JP"}, ["100.00", "0.00", "211.00"]),
        ("CN", {"price": "1000元", "ships_from": "JP"}, ["0.00", "0.00", "91.91"]),  # 9.1% of 1010
        ("CN", {"price": "1000元", "ships_from": "JP", "category": "口红"}, ["0.00", "0.00", "232.91"]),
        ("CN", {"price": "250元", "ships_from": "JP", "route": "mail"}, ["0.00", "0.00", "0.00"]),
        ("CN", {"price": "251元", "ships_from": "JP", "route": "mail"}, ["0.00", "0.00", "50.20"]),
        ("US-OR", {"price": "$3000", "ships_from": "CN", "category": "laptop"}, ["0.00", "34.58", "0.00"]),
    ],
)
def test_borders(offers, to, cells, figures):
    leader = offers(row(**cells), to=to)["leader"]
    assert [leader[name] for name in ("duty", "fees", "tax")] == figures


@pytest.mark.parametrize(
    ("cells", "options", "cost"),
    [
        ({"shop": "walmart.com", "price": 30}, [], "6.99"),
        ({"shop": "Walmart", "price": 30}, ["--member", "Walmart+"], "0.00"),
        ({"shop": "Walmart", "price": 20}, ["--quantity", "2"], "0.00"),
        ({"shop": "Walmart", "price": 40, "coupon": 10, "coupon_verified": "yes"}, [], "6.99"),
        ({"shop": "Walmart", "price": 40, "seller": "Some Trader"}, [], None),
        ({"shop": "Amazon", "price": 30}, [], None),
        ({"shop": "Amazon", "price": 30}, ["--member", "prime"], "0.00"),
        ({"shop": "eBay"}, [], None),
        ({}, ["--shipping", "a=4.50"], "4.50"),
        ({"shipping": "free over $150, else $7.95"}, [], "7.95"),
        ({"shipping": "Free over $50"}, [], "0.00"),
        ({"shipping": "free over $150"}, [], None),
        ({"shipping": "free with Prime"}, [], None),
        ({"shipping": "calculated at checkout"}, [], None),
        ({"shipping": "+ $5.99 shipping"}, [], "5.99"),
    ],
)
def test_shipping(offers, cells, options, cost):
    assert offers(row(**{"shipping": ""} | cells), *options)["leader"]["shipping"] == cost


def test_a_rate_ages_from_current_to_stale_to_assumed(offers):
    content = row(shop="Walmart", seller="Walmart", price=30, shipping="")
    lines = [offers(content, at=day).line("shipping") for day in ("2026-12-01", "2026-12-25", "2027-07-01")]
    assert [(line["amount"], line["standing"]) for line in lines] == [
        ("6.99", one) for one in ("current", "stale", "assumed")
    ]


def test_a_conversion_cites_its_rate_and_rounds_once(offers):
    leader = offers(row(price="33.33 EUR", shipping="5"), "--rate", "EUR=1.105", "--quantity", "3")["leader"]
    assert (leader["goods"], leader["shipping"], leader["sticker"]) == ("110.49", "5.53", "33.33")
    assert (leader["fx"]["rate"], leader["fx"]["provider"]) == ("1.105", "given")


def test_packs_rank_by_the_price_per_unit(offers):
    reply = offers("shop,price,shipping,pack\nA,10,0,500 g\nB,24,3,3 x 500 g\nC,9,0,1 lb\n")
    assert list(reply.of("unit_price").items()) == [("B", "18.00"), ("C", "19.84"), ("A", "20.00")]


@pytest.mark.parametrize(
    ("typed", "code"),
    [
        ("nj", "US-NJ"),
        ("new jersey", "US-NJ"),
        ("07030-1234", "US-NJ"),
        ("San Jose, CA", "US-CA"),
        ("Québec", "CA-QC"),
        ("K1A 0B1", "CA-ON"),
        ("SW1A 1AA", "GB"),
        ("uk", "GB"),
        ("中国", "CN"),
        ("AU 2000", "AU"),
        ("10115, Germany", "DE"),
    ],
)
def test_a_destination_by_code_name_or_postcode(offers, typed, code):
    assert offers(row(), to=typed)["intent"]["ship_to"] == code


@pytest.mark.parametrize(
    ("typed", "cause"),
    [
        (None, "--ship-to"),
        ("CA", "US-CA or Canada"),
        ("US", "depends on the state"),
        ("Japan", "--tax-rate"),
        ("2000", "AU 2000"),
        ("Germny", "'Germany'"),
    ],
)
def test_a_destination_that_leaves_the_tax_open_is_refused(run_offers, typed, cause):
    done = run_offers(row(), to=typed)
    assert (done.exit_code, cause in done.stderr) == (2, True)


def test_elsewhere_the_user_gives_the_rate(offers):
    assert offers(row(price="1005", shipping="0"), "--tax-rate", "10%", to="Japan").of("landed_cost") == {
        "A": "1106"
    }
