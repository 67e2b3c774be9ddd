"""Reads the amounts in a hotel quote, each with its basis. A figure without a role leaves its cell unread."""

import re
from decimal import Decimal
from functools import cache, lru_cache
from typing import NamedTuple

from weighup import data
from weighup.formats.offer_cells import Amounts, flag
from weighup.products.offers import Percent
from weighup.products.stays import Charge
from weighup.values.money import Money
from weighup.values.text import any_phrase, fold, name_words, plain

FIGURE = re.compile(r"\d(?:[\d.,']|(?<=\d) (?=\d{3}\b))*")
RANGE = re.compile(r"\d ?\W? ?(?:-|to|bis|~) ?\W?\d")
_ALTERNATIVES = re.compile(r"[;|]|, | or | oder | / |(?<=\d)/(?=\W?\d)|或")
_ASIDE = re.compile(r"\(([^()]*)\)")


class Basis(NamedTuple):
    per_night: bool | None
    per_person: bool
    rest: str  # the text without the words that said so


@cache
def phrases(section: str, key: str) -> re.Pattern[str]:
    return re.compile(any_phrase(data.items(data.load("stay")[section][key])).pattern, re.IGNORECASE)


def says(key: str, text: str) -> bool:
    return phrases("words", key).search(plain(text)) is not None


@lru_cache(maxsize=4096)
def basis_in(text: str) -> Basis:
    text = re.sub(
        r"(?i)(?:for |für |/ ?)(?:[2-9]|\d\d) (?:nights|nächte)|(?<![\d.])[2-9]晚共?", " total ", plain(text)
    )
    found = set()
    for key in data.load("stay")["bases"]:
        text, count = re.subn(rf"(?i)(?:/ ?)?(?:{phrases('bases', key).pattern})", " ", text)
        found |= {key} if count else set()
    per_night = True if any("night" in one for one in found) else False if "total" in found else None
    return Basis(per_night, any("person" in one for one in found), " ".join(text.split()))


def _amount(text: str, amounts: Amounts) -> Money | Percent | None:
    """The one figure among words."""
    if len(FIGURE.findall(text)) != 1 or says("not_by_night", text) or says("floor", text):
        return None
    return amounts.charge(text) or amounts.money(re.sub(r"[^\W\d]{4,}|[a-z]{2,}|[:()+]", "", text).strip())


def charge(kind: str, text: str, header: str, amounts: Amounts) -> Charge | None:
    """Reads "$20/night", "$45 + tax", "$45 (included)", "free" and "yes". `header` may give the basis."""
    own, wider = basis_in(text), basis_in(header.replace("_", " "))
    rest = phrases("words", "with_tax").sub("", phrases("words", "plus_tax").sub("", own.rest))
    is_denied = says("not", rest)
    amount: Money | Percent | None = None
    if FIGURE.search(rest):
        if (amount := _amount(phrases("words", "included").sub("", rest), amounts)) is None:
            return None
    elif (flag(text) is False and not says("included", text)) or (
        (says("free", rest) or says("included", rest)) and not (is_denied or says("conditional", rest))
    ):
        amount = amounts.money("0")
    elif not (is_denied or any(says(key, rest) for key in ("unpriced", "conditional", "ways_to_park"))):
        return None
    return Charge(
        kind,
        amount,
        wider.per_night if own.per_night is None else own.per_night,
        own.per_person or wider.per_person,
        says("plus_tax", text),
        is_included=bool(FIGURE.search(rest)) and says("included", rest) and not is_denied,
    )


def parking(text: str, header: str, amounts: Amounts) -> list[Charge] | None:
    """Each way to park, as in "self $20, valet $55". In "$30, free wifi" the second is only a remark."""
    if fold(text) in data.items(data.load("stay")["words"]["no_parking"]):
        return [Charge("parking", None)]
    header += " per night" * bool(basis_in(text).per_night)
    parts = [one.strip() for one in _ALTERNATIVES.split(plain(text)) if one.strip()]
    parts = [one for one in parts if not says("not_parking", one)]
    ways = [one for one in parts if _is_a_way_to_park(one, is_alone=len(parts) == 1)]
    figures = [one for one in parts if FIGURE.search(basis_in(one).rest)]
    if not {*ways} & {*figures} and figures:
        ways = figures if len(figures) == 1 and not ways else []
    found = [
        charge("parking", one, header, amounts) for one in ways or parts * (not figures and len(parts) == 1)
    ]
    if None in found or not found:
        return None
    known = [one for one in found if one and one.amount]
    # "Free, valet only" and "free, members only" are not free.
    is_qualified = any(says("conditional", one) for one in parts if one not in figures) and not figures
    return known if known and not is_qualified else [Charge("parking", None)]


def _is_a_way_to_park(text: str, is_alone: bool) -> bool:
    rest = basis_in(text).rest
    has_figure, is_named = bool(FIGURE.search(rest)), says("ways_to_park", rest)
    if says("included", rest) and not (has_figure or is_alone or is_named):
        return False
    for key in ("ways_to_park", "free", "included", *["plus_tax", "with_tax"] * has_figure):
        rest = phrases("words", key).sub("", rest)
    return all(len(word) < 4 and (has_figure or len(word) < 3) for word in name_words(FIGURE.sub("", rest)))


def taxes(text: str, header: str, amounts: Amounts) -> list[Charge] | None:
    """Reads "$40", "0.1475", "14.75% ($44.25)" and "14.75% + $3.50/night"."""
    if re.fullmatch(r"0?[.,][0-2]\d*", text) and Decimal(text.replace(",", ".")):
        return [Charge("tax", Percent(Decimal(text.replace(",", ".")) * 100))]
    found = []
    for part in filter(str.strip, re.split(r"\+| plus | and (?=\W?\d)", plain(text))):
        if aside := _ASIDE.search(part):
            both = [one for one in (aside[1], _ASIDE.sub("", part)) if FIGURE.search(one)]
            # A rate, and the amount that it comes to.
            if len(both) == 2 and "%" in part:
                part = next((one for one in both if "%" not in one), part)
        found.append(charge("tax", phrases("words", "tax").sub("", part) or part, header, amounts))
    return [one for one in found if one] if found and all(one and one.amount for one in found) else None


def count(text: str, most: int) -> int | None:
    found = re.fullmatch(r"(\d{1,3})(?:[.,]0)? ?[^\W\d]{0,12}", fold(text))
    return int(found[1]) if found and 0 < int(found[1]) <= most else None
