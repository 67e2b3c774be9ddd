"""US import duty: the general rate, the China list, the country duty and Section 232, on the goods alone."""

from decimal import Decimal

from weighup.messages import message
from weighup.products.buying.market import ZERO, Line
from weighup.products.buying.order import Order
from weighup.products.offers import Percent
from weighup.values.places import customs_area
from weighup.values.rates import Rate, RateBook


def us_duty(order: Order, goods: Decimal) -> Line:
    book, offer, kind = order.market.book, order.offer, order.goods
    origin = offer.origin or offer.ships_from or ""
    cited = list(filter(None, [book.get("customs", "US de minimis")]))
    tariff = _tariff_line(book, kind.hts) if kind and kind.hts else None
    if origin == "US":
        return order.market.line("duty", ZERO, message("line.duty.us_goods"), assumed=True)
    if tariff is None:
        basis = message(
            "line.duty.likely.category" if kind else "line.duty.likely.us", name=kind and kind.name
        )
        return order.market.line("duty", None, basis, *cited, flags=("duty_likely",))

    parts = {
        "general": tariff.figure("rate"),
        "china": tariff.figure("china_list") if origin == "CN" else ZERO,
    }
    if tariff.figure("section_232"):
        parts["section_232"] = tariff.figure("section_232")  # which displaces the country duty
    elif tariff.figures.get("country_duty", True):
        country = book.get("country_duty", customs_area(origin)) or book.get("country_duty", "any")
        if country is None:  # the list is partial, so absence from it is no exemption
            basis = message("line.duty.likely.origin", origin=origin)
            return order.market.line("duty", None, basis, tariff, *cited, flags=("duty_likely",))
        parts["country"] = country.figure("rate") + max(ZERO, country.figure("floor") - parts["general"])
        cited.insert(0, country)
    rate = Percent(sum(parts.values(), ZERO))
    terms = [
        message(f"line.duty.part.{name}", rate=str(Percent(part)))
        for name, part in parts.items()
        if part or name == "general"
    ]
    basis = message(
        "line.duty.us" if offer.origin else "line.duty.us.origin_assumed",
        rate=str(rate),
        hts=tariff.key,
        origin=origin,
        terms=terms,
    )
    return order.market.line("duty", rate.of(goods), basis, tariff, *cited, assumed=not offer.origin)


def _tariff_line(book: RateBook, code: str) -> Rate | None:
    """The line that holds this code. A shorter code will not do: its other lines may have other rates."""
    digits = code.replace(".", "")
    for length in (10, 8):
        key = f"{digits[:4]}.{digits[4:6]}.{digits[6:length]}"
        if len(digits) >= length and (row := book.get("tariff", key)):
            return row
    return None


def processing_fee(order: Order, goods: Decimal) -> Line:
    row = order.market.book.get("customs", "US processing fee")
    if row is None:
        return order.market.line("fees", None, message("line.fees.us"))
    fee = min(max(Percent(row.figure("rate")).of(goods), row.figure("least")), row.figure("most"))
    return order.market.line("fees", fee, message("line.fees.us"), row)
