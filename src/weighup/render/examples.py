"""Where the examples now are."""

from weighup.messages import say
from weighup.render.blocks import Document, Line, Lines, Value
from weighup.schemas.examples import ExamplesResult


def examples_document(result: ExamplesResult) -> Document:
    said = say("examples.done", folder=result.folder, copied=len(result.copied), kept=len(result.kept))
    rows: list[list[Value]] = [[name, "copied"] for name in result.copied]
    rows += [[name, "kept"] for name in result.kept]
    return Document(say("examples.title"), [Lines([Line(said)])], [["file", "state"], *rows])
