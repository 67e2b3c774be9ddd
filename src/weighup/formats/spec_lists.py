"""Specs as people paste them: a product's name, and then a line for each spec."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import takewhile
from typing import Literal, NamedTuple

from weighup import data
from weighup.formats import limits
from weighup.formats.pages.as_sheet import Row, aligned, table_of_rows
from weighup.formats.spec_sheet import is_known_name
from weighup.formats.tables import Table, is_json
from weighup.messages import message
from weighup.products.attributes import Vocabulary
from weighup.products.headers import Match, read_header
from weighup.values.prices import read_prices
from weighup.values.text import name_key, name_words, shorten

_PAIR = re.compile(r"([^:：\t=]{1,60}?)\s*(?:[:：=]\s*(?!//)|\t| [-–—] )\s*([^\t]+)")
_BARE_AMOUNT = re.compile(r"(?i)(?:(?:from|now|only|ab|от) )?[^\d,]{0,4}\d[\d.,' ]{0,14}\D{0,5}")
_BULLET = re.compile(r"^(?:[-*•·–#]+|\d{1,2}[.)])\s+|\*\*")


class _Line(NamedTuple):
    kind: Literal["gap", "section", "title", "spec"]
    label: str = ""
    text: str = ""


@dataclass(slots=True)
class _Listed:
    name: str = ""
    specs: list[_Line] = field(default_factory=list)


def table_of_lists(text: str, file: str, vocabulary: Vocabulary) -> Table | None:
    """None for any other text, such as a table."""
    if len(text) > limits.BRIEF_CHARACTERS or is_json(text, file):
        return None
    lines = [*_sorted([_BULLET.sub("", one.strip()).strip() for one in text.splitlines()], vocabulary)]
    specs, (products, unused) = [one for one in lines if one.kind == "spec"], _products(lines, vocabulary)
    if not (products and len(specs) > len(unused)):
        return None
    is_header = is_known_name(specs[0].label, vocabulary) and _is_a_spec(specs[0].text, vocabulary)
    if is_header or not all(any(_is_a_spec(own.label, vocabulary) for own in one.specs) for one in products):
        return None
    rows = [_row(one, vocabulary) for one in products]
    table = table_of_rows(
        [row | {"name": row["name"] or str(at)} for at, row in enumerate(rows, 1)], file, "lists"
    )
    notes = [message("lines_unused", count=len(unused), lines=[shorten(one, 40) for one in unused[:5]])]
    return replace(table, notes=notes if unused else [])


def _is_a_spec(label: str, vocabulary: Vocabulary) -> bool:
    if not is_known_name(label, vocabulary):
        return False
    return not (header := read_header(label, vocabulary)).field and header.match <= Match.QUALIFIED


def _is_a_price(text: str) -> bool:
    prices = read_prices(text) if _BARE_AMOUNT.fullmatch(text) else []
    return bool(prices and prices[0].amount and (prices[0].currency or prices[0].sign))


def _sorted(texts: Sequence[str], vocabulary: Vocabulary) -> Iterator[_Line]:
    """Each line by what it is. A label may stand above its value."""
    times, sections = Counter(texts), {*data.words("spec_sections")}
    is_taken, is_opening = False, True
    for text, following in zip(texts, [*texts[1:], ""], strict=True):
        found, bare = _PAIR.fullmatch(text), text.rstrip(":：")
        is_known = found is not None and is_known_name(found[1], vocabulary)
        if is_taken:
            is_taken = False
        elif not text:
            yield _Line("gap")
        elif (
            found
            and not is_known
            and _is_a_price(found[2])
            and (is_opening or (found[1][0].isupper() and " " in found[1] and ":" not in text))
        ):
            yield from (_Line("title", text=found[1]), _Line("spec", "price", found[2]))
        elif found and (is_known or not is_opening):  # after a gap, "Aster Air - 13 inch" is a name
            yield _Line("spec", found[1], found[2])
        elif _is_a_price(text):
            yield _Line("spec", "price", text)
        elif _is_a_spec(bare, vocabulary):
            is_taken = bool(following) and not (
                _PAIR.fullmatch(following) or _is_a_spec(following, vocabulary)
            )
            yield _Line("spec", bare, following) if is_taken else _Line("section")
        elif times[text] > 1 or {*name_words(bare)} <= sections:
            yield _Line("section")
        else:
            yield _Line("title", text=bare)
        is_opening = not text


def _products(lines: Sequence[_Line], vocabulary: Vocabulary) -> tuple[list[_Listed], list[str]]:
    """And the lines that are in none. A product starts at a title after a gap, or where specs repeat."""

    def key(spec: _Line) -> str:
        header = read_header(spec.label, vocabulary)
        is_plain = header.meaning and header.match <= Match.EXACT
        return header.field or (
            header.meaning.options[0] if header.meaning and is_plain else name_key(spec.label)
        )

    def comes_again(at: int) -> bool:
        """Within the specs that follow, up to the next gap or title."""
        own = takewhile(lambda one: one.kind in ("spec", "section"), lines[at : at + 200])
        return not {*map(key, products[-1].specs)}.isdisjoint(key(one) for one in own if one.kind == "spec")

    products, unused = [_Listed()], []
    for at, (line, before) in enumerate(zip(lines, [_Line("gap"), *lines], strict=False)):
        current = products[-1]
        if line.kind == "title":
            if current.specs and (before.kind == "gap" or comes_again(at + 1)):
                products.append(_Listed(line.text))
            elif current.name or current.specs:
                unused.append(line.text)
            else:
                current.name = line.text
        elif line.kind == "spec":
            if current.specs and (
                key(line) == key(current.specs[0]) or (before.kind == "gap" and comes_again(at))
            ):
                products.append(_Listed())
            products[-1].specs.append(line)
    unused += [one.name for one in products if one.name and not one.specs]
    return [one for one in products if one.specs], unused


def _row(product: _Listed, vocabulary: Vocabulary) -> Row:
    row, pairs = {"name": product.name}, [(one.label, one.text) for one in product.specs]
    for label, text in pairs:
        header = read_header(label, vocabulary)
        if header.field in ("name", "brand", "id") and not row.get(header.field):
            row[header.field] = text
        elif not header.field and not any(aligned([(label, text)], vocabulary)):
            row.setdefault(label, text)  # what a page has in its offer, such as the price
    return row | dict(aligned(pairs, vocabulary))
