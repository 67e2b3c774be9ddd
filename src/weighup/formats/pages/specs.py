"""A page's specs: its tables and lists of names and values, and then figures in its title and bullets."""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from itertools import groupby

from weighup import data
from weighup.formats.pages.lines import Line, Mark, Row, spaced
from weighup.formats.pages.view import View
from weighup.formats.pages.words import listed, pattern
from weighup.products.attributes import built_in
from weighup.products.headers import Match, read_header
from weighup.products.pages import PageSpec
from weighup.values.text import is_blank, name_key, printable, shorten

Pair = tuple[str, str]

_NAMED = re.compile(r"(?P<name>[^\W\d][^:：]{0,45}?) ?(?:[:：]|(?<=\w) [-–](?= ))\s*(?P<value>\S.*)")
_MONEY = re.compile(r"[$€£¥₽₹]\s?\d|\d\s?[€₽]")
_NOT_A_SPEC = int(Mark.OTHERS | Mark.CHOICE | Mark.BUTTON)
_MOST, _LONGEST_VALUE = 300, 300


def shown_specs(view: View) -> Iterator[PageSpec]:
    lines = view.lines
    tables: dict[int, list[Row]] = {}  # in the page's order, since the first value of a name is kept
    for row in view.rows:
        tables.setdefault(row.parent, []).append(row)
    for group in tables.values():
        rows = [(row, pair) for row in group if (pair := _pair_of(row, lines))]
        if rows and _are_specs(rows, lines):
            yield from (PageSpec(*pair, "table") for _, pair in rows)
    for at, line in enumerate(lines[:-1]):
        if line.is_(Mark.TERM) and not line.is_(_NOT_A_SPEC) and lines[at + 1].is_(Mark.DEFINITION):
            yield PageSpec(line.text, lines[at + 1].text, "table")
    pairs = [_named(line) for line in lines[max(0, view.title_lines.stop) :]]
    for is_named, run in groupby(pairs, key=bool):
        found = [*filter(None, run)] if is_named else []
        is_a_list = len(found) > 4 or (len(found) > 2 and any(_is_known(name) for name, _ in found))
        kept = (one for one in found if _is_known(one[0]) or (is_a_list and len(one[1].split()) <= 8))
        yield from (PageSpec(*one, "list") for one in kept)


def _pair_of(row: Row, lines: Sequence[Line]) -> Pair | None:
    own = [one for one in lines[row.start : row.end] if not one.is_(Mark.BUTTON)]
    own = [one for one in own if one.is_(Mark.HIDDEN) == own[0].is_(Mark.HIDDEN)]
    if len(own) < 2 or own[0].is_(_NOT_A_SPEC | Mark.LINK) or own[1].is_(Mark.CHOICE | Mark.HEADING):
        return None
    if row.node.tag == "tr":
        if sum(cell.tag in ("td", "th") and bool(cell.text(strip=True)) for cell in row.node.iter()) != 2:
            return None
    elif len(own) > 2 or ": " in own[0].text or (own[1].is_(Mark.LINK) and not _is_known(own[0].text)):
        return None
    return own[0].text, ", ".join(one.text for one in own[1:])


def _are_specs(rows: Sequence[tuple[Row, Pair]], lines: Sequence[Line]) -> bool:
    """Size charts, opening hours and boasts are laid out alike, so some names must be those of specs."""
    node, known = rows[0][0].node, sum(_is_known(name) for _, (name, _) in rows)
    if node.tag == "tr" and known:
        return True
    names = spaced(" ".join(f"{one.attrs.get('class')} {one.id}" for one in (node, node.parent) if one))
    is_terse = 2 * sum(len(value) < 50 for _, (_, value) in rows) > len(rows)
    is_called_so = bool(pattern("classes", "specs").search(names))
    if is_called_so or node.tag == "tr":
        is_named = 2 * sum(name[0].isalpha() and len(name) > 3 for _, (name, _) in rows) > len(rows)
        return (
            is_terse
            and is_named
            and (known > 0 or (len(rows) > 2 and not lines[rows[0][0].start].is_(Mark.HIDDEN)))
        )
    return len(rows) > 1 and is_terse and 4 * known >= len(rows)


