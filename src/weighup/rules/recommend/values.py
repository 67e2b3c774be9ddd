"""Words as a constraint. An attribute decides where a variant states it; names and prose only fill gaps."""

from collections.abc import Iterator, Sequence
from functools import cache
from typing import NamedTuple

from weighup import data
from weighup.messages import Message, message
from weighup.products import terms
from weighup.products.documents import exact_keys, figure_key, label, rung
from weighup.products.query import Among, Between, Either, Every, Node
from weighup.products.relations import is_code
from weighup.rules.recommend.constraints import NOTHING, Constraint, Way, any_of, uncheckable
from weighup.rules.recommend.glossary import Shelf, Value, ways_among
from weighup.rules.recommend.people import for_whom
from weighup.rules.recommend.phrases import Token
from weighup.rules.recommend.selections import selected
from weighup.rules.recommend.words import keyed, stemmed, stems_of
from weighup.values.text import fold, shorten

_PROSE = 8  # a value of more words than this describes, and does not classify
_NAMES_AGAIN = (".name", ".product_name", ".title")
_YES = rung(1)


def is_value(token: Token, shelf: Shelf) -> bool:
    """Of an attribute, a brand or a flag, anywhere in the shop."""
    if token.stems in keyed("values") or token.stems in keyed("people") or any(_mapped(token, shelf)):
        return True
    found = shelf.glossary.containing_any(token.forms)
    return any(one.field != "feed" and len(one.part) <= _PROSE for one in found) or bool(_flags(token, shelf))


def classifies(token: Token, shelf: Shelf) -> bool:
    """Stricter than `is_value`: the "speaker" of the category "Speaker Cables" describes nothing."""
    for one in (one for one in shelf.glossary.containing_any(token.forms) if len(one.part) <= _PROSE):
        is_attribute = one.field[0] == "." and one.field not in _NAMES_AGAIN
        if one.field != "feed" and (
            (one.part in token.forms and not one.others) or is_attribute or one.field == "brand"
        ):
            return True
    return any(_mapped(token, shelf)) or bool(_flags(token, shelf))


class _Signs(NamedTuple):
    """Where the shop has some words."""

    values: Sequence[Value]
    name: Node | None  # only if a name on the shelf has them
    description: Node | None


def constraint_of(token: Token, shelf: Shelf) -> Constraint | None:
    """None if nothing on the shelf answers to it."""
    if person := keyed("people").get(token.stems):
        return for_whom(token, person, shelf)
    if token.stems == ("sale",):
        return _on_sale(token, shelf)
    misleading = data.items(data.load("recommend")["misleading"].get(token.text, ""))
    values = [
        one
        for form in token.forms
        for one in shelf.glossary.containing(form)
        if form != token.stems or not any(name in one.field for name in misleading)
    ]
    whole = {one.field for one in values if one.part in token.forms}
    if "brand" in whole and not any(field[0] == "." for field in whole):
        return _of_brand(token, [*dict.fromkeys(one.text for one in values if one.field == "brand")], shelf)
    name = shelf.written("name", token.forms)
    signs = _Signs(
        values, name if name and shelf.has(name) else None, shelf.written("description", token.forms)
    )
    if identified := _identified(token, shelf):
        return _mentioned(token, identified, signs, shelf)
    if (deciding := _deciding(token, signs, shelf)) or any(_mapped(token, shelf)):
        return _decided(token, deciding, signs, shelf)
    return _mentioned(token, [], signs, shelf)


def _mentioned(token: Token, ways: list[Way], signs: _Signs, shelf: Shelf) -> Constraint | None:
    """Prose counts only if nothing more telling has the words: every description mentions something."""
    ways = [*ways_among(signs.values, shelf), *([Way("name", signs.name)] if signs.name else ()), *ways]
    if not ways and not any(one.field[0] == "." or one.field == "tag" for one in signs.values):
        ways = [
            Way("specs", node) for node in [shelf.written("specs", token.forms)] if node and shelf.has(node)
        ]
    if not ways and signs.description and shelf.has(signs.description):
        ways = [Way("description", signs.description)]
    if not ways:
        usual = keyed("values").get(token.stems)
        return uncheckable(token.text, usual, _is(usual, [token.text])) if usual else None
    sources = [*dict.fromkeys(way.source.lstrip(".").replace("_", " ") for way in ways)]
    meaning = message("meaning.words", sources=sources[:3], text=token.text)
    return Constraint(
        token.text, meaning, any_of(ways), ways, kind="words", mentions=signs.description or NOTHING
    )


