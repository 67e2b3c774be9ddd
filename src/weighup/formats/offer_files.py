"""Files of offers, as a table or as an agent's evidence units, and files of past prices."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cache, lru_cache
from typing import Any

from weighup import data
from weighup.errors import BadInput
from weighup.formats.evidence_units import findings_in, origin_of, unit_records, units_in, with_attempts
from weighup.formats.fields import FieldNames, check_mapped, names_in, read_fields, table_with
from weighup.formats.offer_cells import Amounts
from weighup.formats.offer_rows import Reading, read_currency, read_offer, tax_word_in
from weighup.formats.records import flatten
from weighup.formats.tables import Table, json_values
from weighup.messages import Message, message
from weighup.products.history import PastPrice, ReportedLows
from weighup.products.offers import FailedRead, Offer, split_key
from weighup.schemas.common import TableFile
from weighup.values.dates import Calendar, parse_day, parse_time
from weighup.values.money import Money
from weighup.values.places import Place, dispatch_country
from weighup.values.prices import read_prices
from weighup.values.text import is_blank, name_key, shorten

_DELIVERY = ("delivery", "lieferung", "配送")


@dataclass(frozen=True, slots=True)
class Reads:
    """All that some files say."""

    offers: list[Offer] = field(default_factory=list)
    failed: list[FailedRead] = field(default_factory=list)
    lows: list[ReportedLows] = field(default_factory=list)
    # A shop, and what was found against it.
    searches: list[tuple[str, tuple[str, ...]]] = field(default_factory=list)
    columns: list[tuple[str, str | None]] = field(default_factory=list)  # a header, and its field
    notes: list[Message] = field(default_factory=list)

    def add(self, read: Offer | FailedRead) -> None:
        if isinstance(read, Offer):
            self.offers.append(read)
        else:
            self.failed.append(read)

    def extend(self, other: "Reads") -> None:
        self.offers.extend(other.offers)
        self.failed.extend(other.failed)
        self.lows.extend(other.lows)
        self.searches.extend(other.searches)
        self.columns.extend(other.columns)
        self.notes.extend(other.notes)


def read_offer_files(files: Sequence[TableFile], place: Place, calendar: Calendar) -> Reads:
    reads = Reads()
    for file in files:
        how = Reading(file.name, place, calendar, mark=file.decimal, notes=reads.notes)
        values = json_values(file.content, file.name, file.encoding)
        if units := units_in(values):
            for number, unit in enumerate(units, 1):
                _read_unit(unit, number, replace(how, origin="reported"), reads)
        else:
            _read_rows(file, how, reads, is_json=bool(values))
    check_mapped(files, reads.columns)
    return reads


@cache
def _names(section: str = "fields") -> FieldNames:
    return names_in(data.load("offers")[section])


def is_stock_answer(field: str, text: str) -> bool:
    """ "Not available" elsewhere means unknown, but under "stock" it is an answer."""
    return field == "stock_state" and len(text) > 12


def _read_rows(file: TableFile, how: Reading, reads: Reads, is_json: bool) -> None:
    table = _with_one_price(table_with(file, _names(), ("shop", "price", "shipping")), file.map)
    mapping = file.map | delivery_column(table, how.calendar, file.map)
    if header := _country_column(table, how.place, mapping):
        mapping[header] = "ships_from"
        reads.notes.append(message("column_assumed", file=table.file, header=header, field="ships_from"))
    fields = read_fields(table, _names(), mapping, ["sticker"], is_stock_answer)
    if not {"retailer", "source_url"} & fields.headers.keys():
        # With no other word for it, the seller or the first column is the shop.
        shop = fields.headers.get("seller_name") or table.headers[0]
        if fields.headers["sticker"] == shop:
            raise BadInput("missing_column", file=table.file, field="shop", headers=table.headers[:8])
        fields = read_fields(table, _names(), mapping | {shop: "retailer"}, ["sticker"], is_stock_answer)
    reads.columns.extend(fields.columns(table))
    reads.notes.extend(fields.notes(table, file.map))
    calendar = fields.calendar(how.calendar, ("snapshot_ts", "delivery_date"))
    how = replace(
        how, calendar=calendar, asides=fields.asides, origin=origin_of(file, fields.headers, is_json)
    )
    for record, line in zip(fields.records, table.lines, strict=True):
        reads.add(read_offer(record, line, how))


def _with_one_price(table: Table, mapped: Mapping[str, str]) -> Table:
    """Columns for the gross and the net price, or for two currencies, fill each other's blanks."""
    named = {at: _names().of(header) for at, header in enumerate(table.headers) if header not in mapped}
    asides = {
        at: aside
        for at, (name, aside) in named.items()
        if name == "sticker" and aside and (read_currency(aside) or tax_word_in(aside) is not None)
    }
    if len(asides) < 2 or ("sticker", "") in named.values():
        return table
    order = sorted(asides, key=lambda at: tax_word_in(asides[at]) is False)  # what is paid, first

    def price(row: Sequence[str]) -> str:
        texts = [
            f"{asides[at]} {text}" if read_currency(asides[at]) else f"{text} ({asides[at]})"
            for at, text in zip(order, row, strict=True)
            if not is_blank(text)
        ]
        return next(filter(read_prices, texts), "".join(texts[:1]))

    prices = [*map(price, zip(*(table.columns[at] for at in order), strict=True))]
    kept = [at for at in range(len(table.headers)) if at not in asides]
    headers, columns = [table.headers[at] for at in kept], [table.columns[at] for at in kept]
    return replace(table, headers=[*headers, "price"], columns=[*columns, prices])


