"""A search as a tree that any index can run. Its fields are those of `products/documents.py`."""

from collections.abc import Callable, Collection, Hashable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Protocol, TypeVar


@dataclass(frozen=True, slots=True)
class Words:
    """One term, or several in a row."""

    field: str
    terms: Sequence[str]
    weight: float = 1


@dataclass(frozen=True, slots=True)
class Among:
    """Any of these values, whole."""

    field: str
    values: Sequence[str]


@dataclass(frozen=True, slots=True)
class Holding:
    """Any term that has this text within it."""

    field: str
    text: str
    at_end: bool = False

    def is_in(self, term: str) -> bool:
        return term.endswith(self.text) if self.at_end else self.text in term


@dataclass(frozen=True, slots=True)
class Between:
    """A figure within closed bounds. With none, any figure."""

    key: str
    low: int | None = None
    high: int | None = None


@dataclass(frozen=True, slots=True)
class Listed:
    """These products, by number, each whole or in the variant at one place."""

    places: Collection[tuple[int, int | None]]

    def by_place(self) -> dict[int | None, list[int]]:
        numbers: dict[int | None, list[int]] = {}
        for number, place in self.places:
            numbers.setdefault(place, []).append(number)
        return numbers


@dataclass(frozen=True, slots=True)
class Every:
    """All of `parts`, scored by those and by whichever `bonuses` hold."""

    parts: Sequence["Node"]
    bonuses: Sequence["Node"] = ()
    without: Sequence["Node"] = ()


@dataclass(frozen=True, slots=True)
class Either:
    """Any of `parts`, scored by the best and a share of the others."""

    parts: Sequence["Node"]
    others: float = 1


@dataclass(frozen=True, slots=True)
class AtLeast:
    parts: Sequence["Node"]
    count: int


@dataclass(frozen=True, slots=True)
class Worth:
    """A fixed score for whatever matches."""

    part: "Node"
    score: float = 0


Node = Words | Among | Holding | Between | Listed | Every | Either | AtLeast | Worth
_Kept = TypeVar("_Kept")


class Lexicon(Protocol):
    """What a query's author may ask of the index."""

    def frequency(self, field: str, term: str) -> int: ...

    def has(self, node: Node) -> bool: ...

    def starting(
        self, field: str, prefix: str, limit: int | None = None, within: Node | None = None
    ) -> list[tuple[str, int]]:
        """Terms with their frequencies, the commonest first. Not of a field whose terms have an order."""

    def lacks(self, node: Node) -> bool:
        """Whether any variant at all fails it."""

    def variants(self, node: Node) -> int: ...

    def products(self, node: Node) -> int: ...

    def kept(self, key: Hashable, work: Callable[[], _Kept]) -> _Kept:
        """What `work` finds out about the index, found out once."""


def holds(node: Node, document: Mapping[str, Any]) -> bool:
    """The index's verdict on a filter, for a product that it has not caught up with."""
    match node:
        case Words():
            return f" {' '.join(node.terms)} " in f" {' '.join(document[node.field].split())} "
        case Among():
            own = document[node.field]
            return not {*(own.split() if isinstance(own, str) else own)}.isdisjoint(node.values)
        case Holding():
            own = document[node.field]
            return any(map(node.is_in, own.split() if isinstance(own, str) else own))
        case Between():
            figure = document["figures"].get(node.key)
            low, high = (figure if end is None else end for end in (node.low, node.high))
            return figure is not None and bool(low <= figure <= high)
        case Listed():
            return any((document["product"], place) in node.places for place in (None, document["place"]))
        case Every():
            is_barred = any(holds(part, document) for part in node.without)
            return not is_barred and all(holds(part, document) for part in node.parts)
        case Either():
            return any(holds(part, document) for part in node.parts)
        case AtLeast():
            return sum(holds(part, document) for part in node.parts) >= node.count
        case Worth():
            return holds(node.part, document)
