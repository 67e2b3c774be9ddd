"""Pages as one spec sheet, in which each shop's name for a spec lands on the same row."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence

from weighup.errors import BadInput, suggest
from weighup.formats.pages.saved import PAGE_SUFFIX
from weighup.formats.pages.specs import field_names
from weighup.formats.spec_sheet import FIELDS, with_unit
from weighup.formats.tables import Table
from weighup.products.attributes import Vocabulary
from weighup.products.columns import Hints
from weighup.products.headers import Header, Match, read_header
from weighup.products.pages import Page
from weighup.products.reconcile import read_columns
from weighup.values.money import Money
from weighup.values.text import Exact, name_key, shorten

Row = dict[str, str]

_OF_THE_OFFER = ("price", "list_price", "availability", "rating", "reviews_count")
_IDLE_WORDS = frozenset({"of", "the", "product", "item", "number", "total", "support", "supported"})
_AVAILABILITY = {"in_stock": "in stock", "low_stock": "in stock", "out_of_stock": "out of stock"}


def ids_of(names: Sequence[str]) -> list[str]:
    """A page is known by its file's name. Browsers make that of its title, so the first words will do."""
    stems = [shorten(PAGE_SUFFIX.sub("", one), 31).rstrip("… ") for one in names]
    seen: Counter[str] = Counter()
    ids = []
    for stem in stems:
        seen[stem] += 1
        ids.append(stem if seen[stem] == 1 else f"{stem}-{seen[stem]}")
    return ids


def row_of(page: Page, key: str, vocabulary: Vocabulary) -> Row:
    """Under the attributes' own names. Each page is read as a sheet by itself, which settles "Memory"."""
    offer = page.offer
    assert offer is not None
    amount = offer.regular_price or offer.sticker
    price = Money(amount, offer.currency, offer.currency_sign) if amount else None
    row = {
        "id": key,
        "name": offer.title or key,
        "brand": offer.brand or "",
        "price": Exact(price.as_cell()) if price else "",
        "availability": _AVAILABILITY.get(offer.stock_state or "", ""),
        "rating": Exact(f"{offer.rating:g}/5") if offer.rating else "",
        "reviews_count": str(offer.reviews_count or ""),
        "warranty_months": Exact(f"{offer.warranty_months:g} months") if offer.warranty_months else "",
    }
    pairs = [(one.name, one.value) for one in page.specs]
    return {name: text for name, text in row.items() if text or name == "price"} | {
        name: text for name, text in aligned(pairs, vocabulary) if not row.get(name)
    }


def aligned(pairs: Sequence[tuple[str, str]], vocabulary: Vocabulary) -> Iterator[tuple[str, str]]:
    headers = [(read_header(name, vocabulary), value) for name, value in pairs]
    sources = [(header, [value]) for header, value in headers if _is_a_spec(header)]
    by_text = {header.text: header for header, _ in sources}
    for column in read_columns(sources, [""], vocabulary, Hints()):
        header, text = by_text.get(column.headers[0]), column.texts[0]
        if column.held or header is None or not text:
            continue
        if column.attribute.name in vocabulary.attributes:
            yield column.attribute.name, with_unit(text, header.unit) if header.unit else text
        else:
            # It lost its attribute to a better name, or its value is not of that kind.
            is_misleading = header.match <= Match.QUALIFIED and header.meaning is not None
            yield f"{header.text}, as listed" if is_misleading else header.text, text


def _is_a_spec(header: Header) -> bool:
    field, _ = field_names().get(name_key(header.text), ("warranty", 0))
    is_of_the_offer = (
        header.meaning and header.match <= Match.QUALIFIED and header.meaning.options[0] in _OF_THE_OFFER
    )
    return not (header.field or is_of_the_offer or field not in ("warranty", "condition"))


def corrected(rows: Sequence[Row], corrections: Mapping[str, str], vocabulary: Vocabulary) -> list[Row]:
    """Each is "PAGE:NAME", where PAGE is its place among the pages, its id, or the start of that."""
    rows = [dict(row) for row in rows]
    for target, value in corrections.items():
        page, _, name = (one.strip() for one in target.rpartition(":"))
        if not (page and name):
            raise BadInput("bad_correction", text=f"{target}={value}")
        header = read_header(name, vocabulary)
        known = [one for one, _ in aligned([(name, value)], vocabulary) if one in vocabulary.attributes]
        if header.meaning and header.match <= Match.QUALIFIED:
            known += header.meaning.options[:1]
        spelt = (one for row in rows for one in row if name_key(one) == name_key(name))
        column = header.field if header.field in FIELDS[1:] else next(iter(known), None) or next(spelt, name)
        columns = {one for row in rows for one in row}
        is_new = column not in columns and column not in vocabulary.attributes and column not in FIELDS
        if is_new and (hint := suggest(name, sorted(columns), likeness=0.8)).key == "hint.nearest":
            raise BadInput("unknown_column", file=page, name=name, hint=hint)
        _row_called(page, rows)[column] = with_unit(value, header.unit) if header.unit else value
    return rows


def _row_called(text: str, rows: Sequence[Row]) -> Row:
    stem = ids_of([text])[0].casefold()
    found = [row for row in rows if row["id"].casefold() == stem]
    found = found or [row for at, row in enumerate(rows, 1) if str(at) == text]
    found = found or [row for row in rows if row["id"].casefold().startswith(stem)]
    if len(found) != 1:
        raise BadInput("unknown_page", name=text, hint=suggest(text, [row["id"] for row in rows]))
    return found[0]


def table_of_rows(rows: Sequence[Row], file: str, format_name: str = "pages") -> Table:
    """Names that differ only in case, punctuation or the order of their words are one."""

    def likeness(name: str) -> frozenset[str]:
        words = frozenset(word.removesuffix("s") for word in re.findall(r"[^\W_]+", name.lower()))
        return words - _IDLE_WORDS or words

    # Two names on one page are two specs, however alike.
    crowded = {one for row in rows for one, count in Counter(map(likeness, row)).items() if count > 1}

    def key(name: str) -> object:
        return name_key(name) if likeness(name) in crowded else likeness(name)

    headers: dict[object, str] = {}
    for name in (name for row in rows for name in row):
        headers.setdefault(key(name), name)
    keyed = [{key(name): text for name, text in reversed(row.items())} for row in rows]
    columns = [[row.get(one, "") for row in keyed] for one in headers]
    return Table(file, [*headers.values()], columns, [None] * len(rows), format_name)
