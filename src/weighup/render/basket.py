"""A basket as a report: the answer, what to buy where, and then the sections of any report on offers."""

from collections.abc import Callable, Iterator, Sequence
from decimal import Decimal

from weighup.render import report as shared
from weighup.render.blocks import Block, Document, Line, Lines, Table, Value
from weighup.render.common import filled, first_few, money
from weighup.render.report import Voice, as_number
from weighup.schemas.basket import BasketResult, OneShop, ShopOrder
from weighup.values.text import shorten

_KINDS = ("goods", "discount", "shipping", "duty", "fees", "tax")
_BRIEFLY = 10
_PRESSING = (
    "stale",
    "future_timestamp",
    "reads_disagree",
    "preorder",
    "low_stock",
    "no_delivery_date",
    "currency_assumed",
)


def basket_document(result: BasketResult, language: str = "en", *, brief: bool = False) -> Document:
    voice = Voice(language, brief)
    answer = Lines([*_answer(result, voice)])
    sections = {name: filled(section(result, voice)) for name, section in _SECTIONS.items()}
    columns = ["retailer", "item", "quantity", *_KINDS, "landed_cost", "currency"]
    return Document(
        voice("basket.title", region=result.header.ship_to_name),
        shared.report(answer, sections, voice),
        shared.rectangle(columns, "plan", [*_figures(result)], answer, sections),
        language,
    )


def _answer(result: BasketResult, voice: Voice) -> Iterator[Line]:
    if result.orders:
        yield Line(_headline(result, voice), "strong")
        yield from _saving(result, voice)
    else:
        yield Line(voice("basket.nothing"), "strong")
    if result.filler:
        yield Line(result.filler.message, "good", "+")
    yield from (Line(step.message, mark="→") for step in result.next_steps)
    yield from (Line(one.message, "caution", "!") for one in result.warnings)


def _headline(result: BasketResult, voice: Voice) -> str:
    if not result.landed_cost:
        key = "at_least"
    elif result.confirmed:
        key = "confirmed"
    elif not result.exact:
        key = "found"
    else:
        key = "known" if result.unknown_may_win else "cheapest"
    names = [one.retailer for one in result.orders]
    shops = names if len(names) < 4 else voice("basket.shops", count=len(names))
    text = voice(f"basket.{key}", total=money(result.at_least, result.currency), shops=shops)
    if result.missing:
        text += voice("basket.without", count=len(result.missing))
    if any(one.applied and one.status == "unverified" for one in result.promotions):
        text += voice("basket.unverified")
    return text


def _saving(result: BasketResult, voice: Voice) -> Iterator[Line]:
    one = result.one_shop
    if one is None:
        yield Line(voice("basket.no_one_shop"))
    elif len(result.orders) > 1:
        key = "saves" if one.savings and Decimal(one.savings) else "one_shop_unknown"
        total, saving = (money(amount, result.currency) for amount in (one.at_least, one.savings))
        yield Line(voice(f"basket.{key}", shop=one.retailer, total=total, saving=saving))
    elif (
        result.landed_cost
        and result.exact
        and not result.unknown_may_win
        and result.header.shops > 1
        and result.header.items > 1
    ):
        yield Line(voice("basket.no_split"))


def _header(result: BasketResult, voice: Voice) -> Iterator[Block]:
    header = result.header
    stacking = voice(
        "assumed" if result.stacking_assumed else "plain", text=[voice(f"basket.{result.stacking}")]
    )
    text = voice(
        "basket.header",
        snapshot=shared.moment(header.snapshot_ts) or voice("untimed"),
        items=header.items,
        offers=header.offers,
        shops=header.shops,
        region=header.ship_to_name,
        currency=result.currency,
    )
    yield Lines([Line(voice("list", items=[text, *[stacking] * bool(result.promotions)]))])


def _items(orders: Sequence[ShopOrder], voice: Voice) -> Table:
    is_discounted = any(one.paid != one.goods for order in orders for one in order.items)
    rows = [
        [
            "" if place else order.retailer,
            shorten(one.item, 60) + voice("basket.filler") * one.filler,
            f"{one.quantity:,}",
            money(one.sticker, one.sticker_currency),
            f"{Decimal(one.goods):,f}",
            f"{Decimal(one.paid):,f}" * is_discounted,
        ]
        for order in orders
        for place, one in enumerate(order.items)
    ]
    headers = [
        voice(f"column.{name}") for name in ("retailer", "item", "quantity", "sticker", "goods", "paid")
    ]
    return Table(headers, rows, frozenset(range(2, 6))).without_empty()


