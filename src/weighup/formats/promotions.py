"""Reads promotions as shops write them: 满300减30, 跨店每满300减50, 第二件半价, "$15 off $75 + 10% student".

Every figure must find its role. One left over may be a limit, so the promotion then stays unread.
"""

import re
from collections import Counter
from dataclasses import dataclass, field, replace
from decimal import Decimal
from functools import cache
from typing import Any

from weighup import data
from weighup.formats.offer_cells import Amounts, flag
from weighup.formats.offer_terms import CAP, FIGURE, NOT_MONEY, OFF_FROM, THRESHOLD, take
from weighup.products.offers import Percent, Shipping
from weighup.products.promotions import Layer, Promotion
from weighup.values.money import Money, is_currency
from weighup.values.text import any_phrase, is_blank, plain, shorten

_LONGEST = 500
_STACKED = re.compile(r" \+ |(?<=[\d元折邮券件价%)f])\+(?=[^\s,;)])| plus |(?<!可)叠加(?=\S)", re.IGNORECASE)
_CLAUSE = re.compile(
    r"(?i), |;|。| [/|] |(?<=\d)/(?=\d+[减-]|每?满)|( or (?!more)|或者?)| and (?!get|save|receive|take)"
    r"|(?<=[\d元折邮])(?<!双11)(?<!双12)(?<!618) ?(?=(?:跨店|店铺|平台)?每?满|\d+件(?<=\D\d件))"
    r"|(?<=\d) (?=\d+[减-]\d)"
)
_NUMERAL = "[一二两三四五六七八九十百千万]"
_DIGITS = dict(zip("一二两三四五六七八九", (1, 2, 2, 3, 4, 5, 6, 7, 8, 9), strict=True))
_POWERS = {"十": 10, "百": 100, "千": 1000, "万": 10000}
_CAMPAIGN = re.compile(r"双(?:11|12|十一|十二)|(?<![\d满减])618(?![\d减-])|年货节|black friday|prime day")
# Each idiom, as the plain form that the rest of the reader knows.
_IDIOMS: list[tuple[str, Any]] = [
    (
        r"([一二三四五六七八九])点?([一二三四五六七八九]?)折",
        lambda it: f"{_DIGITS[it[1]]}{_DIGITS.get(it[2], '')}折",
    ),
    (rf"(?<=[满减买送第]){_NUMERAL}+|{_NUMERAL}+(?=[件元块])", lambda it: str(_number(it[0]))),
    (r"\b(?:one|two|three|four)\b", lambda it: str(["one", "two", "three", "four"].index(it[0]) + 1)),
    (r"(?<![\d.])(\d)\.?(\d?)折", lambda it: f" {100 - int(it[1] + (it[2] or '0'))}% "),
    (r"半价|half (?:price|off)", " 50% "),
    (r"\bbogof?\b(?: free)?(?!.*%)", "buy 1 get 1 free"),
    (r"\bbogo\b", "buy 1 get 1"),
    (r"\b(?:second|2nd)(?: 1| item)?", "第2件"),
    (r"(?<=\d)块", "元"),
    (r"(\d[\d.]*)元?封顶|上限([\d.]+)元?|最多可?减([\d.]+)元?", lambda it: f" max {it[it.lastindex]} "),
    (r"\b(?:for |on |per )?every(?= \W?\d)|\bper(?= \W?\d)|每满?(?=\W?\d)", " every over "),
    (r"^(\D*)(\d+)元?([减-])(\d+)", lambda it: f"{it[1]} over {it[2]} 减{it[4]}" if _is_pair(it) else it[0]),
]
_FREE_SHIPPING = re.compile(r"free (?:shipping|delivery|postage)|包邮|免邮|免运费|versandkostenfrei")
_NOT_FREE = re.compile(r"\bnot? free|不包邮|不免")
_OF_EVERY = re.compile(r"(?:buy |买)(\d),? ?(?:get |送)(\d)件?(?: free)?")
_PAY_FOR = re.compile(r"(?<![\d.$€£¥])(\d) for (?:the price of )?(\d)(?![\d.,]| ?[€元%])")
_NTH = re.compile(r"第(\d)件(免费|0元| free)?")
_PIECES = re.compile(
    r"(?:over |满)?(?<![\d.,$€£¥])(\d{1,3})\+? ?(?:or more )?(?:件|items?\b|pcs\b|units?\b)(?: or more)?"
    r"|\bbuy (\d\d?)(?![\d.,]\d| ?[€%])(?:\+| or more)?|(?<![\d.,$€£¥])(\d) or more"
)


