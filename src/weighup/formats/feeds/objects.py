"""A feed in JSON or JSON Lines, an object at a time."""

import json
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain
from typing import Any

from weighup.errors import BadInput
from weighup.formats import limits
from weighup.formats.feeds.entries import Log
from weighup.formats.feeds.opening import Text, Window
from weighup.formats.feeds.rows import untyped
from weighup.formats.grid import IsKnown
from weighup.formats.records import DECODER, find_items, scalar
from weighup.values.money import is_currency

Item = tuple[int | None, dict[str, Any]]
_Path = tuple[str, ...]

_LISTS = ("products", "goods", "items", "edges", "nodes", "data", "results", "records", "rows")
_ONE_A_LINE = re.compile(r"\s*\{[^\r\n]*\}[ \t]*[\r\n]+\s*\{")
_OF_OBJECTS = re.compile(r"\[\s*\{")
_VALUE = re.compile(r"[^\s,]")
_OF_ONE = ((), ("product",), ("data",))
_AFTER_KEY = re.compile(r"[^\s:]")
_WRAPPERS = (*_LISTS, "product", "node", "item", "result")
# What a product itself has, and a wrapper with a "price_currency" or a "min_price" does not.
_OWN = re.compile(
    r"(?i)(?:(?:regular|sale|final|current|unit|base)[_ ]?)?price|preis|prix|цена|价格|sku|variants"
)
_SOLD = re.compile(r"(?i)price|preis|prix|цена|价|^(?:sku|variants)$")


@dataclass(frozen=True, slots=True)
class Objects:
    first: dict[str, Any]
    items: Iterator[Item]  # the first among them


def stream_objects(text: Text, is_known: IsKnown, log: Log) -> Objects | None:
    """None for a table written as lists."""
    if re.match(r"\s*\[\s*\[", text.head):
        return None
    log.format = "json"
    items = _objects(_values(text, is_known, log), log)
    first = next(items, None)
    return Objects(first[1], chain([first], items)) if first else Objects({}, items)


def text_at(item: dict[str, Any], key: str) -> str:
    """A list of words has a line for each."""
    value = item.get(key)
    if isinstance(value, list):
        return "\n".join(scalar(one) for one in value if isinstance(one, str))
    return "" if isinstance(value, dict) else untyped({key: scalar(value)})[key]


def members(item: dict[str, Any], key: str) -> list[dict[str, Any]]:
    value = item.get(key)
    return [one for one in (value if isinstance(value, list) else [value]) if isinstance(one, dict)]


def _objects(values: Iterator[tuple[int | None, Any]], log: Log) -> Iterator[Item]:
    for line, value in values:
        if not isinstance(value, dict | None):
            log.damage("row_unread.item", line=line)
        elif value and (inner := _wrapped(value)) is not None:
            yield from _objects(((line, item) for item in inner), log)
        elif value:
            yield line, value


def _wrapped(value: dict[str, Any]) -> list[dict[str, Any]] | None:
    """The products within a category, or within one of an API's replies. None if it is a product itself."""
    if not any(isinstance(value.get(key), dict | list) for key in _WRAPPERS) or any(
        map(_OWN.fullmatch, value)
    ):
        return None
    is_named = not {"id", "name", "title"}.isdisjoint(map(str.lower, value))
    for key in (key for key in _WRAPPERS if isinstance(value.get(key), dict | list)):
        inner = members(value, key)
        is_priced = isinstance(value[key], list) and inner and any(map(_OWN.fullmatch, inner[0]))
        if not is_named or key == "products" or is_priced:
            return inner
    return None


def _values(text: Text, is_known: IsKnown, log: Log) -> Iterator[tuple[int | None, Any]]:
    window = Window(text)
    opening = window.seek(re.compile(r"[\[{]"))
    if opening and opening[0] == "[":
        while opening and opening[0] == "[":
            window.move(window.at + 1)
            yield from _members(window, log, in_list=True)
            opening = window.seek(_VALUE)
        if opening and opening[0] != "`":
            log.damage("row_unread.item", line=window.line)
    elif _ONE_A_LINE.match(text.head):
        log.format = "jsonl"
        yield from _members(window, log, in_list=False)
    elif opening:
        yield from _within_object(text, is_known, log)


