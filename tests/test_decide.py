"""Weights, scores, the recommendation and how firm it is."""

import re
from fractions import Fraction
from itertools import product
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from weighup.products.decision.criteria import Criterion
from weighup.products.decision.figures import rounded
from weighup.products.decision.prototypes import Prototype, Score
from weighup.rules.decide import verdict, weights

HEADER = "Prototype,Technical Feasibility,UX Quality,Development Cost,Delivery Timeline,Risk Level\n"


def test_nothing_is_scored_or_written_until_the_weights_are_confirmed(decide):
    reply = decide.propose(decide.three)
    assert (reply["status"], reply["ranking"], reply["recommended"]) == ("needs_confirmation", [], [])
    assert list(reply.weights.values()) == [25, 25, 20, 15, 15]
    assert reply["criteria"][2]["direction"] == "5 = minimal cost"
    assert {path.name for path in Path().iterdir()} == {"home", "p.csv"}
    assert "--yes" in decide.run(decide.three).stderr


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        (["--add", "Security=30"], [19, 19, 14, 9, 9, 30]),
        (["--add", "Security=30%", "--spread", "scale"], [17.5, 17.5, 14, 10.5, 10.5, 30]),
        (["--add", "Security=75"], [6.25, 6.25, 5, 3.75, 3.75, 75]),
        (["--add", "Security=10", "--add", "Reach=20"], [19, 19, 14, 9, 9, 10, 20]),
        (["--remove", "Development Cost"], [31.25, 31.25, 18.75, 18.75]),
        (["--remove", "risk"], [29.41, 29.41, 23.53, 17.65]),
        (["--remove", "cost,Сроки,risk"], [50, 50]),
        (["--prefer", "UX Quality", "--prefer", "feasibility"], [25, 35, 16, 12, 12]),
        (["--prefer", "risk"], [19.12, 19.12, 15.29, 11.47, 35]),
        (["--weights", "UX=30,Cost=15"], [25, 30, 15, 15, 15]),
        (["--weights", "UX=62,5;Cost=37,5"], [62.5, 37.5]),
        (["--weights", "UX=0.6,Cost=0.4"], [60, 40]),
        (["--weights", "30,30,20,10,10"], [30, 30, 20, 10, 10]),
        (["--weights", "UX=33.33,Cost=33.33,Risk=33.34"], [33.33, 33.33, 33.34]),
        (["--add", "Security=20", "--remove", "cost"], [26.25, 26.25, 13.75, 13.75, 20]),
        (["UX is more important than cost"], [21.67, 35, 17.33, 13, 13]),
        (["Сравни прототипы, фокус на сроках и стоимости"], [15.38, 15.38, 25, 35, 9.23]),
        (["Compare them. Add Security with weight 30%."], [19, 19, 14, 9, 9, 30]),
        (["UX is not important. Remove the old login. Add 3 more screens"], [25, 25, 20, 15, 15]),
    ],
)
def test_changes_of_weight(decide, options, expected):
    assert list(decide.propose(decide.three, *options).weights.values()) == expected


def test_each_change_shows_its_weights(decide):
    shown = decide.run(decide.three, "--remove", "risk", "--add", "Security=20").stdout
    assert re.search(r"UX Quality +25% +29.41% +24.41%", shown)
    assert re.search(r"Risk Level +15% +– +–", shown)


@pytest.mark.parametrize(
    ("options", "code"),
    [
        (["--add", "Security=75"], "weights_scaled"),
        (["--weights", "UX=60,Cost=40"], "criteria_dropped"),
        (["--weights", "UX=50,Cost=50", "--prefer", "UX"], "priority_not_met"),
    ],
)
def test_a_change_that_does_more_than_it_says_is_remarked(decide, options, code):
    assert code in decide.propose(decide.three, *options).warnings


@pytest.mark.parametrize(
    ("options", "words"),
    [
        (["--weights", "30,30,20,15,15"], "110%"),
        (["--weights", "UX=33.33,Cost=33.33,Risk=33.33"], "99.99%"),
        (["--weights", "UX=40"], "115%"),
        (["--weights", "50,50"], "5 criteria"),
        (["--weights", "UX=120,Cost=-20"], "-20%"),
        (["--weights", "UX Qualty=60,Cost=40"], "Did you mean 'UX Quality'?"),
        (["--weights", "UX=50,UX Quality=50"], "twice"),
        (["--add", "Security"], "What weight should Security have?"),
        (["--add", "Security=100"], "100%"),
        (["--add", "Security=0"], "more than 0"),
        (["--add", "cost=10"], "Development Cost is a criterion already"),
        (["--remove", "Speed"], "no criterion 'Speed'"),
        (["--remove", "ux,cost,risk,timeline,feasibility"], "every criterion"),
        (["--prefer", "ux,cost,risk"], "At most 2"),
    ],
)
def test_bad_changes_name_their_cause(decide, options, words):
    assert words in decide.refusal(decide.three, "--yes", *options)


