"""Sales tax and VAT: what the shop or the buyer gave, else the tables, and never twice."""

from dataclasses import dataclass
from decimal import Decimal

from weighup.errors import BadInput
from weighup.messages import Message, message
from weighup.products.buying.customs import Border
from weighup.products.buying.intent import Intent
from weighup.products.buying.market import ZERO, Line
from weighup.products.buying.order import Order
from weighup.products.offers import Percent
from weighup.values.places import FEDERAL
from weighup.values.rates import Rate, RateBook


@dataclass(frozen=True, slots=True)
class Levy:
    """A tax that is a rate, and what it falls on."""

    rate: Percent
    taxed: Decimal | None  # besides shipping
    shipping_share: Decimal
    basis: Message
    cited: tuple[Rate, ...]
    assumed: bool


def check_destination(intent: Intent, book: RateBook) -> None:
    place = intent.place
    if intent.tax_rate is None and not (book.get("sales_tax", place.code) or book.get("vat", place.country)):
        is_too_wide = place.country in FEDERAL and not place.subdivision
        raise BadInput(f"tax_rate_needed.{place.country if is_too_wide else 'elsewhere'}", place=place.name())


def tax(order: Order, goods: Decimal, shipping: Decimal | None, border: Border) -> Line:
    due = levy(order, goods, border)
    if isinstance(due, Line):
        return due
    amount = None
    if due.taxed is not None and (shipping is not None or not due.shipping_share):
        amount = due.rate.of(due.taxed + due.shipping_share * (shipping or ZERO))
    return order.market.line("tax", amount, due.basis, *due.cited, assumed=due.assumed)


def levy(order: Order, goods: Decimal, border: Border) -> Levy | Line:
    """A line where the amount is settled already: in the price, by a quote, or at the border."""
    offer, place, book = order.offer, order.intent.place, order.market.book
    vat, quoted = book.get("vat", place.country), offer.tax or offer.tax_estimate
    # Shelf prices include VAT, and so does a small parcel's, where the seller must collect it.
    is_usually_in = bool(vat) and (not border.crossed or border.seller_collects)
    # The tax in a foreign price is the seller's country's, and does not pay the buyer's.
    is_foreign = border.crossed and offer.sticker.currency != order.market.currency
    is_in = offer.tax_included and (is_usually_in or offer.duty_prepaid or not is_foreign)
    if is_in or (offer.tax_included is None and is_usually_in):
        basis = message("line.tax.included" if offer.tax_included else "line.tax.included.usually")
        return order.market.line(
            "tax", ZERO, basis, *filter(None, [vat]), assumed=border.crossed and not offer.tax_included
        )
    if quoted and not isinstance(quoted, Percent):
        basis = message("line.quoted" if offer.tax else "line.tax.estimate")
        assumed = not offer.tax or order.intent.quantity > 1
        return order.market.line("tax", order.amount(quoted, goods, per_unit=True), basis, assumed=assumed)
    if border.tax and not quoted:
        return border.tax

    given = quoted.value if isinstance(quoted, Percent) else order.intent.tax_rate
    if place.country == "US":
        return _us(order, goods, given)
    row = vat or book.get("sales_tax", place.code)
    rate = Percent(given if given is not None else row.figure("rate") if row else ZERO)
    key = "on_all" if not border.crossed else "import.foreign" if offer.tax_included else "import"
    parts: list[Decimal | None] = [goods]
    if border.crossed:
        parts += [border.duty.amount] if place.country == "CA" else [border.duty.amount, border.fees.amount]
    return Levy(
        rate,
        None if None in parts else sum(filter(None, parts), ZERO),
        ZERO if border.crossed and place.country == "CA" else Decimal(1),
        message(f"line.tax.{key}", rate=str(rate)),
        (row,) if row and given is None else (),
        border.crossed or bool(quoted and not offer.tax),
    )


def _us(order: Order, goods: Decimal, given: Decimal | None) -> Levy:
    book, code = order.market.book, order.intent.place.code
    state, taxability = book.get("sales_tax", code), book.get("taxability", code)
    rate, local, taxed = given or ZERO, ZERO, goods
    cited = list(filter(None, [taxability]))
    exemption = None
    if given is None and state:
        rate, local = state.figure("rate"), state.figure("local")
        if exemption := _exemption(order, goods):
            rate = min(rate, exemption.figures.get("rate", rate))
            local = local if exemption.figures.get("local", True) else ZERO
            taxed = max(ZERO, goods - exemption.figure("exempt_part") * order.intent.quantity)
        cited = [state, *filter(None, [exemption]), *cited]

    rule = taxability.figures["shipping"] if taxability else "with goods"
    share = {"never": ZERO, "always": Decimal(1)}.get(rule, taxed / goods if goods else ZERO)
    is_on_shipping = bool(share and rate + local)
    basis = message(
        "line.tax.none" if not rate + local and not exemption and given is None else "line.tax.us",
        rate=message(
            "line.tax.with_local" if local else "line.tax.rate" if given is None else "line.your_rate",
            rate=str(Percent(rate)),
            local=str(Percent(local)),
        ),
        base=message("line.tax.base.both" if is_on_shipping else "line.tax.base.goods"),
        exemption=message("line.tax.exemption", goods=message(f"word.{exemption.key.partition(' ')[2]}"))
        if exemption
        else "",
    )
    is_guess = (
        bool(local)
        or not taxability
        or (given is not None and order.offer.tax_estimate is not None and not order.offer.tax)
    )
    return Levy(Percent(rate + local), taxed, share if is_on_shipping else ZERO, basis, (*cited,), is_guess)


def _exemption(order: Order, goods: Decimal) -> Rate | None:
    kind = order.goods.tax_class if order.goods else None
    book, code = order.market.book, order.intent.place.code
    row = book.get("exemptions", f"{code} {kind}") or book.get("exemptions", f"US {kind}")
    is_too_dear = (
        row and "exempt_under" in row.figures and goods >= row.figure("exempt_under") * order.intent.quantity
    )
    return None if is_too_dear else row
