"""Booking's "Your Details" page, saved or pasted, read by its visible labels alone.

Only the stay and its price are taken, and never a guest's name or contact details.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from decimal import Decimal
from functools import cache
from itertools import pairwise

from weighup import data
from weighup.formats.stay_cells import basis_in
from weighup.formats.stay_days import DAY
from weighup.formats.stay_prices import kind_named
from weighup.values.money import Money
from weighup.values.prices import read_prices
from weighup.values.text import plain

_SIGN = r"(?:[A-Z]{0,2}[$€£¥₹₩₪₽]|\b[A-Z]{3}|zł|kr\.?)"
_DIGITS = r"\d(?:[\d.,]|\s(?=\d{3}\b))*(?<![.,])"
_MONEY = re.compile(rf"{_SIGN} ?{_DIGITS}(?! ?%)|{_DIGITS} ?(?:[€₽元円]|zł|kr\b|[A-Z]{{3}}\b)")
_TAXES = r"tax|vat\b|charges|fees?\b"
_MOST_LINES = 3000


@dataclass(frozen=True, slots=True)
class _Entry:
    """An amount and its label. Without an amount, a heading."""

    label: str
    written: str = ""
    amount: Decimal = Decimal(0)


@cache
def _pattern(key: str) -> re.Pattern[str]:
    return re.compile(data.load("stay")["summary"][key], re.IGNORECASE)


def is_summary(text: str, in_any_language: bool = False) -> bool:
    """Two of its headings, each of which opens a line, as they would not in a table's cells."""
    lines = [one.strip() for one in text[:200_000].splitlines()]
    found = {heading[0].lower()[:8] for one in lines if (heading := _pattern("headings").match(one))}
    return len(found) > 1 or (in_any_language and any(map(_pattern("foreign").fullmatch, lines)))


def page_text(html: str) -> str:
    from selectolax.lexbor import LexborHTMLParser

    from weighup.formats.pages.lines import Mark, lines_of

    body = LexborHTMLParser(html).body
    lines = lines_of(body)[0] if body else []
    shown = (
        [text for text, marks, _ in one.pieces if not marks & (Mark.HIDDEN | Mark.STRUCK | Mark.CHOICE)]
        for one in lines
    )
    return "\n".join(" ".join(one) for one in shown if one)


def read_summary(text: str) -> dict[str, str]:
    """As the fields of a quote, each with the text that was found for it."""
    cells = (cell for line in text.splitlines()[:_MOST_LINES] for cell in line.split("\t"))
    lines = [one for one in (plain(cell[:400]) for cell in cells) if one]
    found = {
        "hotel": _hotel(lines),
        "channel": "Booking.com",
        **_stay(lines),
        **_prices([*_entries(lines)], _scheduled(lines)),
    }
    found |= {"cancellation": _cancellation(lines), "parking": _parking(lines)}
    if not found["cancellation"]:
        found["cancellation_charge"] = _after(lines, r"if you cancel,? you(?:'ll| will) pay", _MONEY)
    return {name: value for name, value in found.items() if value}


def _at(lines: Sequence[str], label: str) -> int | None:
    return next((at for at, line in enumerate(lines) if re.match(label, line, re.IGNORECASE)), None)


def _after(lines: Sequence[str], label: str, value: re.Pattern[str], within: int = 3) -> str:
    """The first value that follows a label, on its line or on the next few."""
    for at, line in enumerate(lines):
        if labelled := re.search(label, line, re.IGNORECASE):
            for text in (line[labelled.end() :], *lines[at + 1 : at + within]):
                if found := value.search(text if value is _MONEY else text.lower()):
                    return text[found.start() : found.end()]
    return ""


