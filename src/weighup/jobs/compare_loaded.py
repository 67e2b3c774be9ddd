"""The sheet that `compare` ranks, with what is known of where it came from."""

from collections.abc import Sequence
from typing import NamedTuple

from weighup.formats.spec_sheet import SpecSheet
from weighup.formats.tables import Table
from weighup.schemas.common import Note
from weighup.schemas.compare import PageSource, ProductSource


class Loaded(NamedTuple):
    table: Table
    sheet: SpecSheet
    sources: Sequence[ProductSource] = ()
    notes: Sequence[Note] = ()
    applied: Sequence[str] = ()  # the conditions, if a search has applied them already
    pages: Sequence[PageSource] = ()
    surveyed: int | None = None  # how many were scored, if only the best of them were loaded
    reach: int | None = None  # how many of those are truly the best
