"""Scales, weighted totals, ranks and how firm they are, on arrays with NaN for unknown."""