def _hotel(lines: Sequence[str]) -> str:
    """Its name stands above its address, which stands above the booking's details."""
    end = _at(lines, "your booking details|check-?in") or 0
    start = max(0, end - 30)
    places = (
        at
        for at in range(start, end)
        if lines[at].count(",") > 1 and "@" not in lines[at] and not DAY.search(lines[at].lower())
    )
    address = next(places, end if end == 1 else start)
    names = [one for one in lines[max(0, address - 4) : address] if not _pattern("chrome").fullmatch(one)]
    return names[-1] if names and "@" not in names[-1] else ""


def _stay(lines: Sequence[str]) -> dict[str, str]:
    def counted(label: str, unit: str) -> str:
        return _after(lines, label, re.compile(rf"\b\d+(?= {unit})"))

    days = [_after(lines, rf"^check-?{end}\b", DAY) for end in ("in", "out")]
    if days[0] == days[1] and (at := _at(lines, r"check-?in\b")) is not None:  # two labels over two dates
        days = [*(one[0] for line in lines[at : at + 8] for one in DAY.finditer(line.lower())), "", ""]
    selected = _at(lines, "you selected") or len(lines)
    rooms = [
        found[1]
        for line in lines[selected : selected + 6]
        if (found := re.search(r"\b\d+ ?[x×] (\D.*)", line))
    ]
    meals = r"(?i)(?:\w+ ){0,2}breakfast included.{0,20}|half board.*|all[ -]inclusive"
    board = next((line for line in lines if re.fullmatch(meals, line)), "")
    return {
        "check_in": days[0],
        "check_out": days[1],
        "nights": "" if all(days[:2]) else counted("total length of stay|you selected", "nights?"),
        "adults": counted("you selected", "adults?"),
        "rooms": counted("you selected", "rooms?"),
        "room": " + ".join(rooms),
        "board": board and ("breakfast" if "breakfast" in board.lower() else board),
    }


def _entries(lines: Sequence[str]) -> Iterator[_Entry]:
    start = _at(lines, "your price summary") or 0
    end = _at(lines[start:], _pattern("prices_end").pattern)
    label = ""
    own = lines[start : start + end if end else None]
    # One line may list several charges.
    for line in (
        part
        for one in own
        for part in re.split(r"(?<=[a-z])(?:,| and) (?=\W{0,3}(?:[A-Z]{2,3}\W{0,2})?\d)", one)
    ):
        prices = [
            (one, price)
            for one in _MONEY.finditer(line)
            for price in read_prices(one[0])[:1]
            if price.currency or price.sign
        ]
        words = " ".join(_MONEY.sub(" ", line).lower().split()) if prices else line.lower()
        if not prices:
            yield _Entry(words)
            label = f"{label} {words}" if words.startswith("(") else words
            continue
        # Of two amounts on a line, the first is the price before a discount.
        written, price = prices[-1]
        if not re.search(r"(?:^|\s)- ?$", line[: written.start()]):
            yield _Entry(
                words if re.search("[a-z]{3}", words) else f"{words} {label}".strip(),
                written[0],
                price.amount,
            )
        label = ""


def _scheduled(lines: Sequence[str]) -> Decimal:
    """All that is to be paid, now and at the property."""
    start = _at(lines, "your payment schedule")
    own = lines[start + 1 : start + 8] if start is not None else []
    own = own[: _at(own, "how much will it cost|cancellation|enter your")]
    found = (
        read_prices(one[0]) for line in own if "deposit" not in line.lower() for one in _MONEY.finditer(line)
    )
    return sum((prices[0].amount for prices in found if prices), Decimal(0))


