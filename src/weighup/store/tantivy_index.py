"""The search index in a folder, in tantivy. The folder may be deleted."""

import json
import shutil
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import tantivy
from tantivy import Occur, Query

from weighup.products import documents
from weighup.products.query import Among, AtLeast, Between, Either, Every, Holding, Listed, Node, Words, Worth
from weighup.store.index import COUNTED, SEVERAL, Batch, Checkpoint, Count, Index, Place

_HEAP = 64_000_000
_json = json.JSONEncoder(ensure_ascii=False, check_circular=False).encode


def _schema(figures: Iterable[str] = ()) -> tantivy.Schema:
    """`figures` get a field each, which can be read in bulk. Any other is a key of one JSON field."""
    builder = tantivy.SchemaBuilder()
    builder.add_integer_field("product", indexed=True, fast=True)
    builder.add_integer_field("place", indexed=True, fast=True)
    for name in documents.PHRASED:
        builder.add_text_field(name, tokenizer_name="whitespace")
    for name in documents.LISTED:
        builder.add_text_field(name, tokenizer_name="whitespace", index_option="basic")
    for name in documents.WHOLE:
        builder.add_text_field(name, tokenizer_name="raw", index_option="basic")
    for key in figures:
        builder.add_integer_field(key, fast=True)
    builder.add_json_field("figures", fast=True, tokenizer_name="raw", index_option="basic")
    builder.add_text_field("checkpoint", stored=True, tokenizer_name="raw", index_option="basic")
    return builder.build()


