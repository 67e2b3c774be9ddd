"""`weighup sources`."""

import sys
from typing import TYPE_CHECKING, Any

import click

from weighup.cli import options
from weighup.cli.output import choose_format, write_bytes, write_result
from weighup.formats import option_text

if TYPE_CHECKING:
    from collections.abc import Callable

    from weighup.jobs.context import Context
    from weighup.schemas.sources import Change


def _common(command: Any) -> Any:
    return options.language_option(options.output_options(options.context_options(command)))


def _whose(command: Any) -> Any:
    region = click.option("--ship-to", metavar="PLACE", help="Also list the shops of this region.")
    accounts = click.option(
        "--account", multiple=True, metavar="NAMES", help="Accounts and extensions that you use."
    )
    return region(accounts(command))


@click.group(invoke_without_command=True)
@_whose
@_common
@click.pass_context
def sources(ctx: click.Context, /, **given: Any) -> None:
    """Show where `offers` can look, and how to set up what is missing.

    \b
    weighup sources --ship-to US
    weighup sources add https://shop.example
    weighup sources check
    weighup sources refresh
    """
    if ctx.invoked_subcommand is None:
        _show((), False, given)


@sources.command()
@click.argument("names", nargs=-1, metavar="[SOURCE]...")
@_whose
@_common
def check(names: tuple[str, ...], **given: Any) -> None:
    """Try each source with one real search. It exits 1 if any fails; a paid one costs a credit.

    \b
    weighup sources check --ship-to US
    """
    _show(names, True, given)


def _show(names: tuple[str, ...], is_check: bool, given: dict[str, Any]) -> None:
    from weighup.jobs.sources import sources as job
    from weighup.render.sources import sources_document
    from weighup.schemas.sources import SourcesRequest

    output_format, context = choose_format(given["output_format"], given["output"]), options.job_context()
    given = options.valid_values(given | {"names": names})
    request = SourcesRequest(
        ship_to=given["ship_to"],
        accounts=option_text.names(given["account"]),
        check=is_check,
        names=option_text.names(given["names"]),
    )
    result = job(request, context)
    write_result(result, lambda: sources_document(result, context.language), output_format, given["output"])
    if is_check and any(one.state == "failed" for one in result.sources):
        sys.exit(1)


@sources.command()
@click.argument("url", metavar="ADDRESS")
@click.option("--name", metavar="NAME", help="What reports call it.")
@click.option(
    "--platform", type=click.Choice(["shopify", "woocommerce", "ucp"]), help="By default, each is tried."
)
@click.option(
    "--search", metavar="ADDRESS", help="For any other shop: its search, with {query} for the words."
)
@click.option("--control", metavar="WORD", help="Something that it surely sells, to tell a broken search.")
@click.option("--channel", metavar="CLASS", help="Such as brand-direct or category-specialist.")
@click.option("--ships-from", metavar="COUNTRY", help="Its code, if it is abroad.")
@_common
def add(output_format: str | None, output: str | None, **given: Any) -> None:
    """Add a shop to every search.

    \b
    weighup sources add shop.example
    weighup sources add other.example --search 'https://other.example/find?q={query}'
    """
    from weighup.jobs.live.setup import checked
    from weighup.jobs.sources import add_shop
    from weighup.schemas.common import validate
    from weighup.schemas.source_settings import Shop

    stated = {name: value for name, value in options.valid_values(given).items() if value}
    stated |= {"url": checked(given["url"]), "ships_from": stated.get("ships_from", "").upper() or None}
    _change(lambda context: add_shop(validate(Shop, stated, "sources add"), context), output_format, output)


@sources.command()
@click.argument("name", metavar="SHOP")
@_common
def remove(name: str, output_format: str | None, output: str | None) -> None:
    """Remove a shop that you added.

    \b
    weighup sources remove shop.example
    """
    from weighup.jobs.sources import remove_shop

    _change(lambda context: remove_shop(name, context), output_format, output)


@sources.command()
@click.argument("name", metavar="SOURCE")
@click.argument("words", nargs=-1, required=True, metavar="TEXT")
@_common
def correct(name: str, words: tuple[str, ...], output_format: str | None, output: str | None) -> None:
    """Record that a source was wrong, which puts it first to be rechecked.

    \b
    weighup sources correct newegg 'The checkout added a handling fee'
    """
    from weighup.jobs.source_upkeep import correct as job

    _change(lambda context: job(name, " ".join(words), context), output_format, output)


def _change(work: "Callable[[Context], Change]", output_format: str | None, output: str | None) -> None:
    from weighup.render.sources import change_document

    output_format, context = choose_format(output_format, output), options.job_context()
    result = work(context)
    write_result(result, lambda: change_document(result, context.language), output_format, output)


@sources.command()
@click.option("--share", is_flag=True, help="Only the notes, which hold no product, price or region.")
@_common
def refresh(share: bool, output_format: str | None, output: str | None) -> None:
    """From the log and the dates: what to recheck, and how reliable each source has been.

    \b
    weighup sources refresh
    """
    from weighup.jobs.source_upkeep import refresh as job
    from weighup.render.sources import refresh_document

    output_format, context = choose_format(output_format, output), options.job_context()
    result = job(context)
    result = result.model_copy(update={"recheck": [], "warnings": []}) if share else result
    write_result(result, lambda: refresh_document(result, context.language, share), output_format, output)


@sources.command()
@click.option("-o", "--output", metavar="FILE", help="Write to a file.")
def profile(output: str | None) -> None:
    """Print the UCP profile. Host it at an https address, and set that as ucp_profile.

    \b
    weighup sources profile -o profile.json
    """
    from importlib.resources import files

    write_bytes([files("weighup.data").joinpath("ucp-profile.json").read_bytes()], output)
