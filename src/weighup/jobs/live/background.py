"""What else can be learnt of the leader: its past prices, and complaints against its seller."""

from collections.abc import Callable
from dataclasses import dataclass, field

from weighup.errors import WeighupError
from weighup.jobs.live import setup
from weighup.jobs.live.run import Run
from weighup.messages import Message, message
from weighup.products.history import PastPrice, ReportedLows
from weighup.products.offers import Offer
from weighup.products.sources import Attempt, Mention, Source
from weighup.rules.offers.complaints import complaints, query_against
from weighup.rules.offers.ranking import Ranking
from weighup.sources.net.threads import each
from weighup.sources.shops import keepa, serpapi
from weighup.sources.shops.visit import Visit, visiting


@dataclass(slots=True)
class Background:
    past: list[PastPrice] = field(default_factory=list)
    lows: list[ReportedLows] = field(default_factory=list)
    complaints: list[str] | None = None  # None if nobody looked
    attempts: list[Attempt] = field(default_factory=list)
    fallbacks: list[Message] = field(default_factory=list)


def background(run: Run, ranking: Ranking) -> Background:
    learnt = Background()
    if ranking.leader is None:
        return learnt
    leader, known = ranking.leader.offer, setup.sources(run.context, run.request.shops)
    left_out = setup.unready(run.context, known) | setup.named(known, run.context.settings.skip)
    if run.request.sources:
        left_out |= {one.key for one in known} - setup.named(known, run.request.sources)
    ready = [one for one in known if one.key not in left_out and one.serves(run.buyer.place.country)]
    servers = run.access.mappings

    def from_keepa(visit: Visit) -> int:
        alike = [one.offer for one in ranking.ranked if "match_doubtful" not in one.flags]
        past = keepa.past_prices(visit, run.buyer.product or leader.title or "", leader, alike)
        learnt.past += past
        return len(past)

    def from_server(visit: Visit) -> int:
        from weighup.sources.shops import mapped

        lows = mapped.lows(visit, leader.evidence.url or "", leader.sticker.currency)
        learnt.lows += filter(None, [lows])
        return bool(lows)

    def against(visit: Visit) -> int:
        learnt.complaints = complaints(leader, mentions := _web_search(visit, leader))
        return len(mentions) or 1  # to find nothing against a seller is an answer too

    searchers = [
        one
        for one in ready
        if one.kind == "serpapi" or (one.key in servers and servers[one.key].role == "web_search")
    ]
    asks: list[tuple[Source, Callable[[Visit], int]]] = [(one, against) for one in searchers[:1]]
    if (leader.condition or "new") == "new":  # the histories are of new things
        asks += [(one, from_keepa) for one in ready if one.kind == "keepa"]
        asks += [
            (one, from_server)
            for one in ready
            if one.key in servers and servers[one.key].history_tool and leader.evidence.url
        ]

    def ask(source: Source, work: Callable[[Visit], int]) -> int:
        with visiting(source, run.buyer, run.access) as visit:
            return work(visit)

    for (source, work), count in zip(asks, each(lambda one: ask(*one), asks), strict=True):
        if isinstance(count, WeighupError) or not count:
            why = (
                count.message if isinstance(count, WeighupError) else message("unlisted", source=source.name)
            )
            learnt.attempts.append(Attempt(source, "failed" if count else "empty", why))
            learnt.fallbacks.append(
                message("fallback.complaints" if work is against else "fallback.history", why=why)
            )
        else:
            learnt.attempts.append(Attempt(source, "read", items=count))
    return learnt


def _web_search(visit: Visit, leader: Offer) -> list[Mention]:
    if visit.source.kind == "serpapi":
        return serpapi.web_search(visit, query_against(leader))
    from weighup.sources.shops import mapped

    return mapped.web_search(visit, query_against(leader))
