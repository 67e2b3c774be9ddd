"""Which product the buyer means, and which offers are for another."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from weighup.errors import BadInput
from weighup.messages import Message, message
from weighup.products.offers import Offer, split_key
from weighup.values.text import fold


def _squeezed(key: str) -> str:
    """Equal for "wh-1000xm5" and "wh 1000xm5", but not for "s24" and "s24+"."""
    return re.sub(r"[\s_-]", "", key).rstrip("|")


def spelt_alike(offers: Sequence[Offer]) -> list[Offer]:
    """With one spelling of each variant key."""
    keys = sorted({offer.variant_key for offer in offers if offer.variant_key}, reverse=True)
    spellings = {_squeezed(key): key for key in keys}
    respelt = {key: spellings[_squeezed(key)] for key in keys if key != spellings[_squeezed(key)]}
    return [
        replace(offer, variant_key=respelt[offer.variant_key]) if offer.variant_key in respelt else offer
        for offer in offers
    ]


def names_another(product: str | None, text: str | None) -> bool:
    """Whether the text has another model number where the product has one: XM4 for XM5.

    >>> [names_another("Hush XM5", title) for title in ("Hush WH-1000XM4", "Hush WH-1000XM5", "Hush")]
    [True, False, False]
    >>> [names_another("Air 13", one) for one in ("Air 15", "Air M3 8 GB", "Air 16 GB", "air|075536301006")]
    [True, False, False, False]
    """
    if not product or not text:
        return False
    words = fold(text)
    for before, model in re.findall(r"(?:([a-z]+) )?([a-z]*\d[a-z\d]*)", fold(product)):
        if re.fullmatch(r"\d+[a-z]+", model):
            continue  # 512GB or 65W is a spec, and a title may list several
        shape = re.sub(r"\d+", r"\\d+", model)
        # A bare number is a model's only after the same word: the 8 of "Air, 8 GB" is no rival to "Air 13".
        # Nor is a barcode.
        pattern = rf"\b{before}[ |]\d{{1,7}}\b(?! ?[gt]b)" if model.isdecimal() else rf"(?<![a-z]){shape}"
        if (before or not model.isdecimal()) and model not in _squeezed(words) and re.search(pattern, words):
            return True
    return False


def choose_variant(
    asked: str | None, product: str | None, offers: Sequence[Offer]
) -> tuple[str | None, list[Message]]:
    """The key asked for, or the one whose parts its words name; unasked, the one that most shops offer."""
    if asked is None:
        return _most_offered([offer for offer in offers if not names_another(product, offer.variant_key)])
    keys = sorted({offer.variant_key for offer in offers if offer.variant_key})
    key = split_key(asked)[0]
    if same := [one for one in keys if _squeezed(one) == _squeezed(key)]:
        return same[0], []
    fitting = [] if "|" in asked else [one for one in keys if _names_parts_of(set(key.split()), one)]
    if fitting[1:]:
        raise BadInput("variant_needed", keys=fitting[:6])
    near = [one for one in keys if set(key.split()) <= set(re.split(r"[|\s]+", one))]
    if near and not fitting:
        raise BadInput("variant_needed.partial", text=asked, keys=near[:6])
    return fitting[0] if fitting else key, []


def _names_parts_of(words: set[str], key: str) -> bool:
    """Whole parts only: "phone 15" does not name "phone 15 pro"."""
    parts = [set(part.split()) for part in key.split("|")]
    return words == set().union(*(part for part in parts if part <= words))


def _most_offered(offers: Sequence[Offer]) -> tuple[str | None, list[Message]]:
    keyed = [offer for offer in offers if offer.variant_key]
    voters = [offer for offer in keyed if offer.evidence.grade == "E1"] or keyed
    counts = Counter(key for key, _ in {(offer.variant_key, offer.retailer) for offer in voters} if key)
    keys = sorted(counts, key=lambda key: (-counts[key], key))
    if len(keys) < 2:
        return next(iter(keys), None), []
    if counts[keys[0]] == counts[keys[1]]:
        raise BadInput("variant_needed", keys=keys[:6])
    return keys[0], [message("variant_assumed", key=keys[0], others=keys[1:4])]