@dataclass(frozen=True, slots=True)
class Terms:
    """All that one text promises."""

    promotions: list[Promotion] = field(default_factory=list)
    shipping: list[Shipping] = field(default_factory=list)
    unread: list[str] = field(default_factory=list)


def read_promotions(text: str, amounts: Amounts) -> Terms:
    """Those joined by "+" stack. Others of one kind, such as tiers, are alternatives."""
    terms, text = Terms(), re.sub(r"([减-]\d+),(?=\d+[减-])|,(?=[^\d ])", r"\1, ", plain(text))
    text = re.sub(r"(?i)(\bbuy \w+\+?(?: or more)?),", r"\1", text)
    if is_blank(text) or flag(text) is False:
        return terms
    if len(text) > _LONGEST:
        return Terms(unread=[text])
    earlier: Counter[tuple[Layer | None, str]] = Counter()
    for part in filter(None, map(str.strip, _STACKED.split(text))):
        own: list[Promotion] = []
        for wording, roles in _offers_in(part, amounts):
            if roles is None or not (roles.get("saving") or roles.get("ships_free")):
                terms.unread.append(wording)
            elif roles.get("ships_free"):
                least = roles.get("minimum")
                terms.shipping.append(Shipping(None if least else amounts.money("0"), least))
            else:
                own.append(_promotion(wording, roles, own[-1] if own else None))
        terms.promotions.extend(
            replace(one, kind=one.kind + "+" * earlier[one.layer, one.kind]) for one in own
        )
        earlier.update({(one.layer, one.kind) for one in own})
    return terms


def _offers_in(part: str, amounts: Amounts) -> list[tuple[str, dict[str, Any] | None]]:
    """Clauses join until a role comes again, as in "Spend $50, get $10 off, max $20"."""
    pieces = _CLAUSE.split(part)
    found: list[tuple[str, dict[str, Any] | None]] = []
    for clause, is_alternative in zip(pieces[::2], [None, *pieces[1::2]], strict=True):
        if not (clause := clause.strip(" ,")):
            continue
        roles = _roles(clause, amounts)
        wording, last = found[-1] if found else ("", None)
        if last is not None and roles is not None and not (is_alternative or _clash(last, roles)):
            found[-1] = (f"{wording}, {clause}", roles | last)
        elif last is not None and roles is None and not _has_saving(clause):
            found[-1] = (f"{wording}, {clause}", None)  # a condition on it, which was not understood
        else:
            found.append((clause, {**roles, "is_alternative": True} if roles and is_alternative else roles))
    return found


def _clash(one: dict[str, Any], other: dict[str, Any]) -> bool:
    groups = ({"saving", "ships_free"}, {"minimum", "pieces"}, {"cap"})
    return any(group & one.keys() and group & other.keys() for group in groups)


def _has_saving(clause: str) -> bool:
    return (
        any(_says("words", key).search(clause.lower()) for key in ("saving", "no_discount")) or "%" in clause
    )


@cache
def _says(section: str, key: str) -> re.Pattern[str]:
    return any_phrase(data.items(data.load("basket")[section][key]))


