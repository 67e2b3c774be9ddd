"""From a need to a shop. It calls the other jobs, and has no rules of its own."""
