"""A search term as a query. Nothing in it is syntax: all that is not a letter or a digit only parts words."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

from weighup import data
from weighup.products import terms
from weighup.products.documents import exact_keys, figure_key, label, last_noun, rung
from weighup.products.query import (
    Among,
    AtLeast,
    Between,
    Either,
    Every,
    Holding,
    Lexicon,
    Node,
    Words,
    Worth,
)
from weighup.products.spelling import commoner, corrected
from weighup.values.numbers import settle
from weighup.values.units import UNITS, is_spelling

_WEIGHTS = {"name": 1.5, "brand": 1.5, "category": 1.5, "specs": 1.0, "description": 0.25}
_OTHER_FIELDS = 0.1  # the share of its score that a word keeps from all fields but its best
_SYNONYM, _LIKE_SPELT = 0.8, 0.5
_IN_THING = _IN_ORDER = 0.7
# These are points, beside the 5 to 10 that a word scores.
_IS_THE_THING = _IS_THE_BRAND = 15
_EACH_WORD, _ALL_IN_NAME, _IN_STOCK = 20, 4, 0.5
_MOST_WORDS = 32
# Far above what words can score, so that an identifier comes first.
_AS_WRITTEN, _AS_GOOD = 20_000, 10_000


@dataclass(frozen=True, slots=True)
class Wording:
    every: Node  # the products that have every word, or the term as an identifier
    some: Node | None
    tiers: Sequence[Node]  # of `some`: the products with all but one word, all but two, and so on
    corrections: Sequence[tuple[str, str]]
    unknown: Sequence[str]  # the words that no product has


class _Word(NamedTuple):
    text: str
    stems: tuple[str, ...]
    ways: list[Node]  # any one of which finds it


def understand(term: str, lexicon: Lexicon) -> Wording:
    words = _wanted(term, lexicon)
    exact = [
        Worth(Among("exact", [key]), _AS_GOOD if key.startswith("~") else _AS_WRITTEN)
        for key in sorted(exact_keys(term.strip()))
        if key != "~" and lexicon.frequency("exact", key)
    ]
    meant = words if exact else [_as_meant(word, lexicon) for word in words]
    corrections = [
        (one.text, other.text) for one, other in zip(words, meant, strict=True) if one is not other
    ]
    words = meant
    found = [Either(word.ways, _OTHER_FIELDS) for word in words if word.ways]
    bonuses = [*_bonuses(words)]
    every = Every(found, bonuses) if found and len(found) == len(words) else None
    counted = [Every([one], [Worth(one, _EACH_WORD)]) for one in found]
    # Where words must be given up, the brand is the last to go.
    brands = [Worth(Words("brand", word.stems), _IS_THE_BRAND) for word in words if word.stems]
    return Wording(
        Either([*exact, *filter(None, [every])]),
        Every([Either(counted)], [*bonuses, *brands]) if found and words[1:] else None,
        [Worth(AtLeast(found, count)) for count in range(min(len(found), len(words) - 1), 1, -1)],
        corrections,
        [word.text for word in words if not word.ways and not terms.is_unspaced(word.text[0])],
    )


def thing_named(term: str) -> set[str]:
    """The stems of the word that says what is asked for, and of its synonyms."""
    noun = last_noun(terms.terms(term[:2000]).split())
    return {noun, *(one[-1] for one in terms.synonyms().get((noun,), ()))} - {""}


def _wanted(term: str, lexicon: Lexicon) -> list[_Word]:
    typed = [*dict.fromkeys(_pieces(term))][:_MOST_WORDS]
    small = {*data.items(data.load("search")["small_words"])}
    # The "a" of "vitamin a" is no small word.
    wanted = [one for one in typed if one not in small or (one is typed[-1] and len(one) == 1)] or typed
    words = [word for text in _with_units(wanted, lexicon) for word in _words(text, lexicon)]
    for first, second in pairwise(words):
        if first.text[0].isdigit() and second.text.isalpha():
            second.ways.extend(filter(lexicon.has, _as_spec(second.text, first.text)))
        if (joined := first.text + second.text).isalpha():  # "head phones"
            ways = _in_fields((terms.stem(joined),), lexicon)
            first.ways.extend(ways)
            second.ways.extend(ways)
    return words


def _as_meant(word: _Word, lexicon: Lexicon) -> _Word:
    """For a word that no product has: what it is a slip for, or what ends in it, like "Lederjacke"."""
    if word.ways or not word.text.isalpha():
        return word
    if meant := corrected(word.text, lexicon):
        return _words(meant, lexicon)[0]
    compounds = Holding("name", word.stems[0], at_end=True)
    return (
        _Word(f"…{word.text}", word.stems, [compounds])
        if len(word.text) > 4 and lexicon.has(compounds)
        else word
    )


def _pieces(term: str) -> Iterator[str]:
    """Words, and model codes, which hold together across their hyphens."""
    for chunk in terms.chunks(terms.bare(terms.ELISION.sub("", term[:2000]))):
        runs = terms.runs(chunk)
        yield from runs if all(map(str.isalpha, runs)) and not terms.is_unspaced(chunk[0]) else [chunk]


def _with_units(pieces: Sequence[str], lexicon: Lexicon) -> list[str]:
    """ "16 gb" is one thing, and not any 16 beside any gigabytes."""
    joined: list[str] = []
    for piece in pieces:
        is_unit = joined and joined[-1][-1].isdigit() and joined[-1][0].isdigit() and is_spelling(piece)
        if is_unit and any(map(lexicon.has, _in_fields(terms.terms(joined[-1] + piece).split(), lexicon))):
            joined[-1] += piece
        else:
            joined.append(piece)
    return joined


def _words(text: str, lexicon: Lexicon) -> list[_Word]:
    runs = terms.runs(text)[:_MOST_WORDS]
    if runs[1:] and terms.is_unspaced(runs[0]):
        # Nothing says where the words end, so each character must be found beside one of its neighbours.
        pairs = [_in_fields(pair, lexicon) for pair in pairwise(runs)]
        return [
            _Word(run, (run,), [way for ways in pairs[max(0, at - 1) : at + 1] for way in ways])
            for at, run in enumerate(runs)
        ]
    stems = tuple(map(terms.stem, runs))
    ways = _in_fields(stems, lexicon)
    ways += [way for other in terms.synonyms().get(stems, ()) for way in _in_fields(other, lexicon, _SYNONYM)]
    if text.isalpha():
        if ways and (usual := commoner(text, lexicon)):
            ways += _in_fields((terms.stem(usual),), lexicon, _LIKE_SPELT)
        # "tshirt", "usbc"
        halves = ((terms.stem(text[:at]), terms.stem(text[at:])) for at in range(1, len(text)))
        split = (Words("name", two, _WEIGHTS["name"] / 2) for two in halves if _all_in("name", two, lexicon))
        ways += filter(lexicon.has, split)
    elif runs[1:] or (len(text) > 3 and not ways):
        ways = [*filter(lexicon.has, ways)]
        ways += _as_code("".join(runs), lexicon, shortest=3 if ways else 2)
    elif len(text) == 2 and text.isdecimal():  # a 13.3-inch screen is called a 13
        low, high = (rung(settle(inches * UNITS["in"].size)) for inches in (int(text), int(text) + 1))
        ways += filter(lexicon.has, [Worth(Between(figure_key("screen_size", "mm"), low, high - 1), 2)])
    return [_Word(text, stems, ways)]


def _all_in(field: str, stems: Sequence[str], lexicon: Lexicon) -> bool:
    return all(lexicon.frequency(field, stem) for stem in stems)


def _in_fields(stems: Sequence[str], lexicon: Lexicon, share: float = 1) -> list[Node]:
    return [
        Words(field, stems, weight * share)
        for field, weight in _WEIGHTS.items()
        if stems and _all_in(field, stems, lexicon)
    ]


def _as_spec(name: str, text: str) -> list[Node]:
    """In "16 GB RAM" the product has only the figure. The last word is the name of its column."""
    from weighup.products.attributes import built_in
    from weighup.products.specs import parse_spec

    attribute = built_in().named(name)
    spec = parse_spec(name, text) if attribute and attribute.kind == "measure" else None
    if attribute is None or spec is None or isinstance(spec.value, tuple):
        return []
    return [
        Worth(
            Between(figure_key(attribute.name, spec.unit), rung(spec.value), rung(spec.value)), _IS_THE_THING
        )
    ]


def _as_code(code: str, lexicon: Lexicon, shortest: int) -> list[Node]:
    """Never by likeness: the K2851 is another printer than the K2850."""
    longer = [term for term, _ in lexicon.starting("codes", code, 1000)] if len(code) >= shortest else []
    whole = [Worth(Among("codes", [code]), 4)] if lexicon.frequency("codes", code) else []
    return [*whole, *([Worth(Among("codes", longer), 2)] if longer else [])]


def _bonuses(words: Sequence[_Word]) -> Iterator[Node]:
    """For a name that has all the words, in order, and is that thing rather than something for it."""
    stems = [word.stems for word in words if word.stems]
    yield Worth(Among("labels", [label("stock", "in_stock")]), _IN_STOCK)  # among near equals
    yield from (Words("thing", one, _IN_THING) for one in stems)
    for field in ("name", "specs"):
        yield from (Words(field, first + second, _IN_ORDER) for first, second in pairwise(stems))
    if stems[1:]:
        yield Worth(Every([Words("name", one) for one in stems]), _ALL_IN_NAME)
    if noun := last_noun([stem for one in stems for stem in one]):
        yield Worth(
            Among("noun", [noun, *(one[-1] for one in terms.synonyms().get((noun,), ()))]), _IS_THE_THING
        )
