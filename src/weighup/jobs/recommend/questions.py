"""When nothing can be offered: why not, and the one question that would help most."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import combinations
from typing import NamedTuple

from weighup.jobs.recommend.briefs import Asking
from weighup.jobs.recommend.bundles import bundle_of, total_of
from weighup.jobs.recommend.shop import Shop
from weighup.jobs.recommend.shortlist import Brief, allowed, shortlist
from weighup.messages import Message, message, say
from weighup.products.documents import figure_key, label, label_value, last_noun, value_at
from weighup.products.query import Node
from weighup.products.terms import stems
from weighup.rules.recommend.constraints import NOTHING, Constraint
from weighup.rules.recommend.figures import Leaning
from weighup.rules.recommend.needs import Need
from weighup.schemas.recommend import Question, Reason
from weighup.values.money import Money

_CHOICES, _MOST_TRIED = 6, 8
_AFTER_FIT = {"out_of_stock", "unknown_stock", "price_unknown", "over_budget"}


class Unanswered(NamedTuple):
    summary: Message
    question: Question | None = None


def unanswered(asking: Asking, briefs: Sequence[Brief], reasons: set[Reason], shop: Shop) -> Unanswered:
    brief = briefs[0]
    if not brief.is_clear:
        return _unclear(brief.need, asking.wants_discount, shop)
    for host in (one.host for one in brief.fittings if one.host.choices):
        return Unanswered(
            message("unanswered.model", name=host.name), _asked("which_model", host.choices[:5])
        )
    if "restricted" in reasons and reasons.isdisjoint(_AFTER_FIT):
        return Unanswered(message("unanswered.restricted"))
    if any(one.code == "rate_needed" for one in asking.notes) and "price_unknown" in reasons:
        return Unanswered(
            message("unanswered.currency"), _asked("which_currency", shop.shelf.scope.currencies())
        )
    alone = (
        [replace(one, budget=None) for one in briefs]
        if asking.answer == "bundle" or (briefs[1:] and not asking.answer)
        else briefs
    )
    lacking = next((one for one in alone if not (one.is_clear and shortlist(one, shop, 1))), None)
    if lacking is None:
        return Unanswered(message("unanswered.bundle"), _for_bundle(briefs, shop))
    if not lacking.is_clear:
        return _unclear(lacking.need, False, shop)
    question, names = best_relaxation(lacking, shop), [host.name for host in lacking.hosts]
    if (
        lacking.fittings
        and reasons.isdisjoint(_AFTER_FIT)
        and ("fit_unknown" in reasons or not (question or reasons))
    ):
        return Unanswered(message("unanswered.fit", names=names), question)
    causes = reasons - {"attribute_mismatch", "fit_unknown"}
    key = causes.pop() if causes in ({"incompatible"}, {"out_of_stock"}) else "match"
    return Unanswered(
        message(f"unanswered.{key}", names=names), question or _asked("which_thing.else", _sorts(shop))
    )


def _asked(key: str, choices: Sequence[str]) -> Question:
    return Question(code=key.partition(".")[0], message=say(key, choices=choices), choices=[*choices])


def _unclear(need: Need, wants_discount: bool, shop: Shop) -> Unanswered:
    if wants_discount and not need.unsold:
        return Unanswered(message("unanswered.discount"))
    choices = [need.thing.constraint.said] if need.thing else _sorts(shop)
    summary = message("unanswered.unsold", name=need.unsold) if need.unsold else message("unanswered.unclear")
    return Unanswered(summary, _asked("which_thing.among" if choices else "which_thing", choices))


def _sorts(shop: Shop) -> list[str]:
    """The largest categories, and of those first the ones that are a sort of thing and not a collection."""
    leaves = [label_value(term) for term, _ in shop.index.starting("labels", label("leaf"), 30, shop.offered)]
    return sorted(leaves, key=lambda one: not shop.index.frequency("noun", last_noun(stems(one))))[:_CHOICES]


def _for_bundle(briefs: Sequence[Brief], shop: Shop) -> Question:
    if budget := briefs[0].budget:
        freed = bundle_of([replace(one, budget=None) for one in briefs], shop)
        if freed and (total := total_of(freed, shop)):
            text = say("relax.bundle", price=total.in_full())
            return Question(code="relax", message=text, relax=[budget.said], opens=len(freed))
    count = shop.index.products(allowed(briefs[0], shop))
    if not count and (question := best_relaxation(briefs[0], shop)):
        return question
    return Question(code="relax", message=say("relax.alone", count=count), relax=["bundle"], opens=count)


def best_relaxation(brief: Brief, shop: Shop) -> Question | None:
    """The fewest things to give up, and of those the ones that open the most products. Never a fit."""
    for tried in _concessions(brief):
        each = [(dropped, _without(dropped, brief)) for dropped in tried]
        counts = [
            (shop.index.products(allowed(relaxed, shop)), dropped, relaxed)
            for dropped, relaxed in each
            if relaxed.is_clear
        ]
        opens, dropped, relaxed = max(counts, key=lambda one: one[0], default=(0, (), brief))
        if opens:
            return _question(dropped, opens, relaxed, shop)
    return None


def _concessions(brief: Brief) -> Iterator[list[tuple[Constraint, ...]]]:
    """Who wants a floor pump would rather pay more than take a hand pump. A "not" may be an allergy."""
    stated = [one for one in brief.need.constraints if one.is_hard and not one.said.startswith("not ")]
    options = stated[:_MOST_TRIED]
    options += filter(None, [brief.budget])
    if brief.in_stock:
        options.append(Constraint("in stock", message("meaning.in_stock"), NOTHING, kind="stock"))
    for size in filter(None, dict.fromkeys((1, 2, 3, len(options)))):
        tried = [*combinations(options, size)]
        if brief.budget:
            yield [own for own in tried if all(one.kind != "words" for one in own)]
        yield tried


def _without(dropped: Sequence[Constraint], brief: Brief) -> Brief:
    return replace(
        brief,
        need=replace(brief.need, constraints=[one for one in brief.need.constraints if one not in dropped]),
        budget=None if brief.budget in dropped else brief.budget,
        in_stock=brief.in_stock and all(one.kind != "stock" for one in dropped),
    )


def _question(dropped: Sequence[Constraint], opens: int, relaxed: Brief, shop: Shop) -> Question:
    said, one = [*dict.fromkeys(one.said for one in dropped)], dropped[0]
    is_too_dear = any(own.kind == "budget" and not own.attribute for own in dropped)
    price = _lowest_price(relaxed, shop) if is_too_dear else None
    key, choices = "relax", []
    if dropped[1:]:
        key = "relax.several.price" if price else "relax.several"
    elif price:
        key = "relax.budget"
    elif one.known == NOTHING:
        key = "relax.unstated"
    elif one.attribute and (choices := _choices(one.attribute, allowed(relaxed, shop), shop)):
        key = "relax.choices"
    name = (one.attribute or "").replace("_", " ")
    text = say(key, said=said, count=opens, name=name, choices=choices, price=price and price.in_full())
    return Question(code="relax", message=text, relax=said, opens=opens, choices=choices)


def _lowest_price(brief: Brief, shop: Shop) -> Money | None:
    need = Need(constraints=brief.need.hard, leaning=Leaning("", "price", "price", descending=False))
    picks = shortlist(replace(brief, need=need), shop, 1)
    return shop.price_of(picks[0].variant) if picks else None


def _choices(attribute: str, node: Node, shop: Shop) -> list[str]:
    """The values that could be had instead."""
    field = attribute if attribute == "brand" else f".{attribute}"
    worded = [label_value(term) for term, _ in shop.index.starting("labels", label(field), _CHOICES, node)]
    columns = shop.shelf.columns.get(attribute, ())
    figured = next((one for one in columns if one.kind in ("measure", "count", "number")), None)
    if worded or figured is None:
        return worded if all(len(one) <= 40 for one in worded) else []
    steps = shop.index.commonest(node, figure_key(attribute, figured.unit), _CHOICES + 1)
    return [figured.figure(value_at(step)) for step in sorted(steps)] if len(steps) <= _CHOICES else []
