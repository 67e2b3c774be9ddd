"""Reads of one rate make one row. Those that pass the gates are ordered by the whole stay's cost."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import date
from hashlib import blake2s

from weighup.errors import BadInput
from weighup.messages import Message, message
from weighup.products.buying.market import Market
from weighup.products.evidence import AGREE_WITHIN, NEVER, gap, may_confirm
from weighup.products.offers import FailedRead
from weighup.products.reads import grouped, split, split_by_price
from weighup.products.stays import Policy, Quote, Stay, channel_named, hotel_words, tier_of
from weighup.rules.stay.costs import KINDS, Cost, stay_cost
from weighup.values.text import name_key

REASONS = (
    "other_place",
    "other_dates",
    "other_party",
    "lead_only",
    "sold_out",
    "seller_trust",
    "not_refundable",
    "conversion_unverified",
)
# The flags of a cost that keep it from winning.
_DOUBTS = (
    "tax_assumed",
    "tax_basis_assumed",
    "basis_assumed",
    "adults_assumed",
    "column_assumed",
    "fee_from_elsewhere",
    "may_repeat",
    "total_misfit",
)


@dataclass(frozen=True, slots=True)
class Rate:
    id: str
    reads: Sequence[Quote]  # the best grade, and within it the newest, first

    @property
    def quote(self) -> Quote:
        return self.reads[0]


@dataclass(frozen=True, slots=True)
class Ranked:
    rate: Rate
    cost: Cost
    policy: Policy | None  # as of today
    flags: Mapping[str, bool]  # each with whether it keeps the rate from winning
    agreeing: Sequence[Quote]
    disputing: Sequence[Quote]
    is_confirmed: bool
    rank: int = 0

    @property
    def quote(self) -> Quote:
        return self.rate.quote


@dataclass(frozen=True, slots=True)
class Ranking:
    stay: Stay
    market: Market
    ranked: Sequence[Ranked]
    set_aside: Sequence[tuple[Rate, Message]]

    @property
    def leader(self) -> Ranked | None:
        return self.ranked[0] if self.ranked else None

    @property
    def winner(self) -> Ranked | None:
        first = self.leader
        return first if first and first.cost.total is not None and not any(first.flags.values()) else None

    @property
    def refundable(self) -> Ranked | None:
        """The cheapest that can be cancelled for nothing."""
        return next((one for one in self.ranked if one.policy == "free"), None)


def rate_key(quote: Quote) -> str:
    """property|room-type|bed|board|cancellation-policy."""
    policy = {"free": "refundable", "partial": "partly-refundable", "none": "non-refundable", None: ""}
    parts = (quote.hotel, quote.room, quote.bed, quote.board, policy[quote.cancellation.policy])
    return "|".join((part or "").lower().replace("|", "/") for part in parts)


def _seller(read: Quote | FailedRead) -> tuple[object, ...]:
    hotel, channel = (
        (read.hotel, read.channel) if isinstance(read, Quote) else (read.title or "", read.retailer)
    )
    return hotel_words(hotel), channel_named(channel).key


def gather(quotes: Sequence[Quote], failed: Sequence[FailedRead]) -> list[Rate]:
    """In an order that the input's does not affect. Of two reads at one moment, the dearer counts."""
    ordered = sorted(
        quotes,
        key=lambda one: (
            *one.evidence.precedence,
            not one.is_sold_out,
            -one.price.amount,
            rate_key(one),
            one.channel,
        ),
    )
    groups = grouped(ordered, lambda one: (*_seller(one), one.cancellation.policy))
    for key in (
        *(
            lambda one, name=name: name_key(getattr(one, name) or "") or None
            for name in ("city", "room", "bed", "board")
        ),
        lambda one: one.dates.check_in,
        lambda one: one.dates.nights,
        lambda one: one.adults,
        lambda one: one.rooms,
        lambda one: one.cancellation.last_day,
    ):
        groups = [part for group in groups for part in split(group, key)]
    gone = grouped((one for one in failed if one.sold_out and one.evidence.grade == "E1"), _seller)
    gone_by_seller = {_seller(own[0]): own for own in gone}
    rates: list[Rate] = []
    seen = set()
    for reads in (
        part for group in groups for part in split_by_price(group, lambda one: (one.price, one.charges))
    ):
        first = _filled(reads)
        if any(_overrules(one, first) for one in gone_by_seller.get(_seller(first), ())):
            first = replace(first, is_sold_out=True)
        mark = repr((_seller(first), rate_key(first), first.dates))
        while (code := blake2s(mark.encode(), digest_size=5).hexdigest()) in seen:
            mark += f"{len(rates)}"
        seen.add(code)
        rates.append(Rate(code, [first, *reads[1:]]))
    return rates


