"""What a new listing does to a stored product."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from operator import is_
from typing import Any, NamedTuple

from weighup.products.catalog import CatalogProduct, Pricing, Stock, StoredSpec, Variant
from weighup.values.money import SHARED_SIGNS
from weighup.values.text import name_key


class Difference(NamedTuple):
    what: str  # "price", "stock", "status", "variants" or "details"
    before: Variant | None = None
    after: Variant | None = None
    more: int = 0  # other variants that changed in the same way


class Amendment(NamedTuple):
    """A row of a file of stock or prices. What it does not state stays as it is."""

    line: int | None
    code: str
    kind: str | None  # "sku", "gtin" or "mpn", where the file says which sort of code it is
    pricing: Pricing
    clears: frozenset[str]  # the fields of Pricing that it empties
    stock: Stock
    is_count: bool  # it gives a quantity, and no word for the state
    is_dated: bool


class Coverage(NamedTuple):
    """The fields and specs that a file has a column for. Of the others it says nothing."""

    fields: frozenset[str]
    specs: frozenset[str] | None  # by name key; None for all


_OF_PRODUCT = {"brand": "brand", "categories": "category", "tags": "tags", "description": "description"}
_STILL_ON_ORDER = (("out_of_stock", "backorder"), ("out_of_stock", "preorder"))
_OF_VARIANT = ("sku", "gtin", "mpn", "alias", "url", "image")


def revised(
    old: CatalogProduct, new: CatalogProduct, coverage: Coverage | None, retire: bool
) -> CatalogProduct:
    """Without a `coverage`, the listing is the whole truth about the variants in it."""
    if new == old:
        return new
    before = {one.id: _with_specs(one, old) for one in old.variants}
    listed = {one.id: _with_specs(one, new) for one in new.variants}
    is_product_only = [*listed] == [new.id] and new.id not in before and not retire
    if coverage:
        if is_product_only:
            listed = _for_each(listed[new.id], before, coverage, old.description)
        else:
            known = listed.keys() & before.keys()
            listed |= {key: _completed(before[key], listed[key], coverage, old.description) for key in known}
        kept = {
            name: getattr(old, name) for name, field in _OF_PRODUCT.items() if field not in coverage.fields
        }
        # Rows that were matched to their product here carry the names of its variants, at best.
        if new.name == new.id or (
            old.variants[1:] and "parent" not in coverage.fields and not is_product_only
        ):
            kept["name"] = old.name
        new = replace(new, alias=new.alias or old.alias, **kept)
    elif is_product_only and listed[new.id].pricing == Pricing():
        listed = {}
    is_draft = new.status == "draft" and (coverage is None or "status" in coverage.fields)
    names = dict.fromkeys(name for one in old.variants for name in one.options)
    added = [_with_options(one, names) for key, one in listed.items() if key not in before]

    def unlisted(variant: Variant) -> Variant:
        if retire or any(_supersedes(one, variant, old) for one in added):
            return replace(variant, status="retired")
        return replace(variant, status="draft") if is_draft and variant.status == "active" else variant

    variants = {key: listed.get(key) or unlisted(one) for key, one in before.items()}
    return factored(new, [*variants.values(), *added])


def with_newer_stock(old: CatalogProduct, new: CatalogProduct) -> CatalogProduct:
    """Last night's export must not put back in stock what sold out this morning."""
    stored = {one.id: one.stock for one in old.variants if one.stock.state}

    def newer(variant: Variant) -> Variant:
        stock = stored.get(variant.id)
        if stock and variant.stock.at and (stock.at or 0) > variant.stock.at:
            return replace(variant, stock=stock)
        return variant

    variants = [*map(newer, new.variants)]
    return new if all(map(is_, variants, new.variants)) else new.with_variants(variants)


def _with_options(variant: Variant, names: Iterable[str]) -> Variant:
    """Listed alone, a variant differs from nothing. Its siblings show which of its specs are options."""
    raws = {spec.column.name: spec.raw for spec in variant.specs}
    return replace(variant, options=variant.options or {name: raws[name] for name in names if name in raws})


def _supersedes(new: Variant, old: Variant, product: CatalogProduct) -> bool:
    """A variant's id may hold its options, and so change when the product gets another."""
    if old.id == product.id and not product.variants[1:]:
        return new.options.keys().isdisjoint(spec.column.name for spec in old.specs)
    is_same_article = old.sku and old.sku == new.sku and len(old.options) != len(new.options)
    return bool(is_same_article) or new.id == f"{product.id}/{old.id}"


