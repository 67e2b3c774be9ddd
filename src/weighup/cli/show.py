"""`weighup show`."""

import click

from weighup.cli import options
from weighup.cli.output import choose_format, write_result
from weighup.values.text import valid


@click.command()
@click.argument("code", metavar="ID")
@options.output_options
@options.context_options
def show(code: str, output_format: str | None, output: str | None) -> None:
    """Print one product of the catalog, by its id, SKU or GTIN.

    \b
    weighup import examples/shop.csv --currency USD
    weighup show 00417
    weighup show shop:00417
    """
    from weighup.jobs.catalog.show import show as job
    from weighup.render.products import product_document
    from weighup.schemas.catalog import ShowRequest

    output_format = choose_format(output_format, output)
    result = job(ShowRequest(id=valid(code)), options.job_context())
    write_result(result, lambda: product_document(result), output_format, output)
