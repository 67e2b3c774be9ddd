"""What `--explain` adds to a comparison."""

from collections.abc import Callable, Iterator

from weighup.render.blocks import Block, Heading, Line, Lines, Table
from weighup.render.common import bullets
from weighup.render.shell import shell_line
from weighup.schemas.compare import CompareResult, Confidence
from weighup.values.text import shorten

_MOST_LISTED = 5


def workings(result: CompareResult, speak: Callable[..., str]) -> Iterator[Block]:
    matrix = result.comparison_matrix
    if result.confidence:
        yield Heading(speak("sure_heading"))
        yield bullets(findings(result.confidence, speak))
        if flags := [f"--bounds {shell_line(one)}" for one in result.confidence.fixed_bounds]:
            continued = [*(f"{flag} \\" for flag in flags[:-1]), flags[-1]]
            yield Lines([Line(text, mark=" ") for text in continued])
        labels = {one.name: one.label for one in matrix.criteria}
        yield Table(
            [speak(key) for key in ("product", "wins_nearby", "wins_anywhere", "wins_on")],
            [
                [
                    one.label,
                    percent(one.nearby_weights),
                    percent(one.any_weights),
                    labels.get(one.wins_on or "", ""),
                ]
                for one in result.confidence.win_shares
            ],
            frozenset({1, 2}),
        )
        yield Lines([Line(speak("shares_note"), "quiet")])

    losers = [
        speak("lost", product=one.label, reason=one.reason.message)
        for one in matrix.products
        if one.reason and one.reason.code != "dominated"
    ]
    if reasons := losers + [one.message for one in result.set_aside]:
        yield Heading(speak("lost_heading"))
        yield bullets(reasons)

    yield Heading(speak("not_checked"))
    unscored = [
        speak("lost", product=one.label, reason=one.not_scored.message)
        for one in matrix.criteria
        if one.not_scored
    ]
    general = [one.message for one in result.not_checked if one.code != "not_scored" or len(unscored) > 12]
    yield bullets(unscored[:12] + general)

    source = matrix.metadata
    details = [
        source.format,
        source.encoding,
        source.sheet,
        source.separator and repr(source.separator),
        speak(f"layout_{source.layout}"),
    ]
    yield Heading(speak("columns_heading", file=source.file))
    yield Lines([Line(speak("source", count=source.products_read, details=list(filter(None, details))))])
    yield Table(
        [speak(key) for key in ("column", "column_meaning", "column_unread")],
        [[shorten(one.header, 40), one.message, str(one.unread or "")] for one in result.columns],
        frozenset({2}),
    )
    yield Lines([Line(speak("map_hint"), "quiet")])


def percent(share: float) -> str:
    """Never rounds to "always" or "never"."""
    return ">99%" if 0.99 < share < 1 else "<1%" if 0 < share < 0.01 else f"{share:.0%}"


def findings(confidence: Confidence, speak: Callable[..., str]) -> Iterator[str]:
    if confidence.margin is not None:
        yield speak("margin", margin=confidence.margin)
    if confidence.level != "tie" and confidence.runner_up is not None:
        changes = confidence.weight_changes
        yield speak("smallest_change", change=changes[0].message) if changes else speak("no_weight_change")
        yield from (one.message for one in confidence.price_changes)
        if not confidence.price_changes:
            yield speak("no_price_change")
    yield from (one.message for one in confidence.dominated[:_MOST_LISTED])
    if len(confidence.dominated) > _MOST_LISTED:
        yield speak("more_dominated", count=len(confidence.dominated) - _MOST_LISTED)
    elif not confidence.dominated:
        yield speak("none_dominated")
    yield from (speak("blank", finding=one.message) for one in confidence.deciding_blanks)
    if not confidence.deciding_blanks:
        yield speak("no_blank")
    yield from (one.message for one in confidence.rank_reversals)
    yield speak("cure") if confidence.rank_reversals else speak("no_reversal")
