"""Real pages, against their labels and against what they show."""

import gzip
import json
from decimal import Decimal
from itertools import combinations

import pytest

from weighup import parse_spec, read_page
from weighup.formats.pages.as_sheet import aligned
from weighup.products.attributes import built_in

# Where a label and its page disagree, and what the page says.
MISLABELLED = {
    ("stockcenter-bddc08f5", "price"): [Decimal(2449)],  # "$2.449" in Argentina; the markup has 2449.00
    ("ebay-5cea6e89", "stock"): ["out_of_stock"],  # "Bidding has ended on this item."
    ("getit-c9f80eb2", "stock"): ["out_of_stock"],  # in its text and its markup, with no price
    ("johnlewis-b475627f", "stock"): ["out_of_stock"],  # in its markup and its classes, with no button
}


@pytest.fixture
def cases(corpus):
    def cases(name):
        for line in (corpus / "pages" / f"{name}.jsonl").read_text(encoding="utf-8").splitlines():
            case = json.loads(line)
            page = read_page(gzip.decompress((corpus / "pages" / case["file"]).read_bytes()), case["url"])
            yield case["file"].rpartition("/")[2].removesuffix(".html.gz"), case, page

    return cases


def test_labelled_prices_and_stock(cases):
    wrong, skus = [], 0
    for name, case, page in cases("expected"):
        offer = page.offer
        stock = "out_of_stock" if offer.stock_state in ("out_of_stock", "preorder") else "in_stock"
        labels = {"price": [*map(Decimal, case["price"])] or [None], "stock": case["stock"]}
        for field, value in (("price", offer.sticker), ("stock", stock)):
            wrong += [] if value in MISLABELLED.get((name, field), labels[field]) else [(name, field, value)]
        skus += offer.sku in (case["sku"] or [None])
    assert (wrong, skus >= 58) == ([], True)


def test_large_shops_and_their_walls(cases):
    for name, case, page in cases("us-shops"):
        assert page.status == case.get("status", page.status), name
        if "price" in case:
            assert (page.offer.sticker, page.status) == (Decimal(case["price"]), "ok"), name
        if "stock" in case:
            assert (page.offer.stock_state == "out_of_stock") == (case["stock"] == "out_of_stock"), name
        if page.offer:
            members = ("Prime", Decimal("45.99")) if name == "amazon-2026" else (None, None)
            assert (page.offer.membership, page.offer.regular_price) == members, name
        if "seller" in case:
            assert page.offer.seller_name == case["seller"]


# Model-labelled: the price, the stock, and one spec.
RECENT = {
    "amazon-apparel": (None, None, "Screen Size", "6.1 inches"),
    "amazon-book": ("15.99 USD", "in_stock", "Item Weight", "1.73 pounds"),
    "amazon-out_of_stock": (None, None, "Impedance", "24 ohm"),
    "amazon-simple": ("208927 VND", "in_stock", "Color", "White"),
    "bestbuy": ("59.99 USD", "in_stock", "Battery Chemistry", "Lithium-ion"),
    "bestbuy-0618": ("1099.99 USD", "in_stock", "Screen Resolution", "2304 x 1536"),
    "deathwishcoffee-0583": ("19.99 USD", "in_stock"),
    "ebay-2888": ("18.00 USD", "in_stock", "Year", "1958"),
    "goshopia-0600": ("132.34 EUR", "in_stock", "Materials", "Hemp"),
    "karminhairtools-0595": ("101.97 USD", "in_stock"),
    "mahalo-0596": ("130 USD", "in_stock", "Weight", "5.5 oz"),
    "microcenter": ("59.99 USD", "in_stock", "Keyboard Layout", "ANSI"),
    "mvmt-0586": ("168.00 USD", "out_of_stock", "Water Resistance", "5 BAR"),
    "mybirdbuddy-0601": ("149 EUR", "out_of_stock"),
    "newegg-2889": (None, "out_of_stock", "CAS Latency", "CL32"),
    "nomadgoods-0588": ("25 EUR", "out_of_stock"),
    "skullcandy-0591": ("239.99 USD", "in_stock", "Weight", "332g"),
    "target-0619": ("29.99 USD", None, "Weight", "8.5 Pounds"),
    "walmart-0615": ("179.00 USD", "in_stock", "Watts", "1200 W"),
}
NO_PRODUCT = {
    "amazon-search_page1": "search_page",
    "beardbrand-0590": "search_page",
    "amazon-soft_404": "error_page",
}


def test_recent_pages(cases):
    for name, _, page in cases("recent"):
        assert page.kind == NO_PRODUCT.get(name, "product"), name
        if name in RECENT:
            price, stock, *spec = RECENT[name]
            offer = page.offer
            assert (offer.sticker and f"{offer.sticker} {offer.currency}", offer.stock_state) == (
                price,
                stock,
            ), name
            assert not spec or tuple(spec) in [one[:2] for one in page.specs], name


def test_four_shops_specs_of_one_television_land_on_the_same_rows(corpus):
    models = json.loads((corpus / "catalogs/specs/tvs-4-shops.json").read_text(encoding="utf-8"))
    compared = agreed = 0
    for listings in (one for one in models.values() if one[1:]):
        rows = [dict(aligned([*one["featuresMap"].items()], built_in())) for one in listings]
        for one, other in combinations(rows, 2):
            for name in (
                {"screen_size", "resolution", "refresh_rate", "weight", "hdmi_ports"} & {*one} & {*other}
            ):
                if all(specs := [parse_spec(name, row[name]) for row in (one, other)]):
                    compared += 1
                    agreed += specs[0].value == pytest.approx(specs[1].value, rel=0.06)
    assert compared > 1200 and agreed / compared > 0.93
