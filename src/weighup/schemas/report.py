"""The parts of a report that `offers`, `stay` and `basket` share."""

from decimal import Decimal
from typing import Annotated, Literal

from pydantic import Field

from weighup.schemas.common import Model

Percentage = Annotated[Decimal, Field(ge=0, le=1000)]


class Citation(Model):
    table: str
    key: str
    source_url: str | None
    verified_date: str | None
    standing: str


class CostLine(Model):
    kind: str
    amount: str | None = Field(description="Negative for a saving; null for unknown.")
    standing: Literal["given", "current", "stale", "assumed", "unknown"]
    in_price: bool = Field(description="Nothing is added, since the price has it already.")
    message: str
    citations: list[Citation]


class Conversion(Model):
    currency: str
    target: str
    rate: str
    provider: str
    ts: str | None = Field(description="When the rate took effect, not when it was fetched.")
    source_url: str | None
    fallback_used: bool
    message: str


class DisagreementRow(Model):
    retailer: str
    variant_key: str | None
    source_a: str
    source_b: str
    cause: str
    lean: str


class GapRow(Model):
    retailer: str | None
    channel: str | None
    reason: str
    retry: bool
    message: str
    search_url: str | None = Field(default=None, description="For a person to open.")
    command: str | None = Field(default=None, description="To run with the page that they save.")


class SourceRow(Model):
    retailer: str
    source_url: str | None
    file: str | None
    line: int | None
    origin: str
    reader: str | None
    seller_tier: str | None
    evidence_grade: str | None
    snapshot_ts: str | None
    status: Literal["verified", "unverifiable", "dead"]


class Step(Model):
    code: str
    message: str
    retailer: str | None
    offer_id: str | None
    source_url: str | None


class Check(Model):
    code: str
    passed: bool
    message: str
