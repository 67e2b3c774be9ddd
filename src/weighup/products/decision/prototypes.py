"""Prototypes as they are scored."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Literal

from weighup.products.decision.criteria import Criterion
from weighup.products.decision.vocabulary import listed
from weighup.values.text import fold, printable

FEWEST, MOST = 2, 4
LOWEST, NEUTRAL, HIGHEST = 1, 3, 5
# A cell of a workbook holds 32,767 characters, and shows far fewer.
LONGEST_NAME, LONGEST_TEXT = 100, 10_000

Origin = Literal["person", "agent", "model", "none"]

_NAME_PARTS = re.compile(r"[:(),]| - |(?<=\w)\. ")


@dataclass(frozen=True, slots=True)
class Score:
    value: Fraction = Fraction(NEUTRAL)
    origin: Origin = "none"  # nobody gave one: insufficient data
    rationale: str = ""
    evidence: str = ""
    notes: str = ""


@dataclass(frozen=True, slots=True)
class Prototype:
    name: str
    description: str
    scores: Mapping[str, Score]  # by criterion key

    def score(self, criterion: Criterion) -> Score:
        return self.scores.get(criterion.key, Score())


def names_meant(typed: str, names: Iterable[str]) -> list[str]:
    """The name itself, or else those of which it is a whole part.

    >>> names = ["Prototype A: Native", "Web (PWA)", "Web Pro"]
    >>> [names_meant(typed, names) for typed in ("a", "native", "web", "pro")]
    [['Prototype A: Native'], ['Prototype A: Native'], ['Web (PWA)'], []]
    """
    names, wanted = list(names), fold(typed)
    if (same := [name for name in names if fold(name) == wanted]) or not wanted:
        return same
    return [name for name in names if _unmarked(wanted) in map(_unmarked, _NAME_PARTS.split(fold(name)))]


def names_picked(typed: str, names: Sequence[str]) -> list[str]:
    """One who picks from a list may give any whole words of a name. A lone letter is only ever a marker.

    >>> [names_picked(typed, ["Build a Web App", "Native App"]) for typed in ("web", "app", "a", "nat")]
    [['Build a Web App'], ['Build a Web App', 'Native App'], [], []]
    """
    words = re.compile(rf"(?<!\w){re.escape(fold(typed))}(?!\w)")
    return names_meant(typed, names) or [one for one in names if fold(typed)[1:] and words.search(fold(one))]


def _unmarked(name: str) -> str:
    first, _, rest = (name := name.strip(' "«»')).partition(" ")
    return rest.strip(' "«»') if rest and first in listed("outline", "markers") else name


def sentences(parts: Iterable[str]) -> str:
    """As one line, with a full stop between those that have none."""
    *most, last = [*filter(None, map(printable, parts))] or [""]
    return " ".join([*(part if part[-1] in ".!?;:,…" else f"{part}." for part in most), last])
