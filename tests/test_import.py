"""Plain tables: how they are read, and what importing again does."""

import gzip
import io
import json
import os
import zipfile
from pathlib import Path

import pytest
import xlsxwriter

pytestmark = pytest.mark.usefixtures("stores")

SHOP = (
    "id,name,price,stock,weight\n007,Kettle,$20,4,1.2 kg\n7,Toaster,$35.50,0,900 g\nc,Crème jug,$9,2,300 g\n"
)


def summary(reply):
    return [reply[key] for key in ("added", "changed", "unchanged", "retired")]


def terms(shop, code, *options):
    product = shop.show(code, *options)
    return product["price"], product["list_price"], product["stock_state"], product["quantity"]


def zipped(content):
    with zipfile.ZipFile(out := io.BytesIO(), "w") as archive:
        archive.writestr("export/shop.csv", content)
    return out.getvalue()


def workbook():
    with xlsxwriter.Workbook(out := io.BytesIO()) as book:
        sheet = book.add_worksheet()
        for row, line in enumerate(SHOP.splitlines()):
            sheet.write_row(row, 0, line.split(","))
    return out.getvalue()


def records():
    header, *rows = (line.split(",") for line in SHOP.splitlines())
    return [dict(zip(header, row, strict=True)) for row in rows]


@pytest.mark.parametrize(
    "content",
    [
        SHOP.encode("utf-16"),
        SHOP.encode("cp1252"),
        SHOP.replace("\n", "\r").encode("utf-8-sig"),
        "sep=;\r\n" + SHOP.replace(",", ";"),
        "Price list, March\n\n" + SHOP + "\nTotal,,$64.50,,\n",
        SHOP.replace("007", '="007"').rstrip(),
        "id,007,7,c\nname,Kettle,Toaster,Crème jug\nprice,$20,$35.50,$9\nstock,4,0,2\nweight,1.2 kg,900 g,300 g\n",
        gzip.compress(SHOP.encode()),
        zipped(SHOP),
        workbook(),
        records(),
        {"total": 3, "data": {"products": records()}},
        {"catalogue": records()},
        {one.pop("id"): one for one in records()},
        "\n".join(map(json.dumps, records())),
        "\n".join(json.dumps({"products": page}) for page in (records()[:2], records()[2:])),
    ],
    ids=range(16),
)
def test_a_table_however_saved_gives_the_same_products(shop, content):
    assert shop.load(content, "--currency", "USD", name="feed.dat")["products"] == 3
    assert terms(shop, "007") == ("20.00", None, "in_stock", 4)
    assert terms(shop, "7") == ("35.50", None, "out_of_stock", 0)
    assert (shop.show("c")["name"], shop.specs("007")) == ("Crème jug", {"weight": 1200})


def test_an_encoding_that_shows_only_far_down_is_found(shop):
    filler = "".join(f"p{n},Plain thing,{'x' * 5000}\n" for n in range(300))
    shop.load(f"id,name,description\n{filler}last,Größe Tür,schön\n".encode("cp1252"))
    assert shop.show("last")["name"] == "Größe Tür"


def test_an_encoding_that_shows_only_in_the_last_byte_is_found(shop):
    shop.load("id,name\n1,Tea\n2,Café".encode("cp1252"))
    assert shop.show("2")["name"] == "Café"


def test_importing_again_reports_what_was_added_and_changed(shop):
    assert summary(shop.load(SHOP)) == [3, 0, 0, 0]
    assert summary(shop.load(SHOP)) == [0, 0, 3, 0]
    reply = shop.load(SHOP.replace("$20,4", "$18,0").replace("c,Crème", "d,Milk"))
    assert summary(reply) == [1, 1, 1, 0]
    assert reply["changes"][0]["message"] == "price $20.00 → $18.00; stock 4 → sold out"
    assert sorted(shop.ids("jug")) == ["c", "d"]


def test_replace_retires_what_is_no_longer_listed_and_a_later_import_brings_it_back(shop):
    shop.load(SHOP)
    shop.load("id,name\nx,Other jug\n", name="other.csv")
    assert summary(shop.load(SHOP.rpartition("c,Cr")[0], "--replace")) == [0, 0, 2, 1]
    assert (shop.ids("jug"), shop.show("c")["status"]) == (["x"], "retired")
    assert sorted(shop.ids("jug", "--all")) == ["c", "x"]
    assert summary(shop.load(SHOP.rpartition("c,Cr")[0], "--replace")) == [0, 0, 2, 0]
    shop.load(SHOP)
    assert shop.show("c")["status"] == "active"


SIZES = "id,parent_id,name,size,color,price\ns,tee,Tee - S,S,red,5\nm,tee,Tee - M,M,red,6\n"


