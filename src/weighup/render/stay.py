"""Stays as a report: the answer, the ranking, and then the sections of any report on offers."""

from collections.abc import Callable, Iterator, Sequence
from decimal import Decimal

from weighup.messages import say
from weighup.render import report as shared
from weighup.render.blocks import Block, Document, Heading, Line, Lines, Table, Value
from weighup.render.common import filled, money
from weighup.render.report import Voice, as_number
from weighup.schemas.stay import RankedRate, RateRow, StayResult
from weighup.values.text import shorten

_EXTRAS = ("tax", "parking", "resort_fee", "other_fees", "discount")
_FIGURES = ("room_cost", *_EXTRAS, "landed_cost", "at_least", "per_night", "tax_in_price")
_FACTS = (
    "currency",
    "room",
    "board",
    "check_in",
    "check_out",
    "cancellation",
    "cancel_by",
    "seller_tier",
    "evidence_grade",
    "snapshot_ts",
    "source_url",
)
_BRIEFLY = 10
_ITEMISED = 5
_PRESSING = (
    "price_unknown",
    "total_misfit",
    "may_repeat",
    "column_assumed",
    "tax_basis_assumed",
    "tax_unknown",
    "parking_unknown",
    "fee_unknown",
    "tax_assumed",
    "basis_assumed",
    "adults_assumed",
    "fee_from_elsewhere",
    "deadline_passed",
    "stale",
    "future_timestamp",
    "reads_disagree",
    "coupon_unverified",
    "summary_unchecked",
)


def stay_document(
    result: StayResult, language: str = "en", *, brief: bool = False, narrow: bool = False
) -> Document:
    """`narrow` is for a terminal, which has no room for the ranking's every column."""
    voice = Voice(language, brief, narrow)
    answer = Lines([*_answer(result, voice)])
    names = (
        _SECTIONS if result.header.ranked else ("summaries", "stay", "leads", "set_aside", "coverage_gaps")
    )
    sections = {name: filled(_SECTIONS[name](result, voice)) for name in names}
    if not result.header.ranked:
        sections["links"] = sections.pop("coverage_gaps")
    figures: list[list[Value]] = [
        [
            one.rank,
            one.hotel,
            one.channel,
            *(as_number(getattr(one, name)) for name in _FIGURES),
            *(getattr(one, name) for name in _FACTS),
            " ".join(one.flags),
        ]
        for one in result.ranking
    ]
    data = shared.rectangle(
        ["rank", "hotel", "channel", *_FIGURES, *_FACTS],
        "ranking",
        figures,
        answer,
        sections,
        result.but_actually,
    )
    return Document(voice("stay.title"), shared.report(answer, sections, voice), data, language)


def summary_document(result: StayResult, language: str) -> Document:
    """Only what there is to confirm."""
    voice = Voice(language)
    return Document("", [Heading(voice("section.summaries")), *_summaries(result, voice)], [], language)


def name_of(one: RateRow, voice: Voice) -> str:
    return say(
        "rate_name" if one.channel else "rate_name.bare", voice.language, hotel=one.hotel, channel=one.channel
    )


def terms_of(one: RateRow, voice: Voice) -> str:
    if one.cancellation == "free" and one.cancel_by:
        return voice("cancel.until", time=one.cancel_by.replace("T", " "))
    return voice(f"cancel.{one.cancellation}") if one.cancellation else ""


def _answer(result: StayResult, voice: Voice) -> Iterator[Line]:
    if result.needs_confirmation:
        yield Line(voice("stay.to_confirm"), "caution", "!")
    if leader := result.leader:
        is_open = any(
            not one.landed_cost and Decimal(one.at_least) < Decimal(leader.at_least) for one in result.ranking
        )
        if is_open:
            key = "known"
        elif result.winner:
            key = "winner"
        else:
            key = "leader" if leader.landed_cost else "at_least"
        yield Line(
            voice(f"stay.{key}", rate=name_of(leader, voice), total=money(leader.at_least, leader.currency)),
            "strong",
        )
        about = [
            leader.room,
            leader.board,
            leader.cancellation
            and voice("labelled", label=voice("column.cancel"), text=terms_of(leader, voice)),
        ]
        if any(about):
            yield Line(voice("list", items=[*filter(None, about)]))
        if result.winner:
            time, origin = shared.moment(leader.snapshot_ts), voice(f"origin.{leader.origin}")
            yield Line(voice("confirmed", time=time, origin=origin), "good", "+")
    else:
        is_search = all(one.reason == "lead_only" for one in result.set_aside) and result.intent.place
        yield Line(
            voice("stay.search", place=result.intent.place) if is_search else voice("stay.nothing"), "strong"
        )
    yield from (Line(step.message, mark="→") for step in result.next_steps)
    yield from (Line(one.message, "caution", "!") for one in result.warnings)
    if result.confirm_url and leader and "dates_past" not in leader.flags:
        yield Line(voice("stay.hand_off"), mark="→")
        yield Line(result.confirm_url, is_whole=True, link=result.confirm_url)


