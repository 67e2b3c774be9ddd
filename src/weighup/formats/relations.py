"""Compatibility lists and order exports, a row at a time."""

import re
from collections.abc import Iterator, Mapping, Sequence
from functools import cache, partial
from hashlib import blake2s
from itertools import chain, islice
from typing import IO, NamedTuple

from weighup import data
from weighup.errors import BadInput, suggest
from weighup.formats import limits
from weighup.formats.delimited import split_rows
from weighup.formats.feeds.entries import Log
from weighup.formats.feeds.objects import Objects, stream_objects, text_at
from weighup.formats.feeds.opening import Text, head_of
from weighup.formats.feeds.reading import Guidance
from weighup.formats.feeds.rows import log_fault, logged_separator
from weighup.formats.tables import is_json, is_zip
from weighup.formats.workbook import read_workbook
from weighup.products.relations import BasketLine, Fit, Relation, is_code
from weighup.values.text import fold, is_blank, name_key, name_words, plain, shorten

_Row = tuple[int | None, list[str]]

_YEARS = re.compile(r"((?:19|20)\d\d) ?- ?((?:19|20)\d\d)")
_MOST_PAIRS = 1_000_000  # of one row


class _Sheet(NamedTuple):
    header: list[str]  # empty if it has none
    rows: Iterator[_Row]
    sample: list[list[str]]


def read_fits(stream: IO[bytes], guidance: Guidance, log: Log) -> Iterator[Fit]:
    sheet = _sheet(stream, guidance, log)
    names = sheet.header or [""] * max(map(len, sheet.sample), default=0)
    verdict = next((at for at in range(len(names)) if _is_verdicts(at, sheet)), None)
    one, others = _ends(names, verdict, log)
    # A file called incompatible.csv must never be read as a list of what fits.
    usual = _relation_in(log.file.rpartition("/")[2].rpartition(".")[0]) or "fits"
    relations = {end: _headed(names, (verdict, end[0], one[0]), usual) for end in others}
    log.columns |= {names[at]: "product or model" for at in one}
    log.columns |= {names[at]: relation for end, relation in relations.items() for at in end}
    log.columns |= {} if verdict is None else {names[verdict]: "relation"}
    for line, row in sheet.rows:
        if any(row[len(names) :]) and others[-1] != (len(names) - 1,):
            log.damage("row_unread.ragged", line=line, cells=len(row), width=len(names), separator="a comma")
            continue
        # A list that was typed without quotes runs on past the last column.
        row = [*row[: len(names) - 1], "\n".join(row[len(names) - 1 :]), *[""] * len(names)]
        firsts = _named(row, one)
        for end in others:
            relation, seconds = relations[end], _named(row, end)
            if verdict is not None and seconds:
                if (stated := _verdict(row[verdict], relation)) is None:
                    log.damage("row_unread.relation", line=line, text=shorten(row[verdict], 40))
                    continue
                relation = stated
            if len(firsts) * len(seconds) > _MOST_PAIRS:
                raise BadInput("too_large.pairs", file=log.file, line=line, limit=_MOST_PAIRS)
            if seconds and not firsts:
                log.warn("row_unread.end", line=line)
            yield from (Fit(a, b, relation) for a in firsts for b in seconds if a != b)


def _headed(names: Sequence[str], places: Sequence[int | None], usual: Relation) -> Relation:
    """What a pair, or a "yes" beside it, stands for. Only a header that says "fits" outweighs a denial."""
    said = [relation for at in places if at is not None and (relation := _relation_in(names[at]))]
    if "does_not_fit" in said or (usual == "does_not_fit" and "fits" not in said):
        return "does_not_fit"
    return next(reversed(said), usual)


def read_baskets(stream: IO[bytes], guidance: Guidance, log: Log) -> tuple[bool, Iterator[BasketLine]]:
    """Also whether the orders have ids. Without them, each row is one order."""
    sheet, names = _sheet(stream, guidance, log), data.load("relations")["baskets"]
    keys = [*map(name_key, sheet.header)]

    def columns(field: str) -> list[int]:
        return [keys.index(key) for name in data.items(names[field]) if (key := name_key(name)) in keys]

    basket, items, state = columns("basket")[:1], columns("item"), columns("state")[:1]
    is_wide = not items and all(map(_is_numbered, keys[len(basket) :]))  # item 1, item 2
    if not is_wide and not (items and (basket or len(keys) == 1)):
        raise BadInput("bad_relations.baskets", file=log.file, names=sheet.header[:12])
    for field, places in (("order", basket), ("item", items), ("status", state)):
        log.columns |= {sheet.header[at]: field for at in places}
    void = {*map(name_key, data.items(names["void"]))}

    def lines() -> Iterator[BasketLine]:
        order = voided = ""
        for count, (_, row) in enumerate(sheet.rows, 1):
            # A list that was typed without quotes runs on past the last column.
            beyond = row[len(keys) :] if len(keys) - 1 in items else []
            row = [*row, *[""] * len(keys)]
            order = (row[basket[0]] or order) if basket else str(count)  # some exports name it only once
            order = order if limits.is_key(order) else blake2s(order.encode(errors="replace")).hexdigest()
            voided = order if state and name_key(row[state[0]]) in void else voided
            cells = row[len(basket) :] if is_wide else [next(filter(None, (row[at] for at in items)), "")]
            if order and order == voided:
                yield BasketLine(order, "")
            elif order:
                yield from (BasketLine(order, item) for cell in (*cells, *beyond) for item in _listed(cell))

    return bool(basket), lines()


