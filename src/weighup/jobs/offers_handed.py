"""The offers in the files and saved pages that were handed in."""

from collections.abc import Sequence
from typing import NamedTuple

from weighup.formats.offer_files import Reads, read_offer_files
from weighup.jobs.context import Context
from weighup.messages import Message
from weighup.products.offers import FailedRead, Offer
from weighup.schemas.common import PageFile, TableFile
from weighup.values.dates import Calendar
from weighup.values.places import Place


class _PageRead(NamedTuple):
    mark: object  # which a copy of the page has too
    read: Offer | FailedRead
    notes: Sequence[Message]


class Handed(NamedTuple):
    rows: Reads
    pages: Sequence[_PageRead]


def read_handed(
    files: Sequence[TableFile], pages: Sequence[PageFile], place: Place, context: Context
) -> Handed:
    rows = read_offer_files(files, place, Calendar(context.now, place.country))
    return Handed(rows, [_read_page(one, place, context) for one in pages])


def _read_page(file: PageFile, place: Place, context: Context) -> _PageRead:
    from weighup.formats.pages.as_offer import read_of
    from weighup.formats.pages.reading import read_page_file
    from weighup.formats.pages.saved import inflated

    page = read_page_file(file, context.now)
    # One page under two addresses may show two variants.
    variant = page.offer and repr((page.offer.sku, page.offer.options))
    mark = inflated(file.content or b"", file.name), page.shop, variant
    return _PageRead(mark, *read_of(page, file.name, place))


def together(parts: Sequence[Handed]) -> tuple[Reads, list[Message]]:
    """With the pages' notes. A copy of a page is no second read, whatever its time."""
    reads, distinct = Reads(), dict[object, _PageRead]()
    for part in parts:
        reads.extend(part.rows)
        for page in part.pages:
            distinct.setdefault(page.mark, page)
    for page in distinct.values():
        reads.add(page.read)
    return reads, [note for page in distinct.values() for note in page.notes]
