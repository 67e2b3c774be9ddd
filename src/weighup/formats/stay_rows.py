"""One record of named text becomes a hotel quote, whether it was typed, reported or read off a summary."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from datetime import date
from functools import cache, partial
from typing import Any

from weighup import data
from weighup.errors import BadInput
from weighup.formats import offer_cells, stay_days
from weighup.formats import stay_cells as cells
from weighup.formats.coupons import coupon_status, coupons
from weighup.formats.offer_cells import Amounts, flag
from weighup.formats.offer_rows import (
    NO_PRICE,
    Reading,
    Record,
    cell_reader,
    host_in,
    read_currency,
    read_evidence,
    read_rate,
    tax_word_in,
)
from weighup.formats.price_terms import tax_marked
from weighup.formats.stay_prices import UNSURE, kind_named, spread
from weighup.products.evidence import Evidence
from weighup.products.offers import Coupon, FailedRead, Percent
from weighup.products.sources import shop_family
from weighup.products.stays import Cancellation, Charge, Dates, PriceBasis, Quote, booking_link, channel_named
from weighup.values.dates import Calendar
from weighup.values.money import SHARED_SIGNS, Money, settle_sign
from weighup.values.prices import read_prices
from weighup.values.text import fold, shorten

MOST_NIGHTS = 366
# The field that says most comes first.
PRICES: dict[str, PriceBasis] = {
    **dict.fromkeys(("gross_total", "total", "subtotal", "total_per_person"), "total"),
    **dict.fromkeys(("nightly", "nightly_per_person"), "nightly"),
    **dict.fromkeys(("price", "price_per_person"), "price"),
}
# Before the header of a column that is no field, but is plainly a fee or a tax.
FURTHER = "further:"
_Read = Callable[[str, Callable[[str], Any]], Any]


@dataclass(frozen=True, slots=True)
class Known:
    """What is known beside the files, for what their rows leave out."""

    currency: str | None  # of a bare number
    hotel: str  # of a table that has channels alone
    check_in: date | None


@cache
def charge_fields() -> dict[str, str]:
    """Each field, and its kind of charge. Of a kind's fields, the one that says most comes first."""
    table = data.load("stay")
    return {"resort_fee_with_tax": "resort_fee"} | {
        name: kind
        for kind in table["charges"]
        for name in (*(f"{kind}_{basis}" for basis in table["bases"]), kind)
    }


def is_further_charge(header: str) -> bool:
    words = header.replace("_", " ")
    return cells.says("charged", words) and not cells.says("optional", words)


def read_quote(record: Record, line: int | None, how: Reading, known: Known) -> Quote | FailedRead:
    hotel = shorten(record.get("hotel", ""), 120)
    if not hotel:
        raise BadInput("bad_cell.no_hotel", where=how.where(line, record.get("channel", "")))
    field = next((name for name in PRICES if name in record), "total")
    written, aside = record.get(field, ""), how.asides.get(field, "")
    record = spread(record, field) if written else record
    unread: list[str] = []
    read = cell_reader(record, hotel, line, how, unread)
    channel, evidence = _source(record, read, line, how)
    named = read("currency", read_currency) or read_currency(aside)
    price, amounts, is_assumed = _price(record.get(field, ""), named, how, known.currency)
    status = fold(record.get("status", "ok"))
    is_sold_out = (
        offer_cells.is_sold_out(f"{written} {status}")
        or offer_cells.stock(record.get("stock_state", "")) == "out_of_stock"
    )
    if price is None or status in NO_PRICE:
        kind = "failed" if status in ("failed", "blocked") else "empty"
        detail = shorten(written or record.get("notes", ""), 80) or None
        return FailedRead(channel, kind, evidence, detail, is_sold_out, record.get("room"), title=hotel)

    said = cells.basis_in(f"{record[field]} {aside}")
    bases: dict[bool | None, PriceBasis] = {True: "nightly", False: "total", None: PRICES[field]}
    is_total, dates = bases[said.per_night] == "total", _dates(record, line, how)
    charges = read_charges(record, read, amounts, how)
    is_all_in = cells.says("all_in", f"{written} {aside}") and all(one.kind == "parking" for one in charges)
    notes = record.get("notes", "")
    return Quote(
        hotel=hotel,
        channel=channel,
        evidence=evidence,
        price=price,
        basis=bases[said.per_night],
        per_person=said.per_person or field.endswith("per_person"),
        is_floor=UNSURE in record,
        nightly=amounts.money(cells.basis_in(record.get("nightly", "")).rest) if is_total else None,
        subtotal=amounts.money(record.get("subtotal", "")) if is_total and field != "subtotal" else None,
        currency_assumed=is_assumed,
        taxes=tuple(_taxes(record, read, amounts, how)),
        tax_included=_is_tax_included(
            record, field, read, tax_marked(f"{record[field]} {aside}", price, amounts)
        ),
        charges=charges,
        fees_included=read("fees_included", flag) or is_all_in or None,
        discounts=tuple(_discounts(record, read, amounts, price)),
        deposit=amounts.money(record.get("deposit", "")),
        note=shorten(notes, 160) if _bears_on_the_cost(notes) else None,
        dates=dates,
        adults=read("adults", partial(cells.count, most=99)),
        rooms=read("rooms", partial(cells.count, most=99)),
        **_room(record),
        cancellation=_cancellation(
            record, read, how.calendar, dates.check_in or known.check_in, amounts, price if is_total else None
        ),
        city=shorten(record.get("city", ""), 80) or None,
        rating=shorten(record.get("rating", ""), 20) or None,
        tier=read("seller_tier", partial(offer_cells.coded, "L", 5)),
        is_sold_out=is_sold_out,
        unread=tuple(unread),
    )


