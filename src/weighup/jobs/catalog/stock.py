"""The shop's word on its stock, as records. It is read as a file of the same would be."""

import json

from weighup.errors import BadInput
from weighup.jobs.catalog.importing import import_feed
from weighup.jobs.context import Context
from weighup.schemas.importing import ImportRequest, StockRequest, StockResult


def update_stock(request: StockRequest, context: Context) -> StockResult:
    for at, one in enumerate(request.items):
        if one.quantity is None and one.stock_state is None:
            raise BadInput("stock_needed", at=at)
    rows = [one.model_dump(mode="json", exclude_none=True) for one in request.items]
    content = "\n".join(map(json.dumps, rows)).encode()
    names = {"quantity": "quantity", "stock_state": "stock", "stock_at": "stock as of"}
    mapping = {name: read_as for name, read_as in names.items() if any(name in row for row in rows)}
    try:
        done = import_feed(
            ImportRequest(name="items", content=content, feed=request.feed, map=mapping), context
        )
    except BadInput as error:
        raise (BadInput("no_ids_match.stock") if error.code == "no_ids_match" else error) from None
    return StockResult(**done.model_dump(include={*StockResult.model_fields}))
