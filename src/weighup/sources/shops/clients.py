"""Which client reads a source."""

from collections.abc import Callable, Iterator, Sequence
from importlib import import_module
from itertools import chain

from weighup.errors import WeighupError
from weighup.sources.shops.visit import Hit, Visit

# Any other kind of source is read by the module of its own name.
_MODULES = {"page": "pages", "mcp": "mapped"}
_PLATFORMS = ("shopify", "woocommerce", "ucp")
# What a shop answers when it is asked in the way of a platform that it does not run on.
_ANOTHER_PLATFORM = (
    "source_failed.malformed",
    "source_failed.robots",
    "source_failed.refused",
    "source_failed.redirects",
)


def search(visit: Visit, words: str) -> Iterator[Sequence[Hit]]:
    kind = visit.learnt.get("platform", visit.source.kind)
    return _by_trial(visit, words) if kind == "shop" else _client(kind)(visit, words)


def _client(kind: str) -> Callable[[Visit, str], Iterator[Sequence[Hit]]]:
    """It yields a page at a time, fetched only when it is asked for."""
    return import_module(f"weighup.sources.shops.{_MODULES.get(kind, kind)}").search  # type: ignore[no-any-return]


def control_words(visit: Visit) -> str:
    """A storefront lists whatever it has when it is asked for nothing."""
    is_storefront = visit.learnt.get("platform", visit.source.kind) in ("shopify", "woocommerce", "shop")
    return "" if is_storefront else visit.source.control


def is_another_platform(error: WeighupError) -> bool:
    why = error.message
    return why.key in _ANOTHER_PLATFORM or why.params.get("status") in (400, 404, 405, 410)


def _by_trial(visit: Visit, words: str) -> Iterator[Sequence[Hit]]:
    errors = []
    for kind in _PLATFORMS:
        found = _client(kind)(visit, words or (visit.source.control if kind == "ucp" else ""))
        try:
            first = next(found)
        except WeighupError as error:
            if not is_another_platform(error):
                raise
            errors.append(error)
        else:
            visit.learnt["platform"] = kind
            return chain([first], found)
    if len({one.message.key for one in errors}) == 1 and errors[0].message.key in _ANOTHER_PLATFORM[1:]:
        raise errors[0]
    refusals = (one.message for one in errors if one.message.key == "source_failed.refused")
    raise WeighupError("source_failed.platform", source=visit.source.name, why=next(refusals, ""))
