"""Whose request it is: a token's, a browser's that has signed in with one, or the local user's."""

import threading
from contextlib import suppress
from dataclasses import replace

from starlette.requests import Request

from weighup.errors import WeighupError
from weighup.jobs.context import Context
from weighup.jobs.recommend.shop import load_policy
from weighup.products.access import Caller, Token, caller_with
from weighup.store.state import KeptTokens
from weighup.web.hosts import is_forwarded
from weighup.web.problems import Refusal
from weighup.web.routes import Site

NOBODY = Caller("shopper", frozenset())


class _Kept(threading.local):
    def __init__(self) -> None:
        self.tokens = KeptTokens()


_kept = _Kept()


def identify(site: Site, request: Request, cookie: str) -> tuple[Context, bool]:
    """The context that the caller works in, and whether they are known. `cookie` is empty but for a page."""
    context = replace(_settled(site), caller=NOBODY)
    scheme, _, secret = request.headers.get("authorization", "").partition(" ")
    try:
        with _kept.tokens.of(context.stores) as tokens:
            site.needs_token = site.needs_token or tokens.were_issued()
            if scheme:
                token = tokens.with_secret(secret.strip()) if scheme.lower() == "bearer" else None
            else:
                token = tokens.signed_in(cookie) if cookie else None
    except WeighupError as error:
        raise Refusal(
            503, "unavailable.database" if context.settings.database_url else "unavailable"
        ) from error
    if token:
        return replace(context, caller=_caller(token, context)), True
    if site.needs_token or scheme or is_forwarded(request):
        return context, False
    return replace(context, caller=Caller()), True


def _settled(site: Site) -> Context:
    """Settings that are broken while it runs stop every answer, and the caller is not yet known."""
    try:
        return site.load()
    except WeighupError as error:
        raise Refusal(
            503, "unavailable" if site.needs_token else "unavailable.owner", why=error.message
        ) from error


def _caller(token: Token, context: Context) -> Caller:
    with suppress(WeighupError):
        return caller_with(token, load_policy(context).access)
    # A policy that cannot be read may be one that took these away.
    return caller_with(token, {"product_search": (), "live_shops": ()})
