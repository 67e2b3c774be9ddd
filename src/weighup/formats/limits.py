"""Limits on input. Each is far above real use, and is checked as early as the format allows."""

MEGABYTE = 1_000_000

FILE_BYTES = 250 * MEGABYTE
UNZIPPED_BYTES = 1000 * MEGABYTE
ROWS = 2_000_000
COLUMNS = 5_000
CELLS = 50_000_000
CELL_CHARACTERS = 1_000_000
NESTING = 32
