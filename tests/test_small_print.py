"""Cells as shops word them. None is a total that stays unknown."""

import re
from pathlib import Path

import pytest


def row(price="$100", shipping="0", **more):
    cells = {"shop": "A", "price": price, "shipping": shipping} | more
    return "\t".join(cells) + "\n" + "\t".join(cells.values())


@pytest.mark.parametrize(
    ("text", "total"),
    [
        ("free for orders over $50", "100.00"),
        ("free with $35 purchase", "100.00"),
        ("Free on orders $35+", "100.00"),
        ("free 2-day shipping", "100.00"),
        ("Free 2nd day air, order by 2pm", "100.00"),
        ("Free 2 business-day shipping", "100.00"),
        ("Free in 3-5 bus. days", "100.00"),
        ("$5.99 - 3 days", "105.99"),
        ("$5 - 3 days", "105.00"),
        ("FREE delivery Tue, Dec 8", "100.00"),
        ("$6.99 delivery December 8 - 10", "106.99"),
        ("free with orders over $150", None),
        ("free 2-day shipping over $150", None),
        ("free next day over $150", None),
        ("kostenlos ab 150, 2-3 Tage", None),
        ("满399包邮 3天达", None),
        ("free over $150 or $5.99, 2 days", "105.99"),
        ("$9.99, 3-5 days, tax included", "109.99"),
        ("$6 (free with Prime)", "106.00"),
        ("free with Prime or over $150, else $7", "107.00"),
        ("free pickup or $5.99", "105.99"),
        ("Free store pickup", None),
        ("Selbstabholung kostenlos", None),
        ("Free click and collect", None),
        ("pickup (free)", None),
        ("$0 (store pickup)", None),
        ("kostenlos (Abholung im Markt)", None),
        ("Free ship-to-store", None),
        ("Free shipping. Pickup available", "100.00"),
        ("Free, pickup available", "100.00"),
        ("Free delivery + pickup", "100.00"),
        ("Free pickup and delivery", "100.00"),
        ("Pickup, $0", None),
        ("Filialabholung kostenlos", None),
        ("delivery only $5 (no pickup)", "105.00"),
        ("Versand $4.99, Abholung nur in Berlin", "104.99"),
        ("包邮，仅北京可自提", "100.00"),
        ("包邮 可自提", "100.00"),
        ("包邮/自提", "100.00"),
        ("Free shipping & pickup", "100.00"),
        ("curbside delivery $49", "149.00"),
        ("free pickup or delivery", None),
        ("free shipping or pickup", "100.00"),
        ("<b>$6.95, free over $160</b>&nbsp;", "106.95"),
        ("free, members only", None),
        ("$5-$10", None),
        ("5 - 10", None),
        ("$5 to $10", None),
        ("5 bis 10", None),
        ("USD 4.50", "104.50"),
    ],
)
def test_shipping(offers, text, total):
    assert offers(row(shipping=text)).of("landed_cost") == {"A": total}


@pytest.mark.parametrize(
    ("text", "total"),
    [
        ("10% off (max $5)", "95.00"),
        ("10% up to $5", "95.00"),
        ("up to $20 off", "100.00"),
        ("$20 off when you spend $150", "100.00"),
        ("spend $150 get $20 off", "100.00"),
        ("spend $50 and get $20 off", "80.00"),
        ("$20 (min $150)", "100.00"),
        ("$20 on orders over $150", "100.00"),
        ("$20 off $75+", "80.00"),
        ("$20 off €500", "100.00"),
        ("$20 off 3 items", "100.00"),
        ("$20 if you buy 2", "100.00"),
        ("每满30减10", "70.00"),
        ("满80-30", "70.00"),
        ("9折", "90.00"),
        ("每满20减3，最高减9", "91.00"),
        ("每满30减4，上限10", "90.00"),
        ("满30减2，满50减5", "95.00"),
        ("满30减2；满50减5", "95.00"),
        ("满600减60，满50减5", "95.00"),
        ("满50减20，再打95折", "76.00"),
        ("每满30减10 仅限某类", "100.00"),
        ("$5 off $30, $10 off $80, $50 off $200", "90.00"),
        ("20% off every order", "80.00"),
        ("10% per booking", "90.00"),
        ("满1件9折", "90.00"),
        ("连住9折", "90.00"),
        ("连住10折", "100.00"),
        ("$10 and $5", "85.00"),
        ("$20 off next order", "100.00"),
        ("$20 gift card", "100.00"),
        ("$10 off every $40", "80.00"),
        ("$10 off, 1 per customer", "100.00"),
        ("$20 off, expires 12/31", "80.00"),
        ("$20 off (limit 1)", "80.00"),
        ("15% off until Dec 31", "85.00"),
        ("$10 off your 1st order", "90.00"),
        ("20% off 3 or more", "100.00"),
        ("$20 off 2+ items", "100.00"),
        ("85折", "85.00"),
        ("10% + $20", "72.00"),
        ("$20 + 10%", "72.00"),
    ],
)
def test_coupon_terms(offers, text, total):
    assert offers(row(coupon=text, coupon_verified="yes")).of("landed_cost") == {"A": total}


