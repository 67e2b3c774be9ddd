"""Where is it cheapest, delivered? Is it a good price?"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from urllib.parse import quote_plus

from weighup.errors import BadInput, WeighupError, suggest
from weighup.formats.offer_files import Reads, read_history_file
from weighup.jobs.context import Context
from weighup.jobs.market import destination, market_for
from weighup.jobs.offers_handed import Handed, read_handed, together
from weighup.jobs.offers_intent import read_intent, with_arrivals
from weighup.jobs.offers_reply import Extras, Reply
from weighup.jobs.report import first_notes
from weighup.messages import Message, message
from weighup.products.buying.gates import as_member
from weighup.products.buying.intent import Intent
from weighup.products.buying.listings import Listing, gather, unaffiliated, with_sold_out
from weighup.products.buying.market import Market
from weighup.products.buying.variants import spelt_alike
from weighup.products.history import PastPrice
from weighup.products.offers import Offer
from weighup.products.retailers import shop_key
from weighup.rules.offers import findings, history
from weighup.rules.offers.coverage import coverage_gaps
from weighup.rules.offers.grouping import grouped
from weighup.rules.offers.picking import picked_out
from weighup.rules.offers.ranking import Ranking, next_steps, rank_offers
from weighup.rules.offers.self_check import self_check
from weighup.schemas.common import note
from weighup.schemas.offers import OffersRequest, OffersResult, PlanView
from weighup.values.dates import Calendar
from weighup.values.places import Place


@dataclass(frozen=True, slots=True)
class _Ranked:
    reads: Reads
    ranking: Ranking
    notes: Sequence[Message]  # on what was assumed
    failures: Sequence[Message]  # of the providers of exchange rates


def offers(request: OffersRequest, context: Context) -> OffersResult:
    place = destination(request.ship_to, context)
    if not (request.files or request.pages or request.query is not None or request.addresses):
        raise BadInput("no_input.offers")
    if request.coupons and not request.cart_test:
        raise BadInput("needs_cart_test")
    return offers_among([read_handed(request.files, request.pages, place, context)], request, place, context)


def offers_among(
    handed: Sequence[Handed], request: OffersRequest, place: Place, context: Context
) -> OffersResult:
    """`handed` stands for the request's files and pages, which `buy` reads once for all its finalists."""
    reads, notes = together(handed)
    calendar = Calendar(context.now, place.country)
    past, history_notes = read_history_file(request.history, place, calendar) if request.history else ([], [])
    if not request.is_live:
        ranked = _rank(request, context, place, reads)
        extras = Extras(past=past)
        origins = {one.evidence.origin for own in (reads.offers, reads.failed) for one in own}
        if "reported" in origins and request.save and context.may("history"):
            from weighup.jobs.live.observing import log_reported

            extras = replace(extras, log=partial(log_reported, ranked.ranking, reads.failed, context))
        return _result(request, context, ranked, extras, notes, history_notes)

    from weighup.jobs.live import reply as live
    from weighup.jobs.live.background import background
    from weighup.jobs.live.run import begin

    run = begin(request, place, context)
    run.gather(reads)

    def rank(earlier: _Ranked | None) -> _Ranked:
        all_reads = replace(reads, offers=[*map(run.as_checked, reads.offers), *run.offers()])
        return _rank(run.request, replace(context, now=run.access.clock()), place, all_reads, earlier)

    ranked = rank(None)
    # What the verifier finds may bring other offers into the ranking.
    while run.verify(ranked.ranking):
        ranked = rank(ranked)
    if request.cart_test:
        run.test_carts(ranked.ranking)
        ranked = rank(ranked)
    extras = live.extras(run, background(run, ranked.ranking), ranked.ranking)
    return _result(
        run.request, context, ranked, replace(extras, past=[*past, *extras.past]), notes, history_notes
    )


def plan_offers(request: OffersRequest, context: Context) -> PlanView:
    """What `offers` would do, without fetching anything."""
    from weighup.jobs.live.planning import plan_of, plan_view

    _, intent, plan = plan_of(request, destination(request.ship_to, context), context)
    return plan_view(plan, intent.accounts, context.language)


def _rank(
    request: OffersRequest, context: Context, place: Place, reads: Reads, earlier: _Ranked | None = None
) -> _Ranked:
    """The exchange rates of an `earlier` ranking serve again."""
    current = spelt_alike([*map(unaffiliated, with_sold_out(reads.offers, reads.failed))])
    if request.sought and request.product:
        # A key would otherwise be weighed against this product's own.
        picked = picked_out(request.product, request.sought, current)
        current = [replace(one, variant_key=None) if one.mismatch else one for one in picked]
    searched_for = () if request.query is None else request.conditions or ["new"]
    keyed = grouped(current, request.variant, request.product, searched_for)
    if request.sought:  # its doubts rest on the product's specs, and not on how alike two titles are
        pairs = zip(keyed, current, strict=True)
        keyed = [replace(one, match_confidence=picked.match_confidence) for one, picked in pairs]
    reads = replace(reads, offers=keyed)
    intent, notes = read_intent(request, context, place, reads.offers)
    reads = replace(reads, offers=[as_member(one, intent) for one in reads.offers])
    listings = with_arrivals(gather(reads.offers, context.now), request, Calendar(context.now, place.country))
    for unknown in _unknown_shops(request, listings):
        if not (request.is_live or request.sought):  # else the shop may only have lacked the product
            raise BadInput(unknown.key, **unknown.params)
        notes.append(unknown)
    market, failures = (
        (replace(earlier.ranking.market, now=context.now), earlier.failures)
        if earlier
        else _market(request, context, intent, reads.offers)
    )
    return _Ranked(reads, rank_offers(listings, intent, market), notes, failures)


