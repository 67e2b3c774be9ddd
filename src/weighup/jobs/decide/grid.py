"""A decision as a request that holds every cell, for a door where the person edits them."""

from collections.abc import Sequence

from weighup.jobs.context import Context
from weighup.jobs.decide.inputs import background, change_of, criterion_of, failing_in, gather
from weighup.jobs.decide.proposal import changed, propose
from weighup.jobs.decide.table import decide
from weighup.messages import Message
from weighup.products.decision.criteria import Criterion, standard_criteria
from weighup.schemas.common import TableFile
from weighup.schemas.decide import (
    DecideRequest,
    DecideResult,
    GivenCriterion,
    GivenPrototype,
    GivenScore,
    WeightChange,
)
from weighup.store.project import ProjectFolder


def blank_grid(context: Context) -> DecideRequest:
    return DecideRequest(criteria=_given(standard_criteria(background(context).language)))


def grid_of(source: TableFile, context: Context) -> tuple[DecideRequest, Sequence[Message]]:
    """Each prototype has a score for each criterion, in their order. With the warnings of reading it."""
    request = DecideRequest(source=source)
    brief, language = gather(request, background(context).language)
    with failing_in(language):
        proposal = propose(brief, request, language)
    prototypes = [
        GivenPrototype(
            name=one.name,
            description=one.description,
            scores=[
                GivenScore(
                    criterion=criterion.name,
                    score=None if score.origin == "none" else float(score.value),
                    rationale=score.rationale,
                    evidence=score.evidence,
                    origin=score.origin,
                )
                for criterion, score in zip(proposal.criteria, map(one.score, proposal.criteria), strict=True)
            ],
        )
        for one in proposal.prototypes
    ]
    return DecideRequest(prototypes=prototypes, criteria=_given(proposal.criteria)), proposal.notes


def reweighed(criteria: Sequence[GivenCriterion], change: WeightChange) -> list[GivenCriterion]:
    """The others make room for one that is added, and share out one that is removed."""
    return _given(changed(tuple(map(criterion_of, criteria)), change_of(change), {})[0])


def saved_workbook(workbook: str, context: Context) -> TableFile | None:
    content = ProjectFolder(context.project).read(workbook)
    return None if content is None else TableFile(name=workbook, content=content)


def read_back(saved: TableFile, context: Context) -> DecideResult:
    """The project's own table as it stands. It writes nothing."""
    return decide(DecideRequest(source=saved, workbook=saved.name, confirmed=True, draft=False), context)


def _given(criteria: Sequence[Criterion]) -> list[GivenCriterion]:
    return [
        GivenCriterion(
            name=one.name, weight=None if one.weight is None else float(one.weight), direction=one.direction
        )
        for one in criteria
    ]