def _within_object(text: Text, is_known: IsKnown, log: Log) -> Iterator[tuple[int | None, Any]]:
    """A list of products somewhere within, or one product, or products under their ids."""
    lists, is_one = _survey(text, log)
    name = next((name for name in _LISTS if any(path[-1].lower() == name for path in lists)), None)
    if name is None:
        window = Window(text)
        window.seek(re.compile("{"))
        try:
            whole = _decode(window)
        except (json.JSONDecodeError, BadInput):
            window = Window(text)
            name = lists[0][-1].lower() if lists else None
        else:
            is_one = is_one or any(whole.get(key) == [] for key in _LISTS)
            yield from ((None, item) for item in ([whole] if is_one else find_items(whole, is_known)))
        if name is None:
            yield from _members(window, log, in_list=False)
            return
    chosen = {path for path in lists if path[-1].lower() == name}
    yield from ((line, item) for path, line, item in _walk(text, log) if path in chosen and line is not None)


def _survey(text: Text, log: Log) -> tuple[list[_Path], bool]:
    """The lists that may be of products, the longest first, and whether the whole is one product."""
    sizes: Counter[_Path] = Counter()
    priced: set[_Path] = set()  # the lists, and the objects, that hold what is sold
    for path, line, value in _walk(text, Log(log.file)):
        if isinstance(value, str) and "currency" in path[-1].lower() and path[:-1] in _OF_ONE:
            log.currency = value.upper() if is_currency(value.upper()) else log.currency
        if line is not None:
            sizes[path] += 1
            if sizes[path] == 1 and isinstance(value, dict) and any(map(_SOLD.search, value)):
                priced.add(path)
        if _OWN.fullmatch(path[-1]) and not isinstance(value, list):  # a list of prices is a column
            priced.add(path[:-1])
        if len(sizes) + len(priced) > 2000:
            break
    outside = [
        path
        for path, _ in sizes.most_common()
        if path == ("products",) or priced.isdisjoint(path[:depth] for depth in range(len(path)))
    ]
    return [path for path in outside if path in priced] or outside, not priced.isdisjoint(_OF_ONE)


def _walk(text: Text, log: Log) -> Iterator[tuple[_Path, int | None, Any]]:
    """Through the objects, to each member of each list of objects, with its line, and to each other value."""
    window, path = Window(text), list[str]()
    while window.seek(re.compile("{")):
        window.move(window.at + 1)
        try:
            while (found := window.seek(_VALUE)) and (found[0] != "}" or path):
                if found[0] == "}":
                    path.pop()
                    window.move(found.end())
                    continue
                key = str(_decode(window))
                if not (found := window.seek(_AFTER_KEY)):
                    break
                if len(window.text) - window.at < 500:
                    window.more()
                if found[0] == "{" and len(path) < limits.NESTING:
                    path.append(key)
                    window.move(window.at + 1)
                elif _OF_OBJECTS.match(window.text, window.at):
                    window.move(window.at + 1)
                    yield from (((*path, key), *member) for member in _members(window, log, in_list=True))
                else:
                    yield (*path, key), None, _decode(window)
        except json.JSONDecodeError:
            found = None
        if found is None:
            if not log.counts["cut_short"]:
                log.damage("cut_short", line=window.line)
            return


def _members(window: Window, log: Log, in_list: bool) -> Iterator[tuple[int, Any]]:
    while found := window.seek(_VALUE):
        if found[0] == "`":  # the end of a block pasted from a chat
            return
        if in_list and found[0] == "]":
            window.move(found.end())
            return
        line = window.line
        indent = re.search(r"[\r\n]([ \t]*)$", window.text[max(0, window.at - 40) : window.at])
        try:
            yield line, _decode(window)
        except json.JSONDecodeError as error:
            # The next record opens a line as this one did. On one long line there is no telling.
            window.move(window.at + 1)
            following = re.compile(rf"(?<=[\r\n]){indent[1] if indent else ''}\{{")
            if not ((indent or not in_list) and window.seek(following)):
                log.damage("cut_short.json", line=line, reason=error.msg)
                window.seek(re.compile("(?!)"))  # matches nothing, and so reads to the end
                window.move(len(window.text))
                return
            log.damage("row_unread.json", line=line, reason=error.msg)
    if in_list:
        log.damage("cut_short", line=window.line)


def _decode(window: Window) -> Any:
    while True:
        try:
            value, end = DECODER.raw_decode(window.text, window.at)
        except json.JSONDecodeError as error:
            may_go_on = error.pos > len(window.text) - 20 or error.msg.startswith("Unterminated")
            if not (may_go_on and window.more()):
                raise
        except RecursionError:
            raise json.JSONDecodeError("nested too deeply", window.text, window.at) from None
        else:
            # A number at the window's edge may go on.
            if end < len(window.text) or isinstance(value, dict) or not window.more():
                window.move(min(end, len(window.text)))
                return value
