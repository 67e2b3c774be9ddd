"""A job's result, cut down to what a model should read first. Nothing is lost: `get_details` has the rest."""

import json
from collections import Counter
from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

from weighup.values.text import printable, shorten

MOST_BYTES = 7800
# Each try: how many entries a list keeps, and how long a text may be.
_CUTS = (
    *((entries, 400) for entries in (50, 35, 25)),
    *((entries, 200) for entries in (20, 16, 13, 10, 8, 6, 5, 4, 3, 2)),
    (1, 120),
    (0, 60),
)
DETAIL_LENGTH = 1500
# What a reply must not be read without.
_CAUTIONS = ("next_steps", "warnings", "not_checked", "caveats", "flags", "missing")
# A comparison misleads without its picks and its criteria, so its products go first.
_SPARED = ("recommendations", "criteria", "comparison_matrix.criteria", "comparison_matrix.cells.*")
_OWN_WORDS = ("message", "how_sure", "question", "recommendation", "considerations")
_LONGEST_LINK = 2000


class _Limits(NamedTuple):
    entries: int
    length: int
    reword: Callable[[str], str]
    omitted: Counter[str]


def size(value: Any) -> int:
    return len(as_text(value).encode())


def as_text(value: Any) -> str:
    return json.dumps(value, ensure_ascii=False, separators=(",", ":"))


def fitted(value: Mapping[str, Any], reword: Callable[[str], str], is_detail: bool = False) -> dict[str, Any]:
    """All lists are cut alike, so that parallel ones stay in step. `omitted` counts what each lost."""
    for entries, length in ((1000, DETAIL_LENGTH), *_CUTS) if is_detail else _CUTS:
        omitted: Counter[str] = Counter()
        cut: dict[str, Any] = _cut(value, "", "", _Limits(entries, length, reword, omitted))
        cut |= {"omitted": dict(omitted)} if omitted else {}
        if size(cut) <= MOST_BYTES:
            break
    return cut


def _cut(value: Any, path: str, key: str, limits: _Limits) -> Any:
    kind = type(value)
    if kind is str:
        if key in _OWN_WORDS:
            return shorten(_safe(limits.reword(value)), 2 * limits.length)
        is_link = key.endswith("url") and limits.entries
        length = _LONGEST_LINK if is_link else limits.length
        return shorten(_safe(value), length) if len(value) > 60 else _safe(value)
    if kind is list:
        least = 12 if path in _SPARED else 8 if key in _CAUTIONS else 0
        most = max(limits.entries, min(least, 4 * limits.entries))
        if len(value) > most:
            limits.omitted[path] += len(value) - most
        return [_cut(one, f"{path}.*", key, limits) for one in value[:most]]
    if kind is dict:
        # The keys of a map, unlike a record's, are somebody's text.
        if len(value) > 45 or any(len(name) > 60 for name in value):
            kept = [*value.items()][: limits.entries]
            limits.omitted[path] += len(value) - len(kept)
            value = {shorten(name, 60): one for name, one in kept}
        return {
            name: _cut(one, f"{path}.{name}" if path else name, name, limits) for name, one in value.items()
        }
    return value


def _safe(text: str) -> str:
    """One line, so that a shop's text cannot pose as anything but a value."""
    return text if text.isprintable() else printable(text)
