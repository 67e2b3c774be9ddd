"""Failures that reach the user as one plain message."""

from collections.abc import Iterable
from functools import partial

from weighup.messages import Message, message, say


class WeighupError(Exception):
    """Something outside weighup failed, such as a disk."""

    language: str | None = None  # set by a job whose language follows its input

    def __init__(self, key: str, /, **params: object) -> None:
        self.message = Message(key, params)
        super().__init__(say(self.message))

    def __reduce__(self) -> tuple[object, ...]:
        """So that it can come back from another process."""
        return partial(type(self), self.message.key, **self.message.params), ()

    @property
    def code(self) -> str:
        return self.message.code


class BadInput(WeighupError, ValueError):
    """The file or the request is at fault. The message names the cause and the fix."""


class NeedsConfirmation(WeighupError):
    """The request could do harm if it means something else. The message says how to settle it."""


class Forbidden(WeighupError):
    """The caller's role lacks a permission."""


def suggest(
    typed: str, choices: Iterable[str], offered: Iterable[str] | None = None, likeness: float = 0.72
) -> Message:
    """The nearest choice to a mistyped name, or else a few of those on offer."""
    from difflib import get_close_matches

    choices = list(dict.fromkeys(choices))
    by_folded = {choice.casefold(): choice for choice in reversed(choices)}
    if near := get_close_matches(typed.casefold()[:80], by_folded, n=1, cutoff=likeness):
        return message("hint.nearest", name=by_folded[near[0]])
    names = choices if offered is None else list(dict.fromkeys(offered))
    return message("hint.choices", names=[*names[:12], "…"] if len(names) > 12 else names)
