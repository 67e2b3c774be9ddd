"""What a search asks of the index: its words, and its conditions."""
