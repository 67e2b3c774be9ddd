"""The rules of the comparison: weights, missing data, picks, conditions and currencies."""

import pytest

SHEET = """\
id,name,brand,price,weight,ram,storage,rating,warranty,color
a,Alto,Acme,$900,1.1 kg,16 GB,512 GB,4.6,1 year,red
b,Basso,Borg,"$1,200",1440 g,32 GB,1 TB,4.2,3 years,blue
c,Canto,Acme,$500,4 lb,8 GB,256 GB,4.0,2 years,red
"""


def test_groups_share_the_default_weights_and_absent_ones_drop_out(compare):
    shares = {
        "price": 25,
        "weight": 15,
        "ram": 10,
        "storage_capacity": 10,
        "rating": 10,
        "warranty_months": 10,
    }
    assert compare(SHEET).weights == {name: round(share / 80, 4) for name, share in shares.items()}


@pytest.mark.parametrize(
    ("options", "weights"),
    [
        (["--criteria", "price,Storage"], {"price": 0.5, "Storage": 0.5}),
        (["--weights", "price=3,ram=1"], {"price": 0.75, "ram": 0.25}),
        (["--weights", "price=0,6,ram=40%"], {"price": 0.6, "ram": 0.4}),
        (["--weights", "price=1,performance=1"], {"price": 0.5, "ram": 0.25, "storage_capacity": 0.25}),
        (
            ["--criteria", "price,ram,weight", "--weights", "price=0.5"],
            {"price": 0.5, "ram": 0.25, "weight": 0.25},
        ),
        (["--criteria", "price,ram", "--weights", "price=1,ram=0"], {"price": 1}),
        (["--criteria", "price,color,brand"], {"price": 1}),
        (
            ["--criteria", "price,ram,weight", "--weights", "price=60,ram=40"],
            {"price": 0.5, "ram": 0.3333, "weight": 0.1667},
        ),
        (
            ["--criteria", "price,ram,rating", "--preset", "balanced", "--weights", "price=40%"],
            {"price": 0.4, "ram": 0.4, "rating": 0.2},
        ),
    ],
)
def test_weights_are_relative(compare, options, weights):
    assert compare(SHEET, *options).weights == weights


def test_one_weight_alone_is_a_share_and_the_rest_keep_their_proportions(compare):
    weights = compare(SHEET, "--weights", "price=45%").weights
    assert (weights["price"], weights["weight"], weights["ram"]) == (0.45, 0.15, 0.1)
    assert "price" not in compare(SHEET, "--weights", "price=0").weights
    assert "not weight" in compare(SHEET, "--weights", "price=2").warnings["only_weighted"]


def test_presets_move_the_winner_and_can_be_edited(compare, home):
    winners = [
        compare(SHEET, "--preset", name)["winner"]["id"] for name in ("budget", "travel", "performance")
    ]
    assert winners == ["c", "a", "b"]
    (home / "settings.toml").write_text("[presets.travel]\nprice = 9\n[presets.mine]\nrating = 1\n")
    assert compare(SHEET, "--preset", "travel")["winner"]["id"] == "c"
    assert compare(SHEET, "--preset", "mine").weights == {"rating": 1}


def test_all_five_kinds_of_pick_with_real_differences(compare):
    reply = compare(SHEET, "--weights", "price=1,weight=2,ram=1", "--budget", "$950")
    assert reply.picks == {
        "Best Overall Choice": "Alto",
        "Best Value": "Alto",
        "Best for weight": "Alto",
        "Best for price": "Canto",
        "Best for ram": "Basso",
        "Budget-Friendly Option": "Alto",
        "Premium Choice": "Basso",
    }
    best = reply["recommendations"][0]
    assert best["highlights"] == ["340 g lighter than Borg Basso", "$300 cheaper than Borg Basso"]
    assert best["considerations"] == ["16 GB less RAM than Borg Basso"]


