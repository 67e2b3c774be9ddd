"""The products that meet a need, from the catalog or from a sheet or pages put into one for the while."""

import json
import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from tempfile import TemporaryDirectory

from weighup.errors import BadInput
from weighup.formats.offer_files import read_offer_files
from weighup.formats.pages.as_sheet import ids_of
from weighup.formats.pages.reading import read_page_file
from weighup.jobs.buy.candidates import Candidate, candidate_of, merged
from weighup.jobs.catalog.importing import import_feed
from weighup.jobs.compare import compare
from weighup.jobs.context import Context
from weighup.jobs.page_sheet import page_sheet
from weighup.jobs.recommend.answer import answer
from weighup.jobs.recommend.briefs import asking_of
from weighup.jobs.recommend.shop import Shop, open_shop
from weighup.jobs.recommend.shortlist import Brief, shortlist
from weighup.messages import message
from weighup.rules.offers.picking import tokens
from weighup.schemas.buy import BuyRequest
from weighup.schemas.common import Note, note
from weighup.schemas.compare import CompareRequest, CompareResult
from weighup.schemas.importing import ImportRequest
from weighup.schemas.recommend import RecommendRequest, RecommendResult
from weighup.values.dates import Calendar
from weighup.values.places import Place

MOST = 2000
# Another shop may ask less than the list price. The budget itself is held against the landed cost.
_STRETCH = "15%"
# Shares of the weight. With half, the worst on what the need leans to cannot win.
_PREFERRED, _INSISTED = 0.5, 0.99
_SUPERLATIVE = re.compile(r"(?i)\b(?:\w+est|least|most)\b")


@dataclass(frozen=True, slots=True)
class Shortlist:
    request: BuyRequest
    shop: Shop  # whose catalog holds the products
    place: Place
    found: RecommendResult
    candidates: Mapping[str, Candidate]
    offered: frozenset[str]  # those that an offer which was handed in seems to name
    kind: str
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
            **request.model_dump(include={"preset", "attributes", "rates"}, exclude_unset=True),
        }
        return compare(CompareRequest.model_validate(fields), self.shop.context)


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
    if (unsold := brief.need.unsold) and request.is_own:  # a sheet of kettles need not say "kettle"
        asked = asked.model_copy(update={"text": re.sub(re.escape(unsold), "", asked.text, flags=re.I)})
        notes.append(note(message("kind_assumed", name=unsold), "en"))
    if brief.budget:
        asked = asked.model_copy(update={"stretch": _STRETCH})
    brief, found = asking_of(asked, shop).briefs[0], answer(asked, shop)
    if request.weights and (leaning := brief.need.leaning):
        notes.append(note(message("leaning_unused", said=leaning.said), "en"))
    # Of a sheet or pages, nothing need be asked but a choice among them.
    is_answered = brief.is_clear or request.is_own
    candidates, offered = _candidates(request, brief, shop, place) if is_answered else ([], frozenset[str]())
    kind = brief.need.thing.constraint.said if brief.need.thing else unsold or ""
    return Shortlist(request, shop, place, found, {one.code: one for one in candidates}, offered, kind, notes)


def _candidates(
    request: BuyRequest, brief: Brief, shop: Shop, place: Place
) -> tuple[list[Candidate], frozenset[str]]:
    pages = dict(zip(ids_of([one.name for one in request.pages]), request.pages, strict=True))
    titles = [*map(tokens, {*_titles(request, place, shop.context)})]

    def listed(own: Brief) -> dict[str, tuple[object, Candidate]]:
        # A rank opens with how nearly it is the thing, and how many preferences it meets.
        found = (
            (pick.rank[:2], candidate_of(pick, brief, shop, pages, request.is_own))
            for pick in shortlist(own, shop, MOST)
        )
        return {one.code: (aptness, one) for aptness, one in found}

    def is_offered(one: Candidate) -> bool:
        return any(map(tokens(one.product.name).issubset, titles))

    found = listed(brief)
    if brief.budget:  # an offer may yet price what has no list price, or too high a one
        others = listed(replace(brief, budget=None, unstretched=None)).items()
        found = {code: one for code, one in others if not one[1].price or is_offered(one[1])} | found
    best = min((aptness for aptness, _ in found.values()), default=None)  # type: ignore[type-var]
    apt = merged([one for aptness, one in found.values() if aptness == best])
    return apt, frozenset(one.code for one in apt if is_offered(one))


def _titles(request: BuyRequest, place: Place, context: Context) -> Iterator[str]:
    reads = read_offer_files(request.offer_files, place, Calendar(context.now, place.country))
    yield from (one.title or one.variant_key or "" for one in reads.offers)
    pages = (read_page_file(one, context.now) for one in request.offer_pages if one.content is not None)
    yield from (one.offer.title or "" for one in pages if one.offer)
