"""Lists, pairs and figures as they are typed, after a flag or in a field."""

import re
from collections.abc import Iterable

from weighup.errors import BadInput
from weighup.values.numbers import ungroup

_DIRECTIONS = {
    "higher": ("higher", "high", "more", "max", "larger", "bigger", "longer"),
    "lower": ("lower", "low", "less", "min", "smaller", "shorter", "fewer"),
}
# A value runs to the first separator that is not within a number. A name may hold anything.
_PAIR = re.compile(r"\s*([^=\s][^=]*)=\s*((?:[^=,;]|(?<=\d),(?=\d+(?![a-z]*=)))+)(?:[,;]|$)", re.IGNORECASE)


def names(values: Iterable[str]) -> list[str]:
    return [name.strip() for value in values for name in value.split(",") if name.strip()]


def pairs(flag: str, values: Iterable[str], example: str) -> dict[str, str]:
    """NAME=VALUE, repeated or listed.

    >>> pairs("--rate", ["EUR=1,10,GBP=1.3", "Вес, кг=weight"], "")
    {'EUR': '1,10', 'GBP': '1.3', 'Вес, кг': 'weight'}
    """
    found = {}
    for value in values:
        rest = value.strip(" ,;") if "=" in value else value.replace(":", "=")
        while True:
            if not (pair := _PAIR.match(rest)):
                raise BadInput("bad_option", flag=flag, text=value, example=example)
            found[pair[1].strip()], rest = pair[2].strip(), rest[pair.end() :]
            if not rest:
                break
    return found


def row(flag: str, text: str, example: str) -> dict[str, str]:
    """A value may hold commas, so only one before the next NAME= ends it."""
    cells = [one.partition("=") for one in re.split(r"[,;，]\s*(?=[^\W\d][\w ]*=)", text)]
    if not all(name.strip() and sign for name, sign, _ in cells):
        raise BadInput("bad_option", flag=flag, text=text, example=example)
    return {name.strip(): value.strip() for name, _, value in cells}


def rates(values: Iterable[str]) -> dict[str, str]:
    parted = (re.sub(r"(?<=\d) +(?=[A-Za-z]{3}=)", ";", one) for one in values)  # "EUR=1.1 GBP=1.3"
    return {code: number("--rate", code, text) for code, text in pairs("--rate", parted, "EUR=1.10").items()}


def number(flag: str, name: str, text: str) -> str:
    """A weight or a rate. Neither is grouped in thousands, so a lone separator is the decimal mark."""
    found = re.fullmatch(r"([-+]?)(\d*(?:[.,]\d+)*)(%?)", text.replace(" ", ""))
    digits = found and found[2] and ungroup(found[2], "," if "," in found[2] else ".")
    if not (found and digits):
        raise BadInput("bad_option.number", flag=flag, name=name, text=text)
    return found[1] + digits + ("e-2" if found[3] else "")


def weights(values: Iterable[str]) -> dict[str, float]:
    typed = pairs("--weights", values, "price=2,weight=1")
    return {name: float(number("--weights", name, text)) for name, text in typed.items()}


def orders(values: Iterable[str]) -> dict[str, dict[str, list[str]]]:
    return dict(map(_order, values))


def _order(text: str) -> tuple[str, dict[str, list[str]]]:
    name, _, listed = text.partition("=")
    signs = [sign for sign in "><" if sign in listed] or [","]
    words = [word.strip() for word in listed.split(signs[0]) if word.strip()]
    if len(signs) > 1 or len(words) < 2:
        raise BadInput("bad_option", flag="--order", text=text, example="'cpu=i7>i5>i3'")
    return name.strip(), {"order": words[::-1] if signs == ["<"] else words}


def bounds(given: tuple[str, ...]) -> dict[str, list[str]]:
    return {name: _ends(name, text) for name, text in pairs("--bounds", given, "price=400..1200").items()}


def _ends(name: str, text: str) -> list[str]:
    ends = [end.strip() for end in re.split(r"\.{2,3}|:|(?<=\w)-(?=\W?\d)", text)]
    if len(ends) != 2 or not all(ends):
        raise BadInput("bad_option", flag="--bounds", text=f"{name}={text}", example="price=400..1200")
    return ends


def directions(values: Iterable[str]) -> dict[str, str]:
    typed = pairs("--direction", values, "screen_size=lower")
    return {name: _direction(name, way) for name, way in typed.items()}


def _direction(name: str, typed: str) -> str:
    for way, words in _DIRECTIONS.items():
        if typed.lower() in words:
            return way
    raise BadInput(
        "bad_option", flag="--direction", text=f"{name}={typed}", example=f"{name}=higher or {name}=lower"
    )
