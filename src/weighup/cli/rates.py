"""`weighup rates`."""

import click

from weighup.cli import files, options
from weighup.cli.output import choose_format, write_result
from weighup.values.text import valid


@click.command()
@click.argument("search", nargs=-1, metavar="[TABLE|KEY]...")
@click.option("--due", is_flag=True, help="Only the rows that are due for review.")
@options.rates_option
@options.language_option
@options.output_options
@options.context_options
def rates(
    search: tuple[str, ...], due: bool, rates_path: str | None, output_format: str | None, output: str | None
) -> None:
    """Show and check the tax, duty and shipping figures, with your own laid over them.

    \b
    weighup rates
    weighup rates US-NJ
    weighup rates tariff --due
    """
    from weighup.jobs.rates import rates as job
    from weighup.render.rates import rates_document
    from weighup.schemas.common import validate
    from weighup.schemas.rates import RatesRequest

    output_format = choose_format(output_format, output, *filter(None, [rates_path]))
    fields = {
        "search": list(map(valid, search)),
        "due_only": due,
        "rates_file": rates_path and files.content_of(rates_path),
    }
    context = options.job_context()
    result = job(validate(RatesRequest, fields, "rates"), context)
    write_result(
        result,
        lambda: rates_document(result, context.language, summary=not (search or due)),
        output_format,
        output,
    )
