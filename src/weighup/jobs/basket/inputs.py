"""A basket's files and what was typed beside them, as one set of reads."""

import re
from collections.abc import Iterator
from dataclasses import replace

from weighup.errors import BadInput, suggest
from weighup.formats import offer_terms
from weighup.formats.basket_files import MOST_PIECES, BasketReads
from weighup.formats.promotions import read_promotions
from weighup.products.baskets import Item, item_key, shop_name, shop_of
from weighup.products.buying.gates import as_member
from weighup.products.buying.intent import Intent
from weighup.products.buying.listings import gather, unaffiliated, with_sold_out
from weighup.products.offers import FailedRead, Offer
from weighup.products.promotions import Grant
from weighup.rules.basket.deals import EACH_SHOP
from weighup.schemas.basket import BasketRequest
from weighup.values.dates import Calendar
from weighup.values.money import Money
from weighup.values.places import Place
from weighup.values.text import shorten

_MOST_OFFERS = 20_000


def add_typed(request: BasketRequest, reads: BasketReads, place: Place) -> None:
    for name, count in request.quantities.items():
        if item_key(name) not in reads.names:
            raise BadInput("unknown_item", name=name, hint=suggest(name, reads.names.values()))
        if not 0 <= count <= MOST_PIECES:
            raise BadInput("bad_cell.quantity", where="--quantity", text=str(count), most=MOST_PIECES)
        reads.quantities[item_key(name)] = count
    for typed in request.shipping:
        for shops, text in _for_shops(typed, reads, "--shipping"):
            if (terms := offer_terms.shipping(text, reads.amounts(shops, place))) is None:
                raise BadInput(
                    "bad_option", flag="--shipping", text=typed, example="'Acme=5.99, free over 35'"
                )
            if shops and EACH_SHOP not in shops:
                reads.told.extend((name, terms) for name in shops)
            else:
                reads.shipping.append(("", terms))
    for typed in (*request.promotions, *request.tested_promotions):
        for shops, text in _for_shops(typed, reads, "--promo"):
            found = read_promotions(text, reads.amounts(shops, place))
            if found.unread or not found.promotions:
                raise BadInput("bad_promotion", text=shorten(next(iter(found.unread), text), 80))
            is_tested = typed in request.tested_promotions
            reads.grants.extend(
                Grant(
                    replace(one, status="cart-tested") if is_tested and one.status != "failed" else one, shops
                )
                for one in found.promotions
            )


def _for_shops(typed: str, reads: BasketReads, flag: str) -> Iterator[tuple[tuple[str, ...], str]]:
    """ "A=5,B=free", "A,B=满300减30", "A: 9折", or terms that name no shop."""
    shops = {shop_of(one): shop_name(one) for one in reads.offers}

    def are_shops(names: str) -> tuple[str, ...]:
        splits = ((names.strip(),), tuple(one.strip() for one in re.split("[,，、]", names)))
        is_known = (
            all(name == EACH_SHOP or any(one.answers_to(name) for one in shops) for name in split)
            for split in splits
        )
        return next((split for split, known in zip(splits, is_known, strict=True) if known), ())

    names, sign, rest = re.split(r"((?<![<>])[=＝]|[:：]|$)", typed, maxsplit=1)
    named = are_shops(names) if sign else ()
    if not named:
        if sign in ("=", "＝"):
            raise BadInput(
                "unknown_shop", flag=flag, name=shorten(names, 40), hint=suggest(names, shops.values())
            )
        yield (), typed
        return
    following = re.fullmatch(r"([^=]*)[,;，；]([^=,;，；]*(?<![<>])=.*)", rest[:2000])
    yield named, following[1] if following else rest
    if following:
        yield from _for_shops(following[2], reads, flag)


def items_of(reads: BasketReads, intent: Intent, calendar: Calendar) -> list[Item]:
    if len(reads.offers) > _MOST_OFFERS:
        raise BadInput("too_large.basket", limit=_MOST_OFFERS)
    offers: dict[str, list[Offer]] = {}
    failed: dict[str, list[FailedRead]] = {}
    for offer in reads.offers:
        offers.setdefault(item_key(offer.title or ""), []).append(as_member(offer, intent))
    for read in reads.failed:
        failed.setdefault(item_key(shorten(read.title or "", 200)), []).append(read)
    items = []
    for key, name in reads.names.items():
        current = with_sold_out(offers.get(key, ()), failed.get(key, ()))
        items.append(
            Item(name, reads.quantities.get(key, 1), gather(map(unaffiliated, current), calendar.now))
        )
    if not any(one.quantity for one in items):
        raise BadInput("no_input.nothing_wanted")
    return items


def amounts_in(reads: BasketReads) -> Iterator[Money]:
    """Those of the shops' terms, which may need a rate of exchange."""
    for _, terms in (*reads.shipping, *reads.told):
        yield from filter(None, (terms.cost, terms.free_from))
    for one in (grant.promotion for grant in reads.grants):
        yield from (amount for amount in (one.saving, one.minimum, one.cap) if isinstance(amount, Money))
