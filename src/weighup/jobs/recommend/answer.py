"""One of five answers: a ranked list, a table, a bundle, a question, or an escalation."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import chain, zip_longest
from typing import NamedTuple

from weighup.errors import BadInput, WeighupError
from weighup.jobs.context import Context
from weighup.jobs.recommend import escalating
from weighup.jobs.recommend.briefs import Asking, asking_of
from weighup.jobs.recommend.bundles import Part, bundle_of, is_within, total_of
from weighup.jobs.recommend.items import item_of, table_of
from weighup.jobs.recommend.losers import excluded, losers_of
from weighup.jobs.recommend.questions import unanswered
from weighup.jobs.recommend.shop import Shop, open_shop
from weighup.jobs.recommend.shortlist import Brief, allowed, shortlist
from weighup.messages import Message, message, say
from weighup.rules.recommend.constraints import either, together
from weighup.rules.recommend.needs import Need
from weighup.schemas.common import note
from weighup.schemas.recommend import Bundle, Outcome, Reason, RecommendRequest, RecommendResult, Understood
from weighup.values.text import printable, shorten


class _Choice(NamedTuple):
    outcome: Outcome
    parts: Sequence[Part]
    briefs: Sequence[Brief]  # those that were tried
    total: int
    notes: Sequence[Message] = ()


def recommend(request: RecommendRequest, context: Context) -> RecommendResult:
    if not (request.text.strip() or request.category or request.where or request.fits or request.cart):
        raise BadInput("no_request")
    if request.fits and not any(map(str.isalnum, request.fits)):
        raise BadInput("bad_model")
    with open_shop(context, request.feed) as shop:
        result = answer(request, shop)
    if not result.escalations:
        return result
    typed = [request.text, request.category, *request.where, request.fits, request.budget, *request.cart]
    try:
        with context.state() as state:
            raised = ((one.reason, one.subject, one.message) for one in result.escalations)
            state.queue.escalate(raised, printable("; ".join(filter(None, typed)))[:1000], context.seconds)
    except WeighupError as error:  # the shopper's answer is sound all the same
        warning = note(message("not_queued", why=error.message if context.may("review") else ""), "en")
        return result.model_copy(update={"warnings": [*result.warnings, warning]})
    return result


def answer(request: RecommendRequest, shop: Shop) -> RecommendResult:
    """It stores nothing."""
    asking = asking_of(request, shop)
    outcome, parts, briefs, total, notes = _chosen(asking, request.limit, shop)
    picks = [pick for _, pick in parts]
    losers = [group for brief in briefs if brief.is_clear for group in losers_of(brief, shop)]
    counts: Counter[Reason] = Counter()
    for group in losers:
        counts[group.reason] += group.variants
    raised = [*escalating.of_stock([(one.product, one.variant) for one in picks], shop)]
    raised += [one for group in losers for one in escalating.of_losers(group, bool(parts), shop)]
    summary = message(f"recommended.{outcome}{'.some' * (total > len(parts))}", count=len(parts), total=total)
    question = None
    if not parts:
        summary, question = unanswered(asking, briefs, {*counts}, shop)
        outcome = "clarify" if question else "escalated"
        raised += escalating.of_fit(briefs[0]) if summary.key == "unanswered.fit" else ()
    for group in (one for one in losers if one.reason == "restricted"):
        raised += escalating.of_restricted(group, request.text, summary.key == "unanswered.restricted", shop)
    if asking.wants_discount:
        raised.append(escalating.of_discount(picks, request.text))
    unknown = [*dict.fromkeys(shorten(one, 80) for brief in asking.briefs for one in brief.need.unknown)]
    warnings = [message("not_understood", words=unknown)] if unknown else []
    warnings += [*notes, *_remarks(asking, parts)]
    items = [item_of(*part, shop) for part in parts]
    codes = [code for one in items for code in (one.product_id, one.variant_id, one.name)]
    if asking.lacks_model and codes and shop.catalog.relations.neighbours(codes):
        warnings.append(message("fit_unchecked"))
    if unsaid := {fact.value for one in items for fact in one.evidence if fact.source == "unmentioned"}:
        warnings.append(message("not_confirmed", words=sorted(unsaid)))
    price = total_of(parts, shop) if outcome == "bundle" else None
    bundle = Bundle(total=price.plain(), currency=price.currency, currency_sign=price.sign) if price else None
    cautions = [one for one in shop.cautions() if one.code == "index_behind" or shop.context.may("review")]
    return RecommendResult(
        outcome=outcome,
        message=say(summary),
        understood=[*dict.fromkeys(one for brief in asking.briefs for one in _understood(brief))],
        not_understood=unknown,
        items=items,
        total=total,
        table=table_of(parts) if outcome == "table" else [],
        bundle=bundle,
        question=question,
        excluded=[*dict.fromkeys(one for group in losers for one in excluded(group, shop))],
        excluded_counts=counts,
        escalations=[*{(one.reason, one.subject): one for one in raised}.values()],
        warnings=[*dict.fromkeys(note(one, "en") for one in (*warnings, *asking.notes, *cautions))],
    )


def _chosen(asking: Asking, limit: int, shop: Shop) -> _Choice:
    briefs, first = asking.briefs, asking.briefs[0]
    if asking.answer == "table" and briefs[1:]:
        return _side_by_side(briefs, shop)
    if not first.is_clear:
        return _Choice("clarify", [], [first], 0)
    if asking.answer == "bundle" or (briefs[1:] and asking.answer is None):
        parts, notes = bundle_of(briefs, shop), []
        if parts and first.unstretched and (price := total_of(parts, shop)):
            notes = [] if is_within(first.unstretched, price, parts[0][1]) else [message("stretched")]
        is_too_dear = (
            not parts and first.budget and bundle_of([replace(one, budget=None) for one in briefs], shop)
        )
        if not (parts or asking.answer) and _are_of_one_sort(briefs):
            return _in_turn(briefs, limit, shop)
        if parts or asking.answer == "bundle" or is_too_dear:
            return _Choice(
                "bundle", parts, [replace(one, in_stock=True) for one in briefs], len(parts), notes
            )
    parts = [(first, pick) for pick in shortlist(first, shop, limit)]
    total = max(limit, shop.index.products(allowed(first, shop))) if len(parts) == limit else len(parts)
    others = [message("left_out.other", said=one.need.said) for one in briefs[1:]]
    return _Choice(
        "table" if asking.answer == "table" and parts[1:] else "ranked", parts, [first], total, others
    )


def _are_of_one_sort(briefs: Sequence[Brief]) -> bool:
    first, *others = (one.need.thing and one.need.thing.node for one in briefs)
    return all(one == first for one in others)


def _in_turn(briefs: Sequence[Brief], limit: int, shop: Shop) -> _Choice:
    """A front light, a rear light, the next front light. What is neither is what was left out."""
    lists = [[(one, pick) for pick in shortlist(one, shop, limit)] for one in briefs]
    found: dict[tuple[int, int], Part] = {}
    for brief, pick in filter(None, chain(*zip_longest(*lists))):
        found.setdefault((pick.number, pick.place), (brief, pick))
    wishes = either([together(one.need.hard[1:] or one.need.hard) for one in briefs])
    merged = replace(briefs[0], need=Need(briefs[0].need.thing, [replace(wishes, kind="words")]))
    said = [*dict.fromkeys(one.need.said for one in briefs)]
    notes = [message("in_turn", said=said)] if said[1:] else []
    notes += [
        message("left_out", said=one.need.said) for one, own in zip(briefs, lists, strict=True) if not own
    ]
    total = shop.index.products(allowed(merged, shop))
    return _Choice("ranked", [*found.values()][:limit], [merged], total, notes if found else [])


def _side_by_side(briefs: Sequence[Brief], shop: Shop) -> _Choice:
    """The best of each side that another has not taken."""
    parts: list[Part] = []
    notes = []
    for brief in briefs:
        taken = {(pick.number, pick.place) for _, pick in parts}
        picks = shortlist(brief, shop, len(briefs)) if brief.is_clear else []
        new = [pick for pick in picks if (pick.number, pick.place) not in taken]
        if new:
            parts.append((brief, new[0]))
        else:
            notes.append(message("left_out", said=brief.need.said))
    return _Choice("table" if parts[1:] else "ranked", parts, briefs, len(parts), notes if parts else [])


def _remarks(asking: Asking, parts: Sequence[Part]) -> Iterator[Message]:
    for typed, meant in (one for brief in asking.briefs for one in brief.need.corrections):
        yield message("corrected.request", typed=typed, meant=meant)
    priced = (pick.variant.pricing for _, pick in parts if "price" in pick.document["figures"])
    if (currencies := sorted({one.currency or "no stated one" for one in priced}))[1:]:
        yield message("mixed_currencies.recommended", currencies=currencies)
    if asking.wants_discount and parts:
        yield message("discount_request")


def _understood(brief: Brief) -> Iterator[Understood]:
    need, fits = brief.need, [one.constraint for one in brief.fittings]
    for one in (*need.hard, *need.soft, *filter(None, [brief.budget]), *fits) if not need.unsold else ():
        yield Understood(
            said=one.said,
            meaning=say(one.meaning),
            kind=one.kind,
            attribute=one.attribute,
            hard=one.is_hard,
            value=str(one.meaning.params["amount"]) if one is brief.budget else None,
        )
    if brief.in_stock:
        yield Understood(said="in stock", meaning=say("meaning.in_stock"), kind="stock")
    if leaning := need.leaning:
        meaning = say(
            "meaning.highest" if leaning.descending else "meaning.lowest",
            name=leaning.attribute.replace("_", " "),
        )
        yield Understood(
            said=leaning.said,
            meaning=meaning,
            kind="order",
            attribute=leaning.attribute,
            hard=False,
            value="higher" if leaning.descending else "lower",
        )
