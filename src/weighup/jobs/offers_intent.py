"""A request for offers, as typed, becomes the buyer's intent."""

from collections.abc import Sequence
from dataclasses import replace

from weighup.errors import BadInput
from weighup.formats import offer_cells as cells
from weighup.formats.offer_cells import Amounts
from weighup.jobs.context import Context
from weighup.jobs.market import buyer_intent
from weighup.messages import Message, message
from weighup.products.buying.intent import Intent
from weighup.products.buying.listings import Listing
from weighup.products.buying.variants import choose_variant
from weighup.products.offers import Offer, split_key
from weighup.products.retailers import shop_key
from weighup.schemas.offers import OffersRequest
from weighup.values.dates import Calendar, parse_day
from weighup.values.money import Money
from weighup.values.places import Place


def read_intent(
    request: OffersRequest, context: Context, place: Place, offers: Sequence[Offer]
) -> tuple[Intent, list[Message]]:
    def amount(text: str) -> Money:
        if (money := Amounts(place.currency, None, ("USD",), None).money(text)) is None:
            raise BadInput("bad_amount", text=text)
        return money

    variant, notes = choose_variant(request.variant, request.product, offers)
    conditions = request.conditions or list(filter(None, [split_key(request.variant or "")[1]]))
    if not conditions and any(offer.condition not in (None, "new") for offer in offers):
        notes.append(message("condition_assumed"))
    returns = _months(request.min_returns, "days")
    intent = replace(
        buyer_intent(request, context, place),
        product=request.product,
        variant=variant,
        conditions=tuple(dict.fromkeys(conditions)) or ("new",),
        quantity=request.quantity,
        budget=None if request.budget is None else amount(request.budget),
        least_warranty=_months(request.min_warranty, "months"),
        least_returns=None if returns is None else round(returns * 30),
        accounts=tuple(dict.fromkeys([*request.accounts, *context.settings.accounts])),
        shipping={
            key: amount(text) for name, text in request.shipping.items() for key in (name, shop_key(name))
        },
    )
    return intent, notes


def with_arrivals(listings: Sequence[Listing], request: OffersRequest, calendar: Calendar) -> list[Listing]:
    """As with shipping, the buyer's word for a shop fills a blank, and for one offer it overrules."""
    days = {}
    for name, text in request.arrives.items():
        if (day := parse_day(text, calendar)) is None or day < calendar.today:
            raise BadInput("bad_option", flag="--arrives", text=f"{name}={text}", example="Acme=friday")
        days[name] = days[shop_key(name)] = day

    def dated(one: Listing) -> Listing:
        day = days.get(one.id) or one.offer.delivery_date or days.get(shop_key(one.offer.retailer))
        return replace(one, offer=replace(one.offer, delivery_date=day))

    return [*map(dated, listings)] if days else [*listings]


def _months(text: str | None, bare_unit: str) -> float | None:
    months = None if text is None else cells.period(text, bare_unit)
    if text is not None and months is None:
        raise BadInput("bad_period", text=text)
    return months
