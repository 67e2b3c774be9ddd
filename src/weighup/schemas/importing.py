"""The request and result of `import`."""

import io
from datetime import datetime
from typing import Literal

from pydantic import Field, InstanceOf

from weighup.products.catalog import StockState, Subscription
from weighup.schemas.catalog import ShowResult
from weighup.schemas.common import ColumnReport, Model, Moment, Note

ImportKind = Literal["products", "update", "restore", "fits", "baskets"]

_FEED = r"^[^:\x00-\x1f]{1,100}$"


class ImportOptions(Model):
    """All that an address is remembered with."""

    feed: str | None = Field(default=None, pattern=_FEED)
    kind: Literal["products", "fits", "baskets"] = "products"
    replace: bool = False
    currency: str | None = None
    region: str | None = None
    sheet: str | None = None
    encoding: str | None = None
    layout: Literal["rows", "columns"] | None = None
    decimal: Literal[".", ","] | None = None
    map: dict[str, str] = {}


class ImportRequest(ImportOptions):
    """Either `content`, which may be an open file that can seek, or `url`."""

    name: str = "input"
    content: bytes | InstanceOf[io.IOBase] | None = Field(default=None, repr=False)
    url: str | None = None
    origin: str | None = Field(
        default=None, description="Where the content is from, to tell namesakes apart."
    )
    saved_at: datetime | None = Field(
        default=None, description="The time of its stock, unless it states one."
    )
    dry_run: bool = False

    def subscription(self, feed: str | None, is_update: bool) -> Subscription:
        options = self.model_dump(include={*ImportOptions.model_fields} - {"feed"}, exclude_defaults=True)
        return Subscription(self.url or "", feed, options, is_update)


class Change(Model):
    id: str
    feed: str
    name: str
    what: list[str]
    message: str


class RelationCounts(Model):
    """Of all that is now stored under the file's name."""

    name: str
    size: int = Field(description="Pairs, or orders.")
    ids: int
    looked_up: int
    in_catalog: int
    not_in_catalog: list[str] = Field(description="The first five.")


class ImportResult(Model):
    file: str
    feed: str | None
    format: str
    kind: ImportKind
    dry_run: bool
    products: int
    variants: int
    added: int
    changed: int
    unchanged: int
    retired: int
    not_for_sale: int
    without_price: int
    stock_at: str | None
    remembered: bool
    encoding: str | None
    separator: str | None
    sheet: str | None
    changes: list[Change] = Field(description="The first twenty that were changed or retired.")
    columns: list[ColumnReport]
    sample: list[ShowResult] = Field(description="The first three products of a dry run.")
    relations: RelationCounts | None = None
    warnings: list[Note]


class StockItem(Model):
    """It needs a quantity or a state. No field here sets a price."""

    id: str = Field(pattern=r"\S", max_length=1000, description="A variant's id, SKU or GTIN; or feed:id.")
    quantity: int | None = Field(default=None, ge=-(10**9), le=10**9)
    stock_state: StockState | None = None
    stock_at: Moment | None = Field(
        default=None,
        description="When it was counted, to the second; now by default. An older count is ignored.",
    )


class StockRequest(Model):
    items: list[StockItem] = Field(min_length=1, max_length=10_000)
    feed: str | None = Field(default=None, pattern=_FEED, description="Where feeds share ids.")


class StockResult(Model):
    variants: int = Field(description="Those that the items named.")
    changed: int = Field(description="Of products.")
    unchanged: int
    warnings: list[Note] = Field(description="Of each item that was passed over. Its `line` counts from 1.")


class Failure(Model):
    file: str
    code: str
    message: str


class ImportsResult(Model):
    """Of several files, or of the remembered addresses. Each is all or nothing by itself."""

    imports: list[ImportResult]
    failures: list[Failure]
