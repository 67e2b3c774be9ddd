"""Shops by name: their class of channel, and how far a price seen there can be trusted."""

import re
from dataclasses import dataclass
from functools import cache, lru_cache
from typing import Literal

from weighup import data
from weighup.values.text import any_phrase, fold, name_key

Channel = Literal[
    "mass-market",
    "category-specialist",
    "brand-direct",
    "warehouse",
    "local-pickup-only",
    "cross-border",
    "refurb",
    "c2c",
]

_DOMAIN = re.compile(
    r"^(?:https?://)?(?:www\.)?|\.(?:com?\.)?[a-z]{2,3}/?$|,? (?:inc|llc|ltd|gmbh|services llc)\.?$",
    re.IGNORECASE,
)


@dataclass(frozen=True, slots=True)
class Retailer:
    key: str
    channel: str | None = None
    country: str | None = None
    memberships: tuple[str, ...] = ()
    grade: str = "E1"
    affiliate: bool = False
    tier: str | None = None
    cart: str | None = None


@lru_cache(maxsize=65536)
def shop_key(name: str) -> str:
    """Equal for "Best Buy" and "www.bestbuy.com"."""
    return name_key(_DOMAIN.sub("", _DOMAIN.sub("", name.strip()))) or name.strip()


def retailer_named(name: str) -> Retailer:
    return _known().get(shop_key(name)) or Retailer(shop_key(name))


def best_grade(host: str) -> str:
    """Of a price seen at this host, whatever its subdomain."""
    labels = host.lower().removeprefix("www.").split(".")[:-1]
    return max(retailer_named(name).grade for name in (*labels, " ".join(reversed(labels))))


def names_an_affiliate(text: str) -> bool:
    return retailer_named(text).affiliate or _affiliates().search(fold(text)) is not None


@cache
def _affiliates() -> re.Pattern[str]:
    rows = data.load("retailers").values()
    return any_phrase(name for row in rows if row.get("affiliate") for name in data.items(row["names"]))


def membership_key(name: str) -> str:
    return name_key(name.replace("+", " plus"))


@cache
def _known() -> dict[str, Retailer]:
    known: dict[str, Retailer] = {}
    for key, row in data.load("retailers").items():
        about = {
            name: row[name]
            for name in ("channel", "country", "grade", "affiliate", "tier", "cart")
            if name in row
        }
        retailer = Retailer(
            key, memberships=tuple(map(membership_key, data.items(row.get("memberships", "")))), **about
        )
        known |= dict.fromkeys(map(shop_key, data.items(row["names"])), retailer)
    return known
