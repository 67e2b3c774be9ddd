"""Which product is best: choose the candidates and criteria, rank, pick, and say how sure that is."""
