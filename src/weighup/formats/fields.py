"""Tables whose columns are a fixed set of fields, such as offers and past prices."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace

from weighup import data
from weighup.errors import BadInput, suggest
from weighup.formats.tables import Table, table_of
from weighup.messages import Message, message
from weighup.schemas.common import TableFile
from weighup.values.dates import Calendar, day_first_in
from weighup.values.text import is_blank, name_key, shorten

_ASIDE = re.compile(
    r"\s*[(\[（]([^()\[\]（）]*)[)\]）]\s*$"
    r"|(?:[ _]|, )([a-z]{3}|[$€£¥%元]|brutto|netto|gross|(?:ex|in)[ck]?l?\.? (?:vat|tax|mwst)\.?)$",
    re.IGNORECASE,
)
_OF_TAX = re.compile(r"(?i)brutto|gross|net|vat|tax|mwst|税")
_GROSS_OR_NET = re.compile(r"(?i)(brutto|netto|gross|net|不?含税|未税)(.+)")


@dataclass(frozen=True, slots=True)
class Fields:
    headers: Mapping[str, str]  # by field
    asides: Mapping[str, str]  # what a field's header adds: "EUR", "net", "%"
    records: Sequence[dict[str, str]]  # without blanks
    twins: Mapping[str, str]  # further headers, with the field that they fill on other rows

    def columns(self, table: Table) -> list[tuple[str, str | None]]:
        """Each header, and its field."""
        by_header = {header: name for name, header in self.headers.items()} | {**self.twins}
        return [(header, by_header.get(header)) for header in table.headers]

    def notes(self, table: Table, mapping: Mapping[str, str]) -> list[Message]:
        unused = [shorten(one, 30) for one, field in self.columns(table) if not field and one not in mapping]
        ignored = [message("columns_ignored", file=table.file, headers=unused[:8])] if unused else []
        return [*notes_of(table), *ignored]

    def calendar(self, calendar: Calendar, dates: Sequence[str]) -> Calendar:
        """With the order of day and month that the plainer dates show."""
        texts = (record[name] for record in self.records for name in dates if name in record)
        return replace(calendar, day_first=day_first_in(texts))


@dataclass(frozen=True, slots=True)
class FieldNames:
    """What one kind of table may call its columns."""

    fields: Sequence[str]
    by_key: Mapping[str, str]

    def of(self, header: str) -> tuple[str | None, str]:
        """The field, and whatever the header adds to its name."""
        if len(header) > 80:
            return None, ""
        aside, field = _ASIDE.search(header), self.by_key.get(name_key(header))
        if not field and (said := _GROSS_OR_NET.match(header)) and self.of(said[2])[0] == "sticker":
            return "sticker", f"{said[1]} {self.of(said[2])[1]}".strip()
        if aside and (not field or not name_key(aside[0])):
            return self.by_key.get(name_key(header[: aside.start()])), aside[1] or aside[2] or ""
        return field, ""

    def precedence(self, header: str) -> tuple[bool, bool]:
        """Of two headers for one field: its own name first, and "net price" after a plain "cost"."""
        key, weak = name_key(header), data.items(data.load("offers")["names"]["weak"])
        is_weak = key in weak or (key not in self.by_key and bool(_OF_TAX.search(self.of(header)[1])))
        return is_weak, key not in map(name_key, self.fields)


def names_in(*tables: Mapping[str, str]) -> FieldNames:
    """Each table lists the further names of its fields. A later one may take a name from an earlier."""
    by_key = {
        name_key(name): field
        for table in tables
        for field, names in table.items()
        for name in (*data.items(names), field)
    }
    return FieldNames([*dict.fromkeys(by_key.values())], by_key)


def table_with(file: TableFile, names: FieldNames, headerless: Sequence[str]) -> Table:
    return table_of(file, lambda cell: cell in file.map or names.of(cell)[0] is not None, headerless)


def read_fields(
    table: Table,
    names: FieldNames,
    mapping: Mapping[str, str],
    required: Sequence[str],
    is_answer: Callable[[str, str], bool] = lambda field, text: False,
) -> Fields:
    """`mapping` corrects headers, to a field or to "ignore". Else the first header for a field has it.

    `is_answer` keeps a cell that would elsewhere mean "unknown".
    """
    by_key = {name_key(header): header for header in reversed(table.headers)}
    meanings = {}
    for source, target in mapping.items():
        if (header := source if source in table.headers else by_key.get(name_key(source))) is None:
            continue  # it may be another file's
        meanings[header] = names.of(target)
        if meanings[header][0] is None and name_key(target) != "ignore":
            raise BadInput("unknown_field", name=target, hint=suggest(target, [*names.fields, "ignore"]))
    for header in sorted(table.headers, key=names.precedence):
        meanings.setdefault(header, names.of(header))
    headers, asides = {}, {}
    for header, (field, aside) in meanings.items():
        if field and field not in headers:
            headers[field], asides[field] = header, aside
    for field in required:
        if field not in headers:
            raise BadInput(
                "missing_column.typed" if table.file.startswith("--") else "missing_column",
                file=table.file,
                field={"sticker": "price"}.get(field, field),
                headers=[one[:30] for one in table.headers[:8]],
            )
    cells = dict(zip(table.headers, table.columns, strict=True))
    twins = {}
    for header, (field, aside) in meanings.items():
        # Records written one by one may each have their own word for a field.
        if field and header != headers[field] and aside == asides[field] and table.format.startswith("json"):
            pairs = [*zip(cells[headers[field]], cells[header], strict=True)]
            if any(other for _, other in pairs) and not any(one and other for one, other in pairs):
                cells[headers[field]], twins[header] = [one or other for one, other in pairs], field
    blank = {text for header in headers.values() for text in set(cells[header]) if is_blank(text)}
    records = [
        {
            field: text
            for field, text in zip(headers, row, strict=True)
            if text not in blank or (text and is_answer(field, text))
        }
        for row in zip(*(cells[header] for header in headers.values()), strict=True)
    ]
    return Fields(headers, asides, records, twins)


def notes_of(table: Table) -> list[Message]:
    """Each with its file, since a job may read several."""
    return [Message(one.key, {"file": table.file, **one.params}) for one in table.notes]


def check_mapped(files: Iterable[TableFile], columns: Iterable[tuple[str, str | None]]) -> None:
    """A header given to --map must be in one of the files."""
    seen = {name_key(header) for header, _ in columns}
    for file in files:
        for header in file.map:
            if name_key(header) not in seen:
                raise BadInput("unknown_column", file=file.name, name=header, hint="")
