"""The requests and the result of `decide`."""

from typing import Annotated, Literal

from pydantic import Field

from weighup.products.decision.prototypes import Origin
from weighup.schemas.common import Model, Note, TableFile

Language = Literal["en", "ru"]
Percent = Annotated[float, Field(ge=-1e9, le=1e9)]

WORKBOOK = "03-prototyping/comparison-table.xlsx"


class GivenScore(Model):
    """An agent's score needs a rationale, and a model's needs evidence quoted from the description."""

    criterion: str
    score: float | str | None = None
    rationale: str = ""
    evidence: str = ""
    origin: Origin = "person"


class GivenPrototype(Model):
    name: str
    description: str = ""
    scores: list[GivenScore] = []


class GivenCriterion(Model):
    name: str
    weight: Percent | None = None
    direction: str = ""


class WeightChange(Model):
    """`set` and `add` need weights. `set` also takes `weights` alone, in the criteria's order."""

    action: Literal["set", "add", "remove", "prefer"]
    criteria: list[GivenCriterion] = []
    weights: list[Percent] = []
    spread: Literal["equal", "scale"] = "equal"


class DecideRequest(Model):
    """`prototypes` add to those of `source`, by name, and `criteria` replace its own."""

    source: TableFile | None = None
    request: str = ""  # in the person's own words
    prototypes: list[GivenPrototype] = []
    only: list[str] = []
    criteria: list[GivenCriterion] = []
    changes: list[WeightChange] = []
    confirmed: bool = False
    draft: bool | None = None  # by default, whenever a model is set up and the source is no decision table
    workbook: str = WORKBOOK  # within the project
    overwrite: bool = False
    language: Language | None = None


class ChoiceRequest(Model):
    name: str
    workbook: str = WORKBOOK
    overwrite: bool = False
    language: Language | None = None


class Project(Model):
    name: str | None = None
    manager: str | None = None
    context: str | None = None


class WeightedCriterion(Model):
    name: str
    weight: float  # in percent
    direction: str


class WeightStep(Model):
    """The weights after one change. The first step is what the changes began from."""

    action: Literal["start", "set", "add", "remove", "prefer"]
    weights: dict[str, float]


class Candidate(Model):
    name: str
    description: str
    unscored: list[str]  # the criteria on which nobody has scored it


class ScoreCell(Model):
    criterion: str
    score: float
    weighted: float
    origin: Origin
    rationale: str
    evidence: str
    notes: str


class Ranked(Model):
    rank: int
    name: str
    description: str
    score: float
    reason: Note | None  # why it is not first
    scores: list[ScoreCell]


class WeightFlip(Model):
    criterion: str
    weight: float
    threshold: float
    new_winner: str


class ScoreMove(Model):
    prototype: str
    criterion: str
    score: float
    new_score: float


class ScoreFlip(Model):
    moves: list[ScoreMove]
    new_winner: str
    only_ties: bool


class Sensitivity(Model):
    """Each change is null if there is none of its kind, as when the lead is shared."""

    weight_change: WeightFlip | None
    score_change: ScoreFlip | None
    insufficient_data_change: ScoreFlip | None
    insufficient_data_could_flip: bool
    findings: list[Note]


class DecideResult(Model):
    status: Literal["needs_confirmation", "draft", "approved"]
    language: Language
    date: str
    project: Project
    prototypes: list[Candidate]
    criteria: list[WeightedCriterion]
    steps: list[WeightStep] = []
    unweighted: list[str] = []  # what has scores but is no criterion
    ranking: list[Ranked] = []
    recommended: list[str] = []
    recommendation: str | None = None
    margin: float | None = None
    sensitivity: Sensitivity | None = None
    decision: str | None = None
    path: str | None = None
    saved: bool = False
    outcome: list[Note] = []  # what became of the files
    question: str | None = None
    not_checked: list[Note] = []
    warnings: list[Note] = []
