"""The arithmetic, against published examples and against pymcdm."""

import json

import numpy as np
import pytest

from weighup.scoring.acceptability import acceptability, any_weights
from weighup.scoring.scales import extremes, find_outliers, scale
from weighup.scoring.sensitivity import Contest, weight_stability
from weighup.scoring.totals import rank, score, weighted_totals


@pytest.fixture
def cases(corpus):
    """Each case cites its source; among them Pamučar & Ćirović (2015) and Dezert et al. (2020)."""
    every = json.loads((corpus / "scoring-cases.json").read_text())["cases"]

    def cases(method):
        found = [case for case in every if case["method"].startswith(method)]
        assert found
        for case in found:
            given = {
                key: np.array(value, float)
                for key, value in case["input"].items()
                if key in ARRAYS and not isinstance(value, str)
            }
            yield given, np.array(case["input"]["directions"]) == "max", case["expected"], case["tolerance"]

    return cases


ARRAYS = ("matrix", "weights", "bounds", "bounds_for_fixed_variant", "mu", "sigma")


def near(expected, tolerance):
    return pytest.approx(np.array(expected), abs=tolerance)


def test_published_weighted_sums(cases):
    for given, higher, expected, tolerance in cases("weighted_sum"):
        matrix, weights = given["matrix"], given["weights"]
        totals = score(matrix, weights, higher, given.get("bounds"))
        if "ranks" in expected:
            assert totals == near(expected["scores"], tolerance)
            assert rank(totals).tolist() == expected["ranks"]
        else:
            fixed = score(matrix, weights, higher, given["bounds_for_fixed_variant"])
            assert totals == near(expected["scores_all_rows"], tolerance)
            assert score(matrix[:2], weights, higher) == near(expected["scores_first_two_rows"], tolerance)
            assert fixed == near(expected["scores_fixed_bounds"], tolerance)


def test_published_normalisation(cases):
    for given, higher, expected, tolerance in cases("minmax_normalisation"):
        assert scale(given["matrix"], higher, extremes(given["matrix"])) == near(
            expected["normalised"], tolerance
        )


def test_published_weight_stability(cases):
    for given, higher, expected, tolerance in cases("weight_stability"):
        assert expected["winner"] == 1
        contest = Contest(given["matrix"], higher, given["weights"], given["bounds"])
        for found, interval in zip(weight_stability(contest), expected["intervals"], strict=True):
            assert (found.low, found.high) == near(interval["winner_holds_for_weight"], tolerance)
            assert [row and row + 1 for row in (found.winner_below, found.winner_above)] == [
                interval["winner_below"],
                interval["winner_above"],
            ]


def test_published_smaa(cases):
    draws = 20_000
    for given, higher, expected, tolerance in cases("smaa2"):
        weights = (
            np.tile(given["weights"], (draws, 1)) if "weights" in given else any_weights(len(higher), draws)
        )
        if "mu" in given:  # uncertain cells, the first criterion log-normal, and bounds that do not clip
            values = np.random.default_rng(0).normal(given["mu"], given["sigma"], (draws, *given["mu"].shape))
            values[..., 0] = np.exp(values[..., 0])
            scaled = scale(values, higher, given["bounds"], clip=False)
            totals = np.array(list(map(weighted_totals, scaled, weights)))
        else:
            totals = weighted_totals(scale(given["matrix"], higher, extremes(given["matrix"])), weights)
        found = acceptability(totals, weights, places=totals.shape[1])
        if "rank_acceptability" in expected:
            assert found.places == near(expected["rank_acceptability"], tolerance)
        else:
            assert found.places[:, 0].tolist() == [factor or 0 for factor in expected["confidence_factors"]]
        for central, published in zip(found.central_weights, expected["central_weights"], strict=True):
            assert central is None if published is None else central == near(published, tolerance)


@pytest.mark.parametrize("seed", range(20))
@pytest.mark.slow  # to load
def test_agrees_with_pymcdm(seed):
    from pymcdm.methods import WSM
    from pymcdm.normalizations import minmax_normalization

    rng = np.random.default_rng(seed)
    values = rng.uniform(-50, 500, (rng.integers(2, 9000), rng.integers(1, 12)))
    weights, higher = rng.dirichlet(np.ones(values.shape[1])), rng.random(values.shape[1]) < 0.5
    theirs = WSM(minmax_normalization)(values, weights, np.where(higher, 1, -1), validation=False)
    assert score(values, weights, higher) == near(theirs, 1e-12)


@pytest.mark.parametrize("seed", range(30))
def test_weight_stability_agrees_with_a_scan_even_with_blanks(seed):
    rng = np.random.default_rng(seed)
    values, weights, higher = rng.random((6, 4)), rng.dirichlet(np.ones(4)), np.ones(4, bool)
    values[range(4), rng.permutation(4)] = np.nan
    values = values[np.argsort(-score(values, weights, higher))]
    contest = Contest(values, higher, weights, np.full((4, 2), np.nan))
    for criterion, holds in enumerate(weight_stability(contest)):

        def winner(weight, criterion=criterion):
            moved = weights * (1 - weight) / (1 - weights[criterion])
            moved[criterion] = weight
            return score(values, moved, higher).argmax()

        assert {winner(weight) for weight in np.linspace(holds.low + 1e-6, holds.high - 1e-6, 25)} == {0}
        assert holds.winner_below in (None, winner(holds.low - 1e-6))
        assert holds.winner_above in (None, winner(holds.high + 1e-6))


def test_any_weights_are_uniform_over_the_simplex():
    assert (any_weights(3)[:, 1] > 0.5).mean() == pytest.approx(0.25, abs=0.02)


def test_a_wide_but_real_range_has_no_outlier():
    assert find_outliers(np.array([2.0, 4, 4, 8, 8, 8, 16, 16, 32, 64])) is None
    assert find_outliers(np.array([0.0, 0, 12, 12, 24, 36])) is None
