"""What `offers`, `stay` and `basket` share: listings, their gates, and the lines of a cost."""
