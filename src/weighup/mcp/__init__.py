"""The MCP server: a tool for each job. It opens files, calls a job, and holds no rules."""
