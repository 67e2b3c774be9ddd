"""The request and the result of each job. Every front door speaks in these."""
