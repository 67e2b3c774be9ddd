"""Conditions as filters on the index. A variant whose value is unknown neither passes nor fails."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from typing import get_args

import numpy as np

from weighup.errors import BadInput
from weighup.messages import Message, message
from weighup.products import terms
from weighup.products.attributes import Attribute
from weighup.products.catalog import IN_STOCK, SpecColumn, Status, StockState
from weighup.products.columns import Column
from weighup.products.conditions import Condition, listed_values, parse_where, text_matches
from weighup.products.documents import exact_keys, figure_key, label, label_value, rung
from weighup.products.measures import Reading
from weighup.products.query import Among, Between, Either, Every, Holding, Node, Words
from weighup.products.subjects import Scope, Subject, subject_named
from weighup.products.where import read_value
from weighup.values.money import SHARED_SIGNS, settle_sign
from weighup.values.prices import read_prices
from weighup.values.text import fold, name_key
from weighup.values.units import UNITS

# For some currencies and a target: what a unit of each is worth in it, where that is known.
FindRates = Callable[[Sequence[str], str], Mapping[str, Decimal]]

_WHOLE = ("feed", "size", "grosse", "taille", "размер", "尺寸")  # "Large" is not within "X-Large"
_STATES = get_args(StockState)


@dataclass(frozen=True, slots=True)
class Filter:
    passes: Node
    known: Node | None  # the variants that have a value to test
    understood: str
    notes: Sequence[Message] = ()
    attributes: Sequence[str] = ()


def filters(where: Sequence[str], scope: Scope, currency: str | None, find_rates: FindRates) -> list[Filter]:
    def is_name(text: str) -> bool:
        try:
            return bool(subject_named(text, scope, "--where"))
        except BadInput:
            return False

    found = []
    for clause in (clause for text in where for clause in parse_where(text, is_name)):
        each = [_filter(condition, scope, currency, find_rates) for condition in clause]
        known = [one.known for one in each if one.known]
        found.append(
            Filter(
                Either([one.passes for one in each]),
                Either(known) if len(known) == len(each) else None,
                " or ".join(one.understood for one in each),
                [note for one in each for note in one.notes],
                [name for one in each for name in one.attributes],
            )
        )
    return found


def _filter(condition: Condition, scope: Scope, currency: str | None, find_rates: FindRates) -> Filter:
    subject = subject_named(condition.name, scope, "--where")
    found = _positive(condition, subject, scope, currency, find_rates)
    if condition.operator.startswith("!"):
        everything = Among("labels", [label("status", status) for status in get_args(Status)])
        found = replace(found, passes=Every([found.known or everything], without=[found.passes]))
    return replace(found, attributes=[column.attribute for column in subject.columns])


def _positive(
    condition: Condition, subject: Subject, scope: Scope, currency: str | None, find_rates: FindRates
) -> Filter:
    """From here down, != passes what = does and !~ what ~ does. `_filter` turns them round."""
    match subject.name if not subject.columns else None:
        case "price":
            return _price(condition, scope, currency, find_rates)
        case "stock" if not condition.value[:1].isdigit():
            return _stock(condition)
        case "stock" | "quantity":
            subject = Subject("quantity", [SpecColumn("quantity", "quantity", "count")])
            return _figures(condition, subject, scope, lambda *_: "quantity")
        case "name" | "description" | "id":
            return _words(condition, subject.name)
    if all(column.kind == "text" for column in subject.columns):
        return _text(condition, subject, scope)
    if "~" in condition.operator:
        if not condition.value[:1].isdigit() or any(column.is_worded for column in subject.columns):
            found = _text(condition, subject, scope)
            return replace(found, known=_any_value(subject, found))
        condition = replace(condition, operator=condition.operator.replace("~", "="))
    if condition.operator not in ("=", "!="):
        return _figures(condition, subject, scope, figure_key)
    return _equality(condition, subject, scope)


def _text(condition: Condition, subject: Subject, scope: Scope) -> Filter:
    if condition.operator[0] in "<>":
        raise BadInput("bad_condition.words", text=str(condition), name=condition.name)
    names = [*subject.labels, *(f"~{name[1:]}" for name in subject.labels if "~" in condition.operator)]
    labels = [term for name in names for term, _ in scope.lexicon.starting("labels", label(name))]
    matches = text_matches(
        condition, [label_value(one) for one in labels], name_key(condition.name) in _WHOLE
    )
    passes = Among("labels", [one for one, is_match in zip(labels, matches, strict=True) if is_match])
    return Filter(passes, Among("labels", labels), str(condition))


def _words(condition: Condition, name: str) -> Filter:
    if condition.operator[0] in "<>":
        raise BadInput("bad_condition.words", text=str(condition), name=condition.name)
    listed = [one.strip() for one in condition.value.replace("|", ",").split(",") if one.strip()]
    field = "exact" if name == "id" else name
    ways: list[Node] = []
    for one in listed:
        stems = [fold(one)] if name == "id" else terms.terms(one).split()
        if "~" in condition.operator and len(stems) == 1:
            ways.append(Holding(field, stems[0]))
        elif stems:
            ways.append(Among(field, [*exact_keys(one)]) if name == "id" else Words(field, stems))
    return Filter(Either(ways), None, str(condition))


def _any_value(subject: Subject, by_text: Filter) -> Node:
    figures = (Between(figure_key(one.attribute, one.unit)) for one in subject.columns if one.kind != "text")
    return Either([*dict.fromkeys(figures), *filter(None, [by_text.known])])


def _equality(condition: Condition, subject: Subject, scope: Scope) -> Filter:
    """One feed's size 10 is a number, and another's is a word among S, M and L."""
    by_text = _text(condition, subject, scope)
    known = _any_value(subject, by_text)
    if all(column.kind in ("text", "ordered") for column in subject.columns):
        if fold(condition.value) != "yes":
            return replace(by_text, known=known)
        by_figure = _figures(Condition(condition.name, ">", "no"), subject, scope, figure_key)
        return Filter(by_figure.passes, known, by_text.understood)
    try:
        by_figure = _figures(condition, subject, scope, figure_key)
    except BadInput:
        if not any(column.is_worded for column in subject.columns):
            raise
        return replace(by_text, known=known)
    return Filter(Either([by_figure.passes, by_text.passes]), known, by_figure.understood)


def _figures(
    condition: Condition, subject: Subject, scope: Scope, key_of: Callable[[str, str | None], str]
) -> Filter:
    groups: dict[tuple[str, str, str | None], list[SpecColumn]] = {}
    for column in subject.columns:
        if column.kind != "text":
            groups.setdefault((column.attribute, column.kind, column.unit), []).append(column)
    passes: list[Node] = []
    known: list[Node] = []
    errors: list[BadInput] = []
    shown: list[str] = []
    # A bare number is put to the figures that have no unit only where there are no others.
    for (name, _, unit), columns in sorted(groups.items(), key=lambda group: group[0][2] is None):
        try:
            read = [
                read_value(text, [_stand_in(columns, scope, text)], {}, str(condition))
                for text in listed_values(condition)
            ]
        except BadInput as error:
            errors.append(error)
            continue
        if unit is None and (errors or shown) and any(one[0] == name and one[2] for one in groups):
            continue
        passes += [_bounded(key_of(name, unit), condition.operator, value) for _, value, _ in read]
        known.append(Between(key_of(name, unit)))
        shown.append(", ".join(text for _, _, text in read))
    if not passes:
        raise errors[0]
    return Filter(Either(passes), Either(known), str(replace(condition, value=shown[0])))


def _stand_in(columns: Sequence[SpecColumn], scope: Scope, text: str) -> Column:
    """A column with a cell for each unit that the catalog writes, to read a value as `compare` would."""
    first = columns[0]
    attribute = scope.vocabulary.attributes.get(first.attribute)
    if attribute is None or attribute.kind != first.kind:
        unit = UNITS.get("mm" if first.kind == "box" else first.unit or "")
        attribute = Attribute(first.attribute, first.name or first.attribute, first.kind, unit)  # type: ignore[arg-type]
    written = [UNITS.get(column.written or "") for column in columns]
    habit = written[0]
    if first.kind == "rating" and (bare := re.fullmatch(r"(\d{1,3})(?:[.,]\d+)?", text.strip())):
        # A bare rating is on the smallest of the catalog's scales that holds it.
        scales = [unit for unit in written if unit and int(bare[1]) * unit.size <= 5]
        habit = max(scales, key=lambda unit: unit.size, default=habit)
    example = next(
        iter(attribute.words), "yes" if first.kind == "flag" else f"5 {first.written or ''}".strip()
    )
    readings = [Reading(1, unit) for unit in written]
    return Column(
        attribute, (first.name,), [example] * len(columns), readings, np.ones(len(columns)), first.unit, habit
    )


def _bounded(key: str, operator: str, value: float) -> Between:
    step = rung(value)
    low = None if operator[0] == "<" else step + (operator == ">")
    return Between(key, low, None if operator[0] == ">" else step - (operator == "<"))


def _stock(condition: Condition) -> Filter:
    named: dict[str, Sequence[str]] = {name_key(state): (state,) for state in _STATES}
    named |= {"no": _STATES[2:], "false": _STATES[2:], "soldout": ("out_of_stock",)}
    named |= dict.fromkeys(("yes", "true", "instock", "available"), IN_STOCK)
    values = [name_key(one) for one in condition.value.replace(" or ", ",").split(",")]
    if condition.operator not in ("=", "!=") or not all(value in (*named, "unknown") for value in values):
        raise BadInput("bad_condition.stock", text=str(condition), states=_STATES)
    passes = Among(
        "labels", [label("stock", state) for value in values for state in named.get(value, [value])]
    )
    known = None if "unknown" in values else Among("labels", [label("stock", state) for state in _STATES])
    return Filter(passes, known, str(condition))


def _price(condition: Condition, scope: Scope, wanted: str | None, find_rates: FindRates) -> Filter:
    present = scope.currencies()
    quotes = [read_prices(text) for text in listed_values(condition)]
    if not all(quotes) or "~" in condition.operator:
        raise BadInput("bad_amount", text=condition.value)
    named = quotes[0][0].currency or quotes[0][0].sign
    target = named or (present[0] if len(present) == 1 else wanted)
    if target and target in SHARED_SIGNS and target not in present:
        hints = [code for code in (wanted, "USD", *present) if code in present]
        target = settle_sign(target, [*hints, *filter(None, [wanted]), "USD"]) or target
    if target is None and present:
        raise BadInput(
            "currency_needed.where", text=str(condition), currencies=[one or "none" for one in present]
        )

    def is_alike(code: str) -> bool:
        shares_sign = target in SHARED_SIGNS.get(code, ()) or (code == "USD" and target == "$")
        return code == target or shares_sign or present == [""]

    others = [code for code in present if not is_alike(code)]
    foreign = [code for code in others if code and code not in SHARED_SIGNS]
    base = "USD" if target == "$" else target
    rates = dict(find_rates(foreign, base)) if foreign and base and base not in SHARED_SIGNS else {}
    rates |= {code: Decimal(1) for code in present if is_alike(code)}
    passes = [
        Every([Among("labels", [label("currency", code)]), _bounded("price", condition.operator, amount)])
        for code, rate in rates.items()
        for amount in (float(price.amount / rate) for price, *_ in quotes)
    ]
    known = Every([Among("labels", [label("currency", code) for code in rates]), Between("price")])
    unrated = [code for code in others if code and code not in rates]
    notes = [message("rate_needed.where", currencies=unrated, target=base)] if unrated else []
    if "" in others:
        notes.append(message("currency_needed.left_out"))
    shown = condition.value if named or not target else f"{condition.value} {target}"
    return Filter(Either(passes), known, str(replace(condition, value=shown)), notes)
