"""Where an order goes, what its buyer accepts, and the rates that its costs need."""

from collections.abc import Iterable, Iterator, Sequence

from weighup.errors import BadInput, suggest
from weighup.jobs.context import Context
from weighup.jobs.exchange import exchange_rates
from weighup.jobs.rate_book import load_rates
from weighup.messages import Message
from weighup.products.buying.intent import LEAST_RATING, LEAST_RATINGS, Intent
from weighup.products.buying.market import Market
from weighup.products.buying.tax import check_destination
from weighup.products.goods import goods_named, goods_names
from weighup.products.offers import Offer, as_percent
from weighup.schemas.offers import BuyerTerms
from weighup.values.dates import Calendar, parse_day
from weighup.values.money import Money, currency_code
from weighup.values.places import EU, Place, parse_place


def destination(ship_to: str | None, context: Context) -> Place:
    if not (ship_to := ship_to or context.settings.ship_to):
        raise BadInput("ship_to_needed")
    return parse_place(ship_to)


def buyer_intent(request: BuyerTerms, context: Context, place: Place) -> Intent:
    calendar = Calendar(context.now, place.country)
    deadline = parse_day(request.need_by, calendar) if request.need_by else None
    if request.need_by and (deadline is None or deadline < calendar.today):
        raise BadInput("bad_deadline" if deadline is None else "bad_deadline.past", text=request.need_by)
    goods = goods_named(request.category) if request.category else None
    if request.category and goods is None:
        raise BadInput("unknown_goods", name=request.category, hint=suggest(request.category, goods_names()))
    return Intent(
        place,
        conditions=tuple(dict.fromkeys(request.conditions)) or ("new",),
        deadline=deadline,
        least_rating=LEAST_RATING if request.min_rating is None else request.min_rating,
        least_ratings=LEAST_RATINGS if request.min_ratings_count is None else request.min_ratings_count,
        allowed=frozenset(request.allow),
        authorised_only=request.authorised_only,
        memberships=tuple(dict.fromkeys([*request.memberships, *context.settings.memberships])),
        goods=goods,
        tax_rate=request.tax_rate and as_percent(request.tax_rate),
        duty_rate=request.duty_rate and as_percent(request.duty_rate),
    )


def market_for(
    request: BuyerTerms,
    context: Context,
    intent: Intent,
    offers: Sequence[Offer],
    others: Iterable[Money] = (),
) -> tuple[Market, list[Message]]:
    """And how the providers of exchange rates failed. `others` are further amounts to be converted."""
    book, home = load_rates(request.rates_file, context), intent.place.currency
    check_destination(intent, book)
    given = {currency_code(code): rate for code, rate in request.rates.items()}
    amounts = (*_amounts(intent, offers), *others)
    currencies = {money.currency for money in amounts if money.currency and money.amount}
    if intent.place.country in EU and any(
        offer.ships_from and offer.ships_from not in (*EU, "EU") for offer in offers
    ):
        currencies.add("EUR")  # customs limits are in euros everywhere in the Union
    found, failures = exchange_rates(currencies, home, given, context)
    return Market(context.now, home, book, found), failures


def _amounts(intent: Intent, offers: Sequence[Offer]) -> Iterator[Money]:
    yield from filter(None, [intent.budget, *intent.shipping.values()])
    for offer in offers:
        charges = (
            offer.sticker,
            *((offer.shipping.cost, offer.shipping.free_from) if offer.shipping else ()),
            offer.tax,
            offer.tax_estimate,
            offer.duty,
            offer.fees,
            offer.cashback,
        )
        terms = (one for coupon in offer.coupons for one in (coupon.saving, coupon.minimum, coupon.cap))
        yield from (one for one in (*charges, *terms) if isinstance(one, Money))