def _roles(clause: str, amounts: Amounts) -> dict[str, Any] | None:
    """What each figure and word of a clause is for, or None if one cannot be told."""
    if code := next(filter(is_currency, re.findall(r"(?<![A-Za-z])[A-Z]{3}(?![A-Za-z])", clause)), None):
        clause, amounts = clause.replace(code, ""), replace(amounts, currency=code)
    words = clause.lower()
    roles: dict[str, Any] = {
        "layer": next(
            (key for key in data.load("basket")["layers"] if _says("layers", key).search(words)), None
        ),
        "is_coupon": bool(_says("words", "coupon").search(words)),
    }
    roles["campaign"], words = take(_CAMPAIGN, re.sub(r"\bcode:? ?(?=\w*[a-z])\w+", " ", words))
    for pattern, rewritten in _IDIOMS:
        words = re.sub(pattern, rewritten, words)
    words = " ".join(NOT_MONEY.sub(" ", words).split())
    roles["repeats"] = "every over" in words
    roles["ships_free"], words = take(_FREE_SHIPPING, words)
    rest = _take_pieces(words, roles)
    if rest is None or _says("words", "no_discount").search(rest) or _NOT_FREE.search(clause.lower()):
        return None
    most, words = take(CAP, rest)
    least, words = take(THRESHOLD, words)
    if not least and re.search(r"\d.* off", words):
        least, words = take(OFF_FROM, words)
    figures = re.findall(rf"{FIGURE}(?: ?%)?", words)
    is_saving = most or least or _has_saving(clause) or re.fullmatch(f"-? ?{FIGURE}", words.strip())
    if figures and (figures[1:] or roles["ships_free"] or not is_saving or re.search(r"\d[a-z]", words)):
        return None
    for name, figure in (("cap", most), ("minimum", least), ("saving", next(iter(figures), None))):
        if figure:
            roles[name] = (amounts.charge if name == "saving" else amounts.money)(figure.upper())
            if roles[name] is None:
                return None
    return {name: value for name, value in roles.items() if value} if _is_sound(roles) else None


def _take_pieces(words: str, roles: dict[str, Any]) -> str | None:
    whole = Percent(Decimal(100))
    if found := _OF_EVERY.search(words):
        roles |= {"pieces": int(found[1]) + int(found[2]), "cheap_pieces": int(found[2]), "saving": whole}
    elif (found := _PAY_FOR.search(words)) and int(found[1]) > int(found[2]):
        roles |= {"pieces": int(found[1]), "cheap_pieces": int(found[1]) - int(found[2]), "saving": whole}
    elif found := _NTH.search(words):
        # In 第二件10元 the figure is a price, and not a saving.
        if not (found[2] or re.search("[%减]| off", words)):
            return None
        roles |= {"pieces": int(found[1]), "cheap_pieces": 1, "saving": whole}
    elif found := _PIECES.search(words):
        if not re.search(r"[%减]|\b(?:off|save)\b", words):  # nor in 3件99元 or "buy 3 for $10"
            return None
        roles["pieces"] = int(found[found.lastindex or 0])
    return f"{words[: found.start()]} {words[found.end() :]}" if found and "pieces" in roles else words


def _is_sound(roles: dict[str, Any]) -> bool:
    saving, least = roles.get("saving"), roles.get("minimum")
    if isinstance(saving, Percent):
        return saving.value <= 100 and not (roles["repeats"] or (least and roles.get("pieces")))
    is_too_much = isinstance(saving, Money) and least and saving.amount > least.amount > 0
    return not (is_too_much or (roles.get("pieces") and (least or roles["ships_free"])))


def _promotion(wording: str, roles: dict[str, Any], previous: Promotion | None) -> Promotion:
    """A tier, or an alternative, is of the layer and kind of the one before it."""
    saving, has_threshold = roles["saving"], "minimum" in roles or "pieces" in roles
    form = "share" if isinstance(saving, Percent) else "every" if "repeats" in roles else "amount"
    layer: Layer | None = "item" if "cheap_pieces" in roles else roles.get("layer")
    kind = form + " coupon" * ("is_coupon" in roles)
    is_tier = previous and has_threshold and layer is None and previous.kind.startswith(kind)
    if previous and (is_tier or "is_alternative" in roles):
        layer, kind = layer or previous.layer, previous.kind
    return Promotion(
        shorten(wording, 80),
        saving,
        layer=layer,
        kind=kind,
        campaign=roles.get("campaign") or (previous.campaign if previous and is_tier else ""),
        **{
            name: roles[name]
            for name in ("minimum", "cap", "repeats", "pieces", "cheap_pieces")
            if name in roles
        },
    )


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
