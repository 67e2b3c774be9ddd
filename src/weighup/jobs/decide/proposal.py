"""What there is to confirm: the prototypes, and the weights after each change."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from weighup.errors import BadInput
from weighup.jobs.decide.inputs import change_of
from weighup.messages import Message, message
from weighup.products.decision.briefs import Brief
from weighup.products.decision.criteria import is_standard, standard_criteria, translated
from weighup.products.decision.figures import figure
from weighup.products.decision.prototypes import Prototype
from weighup.rules.decide import weights
from weighup.rules.decide.evidence import upheld
from weighup.rules.decide.field import finalists, read_prototypes, score_columns
from weighup.rules.decide.weights import Criteria
from weighup.rules.decide.wording import Change, asks_to_build, changes_in, told_scores
from weighup.schemas.decide import DecideRequest
from weighup.values.text import printable, shorten


@dataclass(frozen=True, slots=True)
class Proposal:
    prototypes: Sequence[Prototype]
    steps: Sequence[tuple[str, Criteria]]
    unweighted: Sequence[str]
    notes: Sequence[Message]

    @property
    def criteria(self) -> Criteria:
        return self.steps[-1][1]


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
    action, final = steps[-1]
    used = {one.key for one in final}
    if weights.total(final) < 99 and (bare := [one for key, one in columns.items() if key not in used]):
        raise BadInput("weights_sum.missing", total=figure(weights.total(final)), names=bare)
    final = weights.checked(final)
    steps[-1] = (action, final)
    prototypes, more = read_prototypes(described, used)
    # A workbook's scores stand as its reader sees them, even if a description has since been reworded.
    if not brief.is_workbook:
        for at, prototype in enumerate(prototypes):
            prototypes[at], refusals = upheld(prototype, final)
            more += refusals
            unscored = [one for one in final if prototypes[at].score(one).origin == "none"]
            unread += told_scores(prototype.description, unscored)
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
