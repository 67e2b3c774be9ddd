"""Tries the policy on the catalog, and finds the gaps that cost the most answers. It stores nothing."""

from collections import Counter
from collections.abc import Iterator, Sequence

from weighup.errors import BadInput
from weighup.jobs.context import Context
from weighup.jobs.recommend.answer import answer
from weighup.jobs.recommend.items import conditions_of
from weighup.jobs.recommend.shop import Shop, open_shop
from weighup.jobs.recommend.standard_cases import STANDARD
from weighup.messages import Message, message, say
from weighup.products.documents import label, label_value, last_noun
from weighup.products.query import Among, Every
from weighup.products.terms import stems
from weighup.rules.recommend.constraints import FOR_SALE
from weighup.schemas.common import note
from weighup.schemas.policy import Case, CaseResult, MissingAttribute, PolicyTestResult
from weighup.schemas.recommend import RecommendRequest, RecommendResult

_ATTRIBUTES, _REPORTED = 200, 10


def try_policy(context: Context) -> PolicyTestResult:
    lost: Counter[str] = Counter()
    if context.has_state:
        with context.state() as state:
            lost.update(
                {one.subject: one.times for one in state.queue.listed() if one.reason == "missing_attribute"}
            )

    def ask(request: RecommendRequest, shop: Shop) -> RecommendResult:
        reply = answer(request, shop)
        lost.update(one.subject for one in reply.escalations if one.reason == "missing_attribute")
        return reply

    with open_shop(context) as shop:
        cases = [_result(say("case.name.rules"), None, [*_faults_of_rules(shop)])]
        for key, judge in STANDARD.items():
            request, faults = judge(shop, ask)
            name = say(f"case.name.{key}")
            if request is None:
                why = say(f"case.skipped.{key}")
                cases.append(CaseResult(name=name, request=None, status="skipped", message=why))
            else:
                cases.append(_result(name, request, faults))
        for case in shop.policy.cases:
            reply = ask(RecommendRequest(text=case.request, limit=50), shop)
            cases.append(_result(case.name or case.request, case.request, [*_faults(case, reply, shop)]))
        warnings = [*(one for one in shop.cautions() if one.code != "policy_unmatched"), *_remarks(shop)]
        missing = _missing(lost, shop)
    counts = Counter(one.status for one in cases)
    return PolicyTestResult(
        passed=counts["passed"],
        failed=counts["failed"],
        skipped=counts["skipped"],
        cases=cases,
        missing_attributes=missing,
        warnings=[note(one, "en") for one in warnings],
    )


def _result(name: str, request: str | None, faults: Sequence[Message]) -> CaseResult:
    text = " ".join(map(say, faults[:3]))
    return CaseResult(name=name, request=request, status="failed" if faults else "passed", message=text)


def _faults_of_rules(shop: Shop) -> Iterator[Message]:
    yield from (one for one in shop.cautions() if one.code == "policy_unmatched")
    for promotion in shop.policy.promotions:
        try:
            conditions_of(promotion, shop)
        except BadInput as error:
            yield message("case.promotion", name=promotion.name, why=error.message)


def _remarks(shop: Shop) -> Iterator[Message]:
    rules = [(f"promotions: {one.name}", one) for one in shop.policy.promotions]
    mapped = [
        (f"attributes: {value}", one)
        for values in shop.policy.attributes.values()
        for value, one in values.items()
    ]
    for name, rule in (*rules, *mapped):
        yield from shop.unmatched(name, rule)
    if stale := [name for name, (oldest, _) in shop.stock.times.items() if shop.stock.is_stale(oldest)]:
        yield message("stale_stock", names=stale)


def _faults(case: Case, reply: RecommendResult, shop: Shop) -> Iterator[Message]:
    each = [
        {code for own in (one.product_id, one.variant_id) for code in (own, f"{one.feed}:{own}")}
        for one in reply.items
    ]
    listed = set[str]().union(*each)
    if case.outcome not in (None, reply.outcome):
        yield message("case.outcome", outcome=reply.outcome, expected=case.outcome, why=reply.message)
    elif not (reply.items or case.outcome or case.first or case.includes or case.excludes or case.escalates):
        yield message("case.nothing")
    if case.first and not (each and case.first in each[0]):
        yield message("case.first", id=case.first, other=reply.items[0].variant_id if each else "nothing")
    yield from (message("case.absent", id=code) for code in case.includes if code not in listed)
    yield from (message("case.listed", id=code) for code in case.excludes if code in listed)
    # A misspelt id would be absent from every answer, and pass for ever.
    locate = shop.catalog.products.locate
    yield from (
        message("case.unknown", id=code)
        for code in case.excludes
        if not (locate(code) or locate(code.partition(":")[2]))
    )
    raised = {one.reason for one in reply.escalations}
    yield from (message("case.not_escalated", reason=one) for one in case.escalates if one not in raised)


def _missing(lost: Counter[str], shop: Shop) -> list[MissingAttribute]:
    """A product lacks an attribute if most of its category, or of its feed where there are none, has it."""
    index, gaps = shop.index, Counter[str]()
    prefix = label("leaf" if shop.shelf.glossary.texts.get("leaf") else "feed")
    sizes = dict(index.starting("labels", prefix, within=FOR_SALE))
    # A collection such as "New in" mixes things that have nothing in common.
    sorts = {group for group in sizes if index.frequency("noun", last_noun(stems(label_value(group))))}
    for name in [*shop.shelf.columns][:_ATTRIBUTES]:
        known = shop.shelf.stating(name)
        stating = index.starting("labels", prefix, within=Every([FOR_SALE, known]))
        usual = [
            group
            for group, variants in stating
            if group in (sorts or sizes) and variants > 2 and 2 * variants >= sizes[group]
        ]
        gaps[name] = index.products(Every([FOR_SALE, Among("labels", usual)], without=[known]))
    ranked = sorted({*lost, *+gaps}, key=lambda name: (-lost[name], -gaps[name], name))
    return [
        MissingAttribute(attribute=name, requests=lost[name], products=gaps[name])
        for name in ranked[:_REPORTED]
    ]