def _summaries(result: StayResult, voice: Voice) -> Iterator[Block]:
    for one in result.summaries if result.needs_confirmation or not voice.brief else ():
        missing = [
            name
            for name in ("tax", "due_at_hotel", "cancellation", "parking")
            if not any(own.startswith(name) for own in one.fields)
        ]
        yield Table(
            [voice("column.field"), one.file],
            [*map(list, one.fields.items()), *([name, voice("stay.not_found")] for name in missing)],
        )


def _header(result: StayResult, voice: Voice) -> Iterator[Block]:
    header = result.header
    snapshot = shared.moment(header.snapshot_ts) or voice("untimed")
    text = voice(
        "header", snapshot=snapshot, reads=header.reads, offers=header.offers, currency=header.currency
    )
    yield Lines([Line(text)])


def _intent(result: StayResult, voice: Voice) -> Iterator[Block]:
    intent = result.intent
    car = voice(
        "assumed" if intent.car_assumed else "plain",
        text=[voice("stay.car" if intent.car else "stay.no_car")],
    )
    parts = [
        intent.place,
        intent.check_in and " – ".join(filter(None, [intent.check_in, intent.check_out])),
        intent.nights and voice("stay.nights", count=intent.nights),
        voice("stay.adults", count=intent.adults)
        if intent.adults
        else not result.leader and voice("stay.usual_adults"),
        intent.rooms and voice("stay.rooms", count=intent.rooms),
        result.leader and car,
        intent.refundable_only and voice("stay.refundable_only"),
        intent.firm_dates and voice("stay.firm_dates"),
    ]
    yield Lines([Line(voice("list", items=[one for one in parts if one]))])


def _figure(one: RankedRate, kind: str, voice: Voice) -> str:
    lines = [line for line in one.lines if line.kind == kind]
    amount = sum(Decimal(line.amount or 0) for line in lines)
    if any(line.amount is None for line in lines):
        return f"{amount:,f}+?" if amount else "?"
    is_assumed = any(line.standing == "assumed" for line in lines)
    is_untaxed = one.tax_in_price is not None and not Decimal(one.tax_in_price)
    is_included = kind == "tax" and not amount and not is_untaxed
    return (voice.word("included") if is_included else f"{amount:,f}") + "*" * is_assumed


def _table(rates: Sequence[RankedRate], has_car: bool, voice: Voice) -> Table:
    def varies(name: str) -> bool:
        return len({getattr(one, name) for one in rates}) > 1

    def is_shown(kind: str) -> bool:
        return kind == "tax" or (
            has_car if kind == "parking" else any(Decimal(getattr(one, kind) or 1) for one in rates)
        )

    # At a terminal, what is the same on every row is said once, in the answer.
    told = [
        name for name in ("channel", "room", "board", "city", "check_in") if varies(name) or not voice.narrow
    ]
    columns = {"rank": [str(one.rank) for one in rates], "hotel": [shorten(one.hotel, 40) for one in rates]}
    columns |= {
        name.replace("room", "room_type"): [shorten(getattr(one, name) or "", 40) for one in rates]
        for name in told
    }
    columns["cancel"] = [terms_of(one, voice) for one in rates]
    first = len(columns)
    columns |= {
        kind: [_figure(one, kind, voice) for one in rates] for kind in ("room", *filter(is_shown, _EXTRAS))
    }
    columns["stay"] = [money(one.at_least, one.currency) + ("" if one.landed_cost else "+") for one in rates]
    figures = range(first, len(columns))
    if not voice.narrow:
        columns["evidence"] = [f"{one.seller_tier} {one.evidence_grade}" for one in rates]
        columns["snapshot"] = [shared.moment(one.snapshot_ts) for one in rates]
    return Table(
        [voice(f"column.{name}") for name in columns],
        [*zip(*columns.values(), strict=True)],
        frozenset({0, *figures}),
    ).without_empty()


