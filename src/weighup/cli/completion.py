"""`weighup completion`, and what a shell is offered."""

from collections.abc import Iterable

import click
from click.shell_completion import CompletionItem, get_completion_class

from weighup import data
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


class _Word(click.types.StringParamType):
    def __init__(self, words: Iterable[str]) -> None:
        self._words = words

    def shell_complete(
        self, ctx: click.Context, param: click.Parameter, incomplete: str
    ) -> list[CompletionItem]:
        return [CompletionItem(one) for one in self._words if one.startswith(incomplete)]


def complete_values(command: click.Command) -> None:
    """These are plain text to click, since a path may also be words, and a preset the user's own."""
    words = {"preset": data.load("presets"), "condition": ("new", "refurb", "used", "any")}
    for param in command.params:
        if param.name in words:
            param.type = _Word(words[param.name])
        if any(word in (param.metavar or "") for word in ("FILE", "FOLDER", "PAGE")):
            param.type = _Path()
    for inner in getattr(command, "commands", {}).values():
        complete_values(inner)
