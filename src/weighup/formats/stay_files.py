"""Files of hotel quotes: tables, an agent's evidence, sheets of fees, and Booking's summaries."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime
from functools import cache
from pathlib import PurePath

from weighup import data
from weighup.errors import BadInput, suggest
from weighup.formats.booking_summary import is_summary, page_text, read_summary
from weighup.formats.evidence_units import origin_of, unit_records, units_in
from weighup.formats.fields import FieldNames, check_mapped, names_in, read_fields, table_with
from weighup.formats.offer_cells import Amounts
from weighup.formats.offer_files import is_stock_answer
from weighup.formats.offer_rows import Reading, Record, cell_reader
from weighup.formats.pages.saved import has_markup, is_page, open_saved
from weighup.formats.stay_cells import FIGURE, basis_in, says
from weighup.formats.stay_rows import (
    FURTHER,
    PRICES,
    Known,
    charge_fields,
    is_further_charge,
    read_charges,
    read_quote,
)
from weighup.formats.tables import Table, json_values, text_of
from weighup.messages import Message, message
from weighup.products.asks import pattern
from weighup.products.offers import FailedRead
from weighup.products.stays import FeeRow, Quote, is_channel
from weighup.schemas.common import PageFile, TableFile
from weighup.values.dates import stamp
from weighup.values.prices import read_prices
from weighup.values.text import fold, is_blank, shorten

_OF_EVIDENCE = ("evidence_grade", "snapshot_ts", "reader", "seller_tier", "status")


@dataclass(frozen=True, slots=True)
class Quotes:
    """All that some files say."""

    quotes: list[Quote] = field(default_factory=list)
    failed: list[FailedRead] = field(default_factory=list)
    fees: list[FeeRow] = field(default_factory=list)
    summaries: list[tuple[str, Record]] = field(default_factory=list)  # a file, and what was read in it
    columns: list[tuple[str, str | None]] = field(default_factory=list)  # a header, and its field
    notes: list[Message] = field(default_factory=list)

    def add(self, read: Quote | FailedRead) -> None:
        if isinstance(read, Quote):
            self.quotes.append(read)
        else:
            self.failed.append(read)


@cache
def _names() -> FieldNames:
    table, offers = data.load("stay"), data.load("offers")["fields"]
    charges = {}
    for kind, listed in table["charges"].items():
        names = (kind, *data.items(listed))
        charges[kind] = listed
        for basis, words in table["bases"].items():
            both = (f"{name} {word}, {word} {name}" for name in names for word in data.items(words))
            charges[f"{kind}_{basis}"] = ", ".join(both)
    # Under "date" stands the stay's as often as the read's.
    evidence = {
        name: re.sub(r"\b(?:date|datum|дата|日期), ?|, 日期", "", offers[name]) for name in _OF_EVIDENCE
    }
    return names_in(charges, evidence, table["fields"])


def holds_summary(name: str, content: bytes | str, encoding: str | None) -> bool:
    """Any saved page is taken for one, so that the error for another page can say what was expected."""
    return is_page(name, content) or is_summary(text_of(content, name, encoding) or "", in_any_language=True)


def read_tables(files: Sequence[TableFile], how: Reading, known: Known, found: Quotes) -> None:
    for file in files:
        own = replace(how, file=file.name, mark=file.decimal, notes=found.notes)
        values = json_values(file.content, file.name, file.encoding)
        if units := units_in(values):
            for number, unit in enumerate(units, 1):
                for record in unit_records(unit, number, file.name, _names())[1]:
                    record |= {
                        FURTHER + name: text
                        for name, text in record.items()
                        if not _names().of(name)[0] and is_further_charge(name)
                    }
                    named = record.get("variant_key", "").partition("|")[0] or (
                        "?" if "status" in record else ""
                    )
                    found.add(
                        read_quote({"hotel": named, **record}, None, replace(own, origin="reported"), known)
                    )
        else:
            _read_table(file, own, known, found, is_json=bool(values))
    check_mapped(files, found.columns)


def _table(file: TableFile) -> Table:
    try:
        return table_with(file, _names(), ("hotel", "total"))
    except BadInput as error:
        if error.code != "no_header":
            raise
        return table_with(file, _names(), ("hotel", "channel", "total"))


def _read_table(file: TableFile, how: Reading, known: Known, found: Quotes, is_json: bool) -> None:
    table = _table(file)
    if "hotel" not in read_fields(table, _names(), file.map, [], _is_answer).headers:
        for kind in ("flight", "transport"):
            if any(pattern("stay", kind).search(one.replace("_", " ")) for one in table.headers):
                raise BadInput(f"out_of_scope.{kind}")
        if (corner := table.headers[0]) in table.unnamed and corner not in file.map:
            file = file.model_copy(update={"map": file.map | {corner: "hotel"}})
    sellers = _channel_columns(table, file.map)
    mapping = {header: name for header, name in file.map.items() if header not in sellers}
    fields = read_fields(table, _names(), mapping, [], _is_answer)
    has = fields.headers.keys()
    is_priced = bool(sellers) or not has.isdisjoint(PRICES)
    is_of_fees = not is_priced and "hotel" in has and not has.isdisjoint(charge_fields())
    if not (is_priced or is_of_fees) or has.isdisjoint(("hotel", "channel")):
        read_fields(table, _names(), mapping, ["hotel"] if is_priced else ["total"])  # raises: it is missing
    further = {
        header: texts
        for (header, name), texts in zip(fields.columns(table), table.columns, strict=True)
        if not (name or header in file.map or header in sellers)
        and is_further_charge(header)
        and any(map(FIGURE.search, texts))
    }
    taken = dict.fromkeys(further, "fees") | sellers
    found.columns.extend((header, name or taken.get(header)) for header, name in fields.columns(table))
    found.notes.extend(fields.notes(table, file.map | taken))
    calendar = fields.calendar(how.calendar, ("snapshot_ts", "check_in", "check_out", "dates", "cancel_by"))
    asides = fields.asides
    if says("all_in", fields.headers.get("gross_total", "")) and not asides["gross_total"]:
        asides = {**asides, "gross_total": "all-in"}
    how = replace(how, calendar=calendar, asides=asides, origin=origin_of(file, has, is_json))
    cells, above = dict(zip(table.headers, table.columns, strict=True)), "" if "hotel" in has else known.hotel
    for at, (record, line) in enumerate(zip(fields.records, table.lines, strict=True)):
        # People name a hotel on the first of its rows alone.
        above = record.get("hotel", above)
        record |= {
            FURTHER + header: texts[at] for header, texts in further.items() if not is_blank(texts[at])
        }
        prices = [
            {"channel": _channel_in(header), name: cells[header][at]}
            for header, name in sellers.items()
            if not is_blank(cells[header][at])
        ]
        if is_of_fees:
            _read_fees(record, line, how, known, found)
        elif record:
            for price in prices if sellers else [{}]:
                found.add(read_quote({**record, **price, "hotel": above}, line, how, known))


def _channel_in(header: str) -> str:
    return re.sub(r"(?i)\b(?:price|rate)\b|[()]", "", basis_in(header).rest).strip()


def _channel_columns(table: Table, mapping: Mapping[str, str]) -> dict[str, str]:
    """Where each channel has a column of prices: their headers, each with its field."""
    own = [
        one
        for one in table.headers
        if is_channel(_channel_in(one)) and (mapping.get(one) or "price") in PRICES
    ]
    if len(own) < 2:
        return {}
    # What is said of one holds for the others.
    usual = next((mapping[one] for one in own if one in mapping), "price")
    return {
        one: mapping.get(one) or {True: "nightly", False: "total", None: usual}[basis_in(one).per_night]
        for one in own
    }


def _is_answer(name: str, text: str) -> bool:
    """Under a fee, "unknown" says that there may be one. Under availability, "not available" is an answer."""
    is_doubt = name in charge_fields() and fold(text) not in data.items(
        data.load("stay")["words"]["no_charge"]
    )
    return is_doubt or is_stock_answer(name, text)


def _read_fees(record: Record, line: int | None, how: Reading, known: Known, found: Quotes) -> None:
    name = shorten(record.get("hotel", ""), 120)
    amounts = Amounts(known.currency, None, ("USD",), how.mark)
    charges = read_charges(record, cell_reader(record, name, line, how, []), amounts, how)
    source = ", ".join(filter(None, [f"{how.file}: {name}", shorten(record.get("year_verified", ""), 20)]))
    found.fees.extend(
        FeeRow(one.strip(), charges, how.file, source) for one in name.split(" / ") if one.strip()
    )


def read_summaries(
    files: Sequence[PageFile], corrections: Mapping[str, str], how: Reading, known: Known, found: Quotes
) -> None:
    """A copy of a file is no second read, whatever its time."""
    changes = {}
    for name, text in corrections.items():
        if (own := _names().of(name)[0]) is None:
            raise BadInput("unknown_field", name=name, hint=suggest(name, data.load("stay")["fields"]))
        changes[own] = text
    for file in {one.content: one for one in files}.values():
        saved = open_saved(file.content or b"", file.name, file.encoding)
        text = page_text(saved.html) if has_markup(saved.html) else saved.html
        record = read_summary(text) if is_summary(text) else {}
        kinds = {kind for name, kind in charge_fields().items() if name in changes}
        # A bare number given for a figure is in the page's currency.
        prices = read_prices(record.get("total", "")) if changes else []
        currency = {"currency": prices[0].currency or prices[0].sign or ""} if prices else {}
        record = {name: text for name, text in record.items() if name not in kinds} | currency | changes
        if "channel" not in record or "total" not in record:
            raise BadInput(
                "not_a_summary.no_total" if "channel" in record else "not_a_summary", file=file.name
            )
        found.summaries.append((file.name, record := {"hotel": PurePath(file.name).stem, **record}))
        at: datetime = file.saved_at or saved.at or file.modified_at or how.calendar.now
        about = {"snapshot_ts": stamp(at), "evidence_grade": "E1", "source_url": file.url or saved.url or ""}
        own_way = replace(how, file=file.name, origin="saved", notes=found.notes)
        read = read_quote(
            {name: text for name, text in (about | record).items() if text}, None, own_way, known
        )
        if isinstance(read, FailedRead):
            raise BadInput("not_a_summary.no_total", file=file.name)
        found.add(replace(read, is_unchecked=True))
    if len(found.summaries) < len(files):
        found.notes.append(message("same_summary"))
