"""What is kept of the prices that the user has read, and the way to be rid of it."""

from itertools import groupby

from weighup.errors import BadInput, suggest
from weighup.jobs.context import Context
from weighup.products.offers import split_key
from weighup.schemas.history import HistoryRequest, HistoryResult, KeptRow, KeptVariant
from weighup.values.dates import stamp


def history(request: HistoryRequest, context: Context) -> HistoryResult:
    variant = None if request.variant is None else split_key(request.variant)[0]
    with context.state() as state:
        kept = sorted(state.reads(context.now), key=lambda read: read.variant)
        chosen = [read for read in kept if variant in (None, read.variant)]
        if variant is not None and not chosen:
            hint = suggest(variant, (read.variant for read in kept)) if kept else ""
            raise BadInput("unknown_variant", variant=request.variant, hint=hint)
        if request.delete:
            return HistoryResult(variants=[], reads=[], deleted=state.forget_reads(variant))
    groups = [list(group) for _, group in groupby(chosen, key=lambda read: read.variant)]
    return HistoryResult(
        variants=[
            KeptVariant(
                variant=reads[0].variant,
                reads=len(reads),
                first=stamp(reads[0].read_at),
                last=stamp(reads[-1].read_at),
            )
            for reads in groups
        ],
        reads=[
            KeptRow(
                variant=read.variant,
                condition=read.condition,
                retailer=read.retailer,
                price=read.price.plain(),
                currency=read.price.currency,
                snapshot_ts=stamp(read.read_at),
                source=read.source,
                expires_at=stamp(read.expires_at),
            )
            for read in chosen
        ],
        deleted=None,
    )