def test_a_budget_says_why_it_gives_no_pick(compare):
    warnings = compare(SHEET, "--budget", "600").warnings
    assert "under the 60 required" in warnings["no_budget_pick"]
    assert "$600" in warnings["over_budget"]


def test_contributions_add_up_to_the_total(compare):
    reply = compare(SHEET.replace("16 GB", ""))
    for total, cells in zip(
        reply.of_products("total_score"), reply["comparison_matrix"]["cells"], strict=True
    ):
        assert sum(cell["contribution"] or 0 for cell in cells) == pytest.approx(total, abs=0.03)


def test_an_equal_column_earns_nothing(compare, run):
    content = "name,price,ram\nA,1,8 GB\nB,2,8000 MB\n"
    reply = compare(content)
    assert (reply.values("ram", "score"), reply.values("ram", "indicator")) == ([100, 100], ["good", "good"])
    assert "Best for ram" not in reply.picks
    assert "same for all" in run(content).stdout


def test_a_criterion_known_for_one_product_is_shown_not_scored(compare):
    reply = compare("name,price,ram\nA,2,8 GB\nB,1,\n")
    assert (reply.weights, reply.values("ram")) == ({"price": 1}, [8, None])


def test_a_product_missing_over_half_ranks_last_whatever_it_scores(compare):
    reply = compare("name,price,ram,weight\nGhost,1,,\nA,2,8 GB,1 kg\nB,3,16 GB,2 kg\nVoid,,,\n")
    assert reply.of_products("name")[2:] == ["Ghost", "Void"]
    assert (reply.totals["Ghost"], reply.totals["Void"]) == (100, None)
    assert "Ghost" not in reply.picks.values()


def test_unknown_direction_and_words_are_scored_once_the_user_ranks_them(compare):
    content = "name,Seats,Frame\nA,4,Steel tube\nB,7,Carbon\nC,5,Bamboo\n"
    assert compare(content)["winner"] is None
    assert compare(content, "--direction", "seats=lower")["winner"]["name"] == "A"
    for order in ("frame=carbon>steel", "frame=steel<carbon"):
        assert compare(content, "--order", order).values("frame", "score") == [0, 100, None]
    assert compare(SHEET, "--order", "brand=Borg>Acme", "--criteria", "brand")["winner"]["id"] == "b"


def test_processor_families_are_never_ranked_by_clock(compare):
    content = "name,price,CPU\nA,1,Celeron N4000 3 GHz\nB,1,Core i7-8550U 1.8 GHz\n"
    reply = compare(content, "--criteria", "price,processor_speed")
    assert reply.weights == {"price": 1}
    assert "processor was not scored" in reply["winner"]["caveats"][0]["message"]
    ordered = compare(content, "--order", "cpu=i7>celeron")["winner"]
    assert (ordered["name"], ordered["caveats"]) == ("B", [])
    assert "processor_speed" in compare(content.replace("Celeron N4000", "Core i7-8650U")).weights
    assert compare("name,CPU,PassMark\nA,Celeron,1400\nB,Core i7,5900\n")["winner"]["caveats"] == []


def test_price_tiers_each_have_a_best(compare):
    reply = compare("name,price,rating\nA,100,4\nB,110,4.9\nC,700,4.1\nD,720,5\n")
    tiers = [(one["low"], one["high"], one["product_label"]) for one in reply["price_tiers"]]
    assert tiers == [("100.00", "110.00", "B"), ("700.00", "720.00", "D")]


def test_an_absurd_value_does_not_flatten_a_long_sheet(compare):
    rows = [f"P{n:02},{1 + n / 20} kg" for n in range(21)]
    reply = compare("\n".join(["name,weight", *rows, "Typo,1500 kg", "Speck,1.5 g"]), "--top", "0")
    assert (reply.totals["P00"], reply.totals["P10"], reply.totals["P20"]) == (100, 50, 0)
    assert "Typo has weight 1500 kg (and 1 more" in reply.warnings["outlier"]
    assert reply.picks["Best for weight"] == "P00"


