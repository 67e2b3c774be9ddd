"""The phrases about one thing as constraints. Every word ends in one, or is named as not understood."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import product
from typing import NamedTuple

from weighup.messages import message
from weighup.products.query import Either, Words
from weighup.products.relations import is_code
from weighup.rules.recommend.constraints import FOR_SALE, NOTHING, Constraint, Way, either, negated, together
from weighup.rules.recommend.figures import (
    Leaning,
    figure_constraint,
    leaning_of,
    measured_by,
    part_constraint,
)
from weighup.rules.recommend.glossary import Shelf, ways_among
from weighup.rules.recommend.phrases import Figure, Phrase, Token
from weighup.rules.recommend.reading import respelt
from weighup.rules.recommend.sizes import size_at, size_attributes, size_constraint
from weighup.rules.recommend.things import thing_named
from weighup.rules.recommend.values import constraint_of, is_value
from weighup.rules.recommend.words import keyed, listed

_LARGE_SHOP = 200  # variants. In fewer, a word that most share may still tell them apart.
_ONE_EACH = ("brand", "size")  # so that "Dell and HP" can only mean either
_SAYS_NOTHING = Constraint("", message("meaning.typed", text=""), NOTHING)  # understood, and no condition


@dataclass(slots=True)
class Grounded:
    constraints: list[Constraint] = field(default_factory=list)
    leaning: Leaning | None = None
    unknown: list[str] = field(default_factory=list)
    corrections: list[tuple[str, str]] = field(default_factory=list)


class _Unit(NamedTuple):
    """Some tokens in a row, and what they came to."""

    tokens: Sequence[Token]
    constraint: Constraint | None
    is_word: bool = True  # rather than a size or a figure


@dataclass(slots=True)
class _Group:
    """Alternatives, each of words that hold together."""

    choices: list[list[Constraint]]
    is_negated: bool
    joint: str
    is_soft: bool


def ground(phrases: Sequence[Phrase], head: Sequence[Token], shelf: Shelf) -> Grounded:
    found = Grounded()
    groups = [group for phrase in phrases for group in _groups(phrase, head, shelf, found)]
    for group in _listed_together(groups):
        one = either([*map(together, group.choices)])
        one = replace(negated(one), is_hard=not group.is_soft) if group.is_negated else one
        already = [(other.meaning, other.is_hard) for other in found.constraints]
        if one.kind == "words" or (one.meaning, one.is_hard) not in already:
            found.constraints.append(one)
    # The "install" of "easy to install" only says which attribute was meant.
    used = {one.attribute for one in found.constraints if one.is_hard}
    found.unknown = [one for one in found.unknown if used.isdisjoint(shelf.attributes_called(one))]
    found.constraints = [
        one
        for one in found.constraints
        if one.is_hard or one.kind != "words" or used.isdisjoint(shelf.attributes_called(one.said))
    ]
    return found


def _groups(phrase: Phrase, head: Sequence[Token], shelf: Shelf, found: Grounded) -> list[_Group]:
    """After the thing, a "not" covers the rest of its phrase: "no drop bars". Before it, only one word."""
    is_head = [any(one is own for own in head) for one in phrase.tokens]
    tokens = [one for one, is_own in zip(phrase.tokens, is_head, strict=True) if not is_own]
    before_head = phrase.tokens[: is_head.index(True)] if any(is_head) else []
    groups: list[_Group] = []
    last: _Group | None = None
    is_open = was_unknown = is_negated = False
    for unit in _units(tokens, phrase, head, shelf, found):
        first, text = unit.tokens[0], " ".join(token.text for token in unit.tokens)
        runs_on = is_open and unit.is_word and not (first.negates or first.joint)
        is_negated = first.negates or runs_on or (is_negated and first.joint == "or")
        is_open = is_negated and not any(first is one for one in before_head)
        if unit.constraint is None and was_unknown and not (first.negates or first.joint):
            found.unknown[-1] += f" {text}"
        elif unit.constraint is None:
            found.unknown.append(f"not {text}" if is_negated else text)
        elif last and first.joint == "or":
            last.choices.append([unit.constraint])
        elif last and runs_on:
            last.choices[-1].append(unit.constraint)
        else:
            joint = first.joint or ("and" if phrase.follows_and and first is tokens[0] else "")
            groups.append(last := _Group([[unit.constraint]], is_negated, joint, phrase.is_soft))
        was_unknown = unit.constraint is None
        if was_unknown and first.joint != "or":
            last = None
    return groups


def _listed_together(groups: Sequence[_Group]) -> list[_Group]:
    """ "Red, blue or green" and "no leather and suede" are each one list."""
    merged: list[_Group] = []
    for group in reversed(groups):
        later, attribute = merged[-1] if merged else None, group.choices[0][0].attribute
        is_alike = later and attribute and later.choices[0][0].attribute == attribute and not later.is_negated
        if (
            later
            and is_alike
            and later.joint
            and (later.choices[1:] or group.is_negated or attribute in _ONE_EACH)
        ):
            merged[-1] = replace(group, choices=[*group.choices, *later.choices])
        else:
            merged.append(group)
    return merged[::-1]


def _units(
    tokens: Sequence[Token], phrase: Phrase, head: Sequence[Token], shelf: Shelf, found: Grounded
) -> Iterator[_Unit]:
    is_aside = phrase.role in ("purpose", "owning")
    taken = {} if is_aside and _is_of_another_thing(tokens, shelf) else _measures(tokens, shelf)
    at = 0
    while at < len(tokens):
        unit = taken.get(at) or _words(tokens, at, taken, phrase, head, shelf, found)
        at += len(unit.tokens)
        one = unit.constraint
        if one is _SAYS_NOTHING:
            continue
        if one and is_aside:
            one = _as_aside(one, unit, shelf)
        if one and (phrase.is_soft or (unit.tokens[0].text in listed("subjective") and one.kind == "words")):
            one = replace(one, is_hard=False)
        yield unit._replace(constraint=one)


def _is_of_another_thing(tokens: Sequence[Token], shelf: Shelf) -> bool:
    """The 15 inches of "for my 15 inch laptop" are not the bag's."""
    return (
        any(one.figure for one in tokens[:-1])
        and not shelf.attributes_called(tokens[-1].text)
        and tokens[-1].stems not in keyed("measures")
        and not tokens[-1].figure
    )


