"""Reads one spec: `parse_spec`, and a reader for each kind of attribute.

A reader returns None rather than guess, since a value misread is worse than one left as text.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cache, lru_cache

from weighup import data
from weighup.products.attributes import Attribute, Vocabulary, built_in
from weighup.products.headers import Header, Match, read_header
from weighup.products.measures import Reading, is_bare, read_bare, read_box, read_measure
from weighup.values.numbers import DecimalMark, settle, ungroup, without_exponents
from weighup.values.quantities import scan
from weighup.values.text import Exact, any_phrase, fold, is_blank, snake_case
from weighup.values.units import UNITS, base_unit

_LONGEST = 600  # anything longer is prose
_SIDE = r"([1-9](?:[.,]\d{3}|\d{1,4})|(?<![^x×х* ] )[1-9] \d{3})"
_PIXELS = re.compile(
    rf"(?<![\d.,]){_SIDE} ?(?:px|p)? ?[x×х*] ?{_SIDE}(?![.,]?\d| ?(?:[x×х*] ?\d|mm|cm|мм|см|in\b|\"))"
)
_SCORE = r"(?<![\d.,-])(\d{1,3}(?:[.,]\d{1,9})?)"
_OUT_OF = re.compile(
    rf"{_SCORE} ?(?:stars? |points )?(?:/|out of|of|von|sur|из) ?(\d{{1,3}})(?:[.,]0)?(?![\d/]|[.,]\d)"
)
_PERCENT = re.compile(rf"{_SCORE} ?%")
_STARS = re.compile(rf"{_SCORE}[ -]?(?:stars?|sterne?|étoiles?|звезд|星|★|⭐)")
_COUNT = re.compile(
    r"[(x×]? ?(\d[\d.,' ]*?)(?: ?(k|тыс\.?|万))?\+?(?:\)|(?: ?[x×] .*| ?[^\d.,:%x×/-][^\d]*))?"
)


@dataclass(frozen=True, slots=True)
class Spec:
    """A value in its attribute's base unit. Dimensions are a tuple, in the order written."""

    value: float | tuple[float, ...]
    unit: str | None
    raw: str


def parse_spec(name: str, text: str) -> Spec | None:
    """The value of the spec called `name`, or None if `text` does not clearly give one.

    >>> parse_spec("Item Weight", "2 lb 11 oz")
    Spec(value=1219.0285, unit='g', raw='2 lb 11 oz')
    >>> parse_spec("Weight", "5 gb") is None
    True
    """
    header, options = _understand(name)
    for attribute in options or infer(header, text):
        reading = read_cell(attribute, header, text)
        if reading and reading.doubtful and header.meaning and header.meaning.decimal_comma:
            reading = read_cell(attribute, header, text, mark=",")
        # With no column to go by, the only unit assumed is that 4.5 is a rating out of five.
        if reading and (
            reading.written or not attribute.unit or (attribute.name == "rating" and reading.value <= 5)
        ):
            return Spec(
                reading.sides or reading.value, attribute.unit.symbol if attribute.unit else None, text
            )
    return None


@lru_cache(maxsize=4096)
def _understand(name: str) -> tuple[Header, tuple[Attribute, ...]]:
    vocabulary = built_in()
    header = read_header(name, vocabulary)
    options = options_for(header, vocabulary)
    held = [vocabulary.attributes[name] for one in options if one.kind == "text" for name in one.holds]
    if header.meaning and header.meaning.beside:
        options.append(vocabulary.attributes["dimensions"])
    return header, tuple(attribute for attribute in options + held if attribute.kind not in ("text", "price"))


def options_for(header: Header, vocabulary: Vocabulary) -> list[Attribute]:
    """The attributes that a column with this name may hold, the likeliest first."""
    known = vocabulary.attributes
    names = (
        [name for option in header.meaning.options for name in (option, *known[option].also)]
        if header.meaning
        else []
    )
    options = [known[name] for name in dict.fromkeys(names)]
    if header.match is not Match.PARTIAL:
        return options
    # "Weight capacity" is measured like a weight, but more of it need not be worse.
    borrowed = [one for one in options if one.kind in ("measure", "box", "resolution", "price")]
    return [replace(own_attribute(header), kind=one.kind, unit=one.unit, adds=one.adds) for one in borrowed]


def own_attribute(header: Header) -> Attribute:
    return Attribute(snake_case(header.text[:200]) or "column", header.text.strip(" :"), priority="low")


