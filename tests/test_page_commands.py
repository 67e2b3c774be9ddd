"""Saved pages in `read`, `offers` and `compare`."""

import gzip
import json
import os
from pathlib import Path

import pytest

from tests.conftest import ROOT, Offers, Reply

PAGES = ROOT / "examples" / "pages"
NOW = 1_796_119_200  # 10:00 on 1 December 2026


def save(name, title="Acme H5 Headphones", price="$40.00", more="", url=None, minutes_ago=30):
    url = url or f"https://{name[0]}.example/h5"
    html = f"""<link rel="canonical" href="{url}"><h1>{title}</h1><p class="price">{price}</p>
        <p>Free shipping</p>{more}<button>Add to cart</button>"""
    Path(name).write_text(html, encoding="utf-8")
    os.utime(name, (NOW - 60 * minutes_ago,) * 2)
    return name


@pytest.fixture
def ask(weighup):
    def ask(*words):
        done = weighup(*map(str, words), "--as-of", "2026-12-01T10:00Z", "--format", "json")
        assert done.exit_code == 0, done.stderr
        return {"offers": Offers, "compare": Reply}.get(words[0], dict)(json.loads(done.stdout))

    return ask


@pytest.fixture
def rank(ask):
    return lambda *words: ask("offers", *words, "--ship-to", "US-OR")


def shops(reply):
    return [one["retailer"] for one in reply["ranking"]]


def test_read_gives_money_as_text_and_the_file_s_time(ask):
    reply = ask("read", save("a.html", more="<p>Sold by A</p>", url="https://a.com/h5"))
    offer = reply["offer"]
    assert (offer["sticker"], offer["shipping"]["cost"], offer["seller_tier"]) == ("40.00", "0.00", "L1")
    assert reply["snapshot_ts"] == "2026-12-01T09:30:00+00:00"
    assert (
        ask("read", "a.html", "--saved-at", "2026-11-02T08:00Z")["snapshot_ts"] == "2026-11-02T08:00:00+00:00"
    )


def test_read_says_the_answer_first_and_keeps_a_page_s_text_inert(weighup):
    shown = weighup("read", str(PAGES / "aster.html")).stdout
    assert shown.startswith("Aster Hush 5 Wireless Headphones\n$229.00, in stock.")
    save("a.html", title="=1+1 &lt;script&gt;x\x1b[31m")
    assert "<script>x" not in weighup("read", "a.html", "--format", "html", "--explain").stdout
    assert "\n'=1+1" in weighup("read", "a.html", "--format", "csv").stdout
    assert "\x1b" not in weighup("read", "a.html").stdout


@pytest.mark.parametrize(
    ("content", "words", "said"),
    [
        (b"", ["read", "a.html"], "is empty"),
        (b"name,price\nLamp,4\n", ["read", "a.html"], "not a web page"),
        (b"bplist00", ["offers", "a.html", "--ship-to", "DE"], "Page Source"),
        (b"<p>", ["read", "https://shop.example/x"], "offline"),
        (b"<p>", ["read", "a.html", "--url", "lamp"], "not a web address"),
        (b"<p>", ["read", "a.html", "--saved-at", "soon"], "--saved-at"),
        (
            b"<h1>403 Forbidden</h1>",
            ["compare", "a.html", str(PAGES / "boreal.html")],
            "a.html: This is a refusal",
        ),
        (b"<p>", ["compare", str(PAGES / "boreal.html"), "--set", "7:weight=1"], "No one page is called '7'"),
        (b"<p>", ["compare", str(PAGES / "boreal.html"), "--set", "weight=1"], "is no correction"),
    ],
)
def test_bad_input_is_named(weighup, content, words, said):
    Path("a.html").write_bytes(content)
    done = weighup(*words)
    assert (done.exit_code, said in done.stderr) == (2, True), done.stderr


def test_pages_are_ranked_delivered_and_joined_by_their_barcode(rank):
    reply = rank(PAGES / "aster.html", PAGES / "aster-elsewhere.html")
    assert [(one["retailer"], one["landed_cost"], one["origin"]) for one in reply["ranking"]] == [
        ("gadgetyard.example", "234.99", "saved"),
        ("soundhaus.example", "241.00", "saved"),
    ]
    assert len({one["variant_key"] for one in reply["ranking"]}) == 1


def test_two_saves_confirm_a_winner_and_a_copy_does_not(rank):
    first = save("a1.html")
    assert rank(first, save("a2.html", minutes_ago=5))["winner"] is None
    assert rank(first, save("a3.html", more="<!-- again -->", minutes_ago=5)).winner == "a.example"