def test_rows_with_one_parent_are_variants_wherever_they_stand(shop):
    reply = shop.load(SIZES + "x,,Cap,,,3\nl,tee,Tee - L,L,red,7\n")
    product = shop.show("tee")
    assert (reply["products"], reply["variants"], product["name"]) == (2, 4, "Tee")
    assert [one["options"] for one in product["variants"]] == [{"size": size} for size in "SML"]
    assert (shop.show("m")["price"], shop.show("m")["variant_id"]) == ("6.00", "m")


def test_a_parents_own_row_describes_the_product_and_is_no_variant(shop):
    reply = shop.load(SIZES + "tee,,Plain Tee,,,\n")
    assert (reply["products"], reply["variants"], shop.show("s")["name"]) == (1, 2, "Plain Tee")


def test_a_variant_that_is_left_out_keeps_its_own_specs_until_it_is_retired(shop):
    shop.load(SIZES)
    only_small = "id,parent_id,name,size,color,price\ns,tee,Tee,S,blue,5\n"
    shop.load(only_small)
    assert (shop.specs("m"), shop.specs("s")["color"]) == ({"size": "M", "color": "red"}, "blue")
    assert summary(shop.load(only_small)) == [0, 0, 1, 0]
    shop.load(only_small, "--replace")
    assert (shop.show("m")["status"], shop.ids("", "--where", "size = M")) == ("retired", [])


def test_a_variant_that_moves_to_another_product_is_not_doubled(shop):
    shop.load("id,name,price\ns,Tee S,5\nm,Tee M,6\n")
    shop.load(SIZES)
    assert shop.ids("tee", "--all") == ["tee"]


def test_variants_listed_within_a_json_product(shop):
    variants = [
        {"sku": "a", "options": {"Size": "S"}, "price": 5},
        {"sku": "b", "options": {"Size": "L"}, "price": 1.349},
    ]
    shop.load([{"id": "tee", "name": "Tee", "tags": ["soft", "new, improved"], "variants": variants}])
    product = shop.show("tee")
    assert [(one["id"], one["price"]) for one in product["variants"]] == [("a", "5.00"), ("b", "1.35")]
    assert product["tags"] == ["soft", "new, improved"]


def test_a_made_id_outlives_a_new_price_and_a_new_order(shop):
    shop.load(",name,ram,price\n0,Book,8 GB,500\n1,Book,16 GB,700\n2,Pad,4 GB,200\n")
    reply = shop.load(",name,ram,price\n0,Pad,4 GB,190\n1,Book,16 GB,700\n2,Book,8 GB,450\n")
    assert summary(reply) == [0, 2, 1, 0]


def test_a_repeated_id_is_one_record_the_last(shop):
    reply = shop.load("id,name,price\na,Old,1\nb,Other,2\na,New,3\n")
    assert (reply["products"], shop.faults(reply), shop.show("a")["name"]) == (
        2,
        [("duplicate_id", 4)],
        "New",
    )


def test_a_second_feed_with_the_same_ids_is_asked_about_and_overwrites_nothing(shop):
    shop.load(SHOP)
    other = shop.save(SHOP.replace("$20", "$99"), "shop-2.csv")
    assert "--feed 'shop'" in shop.refusal("import", other, status=3)
    shop.json("import", other, "--feed", "rival")
    assert "shop:007, rival:007" in shop.refusal("show", "007")
    assert [shop.show(key)["price"] for key in ("shop:007", "rival:007")] == ["20.00", "99.00"]


def test_shops_that_merely_count_from_one_are_not_asked_about(shop):
    shop.load("id,name\n1,Kettle\n2,Toaster\n")
    assert shop.load("id,name\n1,Tent\n2,Stove\n", name="camping.csv")["added"] == 2


def test_another_shops_file_of_the_same_name_overwrites_nothing(shop):
    shop.load("id,name\n1,Kettle\n2,Toaster\n")
    Path("other").mkdir()
    assert "other products" in shop.refusal(
        "import", shop.save("id,name\n1,Tent\n2,Stove\n", "other/shop.csv"), status=3
    )
    assert shop.show("1")["name"] == "Kettle"


def test_a_dry_run_shows_the_reading_and_stores_nothing(shop, home):
    reply = shop.load("Artikelnummer;Bezeichnung;Preis;Gewicht (kg)\n1;Topf;1.349,00 €;1,25\n", "--dry-run")
    assert {one["header"]: one["read_as"] for one in reply["columns"]} == {
        "Artikelnummer": ["sku"],
        "Bezeichnung": ["name"],
        "Preis": ["price"],
        "Gewicht (kg)": ["weight"],
    }
    assert (reply["sample"][0]["price"], reply["sample"][0]["specs"][0]["value"]) == ("1349.00", 1250)
    assert list(home.iterdir()) == []
    shop.load(SHOP)
    assert summary(shop.load(SHOP.replace("$20", "$1"), "--dry-run")) == [0, 1, 2, 0]
    assert shop.show("007")["price"] == "20.00"


