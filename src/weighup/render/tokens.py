"""The server's tokens as blocks."""

from weighup.messages import say
from weighup.render.blocks import Block, Document, Line, Lines, Table
from weighup.render.common import headers, minute, records
from weighup.schemas.tokens import TokenRow, TokensResult


def tokens_document(result: TokensResult) -> Document:
    lines = [Line(one.message) for one in result.done]
    lines += [Line(result.secret, "strong", is_whole=True)] if result.secret else []
    rows = [
        [one.name, one.role, minute(one.made_at), (one.revoked_at and minute(one.revoked_at)) or ""]
        for one in result.tokens
    ]
    blocks: list[Block] = [Lines(lines)] if lines else []
    blocks.append(
        Table(headers("name role made revoked"), rows).without_empty()
        if rows
        else Lines([Line(say("tokens.none"))])
    )
    return Document(say("tokens.title"), blocks, records(TokenRow, result.tokens))
