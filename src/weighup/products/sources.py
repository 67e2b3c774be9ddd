"""What a source of offers declares of itself, and what came of asking it."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import date, datetime
from functools import cache
from typing import Any, Literal, NamedTuple
from urllib.parse import quote

from weighup import data
from weighup.messages import Message
from weighup.products.evidence import Grade
from weighup.products.retailers import retailer_named
from weighup.values.links import root_of, site_of

DepthName = Literal["quick", "standard", "deep"]
Status = Literal["read", "empty", "failed", "refused", "not-attempted"]
Outcome = Literal[
    "verified", "unverifiable", "dead", "fallback_used", "price_mismatch", "coupon_fake", "coverage_gap"
]

GUESSED_CONTROL = "new"  # for a shop of whose wares nothing is known
_LISTS = ("regions", "not_in", "sells", "brand", "covered_by")


class Depth(NamedTuple):
    name: DepthName
    sources: int
    rounds: int  # pages of results from each source
    verifiers: int  # further reads of each ranked price


@dataclass(frozen=True, slots=True)
class Source:
    key: str
    name: str
    kind: str  # which client reads it; "shop" is one whose platform is yet to be found
    origin: Literal["service", "shipped", "own", "given"]  # own is in the settings, and given in a request
    domain: str
    grade: Grade = "E1"
    address: str = ""
    regions: tuple[str, ...] = ()  # none for all
    not_in: tuple[str, ...] = ()
    keys: tuple[str, ...] = ()
    kept_hours: int | None = None  # how long its prices may be stored; None for as long as any
    channel: str | None = None
    sells: tuple[str, ...] = ()  # none for anything
    brand: tuple[str, ...] = ()
    search: str | None = None  # an address with {query} in it
    control: str = "cable"  # a word that a working search finds something for
    gate: Literal["login", "store"] | None = None
    ships_from: str | None = None
    replaces: str | None = None
    covered_by: tuple[str, ...] = ()
    last_verified: date | None = None

    def serves(self, country: str) -> bool:
        return (not self.regions or country in self.regions) and country not in self.not_in

    def search_link(self, words: str) -> str | None:
        return self.search.replace("{query}", quote(words, safe="")) if self.search else None

    @property
    def family(self) -> str:
        """A name that gives away neither a person's own shops nor which country's storefront they read."""
        return {"service": self.key, "shipped": shop_family(self.address)}.get(self.origin, "own")

    @property
    def public_name(self) -> str:
        """A shop of one brand, trade or region would tell what was bought or where, and goes by its class."""
        kin = [one for one in known_sources() if one.family == self.family]
        is_everywhere = not self.regions or len({region for one in kin for region in one.regions}) > 2
        is_telling = self.origin == "shipped" and (self.brand or self.sells or not is_everywhere)
        return (self.channel or "shop") if is_telling else self.family


@dataclass(frozen=True, slots=True)
class Attempt:
    source: Source
    status: Status
    why: Message | None = None
    link: str | None = None  # for a person to open instead
    queries: tuple[str, ...] = ()
    pages: int = 0
    items: int = 0  # the distinct results seen
    offers: int = 0
    fallbacks: tuple[Message, ...] = ()


@dataclass(frozen=True, slots=True)
class Observation:
    """A line of the log of live runs."""

    at: datetime
    domain: str
    source: str
    outcome: Outcome
    detail: str
    cause: str | None = None  # a code, which unlike the detail is safe to share
    correction: str | None = None


class Mention(NamedTuple):
    """A result of a web search."""

    title: str
    text: str
    url: str


def depth_named(name: DepthName) -> Depth:
    return Depth(name, **data.load("sources")["depths"][name])


def shop_family(url: str) -> str:
    """
    >>> shop_family("https://www.amazon.co.uk/s"), shop_family("https://electronics.sony.com")
    ('amazon', 'sony')
    """
    labels = site_of(url).split(".")
    return next((one for one in reversed(labels[:-1]) if one not in ("co", "com", "org", "net")), labels[0])


@cache
def known_sources() -> tuple[Source, ...]:
    table = data.load("sources")
    services = (Source(key, origin="service", **_fields(row)) for key, row in table["services"].items())
    return *services, *(_shop(key, row) for key, row in table["shops"].items())


def key_variables() -> dict[str, str]:
    """By each key's name in the settings, the variable that its service's own tools read."""
    rows = data.load("sources")["services"].values()
    return {name: variable for row in rows for name, variable in row.get("keys", {}).items()}


def _shop(key: str, row: Mapping[str, Any]) -> Source:
    search = row["search"]
    usual: dict[str, Any] = {
        "domain": "ebay-walmart-target" if row.get("regions") == "US" else "cross-border",
        "channel": "brand-direct" if "brand" in row else retailer_named(shop_family(search)).channel,
    }
    return Source(key, site_of(search), "page", "shipped", address=root_of(search), **usual | _fields(row))


def _fields(row: Mapping[str, Any]) -> dict[str, Any]:
    listed = {name: data.items(value) for name, value in row.items() if name in _LISTS}
    return {**row, **listed, "keys": tuple(row.get("keys", ()))}
