"""`weighup search`."""

from typing import Any

import click

from weighup.cli import options
from weighup.cli.output import choose_format, write_result
from weighup.cli.progress import watched_context
from weighup.formats import option_text
from weighup.messages import say
from weighup.values.text import printable, valid


@click.command()
@click.argument("words", nargs=-1, metavar="[TERM]")
@click.option(
    "--where", multiple=True, metavar="CONDITION", help="Keep only products with, say, 'weight < 3 lb'."
)
@click.option("--in-stock", is_flag=True, help="Only what is known to be in stock.")
@click.option("--feed", metavar="NAME", help="Only this feed.")
@click.option("--all", "all", is_flag=True, help="Drafts and retired products too.")
@click.option(
    "--sort", metavar="NAME", help="By a figure, lowest first: price, weight; -rating for highest first."
)
@click.option(
    "--facet",
    "facets",
    multiple=True,
    metavar="NAMES",
    help="Count the matches by these: brand,color.",
)
@click.option(
    "--limit",
    type=click.IntRange(1, 1000),
    default=10,
    metavar="N",
    help="Products on a page; 10 by default.",
)
@click.option("--page", type=click.IntRange(min=1), default=1, metavar="N", help="Which page.")
@click.option("--currency", metavar="CODE", help="The currency of a bare amount in --where.")
@click.option(
    "--rate", multiple=True, metavar="CODE=N", help="What 1 of another currency is worth in it: EUR=1.10."
)
@click.option("--server", metavar="URL|COMMAND", help="Ask this MCP server's search_product tool instead.")
@options.output_options_with("cart")
@options.context_options
def search(
    words: tuple[str, ...], server: str | None, output_format: str | None, output: str | None, **given: Any
) -> None:
    """Find products in the catalog, by words, a model code, a SKU or a GTIN.

    \b
    weighup import examples/shop.csv --currency USD
    weighup search wireless headphones
    weighup search --where 'weight < 10 oz' --in-stock --sort price
    weighup search headphones --format cart
    """
    from weighup.render.products import cart_document, search_document
    from weighup.schemas.common import validate
    from weighup.schemas.search import SearchRequest

    output_format, given = choose_format(output_format, output), options.valid_values(given)
    fields = {
        "term": valid(" ".join(words)),
        "facets": option_text.names(given["facets"]),
        "rates": option_text.rates(given.pop("rate")),
    }
    request = validate(SearchRequest, given | fields, "search")
    with watched_context() as context:
        if server is None:
            from weighup.jobs.catalog.search import search as job

            result = job(request, context)
        else:
            from weighup.jobs.catalog.remote import search_remotely

            result = search_remotely(request, server, context)
    write_result(
        result,
        lambda: (cart_document if output_format == "cart" else search_document)(result),
        output_format,
        output,
    )
    if output_format in ("cart", "csv"):  # which have no place for them
        for warning in result.warnings:
            if not (output_format == "cart" and result.results and warning.code == "partial_match"):
                click.echo(printable(warning.message), err=True)
        if result.page * result.limit < result.total:
            click.echo(say("listing.rest", total=result.total, page=result.page + 1), err=True)
