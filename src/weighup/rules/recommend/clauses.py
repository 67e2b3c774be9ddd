"""A request's text in one spelling, and its clauses about fit, stock and the form of the answer."""

import re
from collections.abc import Callable
from itertools import count
from typing import Literal

from weighup import data
from weighup.values.text import fold

# "A peanut allergy" rules peanuts out. "Allergy tablets" are a thing.
_ALLERGY = re.compile(
    r"""(?:\b(?:for\ )?(?:some(?:one|body)\ |people\ )?(?:(?:i|he|she|who)\ )?
    (?:have|has|got|with|am|is|i'?m|s?he'?s)\ |\bfor\ |(?<=[,;]\ ))
    (?:(?:an?|my|severe|bad|mild)\ )*(?P<others>(?:[a-z]+(?:,|\ and|\ or)\ ){0,3})
    (?:tree\ )?(?P<last>[a-z]+)[ -](?:allerg(?:y|ies|ic)|intoleran(?:t|ce)|sensitivity)
    (?=$|[,;.!?]|\ (?:and|so|but|under)\b)""",
    re.VERBOSE,
)
_LEADING_ON = r"(?:my|our|the|a|an|this|these|model)\b"
_FITS = re.compile(
    rf"""(?:(?<![\w-])(?:(?:that|which|to|will|would|must|should|can|it)\ fit|fits
    |fit(?=\ {_LEADING_ON}|\ \S*\d\S*[a-z]))
    (?:\ (?:in|into|on|onto|with))?
    |\b(?:compatible\ (?:with|to)|works?\ (?:with|on|in(?=\ (?:my|our)\ ))
    |go(?:es)?\ (?:well\ )?with|for\ use\ with|pairs\ with))
    \ (?!(?:me|him|well|true|snug|tight|loose|nicely|perfect|like|size|(?:my|the)\ budget)\w*\b)
    (?P<host>[^,;!?()]+?)
    (?=[,;!?()]|\.(?:\ |$)|\ (?:and|but|that|which|in|under|please|not|with|for)\ |\ ?$)
    |(?:^|(?<=[,;])|(?<=\ba\ )|(?<=\ban\ ))(?P<named>(?:(?!\ban?\ )[^,;]){{2,60}}?)
    [ -]compatible\ (?!with|to)""",
    re.VERBOSE,
)
_IN_STOCK = re.compile(
    r"\b(?:in[ -]stock|available (?:right )?(?:now|today)|ready to ship|ships? (?:today|now))\b"
)
_TABLE = re.compile(r"\b(?:compare|comparison(?: of)?|side by side|difference between|which is better)\b")
_VERSUS = re.compile(r" (?:vs\.?|versus|against|compared (?:to|with)) ")
_SIDES = re.compile(r" (?:and|with|to|or) |, ")
_BUNDLE = re.compile(r"\b(?:bundle(?: of| with)?|everything (?:i|we) need|complete (?:set ?up|outfit))\b")


def normalised(text: str) -> str:
    text = _in_figures(" ".join(fold(text).split()))
    text = _ALLERGY.sub(lambda one: f"; not {re.sub(',| and', ' or', one['others'])}{one['last']} ;", text)
    for pattern, spelling in data.load("recommend")["spellings"].items():
        text = re.sub(pattern, spelling, text)
    return text


