"""The request and result of `history`."""

from weighup.schemas.common import Model


class HistoryRequest(Model):
    variant: str | None = None
    delete: bool = False


class KeptRow(Model):
    variant: str
    condition: str
    retailer: str
    price: str
    currency: str | None
    snapshot_ts: str
    source: str
    expires_at: str


class KeptVariant(Model):
    variant: str
    reads: int
    first: str
    last: str


class HistoryResult(Model):
    variants: list[KeptVariant]
    reads: list[KeptRow]
    deleted: int | None
