"""`weighup history`."""

import click

from weighup.cli import options
from weighup.cli.output import choose_format, write_result
from weighup.errors import BadInput
from weighup.values.text import valid


@click.command()
@click.argument("variant", required=False)
@click.option("--delete", is_flag=True, help="Delete the reads of VARIANT.")
@click.option(
    "--all", "everything", is_flag=True, help="With --delete: every read, and the cached exchange rates."
)
@options.language_option
@options.output_options
@options.context_options
def history(
    variant: str | None, delete: bool, everything: bool, output_format: str | None, output: str | None
) -> None:
    """List or delete the prices that `offers` has kept.

    \b
    weighup history
    weighup history 'acme|h5|black' --delete
    """
    from weighup.jobs.history import history as job
    from weighup.render.history import history_document
    from weighup.schemas.history import HistoryRequest

    if delete and (variant is None) != everything:
        raise BadInput("delete_what")
    output_format = choose_format(output_format, output)
    context = options.job_context()
    result = job(HistoryRequest(variant=None if variant is None else valid(variant), delete=delete), context)
    write_result(result, lambda: history_document(result, context.language), output_format, output)
