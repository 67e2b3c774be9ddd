"""Holds a model's scores to the description that they are drawn from."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction

from weighup.messages import Message, message
from weighup.products.decision.criteria import Criterion, criterion_key
from weighup.products.decision.prototypes import HIGHEST, LOWEST, Prototype, Score
from weighup.products.decision.vocabulary import listed
from weighup.values.text import fold, printable, shorten

# An abbreviation's full stop ends nothing: "2 млн. руб. не хватит", "e.g. Swift is not known".
_SENTENCE_END = re.compile(
    r"(?:(?<=[!?;…])|(?<=\.)(?<!\b[^\W\d]\.)(?<!\b(?:vs|cf|см)\.)(?<!\b(?:etc|млн|тыс|руб|мес)\.)(?=\s+[A-ZА-ЯЁ«\"“]))\s+"
)
_WORD = re.compile(r"[^\W_]+(?:[.,']\d+|'t)?[+#]*|[<>≤≥]")
_FILLER = frozenset(listed("evidence", "filler"))


@dataclass(frozen=True, slots=True)
class Drafted:
    """One score as a model gave it. `value` is None where it declined."""

    criterion: str
    value: Fraction | None
    evidence: str
    rationale: str


def passage(quote: str, description: str) -> str | None:
    """The description's whole sentences that hold the quote, word for word, so that no "not" is cut off.

    >>> passage("EASY to build", "Uses Flutter. Not easy to build, though. Fast.")
    'Not easy to build, though.'
    >>> passage("Бюджет 2 млн", "Один сайт. Бюджет 2 млн. руб. не покроет. Всё.")
    'Бюджет 2 млн. руб. не покроет.'
    >>> passage("easy to ship", "Not easy to build."), passage("to", "Not easy to build.")
    (None, None)
    """
    sentences = _SENTENCE_END.split(description)
    words = [(word, place) for place, one in enumerate(sentences) for word in _WORD.findall(fold(one))]
    text, wanted = [word for word, _ in words], _WORD.findall(fold(quote))
    if sum(len(word) for word in wanted if word not in _FILLER) < 3:
        return None
    for start in (at for at, word in enumerate(text) if word == wanted[0]):
        if text[start : start + len(wanted)] == wanted:
            return " ".join(sentences[words[start][1] : words[start + len(wanted) - 1][1] + 1])
    return None


def with_drafts(
    prototype: Prototype, asked: Sequence[Criterion], drafts: Sequence[Drafted]
) -> tuple[Prototype, list[Message]]:
    """Fills only the scores that were asked for. One that fails a check stays 3."""
    scores: dict[str, Score] = dict(prototype.scores)
    refused: Mapping[str, list[str]] = {"evidence": [], "score": []}
    for criterion in asked:
        given = [one for one in drafts if criterion_key(one.criterion) == criterion.key]
        values = {one.value for one in given}
        if values == {None}:
            continue
        value = given[0].value if len(values) == 1 else None
        if value is None or value.denominator != 1 or not LOWEST <= value <= HIGHEST:
            refused["score"].append(criterion.name)
        elif evidence := passage(given[0].evidence, prototype.description):
            rationale = shorten(printable(given[0].rationale), 300)
            old = prototype.score(criterion)
            notes = " ".join(filter(None, (old.notes, old.rationale)))
            scores[criterion.key] = Score(value, "model", rationale, evidence, notes)
        else:
            refused["evidence"].append(criterion.name)
    notes_of_refusal = [
        message(f"draft_refused.{why}", name=prototype.name, criteria=names)
        for why, names in refused.items()
        if names
    ]
    return replace(prototype, scores=scores), notes_of_refusal


def upheld(prototype: Prototype, criteria: Sequence[Criterion]) -> tuple[Prototype, list[Message]]:
    """A model's score that is handed in meets the same checks as one that was asked for."""
    claimed = {one: score for one in criteria if (score := prototype.score(one)).origin == "model"}
    drafts = [
        Drafted(one.name, score.value, score.evidence, score.rationale) for one, score in claimed.items()
    ]
    cleared = {one.key: Score(notes=score.notes) for one, score in claimed.items()}
    return with_drafts(replace(prototype, scores={**prototype.scores, **cleared}), list(claimed), drafts)
