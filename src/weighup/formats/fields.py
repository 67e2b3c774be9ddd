"""Tables whose columns are a fixed set of fields, such as offers and past prices."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache

from weighup import data
from weighup.errors import BadInput, suggest
from weighup.formats.tables import Table
from weighup.values.text import is_blank, name_key

_ASIDE = re.compile(r"\s*[(\[（]([^()\[\]（）]*)[)\]）]\s*$|(?:[ _]|, )([A-Za-z]{3}|[$€£¥%元])$")


@dataclass(frozen=True, slots=True)
class Fields:
    headers: Mapping[str, str]  # by field
    asides: Mapping[str, str]  # what a field's header adds: "EUR", "net", "%"
    records: Sequence[dict[str, str]]  # without blanks


@cache
def _names(section: str) -> dict[str, str]:
    table = data.load("offers")[section]
    return {name_key(name): field for field, names in table.items() for name in (*data.items(names), field)}


def field_named(header: str, section: str) -> tuple[str | None, str]:
    """The field, and whatever the header adds to its name."""
    if len(header) > 80:
        return None, ""
    aside = _ASIDE.search(header)
    field = _names(section).get(name_key(header))
    if aside and (not field or not name_key(aside[0])):
        return _names(section).get(name_key(header[: aside.start()])), aside[1] or aside[2] or ""
    return field, ""


def read_fields(table: Table, section: str, mapping: Mapping[str, str], required: Sequence[str]) -> Fields:
    """`mapping` corrects headers, to a field or to "ignore". Else the first header for a field has it."""
    by_key = {name_key(header): header for header in reversed(table.headers)}
    meanings = {}
    for source, target in mapping.items():
        if (header := source if source in table.headers else by_key.get(name_key(source))) is None:
            continue  # it may be another file's
        meanings[header] = field_named(target, section)
        if meanings[header][0] is None and name_key(target) != "ignore":
            raise BadInput(
                "unknown_field", name=target, hint=suggest(target, [*data.load("offers")[section], "ignore"])
            )
    for header in sorted(
        table.headers, key=lambda header: name_key(header) not in map(name_key, data.load("offers")[section])
    ):
        meanings.setdefault(header, field_named(header, section))
    headers, asides = {}, {}
    for header, (field, aside) in meanings.items():
        if field and field not in headers:
            headers[field], asides[field] = header, aside
    for field in required:
        if field not in headers:
            raise BadInput(
                "missing_column",
                file=table.file,
                field=field,
                headers=[one[:30] for one in table.headers[:8]],
            )
    cells = dict(zip(table.headers, table.columns, strict=True))
    blank = {text for header in headers.values() for text in set(cells[header]) if is_blank(text)}
    # "Not available" elsewhere means unknown, but under "stock" it is an answer.
    records = [
        {
            field: text
            for field, text in zip(headers, row, strict=True)
            if text not in blank or (field == "stock_state" and len(text) > 12)
        }
        for row in zip(*(cells[header] for header in headers.values()), strict=True)
    ]
    return Fields(headers, asides, records)
