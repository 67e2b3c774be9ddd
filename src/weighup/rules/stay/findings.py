"""What must be said beside a ranking of stays: what would settle it, and what it leaves out."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from weighup.messages import Message, message
from weighup.products.buying.market import ZERO
from weighup.products.evidence import UNSETTLED, how_to_confirm
from weighup.products.stays import Channel, Quote, channel_named, channels, hotel_words, tier_of
from weighup.rules.stay.ranking import Ranked, Ranking

_FEW = 3
_UNKNOWNS = ("price_unknown", "tax_unknown", "parking_unknown", "fee_unknown")
_SAID_ELSEWHERE = (
    *UNSETTLED,
    "non_refundable",
    "summary_unchecked",
    "dates_differ",
    "parties_differ",
    "dates_past",
    "note_unread",
)


def named(quote: Quote) -> Message:
    return message(
        "rate_name" if quote.channel else "rate_name.bare", hotel=quote.hotel, channel=quote.channel
    )


def _about(one: Ranked) -> dict[str, object]:
    quote = one.quote
    return {
        "retailer": quote.channel or None,
        "rate": named(quote),
        "hotel": quote.hotel,
        "offer_id": one.rate.id,
        "url": quote.evidence.url,
    }


def next_steps(ranking: Ranking, has_links: bool) -> Iterator[Message]:
    if (leader := ranking.leader) is None:
        is_for_leads = has_links and all(reason.code == "lead_only" for _, reason in ranking.set_aside)
        yield message("find_quotes.links" if is_for_leads else "find_quotes")
        return
    flags = leader.flags
    if flags.get("non_refundable"):
        other, money = ranking.refundable, ranking.market.money
        if other and other.cost.total is not None and leader.cost.total is not None:
            more = str(money(other.cost.total - leader.cost.total))
            yield message("firm_dates", **_about(leader), other=named(other.quote), more=more)
        else:
            yield message("firm_dates.alone", **_about(leader))
    rivals = [
        one
        for one in ranking.ranked[1:]
        if one.cost.total is None and leader.cost.total is not None and one.cost.at_least < leader.cost.total
    ]
    for one in (leader, *rivals[:_FEW]):
        for flag in (flag for flag in one.flags if flag in _UNKNOWNS):
            step = message(f"give_{flag.removesuffix('_unknown')}", **_about(one))
            if one is not leader:
                margin = str(ranking.market.money((leader.cost.total or ZERO) - one.cost.at_least))
                step = message(f"{step.code}.rival", **step.params, step=step, margin=margin)
            yield step
    for flag in (flag for flag, blocks in flags.items() if blocks and flag not in _SAID_ELSEWHERE):
        yield message(
            f"give_detail.{flag}",
            **_about(leader) | {"retailer": leader.quote.hotel},
            fields=leader.quote.unread,
        )
    if key := how_to_confirm(leader.quote.evidence, flags):
        yield message("reread.stay", **_about(leader), step=message(key, retailer=named(leader.quote)))
    room = leader.cost.of("room", "tax") or leader.cost.room
    leads = [one.quote for one, reason in ranking.set_aside if reason.code == "lead_only"]
    for lead in [
        one for one in leads if one.basis == "total" and (ranking.market.convert(one.price) or room) < room
    ][:_FEW]:
        yield message(
            "read_lead.stay",
            rate=named(lead),
            price=str(lead.price),
            retailer=lead.channel,
            url=lead.evidence.url,
        )


def warnings(ranking: Ranking) -> Iterator[Message]:
    quotes = [one.quote for one in ranking.ranked]
    if (leader := ranking.leader) is None:
        return
    if "dates_differ" in leader.flags:
        yield message(
            "dates_differ",
            days=sorted({one.dates.check_in.isoformat() for one in quotes if one.dates.check_in})[:6],
        )
    if "parties_differ" in leader.flags:
        yield message("parties_differ")
    if "dates_past" in leader.flags:
        yield message("dates_past")
    if len(cities := sorted({one.city.title() for one in quotes if one.city})) > 1:
        yield message("places_differ", cities=cities[:6])
    for one in [one for one in ranking.ranked if "note_unread" in one.flags][:_FEW]:
        yield message(
            "note_unread",
            rate=named(one.quote),
            text=next(filter(None, (read.note for read in one.rate.reads))),
        )
    if leader.quote.currency_assumed:
        yield message("currency_assumed.stay", currency=leader.quote.price.currency)


def but_actually(ranking: Ranking) -> Iterator[Message]:
    """Where the extras changed the order, and what besides the total sets the top two apart."""
    if len(ranking.ranked) < 2:
        return
    first, second = ranking.ranked[:2]
    known = [one for one in ranking.ranked if one.cost.total is not None]
    lowest = min(known, key=lambda one: one.cost.room, default=first)
    if lowest.cost.room < first.cost.room:
        extras = str(ranking.market.money(lowest.cost.at_least - lowest.cost.room))
        yield message("but_actually.extras", rate=named(lowest.quote), extras=extras)
    for topic in ("room", "board", "rating"):
        one, other = (getattr(own.quote, topic) for own in (first, second))
        if one and other and one.casefold() != other.casefold():
            yield message(
                f"but_actually.{topic}",
                first=named(first.quote),
                second=named(second.quote),
                one=one,
                other=other,
            )


def risks(ranking: Ranking) -> Iterator[Message]:
    yield message("not_searched.stay")
    if leader := ranking.leader:
        if tier_of(leader.quote) in ("L4", "L5"):
            yield message("opaque_channel", rate=named(leader.quote))
        if "deposit" in leader.flags:
            yield message("deposit", amount=str(leader.quote.deposit))
        if "converted" in leader.flags:
            yield message("paid_abroad", currency=leader.quote.price.currency)
        if (
            not leader.quote.note
            and not leader.quote.fees_included
            and not any(one.kind != "parking" for one in leader.quote.charges)
            and leader.quote.evidence.origin != "saved"
        ):
            yield message("no_fees_given", hotel=leader.quote.hotel)


def lacks_direct_quote(ranking: Ranking, quotes: Sequence[Quote]) -> bool:
    hotel = ranking.leader and hotel_words(ranking.leader.quote.hotel)
    return bool(hotel) and not any(tier_of(one) == "L1" and hotel_words(one.hotel) == hotel for one in quotes)


def unread_channels(ranking: Ranking, quotes: Sequence[Quote]) -> Iterator[tuple[Channel, str | None]]:
    """Those that gave no quote, each with its search: for the place, or else for the leading hotel."""
    stay, hotel, where = ranking.stay, None, ranking.stay.place
    if leader := ranking.leader:
        stay = replace(
            stay, dates=replace(stay.dates, check_in=stay.dates.check_in or leader.quote.dates.check_in)
        )
        if not where:
            hotel = hotel_words(leader.quote.hotel)
            where = ", ".join(filter(None, [leader.quote.hotel, leader.quote.city]))
    is_ahead = stay.dates.check_in and stay.dates.check_in >= ranking.market.book.today
    own = (one for one in quotes if one.evidence.grade == "E1" and hotel in (None, hotel_words(one.hotel)))
    read = {channel_named(one.channel).key for one in own}
    for one in channels().values():
        is_of_no_use = hotel and (one.grade != "E1" or (one.tier == "L1" and one.key not in hotel))
        if one.search and one.key not in read and not is_of_no_use:
            yield one, one.search_link(where, stay) if where and is_ahead else None


def self_check(ranking: Ranking) -> Iterator[tuple[bool, Message]]:
    def check(code: str, failing: Sequence[Ranked]) -> tuple[bool, Message]:
        hotels = [*dict.fromkeys(one.quote.hotel for one in failing)][:5]
        return not failing, message(code + ".failed" * bool(failing), retailers=hotels, count=len(failing))

    def flagged(*flags: str) -> list[Ranked]:
        return [one for one in ranking.ranked if not one.flags.keys().isdisjoint(flags)]

    if leader := ranking.leader:
        yield check("two_reads", [] if leader.is_confirmed else [leader])
        yield check("tax_read", flagged("tax_unknown", "tax_assumed"))
        yield check("charges_known", flagged("parking_unknown", "fee_unknown"))
        yield check("terms_read", flagged("cancellation_unread", "deadline_unread"))
