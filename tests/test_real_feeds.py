"""Every price, stock and a spec of the real feeds, against the source rows read here in the plainest way."""

import csv
import json
import re
from decimal import Decimal
from xml.etree import ElementTree

import pytest


@pytest.fixture
def stored(shop, corpus):
    """Imports a file of the corpus: its path, and its variants by id, each with all its specs."""

    def stored(name):
        shop.load(path := corpus / "catalogs" / name)
        records = map(json.loads, shop.run("export").stdout.split("\n")[:-1])
        return path, {
            variant["id"]: variant
            | {
                "specs": {
                    one["name"] or one["attribute"]: one
                    for one in product.get("specs", []) + variant.get("specs", [])
                },
                "product": product,
            }
            for product in records
            if product.get("type") == "product"
            for variant in product["variants"]
        }

    return stored


def rows(path, **options):
    with path.open(encoding=options.pop("encoding", "utf-8-sig"), newline="") as file:
        return list(csv.DictReader(file, **options))


def elements(path, tag):
    tree = ElementTree.fromstring(re.sub(rb"[\x00-\x08\x0b\x0c\x0e-\x1f]", b"", path.read_bytes()))
    return [
        ({child.tag.rpartition("}")[2]: (child.text or "").strip() for child in one}, one)
        for one in tree.iterfind(f".//{{*}}{tag}")
    ]


def amount(text):
    return round(Decimal(str(text).split()[0]), 2) or None if text else None


def value(variant, name):
    return variant["specs"].get(name, {}).get("value")


@pytest.mark.parametrize("name", ["apparel", "bicycles", "fashion", "partners-jewelery", "velofant"])
def test_shopify_csv(stored, name):
    path, variants = stored(f"shopify-csv/{name}.csv")
    sold = [row for row in rows(path) if row["Variant Price"]]
    assert len(sold) == len(variants)
    for row in sold:
        options = (row.get(f"Option{n} Value", "").strip() for n in "123")
        got = variants[
            "/".join([row["Handle"], *(one for one in options if one not in ("", "Default Title"))])
        ]
        assert amount(got.get("price")) == amount(row["Variant Price"])
        assert amount(got.get("former_price")) == amount(row["Variant Compare At Price"])
        if row["Variant Inventory Tracker"] and (count := row.get("Variant Inventory Qty")):
            assert (got["quantity"], got["stock_state"] == "in_stock") == (max(0, int(count)), int(count) > 0)
        if grams := float(row["Variant Grams"] or 0):
            assert value(got, "Weight") == grams


@pytest.mark.parametrize("name", ["admin-apparel", "storefront-drinkware"])
def test_shopify_json(stored, name):
    path, variants = stored(f"shopify-json/{name}.json")
    by_alias = {one["alias"]: one for one in variants.values()}
    for source in (one for product in json.loads(path.read_bytes()) for one in product["variants"]):
        got = by_alias[str(source["id"])]
        assert (amount(got.get("price")), amount(got.get("former_price"))) == (
            amount(source["price"]),
            amount(source["compare_at_price"]),
        )
        assert (got.get("stock_state") == "in_stock") == source.get(
            "available", source.get("inventory_quantity", 0) > 0
        )
        assert not source["grams"] or value(got, "Weight") == source["grams"]


def test_woocommerce(stored):
    path, variants = stored("woocommerce/sample_products.csv")
    for row in (row for row in rows(path) if row["Type"] != "variable"):
        got = variants[row["ID"]]
        assert (amount(got.get("price")), amount(got.get("sale_price"))) == (
            amount(row["Regular price"]),
            amount(row["Sale price"]),
        )
        assert (got["stock_state"] == "in_stock") == (row["In stock?"] == "1")
        if row["Weight (lbs)"]:
            assert value(got, "Weight") == pytest.approx(float(row["Weight (lbs)"]) * 453.592, rel=1e-4)


def test_woocommerce_in_russian(stored):
    _, variants = stored("woocommerce/ru-headers.csv")
    assert [(variants[key]["price"], variants[key]["stock_state"]) for key in ("40", "41")] == [
        ("240.00", "in_stock"),
        ("1200.00", "in_stock"),
    ]
    assert variants["41"]["product"]["categories"] == ["Мужская одежда"]


