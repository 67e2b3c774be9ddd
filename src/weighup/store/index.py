"""What a search index answers, whichever engine it is in. It holds nothing that the database does not."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Hashable, Iterable, Sequence
from typing import Any, NamedTuple, Protocol, TypeVar

from weighup.products import documents
from weighup.products.catalog import CatalogProduct
from weighup.products.query import Among, Node

# Up to this many matching variants of products that have several, the products are counted one by one.
COUNTED = 20_000
SEVERAL = Among("labels", [documents.label("variants", "several")])
_KEPT = 2000
_Kept = TypeVar("_Kept")

Place = tuple[int, int]  # a variant, as its product's number and its place in it
# Products to take out, and those to put in.
Batch = tuple[Sequence[int], dict[int, CatalogProduct]]


class Checkpoint(NamedTuple):
    """How far the index has followed the log. It is a document, so that it is lost only with the others."""

    catalog: str
    seq: int
    mark: str
    priced_at: int
    version: int = documents.VERSION


class Count(NamedTuple):
    products: int
    is_exact: bool = True


class Index(ABC):
    """It holds up no writer. One that is missing or of another version has no checkpoint."""

    checkpoint: Checkpoint | None = None
    is_still = True  # it stays as it was when it was opened

    def __init__(self) -> None:
        self._kept: dict[Hashable, Any] = {}

    @abstractmethod
    def frequency(self, field: str, term: str) -> int: ...

    def among(self, field: str, terms: Collection[str]) -> set[str]:
        """Those of the terms that any variant has."""
        return {term for term in terms if self.frequency(field, term)}

    @abstractmethod
    def starting(
        self, field: str, prefix: str, limit: int | None = None, within: Node | None = None
    ) -> list[tuple[str, int]]: ...

    @abstractmethod
    def best(self, node: Node, count: int, is_scored: bool = True) -> list[Place]:
        """Unscored, in the order imported."""

    @abstractmethod
    def by_figure(self, node: Node, key: str, descending: bool, count: int) -> list[tuple[Place, int]]:
        """Only the variants that have the figure, each with its rung."""

    @abstractmethod
    def figures(self, node: Node, keys: Sequence[str]) -> list[Sequence[int | None]]:
        """Of every variant that matches, as columns: its product's number, its place, and each key's rung."""

    @abstractmethod
    def commonest(self, node: Node, key: str, count: int) -> list[int]:
        """The values of a figure, as rungs."""

    @abstractmethod
    def count(self, node: Node) -> Count: ...

    @abstractmethod
    def variants(self, node: Node) -> int: ...

    @abstractmethod
    def size(self) -> int:
        """In variants."""

    @abstractmethod
    def sample(self, node: Node, count: int) -> tuple[int, list[Place]]:
        """How many variants match, and the first of them."""

    def counted_best(self, node: Node, count: int, is_scored: bool) -> tuple[Count, list[Place]]:
        return self.count(node), self.best(node, count, is_scored)

    def products(self, node: Node) -> int:
        return self.count(node).products

    def has(self, node: Node) -> bool:
        return bool(self.best(node, 1))

    def lacks(self, node: Node) -> bool:
        """Whether any variant at all fails it."""

        def work() -> bool:
            return self.variants(node) < self.size()

        return self.kept(key, work) if len(key := repr(node)) < 500 else work()

    def kept(self, key: Hashable, work: Callable[[], _Kept]) -> _Kept:
        """An answer stays true until the next checkpoint. The one longest unused makes room."""
        found: _Kept = self._kept.pop(key) if key in self._kept else work()
        self._kept[key] = found
        if len(self._kept) > _KEPT:
            del self._kept[next(iter(self._kept))]
        return found


class Engine(Protocol):
    def open(self, catalog: str) -> Index:
        """The index of the catalog with that identity."""

    def write(self, batches: Iterable[Batch], checkpoint: Checkpoint, afresh: bool) -> None:
        """For the holder of the writers' lock."""

    def failure(self, error: BaseException) -> str | None:
        """What went wrong, if that error was the engine's."""

    def __str__(self) -> str:
        """Where it is."""