def _filled(reads: Sequence[Quote]) -> Quote:
    """The read that counts, with what the others say of its room and its stay."""
    first = reads[0]
    for other in (one for one in reads[1:] if one.evidence.grade == "E1"):
        blanks = {
            name: getattr(first, name) or getattr(other, name)
            for name in ("city", "room", "bed", "board", "adults", "rooms", "rating")
        }
        dates = replace(
            first.dates,
            check_in=first.dates.check_in or other.dates.check_in,
            nights=first.dates.nights or other.dates.nights,
        )
        terms = first.cancellation if first.cancellation.last_day else other.cancellation
        first = replace(
            first,
            **blanks,
            dates=dates,
            cancellation=terms,
            evidence=replace(first.evidence, url=first.evidence.url or other.evidence.url),
        )
    return first


def _overrules(gone: FailedRead, quote: Quote) -> bool:
    """A row that says "sold out" is of the same room, and later."""
    is_same = not (gone.variant_key and quote.room) or name_key(gone.variant_key) == name_key(quote.room)
    return is_same and (gone.evidence.read_at or NEVER) > (quote.evidence.read_at or NEVER)


def _is_in(quote: Quote, place: str | None) -> bool:
    city, wanted = name_key(quote.city or ""), name_key(place or "")
    return bool(city and wanted) and (city in wanted or wanted in city)


def policy_on(quote: Quote, today: date) -> Policy | None:
    terms = quote.cancellation
    return "none" if terms.last_day and terms.last_day < today else terms.policy


def _objections(quote: Quote, stay: Stay, market: Market, is_by_city: bool) -> Iterator[Message]:
    if is_by_city and quote.city and not _is_in(quote, stay.place):
        yield message("other_place", city=quote.city)
    if quote.dates.check_in and stay.dates.check_in and quote.dates.check_in != stay.dates.check_in:
        yield message("other_dates", day=quote.dates.check_in.isoformat())
    if quote.dates.nights and stay.dates.nights and quote.dates.nights != stay.dates.nights:
        yield message("other_dates.nights", nights=quote.dates.nights)
    for name in ("adults", "rooms"):
        if (own := getattr(quote, name)) and getattr(stay, name) not in (None, own):
            yield message(f"other_party.{name}", count=own)
    if quote.evidence.grade != "E1":
        yield message(
            "lead_only.stay" if quote.evidence.grade == "E2" else f"lead_only.{quote.evidence.grade}"
        )
    if quote.is_sold_out:
        yield message("sold_out")
    if (tier := tier_of(quote)) in ("L4", "L5") and tier not in stay.allowed:
        yield message("seller_trust.channel", tier=tier)
    if stay.refundable_only and policy_on(quote, market.book.today) in ("none", "partial"):
        yield message("not_refundable")
    if market.convert(quote.price) is None:
        yield message("conversion_unverified", code=quote.price.currency, target=market.currency)


