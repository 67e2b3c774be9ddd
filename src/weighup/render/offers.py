"""Offers as a report: the answer, then each section in its fixed order. A brief one gives most a line."""

from collections.abc import Callable, Iterator

from weighup.render import offers_ranking as ranking
from weighup.render.blocks import Block, Document, Line, Lines, Series, Value
from weighup.render.common import bullets, filled, money
from weighup.render.report import (
    Voice,
    as_number,
    disagreements,
    moment,
    rectangle,
    report,
    risks,
    self_check,
    sources,
    table_or_none,
)
from weighup.render.sources import missing_lines, plan_lines
from weighup.schemas.offers import OffersResult, PlanView

_IN_OWN_SECTION = ("no_history", "history_suspect", "history_rows_unread")


def offers_document(
    result: OffersResult, language: str = "en", *, brief: bool = False, narrow: bool = False
) -> Document:
    """`narrow` is for a terminal, which has no room for the ranking's every column."""
    voice = Voice(language, brief, narrow)
    answer = Lines(list(_answer(result, voice)))
    sections = {name: filled(section(result, voice)) for name, section in _SECTIONS.items()}
    return Document(
        voice("title", region=result.intent.ship_to_name),
        report(answer, sections, voice),
        _data(result, answer, sections),
        language,
    )


def _answer(result: OffersResult, voice: Voice) -> Iterator[Line]:
    leader = result.leader
    if leader is None:
        yield Line(voice("no_offer"), "strong")
    else:
        total = money(leader.landed_cost or leader.goods, leader.currency)
        key = "winner" if result.winner else "leader" if leader.landed_cost else "leader_sticker"
        yield Line(
            voice(key, retailer=leader.retailer, total=total, region=result.intent.ship_to_name), "strong"
        )
        if result.winner:
            yield Line(
                voice("confirmed", time=moment(leader.snapshot_ts), origin=voice(f"origin.{leader.origin}")),
                "good",
                "+",
            )
        if result.plan:
            yield from ranking.listed_as(leader)
            used = (one.code for one in result.coupons if one.applied and one.offer_id == leader.id)
            yield from (Line(voice("with_code", code=code), mark="→") for code in used)
    yield from (Line(step.message, mark="→") for step in result.next_steps)
    yield from (
        Line(one.message, "caution", "!") for one in result.warnings if one.code not in _IN_OWN_SECTION
    )
    yield from (Line(one.model_dump_json(), "quiet", is_whole=True) for one in result.unlogged)


def _header(result: OffersResult, voice: Voice) -> Iterator[Block]:
    header = result.header
    snapshot = moment(header.snapshot_ts) or voice("untimed")
    lines = [
        voice("header", snapshot=snapshot, reads=header.reads, offers=header.offers, currency=header.currency)
    ]
    if result.plan:
        yield Lines([*map(Line, lines), *_of_the_search(result, result.plan, voice)])
        return
    if not voice.brief:
        lines.append(
            voice(
                "depth",
                now=moment(header.as_of),
                region=result.intent.ship_to_name,
                gaps=len(result.coverage_gaps),
            )
        )
        lines.append(
            voice("fallbacks", fallbacks=[one.message for one in header.fallbacks] or [voice("none")])
        )
    yield Lines(list(map(Line, lines)))


def _of_the_search(result: OffersResult, plan: PlanView, voice: Voice) -> Iterator[Line]:
    asked = [one for one in result.searches if one.pages]
    pages, items = sum(one.pages for one in asked), sum(one.items for one in asked)
    names = [*dict.fromkeys(one.name for one in asked)] or [voice("none")]
    seen = voice("searched", pages=pages, items=items, names=names)
    if voice.brief:
        yield Line(voice("at_depth", depth=plan.depth, text=seen))
    else:
        yield from (*plan_lines(plan, voice), Line(seen))
    yield from (Line(one.message, mark="•") for one in result.header.fallbacks if one.code != "no_history")


def _intent(result: OffersResult, voice: Voice) -> Iterator[Block]:
    intent = result.intent
    conditions = voice(
        "assumed" if intent.condition_assumed else "plain",
        text=[voice.word(one) for one in intent.conditions],
    )
    stated: dict[str, list[object]] = {
        "product": [
            intent.product,
            intent.variant,
            conditions,
            intent.quantity > 1 and voice("quantity", count=intent.quantity),
        ],
        "region": [f"{intent.ship_to_name} ({intent.ship_to})"],
        "budget": [
            intent.budget and voice("budget", amount=money(intent.budget, result.header.currency)),
            intent.need_by and voice("need_by", day=intent.need_by),
        ],
        "sensitivity": [
            (not voice.brief or (intent.min_rating, intent.min_ratings_count) != (95, 500))
            and voice("cutoffs", rating=intent.min_rating, count=intent.min_ratings_count),
            intent.authorised_only and voice("authorised"),
            intent.min_warranty_months and voice("warranty", months=intent.min_warranty_months),
            intent.min_return_days and voice("returns", days=intent.min_return_days),
            intent.allow and voice("allowed", names=intent.allow),
        ],
        "accounts": [*intent.memberships, *intent.accounts],
    }
    said = {
        name: [part for part in parts if isinstance(part, str) and part] for name, parts in stated.items()
    }
    if voice.brief:
        yield Lines([Line(voice("list", items=[part for parts in said.values() for part in parts]))])
    else:
        texts = {name: voice("list", items=parts or [voice("not_given")]) for name, parts in said.items()}
        yield bullets(
            voice("labelled", label=voice(f"intent.{name}"), text=text) for name, text in texts.items()
        )


