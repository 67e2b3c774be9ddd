"""`decide` in three steps, so that the weights and the choice are each the person's own act."""

from dataclasses import replace
from typing import Any, Literal

from pydantic import Field

from weighup.errors import NeedsConfirmation
from weighup.jobs.context import Context
from weighup.jobs.decide.choice import choice_of, choose
from weighup.jobs.decide.table import decide, weights_token
from weighup.mcp import inputs
from weighup.mcp.tool import Call, Tool, arguments, kept, request, rows
from weighup.messages import Message, message
from weighup.products.decision.figures import figure
from weighup.schemas.common import Model
from weighup.schemas.decide import ChoiceRequest, DecideRequest, DecideResult, GivenPrototype, GivenScore
from weighup.values.text import shorten


class _Score(GivenScore):
    origin: Literal["agent", "person"] = Field("agent", description="Your own score needs a rationale.")


class _Prototype(GivenPrototype):
    scores: list[_Score] = Field(
        [], description="From 1 to 5. Leave out what the description does not support."
    )  # type: ignore[assignment]


class Proposal(DecideResult):
    weights_token: str = Field(description="For draft_decision, once the person has agreed to these weights.")


def _context(workbook: str, call: Call) -> Context:
    return replace(call.context, project=call.folders.for_decision(workbook))


def _decide(asked: Any, call: Call, is_confirmed: bool) -> DecideResult:
    source = inputs.table_of_file(call.folders.open(asked.path), asked) if asked.path else None
    own = request(DecideRequest, asked, source=source, confirmed=is_confirmed, draft=False)
    return decide(own, _context(own.workbook, call))


def _propose(asked: Any, call: Call) -> Proposal:
    result = _decide(asked, call, is_confirmed=False)
    return Proposal(**dict(result), weights_token=weights_token(result, asked.workbook))


def _agreed(asked: Any, call: Call) -> Proposal:
    if (proposal := _propose(asked, call)).weights_token != asked.weights_token:
        raise NeedsConfirmation("weights_unconfirmed")
    return proposal


def _ask_weights(asked: Any, call: Call) -> Message:
    weights = [f"{shorten(one.name, 60)} {figure(one.weight)}%" for one in _agreed(asked, call).criteria]
    return message(
        "elicit.weights",
        weights=weights,
        replacing=message("elicit.weights.replacing") if asked.overwrite else "",
    )


def _draft(asked: Any, call: Call) -> DecideResult:
    _agreed(asked, call)
    return _decide(asked, call, is_confirmed=True)


def _ask_choice(asked: Any, call: Call) -> Message:
    own = request(ChoiceRequest, asked)
    return message(
        "elicit.choice",
        name=shorten(choice_of(own, _context(own.workbook, call)).name, 80),
        replacing=message("elicit.choice.replacing") if asked.overwrite else "",
    )


def _record(asked: Any, call: Call) -> DecideResult:
    if not (call.is_attended or asked.chosen_by_person):
        raise NeedsConfirmation("choice_unconfirmed")
    own = request(ChoiceRequest, asked)
    return choose(own, _context(own.workbook, call))


def _arguments(names: str = "", **own: Any) -> type[Model]:
    return arguments(
        DecideRequest,
        f"criteria changes only language workbook {names}",
        prototypes=(list[_Prototype], Field([], description="Two to four, as the person described them.")),
        path=inputs.path("Or a file of them: a table, Markdown, or a workbook saved earlier."),
        **inputs.LAYOUT,
        criteria="In place of the five standard ones; weights in percent.",
        changes=(
            "To the standard weights, in order: {'action': 'add', 'criteria': [{'name': 'Security', "
            "'weight': 20}]}. `prefer` is for a priority with no number."
        ),
        only="The finalists, where there are more than four.",
        workbook="Within the project.",
        **own,
    )


_TABLE = kept(
    "status criteria recommended recommendation margin decision path saved outcome question not_checked "
    "warnings",
    ranking=rows("rank name score", scores=rows("criterion score origin")),
    sensitivity=kept("findings"),
)

TOOLS = [
    Tool(
        "propose_weights",
        "Propose a decision's weights",
        "Step 1 of choosing among prototypes. Returns the criteria and weights to show to the person, and "
        "scores and writes nothing. Wait for their yes.",
        _arguments(),
        Proposal,
        _propose,
        kept(
            "status language project criteria unweighted question warnings weights_token",
            prototypes=rows("name unscored"),
        ),
        permission="decide",
    ),
    Tool(
        "draft_decision",
        "Draft the decision table",
        "Step 2, only after the person has agreed to the weights. Takes the same arguments with the "
        "scores, ranks the prototypes and saves the workbook as a draft. It recommends, and does not "
        "choose.",
        _arguments(
            "overwrite",
            weights_token=(str, Field(description="From propose_weights.")),
            overwrite="Replace an edited or approved table, keeping a copy. Only if the person says so.",
        ),
        DecideResult,
        _draft,
        _TABLE,
        _ask_weights,
        permission="decide",
        is_read_only=False,
        is_idempotent=False,
        is_destructive=True,
    ),
    Tool(
        "record_choice",
        "Record the person's choice",
        "Step 3, only after the person has named their prototype. Approves the table, and logs the decision.",
        arguments(
            ChoiceRequest,
            "name workbook overwrite language",
            chosen_by_person=(bool, Field(False, description="The person named it, in their own words.")),
            overwrite="Replace an earlier decision.",
        ),
        DecideResult,
        _record,
        _TABLE,
        _ask_choice,
        permission="decide",
        is_read_only=False,
        is_destructive=True,
    ),
]
