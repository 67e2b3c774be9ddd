"""The server over streamable HTTP: on loopback to this machine's own names, and beyond it to a token."""

import hmac
import socket
from collections.abc import Callable

import uvicorn
from starlette.datastructures import Headers
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Receive, Scope, Send

from weighup.errors import BadInput, WeighupError
from weighup.mcp.server import Server

_LOOPBACK = ("127.0.0.1", "localhost", "::1")
_SHORTEST_TOKEN = 16


def serve(server: Server, host: str, port: int, token: str | None, announce: Callable[[str], None]) -> None:
    """Port 0 takes any that is free."""
    if (token or host not in _LOOPBACK) and len(token or "") < _SHORTEST_TOKEN:
        raise BadInput("token_needed")
    is_v6 = ":" in host
    try:
        listener = socket.create_server((host, port), family=socket.AF_INET6 if is_v6 else socket.AF_INET)
    except OSError as error:
        raise WeighupError("port_unusable", host=host, port=port, reason=error.strerror) from None
    # Without this a small reply waits for the acknowledgement of its own headers.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    app = server.streamable_http_app(host=host)
    announce(f"http://{f'[{host}]' if is_v6 else host}:{listener.getsockname()[1]}/mcp")
    config = uvicorn.Config(
        _guarded(app, token) if token else app, log_level="warning", timeout_graceful_shutdown=3
    )
    uvicorn.Server(config).run([listener])


def _guarded(app: ASGIApp, token: str) -> ASGIApp:
    async def guarded(scope: Scope, receive: Receive, send: Send) -> None:
        is_open = scope["type"] == "lifespan"
        scheme, _, sent = ("" if is_open else Headers(scope=scope).get("authorization", "")).partition(" ")
        if is_open or (scheme.lower() == "bearer" and hmac.compare_digest(sent.encode(), token.encode())):
            await app(scope, receive, send)
        else:
            refusal = JSONResponse({"error": "invalid_token"}, 401, {"WWW-Authenticate": "Bearer"})
            await refusal(scope, receive, send)

    return guarded
