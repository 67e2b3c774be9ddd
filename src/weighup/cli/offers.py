"""`weighup offers`."""

from typing import TYPE_CHECKING, Any

import click

from weighup.cli import buyer, files, options
from weighup.cli.asking import ask, can_ask, tell
from weighup.cli.output import choose_format, write_result
from weighup.cli.pages import page_files
from weighup.cli.progress import watched_context
from weighup.errors import BadInput
from weighup.formats import option_text
from weighup.formats.pages.saved import is_page
from weighup.values.links import is_address, is_shop_front
from weighup.values.text import valid

if TYPE_CHECKING:
    from weighup.jobs.context import Context
    from weighup.schemas.offers import OffersResult

_TYPED = "'shop=Acme,price=$239,shipping=free'"
_AS_TYPED = (
    "product",
    "variant",
    "quantity",
    "budget",
    "min_warranty",
    "min_returns",
    "top",
    "depth",
    "verify",
    "cart_test",
)


@click.command()
@click.argument("paths", nargs=-1, metavar="WORDS|ADDRESS|FILE...")
@click.option("--offer", multiple=True, metavar="FIELD=VALUE,...", help=f"A typed row: {_TYPED}.")
@buyer.buyer_options
@click.option("--product", metavar="NAME", help="What you are buying; its prices are kept under this name.")
@click.option("--variant", metavar="KEY", help="Which one: 'brand|model|color|edition|condition'.")
@click.option("--quantity", type=int, metavar="N", help="How many.")
@click.option("--budget", metavar="AMOUNT", help="Flag the offers that cost more, delivered.")
@click.option("--account", multiple=True, metavar="NAMES", help="Accounts and extensions that you use.")
@click.option("--min-warranty", metavar="PERIOD", help="Such as '1 year'.")
@click.option("--min-returns", metavar="PERIOD", help="Such as '30 days'.")
@click.option("--plan", is_flag=True, help="Show where it would look, and fetch nothing.")
@buyer.search_options
@click.option("--verify", is_flag=True, help="Fetch the addresses in the files, and read their prices again.")
@click.option("--coupon", multiple=True, metavar="[SHOP=]CODE", help="A code for --cart-test to try.")
@click.option("--history", metavar="FILE", help="Past prices: a date and a price on each row.")
@click.option("--no-save", is_flag=True, help="Do not keep these prices as history.")
@click.option(
    "--top", type=click.IntRange(min=0), metavar="N", help="List the first N; 20 by default, 0 for all."
)
@click.option("--explain", is_flag=True, help="The full report, with every line's source.")
@options.page_options
@options.table_options
@options.language_option
@options.output_options
@options.context_options
def offers(
    paths: tuple[str, ...], output_format: str | None, output: str | None, explain: bool, **given: Any
) -> None:
    """Rank offers by what they cost delivered: shipping, duty, tax and currency included.

    WORDS name a product to search for, and an ADDRESS is a page to fetch. A FILE is a saved product page,
    a table with at least a shop and a price, or an agent's evidence as JSON; - is stdin.

    \b
    weighup offers examples/offers.csv --ship-to 10001 --need-by wednesday
    weighup offers examples/pages/aster.html --offer 'shop=Acme,price=$239,shipping=free' --ship-to US-NJ
    weighup offers examples/offers.csv --ship-to US-NJ --history examples/past-prices.csv -o report.html
    weighup offers 'Sony WH-1000XM5' --ship-to US-NJ
    weighup offers https://a.example/lamp https://b.example/lamp --ship-to 07102 --cart-test
    """
    paths, sought = _sorted(paths, options.valid_values(given))
    if not (paths or given["offer"] or any(sought.values())):
        if not files.is_piped():
            raise BadInput("no_input.offers")
        paths = (files.STDIN,)
    output_format = choose_format(
        output_format, output, *paths, *filter(None, (given["history"], given["rates_path"]))
    )
    given["top"] = options.top_for(output_format, given["top"])
    context = options.job_context()
    fields = _request(paths, options.valid_values(given), context) | sought
    is_attended = can_ask() and files.STDIN not in paths
    if is_attended and not (fields.get("ship_to") or context.settings.ship_to):
        fields["ship_to"] = buyer.ask_region(context)
    if given["plan"]:
        _plan(fields, context, output_format, output)
        return
    with watched_context() as watched:
        result = _run(fields, watched)
    if is_attended and not result.plan:  # each answer would have every shop asked again
        result = _ask_the_rest(result, fields, context)

    from weighup.render.offers import offers_document

    is_terminal = output_format == "table"
    write_result(
        result,
        lambda: offers_document(
            result, context.language, brief=is_terminal and not explain, narrow=is_terminal
        ),
        output_format,
        output,
    )


