"""A part of a request as a test on a variant, with the ways in which it can be shown to hold."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal, NamedTuple

from weighup.messages import Message, message
from weighup.products.documents import label
from weighup.products.query import Among, Either, Every, Node

FOR_SALE = Among("labels", [label("status", "active")])
NOTHING = Either([])


class Way(NamedTuple):
    source: str  # a field of the product, or a dot and an attribute
    node: Node
    value: str = ""  # what to show for it, where the product does not say it in so many words


@dataclass(frozen=True, slots=True)
class Constraint:
    said: str
    meaning: Message
    passes: Node
    ways: Sequence[Way] = ()
    known: Node | None = None  # the variants of which it can be told; None for all
    attribute: str | None = None
    kind: Literal["thing", "attribute", "words", "budget", "fit", "stock"] = "attribute"
    is_hard: bool = True
    is_stated: bool = True  # of most products of its sort, so that silence is no "no"
    mentions: Node = NOTHING  # looser signs of it, which are enough to rule a product out


def any_of(ways: Sequence[Way]) -> Node:
    return ways[0].node if len(ways) == 1 else Either([way.node for way in ways])


def uncheckable(said: str, attribute: str, meaning: Message) -> Constraint:
    """No product of the sort states it, so none is known to meet it."""
    return Constraint(said, meaning, NOTHING, known=NOTHING, attribute=attribute)


def either(parts: Sequence[Constraint]) -> Constraint:
    if not parts[1:]:
        return parts[0]
    known = [one.known for one in parts if one.known]
    return replace(
        parts[0],
        said=" or ".join(one.said for one in parts),
        meaning=message("meaning.either", parts=[one.meaning for one in parts]),
        passes=Either([one.passes for one in parts]),
        ways=[way for one in parts for way in one.ways],
        known=Either(known) if len(known) == len(parts) else None,
        is_stated=all(one.is_stated for one in parts),
        mentions=Either([one.mentions for one in parts]),
    )


def together(parts: Sequence[Constraint]) -> Constraint:
    """Only to be negated or left out as one: "no drop bars"."""
    if not parts[1:]:
        return parts[0]
    return Constraint(
        " ".join(one.said for one in parts),
        message("meaning.together", parts=[one.meaning for one in parts]),
        Every([one.passes for one in parts]),
        kind="words",
    )


def negated(one: Constraint) -> Constraint:
    """Where products do state their material, one that does not is not known to be free of leather."""
    known = one.known if one.is_stated else None
    ways = [Way(f".{one.attribute}", one.known or FOR_SALE)] if one.attribute else []
    if one.attribute == "brand":
        ways.append(Way("brand", FOR_SALE))
    if not known:
        ways.append(Way("unmentioned", FOR_SALE, one.said))
    return replace(
        one,
        said=f"not {one.said}",
        meaning=message("meaning.not", what=one.meaning),
        passes=Every([known or FOR_SALE], without=[one.passes, one.mentions]),
        ways=ways,
        known=known,
        kind="words" if one.kind == "thing" else one.kind,
    )
