"""Stores products, and keeps count of what that changes."""

from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field

from weighup.formats.feeds.entries import Log
from weighup.messages import Message, message, say
from weighup.products.catalog import CatalogProduct, SpecColumn, Variant
from weighup.products.revisions import Coverage, Difference, differences, retired, revised, with_newer_stock
from weighup.schemas.importing import Change
from weighup.store.catalog import Catalog
from weighup.store.products import Numbered, Products

_LISTED = 20


@dataclass(slots=True)
class Tally:
    store: Products
    now: int
    counts: Counter[str] = field(default_factory=Counter)
    changes: list[Change] = field(default_factory=list)
    sample: list[CatalogProduct] = field(default_factory=list)
    columns: Counter[SpecColumn] = field(default_factory=Counter)
    currencies: Counter[str | None] = field(default_factory=Counter)
    _is_changed: dict[int, bool] = field(default_factory=dict)  # of each product that was amended
    # Of those among `changes`: its place there, and the product as it was at first.
    _shown_at: dict[int, tuple[int, CatalogProduct]] = field(default_factory=dict)

    def keep(self, products: Sequence[CatalogProduct], coverage: Coverage | None, retire: bool) -> None:
        """Of one feed. `retire` is for the variants that these products no longer list."""
        feed = products[0].feed
        for emptied in self.store.take_moved(feed, products):
            self.counts["retired"] += 1
            self._list(emptied, [Difference("moved")])
        stored = self.store.listed(feed, [product.id for product in products])
        added = [product for product in products if product.id not in stored]
        self.store.add(added)
        known = [(*stored[product.id], product) for product in products if product.id in stored]
        revisions = {number: revised(old, new, coverage, retire) for number, old, new in known}
        for number, old, _ in known:
            listed, revisions[number] = revisions[number], with_newer_stock(old, revisions[number])
            pairs = zip(listed.variants, revisions[number].variants, strict=True)
            self.counts["outdated"] += sum(one.stock[:2] != kept.stock[:2] for one, kept in pairs)
        changed = self._revise({number: old for number, old, _ in known}, revisions)
        self.counts.update(changed=len(changed), unchanged=len(revisions) - len(changed))
        for number, found in changed.items():
            self._list(revisions[number], found)
        self.counts["variants"] += sum(len(product.variants) for product in products)
        products = [*added, *revisions.values()]
        self.counts.update(products=len(products), added=len(added))
        self.sample += products[: 3 - len(self.sample)]
        for product in products:
            self.counts["not_for_sale"] += product.status != "active"
            priced = [
                one.pricing.currency for one in product.variants if one.pricing.regular or one.pricing.sale
            ]
            self.counts["without_price"] += not priced
            self.currencies.update(priced)
        self.columns.update([spec.column for product in products for spec in product.specs])
        self.columns.update(
            [spec.column for product in products for one in product.variants for spec in one.specs]
        )

    def amend(self, old: Numbered, new: Numbered) -> None:
        """A product counts, and is listed, once, though its variants may come in several batches."""
        changed = self._revise(old, new)
        self.counts["changed"] += sum(not self._is_changed.get(number) for number in changed)
        self._is_changed |= {
            number: number in changed or self._is_changed.get(number, False) for number in new
        }
        self.counts["products"] = len(self._is_changed)
        self.counts["unchanged"] = self.counts["products"] - self.counts["changed"]
        for number, found in changed.items():
            if number in self._shown_at:
                at, first = self._shown_at[number]
                self.changes[at] = self._change(new[number], differences(first, new[number]) or found)
            elif len(self.changes) < _LISTED:
                self._shown_at[number] = len(self.changes), old[number]
                self._list(new[number], found)

    def _revise(self, old: Numbered, new: Numbered) -> dict[int, Sequence[Difference]]:
        """Stores the new ones, and returns how those that changed differ."""
        found = {
            number: differences(old[number], product)
            for number, product in new.items()
            if product != old[number]
        }
        changed = {number: new[number] for number in found if found[number]}
        self.store.update(changed)
        self.store.confirm_stock({number: new[number] for number in found if not found[number]})
        return {number: found[number] for number in changed}

    def retire_unlisted(self, feed: str) -> None:
        for batch in self.store.unlisted(feed):
            self.store.update({number: retired(product) for number, product in batch.items()})
            self.counts["retired"] += len(batch)
            for product in batch.values():
                self._list(product, [Difference("retired")])

    def _list(self, product: CatalogProduct, found: Sequence[Difference]) -> None:
        if len(self.changes) < _LISTED:
            self.changes.append(self._change(product, found))

    def _change(self, product: CatalogProduct, found: Sequence[Difference]) -> Change:
        text = "; ".join(map(say, self._described(product, found)))
        what = [one.what for one in found]
        return Change(id=product.id, feed=product.feed, name=product.name, what=what, message=text)

    def _described(self, product: CatalogProduct, found: Sequence[Difference]) -> Iterator[Message]:
        for what, before, after, more in found:
            if not (before and after):
                yield message(f"change.{what}")
                continue
            if what == "price" and self._shown(what, before) == self._shown(what, after):
                what = "regular price"
            was, now = self._shown(what, before), self._shown(what, after)
            which = f" ({' / '.join(after.options.values()) or after.id})" if product.variants[1:] else ""
            change = message(
                "change.value" if was != now else "change.terms", what=what, which=which, was=was, now=now
            )
            yield message("change.more", change=change, count=more) if more else change

    def _shown(self, what: str, variant: Variant) -> str:
        if what.endswith("price"):
            pricing = variant.pricing
            money = pricing.money(pricing.due(self.now) if what == "price" else pricing.was(self.now))
            return money.in_full() if money else say("stock.unknown")
        if what == "stock" and variant.stock.quantity:
            return f"{variant.stock.quantity:,}"
        return say(f"stock.{variant.status if what == 'status' else variant.stock.state or 'unknown'}")


@contextmanager
def changing(catalog: Catalog, now: int, log: Log, dry_run: bool = False) -> Iterator[Tally]:
    """One transaction under the writers' lock, which is held until the index has followed."""
    with catalog.writing():
        with catalog.products.transaction(keep=not dry_run):
            yield Tally(catalog.products, now)
        if not dry_run and (reason := catalog.try_to_catch_up(now)):
            log.warn("index_behind.import", reason=reason)
