import json

import pytest
from depth import draws
from hypothesis import given, settings
from hypothesis import strategies as st

import weighup

pytestmark = pytest.mark.usefixtures("stores")

SHOP = """id,parent_id,name,brand,category,description,sku,gtin,mpn,price,stock,weight,color,size,waterproof,panel type
h5,,Wireless Headphones H5,Acme,Audio > Headphones,Closed back,AC-100,0012345678905,WH-1000XM5,$129,4,250 g,Black,,yes,
h1,,Wired Headphones H1,Acme Inc.,Audio > Headphones,Open back,,,,$39.50,0,0.4 kg,White,,no,
case,,Case for Wireless Headphones,Bagco,Bags,Fits the H5 and AC-100,,,,$15,,,Black,,,
k0,,Laser Printer LP-K2850DW,Inko,Office,Duplex,,,,$210,2,8 kg,,,,
k1,,Laser Printer LP-K2851,Inko,Office,Mono,,,,$150,2,15 lb,,,,
ts,tee,Men's T-Shirt,Bagco,Clothes,,,,,$10,0,,Red,S,,
tm,tee,Men's T-Shirt,Bagco,Clothes,,,,,$12,5,,Blue,M,,
tl,tee,Men's T-Shirt,Bagco,Clothes,,,,,$14,5,,Red,10,,
tv,,Café Television 16GB,Inko,Video,Textbook picture,,,,$999,1,,,,,OLED
ru,,Беспроводные наушники Ёлка,,,,,,,$80,1,,,,,
zh,,无线降噪耳机,,,蓝牙,,,,$70,1,,,,,
"""


@pytest.fixture(autouse=True)
def stocked(stock_up):
    stock_up(("shop.csv", "products", SHOP))


@pytest.mark.parametrize(
    ("term", "found"),
    [
        ("wireless headphone", "h5 case"),
        ("head phones wired", "h1"),
        ("acme closed", "h5"),
        ("audio white", "h1"),
        ("waterproof", "h5"),
        ("tshirt for men", "tee"),
        ("mens t-shirts", "tee"),
        ("cafe tv", "tv"),
        ("16 gb", "tv"),
        ("6gb", ""),
        ("беспроводной наушник елка", "ru"),
        ("无线耳机", "zh"),
        ("蓝牙耳机", "zh"),
        ("k2850", "k0"),
        ("2850DW", "k0"),
        ("lpk2850d", "k0"),
        ("LP K2851", "k1"),
        ("k285", "k0 k1"),
        ("k2852", ""),
        ("wh1000xm5", "h5"),
        ("xm5", "h5"),
        ("tent", ""),
        ("***", ""),
    ],
)
def test_what_a_term_finds(shop, term, found):
    reply = shop.search(term)
    assert (sorted(hit["id"] for hit in reply["results"]), reply["partial"]) == (sorted(found.split()), False)
    assert reply["total"] == len(found.split())


@pytest.mark.parametrize("typed", ["hedphones", "headphonse", "jeadphones", "hedphnones", "headph"])
def test_a_typo_is_forgiven_and_owned_up_to(shop, typed):
    reply = shop.search(f"wired {typed}")
    assert ([hit["id"] for hit in reply["results"]], shop.codes(reply)) == (["h1"], ["corrected"])
    assert reply["corrections"] == [{"typed": typed, "searched": "headphones"}]


def test_the_thing_itself_outranks_what_is_for_it(shop):
    assert shop.ids("wireless headphones") == ["h5", "case"]


@pytest.mark.parametrize("code", ["AC-100", "ac100", "012345678905", "WH-1000XM5", "H5"])
def test_an_identifier_comes_first(shop, code):
    assert shop.ids(code)[0] == "h5"


def test_when_no_product_has_every_word_those_with_most_come_first_and_it_is_said(shop):
    reply = shop.search("purple mono printer")
    assert ([hit["id"] for hit in reply["results"]], reply["partial"]) == (["k1", "k0"], True)
    assert "'purple'" in reply["warnings"][0]["message"]


def test_conditions_that_nothing_meets_bring_no_near_misses(shop):
    reply = shop.search("mono printer", "--where", "price > 200")
    assert (reply["total"], shop.codes(reply)) == (0, ["filtered_out"])


@pytest.mark.parametrize(
    ("condition", "found"),
    [
        ("weight < 10 oz", "h5"),
        ("weight <= 400 g", "h5 h1"),
        ("weight < 0.4 kg", "h5"),
        ("5 kg < weight < 7 kg", "k1"),
        ("weight != 250 g", "h1 k0 k1"),
        ("price >= $210", "k0 tv"),
        ("price = 39.50", "h1"),
        ("brand = acme", "h5 h1"),
        ("brand != Acme, Inko", "case tee"),
        ("category = audio or price > 500", "h5 h1 tv"),
        ("colour ~ bl", "h5 case tee"),
        ("size = 10", "tee"),
        ("waterproof", "h5"),
        ("display type = oled", "tv"),
        ("stock > 3", "h5 tee"),
        ("stock = unknown", "case"),
        ("in stock and price < 13", "tee"),
        ("name = printer", "k0 k1"),
        ("sku = ac-100", "h5"),
        ("color = red and size = M", ""),
    ],
)
def test_conditions_hold_on_one_variant(shop, condition, found):
    assert sorted(shop.ids("", "--where", condition)) == sorted(found.split())


