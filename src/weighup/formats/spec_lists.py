"""Specs as people paste them: a product's name, and then a line for each spec."""

import re
from collections import Counter
from collections.abc import Iterator

from weighup.formats import limits
from weighup.formats.pages.as_sheet import Row, aligned, table_of_rows
from weighup.formats.spec_sheet import is_known_name
from weighup.formats.tables import Table, is_json
from weighup.products.attributes import Vocabulary
from weighup.products.headers import read_header

Pairs = list[tuple[str, str]]

_PAIR = re.compile(r"([^:：\t=]{1,60}?)\s*(?:[:：=]\s*(?!//)|\t| [-–—] )\s*([^\t]*)")
_BULLET = re.compile(r"^(?:[-*•·–#]+|\d{1,2}[.)])\s+|\*\*")


def table_of_lists(text: str, file: str, vocabulary: Vocabulary) -> Table | None:
    """None for any other text, such as a table."""
    if len(text) > limits.BRIEF_CHARACTERS or is_json(text, file):
        return None
    lines = [_BULLET.sub("", line.strip()).strip() for line in text.splitlines()]
    lists = [*_lists(lines, vocabulary)]
    pairs = [one for _, own in lists for one in own]
    has_specs = all(any(_is_a_spec(label, vocabulary) for label, _ in own) for _, own in lists)
    if not (lists and has_specs and 2 * len(pairs) >= sum(map(bool, lines))):
        return None
    if all(is_known_name(one, vocabulary) for one in pairs[0]):  # the header of two columns
        return None
    rows = [_row(name, own, vocabulary) for name, own in lists]
    named = [row | {"name": row["name"] or str(number)} for number, row in enumerate(rows, 1)]
    return table_of_rows(named, file, "lists")


def _is_a_spec(label: str, vocabulary: Vocabulary) -> bool:
    return is_known_name(label, vocabulary) and not read_header(label, vocabulary).field


def _lists(lines: list[str], vocabulary: Vocabulary) -> Iterator[tuple[str, Pairs]]:
    """A product starts at a heading, or where its first label comes again.

    A heading that comes more than once, or that names a spec, only starts a section, such as Display.
    """
    name, pairs, is_opening, times = "", Pairs(), True, Counter(lines)
    for line in lines:
        found = _PAIR.fullmatch(line)
        # "Aster Air - 13 inch" after a gap is a name, though it looks like a spec.
        if found and found[2] and (is_known_name(found[1], vocabulary) or not is_opening):
            if pairs and found[1].casefold() == pairs[0][0].casefold():
                yield name, pairs
                name, pairs = "", []
            pairs.append((found[1], found[2]))
        elif line and times[line] == 1 and not is_known_name(line.removesuffix(":"), vocabulary):
            if pairs:
                yield name, pairs
                name, pairs = "", []
            name = name or line.removesuffix(":")
        is_opening = not line and bool(pairs or not name)
    if pairs:
        yield name, pairs


def _row(name: str, pairs: Pairs, vocabulary: Vocabulary) -> Row:
    row = {"name": name}
    specs = dict(aligned(pairs, vocabulary))
    for label, text in pairs:
        header = read_header(label, vocabulary)
        if header.field in ("name", "brand", "id") and not row.get(header.field):
            row[header.field] = text
        elif not header.field and not any(aligned([(label, text)], vocabulary)):
            row.setdefault(label, text)  # what a page has in its offer, such as the price
    return row | specs
