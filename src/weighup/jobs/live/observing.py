"""What a run showed of each source and gap, for the log. No line holds a price: some terms forbid it."""

from collections.abc import Iterable, Iterator, Sequence
from datetime import datetime, timedelta

from weighup.errors import WeighupError
from weighup.jobs.context import Context
from weighup.jobs.live import setup
from weighup.messages import Message, message, say
from weighup.products.buying.listings import Listing, agree
from weighup.products.evidence import gap
from weighup.products.offers import FailedRead, Offer
from weighup.products.retailers import shop_key
from weighup.products.sources import Attempt, Observation, Outcome, Source, known_sources, shop_family
from weighup.rules.offers.coverage import Gap
from weighup.rules.offers.ranking import Ranking
from weighup.schemas.sources import LogLine
from weighup.sources.verifying import Sighting
from weighup.store import runs

_ONE_RUN = timedelta(hours=4)
_BROWSED = "claude-mcps"  # the domain of what agents read with their own tools
_BY_STATUS: dict[str, Outcome] = {
    "empty": "unverifiable",
    "failed": "dead",
    "refused": "dead",
    "not-attempted": "coverage_gap",
}


def cause_of(why: Message) -> str:
    return why.key.partition(".")[2] or ("unreachable" if why.key == "source_failed" else why.key)


def observations(
    attempts: Sequence[Attempt],
    sightings: Sequence[Sighting],
    gaps: Sequence[Gap],
    domain: str,
    now: datetime,
) -> Iterator[Observation]:
    """`domain` stands for the gaps that no source was there to fill."""
    # A code that another shop took was only that shop's, and not false.
    taken = {own.code for one in sightings if one.cart for own in one.cart.coupons if own.status != "failed"}
    # A source that was asked for several things has one line, of the first that failed.
    worst_first = sorted(attempts, key=lambda one: one.status == "read")
    for attempt in {one.source.key: one for one in reversed(worst_first)}.values():
        source, why = attempt.source, attempt.why
        if why and attempt.status != "read":
            outcome = "coverage_gap" if source.gate else _BY_STATUS[attempt.status]
            yield Observation(now, source.domain, source.key, outcome, say(why), cause_of(why))
        else:
            own = [one for one in sightings if one.by == source.key]
            yield Observation(now, source.domain, source.key, *_of_reads(attempt, own, taken))
    yield from _of_gaps(gaps, [one.source for one in attempts], domain, now)


def _reported(ranking: Ranking, failed: Sequence[FailedRead], gaps: Sequence[Gap]) -> Iterator[Observation]:
    """Of what an agent browsed. A shop that weighup knows has the line under its own key."""
    now, country = ranking.market.now, ranking.intent.place.country
    shops = {
        shop_family(one.address): one
        for one in known_sources()
        if one.origin == "shipped" and one.serves(country)
    }
    seen: dict[str, tuple[Offer | FailedRead, Outcome, str]] = {
        shop_key(one.retailer): (one, "dead", one.status) for one in failed
    }
    for listing in ranking.listings:  # one that was read in the end is not dead
        if any(read.evidence.origin == "reported" for read in listing.reads):
            seen[shop_key(listing.offer.retailer)] = listing.offer, *_of_listing(listing, now)
    for name, (read, outcome, detail) in seen.items():
        domain, key = (shops[name].domain, shops[name].key) if name in shops else (_BROWSED, name)
        yield Observation(min(now, read.evidence.read_at or now), domain, key, outcome, detail, "reported")
    yield from _of_gaps(gaps, [*shops.values()], _BROWSED, now)


def log_reported(
    ranking: Ranking, failed: Sequence[FailedRead], context: Context, gaps: Sequence[Gap]
) -> tuple[list[LogLine], list[Message]]:
    """An agent calls again with all its reads, old and new. Within a few hours that is one run."""
    try:
        log = runs.read(setup.log_path(context), last=2000)[0]
    except WeighupError:
        log = []
    new = [
        one
        for one in _reported(ranking, failed, gaps)
        if not any(
            (old.source, old.outcome) == (one.source, one.outcome) and abs(old.at - one.at) <= _ONE_RUN
            for old in log
        )
    ]
    return logged(new, context)


def _of_listing(listing: Listing, now: datetime) -> tuple[Outcome, str]:
    if any(listing.disagreements(now)):
        return "price_mismatch", "Its reads disagreed."
    if refused := [one.code for one in listing.offer.coupons if one.status == "failed"]:
        return "coupon_fake", f"The cart refused {', '.join(refused)}."
    return ("verified", "") if listing.confirmation(now) else ("unverifiable", "It was not confirmed.")


def logged(seen: Iterable[Observation], context: Context) -> tuple[list[LogLine], list[Message]]:
    """The lines that could not be written, and why."""
    try:
        runs.append(setup.log_path(context), lines := [*seen])
    except WeighupError as error:
        return [LogLine(**runs.line_of(one)) for one in lines], [message("not_logged", why=error.message)]
    return [], []


def _of_gaps(
    gaps: Sequence[Gap], sources: Sequence[Source], domain: str, now: datetime
) -> Iterator[Observation]:
    for one in gaps:
        if one.retailer is None and one.channel:
            own_domain = next((each.domain for each in sources if each.channel == one.channel), domain)
            yield Observation(now, own_domain, one.channel, "coverage_gap", one.reason)


def _of_reads(attempt: Attempt, sightings: Sequence[Sighting], taken: set[str]) -> tuple[Outcome, str]:
    for one in sightings:
        if other := next((read for read in one.reads if not agree(read, one.reads[0])), None):
            return (
                "price_mismatch",
                f"Two reads were {gap(other.sticker.amount, one.reads[0].sticker.amount):.0%} apart.",
            )
    if refused := [
        own.code for one in sightings if one.cart for own in one.cart.coupons if own.code not in taken
    ]:
        return "coupon_fake", f"The cart refused {', '.join(dict.fromkeys(refused))}."
    if failure := next((one.failure for one in sightings if one.failure), None):
        return "unverifiable", say(failure)
    if fallback := next((one for one in attempt.fallbacks if one.key != "fallback.trial_profile"), None):
        return "fallback_used", say(fallback)
    if sightings and not any(one.reads[1:] for one in sightings):
        return "unverifiable", "No offer of it was ranked, so none was read again."
    return "verified", ""