def test_a_hit_is_the_variant_that_matched(shop):
    def variant(*words):
        return [hit["variant_id"] for hit in shop.search(*words)["results"]]

    assert [variant("shirt"), variant("red shirt"), variant("shirt", "--where", "size = S")] == [
        ["tm"],
        ["tl"],
        ["ts"],
    ]


def test_those_left_out_for_an_unknown_value_are_counted(shop):
    reply = shop.search("headphones", "--where", "weight < 1 kg")
    assert "1 product was left out" in reply["warnings"][0]["message"]
    assert shop.codes(shop.search("headphones", "--in-stock")) == ["condition_unknown"]


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (("--where", "wieght < 1 kg"), "Did you mean 'weight'"),
        (("--where", "weight < 3"), "needs a unit"),
        (("--where", "weight < 3 GB"), "not one that weight can have"),
        (("--where", "brand > 3"), "is text"),
        (("--sort", "brand"), "not a figure"),
        (("--feed", "shpo"), "Did you mean 'shop'"),
        (("--page", "9999"), "no deeper"),
    ],
)
def test_a_bad_request_names_its_cause(shop, options, cause):
    assert cause in shop.refusal("search", *options)


def test_prices_in_other_currencies_are_converted_or_left_out_aloud(shop):
    shop.load("id,name,price\neu,Printer,€140\n", name="eu.csv")
    assert "needs a currency" in shop.refusal("search", "printer", "--where", "price < 160")
    reply = shop.search("printer", "--where", "price < $160")
    assert (reply["total"], shop.codes(reply)[0]) == (1, "rate_needed")
    assert [
        len(shop.ids("printer", "--where", "price < $160", "--rate", f"EUR={rate}")) for rate in (1.1, 1.2)
    ] == [2, 1]
    assert shop.codes(shop.search("printer", "--sort", "price")) == ["mixed_currencies"]


def test_sorting_puts_the_unknown_last(shop):
    assert shop.ids("headphones", "--sort", "price") == ["case", "h1", "h5"]
    assert shop.ids("headphones", "--sort", "-weight") == ["h1", "h5", "case"]
    assert shop.ids("", "--sort", "weight desc")[:2] == ["k0", "k1"]


@pytest.mark.parametrize("order", ["relevance", "price", "weight"])
def test_pages_hold_each_product_once(shop, order):
    pages = [shop.search("", "--sort", order, "--limit", "2", "--page", n)["results"] for n in range(1, 7)]
    assert [hit["id"] for page in pages for hit in page] == shop.ids("", "--sort", order)
    assert len({hit["id"] for page in pages for hit in page}) == 9


def test_facets_count_products(shop):
    facets = shop.search("", "--where", "price < 50", "--facet", "color,brand,price,weight")["facets"]
    assert [{one["value"]: one["count"] for one in facet["values"]} for facet in facets] == [
        {"Black": 1, "Blue": 1, "Red": 1, "White": 1},
        {"Bagco": 2, "Acme Inc.": 1},
        {"10–20 USD": 2, "20–50 USD": 1},
        {"400 g": 1},
    ]


def test_the_cart_keeps_zeros_and_drops_symbols(shop):
    shop.load('id,name,description,price\n0_07,Kayak | red,Fast,"$1,299.00"\n', name="boats.csv")
    assert shop.run("search", "kayak", "--format", "cart").stdout.splitlines() == [
        "The Following is Your Shopping Cart",
        "",
        "| productID | productName | productDescription | productPrice |",
        "| --- | --- | --- | --: |",
        "| 0_07 | Kayak \\| red | Fast | 1299.00 |",
    ]
    assert shop.run("search", "canoe", "--format", "cart").stdout == "no product related to 'canoe' found\n"


def test_the_cart_itself_says_that_its_products_only_partly_match(shop):
    shop.load("id,name,price\n007,Red Kayak,$5\n", name="boats.csv")
    done = shop.run("search", "kayak", "canoe", "--format", "cart")
    assert done.stdout.splitlines()[-3:] == [
        "| 007 | Red Kayak |  | 5.00 |",
        "",
        "No product has 'canoe'. These have some of the other words.",
    ]
    assert not done.stderr


