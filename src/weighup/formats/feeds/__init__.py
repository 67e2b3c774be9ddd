"""Feeds of products, read as streams. `shops/` has a module for each format."""
