"""One product of the catalog."""

from typing import NamedTuple

from weighup.errors import BadInput
from weighup.jobs.catalog.views import product_view
from weighup.jobs.context import Context
from weighup.messages import message
from weighup.products.catalog import CatalogProduct, Variant
from weighup.schemas.catalog import ShowRequest, ShowResult
from weighup.schemas.common import note
from weighup.store.products import Products
from weighup.values.text import shorten


class Found(NamedTuple):
    product: CatalogProduct
    variant: Variant | None  # if the code was one variant's


def show(request: ShowRequest, context: Context) -> ShowResult:
    with context.catalog() as catalog, catalog.products.snapshot():
        found = find(catalog.products, request.id, context.may("catalog"))
        if found is None:
            raise BadInput(
                "unknown_product.catalog" if catalog.products.feeds() else "empty_catalog",
                name=shorten(request.id, 80),
            )
    status = (found.variant or found.product).status
    notes = (
        [] if status == "active" else [note(message(f"not_for_sale.{status}", name=found.product.name), "en")]
    )
    return product_view(found.product, context.seconds, found.variant, notes)


def find(products: Products, code: str, everything: bool) -> Found | None:
    """By a code alone if only one product has it, else as `feed:code`. `everything` finds drafts too."""
    code = code.strip()
    feed, _, rest = code.partition(":")
    places = (rest and products.locate(rest, feed)) or products.locate(code)
    loaded = products.load([place.product for place in places[:50]])
    loaded = {number: one for number, one in loaded.items() if everything or one.status == "active"}
    # A feed that was replaced by another leaves retired twins of everything.
    current = {number: one for number, one in loaded.items() if one.status != "retired"} or loaded
    if len(current) > 1:
        keys = [one.key for one in current.values()]
        raise BadInput("ambiguous_product.catalog", name=shorten(code, 80), keys=keys[:6])
    for number, product in current.items():
        own = [place.place for place in places if place.product == number]
        variant = product.variants[own[0]] if len(own) == 1 and own[0] is not None else None
        if not everything:
            if variant and variant.status != "active":
                return None
            product = product.with_variants([one for one in product.variants if one.status == "active"])
        return Found(product, None if variant and variant.id == product.id else variant)
    return None
