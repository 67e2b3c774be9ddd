"""Limits on input. Each is far above real use, and is checked as early as the format allows."""

MEGABYTE = 1_000_000

FILE_BYTES = 250 * MEGABYTE
UNZIPPED_BYTES = 1000 * MEGABYTE
ROWS = 2_000_000
COLUMNS = 5_000
CELLS = 50_000_000
CELL_CHARACTERS = 1_000_000
NESTING = 32
PAGE_BYTES = 60 * MEGABYTE  # with its pictures, if it was saved as one file

# A file about a few prototypes.
BRIEF_CHARACTERS = 200_000
BRIEF_ROWS = 500
BRIEF_COLUMNS = 200

# A feed is streamed, so only its parts are limited.
RECORD_CHARACTERS = 20 * MEGABYTE
INFLATION = 100  # beyond UNZIPPED_BYTES, how many times its own size a packed feed may become
VARIANTS = 10_000
SPEC_NAMES = 50_000
ID_BYTES = 1000  # PostgreSQL indexes no row of over 2,700


def is_key(text: str) -> bool:
    return len(text) <= ID_BYTES // 4 or len(text.encode(errors="replace")) <= ID_BYTES