def test_map_says_what_a_column_is(shop):
    shop.load(
        "ref,name,label,amount,price,heft\n1,x,Kettle,20,15,2\n",
        "--map",
        "ref=id,label=name,amount=price,price=cost,heft=weight (kg),name=ignore",
    )
    assert (shop.show("1")["name"], shop.show("1")["price"], shop.specs("1")) == (
        "Kettle",
        "20.00",
        {"weight": 2000},
    )
    assert "no column 'nope'" in shop.refusal("import", "shop.csv", "--map", "nope=gtin")


@pytest.mark.parametrize(
    ("columns", "cells", "price", "was"),
    [
        ("price,sale price", "20,15", "15.00", "20.00"),
        ("price,sale price", "20,25", "20.00", None),
        ("price,sale price", "20,0", "20.00", None),
        ("regular price,price", "20,15", "15.00", "20.00"),
        ("price,compare at price", "15,20", "15.00", "20.00"),
        ("cost,price", "7,20", "20.00", None),
        ("cost", "7", "7.00", None),
        ("Amazon price", "7", "7.00", None),
        ("price", "$49/month", None, None),
        ("price,currency", "1200,JPY", "1200", None),
        ("price,sale price,sale end", "20,15,2020-01-31", "20.00", None),
        ("price,sale price,sale end", "20,15,soon", "20.00", None),
        ("price,sale price,sale_price_effective_date", "20,15,2020-01-01/2020-01-31", "20.00", None),
        ("price,sale price,sale_price_effective_date", "20,15,2020-01-01/2099-01-31", "15.00", "20.00"),
        ("price,sale price,sale period", "20,15,1/13/2020 - 1/31/2099", "15.00", "20.00"),
        ("price,sale price,sale period", "20,15,2020-01-01", "20.00", None),
    ],
)
def test_the_price_is_what_is_paid_now(shop, columns, cells, price, was):
    shop.load(f"id,name,{columns}\na,Kettle,{cells}\n")
    assert terms(shop, "a")[:2] == (price, was)


def test_a_sale_begins_and_ends_without_an_import(shop):
    shop.load("id,name,price,sale price,sale start,sale end\na,Kettle,20,15,2030-05-01,2030-05-03\n")
    for day, price in (("04-30", "20.00"), ("05-01", "15.00"), ("05-03T23:00", "15.00"), ("05-04", "20.00")):
        at = ("--as-of", f"2030-{day}")
        assert terms(shop, "a", *at)[0] == price
        assert shop.ids("", "--where", "price < 18", *at) == ["a"] * (price == "15.00")


def test_an_id_or_code_too_long_to_look_up_is_named_and_the_rest_is_kept(shop):
    long = "".join(chr(0x4E00 + n * 7919 % 20000) for n in range(990))
    done = shop.load(f"id,name,sku,gtin,price\n{long},Pan,,,1\nb,Kettle,{long},{long},2\nc,Pot,P-1,,3\n")
    assert {"row_unread", "code_too_long"} <= {one["code"] for one in done["warnings"]}
    assert shop.ids("", "--sort", "price") == ["b", "c"]


def test_cost_and_margin_are_never_shown_or_searched(shop):
    shop.load("id,name,price,cost,margin\na,Kettle,20,7.77,0.61\n")
    replies = json.dumps([shop.show("a"), shop.search("kettle"), shop.search("7.77")["results"]])
    assert "7.77" not in replies and "0.61" not in replies
    assert "no product in the catalog has 'margin'" in shop.refusal("search", "--where", "margin > 0")


@pytest.mark.parametrize(
    ("columns", "cells", "stock"),
    [
        ("stock", "1", ("in_stock", 1)),
        ("in stock", "1", ("in_stock", None)),
        ("stock", "-2", ("out_of_stock", 0)),
        ("stock", '"1,200"', ("in_stock", 1200)),
        ("stock", "", (None, None)),
        ("stock", "ask us", (None, None)),
        ("stock", "Not available", ("out_of_stock", None)),
        ("stock", ">10", ("in_stock", None)),
        ("availability,qty", "in stock,0", ("out_of_stock", 0)),
        ("availability,qty", "sold out,5", ("out_of_stock", 5)),
        ("availability", "https://schema.org/BackOrder", ("backorder", None)),
        ("availability", "pre-order", ("preorder", None)),
    ],
)
def test_stock_is_what_the_row_plainly_says(shop, columns, cells, stock):
    shop.load(f"id,name,{columns}\na,Kettle,{cells}\n")
    assert terms(shop, "a")[2:] == stock


