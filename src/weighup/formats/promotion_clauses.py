"""One clause of a promotion, such as 满300减30 or "max $20".

Every figure must find its role, and every word must be a known one. What is left over may be a limit, or may
make it no discount at all, as in 券后199 and "10% restocking fee".
"""

import re
from collections.abc import Callable
from dataclasses import dataclass, replace
from decimal import Decimal
from functools import cache

from weighup import data
from weighup.formats.offer_cells import Amounts, says
from weighup.formats.offer_terms import FIGURE, NOT_MONEY, UNREAD_ZHE, ZHE, take, take_limits, zhe_in_percent
from weighup.products.offers import Percent
from weighup.products.promotions import Layer
from weighup.values.money import Money, is_currency
from weighup.values.text import any_phrase

_NUMERAL = "[一二两三四五六七八九十百千万]"
_DIGITS = dict(zip("一二两三四五六七八九", (1, 2, 2, 3, 4, 5, 6, 7, 8, 9), strict=True))
_POWERS = {"十": 10, "百": 100, "千": 1000, "万": 10000}
_COUNTS = ("one", "two", "three", "four")
_WHOLE = Percent(Decimal(100))
_CAMPAIGN = re.compile(r"双(?:11|12|十一|十二)|(?<![\d满减])618(?![\d减-])|年货节|black friday|prime day")
_CODE = re.compile(r"(?i:\bcode):? ?(?=\w*[A-Za-z])\w+|\b[A-Z]{3,}\d+[A-Z]*\b")
# Each idiom, as the plain form that the rest of the reader knows.
_IDIOMS: list[tuple[str, str | Callable[[re.Match[str]], str]]] = [
    (r"88 ?vip", "会员"),
    (
        r"([一二三四五六七八九])点?([一二三四五六七八九]?)折",
        lambda it: f"{_DIGITS[it[1]]}{_DIGITS.get(it[2], '')}折",
    ),
    (r"(\d{1,6}(?:\.\d{1,3})?)([千万])", lambda it: str(int(Decimal(it[1]) * _POWERS[it[2]]))),
    (rf"(?<=[满减买送第免]){_NUMERAL}+|{_NUMERAL}+(?=[件元块])", lambda it: str(_number(it[0]))),
    (rf"\b(?:{'|'.join(_COUNTS)})\b", lambda it: str(_COUNTS.index(it[0]) + 1)),
    (ZHE, zhe_in_percent),
    (r"半价|half (?:price|off)", " 50% "),
    (r"\bbogof?\b(?: free)?(?!.*%)", "buy 1 get 1 free"),
    (r"\bbogo\b", "buy 1 get 1"),
    (r"\b(?:second|2nd|zweiten?r?)(?: 1| item| artikel)?", "第2件"),
    (r"nimm (\d) zahle? (\d)|(\d) für (\d)", lambda it: " for ".join(filter(None, it.groups()))),
    (r"[满买](\d)件?免(\d)件?", lambda it: f"{it[1]} for {int(it[1]) - int(it[2])}"),
    (r"\bmbw:?|mindestbestellwert:?", "over"),
    (r"(?<=\d)块", "元"),
    (
        r"(\d[\d.]*)元?封顶|上限([\d.]+)元?|最多可?减([\d.]+)元?",
        lambda it: f" max {''.join(filter(None, it.groups()))} ",
    ),
    (r"\b(?:for |on |per )?every(?= \W?\d)|\b(?:per|pro)(?= \W?\d)|每满?(?=\W?\d)", " every over "),
    (r"^(\D*)(\d+)元?([减-])(\d+)", lambda it: f"{it[1]} over {it[2]} 减{it[4]}" if _is_pair(it) else it[0]),
]
_FREE_SHIPPING = re.compile(r"free (?:shipping|delivery|postage)|包邮|免邮|免运费|versandkostenfrei")
_OF_EVERY = re.compile(r"(?:buy |买)([1-9]),? ?(?:get |送)([1-9])件?(?: free)?")
_PAY_FOR = re.compile(r"(?<![\d.$€£¥])(\d) for (?:the price of )?([1-9])(?![\d.,]| ?[€元%])")
_NTH = re.compile(r"第([2-9])件(免费|0元| free)?")
_PIECES = re.compile(
    r"""(?:over\ |ab\ |满)?(?<![\d.,$€£¥])(\d{1,3})\+?\ ?(?:or\ more\ )?   # 满2件, 3+ items, ab 2 Stück
        (?:件|items?\b|pcs\b|units?\b|stück|artikeln?)(?:\ or\ more)?
    | \bbuy\ (\d\d?)(?![\d.,]\d|\ ?[€%])(?:\+|\ or\ more)?              # buy 3, but not buy 30 €
    | (?<![\d.,$€£¥])(\d)\ or\ more""",
    re.VERBOSE,
)


@dataclass(frozen=True, slots=True)
class Clause:
    saving: Money | Percent | None = None
    ships_free: bool = False
    minimum: Money | None = None
    pieces: int | None = None
    cheap_pieces: int | None = None
    cap: Money | None = None
    repeats: bool = False
    layer: Layer | None = None
    campaign: str = ""
    is_coupon: bool = False
    is_alone: bool = False  # it says that it combines with no other
    is_expired: bool = False

    @property
    def roles(self) -> set[str]:
        """Those that one promotion has only once."""
        held = {
            "gift": self.saving or self.ships_free,
            "threshold": self.minimum or self.pieces,
            "cap": self.cap,
        }
        return {role for role, value in held.items() if value}


