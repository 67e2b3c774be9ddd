"""The decide page's grid, to and from a request. Prototypes are its columns, and criteria its rows."""

import json
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

from weighup.errors import BadInput
from weighup.products.decision.prototypes import FEWEST, MOST
from weighup.schemas.decide import DecideRequest, GivenCriterion
from weighup.web.pages.forms import Form
from weighup.web.pages.work import Work

_OF_A_CELL = ("score", "why", "from")
_PARTS = (
    "name:",
    "about:",
    "criterion:",
    "weight:",
    "direction:",
    "directed:",
    *(f"{one}:" for one in _OF_A_CELL),
)


def size_of(form: Form) -> tuple[int, int]:
    """How many criteria, and how many prototypes."""
    return form.count("criterion:"), min(max(form.count("name:"), FEWEST), MOST)


def digest_of(form: Form) -> str:
    return form.digest("name:", "about:", "criterion:", "weight:", "score:", "why:")


def fill(form: Form, request: DecideRequest) -> None:
    form.drop(*_PARTS)
    set_criteria(form, request.criteria)
    for column, one in enumerate(request.prototypes):
        form.set(f"name:{column}", one.name)
        form.set(f"about:{column}", one.description)
        for row, score in enumerate(one.scores):
            text = "" if score.score is None else f"{score.score:g}"
            form.set(f"score:{row}:{column}", text)
            form.set(f"why:{row}:{column}", why := " ".join(score.rationale.split()))
            if score.origin in ("agent", "model"):
                form.set(f"from:{row}:{column}", json.dumps([text, why, score.origin, score.evidence]))


def set_criteria(form: Form, criteria: Sequence[GivenCriterion]) -> None:
    for row, one in enumerate(criteria):
        form.set(f"criterion:{row}", one.name)
        form.set(f"weight:{row}", "" if one.weight is None else f"{round(one.weight, 2):g}")
        form.set(f"direction:{row}", one.direction)
        form.set(f"directed:{row}", one.name)


def remove(form: Form, row: int | None = None, column: int | None = None) -> None:
    """Those after it move up."""
    pairs = [one for one in form if one[0].startswith(_PARTS)]
    form.drop(*_PARTS)
    for name, text in pairs:
        kind, *places = name.split(":")
        gone = [row, column] if kind in _OF_A_CELL else [column] if kind in ("name", "about") else [row]
        with suppress(ValueError):
            own = [*zip(map(int, places), gone, strict=True)]
            if all(at != one for at, one in own):
                form.set(
                    ":".join([kind, *(str(at - (one is not None and at > one)) for at, one in own)]), text
                )


def criteria_of(work: Work) -> list[GivenCriterion]:
    form, criteria = work.form, []
    for row in range(size_of(form)[0]):
        with work.at(f"criterion:{row}"):
            if not form.text(f"criterion:{row}"):
                raise BadInput("nothing_given.name")
        # What a 5 means belongs to the name that it came with.
        is_renamed = form.text(f"directed:{row}") != form.text(f"criterion:{row}")
        direction = "" if is_renamed else form.text(f"direction:{row}")
        criteria.append(criterion_in(work, f"criterion:{row}", f"weight:{row}", direction))
    return criteria


def criterion_in(work: Work, name: str, weight: str, direction: str = "") -> GivenCriterion:
    share = work.number(weight)
    with work.at(weight):
        if share is not None and not 0 <= float(share) <= 100:
            raise BadInput("not_a_number.percent")
    return GivenCriterion(
        name=work.form.text(name), weight=None if share is None else float(share), direction=direction
    )


def prototypes_of(work: Work) -> list[dict[str, Any]]:
    form, prototypes = work.form, list[dict[str, Any]]()
    rows, columns = size_of(form)
    for column in range(columns):
        scores = [own for row in range(rows) if (own := _score(work, row, column))]
        name, about = form.text(f"name:{column}"), form.text(f"about:{column}")
        with work.at(f"name:{column}"):
            if not name and (about or scores):
                raise BadInput("nothing_given.name")
            if name.casefold() in (one["name"].casefold() for one in prototypes):
                raise BadInput("nothing_given.twin")
        prototypes += [{"name": name, "description": about, "scores": scores}] if name else []
    return prototypes


def _score(work: Work, row: int, column: int) -> dict[str, Any] | None:
    form, cell = work.form, f"{row}:{column}"
    text, why = form.text(f"score:{cell}"), form.text(f"why:{cell}")
    if not (text or why):
        return None
    score = work.number(f"score:{cell}")
    with work.at(f"score:{cell}"):
        if score is not None and not 1 <= float(score) <= 5:
            raise BadInput("not_a_number.score")
    given = {"criterion": form.text(f"criterion:{row}"), "score": score, "rationale": why}
    with suppress(ValueError, TypeError):  # a drafted score stays marked so, until the person changes it
        *drafted, origin, evidence = json.loads(form.text(f"from:{cell}"))
        given |= {"origin": origin, "evidence": evidence} if drafted == [text, why] else {}
    return given
