"""Reads the days of a stay, and the terms and deadline for cancelling it."""

import re
from contextlib import suppress
from dataclasses import replace
from datetime import date, time, timedelta
from functools import lru_cache

from weighup import data
from weighup.formats.offer_cells import flag
from weighup.formats.stay_cells import FIGURE, phrases, says
from weighup.products.stays import Cancellation, Policy
from weighup.values.dates import Calendar, parse_day, parse_time
from weighup.values.text import fold, shorten

_MONTHS = {
    name: key for key, names in data.load("stay")["months"].items() for name in (*data.items(names), key)
}
_MONTH = rf"(?:{'|'.join(_MONTHS)})\b\.?"
_ORDINAL = r"\d\d?(?:st|nd|rd|th|\.)?"
DAY = re.compile(
    rf"""\d{{4}}[-/.]\d\d?[-/.]\d\d? | (?:\d{{4}}年)?\d\d?月\d\d?[日号]?
    | \d\d?[./]\d\d?[./]\d{{2,4}} | \b\d\d?/\d\d?\b | \b\d\d?\.\d\d?\.(?!\d)
    | \b{_ORDINAL}\ {_MONTH}(?:,?\ \d{{4}})?      # 4 March 2027
    | \b{_MONTH}\ \d\d?(?:st|nd|rd|th)?\b(?:,?\ \d{{4}})?   # March 4, 2027""",
    re.VERBOSE,
)
_CLOCK = re.compile(
    r"""(?<![\d:])(?P<hour>\d\d?)(?=:\d\d|\ ?[ap]\.?m\b|\ uhr|点)
    (?::(?P<minute>\d\d)(?::\d\d)?)?(?:\ ?(?P<half>[ap])\.?m\b\.?)? | (?P<noon>noon)""",
    re.VERBOSE,
)
_NOTICE = re.compile(
    r"""(?:(?<=入住前)|(?<=提前))(\d{1,3})(小时|天)
    | (\d{1,3})\ ?(h|d|s|t|小时|天)[a-z]*\ ?(?:before|prior|ahead|in\ advance|vor|前)""",
    re.VERBOSE,
)
_LATER = re.compile(
    r"\b(?:then|after(?:wards)?|thereafter|danach)\b|;|之后|此后"
    r"|(?<=[a-z]{5}|.{3}\d\d)\. (?=[a-z]{2})(?!mär|\w+ \d{4})"
)


@lru_cache(maxsize=1024)
def read_day(text: str, calendar: Calendar, near: date | None = None) -> date | None:
    """One without a year is the next such day, or else the one nearest to `near`."""
    written = DAY.search(fold(text))
    if written is None:
        moment = parse_time(text, calendar) if re.fullmatch(r"\d{5}(?:\.0+)?", text) else None
        if moment:  # a spreadsheet's serial number
            return moment.astimezone().date()
        return None if text.isdecimal() else parse_day(text, calendar)
    words = re.sub(r"^(\d\d?)月(\d\d?)[日号]?$", r"2000-\1-\2", written[0])
    words = re.sub(r"(?<=\d)\. ", " ", re.sub(r"^\d\d?\.\d\d?\.$", r"\g<0>2000", words))
    words = re.sub(_MONTH, lambda found: _MONTHS[found[0].rstrip(".")], words)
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


def both_days(text: str) -> tuple[str, str] | None:
    """
    >>> both_days("Mar 4-6, 2027"), both_days("4–6 March"), both_days("2027-03-04 to 2027-03-06")
    (('mar 4, 2027', 'mar 6, 2027'), ('4 march', '6 march'), ('2027-03-04', '2027-03-06'))
    """
    words = re.sub(rf"^({_MONTH} )(\d\d?) ?- ?(\d\d?)\b(.*)", r"\1\2\4 / \1\3\4", fold(text))
    words = re.sub(rf"^(\d\d?\.?) ?- ?(\d\d?\.?)( {_MONTH}.*)", r"\1\3 / \2\3", words)
    days = DAY.findall(words)
    return (days[0], days[1]) if len(days) == 2 else None


def _clock(words: str) -> time | None:
    if (found := _CLOCK.search(words)) is None:
        return None
    hour, minute = int(found["hour"] or 12), int(found["minute"] or 0)
    hour = hour % 12 + 12 * (found["half"] == "p") if found["half"] else hour
    return time(hour, minute) if hour < 24 and minute < 60 else None


def with_deadline(
    terms: Cancellation, text: str, calendar: Calendar, check_in: date | None
) -> Cancellation | None:
    """Booking's "before 19 July" ends on the 18th."""
    words = re.sub(r"(?<=\d)t(?=\d\d:)", " ", fold(text))
    clock, undated = _clock(words), _CLOCK.sub(" ", words)
    if ahead := _NOTICE.search(words):
        count, unit = filter(None, ahead.groups())
        days = -(-int(count) // 24) if unit in ("h", "s", "小时") else int(count)
        return replace(terms, last_day=check_in - timedelta(days) if check_in else None, last_time=clock)
    if serial := re.fullmatch(r"(\d{5})(?:\.\d+)?", words):
        undated = serial[1]
    if not ((serial or DAY.search(undated)) and (day := read_day(undated, calendar, check_in))):
        return None
    if clock is None and re.search(r"\bbefore\b|\bvor\b|日前", words):
        return replace(terms, last_day=day - timedelta(1), last_time=time(23, 59))
    # A spreadsheet gives a bare day the time 00:00.
    is_bare = clock == time(0) and not re.search("[a-z]{3}", words)
    return replace(terms, last_day=day, last_time=None if is_bare else clock)


@lru_cache(maxsize=1024)
def cancellation(text: str, calendar: Calendar, check_in: date | None) -> Cancellation | None:
    """Reads "non-refundable" and "Free until 18:00 on 3 May, then non-refundable"."""
    words = fold(text).replace("_", " ")
    if re.search(r"(?:non-? ?refundable|no refunds?) (?:after|from)", words) and not says("free", words):
        words = re.sub(r".*?\bafter\b", "until", re.sub(r".*?\bfrom\b", "until before", words))
    now = _LATER.split(words)[0]
    if (policy := _policy(now, flag(text))) is None:
        return None
    terms = Cancellation(policy, text=None if flag(text) is not None else shorten(text, 120))
    return (with_deadline(terms, now, calendar, check_in) or terms) if policy != "none" else terms


def _policy(words: str, answer: bool | None) -> Policy | None:
    words = phrases("words", "no_cost").sub(" free ", phrases("words", "beside_cancelling").sub("", words))
    is_granted = says("refundable", words) or bool(DAY.match(words) or _NOTICE.match(words))
    if says("non_refundable", words) or answer is False or (is_granted and says("not", words)):
        return "none"
    if says("grace", words):  # some hours after booking, to undo a slip
        return "none"
    if says("partly_refundable", words) or re.search(r"(?<!\d)\d\d? ?%", words):
        return "partial"
    has_price = FIGURE.search(_NOTICE.sub("", DAY.sub("", _CLOCK.sub("", words))).replace("100%", ""))
    is_paid = (has_price and re.search(r"[$€£¥元]", words)) or re.search(r"\bextra\b", words)
    return "free" if (is_granted or answer) and not is_paid else None
