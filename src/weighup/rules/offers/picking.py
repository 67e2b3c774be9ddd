"""Among offers for several products, those that are for this one."""

import re
from collections.abc import Sequence
from dataclasses import replace
from decimal import Decimal

from weighup.messages import Message, message
from weighup.products.goods import goods_named
from weighup.products.matching import compare
from weighup.products.offers import Offer
from weighup.rules.offers.relevance import SUSPECT, described, difference, fit_of
from weighup.schemas.offers import Build, Sought
from weighup.values.text import fold, name_key

_TOKEN = re.compile(r"[a-z]+\d[a-z\d]*|\d+(?:\.\d+)?|[^\W\d_]+")
_CAPACITIES = re.compile(r"\b(\d\d?)/(64|128|256|512|1024)\b(?! ?[gг])", re.IGNORECASE)
_NOT_THE_SAME = re.compile(r"20\d\d|gen|generation")
_BROKEN = re.compile(r"for parts|not working|spares or repair|\bbroken\b|\bfaulty\b")
_CHIP = re.compile(
    r"\b(?:(?:ryzen|ultra|core) [3579]\b|i[3579]\b|m[1-9]\b(?! ?(?:ssd|nvme|pcie))"
    r"|snapdragon|celeron|pentium|athlon|xeon)"
)
_NEAR = Decimal("0.8")  # of the list price, which no part of the thing costs
_FILLERS = frozenset(("new", "brand", "sealed", "the", "with", "and", "by", "inch", "in", "official"))


def tokens(text: str) -> set[str]:
    """
    >>> sorted(tokens("Core i7, 16GB"))
    ['16', 'core', 'gb', 'i7']
    """
    return {*_TOKEN.findall(fold(text))}


def picked_out(name: str, sought: Sought, offers: Sequence[Offer]) -> list[Offer]:
    """The others have their reason. A doubtful one counts only where there is no plain one."""
    judged = [_judged(one, name, sought) for one in offers]
    has_plain = any(not (one.mismatch or is_doubtful) for one, is_doubtful in judged)
    doubt = {"mismatch": message("unsure_match", product=name)} if has_plain else {"match_confidence": "low"}
    return [replace(one, **doubt) if is_doubtful else one for one, is_doubtful in judged]


def _judged(offer: Offer, name: str, sought: Sought) -> tuple[Offer, bool]:
    if offer.mismatch or offer.evidence.file in sought.own or offer.evidence.url in sought.own:
        return offer, False
    title = _CAPACITIES.sub(r"\1/\2 GB", offer.title or (offer.variant_key or "").replace("|", " "))
    bare = sought.bare_name
    # A shop may leave the brand out.
    called = bare if bare and name_key(title).startswith(name_key(bare)) else name
    if fit_of(called, title, offer.identity) != "yes" or _BROKEN.search(fold(title)):
        return replace(offer, mismatch=message("unsure_match", product=name)), False
    if why := _conflict(called, sought.build, title, offer):
        return replace(offer, mismatch=why), False
    further = tokens(title) - tokens(f"{name} {sought.kind}") - _FILLERS
    stated = further & tokens(sought.build.specs)
    for other in sought.namesakes:
        if len(further & tokens(other.specs)) >= len(stated) and not _conflict(name, other, title, offer):
            return replace(offer, mismatch=message("unsure_match.namesake", product=name)), False
    listed, price = sought.price, offer.sticker
    share = price.amount / listed if listed and price.currency == sought.price_currency else None
    if share is not None and share < SUSPECT:
        gap = message("price_gap.listed", times=float(1 / share))
        return (replace(offer, mismatch=gap), False) if further else (offer, True)
    if any(map(_NOT_THE_SAME.fullmatch, further - stated)) or _is_interrupted(name, title):
        return offer, True
    is_priced_alike = offer.evidence.has_own_title if share is None else share >= _NEAR
    return offer, not (is_priced_alike or _is_the_thing(title, further, stated, sought.kind))


def _conflict(name: str, build: Build, title: str, offer: Offer) -> Message | None:
    wanted, listing = described(f"{name} {build.capacities}"), described(title, offer.identity)
    if wanted and listing and (why := difference(compare(wanted, listing))):
        return why.said
    theirs, ours = (_CHIP.findall(fold(one)) for one in (title, build.processor))
    if ours and (others := [one for one in theirs if one not in fold(name)]) and {*ours}.isdisjoint(theirs):
        return message("unsure_match.code", theirs=others[0], ours=ours[0])
    # Nor is a C5 a C3.
    own = tokens(f"{name} {build.specs}")
    shapes = {re.sub(r"\d+", "0", one): one for one in sorted(own) if one[0].isalpha() and one[-1].isdigit()}
    for code in sorted(tokens(title) - own):
        if rival := shapes.get(re.sub(r"\d+", "0", code)):
            return message("unsure_match.code", theirs=code, ours=rival)
    return None


def _is_interrupted(name: str, title: str) -> bool:
    """A Momentum True Wireless 4 is no Momentum 4."""
    pairs = re.findall(r"\b([^\W\d_]+) (\d)\b", fold(name))
    return any(re.search(rf"{word}(?: [^\W\d_]+){{1,3}} {figure}\b", fold(title)) for word, figure in pairs)


def _is_the_thing(title: str, further: set[str], stated: set[str], kind: str) -> bool:
    """It adds only a colour or so, lists the product's figures, or calls it a laptop, not a laptop part."""
    listing = described(title)
    if listing is None or (telling := further & listing.title.words) == set():
        return True
    amounts = {f"{value:g}" for _, value in listing.title.amounts}
    if any(one in amounts or one == "tb" or (one[0].isalpha() and one[-1].isdigit()) for one in stated):
        return True
    heads = {one.removesuffix("s") for one in tokens(kind)}
    pairs = re.findall(r"([^\W\d_]+)(?=(?: ([^\W\d_]+))?)", fold(title))
    last = [word for word, after in pairs if after not in telling]
    return any(
        word.removesuffix("s") in heads if heads else word in further and goods_named(word) for word in last
    )
