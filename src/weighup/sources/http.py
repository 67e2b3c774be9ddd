"""One bounded HTTP request."""

import json
import time
from decimal import Decimal
from importlib.metadata import version
from typing import Any

import httpx2

from weighup.errors import WeighupError

SECONDS = 5.0
_MOST_BYTES = 1_000_000


def get_json(url: str, name: str) -> Any:
    """`name` stands for the service in errors. Numbers with a fraction come back as exact decimals."""
    deadline, body = time.monotonic() + SECONDS, b""
    headers = {"User-Agent": f"weighup/{version('weighup')}", "Accept": "application/json"}
    try:
        with httpx2.stream("GET", url, headers=headers, timeout=SECONDS) as response:
            if response.status_code != 200:
                raise WeighupError("source_failed.status", source=name, status=response.status_code)
            # The timeout is for each read, so a reply that drips needs a deadline of its own.
            for chunk in response.iter_bytes():
                body += chunk
                if time.monotonic() > deadline:
                    raise WeighupError("source_failed.timeout", source=name)
                if len(body) > _MOST_BYTES:
                    raise WeighupError("source_failed.malformed", source=name)
        return json.loads(body, parse_float=Decimal)
    except httpx2.TimeoutException:
        raise WeighupError("source_failed.timeout", source=name) from None
    except (httpx2.HTTPError, httpx2.InvalidURL, OSError):
        raise WeighupError("source_failed", source=name) from None
    except (ValueError, ArithmeticError, RecursionError):
        raise WeighupError("source_failed.malformed", source=name) from None
