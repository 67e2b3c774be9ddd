"""The request and result of `rates`."""

from pydantic import Field

from weighup.schemas.common import Model


class RatesFile(Model):
    name: str = "rates.toml"
    content: bytes | str = Field(repr=False)


class RatesRequest(Model):
    search: list[str] = Field(default=[], description="Tables, or parts of keys.")
    due_only: bool = False
    rates_file: RatesFile | None = None


class RateRow(Model):
    table: str
    key: str
    figures: dict[str, str | bool]
    source_url: str | None
    verified_date: str | None
    review_due: str | None
    effective_from: str | None
    effective_to: str | None
    in_effect: bool
    standing: str
    due: bool
    own: bool
    note: str | None


class RateTable(Model):
    name: str
    review_days: int
    rows: int
    due: int
    own: int


class RatesResult(Model):
    as_of: str
    tables: list[RateTable]
    rows: list[RateRow]
