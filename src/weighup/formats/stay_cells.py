"""Reads the cells of a hotel quote: charges with their basis, days, and the terms of cancelling."""

import re
from contextlib import suppress
from dataclasses import replace
from datetime import date, time, timedelta
from functools import cache

from weighup import data
from weighup.formats.offer_cells import Amounts, flag
from weighup.products.offers import Percent
from weighup.products.stays import Cancellation, Charge, Policy
from weighup.values.dates import Calendar, parse_day, parse_time
from weighup.values.money import Money
from weighup.values.text import any_phrase, fold, plain, shorten

_OPTIONS = re.compile(r"[;|]|, | or | / |(?<=\d)/(?=\W?\d)|或")
_NOT_BY_NIGHT = re.compile(
    r"(?:/ ?|per |an? |pro )(?:hour|hr|h|week|stunde)\b|hourly"
    r"|小时|\d ?\W? ?(?:-|to) ?\W?\d|\bfrom\b|\bup to\b"
)
_CLOCK = re.compile(
    r"(?<![\d:])(\d\d?)(?::(\d\d)(?::\d\d)? ?([ap])?|() ?([ap]))(?(3)\.?m\.?)(?(5)\.?m\.?)(?![a-z\d])"
    r"|(noon|midnight)"
)
_MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?"
DAY = re.compile(
    rf"\d{{4}}[-/.]\d\d?[-/.]\d\d?|(?:\d{{4}}年)?\d\d?月\d\d?日?|\d\d?[./]\d\d?[./]\d{{2,4}}|\b\d\d?/\d\d?\b"
    rf"|\b\d\d?(?:st|nd|rd|th)? {_MONTH}(?:,? \d{{4}})?|\b{_MONTH} \d\d?(?:st|nd|rd|th)?\b(?:,? \d{{4}})?"
)
_BEFORE_ARRIVAL = re.compile(r"(\d{1,3}) ?(h|d|小时|天)[a-z]* ?(?:before|prior|ahead|in advance|前)")


@cache
def _phrases(section: str, key: str) -> re.Pattern[str]:
    return any_phrase(data.items(data.load("stay")[section][key]))


def says(key: str, text: str) -> bool:
    return _phrases("words", key).search(fold(text)) is not None


def basis_in(text: str) -> tuple[bool | None, bool, str]:
    """Whether an amount is by the night, whether it is by the person, and the text without those words."""
    text, found = plain(text), set()
    text = re.sub(r"(?i)(?:for |/ ?)(?:[2-9]|\d\d) nights", " total", text)
    for key in data.load("stay")["bases"]:
        text, count = re.subn(
            rf"(?:/ ?)?(?:{_phrases('bases', key).pattern})", " ", text, flags=re.IGNORECASE
        )
        found |= {key} if count else set()
    is_nightly = True if any("night" in one for one in found) else False if "total" in found else None
    return is_nightly, any("person" in one for one in found), text.strip()


def charges(kind: str, text: str, header: str, amounts: Amounts) -> list[Charge] | None:
    """Reads "$20/night", "free" and "self $20, valet $55". `header` may give the basis."""
    words = fold(text)
    if kind == "parking" and words in data.items(data.load("stay")["words"]["no_parking"]):
        return [Charge(kind, None)]
    if flag(text) is False and not re.search(r"\bnot\b|\bexcl|不", words):
        return [Charge(kind, amounts.money("0"), False)]
    nightly, by_person, _ = basis_in(header.replace("_", " "))
    shared = basis_in(text)[0]
    found = []
    parts = [*filter(str.strip, _OPTIONS.split(plain(text)))] if kind == "parking" else [text]
    for part in parts:
        own, each, rest = basis_in(part)
        figures = re.findall(r"\d[\d.,]*", rest := _phrases("words", "plus_tax").sub("", rest.lower()))
        amount: Money | Percent | None = None
        if figures:
            if figures[1:] or _NOT_BY_NIGHT.search(fold(part)):
                return None
            amount = amounts.charge(basis_in(part)[2]) or amounts.charge(rest.upper())
            amount = amount or amounts.money(re.sub(r"[a-z]{4,}|:", "", rest).strip().upper())
            if amount is None:
                return None
        elif says("free", rest) and not re.search(r"\b(?:not?|for|with|if|only)\b|不|会员", rest):
            amount = amounts.money("0")
        elif not (says("unpriced", rest) or says("free", rest) or re.search(r"\bnot? ", rest) or parts[1:]):
            return None
        basis = next((one for one in (own, shared, nightly) if one is not None), None)
        found.append(Charge(kind, amount, basis, each or by_person, says("plus_tax", part)))
    return [one for one in found if one.amount] or found[:1] or None


