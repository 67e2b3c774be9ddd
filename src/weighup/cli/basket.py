"""`weighup basket`."""

from typing import Any

import click

from weighup.cli import buyer, files, options
from weighup.cli.asking import can_ask
from weighup.cli.output import choose_format, write_result
from weighup.errors import BadInput
from weighup.formats import option_text


@click.command()
@click.argument("paths", nargs=-1, metavar="FILE...")
@click.option(
    "--promo",
    multiple=True,
    metavar="[SHOP=]TEXT",
    help="As the shop writes it: 'A=满300减30', 'A=$15 off $75'.",
)
@click.option(
    "--tested", multiple=True, metavar="[SHOP=]TEXT", help="A promotion that you saw work in the cart."
)
@click.option("--tested-only", is_flag=True, help="Leave out the promotions that are unverified.")
@click.option(
    "--stacking",
    type=click.Choice(["parallel", "sequential"], case_sensitive=False),
    help="Test each threshold on the full price, or on what the last layer left.",
)
@click.option(
    "--shipping",
    multiple=True,
    metavar="[SHOP=]TERMS",
    help="What the file lacks: 'A=5.99, free over 35', or free.",
)
@click.option("--quantity", multiple=True, metavar="ITEM=N", help="How many; 0 makes it a filler.")
@buyer.buyer_options
@click.option("--time-limit", type=float, metavar="SECONDS", help="For the search; 10 by default.")
@click.option(
    "--top",
    type=click.IntRange(min=0),
    metavar="N",
    help="List N of each kind of loser; 20 by default, 0 for all.",
)
@click.option("--explain", is_flag=True, help="The full report, with every line's source.")
@options.table_options
@options.language_option
@options.output_options
@options.context_options
def basket(
    paths: tuple[str, ...], output_format: str | None, output: str | None, explain: bool, **given: Any
) -> None:
    """Find the cheapest way to buy several items across shops, with free shipping and promotions (凑单).

    A FILE has an item, a shop and a price on each row, or items down and shops across; - is stdin.

    \b
    weighup basket examples/basket.csv --ship-to US-NJ
    weighup basket examples/basket.csv --ship-to US-NJ --promo 'Kitchen Depot=$15 off $75'
    weighup basket examples/cart-cn.csv --promo 满300减30 --promo 跨店每满300减50 --lang zh
    """
    if not (paths or files.is_piped()):
        raise BadInput("no_input.basket")
    paths, given = tuple(dict.fromkeys(paths)) or (files.STDIN,), options.valid_values(given)
    output_format = choose_format(output_format, output, *paths, *filter(None, [given["rates_path"]]))
    given["top"] = options.top_for(output_format, given["top"])
    context = options.job_context()
    fields = {
        "files": [options.table_file(path, given) for path in paths],
        "promotions": given["promo"],
        "tested_promotions": given["tested"],
        "quantities": option_text.pairs("--quantity", given["quantity"], "coffee=2"),
        **buyer.terms(given),
    } | options.as_typed(given, "tested_only", "stacking", "shipping", "time_limit", "top")

    from weighup.jobs.basket.planning import basket as job
    from weighup.render.basket import basket_document
    from weighup.schemas.basket import BasketRequest
    from weighup.schemas.common import validate

    try:
        result = job(validate(BasketRequest, fields, "basket"), context)
    except BadInput as error:
        if error.code != "ship_to_needed" or not can_ask() or files.STDIN in paths:
            raise
        result = job(
            validate(BasketRequest, fields | {"ship_to": buyer.ask_region(context)}, "basket"), context
        )
    is_brief = output_format == "table" and not explain
    write_result(
        result, lambda: basket_document(result, context.language, brief=is_brief), output_format, output
    )
