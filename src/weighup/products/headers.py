"""What a column's name says: the attribute or field, and the unit or currency of its bare numbers."""

import re
from dataclasses import dataclass
from enum import IntEnum

from weighup import data
from weighup.products.attributes import Meaning, Vocabulary
from weighup.values.prices import read_prices
from weighup.values.text import fold, name_key, name_words, plain, unjoin
from weighup.values.units import Unit, is_spelling, unit_named

_FILLERS = frozenset(map(name_key, data.words("fillers")))
_PREFIXES = data.words("filler_prefixes")
_ASIDE = re.compile(r"[(\[【]([^()\[\]【】]*)[)\]】]")
_TAIL = re.compile(r"(?:,| in | en |/)([^,]{1,16})$|[ _-]([^ _-]{1,12})$|(?<=[a-z])([A-Z]{2,3}|[$€£¥₽])$")
_SCALE = re.compile(r"(?:/|out of|von|sur|из|[01] ?-|[01] to|满分) ?(\d{1,3})\b")
# As the last word of a name these are more often words than units: "HDMI in", "Type A".
_UNLIKELY_UNITS = frozenset(
    {"in", "an", "to", "go", "s", "t", "d", "po", "с", "в", "pa", "min", "tag", "year", "day"}
)
_LONGEST = 200


class Match(IntEnum):
    """How closely a name matched, the closest first."""

    MAPPED = -1  # the user said so
    EXACT = 0
    QUALIFIED = 1  # once a bracketed remark was left out: "Battery life (video)"
    PARTIAL = 2  # a known name is only part of it: "Cable length"
    NONE = 3


@dataclass(frozen=True, slots=True)
class Header:
    text: str
    match: Match = Match.NONE
    meaning: Meaning | None = None
    field: str | None = None
    place: int = 0  # among the names for its field, the most telling first
    stem: str | None = None  # the name without its unit, where that is no known name
    unit: str | None = None  # as spelt, since "m" depends on the attribute
    money: str | None = None  # what to read after a bare price: "EUR", "万元"
    scale: int | None = None

    def unit_for(self, dimension: str | None) -> Unit | None:
        return unit_named(self.unit, dimension) if self.unit else None


def read_header(text: str, vocabulary: Vocabulary) -> Header:
    name = plain(text[:_LONGEST])
    key = name_key(name)
    if key in vocabulary.fields:
        return Header(text, Match.EXACT, None, *vocabulary.fields[key])
    if key in vocabulary.meanings and name.isalpha() and unjoin(name) == name:
        return Header(text, Match.EXACT, vocabulary.meanings[key], unit=key if is_spelling(key) else None)

    scale = _SCALE.search(name.lower()) if any(map(str.isdigit, name)) else None
    out_of = int(scale[1]) or None if scale else None
    unit, money, name, remarks = _split_off_measure(
        name.lower().replace(scale[0], "") if scale else name, vocabulary
    )
    words = name_words(name)
    meaning = vocabulary.meanings.get(key) or _meaning(name_words(f"{name} {remarks}"), vocabulary)
    match = Match.EXACT
    if meaning is None and remarks:
        meaning, match = _meaning(words, vocabulary), Match.QUALIFIED
    if meaning and unit and not _fits(unit, meaning, vocabulary):
        meaning = None  # "Price/kg" is no price, and "Storage (MB/s)" no capacity
    if meaning is None:
        if not unit and (role := _field(words, vocabulary)):
            return Header(text, Match.QUALIFIED, None, *role)
        meaning = _parts(words, vocabulary)
        match = Match.PARTIAL if meaning else Match.NONE
    has_stem = unit and not remarks and words and "".join(words) not in vocabulary.meanings
    stem = name.strip(" ,") if has_stem else None
    return Header(text, match, meaning, stem=stem, unit=unit, money=money, scale=out_of)


