"""A request for live offers becomes a plan."""

from collections.abc import Sequence

from weighup.jobs.context import Context
from weighup.jobs.live import setup
from weighup.jobs.offers_intent import read_intent
from weighup.messages import Message, message, say
from weighup.products.buying.intent import Intent
from weighup.products.sources import Source
from weighup.rules.offers.asking import Ask, read_ask
from weighup.rules.offers.triage import Plan, triage
from weighup.schemas.offers import OffersRequest, PlannedSource, PlanView
from weighup.values.places import Place
from weighup.values.text import name_key


def plan_of(request: OffersRequest, place: Place, context: Context) -> tuple[OffersRequest, Intent, Plan]:
    """Whatever is wrong with the request is found here, before any shop is troubled."""
    request, ask = _as_asked(request)
    intent, _ = read_intent(request, context, place, ())
    return request, intent, _plan(request, ask, intent, context)


def _as_asked(request: OffersRequest) -> tuple[OffersRequest, Ask | None]:
    """With what its words say, where no option says otherwise."""
    if request.query is None:
        return request, None
    ask = read_ask(request.query)
    worded = {
        name: getattr(request, name) or getattr(ask, name)
        for name in ("product", "conditions", "budget", "need_by", "min_warranty", "min_returns")
    }
    worded["min_rating"] = ask.min_rating if request.min_rating is None else request.min_rating
    worded["authorised_only"] = request.authorised_only or "authorised" in ask.said
    quantity = ask.quantity if ask.quantity and request.quantity == 1 else request.quantity
    return request.model_copy(update={**worded, "quantity": quantity}), ask


def _plan(request: OffersRequest, ask: Ask | None, intent: Intent, context: Context) -> Plan:
    known = setup.sources(context, request.shops)
    left_out = setup.named(known, context.settings.skip)
    if request.sources:
        left_out = {one.key for one in known if one.origin != "given"} - setup.named(known, request.sources)
    servers = setup.mappings(context)
    used = [
        one
        for one in known
        if one.key not in left_out and not (one.key in servers and servers[one.key].role == "web_search")
    ]
    unready = setup.unready(context, known)
    return triage(ask, intent.place.country, intent.conditions, intent.budget, request.depth, used, unready)


def advice(source: Source, accounts: Sequence[str]) -> Message:
    """How to set it up and what that costs, unless the buyer has as good already."""
    held = [one for one in accounts if any(name_key(own) in name_key(one) for own in source.covered_by)]
    if held:
        return message(
            "setup.covered", source=source.name, account=held[0], how=message(f"setup.{source.key}")
        )
    return message(f"setup.{source.key}")


def plan_view(plan: Plan, accounts: Sequence[str], language: str) -> PlanView:
    def row(source: Source, role: str, why: Message | None = None) -> PlannedSource:
        return PlannedSource.model_validate(
            {
                "key": source.key,
                "name": source.name,
                "role": role,
                "evidence_grade": source.grade,
                "channel": source.channel,
                "search_url": source.search_link(plan.product or ""),
                "message": why and say(why, language),
            }
        )

    return PlanView(
        product=plan.product,
        domains=[*plan.domains],
        channel_classes=[*plan.classes],
        depth=plan.depth.name,
        depth_reason=say(plan.why, language),
        max_sources=plan.depth.sources,
        max_rounds=plan.depth.rounds,
        max_verifiers=plan.depth.verifiers,
        sources=[
            *(
                row(one, "searched" if at < plan.depth.sources else "reserve")
                for at, one in enumerate(plan.sources)
            ),
            *(row(one, "needs_person", message(f"gated.{one.gate}", source=one.name)) for one in plan.gated),
            *(row(one, "missing", advice(one, accounts)) for one in plan.missing),
        ],
    )
