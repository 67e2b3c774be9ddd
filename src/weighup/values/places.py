"""Countries, and the place that an order ships to."""

import re
from dataclasses import dataclass
from functools import cache

from weighup import data
from weighup.errors import BadInput, suggest
from weighup.values.money import region_currencies
from weighup.values.text import name_key, plain

EU = frozenset(data.items(data.load("places")["eu"]))
# Where tax depends on the state or province.
FEDERAL = ("US", "CA")

_GENERIC_ENDINGS = ("io", "co", "ai", "tv", "me", "cc", "ly", "fm", "gg", "to", "eu")
_ANY_POSTCODE = re.compile(
    r"\b(?:[A-Z]\d[A-Z] ?\d[A-Z]\d|[A-Z]{1,2}\d[A-Z\d]? ?\d[A-Z]{2}|\d{4,6}(?:-\d{4})?)\b"
)
_POSTCODES = {
    "US": re.compile(r"\b\d{5}(?:-\d{4})?$"),
    "CA": re.compile(r"\b[A-Z]\d[A-Z] ?\d[A-Z]\d$"),
    "GB": re.compile(r"\b[A-Z]{1,2}\d[A-Z\d]? ?\d[A-Z]{2}$"),
}


@dataclass(frozen=True, slots=True)
class Place:
    country: str
    subdivision: str | None = None

    @property
    def code(self) -> str:
        return f"{self.country}-{self.subdivision}" if self.subdivision else self.country

    @property
    def currency(self) -> str:
        return region_currencies(self.country)[0]

    def name(self, language: str = "en") -> str:
        country = _territories(language).get(self.country, self.country)
        if not self.subdivision:
            return country
        return f"{data.load('places')[self.country][self.subdivision][0]}, {country}"


def customs_area(country: str) -> str:
    return "EU" if country in EU else country


@cache
def _territories(language: str) -> dict[str, str]:
    from babel import Locale

    return {
        code: name
        for code, name in Locale(language).territories.items()
        if code.isalpha() and code not in ("ZZ", "UN", "EZ", "QO")
    }


@cache
def _countries_in(language: str) -> dict[str, str]:
    codes = {name_key(name): code for code, name in _territories(language).items()}
    for code, names in data.load("places")["countries"].items():
        codes |= dict.fromkeys(map(name_key, data.items(names)), code)
    return codes


def country_code(text: str) -> str | None:
    """For a code or a name. "EU" counts, since goods are often marked so."""
    code = re.sub(r"-[A-Z]{2,3}$", "", text.strip().rstrip(".").upper())
    if len(code) == 2 and code in _territories("en"):
        return code
    found = (_countries_in(language).get(name_key(text)) for language in ("en", "zh", "de", "fr", "ru"))
    return next(filter(None, found), None)


def dispatch_country(text: str, destination: Place) -> str | None:
    """Where a parcel starts, from a country or a place in one. None for "IL" to a buyer in the US."""
    country = country_code(text)
    is_also_at_home = any(one.country == destination.country for one in _subdivisions(text))
    if country and not is_also_at_home:
        return country
    try:
        return parse_place(text).country
    except BadInput:
        return None


def parse_place(text: str) -> Place:
    """A code, a name or a postcode, alone or as the end of an address.

    >>> [parse_place(text).code for text in ("us-nj", "Albany, NY 12207", "M5V 2T6", "DE 10115")]
    ['US-NJ', 'US-NY', 'CA-ON', 'DE']
    """
    rest = plain(text).upper()[:200]
    if coded := re.fullmatch(r"([A-Z]{2})[-_ ]([A-Z]{2,3})", rest):
        country, part = coded.groups()
        if country in FEDERAL and part not in data.load("places")[country]:
            raise BadInput("unknown_place.subdivision", text=text, part=part, country=country)
        if country in FEDERAL:
            return Place(country, part)
    postcode = _ANY_POSTCODE.search(rest)
    if postcode:
        rest = rest.replace(postcode[0], ",")
    parts = [part.strip(" -") for part in rest.split(",") if part.strip(" -")]
    named = _named(parts)
    by_postcode = _by_postcode(postcode[0]) if postcode else None
    if by_postcode and (
        not parts or any(one.code in (by_postcode.code, by_postcode.country) for one in named)
    ):
        return by_postcode
    # "DE" is Germany, for which there are rates, rather than Delaware. "IN" could well be either.
    named = [one for one in named if one.country in EU] or named
    if len(named) > 1:
        choices = [one.code if one.subdivision else one.name() for one in named]
        raise BadInput("unknown_place.ambiguous", text=text, choices=choices)
    if named and named[0].country != "EU":
        region_currencies(named[0].country)  # refuses Antarctica
        return named[0]
    if postcode:
        raise BadInput("unknown_place.postcode", text=text)
    names = [
        *_territories("en").values(),
        *(row[0] for country in FEDERAL for row in data.load("places")[country].values()),
    ]
    hint = suggest(text, names)
    raise BadInput("unknown_place", text=text, hint=hint if hint.key == "hint.nearest" else "")


def _named(parts: list[str]) -> list[Place]:
    """What the end of an address may mean."""
    if not parts:
        return []
    last = parts[-1]
    country = country_code(last)
    if (
        country in FEDERAL
        and len(parts) > 1
        and (within := [one for one in _subdivisions(parts[-2]) if one.country == country])
    ):
        return within
    places = _subdivisions(last)
    if not (places or country):
        places = _subdivisions(last.rpartition(" ")[2])  # "Newark NJ"
    if places and len(parts) > 1:
        return places  # after a city, "CA" and "DE" are states
    return [*places, Place(country)] if country else places


def _subdivisions(text: str) -> list[Place]:
    key = name_key(text)
    return [
        Place(country, code)
        for country in FEDERAL
        for code, (name, _) in data.load("places")[country].items()
        if key in (code.lower(), name_key(name))
    ]


def _by_postcode(postcode: str) -> Place | None:
    country = next((country for country, pattern in _POSTCODES.items() if pattern.fullmatch(postcode)), None)
    if country not in FEDERAL:
        return Place(country) if country else None
    for code, (_, spans) in data.load("places")[country].items():
        for low, high in (span.split("-") for span in data.items(spans)):
            if low <= postcode[: len(low)] <= high:
                return Place(country, code)
    return None


def country_of_host(host: str) -> str | None:
    """By its ending, unless that is sold as a generic one."""
    ending = host.rpartition(".")[2].lower()
    if len(ending) != 2 or not ending.isalpha() or ending in _GENERIC_ENDINGS:
        return None
    return "GB" if ending == "uk" else ending.upper()


def postcode_in(text: str) -> str | None:
    """
    >>> postcode_in("Newark, NJ 07102"), postcode_in("US-NJ")
    ('07102', None)
    """
    found = _ANY_POSTCODE.search(plain(text).upper()[:200])
    return found[0] if found else None
