"""A body for each operation that takes one, for its description. The products and prices are invented."""

from typing import Any

_LAPTOPS = [
    {"name": "Aster Air", "price": "$999", "weight": "1.2 kg"},
    {"name": "Dune Flex", "price": "$799", "weight": "3.5 lb"},
]
_PROTOTYPES = [
    {"name": name, "scores": [{"criterion": "UX Quality", "score": score, "origin": "person"}]}
    for name, score in (("Kiosk", 2), ("Web", 5))
]
_OFFERS = [{"retailer": "Acme", "sticker": "$10", "shipping": "free"}, {"retailer": "Bolt", "sticker": "$8"}]

EXAMPLES: dict[str, dict[str, Any]] = {
    "recommend": {"text": "wide trail shoes, size 10, under $120"},
    "compareProducts": {"products": _LAPTOPS},
    "rankOffers": {
        "offers": _OFFERS,
        "product": "Lamp L1",
        "ship_to": "US-NJ",
        "past_prices": [{"date": "2026-11-01", "price": "$9"}],
    },
    "planOffers": {"query": "Aster H5", "ship_to": "US-NJ"},
    "readPage": {"html": "<h1>Mug</h1><p class='price'>€19,90</p><button>Add to cart</button>"},
    "rankStays": {"quotes": [{"hotel": "Park Inn", "total": "$200", "tax": "$20"}], "nights": 2},
    "planBasket": {
        "offers": [{"item": "Mug", "shop": "Acme", "price": "$5", "shipping": "0"}],
        "ship_to": "US-NJ",
    },
    "buy": {"need": "light laptop", "products": _LAPTOPS, "ship_to": "US-NJ"},
    "proposeWeights": {"prototypes": _PROTOTYPES},
    "draftDecision": {"prototypes": _PROTOTYPES, "weights_token": "from proposeWeights"},
    "recordChoice": {"name": "Web", "chosen_by_person": True},
    "updateStock": {"items": [{"id": "00419", "quantity": 2}]},
    "resolveEscalations": {"resolve": [1], "by": "Stockroom", "note": "Counted the shelf"},
}
