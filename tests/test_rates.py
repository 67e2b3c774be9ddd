import json
from datetime import date
from pathlib import Path

import pytest

from weighup import data
from weighup.formats.rate_files import rate_book
from weighup.values.places import EU

BOOK = rate_book(date(2026, 12, 1))


def test_every_promised_destination_has_a_rate():
    states = [f"{country}-{code}" for country in ("US", "CA") for code in data.load("places")[country]]
    assert len(states) == 51 + 13
    assert all(BOOK.get("sales_tax", code) for code in states)
    assert all(BOOK.get("vat", country) for country in (*EU, "GB", "AU", "CN"))


def test_every_kind_of_goods_with_a_line_has_its_tariff():
    assert all(BOOK.get("tariff", row["hts"]) for row in data.load("goods").values() if "hts" in row)


def test_a_row_without_a_source_and_a_date_is_assumed():
    bare = [row for row in BOOK.rows.values() if not (row.source and row.verified)]
    assert bare
    assert {row.standing(BOOK.today) for row in bare} == {"assumed"}


def test_rates_says_what_is_due(weighup):
    def due(day):
        reply = json.loads(weighup("rates", "shipping", "--due", "--as-of", day, "--format", "json").stdout)
        return {row["key"] for row in reply["rows"]}

    assert due("2026-12-20") - due("2026-12-19") == {"amazon", "walmart", "target", "bestbuy"}


def test_a_users_row_overrides_and_does_not_borrow_the_old_source(offers, home):
    (home / "rates.toml").write_text(
        "[sales_tax.US-NJ]\nrate = 10\n[shipping.acme]\nthreshold = 200\nfee = 10\n"
    )
    reply = offers("shop,price\nAcme,100\n", to="US-NJ")
    tax = reply.line("tax")
    assert (reply.of("landed_cost"), tax["standing"], tax["citations"][0]["source_url"]) == (
        {"Acme": "121.00"},
        "assumed",
        None,
    )


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("[sales_taxes.US-NJ]\nrate = 1", "Did you mean 'sales_tax'"),
        ("[vat.DE]\nrte = 1", "Did you mean 'rate'"),
        ("[vat.DE]\nrate = -1", "0 or more"),
        ("[vat.DE]\nverified = 2099-01-01", "still to come"),
        ("[vat.DE]\nsource = 'my uncle'", "http"),
        ("[vat]\nDE = 19", "as a table"),
        ("[vat", "not valid TOML"),
    ],
)
def test_a_bad_rates_file_is_refused(weighup, content, cause):
    Path("mine.toml").write_text(content)
    done = weighup("rates", "--rates-file", "mine.toml")
    assert (done.exit_code, cause in done.stderr, "mine.toml" in done.stderr) == (2, True, True)


def test_an_everyday_word_finds_its_tariff_line(weighup):
    assert "8518.30.20" in weighup("rates", "headphones").stdout
