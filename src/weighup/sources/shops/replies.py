"""Values out of a service's JSON, which may have any shape. What is missing or odd is None or empty."""

import re
from datetime import date
from decimal import Decimal
from typing import Any

from weighup.errors import WeighupError
from weighup.formats.pages.claims import as_text, each
from weighup.messages import Message
from weighup.products.offers import Stock
from weighup.sources.net.web import Reply
from weighup.values.links import parts_of
from weighup.values.money import Money, is_currency
from weighup.values.text import printable, valid

_FIGURE = re.compile(r"[0-9]{1,14}(?:\.[0-9]{1,20})?")


def at(value: Any, path: str) -> Any:
    """A `*` is the first of a list's items or of an object's values.

    >>> at({"a": {"x7": {"low": 1}}}, "a.*.low"), at({"a": [5]}, "a.0"), at({"a": 1}, "a.b")
    (1, 5, None)
    """
    for step in filter(None, path.split(".")):
        if isinstance(value, list):
            value = {str(place): one for place, one in enumerate(value[:100])}
        if not isinstance(value, dict):
            return None
        value = next(iter(value.values()), None) if step == "*" else value.get(step)
    return value


def text(value: Any, path: str = "") -> str:
    return str(as_text(at(value, path)))


def link(value: Any, path: str) -> str | None:
    """Not through `text`, which would read the "&reg" of "&region=" as an entity."""
    found = at(value, path)
    return printable(valid(found)) if isinstance(found, str) and parts_of(found) else None


def rows(value: Any, path: str = "") -> list[dict[str, Any]]:
    return each(at(value, path))


def listed(reply: Reply, value: Any, path: str = "") -> list[dict[str, Any]]:
    """A list that must be there, since a reply without it is not an empty result."""
    if not isinstance(at(value, path), list):
        raise reply.malformed()
    return rows(value, path)


def figure(value: Any, path: str = "", places: int = 0) -> Decimal | None:
    """`places` is for a count of minor units."""
    written = text(value, path)
    return Decimal(written).scaleb(-places) if _FIGURE.fullmatch(written) else None


def currency(value: Any, path: str) -> str | None:
    code = text(value, path).upper()
    return code if is_currency(code) else None


def money(amount: Decimal | None, code: str | None) -> Money | None:
    return None if amount is None or code is None else Money(amount, code)


def day(value: Any, path: str) -> date | None:
    try:
        return date.fromisoformat(text(value, path)[:10])
    except ValueError:
        return None


def stock(value: Any, path: str) -> Stock | None:
    """By a flag that says whether it can be had."""
    is_had = at(value, path)
    return None if is_had is None else "in_stock" if is_had is True else "out_of_stock"


def branded(title: str, brand: str) -> str:
    """A maker's own shop leaves its name out of its titles."""
    return title if brand.lower() in title.lower() else f"{brand} {title}"


def unpriced(name: str) -> WeighupError:
    return WeighupError("source_failed.unpriced", source=name)


def gone(name: str) -> WeighupError:
    return WeighupError("source_failed.gone", source=name)


def is_gone(why: Message) -> bool:
    return why.key == "source_failed.gone" or why.params.get("status") in (404, 410)


def declined(name: str, reason: str) -> WeighupError:
    """In the service's own words."""
    return WeighupError("source_failed.server", source=name, reason=reason[:200].rstrip("."))
