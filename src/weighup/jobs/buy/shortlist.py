"""The products that meet a need, from the catalog or from a sheet or pages put into one for the while."""

import json
import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from tempfile import TemporaryDirectory

from weighup.errors import BadInput
from weighup.formats.pages.as_sheet import ids_of
from weighup.jobs.buy.candidates import Candidate, candidate_of, merged
from weighup.jobs.catalog.importing import import_feed
from weighup.jobs.compare import compare
from weighup.jobs.context import Context
from weighup.jobs.offers_handed import Handed, read_handed
from weighup.jobs.page_sheet import page_sheet
from weighup.jobs.recommend.answer import answer
from weighup.jobs.recommend.briefs import asking_of
from weighup.jobs.recommend.shop import Shop, open_shop
from weighup.jobs.recommend.shortlist import Brief, Pick, allowed, passing, shortlist
from weighup.messages import Message, message
from weighup.products.catalog import CatalogProduct
from weighup.products.goods import goods_named
from weighup.products.query import Every
from weighup.rules.offers.picking import tokens
from weighup.schemas.buy import BuyRequest
from weighup.schemas.common import Note, note
from weighup.schemas.compare import CompareRequest, CompareResult
from weighup.schemas.importing import ImportRequest
from weighup.schemas.recommend import RecommendRequest, RecommendResult
from weighup.values.places import Place
from weighup.values.text import name_key

_Titles = Sequence[tuple[set[str], str]]  # of the offers handed in: the words of each, and its letters

MOST = 2000
# Another shop may ask less than the list price. The budget itself is held against the landed cost.
_STRETCH = "15%"
# Shares of the weight. With half, the worst on what the need leans to cannot win.
_PREFERRED, _INSISTED = 0.5, 0.99
_SUPERLATIVE = re.compile(r"(?i)\b(?:\w+est|least|most)\b")
# The faults that lie in the weights, preset, orders or bounds, and not in the products.
_OF_CRITERIA = (
    *("unknown_criterion", "bad_weight", "unknown_preset"),
    *("order_unused", "price_is_money", "unnamed_attribute"),
    *("bad_bounds", "bad_condition", "bad_amount", "unit_needed"),
)


@dataclass(frozen=True, slots=True)
class Shortlist:
    request: BuyRequest
    shop: Shop  # whose catalog holds the products
    place: Place
    handed: Handed  # the offers for any of them
    found: RecommendResult
    candidates: Mapping[str, Candidate]
    levels: Sequence[Sequence[str]]  # their codes, from those that meet the most preferences down
    offered: frozenset[str]  # those that an offer which was handed in seems to name
    kind: str
    left_out: Sequence[Message]  # those that `found` does not count
    notes: Sequence[Note]

    @property
    def budget(self) -> str | None:
        return next((one.value for one in self.found.understood if one.kind == "budget" and one.value), None)

    def compared(self, codes: Sequence[str], **shown: Mapping[str, str]) -> CompareResult:
        """`shown` are prices and names in place of the catalog's."""
        request = self.request
        leaning = {one.attribute: one for one in self.found.understood if one.kind == "order"}
        shares = {
            name: _INSISTED if _SUPERLATIVE.search(one.said) else _PREFERRED for name, one in leaning.items()
        }
        fields = {
            "product_ids": codes,
            "weights": request.weights or shares,
            "directions": {name: one.value for name, one in leaning.items()},
            "currency": self.place.currency,
            "region": self.place.country,
            **shown,
            **request.model_dump(include={"preset", "attributes", "bounds", "rates"}, exclude_unset=True),
        }
        return compare(CompareRequest.model_validate(fields), self.shop.context)

    def check_criteria(self, code: str) -> None:
        """A product with no rival is not compared, so the criteria are tried on it beside any others."""
        request = self.request
        if not (request.weights or request.preset or request.attributes or request.bounds):
            return
        codes = [code, *(f"{one.feed}:{one.variants[0].id}" for one in _some_products(self.shop))]
        try:
            # At one price, no rate of exchange is needed.
            self.compared(codes, prices=dict.fromkeys(codes, f"1 {self.place.currency}"))
        except BadInput as error:
            if error.code in _OF_CRITERIA:
                raise


@contextmanager
def shortlisted(request: BuyRequest, place: Place, context: Context) -> Iterator[Shortlist]:
    if request.source and request.pages:
        raise BadInput("sheet_or_pages")
    if not (request.is_own or request.need.strip() or request.where):
        raise BadInput("no_input.buy")
    with ExitStack() as stack:
        own, notes = context, []
        if request.is_own:
            folder = stack.enter_context(TemporaryDirectory(ignore_cleanup_errors=True))
            own = replace(context, home=Path(folder), kept_open=None, policy_file=None)
            notes = _imported(request, place, own, context)
        try:
            shop = stack.enter_context(open_shop(own))
        except BadInput as error:
            raise (BadInput("empty_catalog.buy") if error.code == "empty_catalog" else error) from None
        yield _meeting(request, place, shop, notes)