@pytest.mark.parametrize(
    ("price", "to", "total"),
    [
        ("30 € exkl. MwSt.", "DE", "35.70"),
        ("30 € zzgl. 19% MwSt.", "DE", "35.70"),
        ("30 € (ohne MwSt)", "DE", "35.70"),
        ("30 € zzgl. USt", "DE", "35.70"),
        ("30 € inkl. 19% MwSt.", "DE", "30.00"),
        ("£45 (excluding VAT)", "GB", "54.00"),
        ("£120 (was £130) inc VAT", "GB", "120.00"),
        ("£54 (£45 ex VAT)", "GB", "54.00"),
        ("£54 inc VAT (ex VAT £45)", "GB", "54.00"),
        ("£45 (inc VAT £54)", "GB", "54.00"),
        ("35,70 € (netto 30,00 €)", "DE", "35.70"),
        ("30 € zzgl. gesetzlicher MwSt.", "DE", "35.70"),
        ("30 € zzgl. Versand und MwSt.", "DE", "35.70"),
        ("2999元（不含税2654元）", "CN", "2999.00"),
        ("£45 (£54 inc VAT)", "GB", "54.00"),
        ("£45 ex VAT (£54 inc VAT)", "GB", "54.00"),
    ],
)
def test_net_and_gross_prices(offers, price, to, total):
    assert offers(row(price), to=to).of("landed_cost") == {"A": total}


@pytest.mark.parametrize("cells", [{"tax": "not included"}, {"tax_estimate": "0"}])
def test_sales_tax_is_still_owed(offers, cells):
    assert offers(row(**cells), to="US-NJ").of("landed_cost") == {"A": "106.63"}


def test_the_vat_in_a_foreign_price_pays_no_sales_tax(offers):
    reply = offers(row("€100 incl VAT", ships_from="DE", duty="0"), "--rate", "EUR=1", to="US-NJ")
    assert reply.line("tax")["amount"] == "6.63"


def test_a_mark_of_tax_is_a_whole_word(offers):
    assert offers(row("$100 (Rabattcode möglich)"), to="US-NJ").of("landed_cost") == {"A": "106.63"}


def test_rates_are_rates(offers):
    assert offers(row(), "--tax-rate", "0.08").of("landed_cost") == {"A": "108.00"}
    assert offers(row("$400", ships_from="CN", duty_rate="25")).line("duty")["amount"] == "100.00"


@pytest.mark.parametrize(
    ("place", "to"), [("NJ", "US-OR"), ("Reno, NV", "US-OR"), ("ON", "CA-QC"), ("深圳", "上海")]
)
def test_a_place_at_home_crosses_no_border(offers, place, to):
    assert "cross_border" not in offers(row("100", ships_from=place), to=to).of("flags")["A"]


@pytest.mark.parametrize(
    ("content", "cause"),
    [(row(ships_from="IL"), "US-IL"), ("shop,price,shipping\nA,$1,299.00\n", "comma cut in two")],
)
def test_what_could_be_read_two_ways_is_refused(run_offers, content, cause):
    done = run_offers(content)
    assert (done.exit_code, cause in done.stderr) == (2, True)


@pytest.mark.parametrize("size", ["12 pack of 500ml", "500 ml, pack of 12", "12 x 500ml"])
def test_a_multipack_is_all_its_bottles(offers, size):
    assert offers(row("$15", pack=size)).of("unit_price") == {"A": "2.50"}


