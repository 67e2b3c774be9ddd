"""What the merchant sees: a new policy, its test, and the review queue."""

from weighup.messages import say
from weighup.render.blocks import Block, Document, Heading, Line, Lines, Table, Tone, Value
from weighup.render.common import bullets, cautions, first_few, headers, minute, records
from weighup.schemas.policy import CaseResult, PolicyInitResult, PolicyTestResult, Selection
from weighup.schemas.review import ReviewItem, ReviewResult

_MARKS: dict[str, tuple[Tone, str]] = {
    "passed": ("good", "+"),
    "failed": ("bad", "×"),
    "skipped": ("quiet", "–"),
}


def init_document(result: PolicyInitResult) -> Document:
    def named(rule: Selection) -> list[str]:
        return first_few([*dict.fromkeys((*rule.categories, *rule.tags))], 5)

    rules = [(say("policy.restricted", name=name), named(one)) for name, one in result.restricted.items()]
    rules += [
        (f"{name} = {value}", named(one))
        for name, own in result.attributes.items()
        for value, one in own.items()
    ]
    opening = [Line(say("policy.written", file=result.file), "strong")]
    opening += [Line(say("policy.backup", file=result.backup))] if result.backup else []
    blocks: list[Block] = [Lines(opening)]
    if rules:
        blocks += [
            Heading(say("policy.proposed")),
            bullets(f"{name}: {', '.join(own)}" for name, own in rules),
        ]
    data: list[list[Value]] = [["rule", "from"]]
    data += [[name, ", ".join(own)] for name, own in rules]
    return Document(say("policy.title"), [*blocks, *cautions(result.warnings)], data)


def test_document(result: PolicyTestResult) -> Document:
    summary = say("policy.tested", passed=result.passed, failed=result.failed, skipped=result.skipped)
    blocks: list[Block] = [Lines([Line(summary, "strong")]), Lines([*map(_case, result.cases)])]
    if result.missing_attributes:
        rows = [
            [one.attribute.replace("_", " "), f"{one.requests:,}", f"{one.products:,}"]
            for one in result.missing_attributes
        ]
        blocks += [
            Heading(say("policy.missing")),
            Table(headers("attribute requests lacking"), rows, frozenset({1, 2})),
        ]
    blocks += cautions(result.warnings)
    return Document(say("policy.title"), blocks, records(CaseResult, result.cases))


def _case(one: CaseResult) -> Line:
    request = f" ('{one.request}')" if one.request not in (None, one.name) else ""
    return Line(
        f"{say(f'policy.{one.status}')}: {one.name}{request}. {one.message}".strip(), *_MARKS[one.status]
    )


def review_document(result: ReviewResult) -> Document:
    opening = [Line(say("review.open" if result.open else "review.none", count=result.open), "strong")]
    if done := result.resolved:
        opening.insert(0, Line(say("review.resolved", ids=[one.id for one in done], by=done[0].resolved_by)))
    blocks: list[Block] = [Lines(opening), *(Lines(_escalation(one)) for one in result.items)]
    shown = sum(one.resolved_at is None for one in result.items)
    footing = [say("review.more", count=result.open - shown)] if result.open > shown else []
    footing += [say("review.how")] if shown else []
    blocks += [Lines([Line(" ".join(footing), "quiet")])] if footing else []
    blocks += cautions(result.warnings)
    return Document(say("review.title"), blocks, records(ReviewItem, result.items))


def _escalation(one: ReviewItem) -> list[Line]:
    seen = say(
        "review.seen", reason=one.reason, count=one.times, time=minute(one.last_at), request=one.request
    )
    lines = [Line(f"{one.id}. {one.message}"), Line(seen, "quiet", " ")]
    if one.resolved_at:
        resolved = say("review.by", by=one.resolved_by, time=minute(one.resolved_at))
        lines.append(Line(f"{resolved} {one.note or ''}".strip(), "good", " "))
    return lines
