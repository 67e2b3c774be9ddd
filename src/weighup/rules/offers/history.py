"""Is it a good price? The leader's sticker against past ones."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from decimal import Decimal
from statistics import median
from typing import Literal

from weighup.messages import Message, message
from weighup.products.history import KeptRead, PastPrice, ReportedLows
from weighup.products.offers import Offer
from weighup.rules.offers.ranking import Ranking
from weighup.values.money import Money

Verdict = Literal["buy", "fair", "wait"]
Confidence = Literal["high", "medium", "low"]

KEEP_FOR = timedelta(days=730)
_BUY_WITHIN, _WAIT_ABOVE = Decimal("1.05"), Decimal("1.10")
_FAR_ABOVE = Decimal("1.25")
# No sale takes three fifths off and gives it straight back; a slipped decimal point or an accessory does.
_SUSPECT = Decimal("2.5")
_NEIGHBOURS = 3
# The days with a reading, and the days they must span.
_ENOUGH: dict[Confidence, tuple[int, int]] = {"high": (20, 180), "medium": (5, 60)}
# An offer set aside for these was still a real price for this product.
_STILL_A_PRICE = ("condition", "too_late", "terms", "conversion_unverified")


@dataclass(frozen=True, slots=True)
class History:
    price: Money
    points: Sequence[PastPrice]
    suspect: Sequence[PastPrice]
    low_90: Money | None
    high_90: Money | None
    low_365: Money
    low_on: datetime | None
    position: Message
    verdict: Verdict
    rule: Message
    confidence: Confidence
    sources: Sequence[str]


def variant_of(ranking: Ranking) -> str | None:
    """What reads are kept under. Without a key or a product's name, there is nothing to find them by."""
    product = ranking.intent.product
    return ranking.intent.variant or (" ".join(product.lower().split()) if product else None)


def _condition(offer: Offer) -> str:
    """Packs of different sizes have different histories."""
    size = f" {offer.pack.amount.normalize():f} {offer.pack.unit}" if offer.pack else ""
    return (offer.condition or "new") + size


def reads_to_keep(ranking: Ranking) -> Iterator[KeptRead]:
    variant, now = variant_of(ranking), ranking.market.now
    if not variant:
        return
    kept = [one.listing for one in ranking.ranked]
    kept += [one.listing for one in ranking.set_aside if one.reason.code in _STILL_A_PRICE]
    for listing in kept:
        for read in listing.live_reads:
            evidence = read.evidence
            if (
                read.sticker.currency
                and read.stock_state != "out_of_stock"
                and not evidence.is_from_the_future(now)
                and evidence.kept_hours != 0
            ):
                at = evidence.read_at or now
                yield KeptRead(
                    variant,
                    _condition(listing.offer),
                    read.retailer,
                    read.sticker,
                    at,
                    bool(evidence.read_at),
                    evidence.origin,
                    at + (timedelta(hours=evidence.kept_hours) if evidence.kept_hours else KEEP_FOR),
                )


def earlier(ranking: Ranking, kept: Sequence[KeptRead]) -> list[PastPrice]:
    """The kept reads that are not just this run's own, seen again."""
    if ranking.leader is None:
        return []
    present = list(reads_to_keep(ranking))
    timed = {(one.retailer, int(one.read_at.timestamp())) for one in present if one.is_timed}
    untimed = {(one.retailer, one.price.rounded()) for one in present if not one.is_timed}
    condition, yesterday = _condition(ranking.leader.offer), ranking.market.now - timedelta(days=1)
    others = [
        one
        for one in kept
        if one.condition == condition
        if not one.is_timed or (one.retailer, int(one.read_at.timestamp())) not in timed
    ]
    is_repeat = [not one.is_timed and (one.retailer, one.price.amount) in untimed for one in others]
    # An undated price seen again may be an old file run again. It is history only beside other prices.
    return [
        PastPrice(one.read_at, one.price, "")
        for one, repeat in zip(others, is_repeat, strict=True)
        if not all(is_repeat) and (not repeat or one.read_at < yesterday)
    ]