def _sheet(stream: IO[bytes], guidance: Guidance, log: Log) -> _Sheet:
    rows = (one for one in _rows(stream, guidance, log) if not _is_remark(one[1]))
    first = [*islice(rows, 200)]
    if not first:
        raise BadInput("empty_file", file=log.file)
    mapped = {name_key(source): target for source, target in guidance.map.items()}
    # A title may stand above the header.
    top = next((at for at, (_, row) in enumerate(first[:5]) if sum(map(bool, row)) > 1), 0)
    header = [mapped.get(name_key(cell), cell) for cell in first[top][1]]
    for source in guidance.map:
        if name_key(source) not in map(name_key, first[top][1]):
            raise BadInput("unknown_column", file=log.file, name=source, hint=suggest(source, first[top][1]))
    below = [row[-1] for _, row in first[top + 1 :]]
    heads_answers = _relation_in(header[-1]) and below and all(_yes_or_no(one) is not None for one in below)
    if not (mapped or heads_answers or _is_header(header)):
        header, top = [], -1
    log.headers = header
    body = (one for one in chain(first[top + 1 :], rows) if one[1] != header)
    return _Sheet(header, body, [row for _, row in first[top + 1 :]])


def _rows(stream: IO[bytes], guidance: Guidance, log: Log) -> Iterator[_Row]:
    if is_zip(head_of(stream)):
        grids = read_workbook(stream.read(limits.FILE_BYTES + 1), log.file, guidance.sheet)
        for grid in sorted(grids, key=lambda grid: max(map(len, grid.rows)) < 2)[:1]:
            log.format, log.sheet = "xlsx", grid.sheet
            yield from zip(grid.lines, grid.rows, strict=True)
        return
    text = Text(stream, log, guidance.encoding)
    opening = text.head.lstrip()
    if opening.startswith("<"):
        raise BadInput("bad_relations.markup", file=log.file)
    if is_json(opening, log.file):
        yield from _of_objects(stream_objects(text, _is_known, log), log)
        return
    separator, declaration = logged_separator(text, _is_known, log)
    yield from islice(split_rows(text.lines(), separator, partial(log_fault, log)), bool(declaration), None)


def _of_objects(objects: Objects | None, log: Log) -> Iterator[_Row]:
    if objects is None:
        raise BadInput("bad_relations.markup", file=log.file)
    first = [*islice(objects.items, 200)]
    keys = [*dict.fromkeys(key for _, item in first for key in item)]
    yield from [(None, keys)] if keys else ()
    for line, item in chain(first, objects.items):
        own = {key: [*map(str, one)] if isinstance(one, list) else one for key, one in item.items()}
        yield line, [text_at(own, key) for key in keys]


def _is_remark(row: list[str]) -> bool:
    """An order may be called #1001."""
    return row[0].startswith(("# ", "```"))


@cache
def _words(table: str, key: str) -> frozenset[str]:
    return frozenset(map(name_key, data.items(data.load("relations")[table][key])))


def _is_known(cell: str) -> bool:
    if name_key(cell) in _words("baskets", "basket") | _words("baskets", "item") | _words("fits", "relation"):
        return True
    words = name_words(cell[:60])
    known = _words("fits", "ids") | _words("fits", "things") | _words("fits", "makers")
    return not is_code(cell) and bool(_relation_in(cell) or not known.isdisjoint(words))


def _is_header(row: Sequence[str]) -> bool:
    """In "pot-a, stove, fits" only the last cell could be a header."""
    cells = [*filter(None, row)]
    known = [cell for cell in cells if _is_known(cell) or _is_numbered(name_key(cell)) or _is_aside(cell)]
    return 2 * len(known) >= len(cells) and not (len(known) == 1 and _relation_in(known[0]) and cells[2:])


def _is_aside(cell: str) -> bool:
    return name_key(cell) in _words("fits", "remarks")


def _is_numbered(key: str) -> bool:
    return re.fullmatch(r"(?:item|product|sku)s?\d*|", key) is not None


def _relation_in(text: str) -> Relation | None:
    words = _spoken(text[:100])
    for relation, phrases in _relation_phrases().items():
        if any(phrase in f" {' '.join(words)} " for phrase in phrases):
            return relation if _words("fits", "denials").isdisjoint(words) else "does_not_fit"
    return None


