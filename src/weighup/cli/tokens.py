"""`weighup tokens`."""

from typing import Any, get_args

import click

from weighup.cli import options
from weighup.cli.output import choose_format, write_result
from weighup.errors import BadInput
from weighup.products.access import Role


@click.command()
@click.option("--add", metavar="NAME", help="Issue a token, and print its secret once.")
@click.option(
    "--role",
    type=click.Choice(get_args(Role), case_sensitive=False),
    metavar="ROLE",
    help="shopper, merchandiser or SUPERUSER.",
)
@click.option("--revoke", metavar="NAME", help="From now on, it opens nothing.")
@click.option("--delete-all", is_flag=True, help="Delete them all, so that a server on loopback needs none.")
@options.output_options
@options.context_options
def tokens(output_format: str | None, output: str | None, **given: Any) -> None:
    """List, issue and revoke the tokens of `weighup serve`. Once there is one, every request needs one.

    \b
    weighup tokens --add storefront --role shopper
    weighup tokens --revoke storefront
    """
    from weighup.jobs.tokens import tokens as job
    from weighup.render.tokens import tokens_document
    from weighup.schemas.common import validate
    from weighup.schemas.tokens import TokensRequest

    output_format = choose_format(output_format, output)
    if given["add"] and output_format in ("csv", "xlsx"):
        raise BadInput("bad_token.format")
    result = job(validate(TokensRequest, options.valid_values(given), "tokens"), options.job_context())
    write_result(
        result, lambda: tokens_document(result), output_format, output, is_private=bool(result.secret)
    )
