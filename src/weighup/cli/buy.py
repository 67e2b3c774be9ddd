"""`weighup buy`."""

from typing import TYPE_CHECKING, Any

import click

from weighup.cli import buyer, files, options
from weighup.cli.asking import can_ask
from weighup.cli.output import choose_format, write_result
from weighup.cli.pages import content_or_address, page_files
from weighup.cli.progress import watched_context
from weighup.errors import BadInput
from weighup.formats import option_text
from weighup.formats.pages.saved import PAGE_SUFFIX, is_page
from weighup.values.links import is_address
from weighup.values.text import valid

if TYPE_CHECKING:
    from weighup.jobs.context import Context

_AS_TYPED = ("where", "budget", "currency", "preset", "finalists", "depth", "cart_test")


@click.command()
@click.argument("words", nargs=-1, metavar="NEED [PAGE|ADDRESS]...")
@click.option(
    "--from", "source", metavar="FILE", help="A spec sheet to choose from, in place of the catalog."
)
@click.option(
    "--offers",
    "offer_paths",
    multiple=True,
    metavar="FILE",
    help="Offers for any of them: a table, or a page.",
)
@click.option("--where", multiple=True, metavar="CONDITION", help="A further condition: 'weight < 3 lb'.")
@click.option("--budget", metavar="AMOUNT", help="The most to pay, delivered.")
@click.option("--currency", metavar="CODE", help="Of the sheet's prices that name none.")
@click.option("--weights", multiple=True, metavar="NAME=N", help="As for compare: price=2,weight=1.")
@click.option("--preset", metavar="NAME", help="Ready weights: balanced, budget, travel or performance.")
@click.option("--order", multiple=True, metavar="NAME=A>B", help="Rank words, best first: 'cpu=i7>i5>i3'.")
@click.option(
    "--bounds", multiple=True, metavar="NAME=LOW..HIGH", help="Fix a criterion's scale, as for compare."
)
@click.option("--finalists", type=click.IntRange(1, 10), metavar="N", help="How many to price; 3 by default.")
@buyer.buyer_options
@click.option("--no-search", is_flag=True, help="Use only the offers handed in.")
@buyer.search_options
@click.option("--explain", is_flag=True, help="Every finalist's cost, line by line.")
@options.page_options
@options.table_options
@options.output_options
@options.context_options
def buy(
    words: tuple[str, ...], output_format: str | None, output: str | None, explain: bool, **given: Any
) -> None:
    """From a need to a shop: which product, where, what it costs delivered, and how sure that is.

    It chooses from the catalog, from a spec sheet, or among product pages, saved or at their addresses.

    \b
    weighup buy 'light, under $1,000' --from examples/laptops.csv \\
        --offers examples/laptop-offers.csv --ship-to US-NJ
    weighup buy examples/pages/aster.html examples/pages/boreal.html --ship-to US-NJ
    weighup import examples/laptops.csv --currency USD
    weighup buy 'light, 16 GB, under $1,000' --ship-to US-NJ
    """
    given = options.valid_values(given)
    named = [
        one
        for one in dict.fromkeys(words)
        if is_address(one) or (files.is_file(one) and not files.user_path(one).is_dir())
    ]
    pages = [one for one in named if is_address(one) or PAGE_SUFFIX.search(one)]
    sheets = [*filter(None, [given["source"]]), *(one for one in named if one not in pages)]
    if sheets[1:]:
        raise BadInput("one_file", files=sheets)
    output_format = choose_format(
        output_format, output, *pages, *sheets, *given["offer_paths"], *filter(None, [given["rates_path"]])
    )
    context = options.job_context()
    fields = _request(pages, sheets, given, context) | {
        "need": " ".join(valid(one) for one in words if one not in named)
    }
    if (
        can_ask()
        and files.STDIN not in (*sheets, *given["offer_paths"])
        and not (given["ship_to"] or context.settings.ship_to)
    ):
        fields["ship_to"] = buyer.ask_region(context)

    from weighup.jobs.buy.verdict import buy as job
    from weighup.render.buy import buy_document
    from weighup.schemas.buy import BuyRequest
    from weighup.schemas.common import validate

    with watched_context() as watched:
        result = job(validate(BuyRequest, fields, "buy"), watched)
    write_result(
        result,
        lambda: buy_document(result, brief=output_format == "table" and not explain),
        output_format,
        output,
    )


def _request(
    pages: list[str], sheets: list[str], given: dict[str, Any], context: "Context"
) -> dict[str, Any]:
    offered = {path: content_or_address(path) for path in given["offer_paths"]}
    shown = {
        path: one for path, one in offered.items() if is_address(path) or is_page(one["name"], one["content"])
    }
    contents = {path: content_or_address(path) for path in pages} | shown
    read = dict(zip(contents, page_files(contents, given, context), strict=True))
    # What is said of a table is for the sheet, if there is one.
    said = {} if sheets else options.table_terms(given)
    return {
        "source": options.table_file(sheets[0], given) if sheets else None,
        "pages": [read[path] for path in pages],
        "offer_pages": [read[path] for path in shown if path not in pages],
        "offer_files": [{**said, **one} for path, one in offered.items() if path not in shown],
        "weights": option_text.weights(given["weights"]),
        "attributes": option_text.orders(given["order"]),
        "bounds": option_text.bounds(given["bounds"]),
        "search": not given["no_search"],
        "shops": option_text.names(given["shop"]),
        "sources": option_text.names(given["source_names"]),
        "shipping": option_text.pairs("--shipping", given["shipping"], "Acme=4.99"),
        "arrives": option_text.pairs("--arrives", given["arrives"], "Acme=friday"),
        **buyer.terms(given),
    } | options.as_typed(given, *_AS_TYPED)
