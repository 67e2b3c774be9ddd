"""The web page and the HTTP API, with MCP beside them."""
