"""Puts what `offers`, `stay` and `basket` share into the result's shape and the reader's language."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from decimal import Decimal
from typing import Any

from weighup.jobs.exchange import cite
from weighup.messages import Message, message, say
from weighup.products.buying.listings import Listing, seller_tier
from weighup.products.buying.market import Line, Market
from weighup.products.evidence import Evidence
from weighup.schemas import report as schema
from weighup.values.dates import show_time, stamp
from weighup.values.money import Money

_MOST_CELL_WARNINGS = 8


@dataclass(frozen=True, slots=True)
class Reporter:
    market: Market
    language: str

    def say(self, what: Message) -> str:
        return say(what, self.language)

    def amount(self, amount: Decimal | None) -> str | None:
        return None if amount is None else self.market.money(amount).plain()

    def line(self, line: Line) -> schema.CostLine:
        return schema.CostLine(
            kind=line.kind,
            amount=self.amount(line.amount),
            standing=line.standing,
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
