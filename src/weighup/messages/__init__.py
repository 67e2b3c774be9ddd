"""Rules say what happened as a code and parameters; a language's catalogue makes the sentence."""

import string
import tomllib
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from decimal import Decimal
from functools import cache
from pathlib import Path
from typing import Any


@dataclass(frozen=True, slots=True)
class Message:
    """A key such as `outlier.capped`, whose part before the first dot is the stable code."""

    key: str
    params: Mapping[str, object]

    @property
    def code(self) -> str:
        return self.key.partition(".")[0]


def message(key: str, /, **params: object) -> Message:
    return Message(key, params)


def say(what: Message | str, language: str = "en", /, **params: object) -> str:
    """The sentence for a message, or for a key and its parameters.

    There need be no sentence for `difference.less.weight`: `difference.less` then serves. One that a
    language lacks is said in English.
    """
    if isinstance(what, str):
        what = Message(what, params)
    key, english = what.key, catalogue("en")
    while key not in english and "." in key:
        key = key.rpartition(".")[0]
    speaker = _Speaker(language)
    return "".join(
        words + speaker.format_field(what.params[name], form or "") if name else words
        for words, name, form, _ in _parsed(key, language)
    )


@cache
def _parsed(key: str, language: str) -> list[tuple[str, str | None, str | None, str | None]]:
    return [*string.Formatter().parse(catalogue(language).get(key) or catalogue("en")[key])]


@cache
def catalogue(language: str = "en") -> Mapping[str, str]:
    return _Catalogue(Path(__file__).with_name(f"{language}.toml").read_text(encoding="utf-8"))


class _Catalogue(Mapping[str, str]):
    """Each entry is one line of TOML, parsed when it is first said: a run says a few dozen of a thousand."""

    def __init__(self, text: str) -> None:
        entries = (line.partition(" = ") for line in text.splitlines() if line[:1] not in "#[")
        self._written = {key.strip('"'): value for key, _, value in entries}
        self._read: dict[str, str] = {}

    def __getitem__(self, key: str) -> str:
        if key not in self._read:
            self._read[key] = tomllib.loads(f"it = {self._written[key]}")["it"]
        return self._read[key]

    def __contains__(self, key: object) -> bool:
        return key in self._written

    def __iter__(self) -> Iterator[str]:
        return iter(self._written)

    def __len__(self) -> int:
        return len(self._written)


class _Speaker:
    """Adds `{count:row|rows}` for plurals, and spells out lists and nested messages."""

    def __init__(self, language: str) -> None:
        self.language = language

    def format_field(self, value: Any, format_spec: str) -> str:
        if isinstance(value, Message):
            return say(value, self.language)
        if "|" in format_spec:
            return format_spec.split("|")[(len(value) if isinstance(value, list | tuple) else value) != 1]
        if isinstance(value, list | tuple):
            if format_spec == "quoted":
                value, format_spec = [say("list.quoted", self.language, text=item) for item in value], ""
            *most, last = [self.format_field(item, "") for item in value] or [""]
            comma = catalogue(self.language)["list.comma"]
            if not most or format_spec == "plain":
                return comma.join([*most, last])
            return say(f"list.{format_spec or 'and'}", self.language, most=comma.join(most), last=last)
        if isinstance(value, Decimal):
            return format(value, format_spec).replace(".", say("decimal_mark", self.language))
        return format(value, format_spec)
