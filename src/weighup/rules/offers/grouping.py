"""Which of the offers that have no variant key are for the product that is being bought."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from decimal import Decimal

from weighup.errors import BadInput
from weighup.products.buying.variants import choose_variant
from weighup.products.matching import Described, Match, Reason, compare
from weighup.products.offers import Identity, Offer, split_key
from weighup.products.retailers import shop_key
from weighup.rules.offers.relevance import described, difference, fit
from weighup.values.text import fold, name_key, name_words, shorten

_Name = tuple[str | None, Identity | None]

_MOST_TRIED = 30


def grouped(
    offers: Sequence[Offer], asked: str | None, product: str | None, sought: Collection[str] = ()
) -> list[Offer]:
    """With a key on those that match, and the reason on those that do not.

    Of two variants that as many shops offer, a search takes the cheaper, and otherwise the buyer is asked.
    `sought` are the conditions that a search is for.
    """
    listed: dict[_Name, list[Offer]] = {}
    for offer in (one for one in offers if not (one.variant_key or one.mismatch)):
        listed.setdefault((offer.title, offer.identity), []).append(offer)
    named = {name: one for name in sorted(listed, key=repr) if (one := described(*name))}
    if not named:
        return [*offers]
    key = choose_variant(asked, product, offers)[0]
    words = " ".join(filter(None, (product, key and key.replace("|", " ")))).strip()
    wanted = described(words, None)
    to_wanted = {name: compare(wanted, one) for name, one in named.items()} if wanted else {}
    barred = {
        name: why
        for name, found in to_wanted.items()
        if (why := difference(found, bool(listed[name][0].pack)))
    }
    fits = {
        name: fit(words, one, to_wanted[name])
        for name, one in named.items()
        if wanted and listed[name][0].evidence.has_own_title
    }
    # If no listing is what was asked for, the words may be only the buyer's name for it.
    unlike = {name: _why_not(to_wanted[name]) for name, found in fits.items() if found == "no"}
    barred = (unlike if named.keys() - unlike.keys() - barred.keys() else {}) | barred
    left = {name: one for name, one in named.items() if name not in barred}
    chosen, rival = _most_offered(left, listed, to_wanted, sought)
    if chosen and rival and any(one.evidence.has_own_title for one in (*listed[chosen], *listed[rival[0]])):
        titles = [shorten(one[0] or "?", 60) for one in (chosen, rival[0])]
        raise BadInput("variant_needed.pages", titles=titles, why=rival[1].said)

    def judged(offer: Offer) -> Offer:
        name = offer.title, offer.identity
        if offer.variant_key or offer.mismatch:
            return offer
        if name not in named:
            return replace(offer, match_confidence="low") if offer.evidence.has_own_title else offer
        if name in barred or chosen is None:
            return replace(offer, mismatch=barred[name].said)
        if sought and offer.condition not in (None, *sought):  # which is the plainer reason to give
            return offer
        found = compare(left[chosen], left[name])
        if name != chosen and not rival and (why := _objection(found, offer)):
            return replace(offer, mismatch=why.said)
        is_stranger = bool(product and offer.title) and {*name_words(words)}.isdisjoint(
            name_words(offer.title or "")
        )
        is_doubtful = (
            rival or fits.get(name, "yes") != "yes" or (name != chosen and not _is_sure(found, offer, chosen))
        )
        if is_doubtful or (is_stranger and wanted and not to_wanted[name].same_product):
            return replace(offer, match_confidence="low")
        # An agent must give the key itself, and a mere title is no evidence of the variant.
        own = (key or _key_of(chosen[1])) if offer.identity and offer.evidence.origin != "reported" else None
        return replace(offer, variant_key=own)

    return [*map(judged, offers)]


def _why_not(found: Match) -> Reason:
    return next((one for one in found.reasons if one.code == "model_unstated"), found.reasons[0])


def _objection(found: Match, offer: Offer) -> Reason | None:
    """A page's title is whole, so an unlike one is another product's. A person may type any few words."""
    is_unlike = offer.evidence.has_own_title and not (found.same_product or found.is_doubtful)
    return difference(found, bool(offer.pack)) or (found.reasons[0] if is_unlike else None)


def _is_sure(found: Match, offer: Offer, chosen: _Name) -> bool:
    codes = {one.code for one in found.reasons}
    if "other_mpn" in codes:
        return False
    if not offer.evidence.has_own_title and codes.isdisjoint(("option_unstated", "model_unstated")):
        own, others = ({*name_words(title or "")} for title in (offer.title, chosen[0]))
        if own <= others or others <= own:  # one is short for the other
            return True
    return found.same_product and (not found.is_doubtful or offer.pack is not None)


def _most_offered(
    names: Mapping[_Name, Described],
    listed: Mapping[_Name, Sequence[Offer]],
    to_wanted: Mapping[_Name, Match],
    sought: Collection[str],
) -> tuple[_Name | None, tuple[_Name, Reason] | None]:
    """The listing that most shops agree with, and any other product that has as good a claim."""
    tried = sorted(names, key=lambda name: -len(listed[name]))[:_MOST_TRIED]
    objections = {
        (one, other): _objection(compare(names[one], names[other]), listed[other][0])
        for one in tried
        for other in tried
        if one != other
    }

    def to_be_had(name: _Name) -> list[Offer]:
        if not sought:
            return [*listed[name]]
        return [
            one
            for one in listed[name]
            if one.stock_state not in ("out_of_stock", "preorder") and one.evidence.grade == "E1"
            if one.condition in (None, *sought)
        ]

    def support(name: _Name) -> tuple[bool, bool, int]:
        agreeing = (one for other in tried if not objections.get((name, other)) for one in to_be_had(other))
        is_wanted = name in to_wanted and to_wanted[name].same_product
        return bool(to_be_had(name)), is_wanted, len({shop_key(one.retailer) for one in agreeing})

    def detail(name: _Name) -> tuple[object, ...]:
        prices = (one.sticker.amount for one in to_be_had(name))
        cheapness = -min(prices, default=Decimal("Infinity")) if sought else 0
        return cheapness, bool(name[1] and name[1].gtin), len(name[0] or "")

    # A vague title agrees with every variant, and so cannot stand for one while they disagree.
    plain = [one for one in tried if any(objections.get((one, other)) for other in tried)] or tried
    plain = plain if any(map(to_be_had, plain)) else tried
    best = max(plain, key=lambda name: (support(name), detail(name)), default=None)
    if best is None or sought:
        return best, None
    rivals = (
        (one, why) for one in tried if (why := objections.get((best, one))) and support(one) == support(best)
    )
    return best, next(rivals, None)


def _key_of(identity: Identity | None) -> str | None:
    """Of identifiers and options alone, since a title is not evidence enough."""
    if identity is None or not (model := identity.mpn or identity.gtin):
        return None
    colors = [
        value for name, value in identity.options if name_key(name) in ("color", "colour", "farbe", "couleur")
    ]
    others = [value for _, value in identity.options if value not in colors]
    parts = (identity.brand or "", model, " ".join(colors), " ".join(others))
    return split_key("|".join(fold(one).replace("|", " ") for one in parts))[0]
