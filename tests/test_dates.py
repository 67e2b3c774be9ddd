import time
import warnings
from datetime import UTC, date, datetime

import pytest

from weighup.values.dates import Calendar, parse_day, parse_time

DECEMBER = Calendar(datetime(2027, 12, 10, 12, tzinfo=UTC), "US")


@pytest.mark.parametrize(
    ("text", "day"),
    [
        ("Dec 12", date(2027, 12, 12)),
        ("Jan 5", date(2028, 1, 5)),
        ("Mar 3", date(2028, 3, 3)),  # past a leap day
        ("Mar 3, 2027", date(2027, 3, 3)),
    ],
)
def test_a_day_without_a_year_is_the_coming_one(text, day):
    assert parse_day(text, DECEMBER) == day


@pytest.mark.parametrize(
    ("zone", "country", "hour"),
    [
        ("", "US", 12),
        ("EST", "US", 17),
        ("CST", "US", 18),
        ("CST", "CN", 4),
        ("UTC+8", "US", 4),
        ("-0300", "US", 15),
        ("XYZT", "US", None),
    ],
)
def test_a_time_is_in_the_zone_that_it_names(zone, country, hour):
    moment = parse_time(f"Dec 3, 2027 12:00 {zone}", Calendar(DECEMBER.now, country))
    assert (moment and moment.hour) == hour


@pytest.mark.skipif(not hasattr(time, "tzset"), reason="the zone cannot be changed here")
def test_the_machines_own_zone_is_known_by_its_name():
    try:
        with pytest.MonkeyPatch.context() as patch:
            patch.setenv("TZ", "IST-5:30")
            time.tzset()
            assert parse_time("Dec 3, 2027 12:00 IST", DECEMBER) == datetime(2027, 12, 3, 6, 30, tzinfo=UTC)
    finally:
        time.tzset()


def test_reading_a_time_leaves_the_warning_filters_alone(monkeypatch):
    """They belong to the process, and a server reads times on many threads."""
    from dateutil import parser

    parse, during = parser.parse, []

    def watched(*words, **options):
        during.append([*warnings.filters])
        return parse(*words, **options)

    monkeypatch.setattr(parser, "parse", watched)
    with warnings.catch_warnings(action="ignore"):
        parse_time("Dec 3, 2027", DECEMBER)
        assert during == [warnings.filters]
