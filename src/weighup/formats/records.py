"""JSON and JSON Lines, and spec lists packed into a cell, flattened to named text."""

import json
import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from decimal import Decimal
from typing import Any

from weighup import data
from weighup.errors import BadInput
from weighup.formats import limits
from weighup.formats.grid import check_size
from weighup.values.text import Exact, name_key, valid

Record = dict[str, str]

_CONTAINERS = frozenset(map(name_key, data.words("containers")))
_WRAPPERS = frozenset({"products", "items", "data", "results"})
_NAME_KEYS = ("name", "key", "label", "attribute", "title")
_AMOUNT_KEYS = ("value", "amount", "ratingvalue")
_SCALE_KEYS = ("max", "best", "bestrating", "scale", "out_of")
_UNIT_KEYS = ("unit", "units", "uom", "currency", "currencycode", "currency_code")
_SPACE = re.compile(r"[\s,]*")


def _number(text: str) -> Exact:
    # 1e999999 would otherwise be written out in full.
    is_scientific = re.fullmatch(r"[-\d.]{1,30}[eE][-+]?\d\d?", text)
    return Exact(format(Decimal(text), "f") if is_scientific else text)


DECODER = json.JSONDecoder(parse_float=_number, parse_int=Exact, parse_constant=lambda _: None, strict=False)


def read_json(text: str, file: str) -> list[tuple[int, Any]]:
    """Each top-level value with its line: one for JSON, many for JSON Lines."""
    values, line, at = [], 1, 0
    if text.count("{") > limits.ROWS:  # read whole, so many objects could take all memory
        check_size(file, max(text.count("\n{"), _first_lists_length(text)), 0)
    while (start := _SPACE.match(text, at).end()) < len(text):  # type: ignore[union-attr]
        line += text.count("\n", at, start)
        try:
            value, at = DECODER.raw_decode(text, start)
        except json.JSONDecodeError as error:
            raise BadInput(
                "bad_json", file=file, line=error.lineno, column=error.colno, reason=error.msg
            ) from None
        except RecursionError:
            raise BadInput("too_large.nesting", file=file, limit=limits.NESTING) from None
        values.append((line, value))
        line += text.count("\n", start, at)
    return values


def _first_lists_length(text: str) -> int:
    """As far as it is sound, and no further than the limit."""
    count, at = 0, text.find("[") + 1
    with suppress(ValueError, RecursionError):
        while count <= limits.ROWS:
            at = DECODER.raw_decode(text, _SPACE.match(text, at).end())[1]  # type: ignore[union-attr]
            count += 1
    return count


def find_items(value: Any, is_known: Callable[[str], bool], depth: int = 0) -> list[Any]:
    """The list of products within a document: itself, a wrapper's list, or the values under their ids."""
    if not isinstance(value, dict) or depth > 4:
        return value if isinstance(value, list) else [value]
    members = list(value.values())
    is_flat = all(
        isinstance(one, list) and not any(isinstance(cell, dict | list) for cell in one) for one in members
    )
    if is_flat and len(members) > 1 and len(set(map(len, members))) == 1:  # a list for each column
        return [dict(zip(value, row, strict=True)) for row in zip(*members, strict=True)]
    lists = {
        key: one
        for key, one in value.items()
        if isinstance(one, list) and one and isinstance(one[0], dict) and name_key(key) not in _CONTAINERS
    }
    if lists:
        is_by_key = len(lists) == len(members) and _WRAPPERS.isdisjoint(lists)
        return [item for one in lists.values() for item in one] if is_by_key else max(lists.values(), key=len)
    nested = {key: one for key, one in value.items() if isinstance(one, dict)}
    if len(nested) == len(members) > 1 and _WRAPPERS.isdisjoint(nested):
        if sum(map(is_known, nested)) > len(nested) / 2:  # by column, then by row, as pandas writes
            rows = dict.fromkeys(row for column in nested.values() for row in column)
            return [{name: column.get(row) for name, column in nested.items()} for row in rows]
        return [{"id": key, **one} for key, one in nested.items()]
    inner = (
        find_items(one, is_known, depth + 1)
        for key, one in nested.items()
        if name_key(key) not in _CONTAINERS
    )
    return max([[value], *inner], key=len)