class TantivyIndex(Index):
    def __init__(self, folder: Path | None) -> None:
        """One that is missing, damaged or of another version opens empty, with no checkpoint."""
        super().__init__()
        self._own: Collection[str] = ()
        try:
            if folder and folder.is_dir():
                self._use(tantivy.Index.open(str(folder)))
                hits = self._searcher.search(Query.term_query(self._schema, "product", 0), 1).hits
                found = Checkpoint(*json.loads(self._searcher.doc(hits[0][1])["checkpoint"][0]))
                self._own = _own_fields(folder)
                self.checkpoint = found if found.version == documents.VERSION else None
        except BaseException as error:
            if not (_is_failure(error) or isinstance(error, LookupError | TypeError | ValueError)):
                raise
        if self.checkpoint is None:
            self._own = ()
            self._use(tantivy.Index(_schema()))

    def _use(self, index: tantivy.Index) -> None:
        index.config_reader("manual")
        self._index, self._schema, self._searcher = index, index.schema, index.searcher()

    def frequency(self, field: str, term: str) -> int:
        return self._searcher.doc_freq(field, term)

    def starting(
        self, field: str, prefix: str, limit: int | None = None, within: Node | None = None
    ) -> list[tuple[str, int]]:
        found = self._searcher.terms_with_prefix(
            field, prefix, self._query(within) if within else None, limit
        )
        return [(term, count) for term, count in found if count]

    def best(self, node: Node, count: int, is_scored: bool = True) -> list[tuple[int, int]]:
        order = None if is_scored else "product"
        hits = self._searcher.search(self._query(node), count, False, order, 0, tantivy.Order.Asc).hits
        return self._places(hits)

    def by_figure(
        self, node: Node, key: str, descending: bool, count: int
    ) -> list[tuple[tuple[int, int], int]]:
        # The figure is taken from the sort key, which is it plus 2**63: asked for as a field, it makes
        # tantivy panic in any segment that has no such figure.
        fields = ["product", "place"]
        order = [{self._field(key): "desc" if descending else "asc"}, {"product": "asc"}, {"place": "asc"}]
        wanted = {"top_hits": {"size": count, "sort": order, "docvalue_fields": fields}}
        hits = self._aggregate(Every([node, Between(key)]), wanted)["hits"]
        places = ([hit["docvalue_fields"][name][0] for name in fields] for hit in hits)
        steps = (hit["sort"][0] - 2**63 for hit in hits)
        return [((number, place), step) for (number, place), step in zip(places, steps, strict=True)]

    def commonest(self, node: Node, key: str, count: int) -> list[int]:
        wanted = {"terms": {"field": self._field(key), "size": count, "segment_size": 1000}}
        return [int(bucket["key"]) for bucket in self._aggregate(node, wanted)["buckets"]]

    def figures(self, node: Node, keys: Sequence[str]) -> list[Sequence[int | None]]:
        query = self._query(Worth(node))
        addresses = [one for _, one in self._searcher.search(query, self._matches(query) or 1, False).hits]
        places = [self._values(name, addresses) for name in ("product", "place")]

        def column(key: str) -> Sequence[int | None]:
            if key in self._own:
                return self._values(key, addresses)
            steps = dict(self.by_figure(node, key, False, len(addresses) or 1))
            return [*map(steps.get, zip(*places, strict=True))]

        return [*places, *map(column, keys)]

    def counted_best(self, node: Node, count: int, is_scored: bool) -> tuple[Count, list[Place]]:
        if not is_scored:
            return super().counted_best(node, count, is_scored)
        found = self._searcher.search(self._query(node), count, True)  # it meets every match anyway
        return self._products(node, found.count), self._places(found.hits)  # type: ignore[attr-defined]

    def count(self, node: Node) -> Count:
        return self._products(node, self.variants(node))

    def _products(self, node: Node, total: int) -> Count:
        if total < 2 or not self.frequency("labels", SEVERAL.values[0]):
            return Count(total)
        query = self._query(Every([*_demands(node), SEVERAL]))
        if total > COUNTED and (several := self._matches(query)) > COUNTED:
            return Count(total - several + round(self._searcher.cardinality(query, "product")), False)
        hits = self._searcher.search(query, min(total, COUNTED), False, "product").hits
        return Count(total - len(hits) + len({number for number, _ in hits}))

    def size(self) -> int:
        return max(0, self._searcher.num_docs - 1)  # but for the checkpoint

    def variants(self, node: Node) -> int:
        return self._matches(self._query(Every([*_demands(node)])))

    def sample(self, node: Node, count: int) -> tuple[int, list[tuple[int, int]]]:
        found = self._searcher.search(self._query(node), count, True, "product", 0, tantivy.Order.Asc)
        return found.count, self._places(found.hits)  # type: ignore[attr-defined]

    def _field(self, key: str) -> str:
        return key if key in self._own else f"figures.{key}"

    def _places(self, hits: list[tuple[Any, tantivy.DocAddress]]) -> list[tuple[int, int]]:
        addresses = [address for _, address in hits]
        return [*zip(self._values("product", addresses), self._values("place", addresses), strict=True)]

    def _matches(self, query: Query) -> int:
        wanted = {"n": {"value_count": {"field": "product"}}}  # unlike a search, it scores nothing
        return int(self._searcher.aggregate(query, wanted)["n"]["value"])

    def _values(self, field: str, addresses: list[tantivy.DocAddress]) -> list[Any]:
        return self._searcher.fast_field_values(field, addresses)

    def _aggregate(self, node: Node, wanted: dict[str, Any]) -> Any:
        return self._searcher.aggregate(self._query(node), {"it": wanted})["it"]

    def _query(self, node: Node) -> Query:
        match node:
            case Words(field, [term], weight):
                return Query.boost_query(Query.term_query(self._schema, field, term, "freq"), weight)
            case Words(field, terms, weight):
                return Query.boost_query(Query.phrase_query(self._schema, field, [*terms]), weight)
            case Among(field, [value]):
                return Query.term_query(self._schema, field, value, "basic")
            case Among(field, values):
                return Query.term_set_query(self._schema, field, values)
            case Holding(field):
                return Query.term_set_query(
                    self._schema, field, [term for term, _ in self.starting(field, "") if node.is_in(term)]
                )
            case Between(key, None, None):
                return Query.exists_query(self._field(key))
            case Between(key, low, high) if key in self._own:
                return Query.range_query(self._schema, key, tantivy.FieldType.Integer, low, high)
            case Between(key, low, high):
                # Only the parser reaches into a JSON field. This is a key and two integers: no user's text.
                ends = ("*" if end is None else f"{end:d}" for end in (low, high))
                return self._index.parse_query(f"figures.{key}:[{' TO '.join(ends)}]")
            case Listed():
                return self._listed(node)
            case Every([one], [], []) | Either([one]):
                return self._query(one)
            case Every([_, *_] as parts, [*others, last], without) if others:
                # Side by side, bonuses are a union that scores all that is in stock. Nested, each seeks.
                return self._query(Every([Every(parts, others, without)], [last]))
            case Every(parts, bonuses, without):
                roles = (Occur.Must, parts), (Occur.Should, bonuses), (Occur.MustNot, without)
                return Query.boolean_query(
                    [(role, self._query(one)) for role, nodes in roles for one in nodes]
                )
            case AtLeast(parts, count):
                return Query.boolean_query([(Occur.Should, self._query(one)) for one in parts], count)
            case Either(parts, others) if others == 1 or not parts:
                return Query.boolean_query([(Occur.Should, self._query(one)) for one in parts])
            case Either(parts, others):
                return Query.disjunction_max_query([*map(self._query, parts)], others)
            case Worth(part, score):
                return Query.const_score_query(self._query(part), score)
        raise TypeError(node)

    def _listed(self, node: Listed) -> Query:
        ways = []
        for place, numbers in node.by_place().items():
            parts = [Query.term_set_query(self._schema, "product", numbers)]
            parts += [] if place is None else [Query.term_query(self._schema, "place", place)]
            ways.append((Occur.Should, Query.boolean_query([(Occur.Must, one) for one in parts])))
        return Query.boolean_query(ways)