def _as_aside(one: Constraint, unit: _Unit, shelf: Shelf) -> Constraint | None:
    """After "for" or "my", only an attribute or a code is a condition. A colour is something else's."""
    token = unit.tokens[0]
    if keyed("values").get(token.stems) in ("color", "material") and not token.negates:
        return None
    if one.attribute == "brand" and (name := shelf.written("name", token.forms)):
        return replace(one, passes=Either([one.passes, name]), ways=[*one.ways, Way("name", name)])
    is_code_word = is_code(token.text) and len(token.text) > 4 and not token.figure
    return one if one.kind != "words" or is_code_word else replace(one, is_hard=False)


def _measures(tokens: Sequence[Token], shelf: Shelf) -> dict[int, _Unit]:
    """Sizes and figures, by where they start. Each takes in the words beside it that say what it measures."""
    taken: dict[int, _Unit] = {}
    candidates = size_attributes(shelf) if any(map(_may_be_size, tokens)) else []
    sized = [*filter(shelf.states, candidates)]
    at = free = 0
    while at < len(tokens):
        last = taken[max(taken)] if taken and free == at else None
        follows_size = bool(
            last
            and last.constraint
            and last.constraint.attribute in (*sized, "size")
            and tokens[at].joint == "or"
        )
        if size := size_at(tokens, at, bool(sized), follows_size):
            own = tokens[at : at + size[1]]
            said = " ".join(one.text for one in own)
            start, unit = at, _Unit(own, size_constraint(said, size[0], sized, shelf), False)
        elif figured := _figure(tokens, at, free, shelf):
            start, unit = figured
        else:
            at += 1
            continue
        taken[start] = unit
        at = free = start + len(unit.tokens)
    return taken