def _in_figures(text: str) -> str:
    """ "A hundred and fifty" is 150. A "one" or a "two" by itself stays a word."""
    units, tens = (data.items(data.load("recommend")["numbers"][key]) for key in ("units", "tens"))
    values = dict(zip(units, count(1))) | dict(zip(tens, count(20, 10)))
    small = rf"(?:{'|'.join(tens)})(?:[ -](?:{'|'.join(units[:9])}))?"
    few = "|".join((small, *units))
    hundreds = rf"(?:(?:an?|{few}) )?hundred(?: (?:and )?(?:{few}))?"
    digits = r"(?<![.,])\d{1,3}(?:\.\d)?"
    thousands = rf"(?:(?:an?|{digits}|{hundreds}|{few}) )?thousand(?: (?:and )?(?:{hundreds}|{few}))?"

    def figure(found: re.Match[str]) -> str:
        total, part = 0.0, 0.0  # the thousands, and what is below them
        for one in re.split("[ -]", found[0]):
            if one == "thousand":
                total, part = 1000 * (part or 1), 0
            elif one == "hundred":
                part = 100 * (part or 1)
            else:
                part += float(one) if one[0].isdecimal() else values.get(one, 0)
        return str(round(total + part))

    sum_of_money = "(?:ten|twelve|fifteen)(?= (?:dollar|buck|euro|quid))"
    return re.sub(rf"\b(?:{thousands}|{hundreds}|{small}|{sum_of_money})\b", figure, text)


def without_denials(text: str) -> tuple[str, list[str]]:
    """A fit or stock after a "not". Neither can be asked for, and neither may be taken for its opposite."""
    spans = sorted(
        (one.start() - 4, one.end())
        for pattern in (_FITS, _IN_STOCK)
        for one in pattern.finditer(text)
        if text[: one.start()].endswith("not ")
    )
    said = [text[start:end] for start, end in spans]
    for one in said:
        text = text.replace(one, " ; ")
    return text, said


def without_fit(text: str, is_feature: Callable[[str], bool]) -> tuple[str, list[str]]:
    """And each thing that the product must fit. "Fits a laptop" may only ask for a laptop sleeve."""
    models = []

    def taken(found: re.Match[str]) -> str:
        model = (found["host"] or found["named"]).strip()
        if model.startswith(("a ", "an ")) and is_feature(model.partition(" ")[2]):
            return f" with {model} "
        models.append(model)
        return " ; "

    return _FITS.sub(taken, text), models


def asks_for_a_spare(text: str) -> bool:
    return re.search(r"\b(?:replacement|spare)\b", text) is not None


def with_owned_as_fit(text: str, is_thing: Callable[[str], bool]) -> str:
    """A spare "for my stove" must fit it, but one "for my dad" need not."""
    return re.sub(
        r"\bfor (?=(?:my|our) (?:[\w-]+ ){0,2}?([a-z]{3,})(?:$|[,;.!?]| (?:and|under|please)\b))",
        lambda found: "that fits " if is_thing(found[1]) else found[0],
        text,
    )


def without_stock(text: str) -> tuple[str, bool]:
    return _IN_STOCK.sub(" ; ", text), bool(_IN_STOCK.search(text))


def without_answer(text: str) -> tuple[str, Literal["table", "bundle"] | None]:
    if _TABLE.search(text) or _VERSUS.search(text):
        return _TABLE.sub(" ", text), "table"
    return _BUNDLE.sub(" ; ", text), "bundle" if _BUNDLE.search(text) else None


def is_for_all(text: str) -> bool:
    """Whether a budget is for all that are wanted, rather than for each."""
    after = r"(?:\d\W?|dollars|euros|pounds|bucks),? "
    after += r"(?:(?:in )?total|in all|for (?:all|both)|(?:al)?together|combined)"
    before = r"\b(?:total|altogether|combined)(?: (?:budget|price|cost|of|is|under|below|max))* \W?\d"
    is_total = re.search(rf"{after}\b(?! (?:weight|weather|[a-z]+s)\b)|{before}", text)
    return bool(is_total) and not re.search(r"\b(?:each|apiece)\b", text)


def is_versus(text: str) -> bool:
    return _VERSUS.search(text) is not None


def sides_of(text: str) -> list[str]:
    """Of a comparison. They may prove to be one request: "shoes with laces"."""
    sides = _VERSUS.split(text) if is_versus(text) else _SIDES.split(text)
    return [side for side in sides if side.strip(" ;,.?:")]
