"""What a visitor has typed. It is all text, so that a page can always give it back as it was."""

import json
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from hashlib import blake2s
from typing import Literal

from weighup.values.text import valid


@dataclass(frozen=True, slots=True)
class Field:
    label: str
    hint: str = ""
    flags: str = ""  # the command's names for it, by which a message speaks of it
    codes: str = ""  # of the failures that are its own
    kind: Literal["text", "area", "date", "tick", "choice", "files", "search"] = "text"
    choices: Sequence[tuple[str, str]] = ()


Fields = Mapping[str, Field]


class Form:
    def __init__(self, pairs: Iterable[tuple[str, str]] = ()) -> None:
        self._values: dict[str, list[str]] = {}
        for name, value in pairs:
            self._values.setdefault(valid(name), []).append(valid(value).replace("\r\n", "\n"))

    def __contains__(self, name: str) -> bool:
        return name in self._values

    def __iter__(self) -> Iterator[tuple[str, str]]:
        return iter([(name, value) for name, values in self._values.items() for value in values])

    def typed(self, name: str) -> str:
        return self._values.get(name, [""])[-1]

    def text(self, name: str) -> str:
        return self.typed(name).strip()

    def all(self, name: str) -> list[str]:
        return [*dict.fromkeys(filter(None, self._values.get(name, ())))]

    def lines(self, name: str) -> list[str]:
        return [one.strip() for one in self.text(name).split("\n") if one.strip()]

    def under(self, prefix: str) -> dict[str, str]:
        """By the rest of their names."""
        return {
            name.removeprefix(prefix): self.text(name) for name in self._values if name.startswith(prefix)
        }

    def count(self, prefix: str) -> int:
        """Of a grid's rows, whose fields are numbered from 0."""
        places = (int(one) for one in self.under(prefix) if re.fullmatch("[0-9]{1,3}", one))
        return max(places, default=-1) + 1

    def set(self, name: str, *values: str) -> None:
        self._values.pop(name, None)
        self._values |= {name: [*values]} if values else {}

    def pop(self, name: str) -> str:
        text = self.text(name)
        self.set(name)
        return text

    def drop(self, *prefixes: str) -> None:
        self._values = {name: one for name, one in self._values.items() if not name.startswith(prefixes)}

    def digest(self, *prefixes: str) -> str:
        """Of these fields, by which a later turn tells whether they are still as they were shown."""
        own = sorted(
            (name, text.strip()) for name, text in self if name.startswith(prefixes) and text.strip()
        )
        return blake2s(json.dumps(own).encode(), digest_size=6).hexdigest()

    def packed(self) -> bytes:
        return json.dumps([*self]).encode()


def unpacked(content: bytes) -> Form:
    return Form(json.loads(content))
