"""What does this page offer?"""

from dataclasses import fields
from decimal import Decimal

from weighup.errors import WeighupError
from weighup.formats.pages.as_offer import offer_of
from weighup.jobs.context import Context
from weighup.jobs.live.pages import load_pages
from weighup.products.buying.listings import seller_tier
from weighup.products.offers import Shipping
from weighup.products.pages import Page, PageOffer
from weighup.schemas.common import note
from weighup.schemas.read import CandidateView, OfferView, PageSpecView, ReadRequest, ReadResult, ShippingView
from weighup.values.dates import stamp
from weighup.values.money import Money


def read(request: ReadRequest, context: Context) -> ReadResult:
    [page] = load_pages([request.page], context)
    if page.kind == "unfetched":
        raise WeighupError("unfetched", **page.warnings[0].params)
    return ReadResult(
        file=request.page.name,
        status=page.status,
        kind=page.kind,
        url=page.url,
        retailer=page.shop,
        reader=page.reader,
        snapshot_ts=stamp(page.read_at),
        encoding=page.encoding,
        confidence=page.confidence,
        offer=_view(page.offer, page) if page.offer else None,
        offers=[_view(one, page) for one in page.offers],
        specs=[PageSpecView(**one._asdict()) for one in page.specs],
        candidates=[CandidateView(**one._asdict()) for one in page.candidates],
        warnings=[note(one, "en") for one in page.warnings],
    )


def _view(offer: PageOffer, page: Page) -> OfferView:
    def plain(amount: Decimal | None) -> str | None:
        return None if amount is None else Money(amount, offer.currency).plain()

    ranked = offer_of(offer, page, "", Money(offer.sticker or Decimal(0)))
    own = {field.name: getattr(offer, field.name) for field in fields(offer)}
    shown = {
        "sticker": plain(offer.sticker),
        "list_price": plain(offer.list_price),
        "regular_price": plain(offer.regular_price),
        "seller_tier": seller_tier(ranked),
        "shipping": offer.shipping and _shipping(offer.shipping),
        "delivery_date": offer.delivery_date and offer.delivery_date.isoformat(),
    }
    return OfferView.model_validate(own | shown)


def _shipping(terms: Shipping) -> ShippingView:
    cost, least = terms.cost, terms.free_from
    currency = next((one.currency for one in (cost, least) if one), None)
    return ShippingView(
        cost=cost.plain() if cost else None, free_over=least.plain() if least else None, currency=currency
    )
