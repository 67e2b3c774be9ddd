"""Reads the quotes for a stay, ranks them, and says where else to look."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from datetime import date, timedelta

from weighup.errors import BadInput, suggest
from weighup.formats import stay_cells as cells
from weighup.formats.offer_cells import Amounts
from weighup.formats.offer_rows import Reading
from weighup.formats.stay_days import read_day
from weighup.formats.stay_files import Quotes, read_summaries, read_tables
from weighup.formats.stay_rows import MOST_NIGHTS, Known
from weighup.jobs.context import Context
from weighup.jobs.exchange import exchange_rates
from weighup.jobs.report import first_notes
from weighup.jobs.stay.reply import Reply
from weighup.messages import Message, message, say
from weighup.products.buying.market import Market
from weighup.products.stays import Dates, Quote, Stay, amounts_in, hotel_words
from weighup.rules.stay import findings
from weighup.rules.stay.asking import read_place
from weighup.rules.stay.fees import mentions_parking, names_one, with_fees
from weighup.rules.stay.ranking import gather, rank_rates
from weighup.schemas.common import note
from weighup.schemas.stay import StayRequest, StayResult, SummaryRead
from weighup.values.dates import Calendar, day_first_in
from weighup.values.money import currency_code, region_currencies
from weighup.values.places import Place, parse_place
from weighup.values.rates import RateBook


def stay(request: StayRequest, context: Context) -> StayResult:
    place = read_place(request.place) if request.place and request.place.strip() else None
    home, currency = _home(request, context)
    calendar = Calendar(context.now, home.country)
    dates, notes = _dates(
        request, calendar, is_sure=bool(context.settings.region or context.settings.ship_to)
    )
    wanted = Stay(
        place,
        dates,
        request.adults,
        request.rooms,
        refundable_only=request.refundable_only,
        firm_dates=request.firm_dates,
        allowed=frozenset(request.allow),
    )
    known = Known(currency, place or say("word.the_hotel", context.language), dates.check_in)
    found = _read(request, Reading("", home, calendar), known)
    is_ahead = bool(dates.check_out and dates.check_in and dates.check_in >= calendar.today)
    if not (found.quotes or found.failed):
        _check_search(wanted, is_ahead, found)
    quotes, unlisted = with_fees(_as_told(found.quotes, request), found.fees, place)
    target = _target(request, context, quotes, currency)
    if place and is_ahead:
        from weighup.jobs.stay.leads import find_leads

        leads, why_not = find_leads(wanted, home, target, context)
        notes += [one for one in why_not if not quotes or one.key != "no_leads.key"]
        quotes += leads

    has_column = any((name or "").startswith(("parking", "valet")) for _, name in found.columns)
    has_car = (has_column or mentions_parking(quotes)) if request.car is None else request.car
    given = {currency_code(code): rate for code, rate in request.rates.items()}
    currencies = {
        one.currency for quote in quotes for one in amounts_in(quote) if one.currency and one.amount
    }
    exchange, failures = exchange_rates(currencies, target, given, context)
    market = Market(context.now, target, RateBook({}, calendar.today), exchange)
    ranking = rank_rates(gather(quotes, found.failed), replace(wanted, has_car=has_car), market)

    reply = Reply(market, context.language, request.top or None, ranking)
    gaps, leader = reply.gaps(quotes, found.failed), reply.ranked(ranking.leader) if ranking.leader else None
    warnings = [
        *findings.warnings(ranking),
        *[message("no_car_assumed")] * bool(leader and request.car is None and not has_car),
        *[message("not_in_fee_sheet", hotels=unlisted[:5], count=len(unlisted))] * bool(unlisted),
        *notes,
        *failures,
        *first_notes(found.notes),
    ]
    return StayResult(
        needs_confirmation=bool(found.summaries) and not request.summaries_confirmed,
        summaries=[SummaryRead(file=name, fields=dict(record)) for name, record in found.summaries],
        winner=leader if ranking.winner else None,
        leader=leader,
        cheapest_refundable=reply.ranked(ranking.refundable) if ranking.refundable else None,
        confirm_url=leader.source_url if leader else None,
        next_steps=[*map(reply.step, findings.next_steps(ranking, any(one.search_url for one in gaps)))],
        header=reply.header(quotes, found.failed),
        intent=reply.intent(car_assumed=request.car is None),
        ranking=[*map(reply.ranked, ranking.ranked[: reply.most])],
        but_actually=[*map(reply.say, findings.but_actually(ranking))],
        set_aside=reply.rates_set_aside(),
        risks=[note(one, context.language) for one in findings.risks(ranking)],
        disagreements=reply.disputes(),
        coverage_gaps=gaps,
        sources=reply.sources(found.failed),
        self_check=[reply.check(*one) for one in findings.self_check(ranking)],
        columns=dict(found.columns),
        warnings=[note(one, context.language) for one in warnings],
    )


def _home(request: StayRequest, context: Context) -> tuple[Place, str | None]:
    """Where the guest lives, which settles 03/04 and $; and a bare number's currency, if that is known."""
    settings, country = context.settings, None
    if settings.region:
        country = settings.region.upper().partition("-")[0].replace("UK", "GB")
    elif settings.ship_to:
        country = parse_place(settings.ship_to).country
    elif context.language == "zh":
        country = "CN"
    named = request.currency or settings.currency
    currency = currency_code(named) if named else country and region_currencies(country)[0]
    return Place(country or "US"), currency


