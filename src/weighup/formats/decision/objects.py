"""Prototypes and criteria in JSON."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Any, get_args

from weighup.errors import BadInput
from weighup.formats.decision.labels import REMARKS, weight_of
from weighup.formats.decision.tables import brief_of_table
from weighup.formats.records import flatten, scalar
from weighup.messages import message
from weighup.products.decision.briefs import Brief, Entry, merged
from weighup.products.decision.criteria import Criterion, is_standard, standard_criteria
from weighup.products.decision.figures import parse_weight
from weighup.products.decision.prototypes import Origin
from weighup.products.decision.vocabulary import meaning
from weighup.values.text import fold, printable

_ASKS = ("request", "prompt", "запрос")
# What weighup's own reply has beside a prototype's scores.
_COMPUTED = ("score", "reason", "unscored")


def brief_of_json(values: list[Any], file: str) -> Brief:
    top = values[0] if len(values) == 1 else values
    if not isinstance(top, dict):
        return _prototypes(top, file)
    group = "ranking" if top.get("ranking") else _group(top)
    if group is None and isinstance(_field(top, "name"), str):
        return _prototypes([top], file)
    top = _with_named_weights(top, file)
    parts = {key: _member(key, value, file) for key, value in top.items() if key != group}
    rest = {key: top[key] for key, part in parts.items() if part is None}
    wrapped = next(iter(rest.values())) if len(rest) == 1 else None
    if group is not None:
        unread = [
            key for key, value in rest.items() if isinstance(value, dict) and any(map(is_standard, value))
        ]
        notes = (message("unread", texts=unread),) * bool(unread)
        prototypes = merged([_prototypes(top[group], file), Brief(notes=notes)])
    elif isinstance(wrapped, list) or (isinstance(wrapped, dict) and _group(wrapped)):
        prototypes = brief_of_json([wrapped], file)
    else:
        prototypes = _prototypes(rest, file)
    return merged([prototypes, *filter(None, parts.values())])


def _with_named_weights(top: dict[str, Any], file: str) -> dict[str, Any]:
    """Bare numbers are the weights of the criteria in their order."""
    key = next((key for key in top if meaning(key) == "weight"), "")
    weights = top.get(key)
    if not (
        isinstance(weights, list)
        and weights
        and all(parse_weight(_text(one, file)) is not None for one in weights)
    ):
        return top
    names = [one.name for one in [*_criteria(_field(top, "criterion"), file)] or standard_criteria("en")]
    if len(names) != len(weights):
        raise BadInput("weights_count", given=len(weights), count=len(names), names=names)
    return top | {key: dict(zip(names, weights, strict=True))}


def _group(top: Mapping[str, Any]) -> str | None:
    return next((key for key in top if meaning(key, "outline") == "groups"), None)


def _member(key: str, value: Any, file: str) -> Brief | None:
    """What a key beside the prototypes says, if it is one that is known."""
    if meaning(key) in ("criterion", "weight"):
        return Brief(criteria=tuple(_criteria(value, file)))
    if meaning(key) == "score" and isinstance(value, dict):
        return _prototypes({name: {key: scores} for name, scores in value.items()}, file)
    if meaning(key) == "score" and isinstance(value, list):
        return _prototypes(value, file)
    if fold(key) in _ASKS:
        return Brief(request=_text(value, file))
    if (fact := meaning(key, "facts")) == "project" and isinstance(value, dict):
        names = {"project": "name", "manager": "manager", "context": "context"}
        return Brief(facts={fact: _text(value.get(name), file) for fact, name in names.items()})
    return Brief(facts={fact: _text(value, file)}) if fact else None


def _text(value: Any, file: str) -> str:
    if not isinstance(value, dict | list):
        return scalar(value)
    leaves = flatten({"": value}, file).items()
    return "; ".join(f"{name.strip()}: {text}" if name.strip() else text for name, text in leaves if text)


def _field(record: Mapping[str, Any], field: str) -> Any:
    return next((value for key, value in record.items() if meaning(key) == field), None)


def _listed(value: Any, bare: str, file: str) -> list[Any]:
    """A list, or an object by name. `bare` is the field that a plain value under a name stands for."""
    if isinstance(value, dict):
        return [
            {"name": name, **(one if isinstance(one, dict) else {bare: one})} for name, one in value.items()
        ]
    if not isinstance(value, list | None):
        raise BadInput("not_prototypes", file=file)
    return [one for one in value or () if one]


def _prototypes(value: Any, file: str) -> Brief:
    """What is flat is read as a table is. Scores that are objects are added to that."""
    if not (items := _listed(value, "description", file)):
        return Brief()
    if all(isinstance(row, list) for row in items):
        return brief_of_table(
            [[_text(cell, file) for cell in row] for row in items], [None] * len(items), file
        )
    items = [_of_line(item) if type(item) is str else item for item in items]
    if not all(isinstance(item, dict) for item in items):
        raise BadInput("not_prototypes", file=file)
    nested = [dict(_nested(item, file)) for item in items]
    flat = [
        {
            scalar(key): _text(one, file)
            for key, one in item.items()
            if key not in (*found, *(_COMPUTED if found else ["unscored"]))
        }
        for item, found in zip(items, nested, strict=True)
    ]
    headers = list(dict.fromkeys(key for record in flat for key in record)) or ["name"]
    rows = [headers, *([record.get(key, "") for key in headers] for record in flat)]
    brief = brief_of_table(rows, [None] * len(rows), file)
    if not any(nested):
        return brief
    if len(brief.prototypes) != len(nested):
        raise BadInput("bad_name.missing", file=file)
    prototypes = (
        replace(one, entries=(*one.entries, *(entry for entries in found.values() for entry in entries)))
        for one, found in zip(brief.prototypes, nested, strict=True)
    )
    return replace(brief, prototypes=tuple(prototypes))


def _of_line(text: str) -> dict[str, str]:
    name, description = [*re.split(r":\s|\s[-–—]\s", text, maxsplit=1), ""][:2]
    return {"name": name, "description": description}


def _nested(item: Mapping[str, Any], file: str) -> Iterator[tuple[str, list[Entry]]]:
    """By key: a prototype's "scores" and "rationales", and each criterion that is an object of its own."""
    for key, value in item.items():
        if meaning(key) == "score" and isinstance(value, dict | list):
            yield key, [_entry(one, file) for one in _listed(value, "score", file)]
        elif isinstance(value, dict) and meaning(key) == "rationale":
            yield key, [Entry(scalar(name), "", _text(one, file)) for name, one in value.items()]
        elif isinstance(value, dict) and "score" in map(meaning, value):
            yield key, [_entry({"name": key, **value}, file)]


def _entry(given: Any, file: str) -> Entry:
    if not isinstance(given, dict) or not (
        label := _text(_field(given, "criterion") or _field(given, "name"), file)
    ):
        raise BadInput("not_prototypes", file=file)
    score, rationale, evidence, notes = (_text(_field(given, field), file) for field in ("score", *REMARKS))
    origin: Origin = next((one for one in get_args(Origin) if one == given.get("origin")), "person")
    return Entry(printable(label), score, rationale, evidence, notes, origin, is_score=True)


def _criteria(value: Any, file: str) -> Iterator[Criterion]:
    for item in _listed(value, "weight", file):
        item = item if isinstance(item, dict) else {"name": item}
        name = printable(_text(_field(item, "name") or _field(item, "criterion"), file))
        direction = printable(_text(_field(item, "direction") or _field(item, "description"), file))
        yield Criterion(name, weight_of(_text(_field(item, "weight"), file), name), direction)
