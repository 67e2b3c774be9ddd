"""What the replies of all jobs share."""

from collections.abc import Iterable, Sequence
from decimal import Decimal

from pydantic import BaseModel

from weighup.messages import say
from weighup.render.blocks import Block, Line, Lines, Value
from weighup.schemas.common import Note
from weighup.values.money import Money


def money(amount: str | None, currency: str | None, sign: str | None = None) -> str:
    return "" if amount is None else Money(Decimal(amount), currency, sign).in_full()


def minute(stamp: str) -> str:
    return f"{stamp[:16].replace('T', ' ')} UTC"


def first_few(names: Sequence[str], count: int) -> list[str]:
    return [*names[:count], "…"] if len(names) > count else [*names]


def headers(names: str) -> list[str]:
    return [say(f"header.{name}") for name in names.split()]


def filled(blocks: Iterable[Block]) -> list[Block]:
    return [block for block in blocks if not isinstance(block, Lines) or block.lines]


def bullets(texts: Iterable[str]) -> Lines:
    return Lines([Line(text, mark="•") for text in texts])


def cautions(notes: Iterable[Note]) -> list[Block]:
    return filled([Lines([Line(one.message, "caution", "!") for one in notes])])


def records(kind: type[BaseModel], rows: Iterable[BaseModel]) -> list[list[Value]]:
    """For a spreadsheet: the names of the fields, and then each row's values."""
    return [[*kind.model_fields], *([*one.model_dump().values()] for one in rows)]
