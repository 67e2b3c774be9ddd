"""Specs as people paste them: a product's name, and then a line for each spec."""

import re
from collections.abc import Iterator

from weighup.formats import limits
from weighup.formats.pages.as_sheet import Row, aligned, table_of_rows
from weighup.formats.spec_sheet import is_known_name
from weighup.formats.tables import Table, is_json
from weighup.products.attributes import Vocabulary
from weighup.products.headers import read_header

_PAIR = re.compile(r"([^:：\t=]{1,60}?)\s*(?:[:：=]\s*(?!//)|\t| [-–—] )\s*([^\t]*)")
_BULLET = re.compile(r"^(?:[-*•·–#]+|\d{1,2}[.)])\s+|\*\*")


def table_of_lists(text: str, file: str, vocabulary: Vocabulary) -> Table | None:
    """None for any other text, such as a table."""
    if len(text) > limits.BRIEF_CHARACTERS or is_json(text, file):
        return None
    lines = [_BULLET.sub("", line.strip()) for line in text.splitlines()]
    lists = [*_lists(lines, vocabulary)]
    known = [sum(is_known_name(label, vocabulary) for label, _ in pairs) for _, pairs in lists]
    if not (lists and all(known) and 2 * sum(len(pairs) for _, pairs in lists) >= sum(map(bool, lines))):
        return None
    return table_of_rows([_row(name, pairs, vocabulary) for name, pairs in lists], file, "lists")


def _lists(lines: list[str], vocabulary: Vocabulary) -> Iterator[tuple[str, list[tuple[str, str]]]]:
    """A product starts at a line that is no spec, or where one of its specs comes again."""
    name, after_gap = "", True
    pairs: list[tuple[str, str]] = []
    for line in lines:
        if not line:
            after_gap = True
            continue
        found = _PAIR.fullmatch(line)
        is_spec = bool(found and found[2] and (is_known_name(found[1], vocabulary) or not after_gap))
        if found and is_spec:
            if after_gap and any(found[1].casefold() == label.casefold() for label, _ in pairs):
                yield name, pairs
                name, pairs = "", []
            pairs.append((found[1], found[2]))
        elif pairs:
            yield name, pairs
            name, pairs = line.removesuffix(":"), []
        else:
            name = name or line.removesuffix(":")
        after_gap = False
    if pairs:
        yield name, pairs


def _row(name: str, pairs: list[tuple[str, str]], vocabulary: Vocabulary) -> Row:
    row = {"name": name}
    specs = dict(aligned(pairs, vocabulary))
    for label, text in pairs:
        header = read_header(label, vocabulary)
        if header.field in ("name", "brand", "id") and not row.get(header.field):
            row[header.field] = text
        elif not header.field and not any(aligned([(label, text)], vocabulary)):
            row.setdefault(label, text)  # what a page has in its offer, such as the price
    return row | specs
