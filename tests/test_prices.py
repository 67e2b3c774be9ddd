from decimal import Decimal

import pytest

from weighup import BadInput, parse_price


@pytest.mark.parametrize(
    ("text", "amount", "currency"),
    [
        ("$1,299.99", "1299.99", None),
        ("2.499 €", "2499", "EUR"),
        ("2.499,90 EUR", "2499.90", "EUR"),
        ("€ 7,5", "7.5", "EUR"),
        ("249,- €", "249", "EUR"),
        ("19€99", "19.99", "EUR"),
        ("£19⁹⁹", "19.99", "GBP"),
        ("$24. 50", "24.50", None),
        ("3.250 BHD", "3.250", "BHD"),
        ("CHF 2'450.50", "2450.50", "CHF"),
        ("7\u202f490 ₽", "7490", "RUB"),
        ("25 тыс. руб.", "25000", "RUB"),
        ("3.5万元", "35000", "CNY"),
        ("￥２９９", "299", None),
        ("₹2,49,900", "249900", "INR"),
        ("US $15.00", "15.00", "USD"),
        ("$2,100.00 CAD", "2100.00", "CAD"),
        ("4.990 Ft", "4990", "HUF"),
        ("2.15E+03", "2150", None),
        ("List price $120, now $95", "95", None),
        ("UVP 99,99 € jetzt 79,99 €", "79.99", "EUR"),
        ("Save $20 - $179", "179", None),
        ("$15 off: $60", "60", None),
        ("$30/month or $699", "699", None),
        ("$25 + $5 shipping", "25", None),
        ("2 for £10", "10", "GBP"),
        ("1万2千元", "12000", "CNY"),
        ("$1.2M", "1200000", None),
        ("4千8", "4800", None),
        ("4千8百元", "4800", "CNY"),
        ("1万2千5", "12500", None),
        ("1,2 Tsd. €", "1200", "EUR"),
        ("99p", "0.99", "GBP"),
        ("10 руб. 50 коп.", "10.50", "RUB"),
        ("$719 or 24 x $29.99", "719", None),
        ("1万2000元", "12000", "CNY"),
        ("定金100元 总价2999元", "2999", "CNY"),
        ("月供299元 3999元", "3999", "CNY"),
        ("0,99 €/100 g 4,95 €", "4.95", "EUR"),
        ("Éco-part. 2 € 499 €", "499", "EUR"),
        ("$50 coupon, $450", "450", None),
        ("Free", "0", None),
    ],
)
def test_reads_the_price(text, amount, currency):
    price = parse_price(text)
    assert (price.amount, price.currency) == (Decimal(amount), currency)


@pytest.mark.parametrize(
    "text",
    [
        "",
        "N/A",
        "Call us",
        "25% off",
        "2025-03-01",
        "12 kg",
        "Only 3 left",
        "iPhone 15",
        "Save $20",
        "-$5.00",
        "1,2,3",
        "24 x $29.99",
        "43 ℃, 97 µm",
        "5 Ω",
        "4千80",
        "32 ohm",
        "5 µg",
    ],
)
def test_finds_no_price_where_there_is_none(text):
    assert parse_price(text) is None


@pytest.mark.parametrize(
    ("text", "hints", "currency"),
    [
        ("$5", {"region": "US-NJ"}, "USD"),
        ("$5", {"region": "AU"}, "AUD"),
        ("$5", {"currency": "cad"}, "CAD"),
        ("$5", {"region": "DE"}, None),
        ("¥500", {"region": "JP"}, "JPY"),
        ("¥500", {"currency": "CNY"}, "CNY"),
        ("500", {"region": "UK"}, "GBP"),
        ("5 €", {"currency": "USD"}, "EUR"),
    ],
)
def test_a_hint_settles_a_shared_sign_but_overrides_nothing(text, hints, currency):
    assert parse_price(text, **hints).currency == currency


def test_a_hint_that_names_no_currency_is_refused():
    with pytest.raises(BadInput, match="'dollarydoos' is not a currency"):
        parse_price("5", currency="dollarydoos")


@pytest.mark.parametrize("text", ["$27O", "27O €", "$1O.99", "1ОО руб"])
def test_a_letter_typed_for_a_zero_gives_no_price(text):
    assert parse_price(text) is None
