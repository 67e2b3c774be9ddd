"""Puts a decision table into the result's shape and language."""

from collections.abc import Iterator, Sequence
from decimal import Decimal
from typing import Any, cast

from weighup.jobs.context import Context
from weighup.jobs.decide.proposal import Proposal
from weighup.messages import Message, message, say
from weighup.products.decision.criteria import Criterion
from weighup.products.decision.figures import figure, rounded
from weighup.products.decision.prototypes import Prototype
from weighup.rules.decide import verdict
from weighup.rules.decide.verdict import Rescoring, Reweighting, Standings
from weighup.schemas import decide as schema
from weighup.schemas.common import note
from weighup.schemas.decide import DecideResult


def proposed(proposal: Proposal, project: schema.Project, language: str, context: Context) -> DecideResult:
    criteria = proposal.criteria
    return DecideResult(
        status="needs_confirmation",
        language=cast(schema.Language, language),
        date=context.now.astimezone().date().isoformat(),
        project=project,
        prototypes=[_candidate(one, criteria) for one in proposal.prototypes],
        criteria=[
            schema.WeightedCriterion(
                name=one.name,
                weight=float(one.points),
                direction=one.direction or say("decide.any_direction", language),
            )
            for one in criteria
        ],
        steps=[
            schema.WeightStep(
                action=cast(Any, action), weights={one.name: float(one.points) for one in after}
            )
            for action, after in proposal.steps
        ],
        unweighted=list(proposal.unweighted),
        question=say("decide.confirm", language),
    )


def _candidate(prototype: Prototype, criteria: Sequence[Criterion]) -> schema.Candidate:
    unscored = [one.name for one in criteria if prototype.score(one).origin == "none"]
    return schema.Candidate(name=prototype.name, description=prototype.description, unscored=unscored)


def scored(result: DecideResult, standings: Standings, path: str) -> DecideResult:
    language, leaders = result.language, standings.leaders
    by_name = {place.prototype.name: place.prototype for place in standings.places}
    changes = {
        "status": "draft",
        "prototypes": [_candidate(by_name[one.name], standings.criteria) for one in result.prototypes],
        "ranking": [_ranked(standings, row, language) for row in range(len(standings.places))],
        "recommended": [place.prototype.name for place in leaders],
        "recommendation": " ".join(say(one, language) for one in _recommendation(standings)),
        "margin": float(_gap(standings, 1)) if leaders else None,
        "sensitivity": _sensitivity(standings, language) if leaders else None,
        "path": path.replace("\\", "/"),
        "question": say("decide.question", language),
        "not_checked": [note(one, language) for one in _not_checked(standings)],
        "warnings": [note(one, language) for one in _cautions(standings)],
    }
    return result.model_copy(update=changes)


def approved(result: DecideResult, name: str) -> DecideResult:
    return result.model_copy(update={"status": "approved", "decision": name, "question": None})


def with_notes(
    result: DecideResult, outcome: Sequence[Message] = (), warnings: Sequence[Message] = ()
) -> DecideResult:
    said, warned = ([note(one, result.language) for one in group] for group in (outcome, warnings))
    return result.model_copy(update={"outcome": said, "warnings": [*result.warnings, *warned]})


def _gap(standings: Standings, row: int) -> Decimal:
    """Behind the leader. A gap too small for two places gets more, since 0.00 would read as a tie."""
    gap = 0 if standings.places[row].rank == 1 else standings.places[0].total - standings.places[row].total
    return rounded(gap) or rounded(gap, 4) or rounded(gap, 7) or rounded(0)


def _ranked(standings: Standings, row: int, language: str) -> schema.Ranked:
    place, first = standings.places[row], standings.places[0].prototype.name
    weakest = verdict.widest_gap(standings, 0, row) if place.rank > 1 else None
    reason = weakest and message("lower_score", gap=_gap(standings, row), name=first, criterion=weakest.name)
    return schema.Ranked(
        rank=place.rank,
        name=place.prototype.name,
        description=place.prototype.description,
        score=float(rounded(place.total)),
        reason=note(reason, language) if reason else None,
        scores=[
            schema.ScoreCell(
                criterion=one.name,
                score=float(score.value),
                weighted=float(rounded(one.points * score.value / 100)),
                origin=score.origin,
                rationale=score.rationale,
                evidence=score.evidence,
                notes=score.notes,
            )
            for one in standings.criteria
            for score in [place.prototype.score(one)]
        ],
    )


