"""The API's operations. Most are an MCP tool under another name, with its arguments, guards and result."""

import re
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import PurePath
from typing import Any, Literal

from pydantic import Field

from weighup.errors import BadInput
from weighup.formats import option_text
from weighup.jobs.catalog.feeds import feeds
from weighup.jobs.catalog.search import DEEPEST, search
from weighup.jobs.catalog.show import show
from weighup.jobs.catalog.stock import update_stock
from weighup.jobs.read import read
from weighup.jobs.recommend.review import review
from weighup.mcp.catalog_tools import WHERE
from weighup.mcp.server import TOOLS
from weighup.mcp.tool import Call, Tool, arguments, request
from weighup.schemas.catalog import FeedsRequest, FeedsResult, ShowRequest, ShowResult
from weighup.schemas.common import Moment, PageFile
from weighup.schemas.importing import ImportRequest, ImportResult, StockRequest, StockResult
from weighup.schemas.read import ReadRequest, ReadResult
from weighup.schemas.review import ReviewRequest, ReviewResult
from weighup.schemas.search import SearchRequest, SearchResult
from weighup.web.problems import Refusal
from weighup.web.workers import Lane, import_apart

# A program has no files on the server, and always gets the whole result.
_UNSERVED = ("path", "paths", "offer_paths", "full")
_NAMES = {
    "search_product": "searchProducts",
    "get_product": "getProduct",
    "compare_products": "compareProducts",
    "plan_offers": "planOffers",
    "rank_offers": "rankOffers",
    "rank_stays": "rankStays",
    "plan_basket": "planBasket",
    "list_prices": "listPrices",
    "propose_weights": "proposeWeights",
    "draft_decision": "draftDecision",
    "record_choice": "recordChoice",
}
_TOOL_NAME = re.compile(rf"\b(?:{'|'.join(_NAMES)})\b")


@dataclass(frozen=True)
class Operation:
    method: Literal["GET", "POST"]
    path: str
    tool: Tool
    lane: Lane = "general"
    takes_file: bool = False  # as its body, with its arguments in the query
    deepest: int | None = None  # for one with pages: how many entries they reach

    @cached_property
    def names(self) -> list[str]:
        """Of the arguments that it takes."""
        unserved = _UNSERVED if self.takes_file else (*_UNSERVED, "sheet")
        return [name for name in self.tool.arguments.model_fields if name not in unserved]

    def reword(self, text: str) -> str:
        return renamed(self.tool.reword(text))


def renamed(text: str) -> str:
    for said in (" paths,", "Saved product pages by path, or "):
        text = text.replace(said, "")
    return _TOOL_NAME.sub(lambda found: _NAMES[found[0]], text)


def _as_tool(name: str, description: str | None = None) -> Tool:
    tool = next(one for one in TOOLS if one.name == name)
    return replace(tool, name=_NAMES.get(name, name), description=renamed(description or tool.description))


def _product(asked: Any, call: Call) -> ShowResult:
    try:
        return show(ShowRequest(id=asked.id), call.context)
    except BadInput as error:
        if error.code == "ambiguous_product":
            raise
        raise Refusal(404, "unknown_product.catalog", name=asked.id[:80]) from None


def _page(asked: Any, call: Call) -> ReadResult:
    if not (asked.html or asked.url):
        raise BadInput("inline_or_path.page")
    page = PageFile(
        name="html" if asked.html else "url",
        content=asked.html or None,
        url=asked.url,
        saved_at=asked.saved_at,
    )
    return read(ReadRequest(page=page), call.context)


def _resolve(asked: Any, call: Call) -> ReviewResult:
    if not asked.resolve:
        raise BadInput("nothing_given.resolve")
    token = call.context.caller.token
    return review(request(ReviewRequest, asked, by=asked.by or (token and token.name)), call.context)


def _import(asked: Any, call: Call) -> ImportResult:
    mapping = option_text.pairs("map", asked.map, "COLUMN=NAME")
    own = request(ImportRequest, asked, map=mapping, name=PurePath(asked.name).name or "input")
    return import_apart(own, call.upload, call.context)


