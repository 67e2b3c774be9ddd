"""One record of named text becomes a hotel quote, whether it was typed, reported or read off a summary."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from datetime import date
from functools import partial
from typing import Any, Literal

from weighup import data
from weighup.errors import BadInput
from weighup.formats import offer_cells, offer_terms
from weighup.formats import stay_cells as cells
from weighup.formats.offer_cells import Amounts, flag
from weighup.formats.offer_rows import (
    Reading,
    Record,
    cell_reader,
    host_in,
    read_currency,
    read_evidence,
    read_rate,
    tax_word_in,
)
from weighup.products.offers import Coupon, FailedRead, Percent
from weighup.products.sources import shop_family
from weighup.products.stays import Cancellation, Charge, Dates, Quote, booking_link, channel_named
from weighup.values.money import SHARED_SIGNS, Money, settle_sign
from weighup.values.prices import read_prices
from weighup.values.text import fold, shorten

MOST_NIGHTS = 366
PRICES = ("gross_total", "total", "subtotal", "nightly", "price")
_Read = Callable[[str, Callable[[str], Any]], Any]


@dataclass(frozen=True, slots=True)
class Known:
    """What is known beside the files, for what their rows leave out."""

    currency: str | None  # of a bare number
    hotel: str  # of a table that has channels alone
    check_in: date | None


def charge_fields() -> Iterator[tuple[str, str]]:
    """Each field, and its kind of charge. Of a kind's fields, the one that says most comes first."""
    yield "resort_fee_with_tax", "resort_fee"
    for kind in data.load("stay")["charges"]:
        for name in (*(f"{kind}_{basis}" for basis in data.load("stay")["bases"]), kind):
            yield name, kind


def read_quote(record: Record, line: int | None, how: Reading, known: Known) -> Quote | FailedRead:
    hotel, url = shorten(record.get("hotel", ""), 120), record.get("source_url", "")
    if not hotel:
        raise BadInput("bad_cell.no_hotel", where=how.where(line, record.get("channel", "")))
    by_link = channel_named(shop_family(f"https://{host_in(url)}")) if host_in(url) else None
    channel = shorten(record.get("channel", ""), 60) or (by_link and by_link.name) or host_in(url)
    unread: list[str] = []
    read = cell_reader(record, hotel, line, how, unread)
    evidence = read_evidence(record, read, channel, line, how)
    # A price seen at a metasearch site is a lead, whatever grade is claimed for it.
    best = max(channel_named(channel).grade, by_link.grade if by_link else "E1")
    evidence = replace(
        evidence,
        grade=evidence.grade and max(evidence.grade, best),
        url=evidence.url and booking_link(evidence.url),
    )

    field = next((name for name in PRICES if name in record), "total")
    price, amounts, is_assumed = _price(
        record.get(field, ""),
        read("currency", read_currency) or read_currency(how.asides.get(field, "")),
        how,
        known.currency,
    )
    status = fold(record.get("status", "ok"))
    is_sold_out = (
        offer_cells.is_sold_out(f"{record.get(field, '')} {status}")
        or offer_cells.stock(record.get("stock_state", "")) == "out_of_stock"
    )
    if price is None or status in ("failed", "empty", "blocked"):
        detail = shorten(record.get(field) or record.get("notes", ""), 80) or None
        kind = "failed" if status in ("failed", "blocked") else "empty"
        return FailedRead(channel, kind, evidence, detail, is_sold_out, record.get("room"), title=hotel)

    is_nightly = cells.basis_in(f"{record[field]} {how.asides.get(field, '')}")[0]
    basis: Literal["total", "nightly", "price"] = (
        "nightly"
        if is_nightly or (field == "nightly" and is_nightly is None)
        else "price"
        if field == "price" and is_nightly is None
        else "total"
    )
    dates = _dates(record, line, how)
    marks = (
        {"gross_total": True, "subtotal": False}.get(field),
        read("tax_included", offer_cells.tax_included),
        tax_word_in(record.get("tax", "")),
        offer_terms.tax_marked(f"{record[field]} {how.asides.get(field, '')}", price, amounts),
    )
    parts = [*record.get("variant_key", "").split("|")[1:], "", "", "", ""]
    meal = record.get("breakfast", "")
    breakfast = {True: "breakfast", False: "room only", None: meal}[flag(meal)]
    room, bed, board = (
        shorten(record.get(name) or part, 80).strip() or None
        for name, part in (("room", parts[0]), ("bed", parts[1]), ("board", breakfast or parts[2]))
    )
    return Quote(
        hotel,
        channel,
        evidence,
        price,
        basis,
        amounts.money(cells.basis_in(record["nightly"])[2])
        if basis == "total" and "nightly" in record
        else None,
        is_assumed,
        **_tax(record, read, amounts, how),
        tax_included=next((one for one in marks if one is not None), None),
        charges=read_charges(record, read, amounts, how),
        fees_included=read("fees_included", flag),
        discounts=tuple(_discounts(record, read, amounts)),
        deposit=amounts.money(record.get("deposit", "")),
        dates=dates,
        adults=read("adults", lambda text: cells.count(text, 99)),
        rooms=read("rooms", lambda text: cells.count(text, 99)),
        room=room,
        bed=bed,
        board=board,
        cancellation=_cancellation(
            {"cancellation": parts[3], **record} if parts[3] else record,
            line,
            how,
            dates.check_in or known.check_in,
            price,
            amounts,
            unread,
        ),
        city=shorten(record.get("city", ""), 80) or None,
        rating=shorten(record.get("rating", ""), 20) or None,
        tier=read("seller_tier", lambda text: offer_cells.coded("L", 5, text)),
        is_sold_out=is_sold_out,
        unread=tuple(unread),
    )


