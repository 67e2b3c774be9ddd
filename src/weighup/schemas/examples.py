"""The result of `examples`."""

from weighup.schemas.common import Model


class ExamplesResult(Model):
    folder: str
    copied: list[str]
    kept: list[str]  # as they were, since their owner may have edited them
