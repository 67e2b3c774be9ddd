"""`weighup import`."""

import sys
from collections.abc import Sequence
from contextlib import ExitStack
from typing import TYPE_CHECKING, Any

import click

from weighup.cli import files, options
from weighup.cli.output import choose_format, write_result
from weighup.cli.progress import watched_context
from weighup.errors import BadInput
from weighup.formats import option_text
from weighup.values.links import is_address
from weighup.values.text import printable

if TYPE_CHECKING:
    from weighup.schemas.importing import ImportRequest


@click.command("import")
@click.argument("sources", nargs=-1, metavar="FILE|URL...")
@click.option("--feed", metavar="NAME", help="The feed that it belongs to. By default, the file's name.")
@click.option(
    "--as",
    "kind",
    type=click.Choice(["products", "fits", "baskets"]),
    help="What it holds: products (the default), what fits what, or past orders.",
)
@click.option("--replace", is_flag=True, help="Also retire what the feed no longer lists.")
@click.option("--dry-run", is_flag=True, help="Show how the file is understood, and store nothing.")
@click.option("--refresh", is_flag=True, help="Reload every remembered address, or that of --feed.")
@click.option("--currency", metavar="CODE", help="For prices that name none. The feed keeps it.")
@click.option("--region", metavar="CODE", help="The country that settles $ and ¥, and dates like 01/02/2026.")
@options.table_options
@options.output_options
@options.context_options
def import_(
    sources: tuple[str, ...], refresh: bool, output_format: str | None, output: str | None, **given: Any
) -> None:
    """Load a shop's export or feed into the catalog, or a file of ids with stock or prices.

    \b
    weighup import examples/shop.csv --currency USD
    weighup import examples/stock.csv
    weighup import examples/fits.csv --as fits
    weighup import https://shop.example/feed.xml --replace
    weighup import https://shop.example
    weighup import --refresh
    """
    from weighup.jobs.catalog.importing import import_each, import_feed, remembered
    from weighup.render.imports import import_document
    from weighup.schemas.importing import ImportResult, ImportsResult

    given = options.valid_values(given)
    given["map"] = option_text.pairs("--map", given.pop("mapping"), "COLUMN=NAME")
    stated = {name: value for name, value in given.items() if value}
    _check(sources, refresh, stated)
    output_format = choose_format(output_format, output, *sources)
    result: ImportResult | ImportsResult
    with watched_context() as context, ExitStack() as stack:
        if refresh:
            requests = [one.model_copy(update=stated) for one in remembered(context, given["feed"])]
        else:
            requests = [_request(source, stated, stack) for source in sources or [files.STDIN]]
        result = (
            import_each(requests, context) if refresh or requests[1:] else import_feed(requests[0], context)
        )
    write_result(result, lambda: import_document(result), output_format, output)
    if isinstance(result, ImportsResult) and result.failures:
        for failure in result.failures:
            click.echo(f"Error: {printable(failure.message)}", err=True)
        sys.exit(1)


def _check(sources: Sequence[str], refresh: bool, stated: dict[str, Any]) -> None:
    if refresh and (sources or stated.keys() - {"feed", "replace", "dry_run"}):
        raise BadInput("bad_import.refresh")
    if not (refresh or sources or files.is_piped()):
        raise BadInput("bad_import")
    if sources[1:] and {"feed", "replace"} <= stated.keys():
        raise BadInput("bad_import.replace")
    if ":" in stated.get("feed", ""):
        raise BadInput("bad_import.feed")


def _request(source: str, stated: dict[str, Any], stack: ExitStack) -> "ImportRequest":
    from weighup.schemas.common import validate
    from weighup.schemas.importing import ImportRequest

    content = {"url": source} if is_address(source) else stack.enter_context(files.opened(source))
    if click.get_current_context().meta.get("weighup.as_of"):
        content.pop("saved_at", None)  # the user has said when it is
    return validate(ImportRequest, stated | content, "import")