def test_stock_is_as_old_as_its_file_and_confirming_it_is_no_change(shop):
    os.utime(shop.save(SHOP), (0, 1_700_000_000))
    shop.json("import", "shop.csv")
    assert shop.show("007")["stock_at"] == "2023-11-14T22:13:20+00:00"
    assert summary(shop.json("import", "shop.csv", "--as-of", "2026-05-01")) == [0, 0, 3, 0]
    assert shop.show("007")["stock_at"] == "2026-05-01T00:00:00+00:00"


def test_a_draft_is_stored_as_not_for_sale(shop):
    reply = shop.load("id,name,status\na,Red kettle,active\nb,Blue kettle,draft\n")
    assert (reply["products"], reply["not_for_sale"], shop.ids("kettle")) == (2, 1, ["a"])
    assert shop.codes(shop.show("b")) == ["not_for_sale"]


def test_a_description_becomes_text_and_gives_up_the_specs_that_it_lists(shop):
    html = "<style>p{}</style><p>Boils <b>fast</b>&amp;well.</p><ul><li>Power: 2 kW</li></ul><table><tr><td>Weight</td><td>1 kg</td></tr></table>"
    shop.load(
        [
            {"id": "a", "name": "Salt &amp; Kettle", "description": html},
            {"id": "b", "name": "B", "description": "a <5 mm> gap"},
        ]
    )
    assert shop.show("a")["description"] == "Boils fast&well.\nPower: 2 kW\nWeight\t1 kg"
    assert (shop.show("a")["name"], shop.specs("a")) == ("Salt & Kettle", {"power": 2000, "weight": 1000})
    assert shop.show("b")["description"] == "a <5 mm> gap"


class TestUpdates:
    @pytest.mark.parametrize("rows", [1, 4000])
    def test_a_product_counts_once_in_however_many_batches(self, shop, monkeypatch, rows):
        sizes = "".join(f"{one}{size},{one},Shirt {one},{size},$5\n" for one in "abc" for size in "SM")
        shop.load(f"id,parent,name,size,price\n{sizes}")
        monkeypatch.setattr("weighup.formats.feeds.assembly._BATCH_ROWS", rows)
        reply = shop.load("id,price\naS,6\nbS,5\ncS,5\naM,7\nbM,8\ncM,5\n", name="prices.csv")
        assert [reply[name] for name in ("products", "variants", "changed", "unchanged")] == [3, 6, 2, 1]
        assert [(one["id"], "more" in one["message"]) for one in reply["changes"]] == [
            ("a", True),
            ("b", False),
        ]

    def test_only_what_the_file_states_changes(self, shop):
        shop.load(SHOP, "--currency", "USD")
        reply = shop.load("id,qty,price\n007,0,\n7,,$30\nnope,1,2\n", name="stock.csv")
        assert (reply["kind"], reply["changed"], shop.faults(reply)) == ("update", 2, [("unknown_id", 4)])
        assert terms(shop, "007") == ("20.00", None, "out_of_stock", 0)
        assert terms(shop, "7") == ("30.00", None, "out_of_stock", 0)
        assert (shop.show("7")["currency"], shop.specs("7")) == ("USD", {"weight": 900})
        assert shop.ids("", "--in-stock") == ["c"]
        assert [one["feed"] for one in shop.json("feeds")["feeds"]] == ["shop"]

    def test_by_sku_or_gtin_and_whatever_else_a_warehouse_adds(self, shop):
        shop.load("id,name,sku,ean,price\na,Kettle,K-1,0012345678905,¥900\n", "--currency", "JPY")
        shop.load("sku,stock,warehouse\nk-1,3,North Depot\n", "--feed", "shop", name="stock.csv")
        shop.load("upc,price\n012345678905,850\n", name="prices.csv")
        assert (shop.show("a")["name"], *terms(shop, "a")) == ("Kettle", "850", None, "in_stock", 3)

    def test_a_new_price_ends_a_sale_and_a_new_regular_price_does_not(self, shop):
        shop.load("id,name,price,sale price\na,A,20,15\nb,B,20,15\nc,C,20,15\n")
        for row in ("price\na,18", "regular price\nb,22", "sale price,stock\nc,,1"):
            shop.load(f"id,{row}\n", name="prices.csv")
        assert [terms(shop, key)[:2] for key in "abc"] == [
            ("18.00", None),
            ("15.00", "22.00"),
            ("20.00", None),
        ]

    def test_a_products_count_is_not_given_to_each_of_its_sizes(self, shop):
        shop.load(SIZES)
        assert shop.faults(shop.load("id,stock\ntee,12\ns,2\n", name="stock.csv")) == [("stock_unread", 2)]
        assert [one["quantity"] for one in shop.show("tee")["variants"]] == [2, None]

    def test_an_id_in_two_feeds_is_asked_about(self, shop):
        shop.load(SHOP)
        shop.load(SHOP, "--feed", "rival")
        assert "--feed 'rival'" in shop.refusal("import", shop.save("id,stock\n7,5\n", "stock.csv"), status=3)
        shop.json("import", "stock.csv", "--feed", "rival")
        assert [shop.show(key)["quantity"] for key in ("shop:7", "rival:7")] == [0, 5]

    def test_it_never_retires_or_adds(self, shop):
        assert "none of its ids" in shop.refusal("import", shop.save("id,stock\n7,5\n", "stock.csv"))
        shop.load(SHOP)
        assert "nothing_retired" in shop.codes(shop.json("import", "stock.csv", "--replace"))
        assert len(shop.ids()) == 3


