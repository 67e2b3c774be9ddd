"""What a run showed of each source and gap, for the log. No line holds a price: some terms forbid it."""

from collections.abc import Iterator, Sequence
from datetime import datetime

from weighup.messages import Message, say
from weighup.products.buying.listings import agree
from weighup.products.evidence import gap
from weighup.products.sources import Attempt, Observation, Outcome
from weighup.rules.offers.coverage import Gap
from weighup.sources.verifying import Sighting

_BY_STATUS: dict[str, Outcome] = {
    "empty": "unverifiable",
    "failed": "dead",
    "refused": "dead",
    "not_attempted": "coverage_gap",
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
    for one in gaps:
        if one.retailer is None and one.channel:
            own_domain = next(
                (each.source.domain for each in attempts if each.source.channel == one.channel), domain
            )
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
