"""Files in: one table reader for every command, and what its tables mean."""
