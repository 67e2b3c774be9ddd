"""From a shopper's words to needs: each a sort of thing, and what must hold of it."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

from weighup.products.documents import last_noun
from weighup.products.query import Every
from weighup.products.relations import is_code
from weighup.rules.recommend.constraints import Constraint
from weighup.rules.recommend.counts import Count, count_in
from weighup.rules.recommend.figures import Leaning
from weighup.rules.recommend.glossary import Shelf
from weighup.rules.recommend.grounding import ground
from weighup.rules.recommend.phrases import Phrase, Token
from weighup.rules.recommend.reading import read_phrases, respelt
from weighup.rules.recommend.things import Thing, any_thing, are_types, line_named, thing_named
from weighup.rules.recommend.values import classifies, is_value
from weighup.rules.recommend.words import keyed, listed

# Whether some words name a model that the thing must fit, where they stand before it or after a "for".
IsModel = Callable[[str, Thing | None, bool], bool]

_ADJECTIVE = re.compile(r"\w{3}(?:[ai]ble|proof|less|ed|ful|ous|ive|ly|ish|est|resistant|friendly)$")
_FOR_IT = re.compile(r"\b(?:something|anything|stuff|gear|accessor\w+|parts?|gifts?|what|bundle) ")
_MOST_NEEDS = 5


@dataclass(frozen=True, slots=True)
class Need:
    thing: Thing | None = None
    constraints: Sequence[Constraint] = ()
    leaning: Leaning | None = None
    unknown: Sequence[str] = ()  # words that nothing answers to
    unsold: str | None = None  # the thing asked for, if the shop has no such thing
    models: Sequence[str] = ()  # what it must fit
    corrections: Sequence[tuple[str, str]] = ()
    count: Count | None = None  # how many are wanted, which filters nothing

    @property
    def hard(self) -> list[Constraint]:
        return [
            *([self.thing.constraint] if self.thing else ()),
            *(one for one in self.constraints if one.is_hard),
        ]

    @property
    def said(self) -> str:
        hard = [one for one in self.hard if one.kind != "budget"]
        return self.unsold or " ".join(one.said for one in (*hard[1:], *hard[:1]))

    @property
    def soft(self) -> list[Constraint]:
        return [one for one in self.constraints if not one.is_hard]


@dataclass(slots=True)
class _Head:
    phrase: Phrase
    thing: Thing | None
    tokens: list[Token]


def needs_of(
    text: str, shelf: Shelf, is_model: IsModel, thing: Thing | None = None, is_bundle: bool = False
) -> list[Need]:
    """One for each thing that is asked for. `thing` is the sort, where the caller has named it."""
    phrases, rest = read_phrases(text, shelf)
    for before, phrase in pairwise(phrases):
        if phrase.role == "and" and before.role in ("having", "purpose", "owning"):
            phrase.role, phrase.is_soft = before.role, before.is_soft
        elif phrase.role == "and" and _shares_noun(before, phrase, shelf):
            before.tokens += map(replace, phrase.tokens[1:])
    if thing:
        for phrase in phrases:  # the words may name it again
            phrase.tokens = [one for one in phrase.tokens if one.text != thing.constraint.said]
    elif phrases and phrases[0].role == "purpose" and not (phrases[0].is_owned or _FOR_IT.search(text)):
        phrases[0].role = "plain"  # "$100 to spend on shoes"
    heads = [] if thing else _heads(phrases, shelf, is_bundle)
    spans = pairwise([0, *(head.phrase.place for head in heads[1:]), len(phrases)])
    parts = [phrases[start:end] for start, end in spans]
    for head, own in zip(heads[:-1], parts, strict=False):  # "red tees and blue tees, in large"
        if own[-1] is head.phrase and head.tokens[0].stems == heads[-1].tokens[0].stems:
            own += [replace(one) for one in parts[-1][1:]]
    needs = [_need(own, heads[at] if heads else None, thing, shelf, is_model) for at, own in enumerate(parts)]
    return [replace(needs[0], unknown=[*needs[0].unknown, *filter(None, [rest])]), *needs[1:]]


def _shares_noun(before: Phrase, phrase: Phrase, shelf: Shelf) -> bool:
    """ "Front and rear lights", "men's and women's tees", "road and mountain bikes"."""
    last, (first, *rest) = before.tokens[-1], phrase.tokens
    if not rest or phrase.follows_article:
        return False
    if {last.text, first.text} <= listed("sides") or {last.stems, first.stems} <= keyed("people").keys():
        return True
    return are_types(last, first, shelf)


def _heads(phrases: Sequence[Phrase], shelf: Shelf, is_bundle: bool) -> list[_Head]:
    """The thing after "I need" comes first. Another thing counts only after an "and"."""
    wanted = [one for one in phrases if one.role == "wanting"]
    main = None
    for phrase in (*wanted, *(one for one in phrases if one.role in ("plain", "and"))):
        head = _head(phrase, shelf)
        is_better = main is None or (
            head and head.thing and not is_value(head.tokens[0], shelf) and not wanted
        )
        main = head if head and is_better else main
        if main and main.thing:
            break
    if main is None:
        return []
    heads, later = [main], phrases[main.phrase.place + 1 :]
    is_list = is_bundle or any(one.role == "and" for one in later)
    for phrase in later:
        is_another = (
            phrase.role in ("and", "wanting")
            or (phrase.role == "plain" and is_list)
            or (phrase.role == "having" and is_bundle)
        )
        head = _head(phrase, shelf) if is_another and main.thing and len(heads) < _MOST_NEEDS else None
        if head and head.thing and head.thing.is_sort and all(_is_apart(head, one) for one in heads):
            heads.append(head)
    return heads


def _is_apart(head: _Head, other: _Head) -> bool:
    """ "A front light and a rear light" are two. "A jacket, and the jacket must be red" is one."""
    if head.tokens[0].stems != other.tokens[0].stems:
        return True
    own, others = (one.phrase.tokens[: one.phrase.tokens.index(one.tokens[-1])] for one in (head, other))
    return head.phrase.role != "wanting" and bool(own and others) and own != others


def _head(phrase: Phrase, shelf: Shelf) -> _Head | None:
    """The last word that does not only describe. If the shop has no such thing, an earlier word will not do:
    a bike trailer is no bike."""
    tokens, line = phrase.tokens, None
    for at in reversed(range(_end_of_name(tokens, shelf))):
        token = tokens[at]
        if token.negates or (tokens[0].negates and phrase.place) or _describes(token, phrase):
            continue
        if thing := thing_named(token, shelf):
            if (
                token.stems in keyed("leanings") and not (at or phrase.follows_article) and phrase.place
            ):  # "…, light"
                continue
            if line and line.thing and not shelf.has(Every([thing.node, line.thing.node])):
                return line
            return _with_alternatives(phrase, at, thing, shelf)
        if (
            token.stems in keyed("leanings")
            or not last_noun(token.stems)
            or shelf.attributes_called(token.text)
            or classifies(token, shelf)
        ):
            continue
        if thing := line_named(token, shelf):
            line = line or _Head(phrase, thing, [token])
        elif meant := respelt(token, shelf):
            tokens[at] = meant
            head = _head(phrase, shelf)
            phrase.corrections.append((token.text, meant.text))
            return head
        elif not (line or _ADJECTIVE.search(token.text) or shelf.scope.vocabulary.named(token.text)):
            return _Head(phrase, None, [token])
    return line


def _end_of_name(tokens: Sequence[Token], shelf: Shelf) -> int:
    """In "bike no drop bars", the bars are not the thing."""
    for at in range(1, len(tokens) - 1):
        if tokens[at].negates and tokens[at].joint != "or" and thing_named(tokens[at - 1], shelf):
            return at
    return len(tokens)


def _describes(token: Token, phrase: Phrase) -> bool:
    """A "lighter" or a "screen" is a thing, unless there is a figure for it to be the measure of."""
    has_figure = any(one.figure or is_code(one.text) for one in phrase.tokens)
    known = (keyed(table) for table in ("values", "people", "sizes", *(["measures"] if has_figure else [])))
    is_listed = token.text in listed("subjective") | listed("sizing") | listed("size_systems") | listed(
        "sides"
    )
    return bool(token.figure) or is_code(token.text) or is_listed or any(token.stems in one for one in known)


def _with_alternatives(phrase: Phrase, at: int, thing: Thing, shelf: Shelf) -> _Head:
    """ "A hoodie or a jacket"."""
    things, tokens = [thing], [phrase.tokens[at]]
    while at and phrase.tokens[at].joint == "or" and (other := thing_named(phrase.tokens[at - 1], shelf)):
        at -= 1
        things, tokens = [other, *things], [*tokens, phrase.tokens[at]]
    return _Head(phrase, any_thing(things) if things[1:] else thing, tokens)


def _need(
    phrases: Sequence[Phrase], head: _Head | None, thing: Thing | None, shelf: Shelf, is_model: IsModel
) -> Need:
    if head and not head.thing:
        before = [one for one in head.phrase.tokens if one is not head.tokens[0] and not one.negates]
        return Need(
            unknown=[head.tokens[0].text],
            unsold=head.tokens[0].text,
            thing=next(filter(None, (thing_named(one, shelf) for one in reversed(before))), None),
        )
    thing = head.thing if head else thing
    count = count_in(head.phrase, head.tokens[-1], shelf.narrowed(thing.node)) if head and thing else None
    if head and count:
        del head.phrase.tokens[0]
    models, kept = [], []
    for phrase in phrases:
        if phrase.role in ("purpose", "owning") and is_model(phrase.text, thing, False):
            models.append(f"my {phrase.text}" if phrase.is_owned else phrase.text)
            continue
        at = next((at for at, one in enumerate(phrase.tokens) if head and one is head.tokens[-1]), 0)
        # "J200 ink", and "GlucoSure One test strips"
        runs = (phrase.tokens[start:end] for end in range(min(at, 4), 0, -1) for start in range(end))
        for run in (run for run in runs if not any(one.negates or one.figure for one in run)):
            if is_model(said := " ".join(one.text for one in run), thing, True):
                models.append(said)
                phrase.tokens = [one for one in phrase.tokens if one not in run]
                break
        codes = [
            one
            for one in phrase.tokens
            if is_code(one.text) and not one.figure and len(one.text) > 4 and is_model(one.text, None, False)
        ]
        models += [one.text for one in codes]
        phrase.tokens = [one for one in phrase.tokens if one not in codes]
        kept.append(phrase)
    found = ground(kept, head.tokens if head else (), shelf.narrowed(thing.node) if thing else shelf)
    constraints = found.constraints
    if constraints and not (thing or models or any(one.is_hard for one in constraints)):
        constraints[0] = replace(constraints[0], is_hard=True)  # "something for yoga"
    corrections = [*(one for phrase in phrases for one in phrase.corrections), *found.corrections]
    return Need(thing, constraints, found.leaning, found.unknown, None, models, corrections, count)
