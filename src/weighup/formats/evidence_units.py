"""An agent's evidence units: what it says of one source, and the prices that it read there."""

import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from functools import cache
from typing import Any

from weighup import data
from weighup.errors import BadInput
from weighup.formats.fields import FieldNames
from weighup.formats.offer_cells import flag
from weighup.formats.records import Record, flatten, scalar
from weighup.products.evidence import Origin
from weighup.schemas.common import TableFile
from weighup.values.text import is_blank, name_key, shorten

_OF_A_UNIT = frozenset(("prices", "product_match", "coupon_attempts", "reverse_search"))
_OF_A_READ = ("snapshot_ts", "evidence_grade", "reader")
_NOTHING = re.compile(r"(?i)(?:none|nothing)(?: found)?\.?|")


def units_in(values: list[Any]) -> list[Any]:
    """The evidence units in a file, known by their `prices`; none if it is a plain table."""
    if len(values) == 1 and isinstance(values[0], dict) and "prices" not in values[0]:
        values = [one for one in values[0].values() if isinstance(one, list)][:1] or values
    units = values[0] if len(values) == 1 and isinstance(values[0], list) else values
    is_unit = [isinstance(unit, dict) and not _OF_A_UNIT.isdisjoint(unit) for unit in units]
    is_wrapper = (
        len(units) == 1
        and is_unit[0]
        and "prices" in units[0]
        and not {"retailer", "hotel", "status", "product_match"} & units[0].keys()
    )
    return units if any(is_unit) and not is_wrapper else []


def _record(value: Any, file: str, names: FieldNames) -> Record:
    """By field name where there is one."""
    flat = flatten(value, file) if isinstance(value, dict) else {}
    named = {names.of(name)[0] or name: text for name, text in flat.items() if not is_blank(text)}
    return named | {name: text for name, text in flat.items() if name in named and not is_blank(text)}


def unit_records(unit: Any, number: int, file: str, names: FieldNames) -> tuple[Record, list[Record]]:
    """What a unit says of all its prices, and a record for each. One with no price has one record."""
    prices = unit.get("prices") or [] if isinstance(unit, dict) else None
    attempts = unit.get("coupon_attempts") or [] if isinstance(unit, dict) else None
    if not (
        isinstance(prices, list)
        and isinstance(attempts, list)
        and all(isinstance(one, dict) for one in prices + attempts)
    ):
        raise BadInput("bad_unit", file=file, number=number)
    own = {key: value for key, value in unit.items() if not isinstance(value, dict | list)}
    shared = _record(own, file, names) | _record(unit.get("product_match"), file, names)
    return shared, [shared | _record(price, file, names) for price in prices or [{}]]


def with_attempts(unit: Any, records: Sequence[Record], file: str) -> Iterator[tuple[Record, list[Record]]]:
    """Each record of a unit, with the agent's attempts at coupons on it."""
    tried = [
        {key: text for key, text in flatten(one, file).items() if not is_blank(text)}
        for one in (unit.get("coupon_attempts") or [])[:20]
    ]
    for record in records:
        # A cart test is of one listing. With several in a unit, it is of those that claim the coupon.
        applies = len(records) == 1 or flag(record.get("coupon", "no")) is not False
        yield record, tried if applies else []


def findings_in(search: Any, number: int, file: str) -> list[str] | None:
    """What a search against the seller found. None if the form was left unfilled."""
    if search in (None, "", {}, False):
        return None
    if isinstance(search, dict):
        search = search.get("findings", search.get("results", True))
        if search is None:
            return None
    if isinstance(search, str):
        search = [] if _NOTHING.fullmatch(search.strip()) else [search]
    if not isinstance(search, list):
        raise BadInput("bad_unit.reverse_search", file=file, number=number)
    texts = (
        ", ".join(flatten(one, file).values()) if isinstance(one, dict) else scalar(one) for one in search
    )
    return [shorten(one, 200) for one in texts if one][:5]


def origin_of(file: TableFile, fields: Collection[str], is_json: bool) -> Origin:
    """Of a plain table. An agent may pass on a person's bare prices, which no time can ever confirm."""
    is_claimed = file.by_agent and any(name in fields for name in _OF_A_READ)
    return "reported" if is_claimed or (is_json and "reader" in fields) else "typed"


@cache
def _names_of_a_read() -> frozenset[str]:
    fields = data.load("offers")["fields"]
    return frozenset(name_key(name) for field in _OF_A_READ for name in (field, *data.items(fields[field])))


def claims_a_read(row: Mapping[str, Any]) -> bool:
    """Whether it says how, when or by whom its price was read."""
    names = _names_of_a_read()
    return any(
        key in _OF_A_UNIT or (name_key(key) in names and value is not None) for key, value in row.items()
    )
