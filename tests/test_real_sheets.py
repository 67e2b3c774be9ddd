"""Figures read off the real sheets by a model, and compared with what weighup makes of them."""

import pytest


@pytest.mark.parametrize(
    ("file", "options", "count", "name", "values"),
    [
        (
            "laptops.csv",
            ["1", "2"],
            1303,
            "MacBook Pro",
            {"weight": 1370, "storage_capacity": 128, "resolution": 4096000},
        ),
        (
            "phones-gsmarena.csv",
            ["Samsung i637 Jack", "Samsung D980"],
            3000,
            "Samsung i637 Jack",
            {
                "price": 120,
                "ram": 0.256,
                "battery_capacity": 1480,
                "screen_size": 60.96,
                "camera": 3.15,
                "wifi": 1,
            },
        ),
        (
            "zh-phones-zol.csv",
            ["--top", "0"],
            30,
            "nubia N2（全网通）",
            {"price": 1999, "battery_capacity": 5000, "camera": 13},
        ),
        (
            "ru-dns-mixed.xlsx",
            ["--top", "0"],
            66,
            "Радиосистема Saramonic Blink500 TX",
            {"warranty_months": 12, "battery_life": 5},
        ),
    ],
)
def test_values(compare, corpus, file, options, count, name, values):
    reply = compare(corpus / "catalogs/specs" / file, *options)
    assert reply["comparison_matrix"]["metadata"]["products_read"] == count
    assert {criterion: reply.column(criterion)[name] for criterion in values} == values


@pytest.mark.parametrize(
    ("file", "scored"),
    [
        ("ru-dns-videocards.csv", {"price", "rating", "availability", "video_memory"}),
        ("tvs-4-shops.json", {"weight", "screen_size", "resolution", "refresh_rate", "warranty_months"}),
    ],
)
def test_criteria_are_found_unaided(compare, corpus, file, scored):
    assert scored <= compare(corpus / "catalogs/specs" / file).weights.keys()
