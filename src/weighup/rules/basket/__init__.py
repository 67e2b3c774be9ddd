"""The cheapest way to buy several items across shops, under their thresholds and promotions."""
