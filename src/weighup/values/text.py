"""Text as people type it, brought to one form for matching and made safe for showing."""

import re
import unicodedata
from collections.abc import Iterable
from functools import lru_cache

from weighup import data

_BLANKS = frozenset(data.words("blank"))
HEDGES = frozenset(data.words("hedges"))
_LONGEST_BLANK = 2 * max(map(len, _BLANKS))

# Done before NFKC, which would turn 1½ into 11/2 and ″ into two feet marks.
_PLAIN = str.maketrans(
    dict.fromkeys("″”“„‟〃", '"')
    | dict.fromkeys("′’‘´`", "'")
    | dict.fromkeys("‐‑‒–—―−", "-")
    | dict.fromkeys("⋅∙•・", "·")
    | dict.fromkeys("\u200b\u200e\u200f\u2060\ufeff\ufe0f\u00adÂ™®", "")
    | {"，": ", ", "、": ", ", "⁄": "/", "٫": ".", "٬": ",", "ё": "е", "Ё": "Е"}
    | {sign: " " + unicodedata.normalize("NFKC", sign).replace("⁄", "/") for sign in "½⅓⅔¼¾⅕⅛⅜⅝⅞"}
)
_UNUSUAL = re.compile("[^ -~А-я]")
_WORD_BREAK = re.compile(r"(?<=[a-z])(?=[A-Z][a-z])|(?<=[a-z]{2})(?=[A-Z]{2})")
_WORD = re.compile(r"[^\W_]+")
_ACCENT = re.compile("(?<=[a-z])[\u0300-\u036f]")
_UNPRINTABLE = re.compile(
    "\x1b\\[[0-9;]*m|[\x00-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069\ufffe\uffff]"
)


class Exact(str):
    """Text made from a number that a workbook or JSON stored as a number.

    Its dot is a decimal point whatever the rest of the file does: 1.349 is never 1349.
    """

    __slots__ = ()


def plain(text: str) -> str:
    """One spelling of quotes, dashes, digits and spaces. A line break becomes a semicolon."""
    if "&" in text and ";" in text:
        from html import unescape

        # A reference with thousands of digits would overflow int().
        text = re.sub(r"&#?\w{1,8};", lambda found: unescape(found[0]), text)
    if not text.isascii() and _UNUSUAL.search(text):
        text = unicodedata.normalize("NFKC", text.translate(_PLAIN))
    if not text.isprintable() or "  " in text:
        text = " ".join(text.strip().replace("\n", "; ").split())
    return text.strip().replace("''", '"')


def fold(text: str) -> str:
    return plain(text).lower()


def is_blank(text: str) -> bool:
    """Empty, or one of the ways people write "unknown"."""
    return not text or (len(text) <= _LONGEST_BLANK and not text[0].isdigit() and fold(text) in _BLANKS)


def unjoin(name: str) -> str:
    """Puts the spaces back into "batteryLifeHours"."""
    return _WORD_BREAK.sub(" ", name)


def name_words(name: str) -> list[str]:
    """The words of a column's name, without case or accents.

    >>> name_words("ScreenResolution_px"), name_words("Écran")
    (['screen', 'resolution', 'px'], ['ecran'])
    """
    name = unjoin(name).casefold()
    if not name.isascii():
        name = unicodedata.normalize("NFC", _ACCENT.sub("", unicodedata.normalize("NFKD", name)))
    return _WORD.findall(name.replace("ё", "е"))


@lru_cache(maxsize=4096)
def name_key(name: str) -> str:
    """Equal for every spelling of one name: "Wi-Fi", "wifi" and "WI_FI"."""
    squeezed = name.replace(" ", "")
    is_plain = squeezed.isascii() and squeezed.isalnum()
    return squeezed.lower() if is_plain else "".join(name_words(name))


def snake_case(name: str) -> str:
    return "_".join(name_words(name))


def is_letter(char: str) -> bool:
    """A letter of a script that puts spaces between words, which Chinese does not."""
    return char.isalpha() and char < "\u2e80"


def any_phrase(phrases: Iterable[str]) -> re.Pattern[str]:
    """Finds any of these in folded text as whole words, the longest first."""
    letter = "[a-zà-ÿа-я]"
    by_length = sorted(set(phrases), key=lambda phrase: (-len(phrase), phrase))
    spaced = "|".join(re.escape(phrase) for phrase in by_length if phrase[0] < "\u2e80")
    unspaced = [re.escape(phrase) for phrase in by_length if phrase[0] >= "\u2e80"]
    return re.compile("|".join([*unspaced, f"(?<!{letter})(?:{spaced or '(?!)'})(?!{letter})"]))


def valid(text: str) -> str:
    """Without the lone surrogates of JSON escapes and a shell's stray bytes, which cannot be written."""
    return text if text.isascii() else re.sub("[\ud800-\udfff]", "\ufffd", text)


def printable(text: str) -> str:
    """One line, with nothing that a terminal would obey or that reorders its neighbours."""
    return " ".join(_UNPRINTABLE.sub(" ", text).split())


def shorten(text: str, length: int) -> str:
    text = " ".join(text[: 4 * length].split())
    return text if len(text) <= length else text[: length - 1].rstrip() + "…"
