"""A move to the cluster as blocks."""

from weighup.messages import say
from weighup.render.blocks import Document, Line, Lines, Table
from weighup.render.common import headers
from weighup.schemas.move import MoveResult


def move_document(result: MoveResult) -> Document:
    done = say("moved.done", rows=sum(result.tables.values()), variants=result.indexed)
    rows = [[name, f"{count:,}"] for name, count in result.tables.items() if count]
    opening = Lines([Line(done, "strong"), Line(say("moved.left", folder=result.folder))])
    table = Table(headers("table rows"), rows, frozenset({1}))
    return Document(say("moved.title"), [opening, table], [["table", "rows"], *result.tables.items()])
