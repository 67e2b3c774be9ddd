"""Weights and lengths as they are said in Chinese, where a figure may follow its unit."""

import re

_DIGITS = str.maketrans("零一二两三四五六七八九半", "012234567895")
_WHOLE = {"十": "10", "半": "0.5"}
_SPOKEN = re.compile(
    r"""(?:(?<![\d.,])(?P<figure>\d{1,3})|(?<![^\W约重长宽高])(?P<word>[一二两三四五六七八九十半]))
    \ ?(?P<unit>公斤|千克|斤|两|米|吨)
    (?P<part>零?(?:\d+(?:[.,]\d+)?|半|[一二两三四五六七八九十][一二三四五六七八九十]*)|\ \d+(?=\ ?两))?
    (?P<rest>\ ?两[\d一-鿿]*|[一-鿿]*)""",
    re.VERBOSE,
)
# How many digits after the unit are surely decimals: 1公斤25 may be 1,250 g or 1,025.
_PLACES = {"公斤": (1, 3), "千克": (1, 3), "米": (1, 2)}
_ENDING = re.compile("$|左右|[重长宽高床的装]")
_SMALLER = re.compile(r" ?(?:克|厘米|公分|毫米|g|[cm]m)")


def with_spoken_measures(text: str) -> str | None:
    """None if one of them has no sure value.

    >>> [with_spoken_measures(one) for one in ("2斤6两", "一米七五", "半斤", "3斤多")]
    ['2.6斤', '1.75米', '0.5斤', None]
    """
    for found in reversed([*_SPOKEN.finditer(text)]):
        if (written := _written(found)) is None:
            return None
        text = text[: found.start()] + written + text[found.end() :]
    return text


def _written(found: re.Match[str]) -> str | None:
    unit, part, rest = found["unit"], (found["part"] or "").strip(), found["rest"].strip()
    whole = found["figure"] or _WHOLE.get(found["word"]) or found["word"].translate(_DIGITS)
    if unit == "两":  # a tenth of a 斤, and also the word for two
        return f"{float(whole) / 10:g}斤{rest}" if not part and _ENDING.match(rest) else found[0]
    if rest.startswith("多"):
        return None
    if not part or (part == "一" and not _ENDING.match(rest) and rest[0] != "两"):  # 5斤一袋 is 5斤 a bag
        return found[0] if found["figure"] or not _ENDING.match(rest) else f"{whole}{unit}{rest}"
    if unit in _PLACES and part.isdecimal() and _SMALLER.match(found.string, found.end("part")):
        return f"{whole}{unit}{part}{rest}"
    if unit == "斤" and rest.startswith("两"):
        part, rest = part.removeprefix("零"), rest[1:]
    part = part.translate(_DIGITS)
    is_sure = (whole + part).isdecimal() and len(part) in _PLACES.get(unit, (1,)) and _ENDING.match(rest)
    return (
        f"{whole}.{part}{unit}{rest}" if is_sure and not _SMALLER.match(found.string, found.end()) else None
    )
