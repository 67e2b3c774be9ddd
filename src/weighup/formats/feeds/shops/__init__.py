"""A module for each format, found by being here.

Each has a `NAME`, `recognises(document)`, which looks only at the start of a feed, and `read(document, log)`,
which yields entries. No two may recognise the same feed. What none does is read as a plain table.
"""