CROWD = "name,price,storage\n" + "".join(f"P{n},{500 + 10 * n},{256 * (1 + n % 2)} GB\n" for n in range(11))


def test_a_product_in_another_class_is_warned_of_but_keeps_its_lead(compare):
    reply = compare(CROWD + "Big,515,2 TB\n")
    assert (reply["winner"]["name"], "outlier" in reply.warnings) == ("Big", True)


def test_two_absurd_values_do_not_hide_each_other(compare):
    assert compare(CROWD + "X,99999,256 GB\nY,88888,256 GB\n").column("price", "score")["P5"] == 50


def test_a_mistyped_price_is_no_bargain(compare):
    reply = compare(CROWD + "Typo,5,512 GB\n", "--budget", "550")
    assert reply.picks["Best Value"] == reply.picks["Budget-Friendly Option"] == "P1"
    assert [one["code"] for one in reply["winner"]["caveats"]] == ["outlier"]


@pytest.mark.parametrize(
    ("content", "code"),
    [
        ("name,price,status\nA,1,Discontinued\nB,2,In stock\n", "not_available"),
        ("name,price,ram,weight\nA,Call us,16 GB,1 kg\nB,2,8 GB,2 kg\nC,3,8 GB,2 kg\n", "score_incomplete"),
    ],
)
def test_what_is_wrong_with_the_winner_stands_beside_it(compare, content, code):
    winner = compare(content)["winner"]
    assert (winner["name"], [one["code"] for one in winner["caveats"]]) == ("A", [code])


def test_a_condition_changes_no_currency(compare):
    content = "name,price,list price\nA,€100,€150\nB,£120,£170\nC,£100,£110\n"
    reply = compare(content, "--rate", "GBP=1.15", "--where", "name != A")
    assert (reply["comparison_matrix"]["metadata"]["currency"], reply.values("price")) == ("EUR", [138, 115])
    assert compare(content, "--rate", "GBP=1.15", "--where", "list price < 180").values("price") == [100, 115]


def test_an_absurd_value_in_a_short_sheet_is_warned_of(compare):
    assert "flattens" in compare("name,price\nA,500\nB,600\nC,99999\n").warnings["outlier"]


def test_a_long_sheet_returns_its_best_few_and_counts_the_rest(compare):
    reply = compare("name,price\n" + "".join(f"P{n},{100 + n}\n" for n in range(60)))
    assert reply.of_products("name") == [f"P{n}" for n in range(10)]
    assert reply["comparison_matrix"]["metadata"]["products_scored"] == 60
    assert [(one["code"], one["count"]) for one in reply["set_aside"]] == [("ranked_lower", 50)]


@pytest.mark.parametrize(
    ("condition", "ids"),
    [
        ("weight < 3.5 lb", "ab"),
        ("weight<=1100g", "a"),
        ("storage >= 0.5 TB and price < $1,000", "a"),
        ("ram > 8", "ab"),
        ("rating ≥ 8.4/10", "ab"),
        ("brand = acme", "ac"),
        ("color != red or price < 600", "bc"),
        ("name contains to", "ac"),
        ("600 < price <= 900", "a"),
        ("price under 1000, color = red,green", "ac"),
        ("ram = 8GB,32 GB", "bc"),
        ("price < 1", ""),
    ],
)
def test_where(compare, condition, ids):
    assert "".join(sorted(compare(SHEET, "--where", condition).of_products("product_id"))) == ids


def test_a_name_alone_means_yes(compare):
    content = "name,price,touchscreen\nA,1,yes\nB,2,no\nC,3,yes\nD,9,yes\n"
    for condition in ("price < 5 and touchscreen", "touchscreen and price < 5"):
        assert compare(content, "--where", condition).of_products("name") == ["A", "C"]


