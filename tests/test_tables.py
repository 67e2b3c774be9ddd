"""A file as people really save it gives the same result as a clean one."""

import gzip
import io
import json
import zipfile

import pytest
import xlsxwriter

CLEAN = "id,name,price,weight\n007,Größe,1349.5,1.25 kg\n7,Café,68,950 g\n"
RECORDS = [
    {"id": "007", "name": "Größe", "price": 1349.5, "weight": "1.25 kg"},
    {"id": "7", "name": "Café", "price": 68, "weight": "950 g"},
]


def workbook(*sheets, dress=None):
    out = io.BytesIO()
    with xlsxwriter.Workbook(out, {"in_memory": True}) as book:
        for name, rows in sheets:
            sheet = book.add_worksheet(name)
            for number, row in enumerate(rows):
                sheet.write_row(number, 0, row)
        if dress:
            dress(book, sheet)
    return out.getvalue()


ROWS = [list(RECORDS[0]), *(list(record.values()) for record in RECORDS)]
SAME = {
    "clean": CLEAN,
    "bom and crlf": "\ufeff" + CLEAN.replace("\n", "\r\n"),
    "bare cr": CLEAN.replace("\n", "\r"),
    "utf-16 tsv": CLEAN.replace(",", "\t").encode("utf-16"),
    "utf-16 without a mark": CLEAN.encode("utf-16-le"),
    "cp1252": CLEAN.encode("cp1252"),
    "gzip": gzip.compress(CLEAN.encode()),
    "german": "SKU;Bezeichnung;Preis;Gewicht\n007;Größe;1.349,50;1,25 kg\n7;Café;68,00;950 g\n",
    "french": "Réf;Nom;Prix;Poids (kg)\n007;Größe;1 349,50;1,25\n7;Café;68;0,95\n",
    "russian": "Артикул;Название;Цена, руб;Вес, г\n007;Größe;1 349,5;1250\n7;Café;68;950\n",
    "chinese": "编号,名称,价格,重量\n007,Größe,1349.5,1.25千克\n7,Café,68,950克\n",
    "declared separator": "sep=;\n" + CLEAN.replace(",", ";"),
    "titles, gaps and footers": "Our list\nExported:,today\n,,,\n"
    + CLEAN.replace("\n7", "\n\n7")
    + "Total,,1417.5,\nSource: us\nPrices as of May,,,\n",
    "a column of units": "id,name,price_cents,weight,weight_unit\n"
    "007,Größe,134950,1.25,kg\n7,Café,6800,950,g\n",
    "exponents": CLEAN.replace("1349.5", "1.3495E+03"),
    "json specs named like fields": json.dumps(
        [{**one, "specs": {"name": "X", "price": 1}} for one in RECORDS]
    ),
    "repeated header": CLEAN.replace("\n7", "\nid,name,price,weight\n7"),
    "units row": "id,name,price,weight\n,,,kg\n007,Größe,1349.5,1.25\n7,Café,68,0.95\n",
    "two-row header": "id,name,Facts,\n,,price,weight\n" + CLEAN.partition("\n")[2],
    "margin and padding": "".join(f", {line.replace(',', ' , ')} ,\n" for line in CLEAN.splitlines()),
    "guarded zeros": CLEAN.replace("007", '"=""007"""'),
    "markdown": "| id | name | price | weight |\n|-|--|--:|:-:|\n"
    "| 007 | Größe | 1349.5 | 1.25 kg |\n| 7 | Café | 68 | 950 g |\n",
    "columns": "Spec,Größe,Café\nSKU,007,7\nPhysical,,\nWeight,1.25 kg,950 g\nPrice,1349.5,68\n",
    "json": json.dumps(RECORDS),
    "json in a fence": f"```json\n{json.dumps(RECORDS)}\n```\n",
    "json wrapped": json.dumps({"total": 2, "data": {"products": RECORDS}}),
    "json by id": json.dumps({one["id"]: {k: v for k, v in one.items() if k != "id"} for one in RECORDS}),
    "json by column": json.dumps({key: [one[key] for one in RECORDS] for key in RECORDS[0]}),
    "json rows": json.dumps(ROWS),
    "json lines": "\n".join(map(json.dumps, RECORDS)),
    "json nested": json.dumps(
        [
            {**RECORDS[0], "weight": None, "specs": [{"name": "Item Weight", "value": 1.25, "unit": "kg"}]},
            {**RECORDS[1], "weight": {"value": 950, "unit": "g"}},
        ]
    ),
    "specs in a cell": "id;name;price;specs\n007;Größe;1349.5;[('Вес', '1.25 кг')]\n"
    '7;Café;68;{"Weight": "950 g"}\n',
    "xlsx": workbook(("Sheet1", ROWS)),
    "xlsx with a cover": workbook(("Read me", [["Our list"], ["See the next sheet"]]), ("Data", [[], *ROWS])),
}


