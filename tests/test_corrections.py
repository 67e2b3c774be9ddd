"""`compare --set` on any sheet, and specs pasted as lists."""

import pytest

SHEET = 'id,name,price,weight (kg),screen,color\na:1,Alpha,$10,2,"14"" IPS",red\nb,Beta,$20,1.5,"15"" IPS",\nc,Gamma,$30,,"13"" OLED",blue\n'


@pytest.mark.parametrize(
    ("correction", "criterion", "values"),
    [
        ("b:weight=900 g", "weight", [2000, 900, None]),
        ("Gamma:weight=1,2", "weight", [2000, 1500, 1200]),
        ("1:weight=", "weight", [None, 1500, None]),
        ("a:1:Weight (kg)=2 lb", "weight", [pytest.approx(907.18, abs=0.01), 1500, None]),
        ("beta:price=15", "price", [10, 15, 30]),
        ("b:screen_size=17", "screen_size", [355.6, 431.8, 330.2]),
    ],
)
def test_a_cell_is_read_as_its_column_is(compare, correction, criterion, values):
    assert compare(SHEET, "--set", correction).values(criterion) == values


def test_a_spec_that_was_taken_out_of_another_cell_is_corrected_alone(compare):
    panel = next(name for name, one in compare(SHEET).criteria.items() if one["label"] == "panel")
    reply = compare(SHEET, "--set", f"b:{panel}=OLED", "--set", "b:color=green")
    assert reply.values(panel, "display_value") == ["IPS", "OLED", "OLED"]
    assert (reply.values("screen_size"), reply.values("color", "raw_value")) == (
        [355.6, 381, 330.2],
        ["red", "green", "blue"],
    )


def test_a_correction_gives_the_result_of_an_edited_sheet(compare):
    assert compare(SHEET, "--set", "b:price=$5").totals == compare(SHEET.replace("$20", "$5")).totals
    assert compare(SHEET, "--set", "b:price=€5", "--rate", "EUR=2").values("price") == [10, 10, 30]


@pytest.mark.parametrize(
    ("correction", "said"),
    [
        ("b:weight=blue", "'blue' as the weight of Beta"),
        ("z:weight=1", "No one product"),
        ("b:wieght=1", "'weight'"),
        ("weight=1", "no correction"),
    ],
)
def test_a_bad_correction_is_named(refusal, correction, said):
    assert said in refusal(SHEET, "--set", correction)


def test_products_of_the_catalog_are_corrected_and_the_catalog_is_not(outdoor):
    reply = outdoor.json("compare", "ridge", "summit", "--set", "summit:price=$1")
    assert (reply["winner"]["id"], outdoor.show("summit")["price"]) == ("summit", "135.00")


@pytest.mark.parametrize(
    "text",
    [
        "Alpha\nPrice: $1,000\nWeight: 2 kg\nRAM: 8 GB\n\nBeta\nPrice: $20\nItem weight: 1,5 kg\nMemory: 16 GB",
        "Alpha:\r\n- Price: $1,000\r\n- Weight: 2 kg\r\n- RAM: 8 GB\r\nBeta:\r\n- Price: $20\r\n- Weight: 1500 g\r\n- RAM: 16 GB\r\n",
        "## Alpha\n\n* **Price:** $1,000\n* **Weight:** 2 kg\n* **RAM:** 8 GB\n\n## Beta\n\n* **Price:** $20\n* **Weight:** 1.5 kg\n* **RAM:** 16 GB",
        "Alpha\nPrice\t$1,000\nWeight\t2 kg\nRAM\t8 GB\n\nBeta\nRAM\t16 GB\nWeight\t1.5 kg\nPrice\t$20",
        "Name: Alpha\nPrice: $1,000\nWeight: 2 kg\nRAM: 8 GB\n\nName: Beta\nPrice: $20\nWeight: 1.5 kg\nRAM: 16 GB",
        "Name: Alpha\nPrice: $1,000\nWeight: 2 kg\nRAM: 8 GB\nName: Beta\nPrice: $20\nWeight: 1.5 kg\nRAM: 16 GB",
        "Alpha\nPrice - $1,000\nWeight (kg) - 2\nRAM - 8 GB\n\nBeta\nPrice = $20\nWeight = 1.5 kg\nRAM = 16 GB",
        "Alpha\n价格：$1,000\n重量：2 kg\n运行内存：8 GB\n\nBeta\n价格：$20\n重量：1.5 kg\n运行内存：16 GB",
        "Alpha\nPrice: $1,000\nBody\nWeight: 2 kg\nPerformance\nRAM: 8 GB\n\nBeta\nPrice: $20\nBody\nWeight: 1.5 kg\nPerformance\nRAM: 16 GB",
        "Alpha\n$1,000\nWeight: 2 kg\nRAM: 8 GB\n\nBeta\n$20.00\nWeight: 1.5 kg\nRAM: 16 GB",
        "Alpha - $1,000\nWeight: 2 kg\nRAM: 8 GB\n\nBeta - $20\nWeight: 1.5 kg\nRAM: 16 GB",
        "Price: $1,000\nName: Alpha\nWeight: 2 kg\nRAM: 8 GB\n\nName: Beta\nWeight: 1.5 kg\nRAM: 16 GB\nPrice: $20",
        "Alpha\nPrice\n$1,000\nWeight\n2 kg\nRAM\n8 GB\n\nBeta\nPrice\n$20\nWeight\n1.5 kg\nRAM\n16 GB",
        "Alpha\n\nBody\nWeight: 2 kg\n\nPlatform\nRAM: 8 GB\nPrice: $1,000\n\nBeta\n\nSize and Weight\nWeight: 1.5 kg\n\nPower and Battery\nRAM: 16 GB\nPrice: $20",
        "Alpha\nPrice\t$1,000\nWeight\t2 kg\nRAM\t8 GB\n\nBeta\nCost\t$20\nWeight\t1.5 kg\nRAM\t16 GB",
    ],
)
def test_specs_pasted_as_lists(compare, text):
    reply = compare(text, name="specs.txt")
    assert reply.column("price") == {"Alpha": 1000, "Beta": 20}
    assert (reply.values("weight"), reply.values("ram")) == ([2000, 1500], [8, 16])


@pytest.mark.parametrize(
    "text",
    [
        "name\tprice\nAlpha\t$1\nBeta\t$2",
        "My list\nname\tprice\nAlpha\t$1\nBeta\t$2",
        "Date: today\nPrice: in dollars\n\nname,price\nAlpha,$1\nBeta,$2",
        "Product\tPrice\nAlpha\t$1\n\nBeta\t$2",
    ],
)
def test_a_narrow_table_is_no_list(compare, text):
    assert compare(text, name="specs.txt").column("price") == {"Alpha": 1, "Beta": 2}


def test_a_line_of_prose_is_no_product_and_is_said_to_be_unused(compare):
    text = "Aster H5\nWeight: 250 g\nRating: 4.6\nBoreal Air - $179.00\nWeight: 254 g\nFoldable hinge\nRating: 4.4"
    reply = compare(text.replace("4.6\n", "4.6\n\n"), name="specs.txt")
    assert reply.column("rating") == {"Aster H5": 4.6, "Boreal Air": 4.4}
    assert "'Foldable hinge'" in reply.warnings["lines_unused"]
    assert compare(text, name="specs.txt").column("price") == {"Aster H5": None, "Boreal Air": 179}