def _source(record: Record, read: _Read, line: int | None, how: Reading) -> tuple[str, Evidence]:
    """A price seen at a search site is a lead, whatever grade is claimed for it."""
    host = host_in(record.get("source_url", ""))
    by_link = channel_named(shop_family(f"https://{host}") if host else "")
    channel = shorten(record.get("channel", ""), 60) or by_link.name or host
    evidence = read_evidence(record, read, channel, line, how)
    grade = evidence.grade and max(evidence.grade, channel_named(channel).grade, by_link.grade)
    return channel, replace(evidence, grade=grade, url=evidence.url and booking_link(evidence.url))


def _price(
    text: str, named: str | None, how: Reading, home: str | None
) -> tuple[Money | None, Amounts, bool]:
    """The price, a reader for the quote's other amounts, and whether its currency is only assumed."""
    stated = named if named not in SHARED_SIGNS else None
    found = read_prices(cells.basis_in(text).rest, [*filter(None, [stated])], how.mark, stated)
    if not found or found[0].period or not 0 < found[0].amount < 10**12:
        return None, Amounts(home, None, ("USD",), how.mark), False
    first = found[0]
    sign = first.sign or (named if not stated else None)
    settled = first.currency or (settle_sign(sign, filter(None, [home, "USD"])) if sign else home)
    currency = settled or (SHARED_SIGNS[sign][0] if sign else "USD")
    # Of two prices, which make the quote a floor, the lower.
    amount = min(
        one.amount for one in found if one.amount and (one.currency, one.sign) == (first.currency, first.sign)
    )
    return Money(amount, currency), Amounts(currency, None, ("USD",), how.mark), not settled


def _room(record: Record) -> dict[str, Any]:
    _, room, bed, board, *_ = [*record.get("variant_key", "").split("|"), "", "", ""]
    meal = record.get("breakfast", "")
    board = {True: "breakfast", False: "room only", None: meal}[flag(meal)] or board
    return {
        name: shorten(record.get(name) or part, 80) or None
        for name, part in (("room", room), ("bed", bed), ("board", board))
    }


def _bears_on_the_cost(note: str) -> bool:
    """ "Free parking" and "no resort fee" can only lower it."""
    words = re.sub(r"(?i)\b(?:free|no) (?:\w+ )?\w+", "", note[:500])
    return (
        cells.says("charged", words)
        or kind_named(words) is not None
        or bool(re.search(r"[$€£¥] ?\d|\d ?[€元]", words))
    )


def _dates(record: Record, line: int | None, how: Reading) -> Dates:
    """A misread date would rank a quote for another stay, so it is never merely unknown."""
    if "dates" in record:
        days = stay_days.both_days(record["dates"]) or (record["dates"],)
        record = {**dict(zip(("check_in", "check_out"), days, strict=False)), **record}

    def refuse(key: str, name: str) -> BadInput:
        return BadInput(
            f"bad_cell.{key}",
            where=how.where(line, record["hotel"]),
            text=shorten(record[name], 40),
            field=name,
        )

    first = stay_days.read_day(record.get("check_in", ""), how.calendar)
    last = stay_days.read_day(record.get("check_out", ""), how.calendar, first)
    nights = cells.count(record.get("nights", ""), MOST_NIGHTS)
    for name, value in (("check_in", first), ("check_out", last), ("nights", nights)):
        if name in record and value is None:
            raise refuse("nights" if name == "nights" else "day", name)
    if first and last:
        if not 0 < (last - first).days <= MOST_NIGHTS or nights not in (None, (last - first).days):
            raise refuse("check_out", "check_out")
        nights = (last - first).days
    return Dates(first, nights)


def _is_tax_included(record: Record, field: str, read: _Read, by_the_price: bool | None) -> bool | None:
    tax = record.get("tax", "")
    marks = (
        {"gross_total": True, "subtotal": False}.get(field),
        read("tax_included", offer_cells.tax_included),
        False if tax.startswith("+") else tax_word_in(tax),
        by_the_price,
    )
    return next((one for one in marks if one is not None), None)


