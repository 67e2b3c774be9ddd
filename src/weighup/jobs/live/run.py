"""One run over the live sources. Each step adds to what it holds, and the job ranks between them."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace

from weighup.errors import WeighupError
from weighup.formats.offer_files import Reads
from weighup.jobs.context import Context
from weighup.jobs.live import setup
from weighup.jobs.live.planning import plan_of
from weighup.jobs.rate_book import load_rates
from weighup.messages import Message, message
from weighup.products.buying.tax import check_destination
from weighup.products.offers import Offer
from weighup.products.retailers import shop_key
from weighup.products.sources import Attempt
from weighup.rules.offers.ranking import Ranking
from weighup.rules.offers.relevance import fit_of, sifted
from weighup.rules.offers.triage import Plan
from weighup.schemas.offers import OffersRequest
from weighup.sources.gathering import Haul, read_address, search_all
from weighup.sources.net.threads import each
from weighup.sources.shops.visit import Access, Buyer
from weighup.sources.verifying import Sighting, cart_tested, verified
from weighup.values.links import clean_link, parts_of, site_of
from weighup.values.places import Place, postcode_in
from weighup.values.text import shorten

_MOST_HANDED_IN = 30
_MOST_CARTS = 5
_MOST_CODES = 8


@dataclass(slots=True)
class Run:
    request: OffersRequest
    plan: Plan
    buyer: Buyer
    access: Access
    context: Context
    hauls: list[Haul] = field(default_factory=list)
    sightings: list[Sighting] = field(default_factory=list)
    searched_for: set[str | None] = field(default_factory=set)  # the addresses that a search led to
    read_at: dict[str, Haul] = field(default_factory=dict)  # what each given address showed

    @property
    def attempts(self) -> list[Attempt]:
        return [one.attempt for one in self.hauls]

    def gather(self, handed: Reads) -> None:
        """The addresses in the files are read too: a lead enters in no other way."""
        self.context.progress("searching", 0, 0)
        known = setup.sources(self.context)
        cited = sorted(
            (one for one in handed.offers if parts_of(one.evidence.url or "")),
            key=lambda one: one.sticker.amount,
        )
        names = {clean_link(one.evidence.url or ""): one for one in reversed(cited)}
        in_files = [*reversed(names)][:_MOST_HANDED_IN]
        urls = dict.fromkeys([*(clean_link(setup.checked(one)) for one in self.request.addresses), *in_files])

        def work(url: str | None) -> list[Haul]:
            """None stands for the search, which runs beside the reads of addresses."""
            if url is None:
                return search_all(self.plan, self.buyer, self.access)
            return [read_address(setup.page_source(url, known), self.buyer, self.access)]

        for url, hauls in zip([*urls, None], each(work, [*urls, None]), strict=True):
            for haul in hauls if isinstance(hauls, list) else ():
                self.hauls.append(haul)
                self.read_at |= {url: haul} if url else {}
                self._keep(haul, names.get(url or ""), is_searched=url is None)

    def as_checked(self, row: Offer) -> Offer:
        """A row that was handed in falls with its address."""
        if not (haul := self.read_at.get(clean_link(row.evidence.url or ""))):
            return row
        if haul.attempt.status == "empty":
            return replace(row, stock_state="out_of_stock")
        shown = _against(haul.found[0].offer, row) if haul.found else row
        return replace(
            row, mismatch=shown.mismatch, match_confidence=shown.match_confidence or row.match_confidence
        )

    def _keep(self, haul: Haul, cited: Offer | None, is_searched: bool) -> None:
        for found in haul.found:
            offer, source = _against(found.offer, cited) if cited else found.offer, haul.attempt.source
            if cited and cited.evidence.grade == "E1":  # under that name, the two are reads of one offer
                offer = replace(offer, retailer=cited.retailer)
            elif offer.retailer == source.key:
                offer = replace(offer, retailer=source.name)
            is_new = all(one.url != offer.evidence.url for one in self.sightings) or not offer.evidence.url
            if is_new:
                self.sightings.append(Sighting(found, haul.attempt.source.key, [offer]))
                self.searched_for |= {offer.evidence.url} if is_searched else set()

    def offers(self) -> list[Offer]:
        given = [read for one in self.sightings if one.url not in self.searched_for for read in one.reads]
        searched = [read for one in self.sightings if one.url in self.searched_for for read in one.reads]
        searched += [lead for haul in self.hauls for lead in haul.leads]
        return [*given, *sifted(self.buyer.product or "", searched)]

    def verify(self, ranking: Ranking) -> bool:
        """Whether any ranked price was still to be read again."""
        self.context.progress("verifying", 0, 0)
        due = [
            at
            for at in self._ranked(ranking)
            if not (self.sightings[at].reads[1:] or self.sightings[at].failure)
        ]
        self._revise(due, lambda one: verified(one, self.buyer, self.access, self.plan.depth.verifiers))
        return bool(due)

    def test_carts(self, ranking: Ranking) -> None:
        self.context.progress("carts", 0, 0)
        goods = {read.evidence.url: one.cost.goods for one in ranking.ranked for read in one.listing.reads}
        claimed = {
            read.evidence.url: one.offer.coupons for one in ranking.ranked for read in one.listing.reads
        }
        testable = [at for at in self._ranked(ranking) if self.sightings[at].found.cart]

        def test(one: Sighting) -> Sighting:
            shops = {
                "",
                shop_key(one.reads[0].retailer),
                shop_key(site_of(one.url or "")),
                shop_key(one.found.source.name),
            }
            given = [code for shop, code in map(_coupon, self.request.coupons) if shop in shops]
            own = (coupon.code for coupon in claimed[one.url])
            codes = [*given, *(code for code in own if code.isascii() and code.replace("-", "").isalnum())]
            return cart_tested(one, [*dict.fromkeys(codes)][:_MOST_CODES], self.buyer, self.access)

        self._revise(sorted(testable, key=lambda at: goods[self.sightings[at].url])[:_MOST_CARTS], test)

    def _ranked(self, ranking: Ranking) -> list[int]:
        urls = {read.evidence.url for one in ranking.ranked for read in one.listing.reads}
        return [at for at, one in enumerate(self.sightings) if one.url in urls]

    def _revise(self, places: Sequence[int], work: Callable[[Sighting], Sighting]) -> None:
        for at, revised in zip(places, each(work, [self.sightings[at] for at in places]), strict=True):
            if not isinstance(revised, WeighupError):
                self.sightings[at] = revised

    def warnings(self, ranking: Ranking) -> Iterator[Message]:
        ranked = self._ranked(ranking)
        for at, one in enumerate(self.sightings):
            shop = one.reads[0].retailer
            if at in ranked[:1] or one.url not in self.searched_for:
                yield from one.found.notes
            if one.failure:
                yield message("not_reread", retailer=shop, why=one.failure)
            if one.cart_failure:
                yield message("cart_failed", retailer=shop, why=one.cart_failure)
            if one.cart and not one.cart.shipping and one.cart.delivers is None:
                yield message(
                    "cart_failed.shipping" if self.buyer.postcode else "cart_failed.postcode", retailer=shop
                )
        if self.request.cart_test and ranked and not any(self.sightings[at].found.cart for at in ranked):
            yield message("cart_failed.none")
        for haul in (one for one in self.hauls if one.found):
            yield from (message("result_unread", url=url, why=why) for url, why in haul.unread[:3])

    def has_cart(self, url: str | None) -> bool:
        return any(one.url == url and one.found.cart for one in self.sightings)


def begin(request: OffersRequest, place: Place, context: Context) -> Run:
    request, intent, plan = plan_of(request, place, context)
    check_destination(intent, load_rates(request.rates_file, context))
    postcode = postcode_in(request.ship_to or context.settings.ship_to or "")
    buyer = Buyer(
        place, postcode, plan.product or request.product, intent.conditions, request.quantity, intent.deadline
    )
    return Run(request, plan, buyer, setup.access(context, [*request.addresses, *request.shops]), context)


def _against(read: Offer, row: Offer) -> Offer:
    """The read of a row's address, which may be of something else than the row names."""
    fit = fit_of(row.title, read.title, read.identity) if row.title and read.title else "yes"
    if fit == "no":
        return replace(read, mismatch=message("shows_another", title=shorten(read.title or "", 80)))
    return replace(read, match_confidence="low") if fit == "maybe" else read


def _coupon(typed: str) -> tuple[str, str]:
    """The key of its shop, or nothing if it is for any, and the code."""
    shop, _, code = typed.rpartition("=")
    return shop_key(site_of(shop) or shop) if shop.strip() else "", code.strip()
