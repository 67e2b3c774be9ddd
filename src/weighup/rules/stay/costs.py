"""The cost of a whole stay: room, tax, parking, fees and discounts. No tax ever comes from a table."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal

from weighup.errors import BadInput
from weighup.messages import Message, message
from weighup.products.buying.market import ZERO, Line, Market
from weighup.products.offers import Percent
from weighup.products.stays import USUAL_ADULTS, Charge, Quote, Stay, channel_named
from weighup.values.money import Money

KINDS = ("room", "tax", "parking", "resort_fee", "other_fees", "discount")
_USUALLY_NIGHTLY = ("parking", "resort_fee")
_ROUNDING = Decimal("0.51")  # of a nightly rate, which sites show without its cents


@dataclass(frozen=True, slots=True)
class Cost:
    lines: Sequence[Line]
    tax_in_price: Decimal | None

    def of(self, *kinds: str) -> Decimal | None:
        amounts = [one.amount for one in self.lines if one.kind in kinds]
        return None if None in amounts else sum(filter(None, amounts), ZERO)

    @property
    def total(self) -> Decimal | None:
        return self.of(*KINDS)

    @property
    def at_least(self) -> Decimal:
        return sum((one.amount or ZERO for one in self.lines), ZERO)


@dataclass(frozen=True, slots=True)
class _Booking:
    quote: Quote
    stay: Stay
    market: Market

    @property
    def known_nights(self) -> int | None:
        return self.quote.dates.nights or self.stay.dates.nights

    @property
    def nights(self) -> int:
        if self.known_nights is None:
            raise BadInput("nights_needed")
        return self.known_nights

    @property
    def rooms(self) -> int:
        return self.quote.rooms or self.stay.rooms or 1

    def amount(self, charge: Money | Percent | None, base: Decimal) -> Decimal | None:
        return (
            charge.of(base)
            if isinstance(charge, Percent)
            else self.market.convert(charge)
            if charge
            else None
        )


def stay_cost(quote: Quote, stay: Stay, market: Market) -> Cost:
    """The price must have a rate of exchange."""
    booking = _explained(_Booking(quote, stay, market))
    room = _room(booking)
    base = room.amount or ZERO
    tax, inside = _tax(booking, base)
    net, levied = base - (inside or ZERO), inside or tax.amount
    rate = levied / net if levied and net > 0 else None
    lines = [room, tax, *_parking(booking, net, rate), *_fees(booking, net, rate), _discount(booking, base)]
    return Cost(lines, inside)


def _explained(booking: _Booking) -> _Booking:
    """A nightly rate beside a total shows by arithmetic what the total holds."""
    quote, market = booking.quote, booking.market
    total, nightly = market.convert(quote.price), quote.nightly and market.convert(quote.nightly)
    if not (total and nightly and booking.known_nights):
        return booking
    room = nightly * booking.nights * booking.rooms
    tax = _tax_amount(booking, room) or ZERO
    fees = sum((one.amount or ZERO for one in _fees(booking, room, None)), ZERO)
    slack = _ROUNDING * booking.nights * (market.convert(Money(Decimal(1), quote.price.currency)) or 1)
    by_car = replace(booking, stay=replace(booking.stay, has_car=True))
    parking = _parking(by_car, room, None)[0].amount or ZERO
    for has_tax, has_fees, has_parking in (
        (False, False, False),
        (True, False, False),
        (True, True, False),
        (True, True, True),
    ):
        if abs(room + tax * has_tax + fees * has_fees + parking * has_parking - total) <= slack:
            is_in = has_tax if quote.tax_included is None and tax > slack else quote.tax_included
            # A total that is only the rate times the nights has the tax if the rate has, which nothing says.
            basis = "price" if is_in is None and not tax else quote.basis
            price = market.money(total - parking) if has_parking else quote.price
            quote = replace(
                quote,
                price=price,
                basis=basis,
                tax_included=is_in,
                fees_included=quote.fees_included or has_fees,
            )
            return replace(booking, quote=quote)
    return booking


def _room(booking: _Booking) -> Line:
    quote = booking.quote
    if quote.basis == "price" and not quote.nightly and (booking.known_nights or 1) > 1:
        raise BadInput("basis_needed", hotel=quote.hotel, price=str(quote.price), nights=booking.nights)
    count = booking.nights * booking.rooms if quote.basis == "nightly" else 1
    basis = message("line.room.total", price=str(quote.price))
    if quote.basis == "nightly":
        basis = _times(booking, quote.price, booking.nights, booking.rooms)
    return booking.market.line(
        "room",
        (booking.market.convert(quote.price) or ZERO) * count,
        basis,
        assumed=quote.currency_assumed and quote.price.currency != booking.market.currency,
    )


def _times(
    booking: _Booking, price: object, nights: int | None, rooms: int = 1, adults: int | None = None
) -> Message:
    counts = {"nights": nights, "rooms": rooms if rooms > 1 else None, "adults": adults}
    said: Message = message(
        "line.room.total" if not any(counts.values()) else "line.tax.rate", price=str(price), rate=str(price)
    )
    for name, count in counts.items():
        said = message(f"line.times.{name}", amount=said, count=count) if count else said
    return said


def _tax_amount(booking: _Booking, base: Decimal) -> Decimal | None:
    quote = booking.quote
    amount = booking.amount(quote.tax, base)
    is_nightly = quote.tax_per_night and isinstance(quote.tax, Money)
    return amount * booking.nights * booking.rooms if amount and is_nightly else amount


def _tax(booking: _Booking, room: Decimal) -> tuple[Line, Decimal | None]:
    """What is added, and what is in the price already."""
    quote, line = booking.quote, booking.market.line
    amount = _tax_amount(booking, room)
    if quote.tax_included or (quote.tax_included is None and quote.basis == "total"):
        if amount and isinstance(quote.tax, Percent):
            amount = room - room * room / (room + amount)
        is_sure = (
            quote.tax_included or amount == 0 or (amount and channel_named(quote.channel).key == "booking")
        )
        basis = message(
            "line.tax.in_total" if amount else "line.tax.included",
            amount=str(booking.market.money(amount or ZERO)),
        )
        return line("tax", ZERO, basis, assumed=not is_sure, flags=("tax_assumed",) * (not is_sure)), amount
    if amount is None:
        key = "line.tax.unquoted" if quote.tax_included is None else "line.tax.extra"
        return line("tax", None, message(key), flags=("tax_unknown",)), None
    if isinstance(quote.tax, Percent):
        basis, is_open = message("line.tax.on_room", rate=str(quote.tax)), False
    else:
        is_open = (
            bool(amount) and quote.basis == "nightly" and quote.tax_per_night is None and booking.nights > 1
        )
        basis = (
            _times(booking, quote.tax, booking.nights, booking.rooms)
            if quote.tax_per_night
            else message("line.tax.for_stay")
        )
    is_open |= bool(amount) and quote.tax_included is None and quote.basis == "price"
    return line("tax", amount, basis, assumed=is_open, flags=("tax_assumed",) * is_open), None


def _charge(booking: _Booking, charge: Charge, room: Decimal, tax_rate: Decimal | None) -> list[Line]:
    """Its line, and one for a tax on it that is not known."""
    market, quote = booking.market, booking.quote
    kind = charge.kind if charge.kind in KINDS else "other_fees"
    name = message(f"word.{charge.kind}")
    if (amount := booking.amount(charge.amount, room)) is None:
        return [
            market.line(
                kind,
                None,
                message("line.charge.unknown", name=name),
                flags=(f"{'parking' if kind == 'parking' else 'fee'}_unknown",),
            )
        ]
    is_figure = isinstance(charge.amount, Money) and bool(amount)
    is_nightly = is_figure and (
        charge.kind in _USUALLY_NIGHTLY if charge.per_night is None else charge.per_night
    )
    adults = quote.adults or booking.stay.adults
    people = (adults or USUAL_ADULTS * booking.rooms) if is_figure and charge.per_person else None
    rooms = booking.rooms if is_nightly and not people and kind != "parking" else 1
    nights = booking.nights if is_nightly else None
    amount *= (nights or 1) * rooms * (people or 1)
    basis = _times(booking, charge.amount, nights, rooms, people)
    flags = {
        "basis_assumed": is_figure
        and charge.per_night is None
        and charge.kind == "city_tax"
        and booking.known_nights != 1,
        "adults_assumed": bool(people and not adults),
        "fee_from_elsewhere": bool(charge.taken_from and amount and kind != "parking"),
    }
    is_guess = (
        any(flags.values()) or bool(charge.taken_from) or (charge.per_night is None and (nights or 1) > 1)
    )
    if charge.plus_tax and amount and tax_rate:
        amount, is_guess = amount * (1 + tax_rate), True
        basis = message("line.charge.taxed", amount=basis, rate=f"{tax_rate:.1%}")
    basis = message("line.charge.named", name=name, amount=basis) if kind == "other_fees" else basis
    basis = (
        message("line.charge.from", amount=basis, source=charge.taken_from) if charge.taken_from else basis
    )
    line = market.line(
        kind, amount, basis, assumed=is_guess, flags=tuple(flag for flag, applies in flags.items() if applies)
    )
    untaxed = market.line(kind, None, message("line.charge.tax_unknown", name=name), flags=("fee_unknown",))
    return [line, untaxed] if charge.plus_tax and amount and not tax_rate else [line]


def _parking(booking: _Booking, room: Decimal, tax_rate: Decimal | None) -> list[Line]:
    """The cheapest that has a price."""
    if not booking.stay.has_car:
        return [booking.market.line("parking", ZERO, message("line.parking.no_car"))]
    ways = [one for one in booking.quote.charges if one.kind == "parking"] or [Charge("parking", None)]
    priced = [_charge(booking, one, room, tax_rate) for one in ways]
    return min(priced, key=lambda lines: (lines[0].amount is None, lines[0].amount or ZERO))


def _fees(booking: _Booking, room: Decimal, tax_rate: Decimal | None) -> Iterator[Line]:
    """What is due at the hotel may be the other fees over again, as their sum."""
    quote, line = booking.quote, booking.market.line
    own = {one.kind: _charge(booking, one, room, tax_rate) for one in quote.charges if one.kind != "parking"}
    due = own.pop("due_at_hotel", [])
    named = [one for lines in own.values() for one in lines]
    if quote.fees_included:
        named = [
            line(one.kind, ZERO, message("line.charge.in_total", amount=one.basis))
            for one in named
            if one.amount
        ]
    elif (
        due
        and due[0].amount
        and due[0].amount in (sum(one.amount or ZERO for one in named), *(one.amount for one in named))
    ):
        due = [line("other_fees", ZERO, message("line.charge.repeated"), assumed=True)]
    yield from named + due
    for kind in ("resort_fee", "other_fees"):
        yield from [line(kind, ZERO, message("line.none"), assumed=True)] * all(
            one.kind != kind for one in named + due
        )


def _discount(booking: _Booking, room: Decimal) -> Line:
    market, off, flags = booking.market, ZERO, []
    for one in booking.quote.discounts:
        least, cap = (market.convert(limit) if limit else None for limit in (one.minimum, one.cap))
        amount = booking.amount(one.saving, room - off)
        if one.status == "unverified":
            flags.append("coupon_unverified")
        elif one.status == "cart-tested" and amount and (not one.minimum or (least and room >= least)):
            amount *= room // least if one.repeats and least else 1
            off += min(amount, cap or amount, room - off)
    counted = [one.code for one in booking.quote.discounts if one.status == "cart-tested"]
    key = (
        "line.discount.given" if off else "line.coupon.uncounted" if booking.quote.discounts else "line.none"
    )
    return market.line("discount", -off, message(key, codes=counted), flags=tuple(flags[:1]))
