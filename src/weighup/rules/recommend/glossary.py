"""The catalog's own words: its categories, tags, brands and the values of its attributes."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

from weighup.products.catalog import SpecColumn
from weighup.products.documents import figure_key, label
from weighup.products.query import Among, Between, Either, Every, Lexicon, Node, Words
from weighup.products.subjects import Scope
from weighup.products.terms import Stems
from weighup.rules.recommend.constraints import Way
from weighup.rules.recommend.words import NEGATORS, place_in, stemmed, stems_of
from weighup.schemas.policy import Policy
from weighup.values.text import name_key

_FIELDS = ("leaf", "category", "tag", "brand", "feed")
_MOST = 100_000  # of a field's values, the commonest. The rest are found as words, if at all.
_PARTS = re.compile(r"[,;]\s*(?!\d{3}\b)|\s?/\s?(?!\d)|\s(?:&|and|\+)\s")


class Value(NamedTuple):
    field: str  # or a dot and an attribute
    text: str
    part: Stems  # "Black/Red" is a value of two parts
    others: Sequence[Stems] = ()

    @property
    def label(self) -> str:
        return label(self.field, self.text)

    @property
    def node(self) -> Node:
        return Among("labels", [self.label])


class Glossary:
    def __init__(self, lexicon: Lexicon) -> None:
        self.texts: dict[str, list[str]] = {}  # by field, the commonest first
        self._lexicon, self._uses = lexicon, Counter[str]()
        self._by_stem: dict[str, list[Value]] = {}
        for prefix in (*map(label, _FIELDS), "."):
            for term, count in lexicon.starting("labels", prefix, _MOST):
                field, _, text = term.partition("\x1f")
                self._uses[field] += count
                self.texts.setdefault(field, []).append(text)
                for value in _values(field, text):
                    for stem in {*value.part}:
                        self._by_stem.setdefault(stem, []).append(value)

    def containing(self, words: Stems) -> list[Value]:
        """Without those that deny it, like "Not draining", "Faux leather" and "Latex-free"."""
        candidates = min((self._by_stem.get(stem, ()) for stem in words), key=len, default=())
        return [one for one in candidates if _affirms(one.part, words)]

    def containing_any(self, forms: Sequence[Stems]) -> list[Value]:
        return [one for form in forms for one in self.containing(form)]

    def is_list(self, field: str) -> bool:
        """Whether a product tends to have several values, so that they need not be all that is true of it."""
        return self._uses[field] > 1.2 * self._lexicon.frequency("labels", label("has", field[1:]))

    def exactly(self, field: str, words: Stems) -> list[str]:
        """The labels of a field that are these words and no more."""
        found = self._by_stem.get(words[0], ()) if words else ()
        return [one.label for one in found if one.field == field and stems_of(one.text) == words]


def _values(field: str, text: str) -> Iterator[Value]:
    parts = [*filter(None, map(stems_of, [text] if field == "brand" else _PARTS.split(text)))]
    for part in parts:
        yield Value(field, text, part, [one for one in parts[:6] if one != part])


def _affirms(part: Stems, words: Stems) -> bool:
    if (at := place_in(part, words)) is None:
        return False
    before, after = part[:at], part[at + len(words) :]
    is_altered = bool(before) and before[-1] in stemmed("altering")
    return not (is_altered or after[:1] == ("free",) or not NEGATORS.isdisjoint((*before, *after)))


@dataclass(frozen=True)
class Shelf:
    """The products that words are read against: the whole shop, or one sort of thing in it."""

    scope: Scope
    policy: Policy
    within: "Shelf | None" = None

    @property
    def whole(self) -> "Shelf":
        return self.within or self

    @property
    def lexicon(self) -> Lexicon:
        return self.scope.lexicon

    @property
    def glossary(self) -> Glossary:
        return self.lexicon.kept("glossary", lambda: Glossary(self.lexicon))

    @cached_property
    def columns(self) -> Mapping[str, Sequence[SpecColumn]]:
        """By attribute."""
        found: dict[str, list[SpecColumn]] = {}
        for column in self.scope.columns[0]:
            found.setdefault(column.attribute, []).append(column)
        return found

    def narrowed(self, node: Node) -> "Shelf":
        return Shelf(replace(self.scope, matches=Every([self.scope.matches, node])), self.policy, self.whole)

    def has(self, node: Node) -> bool:
        return self.lexicon.has(Every([self.scope.matches, node]))

    def stating(self, attribute: str) -> Node:
        columns = self.columns.get(attribute, ())
        keys = dict.fromkeys(figure_key(attribute, one.unit) for one in columns if not one.is_worded)
        worded = [Among("labels", [label("has", attribute)])] * any(one.is_worded for one in columns)
        return Either([*worded, *map(Between, keys)])

    def states(self, attribute: str) -> bool:
        known = self.stating(attribute)
        return attribute in self.columns and (not self.lexicon.lacks(known) or self.has(known))

    def mostly_has(self, known: Node) -> bool:
        """Of the variants, and of the products too: one with many variants does not speak for the others."""
        lexicon, matches = self.lexicon, self.scope.matches
        if not (lexicon.lacks(known) and lexicon.has(Every([matches], without=[known]))):
            return True
        return all(
            2 * count(Every([matches, known])) >= count(matches)
            for count in (lexicon.variants, lexicon.products)
        )

    def attributes_called(self, text: str) -> list[str]:
        """By any of their names, or by a word of one."""
        meaning, words = self.scope.vocabulary.meanings.get(name_key(text)), stems_of(text)
        named = [one for one in (meaning.options if meaning else ()) if one in self.columns]
        return named or [
            name
            for name, own in self._names.items()
            if words and any(place_in(one, words) is not None for one in own)
        ]

    @cached_property
    def _names(self) -> Mapping[str, set[Stems]]:
        return {
            name: {stems_of(name), *(stems_of(one.name) for one in columns)}
            for name, columns in self.columns.items()
        }

    def written(self, field: str, forms: Sequence[Stems]) -> Node | None:
        """The products whose text has one of these, and does not deny it. None if there can be none."""

        def occur(stems: Stems) -> bool:
            return all(self.lexicon.frequency(field, stem) for stem in stems)

        ways = []
        for form in filter(occur, forms):
            openings = (*NEGATORS, *stemmed("altering"), *stemmed("misfitting"))
            denials = [*((*word.split(), *form) for word in openings), (*form, "free")]
            ways.append(
                Every([Words(field, form)], without=[Words(field, one) for one in denials if occur(one)])
            )
        return Either(ways) if ways else None


def ways_among(values: Sequence[Value], shelf: Shelf) -> list[Way]:
    """One for each field in which a product on the shelf has any of them."""
    labels: dict[str, list[str]] = {}
    for one in (one for one in values if one.field != "leaf"):  # each is among the categories too
        labels.setdefault(one.field, []).append(one.label)
    ways = (Way(field, Among("labels", own)) for field, own in labels.items())
    return [way for way in ways if shelf.has(way.node)]
