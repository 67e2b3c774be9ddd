"""Records the prototype that the person chose."""

from typing import NamedTuple

from weighup.errors import BadInput, NeedsConfirmation
from weighup.formats.decision.workbook_file import with_texts
from weighup.formats.decision.workbook_in import brief_of_workbook, facts_of, sheets_of
from weighup.jobs.context import Context
from weighup.jobs.decide import reply
from weighup.jobs.decide.inputs import Background, background, failing_in
from weighup.jobs.decide.proposal import Proposal, propose
from weighup.jobs.decide.saving import is_approved_in_state, recorded
from weighup.jobs.decide.table import decision_of, project_of
from weighup.messages import message, say
from weighup.products.decision.briefs import Brief
from weighup.products.decision.figures import rounded
from weighup.rules.decide.field import find_prototype
from weighup.rules.decide.verdict import stand
from weighup.rules.decide.wording import language_of
from weighup.schemas.decide import ChoiceRequest, DecideRequest, DecideResult
from weighup.store.project import LOG, STATE, ProjectFolder


class Choice(NamedTuple):
    name: str
    earlier: str
    content: bytes
    brief: Brief
    proposal: Proposal
    language: str
    known: Background


def choice_of(request: ChoiceRequest, context: Context) -> Choice:
    """Checked against the workbook as it now stands, edits and all. It writes nothing."""
    known, folder = background(context), ProjectFolder(context.project)
    shown = str(context.project / request.workbook)
    with failing_in(request.language or ("ru" if language_of([request.name]) == "ru" else known.language)):
        if (content := folder.read(request.workbook)) is None:
            raise BadInput("no_table", path=shown)
        if (brief := brief_of_workbook(content, shown)) is None:
            raise BadInput("no_table.other", path=shown)
    language = request.language or brief.facts["language"]
    with failing_in(language):
        proposal = propose(brief, DecideRequest(), language)
        if any(one.code == "workbook_adrift" for one in brief.notes):
            raise BadInput("workbook_adrift.choose", file=shown)
        names = [one.name for one in proposal.prototypes]
        name = find_prototype(request.name, names)
        named, is_approved = decision_of(brief)
        earlier = named if is_approved else ""
        if earlier not in ("", name) and not request.overwrite:
            raise NeedsConfirmation("already_decided", earlier=earlier, name=name)
    return Choice(name, earlier, content, brief, proposal, language, known)


def choose(request: ChoiceRequest, context: Context) -> DecideResult:
    """Of the workbook, only the status and decision cells change."""
    name, earlier, content, brief, proposal, language, known = choice_of(request, context)
    folder, shown = ProjectFolder(context.project), str(context.project / request.workbook)
    with failing_in(language):
        proposed = reply.proposed(proposal, project_of(brief, known.project), language, context)
        standings = stand(proposal.prototypes, proposal.criteria)
        result = reply.approved(reply.scored(proposed, standings, shown), name)
        notes = [*known.notes, *proposal.notes]
        if earlier == name and is_approved_in_state(request.workbook, folder):
            return reply.with_notes(result, [message("decision_stands", name=name)], notes)
        change = ("approved" if earlier else "draft", "approved")
        # The workbook goes first: it is the one that a spreadsheet may hold open.
        contents = {request.workbook: _approved(content, shown, name)}
        contents |= recorded(result, request.workbook, change, _entry(result, earlier), context)
        folder.write(contents)
        files = [shown, *(one for one in (STATE, LOG) if one in contents)]
        outcome = message("decision_recorded", name=name, files=files)
        return reply.with_notes(result.model_copy(update={"saved": True}), [outcome], notes)


def _approved(content: bytes, file: str, name: str) -> bytes:
    if (sheets := sheets_of(content, file)) is None:
        return content
    summary, _, language = sheets
    facts, texts = facts_of(summary), {"status": say("book.approved", language), "decision": name}
    return with_texts(
        content, summary.sheet or "", {facts[fact][:2]: text for fact, text in texts.items() if fact in facts}
    )


def _entry(result: DecideResult, earlier: str) -> str:
    chosen = next(one for one in result.ranking if one.name == result.decision)
    score, count = rounded(chosen.score), len(result.ranking)
    parts = [
        message("log.chosen", name=chosen.name, score=score, rank=chosen.rank, count=count),
        message(
            "log.recommended" if result.recommended else "log.none_recommended", names=result.recommended
        ),
    ]
    if earlier not in ("", chosen.name):
        parts.append(message("log.replaces", name=earlier))
    if manager := result.project.manager:
        parts.append(message("log.manager", name=manager.removesuffix(".")))
    return " ".join(say(part, result.language) for part in parts)