def _dates(request: StayRequest, calendar: Calendar, is_sure: bool) -> tuple[Dates, list[Message]]:
    """`is_sure`: the settings say which way round 03/04 is."""
    texts = {"--check-in": request.check_in, "--check-out": request.check_out}
    calendar = replace(calendar, day_first=day_first_in(filter(None, texts.values())))
    days: list[date | None] = []
    for flag, text in texts.items():
        start, own = days[0] if days else None, calendar
        # "friday" after a check-in is the Friday that follows it.
        if start and text and text.isalpha() and text.isascii() and text.lower() not in ("today", "tomorrow"):
            own = replace(calendar, now=calendar.now + (start - calendar.today) + timedelta(1))
        days.append(day := read_day(text, own, start) if text else None)
        if text and day is None:
            raise BadInput("bad_option", flag=flag, text=text, example="2027-03-04")
    first, last = days
    nights = (last - first).days if first and last else request.nights
    if last and not first:
        if not nights:
            raise BadInput("dates_needed")
        first = last - timedelta(nights)
    if nights is not None and not 0 < nights <= MOST_NIGHTS:
        raise BadInput("bad_dates", check_in=str(first), check_out=str(last), most=MOST_NIGHTS)
    if request.nights not in (None, nights):
        raise BadInput(
            "bad_dates.nights", check_in=str(first), check_out=str(last), nights=nights, given=request.nights
        )
    is_two_way = calendar.day_first is None and re.match(
        r"(0?\d|1[012])/(?!\1\b)(0?\d|1[012])\b", request.check_in or ""
    )
    notes = (
        [message("day_assumed", text=request.check_in, day=str(first))] if is_two_way and not is_sure else []
    )
    return Dates(first, nights), notes


def _read(request: StayRequest, how: Reading, known: Known) -> Quotes:
    found = Quotes()
    if request.corrections and len(request.summaries) != 1:
        raise BadInput("needs_one_summary")
    read_tables(request.files, how, known, found)
    read_summaries(request.summaries, request.corrections, how, known, found)
    return found


def _check_search(wanted: Stay, is_ahead: bool, found: Quotes) -> None:
    """With no quotes, all that can be done is to say where to find some."""
    if not wanted.place:
        raise BadInput("no_input.only_fees" if found.fees else "no_input.stay")
    if not wanted.dates.check_out:
        raise BadInput("dates_needed")
    if not is_ahead:
        raise BadInput("bad_dates.past", check_in=str(wanted.dates.check_in))


def _as_told(quotes: Sequence[Quote], request: StayRequest) -> list[Quote]:
    """With the guest's own word on parking, on tax and on the summaries."""
    hotels = {hotel_words(one.hotel): one.hotel for one in quotes}
    parking = {}
    for name, text in request.parking.items():
        if (words := names_one(hotel_words(name), hotels)) is None:
            raise BadInput("unknown_hotel", name=name, hint=suggest(name, [*hotels.values()][:1000]))
        parking[words] = text
    told = []
    for quote in quotes:
        if text := parking.get(hotel_words(quote.hotel), ""):
            ways = cells.parking(text, "", Amounts(quote.price.currency, None, ("USD",), None))
            if not (ways and ways[0].amount):
                raise BadInput("bad_option", flag="--parking", text=text, example="'Park Inn=20/night'")
            own = (replace(one, per_night=one.per_night is not False) for one in ways)
            quote = replace(quote, charges=(*(one for one in quote.charges if one.kind != "parking"), *own))
        is_in = True if request.tax_included and quote.tax_included is None else quote.tax_included
        is_unchecked = quote.is_unchecked and not request.summaries_confirmed
        told.append(replace(quote, tax_included=is_in, is_unchecked=is_unchecked))
    return told


def _target(request: StayRequest, context: Context, quotes: Sequence[Quote], home: str | None) -> str:
    """One currency stays as it is. Several go into the guest's own, or else into the commonest."""
    counts = Counter(sorted(one.price.currency or "USD" for one in quotes))
    if request.currency or context.settings.currency or not counts:
        return home or "USD"
    unrated = [code for code, _ in counts.most_common() if code not in map(currency_code, request.rates)]
    return unrated[0] if unrated and home not in unrated else home or "USD"
