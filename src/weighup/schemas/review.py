"""The request and result of `review`."""

from pydantic import Field

from weighup.schemas.common import Model, Note
from weighup.schemas.recommend import EscalationReason


class ReviewRequest(Model):
    resolve: list[int] = Field(default=[], description="Numbers of open escalations.")
    resolve_all: bool = False
    by: str | None = Field(default=None, max_length=200)
    note: str | None = Field(default=None, max_length=2000)
    reason: EscalationReason | None = None
    all: bool = Field(default=False, description="List the resolved ones too.")
    limit: int = Field(default=50, ge=1, le=100_000)
    page: int = Field(default=1, ge=1)


class ReviewItem(Model):
    id: str
    reason: str
    subject: str
    message: str
    request: str = Field(description="The latest that raised it.")
    first_at: str
    last_at: str
    times: int
    resolved_by: str | None
    resolved_at: str | None
    note: str | None


class ReviewResult(Model):
    open: int
    total: int = Field(description="Of the items on all pages.")
    items: list[ReviewItem]
    resolved: list[ReviewItem] = Field(description="By this request.")
    warnings: list[Note]