def _for_each(
    row: Variant, variants: dict[str, Variant], coverage: Coverage, description: str
) -> dict[str, Variant]:
    """A row for the product alone speaks for all its variants, though not of their codes or stock."""
    fields = coverage.fields - {*_OF_VARIANT, "name", "stock", "quantity"}
    fields -= {"price", "regular_price", "sale_price"} if row.pricing == Pricing() else set()
    shared = Coverage(fields, frozenset(name_key(spec.column.name) for spec in row.specs))
    return {
        key: _completed(one, replace(row, id=key), shared, description)
        for key, one in variants.items()
        if one.status != "retired"
    }


def factored(product: CatalogProduct, variants: Sequence[Variant]) -> CatalogProduct:
    """Of variants that each have all their specs: the product with those that they share."""
    shared = tuple(spec for spec in variants[0].specs if all(spec in one.specs for one in variants[1:]))
    own = (replace(one, specs=tuple(spec for spec in one.specs if spec not in shared)) for one in variants)
    return replace(product, specs=shared, variants=tuple(own))


def _with_specs(variant: Variant, product: CatalogProduct) -> Variant:
    return replace(variant, specs=(*product.specs, *variant.specs))


def _completed(old: Variant, new: Variant, coverage: Coverage, description: str) -> Variant:
    fields = coverage.fields
    kept: dict[str, Any] = {name: getattr(old, name) for name in _OF_VARIANT if name not in fields}
    kept |= {"name": old.name} if "name" not in fields or (old.options and "parent" not in fields) else {}
    kept |= {"stock": old.stock} if fields.isdisjoint(("stock", "quantity")) else {}
    kept |= {"status": old.status} if "status" not in fields and old.status == "draft" else {}
    attributes = {spec.column.attribute for spec in new.specs}

    def stays(spec: StoredSpec) -> bool:
        if coverage.specs is None:
            return False
        name = spec.column.name
        is_from_prose = not name or (name in description and spec.raw in description)
        is_restated = name_key(name) in coverage.specs or (is_from_prose and "description" in fields)
        return not is_restated and spec.column.attribute not in attributes

    specs = (*new.specs, *filter(stays, old.specs))
    raws = {spec.column.name: spec.raw for spec in specs}
    return replace(
        new,
        options=new.options or {name: raws[name] for name in old.options if name in raws},
        specs=specs,
        private={name: text for name, text in old.private.items() if name not in fields} | dict(new.private),
        pricing=_repriced(old.pricing, new.pricing, fields),
        **kept,
    )


def _repriced(old: Pricing, new: Pricing, fields: frozenset[str]) -> Pricing:
    """A new price ends a sale of which the file says nothing. A new regular price does not."""
    if fields.isdisjoint(("price", "regular_price", "sale_price")):
        return old
    if new.currency is None or old.currency in SHARED_SIGNS.get(new.currency, ()):
        new = new.renamed(old.currency) if new.regular or new.sale else new
    if new.currency not in (old.currency, None):
        return new
    if fields.isdisjoint(("price", "regular_price")):
        return new._replace(regular=old.regular, former=old.former, currency=old.currency)
    if fields.isdisjoint(("price", "sale_price")) and new.regular:
        return new._replace(sale=old.sale, sale_from=old.sale_from, sale_until=old.sale_until)
    return new


def retired(product: CatalogProduct) -> CatalogProduct:
    return product.with_variants([replace(variant, status="retired") for variant in product.variants])


def amended(variant: Variant, amendment: Amendment) -> Variant:
    old, new = variant.pricing, amendment.pricing
    stated: dict[str, Any] = dict.fromkeys(amendment.clears)
    stated |= {name: value for name, value in new._asdict().items() if value}
    if new.regular or new.sale:
        # Amounts in another currency leave none of the old standing.
        if new.currency and old.currency and new.currency != old.currency:
            old = Pricing()
        stated["doubtful"] = new.doubtful
    pricing, stock = Pricing(**old._asdict() | stated), amendment.stock
    if amendment.is_count and (stock.state, variant.stock.state) in _STILL_ON_ORDER:
        stock = stock._replace(state=variant.stock.state)
    return replace(variant, pricing=pricing, stock=stock if stock.state else variant.stock)


def differences(old: CatalogProduct, new: CatalogProduct) -> list[Difference]:
    """One of each sort. That the same stock was confirmed at a later time is none."""
    found: dict[str, Difference] = {}
    for difference in _differences(old, new):
        first = found.get(difference.what)
        found[difference.what] = first._replace(more=first.more + 1) if first else difference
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