def rank_rates(rates: Sequence[Rate], stay: Stay, market: Market) -> Ranking:
    is_by_city = any(_is_in(one.quote, stay.place) for one in rates)
    reasons = [(one, next(_objections(one.quote, stay, market, is_by_city), None)) for one in rates]
    passed = [one for one, reason in reasons if reason is None]
    lengths = sorted({one.quote.dates.nights for one in passed if one.quote.dates.nights})
    if lengths[1:]:
        raise BadInput("nights_needed.several", lengths=lengths[:6])
    stay = replace(stay, dates=replace(stay.dates, nights=lengths[0])) if lengths else stay
    mixed = {
        flag: True
        for flag, values in (
            ("dates_differ", {one.quote.dates.check_in for one in passed}),
            ("parties_differ", {one.quote.adults for one in passed}),
            ("parties_differ", {one.quote.rooms for one in passed}),
        )
        if len(values - {None}) > 1
    }
    ranked = sorted(
        (_ranked(one, stay, market, mixed) for one in passed),
        # At one price, the rate that can be cancelled goes first, and then the one that can win.
        key=lambda one: (
            one.cost.total is None,
            one.cost.at_least,
            one.policy != "free",
            any(one.flags.values()),
            one.quote.hotel,
            one.rate.id,
        ),
    )
    set_aside = sorted(
        ((one, reason) for one, reason in reasons if reason),
        key=lambda pair: (
            REASONS.index(pair[1].code),
            pair[0].quote.price.amount,
            pair[0].quote.hotel,
            pair[0].id,
        ),
    )
    return Ranking(stay, market, [replace(one, rank=at) for at, one in enumerate(ranked, 1)], set_aside)


def _ranked(rate: Rate, stay: Stay, market: Market, mixed: Mapping[str, bool]) -> Ranked:
    quote, today = rate.quote, market.book.today
    cost, policy = stay_cost(quote, stay, market), policy_on(quote, today)
    agreeing: list[Quote] = []
    disputing: list[Quote] = []
    for read in (one for one in rate.reads[1:] if market.convert(one.price)):
        other = stay_cost(read, stay, market)
        (agreeing if _agree(cost, other) else disputing).append(read)
    is_confirmed = any(
        may_confirm(quote.evidence, one.evidence, market.now) and not (one.is_sold_out or one.is_unchecked)
        for one in agreeing
    )
    is_disputed = any(one.evidence.grade == "E1" and one.evidence.is_fresh(market.now) for one in disputing)
    arrival = quote.dates.check_in or stay.dates.check_in
    unknowns = {
        "reads_disagree" if is_disputed else "single_read": (not is_confirmed, True),
        "summary_unchecked": (quote.is_unchecked, True),
        "non_refundable": (policy in ("none", "partial"), not stay.firm_dates),
        "deadline_passed": (policy != quote.cancellation.policy, False),
        "cancellation_unread": (
            policy is None,
            stay.refundable_only or (quote.evidence.origin == "reported" and not stay.firm_dates),
        ),
        "deadline_unread": (policy == "free" and not quote.cancellation.last_day, False),
        "dates_past": (bool(arrival and arrival < today), True),
        "note_unread": (any(one.note for one in (quote, *agreeing)), True),
        "field_unread": (bool(quote.unread), True),
        "channel_unread": (not quote.channel, False),
        "currency_assumed": (quote.currency_assumed, quote.price.currency != market.currency),
        "converted": (quote.price.currency != market.currency, False),
        "deposit": (bool(quote.deposit and quote.deposit.amount), False),
    }
    flags = {flag: flag in _DOUBTS for line in cost.lines for flag in line.flags}
    flags |= quote.evidence.doubts(market.now) | dict(mixed)
    flags |= {flag: blocks for flag, (applies, blocks) in unknowns.items() if applies}
    return Ranked(rate, cost, policy, flags, agreeing, disputing, is_confirmed)


def _agree(one: Cost, other: Cost) -> bool:
    """On all the lines that both know."""
    kinds = [kind for kind in KINDS if one.of(kind) is not None and other.of(kind) is not None]
    amounts = [own.of(*kinds) if "room" in kinds else own.room for own in (one, other)]
    return amounts[0] == amounts[1] or bool(
        amounts[0] and amounts[1] and gap(amounts[0], amounts[1]) <= AGREE_WITHIN
    )
