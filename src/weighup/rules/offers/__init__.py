"""Where it is cheapest, delivered: gate the reads, cost each offer, rank, and say what is not settled."""