def flatten(item: dict[str, Any], file: str) -> Record:
    record: Record = {}
    for name, text in _pairs(item, "", file, 0):
        record[name] = record.get(name) or text
    # The record's own name or price outranks one among its specs, wherever that stands.
    own = {name: scalar(value) for name, value in item.items() if not isinstance(value, dict | list | tuple)}
    return record | {name: text for name, text in own.items() if text and name in record}


def unpack(cell: str, file: str) -> Record | None:
    """The specs in a cell that holds them as JSON, or as Python prints a list of pairs."""
    try:
        value = DECODER.decode(cell)
    except (ValueError, RecursionError):
        value = _python_literal(cell)
    named = _named(value)
    return None if named is None else flatten(named, file)


def _python_literal(cell: str) -> Any:
    from ast import literal_eval

    if len(cell) > 100_000 or re.search(r"\w{1000}", cell):  # a vast integer could not even be printed
        return None
    try:
        # Python warns of an escape that it does not know, and no filter of warnings is safe on threads.
        return literal_eval(
            re.sub(r"""\\([\\'"nrtxuU]?)""", lambda found: found[0] if found[1] else r"\\", cell)
        )
    except (ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
        return None


def scalar(value: Any) -> str:
    if isinstance(value, Exact):
        return value
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, int | float):
        return _number(str(value))
    return "" if value is None else valid(str(value).strip())


def _pairs(value: Any, name: str, file: str, depth: int) -> Iterator[tuple[str, str]]:
    if depth > limits.NESTING:
        raise BadInput("too_large.nesting", file=file, limit=limits.NESTING)
    if not isinstance(value, dict | list | tuple):
        text = scalar(value)
        if len(text) > limits.CELL_CHARACTERS:
            raise BadInput("too_large.value", file=file, name=name[:40], limit=limits.CELL_CHARACTERS)
        yield name, text
    elif depth and isinstance(value, dict) and (measure := _measure(value)) is not None:
        yield name, measure
    elif (named := _named(value)) is not None:
        prefix = "" if not depth or name_key(name.rpartition(" ")[2]) in _CONTAINERS else f"{name} "
        for key, member in named.items():
            yield from _pairs(member, prefix + scalar(key), file, depth + 1)
    else:
        parts = [text for member in value for _, text in _pairs(member, name, file, depth + 1) if text]
        yield name, parts[0] if len(parts) == 1 else ", ".join(parts)


def _named(value: Any) -> dict[str, Any] | None:
    """A mapping, or a list of (name, value) pairs or of {"name": …, "value": …} objects."""
    if isinstance(value, dict):
        return value
    if not isinstance(value, list | tuple) or not value:
        return None
    named = {}
    for entry in value:
        if isinstance(entry, list | tuple) and len(entry) == 2 and type(entry[0]) is str:
            named[entry[0]] = entry[1]
        elif (
            isinstance(entry, dict)
            and "value" in entry
            and (key := next((k for k in _NAME_KEYS if k in entry), None))
        ):
            given = _measure({k: v for k, v in entry.items() if k == "value" or k in _UNIT_KEYS})
            named[scalar(entry[key])] = entry["value"] if given is None else given
        else:
            return None
    return named


def _measure(value: dict[str, Any]) -> str | None:
    """{"value": 1.2, "unit": "kg"} is "1.2 kg"."""
    keys = {str(key).lower(): member for key, member in value.items() if not isinstance(member, dict | list)}
    amount = next((scalar(keys[key]) for key in _AMOUNT_KEYS if key in keys), None)
    unit = next((scalar(keys[key]) for key in _UNIT_KEYS if key in keys), "")
    if amount and (best := next((scalar(keys[key]) for key in _SCALE_KEYS if key in keys), "")):
        return f"{amount}/{best}"
    if amount is None or (len(value) > 1 and not unit and not {*_UNIT_KEYS} & {*keys}):
        return None
    text = f"{amount} {unit}" if amount and unit else amount
    return Exact(text) if isinstance(amount, Exact) else text
