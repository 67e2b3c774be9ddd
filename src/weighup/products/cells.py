"""Reads one cell as a given attribute, with a reader for each kind.

A reader returns None rather than guess, since a value misread is worse than one left as text.
"""

import re
from functools import cache, lru_cache

from weighup import data
from weighup.products.attributes import Attribute
from weighup.products.headers import Header
from weighup.products.measures import Reading, is_bare, read_bare, read_box, read_measure
from weighup.values.numbers import DecimalMark, settle, ungroup, without_exponents
from weighup.values.quantities import scan
from weighup.values.spoken import with_spoken_measures
from weighup.values.text import Exact, any_phrase, fold, is_blank
from weighup.values.units import UNITS

LONGEST_SPEC = 600  # anything longer is prose
_SIDE = r"([1-9](?:[.,]\d{3}|\d{1,4})|(?<![^x×х* ] )[1-9] \d{3})"
_PIXELS = re.compile(
    rf"(?<![\d.,])(?<!\d[x×]){_SIDE} ?(?:px|p)? ?[x×х*] ?{_SIDE}"
    r"(?![.,]?\d| ?(?:[x×х*] ?\d|mm|cm|мм|см|in\b|\"))"
)
_SCORE = r"(?<![\d.,-])(\d{1,3}(?:[.,]\d{1,9})?)"
_OUT_OF = re.compile(
    rf"{_SCORE} ?(?:stars? |points )?(?:/|out of|of|von|sur|из) ?(\d{{1,3}})(?:[.,]0)?(?![\d/]|[.,]\d)"
)
_PERCENT = re.compile(rf"{_SCORE} ?%")
_STARS = re.compile(rf"{_SCORE}[ -]?(?:stars?|sterne?|étoiles?|звезд|星|★|⭐)")
_DENIAL = re.compile(r"\b(?:no|not|non|kein|sans|не|без)[ -]$")
_COUNT = re.compile(
    r"[(x×]? ?(\d[\d.,' ]*?)(?: ?(k|тыс\.?|万|千|млн\.?|mio\.?|thousand|million))?"
    r"\+?(?:\)|-cores?|(?: ?[x×] .*| \(\d [a-z]+, \d [a-z]+\)| ?[^\d.,:%x×/-][^\d]*))?"
)


def read_cell(
    attribute: Attribute,
    header: Header,
    text: str,
    mark: DecimalMark | None = None,
    labelled_only: bool = False,
) -> Reading | None:
    """`labelled_only` is for a spec that shares its cell with another of the same dimension."""
    if len(text) > LONGEST_SPEC or not (folded := fold(text)):
        return None
    if isinstance(text, Exact):
        mark = "."
    folded, unit = without_exponents(folded), None
    may_be_spoken = not folded.isascii() and attribute.unit and attribute.unit.dimension in ("mass", "length")
    if may_be_spoken and not (folded := with_spoken_measures(folded) or ""):
        return None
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
    # A bare 0 may stand for "unknown", and must not win. "0 dB" is silence.
    if reading and not reading.value and attribute.unit and attribute.higher_is_better is False:
        reading = None if attribute.range and is_bare(folded) else reading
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
    # "HD" alone means 720 lines, but it also decorates "1080p HD". "FHD+" and "Dual QHD" have no one size.
    names = sorted(_phrases(attribute).finditer(text), key=lambda name: name[0] == "hd")
    if names and _stands_alone(names[0]) and not re.search("dual|double|wide", text):
        return Reading(attribute.words[names[0][0]], attribute.unit, words=names[0][0])
    reading = read_measure(attribute, text, None, None, labelled_only=False)
    return reading if reading and reading.written and reading.written is not attribute.unit else None


def _rating(attribute: Attribute, text: str, scale: int | None, mark: DecimalMark | None) -> Reading | None:
    """Out of five, if the text or the header gives the scale; else as the bare number."""
    if re.fullmatch(r"[★⭐]+(?: 1/2)?☆*", text):
        stars = text.count("★") + text.count("⭐") + text.count("/") / 2
        return Reading(stars * 5 / max(5, stars + text.count("☆")), attribute.unit)
    if grade := _school_grade(text):
        return Reading(min(5, settle(6 - grade)), attribute.unit, words=text)
    text = re.sub(r"(?<=\d) 1/2", ".5", text)
    if found := _OUT_OF.search(text):
        scale = int(found[2])
    elif found := _PERCENT.match(text):
        scale = 100
    elif found := _STARS.search(text):
        scale = scale or 5
    text = re.sub(r" ?(?:分|points|pts|punkte|балл\w*)$", "", text)
    if found:
        score = float(found[1].replace(",", "."))
    elif bare := read_bare(text, scan(text, None, mark)):
        score = bare.value
        if score == 0:
            return None  # what sheets hold for a product that nobody has rated
        if scale is None:
            return bare._replace(doubtful=bare.doubtful and score > 10)
    else:
        word = re.sub(r" ?\(.*", "", text)
        return Reading(attribute.words[word], attribute.unit, words=word) if word in attribute.words else None
    if not scale or score > scale:
        return None
    return Reading(settle(score * 5 / scale), UNITS.get(f"/{scale}", attribute.unit))


def _school_grade(text: str) -> float | None:
    """ "1,7 (gut)" is one, and "4,8 (sehr gut)" is not: its word does not go with its figure."""
    worst = data.load("attributes")["school_grades"].get(" ".join(re.findall("[a-z]+", text)))
    figure = re.search(r"\d(?:[.,]\d)?", text) if worst else None
    grade = float(figure[0].replace(",", ".")) if figure else None
    return grade if grade and worst - 1 < grade <= worst else None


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
    if is_blank(text) or _words("later" if attribute.no else "conditional").search(text):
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
        if _stands_alone(word) and not _DENIAL.search(text, 0, word.start())
        if word[0] != "no" and not (word[0].isdigit() and len(word[0]) == 1)  # these only as a whole cell
    ]
    if not found or (len(found[0]) == 1 and (len(found) > 1 or len(text) > 12)):
        return None
    best = max(found, key=attribute.words.__getitem__)
    return Reading(attribute.words[best], words=best)


def _stands_alone(word: re.Match[str]) -> bool:
    """ "GTX 1050" is not within "GTX 10500", "5K" not within "2.5K" or "5K2K", "A+" not within "A++"."""
    before, after = word.string[max(0, word.start() - 2) : word.start()], word.string[word.end() :]
    if word[0][0].isdigit() and re.search(r"\d[.,]?$", before):
        return False
    return not re.match(r"\+|\d" if word[0][-1].isdigit() else r"\+|\dk", after)
