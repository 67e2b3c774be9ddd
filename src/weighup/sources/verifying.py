"""Second looks at an offer: a verifier that has seen nothing of the first read, and a throwaway cart."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from weighup.errors import WeighupError
from weighup.messages import Message
from weighup.products.buying.listings import agree
from weighup.products.offers import Offer, Shipping
from weighup.rules.offers.relevance import is_same_listing
from weighup.sources.shops.replies import is_gone
from weighup.sources.shops.visit import Access, Buyer, Cart, Found, Visit, visiting


@dataclass(frozen=True, slots=True)
class Sighting:
    """One offer, with all of weighup's reads of it, the oldest first."""

    found: Found
    by: str  # the key of the source that led to it
    reads: Sequence[Offer]
    failure: Message | None = None  # of a second read
    cart_failure: Message | None = None
    cart: Cart | None = None

    @property
    def url(self) -> str | None:
        return self.found.offer.evidence.url


def verified(sighting: Sighting, buyer: Buyer, access: Access, most: int) -> Sighting:
    """Until the newest read agrees with an earlier one. A disagreement earns a third at any depth."""
    reads = [*sighting.reads]
    for number in range(1, max(most, 2) + 1):
        with visiting(sighting.found.source, buyer, access, f"verifier {number}") as visit:
            try:
                read = sighting.found.again(visit)
            except WeighupError as error:
                return replace(
                    sighting, reads=[*reads, *_if_gone(error, reads[-1], visit)], failure=error.message
                )
        if not is_same_listing(first := reads[0], read):
            return replace(
                sighting, reads=reads, failure=Message("source_failed.changed", {"source": first.retailer})
            )
        reads.append(
            replace(
                read,
                retailer=first.retailer,
                title=first.title,
                identity=first.identity,
                match_confidence=first.match_confidence,
            )
        )
        if any(agree(read, one) for one in reads[:-1]):
            break
    return replace(sighting, reads=reads)


def _if_gone(error: WeighupError, last: Offer, visit: Visit) -> list[Offer]:
    if not is_gone(error.message):
        return []
    return [replace(last, stock_state="out_of_stock", evidence=visit.evidence(last.evidence.url))]


def cart_tested(sighting: Sighting, codes: Sequence[str], buyer: Buyer, access: Access) -> Sighting:
    assert sighting.found.cart
    reads, last = [*sighting.reads], sighting.reads[-1]
    with visiting(sighting.found.source, buyer, access, "cart") as visit:
        try:
            cart = sighting.found.cart(visit, codes)
        except WeighupError as error:
            gone = _if_gone(error, last, visit) if error.message.key == "source_failed.gone" else []
            return replace(sighting, reads=[*reads, *gone], cart_failure=error.message)
        # What the cart charges is the price, whatever the page said.
        if cart.price.rounded() != last.sticker.rounded() or cart.price.currency != last.sticker.currency:
            evidence = visit.evidence(last.evidence.url)
            reads.append(replace(last, sticker=cart.price, evidence=evidence, currency_assumed=False))
    return replace(sighting, reads=[_with_cart(one, cart) for one in reads], cart=cart)


def _with_cart(read: Offer, cart: Cart) -> Offer:
    quoted = {
        "shipping": cart.shipping and Shipping(cart.shipping),
        "tax": cart.tax,
        "tax_included": cart.tax_included,
        "fees": cart.fees,
        "delivery_date": cart.delivery_date,
        "delivers": cart.delivers,
    }
    tried = {one.code for one in cart.coupons}
    coupons = (*cart.coupons, *(one for one in read.coupons if one.code not in tried))
    return replace(read, coupons=coupons, **{name: one for name, one in quoted.items() if one is not None})  # type: ignore[arg-type]