OPERATIONS = [
    Operation(
        "GET",
        "/products",
        Tool(
            "searchProducts",
            "Search the catalog",
            "Find products by words, a model code, a SKU or a GTIN, with their price and stock. Ids are "
            "text: keep their leading zeros. null means unknown, never zero.",
            arguments(
                SearchRequest,
                "term where in_stock feed sort facets limit page currency all",
                term="Words or a code. Without it, every product.",
                where=WHERE,
                facets="What to count the matches by: brand, category, price, stock or a spec.",
            ),
            SearchResult,
            lambda asked, call: search(request(SearchRequest, asked), call.context),
            permission="product_search",
        ),
        "catalog",
        deepest=DEEPEST,
    ),
    Operation("GET", "/products/{id:path}", replace(_as_tool("get_product"), run=_product), "catalog"),
    Operation("POST", "/recommendations", _as_tool("recommend"), "advice"),
    Operation(
        "POST",
        "/comparisons",
        _as_tool(
            "compare_products",
            "Which product is best? Scores and ranks products given inline, by product_ids, by the "
            "addresses of their pages, or by a search, and says how sure the winner is. Pass specs as "
            "they are written.",
        ),
    ),
    Operation(
        "POST",
        "/offers",
        _as_tool(
            "rank_offers",
            "Where is one product cheapest, delivered? Adds shipping, duty, tax and currency to offers "
            "given inline, at addresses, or found by a query. winner stays null until two different "
            "readers agree on the leader; next_steps says what to fetch. It buys nothing.",
        ),
    ),
    Operation("POST", "/offer-plans", _as_tool("plan_offers")),
    Operation(
        "POST",
        "/pages",
        Tool(
            "readPage",
            "Read a product page",
            "The price, stock, seller, shipping and specs on one product page, given as HTML or by its "
            "address.",
            arguments(
                PageFile,
                "url saved_at",
                html=(str, Field("", description="The page, if you have it.")),
                url="The page to fetch; or with html, where it is from.",
            ),
            ReadResult,
            _page,
        ),
    ),
    Operation("POST", "/stays", _as_tool("rank_stays")),
    Operation("POST", "/baskets", _as_tool("plan_basket")),
    Operation("POST", "/verdicts", _as_tool("buy")),
    Operation("GET", "/prices", _as_tool("list_prices")),
    Operation("POST", "/decision/weights", _as_tool("propose_weights")),
    Operation("POST", "/decision/draft", _as_tool("draft_decision")),
    Operation("POST", "/decision/choice", _as_tool("record_choice")),
    Operation(
        "POST",
        "/stock",
        Tool(
            "updateStock",
            "Update stock",
            "Sets the count or the state of variants, in one transaction. An id that the catalog lacks is "
            "passed over with a warning. It changes no price.",
            arguments(StockRequest, "items feed"),
            StockResult,
            lambda asked, call: update_stock(request(StockRequest, asked), call.context),
            permission="catalog",
        ),
        "stock",
    ),
    Operation(
        "GET",
        "/feeds",
        Tool(
            "listFeeds",
            "List the feeds",
            "The catalog's feeds, with their sizes and the age of their stock.",
            arguments(FeedsRequest, ""),
            FeedsResult,
            lambda _, call: feeds(FeedsRequest(), call.context),
            permission="catalog",
        ),
    ),
    Operation(
        "POST",
        "/imports",
        Tool(
            "importFeed",
            "Import a feed",
            "Loads the body, a shop's export or feed in any format that weighup reads, into the catalog. "
            "All of it goes in, or none.",
            arguments(
                ImportRequest,
                "name feed kind replace dry_run currency region sheet encoding layout decimal",
                saved_at=(
                    Moment | None,
                    Field(None, description="The time of its stock, unless it states one."),
                ),
                map=(list[str], Field([], description="What a column is: 'Kosten=price'.")),
                name="The file's, which names the feed unless feed does.",
                replace="Also retire what the feed no longer lists.",
                dry_run="Only say how it is understood.",
            ),
            ImportResult,
            _import,
            permission="catalog",
        ),
        "import",
        takes_file=True,
    ),
    Operation(
        "GET",
        "/escalations",
        Tool(
            "listEscalations",
            "List the review queue",
            "What recommendations have escalated to the merchandiser, the most frequent first.",
            arguments(ReviewRequest, "reason all limit page"),
            ReviewResult,
            lambda asked, call: review(request(ReviewRequest, asked), call.context),
            permission="review",
        ),
        deepest=10**9,
    ),
    Operation(
        "POST",
        "/resolutions",
        Tool(
            "resolveEscalations",
            "Resolve escalations",
            "Marks them as dealt with: all of those named, or none.",
            arguments(ReviewRequest, "resolve by note", by="Who did; by default, the token's name."),
            ReviewResult,
            _resolve,
            permission="review",
        ),
    ),
]
