"""The search for evidence against the cheapest offer's seller."""

import re
from collections.abc import Sequence

from weighup.products.buying.listings import sells_itself
from weighup.products.offers import Offer
from weighup.products.sources import Mention, shop_family
from weighup.values.links import clean_link, site_of
from weighup.values.text import name_key, shorten

_COMPLAINT = re.compile(
    r"(?i)\b(?:scam\w*|fraud\w*|counterfeit\w*|fakes?|knock-?offs?|not as (?:described|advertised)"
    r"|never (?:arrived|received|shipped)|dead on arrival|doa|betrug|fakeshop|arnaque)\b|假货|骗|翻新当"
)
_MOST = 5


def _seller(offer: Offer) -> str:
    return offer.seller_name if offer.seller_name and not sells_itself(offer) else offer.retailer


def query_against(offer: Offer) -> str:
    name = _seller(offer).replace('"', " ")
    shop = "" if _seller(offer) == offer.retailer else f" {offer.retailer}"
    return f'"{name}"{shop} (scam OR counterfeit OR fake OR "not as described" OR "sold as new" OR DOA)'


def complaints(offer: Offer, mentions: Sequence[Mention]) -> list[str]:
    """Results on other sites that name both the seller and a complaint. They are quoted, and not judged."""
    seller = _seller(offer)
    name = name_key(
        shop_family(f"https://{seller}") if re.fullmatch(r"[\w.-]+\.[a-z]+(?::\d+)?", seller) else seller
    )
    return [
        f"{shorten(one.title, 120)} ({clean_link(one.url)[:300]})"
        for one in mentions
        if site_of(one.url) != site_of(offer.evidence.url or "")
        if name in name_key(f"{one.title} {one.text} {one.url}")
        and _COMPLAINT.search(f"{one.title} {one.text}")
    ][:_MOST]