class TestDamage:
    @pytest.mark.parametrize(
        "record",
        [
            '{"id": "b", "name": "B", "x": DEEP}',
            '{"id": "b", "name": "B", "variants": [{"sku": "b1"}, {"sku": "b2", "x": DEEP}]}',
        ],
    )
    @pytest.mark.parametrize("depth", [40, 20_000])
    def test_a_record_that_is_nested_too_deeply_is_skipped(self, shop, record, depth):
        record = record.replace("DEEP", "[" * depth + "]" * depth)
        reply = shop.load(f'{{"id": "a", "name": "A"}}\n{record}\n{{"id": "c", "name": "C"}}\n')
        assert (reply["products"], shop.faults(reply)) == (2, [("row_unread", 2)])

    def test_so_is_a_row_whose_packed_specs_are(self, shop):
        packed = '{""a"": ' * 40 + "1" + "}" * 40
        reply = shop.load(f'id,name,specs\na,A,\nb,B,"{packed}"\nc,C,\n')
        assert (reply["products"], shop.faults(reply)) == (2, [("row_unread", 3)])

    @pytest.mark.parametrize(
        ("content", "faults", "kept"),
        [
            ("id,name,price\n007,Kettle,1\n7,Toaster, large,2\nd,Mug,3\n", [("row_unread", 3)], 2),
            ('id,name,price\n007,Kettle,1\n7,"Toaster,2\nd,Mug,3\ne,"Cup",4\n', [("row_unread", 3)], 3),
            ("id,name,price,stock\n007,Kettle,1,1\nd,Mug,3,1\n7,Toaster,3", [("cut_short", 4)], 2),
            ("id,name,price\n007,Kettle,1\n,,2\n", [("row_unread", 3)], 1),
            (
                '{"id": "007", "name": "K"}\n{"id": "7", "name": \n{"id": "d", "name": "M"}\n',
                [("row_unread", 2)],
                2,
            ),
            (
                '[\n {"id": "007", "name": "K"},\n {"id": 7, oops},\n {"id": "d", "name": "M"}\n]',
                [("row_unread", 3)],
                2,
            ),
            ('{"products": [{"id": "007", "name": "K"}, {"id": "7", "na', [("cut_short", 1)], 1),
            ('[{"id": "007", "name": "K"},\n', [("cut_short", 1)], 1),
            ("<rss><channel><item><id>007</id><title>K</title></item>\n<item><id>7", [("cut_short", 2)], 1),
            ("<rss><channel><item><id>007</id><title>K</title></item>\n", [("cut_short", 2)], 1),
            (
                "<rss><channel>\n<item><id>007</id><title>K & Co</title></item></channel></rss>",
                [("repaired", 2)],
                1,
            ),
            (gzip.compress(b"id,name,price\n007,Kettle,1\n")[:-6], [], 1),
        ],
        ids=range(12),
    )
    def test_a_fault_is_reported_by_line_the_rest_is_kept_and_nothing_is_retired(
        self, shop, content, faults, kept
    ):
        shop.load(SHOP)
        reply = shop.load(content, "--replace")
        assert (shop.faults(reply), reply["products"], reply["retired"]) == (faults, kept, 0)
        assert "nothing_retired" in shop.codes(reply)

    def test_a_long_list_of_faults_is_capped_with_a_count(self, shop):
        reply = shop.load("id,name,price\n" + "".join(f"{n},Thing,ask\n" for n in range(50)))
        assert len(shop.faults(reply)) == 20 and "30 more" in reply["warnings"][-1]["message"]

    def test_a_code_that_a_spreadsheet_rounded_is_no_gtin(self, shop):
        reply = shop.load("id,name,ean\na,Kettle,8.0552E+12\n")
        assert (shop.faults(reply), shop.show("a")["variants"][0]["gtin"]) == ([("code_rounded", 2)], None)

    @pytest.mark.parametrize(
        ("content", "cause"),
        [
            ("", "is empty"),
            ("id,name,price\n", "lists no products"),
            ('{"products": []}', "lists no products"),
            ("<!DOCTYPE html><html><body>Log in", "a web page"),
            ("<orders><order/></orders>", "<orders>"),
            (b"%PDF-1.7", "a PDF"),
            (bytes(range(256)) * 9, "not a table"),
            (gzip.compress(SHOP.encode())[:-8] + bytes(8), "damaged"),
            ("[" * 100_000 + "{", "nested"),
        ],
        ids=range(9),
    )
    def test_a_file_without_products_is_refused_by_name_and_changes_nothing(self, shop, content, cause):
        shop.load(SHOP)
        error = shop.refusal("import", shop.save(content), "--replace")
        assert "shop.csv" in error and cause in error
        assert len(shop.ids()) == 3


