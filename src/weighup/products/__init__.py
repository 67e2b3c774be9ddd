"""Products, their attributes, and the matrix of values that jobs compare and filter."""
