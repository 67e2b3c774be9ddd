"""Scores every match of a search from the index's figures, so that only the best need be loaded."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from weighup.errors import BadInput
from weighup.jobs.catalog.search import Pick, Search
from weighup.messages import Message, message
from weighup.products.catalog import IN_STOCK, SpecColumn
from weighup.products.columns import Column
from weighup.products.documents import documents, figure_key, label, label_value, last_noun
from weighup.products.query import Among, Between, Either, Every, Node
from weighup.products.subjects import subject_named
from weighup.products.terms import terms
from weighup.rules.compare.criteria import Criterion
from weighup.rules.compare.ranking import span_of
from weighup.rules.search.wording import thing_named
from weighup.scoring.scales import Floats
from weighup.scoring.totals import is_incomplete, score
from weighup.store.index import Place
from weighup.values.text import shorten

SAMPLE = 30
_AFFORDABLE = 10  # the very best may have a price that is not believed
_FEWEST = 50  # "how sure" is worked out among this many


@dataclass(frozen=True, slots=True)
class Survey:
    best: Sequence[Pick]  # and after them, those that hold the ends of each scale
    bounds: Mapping[str, tuple[float, float]]  # by attribute
    products: int


def without_accessories(search: Search, term: str) -> tuple[Search, list[Message]]:
    """As for a few matches: where two or more are the thing asked for, other categories are left out."""
    wanted, index = thing_named(term), search.index
    if not wanted:
        return search, []

    def leaves(node: Node) -> set[str]:
        return {leaf for leaf, _ in index.starting("labels", label("leaf"), within=node)}

    every, named = leaves(search.query), Among("noun", [*wanted])
    own = [leaf for leaf in every if last_noun(terms(label_value(leaf)).split()) in wanted]
    things = Every([search.query, Either([named, Among("labels", own)])])
    if not (shelves := leaves(things)) or index.products(things) < 2:
        return search, []
    others = Every([Among("labels", [*every - shelves])], without=[Among("labels", [*shelves])])
    if not (count := index.products(left_out := Every([search.query, others]))):
        return search, []
    names = [shorten(one.name, 40) for one, _ in _picks(index.best(left_out, 3), search)]
    narrowed = replace(search, query=Every([search.query], without=[others]))
    return narrowed, [message("other_category", count=count, names=names)]


def sample_of(search: Search, names: Sequence[str]) -> list[Pick]:
    """The first matches, with some that state each criterion. They show what the criteria mean here."""
    scope, columns = search.scope, list[SpecColumn]()
    for name in names:
        try:
            columns += subject_named(name, scope, "").columns
        except BadInput:  # a group; or else the comparison says what is wrong with it
            names = ()
    if not names:
        columns += [one for one in scope.columns[0] if one.attribute in scope.vocabulary.attributes]
    keys = dict.fromkeys(figure_key(one.attribute, one.unit) for one in columns if one.kind != "text")
    places = search.index.best(search.query, SAMPLE, is_scored=False)
    total = 0 if names else search.index.variants(search.query)
    for key in (*keys, *["price"] * (not names)):
        stating = Every([search.query, Between(key)])
        # What few state is not scored unasked, so the sample has each in about its share of all the matches.
        count = round(2 * SAMPLE * search.index.variants(stating) / total) if total else 0
        places += search.index.best(stating, max(2, count), is_scored=False)
    return _picks(places, search)


def surveyed(
    search: Search,
    criteria: Sequence[Criterion],
    sample: Sequence[Pick],
    given: Mapping[Column, tuple[float, float]],
    wanted: int,
    budget: float | None,
) -> Survey:
    """`criteria` have a row for each of the `sample`."""
    keys = [_key(one.column) for one in criteria]
    if (currencies := search.scope.currencies())[1:] and ("price" in keys or budget is not None):
        raise BadInput("too_many_to_rank.currencies", currencies=[one or "none" for one in currencies])
    indexed = [
        next(documents(product.with_variants([variant]), search.now))["figures"]
        for product, variant in sample
    ]
    for one in criteria:
        _check(one, indexed)
    places, figures = _figures(search, [*keys, *["price"] * (budget is not None)])
    values = figures[:, : len(keys)]
    bounds = np.array(
        [
            given.get(one.column) or span_of(values[:, at], one.column.attribute.kind)
            for at, one in enumerate(criteria)
        ]
    )
    weights, directions = (
        np.array([one.weight for one in criteria]),
        np.array([one.higher_is_better for one in criteria]),
    )
    totals = np.nan_to_num(score(values, weights, directions, bounds), nan=-1) - 2 * is_incomplete(values)
    order = np.argsort(-totals, kind="stable")
    # A product stands for its best variant.
    _, firsts = np.unique(places[order, 0], return_index=True)
    rows = [*order[np.sort(firsts)[: max(wanted, _FEWEST)]]]
    rows += [pick(column) for column in values.T for pick in (np.nanargmin, np.nanargmax)]
    if budget is not None:
        rows += [*order[figures[order, -1] <= budget][:_AFFORDABLE]]
    spans = {
        one.column.attribute.name: (low, high)
        for one, (low, high) in zip(criteria, bounds.tolist(), strict=True)
    }
    return Survey(_picks(places[rows].tolist(), search), spans, len(firsts))


def _key(column: Column) -> str:
    name = column.attribute.name
    return name if name in ("price", "availability") else figure_key(name, column.unit)


def _check(criterion: Criterion, indexed: Sequence[Mapping[str, int]]) -> None:
    """The index knows nothing of an order of words or a conversion that this request brought."""
    if (key := _key(criterion.column)) == "availability":
        return
    steps = [figures.get(key) for figures in indexed]
    if not np.allclose(
        _values(np.array(steps, dtype=float)), criterion.column.values, rtol=1e-6, equal_nan=True
    ):
        raise BadInput("too_many_to_rank", name=criterion.name)


def _figures(search: Search, keys: Sequence[str]) -> tuple[NDArray[np.int64], Floats]:
    """Each matching variant's place, and its values."""
    numbers, offsets, *steps = search.index.figures(
        search.query, [key for key in keys if key != "availability"]
    )
    places = np.array([numbers, offsets], dtype=np.int64).T
    columns = [_values(np.array(one, dtype=float)) for one in steps]
    if "availability" in keys:
        is_in, is_unknown = (_among(places, states, search) for states in (IN_STOCK, ["unknown"]))
        columns.insert(keys.index("availability"), np.where(is_unknown, np.nan, is_in))
    return places, np.stack(columns, axis=1)


def _among(places: NDArray[np.int64], states: Sequence[str], search: Search) -> Floats:
    stocked = Every([search.query, Among("labels", [label("stock", one) for one in states])])
    numbers, offsets = (np.array(one, dtype=np.int64) for one in search.index.figures(stocked, []))
    return np.isin(places[:, 0] << 20 | places[:, 1], numbers << 20 | offsets).astype(float)


def _values(steps: Floats) -> Floats:
    """`documents.value_at`, for a column that has NaN for unknown."""
    whole = np.nan_to_num(steps).astype(np.int64)
    return np.where(np.isnan(steps), np.nan, np.sign(whole) * (np.abs(whole) << 12).view(np.float64))


def _picks(places: Sequence[Place], search: Search) -> list[Pick]:
    """Each product once, in the first of its variants that is named."""
    return search.picks([*{number: (number, place) for number, place in reversed(places)}.values()][::-1])
