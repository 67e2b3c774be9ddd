"""The search index in OpenSearch, under an alias that names its catalog."""

import json
import re
import secrets
import ssl
import sys
from collections.abc import Collection, Iterable, Iterator, Sequence
from functools import cache
from itertools import islice, takewhile
from typing import Any
from zlib import crc32

import httpx2

from weighup.errors import WeighupError
from weighup.products import documents
from weighup.products.query import Between, Every, Node
from weighup.store.index import COUNTED, SEVERAL, Batch, Checkpoint, Count, Index, Place
from weighup.store.opensearch_query import Json, index_of, query_of
from weighup.store.tantivy_index import TantivyIndex
from weighup.values.links import public_address
from weighup.values.text import printable, shorten

_MISSING = 2**62  # beyond any rung
_PAGE = 5000
_BULK_BYTES = 5_000_000
_IN_ORDER = ({"product": "asc"}, {"turn": "asc"}, {"place": "asc"})
_json = json.JSONEncoder(separators=(",", ":"), check_circular=False).encode


@cache
def _client(url: str) -> httpx2.Client:
    """One for all threads. The certificates are the system's, or those in SSL_CERT_FILE."""
    verify = ssl.create_default_context() if url.startswith("https") else False
    timeout = httpx2.Timeout(120, connect=5)
    return httpx2.Client(
        base_url=url, verify=verify, trust_env=False, timeout=timeout, headers={"Accept-Encoding": "identity"}
    )


class OpenSearch:
    def __init__(self, url: str, database: str) -> None:
        scheme, _, host, *path = url.split("/")
        self._url, self._prefix = f"{scheme}//{host}", "".join(path).lower() or "weighup"
        self._database = f"{crc32(database.encode()):08x}"

    def __str__(self) -> str:
        return public_address(self._url)

    def failure(self, error: BaseException) -> str | None:
        return (
            str(error.message.params["reason"])
            if isinstance(error, WeighupError) and error.code == "index_failed"
            else None
        )

    def open(self, catalog: str) -> Index:
        found = self.call("GET", f"/{self._alias(catalog)}/_doc/checkpoint", may_lack=True)
        at = Checkpoint(*json.loads(found["_source"]["checkpoint"])) if found else None
        return (
            OpenSearchIndex(self, self._alias(catalog), at)
            if at and at.version == documents.VERSION
            else TantivyIndex(None)
        )

    def write(self, batches: Iterable[Batch], checkpoint: Checkpoint, afresh: bool) -> None:
        """A fresh one is built aside, and takes the alias when it is whole."""
        name = alias = self._alias(checkpoint.catalog)
        if afresh:
            for old, about in self.call("GET", f"/{alias}-*/_alias").items():
                if alias not in about["aliases"]:  # of a writer that was killed
                    self.call("DELETE", f"/{old}", may_lack=True)
            major = int(self.call("GET", "/")["version"]["number"].partition(".")[0])
            name = (fresh := f"{alias}-{secrets.token_hex(4)}") + "-new"
            self.call("PUT", f"/{fresh}", index_of(major) | {"aliases": {name: {}}})
        else:
            # What a writer that was killed put there must be seen, to be taken out.
            self.call("POST", f"/{name}/_refresh")
        for numbers, products in batches:
            for body in _bulks(products, checkpoint):
                self._bulk(name, body)
            if not afresh:  # the variants that these products no longer have
                stale = [{"terms": {"product": [*numbers]}}, {"range": {"seq": {"lt": checkpoint.seq}}}]
                self.call(
                    "POST",
                    f"/{name}/_delete_by_query?conflicts=proceed",
                    {"query": {"bool": {"filter": stale}}},
                )
        self.call("POST", f"/{name}/_refresh")
        self._bulk(name, _line("checkpoint", {"checkpoint": _json(checkpoint)}, checkpoint))
        if afresh:
            older = self.call("GET", f"/_alias/{alias}", may_lack=True) or {}
            actions = [
                *({"remove_index": {"index": one}} for one in older),
                {"remove": {"index": fresh, "alias": name}},
                {"add": {"index": fresh, "alias": alias}},
            ]
            self.call("POST", "/_aliases", {"actions": actions})

    def call(self, method: str, path: str, body: Json | str | None = None, may_lack: bool = False) -> Any:
        content = body if isinstance(body, str) or body is None else _json(body)
        kind = {"Content-Type": "application/x-ndjson" if isinstance(body, str) else "application/json"}
        try:
            reply = _client(self._url).request(method, path, content=content, headers=kind)
            if reply.status_code == 404 and may_lack:
                return None
            answer = reply.json() if "json" in reply.headers.get("content-type", "") else {}
        except (httpx2.HTTPError, httpx2.InvalidURL, ValueError, OSError) as error:
            raise self._failed(str(error) or type(error).__name__) from None
        if not reply.is_success or not reply.headers.get("content-type", "").startswith("application/json"):
            raise self._failed(f"status {reply.status_code} {_kind_of(answer.get('error'))}")
        if (
            answer.get("timed_out") is True
            or answer.get("failures")
            or ("_search" in path and answer["_shards"]["failed"])
        ):
            raise self._failed("not all of its shards answered")
        return answer

    def _bulk(self, name: str, body: str) -> None:
        """Only through an alias: an index lost meanwhile would be made anew, without its mappings."""
        done = self.call("POST", f"/{name}/_bulk?require_alias=true&filter_path=items.*.error", body)
        for error in (item["index"]["error"] for item in done.get("items", ())):
            if error["type"] != "version_conflict_engine_exception":  # a later writer's document stays
                raise self._failed(f"{error['type']}: {error.get('reason')}")

    def _alias(self, catalog: str) -> str:
        return f"{self._prefix}-{catalog.lower()}{self._database}"

    def _failed(self, reason: str) -> WeighupError:
        return WeighupError("index_failed.cluster", address=str(self), reason=shorten(printable(reason), 200))