def test_a_doubtful_price_cannot_win(rank):
    doubtful = '<meta property="og:price:amount" content="55">'
    reply = rank(save("a1.html", more=doubtful), save("a2.html", more=doubtful + " ", minutes_ago=5))
    assert (reply["winner"], "price_unsure" in json.dumps(reply["leader"]["flags"])) == (None, True)
    assert [(one["code"], one["file"]) for one in reply["warnings"][:1]] == [("price_conflict", "a1.html")]


@pytest.mark.parametrize(
    ("title", "why"),
    [
        ("Acme H4 Headphones, Black", "different models"),
        ("Acme H5 Headphones, Silver", "colours differ"),
        ("Replacement Ear Pads for Acme H5 Headphones", "accessory"),
        ("Garden Hose Reel", "too little in common"),
    ],
)
def test_a_cheaper_page_of_another_thing_is_set_aside_with_the_reason(rank, title, why):
    same = (
        save("a.html", "Acme H5 Headphones, Black"),
        save("b.html", "Acme H5 Wireless Headphones (Black)", "$45"),
    )
    reply = rank(*same, save("c.html", title, "$9.00"))
    assert shops(reply) == ["a.example", "b.example"]
    assert why in json.dumps(reply["set_aside"])


def test_pages_of_two_things_need_the_product_named(rank, weighup):
    pages = save("a.html", "Acme Slate Tablet 128GB"), save("b.html", "Acme Slate Tablet 256GB", "$60")
    done = weighup("offers", *pages, "--ship-to", "US-OR")
    assert (done.exit_code, "capacities differ" in done.stderr) == (2, True)
    assert shops(rank(*pages, "--product", "Slate 256 GB")) == ["b.example"]


def test_a_doubtful_match_is_flagged_and_cannot_win(rank):
    vague = [save(f"a{at}.html", "Acme Slate Tablet", "$30", " " * at, minutes_ago=at) for at in (1, 2)]
    reply = rank(*vague, save("b.html", "Acme Slate Tablet 256GB"))
    assert (shops(reply)[0], reply["winner"]) == ("a.example", None)
    assert "match_doubtful" in json.dumps(reply["leader"]["flags"])


def test_pages_without_a_price_are_gaps_and_a_later_sold_out_one_counts(rank):
    Path("wall.html").write_text("<title>Just a moment...</title>")
    gone = save("a2.html", price="", more="<p>Sold out</p>", minutes_ago=5)
    reply = rank(
        save("a1.html"), gone, "wall.html", save("b.html", price="$50"), save("c.html", price="From $5")
    )
    assert shops(reply) == ["b.example"]
    assert {"bot_wall", "price_is_lowest"} <= {one["code"] for one in reply["warnings"]}


def test_free_shipping_at_home_is_not_free_shipping_abroad(rank):
    reply = rank(save("a.html", price="40 €", url="https://a.de/h5"), "--rate", "EUR=1.1")
    assert (reply["leader"]["landed_cost"], reply["warnings"][0]["code"]) == (None, "page_for_elsewhere")


def test_pages_and_typed_rows_go_together(rank):
    Path("typed.csv").write_text("shop,price,shipping\nCorner Shop,38,0\n")
    reply = rank(save("a.html"), "typed.csv", "--url", "a.html=https://z.example/h5")
    assert shops(reply) == ["Corner Shop", "z.example"]


def test_each_shop_s_name_for_a_spec_lands_on_one_row(ask):
    reply = ask("compare", PAGES / "aster.html", PAGES / "boreal.html")
    assert [round(one) for one in reply.values("weight")] == [249, 310]
    assert [
        reply.values(name) for name in ("battery_life", "warranty_months", "noise_cancelling", "price")
    ] == [
        [30, 50],
        [12, 24],
        [1, 0],
        [229, 179],
    ]


def test_a_vague_name_is_settled_on_each_page(ask):
    one = save("a.html", "Slate A", more="<dl><dt>Memory<dd>16 GB<dt>SSD Capacity<dd>1 TB</dl>")
    other = save("b.html", "Slate B", more="<dl><dt>RAM<dd>8 GB<dt>Memory<dd>512 GB</dl>")
    reply = ask("compare", one, other)
    assert (reply.values("ram"), reply.values("storage_capacity")) == ([16, 8], [1000, 512])


