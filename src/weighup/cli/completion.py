"""`weighup completion`, and what a shell is offered."""

import click
from click.shell_completion import CompletionItem, get_completion_class

from weighup.cli.output import write_bytes


@click.command()
@click.argument("shell", type=click.Choice(["bash", "zsh", "fish"]))
@click.option("-o", "--output", metavar="FILE", help="Write to a file.")
def completion(shell: str, output: str | None) -> None:
    """Print a script by which Tab completes commands, options and files.

    Save it, and `source` it from the shell's start-up file.

    \b
    weighup completion bash -o weighup.bash
    """
    kind, root = get_completion_class(shell), click.get_current_context().find_root()
    assert kind
    write_bytes([kind(root.command, {}, "weighup", "_WEIGHUP_COMPLETE").source().encode()], output)


class _Path(click.types.StringParamType):
    def shell_complete(
        self, ctx: click.Context, param: click.Parameter, incomplete: str
    ) -> list[CompletionItem]:
        return [CompletionItem(incomplete, type="dir" if param.metavar == "FOLDER" else "file")]


def complete_paths(command: click.Command) -> None:
    """Paths are plain text to click, since many may also be words or an address."""
    for param in command.params:
        if any(word in (param.metavar or "") for word in ("FILE", "FOLDER", "PAGE")):
            param.type = _Path()
    for inner in getattr(command, "commands", {}).values():
        complete_paths(inner)
