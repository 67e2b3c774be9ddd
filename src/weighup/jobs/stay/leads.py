"""Leads from Google Hotels, through SerpApi."""

from weighup.errors import WeighupError
from weighup.jobs.context import Context
from weighup.jobs.live import setup
from weighup.jobs.live.observing import cause_of
from weighup.messages import Message, message, say
from weighup.products.sources import Attempt, Observation, key_variables
from weighup.products.stays import Quote, Stay
from weighup.sources.shops import serpapi
from weighup.sources.shops.visit import Buyer, visiting
from weighup.store import runs
from weighup.values.places import Place

_DOMAIN = "hotel-travel"


def find_leads(stay: Stay, home: Place, currency: str, context: Context) -> tuple[list[Quote], list[Message]]:
    """And why there are none, if there are none."""
    if not context.may("live_shops"):
        return [], []
    source = next(one for one in setup.sources(context) if one.kind == "serpapi")
    if source.key not in setup.keys(context):
        return [], [message("no_leads.key", variable=key_variables()[source.key])]
    if context.offline or source.key in map(setup.as_key, context.settings.skip):
        return [], [message("no_leads.offline" if context.offline else "no_leads.skipped")]
    context.attempted(Attempt(source, "not-attempted"))
    try:
        with visiting(source, Buyer(home), setup.access(context)) as visit:
            leads = serpapi.hotels(visit, stay, currency)
        notes = [] if leads else [message("no_leads")]
        seen = Observation(context.now, _DOMAIN, source.key, "unverifiable", "It gives only leads.")
    except WeighupError as error:
        leads, notes = [], [error.message]
        seen = Observation(
            context.now, _DOMAIN, source.key, "dead", say(error.message), cause_of(error.message)
        )
    try:
        runs.append(setup.log_path(context), [seen])
    except WeighupError as error:
        notes.append(message("not_logged", why=error.message))
    return leads, notes
