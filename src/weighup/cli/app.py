"""The `weighup` command and its subcommands."""

from importlib import import_module
from typing import Any

import click

from weighup.cli import INTERRUPTED
from weighup.cli.options import context_options
from weighup.errors import BadInput, NeedsConfirmation, WeighupError, suggest
from weighup.messages import say
from weighup.values.text import printable

# Each is a module of this package. Their summaries stand here so that the list of them loads none.
_SECTIONS = {
    "Shopping": {
        "buy": "From a need to a product, a shop and the cost delivered",
        "compare": "Score products side by side, from pages, a sheet or the catalog",
        "offers": "Rank a product's offers by what they cost delivered",
        "stay": "Rank hotels and channels by the cost of the whole stay",
        "basket": "Find the cheapest way to buy several items across shops",
        "read": "Show what a product page says",
        "sources": "List, add and check the places where offers are sought",
        "history": "List or delete the prices that were kept",
        "rates": "Show the tax, duty and shipping figures",
    },
    "Running a shop": {
        "import": "Load an export or a feed into the catalog",
        "search": "Find products in the catalog",
        "show": "Print one product",
        "feeds": "List or delete feeds, or rebuild the index",
        "recommend": "Answer a shopper, within the policy",
        "policy": "Write and test the rules for recommending",
        "review": "List and resolve what was escalated",
        "export": "Back up all that is stored",
        "move": "Copy all that is stored to PostgreSQL and OpenSearch",
    },
    "Building a product": {"decide": "Weigh prototypes in a workbook, and record the choice"},
    "Serving and setting up": {
        "examples": "Copy the example files here",
        "serve": "Serve the web page, the HTTP API and MCP",
        "tokens": "Issue and revoke the server's tokens",
        "mcp": "Serve the jobs to AI agents",
        "setup": "Print how to connect an MCP client",
        "completion": "Print a script by which Tab completes commands",
    },
}
_COMMANDS = {name: summary for section in _SECTIONS.values() for name, summary in section.items()}


class _App(click.Group):
    """Loads only the command that is run."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in _COMMANDS:
            return None
        name = cmd_name.replace("import", "import_")
        command: click.Command = getattr(import_module(f"weighup.cli.{name}"), name)
        command.short_help = _COMMANDS[cmd_name]
        if ctx and ctx.resilient_parsing:  # a shell is asking
            from weighup.cli.completion import complete_values

            complete_values(command)
        return command

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        for title, summaries in _SECTIONS.items():
            with formatter.section(title):
                formatter.write_dl([(f"{name:10}", summary) for name, summary in summaries.items()])

    def resolve_command(
        self, ctx: click.Context, args: list[str]
    ) -> tuple[str | None, click.Command | None, list[str]]:
        if args[0] not in _COMMANDS and not (args[0].startswith("-") or ctx.resilient_parsing):
            ctx.fail(printable(say("unknown_command", name=args[0], hint=suggest(args[0], _COMMANDS))))
        return super().resolve_command(ctx, args)

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except (WeighupError, KeyboardInterrupt, click.Abort) as error:
            language = ctx.meta.get("weighup.language", "en")
            if not isinstance(error, WeighupError):
                click.echo("\n" + say(f"interrupted.{ctx.invoked_subcommand}", language), err=True)
                ctx.exit(INTERRUPTED)
            click.echo(printable(say("error", error.language or language, what=error.message)), err=True)
            ctx.exit(2 if isinstance(error, BadInput) else 3 if isinstance(error, NeedsConfirmation) else 1)


@click.group(cls=_App, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="weighup", message="%(prog)s %(version)s")
@context_options
def app() -> None:
    """Which one, where, and how sure?

    Each command's --help has examples. To try them, get their files first:

    \b
    weighup examples
    weighup compare --from examples/laptops.csv
    weighup offers examples/offers.csv --ship-to US-NJ
    """