def _imported(request: BuyRequest, place: Place, own: Context, context: Context) -> list[Note]:
    notes: list[Note] = []
    if source := request.source:
        content = (
            source.content.encode(errors="replace") if isinstance(source.content, str) else source.content
        )
        fields = source.model_dump(include={"name", "sheet", "encoding", "layout", "decimal", "map"})
    else:
        _, pages, said = page_sheet(CompareRequest(pages=request.pages), context.vocabulary(), context)
        rows = [one.cells | {"gtin": one.gtin or ""} for one in pages]
        content, fields = json.dumps(rows).encode(), {"name": "pages"}
        notes = [note(one, "en") for one in said]
    feed = ImportRequest(content=content, region=place.country, currency=request.currency, **fields)
    warnings = import_feed(feed, own).warnings
    if not request.currency and any(one.code == "no_currency" for one in warnings):
        warnings = import_feed(feed.model_copy(update={"currency": place.currency}), own).warnings
        if all(one.code != "no_currency" for one in warnings):
            notes.append(note(message("currency_assumed.buy", currency=place.currency), "en"))
    return [*notes, *warnings]


def _meeting(request: BuyRequest, place: Place, shop: Shop, notes: list[Note]) -> Shortlist:
    """By `recommend`, but with nothing put before a merchant: this is the buyer's own question."""
    asked = RecommendRequest(
        text=request.need,
        where=request.where,
        budget=request.budget,
        answer="list",
        currency=place.currency,
        rates=request.rates,
    )
    brief = asking_of(asked, shop).briefs[0]
    thing, everything = brief.need.thing, shop.shelf.scope.matches
    kind = thing.constraint.said if thing else brief.need.unsold or ""
    left_out = []
    if request.is_own and kind:
        named = shop.index.products(Every([everything, thing.node])) if thing else 0
        total = shop.index.products(everything)
        # A sheet of kettles need not say "kettle", or say it of each.
        if not thing or (goods_named(kind) and 2 * named < total and not _has_categories(shop)):
            asked = asked.model_copy(update={"text": re.sub(re.escape(kind), "", asked.text, flags=re.I)})
            notes.append(note(message("kind_assumed.some" if thing else "kind_assumed", name=kind), "en"))
        elif named < total:
            left_out.append(message("not_met.kind", count=total - named, name=kind))
    if brief.budget:
        asked = asked.model_copy(update={"stretch": _STRETCH})
    brief, found = asking_of(asked, shop).briefs[0], answer(asked, shop)
    if request.weights and (leaning := brief.need.leaning):
        notes.append(note(message("leaning_unused", said=leaning.said), "en"))
    if (
        request.is_own
        and not brief.is_clear
        and (count := shop.index.products(Every([everything, shop.stock.sold_out()])))
    ):
        left_out.append(message("not_met.sold_out", count=count))
    saved = [one for one in request.offer_pages if one.content is not None]
    handed = read_handed(request.offer_files, saved, place, shop.context)
    titles = _titles(handed)
    # Of a sheet or pages, nothing need be asked but a choice among them.
    levels = _levels(request, brief, shop, titles) if brief.is_clear or request.is_own else []
    candidates = {one.code: one for level in levels for one in level}
    offered = frozenset(code for code, one in candidates.items() if _is_offered(one.product.name, titles))
    codes = [[one.code for one in level] for level in levels]
    return Shortlist(request, shop, place, handed, found, candidates, codes, offered, kind, left_out, notes)


def _some_products(shop: Shop) -> list[CatalogProduct]:
    places = shop.index.best(shop.shelf.scope.matches, 20, is_scored=False)
    return [*shop.catalog.products.load([number for number, _ in places]).values()]


def _has_categories(shop: Shop) -> bool:
    return any(one.categories for one in _some_products(shop))


def _is_offered(name: str, titles: _Titles) -> bool:
    words, key = tokens(name), name_key(name)
    return any(words <= own or key in squeezed for own, squeezed in titles)


def _levels(request: BuyRequest, brief: Brief, shop: Shop, titles: _Titles) -> list[list[Candidate]]:
    pages = dict(zip(ids_of([one.name for one in request.pages]), request.pages, strict=True))

    def listed(own: Brief) -> Iterator[tuple[Pick, Candidate]]:
        node = allowed(own, shop)
        for pick in shortlist(own, shop, MOST):
            # Of its other variants, those that an offer names.
            is_asked = pick.product.variants[1:] and _is_offered(pick.product.name, titles)
            others = passing(pick.number, pick.product, node, own, shop) if is_asked else ()
            for one in (pick, *others):
                name = " ".join([one.product.name, *one.variant.options.values()])
                if one is pick or _is_offered(name, titles):
                    yield one, candidate_of(one, brief, shop, pages, request.is_own)

    found = {one.code: (pick.rank, one) for pick, one in listed(brief)}
    # An offer may yet price what has no list price, or too high a one.
    for pick, one in listed(replace(brief, budget=None, unstretched=None)) if brief.budget else ():
        if not one.price or _is_offered(one.product.name, titles):
            found.setdefault(one.code, (pick.rank, one))
    # A rank opens with how nearly it is the thing, and then with the preferences that it meets.
    nearest = min((rank[0] for rank, _ in found.values()), default=0)
    levels: dict[float, list[Candidate]] = {}
    for rank, one in found.values():
        if rank[0] == nearest:
            levels.setdefault(rank[1], []).append(one)
    return [merged(levels[level]) for level in sorted(levels)]


def _titles(handed: Handed) -> _Titles:
    titles = {one.title or one.variant_key or "" for one in handed.rows.offers}
    titles |= {one.read.title or "" for one in handed.pages}
    return [(tokens(one), name_key(one)) for one in titles]
