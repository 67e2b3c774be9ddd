"""The offers for one finalist."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal

from weighup.formats.offer_files import offers_in_sheet
from weighup.jobs.buy.shortlist import Shortlist
from weighup.jobs.catalog.show import show
from weighup.jobs.context import Context
from weighup.jobs.offers import offers
from weighup.schemas.catalog import ShowRequest
from weighup.schemas.common import TableFile
from weighup.schemas.offers import BuyerTerms, OffersRequest, OffersResult, RankedOffer
from weighup.schemas.recommend import Item

# What most often parts two prices under one name.
_TRAITS = ("ram", "storage")


@dataclass(frozen=True, slots=True)
class Priced:
    code: str
    item: Item
    name: str
    found: OffersResult | None  # None where there was nowhere to look

    @property
    def offer(self) -> RankedOffer | None:
        return self.found.leader if self.found else None

    @property
    def landed(self) -> str | None:
        return self.offer.landed_cost if self.offer else None

    @property
    def at_least(self) -> str | None:
        return f"{sum(Decimal(one.amount or 0) for one in self.offer.lines):f}" if self.offer else None

    @property
    def is_over_budget(self) -> bool:
        return self.offer is not None and "over_budget" in self.offer.flags


def name_of(item: Item) -> str:
    """As a shop would list it."""
    words = (item.brand, item.name, *item.options.values())
    return " ".join(
        one for one in words if one and (one is item.name or one.casefold() not in item.name.casefold())
    )


def own_offers(shortlist: Shortlist) -> list[TableFile]:
    """A catalog's feed is a shop, and a sheet's rows are offers where they name one."""
    request = shortlist.request
    if request.source:
        name, rows = request.source.name, offers_in_sheet(request.source)
    else:
        name, rows = (
            "catalog",
            [_as_offer(one) for one in shortlist.found.items if one.price and not request.pages],
        )
    return [TableFile(name=name, content=json.dumps(rows))] if rows else []


def _as_offer(item: Item) -> dict[str, str]:
    return {
        "retailer": item.feed,
        "title": name_of(item),
        "sticker": f"{item.price} {item.currency or item.currency_sign or ''}".strip(),
        "stock_state": "" if item.stock_state == "unknown" else item.stock_state,
        "snapshot_ts": item.stock_at or "",
        "source_url": item.url or "",
    }


def priced(code: str, shortlist: Shortlist, files: Sequence[TableFile], context: Context) -> Priced:
    request, item = shortlist.request, shortlist.items[code]
    name, is_live = name_of(item), request.search and not context.offline
    pages = [*request.pages, *request.offer_pages]
    if not (is_live or files or pages):
        return Priced(code, item, name, None)
    product = show(ShowRequest(id=code), shortlist.context)
    specs = (
        *product.specs,
        *(spec for one in product.variants if one.id == product.variant_id for spec in one.specs),
    )
    asked = OffersRequest(
        **request.model_dump(include={*BuyerTerms.model_fields, "shipping"}),
        **(request.model_dump(include={"shops", "sources", "depth", "cart_test"}) if is_live else {}),
        files=[*files],
        pages=[one for one in pages if one.content is not None],
        addresses=[one.url for one in pages if one.content is None and one.url],
        query=name[:300] if is_live else None,
        product=name,
        among_others=True,
        traits=" ".join(one.raw for one in specs if one.attribute in _TRAITS),
        budget=shortlist.budget,
    )
    return Priced(code, item, name, offers(asked, context))
