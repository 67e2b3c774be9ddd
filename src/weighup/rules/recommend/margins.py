"""Margin, which only ever breaks a tie and is never shown."""

from weighup.products.catalog import Variant
from weighup.values.prices import read_prices
from weighup.values.text import name_key


def margin_of(variant: Variant, now: int) -> float:
    """As a share of the price: by its cost, else as the feed states it. Unknown is the lowest."""
    price = variant.pricing.money(variant.pricing.due(now))
    for key, text in sorted(variant.private.items()):
        figures = read_prices(text.replace("%", "").lstrip("-"))
        if not (figures and price and price.amount):
            continue
        amount = float(figures[0].amount) * (-1 if text.startswith("-") else 1)
        if "cost" in name_key(key):
            return 1 - amount / float(price.amount)
        if "margin" in name_key(key):
            if figures[0].currency or figures[0].sign:
                return amount / float(price.amount)
            return amount / 100 if "%" in text or amount > 1 else amount
    return float("-inf")
