"""Puts the routes together, and listens."""

import asyncio
import socket
from collections.abc import AsyncIterator, Callable, Sequence
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass, replace

import uvicorn
from anyio import to_thread
from mcp.server.transport_security import TransportSecuritySettings
from starlette.applications import Starlette
from starlette.types import ASGIApp, Receive, Scope, Send

from weighup.errors import BadInput, WeighupError
from weighup.jobs.context import Context
from weighup.mcp.folders import Folders
from weighup.mcp.server import Server
from weighup.web import logs
from weighup.web.callers import NOBODY
from weighup.web.gate import Gate
from weighup.web.hosts import hosts_of, is_loopback
from weighup.web.limits import JSON_BYTES, Allowance
from weighup.web.routes import Route, Site, Visit
from weighup.web.workers import Workers, end_imports

_SWEEP_SECONDS = 5


@dataclass(frozen=True, slots=True)
class Listening:
    host: str
    port: int  # 0 takes any that is free
    public_url: str | None
    names: Sequence[str]
    rate_limit: int


class _Server(uvicorn.Server):
    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        end_imports()
        await super().shutdown(sockets)


def run(
    load: Callable[[], Context],
    folders: Folders,
    where: Listening,
    is_mcp_alone: bool,
    announce: Callable[[str], None],
) -> None:
    hosts = hosts_of(where.host, where.public_url, where.names)
    is_exposed = not is_loopback(where.host) or bool(where.public_url or where.names)
    # Held open, so that SQLite does not make and remove its log at every request.
    with load().state() as state:
        if is_exposed and not state.tokens.any_in_force():
            raise BadInput("token_needed")
        listener = _listener(where.host, where.port)
        site = Site(
            load,
            replace(load(), caller=NOBODY),
            folders,
            hosts,
            Allowance(where.rate_limit),
            Workers(),
            needs_token=is_exposed or state.tokens.were_issued(),
        )
        config = uvicorn.Config(
            _app(site, is_mcp_alone),
            log_config=None,
            access_log=False,
            server_header=False,
            timeout_graceful_shutdown=3,
        )
        logs.take_over()
        host = f"[{where.host}]" if ":" in where.host else where.host
        announce(f"http://{host}:{listener.getsockname()[1]}")
        with suppress(KeyboardInterrupt):
            _Server(config).run([listener])


def routes_of() -> list[Route]:
    """All but MCP's own."""
    from weighup.web.api import routes as api
    from weighup.web.pages import routes as pages

    return [*api.ROUTES, *pages.ROUTES]


def _app(site: Site, is_mcp_alone: bool) -> ASGIApp:
    server = Server(lambda request: request.scope["weighup.context"], site.folders, logs.log_tool)
    # The gate has made these checks, for the names that this server has.
    unchecked = TransportSecuritySettings(enable_dns_rebinding_protection=False)
    is_one_of_many = bool(site.idle.settings.database_url)  # so that the next request may go to another
    server.streamable_http_app(
        stateless_http=is_one_of_many, transport_security=unchecked, max_request_body_size=JSON_BYTES
    )

    async def hand_over(visit: Visit) -> ASGIApp:
        visit.request.scope["weighup.context"] = visit.context
        return server.session_manager.handle_request

    @asynccontextmanager
    async def lifespan(_: Starlette) -> AsyncIterator[None]:
        sweeping = asyncio.create_task(_sweep(site))
        async with server.session_manager.run():
            yield
        sweeping.cancel()

    own = [Route(method, "/mcp", "advice", hand_over) for method in ("POST", "GET", "DELETE")]
    gate, living = Gate(site, own if is_mcp_alone else [*routes_of(), *own]), Starlette(lifespan=lifespan)

    async def app(scope: Scope, receive: Receive, send: Send) -> None:
        await (living if scope["type"] == "lifespan" else gate)(scope, receive, send)

    return app


async def _sweep(site: Site) -> None:
    """To open the stores drops what has expired and mends the index, which an idle server must do too."""

    def sweep() -> None:
        with (
            suppress(WeighupError),
            (context := site.load()).state(),
            context.catalog() as catalog,
            catalog.view(context.seconds),
        ):
            pass

    while True:
        await asyncio.sleep(_SWEEP_SECONDS)
        await to_thread.run_sync(sweep, abandon_on_cancel=True)


def _listener(host: str, port: int) -> socket.socket:
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        listener = socket.create_server((host, port), family=family, backlog=1024)
    except (OSError, TypeError, UnicodeError) as error:
        reason = getattr(error, "strerror", None) or str(error)
        raise WeighupError(
            "port_unusable", host=host, port=port, reason=reason.partition(" (while")[0]
        ) from None
    # Without this a small reply waits for the acknowledgement of its own headers.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener
