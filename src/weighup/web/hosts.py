"""Which names the server answers to, and which sites may call it."""

import re
import socket
from collections.abc import Sequence
from dataclasses import dataclass
from ipaddress import ip_address

from starlette.requests import Request

from weighup.errors import BadInput

_HOST = re.compile(r"(\[[\da-f:.]+\]|[\w.-]+)(?::\d{1,5})?", re.ASCII)
_PUBLIC = re.compile(rf"(https?)://({_HOST.pattern})/?", re.ASCII)


@dataclass(frozen=True, slots=True)
class Hosts:
    names: frozenset[str]
    takes_addresses: bool
    public: str | None  # an origin

    def answers_to(self, header: str) -> bool:
        """A site that points its own name at this machine still sends that name, and never an address."""
        found = _HOST.fullmatch(header.lower())
        name = found[1].strip("[]") if found else ""
        return is_loopback(name) or name in self.names or (self.takes_addresses and _is_address(name))

    def is_own(self, request: Request) -> bool:
        """Whether it came from this server's own page, or from no browser at all."""
        if (origin := request.headers.get("origin")) is None:
            is_read = request.method in ("GET", "HEAD")
            return is_read or request.headers.get("sec-fetch-site", "none") in ("same-origin", "none")
        host = request.headers.get("host", "").lower()
        return origin.lower() in (self.public, f"http://{host}", f"https://{host}")

    def origin(self, request: Request) -> str:
        """As its visitors know it."""
        return self.public or f"{request.scope['scheme']}://{request.headers['host'].lower()}"


def hosts_of(host: str, public_url: str | None, names: Sequence[str]) -> Hosts:
    own, public = [host, *(re.sub(r":\d+$", "", one) for one in names)], None
    if public_url is not None:
        if not (found := _PUBLIC.fullmatch(public_url.lower())):
            raise BadInput("bad_public_url", text=public_url)
        own.append(found[3].strip("[]"))
        public = f"{found[1]}://{found[2].removesuffix(':443' if found[1] == 'https' else ':80')}"
    own += [] if is_loopback(host) else [socket.gethostname()]
    return Hosts(frozenset(one.lower() for one in own if one), not is_loopback(host), public)


def is_loopback(host: str) -> bool:
    return host == "localhost" or (_is_address(host) and ip_address(host).is_loopback)


def is_forwarded(request: Request) -> bool:
    return any(name.startswith(("x-forwarded-", "forwarded", "x-real-ip", "via")) for name in request.headers)


def _is_address(name: str) -> bool:
    try:
        ip_address(name)
    except ValueError:
        return False
    return True