def _history(result: OffersResult, voice: Voice) -> Iterator[Block]:
    notes = [Line(one.message) for one in result.warnings if one.code in _IN_OWN_SECTION]
    if (history := result.history) is None:
        yield Lines(notes)
        return
    low_90, low_365, price = (
        money(amount, history.currency) for amount in (history.low_90, history.low_365, history.price)
    )
    verdict = voice(
        "verdict",
        price=price,
        position=history.now_vs_low,
        rule=history.rule,
        confidence=voice.word(history.confidence),
    )
    lows = voice(
        "lows_reported" if not history.points else "lows" if history.low_date else "lows_undated",
        low_90=low_90 or "–",
        low_365=low_365,
        day=history.low_date,
        count=history.reads,
        sources=history.sources,
    )
    yield Lines([Line(verdict), Line(lows), *notes])
    if history.points:
        points = [
            (one.ts[:10], float(one.price), money(one.price, history.currency)) for one in history.points
        ]
        yield Series([*points, (result.header.as_of[:10], float(history.price), price)])


def _coupons(result: OffersResult, voice: Voice) -> Iterator[Block]:
    rows = [
        [
            one.retailer,
            one.code,
            voice("yes" if one.applied else "no"),
            money(one.savings, result.header.currency),
            one.source or "",
            one.message,
        ]
        for one in result.coupons
    ]
    yield from table_or_none(voice, ("retailer", "code", "applied", "savings", "source", "notes"), rows)


def _gaps(result: OffersResult, voice: Voice) -> Iterator[Block]:
    links = [
        Line(f"{one.retailer}: {one.search_url}", is_whole=True, link=one.search_url)
        for one in result.coverage_gaps
        if one.search_url
    ]
    command = next((one.command for one in result.coverage_gaps if one.command), None)
    by_hand = (
        [Lines([Line(voice("by_hand")), *links, Line(command, "strong", is_whole=True)])] if command else []
    )
    if voice.brief:
        classes = [voice(f"channel.{one.channel}") for one in result.coverage_gaps if one.retailer is None]
        shops = [one for one in result.coverage_gaps if one.retailer]
        capped = [one for one in shops if one.reason == "not-attempted"]
        lines = [one.message for one in shops if one not in capped]
        if capped:
            names = voice("list", items=[one.retailer for one in capped])
            lines.append(voice("labelled", label=names, text=capped[0].message))
        lines += [voice("not_covered", classes=classes)] * bool(classes)
        yield from (bullets(lines or [voice("none")]), *by_hand)
        return
    rows = [
        [
            one.retailer or voice(f"channel.{one.channel}"),
            voice(f"reason.{one.reason}"),
            one.message,
            voice("yes" if one.retry else "no"),
        ]
        for one in result.coverage_gaps
    ]
    yield from table_or_none(voice, ("channel", "reason", "would_show", "retry"), rows)
    yield from by_hand
    if result.plan:
        yield Lines(missing_lines(result.plan, voice))


_SECTIONS: dict[str, Callable[[OffersResult, Voice], Iterator[Block]]] = {
    "header": _header,
    "intent": _intent,
    "ranking": ranking.ranking,
    "set_aside": ranking.set_aside,
    "history": _history,
    "coupons": _coupons,
    "risks": lambda result, voice: risks(result.risks),
    "disagreements": lambda result, voice: disagreements(result.disagreements, voice),
    "coverage_gaps": _gaps,
    "sources": lambda result, voice: sources(
        result.sources, (line for one in result.ranking for line in one.lines), voice
    ),
    "self_check": lambda result, voice: self_check(result.self_check, voice),
}
_FIGURES = (
    "goods",
    "coupon",
    "shipping",
    "duty",
    "fees",
    "tax",
    "cashback",
    "checkout_total",
    "landed_cost",
    "unit_price",
)
_FACTS = (
    "currency",
    "unit",
    "variant_key",
    "seller_name",
    "seller_tier",
    "evidence_grade",
    "stock_state",
    "snapshot_ts",
)


def _data(result: OffersResult, answer: Lines, sections: dict[str, list[Block]]) -> list[list[Value]]:
    figures: list[list[Value]] = [
        [
            one.rank,
            one.retailer,
            *(as_number(getattr(one, field)) for field in _FIGURES),
            *(getattr(one, field) for field in _FACTS),
            " ".join(one.flags),
        ]
        for one in result.ranking
    ]
    return rectangle(
        ["rank", "retailer", *_FIGURES, *_FACTS], "ranking", figures, answer, sections, result.but_actually
    )
