"""A product as a record of an export, and back."""

from datetime import UTC, datetime
from decimal import Decimal

from weighup.products.catalog import (
    CatalogProduct,
    Pricing,
    SpecColumn,
    Stock,
    StoredSpec,
    Variant,
    digits_of,
)
from weighup.schemas.export import ProductRecord, SpecRecord, VariantRecord

_OF_PRODUCT = ("feed", "id", "name", "brand", "categories", "tags", "description", "alias", "parser")
_OF_VARIANT = ("id", "name", "sku", "gtin", "mpn", "alias", "url", "image", "options", "private", "status")


def product_record(product: CatalogProduct) -> ProductRecord:
    return ProductRecord(
        type="product",
        specs=_spec_records(product.specs),
        variants=[*map(_variant_record, product.variants)],
        **{name: getattr(product, name) for name in _OF_PRODUCT},
    )


def recorded_product(record: ProductRecord) -> CatalogProduct:
    return CatalogProduct(
        specs=_specs(record.specs),
        variants=tuple({one.id: _variant(one) for one in record.variants}.values()),
        **{name: getattr(record, name) for name in _OF_PRODUCT},
    )


def _spec_records(specs: tuple[StoredSpec, ...]) -> list[SpecRecord]:
    return [SpecRecord(raw=raw, value=value, **column._asdict()) for column, raw, value in specs]


def _specs(records: list[SpecRecord]) -> tuple[StoredSpec, ...]:
    return tuple(
        StoredSpec(
            SpecColumn(one.name, one.attribute, one.kind, one.unit, one.written, one.assumed),
            one.raw,
            one.value,
        )
        for one in records
    )


def _variant_record(variant: Variant) -> VariantRecord:
    pricing, stock = variant.pricing, variant.stock

    def amount(minor: int | None) -> Decimal | None:
        money = pricing.money(minor)
        return money.amount if money else None

    def time(seconds: int | None) -> datetime | None:
        return None if seconds is None else datetime.fromtimestamp(seconds, UTC)

    return VariantRecord(
        price=amount(pricing.regular),
        sale_price=amount(pricing.sale),
        former_price=amount(pricing.former),
        currency=pricing.currency,
        price_assumed=pricing.doubtful,
        sale_from=time(pricing.sale_from),
        sale_until=time(pricing.sale_until),
        stock_state=stock.state,
        quantity=stock.quantity,
        stock_at=time(stock.at),
        specs=_spec_records(variant.specs),
        **{name: getattr(variant, name) for name in _OF_VARIANT},
    )


def _variant(record: VariantRecord) -> Variant:
    def minor(amount: Decimal | None) -> int | None:
        return None if amount is None else round(amount.scaleb(digits_of(record.currency)))

    def seconds(moment: datetime | None) -> int | None:
        return None if moment is None else int(moment.timestamp())

    return Variant(
        specs=_specs(record.specs),
        pricing=Pricing(
            minor(record.price),
            record.currency,
            minor(record.sale_price),
            minor(record.former_price),
            seconds(record.sale_from),
            seconds(record.sale_until),
            record.price_assumed,
        ),
        stock=Stock(record.stock_state, record.quantity, seconds(record.stock_at)),
        **{name: getattr(record, name) for name in _OF_VARIANT},
    )
