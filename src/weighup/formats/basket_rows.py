"""A basket's files as records, one for each item at each shop, whichever way their tables are laid out."""

import json
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cache
from typing import Any

from weighup import data
from weighup.errors import BadInput
from weighup.formats.evidence_units import origin_of, unit_records, units_in, with_attempts
from weighup.formats.fields import FieldNames, names_in, notes_of, read_fields, table_with
from weighup.formats.offer_files import delivery_column, is_stock_answer
from weighup.formats.offer_rows import Record
from weighup.formats.tables import Table, json_values
from weighup.messages import Message, message
from weighup.products.baskets import item_key
from weighup.products.evidence import Origin
from weighup.products.retailers import retailer_named
from weighup.schemas.common import TableFile
from weighup.values.dates import Calendar
from weighup.values.money import is_currency
from weighup.values.prices import read_prices
from weighup.values.text import fold, is_blank, shorten

_OF_A_SHOP = ("shipping", "free_over", "coupon", "shop_coupon", "cross_coupon", "coupon_verified")
_PRICE_AT = re.compile(r"(?i:price[ _](?:at )?)?(.+?)(?i:[ _]price|价格?)?(?: \((?:([A-Z]{3})|[$€£¥元])\))?")
# A capital X, or one with no space beside it, belongs to the name: "Pixel X2", "2x4 plank".
_COUNTED = re.compile(r"(\d\d?) ?[x×] (\D.*)|(.*\D) [x×] ?(\d\d?)")
_NAMES_A_SHOP = ("retailer", "platform", "seller_name", "source_url")


@dataclass(frozen=True, slots=True)
class Row:
    record: Record
    line: int | None
    tried: Sequence[Record] = ()  # an agent's attempts at coupons


@dataclass(frozen=True, slots=True)
class Sheet:
    file: TableFile
    rows: Sequence[Row]
    origin: Origin = "typed"
    asides: Mapping[str, str] = field(default_factory=dict)
    columns: Sequence[tuple[str, str | None]] = ()
    notes: Sequence[Message] = ()
    is_list: bool = False  # of what is wanted, with no prices


@cache
def _names() -> FieldNames:
    return names_in(data.load("offers")["fields"], data.load("basket")["fields"])


def read_sheet(file: TableFile, calendar: Calendar) -> Sheet:
    values = json_values(file.content, file.name, file.encoding)
    if units := units_in(values):
        rows = [
            Row(record, None, tried)
            for number, unit in enumerate(units, 1)
            for record, tried in with_attempts(
                unit, unit_records(unit, number, file.name, _names())[1], file.name
            )
        ]
        return Sheet(file, rows, "reported")
    if flat := _unnested(values):
        file = file.model_copy(update={"content": json.dumps(flat, default=str), "encoding": None})
    table = table_with(file, _names(), ("item", "shop", "price", "shipping"))
    headers = read_fields(table, _names(), file.map, []).headers
    if headers.keys().isdisjoint(("sticker", "net_price")):
        as_written = table_with(file.model_copy(update={"layout": "rows"}), _names(), ())
        if (matrix := _matrix(file, as_written)) is not None:
            return matrix
        table = as_written if file.layout is None else table
    net = {headers["net_price"]: "sticker"} if "net_price" in headers and "sticker" not in headers else {}
    fields = read_fields(
        table, _names(), file.map | net | delivery_column(table, calendar, file.map), [], _is_answer
    )
    has = fields.headers.keys()
    is_list = has <= {"title", "quantity", "filler", "notes"} and "title" in has
    if not (is_list or (has.isdisjoint(("title", "sticker")) and has & {*_OF_A_SHOP})):
        for name, own in (("price", ["sticker"]), ("item", ["title"]), ("shop", _NAMES_A_SHOP)):
            if has.isdisjoint(own):
                raise BadInput(
                    "missing_column",
                    file=file.name,
                    field=name,
                    headers=[one[:30] for one in table.headers[:8]],
                )
    # A program's null is "not known", where a person's blank is "as above".
    unknown = {"shipping": "?"} if values and "shipping" in has else {}
    rows = [
        Row(_with_one_shop(unknown | record), line)
        for record, line in zip(fields.records, table.lines, strict=True)
    ]
    origin = origin_of(file, has, bool(values))
    rows = [*_filled_down(rows)]
    return Sheet(
        file,
        _told_apart(rows) if origin == "typed" else rows,
        origin,
        fields.asides,
        fields.columns(table),
        fields.notes(table, file.map),
        is_list,
    )


def _is_answer(name: str, text: str) -> bool:
    """Shipping that is said to be unknown must not pass for a blank, which takes the shop's other rows'."""
    return (name == "shipping" and text.strip("-–—/. ") != "") or is_stock_answer(name, text)


def _unnested(values: Sequence[Any]) -> list[dict[str, Any]]:
    """JSON in which each item lists its offers, or each shop its items, as one record an offer."""

    def lists_in(value: Any) -> list[tuple[str, list[dict[str, Any]]]]:
        pairs = value.items() if isinstance(value, dict) else ()
        return [
            (key, own)
            for key, own in pairs
            if isinstance(own, list) and own and all(isinstance(one, dict) for one in own)
        ]

    def named(key: str, record: dict[str, Any]) -> dict[str, Any]:
        is_shop = _names().of(key.removesuffix("s"))[0] == "retailer"
        return {
            "shop" if is_shop and name == "name" else name: value
            for name, value in record.items()
            if not isinstance(value, list)
        }

    top = values[0] if len(values) == 1 else values
    parents = [
        (key, one) for key, own in lists_in(top if isinstance(top, dict) else {"": top}) for one in own
    ]
    if not any(lists_in(one) for _, one in parents):
        return []
    return [
        named(key, parent) | named(inner, child)
        for key, parent in parents
        for inner, children in lists_in(parent)[:1] or [("", [{}])]
        for child in children
    ]