@pytest.mark.parametrize(
    ("cells", "reason"),
    [
        ({"stock": "none left"}, "out_of_stock"),
        ({"stock": "0 left"}, "out_of_stock"),
        ({"stock": "OOS"}, "out_of_stock"),
        ({"stock": "10 left"}, None),
        ({"status": "sold out"}, "out_of_stock"),
        ({"price": "$100 (sold out)"}, "out_of_stock"),
        ({"price": "$100 (refurbished)"}, "condition"),
        ({"price": "$100 with trade-in"}, "conditional_price"),
        ({"price": "$100 (with trade-in)"}, "conditional_price"),
        ({"price": "$100 after $50 mail-in rebate"}, "conditional_price"),
        ({"price": "$100 (after $50 rebate)"}, "conditional_price"),
        ({"price": "$100 with trade-in ($150)"}, "conditional_price"),
        ({"price": "$100 with 2 year contract"}, "conditional_price"),
        ({"price": "$100 with coupon ($20)"}, "conditional_price"),
        ({"price": "$100 with trade-in (up to $150)"}, "conditional_price"),
        ({"price": "$100 with code SAVE20, ends 12/31"}, "conditional_price"),
        ({"price": "100 $ mit Gutschein (bis 31.12.)"}, "conditional_price"),
        ({"price": "$100以旧换新（补贴$40）"}, "conditional_price"),
        ({"price": "with trade-in: $100"}, "conditional_price"),
        ({"price": "$100 with Prime ($2.49/oz)"}, "membership"),
        ({"price": "$100 member price"}, "membership"),
        ({"price": "$100 with Prime"}, "membership"),
        ({"price": "$100 (trade-in required)"}, "conditional_price"),
        ({"price": "$100 with carrier activation"}, "conditional_price"),
        ({"price": "$100 after MIR"}, "conditional_price"),
        ({"price": "100 $ bei Inzahlungnahme"}, "conditional_price"),
        ({"price": "100 $ nach Cashback"}, "conditional_price"),
        ({"price": "$100 Prime exclusive"}, "membership"),
        ({"price": "100 $ nur für Prime-Mitglieder"}, "membership"),
        ({"price": "$100（88VIP价）"}, "membership"),
        ({"shipping": "Pickup only"}, "no_delivery"),
        ({"shipping": "Free (pickup only)"}, "no_delivery"),
        ({"title": "Hush 700 (Renewed)"}, "condition"),
        ({"title": "Cable, used for charging"}, None),
        ({"url": "HTTPS://m.slickdeals.net/f/1"}, "lead_only"),
        ({"url": "shopping.google.com/p"}, "lead_only"),
        ({"seller": "Joe", "tier": "L1", "rating": "60%"}, "seller_trust"),
        ({"shop": "Best Buy", "rating": "4.6"}, None),
        ({"seller": "Not Official Store"}, "unauthorised"),
        ({"seller": "非官方小店"}, "unauthorised"),
    ],
)
def test_a_gate_hears_it_wherever_it_is_said(offers, cells, reason):
    assert offers(row(**cells), "--authorised-only").reasons == ({"A": reason} if reason else {})


@pytest.mark.parametrize("cells", [{"cashback_source": "Honey Gold"}, {"notes": "via Slickdeals link"}])
def test_cashback_through_an_affiliate_does_not_count(offers, cells):
    assert offers(row(cashback="50", **cells)).of("landed_cost") == {"A": "100.00"}


def test_a_german_word_for_in_stock(offers):
    assert offers(row(stock="lagernd")).of("stock_state") == {"A": "in_stock"}


@pytest.mark.parametrize(
    "price",
    [
        "$80 with trade-in, or $100",
        "$100 ($80 with trade-in)",
        "$80 for members / $100",
        "$100 ($20 rebate)",
        "$80 members, $100 non-members",
        "$100 without trade-in",
        "$100 from the shop",
        "$100 down from $140",
        "$100 with Prime shipping",
        "$100 with card reader",
        "$100 with 5% cash back",
        "$100 w/ 1 year subscription included",
        "$100（以旧换新最高补贴50）",
        "$100 (free shipping over $60 with Prime)",
        "$100 (members get $60 back)",
        "$100 (REI members earn $10)",
        "$100 (no Costco membership needed)",
        "$100, membership not required",
        "$100 会员价$90",
        "$100 (trade-in available)",
        "$100（支持以旧换新）",
    ],
)
def test_the_price_without_strings_counts(offers, price):
    reply = offers(row(price), *["--member", "A,prime"] * bool(re.search("Prime|get|earn", price)))
    assert (reply.of("landed_cost"), "price_unsure" in reply.of("flags")["A"]) == ({"A": "100.00"}, False)


@pytest.mark.parametrize(
    ("price", "member"),
    [
        ("$120, $100 with Prime", "prime"),
        ("$100 with Prime, $120 otherwise", "prime"),
        ("$100 with Prime", "prime"),
        ("$100 for members", "A"),
    ],
)
def test_a_member_gets_the_members_price(offers, price, member):
    assert offers(row(price), "--member", member).of("landed_cost") == {"A": "100.00"}


