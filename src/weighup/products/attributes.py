"""The vocabulary: which attributes exist, what each is called, and which way is better."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cache
from typing import Any, Literal

from weighup import data
from weighup.errors import BadInput, suggest
from weighup.values.text import fold, name_key, snake_case
from weighup.values.units import UNITS, Unit, unit_named

Kind = Literal[
    "price", "measure", "box", "resolution", "rating", "count", "number", "flag", "ordered", "text", "unknown"
]
Priority = Literal["high", "medium", "low"]
Group = Literal["price", "performance", "quality", "features", "reviews", "warranty", "availability"]

_LANGUAGES = ("en", "de", "fr", "ru", "zh")
_DECIMAL_COMMA = ("de", "fr", "ru")
_LISTS = ("also", "holds", "within", "prefer", "avoid")


@dataclass(frozen=True, slots=True, eq=False)
class Attribute:
    name: str
    label: str
    kind: Kind = "unknown"  # "unknown" until a column's cells settle it
    unit: Unit | None = None
    category: str = "other"
    priority: Priority = "medium"
    group: Group = "features"
    higher_is_better: bool | None = None
    # A value outside `range` is left as text. `typical` is narrower: it tells RAM from storage, and
    # bare numbers that all fall within it are assumed to be in the unit `assume`.
    range: tuple[float, float] | None = None
    typical: tuple[float, float] | None = None
    assume: Unit | None = None
    adds: bool = False  # "256 GB + 1 TB" is their sum
    peak: bool = False  # "1-120 Hz" is 120
    prefer: tuple[str, ...] = ()  # words that mark a figure as this attribute
    avoid: tuple[str, ...] = ()  # words that mark it as another
    also: tuple[str, ...] = ()  # what a cell under this name may hold instead
    finer: str | None = None  # what it is better read as, if every cell allows: a version for a yes
    holds: tuple[str, ...] = ()  # what a cell under this name may hold as well
    within: tuple[str, ...] = ()  # comparable only among products alike in these
    rates: str | None = None  # the attribute that this one is a benchmark of
    words: Mapping[str, float] = field(default_factory=dict)  # values of phrases, or their order
    yes: str | None = None  # patterns for a flag that is not written as yes or no
    no: str | None = None


@dataclass(frozen=True, slots=True)
class Meaning:
    """What a name stands for: one attribute, or several for the cells to decide between."""

    options: tuple[str, ...]
    place: int = 0  # among its attribute's names; below 0 for one that overrides the plain name
    decimal_comma: bool = False
    vague: bool = False
    beside: tuple[str, ...] = ()
    needs_unit: bool = False
    units: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True, eq=False)
class Vocabulary:
    attributes: Mapping[str, Attribute]
    meanings: Mapping[str, Meaning]  # by name key
    fields: Mapping[str, tuple[str, int]]  # by name key: the field, and the name's place in its list

    def named(self, name: str) -> Attribute | None:
        meaning = self.meanings.get(name_key(name))
        return None if meaning is None or meaning.vague else self.attributes[meaning.options[0]]


@cache
def built_in() -> Vocabulary:
    table = data.load("attributes")
    attributes, meanings = {}, {}
    fields: dict[str, tuple[str, int]] = {}
    for name, row in table["attributes"].items():
        attributes[name] = _attribute(name, row)
        meanings[name_key(name)] = Meaning((name,))
        for listing in (*_LANGUAGES, "foremost"):
            is_foremost, has_comma = listing == "foremost", listing in _DECIMAL_COMMA
            for place, alias in enumerate(data.items(row.get(listing, "")), 1):
                meanings.setdefault(
                    name_key(alias), Meaning((name,), -1 if is_foremost else place, has_comma)
                )
    for row in table["vague"]:
        options, beside = data.items(row["options"]), data.items(row.get("beside", ""))
        needs_unit, units = row.get("needs_unit", False), data.items(row.get("units", ""))
        meaning = Meaning(options, vague=True, beside=beside, needs_unit=needs_unit, units=units)
        meanings |= dict.fromkeys(map(name_key, data.items(row["names"])), meaning)
    for role, names in table["fields"].items():
        fields |= {name_key(name): (role, place) for place, name in enumerate(data.items(names))}
    return Vocabulary(attributes, meanings, fields)


def _attribute(name: str, row: Mapping[str, Any]) -> Attribute:
    given = {
        key: row[key]
        for key in ("category", "priority", "group", "adds", "peak", "finer", "rates", "yes", "no")
        if key in row
    }
    given |= {key: data.items(row[key]) for key in _LISTS if key in row}
    given |= {key: tuple(row[key]) for key in ("range", "typical") if key in row}
    given |= {key: UNITS[row[key]] for key in ("unit", "assume") if key in row}
    kind = row.get("kind", "measure")
    if kind == "rating":
        given["unit"] = UNITS["/5"]
    values = data.load("attributes")["grades"] if kind == "rating" else row.get("words", {})
    values = dict(enumerate(row["order"], 1)) if "order" in row else values
    return Attribute(
        name,
        row.get("label", name.replace("_", " ")),
        kind,
        higher_is_better=row["better"] == "higher" if "better" in row else None,
        words={word: float(value) for value, listed in values.items() for word in data.items(listed)},
        **given,
    )


def extend(vocabulary: Vocabulary, name: str, changes: Mapping[str, Any]) -> Vocabulary:
    """Adds an attribute, or changes the one that answers to `name`.

    `changes` are the fields of a user's `[attributes.NAME]`, whose `order` runs from best to worst.
    """
    if not name_key(name):
        raise BadInput("unnamed_attribute", name=name)
    attribute = vocabulary.named(name) or Attribute(snake_case(name), name.replace("_", " "))
    given = {
        key: changes[key] for key in ("label", "kind", "category", "priority", "group") if key in changes
    }
    if "unit" in changes:
        unit = UNITS.get(changes["unit"]) or unit_named(fold(changes["unit"]))
        if unit is None:
            raise BadInput(
                "unknown_unit", unit=changes["unit"], name=name, hint=suggest(changes["unit"], UNITS)
            )
        kind = "box" if attribute.kind == "box" and unit.dimension == "length" else "measure"
        given = {
            "kind": kind,
            "unit": unit,
            "range": None,
            "typical": None,
            "assume": unit,
            "words": {},
        } | given
    if given.get("kind") == "rating":
        rating = vocabulary.attributes["quality"]
        given |= {"unit": rating.unit, "words": rating.words}
    if "order" in changes:
        levels = enumerate(reversed(changes["order"]), 1)
        words = {
            fold(word): float(level) for level, alike in levels for word in alike.split("=") if fold(word)
        }
        given |= {"kind": "ordered", "words": words, "higher_is_better": True, "also": (), "range": None}
    if given.get("kind") in ("ordered", "text", "flag", "count", "number"):
        given |= {"unit": None, "assume": None, "typical": None, "range": None}
    if "better" in changes:
        given["higher_is_better"] = {"higher": True, "lower": False}.get(changes["better"])
    if attribute.kind == "price" and "kind" in given:
        raise BadInput("price_is_money", name=name)
    if "kind" in given:
        given["finer"] = None
    attribute = replace(attribute, **given)
    keys = [name_key(alias) for alias in (name, attribute.name, *changes.get("names", ()))]
    return Vocabulary(
        {**vocabulary.attributes, attribute.name: attribute},
        {**vocabulary.meanings, **dict.fromkeys(keys, Meaning((attribute.name,)))},
        {key: role for key, role in vocabulary.fields.items() if key not in keys or role[0] != "ignore"},
    )
