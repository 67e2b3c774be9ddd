"""`weighup serve`, and what `weighup mcp` shares with it."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import TYPE_CHECKING, Any, TypeVar

import click

from weighup.cli import options
from weighup.cli.asking import tell
from weighup.cli.files import user_path
from weighup.messages import message

if TYPE_CHECKING:
    from weighup.jobs.context import Context
    from weighup.mcp.folders import Folders

_Command = TypeVar("_Command", bound=Callable[..., Any])


def server_options(command: _Command) -> _Command:
    return options.with_options(
        command,
        click.option(
            "--port", type=click.IntRange(0, 65535), default=8765, metavar="N", help="8765 by default."
        ),
        click.option(
            "--host", default="127.0.0.1", metavar="ADDRESS", help="Any other than this machine needs tokens."
        ),
        click.option(
            "--public-url", metavar="ADDRESS", help="Where others reach it, through a proxy. It needs tokens."
        ),
        click.option(
            "--allow-host", multiple=True, metavar="NAME", help="A further name that it answers to."
        ),
        click.option(
            "--rate-limit",
            type=click.IntRange(0, 10**9),
            default=6000,
            metavar="N",
            help="Requests a minute for each token; 6000 by default, 0 for any number.",
        ),
        click.option(
            "--project",
            metavar="FOLDER",
            help="Where agents may read, and decide writes; this one by default.",
        ),
        click.option(
            "--allow-folder", multiple=True, metavar="FOLDER", help="A further one that they may read."
        ),
    )


@click.command()
@server_options
@options.policy_option
@options.context_options
def serve(**given: Any) -> None:
    """Serve the web page, the HTTP API and MCP. On this machine it needs no setting up.

    \b
    weighup serve
    weighup serve --port 8000
    weighup serve --host 0.0.0.0 --public-url https://advice.shop.example
    """
    listen(given)


def listen(given: Mapping[str, Any], is_mcp_alone: bool = False) -> None:
    from weighup.web.serving import Listening, run

    load = context_loader()
    where = Listening(
        given["host"], given["port"], given["public_url"], given["allow_host"], given["rate_limit"]
    )
    key = "serving.mcp" if is_mcp_alone else "serving"
    run(
        load, folders_given(given, load()), where, is_mcp_alone, lambda url: tell(message(key, url=url), "en")
    )


def context_loader() -> Callable[[], "Context"]:
    """Whoever calls a server is not at the terminal, and may name no private host."""
    from weighup.jobs.context import load_context

    meta = click.get_current_context().meta
    policy = meta.get("weighup.policy")
    return partial(
        load_context,
        as_of=meta.get("weighup.as_of"),
        offline=meta.get("weighup.offline", False),
        policy_file=user_path(policy) if policy else None,
    )


def folders_given(given: Mapping[str, Any], context: "Context") -> "Folders":
    from weighup.mcp.folders import folders_of

    allowed = [user_path(one) for one in (*given["allow_folder"], *context.settings.allow_folders)]
    return folders_of(user_path(given["project"]) if given["project"] else None, allowed)
