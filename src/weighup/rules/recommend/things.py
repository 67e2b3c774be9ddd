"""What sort of thing a word asks for, and how nearly each product is that thing."""

from collections.abc import Sequence
from dataclasses import dataclass

from weighup.messages import message
from weighup.products.documents import label, last_noun
from weighup.products.query import Among, Either, Every, Node, Words
from weighup.products.terms import Stems
from weighup.rules.recommend.constraints import Constraint, Way, any_of, either
from weighup.rules.recommend.glossary import Shelf, Value
from weighup.rules.recommend.phrases import Token
from weighup.rules.recommend.words import stemmed, stems_of


@dataclass(frozen=True, slots=True)
class Thing:
    constraint: Constraint
    tiers: Sequence[Node]  # from those that are the thing to those whose name only has the word
    is_sort: bool = True  # rather than a word of some names

    @property
    def node(self) -> Node:
        return self.constraint.passes


def thing_named(token: Token, shelf: Shelf) -> Thing | None:
    """None unless a name, a category, a type or a whole feed says that some product is one."""
    nouns = [_as_noun(form) for form in token.forms if shelf.lexicon.frequency("noun", form[-1])]
    values = [one for form in token.forms for one in shelf.glossary.containing(form) if _is_of(one, form)]
    # Where there is a category of pants, shorts in the style of "Workout Pants" are none.
    if any(one.field == "leaf" and one.part in token.forms and not one.others for one in values):
        values = [one for one in values if not (one.field[0] == "." and "style" in stems_of(one.field))]
    filed = [way for one in values if (way := _filed(one, shelf))]
    above = [one.label for one in values if one.field == "category"]
    own = Among("labels", [one.label for one in values if one.field == "leaf"])  # which `filed` has judged
    ways = [*(Way("name", node) for node in nouns), *filed]
    if above:
        ways.append(Way("category", Every([Among("labels", above)], without=[_for_it(token, shelf), own])))
    if not (ways and shelf.has(any_of(ways))):
        return None
    mentioned = _mentioned(token)
    shelved = [way for way in filed if way.source[0] != "."] or filed  # a category outranks a type
    best = Either([*nouns, *([Every([any_of(shelved)], without=[mentioned])] if filed else ())])
    # With no category to say otherwise, a "Pump Classic" may be a pump.
    if not shelf.glossary.texts.get("leaf"):
        ways.append(Way("name", Every([mentioned], without=[_accessories(token, shelf)])))
    meaning = message("meaning.thing", name=token.text)
    return Thing(Constraint(token.text, meaning, any_of(ways), ways, kind="thing"), [best, any_of(ways)])


def line_named(token: Token, shelf: Shelf) -> Thing | None:
    """A word that is only found within names, like "ThinkPad". Tent stakes are still no tent."""
    node = Every([_mentioned(token)], without=[_accessories(token, shelf)])
    return thing_called(token.text, token.text, node) if shelf.has(node) else None


def are_types(one: Token, other: Token, shelf: Shelf) -> bool:
    """Whether both are values of one attribute such as a type, and the first no thing in its own right."""
    own, others = (
        {value.field for value in shelf.glossary.containing(token.stems) if _sorts(value)}
        for token in (one, other)
    )
    if own.isdisjoint(others):
        return False
    thing = thing_named(one, shelf)
    return not thing or all(way.source[0] == "." or not shelf.has(way.node) for way in thing.constraint.ways)


def thing_called(said: str, name: str, node: Node) -> Thing:
    """Some products by their name, rather than a sort."""
    named = Constraint(said, message("meaning.name", text=name), node, [Way("name", node)], kind="thing")
    return Thing(named, [node], is_sort=False)


def any_thing(things: Sequence[Thing]) -> Thing:
    return Thing(
        either([one.constraint for one in things]),
        [Either([one.tiers[at] for one in things]) for at in (0, -1)],
    )


def _as_noun(form: Stems) -> Node:
    noun = Among("noun", [form[-1]])
    return Every([noun, Words("thing", form)]) if form[1:] else noun


def _mentioned(token: Token) -> Node:
    return Either([Words("thing", form) for form in token.forms])


def _is_of(value: Value, form: Stems) -> bool:
    """A "Water Bottle Holder" is a holder. A feed called "phones-march" is of phones."""
    if value.field == "feed":
        return stemmed("accessories").isdisjoint(value.part[value.part.index(form[-1]) + 1 :])
    return form[-1] in (value.part[-1], last_noun(value.part))


def _filed(value: Value, shelf: Shelf) -> Way | None:
    node = value.node
    if value.field == "leaf":
        # Of "Bras & Tanks", what is called a bra is no tank.
        others: list[Node] = [Among("noun", [last_noun(other) for other in value.others])]
        others += [
            one.node for other in value.others for one in shelf.glossary.containing(other) if _sorts(one)
        ]
        return Way("category", Every([node], without=others) if value.others else node)
    if value.field == "feed":
        is_sorted = shelf.glossary.texts.get("leaf") and shelf.lexicon.starting(
            "labels", label("leaf"), 1, node
        )
        return None if is_sorted else Way("feed", node)
    return Way(value.field, node) if _sorts(value) else None


def _sorts(value: Value) -> bool:
    """Whether its attribute says what sort of thing a product is."""
    return value.field[0] == "." and not stemmed("sorting").isdisjoint(stems_of(value.field))


def _for_it(token: Token, shelf: Shelf) -> Node:
    """Beneath "Laptops", the categories such as "Laptop Bags" and "Accessories"."""
    leaves = [one for form in token.forms for one in shelf.glossary.containing(form) if not _is_of(one, form)]
    leaves += [
        one for word in ("accessories", "parts", "care") for one in shelf.glossary.containing(stems_of(word))
    ]
    own = {one.label for form in token.forms for one in shelf.glossary.containing(form) if _is_of(one, form)}
    return Among("labels", [one.label for one in leaves if one.field == "leaf" and one.label not in own])


def _accessories(token: Token, shelf: Shelf) -> Node:
    nouns = Among("noun", sorted(stemmed("accessories") - {form[-1] for form in token.forms}))
    filed = [
        one.label for one in shelf.glossary.containing(stems_of("accessories")) if one.field == "category"
    ]
    is_in_category = any(one.field == "category" for one in shelf.glossary.containing_any(token.forms))
    return Either([nouns, Among("labels", filed)]) if is_in_category else nouns