@pytest.mark.parametrize("name", ["configurable-products", "gear-bags"])
def test_magento(stored, name):
    path, variants = stored(f"magento/{name}.csv")
    for row in (row for row in rows(path) if row.get("product_type") != "configurable"):
        got = variants[row["sku"]]
        assert (amount(got["price"]), amount(got.get("sale_price")), got["quantity"]) == (
            amount(row["price"]),
            amount(row["special_price"]),
            int(row["qty"]),
        )
        if name == "gear-bags":
            assert got["specs"].get("material", {}).get("raw", "") == row["material"].strip()
        else:
            assert "{}-{size}-{color}".format(got["product"]["id"], **got["options"]) == row["sku"]


@pytest.mark.parametrize(
    ("name", "tag"),
    [("atom-lilibio-fr.xml", "entry"), ("rss-importpc-cz.xml", "item"), ("tsv-skiwear.tsv", None)],
)
def test_google_merchant(stored, name, tag):
    path, variants = stored(f"google-merchant/{name}")
    sources = [cells for cells, _ in elements(path, tag)] if tag else rows(path, delimiter="\t")
    for key, source in {one["id"]: one for one in sources}.items():
        got = variants[key]
        assert (amount(got.get("price")), got.get("currency", "")) == (
            amount(source["price"]),
            source["price"].partition(" ")[2],
        )
        assert got["stock_state"] == source["availability"].replace(" ", "_")
        assert got["specs"]["condition"]["raw"] == source["condition"]
        if watts := re.search(r"vystupni_vykon: (\d+)W, ", source["description"]):
            assert value(got, "vystupni_vykon") == int(watts[1])


@pytest.mark.parametrize("name", ["ecwid-clothes", "rozetka-honey", "rozetka-jewellery"])
def test_yandex_yml(stored, name):
    path, variants = stored(f"yandex-yml/{name}.xml")
    for source, offer in elements(path, "offer"):
        got = variants[offer.get("id")]
        assert (amount(got["price"]), amount(got.get("former_price")), got["currency"]) == (
            amount(source["price"]),
            amount(source.get("oldprice")),
            source["currencyId"],
        )
        assert (got["stock_state"] == "in_stock") == (
            "false" not in offer.attrib.values() and source.get("stock_quantity") != "0"
        )
        assert got.get("mpn") == source.get("vendorCode")
        assert {one.get("name").strip() for one in offer.iterfind("param") if one.text} <= got["specs"].keys()
        if "weight" in source:
            assert value(got, "weight") == pytest.approx(1000 * float(source["weight"]))


@pytest.mark.parametrize("language", ["de", "en"])
def test_icecat(stored, language):
    _, variants = stored(f"icecat/8806088281285-{language}.xml")
    [phone] = variants.values()
    read = {one["attribute"]: one.get("value") for one in phone["specs"].values()}
    assert (phone["gtin"], "price" in phone, "stock_state" in phone) == ("8806088281285", False, False)
    wanted = {"weight": 152, "battery_capacity": 3000, "storage_capacity": 32, "ram": 4, "screen_size": 129.3}
    assert {name: read.get(name) for name in wanted} == pytest.approx(wanted, rel=0.01)


def test_best_buy(stored):
    path, variants = stored("bestbuy/api-products-50.json")
    content = json.loads(path.read_bytes())
    for source in content["products"] if isinstance(content, dict) else content:
        got = variants[str(source["sku"])]
        assert (amount(got["price"]), amount(got["sale_price"])) == (
            amount(source["regularPrice"]),
            amount(source["salePrice"]),
        )
        assert (got["stock_state"] == "in_stock", value(got, "Rating")) == (
            source["onlineAvailability"],
            source["customerReviewAverage"],
        )


def test_a_german_table(stored):
    path, variants = stored("other-feeds/idealo-style-de.csv")
    for row in rows(path):
        got = variants[row["Artikelnummer im Shop"].strip()]
        assert (amount(got["price"]), got["currency"], got["quantity"]) == (
            amount(row["Preis (Brutto)"]),
            "EUR",
            max(0, int(row["Inventory"])),
        )
        assert got["product"]["id"] == row["Handle"]


def test_a_scraped_table(stored):
    path, variants = stored("other-feeds/lazada-specs.csv")
    for row in rows(path):
        got = variants[row["sku"]]
        assert (amount(got["sale_price"]), got["currency"]) == (amount(row["final_price"]), row["currency"])


def test_a_spec_sheet(stored):
    path, variants = stored("specs/laptops.csv")
    for row in rows(path, encoding="latin-1"):
        got = variants[row["laptop_ID"]]
        assert float(got["price"]) == pytest.approx(float(row["Price_inr"]), abs=0.006)
        assert (got["currency"], value(got, "Ram")) == ("INR", int(row["Ram"].removesuffix("GB")))
        assert value(got, "Weight") == pytest.approx(1000 * float(row["Weight"].rstrip("kgs")))
