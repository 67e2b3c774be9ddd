"""The ranking of offers, their costs line by line, and those set aside."""

from collections.abc import Iterator

from weighup.render.blocks import Block, Line, Lines, Table
from weighup.render.common import money
from weighup.render.report import (
    Voice,
    cost_lines,
    fetched,
    figure,
    flag_lines,
    is_material,
    more,
    more_set_aside,
    starred,
)
from weighup.schemas.offers import OfferRow, OffersResult, RankedOffer
from weighup.values.text import shorten

_KINDS = ("shipping", "duty", "fees", "tax", "coupon", "cashback")
_ITEMISED = 5
_BRIEFLY = 10
_TITLE = 160  # characters
# A brief reply names only the flags that bear on the figure or its age.
_PRESSING = (
    "sticker_only",
    "stale",
    "future_timestamp",
    "reads_disagree",
    "coupon_unverified",
    "over_budget",
    "preorder",
    "no_delivery_date",
    "grey_market",
    "rate_stale",
    "may_ship_from_abroad",
)


def ranking(result: OffersResult, voice: Voice) -> Iterator[Block]:
    offers = result.ranking[: _BRIEFLY if voice.brief else None]
    if not offers:
        yield Lines([Line(voice("none"))])
        return
    yield _table(offers, voice)
    if result.plan and offers[1:] and (voice.brief or offers[_ITEMISED:]):
        yield Lines([Line(f"{one.rank}. {_title(one, _TITLE // 2)}", "quiet") for one in offers])
    notes = more(result.header.ranked - len(offers), voice)
    if voice.narrow and any(one.snapshot_ts for one in offers):  # the table has no room for them
        times = (f"{one.rank}. {fetched(one.snapshot_ts, voice)}" for one in offers)
        notes.append(Line(" ".join(times), "quiet"))
    notes += starred((line for one in offers for line in one.lines), voice)
    notes += flag_lines([(one.retailer, one.flags) for one in offers], _PRESSING, voice)
    differences = result.but_actually or [voice("no_difference")] * (len(offers) > 1 and not voice.brief)
    yield Lines(notes + [Line(voice("but_actually", text=text), mark="•") for text in differences])
    for one in offers[: 1 if voice.brief else _ITEMISED]:
        yield from _itemised(one, voice)


def _title(one: OfferRow, length: int) -> str:
    options = shorten(", ".join(one.options.values()), 60)
    return shorten(one.title or "?", length) + f" [{options}]" * bool(options)


def listed_as(one: RankedOffer) -> Iterator[Line]:
    """The shop's own name for it, by which a person sees whether a search found the right thing."""
    if one.title:
        yield Line(_title(one, _TITLE), "quiet")
    if one.source_url:
        yield Line(one.source_url, "quiet", is_whole=True, link=one.source_url)


def _seller_at(one: RankedOffer, offers: list[RankedOffer]) -> str:
    """Two rows of one shop are told apart."""
    is_shared = sum(other.retailer == one.retailer for other in offers) > 1
    is_other = one.seller_name and one.seller_name != one.retailer
    return (
        f"{one.retailer} ({shorten(one.seller_name or '', 24)})" if is_shared and is_other else one.retailer
    )


def _table(offers: list[RankedOffer], voice: Voice) -> Table:
    lines = [{line.kind: line for line in one.lines} for one in offers]
    kinds = [kind for kind in _KINDS if not voice.narrow or any(is_material(own[kind]) for own in lines)]
    is_plain = all(one.sticker == one.goods and one.fx is None for one in offers)
    columns: dict[str, list[str]] = {
        "rank": [str(one.rank) for one in offers],
        "retailer": [_seller_at(one, offers) if voice.narrow else one.retailer for one in offers],
    }
    if not voice.narrow:
        columns["variant"] = [one.variant_key or "–" for one in offers]
    if is_plain or not voice.narrow:
        columns["sticker"] = [money(one.sticker, one.sticker_currency) for one in offers]
    if not is_plain:
        columns["goods"] = [figure(own["goods"]) for own in lines]
    columns |= {
        kind: [
            voice.word("included")
            if own[kind].in_price and not figure(own[kind]).endswith("*")
            else figure(own[kind])
            for own in lines
        ]
        for kind in kinds
    }
    columns["landed"] = [money(one.landed_cost, one.currency) or "?" for one in offers]
    if any(one.unit for one in offers):
        columns["unit_price"] = [
            f"{money(one.unit_price, one.currency)}/{voice.word(one.unit)}"
            if one.unit and one.unit_price
            else ""
            for one in offers
        ]
    figures = range(list(columns).index("sticker" if "sticker" in columns else "goods"), len(columns))
    if not voice.narrow:
        columns["seller"] = [f"{one.seller_name or '–'} {one.seller_tier}" for one in offers]
        columns["grade"] = [one.evidence_grade or "" for one in offers]
        columns["stock"] = [voice.word(one.stock_state) if one.stock_state else "–" for one in offers]
        columns["snapshot"] = [fetched(one.snapshot_ts, voice) for one in offers]
    elif len(columns) < 9:
        columns["evidence"] = [f"{one.seller_tier} {one.evidence_grade}" for one in offers]
    return Table(
        [voice(f"column.{name}") for name in columns],
        list(zip(*columns.values(), strict=True)),
        frozenset({0, *figures}),
    )


def _itemised(one: RankedOffer, voice: Voice) -> Iterator[Block]:
    lines = cost_lines(one.lines, one.currency, filter(None, [one.fx]), voice)
    if voice.brief:
        yield Lines([Line(voice("behind", retailer=one.retailer), "quiet"), *lines] if lines else [])
        return
    total = voice(
        "totals",
        checkout=money(one.checkout_total, one.currency) or "?",
        landed=money(one.landed_cost, one.currency) or "?",
    )
    about = [
        one.seller_name,
        one.seller_tier,
        one.evidence_grade,
        one.stock_state and voice.word(one.stock_state),
        fetched(one.snapshot_ts, voice),
        one.delivery_date and voice("arrives", day=one.delivery_date),
    ]
    yield Lines(
        [
            Line(f"{one.rank}. {one.retailer} ({voice('list', items=list(filter(None, about)))})", "strong"),
            *listed_as(one),
            *lines,
            Line(total, mark="="),
        ]
    )


def set_aside(result: OffersResult, voice: Voice) -> Iterator[Block]:
    shown = result.set_aside[: _BRIEFLY if voice.brief else None]
    lines = [
        Line(
            voice(
                "set_aside",
                retailer=voice("list", items=[one.retailer, _title(one, _TITLE // 2)])
                if result.plan and one.title
                else one.retailer,
                price=money(one.sticker, one.sticker_currency),
                reason=one.message,
            ),
            mark="•",
        )
        for one in shown
    ]
    yield Lines(lines + more_set_aside(result.header.set_aside, len(shown), voice))
