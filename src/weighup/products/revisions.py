"""What a new listing does to a stored product."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any, NamedTuple

from weighup.products.catalog import CatalogProduct, Pricing, Stock, StoredSpec, Variant


class Difference(NamedTuple):
    what: str  # "price", "stock", "status", "variants" or "details"
    before: Variant | None = None
    after: Variant | None = None


class Amendment(NamedTuple):
    """A row of a file of stock or prices. What it does not state stays as it is."""

    line: int | None
    code: str
    pricing: Pricing
    clears: frozenset[str]  # the fields of Pricing that it empties
    stock: Stock


def revised(old: CatalogProduct, new: CatalogProduct, retire: bool) -> CatalogProduct:
    """Variants that are no longer listed stay, with the specs that they had."""
    listed = {variant.id for variant in new.variants}
    unlisted = [variant for variant in old.variants if variant.id not in listed]
    if not unlisted:
        return new
    shared = tuple(spec for spec in new.specs if spec in old.specs)

    def with_own(variant: Variant, inherited: tuple[StoredSpec, ...]) -> Variant:
        return replace(variant, specs=(*(one for one in inherited if one not in shared), *variant.specs))

    # The stand-in variant of a product that had no options ends when it gets some.
    kept = [
        replace(one, status="retired") if retire or (one.id == old.id and not old.variants[1:]) else one
        for one in unlisted
    ]
    variants = [
        *(with_own(one, new.specs) for one in new.variants),
        *(with_own(one, old.specs) for one in kept),
    ]
    places = {variant.id: place for place, variant in enumerate(old.variants)}
    variants.sort(key=lambda variant: places.get(variant.id, len(places)))
    return replace(new, specs=shared, variants=tuple(variants))


def retired(product: CatalogProduct) -> CatalogProduct:
    return product.with_variants([replace(variant, status="retired") for variant in product.variants])


def amended(variant: Variant, amendment: Amendment) -> Variant:
    old, new = variant.pricing, amendment.pricing
    stated: dict[str, Any] = dict.fromkeys(amendment.clears)
    stated |= {name: value for name, value in new._asdict().items() if value}
    if new.regular or new.sale:
        # A bare "$" is the feed's own dollar. Amounts in another currency leave none of the old standing.
        if new.currency and old.currency and new.currency != old.currency:
            old = Pricing()
        stated["doubtful"] = new.doubtful
    pricing = Pricing(**old._asdict() | stated)
    return replace(
        variant, pricing=pricing, stock=amendment.stock if amendment.stock.state else variant.stock
    )


def differences(old: CatalogProduct, new: CatalogProduct) -> list[Difference]:
    """One of each sort. That the same stock was confirmed at a later time is none."""
    found: dict[str, Difference] = {}
    for difference in _differences(old, new):
        found.setdefault(difference.what, difference)
    return list(found.values())


def _differences(old: CatalogProduct, new: CatalogProduct) -> Iterator[Difference]:
    before = {variant.id: variant for variant in old.variants}
    if before.keys() != {variant.id for variant in new.variants}:
        yield Difference("variants")
    for variant in new.variants:
        if (was := before.get(variant.id)) is None:
            continue
        if was.status != variant.status:
            yield Difference("status", was, variant)
        if was.pricing != variant.pricing:
            yield Difference("price", was, variant)
        if was.stock[:2] != variant.stock[:2]:
            yield Difference("stock", was, variant)
        if _details(old, was) != _details(new, variant):
            yield Difference("details")
    if _description(old) != _description(new):
        yield Difference("details")


def _description(product: CatalogProduct) -> tuple[object, ...]:
    return product.name, product.brand, product.categories, product.tags, product.description, product.alias


def _details(product: CatalogProduct, variant: Variant) -> tuple[object, ...]:
    codes = variant.sku, variant.gtin, variant.mpn, variant.alias
    specs = {*product.specs, *variant.specs}
    return variant.name, codes, variant.url, variant.image, variant.options, variant.private, specs
