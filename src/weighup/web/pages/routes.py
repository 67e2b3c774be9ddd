"""Every page, and the way in."""

import re
import secrets

from anyio import to_thread
from starlette.responses import HTMLResponse, RedirectResponse, Response

from weighup.messages import say
from weighup.web.gate import COOKIE_SECONDS
from weighup.web.limits import SIGN_IN_BYTES
from weighup.web.pages import catalog, collect, compare, decide, importing, offers, stays
from weighup.web.pages.frame import filled, static
from weighup.web.pages.turns import posted, routes_for
from weighup.web.routes import Route, Visit

PAGES = (compare.PAGE, offers.PAGE, stays.PAGE, *catalog.PAGES, importing.PAGE, decide.PAGE, collect.PAGE)


async def _home(visit: Visit) -> Response:
    bookmarklet = collect.bookmarklet(visit.site.hosts.origin(visit.request))
    return HTMLResponse(filled("home.html", visit, bookmarklet=bookmarklet))


async def _sign_in(visit: Visit) -> Response:
    data = await posted(visit)
    secret, wanted = str(data.get("secret", "")).strip(), str(data.get("next", ""))
    # A new one, so that a cookie which someone else planted is not the one that gains the role.
    cookie = secrets.token_urlsafe(32)

    def sign_in() -> bool:
        with visit.context.state() as state:
            if token := state.tokens.with_secret(secret):
                state.tokens.sign_in(cookie, token, COOKIE_SECONDS)
        return token is not None

    if not await to_thread.run_sync(sign_in):
        page = filled("sign_in.html", visit, errors={"secret": say("unauthorized.typed")}, path=wanted)
        return HTMLResponse(page, 401, {"WWW-Authenticate": "Bearer"})
    visit.cookie = cookie
    return RedirectResponse(wanted if re.fullmatch("/[a-z]+", wanted) and "sign" not in wanted else "/", 303)


async def _sign_out(visit: Visit) -> Response:
    await posted(visit)

    def sign_out() -> None:
        with visit.context.state() as state:
            state.tokens.sign_out(visit.cookie)
            state.desk(visit.cookie, 0).clear()

    await to_thread.run_sync(sign_out)
    visit.cookie = secrets.token_urlsafe(32)
    return RedirectResponse("/", 303)


async def _to_home(_: Visit) -> Response:
    return RedirectResponse("/", 303)


ROUTES = [
    Route("GET", "/", "advice", _home, is_page=True),
    *(route for page in PAGES for route in routes_for(page)),
    Route("GET", "/sign-in", None, _to_home, is_page=True),
    Route("POST", "/sign-in", None, _sign_in, is_page=True, body_bytes=SIGN_IN_BYTES),
    Route("POST", "/sign-out", None, _sign_out, is_page=True, body_bytes=SIGN_IN_BYTES),
    Route("GET", "/static/{name}", None, static, is_probe=True),
]
