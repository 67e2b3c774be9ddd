"""A failure as an HTTP status, and as problem details (RFC 9457)."""

from collections.abc import Mapping
from http import HTTPStatus

from pydantic import Field

from weighup.errors import BadInput, Forbidden, NeedsConfirmation, WeighupError
from weighup.schemas.common import Model

MEDIA_TYPE = "application/problem+json"
_OUR_OWN = (
    "unavailable",
    "store_failed",
    "store_too_new",
    "index_failed",
    "catalog_busy",
    "staging_failed",
    "write_failed",
    "import_died",
    "cluster_half_set",
    "cluster_missing",
)


class Refusal(WeighupError):
    """By the server, before any job."""

    def __init__(
        self, status: int, key: str, headers: Mapping[str, str] | None = None, /, **params: object
    ) -> None:
        super().__init__(key, **params)
        self.status, self.headers = status, headers or {}


class Problem(Model):
    type: str = "about:blank"
    title: str
    status: int
    detail: str
    code: str = Field(description="Stable, and the same as the command's.")
    request_id: str = Field(description="As in the server's log.")


def status_of(error: WeighupError) -> int:
    match error:
        case Refusal():
            return error.status
        case Forbidden():
            return 403
        case NeedsConfirmation():
            return 409
        case BadInput():
            return 400
    return 503 if error.code in _OUR_OWN else 502


def problem_of(error: WeighupError, detail: str, request_id: str) -> Problem:
    status = HTTPStatus(status_of(error))
    return Problem(title=status.phrase, status=status, detail=detail, code=error.code, request_id=request_id)
