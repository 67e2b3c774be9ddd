"""Named columns of text become one column per attribute: vague names settled, synonyms merged."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import count

import numpy as np

from weighup import data
from weighup.products.attributes import Attribute, Vocabulary
from weighup.products.columns import Column, Hints, infer_column, read_column, text_column, values_of
from weighup.products.headers import Header, Match
from weighup.products.specs import options_for, own_attribute
from weighup.values.numbers import prevailing_mark
from weighup.values.text import is_blank, name_key, name_words

Source = tuple[Header, Sequence[str]]

_SIZE = re.compile(r"\d ?(?:[gt]b|[гт]б|go)", re.IGNORECASE)
_NOT_THE_PRICE = frozenset(map(name_key, data.words("not_the_price")))


def read_columns(
    sources: Sequence[Source], names: Sequence[str], vocabulary: Vocabulary, hints: Hints
) -> list[Column]:
    """One column per attribute, in the sheet's order. `names` are the products', which may hold specs too."""
    sources = _with_a_price(sources, vocabulary)
    places = {header.text: place for place, (header, _) in reversed(list(enumerate(sources)))}
    columns: dict[str, Column] = {}
    hosts: list[tuple[Source, Attribute]] = []
    # Plain names claim their attributes first, so that "Memory" beside "RAM" is the storage.
    for header, texts in sorted(sources, key=lambda source: _precedence(source[0])):
        for column in _read_source(header, texts, columns, vocabulary, hints):
            _add(columns, column, header)
            hosts.append(((header, texts), column.attribute))
    for column in _held(hosts, names, columns, vocabulary, hints):
        columns[column.attribute.name] = column
    return sorted(columns.values(), key=lambda column: places.get(column.headers[0], len(places)))


def with_likely_decimal(
    hints: Hints, sources: Sequence[Source], headers: Sequence[Header], vocabulary: Vocabulary
) -> Hints:
    """Only known measures vote, since a version such as Bluetooth 5.3 has a dot in any language."""
    voters = [
        texts for header, texts in sources if kinds_of(header, vocabulary) & {"price", "measure", "rating"}
    ]
    mark = prevailing_mark(text for texts in voters for text in set(texts))
    in_comma_language = sum(bool(header.meaning and header.meaning.decimal_comma) for header in headers) > 1
    return replace(hints, likely_decimal=mark or hints.likely_decimal or ("," if in_comma_language else None))


def kinds_of(header: Header, vocabulary: Vocabulary) -> set[str]:
    return {vocabulary.attributes[name].kind for name in header.meaning.options} if header.meaning else set()


def _precedence(header: Header) -> tuple[bool, bool, int, int]:
    meaning = header.meaning
    if meaning is None or header.match is Match.PARTIAL:
        return True, True, header.match, 0
    return False, meaning.vague, header.match, meaning.place


def _with_a_price(sources: Sequence[Source], vocabulary: Vocabulary) -> Sequence[Source]:
    """Where no column is plainly the price, a lone "Amazon price" or "MSRP" is."""
    priced = [
        header
        for header, _ in sources
        if header.meaning and {"price", "list_price"} & {*header.meaning.options}
        if not header.unit and not _NOT_THE_PRICE & {*name_words(header.text)}
    ]
    # Beside nothing but sale prices, the list price is what a product that is not on sale costs.
    regular = [header for header in priced if header.meaning and header.meaning.place >= 0]
    if len(regular) != 1 or (len(priced) > 1 and regular[0].match is Match.PARTIAL):
        return sources
    price = replace(
        regular[0], match=min(regular[0].match, Match.EXACT), meaning=vocabulary.meanings["price"]
    )
    return [(price if header is regular[0] else header, texts) for header, texts in sources]


def _read_source(
    header: Header, texts: Sequence[str], claimed: dict[str, Column], vocabulary: Vocabulary, hints: Hints
) -> list[Column]:
    meaning, options = header.meaning, options_for(header, vocabulary)
    is_definite = meaning is not None and not meaning.vague
    if meaning and meaning.vague:
        in_context = not meaning.beside or any(name in claimed for name in meaning.beside)
        options = [one for one in options if in_context and one.name not in claimed]
    if is_definite and options[0].kind == "text":
        return [text_column(options[0], header, texts)]
    if is_definite and options[0].kind == "unknown":
        return [infer_column(options[0], header, texts, hints)]

    candidates = [
        read_column(one, header, texts, hints) for one in options if one.kind not in ("text", "unknown")
    ]
    if meaning and (meaning.needs_unit or header.match is Match.PARTIAL):
        candidates = [one for one in candidates if _states_units(one)]
    if meaning and meaning.units:
        candidates = [one for one in candidates if one.habit and one.habit.symbol in meaning.units]
    chosen = _fitting(candidates)[: 1 if header.match is Match.PARTIAL else None]
    filled = sum(times for text, times in Counter(texts).items() if not is_blank(text))
    names = meaning.options if meaning and is_definite else ()
    # A column that yields under a third of its cells is something else under a familiar name.
    least = 0.8 if header.match is Match.PARTIAL else 1 / 3
    if chosen and sum(column.known for column in chosen) >= least * filled:
        return [replace(column, names=names) for column in chosen]
    if is_definite and (not filled or options[0].kind == "price"):
        return [column for column in candidates if column.attribute.name in names][:1]
    return [replace(infer_column(own_attribute(header), header, texts, hints), names=names)]


def _states_units(column: Column) -> bool:
    return any(one and ((one.written and not one.assumed) or one.quotes) for one in column.readings)


def _fitting(candidates: list[Column]) -> list[Column]:
    """The reading that fits most cells, and any other that covers cells it does not: mAh beside Wh."""

    def fit(column: Column) -> int:
        if column.attribute.unit and column.unit is None:
            return 0
        low, high = column.attribute.typical or (-np.inf, np.inf)
        return int(np.count_nonzero((column.values >= low) & (column.values <= high)))

    chosen: list[Column] = []
    covered = np.zeros(len(candidates[0].texts) if candidates else 0, dtype=bool)
    for column in sorted(candidates, key=fit, reverse=True):
        known = ~np.isnan(column.values)
        dimensions = {one.attribute.unit.dimension for one in chosen if one.attribute.unit}
        unit = column.attribute.unit
        if (known & ~covered).any() and (
            not chosen or (column.unit and unit and unit.dimension not in dimensions)
        ):
            chosen.append(column)
            covered |= known

    def own_texts(column: Column) -> list[str]:
        """A cell that a sibling read is a blank here, not a fault."""
        theirs = covered & np.isnan(column.values)
        return ["" if is_theirs else text for text, is_theirs in zip(column.texts, theirs, strict=True)]

    return [replace(column, texts=own_texts(column)) for column in chosen] if len(chosen) > 1 else chosen


def _add(columns: dict[str, Column], column: Column, header: Header) -> None:
    """A second name for an attribute fills the first's gaps. If they disagree, it is also kept on its own."""
    first = columns.get(column.attribute.name)
    if first is None:
        columns[column.attribute.name] = column
        return
    is_alike = first.attribute.kind == column.attribute.kind and (
        first.unit == column.unit or not (first.known and column.known)
    )
    agrees = is_alike and _agree(first, column)
    if agrees or (is_alike and header.match <= Match.EXACT and _has_gaps_for(first, column)):
        columns[first.attribute.name] = _merged(first, column)
    if not agrees:
        if is_alike:
            kept = columns[first.attribute.name]
            columns[first.attribute.name] = replace(kept, rivals=(*kept.rivals, header.text))
        own = own_attribute(replace(header, stem=None))
        names = (own.name if number == 1 else f"{own.name}_{number}" for number in count(1))
        name = next(name for name in names if name not in columns)
        own = replace(own, name=name, kind=column.attribute.kind, unit=column.attribute.unit)
        columns[name] = replace(column, attribute=own, names=())


