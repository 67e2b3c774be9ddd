"""Addresses as they are shown and followed: without what credits a click to someone."""

import re
from functools import cache
from urllib.parse import SplitResult, unquote, urljoin, urlsplit

from weighup import data
from weighup.values.text import printable, valid


@cache
def _pattern(key: str) -> re.Pattern[str]:
    return re.compile(data.load("offers")["links"][key], re.VERBOSE)


def is_address(text: str) -> bool:
    return text.lower().startswith(("http://", "https://"))


def parts_of(url: str) -> SplitResult | None:
    """Of a web address that has a host, and a port that could be one."""
    try:
        parts = urlsplit(url.strip())
        return parts if parts.scheme in ("http", "https") and parts.hostname and parts.port != 0 else None
    except ValueError:
        return None


def joined(base: str, link: str) -> str | None:
    """Where a page's link leads, if that is a web address."""
    try:
        return url if parts_of(url := urljoin(base, link)) else None
    except ValueError:
        return None


def site_of(url: str) -> str:
    """
    >>> site_of("https://me:pw@WWW.Shop.example/a"), site_of("http://localhost:8001")
    ('shop.example', 'localhost:8001')
    """
    parts = parts_of(url)
    return parts.netloc.rpartition("@")[2].lower().removeprefix("www.") if parts else ""


def page_name(url: str) -> str:
    """An address is known by its shop and the end of its path."""
    end = unquote(url.partition("?")[0].rstrip("/").rpartition("/")[2])
    return printable(valid(f"{site_of(url)} {end}" if url.count("/") > 2 else end))


def root_of(url: str) -> str:
    parts = parts_of(url)
    return f"{parts.scheme}://{parts.netloc.rpartition('@')[2].lower()}" if parts else ""


def clean_link(url: str) -> str:
    """The shop's own address. What is left of the query stays as it was written.

    >>> clean_link("https://shop.example/p/1?variant=2&utm_source=x&tag=site-20#top")
    'https://shop.example/p/1?variant=2#top'
    >>> clean_link("https://go.skimresources.com/?id=1&url=https%3A%2F%2Fshop.example%2Fp%3Faff_id%3D7")
    'https://shop.example/p'
    """
    for _ in range(4):  # one network may forward to another
        if ("?" not in url and "/ref=" not in url and "@" not in url) or not (parts := parts_of(url)):
            return url
        pairs = [one.partition("=") for one in parts.query.split("&") if one]
        targets = (unquote(value) for name, _, value in pairs if _pattern("target").fullmatch(name.lower()))
        target = next(filter(parts_of, targets), None)
        if not (target and _pattern("forwarding").search(f"{site_of(url)}{parts.path}")):
            kept = "&".join(
                "".join(one) for one in pairs if not _pattern("tracking").fullmatch(one[0].lower())
            )
            # To a script with nothing else to go by, this is the product's reference.
            if not kept and re.search(r"\.(?:php|aspx?|jsp|cfm)$", parts.path):
                kept = "&".join("".join(one) for one in pairs if one[0].lower() == "ref")
            host, path = parts.netloc.rpartition("@")[2], parts.path.partition("/ref=")[0]
            return parts._replace(netloc=host, path=path, query=kept).geturl()
        url = target
    return url


def is_shop_front(url: str) -> bool:
    """A shop to search, where any other address is a page to read."""
    return url.rstrip("/").count("/") == 2 and "?" not in url


def public_address(url: str) -> str:
    """Without the password and the query, either of which may be a key.

    >>> public_address("https://me:secret@shop.example/feed.xml?token=1")
    'https://shop.example/feed.xml'
    """
    return re.sub(r"(?<=://)[^/]*@|[?#].*", "", url)