def infer(header: Header, text: str) -> Iterator[Attribute]:
    """What a cell may be, going by itself alone. It must be that value and no more."""
    if len(text) > _LONGEST or not (folded := fold(text)):
        return
    unknown = own_attribute(header)
    folded = without_exponents(folded)
    found = scan(folded, None, default=header.unit_for(None) if is_bare(folded) else None)
    if not found:
        yield replace(unknown, kind="flag")
    elif found[0].unit is None:
        if len(found) == 1 and not found[0].sides and not re.match(r"0\d", folded):
            yield replace(unknown, kind="number")
    elif _is_one_quantity(text, folded[: found[0].start], folded[found[0].end :]):
        unit = base_unit(found[0].unit.dimension)
        # Hertz and milliseconds would vanish as fractions of GHz and hours.
        unit = found[0].unit if found[0].unit.size < 1e-5 * unit.size else unit
        yield replace(unknown, kind="box" if found[0].sides else "measure", unit=unit)


def _is_one_quantity(text: str, before: str, after: str) -> bool:
    # With no attribute to say so, "3 In" is as likely a count of inputs, and "4G" a network.
    if re.fullmatch(r"\d ?(?:In|G)", text.strip()):
        return False
    rest = before + re.sub(r"\(.*", "", after).rstrip(". ")
    return is_bare(rest) and not any(map(str.isdigit, rest))


def read_cell(
    attribute: Attribute,
    header: Header,
    text: str,
    mark: DecimalMark | None = None,
    labelled_only: bool = False,
) -> Reading | None:
    """`labelled_only` is for a spec that shares its cell with another of the same dimension."""
    if len(text) > _LONGEST or not (folded := fold(text)):
        return None
    if isinstance(text, Exact):
        mark = "."
    folded, unit = without_exponents(folded), None
    if header.unit and attribute.unit:
        unit = header.unit_for(attribute.unit.dimension)
        if unit is None or unit.dimension != attribute.unit.dimension:
            # Under "Battery (Wh)" a bare number is no figure in mAh.
            is_anothers = attribute.kind in ("measure", "box") and is_bare(folded)
            folded, unit = f"{folded} {header.unit}" if is_anothers else folded, None
    match attribute.kind:
        case "measure":
            reading = read_measure(attribute, folded, unit, mark, labelled_only) or _phrase(attribute, folded)
        case "box":
            reading = read_box(attribute, folded, unit, mark)
        case "resolution":
            reading = _resolution(attribute, folded)
        case "rating":
            reading = _rating(attribute, folded, 100 if header.unit == "%" else header.scale, mark)
        case "count":
            reading = _count(attribute, folded)
        case "number":
            reading = read_bare(folded, scan(folded, None, mark))
        case "flag":
            reading = _flag(attribute, folded)
        case "ordered":
            reading = _level(attribute, folded)
        case _:
            reading = None
    return reading if reading and is_plausible(attribute, reading) else None


def is_plausible(attribute: Attribute, reading: Reading) -> bool:
    if reading.words:
        return True
    if attribute.range is None:
        return (
            reading.value >= 0
            or attribute.higher_is_better is None
            or attribute.unit is None
            or bool(reading.sides)
        )
    low, high = attribute.range
    if reading.written is None and attribute.unit:
        return reading.value > 0 or reading.value == low  # its unit, and so its size, is not known yet
    return low <= reading.value <= high


@lru_cache(maxsize=256)
def _phrases(attribute: Attribute) -> re.Pattern[str]:
    return any_phrase(attribute.words)


@cache
def _words(key: str) -> re.Pattern[str]:
    return any_phrase(data.words(key))


def _phrase(attribute: Attribute, text: str) -> Reading | None:
    """A value that is written as a word: "VGA", "quad-core", "no warranty"."""
    if not attribute.words or not (found := _phrases(attribute).search(text)):
        return None
    value = attribute.words[found[0]]
    if value == 0 and found[0] != text.strip(" ."):
        return None
    return Reading(value, attribute.unit, words=found[0])


