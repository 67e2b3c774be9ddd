"""The catalog: searching it, one product, a recommendation, and the review queue."""

from dataclasses import replace
from urllib.parse import urlencode

from weighup.errors import BadInput
from weighup.formats import option_text
from weighup.jobs.catalog.search import DEEPEST, search
from weighup.jobs.catalog.show import show
from weighup.jobs.recommend.answer import answer, recommend
from weighup.jobs.recommend.review import review
from weighup.jobs.recommend.shop import open_shop
from weighup.render import recommend as recommended
from weighup.render.blocks import Lines
from weighup.render.products import found_text, product_document
from weighup.schemas.catalog import ShowRequest
from weighup.schemas.common import validate
from weighup.schemas.recommend import RecommendRequest
from weighup.schemas.review import ReviewRequest
from weighup.schemas.search import SearchRequest
from weighup.web.pages import fields
from weighup.web.pages.forms import Field
from weighup.web.pages.work import RESTORE, Page, Work

_PER_PAGE = 20
_FACETS = ("category", "brand", "price", "stock")
_SORTS = [("", "Best match"), ("price", "Lowest price"), ("-price", "Highest price")]
_OF_SEARCH = {
    "term": Field("Search for", kind="search"),
    "where": fields.WHERE,
    "sort": Field("Sort by", flags="sort", kind="choice", choices=_SORTS),
    "facets": Field("Also narrow by", "Any spec, such as color or size.", "facet"),
    "in_stock": Field("Known to be in stock", kind="tick"),
}
_OF_RECOMMEND = {
    "text": Field(
        "What are you looking for?", "In your own words: wide trail shoes, size 10, under $120", kind="search"
    ),
    "fits": Field("It must fit", "A product or a model.", "fits"),
    "answer": Field(
        "Answer with",
        kind="choice",
        choices=[
            ("", "What suits the question"),
            ("list", "A list"),
            ("table", "A table"),
            ("bundle", "A bundle"),
        ],
    ),
    "in_stock": Field("Known to be in stock", kind="tick"),
}
_OF_REVIEW = {
    "resolve": Field("Dealt with"),
    "by": Field("Your name", flags="by"),
    "note": Field("What was done"),
}


def _search(work: Work) -> None:
    form = work.form
    with work.at("term"):
        page = work.whole("page") or 1
    given = {
        "where": [*form.lines("where"), *form.all("keep")],
        "facets": [*_FACETS, *option_text.names(form.lines("facets"))],
        "in_stock": "in_stock" in form,
        "limit": _PER_PAGE,
        "page": page,
    }
    result = search(validate(SearchRequest, given | work.texts("term sort"), "search"), work.context)

    def address(keep: list[str], page: int = 1) -> str:
        own = [(name, text) for name, text in form if name in _OF_SEARCH and text]
        return "/catalog?" + urlencode(
            [*own, *(("keep", one) for one in keep), *[("page", str(page))] * (page > 1)]
        )

    work.shown |= {
        "result": result,
        "found": found_text(result),
        "address": address,
        "has_more": page * _PER_PAGE < min(result.total, DEEPEST),
    }


def _product(work: Work) -> None:
    product = show(ShowRequest(id=work.form.text("id")), work.context)
    opening, *parts = product_document(product).blocks
    facts = opening.lines[1:] if isinstance(opening, Lines) else []  # the page's heading is its name
    url = next(one.url for one in product.variants if one.id == product.variant_id)
    lines = [replace(one, link=url) if url and one.text.endswith(url) else one for one in facts]
    work.shown |= {"product": product, "parts": [Lines(lines), *parts]}


def _recommend(work: Work) -> None:
    given = work.texts("text fits answer")
    if work.action == RESTORE and not given:
        return
    request = validate(
        RecommendRequest, given | {"in_stock": "in_stock" in work.form, "limit": 8}, "recommend"
    )
    if work.action != RESTORE:
        result = recommend(request, work.context)
    elif request.text or request.fits:
        with open_shop(work.context) as shop:  # to come back to an answer raises nothing a second time
            result = answer(request, shop)
    else:
        return
    work.shown |= {"result": result, "worded": recommended}


def _review(work: Work) -> None:
    form, token = work.form, work.context.caller.token
    if "by" not in form and token:
        form.set("by", token.name)
    listing = {"all": "all" in form, "page": work.whole("page") or 1}
    work.shown["result"] = review(validate(ReviewRequest, listing, "review"), work.context)
    if work.action != "resolve":
        return
    if not form.all("resolve"):
        raise BadInput("nothing_given.review")
    given = {"resolve": form.all("resolve"), **work.texts("by note")}
    work.shown["result"] = review(validate(ReviewRequest, listing | given, "review"), work.context)
    form.drop("resolve", "note")


PAGES = (
    Page("/catalog", "catalog.html", "product_search", _OF_SEARCH, _search, lane="catalog"),
    Page("/product", "product.html", "advice", {"id": Field("Product")}, _product, lane="catalog"),
    Page("/recommend", "recommend.html", "advice", _OF_RECOMMEND, _recommend, lane="advice"),
    Page("/review", "review.html", "review", _OF_REVIEW, _review),
)
