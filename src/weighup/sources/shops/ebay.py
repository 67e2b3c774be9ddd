"""eBay's Browse API."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from decimal import Decimal
from functools import partial
from itertools import count
from typing import Any
from urllib.parse import quote

from weighup.errors import WeighupError
from weighup.messages import message
from weighup.products.offers import Condition, Identity, Offer, Percent, Shipping, Stock
from weighup.sources.net.web import Reply
from weighup.sources.shops.replies import at, currency, day, figure, gone, link, money, rows, text, unpriced
from weighup.sources.shops.visit import Found, Hit, Visit
from weighup.values.money import Money

_PER_PAGE = 50
_CONDITIONS = {
    "new": "1000",
    "refurb": "1500|1750|2000|2010|2020|2030|2500",
    "used": "2750|2990|3000|3010|4000|5000|6000",
}
_STOCK: dict[str, Stock] = {
    "IN_STOCK": "in_stock",
    "LIMITED_STOCK": "low_stock",
    "OUT_OF_STOCK": "out_of_stock",
}
_OPTIONS = ("Color", "Colour", "Farbe", "Size", "Storage Capacity")
_MOST_VARIANTS = 6
# By address and client. One lasts two hours, and only a thousand may be asked for in a day.
_tokens: dict[tuple[str, str], str] = {}


def search(visit: Visit, words: str) -> Iterator[Sequence[Hit]]:
    buyer = visit.buyer
    conditions = "|".join(_CONDITIONS[one] for one in buyer.conditions)
    asked = {
        "q": words.replace("*", " ")[:100],
        "filter": f"conditionIds:{{{conditions}}},deliveryCountry:{buyer.place.country}",
        "limit": _PER_PAGE,
    }
    # By offset and not by `next`, so that the token goes nowhere else.
    for offset in count(0, _PER_PAGE):
        reply = _get(visit, "item_summary/search", asked | {"offset": offset})
        if at(found := reply.json(), "total") is None and not rows(found, "itemSummaries"):
            raise reply.malformed()
        if rows(found, "warnings"):
            visit.fallbacks.append(message("fallback.filter", source=visit.source.name))
        yield [
            Hit(
                text(one, "itemId"),
                text(one, "title"),
                partial(_read, summary=one),
                _offer(visit, one, is_lead=True),
            )
            for one in rows(found, "itemSummaries")
        ]
        if not at(found, "next"):
            return


def _read(visit: Visit, summary: Any) -> list[Found]:
    number = text(summary, "itemId")
    if at(summary, "itemGroupType"):
        group = {"item_group_id": number.removeprefix("v1|").partition("|")[0]}
        items = rows(_get(visit, "item/get_items_by_item_group", group).json(), "items")
        offers = [(text(one, "itemId"), offer) for one in items if (offer := _offer(visit, one))]
        offers = [one for one in offers if visit.wants(one[1])][:_MOST_VARIANTS]
    else:
        offers = [(number, _item(visit, number))]
    return [Found(offer, visit.source, partial(_item, number=own)) for own, offer in offers]


def _item(visit: Visit, number: str) -> Offer:
    if offer := _offer(visit, _get(visit, f"item/{quote(number, safe='')}", {}).json()):
        return offer
    raise unpriced(visit.source.name)


def _get(visit: Visit, path: str, params: dict[str, Any]) -> Reply:
    source, place = visit.source, visit.buyer.place
    where = f"country={place.country}" + (f",zip={visit.buyer.postcode}" if visit.buyer.postcode else "")
    headers = {
        "X-EBAY-C-MARKETPLACE-ID": f"EBAY_{place.country}",
        "X-EBAY-C-ENDUSERCTX": f"contextualLocation={quote(where, safe='')}",
    }
    for is_renewal in (False, True):
        headers["Authorization"] = f"Bearer {_token(visit, is_renewal)}"
        url = f"{source.address}/buy/browse/v1/{path}"
        reply = visit.session.call("GET", url, source.name, params=params, headers=headers)
        if reply.status != 401:
            break
    if reply.status == 404 and path.startswith("item/"):
        raise gone(source.name)
    return reply.checked(is_keyed=True)


def _token(visit: Visit, is_renewal: bool) -> str:
    source, keys = visit.source, visit.access.keys
    client = source.address, keys["ebay_id"]
    if is_renewal or client not in _tokens:
        reply = visit.session.call(
            "POST",
            f"{source.address}/identity/v1/oauth2/token",
            source.name,
            auth=(keys["ebay_id"], keys["ebay_secret"]),
            data={"grant_type": "client_credentials", "scope": "https://api.ebay.com/oauth/api_scope"},
        )
        if reply.status == 400:
            raise WeighupError("source_failed.key", source=source.name, status=400)
        token = at(reply.checked(is_keyed=True).json(), "access_token")
        if not (isinstance(token, str) and token.isascii() and token.isprintable() and token.strip()):
            raise reply.malformed()
        _tokens[client] = token.strip()
    return _tokens[client]


def _amount(value: Any, path: str) -> Money | None:
    return money(figure(value, f"{path}.value"), currency(value, f"{path}.currency"))


def _offer(visit: Visit, item: Any, is_lead: bool = False) -> Offer | None:
    sticker, ways, condition = _amount(item, "price"), at(item, "buyingOptions"), figure(item, "conditionId")
    # A bid is no price, and a thing sold for parts is not the thing.
    is_bid = isinstance(ways, list) and "AUCTION" in ways and "FIXED_PRICE" not in ways
    if not (sticker and sticker.amount) or is_bid or (condition or 0) >= 7000:
        return None
    rates = [(cost, one) for one in rows(item, "shippingOptions") if (cost := _amount(one, "shippingCost"))]
    rates = [one for one in rates if "pickup" not in text(one[1], "type").lower()]
    cost, rate = min(rates, key=lambda one: one[0].amount, default=(None, {}))
    extra = _amount(rate, "additionalShippingCostPerUnit")
    if cost and visit.buyer.quantity > 1:
        cost = extra and Money(cost.amount + extra.amount * (visit.buyer.quantity - 1), cost.currency)
    aspects = {text(one, "name"): text(one, "value") for one in rows(item, "localizedAspects")}
    state = visit.buyer.place.subdivision
    tax = next(
        (one for one in rows(item, "taxes") if text(one, "taxJurisdiction.taxJurisdictionId") == state), {}
    )
    charges, ratings = _amount(rate, "importCharges"), figure(item, "seller.feedbackScore")
    days, percent = figure(item, "returnTerms.returnPeriod.value"), figure(tax, "taxPercentage")
    offer = visit.offer(
        "eBay",
        text(item, "title"),
        sticker,
        _address(item),
        identity=Identity(
            text(item, "brand") or None,
            text(item, "gtin") or None,
            text(item, "mpn") or None,
            tuple((name, aspects[name]) for name in _OPTIONS if aspects.get(name)),
        ),
        condition=_condition(int(condition)) if condition else None,
        stock_state=_STOCK.get(text(item, "estimatedAvailabilities.0.estimatedAvailabilityStatus")),
        seller_name=text(item, "seller.username") or None,
        seller_rating=figure(item, "seller.feedbackPercentage"),
        # One with a negative score has none that counts.
        seller_ratings_count=int(ratings or 0) if text(item, "seller.feedbackScore") else None,
        shipping=Shipping(cost) if cost else None,
        delivery_date=day(rate, "maxEstimatedDeliveryDate"),
        ships_from=text(item, "itemLocation.country")[:2] or None,
        # Import charges hold the duty and the tax together.
        duty=charges,
        tax=Money(Decimal(0), charges.currency)
        if charges and charges.amount
        else Percent(percent)
        if percent
        else None,
        tax_included=True if at(tax, "includedInPrice") is True else None,
        fees=_amount(item, "ecoParticipationFee"),
        return_days=0 if at(item, "returnTerms.returnsAccepted") is False else int(days) if days else None,
    )
    return replace(offer, evidence=replace(offer.evidence, grade="E2")) if is_lead else offer


def _condition(number: int) -> Condition:
    return "new" if number == 1000 else "refurb" if number <= 2500 else "used"


def _address(item: Any) -> str | None:
    """The shortest that names the listing and its variation."""
    url, (_, number, variation, *_) = link(item, "itemWebUrl"), [*text(item, "itemId").split("|"), "", ""]
    if not (url and number.isdecimal() and "/itm/" in url):
        return url
    return f"{url.partition('/itm/')[0]}/itm/{number}" + (f"?var={variation}" if variation.strip("0") else "")
