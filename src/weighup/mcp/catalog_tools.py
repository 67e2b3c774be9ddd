"""The tools that answer from the catalog, and `compare`."""

from typing import Any

from pydantic import Field

from weighup.jobs.catalog.search import search
from weighup.jobs.catalog.show import show
from weighup.jobs.compare import compare
from weighup.jobs.recommend.answer import recommend
from weighup.mcp import inputs
from weighup.mcp.tool import Call, Tool, arguments, kept, request, rows
from weighup.messages import say
from weighup.render.common import money
from weighup.schemas.catalog import ShowRequest, ShowResult
from weighup.schemas.compare import CompareRequest, CompareResult
from weighup.schemas.recommend import RecommendRequest, RecommendResult
from weighup.schemas.search import FoundProduct, ProductList, SearchError, SearchRequest

WHERE = "Conditions that must hold, such as 'weight < 3 lb' or 'brand = Acme'."
RATES = "What 1 of another currency is worth in the reply's: {'EUR': 1.10}."
WEIGHTS = "Relative: {'price': 2, 'weight': 1}. One alone, under 1, is a share."
PRESET = "balanced, budget, travel or performance."
ORDERS: Any = (
    dict[str, dict[str, Any]],
    Field({}, description="To rank words, best first: {'processor': {'order': ['i7', 'i5']}}."),
)


def _search_product(asked: Any, call: Call) -> ProductList:
    found = search(request(SearchRequest, asked, term=asked.proname), call.context)
    data = [
        FoundProduct(
            productID=one.id,
            productName=one.name,
            productDescription=one.description,
            productPrice=one.price and money(one.price, one.currency, one.currency_sign),
            currency=one.currency,
            stock_state=one.stock_state,
            feed=one.feed,
        )
        for one in found.results
    ]
    error = SearchError(
        status=not found.total,
        message=None if found.total else say("search_product.none", term=asked.proname),
    )
    return ProductList(
        data=data,
        error=error,
        **found.model_dump(include={"total", "page", "partial", "corrections", "warnings"}),
    )


def _compare(asked: Any, call: Call) -> CompareResult:
    files = {
        "source": inputs.one_table("products", asked, call.folders),
        "pages": inputs.pages_at(asked.pages, call.folders),
    }
    return compare(request(CompareRequest, asked, **files), call.context)


TOOLS = [
    Tool(
        "search_product",
        "Search the catalog",
        "Find products in the imported catalog by words, a model code, a SKU or a GTIN. Ids are text: "
        "keep their leading zeros. With no match, data is empty and error.status is true.",
        arguments(
            SearchRequest,
            "where in_stock sort limit page",
            proname=(str, Field(description="The search term.", max_length=10_000)),
            where=WHERE,
        ),
        ProductList,
        _search_product,
        permission="product_search",
    ),
    Tool(
        "get_product",
        "Get a product",
        "One catalog product with its specs, variants, price and stock.",
        arguments(ShowRequest, "id", id="Its id, SKU or GTIN; feed:id where two feeds share one."),
        ShowResult,
        lambda asked, call: show(ShowRequest(id=asked.id), call.context),
        kept(
            "id feed name brand categories description variant_id price list_price currency currency_sign "
            "price_assumed stock_state quantity stock_at status warnings",
            specs=rows("name raw value unit assumed"),
            variants=rows("id options price currency stock_state status"),
        ),
    ),
    Tool(
        "compare_products",
        "Compare products",
        "Which product is best? Reads messy specs, converts units, scores and ranks, and says how sure "
        "the winner is. Give products inline, a spec sheet by path, product pages, catalog product_ids, "
        "or a catalog search. Pass specs as they are written ('3.5 lb', '1 TB SSD'), and leave out what "
        "you do not know.",
        arguments(
            CompareRequest,
            "search limit criteria weights preset directions where budget corrections top currency region "
            "rates",
            products=inputs.inline(
                "One object a product: {'name': 'A', 'price': '$999', 'weight': '1.2 kg'}."
            ),
            path=inputs.path("A spec sheet: CSV, xlsx or JSON."),
            pages=inputs.paths("Saved product pages by path, or their addresses."),
            attributes=ORDERS,
            **inputs.LAYOUT,
            product_ids=(
                list[str],
                Field(
                    [], description="Of the catalog; or, with a sheet, which of its rows.", max_length=1000
                ),
            ),
            search="Compare what this finds in the catalog.",
            criteria="Score only these. By default, all that have a direction.",
            weights=WEIGHTS,
            preset=PRESET,
            directions="For a criterion whose better direction is not known.",
            where=WHERE,
            budget="Also pick the best within it.",
            region="The country that settles $ and ¥.",
            rates=RATES,
        ),
        CompareResult,
        _compare,
        kept(
            "winner set_aside not_checked warnings",
            confidence=kept("level message margin"),
            recommendations=rows("product_id product_name type category")
            | {0: kept("highlights considerations")},
            comparison_matrix=kept(
                "",
                products=rows("product_id name price total_score rank incomplete reason"),
                criteria=rows("name weight scored"),
                cells={"__all__": rows("display_value indicator")},
                metadata=kept("currency currency_sign"),
            ),
        ),
        is_open_world=True,
    ),
    Tool(
        "recommend",
        "Recommend from the catalog",
        "Answer a shopper from the merchant's catalog, within the merchant's policy: a ranked list, a "
        "table, a bundle candidate, a question, or an escalation. It never sets a price or issues a code. "
        "What needs a person joins the merchant's review queue.",
        arguments(
            RecommendRequest,
            "text category where budget stretch fits cart in_stock answer feed limit currency rates",
            text="The shopper's own words, in English.",
            rates=RATES,
        ),
        RecommendResult,
        lambda asked, call: recommend(request(RecommendRequest, asked), call.context),
        kept(
            "outcome message not_understood total table bundle question excluded_counts escalations warnings",
            understood=rows("said meaning hard"),
            items=rows(
                "product_id variant_id name options url price currency currency_sign stretch "
                "stock_state evidence unmet promotions"
            ),
        ),
        is_read_only=False,
        is_idempotent=False,
    ),
]
