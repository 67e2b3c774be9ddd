"""The products that meet a need, from the catalog or from a sheet or pages put into one for the while."""

import json
import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from tempfile import TemporaryDirectory

from weighup.errors import BadInput
from weighup.jobs.catalog.importing import import_feed
from weighup.jobs.compare import compare
from weighup.jobs.context import Context
from weighup.jobs.page_sheet import page_sheet
from weighup.jobs.recommend.answer import answer
from weighup.jobs.recommend.briefs import asking_of
from weighup.jobs.recommend.items import item_of
from weighup.jobs.recommend.shop import Shop, open_shop
from weighup.jobs.recommend.shortlist import Brief, shortlist
from weighup.messages import message
from weighup.schemas.buy import BuyRequest
from weighup.schemas.common import Note, note
from weighup.schemas.compare import CompareRequest, CompareResult
from weighup.schemas.importing import ImportRequest
from weighup.schemas.recommend import Item, RecommendRequest, RecommendResult
from weighup.values.places import Place

_MOST = 50
# Another shop may ask less than the list price. The budget itself is held against the landed cost.
_STRETCH = "15%"
_PREFERRED = 0.35  # the share of the weight for what the need leans to, as for a first priority in `decide`


@dataclass(frozen=True, slots=True)
class Shortlist:
    request: BuyRequest
    context: Context  # whose catalog holds the products
    place: Place
    found: RecommendResult
    notes: Sequence[Note]

    @property
    def items(self) -> dict[str, Item]:
        return {f"{one.feed}:{one.variant_id}": one for one in self.found.items}

    @property
    def budget(self) -> str | None:
        return next((one.value for one in self.found.understood if one.kind == "budget" and one.value), None)

    def compared(self, codes: Sequence[str], prices: Mapping[str, str] | None = None) -> CompareResult:
        request = self.request
        leaning = {
            one.attribute: one.value for one in self.found.understood if one.kind == "order" and one.attribute
        }
        fields = {
            "product_ids": codes,
            "prices": prices or {},
            "weights": request.weights or dict.fromkeys(leaning, _PREFERRED),
            "directions": leaning,
            "currency": self.place.currency,
            "region": self.place.country,
            **request.model_dump(include={"preset", "attributes", "rates"}, exclude_unset=True),
        }
        return compare(CompareRequest.model_validate(fields), self.context)


@contextmanager
def shortlisted(request: BuyRequest, place: Place, context: Context) -> Iterator[Shortlist]:
    if request.source and request.pages:
        raise BadInput("sheet_or_pages")
    if not (request.source or request.pages):
        yield _meeting(request, place, context, [])
        return
    with TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        own = replace(context, home=Path(folder), kept_open=None, policy_file=None)
        yield _meeting(request, place, own, _imported(request, place, own, context))


def _imported(request: BuyRequest, place: Place, own: Context, context: Context) -> list[Note]:
    notes: list[Note] = []
    if source := request.source:
        content = (
            source.content.encode(errors="replace") if isinstance(source.content, str) else source.content
        )
        fields = source.model_dump(include={"name", "sheet", "encoding", "layout", "decimal", "map"})
    else:
        table, _, said = page_sheet(CompareRequest(pages=request.pages), context.vocabulary(), context)
        rows = [dict(zip(table.headers, row, strict=True)) for row in zip(*table.columns, strict=True)]
        content, fields, notes = (
            json.dumps(rows).encode(),
            {"name": "pages"},
            [note(one, "en") for one in said],
        )
    feed = ImportRequest(content=content, region=place.country, currency=place.currency, **fields)
    return [*notes, *import_feed(feed, own).warnings]


def _meeting(request: BuyRequest, place: Place, context: Context, notes: list[Note]) -> Shortlist:
    """By `recommend`, but with nothing put before a merchant: this is the buyer's own question."""
    is_own = bool(request.source or request.pages)
    if not (is_own or request.need.strip() or request.where):
        raise BadInput("no_input.buy")
    asked = RecommendRequest(
        text=request.need,
        where=request.where,
        budget=request.budget,
        answer="list",
        limit=_MOST,
        currency=place.currency,
        rates=request.rates,
    )
    try:
        with open_shop(context) as shop:
            brief = asking_of(asked, shop).briefs[0]
            if is_own and (unsold := brief.need.unsold):  # a sheet of kettles need not say "kettle"
                text = re.sub(re.escape(unsold), "", asked.text, flags=re.IGNORECASE)
                asked = asked.model_copy(update={"text": text})
                brief = asking_of(asked, shop).briefs[0]
                notes.append(note(message("kind_assumed", name=unsold), "en"))
            if brief.budget:
                asked = asked.model_copy(update={"stretch": _STRETCH})
                brief = asking_of(asked, shop).briefs[0]
            found = answer(asked, shop)
            is_open = is_own and not brief.is_clear  # nothing was asked but a choice among them
            if is_open:
                found = _with(found, brief, shop)
            if brief.budget and (is_open or "price_unknown" in found.excluded_counts):
                # An offer may yet price those that the sheet does not.
                found = _with(found, replace(brief, budget=None, unstretched=None), shop, only_unpriced=True)
    except BadInput as error:
        raise (BadInput("empty_catalog.buy") if error.code == "empty_catalog" else error) from None
    return Shortlist(request, context, place, found, notes)


def _with(found: RecommendResult, brief: Brief, shop: Shop, only_unpriced: bool = False) -> RecommendResult:
    every = (item_of(brief, pick, shop) for pick in shortlist(brief, shop, _MOST))
    if not (added := [one for one in every if one.price is None or not only_unpriced]):
        return found
    counts = {reason: count for reason, count in found.excluded_counts.items() if reason != "price_unknown"}
    changes = {"items": [*found.items, *added], "total": found.total + len(added), "excluded_counts": counts}
    return found.model_copy(update=changes | {"question": None})
