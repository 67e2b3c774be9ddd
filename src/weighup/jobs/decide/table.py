"""From descriptions to a saved draft of the table."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from hashlib import blake2s

from weighup.errors import BadInput
from weighup.jobs.context import Context
from weighup.jobs.decide import reply
from weighup.jobs.decide.drafting import draft_missing, endpoint_for
from weighup.jobs.decide.inputs import background, change_of, failing_in, gather
from weighup.jobs.decide.saving import plan_saving, save_draft
from weighup.messages import Message, message
from weighup.products.decision.briefs import Brief
from weighup.products.decision.criteria import is_standard, standard_criteria, translated
from weighup.products.decision.figures import figure
from weighup.products.decision.prototypes import Prototype, names_meant
from weighup.products.decision.vocabulary import meaning
from weighup.rules.decide import weights
from weighup.rules.decide.evidence import upheld
from weighup.rules.decide.field import finalists, read_prototypes, score_columns
from weighup.rules.decide.verdict import stand
from weighup.rules.decide.weights import Criteria
from weighup.rules.decide.wording import Change, asks_to_build, changes_in, told_scores
from weighup.schemas.decide import DecideRequest, DecideResult, Project
from weighup.values.text import printable, shorten


@dataclass(frozen=True, slots=True)
class Proposal:
    """What there is to confirm."""

    prototypes: Sequence[Prototype]
    steps: Sequence[tuple[str, Criteria]]
    unweighted: Sequence[str]
    notes: Sequence[Message]

    @property
    def criteria(self) -> Criteria:
        return self.steps[-1][1]


def decide(request: DecideRequest, context: Context) -> DecideResult:
    """Until the request is `confirmed`, only the weights come back, and nothing is scored or written."""
    known = background(context)
    brief, language = gather(request, known.language)
    with failing_in(language):
        proposal = propose(brief, request, language)
        project = project_of(brief, known.project)
        criteria, prototypes, notes = proposal.criteria, proposal.prototypes, [*known.notes, *proposal.notes]
        endpoint = endpoint_for(request.draft, brief, context)
        proposed = reply.proposed(prototypes, proposal.steps, proposal.unweighted, project, language, context)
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
    typed, names = brief.facts.get("decision", "") * brief.is_workbook, [one.name for one in brief.prototypes]
    is_approved = meaning(brief.facts.get("status", ""), "project") == "approved"
    return next(iter(names_meant(typed, names)), typed), bool(typed) and is_approved


def propose(brief: Brief, request: DecideRequest, language: str) -> Proposal:
    if asks_to_build(brief.request, has_prototypes=len(brief.prototypes) > 1):
        raise BadInput("asked_to_build")
    described = finalists(brief.prototypes, request.only)
    columns, standard = score_columns(described), standard_criteria(language)
    given = [*map(change_of, request.changes)]
    start, notes = weights.opening(brief.criteria, standard, columns)
    steps: list[tuple[str, Criteria]] = [("start", tuple(translated(one, language) for one in start))]
    # Criteria that are handed in already hold whatever the request's words asked for.
    asked, unread = changes_in("" if request.criteria else brief.request, start)
    for change in (*asked, *given):
        criteria, more = changed(steps[-1][1], change, columns)
        steps.append((change.action, tuple(translated(one, language) for one in criteria)))
        notes = [one for one in notes if one.code != "weights_assumed" or change.action != "set"] + more
    used = {one.key for one in steps[-1][1]}
    if weights.total(steps[-1][1]) < 99 and (
        bare := [one for key, one in columns.items() if key not in used]
    ):
        raise BadInput("weights_sum.missing", total=figure(weights.total(steps[-1][1])), names=bare)
    steps[-1] = (steps[-1][0], weights.checked(steps[-1][1]))
    prototypes, more = read_prototypes(described, used)
    # A workbook's scores stand as its reader sees them, even if a description has since been reworded.
    for at, prototype in enumerate([] if brief.is_workbook else prototypes):
        prototypes[at], refusals = upheld(prototype, steps[-1][1])
        more += refusals
    for prototype in [] if brief.is_workbook else prototypes:
        unread += told_scores(
            prototype.description, [one for one in steps[-1][1] if prototype.score(one).origin == "none"]
        )
    if unread:
        more.append(message("unread", texts=[shorten(printable(one), 80) for one in unread[:5]]))
    # What the person has just removed needs no remark.
    considered = {one.key for _, criteria in steps for one in criteria}
    scored = {key for one in prototypes for key, score in one.scores.items() if score.origin != "none"}
    labels = {one.key: one.name for one in brief.criteria} | {
        key: label for key, label in columns.items() if key in scored or not is_standard(label)
    }
    unweighted = [label for key, label in labels.items() if key not in considered]
    if unweighted:
        # Where nothing that counts is scored, these are more likely the whole set than an addition.
        shares = ",".join(f"{name}=N" for name in unweighted)
        kind = ".all" if len(unweighted) > 1 and not scored & used else ""
        more.append(
            message(f"criterion_unweighted{kind}", names=unweighted, first=unweighted[0], shares=shares)
        )
    return Proposal(prototypes, steps, unweighted, [*brief.notes, *notes, *more])


def changed(criteria: Criteria, change: Change, columns: Mapping[str, str]) -> tuple[Criteria, list[Message]]:
    names = [one.name for one in change.criteria]
    match change.action:
        case "add":
            return weights.add(criteria, change.criteria, change.scale)
        case "remove":
            return weights.remove(criteria, names), []
        case "prefer":
            return weights.prefer(criteria, names)
    if change.in_order:
        return weights.set_in_order(criteria, change.in_order), []
    new = weights.set_weights(criteria, change.criteria, columns)
    dropped = [one.name for one in criteria if one.key not in {kept.key for kept in new}]
    return new, [message("criteria_dropped", names=dropped)] * bool(dropped)
