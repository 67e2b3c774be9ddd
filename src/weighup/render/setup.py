"""Configuration to copy, a client at a time."""

from weighup.messages import say
from weighup.render.blocks import Block, Document, Line, Lines, Value
from weighup.schemas.setup import SetupResult


def setup_document(result: SetupResult) -> Document:
    blocks: list[Block] = [
        Lines(
            [
                Line(
                    say("setup.in_file" if one.file else "setup.by_command", client=one.name, file=one.file),
                    "strong",
                ),
                *(Line(line, is_whole=True) for line in one.text.splitlines()),
            ]
        )
        for one in result.clients
    ]
    blocks.append(Lines([Line(one.message) for one in result.skills] or [Line(say("setup.skills"), "quiet")]))
    rows: list[list[Value]] = [[one.client, one.file, one.text] for one in result.clients]
    return Document(say("setup.title"), blocks, [["client", "file", "text"], *rows])