def _of_brand(token: Token, brands: Sequence[str], shelf: Shelf) -> Constraint:
    """The name counts, since many shops put their own name for every brand. "For Apple" does not."""
    ways = [Way("brand", Among("labels", [label("brand", one) for one in brands]))]
    ways += [Way("name", node) for node in [shelf.written("thing", token.forms)] if node]
    return Constraint(token.text, _is("brand", brands), any_of(ways), ways, attribute="brand")


def _on_sale(token: Token, shelf: Shelf) -> Constraint:
    ways = [Way("price", Among("labels", [label("price", "reduced")]), "reduced")]
    ways += [Way(".sale", Between(figure_key("sale", None), _YES, _YES))]
    ways += ways_among([one for one in shelf.glossary.containing(token.stems) if one.field[0] != "."], shelf)
    return Constraint(token.text, message("meaning.sale"), any_of(ways), ways)


def _is(attribute: str, values: Sequence[str]) -> Message:
    values = [*{fold(one): one for one in values}.values()]
    shown = [shorten(one, 30) for one in values[:3]] + ["…"] * (len(values) > 3)
    return message("meaning.is", name=attribute.replace("_", " "), values=shown)


def _deciding(token: Token, signs: _Signs, shelf: Shelf) -> list[str]:
    """The attributes that have the last word. A mere word of one item in a list does not overrule a name."""

    def decides(value: Value) -> bool:
        if value.field in _NAMES_AGAIN:
            return False
        if value.part in token.forms:
            return True
        if signs.name is None:  # a chain of the size "Single Speed" does not make that a size of bikes
            return is_had(value.field)
        if value.field[1:] in shelf.scope.vocabulary.attributes:
            return outnumbers(value.field)
        is_much = 2 * len(token.stems) >= len(value.part) and not shelf.glossary.is_list(value.field)
        return is_much and shelf.mostly_has(shelf.stating(value.field[1:]))

    @cache
    def is_had(field: str) -> bool:
        return bool(ways_among([one for one in signs.values if one.field == field], shelf))

    @cache
    def outnumbers(field: str) -> bool:
        """A few processors are by Samsung, and many more phones are called so."""
        labels = Among("labels", [one.label for one in signs.values if one.field == field])
        count, matches = shelf.lexicon.variants, shelf.scope.matches
        return field == ".color" or count(Every([matches, labels])) >= count(
            Every([matches, signs.name or NOTHING])
        )

    names = [
        one.field[1:]
        for one in signs.values
        if one.field[0] == "." and len(one.part) <= _PROSE and decides(one)
    ]
    if usual := keyed("values").get(token.stems):
        # One product's colour may be called "Leather", and that must not rule out the black leather ones.
        names = [name for name in names if name == usual or name not in data.load("recommend")["values"]]
        names += [name for name in shelf.attributes_called(usual) if f".{name}" in shelf.glossary.texts]
    names += [*_flags(token, shelf), *(name for name, _ in _graded(token, shelf))]
    names += [way.source[1:] for way in _mapped(token, shelf)]
    return [name for name in dict.fromkeys(names) if shelf.states(name)]


def _by_attribute(
    token: Token, found: Sequence[Value], deciding: Sequence[str], shelf: Shelf
) -> Iterator[Way]:
    flags, graded = _flags(token, shelf), dict(_graded(token, shelf))
    for name in deciding:
        if labels := [one.label for one in found if one.field == f".{name}"]:
            yield Way(f".{name}", Among("labels", labels))
        if name in graded:
            yield Way(f".{name}", graded[name])
        if name in flags:
            yes = [one for one in shelf.glossary.texts.get(f".{name}", ()) if fold(one) in data.words("yes")]
            worded = Among("labels", [label(f".{name}", one) for one in yes])
            yield Way(f".{name}", Either([Between(figure_key(name, None), _YES, _YES), worded]))


