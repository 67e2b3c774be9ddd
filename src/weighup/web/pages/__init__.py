"""The server-rendered pages. Each reads its form, calls a job, and names what its template shows."""
