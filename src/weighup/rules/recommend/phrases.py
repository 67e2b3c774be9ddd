"""A request as phrases of words and figures, each with the part that it plays in the sentence."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cache
from typing import Literal, cast

from weighup.products import terms
from weighup.products.terms import Stems
from weighup.rules.recommend.words import first_match, keyed, listed, stems_of
from weighup.values.quantities import scan
from weighup.values.units import Unit

Role = Literal["plain", "wanting", "and", "having", "purpose", "owning"]
Bound = Literal["=", "<", "<=", ">", ">=", "about"]

_PIECE = re.compile(r"[^\W_]+(?:(?:['_./-]|(?<=\d),(?=\d))[^\W_]+)*|[,;:.!?()&/]|(?<!\S)-(?=\s)")
_MORE = r"(?:more than|over|above|(?:heavier|bigger|larger|longer|wider|taller|higher|faster) than)"
_LESS = r"(?:less than|under|below|(?:lighter|smaller|shorter|narrower|thinner|lower) than)"
_BEFORE: Sequence[tuple[Bound, str]] = (
    ("<=", rf"(?:\b(?:(?:no|not|nothing) {_MORE}|up to|at most|max(?:imum)?(?: of)?)|<=|≤) ?$"),
    (">=", rf"(?:\b(?:(?:no|not|nothing) {_LESS}|at ?least|min(?:imum)?(?: of)?)|>=|≥) ?$"),
    ("<", rf"(?:\b{_LESS}|<) ?$"),
    (">", rf"(?:\b{_MORE}|>) ?$"),
    ("about", r"(?:\b(?:around|about|roughly|approximately)|~) ?$"),
    ("=", r"\b(?:exactly|between|from) $"),
)
_AFTER: Sequence[tuple[Bound, str]] = (
    (
        ">=",
        r" ?(?:\+|(?:or (?:more|over|above|bigger|larger|higher|better|longer)|and (?:up|above)|minimum)\b)",
    ),
    ("<=", r" ?(?:or (?:less|under|below|lighter|smaller|lower)|max(?:imum)?|tops)\b(?! ?\d)"),
)
_BETWEEN = re.compile(r"\b(between \d[\d.,]*(?: ?[a-z\"]{1,7})?) and (?=\d)")


@dataclass(frozen=True, slots=True)
class Figure:
    amount: float
    unit: Unit | None
    upper: float | None = None
    bound: Bound = "="


@dataclass(frozen=True, slots=True)
class Token:
    text: str
    forms: Sequence[Stems]  # its own stems, then those of other ways to say it
    figure: Figure | None = None
    joint: Literal["", ",", "or"] = ""  # what stands between it and the token before
    negates: bool = False  # a "not" stands before it

    @property
    def stems(self) -> Stems:
        return self.forms[0]


@dataclass(slots=True)
class Phrase:
    role: Role
    is_soft: bool = False
    tokens: list[Token] = field(default_factory=list)
    is_owned: bool = False  # "my"
    follows_and: bool = False
    follows_article: bool = False
    place: int = 0
    corrections: list[tuple[str, str]] = field(default_factory=list)

    @property
    def text(self) -> str:
        return " ".join(token.text for token in self.tokens)


def word(text: str) -> Token:
    return Token(text, [stems_of(text)])


def tokens_of(text: str) -> list[Token]:
    """Every word and sign, with each figure and its bound as one."""
    text, found, done = _BETWEEN.sub(r"\1 to ", text), [], 0
    for one in scan(text, None):
        before, end, unit = text[done : one.start], one.end, one.unit
        if (
            one.start < done
            or one.sides
            or re.match(r"[\w-]", text[end : end + 1])
            or before[-1:] in ("-", "/")
        ):
            continue
        if unit and _is_preposition(text[one.start : end], text[end:], before):
            end, unit = end - 3, None
        bound, opening = first_match(_BEFORE, re.search, before)
        last, closing = first_match(_AFTER, re.match, text[end:])
        if not (unit or opening or closing):
            continue
        start = done + opening.start() if opening else one.start
        stop = end + (closing.end() if closing else 0)
        figure = Figure(one.amount, unit, one.upper, bound or last or "=")
        found += [
            *_words(text[done:start]),
            Token(text[start:stop], [terms.stems(text[one.start : end])], figure),
        ]
        done = stop
    return [*found, *_words(text[done:])]


def _is_preposition(figure: str, after: str, before: str) -> bool:
    """The "in" of "size 10 in black"."""
    following = terms.stems(after)[:1]
    is_value = following in keyed("values") or following in keyed("sizes") or following in keyed("people")
    return figure.endswith((" to", " in")) and (
        figure.endswith("to")
        or is_value
        or following == ("a",)
        or bool(re.search(r"(?:size|eu|us|uk) $", before))
    )


def _words(text: str) -> Iterator[Token]:
    for piece in _PIECE.findall(text):
        if any(map(str.isdigit, piece)) or not piece[0].isalnum():
            yield word(piece)
        else:
            yield from (word(part) for part in re.split(r"[-_.]|(/)", piece.replace("'", "")) if part)


@cache
def _parts_of_speech() -> dict[tuple[str, ...], str]:
    keys = ("filler", "wanting", "purpose", "owning", "having", "preferring", "negating", "indifferent")
    found = {tuple(one.split()): key for key in keys for one in listed(key)}
    found |= {(sign,): "stop" for sign in ",;:.!?()-"}
    return found | {("and",): "and", ("&",): "and", ("or",): "or", ("nor",): "or", ("/",): "or"}


def phrases_of(tokens: Sequence[Token], is_named: Callable[[Token, Token | None], bool]) -> list[Phrase]:
    """`is_named` keeps a small word that belongs to the token before it, like the "a" of vitamin A."""
    phrases, at = [Phrase("plain")], 0
    joint: Literal["", ",", "or"] = ""
    negates = is_ignored = False
    while at < len(tokens):
        phrase, token = phrases[-1], tokens[at]
        part, length = _part_at(tokens, at)
        previous = phrase.tokens[-1] if phrase.tokens else None
        at += length
        following = _part_at(tokens, at)[0]
        if part is None or (part == "filler" and length == 1 and is_named(token, previous)):
            if token.text == "free" and previous and not joint:  # "latex-free"
                phrase.tokens[-1] = replace(previous, negates=True)
            elif token.stems and not is_ignored:
                phrase.tokens.append(replace(token, joint=joint, negates=negates))
            joint, negates, is_ignored = "", False, is_ignored and following == "or"
        elif part == "or":
            joint = "or"
        elif part == "negating":
            negates = True
        elif part == "preferring" and following == "stop":  # "…, black if possible"
            phrase.is_soft = bool(phrases[1:])
        elif part == "preferring":
            phrases.append(Phrase("having" if previous or phrases[1:] else "plain", is_soft=True))
        elif part == "indifferent":  # of the one word before it, or else of the one after
            is_ignored = following != "stop"
            if not is_ignored:
                del phrase.tokens[-1:]
        elif part == "stop":
            joint, negates, is_ignored = "," if token.text == "," else "", False, False
            phrases.append(Phrase("plain"))
        elif part == "filler":
            phrase.follows_article |= token.text in ("a", "an", "some") and not phrase.tokens
        elif joint != "or":
            _open(phrases, cast("Role", part), keeps_role=negates)
    return [replace(one, place=at) for at, one in enumerate(one for one in phrases if one.tokens)]


def _open(phrases: list[Phrase], role: Role, keeps_role: bool) -> None:
    """Of several openings in a row, as in "for my", the first that says something counts."""
    phrase = phrases[-1]
    if phrase.tokens:
        phrases.append(Phrase(role, is_soft=phrase.is_soft))
    elif not keeps_role and (role in ("wanting", "purpose") or phrase.role in ("plain", "and", "wanting")):
        phrase.role = role
    phrases[-1].follows_and |= role == "and"
    phrases[-1].is_owned |= role == "owning"


def is_small(token: Token) -> bool:
    return (token.text,) in _parts_of_speech()


def _part_at(tokens: Sequence[Token], at: int) -> tuple[str | None, int]:
    if at >= len(tokens):
        return "stop", 1
    if " " in tokens[at].text:
        return None, 1
    for length in (4, 3, 2, 1):
        words = tuple(token.text for token in tokens[at : at + length])
        if len(words) == length and (part := _parts_of_speech().get(words)):
            return part, length
    return None, 1
