"""What a column's name and its other cells settle."""

import pytest


def sheet(header, *cells):
    return "\n".join(
        [f"name\t{header}", *(f"{name}\t{cell}" for name, cell in zip("ABCDEF", cells, strict=False))]
    )


@pytest.mark.parametrize(
    ("header", "cells", "name", "values"),
    [
        ("weight", ["0,5 g", "1,200 g"], "weight", [0.5, 1.2]),
        ("weight", ["980.5 kg", "1,250 kg"], "weight", [980500, 1250000]),
        ("weight", ["980 kg", "1,250 kg"], "weight", [980000, 1250000]),
        ("weight", ["2 kg", "1,250 kg"], "weight", [2000, 1250]),
        ("weight", ["1.2 kg", "1.4", "900 g"], "weight", [1200, 1400, 900]),
        ("price", ["899", "1.299"], "price", [899, 1299]),
        ("price", ["1.45", "1.299"], "price", [1.45, 1.299]),
        ("价格(万元)", ["1.5", "2"], "price", [15000, 20000]),
        ("Amazon price", ["$5", "0"], "price", [5, None]),
        ("price", ["$900", "$49/mo", "$800"], "price", [900, None, 800]),
        ("Memory", ["8 GB", "16 GB"], "ram", [8, 16]),
        ("Memory", ["256 GB", "32GB SSD"], "storage_capacity", [256, 32]),
        ("Battery", ["10 h", "12 hours"], "battery_life", [10, 12]),
        ("Capacity", ["1.7 L", "900 ml"], "volume", [1.7, 0.9]),
        ("Reviews", ["4.5", "4"], "rating", [4.5, 4]),
        ("Reviews", ["1,204", "87"], "reviews_count", [1204, 87]),
        ("Rating", ["9", "4.4"], "rating", [4.5, 2.2]),
        ("Rating", ["95", "80", "5", "0"], "rating", [4.75, 4, None, None]),
        ("Screen size", ["6.1", "5"], "screen_size", [154.94, 127]),
        ("Build quality", ["Excellent", "fair"], "build", [5, 2]),
        ("Dimensions", ["10 x 10 x 10 cm", "200x100x100 mm"], "dimensions", [1, 2]),
        ("price", ["$10/month", "$100/year", "$12/mo"], "price", [10, None, 12]),
        ("price", ["http://x", "$5", "$6"], "price", [None, 5, 6]),
        ("Память", ["8/256", "12/512"], "storage_capacity", [256, 512]),
        ("Capacity", ["9 kg", "7 kg"], "load_capacity", [9000, 7000]),
        ("Wi-Fi", ["Wi-Fi 7", "802.11ac", "No"], "wifi_generation", [7, 5, 0]),
        ("Wi-Fi", ["Wi-Fi 7", "Yes", "No"], "wifi", [1, 1, 0]),
        ("续航(km)", ["500", "620"], "range", [500, 620]),
        ("Seat height (cm)", ["45", "50"], "seat_height", [450, 500]),
        ("Note", ["14/20", "16", "12/20"], "rating", [3.5, 4, 3]),
        ("Reach", ["2 m", "30 cm"], "reach", [2000, 300]),
    ],
)
def test_a_column_settles_its_cells(compare, header, cells, name, values):
    assert compare(sheet(header, *cells)).values(name) == values


@pytest.mark.parametrize(
    ("cells", "code", "values"),
    [
        (["1,2 kg", "1,200 g"], "ambiguous_number", [1200, 1200]),
        (["1,250 kg", "1,400 kg"], "ambiguous_number", [1250, 1400]),
        (["1.2 kg", "1.5"], "unit_assumed", [1200, 1500]),
        (["1 kg", "2 kg", "heavy"], "unread_value", [1000, 2000, None]),
    ],
)
def test_a_doubtful_cell_is_never_read_in_silence(compare, cells, code, values):
    reply = compare(sheet("weight", *cells))
    assert reply.values("weight") == values
    assert code in reply.warnings


def test_the_user_settles_the_decimal_mark(compare):
    reply = compare(sheet("weight", "1,250 kg", "1,400 kg"), "--decimal", ".")
    assert (reply.values("weight"), reply.warnings) == ([1_250_000, 1_400_000], {})


def test_bare_numbers_are_ranked_without_claiming_a_unit(compare):
    reply = compare(sheet("重量", "180", "150"))
    assert (reply.criteria["weight"]["unit"], reply["winner"]["name"]) == (None, "B")


