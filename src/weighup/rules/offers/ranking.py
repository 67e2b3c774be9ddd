"""Orders the offers that pass the gates, and decides whether the first is confirmed."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from decimal import Decimal

from weighup.messages import Message, message
from weighup.products.buying.gates import REASONS, gate, unknowns
from weighup.products.buying.intent import Intent
from weighup.products.buying.listings import Listing
from weighup.products.buying.market import Market
from weighup.products.buying.order import Order
from weighup.products.evidence import UNSETTLED, how_to_confirm
from weighup.products.offers import Offer
from weighup.rules.offers.landed import Cost, filler_saving, landed_cost

_FILLERS_FOR = 5


@dataclass(frozen=True, slots=True)
class Ranked:
    listing: Listing
    order: Order
    cost: Cost
    flags: Mapping[str, bool]  # each with whether it keeps the offer from winning
    confirmed_by: Offer | None

    @property
    def offer(self) -> Offer:
        return self.listing.offer

    def per_unit(self, total: Decimal) -> Decimal | None:
        pack = self.offer.pack
        return total / (pack.amount * self.order.intent.quantity) if pack else None


@dataclass(frozen=True, slots=True)
class SetAside:
    listing: Listing
    reason: Message


@dataclass(frozen=True, slots=True)
class Ranking:
    intent: Intent
    market: Market
    ranked: Sequence[Ranked]
    set_aside: Sequence[SetAside]
    by_unit_price: bool  # since the packs differ in size

    @property
    def leader(self) -> Ranked | None:
        return self.ranked[0] if self.ranked else None

    @property
    def winner(self) -> Ranked | None:
        first = self.leader
        is_settled = (
            first and first.confirmed_by and first.cost.landed is not None and not any(first.flags.values())
        )
        return first if is_settled else None

    @property
    def listings(self) -> list[Listing]:
        return [one.listing for one in self.ranked] + [one.listing for one in self.set_aside]


def rank_offers(listings: Sequence[Listing], intent: Intent, market: Market) -> Ranking:
    ranked, set_aside = [], []
    for listing in listings:
        if reason := gate(listing, intent, market):
            set_aside.append(SetAside(listing, reason))
        else:
            ranked.append(_cost(listing, intent, market))
    packs = {one.offer.pack for one in ranked}
    by_unit_price = len(packs) > 1 and None not in packs and len({pack.unit for pack in packs if pack}) == 1

    def place(one: Ranked) -> tuple[object, ...]:
        total = one.cost.goods if one.cost.landed is None else one.cost.landed
        key = one.per_unit(total) if by_unit_price else total
        # At one price, the offer that can win goes first.
        return (
            one.cost.landed is None,
            key,
            not one.confirmed_by,
            any(one.flags.values()),
            one.offer.retailer,
            one.listing.id,
        )

    ranked.sort(key=place)
    set_aside.sort(
        key=lambda one: (
            REASONS.index(one.reason.code),
            one.listing.offer.sticker.amount,
            one.listing.offer.retailer,
            one.listing.id,
        )
    )
    return Ranking(intent, market, ranked, set_aside, by_unit_price)


def _cost(listing: Listing, intent: Intent, market: Market) -> Ranked:
    order = Order(listing.id, listing.offer, intent, market)
    cost, confirmed_by = landed_cost(order), listing.confirmation(market.now)
    flags = unknowns(listing.offer, intent, market) | dict.fromkeys(cost.flags, False)
    flags |= listing.unconfirmed(market.now)
    if intent.budget and cost.at_least > (market.convert(intent.budget) or 0):
        flags["over_budget"] = False
    return Ranked(listing, order, cost, flags, confirmed_by)


def next_steps(ranking: Ranking) -> Iterator[Message]:
    """What would settle the winner, and what might still beat it."""
    leader = ranking.leader
    if leader is None:
        yield message("find_offers")
    else:
        yield from _to_confirm(leader)
    rivals = [
        one
        for one in ranking.ranked[1:]
        if one.cost.landed is None and leader and _could_beat(ranking, one, leader)
    ]
    for rival in rivals[:3]:
        yield from _to_complete(rival)
    for lead in cheaper_leads(ranking)[:3]:
        key = "read_lead" if lead.offer.evidence.grade else "read_lead.ungraded"
        yield message(key, **_about(lead), price=str(lead.offer.sticker))
    for one in ranking.ranked[:_FILLERS_FOR]:
        yield from _to_save(ranking, one)


def _about(listing: Listing) -> dict[str, object]:
    return {"retailer": listing.offer.retailer, "offer_id": listing.id, "url": listing.offer.evidence.url}


def _could_beat(ranking: Ranking, one: Ranked, leader: Ranked, less: Decimal = Decimal(0)) -> bool:
    mine, theirs = one.cost.at_least - less, leader.cost.at_least
    if ranking.by_unit_price:
        return (one.per_unit(mine) or 0) < (leader.per_unit(theirs) or 0)
    return leader.cost.landed is None or mine < theirs


def _to_confirm(leader: Ranked) -> Iterator[Message]:
    about, flags = _about(leader.listing), leader.flags
    if key := how_to_confirm(leader.offer.evidence, flags):
        yield message(key, **about)
    yield from _to_complete(leader)
    for flag in (flag for flag, blocks in flags.items() if blocks and flag not in UNSETTLED):
        yield message(f"give_detail.{flag}", **about, fields=leader.offer.unread)


def _to_complete(one: Ranked) -> Iterator[Message]:
    unknown = [line.kind for line in one.cost.lines if line.amount is None]
    for kind in [kind for kind in unknown if kind != "tax"] or unknown:
        key = "give_duty.rate" if kind == "duty" and one.order.goods else f"give_{kind}"
        yield message(key if kind in ("shipping", "duty") else "give_rate", **_about(one.listing))


def cheaper_leads(ranking: Ranking) -> list[Listing]:
    """Prices that were only heard of, and that undercut the leader's."""
    leads = (one.listing for one in ranking.set_aside if one.reason.code == "lead_only")
    sticker = ranking.market.convert(ranking.leader.offer.sticker) if ranking.leader else None
    return [
        lead
        for lead in leads
        if sticker is None or (ranking.market.convert(lead.offer.sticker) or sticker) < sticker
    ]


def _to_save(ranking: Ranking, one: Ranked) -> Iterator[Message]:
    about, leader, money = _about(one.listing), ranking.ranked[0], ranking.market.money
    untested = [outcome for outcome in one.cost.coupons if outcome.outcome in ("unverified", "not_stacked")]
    hoped = sum((outcome.saving or Decimal(0) for outcome in untested), Decimal(0))
    if untested and (one is leader or _could_beat(ranking, one, leader, hoped)):
        yield message("test_coupon", **about, codes=[outcome.coupon.code for outcome in untested])
    if (filler := filler_saving(one.order, one.cost)) and (
        one is leader or _could_beat(ranking, one, leader, filler[1])
    ):
        yield message("add_filler", **about, extra=str(money(filler[0])), saving=str(money(filler[1])))
