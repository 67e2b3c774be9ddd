"""What `offers`, `basket` and `buy` ask of a buyer."""

from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING, Any, TypeVar

import click

from weighup.cli import files, options
from weighup.cli.asking import ask, tell
from weighup.errors import BadInput
from weighup.formats import option_text

if TYPE_CHECKING:
    from weighup.jobs.context import Context

_CONDITIONS = {"any": ["new", "refurb", "used"], "refurbished": ["refurb"], "open-box": ["refurb"]}
_AS_TYPED = ("ship_to", "need_by", "min_ratings_count", "authorised_only", "category")
_Command = TypeVar("_Command", bound=Callable[..., Any])


def buyer_options(command: _Command) -> _Command:
    return options.with_options(
        command,
        click.option("--ship-to", metavar="PLACE", help="A code, name or postcode: US-NJ, Germany, 10001."),
        click.option(
            "--condition",
            multiple=True,
            metavar="NAMES",
            help="new (default), refurb, used, a list of them, or any.",
        ),
        click.option(
            "--need-by", metavar="DAY", help="When it must arrive: 2026-03-04, wednesday, '3 days'."
        ),
        click.option("--member", multiple=True, metavar="NAMES", help="Your memberships: prime, walmart+."),
        click.option(
            "--authorised-only",
            "--authorized-only",
            is_flag=True,
            help="Only the maker, the shop itself, or authorised sellers.",
        ),
        click.option("--min-rating", metavar="PERCENT", help="Least seller rating; 95 by default."),
        click.option(
            "--min-ratings-count", type=int, metavar="N", help="Least number of ratings; 500 by default."
        ),
        click.option(
            "--allow", multiple=True, metavar="NAMES", help="Also rank L4 or L5 sellers, or a preorder."
        ),
        click.option(
            "--category", metavar="WORD", help="For duty and exemptions: headphones, or an HTS code."
        ),
        click.option(
            "--tax-rate", metavar="PERCENT", help="Your exact tax rate, or one for a place without."
        ),
        click.option("--duty-rate", metavar="PERCENT", help="The duty rate, where weighup has none."),
        click.option(
            "--rate",
            multiple=True,
            metavar="CODE=N",
            help="What 1 of another currency is worth in yours: EUR=1.10.",
        ),
        options.rates_option,
    )


def search_options(command: _Command) -> _Command:
    return options.with_options(
        command,
        click.option(
            "--depth", type=click.Choice(["quick", "standard", "deep"]), help="Search 3, 6 or 12 sources."
        ),
        click.option(
            "--shop",
            multiple=True,
            metavar="ADDRESS",
            help="Also search this Shopify, WooCommerce or UCP shop.",
        ),
        click.option(
            "--source",
            "source_names",
            multiple=True,
            metavar="NAMES",
            help="Search only these; see `weighup sources`.",
        ),
        click.option(
            "--cart-test", is_flag=True, help="Get shipping and tax, and try coupons, in a throwaway cart."
        ),
        click.option(
            "--shipping", multiple=True, metavar="SHOP=COST", help="A shipping cost that an offer lacks."
        ),
        click.option(
            "--arrives", multiple=True, metavar="SHOP=DAY", help="A delivery date that an offer lacks."
        ),
    )


def terms(given: Mapping[str, Any]) -> dict[str, Any]:
    """What `buyer_options` took, as a request has it."""
    percents = {
        key: option_text.number(f"--{key.replace('_', '-')}", key, given[key].rstrip("% "))
        for key in ("min_rating", "tax_rate", "duty_rate")
        if given[key]
    }
    return {
        "rates_file": given["rates_path"] and files.content_of(given["rates_path"]),
        "conditions": conditions(given["condition"]),
        "allow": [
            name.upper() if len(name) == 2 else name.lower() for name in option_text.names(given["allow"])
        ],
        "memberships": option_text.names(given["member"]),
        "rates": option_text.rates(given["rate"]),
        **percents,
    } | options.as_typed(given, *_AS_TYPED)


def conditions(typed: tuple[str, ...]) -> list[str]:
    names = [
        one for name in option_text.names(typed) for one in _CONDITIONS.get(name.lower(), [name.lower()])
    ]
    if not {*names} <= {*_CONDITIONS["any"]}:
        raise BadInput("bad_option", flag="--condition", text=",".join(typed), example="new,refurb,used")
    return names


def ask_region(context: "Context") -> str:
    from weighup.jobs.context import remember
    from weighup.values.places import FEDERAL, parse_place

    while True:
        try:
            place = parse_place(ask("region", context.language))
            if place.country in FEDERAL and not place.subdivision:
                raise BadInput(f"tax_rate_needed.{place.country}")
        except BadInput as error:
            tell(error.message, context.language)
        else:
            # A bare code may be ambiguous when it is read back, but a name is not.
            remember(context, "ship_to", place.code if place.subdivision else place.name())
            return place.code if place.subdivision else place.name()
