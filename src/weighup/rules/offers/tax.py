"""Sales tax and VAT: what the shop or the buyer gave, else the tables, and never twice."""

from decimal import Decimal

from weighup.errors import BadInput
from weighup.messages import message
from weighup.products.offers import Percent
from weighup.rules.offers.customs import Border
from weighup.rules.offers.intent import Intent
from weighup.rules.offers.lines import ZERO, Line, Order
from weighup.values.places import FEDERAL
from weighup.values.rates import Rate, RateBook


def check_destination(intent: Intent, book: RateBook) -> None:
    place = intent.place
    if intent.tax_rate is None and not (book.get("sales_tax", place.code) or book.get("vat", place.country)):
        is_too_wide = place.country in FEDERAL and not place.subdivision
        raise BadInput(f"tax_rate_needed.{place.country if is_too_wide else 'elsewhere'}", place=place.name())


def tax(order: Order, goods: Decimal, shipping: Decimal | None, border: Border) -> Line:
    offer, place, book = order.offer, order.intent.place, order.market.book
    vat, quoted = book.get("vat", place.country), offer.tax or offer.tax_estimate
    # Shelf prices include VAT, and so does a small parcel's, where the seller must collect it.
    is_usually_in = bool(vat) and (not border.crossed or border.seller_collects)
    # The tax in a foreign price is the seller's country's, and does not pay the buyer's.
    is_foreign = border.crossed and offer.sticker.currency != order.market.currency
    is_in = offer.tax_included and (is_usually_in or offer.duty_prepaid or not is_foreign)
    if is_in or (offer.tax_included is None and is_usually_in):
        basis = message("line.tax.included" if offer.tax_included else "line.tax.included.usually")
        return order.line(
            "tax", ZERO, basis, *filter(None, [vat]), assumed=border.crossed and not offer.tax_included
        )
    if quoted and not isinstance(quoted, Percent):
        basis = message("line.quoted" if offer.tax else "line.tax.estimate")
        assumed = not offer.tax or order.intent.quantity > 1
        return order.line("tax", order.amount(quoted, goods, per_unit=True), basis, assumed=assumed)
    if border.tax and not quoted:
        return border.tax

    given = quoted.value if isinstance(quoted, Percent) else order.intent.tax_rate
    if place.country == "US":
        return _us(order, goods, shipping, given)
    row = vat or book.get("sales_tax", place.code)
    rate = Percent(given if given is not None else row.figure("rate") if row else ZERO)
    parts = [goods, shipping]
    if border.crossed:
        parts = [goods, border.duty.amount] if place.country == "CA" else [*parts, border.duty.amount]
        parts += [] if place.country == "CA" else [border.fees.amount]
    base = None if None in parts else sum(filter(None, parts), ZERO)
    basis = message("line.tax.import" if border.crossed else "line.tax.on_all", rate=str(rate))
    cited = [row] if row and given is None else []
    return order.line(
        "tax",
        None if base is None else rate.of(base),
        basis,
        *cited,
        assumed=border.crossed or bool(quoted and not offer.tax),
    )


def _us(order: Order, goods: Decimal, shipping: Decimal | None, given: Decimal | None) -> Line:
    book, code = order.market.book, order.intent.place.code
    state, taxability = book.get("sales_tax", code), book.get("taxability", code)
    rate, local, taxed = given or ZERO, ZERO, goods
    cited = list(filter(None, [taxability]))
    exemption = None
    if given is None and state:
        rate, local = state.figure("rate"), state.figure("local")
        if exemption := _exemption(order, goods):
            rate = min(rate, exemption.figures.get("rate", rate)) if rate else rate
            local = local if exemption.figures.get("local", True) else ZERO
            taxed = max(ZERO, goods - exemption.figure("exempt_part") * order.intent.quantity)
        cited = [state, *filter(None, [exemption]), *cited]

    rule = taxability.figures["shipping"] if taxability else "with goods"
    share = {"never": ZERO, "always": Decimal(1)}.get(rule, taxed / goods if goods else ZERO)
    is_on_shipping = bool(share and rate + local)
    base = None if is_on_shipping and shipping is None else taxed + share * (shipping or ZERO)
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
    return order.line(
        "tax", None if base is None else Percent(rate + local).of(base), basis, *cited, assumed=is_guess
    )


def _exemption(order: Order, goods: Decimal) -> Rate | None:
    kind = order.goods.tax_class if order.goods else None
    book, code = order.market.book, order.intent.place.code
    row = book.get("exemptions", f"{code} {kind}") or book.get("exemptions", f"US {kind}")
    is_too_dear = (
        row and "exempt_under" in row.figures and goods >= row.figure("exempt_under") * order.intent.quantity
    )
    return None if is_too_dear else row