def _may_be_size(token: Token) -> bool:
    return is_code(token.text) or token.stems in keyed("sizes") or token.text in listed("sizing")


def _figure(tokens: Sequence[Token], at: int, free: int, shelf: Shelf) -> tuple[int, _Unit] | None:
    token = tokens[at]
    is_number = token.text.replace(".", "", 1).isdecimal() and token.text.isascii() and len(token.text) < 12
    figure = token.figure or (Figure(float(token.text), None) if is_number else None)
    if figure is None:
        return None
    spans = [(at + 1, at + 3), (at + 1, at + 2), (at - 2, at), (at - 1, at)]
    for start, end in (span for span in spans if span[0] >= free and span[1] <= len(tokens)):
        words = tokens[start:end]
        if any(
            one.figure or is_code(one.text) or one.joint for one in words if one is not tokens[min(at, start)]
        ):
            continue
        named = measured_by(" ".join(one.text for one in words), figure, shelf)
        if named and (one := figure_constraint(token, figure, named, shelf)):
            if one.known == NOTHING and not token.figure and words[0].text in listed("counted"):
                continue  # the 3 of "3 speed" is no top speed
            first, last = min(at, start), max(at + 1, end)
            one = part_constraint(one, figure, words[0], shelf) or one
            own = tokens[first:last]
            return first, _Unit(own, replace(one, said=" ".join(part.text for part in own)), False)
    # A frame of "54 cm" is a value like any other.
    values = shelf.glossary.containing(token.stems) if figure.bound == "=" else ()
    if any(one.part == token.stems and one.field[0] == "." and shelf.states(one.field[1:]) for one in values):
        return None
    one = figure_constraint(token, figure, (), shelf)
    return (at, _Unit([token], one, False)) if one or figure.bound not in ("=", "about") else None


def _words(
    tokens: Sequence[Token],
    at: int,
    taken: dict[int, _Unit],
    phrase: Phrase,
    head: Sequence[Token],
    shelf: Shelf,
    found: Grounded,
) -> _Unit:
    end = at + 1
    while (
        end < min(at + 4, len(tokens)) and end not in taken and not (tokens[end].joint or tokens[end].negates)
    ):
        end += 1
    for run in (tokens[at:stop] for stop in range(end, at + 1, -1)):
        whole = Token(
            " ".join(one.text for one in run),
            [sum(forms, ()) for forms in product(*(one.forms[:3] for one in run))],
        )
        if _is_one_value(whole, run, shelf) and (one := constraint_of(whole, shelf)):
            return _Unit(run, one)
    token = tokens[at]
    if _names_its_neighbour(tokens, at, shelf) or _is_said_again(token, head):
        return _Unit([token], _SAYS_NOTHING)
    one = _in_model_name(token, phrase, shelf) or _word(token, phrase, shelf)
    leaning = leaning_of(token, shelf) if not token.negates else None
    if leaning and (one is None or not _is_told(one, token)):
        # Price breaks ties anyway, so "cheap" gives way to another order. "Cheapest" is then named as unmet.
        earlier = found.leaning
        found.leaning = leaning if earlier is None or earlier.key == "price" else earlier
        beaten = earlier if found.leaning is leaning else leaning
        if (
            beaten
            and beaten.key != found.leaning.key
            and (beaten.key != "price" or beaten.said.endswith("est"))
        ):
            found.unknown.append(beaten.said)
        return _Unit([token], _SAYS_NOTHING)
    if one is None and (meant := respelt(token, shelf)) and (one := _word(meant, phrase, shelf)):
        found.corrections.append((token.text, meant.text))
    if one is None and _is_had_elsewhere(token, phrase, head, shelf):
        one = Constraint(token.text, message("meaning.name", text=token.text), NOTHING, kind="words")
    return _Unit([token], one)


def _is_had_elsewhere(token: Token, phrase: Phrase, head: Sequence[Token], shelf: Shelf) -> bool:
    """The shop has cutlery drawers, so a "cutlery basket" is understood, and is not just any basket."""
    is_beside_head = any(one is own for one in phrase.tokens for own in head)
    if not (is_beside_head or phrase.role == "having") or token.negates or token.text in listed("subjective"):
        return False
    name = shelf.written("thing", token.forms)
    return not token.figure and (is_value(token, shelf) or bool(name and shelf.whole.has(name)))


