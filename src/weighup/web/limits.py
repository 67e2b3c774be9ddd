"""How large a request may be, and how often one may come. docs/server.md states both."""

import math
import time
from collections.abc import Hashable

from starlette.types import Message, Receive

from weighup.formats.limits import MEGABYTE
from weighup.web.problems import Refusal

JSON_BYTES = 4 * MEGABYTE
FORM_BYTES = 40 * MEGABYTE  # with its files
FEED_BYTES = 100 * MEGABYTE
SIGN_IN_BYTES = MEGABYTE

_BURST_SECONDS = 10
_LEAST_BURST = 10
_MOST_CALLERS = 10_000


class Allowance:
    """Each caller may spend ten seconds' worth at once, and earns it back evenly."""

    def __init__(self, per_minute: int) -> None:
        self._per_minute = per_minute
        self._full_at: dict[Hashable, float] = {}

    def spend(self, caller: Hashable) -> None:
        if not self._per_minute:
            return
        now, cost = time.monotonic(), 60 / self._per_minute
        burst = max(_BURST_SECONDS, cost * min(_LEAST_BURST, self._per_minute))
        full_at = max(self._full_at.get(caller, now), now) + cost
        if (wait := full_at - now - burst) > 1e-6:
            seconds = math.ceil(wait)
            raise Refusal(
                429,
                "too_many_requests",
                {"Retry-After": str(seconds)},
                limit=self._per_minute,
                seconds=seconds,
            )
        if len(self._full_at) > _MOST_CALLERS:
            self._full_at = {one: at for one, at in self._full_at.items() if at > now}
        self._full_at[caller] = full_at


def capped(receive: Receive, declared: str, most: int) -> Receive:
    """A body is refused by its stated length before any of it is read, and else as it passes the limit."""
    refusal = Refusal(413, "body_too_large", limit=most // MEGABYTE)
    if declared.isdecimal() and int(declared[:30]) > most:
        raise refusal
    size = 0

    async def counted() -> Message:
        nonlocal size
        message = await receive()
        if (size := size + len(message.get("body", b""))) > most:
            raise refusal
        return message

    return counted
