"""`weighup review`."""

import getpass
from contextlib import suppress
from typing import Any, get_args

import click

from weighup.cli import options
from weighup.cli.output import choose_format, write_result
from weighup.formats import option_text
from weighup.schemas.recommend import EscalationReason


@click.command()
@click.option(
    "--resolve", multiple=True, metavar="IDS|all", help="Mark these as dealt with: 3, or 3,4, or all."
)
@click.option("--by", metavar="NAME", help="Who resolved them. By default, the user who is logged in.")
@click.option("--note", metavar="TEXT", help="What was done.")
@click.option("--reason", type=click.Choice(get_args(EscalationReason)), help="Only those of this reason.")
@click.option("--all", "all", is_flag=True, help="List the resolved ones too.")
@click.option("--limit", type=click.IntRange(1, 100_000), default=50, metavar="N", help="50 by default.")
@options.output_options
@options.context_options
def review(output_format: str | None, output: str | None, **given: Any) -> None:
    """List what recommendations have escalated to the merchandiser, and resolve it.

    \b
    weighup review
    weighup review --resolve 3 --note 'Counted the shelf'
    """
    from weighup.jobs.recommend.review import review as job
    from weighup.render.policy import review_document
    from weighup.schemas.common import validate
    from weighup.schemas.review import ReviewRequest

    output_format, given = choose_format(output_format, output), options.valid_values(given)
    named = option_text.names(given["resolve"])
    given |= {"resolve": [one for one in named if one != "all"], "resolve_all": "all" in named}
    with suppress(KeyError, OSError):  # a container's user may have no name
        given["by"] = getpass.getuser() if given["by"] is None else given["by"]
    result = job(validate(ReviewRequest, given, "review"), options.job_context())
    write_result(result, lambda: review_document(result), output_format, output)
