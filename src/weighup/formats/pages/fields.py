"""The fields of an offer other than its price and stock, each from the surest source that gives it."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from typing import Any

from weighup.formats import offer_cells as cells
from weighup.formats.pages import terms
from weighup.formats.pages.claims import Claim
from weighup.formats.pages.specs import field_names
from weighup.products.catalog import gtin_key
from weighup.products.offers import Shipping, Stock
from weighup.products.pages import Candidate, PageSpec
from weighup.products.specs import parse_spec
from weighup.values.dates import Calendar
from weighup.values.money import Money
from weighup.values.places import country_code
from weighup.values.text import is_blank, name_key, shorten, unjoin

_ID_IN_ADDRESS = re.compile(
    r"/(?:dp|gp/product)/([A-Z\d]{10})\b|(?:[/_=,-]|/[a-z])(\d{6,14})(?:\.[a-z]{1,5}|-?p\w{0,2}\.html)?/?(?:[?#]|$)"
)


def of_specs(specs: Sequence[PageSpec]) -> Claim:
    named = sorted(
        (field_names()[key][::-1], one.value) for one in specs if (key := name_key(one.name)) in field_names()
    )
    return Claim("page", {field: value for (_, field), value in reversed(named)})


def of_address(url: str | None) -> Claim:
    found = _ID_IN_ADDRESS.search((url or "").partition("?")[0].partition("#")[0])
    return Claim("address", {"id": found[1] or found[2]} if found else {})


def choose_fields(
    claims: Sequence[Claim],
    money: Money | None,
    hints: Sequence[str],
    calendar: Calendar,
    stock: Stock | None,
) -> tuple[dict[str, Any], list[Candidate]]:
    """`claims` stand in order of trust. The names are those of PageOffer."""
    readers: dict[str, tuple[str, Callable[[str], Any]]] = {
        "title": ("title", lambda text: shorten(text, 300)),
        "brand": ("brand", _name),
        "sku": ("sku", _code),
        "gtin": ("gtin", _barcode),
        "mpn": ("mpn", lambda text: _code(text) if re.search(r"\d", text) else None),
        "condition": ("condition", _condition),
        "seller_name": ("seller", _name),
        "shipped_by": ("shipped_by", _name),
        "seller_rating": ("seller_rating", cells.seller_rating),
        "seller_ratings_count": ("seller_ratings", cells.count),
        "shipping": ("shipping", lambda text: _shipping(text, money, hints)),
        "ships_from": ("ships_from", country_code),
        "ship_to": ("ship_to", _name),
        "delivery_date": ("delivery", lambda text: terms.delivery_day(text, calendar, stock)),
        "return_days": ("returns", terms.return_days),
        "warranty_months": ("warranty", _warranty),
        "rating": ("rating", _rating),
        "reviews_count": ("reviews", lambda text: cells.count(text.strip("() ")) or None),
        "coupon": ("coupon", _name),
    }
    chosen: dict[str, Any] = {}
    candidates: list[Candidate] = []
    for name, (key, read) in readers.items():
        found = [*_readings(key, read, claims)] or ([*_readings("id", read, claims)] if key == "sku" else [])
        if found:
            chosen[name] = found[0][0]
        for at, (value, claim, text) in enumerate(found):
            verdict = "differs" if value != found[0][0] else "agrees" if at else "chosen"
            candidates.append(Candidate(name, shorten(text, 100), claim.origin, verdict))
    # Markup says "new" by default, so whatever admits to wear is believed.
    worn = [
        *(one for one, _, _ in _readings("condition", _condition, claims)),
        cells.wear(chosen.get("title", "")),
    ]
    chosen["condition"] = next((one for one in worn if one in ("refurb", "used")), chosen.get("condition"))
    distinct: dict[tuple[str, ...], Candidate] = {}
    for one in candidates:
        distinct.setdefault(one[:3], one)
    return chosen, [*distinct.values()]


def _readings(
    key: str, read: Callable[[str], Any], claims: Sequence[Claim]
) -> Iterator[tuple[Any, Claim, str]]:
    for one in claims:
        text = one.fields.get(key, "")
        if not is_blank(text) and (value := read(text)) is not None:
            yield value, one, text


def _name(text: str) -> str | None:
    return None if text.startswith(("http", "#")) or len(text) > 80 else text.strip(" .") or None


def _code(text: str) -> str | None:
    code = re.sub(r"(?i)^(?:sku|mpn|id):", "", text).strip()
    return code if 0 < len(code) <= 40 and code.count(" ") < 4 and code.strip("0") else None


def _barcode(text: str) -> str | None:
    digits = text.split()[0].strip(",").replace("-", "")
    return digits if gtin_key(digits) else None


def _condition(text: str) -> str | None:
    """eBay follows its word for it with a definition that has all the others."""
    words = unjoin(text.rpartition("schema.org/")[2].partition(":")[0])
    return "used" if "Damaged" in words else cells.condition(words[:40])


def _shipping(text: str, money: Money | None, hints: Sequence[str]) -> Shipping | None:
    found = terms.shipping_in(text, hints)
    if found and found.cost and money and not (found.cost.currency or found.cost.sign):
        return replace(found, cost=replace(money, amount=found.cost.amount))
    return found


def _warranty(text: str) -> float | None:
    return cells.period(text, "months") if re.search(r"\d.*[^\W\d]", text) and len(text) < 80 else None


def _rating(text: str) -> float | None:
    spec = parse_spec("rating", text)
    return round(spec.value, 2) if spec and isinstance(spec.value, float) and spec.value else None
