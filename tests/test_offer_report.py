"""Reading offers as people write them, the report, and the questions on a terminal."""

import csv
import io
import os
import string
import subprocess
import sys
from pathlib import Path

import openpyxl
import pytest
from rich.cells import cell_len

from weighup.messages import catalogue

SECTIONS = [
    "header",
    "intent",
    "ranking",
    "history",
    "coupons",
    "risks",
    "disagreements",
    "coverage_gaps",
    "sources",
    "self_check",
]
TYPED = "Shop,Price,Shipping\nA,$1040,$15\nB,$1049,free\n"


@pytest.mark.parametrize(
    "content",
    [
        TYPED,
        TYPED.partition("\n")[2],
        "Our list\n\nStore;Price (USD);Delivery\nA;1.040,00;15,00\nB;1.049,00;0\n",
        ",A,B\nPrice,1040,1049\nShipping,15,Free shipping\n",
        '[{"retailer": "A", "price": {"amount": 1040, "currency": "USD"}, "shipping": 15},'
        '{"retailer": "B", "price": 1049, "shipping": 0}]',
    ],
)
def test_every_form_of_the_offers_reads_alike(offers, content):
    assert offers(content).of("landed_cost") == {"B": "1049.00", "A": "1055.00"}


@pytest.mark.parametrize("shop", ["Shop", "Seller"])
def test_map_outranks_the_guess_at_a_delivery_column(offers, shop):
    reply = offers(f"{shop},Price,Delivery,Extra\nA,$100,$3,$7\n", "--map", "Extra=shipping")
    assert reply.of("landed_cost") == {"A": "107.00"}


def test_map_may_spell_a_delivery_header_in_any_case(offers):
    reply = offers("Shop,Price,Delivery\nA,$100,$3\n", "--map", "delivery=ignore")
    assert reply.of("shipping") == {"A": None}


def test_a_skipped_row_is_put_down_to_its_own_file(offers):
    Path("more.csv").write_text("Shop,Price,Shipping\nC,$1100,0\nD,$1200,0\nTotal,$2300,0\n")
    [skipped] = [one for one in offers(TYPED, "more.csv")["warnings"] if one["code"] == "row_skipped"]
    assert (skipped["file"], skipped["line"]) == ("more.csv", 4)


@pytest.mark.parametrize(
    ("content", "options", "cause"),
    [
        ("shop,colour\nA,red\n", [], "no price column"),
        ("shop,price,grade\nA,1,E1\nB,1,great\n", [], "line 3: 'great' is no evidence grade"),
        ("shop,price,time\nA,1,2026-12-01 09:00 XYZ\n", [], "cannot read the time"),
        ("shop,price,ships from\nA,1,Narnia\n", [], "does not tell the country"),
        ("shop,price,variant\nA,1,x\nB,1,y\n", [], "--variant"),
        ('[{"retailer": "A", "prices": 5}]', [], "evidence unit 1"),
        (TYPED, ["--need-by", "2020-01-01"], "already past"),
        (TYPED, ["--category", "hedphones"], "'headphones'"),
        (TYPED, ["--shipping", "Z=1"], "no offer from 'Z'"),
        (TYPED, ["--condition", "mint"], "--condition"),
    ],
)
def test_bad_input_is_refused_with_its_cause(run_offers, content, options, cause):
    done = run_offers(content, *options)
    assert (done.exit_code, done.stderr.count("\n")) == (2, 1)
    assert cause in done.stderr


@pytest.mark.parametrize("language", ["en", "zh"])
@pytest.mark.parametrize("output_format", ["table", "markdown", "html", "xlsx", "csv"])
def test_every_section_stands_in_order_in_every_format(run_offers, language, output_format):
    text = (done := run_offers(TYPED, "--format", output_format, "--lang", language)).stdout
    titles = [catalogue(language)[f"report.section.{name}"].partition(" &")[0] for name in SECTIONS]
    if output_format == "xlsx":
        text = " ".join(
            str(row[0].value) for row in openpyxl.load_workbook(io.BytesIO(done.stdout_bytes)).worksheets[0]
        )
    if output_format == "csv":
        text, titles = " ".join(row[0] for row in csv.reader(io.StringIO(text))), SECTIONS
    for title in titles:
        assert title in text
        text = text[text.index(title) :]


def test_three_typed_columns_get_a_short_reply_that_leads_with_the_answer(run_offers):
    lines = run_offers(TYPED).stdout.splitlines()
    assert lines[0].startswith("Cheapest so far: B, $1,049.00")
    assert len(lines) <= 28


@pytest.mark.parametrize("options", [[], ["--explain"], ["--explain", "--lang", "zh"]])
def test_the_report_fits_80_columns(run_offers, root, options):
    text = run_offers((root / "examples/offers.csv").read_text(), *options, to="US-NY").stdout
    assert max(map(cell_len, text.splitlines())) <= 80


def test_history_is_drawn_and_a_shops_text_stays_text(run_offers, root):
    content, history = (
        "shop,price,shipping\n<script>x</script>,260,0\n",
        ("--history", str(root / "examples/past-prices.csv")),
    )
    page = run_offers(content, *history, "--format", "html").stdout
    assert ('<svg class="series"' in page, "<script>" in page) == (True, False)
    assert "▁" in run_offers(content, *history).stdout


def test_chinese_sentences_take_the_same_parameters_as_the_english():
    def fields(text):
        return {name for _, name, _, _ in string.Formatter().parse(text) if name}

    english, chinese = catalogue("en"), catalogue("zh")
    assert [key for key, text in chinese.items() if not fields(text) <= fields(english[key])] == []
    assert [key for key in english if key.startswith(("report.", "line.")) and key not in chinese] == []


@pytest.mark.skipif(os.name != "posix", reason="needs a pseudo-terminal")
@pytest.mark.slow
def test_a_terminal_is_asked_for_the_region_the_condition_and_the_shipping(home):
    Path("o.csv").write_text("shop,price,shipping,condition\nA,50,0,new\nB,30,,refurbished\n")
    (home / "settings.toml").write_text("# mine\n")

    def converse(answers):
        ours, theirs = os.openpty()
        os.write(ours, answers.encode())
        command = [sys.executable, "-m", "weighup", "offers", "o.csv"]
        try:
            return subprocess.run(
                command, stdin=theirs, stderr=theirs, stdout=subprocess.PIPE, text=True, timeout=60
            ).stdout
        finally:
            os.close(ours)
            os.close(theirs)

    assert "Cheapest so far: B, $34.50" in converse("Narnia\nOregon\nany\nlots\n4.50\n")
    assert (home / "settings.toml").read_text() == '# mine\nship_to = "US-OR"\n'
    assert "Cheapest so far: A, $50.00 delivered to Oregon" in converse("\n")


def test_two_sellers_of_one_shop_are_told_apart_and_tax_in_a_price_is_not_shown_as_none(run_offers):
    rows = "shop,price,shipping,seller\nAlpha,99 € inkl. MwSt.,0,Bob\nAlpha,90 € zzgl. MwSt.,0,Alpha\n"
    lines = [line.split() for line in run_offers(rows, to="DE").stdout.splitlines()]
    assert ["1", "Alpha", "(Bob)", "€99.00", "0.00", "incl.", "€99.00", "L3", "E1"] in lines
