"""`weighup compare`."""

from collections.abc import Iterable
from typing import Any

import click

from weighup.cli import files, options
from weighup.cli.output import choose_format, write_result
from weighup.errors import BadInput
from weighup.formats import option_text
from weighup.formats.pages.saved import PAGE_SUFFIX
from weighup.values.links import is_address
from weighup.values.text import valid

_TABLE_FILES = (".csv", ".tsv", ".xlsx", ".json", ".jsonl")


@click.command()
@click.argument("products", nargs=-1, metavar="[PAGE | ID]...")
@click.option(
    "--from",
    "source",
    metavar="FILE",
    help="The spec sheet: CSV, TSV, xlsx, JSON or JSON Lines; - for stdin.",
)
@click.option("--search", metavar="TERM", help="Compare what this finds in the catalog.")
@click.option(
    "--limit",
    type=click.IntRange(0, 1000),
    default=20,
    metavar="N",
    help="How many of its matches; 20 by default, 0 for all.",
)
@click.option("--criteria", multiple=True, metavar="NAMES", help="Score only these: price,weight,storage.")
@click.option(
    "--weights",
    multiple=True,
    metavar="NAME=N",
    help="Score these, relatively: price=2,weight=1. One alone is a share: price=40%.",
)
@click.option(
    "--preset", metavar="NAME", help="Ready weights: balanced (default), budget, travel or performance."
)
@click.option(
    "--where", multiple=True, metavar="CONDITION", help="Keep only products with, say, 'weight < 3 lb'."
)
@click.option("--budget", metavar="AMOUNT", help="Also pick the best within it, if that scores 60 or more.")
@click.option("--top", type=click.IntRange(min=0), metavar="N", help="Show the best N; 0 for all.")
@click.option("--explain", is_flag=True, help="Show the workings, and what would change the winner.")
@click.option("--direction", multiple=True, metavar="NAME=WAY", help="Which is better: screen_size=lower.")
@click.option("--order", multiple=True, metavar="NAME=A>B", help="Rank words, best first: 'cpu=i7>i5>i3'.")
@click.option(
    "--bounds", multiple=True, metavar="NAME=LOW..HIGH", help="Fix a criterion's scale: price=400..1200."
)
@click.option("--currency", metavar="CODE", help="The currency to compare in.")
@click.option(
    "--rate", multiple=True, metavar="CODE=N", help="What 1 of another currency is worth in it: EUR=1.10."
)
@click.option("--region", metavar="CODE", help="The country that settles $ and ¥, such as CA.")
@click.option(
    "--set",
    "corrections",
    multiple=True,
    metavar="PRODUCT:NAME=VALUE",
    help="Correct a cell: '2:weight=1.2 kg'.",
)
@click.option(
    "--save-sheet", metavar="FILE", help="Keep what the pages gave as CSV, to edit and use with --from."
)
@options.page_options
@options.table_options
@options.output_options
@options.context_options
def compare(
    products: tuple[str, ...],
    source: str | None,
    output_format: str | None,
    output: str | None,
    explain: bool,
    **given: Any,
) -> None:
    """Compare saved product pages, or products of a spec sheet or of the catalog: all, or those named by ID.

    \b
    weighup compare examples/pages/aster.html examples/pages/boreal.html
    weighup compare --from examples/laptops.csv
    weighup compare --from examples/laptops.csv --where 'weight < 3 lb' --preset travel
    weighup compare air flex --from examples/laptops.csv --weights price=2,storage=1 --explain
    weighup import examples/shop.csv --currency USD
    weighup compare 00417 00418
    weighup compare --search headphones --where 'price < 200'
    """
    if source is None and products and products[0].lower().endswith(_TABLE_FILES):
        source, products = products[0], products[1:]
    if source is None and not products and given["search"] is None:
        if not files.is_piped():
            raise BadInput("no_input")
        source = files.STDIN
    # An id may look like anything, so pages are known by their names, and then all must be pages.
    has_pages = any(PAGE_SUFFIX.search(one) or is_address(one) for one in products)
    paths, products = (tuple(dict.fromkeys(products)), ()) if has_pages else ((), products)
    output_format = choose_format(output_format, output, *filter(None, [source]), *paths)
    if given["save_sheet"]:
        _check_sheet(given["save_sheet"], paths)
    given["top"] = options.top_for(output_format, given["top"])
    given = options.valid_values(given)
    fields = _request(map(valid, products), given) | {"source": source and options.table_file(source, given)}

    from weighup.jobs.compare import compare as job
    from weighup.render.compare import compare_document, sheet_document
    from weighup.schemas.common import validate
    from weighup.schemas.compare import CompareRequest

    context = options.job_context()
    if paths:
        from weighup.cli.pages import content_or_address, page_files

        fields["pages"] = page_files({path: content_or_address(path) for path in paths}, given, context)
    result = job(validate(CompareRequest, fields, "compare"), context)
    if given["save_sheet"]:
        write_result(result, lambda: sheet_document(result), "csv", given["save_sheet"])
    write_result(result, lambda: compare_document(result, explain=explain), output_format, output)


def _check_sheet(path: str, pages: tuple[str, ...]) -> None:
    if not pages:
        raise BadInput("pages_alone.sheet")
    if not path.lower().endswith(".csv"):
        raise BadInput("bad_option", flag="--save-sheet", text=path, example="sheet.csv")
    choose_format("csv", path, *pages)
    if files.user_path(path).exists():  # it may hold the user's edits
        raise BadInput("sheet_exists", file=path)


def _request(products: Iterable[str], given: dict[str, Any]) -> dict[str, Any]:
    return {
        "product_ids": list(products),
        "criteria": option_text.names(given["criteria"]),
        "weights": option_text.weights(given["weights"]),
        "rates": option_text.rates(given["rate"]),
        "directions": option_text.directions(given["direction"]),
        "bounds": option_text.bounds(given["bounds"]),
        "attributes": option_text.orders(given["order"]),
        "corrections": dict(map(_correction, given["corrections"])),
        "where": list(given["where"]),
    } | {key: given[key] for key in ("search", "limit", "preset", "top", "budget", "currency", "region")}


def _correction(text: str) -> tuple[str, str]:
    target, sign, value = text.partition("=")
    if not sign:
        raise BadInput("bad_correction", text=text)
    return target, value.strip()