def _sorted(typed: tuple[str, ...], given: dict[str, Any]) -> tuple[tuple[str, ...], dict[str, Any]]:
    """The files, and as a request has them, the words, the pages' addresses and the shops'."""
    urls = [f"https://{one}" if one.startswith("www.") and not files.is_file(one) else one for one in typed]
    addresses = [valid(one) for one in urls if is_address(one)]
    paths = tuple(dict.fromkeys(one for one in urls if not is_address(one) and files.is_file(one)))
    words = " ".join(valid(one) for one in urls if not is_address(one) and one not in paths).strip()
    fronts = [*filter(is_shop_front, addresses)]
    shops = [*fronts, *option_text.names(given["shop"])]
    is_search = (
        shops or given["source_names"] or not (paths or addresses or given["offer"] or files.is_piped())
    )
    query = words or (given["product"] if is_search else None)
    if (shops or given["source_names"]) and not query:
        raise BadInput("product_needed.shops")
    return paths, {
        "query": query,
        "addresses": [one for one in addresses if one not in fronts],
        "shops": shops,
    }


def _plan(fields: dict[str, Any], context: "Context", output_format: str, output: str | None) -> None:
    from weighup.jobs.offers import plan_offers
    from weighup.render.sources import plan_document
    from weighup.schemas.common import validate
    from weighup.schemas.offers import OffersRequest

    plan = plan_offers(validate(OffersRequest, fields, "offers"), context)
    write_result(plan, lambda: plan_document(plan, context.language), output_format, output)


def _run(fields: dict[str, Any], context: "Context") -> "OffersResult":
    from weighup.jobs.offers import offers as job
    from weighup.schemas.common import validate
    from weighup.schemas.offers import OffersRequest

    return job(validate(OffersRequest, fields, "offers"), context)


def _request(paths: tuple[str, ...], given: dict[str, Any], context: "Context") -> dict[str, Any]:
    contents = {path: options.table_file(path, given) for path in paths}
    pages = {path: one for path, one in contents.items() if is_page(one["name"], one["content"])}
    return {
        "files": [one for path, one in contents.items() if path not in pages]
        + options.typed_rows("--offer", given["offer"], _TYPED),
        "pages": page_files(pages, given, context),
        "history": given["history"] and files.content_of(given["history"]),
        "accounts": option_text.names(given["account"]),
        "shipping": option_text.pairs("--shipping", given["shipping"], "Acme=4.99"),
        "arrives": option_text.pairs("--arrives", given["arrives"], "Acme=friday"),
        "sources": option_text.names(given["source_names"]),
        "coupons": option_text.names(given["coupon"]),
        "save": not given["no_save"],
        **buyer.terms(given),
    } | options.as_typed(given, *_AS_TYPED)


def _ask_the_rest(result: "OffersResult", fields: dict[str, Any], context: "Context") -> "OffersResult":
    def answered(change: dict[str, Any]) -> "OffersResult":
        new = _run(fields | change, context)
        fields.update(change)
        return new

    while any(one.code == "condition_assumed" for one in result.warnings):
        try:
            result = answered({"conditions": buyer.conditions((ask("condition", context.language, "new"),))})
        except BadInput as error:
            tell(error.message, context.language)
    for step in [step for step in result.next_steps if step.code == "give_shipping"]:
        while cost := ask("shipping", context.language, "", retailer=step.retailer):
            try:
                result = answered({"shipping": fields["shipping"] | {step.offer_id: cost}})
                break
            except BadInput as error:
                tell(error.message, context.language)
    return result