def _ranking(result: StayResult, voice: Voice) -> Iterator[Block]:
    rates = result.ranking[: _BRIEFLY if voice.brief else None]
    yield (table := _table(rates, result.intent.car, voice))
    notes = shared.more(result.header.ranked - len(rates), voice)
    if any(row[at].endswith("*") for row in table.rows for at in table.numeric):
        notes.append(Line(voice("stay.starred"), "quiet"))
    notes += shared.flag_lines([(one.hotel, one.flags) for one in rates], _PRESSING, voice)
    yield Lines(notes + [Line(voice("but_actually", text=text), mark="•") for text in result.but_actually])
    for one in rates[: 1 if voice.brief else _ITEMISED]:
        costs = [line for line in one.lines if line.standing != "unknown" or not voice.brief]
        lines = shared.cost_lines(costs, one.currency, filter(None, [one.fx]), voice)
        if voice.brief:
            yield Lines([Line(voice("behind", retailer=one.hotel), "quiet"), *lines] if lines else [])
            continue
        about = [
            one.room,
            one.cancellation_text,
            f"{one.seller_tier} {one.evidence_grade}",
            shared.fetched(one.snapshot_ts, voice),
        ]
        title = f"{one.rank}. {name_of(one, voice)} ({voice('list', items=[*filter(None, about)])})"
        link = [Line(one.source_url, "quiet", is_whole=True, link=one.source_url)] if one.source_url else []
        total = voice(
            "labelled", label=voice("column.stay"), text=money(one.landed_cost, one.currency) or "?"
        )
        yield Lines([Line(title, "strong"), *link, *lines, Line(total, mark="=")])


def _price(one: RateRow, voice: Voice) -> str:
    price = money(one.sticker, one.sticker_currency)
    return voice("stay.nightly", price=price) if one.sticker_basis == "nightly" else price


def _leads(result: StayResult, voice: Voice) -> Iterator[Block]:
    leads = [one for one in result.set_aside if one.reason == "lead_only"][
        : _BRIEFLY if voice.brief else None
    ]
    if leads:
        rows = [[shorten(one.hotel, 50), one.channel or "", _price(one, voice)] for one in leads]
        yield Table(
            [voice(f"column.{name}") for name in ("hotel", "channel", "said_to_cost")], rows, frozenset({2})
        )
        rest = shared.more(result.header.set_aside["lead_only"] - len(leads), voice)
        yield Lines([Line(voice("stay.leads"), "quiet"), *rest])


def _set_aside(result: StayResult, voice: Voice) -> Iterator[Block]:
    """Briefly, those for another stay are only counted."""
    counts = {reason: count for reason, count in result.header.set_aside.items() if reason != "lead_only"}
    listed = {
        reason
        for reason, count in counts.items()
        if not (voice.brief and reason.startswith("other_") and count > 3)
    }
    shown = [one for one in result.set_aside if one.reason in listed][: _BRIEFLY if voice.brief else None]
    lines = [
        Line(
            voice("set_aside", retailer=name_of(one, voice), price=_price(one, voice), reason=one.message),
            mark="•",
        )
        for one in shown
    ]
    each = [voice(f"stay.{reason}", count=count) for reason, count in counts.items() if reason not in listed]
    rest = shared.more_set_aside(
        {reason: counts[reason] for reason in counts if reason in listed}, len(shown), voice
    )
    yield Lines([*lines, *[Line(voice("list", items=each))] * bool(each), *rest])


def _gaps(result: StayResult, voice: Voice) -> Iterator[Block]:
    failed = [Line(one.message, mark="•") for one in result.coverage_gaps if one.reason != "not-attempted"]
    unread = [one for one in result.coverage_gaps if one.reason == "not-attempted"]
    linked = [one for one in unread if one.search_url and (result.intent.place or not voice.brief)]
    rest = [one.retailer for one in unread if one not in linked]
    links = [Line(f"{one.retailer}: {one.search_url}", is_whole=True, link=one.search_url) for one in linked]
    yield Lines([*failed, *[Line(voice("stay.no_quote", names=rest))] * bool(rest), *links])


_SECTIONS: dict[str, Callable[[StayResult, Voice], Iterator[Block]]] = {
    "summaries": _summaries,
    "header": _header,
    "stay": _intent,
    "ranking": _ranking,
    "leads": _leads,
    "set_aside": _set_aside,
    "risks": lambda result, voice: shared.risks(result.risks),
    "disagreements": lambda result, voice: shared.disagreements(result.disagreements, voice),
    "coverage_gaps": _gaps,
    "sources": lambda result, voice: shared.sources(result.sources, (), voice),
    "self_check": lambda result, voice: shared.self_check(result.self_check, voice),
}
