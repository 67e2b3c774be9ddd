"""The request and result of `stay`. docs/stay.md describes the result as JSON."""

from typing import Literal

from pydantic import Field

from weighup.schemas.common import ExchangeRates, Model, Note, PageFile, TableFile
from weighup.schemas.report import Check, Conversion, CostLine, DisagreementRow, GapRow, SourceRow, Step


class StayRequest(Model):
    files: list[TableFile] = Field(
        default=[], max_length=200, description="Quotes, or sheets of fees by hotel."
    )
    summaries: list[PageFile] = Field(
        default=[], max_length=200, description='Booking\'s "Your Details", as HTML or text.'
    )
    summaries_confirmed: bool = Field(
        default=False, description="The person has checked what was read in them."
    )
    corrections: dict[str, str] = Field(default={}, description="By field, for a single summary.")

    place: str | None = Field(default=None, max_length=300)
    check_in: str | None = Field(default=None, max_length=80)
    check_out: str | None = Field(default=None, max_length=80)
    nights: int | None = Field(default=None, ge=1, le=366)
    adults: int | None = Field(default=None, ge=1, le=99)
    rooms: int | None = Field(default=None, ge=1, le=99)
    car: bool | None = Field(
        default=None, description="By default, one is assumed if any quote mentions parking."
    )
    parking: dict[str, str] = Field(default={}, description="By hotel.")
    tax_included: bool = Field(default=False, description="In the prices that do not say.")
    refundable_only: bool = False
    firm_dates: bool = False
    allow: list[Literal["L4", "L5"]] = []
    currency: str | None = None
    rates: ExchangeRates = {}
    top: int = Field(default=20, ge=0, le=10**9, description="How many entries each list holds; 0 for all.")


class RateRow(Model):
    """What is known of a rate, ranked or not. `sticker` is as quoted, in `sticker_currency`."""

    id: str
    hotel: str
    channel: str | None
    room: str | None
    bed: str | None
    board: str | None
    variant_key: str
    city: str | None
    rating: str | None
    check_in: str | None
    check_out: str | None
    cancellation: Literal["free", "partial", "none"] | None = Field(
        description="What cancelling today gives back."
    )
    refundable: bool | None
    cancel_by: str | None = Field(description="A day, or a day and a time, where the hotel is.")
    cancellation_text: str | None
    sticker: str
    sticker_currency: str | None
    sticker_basis: Literal["total", "nightly", "price"]
    seller_tier: str
    evidence_grade: str | None
    snapshot_ts: str | None
    origin: str
    source_url: str | None = Field(description="The confirm page, where the person goes on.")


class RankedRate(RateRow):
    rank: int
    currency: str
    room_cost: str
    tax: str | None = Field(description="What is added to the room's cost.")
    tax_in_price: str | None = Field(description="What is in it already.")
    parking: str | None
    resort_fee: str | None
    other_fees: str | None
    discount: str
    landed_cost: str | None
    at_least: str
    per_night: str | None
    reads: int
    confirmed: bool
    flags: list[str]
    lines: list[CostLine]
    fx: Conversion | None


class SetAsideRate(RateRow):
    reason: str
    message: str


class StayIntent(Model):
    place: str | None
    check_in: str | None
    check_out: str | None
    nights: int | None
    adults: int | None
    rooms: int | None
    car: bool
    car_assumed: bool
    refundable_only: bool
    firm_dates: bool


class StayHeader(Model):
    as_of: str
    snapshot_ts: str | None = Field(description="The newest read.")
    currency: str
    reads: int
    offers: int
    ranked: int
    set_aside: dict[str, int] = Field(description="A count for each reason.")


class SummaryRead(Model):
    file: str
    fields: dict[str, str]


class ChannelGap(GapRow):
    seller_tier: str | None = Field(default=None, description="Of a channel that gave no quote.")


class StayResult(Model):
    needs_confirmation: bool = Field(description="A person has yet to check `summaries`.")
    summaries: list[SummaryRead]
    winner: RankedRate | None
    leader: RankedRate | None
    cheapest_refundable: RankedRate | None
    confirm_url: str | None = Field(description="The leader's page. weighup stops there.")
    next_steps: list[Step]
    header: StayHeader
    intent: StayIntent
    ranking: list[RankedRate]
    but_actually: list[str]
    set_aside: list[SetAsideRate]
    risks: list[Note]
    disagreements: list[DisagreementRow]
    coverage_gaps: list[ChannelGap] = Field(description="With a dated search link for each channel.")
    sources: list[SourceRow]
    self_check: list[Check]
    columns: dict[str, str | None] = Field(description="The field that each header was read as.")
    warnings: list[Note]
