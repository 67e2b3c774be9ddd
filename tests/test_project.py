"""The data, the messages and the docs stay in step with the code."""

import re
import tomllib
from collections import Counter

import pytest

import weighup
from weighup import data
from weighup.messages import catalogue
from weighup.products.attributes import built_in
from weighup.values.text import name_key


def test_every_public_name_loads():
    assert all(getattr(weighup, name) for name in weighup.__all__)


def test_no_name_means_two_things():
    table = data.load("attributes")
    lists = [
        ", ".join([name, *(row.get(key, "") for key in ("en", "de", "fr", "ru", "zh", "foremost"))])
        for name, row in table["attributes"].items()
    ]
    lists += [*table["fields"].values(), *(row["names"] for row in table["vague"])]
    claims = Counter(key for listed in lists for key in set(map(name_key, data.items(listed))))
    assert [key for key, count in claims.items() if count > 1] == []


def test_attributes_refer_only_to_attributes():
    known = built_in().attributes
    assert {name for one in known.values() for name in (*one.also, *one.holds, *one.within)} <= known.keys()
    assert {
        name for one in built_in().meanings.values() for name in (*one.options, *one.beside)
    } <= known.keys()


def test_every_message_that_the_code_names_exists(root):
    source = "".join(path.read_text(encoding="utf-8") for path in (root / "src").rglob("*.py"))
    keys = set(
        re.findall(r'\b(?:message|say|BadInput|NeedsConfirmation|WeighupError)\(\s*"([\w.]+)"', source)
    )
    keys |= {f"report.{key}" for key in re.findall(r'\bvoice\(\s*"([\w.]+)"', source)}
    assert len(keys) > 100
    assert {key for key in keys if not {key, key.rpartition(".")[0]} & catalogue().keys()} == set()


@pytest.mark.parametrize("language", ["en", "zh", "ru"])
def test_each_message_is_one_line_under_a_key_of_its_own(root, language):
    sections = tomllib.loads((root / f"src/weighup/messages/{language}.toml").read_text(encoding="utf-8"))
    assert list(catalogue(language).items()) == [
        one for section in sections.values() for one in section.items()
    ]


def test_all_that_decide_says_is_translated_with_the_same_parameters(root):
    sections = tomllib.loads((root / "src/weighup/messages/en.toml").read_text(encoding="utf-8"))
    own = {
        key
        for name, section in sections.items()
        if name.startswith(("decide", "workbook"))
        for key in section
    }
    english, russian = catalogue("en"), catalogue("ru")
    assert len(own) > 100 and own - russian.keys() == set()

    def parameters(text):
        return set(re.findall(r"(?<!\{)\{(\w+)", text))

    assert [key for key in russian if not parameters(russian[key]) <= parameters(english[key])] == []
    assert [key for key in own if parameters(russian[key]) < parameters(english[key]) - {"count"}] == []


def test_the_example_settings_work(root, home, compare):
    (home / "settings.toml").write_bytes((root / "examples/settings.toml").read_bytes())
    reply = compare(root / "examples/laptops.csv", "--preset", "student")
    assert ("processor" in reply.weights, reply.criteria["price"]["unit"]) == (True, "USD")