def _spoken(text: str) -> Sequence[str]:
    return name_words(re.sub("['’`]", "", text))


def _yes_or_no(cell: str) -> bool | None:
    said = fold(cell)
    if said in (*data.words("yes"), "1", "ok"):
        return True
    return False if said in (*data.words("no"), "0") else None


@cache
def _relation_phrases() -> Mapping[Relation, list[str]]:
    return {
        relation: [f" {' '.join(name_words(one))} " for one in data.items(listed)]
        for relation, listed in data.load("relations")["relations"].items()
    }


def _verdict(cell: str, usual: Relation) -> Relation | None:
    """Only a plain word counts: "fits with an adapter" and "maybe" are no fit."""
    if (is_so := _yes_or_no(cell)) is not None:
        if is_so:
            return usual
        return None if usual == "does_not_fit" else "does_not_fit"  # "not incompatible" is no fit
    if _relation_in(cell) == "does_not_fit":
        return "does_not_fit"
    words = " ".join(_spoken(cell))
    is_plain = any(
        f" {one} " in phrases
        for phrases in _relation_phrases().values()
        for one in (words, words.removesuffix(" with"))
    )
    return _relation_in(cell) if is_plain else None


def _is_verdicts(at: int, sheet: _Sheet) -> bool:
    cells = [row[at] for row in sheet.sample if row[at:] and row[at]]
    read = sum(_verdict(cell, "fits") is not None for cell in cells)
    name = name_key(sheet.header[at]) if sheet.header else ""
    # Under such a name, a word that is not known is a doubt and must not pass for a fit.
    is_named = name in _words("fits", "relation") or (read > 0 and name in _words("fits", "perhaps"))
    return max(map(len, sheet.sample), default=0) > 2 and (2 * read > len(cells) or is_named)


def _ends(
    names: Sequence[str], verdict: int | None, log: Log
) -> tuple[tuple[int, ...], list[tuple[int, ...]]]:
    """The columns of one end, and of each end that it is related to. Make, model and year are one end."""
    keys = {name_key(name): at for at, name in enumerate(names) if at != verdict}
    vehicle = [
        keys[key] for part in ("makers", "models", "years") for key in keys if key in _words("fits", part)
    ]
    if not (vehicle[1:] and keys.keys() & _words("fits", "models")):
        vehicle = []

    def has(at: int, words: str) -> bool:
        return not _words("fits", words).isdisjoint(name_words(names[at]))

    free = [
        at for at in range(len(names)) if at not in (verdict, *vehicle) and name_key(names[at]) != "ignore"
    ]
    free = [at for at in free if _relation_in(names[at]) or not has(at, "remarks") or not free[2:]]
    related = [at for at in free if _relation_in(names[at])]
    rest = [at for at in free if at not in related]
    # A "part name" beside a "part id" is the same end over again.
    stems = {name_words(names[at])[0] for at in rest if has(at, "ids") and name_words(names[at])[1:]}
    if (rest + related + vehicle[:1])[2:]:
        rest = [at for at in rest if has(at, "ids") or stems.isdisjoint(name_words(names[at])[:1])]
        rest.sort(key=lambda at: (not has(at, "ids"), not has(at, "things"), name_key(names[at]) == "name"))
        rest = [at for at in rest if name_key(names[at]) != "id" or not rest[2 - bool(related or vehicle) :]]
    ends: list[tuple[int, ...]] = [(at,) for at in related]
    ends += [tuple(vehicle)] if vehicle else []
    # Beside a column that names a relation, another is an end only if it is a list, like "parts".
    others = [at for at in rest[1:2] if not ends or has(at, "lists")]
    ends = [*((at,) for at in sorted([*rest[:1], *others])), *ends]
    if not ends[1:]:
        raise BadInput("bad_relations.fits", file=log.file)
    return ends[0], ends[1:]


def _named(row: Sequence[str], end: tuple[int, ...]) -> list[str]:
    names = _listed(row[end[0]])
    for at in end[1:]:
        span = _YEARS.fullmatch(plain(row[at]))
        parts = [*map(str, range(int(span[1]), int(span[2]) + 1))] if span else _listed(row[at])
        names = [f"{name} {part}".strip() for name in names or [""] for part in parts or [""]]
    return [*filter(None, names)]


def _listed(cell: str) -> list[str]:
    """One id or name, or several. A comma parts them only where nothing else does."""
    cell = cell.strip()
    if cell[:1] + cell[-1:] == "[]":
        cell = re.sub("['\"]", "", cell[1:-1])
    parts = re.split(r"[|;\r\n]", cell)
    parts = parts if parts[1:] else cell.split(",")
    if not parts[1:] and (words := cell.split())[1:]:
        shapes = {re.sub(r"\d+", "0", word) for word in words}
        parts = words if len(shapes) == 1 and is_code(cell) and min(map(len, words)) > 4 else parts
    kept = (" ".join(part.split()) for part in parts)
    return [one for one in kept if not is_blank(one) and limits.is_key(one)]
