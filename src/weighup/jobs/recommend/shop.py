"""The catalog and the merchant's policy, as one request sees them."""

import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property, lru_cache
from pathlib import Path
from typing import Any

from weighup.errors import BadInput
from weighup.jobs.context import Context, parse_toml
from weighup.messages import Message, message
from weighup.products.catalog import Variant
from weighup.products.documents import label
from weighup.products.query import Among, Every, Node
from weighup.products.subjects import Scope
from weighup.rules.recommend.constraints import FOR_SALE
from weighup.rules.recommend.glossary import Shelf
from weighup.rules.recommend.restrictions import restricted_nodes
from weighup.rules.recommend.selections import each_selected
from weighup.rules.recommend.stock import Stocktake
from weighup.schemas.common import validate
from weighup.schemas.policy import Policy, Selection
from weighup.store.catalog import Catalog
from weighup.store.index import Index
from weighup.values.money import Money

_FORBIDDEN = re.compile(r"(?i)price|discount|coupon|code|voucher|percent_?off|amount|^off$")
_CODE = re.compile(r"(?i:\b(?:code|coupon|voucher))\W{1,3}[A-Z\d]{4,}\b")
_OPTIONAL = ("margin", "bought_together", "promotions")


@dataclass(frozen=True)
class Shop:
    catalog: Catalog
    index: Index
    is_in_step: bool
    shelf: Shelf
    stock: Stocktake
    context: Context

    @property
    def policy(self) -> Policy:
        return self.shelf.policy

    @cached_property
    def restricted(self) -> Sequence[Node]:
        return [*restricted_nodes(self.shelf)]

    @property
    def offered(self) -> Node:
        return Every([self.shelf.scope.matches], without=[*self.restricted, self.stock.sold_out()])

    def price_of(self, variant: Variant) -> Money | None:
        return variant.pricing.money(variant.pricing.due(self.context.seconds))

    def cautions(self) -> Iterator[Message]:
        """For the merchant. A restriction that is misspelt restricts nothing."""
        if not self.is_in_step:
            yield message("index_behind")
        if not (self.restricted or self.policy.nothing_restricted):
            yield message("nothing_restricted")
        for name, selection in self.policy.restricted.items():
            yield from self.unmatched(f"restricted.{name}", selection)

    def unmatched(self, rule: str, selection: Selection) -> Iterator[Message]:
        if names := [text for text, node in each_selected(selection, self.shelf) if not self.index.has(node)]:
            yield message("policy_unmatched", rule=rule, names=names[:5])


@contextmanager
def open_shop(context: Context, feed: str | None = None) -> Iterator[Shop]:
    policy = load_policy(context)
    with context.catalog() as catalog, catalog.view(context.seconds) as view:
        if not catalog.products.feeds():
            raise BadInput("empty_catalog")
        standing: Node = FOR_SALE
        if feed is not None:
            catalog.products.require_feed(feed)
            standing = Every([FOR_SALE, Among("labels", [label("feed", feed)])])
        scope = Scope(view.index, catalog.products.spec_columns, context.vocabulary(), standing)
        stock = Stocktake(policy.stock, context.seconds, catalog.products.stock_times())
        yield Shop(catalog, view.index, view.is_in_step, Shelf(scope, policy), stock, context)


def policy_path(context: Context) -> Path:
    return context.policy_file or context.home / "policy.toml"


def load_policy(context: Context) -> Policy:
    """A policy that cannot be read stops every answer, since it may be what restricts a product."""
    path = policy_path(context)
    try:
        return _policy_in(path.read_bytes(), path)
    except OSError as error:
        if isinstance(error, FileNotFoundError | NotADirectoryError) and context.policy_file is None:
            return Policy()
        raise BadInput("unreadable_file", file=str(path), reason=error.strerror) from None


@lru_cache(maxsize=4)
def _policy_in(content: bytes, path: Path) -> Policy:
    """A server asks at every request."""
    given = parse_toml(content, str(path))
    for key in _own_keys(given):
        if _FORBIDDEN.search(key):
            raise BadInput("bad_policy.forbidden", file=str(path), name=key)
    policy = validate(Policy, given, str(path))
    for name, signal in policy.signals.items():
        if not (signal.use or name in _OPTIONAL):
            raise BadInput("bad_policy.required", file=str(path), name=name, names=_OPTIONAL)
    for one in policy.promotions:
        if _CODE.search(one.text):
            raise BadInput("bad_policy.code", file=str(path), name=one.name)
        if one.starts and one.ends and one.ends < one.starts:
            raise BadInput("bad_policy.dates", file=str(path), name=one.name)
    return policy


def _own_keys(given: dict[str, Any]) -> Iterator[str]:
    """Those that would be the policy's own fields, and not a merchant's names for things."""
    yield from given
    for name in ("promotions", "signals", "budget"):
        tables = given.get(name)
        for table in tables if isinstance(tables, list) else [tables]:
            yield from table if isinstance(table, dict) else ()