def _split_off_measure(name: str, vocabulary: Vocabulary) -> tuple[str | None, str | None, str, str]:
    """The unit, the currency, the name without them, and any other bracketed remarks."""
    unit = money = None
    remarks = []
    for aside in _ASIDE.findall(name):
        word = re.sub(r"^(?:in|en|в) ", "", aside.strip())
        if _is_unit(word):
            unit = _spelling(word)
        elif _is_money(word):
            money = word
        else:
            remarks.append(aside)
    name = _ASIDE.sub(" ", name).strip(" :")
    name = name if re.search("[ _]", name) else unjoin(name)
    start = 0
    while not (unit or money) and (tail := _TAIL.search(name, start)):
        word, rest = tail[tail.lastindex or 0].strip(), name[: tail.start()]
        is_known = _meaning(name_words(rest), vocabulary) is not None
        if _is_unit(word) and (is_known or tail[1] or (len(word) > 1 and fold(word) not in _UNLIKELY_UNITS)):
            unit, name = _spelling(word), rest
        elif _is_money(word) or (is_known and _is_money(word.upper())):
            money, name = word if _is_money(word) else word.upper(), rest
        start = tail.start() + 1
    return unit, money, name, " ".join(remarks)


def _spelling(word: str) -> str:
    return fold(word).rstrip(".")


def _is_unit(word: str) -> bool:
    return is_spelling(_spelling(word))


def _is_money(word: str) -> bool:
    if len(word) > 12 or any(map(str.isdigit, word)):
        return False
    return any(price.currency or price.sign or price.amount != 1 for price in read_prices(f"1 {word}"))


def _keys(words: list[str]) -> list[str]:
    """The name as it is, then without its fillers."""
    bare = "".join(word for word in words if word not in _FILLERS)
    return ["".join(words), bare, *(bare.removeprefix(one) for one in _PREFIXES if bare.startswith(one))]


def _meaning(words: list[str], vocabulary: Vocabulary) -> Meaning | None:
    return next((vocabulary.meanings[key] for key in _keys(words) if key in vocabulary.meanings), None)


def _fits(unit: str, meaning: Meaning, vocabulary: Vocabulary) -> bool:
    names = [name for option in meaning.options for name in (option, *vocabulary.attributes[option].also)]
    for attribute in (vocabulary.attributes[name] for name in names):
        wanted = attribute.unit.dimension if attribute.unit else None
        found = unit_named(unit, wanted)
        if attribute.kind == "unknown" or (attribute.kind == "rating" and unit == "%"):
            return True
        if found and found.dimension == wanted:
            return True
    return False


def _field(words: list[str], vocabulary: Vocabulary) -> tuple[str, int] | None:
    for key in _keys(words):
        if role := vocabulary.fields.get(key):
            return role[0], role[1] + 100
    if words and (words[-1] == "id" or (words[-1].endswith("id") and not words[-1][:-2].isascii())):
        return "id", 200
    return ("ignore", 0) if {"url", "image", "link", "description"} & set(words) else None


def _parts(words: list[str], vocabulary: Vocabulary) -> Meaning | None:
    """Every attribute named within, the last first: a "Battery weight" is a weight."""
    if len(words) == 1 and words[0][0] >= "\u2e80":  # Chinese has no spaces
        words = list(words[0])
    words = words[:12]
    found = [
        vocabulary.meanings[key]
        for end in range(len(words), 0, -1)
        for start in range(max(0, end - 4), end)
        if len(key := "".join(words[start:end])) > 1 and key in vocabulary.meanings
    ]
    if not found and words:  # German joins its nouns: "Kabellänge"
        last = words[-1]
        tails = (last[start:] for start in range(3, len(last) - 4))
        found = [m for tail in tails if (m := vocabulary.meanings.get(tail)) and m.decimal_comma]
    options = dict.fromkeys(option for meaning in found for option in meaning.options)
    return Meaning(tuple(options), vague=True, decimal_comma=found[0].decimal_comma) if found else None
