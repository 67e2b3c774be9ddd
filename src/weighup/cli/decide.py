"""`weighup decide`."""

from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from weighup.cli import files, options
from weighup.cli.asking import can_ask, tell
from weighup.cli.output import choose_format, write_bytes, write_result
from weighup.errors import BadInput
from weighup.messages import message, say
from weighup.values.text import printable

if TYPE_CHECKING:
    from weighup.cli.decide_request import Given, Place
    from weighup.jobs.context import Context
    from weighup.schemas.decide import DecideResult

_CHANGES = ("weights", "add", "remove", "prefer", "only", "draft")


@click.command()
@click.argument("words", nargs=-1, metavar="[FILE] [REQUEST]")
@click.option(
    "--weights", multiple=True, metavar="NAME=N", help="In percent, summing to 100: 'UX=30,Cost=15'."
)
@click.option("--add", multiple=True, metavar="NAME=N", help="Add a criterion: Security=30.")
@click.option(
    "--spread",
    type=click.Choice(["equal", "scale"]),
    default="equal",
    help="Whether --add takes equal points from the others, or keeps their ratios.",
)
@click.option(
    "--remove", multiple=True, metavar="NAMES", help="Remove criteria; the rest grow in proportion."
)
@click.option(
    "--prefer", multiple=True, metavar="NAME", help="A priority: 35% for the first, 25% for the second."
)
@click.option("--only", multiple=True, metavar="NAMES", help="The finalists, where there are more than four.")
@click.option("-y", "--yes", is_flag=True, help="Confirm the weights, and ask nothing.")
@click.option("--draft/--no-draft", default=None, help="Whether your model drafts the missing scores.")
@click.option("--model-url", metavar="URL", help="An OpenAI-compatible endpoint: http://localhost:11434/v1.")
@click.option("--model", metavar="NAME", help="The model to ask there.")
@click.option("--choose", metavar="NAME", help="Record your decision, and approve the table.")
@click.option("--project", metavar="FOLDER", help="The project's folder; this one by default.")
@click.option(
    "--workbook", metavar="FILE", help="Within it; 03-prototyping/comparison-table.xlsx by default."
)
@click.option(
    "--overwrite", is_flag=True, help="Replace an edited or approved table, or an earlier decision."
)
@click.option("--explain", is_flag=True, help="Show each score's rationale.")
@click.option(
    "--lang",
    type=click.Choice(["en", "ru"], case_sensitive=False),
    help="English or Russian; by default the input's.",
)
@options.layout_options
@options.output_options
@options.context_options
def decide(words: tuple[str, ...], **given: Any) -> None:
    """Compare two to four prototypes on weighted criteria, in a workbook that reranks as you edit it.

    FILE is a table, JSON, Markdown, or a workbook saved earlier; - is stdin. At a terminal, it asks for
    whatever is missing. The choice stays yours.

    \b
    weighup decide examples/prototypes.csv --add Security=30 --yes
    weighup decide 03-prototyping/comparison-table.xlsx --yes
    weighup decide --choose Kiosk
    """
    from weighup.jobs.decide.inputs import failing_in

    output, given = given["output"], options.valid_values(given)
    if (
        output not in (None, files.STDIN)
        and (given["output_format"] or Path(output).suffix[1:]).lower() == "xlsx"
    ):
        # The workbook is this command's xlsx, with all that guards it.
        given |= {"workbook": str(files.user_path(output).absolute()), "output": None, "output_format": None}
    with failing_in(given["lang"]):
        _decide(words, given)


def _decide(words: tuple[str, ...], given: dict[str, Any]) -> None:
    from weighup.cli.decide_request import file_and_request, place_of, request_fields
    from weighup.schemas.decide import WORKBOOK
    from weighup.store.project import LOG, STATE

    path, request = file_and_request(words, given)
    place = place_of(path, given)
    own = [str(place.project / name) for name in (place.workbook, WORKBOOK, STATE, LOG)]
    given["output_format"] = choose_format(given["output_format"], given["output"], path or "", *own)
    context = _context(place, given)
    if given["choose"] is not None and not words:
        if any(given[key] for key in _CHANGES):
            raise BadInput("choose_alone")
        return _show(_choose(place, given, context), place, given)

    fields = request_fields(path, request, place, given)
    is_attended = can_ask() and path != files.STDIN and not (given["yes"] and words)
    result = _draft(fields, context, is_attended)
    if result.status == "needs_confirmation":
        _show(result, place, given)
        tell(message("decide.next.confirm"), result.language)
        click.get_current_context().exit(3)
    elif given["choose"] is not None:
        chosen = _choose(place, given, context)
        kept = {
            "outcome": [*chosen.outcome, *result.outcome[1:]],
            "warnings": result.warnings,
            "steps": result.steps,
        }
        _show(chosen.model_copy(update=kept), place, given)
    elif is_attended and result.status == "draft" and given["output_format"] == "table":
        from weighup.cli.decide_walk import ask_choice

        _show(result, place, given, hint=False)
        ask_choice(result, place, context)
    else:
        _show(result, place, given)
    return None


def _context(place: "Place", given: "Given") -> "Context":
    from weighup.jobs.context import Settings
    from weighup.schemas.common import validate

    def progress(stage: str, done: int, total: int) -> None:
        if can_ask():
            click.echo(printable(stage), err=True)

    context = options.job_context()
    named = {key: given[key] for key in ("model_url", "model") if given[key]}
    settings = validate(Settings, context.settings.model_dump(exclude_unset=True) | named, "--model-url")
    return replace(context, settings=settings, project=place.project, progress=progress)


def _draft(fields: dict[str, Any], context: "Context", is_attended: bool) -> "DecideResult":
    from weighup.jobs.decide.table import decide as job
    from weighup.schemas.common import validate
    from weighup.schemas.decide import DecideRequest

    if is_attended:
        from weighup.cli.decide_walk import walk

        return walk(fields, context)
    return job(validate(DecideRequest, fields, "decide"), context)


def _choose(place: "Place", given: "Given", context: "Context") -> "DecideResult":
    from weighup.jobs.decide.choice import choose
    from weighup.schemas.decide import ChoiceRequest

    said = {"workbook": place.workbook, "overwrite": given["overwrite"], "language": given["lang"]}
    return choose(ChoiceRequest(name=given["choose"], **said), context)


def _show(result: "DecideResult", place: "Place", given: "Given", hint: bool = True) -> None:
    from weighup.render.decide import decide_document

    if given["output_format"] == "xlsx" and result.ranking:
        write_bytes([(place.project / place.workbook).read_bytes()], None)
        return
    step = say("decide.next.choose", result.language, flags=place.flags) if hint and result.ranking else ""
    write_result(
        result,
        lambda: decide_document(result, given["explain"], step),
        given["output_format"],
        given["output"],
    )