def test_a_cell_can_be_corrected_or_the_sheet_saved(ask, weighup):
    pages = PAGES / "aster.html", PAGES / "boreal.html"
    fixes = "--set", "2:Item weight=0.2 kg", "--set", "aster:price=$99", "--set", "boreal.html:battery life="
    reply = ask("compare", *pages, *fixes, "--save-sheet", "sheet.csv")
    assert (reply.values("weight")[1], reply.values("price"), reply.values("battery_life")) == (
        200,
        [99, 179],
        [30, None],
    )
    assert "price_conflict" not in reply.warnings
    assert ask("compare", "--from", "sheet.csv").totals == reply.totals
    assert "may hold your edits" in weighup("compare", *map(str, pages), "--save-sheet", "sheet.csv").stderr


@pytest.mark.parametrize(
    ("title", "asked"),
    [
        ("Acme Ceramic Coffee Mug", ["--product", "Acme Hush 5 Wireless Headphones"]),
        ("Apple iPhone 15", ["--product", "Apple iPhone 15 256GB"]),
        ("Ceramic Coffee Mug", ["--variant", "sony|wh-1000xm5|black||new"]),
        ("Breville Barista Express Impress Espresso Machine", ["--product", "Breville Barista Express"]),
    ],
)
def test_a_page_that_may_not_be_what_was_asked_for_cannot_win(rank, title, asked):
    pages = save("a1.html", title), save("a2.html", title, more="<p>In stock</p>", minutes_ago=5)
    assert rank(*pages).winner == "a.example"
    reply = rank(*pages, *asked)
    assert (reply.winner, "match_doubtful" in reply["leader"]["flags"]) == (None, True)


def test_a_page_unlike_the_product_is_set_aside_when_another_is_it(rank):
    pages = save("a.html"), save("b.html", "Acme Ceramic Coffee Mug", "$9.00")
    assert rank(*pages, "--product", "Acme H5 Headphones").reasons == {"b.example": "other_variant"}


def test_a_gzipped_copy_confirms_nothing(rank):
    Path("b.html.gz").write_bytes(gzip.compress(Path(save("a.html")).read_bytes()))
    os.utime("b.html.gz", (NOW - 60,) * 2)
    assert rank("a.html", "b.html.gz")["leader"]["reads"] == 1


def test_two_names_on_one_page_stay_two_rows(ask):
    specs = "<table><tr><th>Total ports</th><td>4</td></tr><tr><th>Ports</th><td>2</td></tr></table>"
    cells = ask("compare", save("a.html", more=specs), save("b.html", price="$50"))["pages"][0]["cells"]
    assert {"4", "2"} <= {*cells.values()}


def test_a_mistyped_correction_is_refused(weighup):
    specs = "<table><tr><th>Weight</th><td>2 kg</td></tr><tr><th>Colour</th><td>Red</td></tr></table>"
    done = weighup("compare", save("a.html", more=specs), save("b.html"), "--set", "b:wieght=1 kg")
    assert (done.exit_code, "weight" in done.stderr) == (2, True)


@pytest.mark.parametrize(
    ("first", "second", "is_late"),
    [
        ("Delivering to Portland 97201", "Update location", True),
        ("Delivering to New York 10001", "Update location", False),
        ("Deliver to Ann", "New York 10001", False),
        ("Deliver to", "Vereinigtes König...", False),
        ("Deliver to", "Sydney 2000", False),
    ],
)
def test_a_delivery_date_counts_only_where_it_was_quoted_for(rank, first, second, is_late):
    more = (
        f'<p id="glow-ingress-line1">{first}</p><p id="glow-ingress-line2">{second}</p><p>Arrives Dec 20</p>'
    )
    reply = rank(save("a.html", more=more, url="https://amazon.com/h5"), "--need-by", "2026-12-05")
    assert bool(reply["set_aside"]) == is_late


def test_a_members_price_counts_only_for_a_member(ask, rank, weighup):
    only = "<p>This price is exclusively for Prime members.</p>"
    save("a.html", more=f"{only}<p>Regular price $45.00</p>", url="https://amazon.com/h5")
    save("b.html", more=only)
    assert "$40.00 for members" in weighup("read", "a.html").stdout
    assert ask("read", "a.html")["offer"]["regular_price"] == "45.00"
    for words, stickers in (([], ["45.00"]), (["--member", "prime"], ["40.00", "40.00"])):
        assert [one["sticker"] for one in rank("a.html", "b.html", *words)["ranking"]] == stickers