class TestAddresses:
    def test_refresh_reloads_each_as_it_was_imported_and_outlives_one_that_fails(self, shop, site):
        site.pages |= {
            "/a.csv?key=secret": "id,name\nx,Tent\n",
            "/b.csv": SHOP,
            "/stock.csv": "id,stock\n7,9\n",
        }
        shop.json("import", f"{site.url}/a.csv?key=secret")
        assert shop.json("import", f"{site.url}/b.csv", "--replace", "--currency", "CAD")["remembered"]
        shop.json("import", f"{site.url}/stock.csv")
        site.pages |= {
            "/a.csv?key=secret": 503,
            "/b.csv": gzip.compress(SHOP.replace("c,Cr", "d,Cr").encode()),
        }
        done = shop.run("import", "--refresh")
        assert (done.exit_code, done.stderr) == (1, f"Error: {site.url}/a.csv answered with HTTP 503.\n")
        assert (sorted(shop.ids()), shop.show("d")["currency"]) == (["007", "7", "d", "x"], "CAD")
        assert shop.show("7")["quantity"] == 9
        assert "secret" not in json.dumps(shop.json("feeds"))
        shop.json("feeds", "--forget", "a")
        assert [one["feed"] for one in shop.json("import", "--refresh")["imports"]] == ["b", "b"]

    def test_a_download_that_breaks_off_changes_nothing(self, shop, site):
        def break_off(handler):
            handler.send_response(200)
            handler.send_header("Content-Length", "9999")
            handler.end_headers()
            handler.wfile.write(b"id,name\n007,Changed\n")

        shop.load(SHOP)
        site.pages["/shop.csv"] = break_off
        assert "broke off" in shop.refusal("import", f"{site.url}/shop.csv", "--replace", status=1)
        assert (shop.show("007")["name"], shop.json("feeds")["addresses"]) == ("Kettle", [])

    def test_offline_forbids_it(self, shop, site):
        assert "offline" in shop.refusal("import", f"{site.url}/a.csv", "--offline")
        assert site.requests == []


class TestPartialFiles:
    FULL = (
        "id,parent_id,name,sku,brand,price,sale price,stock,status,size,weight\n"
        "1,,Kettle,K,Acme,20,15,4,draft,,1 kg\n2,,Mixer,1,Acme,30,,1,active,,2 kg\n"
        "s,tee,Tee - S,TS,Acme,5,,1,active,S,100 g\nm,tee,Tee - M,TM,Acme,6,,2,active,M,100 g\n"
    )

    @pytest.mark.parametrize(
        ("content", "code", "field", "value"),
        [
            ("id,name,qty\n1,Kettle,9\n", "1", "quantity", 9),
            ("sku,name,qty\nTS,Tee - S,9\n", "s", "quantity", 9),
            ("id,name,price\nm,Tee - M,7\n", "m", "price", "7.00"),
            ("sku,qty\n1,99\n", "2", "quantity", 99),
            ("id,status\n2,draft\n", "2", "status", "draft"),
            ("sku,cost\nK,1\n", "1", "price", "15.00"),
            ("id,stock,as of\n2,9,2001-01-01\n", "2", "quantity", 1),
        ],
    )
    def test_what_a_file_has_no_column_for_stays(self, shop, content, code, field, value):
        def everything():
            products = (shop.show(key) for key in ("1", "2", "tee"))
            return {
                one["id"]: one
                | {"stock_at": None, "product": (product["name"], product["brand"], product["specs"])}
                for product in products
                for one in product["variants"]
            }

        shop.load(self.FULL, "--currency", "USD")
        before = everything()
        assert shop.load(content, "--feed", "shop", name="part.csv")["added"] == 0
        assert everything() == before | {code: before[code] | {field: value}}

    def test_with_replace_the_file_is_the_whole_truth(self, shop):
        shop.load(self.FULL)
        shop.load("id,name,price\n1,Kettle,20\n", "--replace")
        assert (shop.show("1")["brand"], shop.specs("1"), shop.show("1")["status"]) == (None, {}, "active")

    def test_a_product_made_a_draft_takes_its_unlisted_variants_with_it(self, shop):
        shop.load(self.FULL)
        shop.load("id,parent_id,name,status\ns,tee,Tee,draft\n")
        assert shop.ids("tee") == []

    def test_an_update_is_in_the_feeds_currency_to_its_last_digit(self, shop):
        shop.load("id,name,price\na,Lamp,\n", "--currency", "KWD")
        shop.load("id,price\na,12.1250\n", name="prices.csv")
        assert (shop.show("a")["price"], shop.show("a")["currency"]) == ("12.125", "KWD")