def _agree(first: Column, second: Column) -> bool:
    if first.attribute.kind == "text":
        pairs = zip(first.texts, second.texts, strict=True)
        return all(one == other or is_blank(one) or is_blank(other) for one, other in pairs)
    both = ~np.isnan(first.values) & ~np.isnan(second.values)
    one, other = first.values[both], second.values[both]
    if first.attribute.name == "price" and (one <= other).all():
        return True  # a sale price, and the regular one for what is not on sale
    return bool(np.count_nonzero(~np.isclose(one, other, rtol=0.05)) <= 0.2 * len(one))


def _has_gaps_for(first: Column, second: Column) -> bool:
    return bool((np.isnan(first.values) & ~np.isnan(second.values)).any())


def _merged(first: Column, second: Column) -> Column:
    texts, readings = list(first.texts), list(first.readings)
    for row, (text, reading) in enumerate(zip(second.texts, second.readings, strict=True)):
        if text and not readings[row] and (reading or is_blank(texts[row])):
            texts[row], readings[row] = text, reading
    main, headers = first if first.known >= second.known else second, first.headers + second.headers
    return replace(main, headers=headers, texts=texts, readings=readings, values=values_of(readings))


def _held(
    hosts: Sequence[tuple[Source, Attribute]],
    names: Sequence[str],
    columns: dict[str, Column],
    vocabulary: Vocabulary,
    hints: Hints,
) -> Iterator[Column]:
    """Specs that have no column of their own, out of cells such as "8GB 1GB RAM" and product names."""
    for (header, texts), host in hosts:
        for attribute in (vocabulary.attributes[name] for name in host.holds if name not in columns):
            is_alike = bool(host.unit and attribute.unit and host.unit.dimension == attribute.unit.dimension)
            if column := _take_out(attribute, header.text, texts, hints, labelled_only=is_alike):
                yield column
    sized = [name if _SIZE.search(name) else "" for name in names]
    in_names = data.items(data.load("attributes")["in_names"]) if any(sized) else ()
    for attribute in (vocabulary.attributes[name] for name in in_names if name not in columns):
        column = _take_out(attribute, "", sized, hints, labelled_only=True)
        # Where nearly every name gives this spec, the size in each of the others is it too.
        if column and column.known >= 0.8 * len(names):
            column = _take_out(attribute, "", sized, hints, labelled_only=False) or column
        if column:
            yield column


def _take_out(
    attribute: Attribute, header: str, texts: Sequence[str], hints: Hints, labelled_only: bool
) -> Column | None:
    column = read_column(replace(attribute, assume=None), Header(header), texts, hints, labelled_only)
    readings = [
        one if one and (one.written or not attribute.unit) and not one.assumed else None
        for one in column.readings
    ]
    if not any(readings):
        return None
    return replace(column, attribute=attribute, readings=readings, values=values_of(readings), held=True)
