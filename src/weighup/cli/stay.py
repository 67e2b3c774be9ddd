"""`weighup stay`."""

from typing import TYPE_CHECKING, Any

import click

from weighup.cli import files, options
from weighup.cli.asking import ask, can_ask
from weighup.cli.output import choose_format, write_result
from weighup.cli.pages import page_files
from weighup.errors import BadInput
from weighup.formats import option_text
from weighup.values.links import is_address
from weighup.values.text import valid

if TYPE_CHECKING:
    from weighup.jobs.context import Context
    from weighup.schemas.stay import StayResult

_AS_TYPED = (
    "check_in",
    "check_out",
    "nights",
    "adults",
    "rooms",
    "car",
    "tax_included",
    "refundable_only",
    "firm_dates",
    "currency",
    "top",
)


@click.command()
@click.argument("words", nargs=-1, metavar="PLACE|FILE...")
@click.option("--check-in", metavar="DAY", help="Such as 2027-03-04, 'Mar 4' or friday.")
@click.option("--check-out", metavar="DAY", help="Or give --nights.")
@click.option("--nights", type=click.IntRange(1, 366), metavar="N", help="How long, where no dates say.")
@click.option(
    "--adults", type=click.IntRange(1, 99), metavar="N", help="For the links, and for charges by the person."
)
@click.option(
    "--rooms", type=click.IntRange(1, 99), metavar="N", help="Nightly rates and resort fees are for one."
)
@click.option(
    "--car/--no-car", default=None, help="Whether parking counts; by default, if a quote mentions it."
)
@click.option("--parking", multiple=True, metavar="HOTEL=COST", help="What parking costs a night.")
@click.option("--tax-included", is_flag=True, help="Prices that do not say include their tax.")
@click.option("--refundable-only", is_flag=True, help="Only rates that can be cancelled for free.")
@click.option("--firm-dates", is_flag=True, help="Let a non-refundable rate win.")
@click.option("--allow", multiple=True, metavar="NAMES", help="Also rank L4 or L5 channels.")
@click.option(
    "--quote", multiple=True, metavar="FIELD=VALUE,...", help="A typed row: 'hotel=Park,total=$344.50'."
)
@click.option(
    "--set", "corrections", multiple=True, metavar="FIELD=VALUE", help="Correct what was read in a summary."
)
@click.option("--yes", is_flag=True, help="What was read in the summaries is right.")
@click.option("--currency", metavar="CODE", help="To rank in, and of bare numbers.")
@click.option(
    "--rate", multiple=True, metavar="CODE=N", help="What 1 of another currency is worth: EUR=1.10."
)
@click.option(
    "--top", type=click.IntRange(min=0), metavar="N", help="List the first N; 20 by default, 0 for all."
)
@click.option("--explain", is_flag=True, help="The full report, with every line's source.")
@options.page_options
@options.table_options
@options.language_option
@options.output_options
@options.context_options
def stay(
    words: tuple[str, ...], output_format: str | None, output: str | None, explain: bool, **given: Any
) -> None:
    """Rank hotels and booking channels by the cost of the whole stay: tax, parking and fees included.

    A FILE is a table of quotes, a sheet of fees, an agent's evidence, or Booking's "Your Details" page, saved
    or pasted; - is stdin. A PLACE with dates gives a search link for each channel. Nothing is ever booked.

    \b
    weighup stay examples/stay.csv --nights 2
    weighup stay examples/stay.csv --nights 2 --no-car --refundable-only
    weighup stay 'Times Square, New York' --check-in friday --nights 2
    weighup stay examples/your-details.txt --yes
    """
    given = options.valid_values(given)
    if address := next(filter(is_address, words), None):
        raise BadInput("not_a_summary.address", file=address[:80])
    paths = tuple(
        dict.fromkeys(one for one in words if files.is_file(one) and not files.user_path(one).is_dir())
    )
    place = " ".join(valid(one) for one in words if one not in paths)
    if not (words or given["quote"]):
        if not files.is_piped():
            raise BadInput("no_input.stay")
        paths = (files.STDIN,)
    output_format = choose_format(output_format, output, *paths)
    given["top"] = options.top_for(output_format, given["top"])
    context = options.job_context()
    fields = _request(paths, given, context) | {"place": place or None}

    from weighup.render.stay import stay_document

    result = _run(fields, context)
    if (
        result.needs_confirmation
        and can_ask()
        and files.STDIN not in paths
        and _is_confirmed(result, context)
    ):
        result = _run(fields | {"summaries_confirmed": True}, context)
    is_terminal = output_format == "table"
    write_result(
        result,
        lambda: stay_document(
            result, context.language, brief=is_terminal and not explain, narrow=is_terminal
        ),
        output_format,
        output,
    )
    if result.needs_confirmation:
        click.get_current_context().exit(3)


def _run(fields: dict[str, Any], context: "Context") -> "StayResult":
    from weighup.jobs.stay.pricing import stay as job
    from weighup.schemas.common import validate
    from weighup.schemas.stay import StayRequest

    return job(validate(StayRequest, fields, "stay"), context)


def _request(paths: tuple[str, ...], given: dict[str, Any], context: "Context") -> dict[str, Any]:
    from weighup.formats.stay_files import holds_summary

    contents = {path: options.table_file(path, given) for path in paths}
    pages = {
        path: one
        for path, one in contents.items()
        if holds_summary(one["name"], one["content"], one["encoding"])
    }
    tables = [one for path, one in contents.items() if path not in pages]
    return {
        "files": tables + options.typed_rows("--quote", given["quote"], "'hotel=Park,total=$344.50'"),
        "summaries": page_files(pages, given, context),
        "summaries_confirmed": given["yes"],
        "corrections": dict(one.partition("=")[::2] for one in given["corrections"]),
        "parking": option_text.pairs("--parking", given["parking"], "'Park Inn=20'"),
        "allow": [name.upper() for name in option_text.names(given["allow"])],
        "rates": option_text.rates(given["rate"]),
    } | options.as_typed(given, *_AS_TYPED)


def _is_confirmed(result: "StayResult", context: "Context") -> bool:
    from weighup.render.stay import summary_document
    from weighup.render.terminal import to_terminal

    click.echo(to_terminal(summary_document(result, context.language)), err=True)
    return ask("summary", context.language, "no").lower() in ("y", "yes", "是", "对")