def read_day(text: str, calendar: Calendar, near: date | None = None) -> date | None:
    """One without a year is the next such day, or else the one nearest to `near`."""
    written = DAY.search(fold(text))
    if written is None:
        moment = parse_time(text, calendar) if re.fullmatch(r"\d{5}(?:\.0+)?", text) else None
        return (
            moment.astimezone().date() if moment else None if text.isdecimal() else parse_day(text, calendar)
        )
    words = re.sub(r"^(\d\d?)月(\d\d?)日?$", rf"{calendar.today.year}-\1-\2", written[0])
    if (moment := parse_time(words.upper(), calendar)) is None:
        return None
    day = moment.astimezone().date()
    if re.search(r"\d{4}|\d+[./]\d+[./]\d", written[0]):
        return day
    years = []
    for year in range((near or calendar.today).year - 1, (near or calendar.today).year + 2):
        with suppress(ValueError):  # 29 February
            years.append(day.replace(year=year))
    if near:
        return min(years, key=lambda one: abs(one - near), default=None)
    return min((one for one in years if one >= calendar.today - timedelta(30)), default=None)


def _clock(words: str) -> time | None:
    if (found := _CLOCK.search(words)) is None:
        return None
    if found[6]:
        return time(12) if found[6] == "noon" else None  # which midnight is not said
    half, hour, minute = found[3] or found[5], int(found[1]), int(found[2] or 0)
    hour = hour % 12 + 12 * (half == "p") if half else hour
    return time(hour, minute) if hour < 24 and minute < 60 else None


def with_deadline(
    terms: Cancellation, text: str, calendar: Calendar, check_in: date | None
) -> Cancellation | None:
    """Booking's "before 19 July" ends on the 18th."""
    words = re.sub(r"(?<=\d)t(?=\d\d:)", " ", fold(text))
    clock, undated = _clock(DAY.sub(" ", words)), _CLOCK.sub(" ", words)
    if ahead := _BEFORE_ARRIVAL.search(words):
        days = -(-int(ahead[1]) // 24) if ahead[2] in ("h", "小时") else int(ahead[1])
        return replace(terms, last_day=check_in - timedelta(days) if check_in else None, last_time=clock)
    is_dated = DAY.search(undated) or re.fullmatch(r"\d{5}(?:\.\d+)?", words)
    if not (
        is_dated
        and (
            day := read_day(
                undated.partition(".")[0] if words[:5].isdecimal() else undated, calendar, check_in
            )
        )
    ):
        return None
    if clock is None and re.search(r"\bbefore\b|\bvor\b|日前", words):
        return replace(terms, last_day=day - timedelta(1), last_time=time(23, 59))
    # A spreadsheet gives a bare day the time 00:00.
    is_bare = clock == time(0) and not re.search("[a-z]{3}", words)
    return replace(terms, last_day=day, last_time=None if is_bare else clock)


def cancellation(text: str, calendar: Calendar, check_in: date | None) -> Cancellation | None:
    """Reads "non-refundable" and "Free until 18:00 on 3 May, then non-refundable"."""
    words = fold(text).replace("_", " ")
    if re.search(r"(?:non-? ?refundable|no refunds?) (?:after|from)", words) and not says("free", words):
        words = re.sub(r".*?\bafter\b", "until", re.sub(r".*?\bfrom\b", "until before", words))
    now = re.split(r"\b(?:then|after(?:wards)?|thereafter)\b|[;之]后?|\. (?=[a-z]{2})", words)[0]
    kinds: dict[Policy, bool] = {
        "none": says("non_refundable", now) or flag(text) is False or bool(re.search(r"\bno free\b", now)),
        "partial": says("partly_refundable", now),
        "free": says("refundable", now) or bool(flag(text)) or bool(DAY.match(now)),
    }
    if (policy := next((kind for kind, applies in kinds.items() if applies), None)) is None:
        return None
    terms = Cancellation(policy, text=None if flag(text) is not None else shorten(text, 120))
    return (with_deadline(terms, now, calendar, check_in) or terms) if policy != "none" else terms


def count(text: str, most: int) -> int | None:
    found = re.fullmatch(r"(\d{1,3})(?:[.,]0)? ?[^\W\d]{0,12}", fold(text))
    return int(found[1]) if found and 0 < int(found[1]) <= most else None
