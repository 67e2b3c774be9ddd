"""From what was asked to a plan: the domains, classes of channel, depth and sources."""

import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import zip_longest
from typing import Any

from weighup import data
from weighup.messages import Message, message
from weighup.products.sources import Depth, DepthName, Source, depth_named, shop_family
from weighup.rules.offers.asking import Ask
from weighup.values.money import Money
from weighup.values.prices import parse_price
from weighup.values.text import any_phrase, fold

_THE_USER_S = ("own", "given")
_DEPTHS: tuple[DepthName, ...] = ("quick", "standard", "deep")


@dataclass(frozen=True, slots=True)
class Plan:
    product: str | None
    domains: Sequence[str]
    classes: Sequence[str]
    depth: Depth
    why: Message
    sources: Sequence[Source]  # in the order in which they are tried, up to the depth's cap
    gated: Sequence[Source]  # which only a person can read
    missing: Sequence[Source]  # which lack a key or a server
    passed_over: Sequence[str]  # what else the request asked for


def triage(
    ask: Ask | None,
    country: str,
    conditions: Collection[str],
    budget: Money | None,
    depth: DepthName | None,
    sources: Sequence[Source],
    unready: Collection[str],
) -> Plan:
    """Without an `ask`, only addresses are read, and nothing is searched. `unready` are sources' keys."""
    words, table = fold(ask.product if ask else ""), data.load("sources")
    kinds = {kind for kind, listed in table["kinds"].items() if any_phrase(data.items(listed)).search(words)}
    whens = {"used"} if {*conditions} - {"new"} else set()
    domains, classes = (
        [key for key, row in table[name].items() if _applies(row, country, kinds, whens)]
        for name in ("domains", "classes")
    )
    is_abroad = ask is not None and "abroad" in ask.said
    domains += ["cross-border"] * is_abroad
    fitting = [
        one
        for one in (sources if ask else ())
        if one.serves(country)
        if one.origin in _THE_USER_S or _stocks(one, words, kinds, classes)
    ]
    ready = [one for one in fitting if one.key not in unready and one.kind != "keepa"]
    replaced = {one.replaces for one in ready}
    ready = [one for one in ready if one.origin != "shipped" or shop_family(one.address) not in replaced]
    chosen = [one for one in ready if one.origin != "shipped"]
    name, why = (depth, message("depth.given")) if depth else _depth(ask, whens, budget, len(chosen), country)
    shops = [one for one in ready if one.origin == "shipped"]
    return Plan(
        ask.product if ask else None,
        [key for key in table["domains"] if key in domains or any(one.domain == key for one in ready)],
        classes,
        depth_named(name),
        why,
        [*sorted(chosen, key=lambda one: one.origin not in _THE_USER_S), *_across_classes(shops, is_abroad)],
        [one for one in shops if one.gate],
        [one for one in fitting if one.key in unready],
        ask.passed_over if ask else (),
    )


def _applies(row: Mapping[str, Any], country: str, kinds: set[str], whens: set[str]) -> bool:
    regions, not_in, sells = (data.items(row.get(key, "")) for key in ("regions", "not_in", "sells"))
    return (
        (not regions or country in regions)
        and country not in not_in
        and (not sells or not kinds.isdisjoint(sells))
        and row.get("when") in (None, *whens)
    )


def _stocks(source: Source, words: str, kinds: set[str], classes: Sequence[str]) -> bool:
    if source.brand:
        return any_phrase(source.brand).search(words) is not None
    # A service was set up on purpose, so it is left out only for a thing known to be of another kind.
    is_of_its_kind = not kinds.isdisjoint(source.sells) or (source.origin == "service" and not kinds)
    return source.channel in (None, *classes) and (not source.sells or is_of_its_kind)


def _depth(
    ask: Ask | None, whens: set[str], budget: Money | None, chosen: int, country: str
) -> tuple[DepthName, Message]:
    said = ask.said if ask else frozenset()
    quoted = parse_price(ask.price, region=country) if ask and ask.price else None
    budget = budget or (Money(quoted.amount, quoted.currency) if quoted else None)
    least = data.load("sources")["high_ticket"].get(budget.currency) if budget else None
    if "deep" in said:
        return "deep", message("depth.words")
    if budget and least and budget.amount >= least:
        return "deep", message("depth.budget")
    # All that the user set up is searched, with room for a shop of the region.
    roomy = next((name for name in _DEPTHS if depth_named(name).sources > chosen), _DEPTHS[-1])
    if roomy != "quick":
        return roomy, message("depth.sources", count=chosen)
    if said & {"standard", "history"}:
        return "standard", message("depth.words")
    return ("standard", message("depth.conditions")) if whens else ("quick", message("depth.usual"))


def _across_classes(shops: Sequence[Source], is_abroad: bool) -> Iterator[Source]:
    """One of each class before a second of any, so that a cap leaves out the fewest classes."""
    by_class: dict[str | None, list[Source | None]] = {}
    for one in shops:
        if not one.gate:
            by_class.setdefault(one.channel, []).append(one)
    if "cross-border" in by_class and not is_abroad:  # a second shop at home is likelier to have it
        by_class["cross-border"].insert(0, None)
    return (one for turn in zip_longest(*by_class.values()) for one in turn if one)


def rewritten(words: str) -> str:
    """Another way to ask. A shop's search often fails on a model's punctuation, or on one word too many.

    >>> [rewritten(one) for one in ("Sony WH-1000XM5", "Sony WH-1000XM5 black", "Aster Hush Lamp", "lamps")]
    ['WH1000XM5', 'WH-1000XM5', 'Aster Hush', 'lamp']
    """
    parts = words.split()
    codes = [one for one in parts if len(one) > 3 and re.search(r"[^\W\d].*\d", one)]
    if codes and (parts[2:] or not words.isascii()) and max(codes, key=len) != words:
        return max(codes, key=len)
    if codes and (code := re.sub(r"[\W_]", "", max(codes, key=len))) != words:
        return code
    if parts[1:]:
        return " ".join(parts[: 2 if parts[2:] else 1])
    return re.sub(r"(?<=[^\W\d])(?=\d)", " ", words, count=1) if codes else words.removesuffix("s")
