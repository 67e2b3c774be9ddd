"""Conditions as people type them: `weight < 3 lb and brand = Dell`."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from weighup.errors import BadInput
from weighup.values.text import fold

_SYMBOLS = (
    dict.fromkeys(("==", "is"), "=")
    | dict.fromkeys(("≠", "<>", "is not"), "!=")
    | dict.fromkeys(("≤", "=<", "at most"), "<=")
    | dict.fromkeys(("≥", "=>", "at least"), ">=")
    | dict.fromkeys(("under", "below"), "<")
    | dict.fromkeys(("over", "above"), ">")
    | {"contains": "~"}
)
_OPERATOR = (
    r"<=|>=|=<|=>|==|!=|<>|!~|[<>=~≤≥≠]"
    r"|(?<= )(?:contains|is not|is|at most|at least|under|below|over|above)(?= )"
)
_RANGE = re.compile(r"\d ?[a-zA-Z]{0,4} ?(?:-|\.\.|–| to ) ?\D?\d+(?![\d/])| and ")
_BETWEEN = re.compile(r"([^<>=]+)<(=?)([^<>=]+)<(=?)([^<>=]+)")
_CONDITION = re.compile(rf"(.+?)({_OPERATOR})(.+)", re.DOTALL)
_QUOTED = re.compile(r'(\w[\w ]*)(!?[=~]) *"([^"]*[^"\s][^"]*)"')
_LONGEST = 2000


@dataclass(frozen=True, slots=True)
class Condition:
    name: str
    operator: str
    value: str

    def __str__(self) -> str:
        return f"{self.name} {self.operator} {self.value}"


def parse_where(text: str, is_name: Callable[[str], bool] = lambda _: False) -> list[tuple[Condition, ...]]:
    """Clauses that must all hold, each a choice of conditions. A name alone means yes.

    >>> [list(map(str, clause)) for clause in parse_where("brand = Dell or brand = HP; price < 1,000")]
    [['brand = Dell', 'brand = HP'], ['price < 1,000']]
    """
    if len(text) > _LONGEST:
        raise BadInput("bad_condition", text=text[:40] + "…")
    if quoted := _QUOTED.fullmatch(text.strip()):  # its value may hold anything
        return [(Condition(quoted[1].strip(), quoted[2], quoted[3]),)]
    clauses = []
    for part in _split(text, r";|,(?!\d)", is_name):
        either, both = _split(part, r"\sor\s|\|\|", is_name), _split(part, r"\sand\s|&&", is_name)
        if either[1:] and both[1:]:
            raise BadInput("bad_condition.mixed", text=part.strip())
        if either[1:]:
            clauses.append(tuple(map(_condition, either)))
            continue
        for one in both:
            span = _BETWEEN.fullmatch(one)
            ends = [f"{span[3]}>{span[2]}{span[1]}", f"{span[3]}<{span[4]}{span[5]}"] if span else [one]
            clauses += [(_condition(end),) for end in ends]
    return clauses


def _split(text: str, separator: str, is_name: Callable[[str], bool]) -> list[str]:
    """Only where another condition follows, so that "Bang and Olufsen" stays one value."""
    first, *rest = re.split(f"({separator})", text, flags=re.IGNORECASE)
    parts = [first]
    for joint, piece in zip(rest[::2], rest[1::2], strict=True):
        if all(re.search(_OPERATOR, side) or is_name(side.strip()) for side in (parts[-1], piece)):
            parts.append(piece)
        else:
            parts[-1] += joint + piece
    return parts


def _condition(text: str) -> Condition:
    if re.fullmatch(r"[\w-]+(?: [\w-]+)?", text.strip()):
        return Condition(text.strip(), "=", "yes")
    found = _CONDITION.fullmatch(text.strip())
    if not found or not found[1].strip(" <>=!") or not found[3].strip() or re.search("[<>]", found[3]):
        raise BadInput("bad_condition", text=text.strip())
    value = found[3].strip()
    if len(value) > 1 and value[0] == value[-1] and value[0] in "'\"":
        value = value[1:-1]
    return Condition(found[1].strip(), _SYMBOLS.get(found[2], found[2]), value)


def listed_values(condition: Condition) -> list[str]:
    """For a condition on a figure: its one value, or the several that `=` and `!=` may list."""
    listed = re.split(r"(?<!\d),|,(?!\d)|\sor\s", condition.value)
    if (listed[1:] and condition.operator not in ("=", "!=")) or _RANGE.search(condition.value):
        raise BadInput("bad_condition.range", text=str(condition), name=condition.name)
    return listed


def text_matches(condition: Condition, texts: Sequence[str], is_name: bool = False) -> list[bool]:
    """`=` finds the value, or one of a list, as whole words: "Dell" is in "Dell Inc.", not in "Dellmont"."""
    cells, value = [fold(text) for text in texts], fold(condition.value)
    wanted = {value} if value in cells else {word.strip() for word in re.split(r"[,|]| or ", value)} - {""}
    if "~" in condition.operator:
        return [any(word in cell for word in wanted) for cell in cells]
    if is_name and not wanted.isdisjoint(cells):
        return [cell in wanted for cell in cells]  # "XPS 13" is not the "XPS 13 Plus"
    words = re.compile(rf"(?<![\w+])(?:{'|'.join(map(re.escape, wanted)) or '(?!)'})(?![\w+])")
    return [words.search(cell) is not None for cell in cells]