@pytest.mark.parametrize(
    "price",
    [
        "from $100",
        "Starting from $100",
        "$100 and up",
        "$100 (starting price)",
        "$100-$140",
        "ab 100 $",
        "$100+",
        "100元起",
    ],
)
def test_the_lowest_of_several_prices_cannot_win(offers, price):
    assert "price_unsure" in offers(row(price), "--rate", "CNY=1").of("flags")["A"]


@pytest.mark.parametrize(
    ("stock", "is_short"),
    [
        ("only 2 left", True),
        ("仅剩2件", True),
        ("3 left", False),
        ("1", False),
        ("in stock, ships in only 2 days", False),
        ("> 2 in stock", False),
        ("In stock (2)", True),
        ("noch 2 Stück", True),
        ("库存2件", True),
        ("Last one", True),
        ("2 available in store, 50 online", False),
        ("Only 2 left in stock - order soon.", True),
        ("more than 2 available", False),
    ],
)
def test_a_shop_must_have_as_many_as_are_wanted(offers, stock, is_short):
    assert offers(row(stock=stock), "--quantity", "3").reasons == ({"A": "out_of_stock"} if is_short else {})


@pytest.mark.parametrize(
    "content",
    [
        "Shop;Preis brutto;Preis netto;Versand\nA;119,00;;0\nB;;200,00;0\nC;357,00;300,00;0",
        "Shop;Nettopreis;Bruttopreis;Versand\nA;;119,00;0\nB;200,00;;0\nC;300,00;357,00;0",
        "Shop;Preis brutto;Preis netto;Versand\nA;auf Anfrage;100;0\nB;238;;0\nC;357;;0",
        "Anbieter;Shop;net price;cost;Versand\nx;A;1;119;0\ny;B;1;238;0\nz;C;1;357;0",
        "Anbieter;Preis;Brutto/Netto;Versand\nA;119;brutto;0\nB;200;netto;0\nC;357;brutto;0",
        "shop,net price (EUR),shipping\nA,100,0\nB,200,0\nC,300,0",
        "shop,price ex VAT,shipping\nA,100,0\nB,200,0\nC,300,0",
    ],
)
def test_headers_say_gross_or_net(offers, content):
    assert offers(content, to="DE").of("landed_cost") == {"A": "119.00", "B": "238.00", "C": "357.00"}


def test_a_foreign_vat_that_stays_in_the_price_is_named(offers):
    reply = offers(row("CHF 800 inkl. MwSt.", ships_from="CH", duty="0"), "--rate", "CHF=1", to="DE")
    assert "own VAT is left in the price" in str(reply.line("tax"))


@pytest.mark.parametrize(("day", "reasons"), [("Mittwoch", {}), ("friday", {"A": "too_late"})])
def test_the_buyer_gives_a_delivery_date_that_an_offer_lacks(offers, day, reasons):
    reply = offers(row(), "--need-by", "bis Donnerstag", "--arrives", f"A={day}")
    assert (reply.reasons, "no_delivery_date" in reply.of("flags").get("A", ())) == (reasons, False)


def test_the_terminal_says_when_each_price_was_read(run_offers):
    assert "1. [fetched 2026-12-01 09:30 UTC]" in run_offers(row(time="2026-12-01T09:30Z")).stdout


@pytest.mark.parametrize(
    ("cells", "is_read"), [(("DE", "CH"), True), (("CH", "CH"), False), (("DE", "weltweit"), False)]
)
def test_a_column_of_countries_is_where_shops_ship_from_if_it_can_be(offers, cells, is_read):
    reply = offers("Shop;Preis;Versand;Land\nA;100;0;{}\nB;100;0;{}".format(*cells), to="DE")
    assert ("cross_border" in reply.of("flags")["B"], "column_assumed" in reply.codes("warnings")) == (
        is_read,
    ) * 2


def test_a_column_for_each_currency_keeps_a_range_a_range(offers):
    reply = offers("shop,Price (USD),Price (EUR),shipping\nA,90-120,,0\nB,,100,0", "--rate", "EUR=2")
    assert (reply.of("landed_cost"), "price_unsure" in reply.of("flags")["A"]) == (
        {"A": "90.00", "B": "200.00"},
        True,
    )


def test_a_basket_warns_of_too_few_pieces_left(weighup):
    Path("b.csv").write_text("item,quantity,shop,price,shipping,stock\nTea,3E+00,A,$10,free,2 left\n")
    assert "'2 left' on Tea" in weighup("basket", "b.csv", "--ship-to", "US-OR").stdout


@pytest.mark.parametrize(("options", "total"), [((), "100.00"), (("--member", "A"), "90.00")])
def test_a_column_of_members_prices(offers, options, total):
    assert offers(row(**{"member price": "$90"}), *options).of("landed_cost") == {"A": total}
