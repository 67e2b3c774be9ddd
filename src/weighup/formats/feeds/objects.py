"""A feed in JSON or JSON Lines, an object at a time."""

import json
import re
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

Item = tuple[int | None, dict[str, Any]]

_LISTS = ("products", "items", "data", "results", "records", "goods", "rows")
_LIST = re.compile(rf'"(?:{"|".join(_LISTS)})"\s*:\s*\[(?=\s*\{{)', re.IGNORECASE)
_ANY_LIST = re.compile(r'"[^"\\]{1,200}"\s*:\s*\[(?=\s*\{)')
_ONE_A_LINE = re.compile(r'\s*\{"?[^\r\n]*[^\[\s][ \t]*[\r\n]+\{')
_VALUE = re.compile(r"[^\s,]")
_OF_A_PRODUCT = {"name", "title", "sku", "handle", "price", "variants"}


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
        elif value and isinstance(inner := value.get("product"), dict) and len(value) == 1:
            yield line, inner
        elif value and _OF_A_PRODUCT.isdisjoint(value) and (page := _page(value)):
            yield from _objects(((line, item) for item in page), log)
        elif value:
            yield line, value


def _page(value: dict[str, Any]) -> list[Any] | None:
    """Of an API's replies, saved one after another."""
    lists = (value.get(key) for key in _LISTS[:2])
    return next((one for one in lists if isinstance(one, list) and one and isinstance(one[0], dict)), None)


def _values(text: Text, is_known: IsKnown, log: Log) -> Iterator[tuple[int | None, Any]]:
    window = Window(text, log.file)
    opening = window.seek(re.compile(r"[\[{]"))
    if opening is None:
        return
    if opening[0] == "[":
        while opening and opening[0] == "[":
            window.move(window.at + 1)
            yield from _members(window, log, in_list=True)
            opening = window.seek(_VALUE)
        if opening:
            log.damage("row_unread.item", line=window.line)
    elif _ONE_A_LINE.match(text.head) and not _LIST.search(text.head.lstrip().partition("\n")[0]):
        log.format = "jsonl"
        yield from _members(window, log, in_list=False)
    elif (listed := _LIST.search(text.head)) and '"name"' not in text.head[: listed.start()][-200:]:
        yield from _lists(window, _LIST, log)
    else:
        yield from _of_any_shape(text, window, is_known, log)


def _lists(window: Window, pattern: re.Pattern[str], log: Log) -> Iterator[tuple[int, Any]]:
    """The members of a wrapper's list, and of any later one under the same key."""
    while found := window.seek(pattern):
        window.move(found.end())
        yield from _members(window, log, in_list=True)
        if pattern is _LIST:
            pattern = re.compile(re.escape(found[0].partition(":")[0]) + r":\s*\[(?=\s*\{)")


def _of_any_shape(
    text: Text, window: Window, is_known: IsKnown, log: Log
) -> Iterator[tuple[int | None, Any]]:
    """One product, a list under some other key, or products under their ids."""
    try:
        value = _decode(window, log.file)
    except (json.JSONDecodeError, BadInput):
        if _ANY_LIST.search(text.head):
            yield from _lists(Window(text, log.file), _ANY_LIST, log)
        else:
            yield from _members(Window(text, log.file), log, in_list=False)
        return
    is_one = (
        isinstance(value.get("variants"), list) or [*value] == ["product"] or {"name", "price"} <= {*value}
    )
    if any(value.get(key) == [] for key in _LISTS) and _OF_A_PRODUCT.isdisjoint(value):
        return
    yield from ((None, item) for item in ([value] if is_one else find_items(value, is_known)))
    yield from _members(window, log, in_list=False)


def _members(window: Window, log: Log, in_list: bool) -> Iterator[tuple[int, Any]]:
    while found := window.seek(_VALUE):
        if in_list and found[0] == "]":
            window.move(found.end())
            return
        line = window.line
        indent = re.search(r"[\r\n]([ \t]*)$", window.text[max(0, window.at - 40) : window.at])
        try:
            yield line, _decode(window, log.file)
        except json.JSONDecodeError as error:
            # The next record opens a line as this one did. On one long line there is no telling.
            window.move(window.at + 1)
            following = re.compile(rf"(?<=[\r\n]){indent[1] if indent else ''}\{{")
            if not ((indent or not in_list) and window.seek(following)):
                log.damage("cut_short.json", line=line, reason=error.msg)
                window.seek(re.compile("(?!)"))
                window.move(len(window.text))
                return
            log.damage("row_unread.json", line=line, reason=error.msg)
    if in_list:
        log.damage("cut_short", line=window.line)


def _decode(window: Window, file: str) -> Any:
    while True:
        try:
            value, end = DECODER.raw_decode(window.text, window.at)
        except json.JSONDecodeError as error:
            may_go_on = error.pos > len(window.text) - 20 or error.msg.startswith("Unterminated")
            if not (may_go_on and window.more()):
                raise
        except RecursionError:
            raise BadInput("too_large.nesting", file=file, limit=limits.NESTING) from None
        else:
            window.move(end)
            return value
