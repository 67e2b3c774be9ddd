"""What is the cheapest way to buy all of these?"""
