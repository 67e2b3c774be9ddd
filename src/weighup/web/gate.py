"""Every request passes here: host, origin, caller, rate, permission and size, and then the log."""

import re
import secrets
import time
from asyncio import CancelledError
from collections.abc import Sequence
from typing import Any

from starlette.datastructures import MutableHeaders
from starlette.requests import ClientDisconnect, Request
from starlette.responses import Response
from starlette.routing import compile_path
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from weighup.errors import WeighupError
from weighup.messages import say
from weighup.values.text import printable, valid
from weighup.web import logs
from weighup.web.callers import identify
from weighup.web.hosts import is_forwarded
from weighup.web.limits import capped
from weighup.web.problems import MEDIA_TYPE, Problem, Refusal, problem_of
from weighup.web.routes import Route, Site, Visit

COOKIE, COOKIE_SECONDS = "weighup", 7 * 86_400
_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; "
        "form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
    ),
    "X-Content-Type-Options": "nosniff",
    # With no-referrer, a browser would send its own forms with the origin "null".
    "Referrer-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cache-Control": "no-store",
}


class Gate:
    def __init__(self, site: Site, routes: Sequence[Route]) -> None:
        self._site = site
        self._paths = {one.path: (compile_path(one.path)[0], dict[str, Route]()) for one in routes}
        for one in routes:
            self._paths[one.path][1][one.method] = one
        self._has_pages = any(one.is_page for one in routes)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return
        began, request = time.perf_counter(), Request(scope, receive)
        entry: dict[str, Any] = {"id": secrets.token_hex(8), "method": None, "route": None, "status": None}
        route: Route | None = None
        visit: Visit | None = None

        async def sent(message: Message) -> None:
            if message["type"] == "http.response.start":
                entry["status"] = message["status"]
                headers = MutableHeaders(scope=message)
                for name, value in (*_HEADERS.items(), ("X-Request-Id", entry["id"])):
                    headers.setdefault(name, value)
                if visit and visit.cookie not in ("", request.cookies.get(COOKIE)):
                    headers.append("Set-Cookie", self._cookie(visit))
            await send(message)

        try:
            route = self._route(request)
            entry |= {"method": request.method, "route": route.path}
            visit = await self._visit(route, request, entry["id"])
            self._admit(route, visit)
            receive = capped(receive, request.headers.get("content-length", ""), route.body_bytes)
            visit.request = Request(scope, receive)
            await (await route.handle(visit))(scope, receive, sent)
        except ClientDisconnect:
            entry["code"] = "disconnected"
        except (Exception, CancelledError) as error:
            failure = _failure(error, visit, entry)
            if entry["status"] is None:
                detail = printable(valid(say(failure.message, failure.language or "en")))
                problem = problem_of(failure, route.reword(detail) if route else detail, entry["id"])
                await self._refusal(problem, failure, request, visit)(scope, receive, sent)
        finally:
            caller = visit.context.caller if visit and visit.is_admitted else None
            who = {"role": caller and caller.role, "token": caller and caller.token and caller.token.name}
            logs.log("request", **entry, ms=round(1000 * (time.perf_counter() - began), 1), **who)

    def _route(self, request: Request) -> Route:
        matches = ((pattern.match(request.scope["path"]), own) for pattern, own in self._paths.values())
        found, routes = next((one for one in matches if one[0]), (None, {}))
        route = routes.get("GET" if request.method == "HEAD" else request.method)
        if not (route and route.is_probe):
            if not self._site.hosts.answers_to(request.headers.get("host", "")):
                raise Refusal(421, "unknown_host")
            if not self._site.hosts.is_own(request):
                raise Refusal(403, "cross_origin")
        if found is None:
            raise Refusal(404, "not_found")
        if route is None:
            raise Refusal(405, "method_not_allowed", {"Allow": ", ".join(routes)}, methods=[*routes])
        request.scope["path_params"] = found.groupdict()
        return route

    async def _visit(self, route: Route, request: Request, request_id: str) -> Visit:
        if route.is_probe:
            return Visit(self._site, request, request_id, self._site.idle)
        cookie = request.cookies.get(COOKIE, "") if route.is_page else ""
        if route.is_page and not re.fullmatch(r"[\w-]{43}", cookie, re.ASCII):
            cookie = secrets.token_urlsafe(32)
        context, is_admitted = await self._site.workers.run(
            "gate", lambda _: identify(self._site, request, cookie), self._site.idle
        )
        return Visit(self._site, request, request_id, context, is_admitted, cookie)

    def _admit(self, route: Route, visit: Visit) -> None:
        if route.is_probe:
            return
        client = visit.request.client
        self._site.allowance.spend(visit.context.caller.token or (client and client.host))
        if route.permission is None:
            return
        if not visit.is_admitted:
            is_proxy = not self._site.needs_token and is_forwarded(visit.request)
            key = (
                "unauthorized.proxy" if is_proxy else "unauthorized.page" if route.is_page else "unauthorized"
            )
            raise Refusal(401, key, {"WWW-Authenticate": "Bearer"})
        visit.context.require(route.permission)

    def _cookie(self, visit: Visit) -> str:
        is_secure = self._site.hosts.origin(visit.request).startswith("https:")
        return (
            f"{COOKIE}={visit.cookie}; Max-Age={COOKIE_SECONDS}; Path=/; HttpOnly; SameSite=Lax"
            + "; Secure" * is_secure
        )

    def _refusal(
        self, problem: Problem, error: WeighupError, request: Request, visit: Visit | None
    ) -> ASGIApp:
        headers = {**(error.headers if isinstance(error, Refusal) else {})}
        headers |= {"Retry-After": "5"} if problem.status == 503 else {}
        is_for_programs = request.scope["path"].startswith(("/api/", "/mcp"))
        if self._has_pages and not is_for_programs and "text/html" in request.headers.get("accept", ""):
            from weighup.web.pages.frame import failure_page

            return failure_page(problem, headers, visit)
        return Response(problem.model_dump_json(), problem.status, headers, MEDIA_TYPE)


def _failure(error: BaseException, visit: Visit | None, entry: dict[str, Any]) -> WeighupError:
    """As the caller may know it. The log gets its code, and of a fault its place."""
    if isinstance(error, CancelledError):
        error = Refusal(503, "unavailable.stopping")
    if not isinstance(error, WeighupError):
        entry |= {"code": "internal_error", **logs.fault_of(error)}
        return Refusal(500, "internal_error", id=entry["id"])
    told = visit.context.discreet(error) if visit else error
    cause = error.__cause__ if isinstance(error.__cause__, WeighupError) else error
    entry["code"] = cause.code
    if told.code == "unavailable":  # it speaks of the server's own files
        entry["detail"] = str(cause)
    return told