def test_chips_named_only_in_product_names_are_families_too(compare):
    assert compare("name,price,clock speed\nA i7,1,1.3 GHz\nB Celeron,2,3.5 GHz\n").weights == {"price": 1}


def test_where_counts_the_unknown_apart_from_those_that_fail(compare):
    reply = compare(SHEET.replace("1440 g", "N/A"), "--where", "weight < 3 lb")
    assert {one["code"]: one["product_ids"] for one in reply["set_aside"]} == {
        "condition_failed": ["c"],
        "condition_unknown": ["b"],
    }
    assert (reply["winner"]["id"], reply["winner"]["score"]) == ("a", None)


def test_products_are_picked_by_id_or_name(compare):
    assert sorted(compare(SHEET, "a", "borg basso").of_products("product_id")) == ["a", "b"]


@pytest.mark.parametrize(
    ("prices", "options", "currency", "values"),
    [
        (["10 €", "20 €"], ["--currency", "USD"], "EUR", [10, 20]),
        (["10 €", "20 €"], ["--currency", "USD", "--rate", "EUR=1,085"], "USD", [10.85, 21.7]),
        (["$10", "$20"], [], None, [10, 20]),
        (["$10", "$20"], ["--region", "CA"], "CAD", [10, 20]),
        (["$10", "20 USD"], [], "USD", [10, 20]),
        (["$10", "C$20"], ["--rate", "CAD=0.7"], "USD", [10, 14]),
        (["$10", "9 €"], ["--currency", "EUR", "--rate", "USD=0.8"], "EUR", [8, 9]),
        (["£10", "9 €"], ["--rate", "GBP=1.2"], "EUR", [12, 9]),
        (["10", "9 €"], [], "EUR", [10, 9]),
        (["$12 / 11 €", "9 €"], [], "EUR", [11, 9]),
    ],
)
def test_currencies(compare, prices, options, currency, values):
    reply = compare(f"name\tprice\nA\t{prices[0]}\nB\t{prices[1]}\n", *options)
    assert (reply["comparison_matrix"]["metadata"]["currency"], reply.values("price")) == (currency, values)


def test_a_rate_is_asked_for_only_when_prices_matter(compare, refusal):
    content = "name,price,currency,ram\nA,1000,JPY,8 GB\nB,9,EUR,16 GB\nC,1200,JPY,4 GB\n"
    assert "--rate EUR=" in refusal(content)
    assert compare(content, "--criteria", "ram")["winner"]["name"] == "B"
    assert compare(content, "A", "C").of_products("price") == ["1000", "1200"]


def test_a_flag_outranks_the_environment_which_outranks_settings(compare, home, monkeypatch):
    def currency(*options):
        return compare(SHEET, *options)["comparison_matrix"]["metadata"]["currency"]

    (home / "settings.toml").write_text('region = "AU"')
    assert currency() == "AUD"
    monkeypatch.setenv("WEIGHUP_REGION", "NZ")
    assert (currency(), currency("--region", "US")) == ("NZD", "USD")


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["a", "zz"], "no product with the id or name 'zz'"),
        (["a", "acme"], "fits 2 products"),
        (["a", "a"], "at least two"),
        (["--criteria", "prise"], "Did you mean 'price'"),
        (["--weights", "price=lots"], "not a number"),
        (["--weights", "price"], "price=2,weight=1"),
        (["--weights", "price=0,ram=0"], "Every weight is 0"),
        (["--criteria", "price", "--weights", "ram=1"], "not among --criteria"),
        (["--preset", "trvel"], "Did you mean 'travel'"),
        (["--where", "a light one"], "cannot read 'a light one'"),
        (["--where", "price = 600-900"], "LOW <= price <= HIGH"),
        (["--where", "color ~ red and in_stock"], "no 'in_stock'"),
        (["--where", "ram > 8 and price < 900 or color = red"], "two ways"),
        (["--order", "price=low>high"], "is money"),
        (["-o", "out.pdf"], "Use .html"),
        (["--where", "weight < 3"], "needs a unit"),
        (["--where", "weight < 3 GB"], "like '1.1 kg'"),
        (["--where", "color > red"], "is text"),
        (["--budget", "cheap"], "not an amount"),
        (["--budget", "500 EUR"], "--rate EUR="),
        (["--bounds", "price=5..5"], "no width"),
        (["--direction", "price=up"], "price=higher or price=lower"),
        (["--order", "color=green>pink"], "no product has any of those words"),
        (["--rate", "EUR=0"], "greater than 0"),
        (["--currency", "XYZ"], "not a currency"),
        (["--region", "Narnia"], "not a country"),
        (["--as-of", "soon"], "--as-of"),
        (["-o", "sheet.csv"], "overwrite the input"),
        (["-o", "nowhere/out.html"], "folder that exists"),
    ],
)
def test_a_bad_request_is_refused_with_its_cause(refusal, options, cause):
    assert cause in refusal(SHEET, *options)


