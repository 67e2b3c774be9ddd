"""What was not read: the shops that failed, and the classes of channel that no live read covers."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import get_args

from weighup.messages import Message, message
from weighup.products.offers import FailedRead, Offer
from weighup.products.retailers import Channel, retailer_named
from weighup.products.sources import Attempt
from weighup.rules.offers.ranking import Ranking
from weighup.values.text import fold

# Private sellers are in scope only when used goods are asked for.
CHANNELS = tuple(one for one in get_args(Channel) if one != "c2c")
# The most telling first, where a class's shops failed in several ways.
REASONS = ("tool-outage", "structurally-unreachable", "session-gated-unattended", "empty", "not-attempted")
_WORTH_A_RETRY = ("tool-outage", "not-attempted")


@dataclass(frozen=True, slots=True)
class Gap:
    retailer: str | None
    channel: str | None
    reason: str
    retry: bool
    message: Message
    link: str | None = None  # for a person to open, and save what they find


def _channel(offer: Offer) -> str | None:
    named = fold(offer.channel or "").replace("_", "-").replace(" ", "-")
    known = retailer_named(offer.retailer).channel
    return next((one for one in get_args(Channel) if named and one.startswith(named)), known)


def unread_channels(ranking: Ranking, classes: Sequence[str]) -> list[str]:
    """Those of the classes in scope that no live read of this variant is known to cover."""
    unmatched = {
        one.listing.id for one in ranking.set_aside if one.reason.code in ("other_variant", "lead_only")
    }
    read = [listing.offer for listing in ranking.listings if listing.id not in unmatched]
    covered = {_channel(offer) for offer in read}
    covered |= {"cross-border" for one in ranking.ranked if "cross_border" in one.flags}
    if ranking.intent.conditions == ("new",) or any(offer.condition in ("refurb", "used") for offer in read):
        covered.add("refurb")
    return [channel for channel in classes if channel not in covered]


def coverage_gaps(
    ranking: Ranking, failed: Sequence[FailedRead], attempts: Sequence[Attempt], classes: Sequence[str]
) -> Iterator[Gap]:
    reasons = {(retailer_named(one.retailer).channel, "tool-outage") for one in failed}
    for one in sorted(failed, key=lambda one: (one.retailer, one.status, one.detail or "")):
        text = message(
            f"gap.{one.status}", retailer=one.retailer, detail=f" ({one.detail})" if one.detail else ""
        )
        yield Gap(one.retailer, retailer_named(one.retailer).channel, one.status, True, text)
    for attempt in attempts:
        if attempt.status != "read" and attempt.why:
            reason = _reason(attempt)
            reasons.add((attempt.source.channel, reason))
            retry = reason in _WORTH_A_RETRY
            yield Gap(attempt.source.name, attempt.source.channel, reason, retry, attempt.why, attempt.link)
    for channel in unread_channels(ranking, classes):
        reason = next((one for one in REASONS if (channel, one) in reasons), "not-attempted")
        yield Gap(None, channel, reason, reason in _WORTH_A_RETRY, message(f"gap.{channel}"))


def _reason(attempt: Attempt) -> str:
    if attempt.source.gate == "login":
        return "session-gated-unattended"
    by_status = {"failed": "tool-outage", "refused": "structurally-unreachable", "empty": "empty"}
    return by_status.get(attempt.status, "not-attempted")
