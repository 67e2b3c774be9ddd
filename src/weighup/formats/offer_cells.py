"""Reads the cells of an offer. Each reader returns None for text that it cannot be sure of."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from decimal import Decimal
from functools import cache, lru_cache
from typing import cast

from weighup import data
from weighup.products.offers import Condition, Pack, Percent
from weighup.products.specs import parse_spec
from weighup.values.money import Money
from weighup.values.numbers import DecimalMark, ungroup
from weighup.values.prices import read_prices
from weighup.values.text import any_phrase, fold

_PERCENT = re.compile(r"(\d{1,3}(?:[.,]\d{1,4})?) ?%")
_LEFT = re.compile(
    r"""(?:(?:in|low)\ stock[ ,:(-]+)??(only\ |(?:nur\ )?noch\ |仅剩|剩余|库存|in\ stock\ \()?
    (\d{1,4})(?:\ stück|件)?
    (\ (?:left(?:\ in\ stock)?|remaining|in\ stock|available|verfügbar|auf\ lager))?(?:\W+order\ soon)?\W?""",
    re.VERBOSE,
)
_OF_SEVERAL = re.compile(
    r"(?:pack|case|box) of (\d+)|(\d+)[ -]?(?:packs?|pk|count|ct|cans|bottles|er pack)\b(?: of)?"
)


@dataclass(frozen=True, slots=True)
class Amounts:
    """Reads money in the currency of an offer's price, unless a cell names another."""

    currency: str | None
    sign: str | None
    hints: Sequence[str]
    mark: DecimalMark | None

    def money(self, text: str) -> Money | None:
        quotes = read_prices(text, [*filter(None, [self.currency]), *self.hints], self.mark, self.currency)
        if not quotes or quotes[0].period or quotes[0].amount >= 10**12:
            return None
        return Money(
            quotes[0].amount,
            quotes[0].currency,
            quotes[0].sign or (None if quotes[0].currency else self.sign),
        )

    def charge(self, text: str) -> Money | Percent | None:
        if found := _PERCENT.search(text):
            return Percent(Decimal(found[1].replace(",", ".")))
        return self.money("0" if flag(text) is False else text)


@cache
def _phrases(section: str, key: str) -> re.Pattern[str]:
    return any_phrase(data.items(data.load("offers")[section][key]))


def without_tags(text: str) -> str:
    """Of a cell that was copied off a page, where the > of a tag would read as "over"."""
    return (
        re.sub(r"</?[a-zA-Z][^<>]{0,200}>|&nbsp;", " ", text).strip() if "<" in text or "&" in text else text
    )


def says(key: str, text: str) -> bool:
    return _phrases("words", key).search(fold(text)) is not None


@lru_cache(maxsize=1024)
def flag(text: str) -> bool | None:
    spec = parse_spec("nfc", text)  # any plain yes-or-no attribute
    return None if spec is None else bool(spec.value)


@lru_cache(maxsize=1024)
def condition(text: str) -> str | None:
    """The worst that the text admits to: "like new" is used, and "used - refurbished" is refurbished."""
    words = fold(text).replace("_", " ")
    return next((key for key in ("refurb", "used", "new") if _phrases("condition", key).search(words)), None)


def wear(text: str) -> Condition | None:
    """The condition that a title or a price owns up to. "Good" and "new" mean nothing there."""
    words = re.sub(r"\bused (?:for|in|with|by|to|as|on)\b", "", fold(text))
    if _phrases("condition", "refurb").search(words):
        return "refurb"
    return "used" if says("plainly_used", words) else None


def listed_condition(
    title: str, options: Iterable[tuple[str, str]], labels: Iterable[str] = (), description: str = ""
) -> Condition | None:
    """By a shop's listing. A variant's own option outranks the `labels` (type, tags) of its product.

    >>> listed_condition("Phone", [("Grade", "Fair")]), listed_condition("Tea", [("Grade", "Ceremonial")])
    ('used', None)
    """
    for name, value in options:
        stated = condition(value) or ("used" if says("worn", fold(value)) else None)
        if stated and says("condition_option", fold(name)):
            return cast("Condition", stated)
        title += f", {value}"
    line = re.search(r"(?im)(?:^|[>.] ?|item )(?:condition|zustand)(?:</\w+>)? ?:([^.\n]{1,40})", description)
    admitted = (wear(title), line and condition(line[1]), *map(wear, labels))
    return cast("Condition | None", next((one for one in admitted if one in ("refurb", "used")), None))


def is_sold_out(text: str) -> bool:
    return says("sold_out", text.replace("_", " ")) or bool(re.search(r"(?<![\d.,])0 left", text))


@lru_cache(maxsize=1024)
def stock(text: str) -> str | None:
    words = fold(text).replace("_", " ").rpartition("/")[2]
    if is_sold_out(words):
        return "out_of_stock"
    available = parse_spec("availability", words)
    if _phrases("stock", "preorder").search(words):
        return "preorder"
    if available and not available.value:
        return "out_of_stock"
    return "low_stock" if _phrases("stock", "low_stock").search(words) else "in_stock" if available else None


def pieces_left(text: str) -> int | None:
    """Where that is all the cell says. A bare 1 may only mean yes, and "10+" is no limit."""
    found = _LEFT.fullmatch(fold(text).replace("last one", "1 left"))
    return int(found[2]) if found and (found[1] or found[3]) else None


def tax_included(text: str) -> bool | None:
    return False if says("net", text) else True if says("gross", text) and flag(text) is None else flag(text)


def coded(letter: str, highest: int, text: str) -> str | None:
    found = re.fullmatch(rf"{letter}? ?([1-{highest}])", text.strip(), re.IGNORECASE)
    return letter + found[1] if found else None


def number(text: str) -> Decimal | None:
    found = re.fullmatch(r"\d{1,9}(?:[.,]\d{1,9})?", text.strip().rstrip("% "))
    return Decimal(found[0].replace(",", ".")) if found else None


def seller_rating(text: str) -> Decimal | None:
    """In percent, from 98%, 0.98 or 4.9 stars."""
    if (bare := number(text)) is not None:
        out_of = 100 if "%" in text else next((top for top in (1, 5, 10) if bare <= top), 100)
        percent = bare * (100 // out_of)
    else:
        spec = parse_spec("rating", text)
        percent = Decimal(str(spec.value)) * 20 if spec else Decimal(-1)
    return percent if 0 <= percent <= 100 else None


def count(text: str) -> int | None:
    spec = parse_spec("reviews_count", text)
    return int(spec.value) if spec and isinstance(spec.value, float) else None


def period(text: str, bare_unit: str) -> float | None:
    """In months."""
    if flag(text) is False:
        return 0.0
    spec = parse_spec(f"warranty ({bare_unit})", text)
    return spec.value if spec and isinstance(spec.value, float) else None


@lru_cache(maxsize=1024)
def pack(text: str) -> Pack | None:
    if (several := _OF_SEVERAL.search(fold(text))) and re.search(
        r"\d", each := _OF_SEVERAL.sub("", fold(text))
    ):
        text = f"{several[1] or several[2]} x {each.strip(' ,;()x×-')}"
    for name, unit, size in (("weight", "kg", 1000), ("volume", "L", 1)):
        if spec := parse_spec(name, text):
            return Pack(Decimal(str(spec.value)) / size, "kg" if unit == "kg" else "L")
    found = re.fullmatch(
        r"(?:pack of |x ?)?([1-9][\d,.]{0,8})[ -]?(?:x|packs?|pk|pcs?|pieces?|count|ct|stück|个|件|片|只)?",
        fold(text),
    )
    digits = found and ungroup(found[1].rstrip(".,"))
    return Pack(Decimal(digits), "piece") if digits else None
