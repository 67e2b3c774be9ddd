"""The `weighup` command and its subcommands."""

from typing import Any

import click

from weighup.cli.compare import compare
from weighup.cli.options import context_options
from weighup.errors import BadInput, WeighupError
from weighup.values.text import printable


class _App(click.Group):
    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except WeighupError as error:
            failure = click.ClickException(printable(str(error)))
            failure.exit_code = 2 if isinstance(error, BadInput) else 1  # type: ignore[misc]
            raise failure from None


@click.group(cls=_App, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="weighup")
@context_options
def app() -> None:
    """Which one, where, and how sure?

    \b
    Try:  weighup compare --from laptops.csv
    """


app.add_command(compare)