def test_a_narrow_terminal_breaks_no_id_and_loses_no_price(shop):
    key = "a-very-long-handle-" * 3
    shop.load(f"id,name,price,stock\n{key},Kayak with a long and winding name,$1299,3\n", name="boats.csv")
    page = shop.run("search", "kayak").stdout
    assert key in page and "$1,299.00" in page and "3 in stock" in page


@pytest.mark.parametrize("form", ["table", "markdown", "html", "csv", "cart"])
def test_a_shops_text_stays_text(shop, form):
    shop.load([{"id": "=1+1", "name": "Kayak \x1b[31m[red]", "brand": "<x-y onload=z>"}], name="boats.json")
    for command in ("search", "kayak"), ("show", "=1+1"):
        page = shop.run(
            *command, "--format", "table" if command[0] == "show" and form == "cart" else form
        ).stdout
        assert "Kayak" in page and "\x1b" not in page and "\n=1" not in page.replace("\n=1+1  ", "")
        assert form not in ("markdown", "html") or "<x-y" not in page


def test_the_library_answers_as_the_command_does_and_sees_later_imports(shop, home):
    with weighup.open_catalog(home) as catalog:
        found = catalog.search("headphones", limit=2, where="price > 20")
        assert json.loads(found.model_dump_json()) == shop.search(
            "headphones", "--limit", 2, "--where", "price > 20"
        )
        shop.load("id,name\nnew,Kayak\n", name="boats.csv")
        assert (catalog.search("kayak").total, catalog.show("new").name) == (1, "Kayak")


@pytest.mark.only_on("embedded")
def test_a_search_of_no_catalog_says_so_and_makes_none(tmp_path):
    with weighup.open_catalog(tmp_path / "none") as catalog:
        assert [one.code for one in catalog.search("kettle", where="price < 3").warnings] == ["empty_catalog"]
    assert not (tmp_path / "none").exists()


def test_no_term_or_condition_is_syntax(home):
    pieces = st.sampled_from(
        [
            "price",
            "weight",
            "size",
            "stock",
            " ",
            "<",
            "=",
            "!=",
            "~",
            "-1",
            "1e9",
            "g",
            "$",
            '"',
            "*",
            "或",
            "or",
        ]
    )
    text = st.lists(pieces | st.text(max_size=4), max_size=6).map("".join)

    @settings(max_examples=draws(300))
    @given(text, text)
    def holds(term, condition):
        assert catalog.search(term).total <= 9
        try:
            assert catalog.search(where=condition).total <= 9
        except weighup.BadInput as error:
            assert "{" not in str(error) or "{" in condition

    with weighup.open_catalog(home) as catalog:
        holds()


def test_a_sorted_partial_match_keeps_to_those_with_the_most_words(shop):
    assert shop.ids("purple mono printer", "--sort", "-price") == ["k1"]


def test_another_feeds_habits_do_not_change_a_search(shop):
    shop.load("id,name,rating\nt,Tent,8.6/10\n", name="ten.csv")
    shop.load("id,name,rating,weight\na,Kettle,2.5/5,180\nb,Kettle,4.5/5,80\n", name="five.csv")
    assert shop.ids("", "--where", "rating > 8") == ["t", "b"]
    assert (shop.ids("kettle", "--where", "rating > 4"), shop.ids("kettle", "--sort", "weight")) == (
        ["b"],
        ["b", "a"],
    )


@pytest.mark.parametrize(
    ("term", "condition", "found"),
    [
        ("argan", "", "oil"),
        ("vitaminc", "", "c"),
        ("huile d’argan", "", "oil"),
        ("lenvo", "", "l13 l15"),
        ("jacke", "", "coat"),
        ("vitamin a", "", "a"),
        ("4 006381 333931", "", "a"),
        ("lenovo 13", "", "l13"),
        ("16 gb ram lenovo", "", "l13"),
        ("16gb ram", "", "l13"),
        ("", "storage ~ ssd", "l13"),
        ("", "name ~ think", "l13 l15"),
        ("", "size = large", "coat"),
    ],
)
def test_as_shoppers_type(shop, term, condition, found):
    shop.load(
        "id,name,ean,screen size,ram,storage,size\noil,Huile d'argan,,,,,\ncoat,Len Lederjacke vo,,,,,Large\n"
        "a,Vitamin A,4006381333931,,,,X-Large\nc,Vitamin C,,,,,\n"
        "l13,Lenovo ThinkPad,,13.3 in,16GB,256GB SSD,\nl15,Lenovo ThinkPad 16,,15.6 in,8GB,1TB HDD,\n",
        name="more.csv",
    )
    reply = shop.search(term, *["--where", condition] * bool(condition))
    assert (sorted(hit["id"] for hit in reply["results"]), reply["partial"]) == (found.split(), False)


def test_a_word_beside_a_figure_is_still_required(shop):
    assert shop.search("television 16gb bluetooth")["partial"]