def _price(
    text: str, named: str | None, how: Reading, home: str | None
) -> tuple[Money | None, Amounts, bool]:
    """The price, a reader for the quote's other amounts, and whether its currency is only assumed."""
    stated = named if named not in SHARED_SIGNS else None
    found = read_prices(cells.basis_in(text)[2], [*filter(None, [stated])], how.mark, stated)
    if not found or found[0].period or not 0 < found[0].amount < 10**12:
        return None, Amounts(home, None, ("USD",), how.mark), False
    currency, sign = found[0].currency, found[0].sign or (named if not stated else None)
    settled = currency or (settle_sign(sign, filter(None, [home, "USD"])) if sign else home)
    currency = settled or (SHARED_SIGNS[sign][0] if sign else "USD")
    return Money(found[0].amount, currency), Amounts(currency, None, ("USD",), how.mark), not settled


def _dates(record: Record, line: int | None, how: Reading) -> Dates:
    """A misread date would rank a quote for another stay, so it is never merely unknown."""

    def refuse(key: str, name: str) -> BadInput:
        return BadInput(
            f"bad_cell.{key}",
            where=how.where(line, record["hotel"]),
            text=shorten(record[name], 40),
            field=name,
        )

    first = cells.read_day(record.get("check_in", ""), how.calendar)
    last = cells.read_day(record.get("check_out", ""), how.calendar, first)
    nights = cells.count(record.get("nights", ""), MOST_NIGHTS)
    for name, value in (("check_in", first), ("check_out", last), ("nights", nights)):
        if name in record and value is None:
            raise refuse("nights" if name == "nights" else "day", name)
    if first and last:
        if not 0 < (last - first).days <= MOST_NIGHTS or nights not in (None, (last - first).days):
            raise refuse("check_out", "check_out")
        nights = (last - first).days
    return Dates(first, nights)


def _tax(record: Record, read: _Read, amounts: Amounts, how: Reading) -> dict[str, Any]:
    def amount(text: str) -> Money | Percent | None:
        rest = cells.basis_in(text)[2]
        # Of "14.75% ($44.25)", the amount.
        figure = " ".join(one for one in rest.replace(" %", "%").split() if "%" not in one).strip("()")
        return amounts.money(figure) or amounts.charge(rest)

    text = record.get("tax", "")
    is_word = tax_word_in(text) is not None and not any(map(str.isdecimal, text))
    tax = None if is_word else read("tax", read_rate if how.asides.get("tax") == "%" else amount)
    if tax is None and "tax_per_night" in record:
        return {"tax": read("tax_per_night", amount), "tax_per_night": True}
    return {"tax": tax or read("tax_rate", read_rate), "tax_per_night": cells.basis_in(text)[0]}


def read_charges(record: Record, read: _Read, amounts: Amounts, how: Reading) -> tuple[Charge, ...]:
    """One that is there but cannot be read is unknown, and not absent."""
    found: dict[str, list[Charge]] = {}
    for name, kind in charge_fields():
        if name in record and kind not in found:
            own = "parking" if kind == "valet" else kind
            reader = partial(_charge_cell, own, name, how.asides.get(name, ""), amounts)
            found[kind] = read(name, reader) or [Charge(own, None)]
            if kind == "valet" and fold(record[name]) == "0":  # which is "none" more often than "free"
                found[kind] = []
    return tuple(one for own in found.values() for one in own)


def _charge_cell(kind: str, field: str, aside: str, amounts: Amounts, text: str) -> list[Charge] | None:
    code = read_currency(aside)
    amounts = replace(amounts, currency=code) if code and code not in SHARED_SIGNS else amounts
    return cells.charges(kind, text + "%" * (aside == "%"), f"{field} {aside}", amounts)


def _discounts(record: Record, read: _Read, amounts: Amounts) -> Iterator[Coupon]:
    """A discount that was typed in counts. A coupon counts once it has been tested."""

    def discount(text: str) -> list[Coupon] | None:
        is_nightly, _, rest = cells.basis_in(text)
        found = offer_terms.coupons(rest, amounts, code="", status="cart-tested")
        return (
            []
            if flag(text) is False
            else found
            if all(one.saving for one in found) and not is_nightly
            else None
        )

    yield from read("discount", discount) or ()
    if flag(text := record.get("coupon", "no")) is not False:
        status = offer_terms.coupon_status(record.get("coupon_verified", "no"))
        yield from offer_terms.coupons(text, amounts, code="", status=status)


def _cancellation(
    record: Record,
    line: int | None,
    how: Reading,
    check_in: date | None,
    price: Money,
    amounts: Amounts,
    unread: list[str],
) -> Cancellation:
    """Where the cells disagree, the least refundable counts."""
    read = cell_reader(record, record["hotel"], line, how, unread)
    said = [
        read(name, lambda text: cells.cancellation(text, how.calendar, check_in))
        for name in ("cancellation", "refundable")
    ]
    if (is_firm := read("non_refundable", flag)) is not None:
        said.append(Cancellation("none" if is_firm else "free"))
    if charge := read("cancellation_charge", amounts.charge):
        share = charge.value / 100 if isinstance(charge, Percent) else charge.amount / price.amount
        is_whole = share >= 1 and (
            isinstance(charge, Percent) or "nightly" not in record or record.keys() & {*PRICES[:3]}
        )
        # Beside a deadline, the charge is what follows it.
        is_later = share and ("cancel_by" in record or any(one and one.last_day for one in said))
        said += [] if is_later else [Cancellation("none" if is_whole else "partial" if share else "free")]
    order = ("none", "partial", "free")
    terms = min(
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
            read("cancel_by", lambda text: cells.with_deadline(dated, text, how.calendar, check_in)) or terms
        )
    return terms