def _prices(entries: Sequence[_Entry], scheduled: Decimal) -> dict[str, str]:
    totals: list[_Entry] = []
    sums: dict[str, _Entry] = {}
    items: dict[str, list[_Entry]] = {"includes": [], "excludes": [], "": []}
    by_basis: dict[str, str] = {}
    under, is_taxed = "", False
    for before, one in pairwise([_Entry(""), *entries]):
        if totals and before is totals[-1] and one.written and not one.label:  # the first was struck through
            totals[-1] = min(before, one, key=lambda entry: entry.amount)
            continue
        opening = re.match(
            r"(in|ex)clud(?:e[sd]|ing)\b|\+|additional charges(?! may)|not included", one.label
        )
        if opening:
            under = "includes" if opening[1] == "in" else "excludes"
            is_taxed |= under == "includes" and bool(re.search(_TAXES, one.label))
        if not one.written or re.search("currency", one.label.replace("your currency", "")):
            continue
        said = basis_in(one.label)
        if under == "excludes" and (said.per_night or said.per_person):
            kind = kind_named(one.label)
            basis = " per person" * said.per_person + " per night" * bool(said.per_night)
            by_basis[kind if kind and kind != "tax" and kind not in by_basis else "fees"] = (
                one.written + basis
            )
        elif opening and re.search(r"taxes|charges", one.label):
            sums.setdefault(under, one)
        elif _pattern("total").fullmatch(one.label):
            totals.append(one)
            under = ""
        elif re.search(f"{_TAXES}|deposit", one.label):
            items[under].append(one)
    if not totals:
        return {}
    deposit = next((one for own in items.values() for one in own if "deposit" in one.label), None)

    def without_deposit(name: str) -> Decimal:
        listed = sum((one.amount for one in items[name]), Decimal(0))
        held = deposit.amount if deposit and deposit in items[name] else 0
        stated = sums[name].amount if name in sums else listed
        return stated - held if abs(stated - listed) < 1 else stated

    inside, outside, total = without_deposit("includes"), without_deposit("excludes"), totals[-1].amount
    total -= sums["includes"].amount - inside if "includes" in sums else 0
    if outside and any(abs(one.amount + outside - total) < 1 for one in totals[:-1]):
        inside, outside, is_taxed = inside + outside, Decimal(0), True  # a later total has added them
    if "excludes" in sums:
        by_basis = {}  # the sum holds them
    elif not by_basis and total + outside + 1 < scheduled < 2 * total:
        outside = scheduled - total

    def like_total(amount: Decimal) -> str:
        written = totals[-1].written
        sign, money = re.sub(r"[\d.,\s]", "", written), Money(amount, read_prices(written)[0].currency)
        return f"{sign}{' ' * sign.isalpha()}{money.plain()}" if amount else ""

    return {
        "total": like_total(total),
        "tax": like_total(inside if is_taxed else outside),
        "tax_included": "yes" if is_taxed else "no" if outside else "",
        "due_at_hotel": like_total(outside) if is_taxed else "",
        **by_basis,
        "deposit": deposit.written if deposit else "",
    }


def _cancellation(lines: Sequence[str]) -> str:
    """The section on its cost outranks a banner, which may be for another rate."""
    start = _at(lines, "how much will it cost to cancel|cancellation cost")
    for own in (lines[start : start + 8] if start is not None else (), lines):
        for at, line in enumerate(own):
            if re.match(r"(?i)free cancellation", line):
                following = own[at + 1 : at + 2] if not DAY.search(line.lower()) else ()
                return " ".join([line, *(one for one in following if re.match("(?i)before|until", one))])
            if re.match(r"(?i)(?:non-?|partially )refundable|total cost to cancel", line):
                return line
        if any(re.match("(?i)if you cancel", line) for line in own):
            break
    return ""


def _parking(lines: Sequence[str]) -> str:
    """A bare "Parking" among the facilities says nothing of its price."""
    own = [line for line in lines if _pattern("parking").fullmatch(_MONEY.sub("#", line))]
    priced = (
        re.search(rf"(?:{_MONEY.pattern})(?: ?(?:per|/|a) ?(?:day|night|stay|hour))?", line) for line in own
    )
    if found := next(filter(None, priced), None):
        return found[0]
    return "free" if any(re.fullmatch(r"(?i)free (?:\w+ )?parking.{0,30}", one) for one in own) else ""