def _result(
    request: OffersRequest,
    context: Context,
    ranked: _Ranked,
    extras: Extras,
    page_notes: Sequence[Message],
    history_notes: list[Message],
) -> OffersResult:
    reads, ranking, language = ranked.reads, ranked.ranking, context.language
    kept, store_notes = _remember(ranking, context, request.save)
    prices = history.judge_price(ranking, [*extras.past, *kept], [*reads.lows, *extras.lows])
    if request.history and ranking.leader and prices is None:
        history_notes.append(message("history_unused", file=request.history.name))
    gaps = [*coverage_gaps(ranking, reads.failed, extras.attempts, extras.classes)]
    unlogged, log_notes = extras.log(gaps)
    warnings = [*page_notes, *_warnings(ranking, prices, reads), *extras.warnings]
    warnings += [*ranked.notes, *ranked.failures, *history_notes, *store_notes, *log_notes]
    fallbacks = [*extras.fallbacks, *ranked.failures, *[message("no_history.short")] * (prices is None)]

    reply = Reply(ranking.market, language, request.top or None, ranking)
    rows = reply.ranked()
    steps = [reply.step(extras.reworded(one)) for one in next_steps(ranking)]
    return OffersResult(
        winner=rows[0] if ranking.winner else None,
        leader=rows[0] if rows else None,
        next_steps=[*{one.message: one for one in steps}.values()] if extras.plan else steps,
        header=reply.header(reads, fallbacks, extras.plan.depth if extras.plan else "handed_in"),
        intent=reply.intent(
            condition_assumed=not request.conditions and ranking.intent.conditions == ("new",)
        ),
        ranking=rows,
        but_actually=list(map(reply.say, findings.but_actually(ranking))),
        set_aside=reply.set_aside((one.listing, one.reason) for one in ranking.set_aside),
        history=reply.history(prices) if prices else None,
        coupons=reply.coupons(),
        risks=[
            note(one, language) for one in findings.risks(ranking, prices, reads.searches, extras.complaints)
        ],
        disagreements=reply.disagreements(findings.disagreements(ranking)),
        coverage_gaps=reply.gaps(gaps, extras.command),
        sources=reply.sources(reads.failed),
        self_check=[reply.check(*one) for one in self_check(ranking, gaps, extras.classes)],
        plan=extras.plan,
        searches=[*extras.searches],
        unlogged=unlogged,
        columns=dict(reads.columns),
        warnings=[note(one, language) for one in warnings],
    )


def _unknown_shops(request: OffersRequest, listings: Sequence[Listing]) -> Iterator[Message]:
    known = {key for listing in listings for key in (listing.id, shop_key(listing.offer.retailer))}
    for flag, names in (("--shipping", request.shipping), ("--arrives", request.arrives)):
        for name in (one for one in names if known.isdisjoint((one, shop_key(one)))):
            hint = suggest(name, (one.offer.retailer for one in listings[:1000]))
            yield message("unknown_shop", flag=flag, name=name, hint=hint)


def _market(
    request: OffersRequest, context: Context, intent: Intent, offers: Sequence[Offer]
) -> tuple[Market, list[Message]]:
    market, failures = market_for(request, context, intent, offers)
    if intent.budget and market.convert(intent.budget) is None:
        currency = intent.budget.currency or "USD"
        raise BadInput("rate_needed.amount", text=request.budget, target=market.currency, currency=currency)
    return market, failures


def _remember(ranking: Ranking, context: Context, save: bool) -> tuple[list[PastPrice], list[Message]]:
    """The user's earlier reads, which this run's join. A store that fails costs only the history."""
    if (variant := history.variant_of(ranking)) is None or not context.may("history"):
        return [], []
    past: list[PastPrice] = []
    try:
        with context.state() as state:
            past = history.earlier(ranking, state.reads(context.now, variant))
            if save:
                state.keep_reads(history.reads_to_keep(ranking))
    except WeighupError as error:
        return past, [message("history_not_kept", reason=error.message)]
    return past, []


def _warnings(ranking: Ranking, prices: history.History | None, reads: Reads) -> Iterator[Message]:
    intent, leader = ranking.intent, ranking.leader
    if findings.mentions_honey(ranking):
        yield message("honey")
    if leader and intent.budget and "over_budget" in leader.flags:
        yield message("over_budget.offer", retailer=leader.offer.retailer, budget=str(intent.budget))
    if leader and leader.offer.currency_assumed:
        yield message(
            "currency_assumed.offer", retailer=leader.offer.retailer, currency=leader.offer.sticker.currency
        )
    if ranking.by_unit_price:
        yield message("ranked_by_unit")
    elif len({one.offer.pack for one in ranking.ranked}) > 1:
        yield message("packs_differ")
    if prices is None:
        yield _where_history_is(ranking)
    elif prices.suspect:
        first = prices.suspect[0]
        yield message(
            "history_suspect",
            count=len(prices.suspect),
            price=str(first.price),
            day=first.at.date().isoformat(),
        )
    yield from first_notes(reads.notes)


def _where_history_is(ranking: Ranking) -> Message:
    intent, title = ranking.intent, ranking.leader and ranking.leader.offer.title
    if intent.place.country == "CN":
        return message("no_history.cn", link="https://www.manmanbuy.com")
    name = intent.product or title or (intent.variant or "").replace("|", " ").strip()
    search = f"/search?sq={quote_plus(name)}" if name else ""
    return message("no_history", link=f"https://camelcamelcamel.com{search}")