@cache
def _phrases(section: str, key: str) -> re.Pattern[str]:
    return any_phrase(data.items(data.load("basket")[section][key]))


def speaks_of_a_saving(text: str) -> bool:
    return "%" in text or _phrases("words", "saving").search(text.lower()) is not None


def read_clause(text: str, amounts: Amounts) -> Clause | None:
    if code := next(filter(is_currency, re.findall(r"(?<![A-Za-z])[A-Z]{3}(?![A-Za-z\d])", text)), None):
        text, amounts = text.replace(code, ""), replace(amounts, currency=code)
    lower, (words, codes) = text.lower(), _CODE.subn(" ", text)
    campaign, words = take(_CAMPAIGN, words.lower())
    is_alone, words = take(_phrases("words", "alone"), words)
    for pattern, rewritten in _IDIOMS:
        words = re.sub(pattern, rewritten, words)
    if UNREAD_ZHE.search(words):
        return None
    ships_free, words = take(_FREE_SHIPPING, " ".join(NOT_MONEY.sub(" ", words).split()))
    if (by_pieces := _take_pieces(words)) is None or re.search(r"\bno free", lower):
        return None
    clause, words = by_pieces
    most, least, words = take_limits(words)
    figures = re.findall(rf"{FIGURE}(?: ?%)?", words)
    # A bare 0.1 may be a tenth or ten cents.
    is_saving = (
        most or least or speaks_of_a_saving(lower) or re.fullmatch(rf"-? ?(?!0[.,]){FIGURE}", words.strip())
    )
    if _has_unknown_words(re.sub(FIGURE, " ", words)) or (
        figures and (figures[1:] or ships_free or not is_saving)
    ):
        return None
    saving = amounts.charge(figures[0].upper()) if figures else clause.saving
    minimum, cap = (amounts.money(figure.upper()) if figure else None for figure in (least, most))
    clause = replace(
        clause,
        saving=saving,
        ships_free=bool(ships_free),
        minimum=minimum,
        cap=cap,
        repeats="every" in words,
        layer=clause.layer
        or next(
            (key for key in data.load("basket")["layers"] if _phrases("layers", key).search(lower)), None
        ),
        campaign=campaign or "",
        is_coupon=bool(codes or _phrases("words", "coupon").search(lower)),
        is_alone=bool(is_alone),
        is_expired=says("failed_coupon", lower),
    )
    is_whole = all(
        read or not written for read, written in ((saving, figures), (minimum, least), (cap, most))
    )
    return clause if is_whole and is_sound(clause) else None


@cache
def _known_words() -> re.Pattern[str]:
    table = data.load("basket")
    lists = [*table["layers"].values(), *(table["words"][key] for key in ("coupon", "saving", "harmless"))]
    return any_phrase(
        word
        for listed in (*lists, data.load("offers")["words"]["failed_coupon"])
        for word in data.items(listed)
    )


def _has_unknown_words(words: str) -> bool:
    return re.search(r"[^\W\d_]", _known_words().sub("", words)) is not None


def _take_pieces(words: str) -> tuple[Clause, str] | None:
    """What it says of pieces, and the other words. In 3件99元 the figure is a price, not a saving."""
    is_off = re.search(r"[%减]|\b(?:off|save|rabatt)\b", words)
    if found := _OF_EVERY.search(words):
        pieces, cheap = int(found[1]) + int(found[2]), int(found[2])
    elif (found := _PAY_FOR.search(words)) and int(found[1]) > int(found[2]):
        pieces, cheap = int(found[1]), int(found[1]) - int(found[2])
    elif found := _NTH.search(words):
        pieces, cheap = int(found[1]) if found[2] or is_off else 0, 1
    elif found := _PIECES.search(words):
        pieces, cheap = int(found[found.lastindex or 0]) if is_off else 0, None
    else:
        return Clause(), words
    clause = (
        Clause(_WHOLE, pieces=pieces, cheap_pieces=cheap, layer="item") if cheap else Clause(pieces=pieces)
    )
    # "20% off one item" is no threshold.
    is_threshold = pieces > 1 or (pieces and found[0].startswith(("满", "over")))
    return (clause, f"{words[: found.start()]} {words[found.end() :]}") if is_threshold else None


def is_sound(clause: Clause) -> bool:
    saving, least = clause.saving, clause.minimum
    if (clause.pieces and (least or clause.ships_free)) or (clause.ships_free and clause.cap):
        return False
    if isinstance(saving, Percent):
        return saving.value <= 100 and not clause.repeats
    return not (saving and least and saving.amount > least.amount > 0)


def _is_pair(found: re.Match[str]) -> bool:
    """300-30 is 满300减30, but "10-20% off" is a range."""
    is_bare = not re.search(r"(?:over|满)\W*$", found[1])
    return is_bare and int(found[2][:12]) > int(found[4][:12])


def _number(numerals: str) -> int:
    """
    >>> [_number(one) for one in ("两", "十五", "三百", "二百五十", "一千五")]
    [2, 15, 300, 250, 1500]
    """
    total, digit, power = 0, 0, 10
    for char in numerals:
        if char in _POWERS:
            total, digit, power = total + (digit or 1) * _POWERS[char], 0, _POWERS[char]
        else:
            digit = _DIGITS[char]
    return total + digit * power // 10