def _demands(node: Node) -> Iterator[Node]:
    """All that must hold, side by side and without the scoring, so that the rarest can lead the others."""
    match node:
        case Every([_, *_] as parts, _, []):
            yield from (one for part in parts for one in _demands(part))
        case Worth(part) | Either([part]):
            yield from _demands(part)
        case _:
            yield node


def _own_fields(folder: Path) -> set[str]:
    fields = json.loads((folder / "meta.json").read_bytes())["schema"]
    return {one["name"] for one in fields if one["type"] == "i64"} - {"product", "place"}


@dataclass(frozen=True, slots=True)
class Tantivy:
    folder: Path | None  # of a catalog that does not exist

    def __str__(self) -> str:
        return str(self.folder)

    def open(self, catalog: str) -> Index:
        return TantivyIndex(self.folder)

    def write(self, batches: Iterable[Batch], checkpoint: Checkpoint, afresh: bool) -> None:
        if self.folder:
            _write(self.folder, batches, checkpoint, afresh)

    def failure(self, error: BaseException) -> str | None:
        return str(error)[:200] if _is_failure(error) else None


def _write(folder: Path, batches: Iterable[Batch], checkpoint: Checkpoint, afresh: bool) -> None:
    """One commit makes all of it seen."""
    if afresh and TantivyIndex(folder).checkpoint is None:
        shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir(0o700, exist_ok=True)
    is_new = not (folder / "meta.json").exists()
    index = (
        tantivy.Index(_schema(documents.usual_figures()), str(folder))
        if is_new
        else tantivy.Index.open(str(folder))
    )
    schema, own = index.schema, _own_fields(folder)
    index.config_reader("manual")
    writer = index.writer(_HEAP, 1)
    try:
        # A writer that was killed leaves files under the very names that this one is about to use.
        writer.garbage_collect_files()
        if afresh:
            writer.delete_all_documents()
        for numbers, products in batches:
            if not afresh:
                writer.delete_documents_by_query(Query.term_set_query(schema, "product", numbers))
            for number, product in products.items():
                for document in documents.documents(product, checkpoint.priced_at):
                    document["product"] = number
                    figures = document["figures"]
                    document |= {key: figures.pop(key) for key in own.intersection(figures)}
                    writer.add_json(_json(document))
        writer.delete_documents_by_term("product", 0)
        writer.add_json(_json({"product": 0, "place": 0, "checkpoint": _json(checkpoint)}))
        writer.commit()
        writer.wait_merging_threads()
    finally:
        del writer  # a traceback would otherwise keep it, and its lock, alive


def _is_failure(error: BaseException) -> bool:
    """tantivy raises ValueError for all that goes wrong, and panics on some damaged files."""
    trace = error.__traceback__
    while trace and trace.tb_next:
        trace = trace.tb_next
    is_ours = trace is not None and trace.tb_frame.f_globals is globals()
    return isinstance(error, OSError) or (
        is_ours and type(error).__name__ in ("ValueError", "PanicException")
    )
