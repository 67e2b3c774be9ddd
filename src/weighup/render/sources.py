"""Sources as blocks: their states, a plan of which to ask, and which to look at again."""

from weighup.messages import say
from weighup.render.blocks import Block, Document, Heading, Line, Lines, Table, Value
from weighup.render.report import Voice
from weighup.schemas.offers import PlanView
from weighup.schemas.sources import Change, RefreshResult, SourcesResult, SourceState


def sources_document(result: SourcesResult, language: str) -> Document:
    voice = Voice(language)

    def kept(one: SourceState) -> str:
        how = "usual" if one.kept_hours is None else "hours" if one.kept_hours else "never"
        return voice(f"kept.{how}", hours=one.kept_hours) if one.evidence_grade else ""

    rows = [
        [
            one.key,
            voice(f"state.{one.state}"),
            one.evidence_grade or "",
            kept(one),
            (one.last_tried or "")[:10],
        ]
        for one in result.sources
    ]
    headers = [voice(f"column.{name}") for name in ("source", "state", "grade", "kept", "last_tried")]
    notes = [
        Line(voice("labelled", label=one.key, text=one.message), mark="•")
        for one in result.sources
        if one.message
    ]
    notes += [Line(one.message, "caution", "!") for one in result.warnings]
    blocks: list[Block] = [Table(headers, rows).without_empty(), *([Lines(notes)] if notes else [])]
    if result.claude_servers:
        servers = [[one.name, voice(f"state.{one.state}"), one.message] for one in result.claude_servers]
        blocks += [
            Heading(voice("claude_servers")),
            Table([*headers[:2], voice("column.notes")], servers).without_empty(),
        ]
    fields = (
        "key",
        "kind",
        "state",
        "evidence_grade",
        "kept_hours",
        "last_verified",
        "last_tried",
        "message",
    )
    data: list[list[Value]] = [
        [getattr(one, name) for name in fields] for one in (*result.sources, *result.claude_servers)
    ]
    return Document(voice("section.sources"), blocks, [[*fields], *data], language)


def plan_lines(plan: PlanView, voice: Voice) -> list[Line]:
    caps = {"sources": plan.max_sources, "rounds": plan.max_rounds, "verifiers": plan.max_verifiers}
    return [
        Line(voice("plan.domains", domains=plan.domains)),
        Line(voice("plan.classes", classes=[voice(f"channel.{one}") for one in plan.channel_classes])),
        Line(voice("plan.depth", depth=plan.depth, why=plan.depth_reason, **caps)),
    ]


def missing_lines(plan: PlanView, voice: Voice) -> list[Line]:
    missing = (one for one in plan.sources if one.role == "missing")
    return [Line(voice("labelled", label=one.name, text=one.message), mark="•") for one in missing]


def plan_document(plan: PlanView, language: str) -> Document:
    voice = Voice(language)
    lines = plan_lines(plan, voice)
    for role in ("searched", "reserve", "needs_person"):
        names = [one.name for one in plan.sources if one.role == role]
        lines += [Line(voice(f"plan.{role}", names=names))] if names else []
    title, missing = voice("plan.title", product=plan.product or "–"), missing_lines(plan, voice)
    blocks: list[Block] = [Lines([Line(title, "strong"), *lines])]
    blocks += [Heading(voice("plan.missing")), Lines(missing)] if missing else []
    data: list[list[Value]] = [[one.key, one.role, one.channel, one.search_url] for one in plan.sources]
    return Document(title, blocks, [["source", "role", "channel", "search_url"], *data], language)


def refresh_document(result: RefreshResult, language: str, is_shared: bool) -> Document:
    voice = Voice(language)
    notes = [Line(voice("labelled", label=one.source, text=one.message), mark="•") for one in result.notes]
    blocks: list[Block] = [Heading(voice("reliability")), Lines(notes or [Line(voice("none"))])]
    data: list[list[Value]] = [["source", "runs", "note"]]
    data += [[one.source, one.runs, one.message] for one in result.notes]
    if not is_shared:
        rows = [
            [one.source, one.domain, str(one.priority), one.last_verified or "", one.message]
            for one in result.recheck
        ]
        headers = [
            voice(f"column.{name}") for name in ("source", "domain", "priority", "last_verified", "notes")
        ]
        table = Table(headers, rows, frozenset({2})).without_empty() if rows else Lines([Line(voice("none"))])
        warnings = [Lines([Line(one.message, "caution", "!")]) for one in result.warnings]
        blocks = [Heading(voice("recheck")), table, *blocks, *warnings]
        data = [["source", "domain", "priority", "last_verified", "note"]]
        data += [[*row] for row in rows]
    return Document(voice("section.sources"), blocks, data, language)


def change_document(change: Change, language: str) -> Document:
    return Document(
        say("report.section.sources", language),
        [Lines([Line(change.message)])],
        [["message"], [change.message]],
        language,
    )
