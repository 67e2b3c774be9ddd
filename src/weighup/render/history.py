"""The user's kept reads as blocks."""

from weighup.messages import say
from weighup.render.blocks import Block, Document, Line, Lines, Table
from weighup.render.common import money, records
from weighup.render.report import moment
from weighup.schemas.history import HistoryResult, KeptRow


def history_document(result: HistoryResult, language: str = "en") -> Document:
    def speak(key: str, /, **params: object) -> str:
        return say(f"kept.{key}", language, **params)

    blocks: list[Block]
    if result.deleted is not None or not result.variants:
        blocks = [
            Lines([Line(speak("nothing" if result.deleted is None else "deleted", count=result.deleted))])
        ]
    elif len(result.variants) == 1:
        rows = [
            [
                moment(one.snapshot_ts),
                one.retailer,
                money(one.price, one.currency),
                one.condition,
                one.source,
                one.expires_at[:10],
            ]
            for one in result.reads
        ]
        headers = [speak(key) for key in ("read_at", "retailer", "price", "condition", "source", "expires")]
        blocks = [Lines([Line(result.variants[0].variant, "strong")]), Table(headers, rows, frozenset({2}))]
    else:
        rows = [[one.variant, str(one.reads), one.first[:10], one.last[:10]] for one in result.variants]
        blocks = [Table([speak(key) for key in ("variant", "reads", "first", "last")], rows, frozenset({1}))]
    return Document(speak("title"), blocks, records(KeptRow, result.reads), language)
