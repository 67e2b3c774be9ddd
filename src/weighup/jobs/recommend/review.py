"""Lists the escalations that wait for a merchandiser, and records who resolved them."""

from weighup.errors import BadInput
from weighup.jobs.context import Context
from weighup.products.escalations import KeptEscalation
from weighup.schemas.review import ReviewItem, ReviewRequest, ReviewResult
from weighup.store.review import Queue
from weighup.values.dates import stamp_of
from weighup.values.text import printable


def review(request: ReviewRequest, context: Context) -> ReviewResult:
    resolved: list[KeptEscalation] = []
    kept: list[KeptEscalation] = []
    if request.resolve or context.has_state:
        with context.state() as state:
            resolved = _resolve(request, state.queue, context.seconds)
            kept = state.queue.listed(request.all)
    kept = [one for one in kept if request.reason in (None, one.reason)]
    return ReviewResult(
        open=sum(one.resolved_at is None for one in kept),
        total=len(kept),
        items=[*map(_item, kept[(request.page - 1) * request.limit :][: request.limit])],
        resolved=[*map(_item, resolved)],
        warnings=[],
    )


def _resolve(request: ReviewRequest, queue: Queue, now: int) -> list[KeptEscalation]:
    """All of those named, or none."""
    if not (request.resolve or request.resolve_all):
        return []
    if not (by := printable(request.by or "")):
        raise BadInput("bad_review")
    kept = {one.number: one for one in queue.listed(everything=bool(request.resolve))}
    for number in request.resolve:
        if (one := kept.get(number)) is None:
            raise BadInput("bad_review.unknown", id=number)
        if request.reason not in (None, one.reason):
            raise BadInput("bad_review.reason", id=number, own=one.reason, reason=request.reason)
        if one.resolved_at is not None:
            raise BadInput(
                "bad_review.resolved", id=number, by=one.resolved_by, day=stamp_of(one.resolved_at)[:10]
            )
    numbers = request.resolve or [one.number for one in kept.values() if request.reason in (None, one.reason)]
    return queue.resolve(numbers, by, request.note, now)


def _item(one: KeptEscalation) -> ReviewItem:
    fields = one._asdict()
    for name in ("first_at", "last_at", "resolved_at"):
        fields[name] = None if fields[name] is None else stamp_of(fields[name])
    return ReviewItem(id=str(fields.pop("number")), **fields)
