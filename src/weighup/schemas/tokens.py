"""The request and result of `tokens`."""

from pydantic import Field

from weighup.products.access import Role
from weighup.schemas.common import Model, Note


class TokensRequest(Model):
    add: str | None = Field(default=None, description="A name for a new token.")
    role: Role | None = None
    revoke: str | None = None
    delete_all: bool = False


class TokenRow(Model):
    name: str
    role: Role
    made_at: str
    revoked_at: str | None


class TokensResult(Model):
    secret: str | None = Field(repr=False, description="Of the new token. It is not kept.")
    tokens: list[TokenRow]
    done: list[Note]
