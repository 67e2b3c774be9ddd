"""Pages for `read` and `compare`: saved ones as they are, and addresses fetched."""

from collections.abc import Sequence

from weighup.errors import WeighupError
from weighup.formats.pages.reading import read_page_file
from weighup.jobs.context import Context
from weighup.messages import message
from weighup.products.pages import Page
from weighup.products.sources import Attempt
from weighup.schemas.common import PageFile
from weighup.values.links import site_of


def load_pages(files: Sequence[PageFile], context: Context) -> list[Page]:
    """One that cannot be fetched is `blocked`, with the reason and the way round as its warning."""
    urls = [*dict.fromkeys(one.url or "" for one in files if one.content is None)]
    fetched = dict(zip(urls, _fetched(urls, context), strict=True)) if urls else {}
    return [
        fetched[one.url or ""] if one.content is None else read_page_file(one, context.now) for one in files
    ]


def _fetched(urls: Sequence[str], context: Context) -> list[Page]:
    from weighup.jobs.live import setup
    from weighup.sources.net.threads import each
    from weighup.sources.shops.fetching import fetch_product
    from weighup.sources.shops.visit import Buyer, visiting
    from weighup.values.places import Place

    sources = [setup.page_source(url, ()) for url in urls]
    access = setup.access(context, urls)

    def fetch(at: int) -> Page:
        context.attempted(Attempt(source := sources[at], "not-attempted"))
        try:
            with visiting(source, Buyer(Place("US")), access) as visit:  # a page is told nothing of the buyer
                page = fetch_product(visit, source.address).page
        except WeighupError as error:
            context.attempted(Attempt(source, "failed", error.message))
            raise
        context.attempted(Attempt(source, "read", offers=len(page.offers)))
        return page

    def unfetched(url: str, error: WeighupError) -> Page:
        why = message("unfetched", why=error.message)
        return Page("blocked", "unfetched", url, context.now, "", site_of(url), warnings=[why])

    done = each(fetch, range(len(urls)))
    return [
        unfetched(url, one) if isinstance(one, WeighupError) else one
        for url, one in zip(urls, done, strict=True)
    ]
