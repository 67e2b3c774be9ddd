"""`weighup mcp`."""

import os
from functools import partial

import click

from weighup.cli import options
from weighup.cli.asking import tell
from weighup.cli.files import user_path
from weighup.messages import message


@click.command()
@click.option(
    "--project", metavar="FOLDER", help="Where agents may read, and decide writes; this one by default."
)
@click.option("--allow-folder", multiple=True, metavar="FOLDER", help="A further one that they may read.")
@click.option("--http", is_flag=True, help="Serve streamable HTTP, and not stdio.")
@click.option(
    "--host", default="127.0.0.1", metavar="ADDRESS", help="Any other than this machine needs a token."
)
@click.option("--port", type=click.IntRange(0, 65535), default=8765, metavar="N", help="8765 by default.")
@options.context_options
def mcp(project: str | None, allow_folder: tuple[str, ...], http: bool, host: str, port: int) -> None:
    """Serve weighup's jobs to AI agents, as MCP tools. `weighup setup` shows how to connect a client.

    \b
    weighup mcp
    weighup mcp --project ~/work/kiosk --allow-folder ~/Downloads
    weighup mcp --http --port 8765
    """
    from weighup.jobs.context import load_context
    from weighup.mcp.folders import folders_of
    from weighup.mcp.server import Server

    meta = click.get_current_context().meta
    # An agent is not the owner: it may name no private host.
    load = partial(load_context, as_of=meta.get("weighup.as_of"), offline=meta.get("weighup.offline", False))
    allowed = [user_path(one) for one in (*allow_folder, *load().settings.allow_folders)]
    server = Server(load, folders_of(user_path(project) if project else None, allowed))
    if http:
        from weighup.mcp.http import serve

        serve(
            server,
            host,
            port,
            os.environ.get("WEIGHUP_MCP_TOKEN"),
            lambda url: tell(message("serving", url=url), "en"),
        )
    else:
        server.run()
