"""The jobs that fill, search and empty the catalog."""
