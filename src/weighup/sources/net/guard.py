"""Keeps requests off private networks. The address that was checked is the one connected to."""

import socket
from collections.abc import Collection
from contextlib import suppress
from ipaddress import IPv4Address, IPv6Address, ip_address, ip_network
from urllib.request import getproxies, proxy_bypass

import httpx2

from weighup.errors import WeighupError
from weighup.sources.http import tls

_TRANSLATED = ip_network("64:ff9b::/96")


def resolve(host: str) -> list[str]:
    return [*dict.fromkeys(str(one[4][0]) for one in socket.getaddrinfo(host, None, type=socket.SOCK_STREAM))]


def is_public(text: str) -> bool:
    """
    >>> [is_public(one) for one in ("93.184.216.34", "10.0.0.1", "::ffff:127.0.0.1", "64:ff9b::a00:1")]
    [True, False, False, False]
    """
    address = ip_address(text)
    if isinstance(address, IPv6Address):
        # Each of these carries an IPv4 address, which is where the packets end up.
        inner = IPv4Address(int(address) & 0xFFFFFFFF) if address in _TRANSLATED else None
        address = address.ipv4_mapped or address.sixtofour or inner or address
    is_local = isinstance(address, IPv6Address) and address.is_site_local
    return address.is_global and not (address.is_multicast or address.is_reserved or is_local)


def is_allowed(host: str, port: int, address: str, allowed: Collection[str]) -> bool:
    """`allowed` holds hosts, hosts with a port, and networks."""
    if is_public(address) or host in allowed or f"{host}:{port}" in allowed:
        return True
    for entry in allowed:
        with suppress(ValueError):
            if ip_address(address) in ip_network(entry, strict=False):
                return True
    return False


def port_of(url: httpx2.URL) -> int:
    return url.port or (443 if url.scheme == "https" else 80)


class Guarded(httpx2.BaseTransport):
    def __init__(self, allowed: Collection[str]) -> None:
        self._allowed = allowed
        # One pool for each name, since two names at one address cannot share a TLS connection.
        self._pools: dict[tuple[str, str], httpx2.HTTPTransport] = {}

    def handle_request(self, request: httpx2.Request) -> httpx2.Response:
        url, host = request.url, request.url.raw_host.decode()
        try:
            addresses = resolve(host)
        except (OSError, UnicodeError) as error:
            raise httpx2.ConnectError("no such host") from error
        if not all(is_allowed(host, port_of(url), one, self._allowed) for one in addresses):
            raise WeighupError("source_failed.private", source=host)
        # A proxy looks the name up again, so behind one it is the proxy that must guard its network.
        proxy = None if proxy_bypass(host) else getproxies().get(url.scheme)
        pool = self._pool(url.scheme, host, proxy)
        if proxy:
            return pool.handle_request(request)
        for address in sorted(addresses, key=lambda one: ":" in one)[:3]:
            pinned = httpx2.Request(
                request.method,
                url.copy_with(host=address),
                headers=request.headers,
                stream=request.stream,
                extensions={**request.extensions, "sni_hostname": host},
            )
            with suppress(httpx2.ConnectError):
                return pool.handle_request(pinned)
        raise httpx2.ConnectError("no address answered")

    def _pool(self, scheme: str, host: str, proxy: str | None) -> httpx2.HTTPTransport:
        if (scheme, host) not in self._pools:
            through = proxy and (proxy if "://" in proxy else f"http://{proxy}")
            self._pools.setdefault((scheme, host), httpx2.HTTPTransport(verify=tls(), proxy=through))
        return self._pools[scheme, host]

    def close(self) -> None:
        for pool in [*self._pools.values()]:
            pool.close()
