"""Sorts reads, of offers or of hotel rates, into those that are of one thing."""

from collections.abc import Callable, Iterable, Iterator
from typing import Protocol, TypeVar

from weighup.products.evidence import Evidence


class _HasEvidence(Protocol):
    @property
    def evidence(self) -> Evidence: ...


_Read = TypeVar("_Read", bound=_HasEvidence)


def grouped(reads: Iterable[_Read], key: Callable[[_Read], object]) -> list[list[_Read]]:
    groups: dict[object, list[_Read]] = {}
    for read in reads:
        groups.setdefault(key(read), []).append(read)
    return list(groups.values())


def split(reads: list[_Read], key: Callable[[_Read], object]) -> Iterator[list[_Read]]:
    """Apart by `key`. A read that does not say joins the others, if they leave no doubt which it is."""
    if len(reads) == 1 or len({key(read) for read in reads} - {None}) <= 1:
        yield reads
    else:
        yield from grouped(reads, key)


def split_by_price(reads: list[_Read], price: Callable[[_Read], object]) -> Iterator[list[_Read]]:
    """Two prices with no time between them cannot be an earlier and a later one."""
    is_one_visit = len({(read.evidence.read_at, read.evidence.reader) for read in reads}) == 1

    def key(read: _Read) -> object:
        is_timeless = is_one_visit or not read.evidence.read_at
        return price(read) if read.evidence.grade == "E1" and is_timeless else None

    return split(reads, key)
