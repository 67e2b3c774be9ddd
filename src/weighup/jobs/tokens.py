"""Issues, lists and revokes the tokens that the server takes."""

import re
import secrets

from weighup.errors import BadInput, suggest
from weighup.jobs.context import Context
from weighup.messages import message
from weighup.products.access import Token
from weighup.schemas.common import note
from weighup.schemas.tokens import TokenRow, TokensRequest, TokensResult
from weighup.values.dates import stamp_of
from weighup.values.text import shorten

# By which a scanner for secrets knows one.
_PREFIX = "wgh_"


def tokens(request: TokensRequest, context: Context) -> TokensResult:
    """To revoke a name and add it in one request replaces its secret."""
    if (request.add is None) != (request.role is None):
        raise BadInput("bad_token.role")
    if request.add is not None and not re.fullmatch(r"\w[\w .@-]{0,59}(?<! )", request.add):
        raise BadInput("bad_token", name=shorten(request.add, 70))
    secret, done = None, []
    with context.state() as state:
        if request.delete_all:
            state.tokens.forget()
            done.append(message("tokens_forgotten"))
        names = [one.name for one in state.tokens.listed() if one.revoked_at is None]
        if request.add in names and request.add != request.revoke:  # before anything is revoked
            raise BadInput("bad_token.taken", name=request.add)
        if request.revoke is not None:
            if not state.tokens.revoke(request.revoke, context.seconds):
                hint = suggest(request.revoke, names) if names else ""
                raise BadInput("unknown_token", name=shorten(request.revoke, 70), hint=hint)
            done.append(message("token_revoked", name=request.revoke))
        if request.add and request.role:
            secret = _PREFIX + secrets.token_urlsafe(32)
            if not state.tokens.add(request.add, request.role, secret, context.seconds):
                raise BadInput("bad_token.taken", name=request.add)
            done.append(message("token_added", name=request.add, role=request.role))
        listed = state.tokens.listed()
    return TokensResult(secret=secret, tokens=[*map(_row, listed)], done=[note(one, "en") for one in done])


def _row(token: Token) -> TokenRow:
    revoked_at = None if token.revoked_at is None else stamp_of(token.revoked_at)
    return TokenRow(name=token.name, role=token.role, made_at=stamp_of(token.made_at), revoked_at=revoked_at)