def _plan(result: BasketResult, voice: Voice) -> Iterator[Block]:
    orders = result.orders
    if not orders:
        return
    yield _items(orders, voice)
    lines = [{line.kind: line for line in one.lines} for one in orders]
    kinds = [kind for kind in _KINDS if any(shared.is_material(own[kind]) for own in lines)]
    rows = [
        [
            one.retailer,
            *(shared.figure(own[kind]) for kind in kinds),
            money(one.landed_cost, result.currency) or "?",
        ]
        for one, own in zip(orders, lines, strict=True)
    ]
    if len(rows) > 1:
        rows.append([voice("all"), *[""] * len(kinds), money(result.landed_cost, result.currency) or "?"])
    yield Table(
        [voice(f"column.{name}") for name in ("retailer", *kinds, "landed")],
        rows,
        frozenset(range(1, len(kinds) + 2)),
    )
    flagged = [(one.item, one.flags) for order in orders for one in order.items]
    yield Lines(
        [
            *shared.starred((line for one in orders for line in one.lines), voice),
            *shared.flag_lines(flagged, _PRESSING, voice),
            *(Line(one.message, "quiet", "•") for one in result.fx),
        ]
    )
    for order in orders if not voice.brief else ():
        links = [
            Line(f"{one.item}: {one.source_url}", "quiet", is_whole=True, link=one.source_url)
            for one in order.items
            if one.source_url
        ]
        yield Lines(
            [
                Line(order.retailer, "strong"),
                *shared.cost_lines(order.lines, result.currency, (), voice),
                *links,
            ]
        )


def _with_filler(result: BasketResult, voice: Voice) -> Iterator[Block]:
    if result.filler and result.filler.changes_plan:
        yield _items(result.filler.orders, voice)


def _one_shop(result: BasketResult, voice: Voice) -> Iterator[Block]:
    def told(one: OneShop) -> str:
        if one.lacks:
            return voice("basket.lacks", names=first_few(one.lacks, 3))
        total, saving = (money(amount, result.currency) for amount in (one.at_least, one.savings))
        key = "alone_more" if one.savings and Decimal(one.savings) else "alone"
        return voice(f"basket.{key if one.landed_cost else 'alone_at_least'}", total=total, saving=saving)

    if result.header.shops > 1 and (shown := result.shops[: 5 if voice.brief else None]):
        lines = [Line(voice("labelled", label=one.retailer, text=told(one)), mark="•") for one in shown]
        yield Lines(lines + shared.more(result.header.shops - len(shown), voice))


def _promotions(result: BasketResult, voice: Voice) -> Iterator[Block]:
    rows = [
        [
            one.text,
            voice("list", items=first_few(one.shops, 3)),
            "" if voice.brief else voice(f"layer.{one.layer}"),
            money(one.savings, result.currency) if Decimal(one.savings) else "",
            one.message,
        ]
        for place, one in enumerate(result.promotions)
        if one.applied or place < _BRIEFLY or not voice.brief
    ]
    yield from shared.table_or_none(voice, ("promotion", "retailer", "layer", "savings", "notes"), rows)


def _set_aside(result: BasketResult, voice: Voice) -> Iterator[Block]:
    shown = result.set_aside[: _BRIEFLY if voice.brief else None]
    texts = [
        voice(
            "set_aside",
            retailer=voice("list", items=[one.item, one.retailer]),
            price=money(one.sticker, one.sticker_currency),
            reason=one.message,
        )
        for one in shown
    ]
    yield Lines(
        [Line(text, mark="•") for text in texts]
        + shared.more_set_aside(result.header.set_aside, len(shown), voice)
    )


_SECTIONS: dict[str, Callable[[BasketResult, Voice], Iterator[Block]]] = {
    "header": _header,
    "plan": _plan,
    "with_filler": _with_filler,
    "one_shop": _one_shop,
    "promotions": _promotions,
    "set_aside": _set_aside,
    "risks": lambda result, voice: shared.risks(result.risks),
    "disagreements": lambda result, voice: shared.disagreements(result.disagreements, voice),
    "sources": lambda result, voice: shared.sources(
        result.sources, (line for one in result.orders for line in one.lines), voice
    ),
    "self_check": lambda result, voice: shared.self_check(result.self_check, voice),
}


def _figures(result: BasketResult) -> Iterator[list[Value]]:
    """A row for each item, and one for each order's charges, so that every column adds up."""
    for order in result.orders:
        for one in order.items:
            discount = float(Decimal(one.goods) - Decimal(one.paid))
            yield [
                order.retailer,
                one.item,
                one.quantity,
                float(one.goods),
                discount,
                *[None] * 4,
                float(one.paid),
                result.currency,
                " ".join(one.flags),
            ]
        charges = [getattr(order, kind) for kind in _KINDS[2:]]
        total = None if None in charges else float(sum(map(Decimal, charges)))
        yield [
            order.retailer,
            *[None] * 4,
            *map(as_number, charges),
            total,
            result.currency,
            "sticker_only" * (total is None),
        ]
