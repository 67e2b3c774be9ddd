"""Bounded HTTP requests. In each, `name` stands for the service in errors."""

import json
import ssl
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from decimal import Decimal
from functools import cache
from importlib.metadata import version
from typing import IO, Any

import httpx2

from weighup.errors import WeighupError

SECONDS = 5.0
# A shop may take minutes to begin sending a feed that it builds on request.
FEED_PAUSE, FEED_SECONDS = 120.0, 3600.0
# A local model on a laptop must first be loaded, and then writes a few words a second.
MODEL_SECONDS = 300.0
_MOST_BYTES = 1_000_000
_MOST_FEED_BYTES = 20_000_000_000


@cache
def user_agent() -> str:
    return f"weighup/{version('weighup')}"


@cache
def tls() -> ssl.SSLContext:
    """Loading the certificates takes longer than many a request."""
    return httpx2.create_ssl_context()


def get(url: str, name: str, token: str | None = None) -> bytes:
    return _fetch(url, name, token, SECONDS)


def _fetch(url: str, name: str, token: str | None, seconds: float, posted: Any = None) -> bytes:
    deadline, body = time.monotonic() + seconds, b""
    headers = {"Accept": "application/json"} | ({"Authorization": f"Bearer {token}"} if token else {})
    with _response(url, name, headers, seconds, posted) as response:
        # The timeout is for each read, so a reply that drips needs a deadline of its own.
        for chunk in response.iter_bytes():
            body += chunk
            if time.monotonic() > deadline:
                raise WeighupError("source_failed.timeout", source=name)
            if len(body) > _MOST_BYTES:
                raise WeighupError("source_failed.malformed", source=name)
    return body


def get_json(url: str, name: str) -> Any:
    """Numbers with a fraction come back as exact decimals."""
    return _parsed(get(url, name), name)


def post_json(url: str, name: str, posted: Any, token: str | None = None) -> Any:
    return _parsed(_fetch(url, name, token, MODEL_SECONDS, posted), name)


def _parsed(body: bytes, name: str) -> Any:
    try:
        return json.loads(body, parse_float=Decimal)
    except (ValueError, ArithmeticError, RecursionError):
        raise WeighupError("source_failed.malformed", source=name) from None


@contextmanager
def download(
    url: str, name: str, progress: Callable[[str, int, int], None], guard: httpx2.BaseTransport | None = None
) -> Iterator[IO[bytes]]:
    """To a temporary file, so that a connection which breaks leaves nothing half imported."""
    deadline = time.monotonic() + FEED_SECONDS
    with tempfile.TemporaryFile() as file:
        with _response(url, name, {}, FEED_PAUSE, guard=guard) as response:
            length = response.headers.get("Content-Length", "")
            for chunk in response.iter_bytes():
                file.write(chunk)
                progress("fetching", response.num_bytes_downloaded, int(length) if length.isdecimal() else 0)
                if time.monotonic() > deadline:
                    raise WeighupError("source_failed.timeout", source=name)
                if file.tell() > _MOST_FEED_BYTES:
                    raise WeighupError("too_large.download", source=name, limit=_MOST_FEED_BYTES // 10**6)
        yield file


@contextmanager
def _response(
    url: str,
    name: str,
    headers: dict[str, str],
    timeout: float,
    posted: Any = None,
    guard: httpx2.BaseTransport | None = None,
) -> Iterator[httpx2.Response]:
    headers, has_begun = headers | {"User-Agent": user_agent()}, False
    try:
        # What is posted goes only where the user said, so no redirect is followed.
        method = "GET" if posted is None else "POST"
        with (
            httpx2.Client(
                transport=guard, verify=tls(), timeout=timeout, follow_redirects=posted is None
            ) as client,
            client.stream(method, url, json=posted, headers=headers) as response,
        ):
            if response.status_code != 200:
                raise WeighupError("source_failed.status", source=name, status=response.status_code)
            has_begun = True
            yield response
    except httpx2.TimeoutException:
        raise WeighupError("source_failed.timeout", source=name) from None
    except (httpx2.HTTPError, httpx2.InvalidURL, UnicodeError):
        raise WeighupError("source_failed.cut" if has_begun else "source_failed", source=name) from None
