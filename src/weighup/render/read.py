"""What was read off a page, as blocks."""

from collections.abc import Iterator
from decimal import Decimal

from weighup.messages import say
from weighup.render.blocks import Block, Document, Heading, Line, Lines, Table, Value
from weighup.render.common import cautions, minute, money
from weighup.schemas.read import OfferView, ReadResult
from weighup.values.text import shorten

_FEW_SPECS, _FEW_VARIANTS = 15, 8


def read_document(result: ReadResult, explain: bool) -> Document:
    data: list[list[Value]] = [[*OfferView.model_fields]]
    data += [[_flat(value) for value in one.model_dump().values()] for one in result.offers]
    return Document(say("page.title", file=result.file), [*_blocks(result, explain)], data)


def _flat(value: object) -> Value:
    if isinstance(value, dict):
        return "; ".join(f"{name}: {text}" for name, text in value.items() if text)
    return value if value is None or isinstance(value, float) else str(value)


def _blocks(result: ReadResult, explain: bool) -> Iterator[Block]:
    offer = result.offer
    if offer is None:
        yield Lines([Line(one.message, "strong") for one in result.warnings])
        return
    stock = say(f"stock.{offer.stock_state}") if offer.stock_state else say("page.no_stock")
    key = "page.unpriced" if offer.sticker is None else f"page.priced.{result.confidence}"
    where = " · ".join(filter(None, (result.retailer, say("page.saved", time=minute(result.snapshot_ts)))))
    price = _price(offer.sticker, offer)
    price = say("page.for_members", price=price) if offer.membership else price
    lines = [
        Line(offer.title or result.file, "strong"),
        Line(say(key, price=price, stock=stock), "strong"),
    ]
    yield Lines([*lines, Line(where, "quiet")])
    yield from cautions(result.warnings)
    facts = dict(_facts(offer))
    if rows := [[say(f"page.field.{name}"), text] for name, text in facts.items() if text]:
        yield Table([say("page.field.field"), say("page.field.value")], rows)
    if result.offers[1:]:
        listed = result.offers[: None if explain else _FEW_VARIANTS]
        yield Heading(say("page.variants", count=len(result.offers)))
        yield Table(
            [say(f"page.field.{name}") for name in ("options", "sku", "sticker", "stock")],
            [*map(_variant, listed)],
            frozenset({2}),
        ).without_empty()
    if result.specs:
        specs = result.specs[: None if explain else _FEW_SPECS]
        yield Table(
            [say("page.specs", count=len(result.specs)), say("page.field.value")],
            [[one.name, one.value if explain else shorten(one.value, 80)] for one in specs],
        )
    if explain:
        yield Heading(say("page.candidates"))
        headers = [say(f"page.field.{name}") for name in ("field", "value", "origin", "verdict", "text")]
        rows = [
            [one.field, one.value, say(f"source.{one.origin}"), say(f"page.verdict.{one.verdict}"), one.text]
            for one in result.candidates
        ]
        yield Table(headers, rows)
    unsaid = [
        say(f"page.field.{name}").lower()
        for name in ("seller", "shipping", "delivery", "returns")
        if not facts[name]
    ]
    closing = [say("page.unsaid", names=unsaid)] if unsaid else []
    closing += [] if explain else [say("page.more")]
    yield Lines([Line(text, "quiet") for text in closing])


def _price(amount: str | None, offer: OfferView, currency: str | None = None) -> str:
    return money(amount, currency or offer.currency, offer.currency_sign)


def _variant(one: OfferView) -> list[str]:
    stock = say(f"stock.{one.stock_state}") if one.stock_state else ""
    name = " / ".join(one.options.values()) or one.title or ""
    return [shorten(name, 60), one.sku or "", _price(one.sticker, one), stock]


def _facts(offer: OfferView) -> Iterator[tuple[str, str]]:
    def said(key: str, value: object, **params: object) -> str:
        return "" if value is None else say(f"page.{key}", value=value, **params)

    yield "regular_price", _price(offer.regular_price, offer)
    yield "list_price", _price(offer.list_price, offer)
    yield "tax", "" if offer.tax_included is None else say(f"page.tax.{offer.tax_included}".lower())
    yield "coupon", said("coupon", offer.coupon)
    yield "condition", say(f"word.{offer.condition}") if offer.condition else ""
    yield "options", ", ".join(f"{name}: {value}" for name, value in offer.options.items())
    rated = said("seller_rated", offer.seller_rating, count=offer.seller_ratings_count or "?")
    yield "seller", f"{offer.seller_name} ({offer.seller_tier}{rated})" if offer.seller_name else ""
    yield "shipped_by", offer.shipped_by or ""
    yield "ships_from", offer.ships_from or ""
    yield "shipping", _shipping(offer)
    yield "delivery", offer.delivery_date or ""
    yield "returns", said("returns" if offer.return_days else "no_returns", offer.return_days)
    yield "warranty", said("warranty", offer.warranty_months)
    yield (
        "rating",
        said("rating", offer.rating) + (said("reviews", offer.reviews_count) if offer.rating else ""),
    )
    yield from ((name, getattr(offer, name) or "") for name in ("brand", "sku", "gtin", "mpn"))


def _shipping(offer: OfferView) -> str:
    if (terms := offer.shipping) is None:
        return ""
    if terms.cost is None:
        text = say("page.free_from", price=_price(terms.free_over, offer, terms.currency))
    else:
        text = _price(terms.cost, offer, terms.currency) if Decimal(terms.cost) else say("page.free")
    return say("page.to", text=text, place=offer.ship_to) if offer.ship_to else text
