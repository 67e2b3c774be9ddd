"""What a route is, and what its handler is given."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from hashlib import sha256

from starlette.requests import Request
from starlette.types import ASGIApp

from weighup.jobs.context import Context
from weighup.mcp.folders import Folders
from weighup.products.access import Permission
from weighup.web.hosts import Hosts
from weighup.web.limits import JSON_BYTES, Allowance
from weighup.web.workers import Workers


@dataclass(slots=True)
class Site:
    load: Callable[[], Context]
    idle: Context  # as it was at the start, and permitting nothing
    folders: Folders
    hosts: Hosts
    allowance: Allowance
    workers: Workers
    needs_token: bool  # once true it stays so: to revoke the last token must not open the server


@dataclass(slots=True)
class Visit:
    site: Site
    request: Request
    id: str
    context: Context
    is_admitted: bool = False  # else the route is open to all, and `context` permits nothing
    cookie: str = ""  # by which a page knows its visitor. The gate sends it on if it is new

    @property
    def form_token(self) -> str:
        """Another site can read neither this nor the cookie that it is made of."""
        return sha256(f"form {self.cookie}".encode()).hexdigest()[:32]


@dataclass(frozen=True, slots=True)
class Route:
    method: str
    path: str
    permission: Permission | None  # None is open to all
    handle: Callable[[Visit], Awaitable[ASGIApp]]
    is_page: bool = False  # its caller has a cookie, and its failures are HTML
    is_probe: bool = False  # it tells nothing and costs nothing, so no name, token or rate is checked
    reword: Callable[[str], str] = str  # a failure's sentence, which may name a flag
    body_bytes: int = JSON_BYTES