def _kind_of(error: Any) -> str:
    """Not its reason, which may quote a query."""
    return str((error.get("root_cause") or [error])[0].get("type", "")) if isinstance(error, dict) else ""


def _bulks(products: dict[int, Any], checkpoint: Checkpoint) -> Iterator[str]:
    lines, size = list[str](), 0
    for number, product in products.items():
        for turn, document in enumerate(documents.documents(product, checkpoint.priced_at)):
            document |= {name: [*{*document[name].split()}] for name in documents.LISTED}
            document |= {"product": number, "turn": turn, "seq": checkpoint.seq}
            lines.append(_line(f"{number}:{document['place']}", document, checkpoint))
            if (size := size + len(lines[-1])) > _BULK_BYTES:
                yield "".join(lines)
                lines, size = [], 0
    if lines:
        yield "".join(lines)


def _line(key: str, document: Json, checkpoint: Checkpoint) -> str:
    """Its version keeps a writer that has lost its lock from undoing the work of the next."""
    action = {"index": {"_id": key, "version": checkpoint.seq, "version_type": "external_gte"}}
    return f"{_json(action)}\n{_json(document)}\n"


class OpenSearchIndex(Index):
    is_still = False

    def __init__(self, engine: OpenSearch, name: str, checkpoint: Checkpoint) -> None:
        super().__init__()
        self._engine, self._name, self.checkpoint = engine, name, checkpoint

    def frequency(self, field: str, term: str) -> int:
        """A word is sought in every field of text, so all of those are asked at once."""
        fields = documents.PHRASED if field in documents.PHRASED else (field,)

        def work() -> dict[str, int]:
            filters = {name: {"term": {name: term}} for name in fields}
            found = self._aggregate(
                {"bool": {"should": [*filters.values()]}}, {"filters": {"filters": filters}}
            )
            return {name: bucket["doc_count"] for name, bucket in found["buckets"].items()}

        return self.kept((fields, term), work)[field]

    def among(self, field: str, terms: Collection[str]) -> set[str]:
        found = set[str]()
        for start in range(0, len(listed := [*terms]), 500):
            filters = {term: {"term": {field: term}} for term in listed[start : start + 500]}
            counts = self._aggregate({"terms": {field: [*filters]}}, {"filters": {"filters": filters}})
            found.update(term for term, bucket in counts["buckets"].items() if bucket["doc_count"])
        return found

    def starting(
        self, field: str, prefix: str, limit: int | None = None, within: Node | None = None
    ) -> list[tuple[str, int]]:
        query = {"bool": {"filter": [{"prefix": {field: prefix}}, *([query_of(within)] if within else ())]}}

        def work() -> list[tuple[str, int]]:
            if limit is None:
                every = takewhile(lambda one: one[0].startswith(prefix), self._terms(field, prefix, query))
                return sorted(every, key=lambda one: -one[1])
            pattern = re.sub(r'[.?+*|{}[\]()"\\#@&<>~]', r"\\\g<0>", prefix) + ".*"
            found = self._aggregate(query, {"terms": {"field": field, "include": pattern, "size": limit}})
            return [(one["key"], one["doc_count"]) for one in found["buckets"]]

        return work() if within else [*self.kept(("starting", field, prefix, limit), work)]

    def best(self, node: Node, count: int, is_scored: bool = True) -> list[Place]:
        order = [*[{"_score": "desc"}] * is_scored, *_IN_ORDER]
        return [(number, place) for *_, number, _, place in self._sorted(node, order, count)]

    def by_figure(self, node: Node, key: str, descending: bool, count: int) -> list[tuple[Place, int]]:
        first = {f"figures.{key}": {"order": "desc" if descending else "asc", "unmapped_type": "long"}}
        found = self._sorted(
            Every([node, Between(key)]), [first, {"product": "asc"}, {"place": "asc"}], count
        )
        return [((number, place), step) for step, number, place in found]

    def figures(self, node: Node, keys: Sequence[str]) -> list[Sequence[int | None]]:
        # A hit brings what it is sorted by. The first two settle the order, so the others only ride along.
        riders = ({f"figures.{key}": {"unmapped_type": "long", "missing": _MISSING}} for key in keys)
        rows = self._sorted(node, [{"product": "asc"}, {"place": "asc"}, *riders], sys.maxsize)
        return [[None if row[at] == _MISSING else row[at] for row in rows] for at in range(2 + len(keys))]

    def commonest(self, node: Node, key: str, count: int) -> list[int]:
        found = self._aggregate(query_of(node), {"terms": {"field": f"figures.{key}", "size": count}})
        return [int(bucket["key"]) for bucket in found["buckets"]]

    def count(self, node: Node) -> Count:
        products = {"products": {"cardinality": {"field": "product", "precision_threshold": 20_000}}}
        wanted = {"several": {"filter": query_of(SEVERAL), "aggs": products}}
        found = self._search({"query": query_of(node), "size": 0, "track_total_hits": True, "aggs": wanted})
        total, several = found["hits"]["total"]["value"], found["aggregations"]["several"]
        if several["doc_count"] > COUNTED:
            return Count(total - several["doc_count"] + several["products"]["value"], False)
        if several["doc_count"] < 2:
            return Count(total)
        twice = {"terms": {"field": "product", "size": COUNTED, "min_doc_count": 2}}
        repeated = self._aggregate(query_of(Every([node, SEVERAL])), twice)["buckets"]
        return Count(total - sum(one["doc_count"] - 1 for one in repeated))

    def has(self, node: Node) -> bool:
        found = self._search({"query": query_of(node), "size": 0, "track_total_hits": 1})
        return bool(found["hits"]["total"]["value"])

    def variants(self, node: Node) -> int:
        return self._matches(query_of(node))

    def size(self) -> int:
        return self.kept("size", lambda: self._matches({"exists": {"field": "product"}}))

    def sample(self, node: Node, count: int) -> tuple[int, list[Place]]:
        total = self.variants(node)
        return total, self.best(node, count, is_scored=False) if total else []

    def _matches(self, query: Json) -> int:
        return int(
            self._search({"query": query, "size": 0, "track_total_hits": True})["hits"]["total"]["value"]
        )

    def _sorted(self, node: Node, order: Sequence[Json], count: int) -> list[list[Any]]:
        """What each hit is sorted by."""

        def pages() -> Iterator[list[Any]]:
            asked: Json = {
                "query": query_of(node),
                "size": min(count, _PAGE),
                "sort": order,
                "stored_fields": "_none_",
            }
            while True:
                hits = [one["sort"] for one in self._search(asked)["hits"]["hits"]]
                yield from hits
                if len(hits) < _PAGE:
                    return
                asked["search_after"] = hits[-1]

        return [*islice(pages(), count)]

    def _terms(self, field: str, start: str, query: Json) -> Iterator[tuple[str, int]]:
        """In their order, from `start` on. A page starts after a term, so `start` itself is counted apart."""
        if own := self._matches({"bool": {"filter": [query, {"term": {field: start}}]}}):
            yield start, own
        wanted: Json = {
            "size": 100,
            "sources": [{"term": {"terms": {"field": field}}}],
            "after": {"term": start},
        }
        while buckets := self._aggregate(query, {"composite": wanted})["buckets"]:
            yield from ((one["key"]["term"], one["doc_count"]) for one in buckets)
            if len(buckets) < wanted["size"]:
                return
            wanted |= {"size": _PAGE, "after": buckets[-1]["key"]}

    def _aggregate(self, query: Json, wanted: Json) -> Any:
        return self._search({"query": query, "size": 0, "aggs": {"it": wanted}})["aggregations"]["it"]

    def _search(self, body: Json) -> Any:
        path = f"/{self._name}/_search?allow_partial_search_results=false"
        return self._engine.call("POST", path, {"track_total_hits": False} | body)
