"""A request for offers as people word it: the product's name, and what is said beside it."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from decimal import Decimal

from weighup import data
from weighup.errors import BadInput
from weighup.products.asks import check_scope, pattern
from weighup.values.text import plain

_CUT = "\n"


@dataclass(frozen=True, slots=True)
class Ask:
    product: str
    said: frozenset[str] = frozenset()  # the kinds of its other words: deep, history, refurb...
    budget: str | None = None
    need_by: str | None = None
    quantity: int | None = None
    min_warranty: str | None = None
    min_returns: str | None = None
    min_rating: Decimal | None = None
    price: str | None = None  # one that it quotes, as in "is $1,499 a good deal?"
    passed_over: tuple[str, ...] = ()  # its sentences that ask for something else

    @property
    def conditions(self) -> list[str]:
        worn: list[str] = [one for one in ("refurb", "used") if one in self.said]
        return ["new", *worn] if worn and "either" in self.said else worn


def read_ask(words: str) -> Ask:
    """
    >>> ask = read_ask("Is a refurbished Hush H5 a good deal? I need it by Friday, under $90")
    >>> ask.product, ask.conditions, ask.need_by, ask.budget
    ('Hush H5', ['refurb'], 'Friday', '$90')
    """
    whole, passed_over = _in_scope(" ".join(plain(words).split()))
    text = whole
    values: dict[str, str] = {}
    for key in ("min_warranty", "min_returns", "min_rating", "budget", "need_by", "quantity"):
        if found := pattern("words", key).search(text):
            values[key] = next(filter(None, found.groups())).rstrip(".,")
            text = f"{text[: found.start()]}{_CUT}{text[found.end() :]}"
    quoted = re.search(r"[$€£¥]\d[\d.,]*(?<![.,])", text)
    text, said = _without(text, data.load("asks")["beside"], _CUT)
    is_sentence = bool(said or values or pattern("words", "sentence").search(whole))
    clauses = re.split(r"[\n?!;，。]|[,.](?= |$)", text) if is_sentence or not text.isascii() else [text]
    names = [
        _name(one, is_sentence, opens=not at or _opens_a_sentence(one, whole))
        for at, one in enumerate(clauses)
    ]
    product = " ".join(filter(None, names))
    if not any(map(str.isalnum, product)):
        raise BadInput("product_needed", text=words)
    return Ask(
        product,
        said,
        values.get("budget"),
        values.get("need_by"),
        int(values.get("quantity", 0)) or None,
        values.get("min_warranty"),
        values.get("min_returns"),
        Decimal(values["min_rating"]) if "min_rating" in values else None,
        quoted[0] if quoted else None,
        passed_over,
    )


def _in_scope(text: str) -> tuple[str, tuple[str, ...]]:
    """A question about a price stands, though a later sentence asks for something else."""
    if pattern("words", "titled").search(text):
        return text, ()
    kinds = data.load("asks")["out_of_scope"]
    first, *rest = re.split(r"(?<=[?.!;]) ", text)
    is_about_a_price = any(
        pattern("beside", kind).search(first) for kind in ("standard", "history", "filler")
    )
    others = tuple(
        one
        for one in rest
        if is_about_a_price and any(pattern("out_of_scope", kind).search(one) for kind in kinds)
    )
    check_scope(text := " ".join([first, *(one for one in rest if one not in others)]), kinds)
    return text, others


def without_terms(need: str) -> Ask:
    """The deadline and the conditions in a need, and the rest of its words.

    >>> ask = without_terms("refurbished light laptop by friday")
    >>> ask.product, ask.conditions, ask.need_by
    ('light laptop', ['refurb'], 'friday')
    """
    deadline = pattern("words", "need_by").search(need)
    need, said = _without(
        need.replace(deadline[0], " ") if deadline else need, ("either", "refurb", "used"), " "
    )
    return Ask(need.strip(), said, need_by=deadline and next(filter(None, deadline.groups())))


def _without(text: str, kinds: Iterable[str], gap: str) -> tuple[str, frozenset[str]]:
    """The text without its words of these kinds, and the kinds that it had."""
    said = set()
    for kind in kinds:
        text, count = pattern("beside", kind).subn(gap, text)
        said |= {kind} if count else set()
    return text, frozenset(said)


def _opens_a_sentence(clause: str, whole: str) -> bool:
    return any(f"{mark}{clause}" in whole for mark in ".?!") and clause.startswith(" ")


def _name(clause: str, is_sentence: bool, opens: bool) -> str:
    """A clause without the talk at its ends. What stands between two words of a name stays."""
    opening, closing = pattern("words", "opening", r"^(?:\ |{})+"), pattern("words", "closing", r"(?:\ |{})$")
    clause = opening.sub("", clause)
    while found := closing.search(clause):
        clause = clause[: found.start()]
    words = clause.strip(" ,:").split()
    if not is_sentence:
        return " ".join(words)

    def is_talk(word: str) -> bool:
        return pattern("words", "talk").fullmatch(word.replace("’", "'").strip(",:")) is not None

    # The capital that opens a question or a wish is no sign of a name.
    if opens and (pattern("words", "sentence").match(" ".join(words)) or all(map(is_talk, words))) and words:
        words[0] = words[0].lower() if is_talk(words[0]) else words[0]
    kept = [
        at
        for at, word in enumerate(words)
        if not (is_talk(word) and (word.islower() or re.fullmatch(r"I(?:['’]\w)?|OK", word)))
        or _is_of_a_name(words, at)
    ]
    return " ".join(words[kept[0] : kept[-1] + 1]) if kept else ""


def _is_of_a_name(words: list[str], at: int) -> bool:
    """The few names that start or end in a word of talk, typed without their capitals."""
    pairs = (" ".join(words[max(0, start) : start + 2]).lower() for start in (at - 1, at))
    return any(pattern("words", "names").fullmatch(one) for one in pairs)
