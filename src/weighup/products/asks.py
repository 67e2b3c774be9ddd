"""The patterns by which a request in words is read, and turned away if it is for something else."""

import re
from collections.abc import Iterable
from functools import cache

from weighup import data
from weighup.errors import BadInput


@cache
def pattern(table: str, key: str, frame: str = "{}") -> re.Pattern[str]:
    return re.compile(frame.format(data.load("asks")[table][key]), re.VERBOSE | re.IGNORECASE)


def check_scope(text: str, kinds: Iterable[str]) -> None:
    for kind in kinds:
        if pattern("out_of_scope", kind).search(text):
            raise BadInput(f"out_of_scope.{kind}")
