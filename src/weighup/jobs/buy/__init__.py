"""From a need to a shop. It calls the other jobs in turn."""