def _decided(token: Token, deciding: Sequence[str], signs: _Signs, shelf: Shelf) -> Constraint:
    found, name, description = signs
    stated = [*_mapped(token, shelf), *_by_attribute(token, found, deciding, shelf)]
    mapped = [way for way in stated if way.value]
    known = Either([*map(shelf.stating, deciding)])
    is_stated = bool(deciding) and shelf.mostly_has(known)
    hints = ways_among([one for one in found if one.field[1:] not in deciding], shelf)
    gaps = [way for way in hints if not is_stated or way.source in ("tag", "category")]
    if not (is_stated or mapped):
        # A description is of all the variants, and so says nothing of one's size or colour.
        is_shared = not is_code(token.text) and keyed("values").get(token.stems) != "color"
        if name:
            gaps.append(Way("name", name))
        elif description and is_shared:
            gaps.append(Way("description", description))
    elif name and not mapped:
        # A "Wide Open Shoe" need not be wide, but a "Hoodie with Logo" has one.
        having = shelf.written("name", [("with", *form) for form in token.forms])
        gaps += [Way("name", node) for node in [name if _flags(token, shelf) else having] if node]
    # Nor does the policy's mapping overrule what a variant itself states.
    ways = [way for way in stated if not way.value]
    ways += [way._replace(node=Every([way.node], without=[known])) for way in (*mapped, *gaps)]
    present = [way for way in stated if stated[1:] and shelf.has(way.node)] or stated
    attribute = present[0].source[1:] if present else deciding[0]
    texts = [way.value for way in mapped] or [one.text for one in found if one.field == f".{attribute}"]
    sources = [*dict.fromkeys(way.source[1:].replace("_", " ") for way in present)]
    if sources[1:]:
        meaning = message("meaning.words", sources=sources[:3], text=token.text)
    elif attribute in _flags(token, shelf):
        meaning = _is(attribute, ["yes"])
    elif mapped or (texts and all(stems_of(one) in token.forms for one in texts)):
        meaning = _is(attribute, [*dict.fromkeys(texts)])
    else:
        meaning = message("meaning.words", sources=[attribute.replace("_", " ")], text=token.text)
    loose = Either([*filter(None, (name, description))])
    # A list of allergens does not overrule "may contain traces of nuts".
    is_final = stemmed("contents").isdisjoint(stems_of(attribute))
    return Constraint(
        token.text,
        meaning,
        any_of(ways),
        ways,
        Either([known, *(way.node for way in (*mapped, *gaps))]) if is_stated else None,
        attribute,
        is_stated=is_stated,
        mentions=Every([loose], without=[known]) if is_final else loose,
    )


def _mapped(token: Token, shelf: Shelf) -> Iterator[Way]:
    for attribute, values in shelf.policy.attributes.items():
        for value, rule in values.items():
            if any(stems_of(one) in token.forms for one in (value, *rule.synonyms)):
                source = f".{mapped_name(attribute, shelf)}"
                yield Way(source, selected(rule, shelf), value)
                if own := shelf.glossary.exactly(source, stems_of(value)):
                    yield Way(source, Among("labels", own))


def mapped_name(attribute: str, shelf: Shelf) -> str:
    known = shelf.scope.vocabulary.named(attribute)
    return known.name if known else "_".join(terms.runs(terms.bare(attribute)))


def _flags(token: Token, shelf: Shelf) -> list[str]:
    """The yes-or-no attributes that it names, by half of their words at least."""
    named = dict.fromkeys(name for form in token.forms for name in shelf.attributes_called(" ".join(form)))
    named |= dict.fromkeys(shelf.attributes_called(token.text))
    return [
        name
        for name in named
        if any(one.kind == "flag" for one in shelf.columns[name])
        and 2 * len(token.stems) >= len(stems_of(name))
    ]


def _graded(token: Token, shelf: Shelf) -> Iterator[tuple[str, Node]]:
    """A 3840 x 2160 screen is 4K, whether or not it says so."""
    for name, columns in shelf.columns.items():
        attribute = shelf.scope.vocabulary.attributes.get(name)
        if attribute and attribute.kind == "resolution" and (value := attribute.words.get(token.text)):
            yield name, Between(figure_key(name, columns[0].unit), rung(value), rung(value))


def _identified(token: Token, shelf: Shelf) -> list[Way]:
    """By an id or a part number. A short code is too likely to be something else."""
    if not is_code(token.text) or len(token.text) < 5 or token.figure or " " in token.text:
        return []
    nodes = [Among("exact", [*exact_keys(token.text)])]
    if sum(map(str.isdigit, token.text)) > 5:
        nodes.append(Among("codes", ["".join(terms.runs(token.text))]))
    return [Way("code", node, token.text.upper()) for node in nodes if shelf.has(node)]
