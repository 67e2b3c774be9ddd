"""Who a product is for, which shops say in a category, a tag, an attribute or the name."""

from weighup.messages import message
from weighup.products.query import Either, Every
from weighup.rules.recommend.constraints import Constraint, Way, any_of
from weighup.rules.recommend.glossary import Shelf, ways_among
from weighup.rules.recommend.phrases import Token
from weighup.rules.recommend.words import listed, stems_of

_OPPOSITE = {"women": "men", "men": "women"}


def for_whom(token: Token, person: str, shelf: Shelf) -> Constraint | None:
    """What is unisex is for women and for men. None where the shelf does not tell people apart."""
    is_adult = person in _OPPOSITE
    ways = [*_signs(person, shelf), *(_signs("unisex", shelf) if is_adult else ())]
    others = _signs(_OPPOSITE[person], shelf) if is_adult else []
    if not (ways or others):
        return None
    # One variant of a "Men's and Women's Tee" may be for only one of them.
    own, other = ([way.node for way in some if way.source[0] == "."] for some in (ways, others))
    passes = Every([any_of(ways)], without=[Every([Either(other)], without=own)])
    known, attribute = (any_of([*ways, *others]), "gender") if is_adult else (None, "age_group")
    return Constraint(token.text, message("meaning.for", name=person), passes, ways, known, attribute)


def _signs(person: str, shelf: Shelf) -> list[Way]:
    forms = [*dict.fromkeys(map(stems_of, sorted(listed(person, "marked"))))]
    values = [one for one in shelf.glossary.containing_any(forms) if one.field != "brand"]
    name = shelf.written("name", forms)
    return [*ways_among(values, shelf), *([Way("name", name)] if name and shelf.has(name) else ())]
