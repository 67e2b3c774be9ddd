"""Six questions put to a finished ranking. The answers go in the reply, whatever they are."""

from collections.abc import Sequence

from weighup.messages import Message, message
from weighup.products.buying.listings import seller_tier
from weighup.rules.offers.coverage import Gap, unread_channels
from weighup.rules.offers.ranking import Ranked, Ranking


def self_check(ranking: Ranking, gaps: Sequence[Gap], classes: Sequence[str]) -> list[tuple[bool, Message]]:
    ranked = ranking.ranked

    def check(code: str, failing: Sequence[Ranked]) -> tuple[bool, Message]:
        shops = list(dict.fromkeys(one.offer.retailer for one in failing))
        return not failing, message(
            f"{code}{'.failed' * bool(failing)}", retailers=shops[:5], count=len(failing)
        )

    def is_unsound(one: Ranked) -> bool:
        return one.offer.evidence.grade != "E1" or all(
            one.offer.sticker != read.sticker for read in one.listing.live_reads
        )

    listed = {gap.channel for gap in gaps}.issuperset(unread_channels(ranking, classes))
    return [
        check(
            "rows_complete",
            [one for one in ranked if not (one.offer.variant_key and one.offer.evidence.read_at)],
        ),
        check("two_reads", [one for one in ranked[:1] if not one.confirmed_by])
        if ranked
        else (False, message("two_reads.none")),
        (listed, message("gaps_listed" if listed else "gaps_listed.failed")),
        check(
            "first_party_read",
            [one for one in ranked if seller_tier(one.offer) == "L1" and not one.offer.seller_name],
        ),
        check("reconfirmed", [one for one in ranked if not one.confirmed_by]),
        check("no_leads_or_averages", list(filter(is_unsound, ranked))),
    ]
