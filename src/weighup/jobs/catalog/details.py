"""The products that a comparison names: from the catalog, else a product-details API, else its cache."""

import io
import os
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Literal
from urllib.parse import quote

from weighup.errors import BadInput, WeighupError
from weighup.formats.decoding import decode
from weighup.jobs.catalog.search import variants_meeting
from weighup.jobs.catalog.show import Found, find
from weighup.jobs.context import Context
from weighup.messages import Message
from weighup.products.catalog import CachedSpecs, CatalogProduct, Variant
from weighup.schemas.search import SearchRequest
from weighup.values.links import public_address
from weighup.values.text import shorten

Source = Literal["product_catalog", "product_details_api", "cached_specifications"]


@dataclass(frozen=True, slots=True)
class Details:
    id: str  # as the comparison is to call it
    product: CatalogProduct
    variant: Variant
    source: Source
    as_of: int
    failure: Message | None = None  # why the API did not answer


def details_of(codes: Sequence[str], wanted: SearchRequest, context: Context) -> list[Details]:
    """A product stands for the variant that meets the conditions of `wanted`, if any does."""
    with context.catalog() as catalog, catalog.products.snapshot():
        store, everything = catalog.products, context.may("catalog")
        # "a,b" lists two ids, unless it is one.
        codes = [
            one
            for code in codes
            for one in ([code] if find(store, code, everything) else code.split(","))
            if one.strip()
        ]
        found = {code: find(store, code, everything) for code in codes}
        imported = {feed.name: feed.imported_at for feed in store.feeds()}
    open_ended = {
        code: one.product
        for code, one in found.items()
        if one and not one.variant and one.product.variants[1:]
    }
    if wanted.where and open_ended:
        with suppress(BadInput):  # the comparison says what is wrong with a condition
            meeting = variants_meeting(wanted, [*open_ended.values()], context)
            found |= dict(zip(open_ended, map(Found, open_ended.values(), meeting), strict=True))
    details: dict[tuple[str, str], Details] = {}
    for code, one in found.items():
        if one is None:
            own = _from_elsewhere(code, context, has_catalog=bool(imported))
        else:
            own = Details(
                code, one.product, _variant(one, context), "product_catalog", imported[one.product.feed]
            )
        details.setdefault((own.product.feed, own.variant.id if one else code), own)
    return [*details.values()]


def _variant(found: Found, context: Context) -> Variant:
    return found.variant or found.product.offered(context.seconds)[0]


def _from_elsewhere(code: str, context: Context, has_catalog: bool) -> Details:
    template, failure = context.settings.details_url, None
    if template:
        try:
            reply = _fetch(template, code, context)
            details = _read(code, reply, "product_details_api", context.seconds, None, context)
        except WeighupError as error:
            failure = error
        else:
            with context.state() as state:
                state.keep_specs(CachedSpecs(code, reply, context.seconds))
            return details
    if context.has_state:
        with context.state() as state:
            for cached in state.specs(code):
                why = failure.message if failure else None
                return _read(code, cached.reply, "cached_specifications", cached.fetched_at, why, context)
    name = shorten(code, 80)
    if failure is None:
        raise BadInput("unknown_product.catalog" if has_catalog else "empty_catalog.compare", name=name)
    is_unknown = isinstance(failure, BadInput) or failure.message.params.get("status") in (404, 410)
    raise (BadInput if is_unknown else WeighupError)(
        "unknown_product.anywhere", name=name, why=failure.message
    )


def _fetch(template: str, code: str, context: Context) -> str:
    from weighup.sources.http import get

    name = public_address(template).partition("{")[0]
    if context.offline:
        raise BadInput("offline", source=name)
    if not code.strip("."):
        raise BadInput("unknown_product.catalog", name=code)  # in a path it would climb
    token = os.environ.get("WEIGHUP_DETAILS_TOKEN")
    return decode(get(template.replace("{id}", quote(code, safe="")), name, token), name)[0]


def _read(
    code: str, reply: str, source: Source, as_of: int, failure: Message | None, context: Context
) -> Details:
    """A reply may be in any format that `import` reads. Only the product asked for will do."""
    try:
        products = [*_products(reply, context)]
    except BadInput:
        products = []
    asked = [
        Found(one, v if v.id != one.id else None) for one in products for v in one.variants if code in v.codes
    ]
    asked += [Found(one, None) for one in products if code in (one.id, one.alias)]
    if not asked:
        raise WeighupError("source_failed.product", name=shorten(code, 80))
    return Details(code, asked[0].product, _variant(asked[0], context), source, as_of, failure)


def _products(reply: str, context: Context) -> Iterator[CatalogProduct]:
    from weighup.formats.feeds.assembly import assemble
    from weighup.formats.feeds.entries import Log
    from weighup.formats.feeds.reading import Guidance, open_document, read_entries
    from weighup.jobs.catalog.importing import as_read, circumstances
    from weighup.schemas.importing import ImportOptions
    from weighup.store.staging import open_staging

    log = Log("reply")
    given = circumstances(ImportOptions(), context, log)
    guidance = Guidance(given.vocabulary)
    with open_staging(log) as staging:
        staging.fill(read_entries(open_document(io.BytesIO(reply.encode()), guidance, log), guidance, log))
        if staging.named:
            for batch in assemble(staging.groups(), "", as_read(given)):
                yield from batch