def _country_column(table: Table, place: Place, mapped: Mapping[str, str]) -> str | None:
    if any(_names().of(one)[0] == "ships_from" for one in (*table.headers, *mapped.values())):
        return None
    names = {*data.items(data.load("offers")["names"]["country"])} - {*map(name_key, mapped)}
    for header, texts in zip(table.headers, table.columns, strict=True):
        if name_key(header) in names:
            countries = {dispatch_country(one, place) for one in set(texts) if not is_blank(one)}
            return header if len(countries) > 1 and None not in countries else None
    return None


@lru_cache(maxsize=4096)
def field_of_a_sale(header: str) -> str | None:
    """For a column of a spec sheet. There a rating, a size or a platform is the product's."""
    words, name = data.load("offers")["sheet"], _names().of(header)[0]
    if name_key(header) in map(name_key, data.items(words["of_the_product"])):
        return None
    return (
        "shipping" if name_key(header) in _DELIVERY else name if name in data.items(words["fields"]) else None
    )


def delivery_column(table: Table, calendar: Calendar, mapped: Mapping[str, str]) -> dict[str, str]:
    """A column headed just "Delivery" is a cost or a date, as its cells show."""
    found, taken = {}, {*map(name_key, mapped)}
    for header, texts in zip(table.headers, table.columns, strict=True):
        if name_key(header) in _DELIVERY and name_key(header) not in taken:
            filled = [text for text in set(texts) if not is_blank(text)]
            dates = sum(parse_day(text, calendar) is not None for text in filled)
            found[header] = "delivery_date" if 2 * dates > len(filled) else "shipping"
    return found


def _read_unit(unit: Any, number: int, how: Reading, reads: Reads) -> None:
    shared, records = unit_records(unit, number, how.file, _names())
    first, findings = len(reads.offers), findings_in(unit.get("reverse_search"), number, how.file)
    is_search_alone = findings is not None and unit.keys() == {"retailer", "reverse_search"}
    for record, tried in with_attempts(unit, [] if is_search_alone else records, how.file):
        reads.add(read_offer(record, None, how, tried))
    if isinstance(history := unit.get("history"), dict):
        currency = reads.offers[first].sticker.currency if reads.offers[first:] else how.place.currency
        texts, amounts = flatten(history, how.file), Amounts(currency, None, (), None)
        low_90, high_90, low_365 = (
            amounts.money(texts.get(key, "")) for key in ("90d_low", "90d_high", "365d_low")
        )
        variant = split_key(shared["variant_key"])[0] if "variant_key" in shared else None
        reads.lows.append(
            ReportedLows(variant, low_90, high_90, low_365, shorten(texts.get("source_url", ""), 500) or None)
        )
    if findings is not None:
        reads.searches.append((shared.get("retailer", ""), tuple(findings)))


def read_history_file(
    file: TableFile, place: Place, calendar: Calendar
) -> tuple[list[PastPrice], list[Message]]:
    table = table_with(file, _names("history_fields"), ("date", "price"))
    fields = read_fields(table, _names("history_fields"), file.map, ["date", "price"])
    how = Reading(file.name, place, fields.calendar(calendar, ["date"]), mark=file.decimal)
    past, unread = [], []
    for record, line in zip(fields.records, table.lines, strict=True):
        named = record.get("currency") or fields.asides["price"]
        quotes = read_prices(
            f"{record.get('price', '')} {named}".strip() if named else record.get("price", ""),
            [place.currency, "USD"],
            how.mark,
            place.currency,
        )
        at = parse_time(record.get("date", ""), how.calendar)
        if at and quotes and quotes[0].amount < 10**12:
            variant = split_key(record["variant_key"])[0] if "variant_key" in record else None
            past.append(PastPrice(at, Money(quotes[0].amount, quotes[0].currency), file.name, variant))
        elif "price" in record:
            unread.append(line)
    if not past:
        raise BadInput("bad_history", file=file.name)
    notes = [
        message("history_rows_unread", file=file.name, count=len(unread), line=one) for one in unread[:1]
    ]
    return past, notes
