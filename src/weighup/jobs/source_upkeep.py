"""The user's word on a source, and which sources the log says need looking at again."""

from weighup.errors import BadInput
from weighup.jobs.context import Context
from weighup.jobs.live import setup
from weighup.messages import Message, message, say
from weighup.products.sources import Observation
from weighup.rules.sources.refresh import reliability, to_recheck
from weighup.schemas import sources as schema
from weighup.schemas.common import note
from weighup.store import runs
from weighup.values.places import parse_place


def correct(name: str, text: str, context: Context) -> schema.Change:
    """Of a source, or of any shop that the log has."""
    path, word = setup.log_path(context), setup.as_key(name)
    domains = {one.source: one.domain for one in runs.read(path)[0]}
    known = setup.sources(context)
    if word not in domains:
        keys = setup.named(known, [name])
        word = min(keys, key=lambda key: (key != word, key not in domains, key))
    domain = next((one.domain for one in known if one.key == word), None) or domains[word]
    if not text.strip():
        raise BadInput("correction_needed")
    runs.append(path, [Observation(context.now, domain, word, "unverifiable", "", None, text.strip()[:1000])])
    return schema.Change(code="corrected", message=say("correction_kept", context.language, name=word))


def refresh(context: Context) -> schema.RefreshResult:
    path, known, language = setup.log_path(context), setup.sources(context), context.language
    log, unread = runs.read(path)
    place = parse_place(context.settings.ship_to) if context.settings.ship_to else None
    used, near = {one.source for one in log}, {one.key for one in setup.of_the_region(known, place)}

    def counted(counts: dict[str, int]) -> list[Message]:
        return [message("refresh.count", count=count, what=what) for what, count in counts.items()]

    recheck = [
        schema.Recheck(
            domain=one.domain,
            source=one.source,
            priority=one.priority,
            events=one.events.total(),
            last_verified=one.last_verified.isoformat() if one.last_verified else None,
            overdue=one.is_overdue,
            message=say(
                "refresh.why",
                language,
                reasons=counted(one.events)
                + [message("refresh.overdue" if one.last_verified else "refresh.never")] * one.is_overdue,
            ),
        )
        for one in to_recheck(log, [one for one in known if one.key in used | near], context.now)
    ]
    notes = [
        schema.Reliability(
            source=one.family,
            runs=one.outcomes.total(),
            outcomes=one.outcomes,
            causes=one.causes,
            message=say(
                "refresh.causes" if one.causes else "refresh.why",
                language,
                reasons=counted(one.outcomes),
                causes=counted(one.causes),
            ),
        )
        for one in reliability(log, known)
    ]
    warnings = [message("log_lines_unread", count=unread, file=str(path))] * bool(unread)
    return schema.RefreshResult(
        recheck=recheck, notes=notes, warnings=[note(one, language) for one in warnings]
    )
