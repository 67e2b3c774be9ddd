"""Puts a ranking of stays into the result's shape and the reader's language. It decides nothing."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import date
from itertools import islice
from typing import Any

from weighup.jobs.report import Reporter, evidence_fields, source_row
from weighup.messages import message
from weighup.products.evidence import dispute
from weighup.products.offers import FailedRead
from weighup.products.stays import Quote, tier_of
from weighup.rules.stay.costs import KINDS
from weighup.rules.stay.findings import lacks_direct_quote, named, unread_channels
from weighup.rules.stay.ranking import Ranked, Ranking, Rate, policy_on, rate_key
from weighup.schemas import stay as schema
from weighup.schemas.report import DisagreementRow, SourceRow
from weighup.values.dates import stamp


def _day(day: date | None) -> str | None:
    return day.isoformat() if day else None


@dataclass(frozen=True, slots=True)
class Reply(Reporter):
    ranking: Ranking

    def header(self, quotes: Sequence[Quote], failed: Sequence[FailedRead]) -> schema.StayHeader:
        newest = max(filter(None, (one.evidence.read_at for one in quotes)), default=None)
        return schema.StayHeader(
            as_of=stamp(self.market.now),
            snapshot_ts=stamp(newest) if newest else None,
            currency=self.market.currency,
            reads=len(quotes) + len(failed),
            offers=len(self.ranking.ranked) + len(self.ranking.set_aside),
            ranked=len(self.ranking.ranked),
            set_aside=Counter(reason.code for _, reason in self.ranking.set_aside),
        )

    def intent(self, car_assumed: bool) -> schema.StayIntent:
        stay = self.ranking.stay
        days = {one.quote.dates.check_in for one in self.ranking.ranked} - {None}
        dates = replace(stay.dates, check_in=days.pop()) if len(days) == 1 else stay.dates
        return schema.StayIntent(
            place=stay.place,
            check_in=_day(dates.check_in),
            check_out=_day(dates.check_out),
            nights=dates.nights,
            adults=stay.adults,
            rooms=stay.rooms,
            car=stay.has_car,
            car_assumed=car_assumed,
            refundable_only=stay.refundable_only,
            firm_dates=stay.firm_dates,
        )

    def _fields(self, rate: Rate) -> dict[str, Any]:
        quote, terms = rate.quote, rate.quote.cancellation
        policy = policy_on(quote, self.market.book.today)
        return {
            "id": rate.id,
            "channel": quote.channel or None,
            **{name: getattr(quote, name) for name in ("hotel", "room", "bed", "board", "city", "rating")},
            "variant_key": rate_key(quote),
            "check_in": _day(quote.dates.check_in),
            "check_out": _day(quote.dates.check_out),
            "cancellation": policy,
            "refundable": policy and policy == "free",
            "cancel_by": terms.last_day
            and f"{terms.last_day}" + (f"T{terms.last_time:%H:%M}" if terms.last_time else ""),
            "cancellation_text": terms.text,
            "sticker": quote.price.plain(),
            "sticker_currency": quote.price.currency,
            "sticker_basis": quote.basis,
            "seller_tier": tier_of(quote),
            **evidence_fields(quote.evidence),
        }

    def ranked(self, one: Ranked) -> schema.RankedRate:
        cost, nights = one.cost, self.ranking.stay.dates.nights
        amounts = {"room_cost": cost.room} | {kind: cost.of(kind) for kind in KINDS[1:]}
        figures: dict[str, Any] = {
            name: self.amount(amount and abs(amount)) for name, amount in amounts.items()
        }
        return schema.RankedRate(
            **self._fields(one.rate),
            **figures,
            rank=one.rank,
            currency=self.market.currency,
            tax_in_price=self.amount(cost.tax_in_price),
            landed_cost=self.amount(cost.total),
            at_least=self.market.money(cost.at_least).plain(),
            per_night=self.amount(cost.total / nights) if cost.total is not None and nights else None,
            reads=sum(read.evidence.grade == "E1" for read in one.rate.reads),
            confirmed=one.is_confirmed,
            flags=[*one.flags],
            lines=[*map(self.line, cost.lines)],
            fx=self.conversion(one.quote.price.currency),
        )

    def rates_set_aside(self) -> list[schema.SetAsideRate]:
        return [
            schema.SetAsideRate(**self._fields(one), **why)
            for one, why in self.few_of_each(self.ranking.set_aside)
        ]

    def disputes(self) -> list[DisagreementRow]:
        def row(one: Ranked, other: Quote) -> DisagreementRow:
            cause, lean = dispute(other.evidence, one.is_confirmed)
            claims = [
                self.claim(read.price, read.channel or read.hotel, read.evidence)
                for read in (one.quote, other)
            ]
            return DisagreementRow(
                retailer=one.quote.hotel,
                variant_key=rate_key(one.quote),
                source_a=claims[0],
                source_b=claims[1],
                cause=cause,
                lean=self.say(lean),
            )

        return [
            *islice((row(one, other) for one in self.ranking.ranked for other in one.disputing), self.most)
        ]

    def gaps(self, quotes: Sequence[Quote], failed: Sequence[FailedRead]) -> list[schema.ChannelGap]:
        """The reads that gave no price, and the channels that gave no quote, each with its search."""
        leader = self.ranking.leader
        rows = []
        for one in failed[: self.most]:
            name = message(
                "rate_name" if one.retailer else "rate_name.bare", hotel=one.title, channel=one.retailer
            )
            said = message(
                "gap.sold_out" if one.sold_out else f"gap.{one.status}",
                retailer=name,
                detail=f" ({one.detail})" * bool(one.detail),
            )
            rows.append(
                schema.ChannelGap(
                    retailer=one.retailer or one.title,
                    channel=one.retailer or None,
                    reason=one.status,
                    retry=not one.sold_out,
                    message=self.say(said),
                )
            )
        if leader and lacks_direct_quote(self.ranking, quotes):
            said, direct = message("gap.direct", hotel=leader.quote.hotel), self.say(message("word.direct"))
            rows.append(
                schema.ChannelGap(
                    retailer=direct,
                    channel=direct,
                    seller_tier="L1",
                    reason="not-attempted",
                    retry=True,
                    message=self.say(said),
                )
            )
        return rows + [
            schema.ChannelGap(
                retailer=one.name,
                channel=one.name,
                seller_tier=one.tier,
                reason="not-attempted",
                retry=True,
                message=self.say(message(f"gap.tier.{one.tier}")),
                search_url=link,
            )
            for one, link in unread_channels(self.ranking, quotes)
        ]

    def sources(self, failed: Sequence[FailedRead]) -> list[SourceRow]:
        def rows(rate: Rate, verified: Sequence[Quote] = ()) -> list[SourceRow]:
            return [
                source_row(
                    self.say(named(read)),
                    read.evidence,
                    tier_of(read),
                    "verified" if read in verified and read.evidence.grade == "E1" else "unverifiable",
                )
                for read in rate.reads[: self.most and max(5, self.most)]
            ]

        ranked, losers = self.ranking.ranked[: self.most], self.ranking.set_aside[: self.most]
        return [
            *(row for one in ranked for row in rows(one.rate, [one.quote, *one.agreeing] * one.is_confirmed)),
            *(row for one, _ in losers for row in rows(one)),
            *(
                source_row(one.title or one.retailer, one.evidence, None, "dead")
                for one in failed[: self.most]
            ),
        ]