def _taxes(record: Record, read: _Read, amounts: Amounts, how: Reading) -> Iterator[Charge]:
    """From the first field that has any. One that cannot be read is unknown."""
    text = record.get("tax", "")
    is_word = tax_word_in(text) is not None and not cells.FIGURE.search(text)
    named = [
        name
        for name in ("tax", "tax_per_night", "tax_rate")
        if name in record and not (name == "tax" and is_word)
    ]
    further = [name for name in record if name.startswith(FURTHER) and kind_named(name) == "tax"]
    for name in named[:1] or further:
        if (
            name == "tax_rate"
            or how.asides.get(name) == "%"
            or (name in further and re.search("(?i)%|rate", name))
        ):
            yield Charge("tax", read(name, read_rate))
        else:
            header = f"{name} {how.asides.get(name, '')}"
            found = read(name, partial(cells.taxes, header=header, amounts=amounts))
            yield from found or [Charge("tax", None)]


def read_charges(record: Record, read: _Read, amounts: Amounts, how: Reading) -> tuple[Charge, ...]:
    """One that is there but cannot be read is unknown, and not absent."""
    further = {name: name for name in record if name.startswith(FURTHER) and kind_named(name) != "tax"}
    found: dict[str, list[Charge]] = {}
    for name, group in (charge_fields() | further).items():
        # A valet of 0 is "none" more often than "free".
        if name in record and group not in found and (group, record[name]) != ("valet", "0"):
            kind = "parking" if group == "valet" else "fees" if name in further else group
            own = read(name, partial(_charge_cell, kind, name, how.asides.get(name, ""), amounts))
            column = name.removeprefix(FURTHER) if name in further else None
            found[group] = [replace(one, column=column) for one in own or [Charge(kind, None)]]
    return tuple(one for own in found.values() for one in own)


def _charge_cell(kind: str, field: str, aside: str, amounts: Amounts, text: str) -> list[Charge] | None:
    code = read_currency(aside)
    amounts = replace(amounts, currency=code) if code and code not in SHARED_SIGNS else amounts
    text, header = text + "%" * (aside == "%"), f"{field} {aside}"
    if kind == "parking":
        return cells.parking(text, header, amounts)
    found = cells.charge(kind, text, header, amounts)
    return [found] if found else None


def _discounts(record: Record, read: _Read, amounts: Amounts, price: Money) -> Iterator[Coupon]:
    """A discount that was typed in counts. A coupon counts once it has been tested."""

    def is_sound(one: Coupon) -> bool:
        return (
            one.saving.value < 100
            if isinstance(one.saving, Percent)
            else bool(one.saving and one.saving.amount < price.amount)
        )

    def discount(text: str) -> list[Coupon] | None:
        if flag(text) is False or cells.says("applied", text):
            return []
        said = cells.basis_in(text)
        found = coupons(said.rest, amounts, code="", status="cart-tested")
        return found if all(map(is_sound, found)) and not said.per_night else None

    yield from read("discount", discount) or ()
    if flag(text := record.get("coupon", "no")) is not False:
        status = coupon_status(record.get("coupon_verified", "no"))
        yield from coupons(text, amounts, code="", status=status)


def _cancellation(
    record: Record,
    read: _Read,
    calendar: Calendar,
    check_in: date | None,
    amounts: Amounts,
    total: Money | None,
) -> Cancellation:
    """Where the cells disagree, the least refundable counts."""
    in_words = partial(stay_days.cancellation, calendar=calendar, check_in=check_in)
    in_key = [*record.get("variant_key", "").split("|"), *[""] * 4][4]
    said = [read("cancellation", in_words), read("refundable", in_words), in_words(in_key)]
    if (is_firm := read("non_refundable", flag)) is not None:
        said.append(Cancellation("none" if is_firm else "free"))
    if charge := read("cancellation_charge", amounts.charge):
        size = charge.value if isinstance(charge, Percent) else charge.amount
        is_whole = size >= 100 if isinstance(charge, Percent) else total and size >= total.amount
        # Beside a deadline, the charge is what follows it.
        if not (size and ("cancel_by" in record or any(one and one.last_day for one in said))):
            said.append(Cancellation("none" if is_whole else "partial" if size else "free"))
    order = ("none", "partial", "free")
    terms: Cancellation = min(
        filter(None, said),
        key=lambda one: (order.index(one.policy), not one.last_day),
        default=Cancellation(),
    )
    deadline = record.get("cancel_by", "")
    if cells.says("non_refundable", deadline):
        return Cancellation("none")
    if deadline and terms.policy != "none" and flag(deadline) is not False:
        dated = replace(terms, policy=terms.policy or "free", text=terms.text or shorten(deadline, 120))
        return (
            read("cancel_by", lambda text: stay_days.with_deadline(dated, text, calendar, check_in)) or terms
        )
    return terms
