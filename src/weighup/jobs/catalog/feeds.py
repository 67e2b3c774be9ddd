"""The feeds in the catalog, and the ways to be rid of one or to mend the index."""

from collections.abc import Iterator

from weighup.errors import BadInput, WeighupError
from weighup.jobs.context import Context
from weighup.messages import Message, message
from weighup.schemas.catalog import AddressRow, FeedRow, FeedsRequest, FeedsResult, RelationRow
from weighup.schemas.common import note
from weighup.store.catalog import Catalog
from weighup.store.products import FeedSize
from weighup.values.dates import stamp_of
from weighup.values.links import public_address


def feeds(request: FeedsRequest, context: Context) -> FeedsResult:
    done: list[Message] = []
    warnings: list[Message] = []
    with context.catalog() as catalog:
        store = catalog.products
        if request.delete is not None or request.forget is not None or request.reindex:
            with catalog.writing():
                with store.transaction():
                    done += _removals(request, catalog)
                reason = catalog.try_to_catch_up(context.seconds, afresh=request.reindex)
            if reason and request.reindex:
                raise WeighupError("index_failed.write", reason=reason)
            warnings += [message("index_behind.import", reason=reason)] if reason else []
            done += [message("reindexed")] * request.reindex
        with store.snapshot():
            sizes, listed, addresses = store.feed_sizes(), store.feeds(), store.subscriptions()
            relations = [
                RelationRow(
                    kind=one.kind,
                    name=one.name,
                    feed=one.feed,
                    size=catalog.relations.size(one),
                    imported_at=stamp_of(one.imported_at),
                )
                for one in catalog.relations.sets()
            ]
    rows = []
    for feed in listed:
        size = sizes.get(feed.name, FeedSize(0, 0, 0, None))
        rows.append(
            FeedRow(
                feed=feed.name,
                format=feed.format,
                products=size.products,
                variants=size.variants,
                for_sale=size.for_sale,
                imported_at=stamp_of(feed.imported_at),
                oldest_stock_at=stamp_of(size.oldest_stock) if size.oldest_stock else None,
            )
        )
    return FeedsResult(
        feeds=rows,
        relations=relations,
        addresses=[
            AddressRow(url=public_address(one.url), feed=one.feed, replace=bool(one.options.get("replace")))
            for one in addresses
        ],
        done=[note(one, "en") for one in done],
        warnings=[note(one, "en") for one in warnings],
    )


def _removals(request: FeedsRequest, catalog: Catalog) -> Iterator[Message]:
    store = catalog.products
    if (name := request.forget) is not None:
        every = store.subscriptions()
        urls = [one.url for one in every if name in (one.url, public_address(one.url), one.feed)]
        if not urls:
            raise BadInput("no_such_feed.address", name=public_address(name))
        for url in urls:
            store.unsubscribe(url)
            yield message("address_forgotten", url=public_address(url))
    if (name := request.delete) is not None:
        is_feed = any(feed.name == name for feed in store.feeds())
        named = [one for one in catalog.relations.sets() if name in (one.key, one.name) and not is_feed]
        if len(named) == 1:
            catalog.relations.delete(named[0])
            yield message("feed_deleted.relations", name=named[0].key)
            return
        store.require_feed(name)
        store.delete_feed(name)
        yield message("feed_deleted", name=name)