def test_the_table_recommends_and_leaves_the_choice(decide):
    reply = decide.table(decide.three)
    assert reply.totals == {"Web": 4.05, "Kiosk": 3.2, "App": 3.15}
    assert (reply["status"], reply["recommended"], reply["decision"], reply["margin"]) == (
        "draft",
        ["Web"],
        None,
        0.85,
    )
    assert [reply.cell("App", "Risk Level")[key] for key in ("score", "origin")] == [3, "none"]
    assert reply.cell("App", "UX Quality")["rationale"] == "one tap"
    assert reply["ranking"][1]["reason"]["message"] == "0.85 behind Web, and loses most on Development Cost."
    # App draws level where t·5 + (1-t)·1.9/0.75 = t·3 + (1-t)·3.3/0.75, at t = 14/29.
    assert reply["sensitivity"]["weight_change"] == {
        "criterion": "UX Quality",
        "weight": 25,
        "threshold": 48.28,
        "new_winner": "App",
    }
    assert not reply["sensitivity"]["insufficient_data_could_flip"]


@pytest.mark.parametrize("style", ["table", "markdown"])
def test_the_reply_has_the_path_a_markdown_table_a_recommendation_and_the_question(decide, style):
    shown = " ".join(decide.run(decide.three, "--yes", "--format", style).stdout.split())
    parts = [
        "File saved: 03-prototyping/comparison-table.xlsx",
        "| Rank | Prototype | Description | Weighted Score |",
        "| 1 | Web | A page behind a code | 4.05 |",
        "Recommendation: Web has the highest weighted score",
        "The margin is 0.85",
        "insufficient data: 1 of 15",
        "which prototype is selected for development?",
    ]
    places = [shown.index(part) for part in parts]
    assert places == sorted(places)


def test_a_tie_is_a_tie_in_thirds_too(decide):
    reply = decide.table(
        "Name,Timeline,Risk,Cost\nA,1,2,4\nB,4,1,2\nC,1,1,1\n",
        "--weights",
        "Cost=20,Timeline=20,Risk=20,UX=40",
        "--remove",
        "feasibility",
    )
    assert [one["rank"] for one in reply["ranking"]] == [1, 1, 3]
    thirds = decide.table(
        {
            "criteria": ["X", "Y", "Z"],
            "prototypes": {"A": {"X": 1, "Y": 2, "Z": 5}, "B": {"X": 5, "Y": 1, "Z": 2}},
        }
    )
    assert (thirds["recommended"], thirds["margin"], "tie" in thirds.warnings) == (["A", "B"], 0, True)


def test_a_hair_of_a_lead_is_not_shown_as_none(decide):
    reply = decide.table("Name,UX,Cost\nA,4,3\nB,3,4\n", "--weights", "UX=50.1,Cost=49.9")
    assert (reply.totals, reply["recommended"], reply["margin"]) == ({"A": 3.5, "B": 3.5}, ["A"], 0.002)


def test_with_nothing_scored_nothing_is_recommended_whatever_the_descriptions_boast(decide):
    reply = decide.table("Name,Description\nA,easy cheap fast excellent safe\nB,hard costly slow risky\n")
    assert (reply.totals, reply["recommended"], reply["sensitivity"]) == ({"A": 3, "B": 3}, [], None)
    assert "nothing_scored" in reply.warnings


def test_a_lead_on_missing_scores_alone_is_called_that(decide):
    assert "only because" in decide.table("Name,Description,UX\nA,one,\nB,two,2\n")["recommendation"]


@pytest.mark.parametrize(
    ("rows", "could_flip", "words"),
    [
        ("A,4,3,3,3,3\nB,3,,3,3,3\n", True, "B at 5 on UX Quality would put B first"),
        ("A,4,4,3,3,3\nB,3,,3,3,3\n", False, "could make it a tie"),
        ("A,4,4,3,3,\nB,3,,3,3,3\n", True, "B at 5 on UX Quality and A at 2 on Risk Level"),
        ("A,5,5,5,3,3\nB,3,3,3,3,\n", False, "could not flip"),
        ("A,4,3,3,3,3\nB,4,3,3,3,\n", True, "could break the tie"),
    ],
)
def test_whether_insufficient_data_could_flip_it(decide, rows, could_flip, words):
    found = decide.table(HEADER + rows)["sensitivity"]
    assert (found["insufficient_data_could_flip"], words in found["findings"][-1]["message"]) == (
        could_flip,
        True,
    )


def test_every_word_of_a_russian_reply_is_russian(decide, root):
    ours = {"weighup", "decide", "choose", "prototyping", "comparison", "table", "xlsx", "UX"}
    source = root / "examples/prototypes-ru.md"
    theirs = set(re.findall("[A-Za-z]+", source.read_text(encoding="utf-8")))
    for options in ([], ["--yes"], ["--yes", "--explain", "--add", "Охват=10"], ["--yes", "--format", "csv"]):
        assert set(re.findall("[A-Za-z]+", decide.run(source, *options).stdout)) <= ours | theirs
    assert "4,05 из 5" in decide.table(source)["recommendation"]


