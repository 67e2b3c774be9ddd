"""Times and days as people and agents write them."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import UTC, date, datetime, time, timedelta
from functools import lru_cache, partial

from weighup.values.text import fold, plain

_HOURS_FROM_UTC = {
    zone: hours
    for hours, zones in {
        -10: "HST",
        -9: "AKST",
        -8: "PST",
        -7: "MST PDT",
        -6: "CST MDT",
        -5: "EST CDT",
        -4: "EDT",
        0: "UTC GMT Z",
        1: "BST CET MEZ",
        2: "CEST MESZ EET",
        3: "EEST MSK",
        8: "HKT SGT",
        9: "JST KST",
        10: "AEST",
        11: "AEDT",
    }.items()
    for zone in zones.split()
}
_WEEKDAYS = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")
_IN_OTHER_LANGUAGES = (
    *("montag", "dienstag", "mittwoch", "donnerstag", "freitag", "samstag", "sonntag"),
    *("lundi", "mardi", "mercredi", "jeudi", "vendredi", "samedi", "dimanche"),
    *("понедельник", "вторник", "среда", "четверг", "пятница", "суббота", "воскресенье"),
)
_DAYS_AHEAD = {
    "today": 0,
    "heute": 0,
    "今天": 0,
    "tomorrow": 1,
    "morgen": 1,
    "明天": 1,
    "次日达": 1,
    "übermorgen": 2,
    "后天": 2,
}
_SLASHED = re.compile(r"(\d\d?)[/-](\d\d?)[/-]\d{2,4}\b")
_SPAN = re.compile(r"(?:in |within )?(?:\d+ ?(?:-|to|bis) ?)?(\d{1,3}) ?(.*)")


@dataclass(frozen=True, slots=True)
class Calendar:
    """What settles a date that could be read two ways."""

    now: datetime
    country: str
    day_first: bool | None = None  # as other dates of the same column show

    @property
    def today(self) -> date:
        return self.now.astimezone().date()


def day_first_in(texts: Iterable[str]) -> bool | None:
    """Whether 31/01/2026 or 01/31/2026 is among these."""
    pairs = [(int(found[1]), int(found[2])) for text in texts if (found := _SLASHED.match(text))]
    orders = {first > 12 for first, second in pairs if max(first, second) > 12}
    return orders.pop() if len(orders) == 1 else None


def parse_time(text: str, calendar: Calendar) -> datetime | None:
    """In UTC. A time without a zone is local, and a day without a time is its start."""
    text = plain(text)[:80]
    try:
        if re.fullmatch(r"\d{5}(?:\.\d+)?", text):  # a spreadsheet's count of days
            moment = datetime(1899, 12, 30) + timedelta(days=float(text))
        elif re.fullmatch(r"1\d{9}(?:\d{3})?", text):
            moment = datetime.fromtimestamp(int(text[:10]), UTC)
        elif re.fullmatch(r"\d{4}-\d\d-\d\d(?:[T ][\d:.]+(?:Z|[+-][\d:]+)?)?", text):
            moment = datetime.fromisoformat(text)
        else:
            moment = _loosely(text, calendar)
        return moment.astimezone(UTC) if 1990 < moment.year < 2200 else None
    except (ValueError, ArithmeticError, OSError):
        return None


def _loosely(text: str, calendar: Calendar) -> datetime:
    from dateutil import parser

    text = re.sub(r"[年月]", "-", text).replace("日", " ").strip("[] ").removeprefix("fetched ")
    # dateutil takes UTC+8 the POSIX way, as eight hours behind.
    text = re.sub(r"(?:UTC|GMT) ?(?=[+-]\d)", "", text)
    if not re.search(
        r"\d[./-]\d\d?[./-]\d|^\d\d?[/-]\d\d?\b|[A-Za-z]{3}.*\d|\d.*[A-Za-z]{3}|^\d\d?:\d\d", text
    ):
        raise ValueError(text)  # a lone "5" is no date
    is_dotted, is_year_first = bool(re.match(r"\d\d?\.\d", text)), bool(re.match(r"\d{4}", text))
    day_first = calendar.country not in ("US", "CN") if calendar.day_first is None else calendar.day_first
    return parser.parse(
        text,
        default=datetime.combine(calendar.today, time()),
        tzinfos=partial(_seconds_from_utc, calendar),
        dayfirst=not is_year_first and (is_dotted or day_first),
    )


def _seconds_from_utc(calendar: Calendar, zone: str | None, stated: int | None) -> int | None:
    """None for local time, which an unknown zone must not pass for."""
    if zone in _HOURS_FROM_UTC:
        return 3600 * (8 if (zone, calendar.country) == ("CST", "CN") else _HOURS_FROM_UTC[zone])
    own_zones = (datetime(calendar.now.year, month, 1).astimezone().tzname() for month in (1, 7))
    if zone and stated is None and zone not in own_zones:
        raise ValueError(zone)
    return stated


def parse_day(text: str, calendar: Calendar, start: date | None = None) -> date | None:
    """A coming day: a date, a weekday, "tomorrow", or the far end of "3-5 business days" after `start`."""
    start = start or calendar.today
    words = re.sub(r"^(?:(?:by|arrives|on|get it|this|bis|am) )+|之?前$", "", fold(text))
    if words in _DAYS_AHEAD:
        return start + timedelta(_DAYS_AHEAD[words])
    weekday = next(
        (index for index, name in enumerate(_WEEKDAYS) if len(words) > 2 and name.startswith(words)), None
    )
    if words in _IN_OTHER_LANGUAGES:
        weekday = _IN_OTHER_LANGUAGES.index(words) % 7
    if found := re.fullmatch("本?(?:周|星期)([一二三四五六日天])", words):
        weekday = min(6, "一二三四五六日天".index(found[1]))
    if weekday is not None:
        return start + timedelta((weekday - start.weekday()) % 7)
    if span := _SPAN.fullmatch(words):
        count, unit = int(span[1]), span[2]
        if re.fullmatch(r"(?:business|working|work) ?days?|werktagen?|个?工作日", unit):
            days = (start + timedelta(ahead) for ahead in range(1, 2 * count + 4))
            return [start, *(day for day in days if day.weekday() < 5)][count]
        if re.fullmatch(r"days?|d|tagen?|jours?|天|weeks?|wochen?|周", unit):
            return start + timedelta(count * (7 if unit[0] in "w周" else 1))
    # Of "Dec 3 - Dec 8" or "Dec 3-8", the later.
    words = re.sub(r"^([a-z]+ )\d\d? ?- ?(?=\d\d?$)|^.+ (?:-|to) ", lambda found: found[1] or "", words)
    if (moment := parse_time(words.upper(), calendar)) is None:
        return None
    day = moment.astimezone().date()
    if day < start - timedelta(180) and not re.search(r"\d{4}|\d+[./]\d+[./]\d", words):
        from dateutil.relativedelta import relativedelta

        return day + relativedelta(years=1)
    return day


def show_time(moment: datetime) -> str:
    return f"{moment.astimezone(UTC):%Y-%m-%d %H:%M} UTC"


def stamp(moment: datetime) -> str:
    """As JSON gives it."""
    return moment.astimezone(UTC).isoformat(timespec="seconds")


@lru_cache(maxsize=64)  # a feed's stock is all of one time
def stamp_of(seconds: int) -> str:
    return stamp(datetime.fromtimestamp(seconds, UTC))
