"""Reads the rates in force: the shipped rows, and the user's own."""

import re
from collections.abc import Mapping
from dataclasses import replace
from datetime import date
from decimal import Decimal
from functools import cache
from typing import Any

from weighup import data
from weighup.errors import BadInput, suggest
from weighup.values.money import is_currency
from weighup.values.rates import Rate, RateBook

_ABOUT = ("source", "verified", "effective_from", "effective_to", "assumed", "note")
_SHIPPING_TAXED = ("never", "with goods", "always")


def rate_book(today: date, own: Mapping[str, Any] | None = None, file: str = "") -> RateBook:
    """The shipped rows, with the user's laid over them. A changed row does not keep the old one's source."""
    tables, rows = data.load("rates")["tables"], dict(_shipped())
    for table, entries in (own or {}).items():
        if table not in tables or not isinstance(entries, dict):
            raise BadInput("bad_rates.table", file=file, table=table, hint=suggest(table, tables))
        for key, row in entries.items():
            rate, old = _rate(table, key, row, file), rows.get((table, key))
            if rate.verified_on and rate.verified_on > today:
                raise BadInput("bad_rates.future", file=file, row=f"{table}.{key}", day=rate.verified)
            if not rate.figures and not old:
                fields = data.items(tables[table]["fields"])
                raise BadInput("bad_rates.empty", file=file, row=f"{table}.{key}", fields=fields)
            figures = {**(old.figures if old else {}), **rate.figures}
            rows[table, key] = replace(rate, figures=figures, own=True)
    return RateBook(rows, today)


@cache
def _shipped() -> Mapping[tuple[str, str], Rate]:
    shipped, rows = data.load("rates"), {}
    for table, about in shipped["tables"].items():
        cited = {name: about[name] for name in ("source", "verified") if name in about}
        for key, row in shipped[table].items():
            rows[table, key] = _rate(table, key, row if "source" in row else cited | row, "rates.toml")
    return rows


def _rate(table: str, key: str, row: Any, file: str) -> Rate:
    about = data.load("rates")["tables"][table]
    fields = data.items(about["fields"])
    if not isinstance(row, dict):
        raise BadInput("bad_rates.empty", file=file, row=f"{table}.{key}", fields=fields)
    for name, value in row.items():
        if name not in (*fields, *_ABOUT):
            hint = suggest(name, (*fields, *_ABOUT))
            raise BadInput("bad_rates.field", file=file, row=f"{table}.{key}", name=name, hint=hint)
        if wanted := _fault(table, name, value):
            raise BadInput(f"bad_rates.{wanted}", file=file, row=f"{table}.{key}", name=name)
    if row.get("effective_from", date.min) > row.get("effective_to", date.max):
        raise BadInput("bad_rates.order", file=file, row=f"{table}.{key}")
    figures = {
        name: Decimal(str(value)) if type(value) in (int, float) else value
        for name, value in row.items()
        if name in fields
    }
    given = {name: row[name] for name in _ABOUT if name in row}
    if "verified" in given:
        given["verified"] = str(given["verified"])
    return Rate(table, key, figures, about["review_days"], **given)


def _fault(table: str, name: str, value: object) -> str | None:
    """What the value should have been, if it is not that."""
    match name:
        case "source":
            return None if isinstance(value, str) and re.match(r"https?://\S+$", value) else "url"
        case "verified" if isinstance(value, str) and re.fullmatch(r"20\d\d-(?:0[1-9]|1[0-2])", value):
            return None
        case "verified" | "effective_from" | "effective_to":
            return None if type(value) is date and 1990 < value.year < 2200 else "date"
        case "note":
            return None if isinstance(value, str) else "text"
        case "currency":
            return None if isinstance(value, str) and is_currency(value) else "currency"
        case "shipping":
            return None if value in _SHIPPING_TAXED else "shipping"
    if name in ("assumed", "country_duty") or (table, name) == ("exemptions", "local"):
        return None if isinstance(value, bool) else "flag"
    is_figure = isinstance(value, int | float) and not isinstance(value, bool) and 0 <= value < 1e9
    return None if is_figure else "number"
