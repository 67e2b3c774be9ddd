"""The cost of a whole stay: room, tax, parking, fees and discounts. No tax ever comes from a table."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from itertools import product

from weighup.errors import BadInput
from weighup.messages import Message, message
from weighup.products.buying.market import ZERO, Line, Market
from weighup.products.offers import Coupon, Percent, lesser_tiers
from weighup.products.stays import USUAL_ADULTS, Charge, Quote, Stay, channel_named
from weighup.values.money import Money

KINDS = ("room", "tax", "parking", "resort_fee", "other_fees", "discount")
_USUALLY_NIGHTLY = ("parking", "resort_fee")
_ROUNDING = Decimal("0.51")  # of a nightly rate, which sites show without its cents
_MOST_TAXED = Decimal("1.3")
_MOST_EXPLAINED = 6  # charges, each of which may or may not be in a total


@dataclass(frozen=True, slots=True)
class Cost:
    lines: Sequence[Line]
    tax_in_price: Decimal | None

    def of(self, *kinds: str) -> Decimal | None:
        amounts = [one.amount for one in self.lines if one.kind in kinds]
        return None if None in amounts else sum(filter(None, amounts), ZERO)

    @property
    def room(self) -> Decimal:
        return self.lines[0].amount or ZERO

    @property
    def total(self) -> Decimal | None:
        return self.of(*KINDS)

    @property
    def at_least(self) -> Decimal:
        return _sum(self.lines)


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

    def times(self, charge: Charge, base: Decimal) -> tuple[Decimal | None, Message, tuple[str, ...]]:
        """Over the nights, rooms and guests that it is for; how that was reckoned; and any flag on that."""
        written = message("line.room.total", price=str(charge.amount))
        if isinstance(charge.amount, Percent):
            return charge.amount.of(base), message("line.tax.on_room", rate=str(charge.amount)), ()
        if not (charge.amount and (amount := self.market.convert(charge.amount))):
            return (ZERO if charge.amount and not charge.amount.amount else None), written, ()
        is_nightly = charge.kind in _USUALLY_NIGHTLY if charge.per_night is None else charge.per_night
        adults = self.quote.adults or self.stay.adults
        is_per_room = is_nightly and not charge.per_person and charge.kind != "parking"
        counts = {
            "nights": self.nights if is_nightly else None,
            "rooms": self.rooms if is_per_room and self.rooms > 1 else None,
            "adults": (adults or USUAL_ADULTS * self.rooms) if charge.per_person else None,
        }
        said: Message | None = None
        for name, count in counts.items():
            if count:
                amount *= count
                said = message(f"line.times.{name}", amount=said or str(charge.amount), count=count)
        return amount, said or written, ("adults_assumed",) if charge.per_person and not adults else ()


def _sum(lines: Sequence[Line]) -> Decimal:
    return sum((one.amount or ZERO for one in lines), ZERO)


def stay_cost(quote: Quote, stay: Stay, market: Market) -> Cost:
    """The price must have a rate of exchange."""
    booking, misfit = _explained(_Booking(quote, stay, market))
    room = _room(booking)
    base = room.amount or ZERO
    tax, inside = _tax(booking, base)
    net, levied = base - (inside or ZERO), inside or tax.amount
    rate = levied / net if levied and net > 0 else None
    lines = [
        room,
        *misfit,
        tax,
        *_parking(booking, net, rate),
        *_fees(booking, base, net, rate),
        _discount(booking, base),
    ]
    if quote.is_floor:
        lines.insert(1, market.line("room", None, message("line.room.floor"), flags=("price_unknown",)))
    return Cost(lines, ZERO if _tax_amount(booking, base) == 0 else inside)


def _explained(booking: _Booking) -> tuple[_Booking, list[Line]]:
    """A nightly rate or a subtotal beside a total shows by arithmetic what the total holds.

    If it does not, a line says so.
    """
    quote, market = booking.quote, booking.market
    part = quote.subtotal or (quote.nightly if booking.known_nights else None)
    room = part and booking.times(Charge("room", part, not quote.subtotal), ZERO)[0]
    total = market.convert(quote.price)
    if not isinstance(room, Decimal) or not total or quote.per_person:
        return booking, []
    tax, off = _tax_amount(booking, room) or ZERO, _discount(booking, room).amount or ZERO
    slack = _ROUNDING * (booking.known_nights or 1) * total / quote.price.amount
    charges = quote.charges[:_MOST_EXPLAINED] if booking.known_nights else ()
    # Each is on top; or in the total as it is written; or, if its basis is not said, in the total once.
    ways = [
        [
            ZERO,
            *(
                booking.times(own, room)[0] or ZERO
                for own in (one, replace(one, per_night=bool(one.per_night)))
            ),
        ]
        for one in charges
    ]
    for has_discount, has_tax, held in product((False, True), (False, True), product(*ways)):
        if abs(room + tax * has_tax + off * has_discount + sum(held) - total) > slack:
            continue
        is_in = bool(has_tax) if quote.tax_included is None and tax > slack else quote.tax_included
        inside = {one.kind for one, amount in zip(charges, held, strict=True) if amount}
        # Parking comes out again, since a guest without a car does not pay it.
        parked = sum(
            (amount for one, amount in zip(charges, held, strict=True) if one.kind == "parking"), ZERO
        )
        explained = replace(
            quote,
            price=market.money(total - parked) if parked else quote.price,
            # A total that is only the rate times the nights has the tax if the rate has, which nothing says.
            basis="price" if is_in is None and not tax else quote.basis,
            tax_included=is_in,
            charges=tuple(
                replace(one, is_included=True) if one.kind in inside - {"parking"} else one
                for one in quote.charges
            ),
            discounts=() if has_discount else quote.discounts,
        )
        return replace(booking, quote=explained), []
    is_too_low = total < (room + off) / _MOST_TAXED
    has_fees = any(any(own) for one, own in zip(charges, ways, strict=True) if one.kind != "parking")
    if not (is_too_low or off or has_fees):
        return booking, []
    basis, amount = message("line.room.misfit", room=str(market.money(room))), None if is_too_low else ZERO
    return booking, [market.line("room", amount, basis, assumed=True, flags=("total_misfit",))]


def _room(booking: _Booking) -> Line:
    quote = booking.quote
    if quote.basis == "price" and not (quote.nightly or quote.subtotal) and (booking.known_nights or 1) > 1:
        raise BadInput("basis_needed", hotel=quote.hotel, price=str(quote.price), nights=booking.nights)
    amount, basis, flags = booking.times(
        Charge("room", quote.price, quote.basis == "nightly", quote.per_person), ZERO
    )
    is_guess = bool(flags) or (quote.currency_assumed and quote.price.currency != booking.market.currency)
    return booking.market.line("room", amount, basis, assumed=is_guess, flags=flags)


def _tax_amount(booking: _Booking, base: Decimal) -> Decimal | None:
    amounts = [booking.times(one, base)[0] for one in booking.quote.taxes]
    return None if None in amounts or not amounts else sum(filter(None, amounts), ZERO)


def _tax(booking: _Booking, room: Decimal) -> tuple[Line, Decimal | None]:
    """What is added, and what is in the price already."""
    quote, line = booking.quote, booking.market.line
    amount = _tax_amount(booking, room)
    if quote.tax_included or (quote.tax_included is None and quote.basis == "total"):
        if amount:  # a rate is on what is left without the tax
            fixed = _tax_amount(booking, ZERO) or ZERO
            amount = room - (room - fixed) * room / (room + amount - fixed)
        is_sure = (
            quote.tax_included or amount == 0 or (amount and channel_named(quote.channel).key == "booking")
        )
        basis = message(
            "line.tax.in_total" if amount else "line.tax.included",
            amount=str(booking.market.money(amount or ZERO)),
        )
        doubts = () if is_sure else ("tax_assumed",)
        return line("tax", ZERO, basis, assumed=not is_sure, flags=doubts), amount
    if amount is None:
        key = "line.tax.unquoted" if quote.tax_included is None and not quote.taxes else "line.tax.extra"
        return line("tax", None, message(key), flags=("tax_unknown",)), None
    parts = [booking.times(one, room) for one in quote.taxes]
    is_bare = any(isinstance(one.amount, Money) and one.per_night is None for one in quote.taxes)
    flags = {
        "tax_basis_assumed": is_bare and quote.basis == "nightly" and booking.nights > 1,
        "tax_assumed": quote.tax_included is None and quote.basis == "price",
        "adults_assumed": any(own for _, _, own in parts),
    }
    raised = tuple(flag for flag, applies in flags.items() if applies and amount)
    basis = message("line.tax.on_top", parts=[said for _, said, _ in parts])
    return line("tax", amount, basis, assumed=bool(raised), flags=raised), None


def _charge(booking: _Booking, charge: Charge, room: Decimal, tax_rate: Decimal | None) -> list[Line]:
    """Its line, and one for a tax on it that is not known."""
    market, kind = booking.market, charge.kind if charge.kind in KINDS else "other_fees"
    name = charge.column or message(f"word.{charge.kind}")
    if charge.is_included or (
        booking.quote.fees_included and kind != "parking" and charge.kind != "due_at_hotel"
    ):
        return [market.line(kind, ZERO, message("line.charge.in_total", name=name))]
    amount, basis, raised = booking.times(charge, room)
    if amount is None:
        flag = "parking_unknown" if kind == "parking" else "fee_unknown"
        return [market.line(kind, None, message("line.charge.unknown", name=name), flags=(flag,))]
    is_open = (
        bool(amount)
        and isinstance(charge.amount, Money)
        and charge.per_night is None
        and booking.known_nights != 1
    )
    flags = {
        "basis_assumed": is_open and charge.kind == "city_tax",
        "column_assumed": bool(amount and charge.column),
        "fee_from_elsewhere": bool(charge.taken_from and amount and kind != "parking"),
    }
    raised += tuple(flag for flag, applies in flags.items() if applies)
    is_guess = bool(raised or charge.taken_from) or (is_open and charge.kind in _USUALLY_NIGHTLY)
    if charge.plus_tax and amount and tax_rate:
        amount, is_guess = amount * (1 + tax_rate), True
        basis = message("line.charge.taxed", amount=basis, rate=f"{tax_rate:.1%}")
    if kind == "other_fees":
        basis = message("line.charge.named", name=name, amount=basis)
    if charge.taken_from:
        basis = message("line.charge.from", amount=basis, source=charge.taken_from)
    lines = [market.line(kind, amount, basis, assumed=is_guess, flags=raised)]
    if charge.plus_tax and amount and not tax_rate:
        lines.append(
            market.line(kind, None, message("line.charge.tax_unknown", name=name), flags=("fee_unknown",))
        )
    return lines


def _parking(booking: _Booking, room: Decimal, tax_rate: Decimal | None) -> list[Line]:
    """The cheapest that has a price."""
    if not booking.stay.has_car:
        return [booking.market.line("parking", ZERO, message("line.parking.no_car"))]
    ways = [one for one in booking.quote.charges if one.kind == "parking"] or [Charge("parking", None)]
    priced = [_charge(booking, one, room, tax_rate) for one in ways]
    return min(priced, key=lambda lines: (lines[0].amount is None, lines[0].amount or ZERO))


def _fees(booking: _Booking, price: Decimal, net: Decimal, tax_rate: Decimal | None) -> Iterator[Line]:
    own = [
        (one.kind, _charge(booking, one, net, tax_rate))
        for one in booking.quote.charges
        if one.kind != "parking"
    ]
    named = [one for kind, lines in own if kind != "due_at_hotel" for one in lines]
    due = [
        _beyond(booking, one, price, named) for kind, lines in own if kind == "due_at_hotel" for one in lines
    ]
    yield from named + due
    for kind in ("resort_fee", "other_fees"):
        if all(one.kind != kind for one in named + due):
            yield booking.market.line(kind, ZERO, message("line.none"), assumed=True)


def _beyond(booking: _Booking, due: Line, price: Decimal, fees: Sequence[Line]) -> Line:
    """What is due at the hotel may hold the price itself, or the other fees over again, perhaps with tax."""
    if not due.amount:
        return due
    held = price if due.amount >= price else ZERO
    parts = (_sum(fees), *(one.amount or ZERO for one in fees))
    held += next((one for one in parts if one <= due.amount - held <= one * _MOST_TAXED), ZERO)
    rest = due.amount - held
    is_open = rest and (held >= price or (not held and rest > _sum(fees) > 0))
    if not (held or is_open):
        return due
    basis = message("line.charge.repeated", due=str(booking.market.money(due.amount))) if held else due.basis
    return booking.market.line(due.kind, rest, basis, assumed=True, flags=("may_repeat",) if is_open else ())


def _discount(booking: _Booking, room: Decimal) -> Line:
    market, discounts, off = booking.market, booking.quote.discounts, ZERO

    def saving(one: Coupon, left: Decimal) -> Decimal:
        least, cap = (market.convert(limit) if limit else None for limit in (one.minimum, one.cap))
        amount = booking.times(Charge("discount", one.saving), left)[0]
        if not amount or (one.minimum and not (least and room >= least)):
            return ZERO
        amount *= room // least if one.repeats and least else 1
        return min(amount, cap or amount, left)

    tested = [(one, saving(one, room)) for one in discounts if one.status == "cart-tested"]
    lesser = {*map(id, lesser_tiers(tested))}
    counted = [one for one, _ in tested if id(one) not in lesser]
    for one in counted:
        off += saving(one, room - off)
    key = "line.discount.given" if off else "line.coupon.uncounted" if discounts else "line.none"
    flags = ("coupon_unverified",) if any(one.status == "unverified" for one in discounts) else ()
    return market.line("discount", -off, message(key, codes=[one.code for one in counted]), flags=flags)
