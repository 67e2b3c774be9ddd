"""One module per job: load, call the rules, and return the result."""