def _is_derived(label: str) -> bool:
    return fold(label).rstrip(":") in (
        *data.words("sums"),
        *data.items(data.load("basket")["words"]["derived"]),
    )


def _told_apart(rows: Sequence[Row]) -> list[Row]:
    """Where one shop has an item in two sizes or colours, those are two items."""

    def options(record: Record) -> str:
        return ", ".join(record[name] for name in ("variant_key", "colour", "size") if name in record)

    seen: dict[tuple[str, ...], set[str]] = {}
    for record in (one.record for one in rows if "title" in one.record and "|" not in options(one.record)):
        seen.setdefault(
            (item_key(record["title"]), record.get("retailer", ""), record.get("seller_name", "")), set()
        ).add(options(record))
    several = {key[0] for key, own in seen.items() if len(own - {""}) > 1}
    return [
        replace(one, record={**one.record, "title": f"{one.record['title']} ({options(one.record)})"})
        if item_key(one.record.get("title", "")) in several and options(one.record)
        else one
        for one in rows
    ]


def _with_one_shop(record: dict[str, str]) -> Record:
    """Beside a platform, the shop is a seller on it."""
    if "platform" in record and "retailer" in record:
        record.setdefault("seller_name", record["retailer"])
    shop = record.get("platform") or record.get("retailer") or record.get("seller_name")
    return (
        record | {"retailer": shop}
        if shop and ("platform" in record or "source_url" not in record)
        else record
    )


def _filled_down(rows: Sequence[Row]) -> Iterator[Row]:
    """People name an item, or a shop, on the first of its rows alone."""
    above: Record = {}
    for row in rows:
        record = dict(row.record)
        if _is_derived(title := record.get("title", "")):
            continue
        if (term := _names().of(title)[0]) in _OF_A_SHOP and "sticker" in record:  # a receipt's line
            record[term] = record.pop("sticker")
            del record["title"]
        elif "quantity" not in record and (counted := _COUNTED.fullmatch(title)):
            record |= {"title": counted[2] or counted[3], "quantity": counted[1] or counted[4]}
        if "sticker" in record:
            is_named = not record.keys().isdisjoint(_NAMES_A_SHOP)
            names = ["title"] if is_named else ["retailer", "seller_name"] * ("title" in record)
            record = {name: above[name] for name in names if name in above} | record
        above = record
        yield Row(record, row.line)


def _matrix(file: TableFile, table: Table) -> Sheet | None:
    """Items one way and shops the other, with the shops' terms as further lines. None if it is not that."""
    (corner, *across), (down, *cells) = table.headers, table.columns

    def meaning(label: str) -> str | None:
        target = file.map.get(label)
        is_sum = _is_derived(label) or fold(target or "") == "ignore"
        return "landed_cost" if is_sum else _names().of(target or label)[0]

    fields_across, fields_down = [*map(meaning, across)], [*map(meaning, down)]
    priced = [texts for texts, name in zip(cells, fields_across, strict=True) if name is None]
    if {*fields_across} & {*_NAMES_A_SHOP, "title"} or not any(
        read_prices(text) for texts in priced for text in texts
    ):
        return None
    if file.layout:
        has_shops_down = file.layout == "columns"
    elif {*fields_down} & {*_OF_A_SHOP} or meaning(corner) == "title" or "quantity" in fields_across:
        has_shops_down = False
    else:
        has_shops_down = bool(
            {*fields_across} & {*_OF_A_SHOP}
            or meaning(corner) in _NAMES_A_SHOP
            or any(retailer_named(label).channel for label in down)
        )
    shops: Sequence[str]
    items: Sequence[str]
    if has_shops_down:
        shops, items, grid = down, across, [*map(list, cells)]
    else:
        shops, items, grid = across, down, [*map(list, zip(*cells, strict=True))]
    rows, terms = [], {shop: {"retailer": shop} for shop in shops if not meaning(shop)}
    for at, (item, texts) in enumerate(zip(items, grid, strict=True)):
        given = [
            (place, shop, text)
            for place, (shop, text) in enumerate(zip(shops, texts, strict=True))
            if not is_blank(text)
        ]
        about = {name: text for _, shop, text in given if (name := meaning(shop)) in ("quantity", "filler")}
        if not (name := meaning(item)) and item:
            rows.append(Row({"title": item, **about}, None if has_shops_down else table.lines[at]))
        for place, shop, text in given:
            line = table.lines[place if has_shops_down else at]
            if shop in terms and (shop in table.unnamed or not (shop and item)):
                raise BadInput(
                    "bad_cell.unnamed",
                    where=message("at.line", file=file.name, line=line or 1),
                    text=shorten(text, 40),
                )
            if shop in terms and name:
                terms[shop][name] = text
            elif shop in terms:
                shop_name, currency = _without_currency(shop)
                rows.append(Row({"title": item, "retailer": shop_name, "sticker": text, **currency}, line))
    rows += [
        Row(one | {"retailer": _without_currency(shop)[0]}, None)
        for shop, one in terms.items()
        if len(one) > 1
    ]
    columns = [(header, meaning(header) or ("title" if has_shops_down else "retailer")) for header in across]
    return Sheet(
        file,
        rows,
        columns=[(corner, "retailer" if has_shops_down else "title"), *columns],
        notes=notes_of(table),
    )


def _without_currency(label: str) -> tuple[str, Record]:
    """A shop's column may be headed "Acme price" or "Acme (EUR)"."""
    found = _PRICE_AT.fullmatch(label)
    if not found or (found[2] and not is_currency(found[2])):
        return label, {}
    return found[1], {"currency": found[2]} if found[2] else {}