def _resolution(attribute: Attribute, text: str) -> Reading | None:
    """The number of pixels."""
    if found := _PIXELS.search(text):
        across, down = (int(re.sub(r"\D", "", side)) for side in found.groups())
        if max(across, down) >= 64:
            return Reading(float(across * down), attribute.unit, words=f"{across}×{down}")
    # "HD" alone means 720 lines, but it also decorates "1080p HD". "FHD+" has no one size.
    names = sorted(_phrases(attribute).finditer(text), key=lambda name: name[0] == "hd")
    if names and not text.startswith("+", names[0].end()):
        return Reading(attribute.words[names[0][0]], attribute.unit, words=names[0][0])
    reading = read_measure(attribute, text, None, None, labelled_only=False)
    return reading if reading and reading.written and reading.written is not attribute.unit else None


def _rating(attribute: Attribute, text: str, scale: int | None, mark: DecimalMark | None) -> Reading | None:
    """Out of five, if the text or the header gives the scale; else as the bare number."""
    if found := _OUT_OF.search(text):
        scale = int(found[2])
    elif found := _PERCENT.match(text):
        scale = 100
    elif found := _STARS.search(text):
        scale = scale or 5
    elif re.fullmatch(r"[★⭐]+(?: 1/2)?☆*", text):
        stars = text.count("★") + text.count("⭐") + text.count("/") / 2
        return Reading(stars * 5 / max(5, stars + text.count("☆")), attribute.unit)
    if found:
        score = float(found[1].replace(",", "."))
    elif bare := read_bare(
        points := re.sub(r" ?(?:分|points|pts|punkte|балл\w*)$", "", text), scan(points, None, mark)
    ):
        score = bare.value
        if score == 0:
            return None  # what sheets hold for a product that nobody has rated
        if scale is None:
            return bare._replace(doubtful=bare.doubtful and score > 10)
    else:
        grade = re.sub(r" ?\(.*", "", text)
        return (
            Reading(attribute.words[grade], attribute.unit, words=grade) if grade in attribute.words else None
        )
    if not scale or score > scale:
        return None
    return Reading(settle(score * 5 / scale), UNITS.get(f"/{scale}", attribute.unit))


def _count(attribute: Attribute, text: str) -> Reading | None:
    if text in data.words("no"):
        return Reading(0.0)
    found = _COUNT.fullmatch(text)
    if found is None:
        return None if any(map(str.isdigit, text)) else _phrase(attribute, text)
    if len(re.findall(r"\d ?[x×] ", text)) > 1:
        return None  # "2 x USB-A, 1 x USB-C" is neither 2 nor 1
    number = ungroup(found[1].strip(), "." if found[2] else None)
    if number is None:
        return None
    value = settle(
        float(number) * (data.load("words")["multipliers"][found[2].rstrip(".")] if found[2] else 1)
    )
    is_measure = any(one.unit and one.unit.symbol != "in" for one in scan(text, None)[:1])
    return Reading(value) if value.is_integer() and not is_measure else None


def _flag(attribute: Attribute, text: str) -> Reading | None:
    def opens_with(key: str) -> bool:
        found = _words(key).match(text)
        # "No" alone or before a remark is an answer; "No OS" and "non-removable" are not.
        return found is not None and re.match(r"$| ?[,;:(.!/]| - ", text[found.end() :]) is not None

    if text in ("0", "0.0") or opens_with("no") or (attribute.no and re.search(attribute.no, text)):
        return Reading(0.0, words="no")
    if is_blank(text) or (_words("conditional").search(text) and not attribute.no):
        return None
    if text in ("1", "1.0") or opens_with("yes") or (attribute.yes and re.search(attribute.yes, text)):
        return None if _words("no").match(text) else Reading(1.0, words="yes")
    return None


def _level(attribute: Attribute, text: str) -> Reading | None:
    """The best of the ordered words in the text: an "IPS LCD" is an IPS panel."""
    if text in attribute.words:
        return Reading(attribute.words[text], words=text)
    found = [
        word[0]
        for word in _phrases(attribute).finditer(text)
        # "GTX 1050" is not within "GTX 10500", nor "A+" within "A++".
        if not (word[0][-1].isdigit() and text[word.end() : word.end() + 1].isdigit())
        and not (word[0][0].isdigit() and text[word.start() - 1 : word.start()].isdigit())
        and not text.startswith("+", word.end())
        and not re.search(
            r"\b(?:no|not|non|kein|sans|не|без)[ -]$", text[max(0, word.start() - 6) : word.start()]
        )
    ]
    if not found or (len(found[0]) == 1 and (len(found) > 1 or len(text) > 12)):
        return None
    best = max(found, key=attribute.words.__getitem__)
    return Reading(attribute.words[best], words=best)
