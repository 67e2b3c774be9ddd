"""The result of `move`."""

from pydantic import Field

from weighup.schemas.common import Model


class MoveResult(Model):
    folder: str
    tables: dict[str, int] = Field(description="The rows of each, all read back and found the same.")
    indexed: int = Field(description="Variants.")
