"""A figure as a constraint on the attribute that it measures, in whatever unit the catalog has that."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from weighup.errors import BadInput
from weighup.messages import Message, message
from weighup.products.catalog import SpecColumn
from weighup.products.documents import figure_key, label, label_value, rung
from weighup.products.filters import filters
from weighup.products.query import Among, Between, Either, Every, Node
from weighup.rules.recommend.constraints import Constraint, Way, uncheckable
from weighup.rules.recommend.glossary import Shelf
from weighup.rules.recommend.phrases import Figure, Token
from weighup.rules.recommend.words import keyed, listed, stems_of
from weighup.values.numbers import settle, show_number
from weighup.values.quantities import scan
from weighup.values.text import fold, name_key
from weighup.values.units import UNITS, Unit

_EQUAL, _ABOUT = 0.01, 0.1  # the first allows for a figure that was rounded in another unit


@dataclass(frozen=True, slots=True)
class Leaning:
    """An order that was asked for: the lightest, the cheapest."""

    said: str
    attribute: str
    key: str
    descending: bool


def leaning_of(token: Token, shelf: Shelf) -> Leaning | None:
    if (name := keyed("leanings").get(token.stems)) is None:
        return None
    attribute = name.lstrip("-")
    units = [one.unit for one in shelf.columns.get(attribute, ()) if one.unit]
    keys = (figure_key(attribute, unit) for unit in dict.fromkeys(units))
    key = "price" if attribute == "price" else next((key for key in keys if shelf.has(Between(key))), None)
    return Leaning(token.text, attribute, key, name[0] == "-") if key else None


def measured_by(text: str, figure: Figure, shelf: Shelf) -> list[str]:
    """The attributes that a word beside a figure may name, whether or not the catalog has them."""
    vocabulary = shelf.scope.vocabulary
    meaning = vocabulary.meanings.get(name_key(text))
    names = [*filter(None, [keyed("measures").get(stems_of(text))]), *(meaning.options if meaning else ())]
    found = [
        name
        for name in (*names, *shelf.attributes_called(text))
        if (_units(name, figure.unit, shelf) if figure.unit else _figured(name, shelf))
    ]
    dimension = figure.unit and figure.unit.dimension
    return found or [
        name
        for name in names
        if (one := vocabulary.attributes[name]).kind in ("measure", "count", "rating")
        and dimension in (None, one.unit and one.unit.dimension)
    ]


def figure_constraint(token: Token, figure: Figure, named: Sequence[str], shelf: Shelf) -> Constraint | None:
    """None if nothing says what it measures."""
    if figure.unit is None:
        return _unitless(token, figure, named[0], shelf) if named else None
    names = named or [name for name in shelf.columns if _units(name, figure.unit, shelf)]
    stated = [name for name in dict.fromkeys(names) if name in shelf.columns and shelf.states(name)]
    attribute = _likeliest(stated, figure, figure.unit, shelf, is_named=bool(named))
    if attribute is None and not (named or stated) and figure.bound != "=":  # "under 2 kg" is a weight
        usual = (shelf.scope.vocabulary.attributes[name] for name in ("weight", "volume", "power", "voltage"))
        named = [one.name for one in usual if one.unit and one.unit.dimension == figure.unit.dimension]
    if attribute is None:
        return uncheckable(token.text, named[0], _meaning(named[0], figure)) if named else None
    meant = _as_meant(attribute, figure)
    passes = _passing(attribute, meant, figure.unit, shelf)
    known = Either(
        [Between(figure_key(attribute, unit.symbol)) for unit in _units(attribute, figure.unit, shelf)]
    )
    return Constraint(
        token.text, _meaning(attribute, meant), passes, [Way(f".{attribute}", passes)], known, attribute
    )


def part_constraint(whole: Constraint, figure: Figure, part: Token, shelf: Shelf) -> Constraint | None:
    """ "512 GB SSD" is not met by a 128 GB SSD beside a 1 TB disk."""
    attribute = shelf.scope.vocabulary.attributes.get(whole.attribute or "")
    if not (attribute and attribute.adds and attribute.unit and figure.unit):
        return None
    low, high = _bounds(attribute.name, figure, figure.unit, attribute.unit)
    prefix, labels, is_part = label(f"~{attribute.name}"), [], False
    for term, _ in shelf.lexicon.kept(prefix, lambda: shelf.lexicon.starting("labels", prefix, 5000)):
        pieces = [one for one in fold(label_value(term)).split("+") if {*stems_of(one)} >= {*part.stems}]
        found = [one for piece in pieces for one in scan(piece, figure.unit.dimension)[:1]]
        size = rung(
            settle(sum(one.amount * one.unit.size for one in found if one.unit) / attribute.unit.size)
        )
        if found and (low or size) <= size <= (high or size):
            labels.append(term)
        is_part |= bool(found)
    if not is_part:
        return None
    passes, meaning = Among("labels", labels), _meaning(f"{attribute.name} ({part.text.upper()})", figure)
    ways = [Way(f".{attribute.name}", passes)]
    return Constraint(f"{whole.said} {part.text}", meaning, passes, ways, whole.known, attribute.name)


def _as_meant(attribute: str, figure: Figure) -> Figure:
    is_least = figure.bound == "=" and figure.upper is None and attribute in listed("at_least", "usually")
    return replace(figure, bound=">=") if is_least else figure


def _figured(attribute: str, shelf: Shelf) -> list[SpecColumn]:
    return [one for one in shelf.columns.get(attribute, ()) if one.kind not in ("text", "box", "flag")]


def _units(attribute: str, unit: Unit, shelf: Shelf) -> list[Unit]:
    """Those of the same dimension in which the catalog holds it."""
    units = (UNITS.get(one.unit or "") for one in _figured(attribute, shelf))
    return [*dict.fromkeys(one for one in units if one and one.dimension == unit.dimension)]


def _likeliest(names: Sequence[str], figure: Figure, unit: Unit, shelf: Shelf, is_named: bool) -> str | None:
    """16 GB is memory and 512 GB is storage."""
    known = shelf.scope.vocabulary.attributes

    def is_typical(name: str) -> bool:
        one = known.get(name)
        if not (one and one.typical and one.unit):
            return True
        return one.typical[0] <= figure.amount * unit.size / one.unit.size <= one.typical[1]

    if is_named and not names[1:]:
        return next(iter(names), None)
    usual = [name for name in names if is_named or name in listed("attributes", "usually")]
    likely = [*filter(is_typical, usual or (names if len(names) == 1 else ()))]
    if {"ram", "storage_capacity"} <= {*likely}:
        return "ram" if figure.amount * unit.size <= 32 else "storage_capacity"
    return next(iter(likely), None)


def _bounds(attribute: str, figure: Figure, unit: Unit, held_in: Unit) -> tuple[int | None, int | None]:
    def step(amount: float) -> int:
        return rung(settle(amount * unit.size / held_in.size))

    amount, top = figure.amount, figure.upper or figure.amount
    # A 15.6-inch screen is called a 15.
    is_class = attribute == "screen_size" and unit.symbol == "in" and top.is_integer()
    if figure.upper is not None or (is_class and figure.bound == "="):
        return step(amount), step(top + 1) - 1 if is_class else step(top)
    slack = _ABOUT if figure.bound == "about" else _EQUAL
    return {
        "<": (None, step(amount) - 1),
        "<=": (None, step(amount)),
        ">": (step(amount) + 1, None),
        ">=": (step(amount), None),
    }.get(figure.bound, (step(amount * (1 - slack)), step(amount * (1 + slack))))


def _passing(attribute: str, figure: Figure, unit: Unit, shelf: Shelf) -> Node:
    return Either(
        [
            Between(figure_key(attribute, own.symbol), *_bounds(attribute, figure, unit, own))
            for own in _units(attribute, unit, shelf)
        ]
    )


def _meaning(attribute: str, figure: Figure) -> Message:
    amounts = "–".join(show_number(one, 6) for one in (figure.amount, figure.upper) if one is not None)
    bound = {"<=": "≤", ">=": "≥", "about": "≈"}.get(figure.bound, figure.bound)
    value = f"{amounts} {figure.unit.symbol if figure.unit else ''}".strip()
    return message("meaning.figure", name=attribute.replace("_", " "), bound=bound, value=value)


def _unitless(token: Token, figure: Figure, attribute: str, shelf: Shelf) -> Constraint | None:
    """As `--where` reads it, which knows the unit and the scale that the catalog writes."""
    if not shelf.states(attribute):
        return uncheckable(token.text, attribute, _meaning(attribute, figure))

    def conditions() -> Iterator[str]:
        if figure.bound == "about" or figure.upper is not None:
            slack = _ABOUT * (figure.upper is None)
            yield f"{attribute} >= {figure.amount * (1 - slack):.15g}"
            yield f"{attribute} <= {(figure.upper or figure.amount) * (1 + slack):.15g}"
        else:
            yield f"{attribute} {_as_meant(attribute, figure).bound} {figure.amount:.15g}"

    try:
        found = filters([*conditions()], shelf.scope, None, lambda *_: {})
    except BadInput:
        return None
    passes, names = Every([one.passes for one in found]), found[0].attributes
    meaning = message("meaning.typed", text=" and ".join(one.understood for one in found))
    ways = [Way(f".{name}", passes) for name in names]
    return Constraint(token.text, meaning, passes, ways, found[0].known, next(iter(names), None))
