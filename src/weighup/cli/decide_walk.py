"""`weighup decide` at a terminal: asks for whatever the request lacks. The job checks every answer."""

import json
import shutil
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any, cast

import click

from weighup.cli import INTERRUPTED
from weighup.cli.asking import ask, pasted_rest, tell
from weighup.cli.decide_request import Place
from weighup.errors import BadInput, NeedsConfirmation
from weighup.formats import option_text
from weighup.formats.decision.reading import brief_of_words
from weighup.jobs.context import Context
from weighup.jobs.decide.inputs import as_file, background
from weighup.jobs.decide.table import decide
from weighup.messages import message, say
from weighup.products.decision.figures import parse_score, parse_weight
from weighup.products.decision.prototypes import FEWEST, LONGEST_NAME, MOST, sentences
from weighup.products.decision.vocabulary import meaning
from weighup.render.decide import decide_document
from weighup.render.shell import shell_line
from weighup.render.terminal import to_terminal
from weighup.rules.decide.wording import answer_of, asks_to_build, language_of, read_change
from weighup.schemas.common import validate
from weighup.schemas.decide import ChoiceRequest, DecideRequest, DecideResult
from weighup.store.files import replace_files
from weighup.values.links import public_address
from weighup.values.text import fold, printable

Fields = dict[str, Any]


class _Walk:
    """The request so far. An answer joins it only once the job has accepted it."""

    def __init__(self, fields: Fields, context: Context) -> None:
        self.fields: Fields = {"prototypes": [], "criteria": []} | fields | {"confirmed": False}
        self.context = context
        self.latest: DecideResult | None = None
        self.language: str = (
            fields["language"] or language_of([fields["request"]]) or background(context).language
        )

    def ask(self, key: str, **params: object) -> str:
        answer = ask(key, self.language, "", **params)
        if meaning(answer, "answers") == "cancel":
            raise click.Abort
        return answer

    def ask_lines(self, key: str, **params: object) -> str:
        return f"{self.ask(key, **params)}\n{pasted_rest()}".strip()

    def agrees(self, key: str, **params: object) -> bool:
        while (answer := answer_of(self.ask(key, **params))) not in ("yes", "no"):
            pass
        return answer == "yes"

    def run(self, **changes: Any) -> DecideResult:
        result = decide(validate(DecideRequest, self.fields | changes, "decide"), self.context)
        self.fields |= changes
        self.language, self.latest = result.language, result
        return result

    def insist(self, key: str, changes: Callable[[str], Fields], **params: object) -> DecideResult | None:
        """Asks until an answer is accepted, or none is given."""
        while answer := self.ask(key, **params):
            try:
                return self.run(**changes(answer))
            except BadInput as error:
                tell(error.message, self.language)
        return None

    def told(self, name: str, **more: Any) -> list[Fields]:
        """The answers about prototypes, with one more."""
        answers = {one["name"]: one for one in self.fields["prototypes"]}
        old = answers.get(name, {"name": name, "scores": []})
        return [
            *(answers | {name: old | more | {"scores": [*old["scores"], *more.get("scores", [])]}}).values()
        ]


def walk(fields: Fields, context: Context) -> DecideResult:
    state = _Walk(fields, context)
    try:
        result = _prototypes(state)
        if not fields["confirmed"]:
            result = _weights(state, result)
        _scores(state, result)
        return _saved(state) if fields["confirmed"] else _without_unweighted(_saved(state))
    except click.Abort:
        _keep_answers(state)
        tell(message("decide.stopped"), state.language)
        raise click.exceptions.Exit(INTERRUPTED) from None
    except BaseException:
        _keep_answers(state)
        raise


def _prototypes(state: _Walk) -> DecideResult:
    while True:
        try:
            return state.run()
        except BadInput as error:
            state.language = error.language or state.language
            names = cast(list[str], error.message.params.get("names", []))
            if error.code == "too_few_prototypes" and not state.fields["only"]:
                tell(message("decide.describe"), state.language)
                _describe(state, names)
            elif error.code in ("too_many_prototypes", "too_few_prototypes", "unknown_prototype"):
                tell(
                    message("decide.narrow", names=names)
                    if error.code == "too_many_prototypes"
                    else error.message,
                    state.language,
                )
                state.fields["only"] = option_text.names([state.ask("finalists")])
            elif error.code == "too_little_description":
                tell(message("decide.describe"), state.language)
                for name in names:
                    state.fields["prototypes"] = state.told(
                        name, description=state.ask_lines("description", name=name)
                    )
            elif error.code == "weight_needed":
                _weigh_added(state, str(error.message.params["name"]))
            elif error.code in ("weights_sum", "weights_count"):
                tell(error.message, state.language)
                if changes := _change(state, state.ask("sum")):
                    state.fields["changes"] = [
                        *changes,
                        *(one for one in state.fields["changes"] if one["action"] != "set"),
                    ]
            else:
                raise


