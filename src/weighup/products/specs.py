"""Which attribute a named spec is, and `parse_spec`, which reads one on its own."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import lru_cache

from weighup.products.attributes import Attribute, Vocabulary, built_in
from weighup.products.cells import LONGEST_SPEC, read_cell
from weighup.products.headers import Header, Match, read_header
from weighup.products.measures import is_bare
from weighup.values.numbers import without_exponents
from weighup.values.quantities import scan
from weighup.values.text import fold, snake_case
from weighup.values.units import base_unit


@dataclass(frozen=True, slots=True)
class Spec:
    """A value in its attribute's base unit. Dimensions are a tuple, in the order written."""

    value: float | tuple[float, ...]
    unit: str | None
    raw: str


def parse_spec(name: str, text: str) -> Spec | None:
    """The value of the spec called `name`, or None if `text` does not clearly give one.

    >>> parse_spec("Item Weight", "2 lb 11 oz")
    Spec(value=1219.0285, unit='g', raw='2 lb 11 oz')
    >>> parse_spec("Weight", "5 gb") is None
    True
    """
    header, options = _understand(name)
    for attribute in options or infer(header, text):
        reading = read_cell(attribute, header, text)
        if reading and reading.doubtful and header.meaning and header.meaning.decimal_comma:
            reading = read_cell(attribute, header, text, mark=",")
        # With no column to go by, the only unit assumed is that 4.5 is a rating out of five.
        if reading and (
            reading.written or not attribute.unit or (attribute.name == "rating" and reading.value <= 5)
        ):
            return Spec(
                reading.sides or reading.value, attribute.unit.symbol if attribute.unit else None, text
            )
    return None


@lru_cache(maxsize=4096)
def _understand(name: str) -> tuple[Header, tuple[Attribute, ...]]:
    vocabulary = built_in()
    header = read_header(name, vocabulary)
    options = options_for(header, vocabulary)
    held = [vocabulary.attributes[name] for one in options if one.kind == "text" for name in one.holds]
    if header.meaning and header.meaning.beside:
        options.append(vocabulary.attributes["dimensions"])
    return header, tuple(attribute for attribute in options + held if attribute.kind not in ("text", "price"))


def options_for(header: Header, vocabulary: Vocabulary) -> list[Attribute]:
    """The attributes that a column with this name may hold, the likeliest first."""
    known = vocabulary.attributes
    named = [known[name] for name in header.meaning.options] if header.meaning else []
    names = (name for one in named for name in (one.finer, one.name, *one.also) if name)
    options = [known[name] for name in dict.fromkeys(names)]
    if header.match is not Match.PARTIAL:
        return options
    # "Weight capacity" is measured like a weight, but more of it need not be worse.
    borrowed = [one for one in options if one.kind in ("measure", "box", "resolution", "price")]
    return [replace(own_attribute(header), kind=one.kind, unit=one.unit, adds=one.adds) for one in borrowed]


def own_attribute(header: Header) -> Attribute:
    name = header.stem or header.text[:200].strip(" :")
    return Attribute(snake_case(name) or "column", name, priority="low")


def infer(header: Header, text: str) -> Iterator[Attribute]:
    """What a cell may be, going by itself alone. It must be that value and no more."""
    if len(text) > LONGEST_SPEC or not (folded := fold(text)):
        return
    unknown = own_attribute(header)
    folded = without_exponents(folded)
    found = scan(folded, None, default=header.unit_for(None) if is_bare(folded) else None)
    if not found:
        yield replace(unknown, kind="flag")
    elif found[0].unit is None:
        if len(found) == 1 and not found[0].sides and not re.match(r"0\d", folded):
            yield replace(unknown, kind="number")
    elif _is_one_quantity(text, folded[: found[0].start], folded[found[0].end :]):
        unit = base_unit(found[0].unit.dimension)
        # Hertz and milliseconds would vanish as fractions of GHz and hours.
        unit = found[0].unit if found[0].unit.size < 1e-5 * unit.size else unit
        yield replace(unknown, kind="box" if found[0].sides else "measure", unit=unit)


def _is_one_quantity(text: str, before: str, after: str) -> bool:
    # With no attribute to say so, "3 In" is as likely a count of inputs, and "4G" a network.
    if re.fullmatch(r"\d ?(?:In|G)", text.strip()):
        return False
    rest = before + re.sub(r"\(.*", "", after).rstrip(". ")
    return is_bare(rest) and not any(map(str.isdigit, rest))