def test_mah_and_wh_are_two_criteria(compare):
    reply = compare(sheet("Battery", "4000 mAh", "5000 mAh", "50 Wh", "60 Wh"), "--criteria", "battery")
    assert reply.values("battery_capacity") == [4000, 5000, None, None]
    assert reply.values("battery_energy") == [None, None, 50, 60]
    assert "unread_value" not in reply.warnings


def test_names_for_one_attribute_merge(compare):
    reply = compare("name,Item Weight,Вес,price,Sale price\nA,1 kg,,10,8\nB,,2 кг,12,\n")
    assert (reply.values("weight"), reply.values("price")) == ([1000, 2000], [8, 12])


def test_a_bare_german_grade_is_not_taken_for_stars(compare):
    assert compare("Modell;Preis;Note\nA;100 €;1,5\nB;110 €;3,8\n").weights == {"price": 1}


def test_units_and_scales_may_stand_beside_their_figures(compare):
    assert compare("name,weight,unit\nA,2,kg\nB,900,g\n").values("weight") == [2000, 900]
    rated = '{"name": "A", "rating": {"value": 8, "max": 10}}\n{"name": "B", "rating": "4.5/5"}'
    assert compare(rated).values("rating") == [4, 4.5]


def test_a_list_price_serves_where_there_is_no_sale(compare):
    assert compare("name,MSRP,Sale price\nA,10,8\nB,12,\n").values("price") == [8, 12]


def test_columns_that_disagree_are_both_kept_and_the_choice_is_told(compare):
    reply = compare("name,Price (North),Price (South)\nA,10,5\nB,8,9\n")
    assert (reply.values("price"), reply.values("price_south")) == ([10, 8], [5, 9])
    assert "'Price (North)'" in reply.warnings["columns_differ"]


def test_a_name_that_only_contains_a_known_one_is_not_that_attribute(compare):
    reply = compare("name,price,Max user weight,Price per kg\nA,1,100 kg,$3\nB,2,120 kg,$2\n")
    assert reply.weights == {"price": 1}
    assert reply.values("max_user_weight") == [100_000, 120_000]


def test_specs_are_found_inside_other_cells_and_names(compare):
    reply = compare("name,Internal\nA [8 GB GDDR6],64GB 4GB RAM\nB [12 GB GDDR6],128GB 6GB RAM\n")
    assert [reply.values(name) for name in ("storage_capacity", "ram", "video_memory")] == [
        [64, 128],
        [4, 6],
        [8, 12],
    ]


def test_the_reply_says_how_columns_were_read_and_map_corrects_it(compare, refusal):
    content = "Thing,Memory,Heft,url\nA,32 GB,1.5,http://a\nB,64 GB,2,http://b\n"
    read = {one["header"]: one["read_as"] for one in compare(content)["columns"]}
    assert read == {"Thing": ["name"], "Memory": ["ram"], "Heft": ["heft"], "url": []}
    reply = compare(content, "--map", "Memory=storage,Heft=weight (kg)")
    assert (reply.values("storage_capacity"), reply.values("weight")) == ([32, 64], [1500, 2000])
    assert "Did you mean 'Memory'" in refusal(content, "--map", "Memry=ram")
    assert "Did you mean 'weight'" in refusal(content, "--map", "Heft=wieght")


def test_settings_add_and_override_attributes(compare, home):
    (home / "settings.toml").write_text(
        """
        [attributes.reach]
        names = ["Radius"]
        unit = "km"
        better = "higher"
        group = "performance"
        [attributes.weight]
        better = "higher"
        [attributes.frame]
        order = ["carbon", "aluminium = alloy", "steel"]
        """
    )
    reply = compare("name,Radius,weight,frame\nA,50 mi,20 kg,Alloy\nB,60,18 kg,steel\n")
    assert reply.values("reach") == [pytest.approx(80.4672), pytest.approx(96.56064)]
    assert reply.values("weight", "score") == reply.values("frame", "score") == [100, 0]
    assert reply.criteria["reach"]["group"] == "performance"


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ("currency = ", "not valid TOML"),
        ("curency = 'EUR'", "no setting 'curency'"),
        ("[attributes.x]\nunit = 'kgg'", "no unit 'kgg'"),
    ],
)
def test_bad_settings_are_refused(refusal, home, settings, cause):
    (home / "settings.toml").write_text(settings)
    assert cause in refusal("name,price\nA,1\nB,2\n")
