"""Any table, with its columns known by their names."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache

from weighup import data
from weighup.errors import BadInput
from weighup.formats.feeds.column_names import field_of
from weighup.formats.feeds.entries import PRIVATE, Entry, Log, Record, Role
from weighup.formats.feeds.plain_objects import NESTED_IN
from weighup.formats.feeds.prices import ASKING_PRICE_FIELDS, PRICE_FIELDS
from weighup.formats.feeds.rows import Rows, untyped
from weighup.formats.feeds.stock import publication
from weighup.formats.records import unpack
from weighup.formats.spec_sheet import is_wordy, unit_columns, with_unit
from weighup.formats.tables import PACKED
from weighup.products.attributes import Vocabulary
from weighup.products.headers import Header, Match
from weighup.products.spec_batches import header_of
from weighup.values.quantities import scan
from weighup.values.text import fold, is_blank, name_key, name_words, shorten

# A second column for one of these says nothing new. A "Model" beside a "Name" does.
_ONLY_ONCE = (
    *PRICE_FIELDS,
    "description",
    "url",
    "image",
    "currency",
    "stock",
    "quantity",
    "stock_at",
    "ignored",
)
_OF_ANOTHER = {
    "brand",
    "category",
    "vendor",
    "supplier",
    "shop",
    "store",
    "seller",
    "parent",
    "group",
    "manufacturer",
}
_OPTION = re.compile(r"option(\d)(name|value)")


@dataclass(frozen=True, slots=True)
class _Plan:
    fields: Sequence[tuple[str, str]]  # header and field, the most telling first
    specs: Sequence[str]
    units: Mapping[str, str]  # for a header, the column of its unit
    options: Sequence[tuple[str | None, str]]  # the columns of an option's name and of its value


def read_rows(rows: Rows, mapped: Mapping[str, str], vocabulary: Vocabulary, log: Log) -> Iterator[Entry]:
    """`mapped` gives the field for the headers of which the user said it."""
    roles = _Roles(rows, mapped, vocabulary, log)
    for line, record in rows.records:
        try:
            entry = roles.entry(line, record)
        except BadInput:  # of the specs that are packed into a cell
            log.damage("row_unread.nested", line=line)
            continue
        if (
            len(rows.headers) > 3
            and entry.fields.keys() <= {"sku"}
            and not (entry.specs or entry.parent)
            and entry.id
        ):
            log.warn("row_skipped.feed", line=line, text=shorten(entry.id, 40))  # the title of a section
        else:
            yield entry


class _Roles:
    """What each column is, going by its name and the first records."""

    def __init__(self, rows: Rows, mapped: Mapping[str, str], vocabulary: Vocabulary, log: Log) -> None:
        self._vocabulary, self._log = vocabulary, log
        cells = {header: [record.get(header, "") for record in rows.sample] for header in rows.headers}
        self._roles = {header: self._role(header, texts, rows) for header, texts in cells.items()}
        self._roles |= {header: (field, -100) for header, field in mapped.items()}
        # Under "In stock" a 1 is a yes. Under "Stock" it is the last one.
        self._flags = {
            header
            for header, texts in cells.items()
            if re.search(r"^(?:is|in)|avail|\?|наличи|verfügbar|disponib", header.lower())
            and not header.lower().startswith("inventory")
            and {*texts} <= {"0", "1", ""}
        }
        self._find_name(cells, rows)
        self._settle_prices()
        self._plan = lru_cache(maxsize=512)(self._planned)

    def _role(self, header: str, texts: Sequence[str], rows: Rows) -> tuple[str, int] | None:
        given = [text for text in texts if not is_blank(text)]
        if header in rows.unnamed:
            return ("ignored", 0) if all(map(str.isdecimal, given)) else None  # a row's number is no id
        role = field_of(header, self._vocabulary)
        if name_key(header) in ("status", "статус", "statut", "状态"):
            is_publication = 2 * sum(publication(text) is not None for text in given) > len(given)
            return ("status", 0) if is_publication else ("stock", 900)
        if role and role[0] == "quantity" and 2 * sum(map(_is_a_measure, given)) > len(given):
            return None  # the size of a pack
        if _only_ends_like_an_id(role):
            # Taking a "brand id" for the id would merge different products.
            is_own = _OF_ANOTHER.isdisjoint(name_words(header)) and len({*given}) == len(texts) > 0
            return role if is_own else None
        if (
            role
            and role[0] == "variant"
            and not any(field_of(one, self._vocabulary) == ("name", -1) for one in rows.headers)
        ):
            return role if rows.has("handle") or rows.has("parent id") else ("name", 900)
        return role

    def _settle_prices(self) -> None:
        """Beside a price a "cost" is the merchant's own. With none, it or an "Amazon price" is the price."""
        fields = {role[0] for role in self._roles.values() if role}
        if not fields.isdisjoint(ASKING_PRICE_FIELDS) or fields.isdisjoint(("name", "likely_name")):
            return
        unclaimed = {header: role for header, role in self._roles.items() if not role or role[0] != "margin"}
        priced = [
            header
            for header, role in unclaimed.items()
            if (role is None or role[0] == "former_price" or name_key(header).startswith("cost"))
            and not re.search("(?i)dealer|supplier|purchase|wholesale", header)
            and _is_a_price(header_of(header, self._vocabulary))
        ]
        if len(priced) == 1:
            self._roles[priced[0]] = "price", 0

    def _find_name(self, cells: Mapping[str, Sequence[str]], rows: Rows) -> None:
        fields = {role[0] for role in self._roles.values() if role}
        if "name" in fields or not rows.sample:
            return
        unknown = (
            header
            for header, role in self._roles.items()
            if role is None and header_of(header, self._vocabulary).match >= Match.PARTIAL
        )
        varied = (header for header in unknown if 2 * len({*cells[header]}) > len(rows.sample))
        prose = (header for header, role in self._roles.items() if role and role[0] == "description")
        # A supplier's list has only a "Description", which is short.
        if brief := next((one for one in prose if 0 < max(map(len, cells[one])) <= 150), None):
            self._roles[brief] = "likely_name", 0
        elif name := next((header for header in varied if is_wordy(cells[header])), None):
            self._roles[name] = "likely_name", 0
        elif fields.isdisjoint(("id", "sku", "gtin", "mpn", "parent")):
            raise BadInput(
                "no_name_column", file=self._log.file, first=rows.headers[0] if rows.headers else ""
            )

    def _planned(self, headers: tuple[str, ...]) -> _Plan:
        for header in headers:
            if header not in self._roles:
                role = field_of(header, self._vocabulary)
                self._roles[header] = None if _only_ends_like_an_id(role) else role
        roles = {header: self._roles[header] for header in headers}
        numbered = {found.groups(): one for one in headers if (found := _OPTION.fullmatch(name_key(one)))}
        options = [(numbered.get((n, "name")), one) for (n, part), one in numbered.items() if part == "value"]
        described = [
            Header(one, field=role[0]) if role else replace(header_of(one, self._vocabulary), field=None)
            for one, role in roles.items()
        ]
        units = unit_columns(described)
        fields = sorted(
            (role[1], place, one, role[0]) for place, (one, role) in enumerate(roles.items()) if role
        )
        taken = {*units.values(), *numbered.values()}
        self._log.columns |= {one: field for _, _, one, field in fields}
        self._log.columns |= dict.fromkeys(units.values(), "unit") | dict.fromkeys(
            numbered.values(), "option"
        )
        specs = [one for one, role in roles.items() if role is None and one not in taken]
        self._log.columns |= {one: f"={one}" for one in specs if one not in self._log.columns}
        return _Plan([(one, field) for _, _, one, field in fields], specs, units, options)

    def entry(self, line: int | None, record: Record) -> Entry:
        plan = self._plan(tuple(record))
        fields: Record = {}
        specs: Record = {}
        for header, field in plan.fields:
            text = record[header]
            if not text or (len(text) < 20 and _says_nothing(text, field)):
                continue
            if field in PRICE_FIELDS and not any(map(str.isalpha, text)):
                money = header_of(header, self._vocabulary).money
                text = f"{text} {money}" if money and text[0].isdigit() and text[-1].isdigit() else text
            if field == "stock" and header in self._flags and text in ("0", "1"):
                text = "yes" if text == "1" else "no"
            elif field == "stock" and text.isdecimal():
                field = "quantity"
            if field not in fields:
                fields[field] = text
            elif field in ("cost", "margin"):
                fields[PRIVATE + header] = text
            elif field not in _ONLY_ONCE and text != fields[field]:
                specs[header] = text
        for header in plan.specs:
            if text := record[header]:
                if text[0] in "[{" and PACKED.match(text) and (inner := unpack(text, self._log.file)):
                    self._log.columns[header] = "specs"
                    specs |= {name: cell for name, cell in untyped(inner).items() if name not in specs}
                else:
                    specs[header] = (
                        with_unit(text, record[plan.units[header]]) if header in plan.units else text
                    )
        options = {
            record.get(name or "") or value: record[value] for name, value in plan.options if record[value]
        }
        if variant := fields.pop("variant", None):
            options = options or {"Variant": variant}
        fields.pop("ignored", None)
        parent = fields.pop("parent", "")
        key = fields.pop("id", "") or fields.get("sku", "")
        role: Role = "part" if NESTED_IN in record else "variant" if parent else "row"
        return Entry(line, key, fields, specs, options, parent, role)


def _only_ends_like_an_id(role: tuple[str, int] | None) -> bool:
    return role is not None and role[0] == "id" and role[1] >= 300


@lru_cache(maxsize=4096)
def _says_nothing(text: str, field: str) -> bool:
    """ "NA" may well be an id, and under "stock" "not available" is an answer."""
    if field == "parent" and text in ("0", "0.0", "-1"):
        return True
    if field in ("id", "sku", "parent", "name"):
        return text in ("N/A", "-", "null", "NULL", "None", "nan")
    return is_blank(text) and not (field == "stock" and len(text) > 12)


def _is_a_measure(text: str) -> bool:
    return any(one.unit and one.unit.symbol != "in" for one in scan(fold(text), None))


def _is_a_price(header: Header) -> bool:
    is_other = not {*map(name_key, data.words("not_the_price"))}.isdisjoint(name_words(header.text))
    return bool(header.meaning and {"price", "list_price"} & {*header.meaning.options}) and not (
        is_other or header.unit
    )
