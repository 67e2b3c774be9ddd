"""Which model a shopper means by "fits X", and what a product's own text says that it fits."""

import re
from collections.abc import Collection, Iterator

from weighup.products.query import Either, Every, Node, Words
from weighup.products.relations import is_code, model_words
from weighup.products.terms import Stems, stems
from weighup.rules.recommend.constraints import Way
from weighup.rules.recommend.glossary import Shelf, Value
from weighup.rules.recommend.words import listed, place_in, stemmed, stems_of

_SAYING_SO = (("for",), ("fit",), stems("compatible with"))


def model_text(text: str) -> str:
    """Without "my", "the" and "model". An "S" or an "A" at the end may be part of the name."""
    words = text.strip(" .").split()
    small = listed("filler") | listed("owning")
    kept = [
        one
        for at, one in enumerate(words)
        if one not in small or (at and (len(one) == 1 or one in listed("editions")))
    ]
    return " ".join(kept or words)


def meant_by(text: str, names: Collection[str]) -> list[str]:
    """Of the names that have all its words, those of the one model that it can only be. Else none."""
    words = {*model_words(text)}
    extra = {name: {*model_words(name)} - words for name in names}
    fewest = min(extra.values(), key=len, default=set())
    # An iPhone 12 is not taken for the 12 Pro, even if the shop knows no other.
    if fewest & stemmed("editions") or not all(fewest <= one for one in extra.values()):
        return []
    if any(map(is_code, fewest)) and any(one != fewest for one in extra.values()):  # an X2, or an X2 Pro?
        return []
    return [name for name, own in extra.items() if own == fewest]


def is_accessory(name: str, text: str) -> bool:
    """An "iPhone 12 Case" is not what "iPhone 12" means."""
    return bool(({*model_words(name)} - {*model_words(text)}) & stemmed("accessories"))


def stated_fits(text: str, shelf: Shelf) -> Iterator[Way]:
    """A column such as "compatible with", or a name that says "for" it."""
    words = stems_of(text)
    if not words:
        return
    yield from (Way(one.field, one.node) for one, is_denied in _listing(words, shelf) if not is_denied)
    if all(shelf.lexicon.frequency("name", stem) for stem in words):
        after_for = Every([Words("name", words)], without=[Words("thing", words), *_other_editions(words)])
        yield from (Way("name", Every([Words("name", (*one, *words)), after_for])) for one in _SAYING_SO)


def stated_misfits(text: str, shelf: Shelf) -> Iterator[Node]:
    """The same denied: a column such as "not compatible with", "all except X", or a name's "not for X"."""
    words = stems_of(text)
    if not words:
        return
    yield from (one.node for one, is_denied in _listing(words, shelf) if is_denied)
    if all(shelf.lexicon.frequency("name", stem) for stem in words):
        denials = [Words("name", (*stems(one), *words)) for one in sorted(listed("misfitting"))]
        yield Every([Either(denials)], without=_other_editions(words))


def _other_editions(words: Stems) -> list[Node]:
    return [Words("name", (*words, edition)) for edition in sorted(stemmed("editions"))]


def is_model_code(word: str) -> bool:
    return re.fullmatch(r"(?i)[a-z]{1,4}-?\d+[a-z\d-]*", word) is not None and len(word) > 2


def is_size(word: str) -> bool:
    """Like the "700c" of a wheel."""
    return re.fullmatch(r"\d{1,4}[a-z]{1,2}", word) is not None


def _listing(words: Stems, shelf: Shelf) -> Iterator[tuple[Value, bool]]:
    """The values of columns about fit that name the model, and whether each denies the fit."""
    for value in shelf.glossary.containing(words):
        name = stems_of(value.field)
        is_fit = any(place_in(name, stems_of(one)) is not None for one in listed("fitting"))
        if value.field[0] == "." and is_fit and _is_this_model(value.part, words):
            said = stems_of(value.text)
            yield value, not stemmed("denying").isdisjoint((*name, *said[: place_in(said, words)]))


def _is_this_model(value: Stems, words: Stems) -> bool:
    after = value[(place_in(value, words) or 0) + len(words) :]
    return not after or not (after[0] in stemmed("editions") or after[0][0].isdigit() or len(after[0]) < 3)