@pytest.mark.parametrize(
    ("content", "options", "language"),
    [
        ("Прототип;Описание\nWeb;React SPA\nApp;Swift UI\n", [], "ru"),
        ("Prototype,Description\nWeb,React SPA без сервера\nApp,Swift и Kotlin\n", [], "ru"),
        ("Prototype,Description\nЯндекс,A map inside our own app\nWeb,One site\n", [], "en"),
        ("Prototype,Description\nWeb,One site\nApp,Two apps\n", ["сравни прототипы"], "ru"),
        ("Prototype,Description\nWeb,One site\nApp,Two apps\n", ["--lang", "ru"], "ru"),
        ("Прототип;Описание\nВеб;Один сайт\nНатив;Два приложения\n", ["--lang", "en"], "en"),
    ],
)
def test_the_language_follows_the_input_or_the_option(decide, content, options, language):
    reply = decide.propose(content, *options)
    assert (reply["language"], reply["criteria"][1]["name"]) == (
        language,
        {"en": "UX Quality", "ru": "Качество UX"}[language],
    )


@pytest.mark.parametrize(
    "content", ["Прототип;Качество UX\nВеб;7\nНатив;3\n", 'Прототип;Описание\nВеб;"один\nНатив;два\n']
)
def test_errors_follow_the_language_too(decide, content):
    assert decide.refusal(content).startswith("Ошибка: ")


def test_a_russian_setting_leaves_other_commands_in_english(weighup, monkeypatch):
    monkeypatch.setenv("WEIGHUP_LANGUAGE", "ru")
    assert weighup("decide").stderr.startswith("Ошибка: Нужно минимум 2")
    assert weighup("search", "x", "--where", "?").stderr.isascii()


@st.composite
def tables(draw):
    shares = draw(st.lists(st.integers(1, 9), min_size=1, max_size=4))
    criteria = weights.scaled([Criterion(f"c{at}", Fraction(share)) for at, share in enumerate(shares)])
    row = st.lists(st.none() | st.integers(1, 5), min_size=len(shares), max_size=len(shares))
    prototypes = [
        Prototype(
            f"p{at}",
            "",
            {one.key: Score(Fraction(v), "person") for one, v in zip(criteria, values, strict=True) if v},
        )
        for at, values in enumerate(draw(st.lists(row, min_size=2, max_size=4)))
    ]
    return prototypes, criteria


def exact_totals(prototypes, criteria, changed=None):
    changed = changed or {}
    return {
        one.name: sum(c.weight * changed.get((one.name, c.name), one.score(c).value) for c in criteria) / 100
        for one in prototypes
    }


@given(tables())
def test_totals_and_ranks_are_those_of_exact_arithmetic(table):
    totals = exact_totals(*table)
    for place in verdict.stand(*table).places:
        own = totals[place.prototype.name]
        assert (rounded(place.total), place.rank) == (
            rounded(own),
            1 + sum(one > own for one in totals.values()),
        )


@given(tables())
def test_each_change_said_to_flip_it_does_and_no_smaller_one_does(table):
    prototypes, criteria = table
    standings = verdict.stand(*table)
    if len(standings.leaders) != 1:
        return
    leader = standings.places[0].prototype.name

    def flips(changed=None, weighed=criteria):
        totals = exact_totals(prototypes, weighed, changed)
        return max(totals.values()) > totals[leader]

    def with_weight(criterion, weight):
        rest = weights.scaled([one for one in criteria if one != criterion], 100 - weight)
        return (*rest, Criterion(criterion.name, weight))

    change = verdict.smallest_rescoring(standings)
    assert flips({(move.prototype, move.criterion): move.new for move in change.moves})
    cells = [((one.name, c.name), one.score(c)) for one in prototypes for c in criteria]
    for (cell, score), value in product(cells, range(1, 6)):
        assert abs(value - score.value) >= change.points or not flips({cell: value})

    worst = {cell: 1 if cell[0] == leader else 5 for cell, score in cells if score.origin == "none"}
    blanks = verdict.deciding_blanks(standings)
    assert (blanks is not None and not blanks.only_ties) == flips(worst)

    reach = 100
    if found := verdict.smallest_reweighting(standings):
        reach = abs(found.weight - found.criterion.weight)
        beyond = found.weight + (found.weight - found.criterion.weight) / reach / 1000
        assert flips(weighed=with_weight(found.criterion, beyond))
    for criterion, sign in product(criteria[: len(criteria) * (len(criteria) > 1)], (-1, 1)):
        weight = min(100, max(0, criterion.weight + sign * (reach - Fraction(2, 100))))
        assert not flips(weighed=with_weight(criterion, weight))


def test_a_half_point_moves_by_whole_points_too(decide):
    reply = decide.run("Prototype,UX (60%),Cost (40%)\nA,4.5,3\nB,3.5,3.5\n", "--yes")
    assert "B from 3.5 to 4.5" in reply.stdout


@pytest.mark.parametrize("words", ["add Security 30%, remove risk", "add Security 30% and drop risk"])
def test_two_changes_may_share_a_sentence(decide, words):
    weights = decide.propose(decide.three, words).weights
    assert "Security" in weights and "Risk Level" not in weights