def _describe(state: _Walk, known: Sequence[str]) -> None:
    names = list(known)
    while len(names) < MOST:
        answer = state.ask_lines(
            "prototype" if len(names) < FEWEST else "prototype.more", number=len(names) + 1
        )
        if not answer or (
            len(names) >= FEWEST and len(answer) > 1 and answer_of(answer) in ("yes", "no", "done")
        ):
            return
        if "\n" in answer and len(pasted := brief_of_words(answer, "request").prototypes) > 1:
            for one in pasted:
                scores = [
                    {"criterion": it.label, "score": it.text} for it in one.entries if parse_score(it.text)
                ]
                facts = [f"{it.label}: {it.text}" for it in one.entries if not parse_score(it.text)]
                state.fields["prototypes"] = state.told(
                    one.name, description=sentences([one.description, *facts]), scores=scores
                )
            return
        name, _, description = answer.partition("\n")
        if len(name.split()) > 2 and asks_to_build(name, has_prototypes=bool(names)):
            tell(message("asked_to_build"), state.fields["language"] or language_of([name]) or state.language)
        elif fold(name) in map(fold, names):
            tell(message("duplicate_prototype", name=name), state.language)
        elif len(name) > LONGEST_NAME:
            tell(message("bad_name", name=name[:40], most=LONGEST_NAME), state.language)
        else:
            description = description or state.ask_lines("description", name=name)
            state.fields["prototypes"] = state.told(name, description=description)
            names.append(name)
            if not state.fields["language"] and language_of([description]) == "ru":
                state.language = "ru"


def _weigh_added(state: _Walk, name: str) -> None:
    weight = None
    while weight is None:
        weight = _percent(state.ask("weight", name=name))
    for change in state.fields["changes"]:
        for one in change.get("criteria", []):
            if one["name"] == name:
                one["weight"] = weight


def _percent(text: str) -> float | None:
    weight = parse_weight(text)
    return float(weight) if weight and 0 < weight < 100 else None


def _change(state: _Walk, answer: str) -> list[Fields]:
    if (change := read_change(answer)) is None:
        tell(message("decide.how_to_change"), state.language)
        return []
    criteria = [
        {"name": one.name, "weight": None if one.weight is None else float(one.weight)}
        for one in change.criteria
    ]
    for one in criteria:
        while change.action == "add" and one["weight"] is None:
            one["weight"] = _percent(state.ask("weight", name=one["name"]))
    spread = next((one["spread"] for one in state.fields["changes"] if "spread" in one), "equal")
    return [
        {
            "action": change.action,
            "criteria": criteria,
            "weights": [*map(float, change.in_order)],
            "spread": spread,
        }
    ]


def _weights(state: _Walk, result: DecideResult) -> DecideResult:
    def from_here(changes: list[Fields]) -> Fields:
        return {"criteria": [one.model_dump() for one in result.criteria], "changes": changes}

    def added(name: str, weight: str) -> Fields:
        percent = option_text.number("--add", name, weight.rstrip("% "))
        return from_here([{"action": "add", "criteria": [{"name": name, "weight": percent}]}])

    for name in result.unweighted:
        result = state.insist("weight.column", partial(added, name), name=name) or result
    _show(result)
    tell(message("decide.how_to_change"), state.language)
    while answer_of(answer := state.ask("confirm")) != "yes":
        try:
            if changes := _change(state, answer):
                _show(result := state.run(**from_here(changes)))
        except BadInput as error:
            tell(error.message, state.language)
    return result


def _without_unweighted(result: DecideResult) -> DecideResult:
    """What has no weight was asked about already, or has been removed."""
    return result.model_copy(
        update={"warnings": [one for one in result.warnings if one.code != "criterion_unweighted"]}
    )


def _show(result: DecideResult) -> None:
    shown = _without_unweighted(result)
    click.echo(
        "\n" + to_terminal(decide_document(shown), shutil.get_terminal_size().columns), err=True, nl=False
    )


def _scores(state: _Walk, result: DecideResult) -> None:
    missing = [(one.name, criterion) for one in result.prototypes for criterion in one.unscored]
    settings = state.context.settings
    if not missing or state.fields["draft"]:
        return
    if settings.model_url and state.fields["draft"] is None:
        state.fields["draft"] = state.agrees(
            "draft", count=len(missing), model=settings.model or public_address(settings.model_url)
        )
        if state.fields["draft"]:
            return
    tell(message("decide.how_to_score"), state.language)
    directions = {one.name: one.direction for one in result.criteria}
    for name, criterion in missing:

        def scored(answer: str, name: str = name, criterion: str = criterion) -> Fields:
            return {"prototypes": state.told(name, scores=[{"criterion": criterion, "score": answer}])}

        state.insist("score", scored, name=name, criterion=criterion, direction=directions[criterion])


def _saved(state: _Walk) -> DecideResult:
    try:
        result = state.run(confirmed=True)
    except NeedsConfirmation as error:
        if not state.agrees(f"overwrite{error.message.key.removeprefix(error.code)}", **error.message.params):
            raise
        result = state.run(confirmed=True, overwrite=True)
    click.echo(err=True)
    return result


def _keep_answers(state: _Walk) -> None:
    """So that an interruption, or a failure to save, loses nothing typed."""
    if not (state.fields["prototypes"] or state.fields["criteria"]):
        return
    criteria = {"criteria": [one.model_dump() for one in state.latest.criteria]} if state.latest else {}
    content = as_file(validate(DecideRequest, state.fields | criteria, "decide"))
    path = state.context.home / "unfinished-decision.json"
    replace_files({path: [json.dumps(content, ensure_ascii=False, indent=2).encode()]})
    click.echo(err=True)
    tell(message("decide.answers_kept", path=shell_line(str(path))), state.language)


def ask_choice(result: DecideResult, place: Place, context: Context) -> None:
    from weighup.jobs.decide.choice import choose

    while name := ask("choice", result.language, "", names=[one.name for one in result.ranking]):
        try:
            chosen = choose(
                ChoiceRequest(name=name, workbook=place.workbook, language=result.language), context
            )
        except BadInput as error:
            if meaning(name, "answers") in ("cancel", "no"):
                break
            tell(error.message, result.language)
        else:
            click.echo(printable(chosen.outcome[0].message), err=True)
            return
    click.echo(say("decide.next.choose", result.language, flags=place.flags), err=True)
