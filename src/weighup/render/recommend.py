"""A recommendation as blocks: the answer, what was understood, and what was left out."""

from collections.abc import Iterator

from weighup.messages import say
from weighup.render.blocks import Block, Document, Heading, Line, Lines, Matrix, MatrixRow, Table, Value
from weighup.render.common import bullets, cautions, headers, minute, money
from weighup.render.products import branded, price_of
from weighup.schemas.recommend import Evidence, Item, RecommendResult
from weighup.values.text import shorten

_FIELDS = (
    "product_id",
    "variant_id",
    "feed",
    "name",
    "brand",
    "price",
    "currency",
    "stock_state",
    "quantity",
    "url",
)


def recommend_document(result: RecommendResult, explain: bool = False) -> Document:
    opening = [Line(result.message, "strong"), *([Line(result.question.message)] if result.question else ())]
    blocks: list[Block] = [Lines([*opening, *understanding(result)])]
    if result.outcome == "table":
        blocks.append(matrix_of(result))
    else:
        blocks += [Lines([*_item(at, one)]) for at, one in enumerate(result.items, 1)]
    if bundle := result.bundle:
        total = money(bundle.total, bundle.currency, bundle.currency_sign)
        blocks.append(Lines([Line(say("recommended.total", total=total), "strong")]))
    blocks += _left_out(result, explain)
    if result.escalations:
        blocks += [
            Heading(say("recommended.escalations")),
            bullets(one.message for one in result.escalations),
        ]
    warnings = [one for one in result.warnings if one.code != "not_understood"]
    data: list[list[Value]] = [["rank", *_FIELDS, "evidence", *(row.attribute for row in result.table)]]
    for at, one in enumerate(result.items):
        own = one.model_dump() | {"price": one.price and float(one.price)}
        why = "; ".join(map(fact_text, one.evidence))
        data.append([at + 1, *(own[name] for name in _FIELDS), why, *(row.shown[at] for row in result.table)])
    return Document(say("recommended.title"), [*blocks, *cautions(warnings)], data)


def understanding(result: RecommendResult) -> Iterator[Line]:
    for key, is_hard in (("understood", True), ("preferred", False)):
        if meanings := [one.meaning for one in result.understood if one.hard is is_hard]:
            yield Line(say(f"recommended.{key}", meanings="; ".join(dict.fromkeys(meanings))), "quiet")
    if result.not_understood:
        yield Line(say("not_understood", words=result.not_understood), "caution", "!")


def _item(rank: int, one: Item) -> Iterator[Line]:
    options = f" ({' / '.join(one.options.values())})" if one.options else ""
    yield Line(f"{rank}. {branded(one.name, one.brand)}{options}", "strong")
    ids = say(
        "recommended.ids" if one.variant_id != one.product_id else "recommended.id",
        product=one.product_id,
        variant=one.variant_id,
    )
    yield Line(" · ".join([price_text(one), stock_text(one), ids]), mark=" ")
    if facts := [*dict.fromkeys(fact_text(fact) for fact in one.evidence if fact.source != "name")]:
        yield Line("; ".join(facts), "quiet", " ")
    if one.unmet:
        yield Line(say("recommended.unmet", said=one.unmet), "quiet", " ")
    yield from (Line(promotion.text, "good", "★") for promotion in one.promotions)


def fact_text(one: Evidence) -> str:
    if one.source in ("fits", "works_with", "unmentioned", "orders"):
        return say(f"evidence.source.{one.source}", value=one.value)
    return f"{one.source.replace('_', ' ')}: {one.value}"


def price_text(one: Item) -> str:
    return (price_of(one) or say("recommended.no_price")) + f" {say('recommended.stretch')}" * one.stretch


def stock_text(one: Item) -> str:
    if one.stock_state == "unknown":
        return (
            say("recommended.stale", time=minute(one.stock_at))
            if one.stock_at and one.stock_stale
            else say("recommended.no_stock")
        )
    is_counted = one.stock_state == "in_stock" and one.quantity
    return say("stock.count", count=one.quantity) if is_counted else say(f"stock.{one.stock_state}")


def matrix_of(result: RecommendResult) -> Matrix:
    items = result.items
    rows = [
        (say("header.id"), [one.product_id for one in items]),
        (say("header.variant"), [one.variant_id * (one.variant_id != one.product_id) for one in items]),
        (say("header.price"), [*map(price_text, items)]),
        (say("header.stock"), [*map(stock_text, items)]),
        (say("header.promotion"), ["; ".join(own.text for own in one.promotions) for one in items]),
        *(
            (row.attribute.replace("_", " ").capitalize(), [one or "" for one in row.shown])
            for row in result.table
        ),
    ]
    shown = [MatrixRow(name, "", [Line(one or "–") for one in cells]) for name, cells in rows if any(cells)]
    return Matrix(("", ""), [branded(one.name, one.brand) for one in items], shown)


def _left_out(result: RecommendResult, explain: bool) -> Iterator[Block]:
    counts = [
        say(f"excluded.count.{reason}", count=count) for reason, count in result.excluded_counts.items()
    ]
    if counts:
        yield Lines([Line(say("recommended.left_out", counts=counts), "quiet")])
    if explain and result.excluded:
        rows = [[one.variant_id, shorten(one.name, 50), one.message] for one in result.excluded]
        yield Table(headers("variant name why"), rows, whole=frozenset({0}))
