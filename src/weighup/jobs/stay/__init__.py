"""Which hotel, booked where, costs least for the whole stay?"""
