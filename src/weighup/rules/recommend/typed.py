"""Constraints that an agent or a merchant gives directly."""

import re
from collections.abc import Callable, Sequence

from weighup.messages import Message, message
from weighup.products.filters import Filter
from weighup.products.query import Among, Every
from weighup.rules.recommend.clauses import normalised
from weighup.rules.recommend.constraints import Constraint, Way, either, negated
from weighup.rules.recommend.glossary import Shelf
from weighup.rules.recommend.phrases import word
from weighup.rules.recommend.reading import with_synonyms
from weighup.rules.recommend.selections import selected
from weighup.rules.recommend.things import Thing, line_named, thing_named
from weighup.rules.recommend.values import constraint_of, mapped_name
from weighup.schemas.policy import Selection

_EQUALITY = re.compile(r"\s*([^<>=!~;]+?)\s*(!?=)\s*([^<>=;]+?)\s*")


def typed_thing(category: str, shelf: Shelf) -> Thing | None:
    """A category as the catalog writes it, or the word for a sort of thing."""
    token = with_synonyms(word(normalised(category)), shelf)
    if not token.stems:
        return None
    if ">" not in category and (thing := thing_named(token, shelf)):
        return thing
    node = selected(Selection(categories=[category]), shelf)
    if not shelf.has(node):
        return line_named(token, shelf)
    meaning = message("meaning.thing", name=category)
    return Thing(Constraint(token.text, meaning, node, [Way("category", node)], kind="thing"), [node])


def typed_constraints(
    where: Sequence[str], shelf: Shelf, judge: Callable[[Sequence[str]], list[Filter]]
) -> tuple[list[Constraint], list[Message]]:
    """As in a search, and the attributes that the policy maps count too."""
    constraints = []
    notes: list[Message] = []
    for text in where:
        if mapped := _mapped(text, shelf):
            constraints.append(mapped)
            continue
        for one in judge([text]):
            ways = [Way(f".{name}", one.passes) for name in dict.fromkeys(one.attributes)]
            field = one.understood.partition(" ")[0].lower()
            if field in ("brand", "name", "category", "tag"):
                ways.append(Way(field, one.passes))
            meaning = message("meaning.typed", text=one.understood)
            attribute = next(iter(one.attributes), field)
            constraints.append(Constraint(one.understood, meaning, one.passes, ways, one.known, attribute))
            notes += one.notes
    return constraints, notes


def _mapped(text: str, shelf: Shelf) -> Constraint | None:
    found = _EQUALITY.fullmatch(text)
    names = {mapped_name(name, shelf) for name in shelf.policy.attributes}
    if not found or (name := mapped_name(found[1], shelf)) not in names:
        return None
    values = [normalised(one) for one in re.split(r",| or ", found[3]) if one.strip()]
    each = [one for value in values if (one := constraint_of(word(value), shelf)) and one.attribute == name]
    nothing = Constraint(
        text, message("meaning.typed", text=text), Every([Among("labels", [])]), attribute=name
    )
    one = either(each) if each else nothing
    return negated(one) if found[2] == "!=" else one