@pytest.mark.parametrize("content", SAME.values(), ids=SAME)
def test_every_form_of_one_table_reads_alike(compare, content):
    reply = compare(content, name="sheet")
    assert reply.of_products("product_id") == ["7", "007"]
    assert reply.column("price") == {"Größe": 1349.5, "Café": 68}
    assert reply.column("weight") == {"Größe": 1250, "Café": 950}


@pytest.mark.parametrize(
    ("encoding", "names"),
    [
        ("cp1251", ["Сбер", "Яндекс"]),
        ("cp1251", ["альфа", "бета"]),
        ("koi8_r", ["Ноутбук домашний", "Ноутбук игровой"]),
        ("gbk", ["华为", "小米"]),
        ("cp1252", ["Crème", "Œuf £"]),
    ],
)
def test_finds_the_encoding_of_even_a_tiny_file(compare, encoding, names):
    content = f"name,price\n{names[0]},1\n{names[1]},2\n".encode(encoding)
    assert compare(content).of_products("name") == names


def test_the_user_can_name_the_encoding_and_layout(compare):
    content = "Co,Čáp,Řeka\nfoo,1,2\nbar,4,3\n".encode("cp1250")
    reply = compare(content, "--encoding", "cp1250", "--layout", "columns", "--direction", "foo=higher")
    assert reply.of_products("name") == ["Řeka", "Čáp"]


def test_a_stored_number_is_never_taken_for_thousands(compare):
    reply = compare('[{"name": "A", "price": 1.349}, {"name": "B", "price": "1.349 €"}]')
    assert reply.values("price") == [1.349, 1349]


def test_a_workbook_keeps_what_its_formats_and_merges_say(compare):
    def dress(book, sheet):
        for cell, value, code in (
            ("A2", 417, "00000"),
            ("C2", 95, "#,##0.00 [$€-407]"),
            ("C3", 100, '"US$"0'),
            ("D2", 1.25, '0.0" kg"'),
            ("E2", 0.9, "0%"),
        ):
            sheet.write_number(cell, value, book.add_format({"num_format": code}))
        sheet.merge_range("F2:F3", "2 years")

    rows = [
        ["id", "name", "price", "weight", "rating", "warranty"],
        ["", "A"],
        ["b", "B", "", "900 g", "4/5"],
    ]
    reply = compare(workbook(("S", rows), dress=dress), "--rate", "EUR=1.1")
    assert "00417" in reply.of_products("product_id")
    found = [reply.values(name) for name in ("price", "weight", "rating", "warranty_months")]
    assert found == [[104.5, 100], [1250, 900], [4.5, 4], [24, 24]]


def test_other_sheets_are_named_and_can_be_chosen(compare, refusal):
    book = workbook(("Laptops", ROWS), ("Phones", [["name", "price"], ["P", 1], ["Q", 2]]))
    assert "Phones" in compare(book).warnings["other_sheets"]
    assert compare(book, "--sheet", "phones")["winner"]["name"] == "P"
    assert "Did you mean 'Phones'" in refusal(book, "--sheet", "Phone")


