"""`weighup move`."""

import click

from weighup.cli import options
from weighup.cli.output import choose_format, write_result
from weighup.cli.progress import watched_context


@click.command()
@options.output_options
@options.context_options
def move(output_format: str | None, output: str | None) -> None:
    """Copy the data folder's stores to the PostgreSQL and OpenSearch of the settings, and check the copy.

    \b
    export WEIGHUP_DATABASE_URL=postgresql://weighup@db/weighup WEIGHUP_SEARCH_URL=https://search:9200
    weighup move
    """
    from weighup.jobs.move import move as job
    from weighup.render.move import move_document

    output_format = choose_format(output_format, output)
    with watched_context() as context:
        result = job(context)
    write_result(result, lambda: move_document(result), output_format, output)
