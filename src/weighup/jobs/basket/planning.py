"""Reads a basket, finds its cheapest plan, and says how sure that is."""

from collections import Counter
from collections.abc import Iterator, Sequence

from weighup.errors import BadInput
from weighup.formats.basket_files import BasketReads, is_in_yuan, read_basket
from weighup.formats.basket_rows import Sheet, read_sheet
from weighup.formats.fields import check_mapped
from weighup.jobs.basket.inputs import add_typed, amounts_in, items_of
from weighup.jobs.basket.reply import Reply
from weighup.jobs.context import Context
from weighup.jobs.market import buyer_intent, destination, market_for
from weighup.jobs.report import first_notes, offer_fields
from weighup.messages import Message, message
from weighup.products.baskets import Item, shop_of
from weighup.rules.basket import findings
from weighup.rules.basket.building import build
from weighup.rules.basket.choosing import choose
from weighup.rules.basket.deals import EACH_SHOP
from weighup.rules.basket.wares import sort_out
from weighup.schemas.basket import BasketHeader, BasketRequest, BasketResult, SetAsideItem
from weighup.schemas.common import note
from weighup.values.dates import Calendar, stamp
from weighup.values.places import Place, parse_place


def basket(request: BasketRequest, context: Context) -> BasketResult:
    if not request.files:
        raise BadInput("no_input.basket")
    sheets = [
        read_sheet(file, Calendar(context.now, context.settings.region or "")) for file in request.files
    ]
    columns = [one for sheet in sheets for one in sheet.columns]
    check_mapped(request.files, columns)
    place, assumed = _place(request, context, sheets)
    calendar = Calendar(context.now, place.country)
    reads = read_basket(sheets, place, calendar)
    add_typed(request, reads, place)
    intent = buyer_intent(request, context, place)
    items = items_of(reads, intent, calendar)
    market, failures = market_for(request, context, intent, reads.offers, amounts_in(reads))
    wares, set_aside = sort_out(items, reads.shipping, reads.told, intent, market)
    stacking = request.stacking or ("parallel" if market.currency == "CNY" else "sequential")
    built = build(wares, reads.grants, market, stacking == "parallel", request.tested_only)
    choice = choose(built.problem, request.time_limit) if built.items else None

    found = {one.name for one in built.items}
    missing = [one.name for one in items if one.quantity and one.name not in found]
    warnings = [
        *[message("items_missing", names=missing[:8], count=len(missing))] * bool(missing),
        *(findings.warnings(built, choice, not request.stacking) if choice else ()),
        *assumed,
        *failures,
        *first_notes([*_strays(reads, items), *findings.misspelt(items), *reads.notes]),
    ]
    reply = Reply(market, context.language, request.top or None, built)
    newest = max(filter(None, (one.evidence.read_at for one in reads.offers)), default=None)
    losers = [*reply.few_of_each((one, one.reason) for one in set_aside)]
    listings = [built.wares[at].listing for at in choice.bill.plan] if choice else []
    return BasketResult(
        **reply.answer(choice, is_whole=not missing),
        currency=market.currency,
        stacking=stacking,
        stacking_assumed=not request.stacking,
        missing=missing,
        header=BasketHeader(
            as_of=stamp(context.now),
            snapshot_ts=stamp(newest) if newest else None,
            ship_to=place.code,
            ship_to_name=place.name(context.language),
            reads=len(reads.offers) + len(reads.failed),
            offers=len(wares) + len(set_aside),
            items=len(found) + len(missing),
            shops=len(built.shops),
            set_aside=Counter(one.reason.code for one in set_aside),
        ),
        set_aside=[
            SetAsideItem(**offer_fields(one.listing), **why, item=one.item.name) for one, why in losers
        ],
        fx=[*filter(None, map(reply.conversion, market.exchange))],
        disagreements=reply.disagreements(
            one for ware in wares for one in ware.listing.disagreements(context.now)
        ),
        sources=reply.source_rows([*listings, *(one.listing for one, _ in losers)], reads.failed),
        columns=dict(columns),
        warnings=[note(one, context.language) for one in warnings],
    )


def _place(request: BasketRequest, context: Context, sheets: Sequence[Sheet]) -> tuple[Place, list[Message]]:
    typed = (*request.promotions, *request.tested_promotions)
    if not (request.ship_to or context.settings.ship_to) and is_in_yuan(sheets, typed):
        return parse_place("CN"), [message("ship_to_assumed")]
    return destination(request.ship_to, context), []


def _strays(reads: BasketReads, items: Sequence[Item]) -> Iterator[Message]:
    """A file's terms for a shop that has no offer, which is likely a slip of the pen."""
    shops = {shop_of(listing.offer) for item in items for listing in item.listings}
    named = [name for name, _ in reads.shipping] + [name for one in reads.grants for name in one.shops]
    for name in dict.fromkeys(named):
        if name.strip(EACH_SHOP) and not any(one.answers_to(name) for one in shops):
            yield message("unknown_shop.terms", name=name)
