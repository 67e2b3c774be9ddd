"""The offers for one finalist."""

import json
from dataclasses import dataclass
from decimal import Decimal

from weighup.jobs.buy.candidates import Candidate, build_of, label_of, namesakes, specs_of
from weighup.jobs.buy.shortlist import Shortlist
from weighup.jobs.context import Context
from weighup.jobs.offers import offers_among
from weighup.jobs.offers_handed import read_handed
from weighup.schemas.common import TableFile
from weighup.schemas.offers import BuyerTerms, OffersRequest, OffersResult, RankedOffer, SetAsideOffer, Sought


@dataclass(frozen=True, slots=True)
class Priced:
    candidate: Candidate
    label: str
    found: OffersResult | None  # None where there was nowhere to look

    @property
    def offer(self) -> RankedOffer | None:
        """The cheapest that is plainly of it and may be within the budget, if any is."""
        rows = self.found.ranking if self.found else []
        return min(
            rows, key=lambda one: ("match_doubtful" in one.flags, "over_budget" in one.flags), default=None
        )

    @property
    def is_doubtful(self) -> bool:
        return bool(self.offer and "match_doubtful" in self.offer.flags)

    @property
    def landed(self) -> str | None:
        return self.offer.landed_cost if self.offer else None

    @property
    def at_least(self) -> str | None:
        return f"{sum(Decimal(one.amount or 0) for one in self.offer.lines):f}" if self.offer else None

    @property
    def is_confirmed(self) -> bool:
        return bool(self.found and self.found.winner and self.found.winner == self.offer)

    @property
    def is_over_budget(self) -> bool:
        """With no offer, the list price is all there is to go by."""
        return "over_budget" in self.offer.flags if self.offer else self.candidate.is_over

    @property
    def refused(self) -> SetAsideOffer | None:
        """With no offer left, one that was for this product and was set aside."""
        rows = self.found.set_aside if self.found and not self.offer else ()
        return next((one for one in rows if one.reason not in ("other_variant", "lead_only")), None)

    @property
    def is_out(self) -> bool:
        # An offer that lacks only a rate of exchange may yet be the best.
        refused = self.refused
        return refused.reason != "conversion_unverified" if refused else self.is_over_budget


def priced(one: Candidate, shortlist: Shortlist, context: Context, may_search: bool) -> Priced:
    request, place, others = shortlist.request, shortlist.place, namesakes(one, shortlist.shop)
    label = label_of(one, others)
    is_live = may_search and request.search and not context.offline and context.may("live_shops")
    own = [TableFile(name=f"{one.product.feed} (listed)", content=json.dumps(one.rows))] if one.rows else []
    pages = [*one.pages, *request.offer_pages]
    if not (is_live or own or request.offer_files or pages):
        return Priced(one, label, None)
    sought = Sought(
        kind=" ".join([shortlist.kind, *one.product.categories]),
        bare_name=one.name[one.name.find(one.product.name) :],
        build=build_of(specs_of(one.product, one.variant)),
        namesakes=[*map(build_of, others)],
        price=one.price.amount if one.price else None,
        price_currency=(one.price and one.price.currency) or place.currency,
        own=[
            *(file.name for file in own),
            *(name for page in one.pages for name in (page.name, page.url) if name),
        ],
    )
    asked = OffersRequest(
        **request.model_dump(include={*BuyerTerms.model_fields, "shipping", "arrives"}),
        **(request.model_dump(include={"shops", "sources", "depth", "cart_test"}) if is_live else {}),
        addresses=[page.url for page in pages if page.content is None and page.url],
        query=one.name[:300] if is_live else None,
        product=one.name,
        sought=sought,
        budget=shortlist.budget,
        save=False,  # under a bare name, the prices of several builds would make one history
        top=0,
    )
    saved = [page for page in one.pages if page.content is not None]
    handed = [read_handed(own, saved, place, context), shortlist.handed]
    return Priced(one, label, offers_among(handed, asked, place, context))
