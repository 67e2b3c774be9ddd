"""What a live run adds to the reply of `offers`."""

from collections.abc import Iterator, Sequence
from functools import partial

from weighup.jobs.live.background import Background
from weighup.jobs.live.observing import logged, observations
from weighup.jobs.live.planning import plan_view
from weighup.jobs.live.run import Run
from weighup.jobs.offers_reply import Extras
from weighup.messages import Message, message, say
from weighup.render.shell import shell_line
from weighup.rules.offers.coverage import Gap
from weighup.rules.offers.ranking import Ranking
from weighup.schemas.offers import SearchRow
from weighup.schemas.sources import LogLine

_OF_VARIANTS = ("other_color", "other_capacity", "other_size", "other_pack", "other_option")


def extras(run: Run, learnt: Background, ranking: Ranking) -> Extras:
    language = run.context.language
    return Extras(
        past=learnt.past,
        lows=learnt.lows,
        complaints=learnt.complaints,
        attempts=run.attempts,
        classes=run.plan.classes,
        plan=plan_view(run.plan, ranking.intent.accounts, language),
        searches=_searches(run, learnt, language),
        fallbacks=_fallbacks(run, learnt),
        warnings=[*_warnings(run, ranking)],
        command=_command(run, run.request.ship_to or ranking.intent.place.code),
        reworded=partial(_reworded, run=run),
        log=partial(_logged, run, learnt),
    )


def _searches(run: Run, learnt: Background, language: str) -> list[SearchRow]:
    return [
        SearchRow(
            source=one.source.key,
            name=one.source.name,
            status=one.status,
            queries=[*one.queries],
            pages=one.pages,
            items=one.items,
            offers=one.offers,
            message=say(one.why, language) if one.why else None,
        )
        for one in (*run.attempts, *learnt.attempts)
        if one.status != "not-attempted" and not one.source.gate
    ]


def _fallbacks(run: Run, learnt: Background) -> list[Message]:
    used = [*(own for one in run.attempts for own in one.fallbacks), *learnt.fallbacks]
    if run.plan.missing:
        used.append(message("fallback.missing", names=[one.name for one in run.plan.missing]))
    return [*{say(one): one for one in used}.values()]


def _warnings(run: Run, ranking: Ranking) -> Iterator[Message]:
    others = [
        one.listing.offer for one in ranking.set_aside if one.listing.offer.evidence.url in run.searched_for
    ]
    why = next((one.mismatch for one in others if one.mismatch and one.mismatch.key in _OF_VARIANTS), None)
    if why and ranking.leader:
        yield message("variant_assumed.searched", why=why)
    yield from {say(one): one for one in run.warnings(ranking)}.values()
    yield from (message("passed_over", text=text) for text in run.plan.passed_over)
    if run.plan.product and run.buyer.place.country == "CN":
        yield message("gated_in_china")


def _command(run: Run, ship_to: str) -> str:
    """The same request, with a saved page beside it."""
    request = run.request
    words = ["weighup", "offers", *filter(None, [request.query]), "PAGE.html"]
    if request.product and request.product != run.plan.product:
        words += ["--product", request.product]
    if request.conditions:
        words += ["--condition", ",".join(request.conditions)]
    return shell_line(*words, "--ship-to", ship_to)


def _reworded(step: Message, run: Run) -> Message:
    """Where weighup could find out itself, or has tried to, it says so."""
    url = str(step.params.get("url"))
    if step.code in ("give_shipping", "test_coupon") and run.has_cart(url) and not run.request.cart_test:
        return Message(f"{step.code}.cart", step.params)
    if step.key == "reread.disagree" and any(one.url == url and one.reads[2:] for one in run.sightings):
        return Message("reread.unsettled", step.params)
    return Message("find_offers.searched", {}) if step.code == "find_offers" else step


def _logged(run: Run, learnt: Background, gaps: Sequence[Gap]) -> tuple[list[LogLine], list[Message]]:
    attempts = [*run.attempts, *learnt.attempts]
    return logged(
        observations(attempts, run.sightings, gaps, run.plan.domains[0], run.access.clock()), run.context
    )