def _is_told(one: Constraint, token: Token) -> bool:
    """ "Lightweight" may be a feature that the shop lists. "Lightest" and "cheap" never are."""
    is_plain = keyed("leanings")[token.stems] == "weight" and not token.text.endswith("est")
    return is_plain and one.kind == "attribute"


def _word(token: Token, phrase: Phrase, shelf: Shelf) -> Constraint | None:
    one = constraint_of(token, shelf)
    if one and one.kind != "words":
        return one
    if not token.negates and _is_theme(token, shelf.whole):
        return Constraint(
            token.text, message("meaning.theme", text=token.text), FOR_SALE, kind="words", is_hard=False
        )
    if one is None or any(way.source not in ("description", "specs") for way in one.ways):
        return one
    if token.text.isdecimal() and len(token.text) < 5:
        return None
    is_another_thing = not token.negates and phrase.role != "having" and thing_named(token, shelf.whole)
    return replace(one, is_hard=False) if is_another_thing else one


def _is_theme(token: Token, whole: Shelf) -> bool:
    """In a bike shop, "bike" says nothing of a lock."""
    feeds = {one.text for one in whole.glossary.containing_any(token.forms) if one.field == "feed"}
    if feeds and feeds == {*whole.glossary.texts["feed"]} and not is_code(token.text):
        return thing_named(token, whole) is not None
    described = whole.written("description", token.forms)
    size = whole.lexicon.frequency("labels", FOR_SALE.values[0])
    return bool(described and size >= _LARGE_SHOP and whole.lexicon.variants(described) > size * 0.7)


def _is_one_value(whole: Token, run: Sequence[Token], shelf: Shelf) -> bool:
    """Never by a name alone: a "Wide Trail Shoe" need not be wide."""
    if not is_value(whole, shelf):
        return False
    values = shelf.glossary.containing_any(whole.forms)
    if any(one.stems in keyed("values") for one in run[:-1]) and run[-1].stems in keyed("values"):
        return False  # "black leather" is two things, even if one product has it as its colour
    return not values or any(one.field == "brand" or shelf.has(one.node) for one in values[:50])


def _names_its_neighbour(tokens: Sequence[Token], at: int, shelf: Shelf) -> bool:
    """The "graphics" of "Nvidia graphics", and the "colour" of "colour red"."""
    token, neighbours = tokens[at], [*tokens[max(0, at - 1) : at], *tokens[at + 1 : at + 2]]
    if token.text in listed("sizing"):
        return bool(neighbours)
    attributes = {f".{name}" for name in shelf.attributes_called(token.text)}
    if any(one.kind == "flag" for name in attributes for one in shelf.columns[name[1:]]):
        return False
    named = shelf.scope.vocabulary.named(token.text)
    attributes.add(f".{named.name if named else token.text}")
    if any(f".{keyed('values').get(other.stems)}" in attributes for other in neighbours):
        return True
    # A value that only other things have is no condition, and so must not swallow this word.
    values = (one for other in neighbours for one in shelf.glossary.containing_any(other.forms))
    return bool(ways_among([one for one in values if one.field in attributes], shelf))


def _is_said_again(token: Token, head: Sequence[Token]) -> bool:
    return not token.negates and any(token.stems in one.forms for one in head)


def _in_model_name(token: Token, phrase: Phrase, shelf: Shelf) -> Constraint | None:
    """The 470 of "ProBook 470" is no Radeon 470."""
    at = next(at for at, one in enumerate(phrase.tokens) if one is token)
    if not (at and is_code(token.text)) or token.joint or token.figure:
        return None
    node = Words("name", (*phrase.tokens[at - 1].stems, *token.stems))
    if not shelf.has(node):
        return None
    return Constraint(
        token.text, message("meaning.name", text=token.text), node, [Way("name", node)], kind="words"
    )
