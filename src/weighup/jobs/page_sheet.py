"""Saved pages as the sheet that `compare` scores."""

import json
from collections.abc import Iterator, Sequence

from weighup.errors import BadInput, WeighupError
from weighup.formats.pages.as_offer import of_file
from weighup.formats.pages.as_sheet import corrected, ids_of, row_of, table_of_rows
from weighup.formats.tables import Table
from weighup.jobs.context import Context
from weighup.jobs.live.pages import load_pages
from weighup.messages import Message, message
from weighup.products.attributes import Vocabulary
from weighup.products.pages import Page
from weighup.schemas.common import Note, PageFile, note, validate
from weighup.schemas.compare import CompareRequest, PageSource
from weighup.values.dates import stamp

# These are of buying it, which is the business of `offers`, or say nothing that the sheet does not show.
_UNSAID = ("price_unshown", "stock_of_store")


def page_sheet(
    request: CompareRequest, vocabulary: Vocabulary, context: Context
) -> tuple[Table, list[PageSource], list[Message]]:
    names = [one.name for one in request.pages]
    read = [*zip(ids_of(names), names, load_pages(request.pages, context), strict=True)]
    products = [(key, name, page) for key, name, page in read if page.offer]
    if len(products) < min(2, len(read)):
        name, page = next((name, page) for _, name, page in read if not page.offer)
        raise (WeighupError if page.kind == "unfetched" else BadInput)(
            "too_few_pages", file=name, why=page.warnings[0]
        )
    as_read = [row_of(page, key, vocabulary) for key, _, page in products]
    rows = corrected(as_read, request.corrections, vocabulary)
    table = table_of_rows(rows, ", ".join(key for key, _, _ in products)[:200])
    repriced = {row["id"] for row, old in zip(rows, as_read, strict=True) if row["price"] != old["price"]}
    sources = [
        PageSource(
            product_id=key,
            file=name,
            url=page.url,
            gtin=page.offer.gtin if page.offer else None,
            snapshot_ts=stamp(page.read_at),
            status=page.status,
            confidence=page.confidence,
            cells={header: column[at] for header, column in zip(table.headers, table.columns, strict=True)},
        )
        for at, (key, name, page) in enumerate(products)
    ]
    return table, sources, [*_notes([one for one in read if one[0] not in repriced])]


def sheet_of_pages(pages: Sequence[PageFile], context: Context) -> tuple[str, list[PageSource], list[Note]]:
    """The sheet as JSON, for a caller that will compare the same pages many times."""
    request = validate(CompareRequest, {"pages": pages}, "compare")
    _, sources, notes = page_sheet(request, context.vocabulary(), context)
    return json.dumps([one.cells for one in sources]), sources, [note(one, "en") for one in notes]


def _notes(read: Sequence[tuple[str, str, Page]]) -> Iterator[Message]:
    for _, name, page in read:
        yield from (of_file(one, name) for one in page.warnings if one.code not in _UNSAID)
        if page.offer and not page.specs:
            yield message("no_specs", file=name)
        if page.offer and page.offer.condition in ("used", "refurb"):
            yield message("page_not_new", file=name, condition=message(f"word.{page.offer.condition}"))
