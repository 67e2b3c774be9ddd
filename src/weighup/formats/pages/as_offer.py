"""A page as one read of an offer, for a buyer in a given place."""

import re
from dataclasses import replace
from typing import Any
from urllib.parse import urlsplit

from weighup.errors import BadInput
from weighup.formats.offer_cells import listed_condition
from weighup.messages import Message, message, say
from weighup.products.evidence import Evidence
from weighup.products.offers import Coupon, FailedRead, Identity, Offer
from weighup.products.pages import Page, PageOffer
from weighup.products.retailers import best_grade
from weighup.values.money import Money, settle_sign
from weighup.values.places import Place, country_code, country_of_host, parse_place

# Such a figure is not what the thing can be bought for.
_NO_PRICE = ("price_is_bid", "price_is_lowest")
_AS_READ = (
    "title",
    "condition",
    "stock_state",
    "seller_name",
    "seller_rating",
    "seller_ratings_count",
    "shipping",
    "tax_included",
    "ships_from",
    "delivery_date",
    "warranty_months",
    "return_days",
)


def read_of(page: Page, file: str, place: Place) -> tuple[Offer | FailedRead, list[Message]]:
    notes = [of_file(one, file) for one in page.warnings]
    own = page.offer
    if own is None or own.sticker is None or any(one.code in _NO_PRICE for one in page.warnings):
        own = own or PageOffer()
        failed = FailedRead(
            _shop(page, file),
            "failed" if page.status == "blocked" else "empty",
            _evidence(page, file),
            say(page.warnings[0]) if page.warnings else None,
            own.stock_state == "out_of_stock",
            seller_name=own.seller_name,
            title=own.title,
            condition=own.condition,
        )
        return failed, notes
    sign = own.currency_sign
    currency = own.currency or (settle_sign(sign, [place.currency, "USD"]) if sign else place.currency)
    offer = offer_of(own, page, file, Money(own.sticker, currency, None if currency else sign))
    offer = replace(offer, currency_assumed=bool(currency) and not own.currency)
    country = country_of_host(urlsplit(page.url or "").hostname or "")
    if _is_for(place, own, country, currency):
        if offer.delivery_date and _is_for_another_state(place, own):
            note = message("page_for_elsewhere.delivery", file=file, place=own.ship_to)
            return replace(offer, delivery_date=None), [*notes, note]
        return offer, notes
    abroad = replace(offer, shipping=None, delivery_date=None, ships_from=own.ships_from or country)
    return abroad, [*notes, message("page_for_elsewhere", file=file, place=place.name())]


def of_file(warning: Message, file: str) -> Message:
    """The same warning, saying which page it is of."""
    return message(f"of_page.{warning.code}", file=file, what=warning)


def offer_of(own: PageOffer, page: Page, file: str, sticker: Money) -> Offer:
    terms: dict[str, Any] = {name: getattr(own, name) for name in _AS_READ}
    # Markup often calls every variant new.
    terms["condition"] = listed_condition("", own.options.items()) or own.condition
    if own.membership and own.regular_price:
        terms["member_price"] = own.membership, sticker
        sticker = replace(sticker, amount=own.regular_price)
    else:
        terms["membership"] = own.membership
    return Offer(
        _shop(page, file),
        sticker,
        _evidence(page, file),
        price_unsure=page.confidence == "low",
        identity=Identity(own.brand, own.gtin, own.mpn, tuple(own.options.items())),
        coupons=(Coupon(own.coupon, None),) if own.coupon else (),
        **terms,
    )


def _shop(page: Page, file: str) -> str:
    """A browser saves a second copy as "page (1)"."""
    return page.shop or re.sub(r" ?\(\d+\)$", "", file.partition(".")[0])


def _evidence(page: Page, file: str) -> Evidence:
    grade: Any = best_grade(page.shop or "")
    return Evidence("saved", grade, page.read_at, None, page.url, file)


def _is_for(place: Place, own: PageOffer, country: str | None, currency: str | None) -> bool:
    """Whether its shipping and delivery can be the buyer's. A shop quotes for its own country unless told."""
    if named := own.ship_to and country_code(own.ship_to):
        return named == place.country
    # A name that is not known, or a postcode of another form, is likelier abroad than at home.
    if own.ship_to and not re.search(r"\b\d{5}\b" if place.country == "US" else r"\d", own.ship_to):
        return False
    return country in (None, place.country) and currency == place.currency


def _is_for_another_state(place: Place, own: PageOffer) -> bool:
    if not (place.country == "US" and (code := re.search(r"\b\d{5}\b", own.ship_to or ""))):
        return False
    try:
        return parse_place(code[0]) != place
    except BadInput:
        return True
