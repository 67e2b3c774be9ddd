"""From descriptions to a saved draft of the table."""

from hashlib import blake2s

from weighup.jobs.context import Context
from weighup.jobs.decide import reply
from weighup.jobs.decide.drafting import draft_missing, endpoint_for
from weighup.jobs.decide.inputs import background, failing_in, gather
from weighup.jobs.decide.proposal import propose
from weighup.jobs.decide.saving import plan_saving, save_draft
from weighup.messages import message
from weighup.products.decision.briefs import Brief
from weighup.products.decision.prototypes import names_picked
from weighup.products.decision.vocabulary import meaning
from weighup.rules.decide.verdict import stand
from weighup.schemas.decide import DecideRequest, DecideResult, Project
from weighup.values.text import printable, shorten


def decide(request: DecideRequest, context: Context) -> DecideResult:
    """Until the request is `confirmed`, only the weights come back, and nothing is scored or written."""
    known = background(context)
    brief, language = gather(request, known.language)
    with failing_in(language):
        proposal = propose(brief, request, language)
        project = project_of(brief, known.project)
        criteria, prototypes, notes = proposal.criteria, proposal.prototypes, [*known.notes, *proposal.notes]
        endpoint = endpoint_for(request.draft, brief, context)
        proposed = reply.proposed(proposal, project, language, context)
        if not request.confirmed:
            return reply.with_notes(proposed, warnings=notes)
        # Settled first, so that a refusal does not come after minutes of drafting.
        is_changed = len(proposal.steps) > 1 or bool(
            request.only or request.prototypes or request.criteria or endpoint
        )
        saving = plan_saving(request, brief, is_changed or language != brief.facts.get("language"), context)
        if endpoint:
            prototypes, more = draft_missing(prototypes, criteria, endpoint, project, language, context)
            notes += more
        result = reply.scored(proposed, stand(prototypes, criteria), str(context.project / request.workbook))
        if saving is not None:
            outcome, more = save_draft(result, request.workbook, saving, context)
            return reply.with_notes(result.model_copy(update={"saved": True}), outcome, [*notes, *more])
        decision, is_approved = decision_of(brief)
        if is_approved:
            result = reply.approved(result, decision)
        elif decision:
            notes.append(message("decision_not_recorded", name=decision))
        return reply.with_notes(result, [message("read_back", path=result.path)], notes)


def weights_token(proposed: DecideResult, workbook: str) -> str:
    """By which a door knows that what is confirmed is what was shown."""
    weights = sorted((one.name, round(one.weight, 6), one.direction) for one in proposed.criteria)
    agreed = weights, sorted(one.name for one in proposed.prototypes), workbook
    return blake2s(ascii(agreed).encode(), digest_size=6).hexdigest()


def project_of(brief: Brief, known: Project) -> Project:
    """What the file itself says outranks the charter."""
    said = {fact: shorten(printable(text), 400) for fact, text in brief.facts.items()}
    return Project(
        name=said.get("project") or known.name,
        manager=said.get("manager") or known.manager,
        context=said.get("context") or known.context,
    )


def decision_of(brief: Brief) -> tuple[str, bool]:
    """The prototype that a workbook names as chosen, and whether it says that it is approved."""
    typed = brief.facts.get("decision", "") if brief.is_workbook else ""
    names = [one.name for one in brief.prototypes]
    is_approved = meaning(brief.facts.get("status", ""), "project") == "approved"
    found = names_picked(typed, names)
    return found[0] if len(found) == 1 else typed, bool(typed) and is_approved
