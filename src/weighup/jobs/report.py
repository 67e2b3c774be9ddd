"""Puts what `offers`, `stay` and `basket` share into the result's shape and the reader's language."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from decimal import Decimal
from itertools import islice
from typing import Any, TypeVar

from weighup.jobs.exchange import cite
from weighup.messages import Message, message, say
from weighup.products.buying.listings import Disagreement, Listing, seller_tier
from weighup.products.buying.market import Line, Market
from weighup.products.evidence import Evidence
from weighup.products.offers import FailedRead, Offer
from weighup.schemas import report as schema
from weighup.schemas.offers import SetAsideOffer
from weighup.values.dates import show_time, stamp
from weighup.values.money import Money

_MOST_CELL_WARNINGS = 8
_Loser = TypeVar("_Loser")


@dataclass(frozen=True, slots=True)
class Reporter:
    market: Market
    language: str
    most: int | None  # entries in a list

    def say(self, what: Message) -> str:
        return say(what, self.language)

    def amount(self, amount: Decimal | None) -> str | None:
        return None if amount is None else self.market.money(amount).plain()

    def line(self, line: Line) -> schema.CostLine:
        return schema.CostLine(
            kind=line.kind,
            amount=self.amount(line.amount),
            standing=line.standing,
            in_price=line.basis.key.startswith(("line.tax.included", "line.tax.in_total")),
            message=self.say(message(f"stamped.{line.standing}", basis=line.basis)),
            citations=[
                schema.Citation(
                    table=rate.table,
                    key=rate.key,
                    source_url=rate.source,
                    verified_date=rate.verified,
                    standing=rate.standing(self.market.book.today),
                )
                for rate in line.rates
            ],
        )

    def conversion(self, currency: str | None) -> schema.Conversion | None:
        if (rate := self.market.exchange.get(currency or "")) is None:
            return None
        return schema.Conversion(
            currency=rate.currency,
            target=rate.target,
            rate=f"{rate.rate:f}",
            provider=rate.provider,
            ts=stamp(rate.effective_at) if rate.effective_at else None,
            source_url=rate.source,
            fallback_used=rate.fallback_used,
            message=self.say(cite(rate)),
        )

    def claim(self, price: Money, seller: str, evidence: Evidence) -> str:
        """One side of a disagreement."""
        when = [show_time(evidence.read_at)] if evidence.read_at else []
        return self.say(message("claim", price=str(price), about=[seller, evidence.grade or "?", *when]))

    def disagreements(self, found: Iterable[Disagreement]) -> list[schema.DisagreementRow]:
        def claim(read: Offer) -> str:
            seller = (
                f"{read.retailer} / {read.seller_name}"
                if read.seller_name not in (None, read.retailer)
                else read.retailer
            )
            return self.claim(read.sticker, seller, read.evidence)

        return [
            schema.DisagreementRow(
                retailer=one.other.retailer,
                variant_key=one.believed.variant_key,
                source_a=claim(one.believed),
                source_b=claim(one.other),
                cause=one.cause,
                lean=self.say(one.lean),
            )
            for one in islice(found, self.most)
        ]

    def few_of_each(
        self, losers: Iterable[tuple[_Loser, Message]]
    ) -> Iterator[tuple[_Loser, dict[str, Any]]]:
        """As many for each reason, so that one common reason hides no other. Each with its fields."""
        seen: Counter[str] = Counter()
        for loser, reason in losers:
            seen[reason.code] += 1
            if self.most is None or seen[reason.code] <= self.most:
                yield loser, {"reason": reason.code, "message": self.say(reason)}

    def set_aside(self, losers: Iterable[tuple[Listing, Message]]) -> list[SetAsideOffer]:
        return [SetAsideOffer(**offer_fields(one), **reason) for one, reason in self.few_of_each(losers)]

    def source_rows(
        self, listings: Iterable[Listing], failed: Iterable[FailedRead]
    ) -> list[schema.SourceRow]:
        rows = [
            source_row(read.retailer, read.evidence, seller_tier(one.offer), status)
            for one in listings
            for read, status in islice(one.statuses(self.market.now), self.most and max(5, self.most))
        ]
        return rows + [
            source_row(one.retailer, one.evidence, None, "dead")
            for one in sorted(failed, key=lambda one: one.retailer)[: self.most]
        ]

    def step(self, step: Message) -> schema.Step:
        about: Any = step.params
        return schema.Step(
            code=step.code,
            message=self.say(step),
            retailer=about.get("retailer"),
            offer_id=about.get("offer_id"),
            source_url=about.get("url"),
        )

    def check(self, passed: bool, what: Message) -> schema.Check:
        return schema.Check(code=what.code, passed=passed, message=self.say(what))


def source_row(retailer: str, evidence: Evidence, tier: str | None, status: Any) -> schema.SourceRow:
    return schema.SourceRow(
        retailer=retailer,
        file=evidence.file,
        line=evidence.line,
        reader=evidence.reader,
        seller_tier=tier,
        status=status,
        **evidence_fields(evidence),
    )


def evidence_fields(evidence: Evidence) -> dict[str, Any]:
    return {
        "evidence_grade": evidence.grade,
        "snapshot_ts": stamp(evidence.read_at) if evidence.read_at else None,
        "origin": evidence.origin,
        "source_url": evidence.url,
    }


def first_notes(notes: Sequence[Message]) -> Iterator[Message]:
    """Of those on a file's cells, which may run to thousands."""
    yield from notes[:_MOST_CELL_WARNINGS]
    if len(notes) > _MOST_CELL_WARNINGS:
        yield message("unread_value.rest", count=len(notes) - _MOST_CELL_WARNINGS)


def offer_fields(listing: Listing) -> dict[str, Any]:
    offer = listing.offer
    return {
        "id": listing.id,
        "retailer": offer.retailer,
        "title": offer.title,
        "options": dict(offer.identity.options if offer.identity else ()),
        "variant_key": offer.variant_key,
        "condition": offer.condition,
        "sticker": offer.sticker.plain(),
        "sticker_currency": offer.sticker.currency,
        "stock_state": offer.stock_state,
        "seller_name": offer.seller_name,
        "seller_tier": seller_tier(offer),
        **evidence_fields(offer.evidence),
    }