def test_a_stray_quote_stays_in_its_cell(compare):
    assert compare('name,price\nSlim 15.6" Pro,1\n"Big" one,2\n').of_products("name") == [
        'Slim 15.6" Pro',
        "Big one",
    ]


def test_a_repeated_id_is_one_record_the_last(compare):
    reply = compare("id,name,price\na,Old,1\nb,B,2\na,New,3\n")
    assert reply.of_products("name") == ["B", "New"]
    assert [(one["code"], one["file"], one["line"]) for one in reply["warnings"]] == [
        ("duplicate_id", "sheet.csv", 2)
    ]


def test_a_made_id_survives_a_new_price_and_order(compare):
    before, after = compare("name,price\nA,1\nB,2\n"), compare("name,price\nB,3\nA,2\n")
    assert before.of_products("product_id") == after.of_products("product_id")


def zipped(members):
    out = io.BytesIO()
    with zipfile.ZipFile(out, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return out.getvalue()


BAD = {
    "is empty": "\n\n",
    "no products": "name,price\n",
    "only one product": "name,price\nA,1\n",
    "line 3: 3 cells, but the header has 2": "name,price\nA,$900\nB,$1,000\n",
    "line 2: a quotation mark": 'name,price\n"A,1\nB,2\n',
    "line 1: this looks like a product": "A,100\nB,200\n",
    "line 2, column 10: not valid JSON": '[{"name": "A"},\n{"name": }]',
    "item 2 is not an object": '[{"name": "A"}, 5]',
    "not a table": bytes(range(256)),
    "is a PDF": b"%PDF-1.7",
    "HTML or XML": "<!doctype html><table>",
    "old .xls": b"\xd0\xcf\x11\xe0" + bytes(99),
    "not an xlsx": zipped({"a.txt": "a"}),
    "damaged": workbook(("S", ROWS))[:900],
    "line 3: not valid utf-8": "name,price\nЯндекс Станция,1\n".encode() + b"\xff,2\n",
    "no specs or prices": "name,motto\nA,go on\nB,be well\n",
    "5,000 columns": lambda: workbook(("S", ROWS), dress=lambda _, sheet: sheet.write("XFD1048576", 1)),
    "line 2: a cell is over the limit": "name,price\n" + "x" * 1_000_001 + ",1\n",
    "nearly all empty": lambda: workbook(("S", ROWS), dress=lambda _, sheet: sheet.write("AU1048576", 1)),
    "has a header but": '[{"a": {}}, {"a": {}}]',
    "2,000,000 rows": "name,price" + "\n" * 2_000_002,
    "32 levels": "[" * 100_000,
    "nested beyond": '[{"name": "A", "a": ' + '{"b": ' * 40 + "1" + "}" * 41 + "]",
}


@pytest.mark.parametrize(("cause", "content"), BAD.items(), ids=BAD)
def test_a_bad_file_is_refused_with_its_cause(refusal, cause, content):
    message = refusal(content() if callable(content) else content)
    assert cause in message
    assert "sheet.csv" in message


@pytest.mark.parametrize(
    ("limit", "content", "cause"),
    [
        ("FILE_BYTES", CLEAN, "is over the limit"),
        ("UNZIPPED_BYTES", SAME["xlsx"], "unzips to over the limit"),
        ("CELLS", CLEAN, "cells"),
        ("CELLS", SAME["json"], "cells"),
    ],
    ids=["size", "unzipped", "csv cells", "json cells"],
)
def test_each_limit_holds(refusal, monkeypatch, limit, content, cause):
    monkeypatch.setattr(f"weighup.formats.limits.{limit}", 5)
    assert cause in refusal(content)


def test_a_gzip_file_of_several_members_is_read_whole(compare):
    assert (
        len(
            compare(gzip.compress(b"name,price\nA,$1\n") + gzip.compress(b"B,$2\n"))["comparison_matrix"][
                "products"
            ]
        )
        == 2
    )
