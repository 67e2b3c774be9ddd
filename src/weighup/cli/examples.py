"""`weighup examples`."""

import click

from weighup.cli import options
from weighup.cli.files import user_path
from weighup.cli.output import choose_format, write_result


@click.command()
@click.argument("folder", default="examples", metavar="[FOLDER]")
@options.output_options
@options.context_options
def examples(folder: str, output_format: str | None, output: str | None) -> None:
    """Copy the files that the help and the docs use into FOLDER, by default examples. None is replaced.

    \b
    weighup examples
    """
    from weighup.jobs.examples import copy_examples
    from weighup.render.examples import examples_document

    output_format = choose_format(output_format, output)
    result = copy_examples(user_path(folder))
    write_result(result, lambda: examples_document(result), output_format, output)
