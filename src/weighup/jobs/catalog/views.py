"""Products in the shapes that replies give them."""

from collections.abc import Iterable
from typing import Any

from weighup.products.catalog import CatalogProduct, StoredSpec, Variant
from weighup.schemas.catalog import ShowResult, SpecView, VariantView
from weighup.schemas.common import Note
from weighup.values.dates import stamp_of


def terms_of(variant: Variant, now: int) -> dict[str, Any]:
    pricing, stock = variant.pricing, variant.stock
    price, was = pricing.money(pricing.due(now)), pricing.money(pricing.was(now))
    return {
        "price": price and price.plain(),
        "list_price": was and was.plain(),
        "currency": price and price.currency,
        "currency_sign": price and price.sign,
        "price_assumed": pricing.doubtful,
        "stock_state": stock.state,
        "quantity": stock.quantity,
        "stock_at": None if stock.at is None else stamp_of(stock.at),
        "status": variant.status,
    }


def product_view(
    product: CatalogProduct, now: int, chosen: Variant | None = None, warnings: Iterable[Note] = ()
) -> ShowResult:
    chosen = chosen or product.offered(now)[0]
    return ShowResult(
        id=product.id,
        feed=product.feed,
        name=product.name,
        brand=product.brand,
        categories=[*product.categories],
        tags=[*product.tags],
        description=product.description,
        variant_id=chosen.id,
        specs=_spec_views(product.specs),
        variants=[_variant_view(variant, now) for variant in product.variants],
        warnings=[*warnings],
        **terms_of(chosen, now),
    )


def _variant_view(variant: Variant, now: int) -> VariantView:
    until = variant.pricing.sale_until if variant.pricing.is_on_sale(now) else None
    return VariantView(
        id=variant.id,
        name=variant.name,
        sku=variant.sku,
        gtin=variant.gtin,
        mpn=variant.mpn,
        url=variant.url,
        image=variant.image,
        options=dict(variant.options),
        sale_until=stamp_of(until) if until else None,
        specs=_spec_views(variant.specs),
        **terms_of(variant, now),
    )


def _spec_views(specs: Iterable[StoredSpec]) -> list[SpecView]:
    return [
        SpecView(
            name=column.name or column.attribute,
            attribute=column.attribute,
            kind=column.kind,
            raw=raw,
            value=value,
            unit=column.unit,
            assumed=column.assumed,
        )
        for column, raw, value in specs
    ]
