"""`weighup recommend`."""

from typing import Any

import click

from weighup.cli import options
from weighup.cli.output import choose_format, write_result
from weighup.cli.progress import watched_context
from weighup.formats import option_text
from weighup.values.text import printable, valid


@click.command()
@click.argument("words", nargs=-1, metavar="[REQUEST]")
@click.option("--category", metavar="NAME", help="The sort of thing, if the request does not say.")
@click.option("--where", multiple=True, metavar="CONDITION", help="A hard filter, such as 'width = wide'.")
@click.option("--budget", metavar="AMOUNT", help="The most to pay.")
@click.option("--stretch", metavar="AMOUNT|N%", help="How far the budget could stretch.")
@click.option("--fits", metavar="ID|MODEL", help="Only what is known to fit this.")
@click.option("--cart", multiple=True, metavar="ID", help="Chosen already: nothing may clash with it.")
@click.option("--in-stock", is_flag=True, help="Leave out what has unknown or stale stock.")
@click.option("--answer", type=click.Choice(["list", "table", "bundle"]), help="The shape of the answer.")
@click.option("--feed", metavar="NAME", help="Only this feed.")
@click.option("--limit", type=click.IntRange(1, 50), default=5, metavar="N", help="How many; 5 by default.")
@click.option("--currency", metavar="CODE", help="The currency of a bare amount.")
@click.option("--rate", multiple=True, metavar="CODE=N", help="What 1 of another currency is worth in it.")
@click.option("--explain", is_flag=True, help="Also list what was left out, and why.")
@options.policy_option
@options.output_options
@options.context_options
def recommend(
    words: tuple[str, ...], explain: bool, output_format: str | None, output: str | None, **given: Any
) -> None:
    """Answer a shopper from the catalog, within the merchant's policy.

    \b
    weighup import examples/outdoor.csv --currency USD
    weighup import examples/fits.csv --as fits
    weighup recommend 'wide trail shoes, size 10, under $120'
    weighup recommend 'a pot that fits the Ember X2 stove'
    weighup recommend --category shoes --where 'width = wide' --budget 120
    """
    from weighup.jobs.recommend.answer import recommend as job
    from weighup.render.recommend import recommend_document
    from weighup.schemas.common import validate
    from weighup.schemas.recommend import RecommendRequest

    output_format, given = choose_format(output_format, output), options.valid_values(given)
    fields = {"text": valid(" ".join(words)), "rates": option_text.rates(given.pop("rate"))}
    request = validate(RecommendRequest, given | fields, "recommend")
    with watched_context() as context:
        result = job(request, context)
    write_result(result, lambda: recommend_document(result, explain), output_format, output)
    if output_format == "csv":  # which has no place for them
        said = [] if result.items else [result.message, result.question.message if result.question else ""]
        for text in filter(None, (*said, *(one.message for one in result.warnings))):
            click.echo(printable(text), err=True)
