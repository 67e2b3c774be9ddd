"""Puts a ranking of offers into the result's shape and the reader's language. It decides nothing."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from decimal import Decimal
from typing import Any

from weighup.formats.offer_files import Reads
from weighup.jobs.exchange import cite
from weighup.jobs.report import Reporter, offer_fields
from weighup.messages import Message, message
from weighup.products.history import PastPrice, ReportedLows
from weighup.products.offers import FailedRead
from weighup.products.sources import Attempt
from weighup.rules.offers.coverage import CHANNELS, Gap
from weighup.rules.offers.history import History
from weighup.rules.offers.ranking import Ranked, Ranking
from weighup.schemas import offers as schema
from weighup.schemas.common import note
from weighup.schemas.report import GapRow, SourceRow
from weighup.schemas.sources import LogLine
from weighup.values.dates import stamp
from weighup.values.money import Money


def _plain(money: Money | None) -> str | None:
    return None if money is None else money.plain()


@dataclass(frozen=True, slots=True)
class Extras:
    """What a live run adds. As it stands, it is that of offers which were all handed in."""

    past: Sequence[PastPrice] = ()
    lows: Sequence[ReportedLows] = ()
    complaints: Sequence[str] | None = None
    attempts: Sequence[Attempt] = ()
    classes: Sequence[str] = CHANNELS
    plan: schema.PlanView | None = None
    searches: Sequence[schema.SearchRow] = ()
    fallbacks: Sequence[Message] = ()
    warnings: Sequence[Message] = ()
    command: str | None = None
    reworded: Callable[[Message], Message] = lambda step: step
    log: Callable[[Sequence[Gap]], tuple[list[LogLine], list[Message]]] = lambda gaps: ([], [])


@dataclass(frozen=True, slots=True)
class Reply(Reporter):
    ranking: Ranking

    def header(self, reads: Reads, fallbacks: Sequence[Message], depth: Any) -> schema.ReportHeader:
        ranking = self.ranking
        newest = max(filter(None, (one.evidence.read_at for one in reads.offers)), default=None)
        backup = [cite(rate) for rate in ranking.market.exchange.values() if rate.fallback_used]
        return schema.ReportHeader(
            as_of=stamp(ranking.market.now),
            snapshot_ts=stamp(newest) if newest else None,
            depth=depth,
            currency=ranking.market.currency,
            ranked_by="unit_price" if ranking.by_unit_price else "landed_cost",
            reads=len(reads.offers) + len(reads.failed),
            offers=len(ranking.ranked) + len(ranking.set_aside),
            ranked=len(ranking.ranked),
            set_aside=Counter(one.reason.code for one in ranking.set_aside),
            fallbacks=[note(one, self.language) for one in (*backup, *fallbacks)],
        )

    def intent(self, condition_assumed: bool) -> schema.BuyIntent:
        intent, leader = self.ranking.intent, self.ranking.leader
        return schema.BuyIntent(
            product=intent.product or (leader.offer.title if leader else None),
            variant=intent.variant,
            conditions=list(intent.conditions),
            condition_assumed=condition_assumed,
            quantity=intent.quantity,
            ship_to=intent.place.code,
            ship_to_name=intent.place.name(self.language),
            budget=self.amount(self.ranking.market.convert(intent.budget)) if intent.budget else None,
            need_by=intent.deadline.isoformat() if intent.deadline else None,
            min_rating=float(intent.least_rating),
            min_ratings_count=intent.least_ratings,
            allow=sorted(intent.allowed),
            authorised_only=intent.authorised_only,
            min_warranty_months=intent.least_warranty,
            min_return_days=intent.least_returns,
            memberships=list(intent.memberships),
            accounts=list(intent.accounts),
        )

    def ranked(self) -> list[schema.RankedOffer]:
        return [self._ranked(rank, one) for rank, one in enumerate(self.ranking.ranked[: self.most], 1)]

    def _ranked(self, rank: int, one: Ranked) -> schema.RankedOffer:
        cost, offer = one.cost, one.offer
        figures: dict[str, Any] = {
            line.kind: self.amount(None if line.amount is None else abs(line.amount)) for line in cost.lines
        }
        unit_price = None if cost.landed is None else one.per_unit(cost.landed)
        return schema.RankedOffer(
            **offer_fields(one.listing),
            **figures,
            rank=rank,
            currency=self.ranking.market.currency,
            checkout_total=self.amount(cost.checkout),
            landed_cost=self.amount(cost.landed),
            unit_price=self.amount(unit_price),
            unit=offer.pack.unit if offer.pack else None,
            delivery_date=offer.delivery_date.isoformat() if offer.delivery_date else None,
            reads=len(one.listing.live_reads),
            confirmed=one.confirmed_by is not None,
            flags=list(one.flags),
            lines=list(map(self.line, cost.lines)),
            fx=self.conversion(offer.sticker.currency),
        )

    def history(self, history: History) -> schema.PriceHistory:
        def point(one: PastPrice) -> schema.PricePoint:
            return schema.PricePoint(ts=stamp(one.at), price=one.price.plain())

        dearest_first = sorted(history.points, key=lambda one: -one.price.amount)
        daily = sorted({one.at.date(): one for one in dearest_first}.values(), key=lambda one: one.at)
        return schema.PriceHistory(
            currency=history.price.currency,
            price=history.price.plain(),
            low_90=_plain(history.low_90),
            high_90=_plain(history.high_90),
            low_365=history.low_365.plain(),
            low_date=history.low_on.date().isoformat() if history.low_on else None,
            new_low=history.price.amount < history.low_365.amount,
            now_vs_low=self.say(history.position),
            verdict=history.verdict,
            rule=self.say(history.rule),
            confidence=history.confidence,
            reads=len(history.points),
            points=list(map(point, daily)),
            suspect=list(map(point, history.suspect[: self.most])),
            sources=[source or self.say(message("history.own")) for source in history.sources],
        )

    def coupons(self) -> list[schema.CouponRow]:
        return [
            schema.CouponRow(
                retailer=one.offer.retailer,
                offer_id=one.listing.id,
                code=outcome.coupon.code,
                status=outcome.coupon.status,
                applied=outcome.outcome == "applied",
                savings=self.amount(outcome.saving),
                source=outcome.coupon.source,
                message=self.say(
                    message(
                        f"coupon.{outcome.outcome}",
                        short=str(self.ranking.market.money(outcome.shortfall or Decimal(0))),
                    )
                ),
            )
            for one in self.ranking.ranked[: self.most]
            for outcome in one.cost.coupons
        ]

    def gaps(self, gaps: Sequence[Gap], command: str | None) -> list[GapRow]:
        shown = [gap for gap in gaps if gap.retailer][: None if command else self.most]
        shown += [gap for gap in gaps if not gap.retailer]
        return [
            GapRow(
                retailer=gap.retailer,
                channel=gap.channel,
                reason=gap.reason,
                retry=gap.retry,
                message=self.say(gap.message),
                search_url=gap.link,
                command=gap.link and command,
            )
            for gap in shown
        ]

    def sources(self, failed: Sequence[FailedRead]) -> list[SourceRow]:
        groups = (self.ranking.ranked, self.ranking.set_aside)
        return self.source_rows([one.listing for group in groups for one in group[: self.most]], failed)
