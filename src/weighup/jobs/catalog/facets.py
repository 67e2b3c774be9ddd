"""How the products that a search finds divide by brand, category or any spec."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise

from weighup.errors import BadInput
from weighup.products.documents import figure_key, label, label_value, rung, value_at
from weighup.products.query import Among, Between, Either, Every, Node
from weighup.products.subjects import Scope, Subject, subject_named
from weighup.schemas.search import Facet, FacetValue
from weighup.store.index import Index
from weighup.values.text import fold

_VALUES = 10
# The index counts variants, so the values with the most products may stand a little lower with it.
_CANDIDATES = 3 * _VALUES


def count_facets(names: Sequence[str], scope: Scope, index: Index, query: Node) -> list[Facet]:
    facets = []
    for name in dict.fromkeys(names):
        subject = subject_named(name, scope, "--facet")
        if subject.name in ("name", "description", "id", "quantity") and not subject.columns:
            raise BadInput("bad_facet", name=name)
        is_price = subject.name == "price" and not subject.columns
        if is_price:
            choices = [*_bands(scope)]
        else:
            named = sorted(_choices(subject, index, query), key=lambda one: fold(one[0]))
            choices = [(text, node, _equal(name, exact)) for text, node, exact in named]
        values = []
        for _, alike in groupby(choices, key=lambda one: fold(one[0])):
            texts, nodes, conditions = zip(*alike, strict=True)
            count = index.products(Every([query, Either(nodes)]))
            values.append(FacetValue(value=texts[0], count=count, where=conditions[0]))
        values = [one for one in values if one.count]
        values = values if is_price else sorted(values, key=lambda one: -one.count)[:_VALUES]
        facets.append(Facet(name=name, values=values))
    return facets


def _equal(name: str, value: str) -> str:
    return f'{name} = "{value}"' if re.search("[<>=~;]", value) else f"{name} = {value}"


def _choices(subject: Subject, index: Index, query: Node) -> Iterator[tuple[str, Node, str]]:
    """Each as it is shown, as a query, and as a condition must write it."""
    for name in subject.labels:
        for term, _ in index.starting("labels", label(name), _CANDIDATES, query):
            yield label_value(term), Among("labels", [term]), label_value(term)
    figured = {(one.attribute, one.unit): one for one in subject.columns if not one.is_worded}
    is_uniform = len({one.written for one in subject.columns if not one.is_worded}) == 1
    for column in (one if is_uniform else one._replace(written=None) for one in figured.values()):
        key = figure_key(column.attribute, column.unit)
        for step in index.commonest(query, key, _CANDIDATES):
            shown = column.figure(value := value_at(step))
            unrounded = f"{value:.11g} {column.unit}" if column.kind == "measure" and column.unit else shown
            yield shown, Between(key, step, step), unrounded


def _bands(scope: Scope) -> Iterator[tuple[str, Node, str]]:
    """From 10 to under 20, to under 50, to under 100, and so on, in each currency."""
    edges = [0, *(digit * 10**power for power in range(1, 10) for digit in (1, 2, 5))]
    currencies = scope.currencies()
    for currency in currencies:
        own = f" and currency = {currency}" if currency and currencies[1:] else ""
        for low, high in pairwise(edges):
            priced = Between("price", rung(low), rung(high) - 1)
            yield (
                f"{low:,}–{high:,} {currency}".strip(),
                Every([Among("labels", [label("currency", currency)]), priced]),
                f"price >= {currency}{low} and price < {currency}{high}{own}",
            )
