"""How many of a thing are wanted: the 2 of "2 helmets", but not of "2 person tents" or "2 in 1 laptops"."""

import re
from typing import NamedTuple

from weighup import data
from weighup.products.query import Either, Words
from weighup.rules.recommend.glossary import Shelf
from weighup.rules.recommend.phrases import Phrase, Token
from weighup.rules.recommend.words import keyed, listed

_FEW = 4  # a higher number may be a size, as in "10 shoes"


class Count(NamedTuple):
    said: str
    number: int | None  # of "a few"


def count_in(phrase: Phrase, noun: Token, shelf: Shelf) -> Count | None:
    """Its first word, if that is one. `shelf` holds the things that `noun` names."""
    first, *rest = phrase.tokens
    if first is noun or first.negates or first.figure:
        return None
    if first.text in listed("several"):
        return Count(first.text, None)
    units = data.items(data.load("recommend")["numbers"]["units"])
    figures = re.fullmatch(r"([1-9][0-9]{0,2})(x?)", first.text)
    number = int(figures[1]) if figures else units.index(first.text) + 1 if first.text in units else 0
    if not (number and (noun.text.endswith("s") or number == 1 or first.text.endswith("x"))):
        return None
    after = rest[0]
    is_measure = after.text in listed("counted") | listed("size_systems") | listed("sizing") - {"size"}
    is_measure |= keyed("measures").get(after.stems) == "rating"
    if after is not noun and (is_measure or after.joint or after.text.isdecimal()):
        return None
    # The shop's own "3 Speed" and "Two Tone" describe.
    runs = [first.stems] if number > _FEW else [(*first.stems, *after.stems)] * (after is not noun)
    described = Either([Words(field, run) for run in runs for field in ("name", "specs")])
    return None if runs and shelf.has(described) else Count(first.text, number)
