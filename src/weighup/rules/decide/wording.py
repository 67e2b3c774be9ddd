"""What a person's own words ask for. Nothing here judges a prototype."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Literal

from weighup.products.decision.criteria import Criterion
from weighup.products.decision.figures import exact
from weighup.products.decision.vocabulary import meaning
from weighup.rules.decide.weights import find_criterion
from weighup.values.text import fold, plain


@dataclass(frozen=True, slots=True)
class Change:
    action: Literal["set", "add", "remove", "prefer"]
    criteria: tuple[Criterion, ...] = ()
    in_order: tuple[Fraction, ...] = ()  # weights without names
    scale: bool = False


_MAKE = (
    r"(?:build|create|develop|make|design|implement|code|generate|prototype|(?:создай|сделай|разработай|построй|реализуй"
    r"|спроектируй|собери|напиши|нарисуй)(?:те)?|создать|сделать|разработать|построить|реализовать|спроектировать|собрать)"
)
_POLITE = (
    r"(?:(?:please|can you|could you|help me|let's|i need you to|пожалуйста|помоги|давай|нужно|надо),? )*"
)
_MADE = r"(?:prototypes?|mock-?ups?|mvps?|прототип\w*|макет\w*)"
_ORDER = re.compile(rf"(?:^|[.!?;] ){_POLITE}{_MAKE}\b")
_ORDER_OF_PROTOTYPES = re.compile(rf"{_ORDER.pattern}(?: [^ .!?;]+){{0,5}} {_MADE}\b")
_MAKES_PROTOTYPES = re.compile(rf"\b{_MAKE}(?: [^ .!?;]+){{0,5}} {_MADE}\b")
_COMPARES = re.compile(
    r"\b(?:compar|evaluat|scor|rank|which|choos|table|сравн|оцен|выб[ео]?р|как[ои]|таблиц)"
)
_TABLE = re.compile(r"\b(?:comparison|table|matrix|сравнени|сравнительн|таблиц)")

_WEIGHT = r"-?\d{1,9}(?:[.,]\d{1,9})?"
_LINK = (
    r"(?:\s*[=:]\s*|\s+(?:-\s+|to\s+|at\s+|should\s+be\s+|with\s+(?:a\s+)?weight\s+(?:of\s+)?"
    r"|с\s+весом\s+|вес\s+|до\s+)?)"
)
_PAIR = re.compile(
    rf"\s*(?:and\s+|и\s+)?([^=;]+?),?{_LINK}({_WEIGHT})\s*%?\s*(?:[,;]|$|(?=\s*(?:and|и)\s))", re.IGNORECASE
)
_KIND = r"(?:\s+(?:an?\s+|the\s+)?(?:new\s+|новый\s+)?(?:criterion|criteria|критерий|критерии))?:?\s+"
_FORMS = {
    "add": [rf"(?:add|добавь(?:те)?|добавить){_KIND}(.+)"],
    "remove": [
        rf"(?:remove|drop|delete|ignore|exclude"
        rf"|не\s+учитыва(?:й(?:те)?|ть|ем)|без\s+уч[её]та"
        rf"|убери(?:те)?|убрать|удали(?:те|ть)?|исключи(?:те|ть)?){_KIND}(.+)"
    ],
    "prefer": [
        r"(?:prefer|prioriti[sz]e|focus\s+on|care\s+most\s+about|priority(?:\s+is|:)?"
        r"|(?:с?дела\w+\s+)?(?:фокус|упор|акцент)\s+на|(?:приоритет|главное)(?:\s*[:-])?|важнее(?:\s+всего)?)\s+(.+)",
        r"(.+?)\s+(?:(?:is|are)\s+(?:the\s+)?(?:more|most)\s+important|matters?\s+(?:the\s+)?(?:more|most)|важнее)(?:\s.*)?",
    ],
    "set": [r"(?:(?:set|weights?|веса?|установи(?:те|ть)?|задай(?:те)?|задать):?\s+)?(.+)"],
}
_LEAD_IN = re.compile(
    r"(?i)^(?:(?:please|but|and|also|for us|we|i|our|let's|пожалуйста|но|для нас|нам|мне),?\s+)+"
)
_NEXT_CHANGE = re.compile(
    r"[.!?;](?:\s+|$)|\n|(?:,\s+(?:and\s+|и\s+)?|\s(?:and|и)\s+)"
    r"(?=(?:focus|prefer|add|remove|drop|ignore|фокус|упор|акцент|добавь(?:те)?|убери(?:те)?|удали(?:те)?)\b)"
)
_PRIORITY = re.compile(r"\b(?:important|matters?\b|priorit|focus|важн|приоритет|упор\b|акцент|фокус)")
_TOLD_SCORE = re.compile(
    r"\b((?:[^\W\d_]+ )??[^\W\d_]+?)(?: is| gets| на)?[ :=–—-]{1,3}[1-5]"
    r"(?:/5|(?=[,;.)](?!\d)| \(| and | и |$))"
)
_ADJUSTS = re.compile(
    r"\d|\b(?:weigh|add|remov|drop|ignor|skip|prefer|care|count|rais|lower|doubl|less|more|first|вес|добав|убер|убра"
    r"|учит|учет|главн|больше|меньше|увелич|уменьш|сниз|повыс)"
)


def asks_to_build(request: str, has_prototypes: bool) -> bool:
    """Beside descriptions to compare, only an outright order to make prototypes counts."""
    text = fold(request[:5000])
    if has_prototypes:
        return bool(_ORDER_OF_PROTOTYPES.search(text)) and not _COMPARES.search(text)
    if _MAKES_PROTOTYPES.search(text):
        return not _TABLE.search(text) and not re.search(r"\b(?:which|како[йе])\b", text)
    return bool(_ORDER.search(text)) and not _COMPARES.search(text)


def answer_of(text: str) -> str | None:
    """The key in [answers] of "yes" or "Да, подтверждаю", but not of "yes, remove risk"."""
    meant = {meaning(part, "answers") for part in re.split(r"[,\s]+", text.strip(" .!"))}
    return meaning(text, "answers") or (meant.pop() if len(meant) == 1 else None)


def language_of(texts: Iterable[str]) -> str | None:
    """Russian about software is full of Latin words, so a quarter in Cyrillic makes it Russian."""
    words = [word for text in texts for word in re.findall(r"[^\W\d_]{2,}", text[:5000])]
    russian = sum(bool(re.fullmatch("[а-яё]+", word.lower())) for word in words)
    return None if not words else "ru" if 4 * russian >= len(words) else "en"


def read_change(text: str) -> Change | None:
    """Such as "add Security 30%", "remove risk", "UX is more important", "UX=30, cost=15" or "60 40"."""
    text = _LEAD_IN.sub("", plain(text[:2000]).rstrip(".! "))
    if weights := bare_weights(text):
        return Change("set", in_order=weights)
    for action in ("add", "remove", "prefer", "set"):
        for form in _FORMS[action]:
            if found := re.fullmatch(form, text, re.IGNORECASE):
                criteria = _pairs(found[1]) if action in ("add", "set") else ()
                if criteria or action != "set":
                    return Change(action, criteria or _names(found[1]))
    return None


def bare_weights(text: str) -> tuple[Fraction, ...]:
    """Commas part them, unless something else does.

    >>> [[str(one) for one in bare_weights(text)] for text in ("50,30,20", "62,5; 37,5", "60%/40%", "50")]
    [['50', '30', '20'], ['125/2', '75/2'], ['60', '40'], []]
    """
    text = text.replace("%", "").strip()
    parts = re.split(r"[;/]\s*|,?\s+" if re.search(r"[;/\s]", text) else ",", text)
    is_list = len(parts) > 1 and all(re.fullmatch(_WEIGHT, part) for part in parts if part)
    return tuple(exact(part) for part in parts if part) if is_list else ()


def _pairs(text: str) -> tuple[Criterion, ...]:
    found, at = [], 0
    while at < len(text):
        if not (pair := _PAIR.match(text, at)):
            return ()
        found.append(Criterion(_unquoted(pair[1]), exact(pair[2])))
        at = pair.end()
    return tuple(found)


def _names(text: str) -> tuple[Criterion, ...]:
    parts = re.split(
        r",?\s+(?:and\s+then|and|then|и|(?:а\s+)?(?:затем|потом))\s+|[,;]", text, flags=re.IGNORECASE
    )
    return tuple(Criterion(_unquoted(part)) for part in parts if part.strip())


def _unquoted(name: str) -> str:
    return re.sub(r"(?i)^the\s+", "", name.strip()).strip("\"'«» ")


def changes_in(request: str, criteria: Sequence[Criterion]) -> tuple[list[Change], list[str]]:
    """The sentences that plainly change these criteria, and those that seem to but were not understood."""
    changes, unread = [], []
    for sentence in _NEXT_CHANGE.split(request[:5000]):
        if (change := read_change(sentence)) is None or not change.criteria:
            is_plain = False
        elif change.action == "add":
            is_plain = "%" in sentence or re.search("(?i)criteri|критери|weight|вес", sentence) is not None
        else:
            is_plain = all(find_criterion(one.name, criteria) for one in change.criteria)
        if change and is_plain:
            changes.append(change)
        elif _PRIORITY.search(fold(sentence)) or (
            _ADJUSTS.search(fold(sentence)) and _names_one(sentence, criteria)
        ):
            unread.append(sentence.strip())
    return changes, unread


def _names_one(sentence: str, criteria: Sequence[Criterion]) -> bool:
    is_spelt_out = any(fold(one.name) in fold(sentence) for one in criteria)
    return is_spelt_out or any(
        find_criterion(word, criteria) for word in re.findall(r"[^\W\d_]+", sentence)[:40]
    )


def told_scores(description: str, criteria: Sequence[Criterion]) -> list[str]:
    """What looks like a score on one of these criteria, such as "UX 5" amid a sentence."""
    found = [
        (told[0], [" ".join(told[1].split()[-count:]) for count in (1, 2)])
        for told in _TOLD_SCORE.finditer(description)
    ]
    return [text for text, names in found[:40] if any(find_criterion(name, criteria) for name in names)]