@pytest.mark.parametrize(
    "body", ["error\nService unavailable\n", '{"error": "rate limit", "message": "Try later"}']
)
def test_an_error_sent_as_a_feed_retires_nothing(shop, site, body):
    site.pages["/shop.csv"] = SHOP
    shop.json("import", f"{site.url}/shop.csv", "--replace")
    site.pages["/shop.csv"] = body
    assert (shop.run("import", "--refresh").exit_code, len(shop.ids())) == (1, 3)


def test_addresses_that_differ_only_in_their_query_are_feeds_of_their_own(shop, site):
    for name in "abc":
        site.pages[f"/feed.php?shop={name}"] = f"id,name,price\n{name},Thing,1\n"
        shop.json("import", f"{site.url}/feed.php?shop={name}", "--replace")
    assert shop.ids() == ["a", "b", "c"]


@pytest.mark.parametrize(
    "content",
    [
        "name,id,price\nKettle,007,1\nMug,d,2\nThe large steel toaster mod",
        '{"shops": [{"title": "a", "products": [{"id": "007", "name": "K"}]}, {"title":',
        '{"products": [{"id": "007", "name": "K"}]}\n{"products": ',
        "<rss><item><id>007</id><title>K</title></item>item><id>7</id></item></rss>",
        "<rss><item><id>7</id><title>T<!-- </title></item><item><id>007</id><title>K</title></item></rss>",
    ],
)
def test_damage_that_looks_like_an_ending_retires_nothing(shop, content):
    shop.load(SHOP)
    reply = shop.load(content, "--replace")
    assert (reply["retired"], "nothing_retired" in shop.codes(reply)) == (0, True)
    assert shop.show("007")["name"] in ("K", "Kettle")


@pytest.mark.parametrize(
    "content",
    [
        {
            "menu": {"items": [{"id": "m", "title": "Home"}]},
            "products": [{"id": "a", "name": "Saw", "price": 9}],
        },
        {"data": {"id": "a", "name": "Saw", "price": 9}},
        [
            {
                "@type": "Product",
                "sku": "a",
                "name": "Saw",
                "offers": [{"price": "9.00", "priceCurrency": "USD"}],
            }
        ],
        'id\tname\tnote\tprice\na\tSaw\t"Pro\t9\nb\tBit\t24"\t5\n',
        "SKU;Description;VK brutto;EK netto;Stock\nTools;;;;\na;Saw;9,00;4,44;1\n",
        "id,name,price,parent_id,Dealer Cost\na,Saw,9,0,4.44\nb,Bit,5,0,1\n",
    ],
    ids=range(6),
)
def test_other_shapes_of_a_price_list(shop, content):
    shop.load(content)
    product = shop.show("a")
    assert (product["name"], product["price"], len(product["variants"])) == ("Saw", "9.00", 1)
    assert {*shop.ids()} <= {"a", "b"} and "44" not in json.dumps(product["specs"])


def test_variants_numbered_within_each_product_keep_their_own_prices(shop):
    variants = [{"id": 1, "size": "S"}, {"id": 2, "size": "XXL", "price": 30}]
    shop.load([{"id": key, "name": key, "price": 20, "sale_price": 15, "variants": variants} for key in "pq"])
    assert [shop.show(key)["price"] for key in ("p/1", "p/2", "q/1")] == ["15.00", "30.00", "15.00"]


def test_a_price_that_is_no_one_figure_or_in_no_plain_column_is_pointed_out(shop):
    assert shop.load("id,name,price\na,Saw,$10 - $20\nb,Bit,2 for $5\n")["without_price"] == 2
    assert "no_price_column" in shop.codes(shop.load("id,name,MSRP,MAP price\nc,Saw,9,8\n", name="b.csv"))


RSS = "<rss><item><id>a</id><title>Saw</title><price>10 USD</price>{}</item></rss>"
YML = '<yml_catalog><offer id="a"><name>Saw</name>{}</offer></yml_catalog>'
SHOPIFY = (
    "Handle,Title,Body (HTML),Type,Option1 Name,Option1 Value,Variant Grams,Variant Price\na,Saw,,{},S,{},9\n"
)


