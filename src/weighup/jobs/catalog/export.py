"""All that the user has stored, as records that `import` takes back."""

from collections.abc import Iterator
from dataclasses import asdict
from datetime import UTC, datetime
from itertools import islice

from weighup.errors import BadInput
from weighup.formats.decoding import decode
from weighup.formats.export import product_record
from weighup.jobs.context import Context
from weighup.schemas import export as schema
from weighup.schemas.common import Model


def export(context: Context) -> Iterator[Model]:
    yield schema.Opening(weighup_export=schema.VERSION, exported_at=context.now.replace(microsecond=0))
    with context.catalog() as catalog, catalog.products.snapshot():
        store = catalog.products
        yield from (schema.FeedRecord(type="feed", **asdict(feed)) for feed in store.feeds())
        yield from (schema.AddressRecord(type="address", **asdict(one)) for one in store.subscriptions())
        total = store.count_changed(0)
        for count, product in enumerate(store.everything()):
            if count % 500 == 499:
                context.progress("exporting", count, total)
            yield product_record(product)
        for one in catalog.relations.sets():
            rows = catalog.relations.rows(one)
            while some := [*islice(rows, 5000)]:
                yield schema.RelationsRecord(type="relations", rows=some, **one._asdict())
    if context.has_state:
        with context.state() as state:
            for read in state.reads(datetime.now(UTC)):
                price = {"price": read.price.amount, "currency": read.price.currency}
                yield schema.ReadRecord.model_validate({"type": "read", **asdict(read), **price})
            yield from (
                schema.CachedSpecsRecord(type="cached_specs", **one._asdict()) for one in state.specs()
            )
            for kept in sorted(state.queue.listed(everything=True)):
                fields = {name: value for name, value in kept._asdict().items() if name != "number"}
                yield schema.EscalationRecord(type="escalation", **fields)
    for name in ("settings.toml", "rates.toml", "policy.toml"):
        if (path := context.home / name).is_file():
            try:
                yield schema.FileRecord(type="file", name=name, text=decode(path.read_bytes(), name)[0])
            except OSError as error:
                raise BadInput("unreadable_file", file=str(path), reason=error.strerror) from None
    yield schema.End(type="end")