def judge_price(
    ranking: Ranking, past: Sequence[PastPrice], reported: Sequence[ReportedLows]
) -> History | None:
    if ranking.leader is None:
        return None
    now, variant, sticker = ranking.market.now, ranking.intent.variant, ranking.leader.offer.sticker
    past = [one for one in past if one.variant in (None, variant) or variant is None]
    year = sorted(
        (one for one in past if now - timedelta(days=365) <= one.at <= now),
        key=lambda one: (one.at, one.price.amount),
    )
    # Old prices are never converted at today's rate: the price of today is, if it must be.
    in_own = [one for one in year if one.price.currency == sticker.currency]
    market = ranking.market
    at_home = market.money(market.convert(sticker) or Decimal(0))
    price = sticker if in_own else Money(at_home.rounded(), market.currency)
    points, suspect = _sift([one for one in year if one.price.currency == price.currency], price.amount)
    tracked = _from_reported(ranking, price if points else sticker, reported)
    if not points:
        return tracked

    recent = [one.price for one in points if one.at >= now - timedelta(days=90)]
    days, span = len({one.at.date() for one in points}), (points[-1].at - points[0].at).days
    confidence: Confidence = next(
        (level for level, (least, wide) in _ENOUGH.items() if days >= least and span >= wide and recent),
        "low",
    )
    lowest = min(reversed(points), key=lambda one: one.price.amount)
    low_on: datetime | None
    low_365, low_on, sources = lowest.price, lowest.at, sorted({one.source for one in points})
    if tracked:  # a tracker has seen days that these readings have not
        recent += filter(None, (tracked.low_90, tracked.high_90))
        sources += tracked.sources
        if tracked.low_365.amount < low_365.amount:
            low_365, low_on = tracked.low_365, None
    low_90, high_90 = (pick(recent, key=lambda money: money.amount, default=None) for pick in (min, max))
    position, verdict, rule = _verdict(ranking, price, low_90, low_365)
    return History(
        price,
        points,
        suspect,
        low_90,
        high_90,
        low_365,
        low_on,
        position,
        verdict,
        rule,
        confidence,
        sources,
    )


def _sift(points: Sequence[PastPrice], today: Decimal) -> tuple[list[PastPrice], list[PastPrice]]:
    """Apart: the readings to believe, and those of 0 or wildly unlike their neighbours in time."""
    sound: list[PastPrice] = []
    suspect = [one for one in points if one.price.amount <= 0]
    priced = [one for one in points if one.price.amount > 0]
    amounts = [*(one.price.amount for one in priced), today]
    for index, one in enumerate(priced):
        around = median(
            amounts[max(0, index - _NEIGHBOURS) : index]
            + amounts[index + 1 : index + 1 + _NEIGHBOURS]
            + [today]
        )
        (sound if around / _SUSPECT <= one.price.amount <= around * _SUSPECT else suspect).append(one)
    return sound, sorted(suspect, key=lambda one: one.at)


def _from_reported(ranking: Ranking, price: Money, reported: Sequence[ReportedLows]) -> History | None:
    def believed(money: Money | None) -> Money | None:
        is_sound = (
            money
            and money.currency == price.currency
            and price.amount / _SUSPECT <= money.amount <= price.amount * _SUSPECT
        )
        return money if is_sound else None

    fitting = [
        one
        for one in reported
        if one.variant in (None, ranking.intent.variant) and (believed(one.low_90) or believed(one.low_365))
    ]
    if not fitting:
        return None
    lows = min(
        fitting,
        key=lambda one: (
            min(low.amount for low in map(believed, (one.low_90, one.low_365)) if low),
            repr(one),
        ),
    )
    low_90 = believed(lows.low_90)
    low_365 = min(filter(None, (low_90, believed(lows.low_365))), key=lambda money: money.amount)
    position, verdict, rule = _verdict(ranking, price, low_90, low_365)
    return History(
        price,
        (),
        (),
        low_90,
        believed(lows.high_90),
        low_365,
        None,
        position,
        verdict,
        rule,
        "low",
        [lows.url or "a tracker"],
    )


def _verdict(
    ranking: Ranking, price: Money, low_90: Money | None, low_365: Money
) -> tuple[Message, Verdict, Message]:
    low, days = (low_90, 90) if low_90 else (low_365, 365)
    above = str(Money(price.amount - low.amount, price.currency))
    if price.amount < low_365.amount:
        position = message("history.new_low", low=str(low_365))
    elif price.amount == low_365.amount:
        position = message("history.at_low", days=365)
    elif price.amount <= low.amount:
        position = message("history.at_low" if price.amount == low.amount else "history.under_low", days=days)
    else:
        position = message("history.above_low", amount=above, days=days)
    is_low, is_high = price.amount <= low.amount * _BUY_WITHIN, price.amount > low.amount * _WAIT_ABOVE
    verdict: Verdict = "buy" if is_low else "wait" if is_high else "fair"
    if verdict == "buy" and price.amount > low_365.amount * _FAR_ABOVE:
        return position, "fair", message("history.rule.fair.year", low=str(low_365))
    deadline = ".deadline" if ranking.intent.deadline else ""
    return position, verdict, message(f"history.rule.{verdict}{deadline}", days=days)
