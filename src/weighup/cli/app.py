"""The `weighup` command and its subcommands."""

from importlib import import_module
from typing import Any

import click

from weighup.cli.options import context_options
from weighup.errors import BadInput, NeedsConfirmation, WeighupError
from weighup.messages import say
from weighup.values.text import printable

_COMMANDS = (
    "buy",
    "compare",
    "offers",
    "stay",
    "basket",
    "read",
    "sources",
    "history",
    "rates",
    "decide",
    "import",
    "search",
    "show",
    "feeds",
    "export",
    "move",
    "recommend",
    "review",
    "policy",
    "serve",
    "tokens",
    "mcp",
    "setup",
)


class _App(click.Group):
    """Loads only the command that is run."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        name = cmd_name.replace("import", "import_")
        return getattr(import_module(f"weighup.cli.{name}"), name) if cmd_name in _COMMANDS else None

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except WeighupError as error:
            status = 2 if isinstance(error, BadInput) else 3 if isinstance(error, NeedsConfirmation) else 1
            language = error.language or ctx.meta.get("weighup.language", "en")
            click.echo(printable(say("error", language, what=error.message)), err=True)
            ctx.exit(status)


@click.group(cls=_App, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="weighup")
@context_options
def app() -> None:
    """Which one, where, and how sure?

    \b
    weighup buy 'light laptop, 16 GB, under $1,000' --ship-to US-NJ
    weighup compare --from laptops.csv
    weighup offers 'Sony WH-1000XM5' --ship-to US-NJ
    weighup stay quotes.csv --nights 2
    weighup basket basket.csv --ship-to US-NJ
    weighup read page.html
    weighup decide prototypes.csv
    weighup import products.csv
    weighup search headphones
    weighup recommend 'wide trail shoes under $120'
    weighup serve
    """
