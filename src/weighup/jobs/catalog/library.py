"""The catalog for programs: `weighup.open_catalog`."""

import os
import threading
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import replace
from datetime import UTC, datetime
from pathlib import Path
from typing import TYPE_CHECKING

from weighup.jobs.catalog.kept import KeptCatalog
from weighup.jobs.catalog.search import search
from weighup.jobs.catalog.show import show
from weighup.jobs.context import Context, load_context
from weighup.schemas.catalog import ShowRequest, ShowResult
from weighup.schemas.common import validate
from weighup.schemas.search import SearchRequest, SearchResult

if TYPE_CHECKING:
    from weighup.schemas.recommend import RecommendResult


class Catalog:
    """Sees what other processes import while it is open. Threads may share it, and take turns."""

    def __init__(self, context: Context, kept: KeptCatalog) -> None:
        self._context, self._kept, self._lock = context, kept, threading.Lock()

    def search(
        self,
        query: str = "",
        limit: int = 10,
        *,
        where: str | Sequence[str] = (),
        in_stock: bool = False,
        feed: str | None = None,
        sort: str | None = None,
        facets: Sequence[str] = (),
        page: int = 1,
    ) -> SearchResult:
        """As `weighup search`, whose JSON has the same fields."""
        given = {
            "term": query,
            "limit": limit,
            "in_stock": in_stock,
            "feed": feed,
            "sort": sort,
            "page": page,
        }
        lists = {"where": [where] if isinstance(where, str) else where, "facets": facets}
        with self._lock:
            return search(validate(SearchRequest, given | lists, "search"), self._now())

    def show(self, id: str) -> ShowResult:
        """As `weighup show`. An id that no product has, or that several have, raises BadInput."""
        with self._lock:
            return show(validate(ShowRequest, {"id": id}, "show"), self._now())

    def recommend(
        self,
        text: str = "",
        limit: int = 5,
        *,
        category: str | None = None,
        where: str | Sequence[str] = (),
        budget: str | None = None,
        stretch: str | None = None,
        fits: str | None = None,
        cart: Sequence[str] = (),
        in_stock: bool = False,
        answer: str | None = None,
        feed: str | None = None,
    ) -> "RecommendResult":
        """As `weighup recommend`, whose JSON has the same fields. Its escalations join the review queue."""
        from weighup.jobs.recommend.answer import recommend
        from weighup.schemas.recommend import RecommendRequest

        given = {"text": text, "limit": limit, "category": category, "budget": budget, "stretch": stretch}
        others = {"fits": fits, "cart": cart, "in_stock": in_stock, "answer": answer, "feed": feed}
        fields = given | others | {"where": [where] if isinstance(where, str) else where}
        with self._lock:
            return recommend(validate(RecommendRequest, fields, "recommend"), self._now())

    def _now(self) -> Context:
        return self._kept.within(replace(self._context, now=datetime.now(UTC)))


@contextmanager
def open_catalog(home: str | os.PathLike[str] | None = None) -> Iterator[Catalog]:
    """`home` is the data folder, by default the one that the command line uses."""
    with closing(KeptCatalog()) as kept:
        yield Catalog(load_context(home=None if home is None else Path(home).expanduser()), kept)