def _named(line: Line) -> Pair | None:
    if (
        len(line.text) > 160
        or line.marks & _NOT_A_SPEC
        or (line.is_(Mark.HIDDEN) and not line.is_(Mark.ITEM))
    ):
        return None
    if found := _NAMED.match(line.text.lstrip("•·*-– ")):
        # Of "SKU: A1 Category: Cups", the value is the element that follows the name.
        value = next(
            (text for text, _, _ in line.pieces if found["value"].startswith(text) and ":" in found["value"]),
            found["value"],
        )
        return (found["name"], value) if len(found["name"].split()) <= 5 else None
    is_two = (
        len(line.pieces) == 2
        and not (line.pieces[0][1] | line.pieces[1][1]) & Mark.LINK
        and len(line.pieces[0][0]) < 30
    )
    return (
        (line.pieces[0][0], line.pieces[1][0])
        if is_two and not line.is_(Mark.HEADING) and line.pieces[0][2].tag not in ("p", "div")
        else None
    )


def _is_known(name: str) -> bool:
    key = name_key(name[:60])
    return key in built_in().meanings or key in field_names()


@cache
def field_names() -> dict[str, tuple[str, int]]:
    """For a spec's name, the field of an offer that it gives, and its rank among the names for that."""
    fields = ("sku", "gtin", "mpn", "brand", "condition", "warranty")
    return {name_key(name): (one, at) for one in fields for at, name in enumerate(listed("names", one))}


def tidied(specs: Iterable[PageSpec]) -> list[PageSpec]:
    """The first value of each name."""
    kept: dict[str, PageSpec] = {}
    ignored = _ignored()
    for name, value, origin in specs:
        name, value = (printable(re.sub("[\u200e\u200f]", "", one[:1000])) for one in (name, value))
        value = re.sub(r"(?<=\d )([a-z]+)_(?=[a-z])", r"\1 ", value)  # "3110 milliamp_hours"
        name, key = name.strip(" :：-–"), name_key(name)
        is_spec = (
            key and len(name) <= 60 and key not in ignored and not name.endswith("?") and not key.isdecimal()
        )
        if is_spec and (value := value.strip(" :")) and not is_blank(value) and not _MONEY.search(value):
            kept.setdefault(key, PageSpec(name, shorten(value, _LONGEST_VALUE), origin))
    return [*kept.values()][:_MOST]


@cache
def _ignored() -> frozenset[str]:
    return frozenset(map(name_key, listed("names", "ignored")))


def figures_in(title: str, bullets: Sequence[str], stated: Sequence[PageSpec]) -> Iterator[PageSpec]:
    """Only what no table states, and only where the text gives one figure for it."""
    done = set()
    is_accessory = re.search(
        r"(?i)\b(?:case|cover|sleeve|bag|mount|stand|protector)\b.* (?:for|fits|compatible)", title
    )
    own = re.split(r"(?i) (?:for|compatible|fits) ", title)[0]
    for rule in data.load("pages")["figures"] if not is_accessory else ():
        if rule["name"] in done or not re.search(rule.get("beside", ""), own, re.IGNORECASE):
            continue
        for origin, text in (
            ("title", title),
            ("bullet", "" if rule.get("in_title") else " ; ".join(bullets)),
        ):
            values = {
                re.sub(r"\W", "", one.lower()): one for one in re.findall(rule["value"], text, re.IGNORECASE)
            }
            is_one = len(values) == 1 or (values and rule["name"] == "Resolution")
            if is_one and rule["name"] not in done and not _is_stated(rule["name"], stated):
                done.add(rule["name"])
                yield PageSpec(
                    rule["name"], next(iter(values.values())), "title" if origin == "title" else "bullet"
                )


def _is_stated(name: str, specs: Sequence[PageSpec]) -> bool:
    vocabulary = built_in()
    wanted = vocabulary.meanings[name_key(name)].options
    headers = (read_header(one.name, vocabulary) for one in specs)
    return any(
        one.match <= Match.QUALIFIED and one.meaning and one.meaning.options == wanted for one in headers
    )


def shown_bullets(view: View) -> list[str]:
    near = (view.lines[at] for at in view.near if view.distances[at] > 0)
    return [one.text[:400] for one in near if one.is_(Mark.ITEM) and not one.is_(_NOT_A_SPEC | Mark.LINK)][
        :40
    ]
