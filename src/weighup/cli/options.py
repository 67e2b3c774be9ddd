"""Options that commands share, and the reading of what is typed after them."""

import json
from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from typing import TYPE_CHECKING, Any, TypeVar

import click

from weighup.cli.files import content_of, user_path
from weighup.formats.option_text import pairs, row
from weighup.values.text import valid

if TYPE_CHECKING:
    from weighup.jobs.context import Context

_Command = TypeVar("_Command", bound=Callable[..., Any])


def with_options(command: _Command, *options: Callable[[_Command], _Command]) -> _Command:
    for option in reversed(options):
        command = option(command)
    return command


def _remember(ctx: click.Context, option: click.Parameter, value: object) -> None:
    if value:
        ctx.meta[f"weighup.{option.name}"] = value


def context_options(command: _Command) -> _Command:
    """Accepted before the subcommand as well as after it."""
    return with_options(
        command,
        click.option(
            "--offline", is_flag=True, expose_value=False, callback=_remember, help="Never use the network."
        ),
        click.option(
            "--as-of",
            metavar="TIME",
            expose_value=False,
            callback=_remember,
            help="Set the clock (ISO 8601).",
        ),
    )


def job_context() -> "Context":
    from weighup.jobs.context import load_context

    meta = click.get_current_context().meta
    context = load_context(
        as_of=meta.get("weighup.as_of"),
        offline=meta.get("weighup.offline", False),
        language=meta.get("weighup.language"),
    )
    meta["weighup.language"] = context.language  # for any error from here on
    policy = meta.get("weighup.policy")
    return replace(context, is_local=True, policy_file=user_path(policy) if policy else None)


def language_option(command: _Command) -> _Command:
    choices = click.Choice(["en", "zh"], case_sensitive=False)
    return click.option(
        "--lang", "language", type=choices, expose_value=False, callback=_remember, help="English or Chinese."
    )(command)


def policy_option(command: _Command) -> _Command:
    text = "Instead of policy.toml in the data folder."
    return click.option("--policy", metavar="FILE", expose_value=False, callback=_remember, help=text)(
        command
    )


def rates_option(command: _Command) -> _Command:
    return click.option(
        "--rates-file", "rates_path", metavar="FILE", help="Your own tax, duty and shipping rows, as TOML."
    )(command)


def output_options_with(*own: str) -> Callable[[_Command], _Command]:
    """`own` are the formats that only this command has."""
    formats = ["json", *own, "markdown", "csv", "xlsx"]
    return lambda command: with_options(
        command,
        click.option(
            "--format",
            "output_format",
            type=click.Choice(["table", *formats, "md", "html"], case_sensitive=False),
            metavar="NAME",
            help=f"table (default), {', '.join(formats)} or html.",
        ),
        click.option(
            "-o", "--output", metavar="FILE", help="Write to a file. Its extension sets the format."
        ),
    )


def output_options(command: _Command) -> _Command:
    decorate: Callable[[_Command], _Command] = output_options_with()
    return decorate(command)


def table_options(command: _Command) -> _Command:
    """For what the table reader would otherwise work out itself."""
    decimal = click.option(
        "--decimal", type=click.Choice([".", ","]), help="The decimal mark, for figures like 1,250."
    )
    return with_options(command, layout_options, decimal)


def layout_options(command: _Command) -> _Command:
    return with_options(
        command,
        click.option(
            "--map",
            "mapping",
            multiple=True,
            metavar="COLUMN=NAME",
            help="Say what a column is: 'Kosten=price', 'Remarks=ignore'.",
        ),
        click.option(
            "--layout",
            type=click.Choice(["rows", "columns"]),
            help="Whether each record is a row or a column.",
        ),
        click.option("--sheet", metavar="NAME", help="Which sheet of a workbook."),
        click.option("--encoding", metavar="NAME", help="Such as cp1251."),
    )


def page_options(command: _Command) -> _Command:
    return with_options(
        command,
        click.option("--url", multiple=True, metavar="FILE=ADDRESS", help="Where a page was saved from."),
        click.option(
            "--saved-at", metavar="TIME", help="When the pages were saved; by default, each file's time."
        ),
    )


def table_file(path: str, given: Mapping[str, Any]) -> dict[str, Any]:
    return table_terms(given) | content_of(path)


def table_terms(given: Mapping[str, Any]) -> dict[str, Any]:
    """What `table_options` took, as a request's file has it."""
    said = {key: given.get(key) for key in ("sheet", "encoding", "layout", "decimal")}
    return said | {"map": pairs("--map", given["mapping"], "COLUMN=NAME")}


def as_typed(given: Mapping[str, Any], *keys: str) -> dict[str, Any]:
    """Those of these options that were given, for a request that takes them as they are."""
    return {key: given[key] for key in keys if given[key] is not None}


def top_for(output_format: str, top: int | None) -> int | None:
    """A spreadsheet lists all, since one that held only the best few would not say so."""
    return 0 if top is None and output_format in ("csv", "xlsx") else top


def typed_rows(flag: str, texts: Iterable[str], example: str) -> list[dict[str, str]]:
    """Each as a file of its own, since each has its own columns."""
    return [{"name": flag, "content": json.dumps([row(flag, text, example)])} for text in texts]


def valid_values(given: Mapping[str, Any]) -> dict[str, Any]:
    def clean(value: Any) -> Any:
        return (
            tuple(map(valid, value))
            if isinstance(value, tuple)
            else valid(value)
            if isinstance(value, str)
            else value
        )

    return {key: clean(value) for key, value in given.items()}
