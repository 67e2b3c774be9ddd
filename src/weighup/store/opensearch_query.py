"""A query's tree, and the documents' fields, in OpenSearch's terms."""

import re
from typing import Any

from weighup.products import documents
from weighup.products.query import Among, AtLeast, Between, Either, Every, Holding, Listed, Node, Words, Worth

Json = dict[str, Any]

NOTHING: Json = {"match_none": {}}
_MOST_TERMS = 60_000  # of one query, by default


def index_of(major_version: int) -> Json:
    """Shards and replicas are left to the cluster's own templates."""
    # The query's fixed points are set against a BM25 that has the factor k1 + 1, which version 3 dropped.
    similarity = {"default": {"type": "LegacyBM25" if major_version >= 3 else "BM25"}}
    fields: Json = {name: {"type": "text", "analyzer": "whitespace"} for name in documents.PHRASED}
    fields |= {name: {"type": "keyword"} for name in (*documents.LISTED, *documents.WHOLE)}
    fields |= {name: {"type": "long"} for name in ("product", "place", "turn", "seq")}
    return {
        "settings": {"refresh_interval": -1, "similarity": similarity, "mapping.total_fields.limit": 60_000},
        "mappings": {
            "_source": {"includes": ["checkpoint"]},
            "dynamic_templates": [{"figures": {"path_match": "figures.*", "mapping": {"type": "long"}}}],
            "properties": fields | {"checkpoint": {"type": "keyword", "index": False, "doc_values": False}},
        },
    }


def query_of(node: Node) -> Json:
    match node:
        case Words(field, [term], weight):
            return {"term": {field: {"value": term, "boost": weight}}}
        case Words(field, terms, weight):
            return {"match_phrase": {field: {"query": " ".join(terms), "boost": weight}}}
        case Among(field, [value]):
            return {"term": {field: value}}
        case Among(field, values):
            return _among(field, [*values])
        case Holding(field, text, at_end):
            return {"wildcard": {field: "*" + re.sub(r"[*?\\]", r"\\\g<0>", text) + "*" * (not at_end)}}
        case Between(key, None, None):
            return {"exists": {"field": f"figures.{key}"}}
        case Between(key, low, high):
            ends = {name: end for name, end in (("gte", low), ("lte", high)) if end is not None}
            return {"range": {f"figures.{key}": ends}}
        case Listed():
            ways = []
            for place, numbers in node.by_place().items():
                at_place = [] if place is None else [{"term": {"place": place}}]
                ways.append({"bool": {"filter": [_among("product", numbers), *at_place]}})
            return {"bool": {"should": ways}} if ways else NOTHING
        case Every([], [], _) | AtLeast([], _) | Either([], _):  # which OpenSearch would take for everything
            return NOTHING
        case Every(parts, bonuses, without):
            roles = {"must": parts, "should": bonuses, "must_not": without}
            return {"bool": {role: [*map(query_of, nodes)] for role, nodes in roles.items() if nodes}}
        case AtLeast(parts, count):
            return {"bool": {"should": [*map(query_of, parts)], "minimum_should_match": count}}
        case Either(parts, others):
            return {"dis_max": {"queries": [*map(query_of, parts)], "tie_breaker": others}}
        case Worth(part, score):
            return {"constant_score": {"filter": query_of(part), "boost": score}}
    raise TypeError(node)


def _among(field: str, values: list[Any]) -> Json:
    parts = [
        {"terms": {field: values[start : start + _MOST_TERMS]}}
        for start in range(0, len(values), _MOST_TERMS)
    ]
    return {"bool": {"should": parts}} if parts[1:] else next(iter(parts), NOTHING)
