"""The variants that a page lists, and which of them it shows."""

import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from urllib.parse import parse_qsl, unquote, urlsplit

from selectolax.lexbor import LexborHTMLParser

from weighup.formats.pages.amounts import Shown
from weighup.formats.pages.claims import Claim
from weighup.formats.pages.gathering import Gathered
from weighup.formats.pages.pricing import price_of
from weighup.formats.pages.stock import stock_in
from weighup.messages import Message, message
from weighup.values.text import name_key

_OF_A_VARIANT = ("sku", "gtin", "mpn", "id", "price", "stock")
_NOT_A_CHOICE = re.compile(r"_.*|qty|quantity|page|pos|position|rank|sr|ref|th|psc|lang|store|currency")
_SELECTED = (
    "form[action*='/cart/add'] input[name=id][value], form[action*='/cart/add'] [name=id] option[selected]"
)


def variants_of(claims: Sequence[Claim]) -> list[Claim]:
    """The fullest list, each filled in from its like in the other lists."""
    lists = [[*{repr(own): own for own in one.variants}.values()] for one in claims if one.variants]
    fullest = max(lists, key=lambda one: sum("price" in own.fields for own in one), default=[])
    others = {key: own for one in lists if one is not fullest for own in one for key in _keys(own)}

    def filled(own: Claim) -> Claim:
        twin = next((others[key] for key in _keys(own) if key in others), None)
        if twin is None:
            return own
        options = max(own.options, twin.options, key=len)
        return replace(own, fields={**twin.fields, **own.fields}, options=options)

    return [*map(filled, fullest)] if fullest[1:] else fullest


def _keys(variant: Claim) -> list[str]:
    """The surest first, since variants may share a SKU."""
    fields = variant.fields
    in_address = re.findall(r"[?&]variant=(\d+)", fields.get("url", ""))
    return [*filter(None, (fields.get("id"), *in_address, fields.get("sku")))]


def addressed(variants: Sequence[Claim], url: str | None) -> list[Claim]:
    """Those that the address names, by an id, by their options or as their own address."""
    asked = _parameters(url or "")
    values = {value for name, value in asked if not _NOT_A_CHOICE.fullmatch(name)}
    path = _path(url or "")
    tests: list[Callable[[Claim], bool]] = [
        lambda one: not values.isdisjoint(map(name_key, _keys(one))),
        lambda one: bool(own := _parameters(one.fields.get("url", ""))) and own <= asked,
        lambda one: bool(one.options) and {*map(name_key, one.options.values())} <= values,
        lambda one: bool(path) and _path(own := one.fields.get("url", "")) == path and not _parameters(own),
        lambda one: any(
            len(key) > 4 and re.search(rf"[/_-]{re.escape(key.lower())}\b", path) for key in _keys(one)
        ),
    ]
    for test in tests:
        if 0 < len(found := [*filter(test, variants)]) < len(variants):
            return found
    return []


def selected(variants: Sequence[Claim], tree: LexborHTMLParser) -> list[Claim]:
    """The one that the page's form would put in the cart."""
    node = tree.css_first(_SELECTED)
    return [one for one in variants if node is not None and node.attrs.get("value") in _keys(one)]


def _parameters(url: str) -> set[tuple[str, str]]:
    pairs = parse_qsl(re.sub("[?#]", "&", url.partition("?")[2] or url.partition("#")[2]))
    return {(key.lower(), name_key(value)) for key, value in pairs if not key.startswith("utm_")}


def _path(url: str) -> str:
    try:
        return unquote(urlsplit(url).path).rstrip("/").lower()
    except ValueError:
        return ""


def shown_variant(
    variants: Sequence[Claim], found: Gathered, hints: Sequence[str], shown: Sequence[Shown]
) -> tuple[Claim | None, list[Message]]:
    """By the address, the cart's form, or the price that is shown. Of several still, the first to be had."""
    if not variants[1:]:
        return next(iter(variants), None), []
    prices = {id(one): price_of(one, hints) for one in variants}
    seen = [one.price.amount for one in shown if one.may_be_price]
    named = addressed(variants, found.url)
    if not named:
        named = selected(variants, found.tree)
        # Scripts set the form, so as saved it may not be the variant that is shown.
        if (first_seen := next(iter(seen), None)) in prices.values():
            named = [one for one in named if prices[id(one)] == first_seen]
    left = named or variants
    possible = {prices[id(one)] for one in left} - {None}
    if price := next((one for one in seen if one in possible), None):
        left = [one for one in left if prices[id(one)] == price]
    first = min(
        left,
        key=lambda one: ("price" not in one.fields, stock_in(one.fields.get("stock", "")) == "out_of_stock"),
    )
    is_guess = len(named) != 1 and len(possible) > 1
    label = " / ".join(first.options.values()) or first.fields.get("title") or first.fields.get("sku") or "?"
    return first, [message("variant_assumed.page", name=label, count=len(variants))] if is_guess else []


def without_others(
    shown: Sequence[Shown], variant: Claim, variants: Sequence[Claim], hints: Sequence[str]
) -> list[Shown]:
    """A page as its server sent it shows the first variant's price, whichever one its address names."""
    own = price_of(variant, hints)
    others = {price_of(one, hints) for one in variants} - {own} if own else set()
    return [
        replace(one, role="option") if one.may_be_price and one.price.amount in others else one
        for one in shown
    ]


def about(variant: Claim | None, variants: Sequence[Claim], claims: Sequence[Claim]) -> list[Claim]:
    """Each claim about the variant in question. What is said of the page as a whole may be of another."""
    if variant is None:
        return [*claims]
    if not variants[1:]:
        ordered: list[Claim] = []
        for claim in claims:
            ordered += [claim.variants[0].without("title"), claim] if claim.variants else [claim]
        return ordered
    own = [one for one in claims if one.origin == "reader"]
    shared = [one.without(*_OF_A_VARIANT) for one in claims if one.origin != "reader"]
    return [*own, *(one.only("title") for one in shared), variant, *shared]