def test_less_than_a_pound_is_told_in_ounces(run):
    assert "2 oz lighter" in run("name,price,weight\nA,$10,1.5 lb\nB,$10,1.625 lb\n").stdout


@pytest.mark.parametrize(
    ("name", "cells", "ranks"),
    [
        ("screen size", "35,6 cm (14 Zoll)|14″", [1, 1]),
        ("screen size", "35,6 cm (14 Zoll)|35,56 cm (14 Zoll)|14 in", [1, 1, 1]),
        ("screen size", "35,8 cm|14 in", [1, 2]),
        ("weight", "1.24 kg|2.7 lb", [1, 1]),
        ("weight", "1.36 kg|3 lb", [1, 1]),
        ("weight", "1.24 kg|1.25 kg", [1, 2]),
        ("weight", "1.24 kg|2.74 lb|1.25 kg", [1, 1, 3]),
        ("weight", "2.7 lb|2.73 lb|1.24 kg", [1, 2, 2]),
        ("weight", "1.3 kg|3 lb", [1, 2]),
        ("weight", "0.2 kg|0.5 lb", [1, 2]),
    ],
)
def test_the_rounding_of_a_conversion_wins_nothing(compare, name, cells, ranks):
    rows = "".join(f'P{at},"{cell}"\n' for at, cell in enumerate(cells.split("|")))
    assert compare(f"name,{name}\n{rows}").of_products("rank") == ranks


@pytest.mark.parametrize(("quiet", "winner"), [("0 dB", "a"), ("0 dB(A) (fanless)", "a"), ("0", "b")])
def test_silence_is_a_noise_level_and_a_bare_zero_is_not(compare, quiet, winner):
    reply = compare(f"id,name,noise\na,Alto,{quiet}\nb,Basso,38 dB\nc,Canto,42 dB\n")
    assert reply.of_products("product_id")[0] == winner


@pytest.mark.parametrize(
    ("unit", "name"),
    [
        ("km/h", "top_speed"),
        ("GHz", "processor_speed"),
        ("MB/s", "storage_speed"),
        *((one, "speed") for one in ("MHz", "Mbps", "rpm", "ppm")),
    ],
)
def test_a_bare_speed_is_told_by_its_unit(compare, unit, name):
    reply = compare(f"name,price,Speed\nAlto,$5,3 {unit}\nBasso,$6,4 {unit}\n")
    assert [*reply.criteria] == ["price", name]


@pytest.mark.parametrize("name", ["Café\u00a0Alto", "Cafe\u0301 Alto", "Café Al\u200bto"])
def test_a_made_id_is_the_same_for_names_that_look_the_same(compare, name):
    one, other = (compare(f"name,price\n{own},$5\nBasso,$6\n") for own in (name, "Café Alto"))
    assert one.of_products("product_id") == other.of_products("product_id")
