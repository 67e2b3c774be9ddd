"""Asks the sources of a plan, all at once, and reads what they find."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from decimal import Decimal
from functools import partial
from itertools import islice

from weighup.errors import WeighupError
from weighup.messages import Message, message
from weighup.products.offers import Offer
from weighup.products.sources import GUESSED_CONTROL, Attempt, Source, Status
from weighup.rules.offers.relevance import fit_of
from weighup.rules.offers.triage import Plan, rewritten
from weighup.sources.net.threads import each
from weighup.sources.shops import clients, pages
from weighup.sources.shops.replies import is_gone
from weighup.sources.shops.visit import Access, Buyer, Found, Hit, Visit, visiting

READS = 6  # of each source, for each round of the depth
# After one of these, to ask again in other words would be rude or useless.
_REFUSALS = ("robots", "wall", "refused", "private", "platform")
_FINAL = (*_REFUSALS, "key", "limited", "profile", "no_browser", "browser", "tool", "address")


@dataclass(frozen=True, slots=True)
class Haul:
    attempt: Attempt
    found: Sequence[Found] = ()
    leads: Sequence[Offer] = ()
    unread: Sequence[tuple[str, Message]] = ()  # the addresses that it pointed to in vain, and why


@dataclass(slots=True)
class _Tally:
    queries: list[str] = field(default_factory=list)
    pages: int = 0
    seen: set[str] = field(default_factory=set)


def search_all(plan: Plan, buyer: Buyer, access: Access) -> list[Haul]:
    """A shop whose robots.txt bars the search costs no place under the cap: the next one takes it."""
    waiting, words = iter([*plan.sources]), buyer.product or ""

    def fill_a_place(_: int) -> list[Haul]:
        hauls = []
        for source in waiting:
            search = partial(_search, source, buyer, access, plan.depth.rounds)
            hauls.append(_contained(source, source.search_link(words), access, search))
            if not ((why := hauls[-1].attempt.why) and why.key == "source_failed.robots"):
                break
        return hauls

    done = each(fill_a_place, range(plan.depth.sources))
    hauls = {one.attempt.source.key: one for place in done if isinstance(place, list) for one in place}
    capped = message("unsearched", depth=plan.depth.name)
    return [
        *(
            hauls.get(one.key) or Haul(Attempt(one, "not-attempted", capped, one.search_link(words)))
            for one in plan.sources
        ),
        *(
            Haul(
                Attempt(one, "refused", message(f"gated.{one.gate}", source=one.name), one.search_link(words))
            )
            for one in plan.gated
        ),
    ]


def _contained(source: Source, link: str | None, access: Access, work: Callable[[], Haul]) -> Haul:
    """What one shop sends may trip a reader in a way that nobody foresaw. The other shops still count."""
    access.attempted(Attempt(source, "not-attempted"))
    try:
        haul = work()
    except (ValueError, LookupError, ArithmeticError, TypeError, AttributeError, RecursionError) as error:
        why = message("source_failed.fault", source=source.name, what=type(error).__name__)
        haul = Haul(Attempt(source, "failed", why, link))
    access.attempted(haul.attempt)
    return haul


def _search(source: Source, buyer: Buyer, access: Access, rounds: int) -> Haul:
    words, tally = buyer.product or "", _Tally()
    with visiting(source, buyer, access) as visit:
        hits, status, why = _searched(visit, words, rounds, tally)
        chosen = _likeliest(hits, words)[: READS * rounds]
        if sure := [one for one in hits if one not in chosen and fit_of(words, one.title) == "yes"]:
            visit.fallbacks.append(message("fallback.results", source=source.name, count=len(sure)))
        results = each(lambda hit: hit.read(visit), chosen, most=12)
    found: list[Found] = []
    leads: list[Offer] = []
    unread: list[tuple[str, Message]] = []
    for hit, result in zip(chosen, results, strict=True):
        if isinstance(result, WeighupError):
            unread.append(((hit.lead and hit.lead.evidence.url) or hit.id, result.message))
            leads += [hit.lead] if hit.lead and _kind(result.message) != "gone" else []
            continue
        own = [one for one in result if visit.wants(one.offer)]
        found += own
        # A shop's own search is no second opinion of its price, but an aggregator's is.
        if hit.lead and source.grade != "E1" and (own or not result):
            leads.append(_beside(hit.lead, own[0].offer) if own else hit.lead)
    if hits and not found:
        why = unread[0][1] if unread else message("leads_only" if leads else "unlisted", source=source.name)
        status = _status(why) if unread else "empty"
    link = source.search_link(words) or _usual_link(source, words, visit)
    figures = tuple(tally.queries), tally.pages, len(tally.seen), len(found)
    attempt = Attempt(source, status, why, link, *figures, tuple(visit.fallbacks))
    return Haul(attempt, found, leads, unread)


def read_address(source: Source, buyer: Buyer, access: Access) -> Haul:
    """What a person pointed to is kept whatever it is, and the ranking says if it is another product."""
    return _contained(source, source.address, access, lambda: _read(source, buyer, access))


def _read(source: Source, buyer: Buyer, access: Access) -> Haul:
    with visiting(source, buyer, access) as visit:
        try:
            found = pages.read(visit, source.address)
        except WeighupError as error:
            # A wrong address says nothing of the shop's health.
            status = "empty" if is_gone(error.message) else _status(error.message)
            return Haul(Attempt(source, status, error.message, source.address))
    attempt = Attempt(
        source, "read", None, source.address, (), 1, len(found), len(found), tuple(visit.fallbacks)
    )
    return Haul(attempt, found)


def _searched(
    visit: Visit, words: str, rounds: int, tally: _Tally
) -> tuple[list[Hit], Status, Message | None]:
    failure = None
    for query in dict.fromkeys((words, rewritten(words))):
        try:
            if hits := [*_fitting(visit, query, rounds, tally)]:
                return hits, "read", None
            if visit.learnt.get("is_cut_short"):
                so_far = message("unlisted.so_far", source=visit.source.name, count=len(tally.seen))
                return [], "empty", so_far
            failure = None
        except WeighupError as error:
            failure = error.message
            if _kind(failure) in _FINAL:
                return [], _status(failure), failure
    # Finding nothing means that the shop lacks it only if the same search finds something else.
    try:
        tally.queries.append(control := clients.control_words(visit))
        is_working = bool(next(clients.search(visit, control), None))
    except WeighupError as error:
        return [], _status(failure or error.message), failure or error.message
    if is_working and not failure:
        return [], "empty", message("unlisted", source=visit.source.name)
    if not failure and visit.source.kind == "page" and visit.source.control == GUESSED_CONTROL:
        return [], "empty", message("unlisted.untested", source=visit.source.name)
    return [], "failed", failure or message("source_failed.control", source=visit.source.name)


def _fitting(visit: Visit, query: str, rounds: int, tally: _Tally) -> Iterator[Hit]:
    """A page with nothing new ends it, since a shop may ignore which page was asked for."""
    tally.queries.append(query)
    seen: set[str] = set()
    try:
        for page in islice(clients.search(visit, query), rounds):
            new = {one.id: one for one in page if one.id not in seen}
            seen.update(new)
            tally.seen.update(new)
            tally.pages += 1
            yield from (one for one in new.values() if visit.may_fit(one.title, one.identity))
            if not new:
                break
    except WeighupError as error:
        if not seen:
            raise
        visit.fallbacks.append(message("fallback.paging", why=error.message))


def _likeliest(hits: Sequence[Hit], words: str) -> list[Hit]:
    """Sure ones first, and of those the cheapest, unless it is so cheap that it is some part."""
    priced = {one.id: price for one in hits if (price := one.lead.sticker.amount if one.lead else one.price)}
    prices = sorted(priced.values())
    floor = prices[len(prices) * 3 // 4] / 3 if prices else 0

    def order(hit: Hit) -> tuple[bool, bool, Decimal]:
        price = priced.get(hit.id, Decimal("Infinity"))
        return fit_of(words, hit.title, hit.identity) != "yes", price < floor, price

    return sorted(hits, key=order)


def _beside(lead: Offer, read: Offer) -> Offer:
    """Under the names of the offer that it led to, which it can then corroborate or dispute."""
    return replace(
        lead, retailer=read.retailer, title=read.title, identity=read.identity, condition=read.condition
    )


def _kind(why: Message) -> str:
    return why.key.partition(".")[2]


def _status(why: Message) -> Status:
    return "refused" if _kind(why) in _REFUSALS else "empty" if _kind(why) == "gone" else "failed"


def _usual_link(source: Source, words: str, visit: Visit) -> str | None:
    """Where a person searches a shop that has no link of its own."""
    if source.origin == "service":
        return None
    platform = visit.learnt.get("platform", source.kind)
    paths = {"woocommerce": "/?s={query}&post_type=product", "shopify": "/search?q={query}"}
    return replace(source, search=source.address + paths.get(platform, "")).search_link(words)
