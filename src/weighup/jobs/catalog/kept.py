"""A catalog that stays open from job to job, for a caller that runs many."""

from contextlib import ExitStack
from dataclasses import replace

from weighup.jobs.context import Context
from weighup.store.catalog import Catalog


class KeptCatalog:
    """For one job at a time. It sees what other processes import."""

    def __init__(self) -> None:
        self._stack = ExitStack()
        self._file: object = None
        self._catalog: Catalog | None = None

    def within(self, context: Context) -> Context:
        """The catalog may not have existed at first, or have been deleted and made anew."""
        path = context.home / "catalog.db"
        if (file := (context.stores, path.stat().st_ino if path.exists() else None)) != self._file:
            self.close()
            self._catalog, self._file = self._stack.enter_context(context.catalog()), file
        return replace(context, kept_open=self._catalog)

    def close(self) -> None:
        self._catalog = self._file = None
        self._stack.close()
