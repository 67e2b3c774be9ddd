"""The rates in force for a job: the shipped ones under the user's."""

from weighup.formats.rate_files import rate_book
from weighup.jobs.context import Context, parse_toml, read_toml
from weighup.schemas.rates import RatesFile
from weighup.values.rates import RateBook


def load_rates(given: RatesFile | None, context: Context) -> RateBook:
    """A file given with the request takes the place of the one in the data folder."""
    path = context.home / "rates.toml"
    own, name = (parse_toml(given.content, given.name), given.name) if given else (read_toml(path), str(path))
    return rate_book(context.now.astimezone().date(), own, name)
