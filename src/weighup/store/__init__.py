"""Databases. No SQL and no type of the driver leaves this package."""
