"""A search term as a query. Nothing in it is syntax: all that is not a letter or a digit only parts words."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import pairwise
from typing import NamedTuple

from weighup import data
from weighup.products import terms
from weighup.products.documents import exact_keys, label, last_noun
from weighup.products.query import Among, Either, Every, Lexicon, Node, Words, Worth
from weighup.rules.search.spelling import commoner, corrected

_WEIGHTS = {"name": 1.5, "brand": 1.5, "category": 1.5, "specs": 1.0, "description": 0.25}
_OTHER_FIELDS = 0.1  # the share of its score that a word keeps from all fields but its best
_SYNONYM, _LIKE_SPELT = 0.8, 0.5
_IN_THING = _IN_ORDER = 0.7
# These are points, beside the 5 to 10 that a word scores.
_ALL_IN_NAME, _IS_THE_THING, _EACH_WORD, _IN_STOCK = 4, 15, 15, 0.5
_MOST_WORDS = 32
# Far above what words can score, so that an identifier comes first.
_AS_WRITTEN, _AS_GOOD = 20_000, 10_000


@dataclass(frozen=True, slots=True)
class Wording:
    every: Node  # the products that have every word, or the term as an identifier
    some: Node | None
    corrections: Sequence[tuple[str, str]]
    unknown: Sequence[str]  # the words that no product has


class _Word(NamedTuple):
    text: str
    stems: tuple[str, ...]
    ways: list[Node]  # any one of which finds it


def understand(term: str, lexicon: Lexicon) -> Wording:
    typed = [*dict.fromkeys(_pieces(term))][:_MOST_WORDS]
    small = {*data.items(data.load("search")["small_words"])}
    wanted = [one for one in typed if one not in small] or typed
    words = [word for text in wanted for word in _words(text, lexicon)]
    for first, second in pairwise(words):
        if (joined := first.text + second.text).isalpha():  # "head phones"
            ways = _in_fields((terms.stem(joined),), lexicon)
            first.ways.extend(ways)
            second.ways.extend(ways)
    exact = [
        Worth(Among("exact", [key]), _AS_GOOD if key.startswith("~") else _AS_WRITTEN)
        for key in sorted(exact_keys(term.strip()))
        if key != "~" and lexicon.frequency("exact", key)
    ]
    corrections = []
    for place, word in enumerate(words):
        if not (word.ways or exact) and word.text.isalpha() and (meant := corrected(word.text, lexicon)):
            words[place] = _words(meant, lexicon)[0]
            corrections.append((word.text, meant))

    found = [Either(word.ways, _OTHER_FIELDS) for word in words if word.ways]
    bonuses = [*_bonuses(words)]
    every = Every(found, bonuses) if found and len(found) == len(words) else None
    counted = [Every([one], [Worth(one, _EACH_WORD)]) for one in found]
    return Wording(
        Either([*exact, *filter(None, [every])]),
        Every([Either(counted)], bonuses) if found and words[1:] else None,
        corrections,
        [word.text for word in words if not word.ways and not terms.is_unspaced(word.text[0])],
    )


def _pieces(term: str) -> Iterator[str]:
    """Words, and model codes, which hold together across their hyphens."""
    for chunk in terms.chunks(terms.bare(term[:2000])):
        runs = terms.runs(chunk)
        yield from runs if all(map(str.isalpha, runs)) and not terms.is_unspaced(chunk[0]) else [chunk]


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
    ways += [way for other in _synonyms().get(stems, ()) for way in _in_fields(other, lexicon, _SYNONYM)]
    if text.isalpha():
        if ways and (usual := commoner(text, lexicon)):
            ways += _in_fields((terms.stem(usual),), lexicon, _LIKE_SPELT)
        # "tshirt"
        halves = ((terms.stem(text[:at]), terms.stem(text[at:])) for at in range(1, len(text) - 1))
        ways += [Words("name", two, _WEIGHTS["name"] / 2) for two in halves if _all_in("name", two, lexicon)]
    elif runs[1:] or (len(text) > 3 and not ways):
        ways += _as_code("".join(runs), lexicon)
    return [_Word(text, stems, ways)]


@cache
def _synonyms() -> dict[tuple[str, ...], list[tuple[str, ...]]]:
    found: dict[tuple[str, ...], list[tuple[str, ...]]] = {}
    for line in data.load("search")["synonyms"].splitlines():
        names = dict.fromkeys(tuple(terms.terms(name).split()) for name in data.items(line))
        for name in names:
            if not name[0].isdigit():  # "three" may be written 3, but a size 3 is never "three"
                found.setdefault(name, []).extend(other for other in names if other != name)
    return found


def _all_in(field: str, stems: Sequence[str], lexicon: Lexicon) -> bool:
    return all(lexicon.frequency(field, stem) for stem in stems)


def _in_fields(stems: Sequence[str], lexicon: Lexicon, share: float = 1) -> list[Node]:
    return [
        Words(field, stems, weight * share)
        for field, weight in _WEIGHTS.items()
        if stems and _all_in(field, stems, lexicon)
    ]


def _as_code(code: str, lexicon: Lexicon) -> list[Node]:
    """Never by likeness: the K2851 is another printer than the K2850."""
    longer = [term for term, _ in lexicon.starting("codes", code, 1000)] if len(code) > 2 else []
    whole = [Worth(Among("codes", [code]), 4)] if lexicon.frequency("codes", code) else []
    return [*whole, *([Worth(Among("codes", longer), 2)] if longer else [])]


def _bonuses(words: Sequence[_Word]) -> Iterator[Node]:
    """For a name that has all the words, in order, and is that thing rather than something for it."""
    stems = [word.stems for word in words if word.stems]
    yield Worth(Among("labels", [label("stock", "in_stock")]), _IN_STOCK)  # among near equals
    yield from (Words("thing", one, _IN_THING) for one in stems)
    yield from (Words("name", first + second, _IN_ORDER) for first, second in pairwise(stems))
    if stems[1:]:
        yield Worth(Every([Words("name", one) for one in stems]), _ALL_IN_NAME)
    if noun := last_noun([stem for one in stems for stem in one]):
        yield Worth(Among("noun", [noun, *(one[-1] for one in _synonyms().get((noun,), ()))]), _IS_THE_THING)
