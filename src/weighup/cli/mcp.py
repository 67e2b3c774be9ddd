"""`weighup mcp`."""

from typing import Any

import click

from weighup.cli import options
from weighup.cli.serve import context_loader, folders_given, listen, server_options


@click.command()
@click.option("--http", is_flag=True, help="Serve streamable HTTP, and not stdio.")
@server_options
@options.context_options
def mcp(http: bool, **given: Any) -> None:
    """Serve weighup's jobs to AI agents, as MCP tools. `weighup setup` shows how to connect a client.

    \b
    weighup mcp
    weighup mcp --project ~/work/kiosk --allow-folder ~/Downloads
    weighup mcp --http --port 8765
    """
    if http:
        listen(given, is_mcp_alone=True)
        return
    from weighup.mcp.server import Server

    load = context_loader()
    Server(lambda _: load(), folders_given(given, load())).run()