@pytest.mark.parametrize(
    ("first", "second"),
    [
        (RSS.format("<sale_price>8 USD</sale_price><brand>X</brand><color>red</color>"), RSS.format("")),
        (YML.format("<disabled>true</disabled>"), YML.format("")),
        (SHOPIFY.format("Tools,Size", 100), SHOPIFY.format(",Fit", "")),
        (
            [{"id": "a", "name": "Saw", "regular_price": 10, "sale_price": 8, "color": "red"}],
            [{"id": "a", "name": "Saw", "regular_price": 10, "color": None}],
        ),
    ],
    ids=range(4),
)
def test_a_second_full_export_leaves_what_a_fresh_import_of_it_would(shop, first, second):
    for content, feed in ((first, "old"), (second, "old"), (second, "fresh")):
        shop.load(content, "--feed", feed, "--as-of", "2026-01-01")
    assert shop.show("old:a") | {"feed": "fresh"} == shop.show("fresh:a")


def test_a_row_for_the_product_speaks_for_its_variants(shop):
    shop.load(
        SIZES.replace("price\n", "price,status\n").replace(",5\n", ",5,draft\n").replace(",6\n", ",6,draft\n")
    )
    shop.load("Handle,Title,Status,Material,Price\ntee,Shirt,active,cotton,9\n")
    product = shop.show("tee")
    assert [(one["id"], one["price"], one["status"]) for one in product["variants"]] == [
        (key, "9.00", "active") for key in "sm"
    ]
    assert (product["name"], shop.specs("m")) == (
        "Shirt",
        {"material": "cotton", "color": "red", "size": "M"},
    )


A, B = ({"id": key, "name": "Saw", "price": 9} for key in "ab")


@pytest.mark.parametrize(
    "content",
    [
        {"hats": {"products": [A]}, "mugs": {"products": [B]}},
        {"a": A | {"items": [{"name": "cable"}]}, "b": B},
        {"catalog": [A, B], "menu": {"items": [{"title": "Home"}, {"title": "About"}]}},
        [A | {"products": [{"id": "c", "name": "Cable"}]}, B],
        [{"SKU": key, "Name": "Saw", "Price": 9, "data": {"color": "red"}} for key in "ab"],
        [{"name": "Mugs", "products": [A, B]}, {"name": "Hats", "products": []}],
        {"name": "Shop", "price": "USD", "products": [A, B]},
        {"prices_include_tax": True, "min_price": 9, "items": [A, B]},
        {"categories": [{"name": "Saws", "items": [A, B]}]},
        {"id": ["a", "b"], "name": ["Saw", "Saw"], "price": [9, 9]},
        "id,name,price,notes\na,Saw,9\nb,Saw,9",
        "id,name,price\na,Saw,9\nb,Saw,9\nTotal: 2 products",
        'id\tname\tprice\tnotes\na\tSaw\t9\t"Specs\nW\t1\t2\t3\nend"\nb\tSaw\t9\t\n',
    ],
    ids=range(13),
)
def test_a_whole_file_of_an_odd_shape_is_taken_for_whole(shop, content):
    reply = shop.load(content, "--replace")
    assert (shop.ids(), reply["without_price"], "nothing_retired" in shop.codes(reply)) == (
        ["a", "b"],
        0,
        False,
    )


def test_only_the_merchants_own_costs_are_private_and_each_is_kept(shop):
    shop.load("id,name,price,Опт. зум,Cost per page,Dealer cost,Wholesale\na,Cam,100,10x,0.02,70,80\n")
    assert [one["name"] for one in shop.show("a")["specs"]] == ["Опт. зум", "Cost per page"]
    assert '"Dealer cost":"70"' in (exported := shop.run("export").stdout) and '"Wholesale":"80"' in exported


def test_a_currency_stated_once_holds_for_every_price(shop):
    shop.load({"currency": "EUR", "products": [A, B]})
    assert shop.show("b")["currency"] == "EUR"


def test_a_variant_added_alone_gets_its_siblings_options(shop):
    shop.load(SIZES)
    shop.load("id,parent_id,name,size,price\nxl,tee,Tee,XL,8\n")
    assert shop.show("tee")["variants"][2]["options"] == {"size": "XL"}


def test_the_report_counts_the_other_variants_that_changed(shop):
    shop.load(SIZES)
    reply = shop.load("id,price\ntee,9\n", name="prices.csv")
    assert reply["changes"][0]["message"] == "price (S) 5.00 → 9.00, and 1 more variant"


def test_an_older_export_does_not_put_back_what_has_since_sold_out(shop):
    export = "id,name,price,stock\na,Mug,$5,4\nb,Jug,$6,4"
    shop.load(export, "--as-of", "2026-12-01T08:00Z")
    shop.load("id,stock\na,0", "--as-of", "2026-12-01T10:00Z", name="stock.csv")
    reply = shop.load(export.replace("$5", "$7"), "--as-of", "2026-12-01T09:00Z")
    assert "stock_kept" in shop.codes(reply)
    assert [shop.show("a")[name] for name in ("quantity", "price")] == [0, "7.00"]
