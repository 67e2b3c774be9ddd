"""The offer on a product page, chosen by the evidence of all that was gathered."""

import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace

from weighup.errors import BadInput
from weighup.formats.pages import fields, specs, terms
from weighup.formats.pages.amounts import Shown, shown_amounts
from weighup.formats.pages.claims import Claim
from weighup.formats.pages.gathering import Gathered
from weighup.formats.pages.members import ForMembers, for_members
from weighup.formats.pages.pricing import (
    Pricing,
    choose_price,
    currency_named,
    former_price,
    money_in,
    price_candidates,
    price_of,
    stated_prices,
)
from weighup.formats.pages.shops import bullets_of
from weighup.formats.pages.state import any_state
from weighup.formats.pages.stock import choose_stock, stock_in
from weighup.formats.pages.variants import about, addressed, shown_variant, variants_of, without_others
from weighup.formats.pages.words import phrases
from weighup.messages import Message, message
from weighup.products.pages import Page, PageOffer, PageSpec
from weighup.products.retailers import shop_key
from weighup.values.dates import Calendar
from weighup.values.money import Money, region_currencies
from weighup.values.text import name_key


def product_of(page: Page, found: Gathered) -> Page | None:
    view, flags, hints = found.view, found.flags, _currencies(found)
    shown = shown_amounts(view, hints)
    claims = _own_claims(found, shown, hints)
    variants = variants_of(claims)
    variant, warnings = shown_variant(variants, found, hints, shown)
    if variant and variants[1:] and addressed(variants, found.url) == [variant]:
        shown = without_others(shown, variant, variants, hints)
    claims = about(variant, variants, claims)

    stock, stock_candidates, stock_warnings = choose_stock(claims, view, "decides" in flags)
    stated = stated_prices(claims, hints, shown)
    pricing = choose_price(stated, shown, "decides" in flags)
    if "gone" in flags:
        stock = None if "undeliverable" in flags else "out_of_stock"
    has_button = view.buy_button is not None
    is_declared = found.is_called_product or any(one.variants for one in claims) or "decides" in flags
    if not (is_declared or pricing.money or (found.heading and (stock or has_button))):
        return None
    pricing, doubts = _with_doubts(pricing, found, claims, is_declared or has_button or bool(stock))

    # What can be bought on the page of a product that is gone may be its successor.
    if stock == "out_of_stock" and has_button and pricing.confidence == "medium" and not stated:
        pricing, doubts = replace(pricing, confidence="low"), [*doubts, message("price_unsure.gone")]
    if warnings and pricing.money and (not pricing.shown or pricing.shown.role == "lowest"):
        pricing = replace(pricing, confidence="low")

    listed = _specs(found, claims)
    own = [one for one in claims if one.origin == "reader"]
    marked = [one for one in claims if one.origin != "reader"]
    sold = [Claim("reader", terms.sold_in(one.fields["sold"])) for one in own if "sold" in one.fields]
    identified = [variant.only("sku", "gtin", "mpn")] if variant and variants[1:] else []
    on_page = [
        Claim("page", {"title": found.heading}),
        terms.shown_terms(view, found.url or ""),
        fields.of_specs(listed),
    ]
    if "decides" in flags:  # the shop's other sellers and offers have their small print nearby
        on_page[1] = on_page[1].only("sku", "gtin", "mpn", "warranty")
    marked = [
        one.without("seller") if _is_the_shop(one.fields.get("seller"), found) else one for one in marked
    ]
    rated = [one.only("rating", "reviews", "brand") for one in marked]
    ordered = [*own, *sold, *identified, *rated, *on_page, *marked, fields.of_address(found.url)]
    calendar = Calendar(page.read_at, found.country or "US")
    chosen, candidates = fields.choose_fields(ordered, pricing.money, hints, calendar, stock)
    chosen.setdefault("title", found.about or None)

    options = next((one.options for one in (*own, *filter(None, [variant]), *marked) if one.options), {})
    offer = _priced(PageOffer(**chosen), pricing, claims, shown, hints)
    offer = replace(offer, stock_state=stock, url=found.url, options=_tidy(options))
    if members := for_members(pricing, shown, view, own, hints, found.shop):
        offer, note = _of_members(offer, members)
        doubts.append(note)
    bullets = (bullets_of(found.reader, found.tree) if found.reader else []) or specs.shown_bullets(view)
    listed = specs.tidied(
        [*(PageSpec(*one, "list") for one in offer.options.items() if one[0] != "Variant"), *listed]
    )
    return replace(
        page,
        status="ok" if pricing.confidence in ("high", "medium") else "partial",
        kind="product",
        confidence=pricing.confidence,
        offer=offer,
        offers=[
            offer if one is variant else _other(one, offer, hints, not _is_contradicted(pricing))
            for one in variants
        ]
        if variants[1:]
        else [offer],
        specs=[*listed, *specs.figures_in(offer.title or "", bullets, listed)],
        candidates=[*price_candidates(pricing, stated, shown), *stock_candidates, *candidates],
        warnings=[*pricing.warnings, *doubts, *(warnings if pricing.money else ()), *stock_warnings],
    )


def _currencies(found: Gathered) -> list[str]:
    """What a shared sign may mean here, the likeliest first."""
    claims = (own for one in found.claims for own in (one, *one.variants[:1]))
    hints = [code for one in claims if (code := currency_named(one.fields.get("currency")))]
    with suppress(BadInput):  # not every ending of a host is a country
        hints += region_currencies(found.country) if found.country else []
    return [*hints, *([found.reader.rules["currency"]] if found.reader and found.reader.is_shop else ())]


