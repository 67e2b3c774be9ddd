"""Clothing and shoe sizes, which are matched whole: a 10 is no 10.5, and an L no XL."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from weighup.messages import message
from weighup.products import terms
from weighup.products.documents import figure_key, label, rung
from weighup.products.query import Among, Between, Either, Node
from weighup.rules.recommend.constraints import Constraint, Way, any_of, uncheckable
from weighup.rules.recommend.glossary import Shelf
from weighup.rules.recommend.phrases import Token
from weighup.rules.recommend.words import keyed, listed, stemmed, stems_of
from weighup.values.text import fold

_NUMBER = re.compile(r"\d{1,3}(?:[.,]5)?")
_SYSTEM = re.compile(r"(?<![a-z])(us|uk|eu|au|jp|fr)(?:ro?|a)?(?![a-z])")
_HALF = re.compile(r"(?<=\d) ?(?:½|1[/⁄]2)")
_NOT_WORN = frozenset(map(terms.stem, ("screen", "display", "file", "package", "sensor", "memory", "cache")))
_ASIDES = frozenset(map(terms.stem, ("size", "men", "mens", "women", "womens", "unisex", "adult", "regular")))


class Size(NamedTuple):
    key: str  # "10.5" or "xl"
    system: str | None = None


def size_attributes(shelf: Shelf) -> list[str]:
    named = ((name, {*stems_of(name)}) for name in shelf.columns)
    return [name for name, words in named if words & stemmed("sizing") and not words & _NOT_WORN]


def size_at(tokens: Sequence[Token], at: int, is_sized: bool, follows_size: bool) -> tuple[Size, int] | None:
    """The size that starts here, and how many tokens it takes. `is_sized`: these things come in sizes."""
    words = [token.text for token in tokens[at : at + 5]]
    used, system, is_named = 0, None, follows_size
    while words[used:] and (words[used] in listed("sizing") or words[used] in listed("size_systems")):
        if words[used] in listed("size_systems"):
            system = words[used]
        is_named, used = True, used + 1
    if not words[used:]:
        return None
    for length in (3, 2, 1):
        text = " ".join(words[used : used + length])
        if len(words) >= used + length and (key := keyed("sizes").get(terms.stems(text))):
            return (Size(key), used + length) if is_named or is_sized else None
    joined = re.fullmatch(rf"(us|uk|eu|w)?({_NUMBER.pattern})(us|uk|eu)?", words[used])
    if joined is None:
        return None
    system, used = joined[3] or (joined[1] if joined[1] != "w" else None) or system, used + 1
    key = joined[2].replace(",", ".")
    if words[used : used + 1] == ["1/2"]:
        key, used = f"{key}.5", used + 1
    if words[used:] and not tokens[at + used].joint and words[used] in (*listed("size_systems"), "waist"):
        system, is_named, used = words[used] if words[used] != "waist" else system, True, used + 1
    is_alone = is_sized and used == len(tokens)
    return (Size(key, system), used) if is_named or system or joined[1] or is_alone else None


def size_constraint(said: str, size: Size, attributes: Sequence[str], shelf: Shelf) -> Constraint:
    shown = f"{size.system or ''} {size.key}".strip().upper()
    if not attributes:
        return uncheckable(said, "size", message("meaning.is", name="size", values=[shown]))
    ways = [Way(f".{name}", node) for name in attributes for node in _sized(name, size, shelf)]
    is_assumed = size.system and not any(size.system in _systems(name, shelf) for name in attributes)
    meaning = message("meaning.is.assumed" if is_assumed else "meaning.is", name="size", values=[shown])
    return Constraint(
        said, meaning, any_of(ways), ways, Either([*map(shelf.stating, attributes)]), attributes[0]
    )


def _systems(attribute: str, shelf: Shelf) -> list[str]:
    """Those that its name or any of its values speaks of."""
    texts = (attribute.replace("_", " "), *shelf.glossary.texts.get(f".{attribute}", ()))
    return _SYSTEM.findall(fold(" ".join(texts)))


def _sized(attribute: str, size: Size, shelf: Shelf) -> Iterator[Node]:
    own = next(iter(_SYSTEM.findall(attribute.replace("_", " "))), None)
    if size.system and own not in (None, size.system):
        return
    texts = [one for one in shelf.glossary.texts.get(f".{attribute}", ()) if _is_size(one, size)]
    if texts:
        yield Among("labels", [label(f".{attribute}", one) for one in texts])
    if size.key[0].isdigit() and any(not one.is_worded and not one.unit for one in shelf.columns[attribute]):
        yield Between(figure_key(attribute, None), rung(float(size.key)), rung(float(size.key)))


def _is_size(text: str, size: Size) -> bool:
    """ "S/M" is both. Of "UK 9 / US 10", a bare number is the first."""
    text = _HALF.sub(".5", fold(text))
    parts = [one.strip() for one in re.split(r"[/()|;]|,(?!5\b)| - ", text) if one.strip()]
    if not size.key[0].isdigit():
        words = (
            tuple(one for one in terms.stems(part) if one[1:] == "" or one not in _ASIDES) for part in parts
        )
        return any(keyed("sizes").get(one) == size.key for one in words)
    if size.system and _SYSTEM.search(text):
        before = re.findall(
            rf"(?<![a-z]){size.system}[a-z]{{0,2}} ?[mw]? ?({_NUMBER.pattern})(?![\d.])", text
        )
        numbers = re.findall(rf"({_NUMBER.pattern}) ?{size.system}", text) if text[0].isdigit() else before
    else:
        numbers = [
            found[0]
            for part in parts[: 1 if _SYSTEM.search(text) else None]
            if (found := re.search(r"\d+(?:[.,]\d+)?(?!x?l\b|xs)", part))
        ]
        if re.search(r"\d ?[/x] ?l?\d\d\b", text) and not _SYSTEM.search(text):  # a waist, and then a leg
            numbers = numbers[:1]
    return size.key in (number.replace(",", ".").removesuffix(".0") for number in numbers)
