import csv
import io
import re
import subprocess
import sys
from html.parser import HTMLParser
from pathlib import Path

import openpyxl
import pytest
from markdown_it import MarkdownIt
from rich.cells import cell_len

from weighup.store.files import replace_files

HOSTILE = [
    "=SUM(A1)",
    "<script>alert(1)</script>",
    "[bold]a|b[/bold] [x](http://y) *z*",
    "\x1b]0;t\x07\x9b2J\u202eok",
    "@cmd",
]


@pytest.fixture
def hostile():
    out = io.StringIO()
    rows = [[name, name, 100 + number, name] for number, name in enumerate(HOSTILE)]
    csv.writer(out).writerows([["id", "name", "price", "=<b>x"], *rows])
    return out.getvalue()


class Page(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.tags, self.attributes, self.text = set(), set(), ""
        self.feed(html)

    def handle_starttag(self, tag, attrs):
        self.tags.add(tag)
        self.attributes |= {name for name, _ in attrs}

    def handle_data(self, data):
        self.text += data


@pytest.mark.parametrize("count", [2, 5, 9, 40])
@pytest.mark.parametrize("options", [[], ["--explain"]])
def test_the_table_fits_80_columns_and_breaks_no_figure(run, count, options):
    rows = [
        f"{'超长的产品名称' * 3} Laptop {n},{123456.78 + n},{1 + n % 7} kg,{'word ' * 30}"
        for n in range(count)
    ]
    text = run("\n".join(["name,price (INR),weight,a rather long remark about it", *rows]), *options).stdout
    assert max(map(cell_len, text.splitlines())) <= 80
    assert "★ ₹123,456.78" in text


def test_the_verdict_comes_first_and_the_workings_only_on_request(run, root):
    brief, full = (run(root / "examples/laptops.csv", *options).stdout for options in ([], ["--explain"]))
    assert brief.startswith("Best overall: Boreal Pro 14")
    assert brief.count("How sure") == 1
    for topic in (
        "margin",
        "smallest change",
        "nearby weights",
        "beaten on everything",
        "blank",
        "Dropping any",
        "Read as",
    ):
        assert topic in full


@pytest.mark.parametrize("output_format", ["table", "json", "markdown", "csv", "html"])
def test_no_format_lets_a_control_character_through(run, hostile, output_format):
    text = run(hostile, "--explain", "--format", output_format).stdout
    assert "ok" in text
    assert not re.search("[\x00-\x09\x0b-\x1f\x7f-\x9f\u202e]", text)


def test_text_is_not_terminal_markup(run, hostile, monkeypatch):
    monkeypatch.setenv("COLUMNS", "300")
    assert HOSTILE[2] in run(hostile).stdout


def test_text_stays_text_in_html_and_the_page_loads_nothing(run, hostile):
    page = Page(run(hostile, "--explain", "--format", "html").stdout)
    assert HOSTILE[1] in page.text
    assert not page.tags & {"script", "b", "link", "img", "a"}
    assert not page.attributes & {"src", "href"}
    assert {"svg", "rect", "table"} <= page.tags


def test_text_stays_text_in_markdown(run, hostile):
    page = Page(MarkdownIt().enable("table").render(run(hostile, "--explain", "--format", "markdown").stdout))
    assert all(name in page.text for name in HOSTILE[:3])
    assert not page.tags & {"script", "b", "a", "em"}


def test_text_is_no_formula_in_csv(run, hostile):
    rows = list(csv.reader(io.StringIO(run(hostile, "--format", "csv").stdout)))
    assert rows[1][:6] == ["1", "'=SUM(A1)", "'=SUM(A1)", "100", "100", "100"]
    assert not any(cell.startswith(("=", "@", "+", "-")) for row in rows for cell in row)


def test_text_is_no_formula_in_a_workbook_and_numbers_are_numbers(run, hostile):
    assert run(hostile, "--explain", "-o", "out.xlsx").stdout == ""
    book = openpyxl.load_workbook("out.xlsx")
    assert [cell.value for cell in book["Data"][2]][:5] == [1, "=SUM(A1)", "=SUM(A1)", 100, 100]
    assert not any(cell.data_type == "f" or cell.hyperlink for sheet in book for row in sheet for cell in row)


@pytest.mark.parametrize("output_format", ["table", "markdown", "csv", "xlsx", "html"])
@pytest.mark.parametrize("limit", ["1", "2"])
def test_no_match_and_one_match_are_answers_in_every_format(run, output_format, limit):
    done = run("name,price\nA,1\nB,2\n", "--where", f"price<{limit}", "--explain", "--format", output_format)
    assert done.exit_code == 0
    assert done.stdout_bytes


def test_a_lone_match_is_shown_with_its_specs(run):
    assert "8 GB" in run("name,price,ram\nA,1,8 GB\nB,2,4 GB\n", "--where", "price<2").stdout


def test_a_spreadsheet_holds_every_product(run):
    content = "name,price\n" + "".join(f"P{n},{100 + n}\n" for n in range(30))
    assert run(content, "--format", "csv").stdout.count("\n") == 31


def test_a_refused_run_leaves_an_earlier_output_alone(refusal):
    Path("out.html").write_text("earlier")
    refusal("name,price\n", "-o", "out.html")
    assert Path("out.html").read_text() == "earlier"


def test_a_real_process_reads_stdin_and_copes_with_an_ascii_console(monkeypatch):
    monkeypatch.setenv("PYTHONIOENCODING", "ascii")
    command = [sys.executable, "-m", "weighup", "--offline", "compare"]
    done = subprocess.run(command, input="name,price\nÄ,1\nB,2\n".encode(), capture_output=True, check=True)
    assert (b"* 1" in done.stdout, done.stderr) == (True, b"")


def test_the_clock_can_be_set(compare):
    reply = compare("name,price\nA,1\nB,2\n", "--as-of", "2026-03-01T09:00+01:00")
    assert reply["comparison_matrix"]["metadata"]["as_of"] == "2026-03-01T08:00:00+00:00"


@pytest.mark.parametrize(("currency", "nothing"), [("USD", "0.00"), ("JPY", "0")])
def test_a_stay_without_tax_says_so_in_any_currency(weighup, currency, nothing):
    rows = f"Park,900 {currency},0,yes\nInn,950 {currency},50,yes\n"
    Path("s.csv").write_text(f"hotel,total,tax,tax_included\n{rows}")
    lines = weighup("stay", "s.csv", "--nights", "1").stdout.splitlines()
    assert [line.split()[3] for line in lines if line.startswith(("1 ", "2 "))] == [nothing, "incl."]


def test_two_writes_to_one_folder_at_once_keep_their_own_content():
    def interrupted():
        yield b"first"
        replace_files({Path("b"): [b"second"]})  # as another of a server's threads might

    replace_files({Path("a"): interrupted()})
    assert (Path("a").read_bytes(), Path("b").read_bytes()) == (b"first", b"second")
