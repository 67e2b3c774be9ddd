"""What every format yields, and the record of how its file was read."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from weighup import data
from weighup.messages import Message, message
from weighup.values.text import name_key

Record = dict[str, str]
Role = Literal["variant", "head", "row", "translation", "part", "count"]

PRIVATE = "private "  # opens the name of a field that no shopper is to see
HIDDEN = "hidden"  # a field: the shop lists it nowhere. As a variant of another product, it is still sold.
BY_SKU = "\x1f"
_LISTED_OF_A_KIND = 20


class Entry(NamedTuple):
    """A row or element. `fields` are keyed as in data/feeds.toml, with a line for each tag or path."""

    line: int | None
    id: str
    fields: Record
    specs: Record
    options: Record | None = None  # of a head: the names for options that its variants only number
    parent: str = ""  # its product's id, or BY_SKU and its SKU
    # A head describes a product and is not itself sold. A row is a head if others name it as their parent.
    # A translation counts only where nothing else has its id. A part is a variant whose id may be unique
    # only within its product. A count is the stock in one place, and adds up with the others of its id.
    role: Role = "variant"
    children: dict[str, Record] | None = None  # of a head that names its variants: their options, by id


@dataclass(slots=True)
class Log:
    file: str
    format: str = ""
    encoding: str | None = None
    separator: str | None = None
    sheet: str | None = None
    dated: str | None = None  # when the feed says that it was made
    currency: str | None = None  # stated once, for all its prices
    is_whole: bool = True
    is_plain: bool = True  # rather than a shop's own format
    headers: Sequence[str] = ()  # of a table
    columns: dict[str, str] = field(default_factory=dict)  # by header: a field, or "=" and a spec's name
    notes: list[Message] = field(default_factory=list)
    counts: Counter[str] = field(default_factory=Counter)

    def warn(self, key: str, /, **params: object) -> None:
        note = message(key, **params | ({"line": "unknown"} if params.get("line", 0) is None else {}))
        self.counts[note.code] += 1
        if self.counts[note.code] <= _LISTED_OF_A_KIND:
            self.notes.append(note)

    def damage(self, key: str, /, **params: object) -> None:
        """Something was lost or mended, so that a product's absence from the file proves nothing."""
        self.is_whole = False
        self.warn(key, **params)

    def warnings(self) -> list[Message]:
        def line(note: Message) -> int:
            return place if isinstance(place := note.params.get("line"), int) else 0

        more = [
            message("more_warnings", code=code, count=count - _LISTED_OF_A_KIND)
            for code, count in self.counts.items()
            if count > _LISTED_OF_A_KIND
        ]
        return [*sorted(self.notes, key=line), *more]


def bind(names: Mapping[str, str], headers: Iterable[str], log: Log) -> dict[str, str]:
    """For each field in `names`, the header that answers to the earliest of its comma-separated names."""
    by_key = {name_key(header): header for header in reversed([*headers])}
    bound = {}
    for target, listed in names.items():
        if header := next(
            (by_key[key] for name in data.items(listed) if (key := name_key(name)) in by_key), None
        ):
            bound[target] = header
    log.columns |= {header: target for target, header in bound.items()}
    return bound


def pick(record: Mapping[str, str], bound: Mapping[str, str]) -> Record:
    return {target: text for target, header in bound.items() if (text := record.get(header))}


def filled(record: Mapping[str, str | None]) -> Record:
    return {name: text for name, text in record.items() if name and text}
