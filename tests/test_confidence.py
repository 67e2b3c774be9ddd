"""Each claim about what would change the winner is checked by making that change."""

import random
from decimal import Decimal

import pytest
from depth import draws


def random_rows(seed, count):
    rng = random.Random(seed)
    return {
        f"p{n}": [rng.randint(300, 900), f"{rng.randint(900, 2500)} g", f"{rng.randint(40, 200) / 10} h"]
        for n in range(count)
    }


def sheet(rows):
    return "id,price,weight,battery life\n" + "".join(
        f"{id},{','.join(map(str, row))}\n" for id, row in rows.items()
    )


CASES = [(seed, count) for seed in range(draws(5)) for count in (3, 6, 120)]


@pytest.mark.parametrize(("seed", "count"), CASES)
def test_the_stated_changes_do_change_the_winner_and_no_smaller_one_does(compare, seed, count):
    rows = random_rows(seed, count)
    reply = compare(sheet(rows))
    winner, sure = reply["winner"]["id"], reply["confidence"]

    for change in sure["weight_changes"][:1]:
        step = 1e-4 if change["threshold"] > change["weight"] else -1e-4
        for weight, expected in (
            (change["threshold"] + step, change["new_winner"]),
            (change["threshold"] - step, winner),
        ):
            weights = {
                name: one["weight"] * (1 - weight) / (1 - change["weight"])
                for name, one in reply.criteria.items()
            }
            weights[change["criterion"]] = weight
            moved = compare(
                sheet(rows), "--weights", ",".join(f"{name}={share:.8f}" for name, share in weights.items())
            )
            assert moved["winner"]["id"] == expected

    for change in sure["price_changes"]:
        price, id = Decimal(change["threshold"]), change["product_id"]
        cent = Decimal("0.01") if id == winner else Decimal("-0.01")
        at, short = (
            compare(sheet(rows | {id: [amount, *rows[id][1:]]}))["winner"] for amount in (price, price - cent)
        )
        assert (at["id"], at["tied_with"]) == (change["new_winner"], [])
        assert winner in (short["id"], *short["tied_with"])


@pytest.mark.parametrize("seed", range(12))
def test_every_rank_reversal_is_found_and_no_other(compare, seed):
    rows = random_rows(seed, 4)
    reply = compare(sheet(rows))
    winner = reply["winner"]["id"]
    without = {
        id: compare(sheet({k: v for k, v in rows.items() if k != id}))["winner"]
        for id in rows
        if id != winner
    }
    expected = {id: new["id"] for id, new in without.items() if winner not in (new["id"], *new["tied_with"])}
    assert {one["product_id"]: one["other_id"] for one in reply["confidence"]["rank_reversals"]} == expected
    assert ("rank_reversal" in reply.warnings) == bool(expected)


def test_the_suggested_bounds_cure_a_reversal(compare):
    content = "id,price,battery life\na,400,6 h\nb,450,11 h\nc,900,6 h\n"
    reply = compare(content)
    bounds = ",".join(reply["confidence"]["fixed_bounds"])
    assert (reply["winner"]["id"], compare(content, "a", "b")["winner"]["id"]) == ("b", "a")
    whole, pair = compare(content, "--bounds", bounds), compare(content, "a", "b", "--bounds", bounds)
    assert whole.totals == reply.totals == {**pair.totals, "c": 0}
    assert "rank_reversal" not in whole.warnings


def test_a_dominant_product_is_a_clear_win(compare):
    reply = compare("id,price,ram\na,1,16 GB\nb,2,8 GB\n")
    sure = reply["confidence"]
    assert (sure["level"], sure["margin"], sure["weight_changes"]) == ("clear", 100, [])
    assert [(one["product_id"], one["nearby_weights"]) for one in sure["win_shares"]] == [("a", 1)]
    assert reply.of_products("reason")[1]["code"] == "dominated"


def test_a_close_call_says_what_would_turn_it(compare):
    sure = compare("id,price,ram\na,1,8 GB\nb,2,16 GB\n", "--weights", "price=51,ram=49")["confidence"]
    assert (
        sure["message"]
        == "A close call: a leads b by 2.0 points, but b wins if price counts only 49.9% instead of 51%."
    )
    assert sum(one["nearby_weights"] for one in sure["win_shares"]) == pytest.approx(1, abs=1e-3)


def test_a_blank_that_could_decide_it_is_named_and_beats_nothing(compare):
    sure = compare("id,price,ram,weight\na,500,8 GB,1 kg\nb,600,,1.5 kg\nc,900,16 GB,2 kg\n")["confidence"]
    assert (sure["level"], sure["dominated"]) == ("uncertain", [])
    assert "the missing RAM of b" in sure["message"]


def test_a_blank_that_could_not_decide_it_is_no_worry(compare):
    sure = compare("id,price,ram,weight\na,500,16 GB,1 kg\nb,900,,2 kg\nc,900,8 GB,2 kg\n")["confidence"]
    assert (sure["level"], sure["deciding_blanks"]) == ("clear", [])


def test_a_win_on_a_trifle_is_a_close_call(compare):
    sure = compare("id,price,weight\na,$500,2 kg\nb,$501,1 kg\n")["confidence"]
    assert (sure["level"], "difference in price of under 2%" in sure["message"]) == ("close", True)


def test_fixed_bounds_do_not_make_a_real_advantage_vanish(compare):
    assert (
        compare("id,price,weight\na,100,1 kg\nb,200,500 g\n", "--bounds", "price=500..900")["confidence"][
            "dominated"
        ]
        == []
    )


def test_a_tie_is_called_a_tie(compare):
    reply = compare("id,price,ram\nb,2,16 GB\na,1,8 GB\n", "--weights", "price=1,ram=1")
    assert (reply["confidence"]["level"], reply["winner"]["tied_with"]) == ("tie", ["b"])
