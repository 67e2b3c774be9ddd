"""What is wanted, and which shop an offer for it is ordered from."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from weighup.products.buying.listings import Listing, sells_itself
from weighup.products.offers import Offer
from weighup.products.retailers import retailer_named, shop_key
from weighup.values.text import fold


@dataclass(frozen=True, slots=True)
class Item:
    name: str
    quantity: int  # 0 for a filler, which is bought only to lower the total
    listings: Sequence[Listing]


@dataclass(frozen=True, slots=True)
class Shop:
    """One checkout. Each seller on a marketplace has its own."""

    retailer: str
    seller: str = ""

    def answers_to(self, name: str) -> bool:
        return shop_key(name) in (self.retailer, self.seller, self.retailer + self.seller)

    @property
    def platform(self) -> str:
        """Where its cross-shop promotions pool; empty if that is not known."""
        known = retailer_named(self.retailer)
        return known.cart or (self.retailer if self.seller or known.channel else "")


def shop_of(offer: Offer) -> Shop:
    is_other = offer.seller_name and not sells_itself(offer)
    return Shop(shop_key(offer.retailer), shop_key(offer.seller_name or "") if is_other else "")


def shop_name(offer: Offer) -> str:
    return f"{offer.retailer} / {offer.seller_name}" if shop_of(offer).seller else offer.retailer


def item_key(name: str) -> str:
    """
    >>> item_key("USB-C  Cable") == item_key("usb c cable"), item_key("S24+") == item_key("S24")
    (True, False)
    """
    return re.sub(r"(?<!\d)[ _-]+|[ _-]+(?!\d)", "", fold(name))