def _own_claims(found: Gathered, shown: Sequence[Shown], hints: Sequence[str]) -> list[Claim]:
    """Markup under a name with no word of the title's is this product's only if its price is shown."""
    seen = {one.price.amount for one in shown if one.may_be_price}

    def is_shown(claim: Claim) -> bool:
        return any(one.money.amount in seen for one in stated_prices([claim, *claim.variants], hints, shown))

    claims = [one for one in found.claims if "stranger" not in one.fields or is_shown(one)]
    # An application's data can run to megabytes, so it is searched only if nothing else states a price.
    is_stated = any("price" in own.fields for one in claims for own in (one, *one.variants))
    if not (is_stated or "decides" in found.flags) and (title := found.about):
        slug = (found.url or "").partition("?")[0].rstrip("/").rpartition("/")[2]
        claims += filter(None, [any_state(found.tree, title, slug)])
    return claims


def _is_the_shop(seller: str | None, found: Gathered) -> bool:
    """A marketplace's markup may name the shop whoever sells, so only a "sold by" can make it first-party."""
    names = name_key(seller or ""), shop_key(found.shop or "")
    return all(names) and (names[0] in names[1] or names[1] in names[0])


def _with_doubts(
    pricing: Pricing, found: Gathered, claims: Sequence[Claim], is_for_sale: bool
) -> tuple[Pricing, list[Message]]:
    flags = found.flags
    stores = [message("stock_of_store", name=one.fields["store"]) for one in claims if "store" in one.fields]
    if pricing.money is None:
        why = next((f"no_price.{one}" for one in ("undeliverable", "unoffered") if one in flags), "no_price")
        return pricing, stores if pricing.warnings else [*stores, message(why)]
    ends = [(one.fields["price"], one.fields["high_price"]) for one in claims if "high_price" in one.fields]
    is_range = any(money_in(low, "json-ld", ()) != money_in(high, "json-ld", ()) for low, high in ends)
    is_range |= any(re.search(r"(?i)\d ?[-–] ?\D?\d|^from", one.fields.get("price", "")) for one in claims)
    is_lowest = pricing.shown.role == "lowest" if pricing.shown else is_range
    has_variants = any(one.variants[1:] for one in found.claims)
    is_bid = "auction" in flags or (
        pricing.shown and phrases("amounts", "bid").search(pricing.shown.text.lower())
    )
    doubts = [message("price_is_bid")] if is_bid else []
    doubts += [message("price_is_lowest")] if is_lowest and not has_variants else []
    doubts += [] if is_for_sale or pricing.confidence == "high" else [message("price_unsure.unsold")]
    net = [message("price_is_net")] if pricing.shown and pricing.shown.tax_included is False else []
    return replace(pricing, confidence="low") if doubts else pricing, [*doubts, *net, *stores]


def _specs(found: Gathered, claims: Sequence[Claim]) -> list[PageSpec]:
    """Where a shop's reader finds specs, the page's other tables are of other products."""
    read = [PageSpec(*one, "table") for claim in claims if claim.origin == "reader" for one in claim.specs]
    is_enough = found.reader and found.reader.is_shop and (read or "decides" in found.flags)
    marked = [PageSpec(*one, "markup") for claim in claims if claim.origin != "reader" for one in claim.specs]
    return specs.tidied([*read, *(() if is_enough else specs.shown_specs(found.view)), *marked])


def _tidy(options: Mapping[str, str]) -> dict[str, str]:
    return {name.strip(" :"): value for name, value in options.items() if value}


def _priced(
    offer: PageOffer, pricing: Pricing, claims: Sequence[Claim], shown: Sequence[Shown], hints: Sequence[str]
) -> PageOffer:
    if (money := pricing.money) is None:
        return offer
    # Markup that is wrong about the price may be in another currency.
    trusted = [one for one in claims if one.origin == "reader" or not _is_contradicted(pricing)]
    stated = (money_in(one.fields.get("list_price", ""), one.origin, hints) for one in trusted)
    former = next((one.amount for one in stated if one and one.amount > money.amount), None)
    is_gross = any("tax_included" in one.fields for one in claims) or None
    said = pricing.shown.tax_included if pricing.shown else None
    currency = money.currency or (None if money.sign else next(iter(hints), None))
    return replace(
        offer,
        sticker=money.amount,
        currency=currency,
        currency_sign=money.sign,
        list_price=former_price(pricing, shown) or former,
        tax_included=is_gross if said is None else said,
    )


def _of_members(offer: PageOffer, members: ForMembers) -> tuple[PageOffer, Message]:
    name, regular = members
    former = None if offer.list_price == regular else offer.list_price
    price, other = (
        one and str(Money(one, offer.currency, offer.currency_sign)) for one in (offer.sticker, regular)
    )
    key = "price_for_members" if regular else "price_for_members.alone"
    note = message(key, name=name, price=price, **({"other": other} if other else {}))
    return replace(offer, membership=name, regular_price=regular, list_price=former), note


def _is_contradicted(pricing: Pricing) -> bool:
    return any(one.code == "price_conflict" for one in pricing.warnings)


def _other(variant: Claim, shown: PageOffer, hints: Sequence[str], is_believed: bool) -> PageOffer:
    """A variant that is not the one shown has only what is stated of it."""
    own = variant.fields
    return PageOffer(
        title=own.get("title") or shown.title,
        brand=shown.brand,
        sku=own.get("sku"),
        gtin=own.get("gtin"),
        mpn=own.get("mpn"),
        options=variant.options,
        url=own.get("url"),
        sticker=price_of(variant, hints) if is_believed else None,
        membership=shown.membership,
        currency=currency_named(own.get("currency")) or shown.currency,
        currency_sign=None if "currency" in own else shown.currency_sign,
        stock_state=stock_in(own.get("stock", "")),
    )
