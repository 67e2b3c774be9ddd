"""Picks as a reply shows them, alone and side by side. Nothing private reaches these."""

import re
from collections.abc import Iterator, Sequence
from datetime import UTC

from weighup.errors import BadInput
from weighup.jobs.catalog.views import terms_of
from weighup.jobs.recommend.shop import Shop
from weighup.jobs.recommend.shortlist import Brief, Pick
from weighup.messages import say
from weighup.products.catalog import StoredSpec
from weighup.products.filters import filters
from weighup.products.query import holds
from weighup.rules.recommend.constraints import Constraint
from weighup.rules.recommend.evidence import evidence_for
from weighup.rules.recommend.selections import is_selected
from weighup.rules.recommend.typed import typed_constraints
from weighup.schemas.policy import Promotion
from weighup.schemas.recommend import Evidence, Item, PromotionView, TableRow
from weighup.values.text import shorten

_ROWS = 40


def item_of(brief: Brief, pick: Pick, shop: Shop) -> Item:
    product, variant, document = pick.product, pick.variant, pick.document
    constraints = [*brief.need.hard, *brief.need.soft, *(one.constraint for one in brief.fittings)]
    met = [one for one in constraints if holds(one.passes, document)]
    evidence = [*filter(None, (evidence_for(one, product, variant, document) for one in met))]
    if orders := brief.together.get((pick.number, None)):
        evidence.append(Evidence(said="", source="orders", value=say("evidence.orders", count=orders)))
    terms, state = terms_of(variant, shop.context.seconds), shop.stock.state(variant.stock)
    terms |= {"stock_state": state, "quantity": None if state == "unknown" else terms["quantity"]}
    del terms["status"]
    return Item(
        product_id=product.id,
        variant_id=variant.id,
        feed=product.feed,
        name=product.name,
        brand=product.brand,
        options=dict(variant.options),
        url=variant.url,
        stretch=brief.unstretched is not None and not holds(brief.unstretched, document),
        stock_stale=state == "unknown" and variant.stock.state is not None,
        evidence=evidence,
        unmet=[one.said for one in brief.need.soft if one not in met and one.kind != "budget"],
        promotions=[PromotionView(name=one.name, text=one.text) for one in _promotions(pick, shop)],
        **terms,
    )


def _promotions(pick: Pick, shop: Shop) -> Iterator[Promotion]:
    """Only on a plain yes: a condition that cannot be told is a no."""
    today = shop.context.now.astimezone(UTC).date()
    for one in shop.policy.promotions if shop.policy.uses("promotions") else ():
        is_live = (one.starts or today) <= today <= (one.ends or today)
        if is_live and (one.is_empty or is_selected(one, pick.product, pick.variant)):
            try:
                if all(holds(own.passes, pick.document) for own in conditions_of(one, shop)):
                    yield one
            except BadInput:  # `policy test` reports it, and shoppers still get their answer
                continue


def conditions_of(promotion: Promotion, shop: Shop) -> list[Constraint]:
    currency = shop.context.settings.currency
    return typed_constraints(
        promotion.where, shop.shelf, lambda where: filters(where, shop.shelf.scope, currency, lambda *_: {})
    )[0]


def table_of(parts: Sequence[tuple[Brief, Pick]]) -> list[TableRow]:
    """One row for each attribute, in one unit: those asked for first, then those that differ."""
    rows: dict[str, list[StoredSpec | None]] = {}
    for at, (_, pick) in enumerate(parts):
        for spec in (*pick.product.specs, *pick.variant.specs):
            rows.setdefault(spec.column.attribute, [None] * len(parts))[at] = spec
    asked = {one.attribute for brief, _ in parts for one in brief.need.constraints}
    table = [_row(attribute, specs) for attribute, specs in rows.items()]
    table.sort(key=lambda row: (row.attribute not in asked, None in row.shown, len({*row.shown}) == 1))
    return table[:_ROWS]


def _row(attribute: str, specs: Sequence[StoredSpec | None]) -> TableRow:
    figured = [one.column for one in specs if one and one.value is not None and not one.column.is_worded]
    column = next((one for one in figured if one.unit), figured[0] if figured else None)
    values = [
        one.value if one and column and one.column.unit == column.unit and not one.column.is_worded else None
        for one in specs
    ]

    def shown(spec: StoredSpec, value: float | None) -> str:
        text = column.show(spec.raw, value) if column else spec.raw
        text += f" {say('listing.assumed')}" if spec.column.assumed and value is not None else ""
        return shorten(re.sub(r"\s*[|\n]\s*", ", ", text), 80)

    return TableRow(
        attribute=attribute,
        unit=column and column.unit,
        shown=[spec and shown(spec, value) for spec, value in zip(specs, values, strict=True)],
        values=values,
    )