def _recommendation(standings: Standings) -> Iterator[Message]:
    leaders, (first, second, *_) = standings.leaders, standings.places
    score, name, rival = rounded(first.total), first.prototype.name, second.prototype.name
    gain, loss = verdict.widest_gap(standings, 0, 1), verdict.widest_gap(standings, 1, 0)
    if not leaders:
        yield message("advice.nothing_scored")
    elif len(leaders) > 1:
        yield message("advice.tie", names=[place.prototype.name for place in leaders], score=score)
        if gain and loss and len(leaders) == 2:
            yield message("advice.tie.trade", name=name, gain=gain.name, rival=rival, loss=loss.name)
    elif not standings.is_scored(first.prototype):
        yield message("advice.by_default", name=name)
    else:
        yield message("advice.win", name=name, score=score, margin=_gap(standings, 1), rival=rival)
        yield message(
            "advice.trade" if loss else "advice.sweep",
            gain=gain and gain.name,
            loss=loss and loss.name,
            rival=rival,
        )


def _sensitivity(standings: Standings, language: str) -> schema.Sensitivity:
    weight = score = blank = None
    if len(standings.leaders) > 1:
        could_flip = any(
            standings.places[row].rank == 1 and standings.criteria[at].points for row, at in standings.blanks
        )
        findings = [message("margin.tie"), *[message("insufficient_data.breaks_tie")] * could_flip]
    else:
        weight, score = verdict.smallest_reweighting(standings), verdict.smallest_rescoring(standings)
        blank = verdict.deciding_blanks(standings)
        could_flip = blank is not None and not blank.only_ties
        findings = list(_findings(standings, weight, score, blank))
    return schema.Sensitivity(
        weight_change=_weight_flip(weight) if weight else None,
        score_change=_score_flip(score) if score else None,
        insufficient_data_change=_score_flip(blank) if blank else None,
        insufficient_data_could_flip=could_flip,
        findings=[note(one, language) for one in findings],
    )


def _weight_flip(change: Reweighting) -> schema.WeightFlip:
    name, now = change.criterion.name, float(change.criterion.points)
    return schema.WeightFlip(
        criterion=name, weight=now, threshold=float(change.weight), new_winner=change.winner
    )


def _score_flip(change: Rescoring) -> schema.ScoreFlip:
    moves = [
        schema.ScoreMove(
            prototype=one.prototype, criterion=one.criterion, score=float(one.old), new_score=float(one.new)
        )
        for one in change.moves
    ]
    return schema.ScoreFlip(moves=moves, new_winner=change.winner, only_ties=change.only_ties)


def _findings(
    standings: Standings, weight: Reweighting | None, score: Rescoring | None, blank: Rescoring | None
) -> Iterator[Message]:
    def moves(change: Rescoring, key: str) -> list[Message]:
        return [
            message(
                key, name=one.prototype, criterion=one.criterion, old=figure(one.old), new=figure(one.new)
            )
            for one in change.moves
        ]

    first, second, *_ = (place.prototype.name for place in standings.places)
    yield message("margin", name=first, rival=second, margin=_gap(standings, 1))
    if weight:
        key = "weight_flip.above" if weight.weight > weight.criterion.points else "weight_flip.below"
        yield message(
            key,
            criterion=weight.criterion.name,
            now=figure(weight.criterion.points),
            weight=figure(weight.weight),
            name=weight.winner,
        )
    elif all(one.points < 100 for one in standings.criteria) or len(standings.criteria) == 1:
        yield message("weight_flip.none")
    if score:
        yield message("score_flip", moves=moves(score, "decide.move"), name=score.winner)
    if blank:
        key = "insufficient_data.ties" if blank.only_ties else "insufficient_data.flips"
        yield message(key, moves=moves(blank, "decide.guess"), name=blank.winner)
    elif standings.blanks:
        yield message("insufficient_data.cannot", count=len(standings.blanks))


def _cautions(standings: Standings) -> Iterator[Message]:
    if not standings.leaders:
        yield message("nothing_scored")
    elif len(standings.leaders) > 1:
        yield message("tie.prototypes", names=[place.prototype.name for place in standings.leaders])


def _not_checked(standings: Standings) -> Iterator[Message]:
    origins = [place.prototype.score(one).origin for place in standings.places for one in standings.criteria]
    for origin, key in (("none", "insufficient_data"), ("model", "model_drafted"), ("agent", "agent_scored")):
        if origin in origins:
            yield message(key, count=origins.count(origin), total=len(origins))
