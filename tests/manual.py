"""The commands that the docs and the help show, and the running of them."""

import re
import shlex
from pathlib import Path

import click
from click.testing import CliRunner

from weighup.cli.app import app

ROOT = Path(__file__).resolve().parent.parent
MONDAY = "2026-11-30T10:00Z"


def commands(group=app, path=()):
    """Each by its words."""
    for name in group.list_commands(None):
        yield (*path, name), (command := group.get_command(None, name))
        if isinstance(command, click.Group):
            yield from commands(command, (*path, name))


def lines_in(text):
    return re.findall(r"(?m)^ *(weighup .*)", re.sub(r"\\\n *", "", text))


def blocks_in(page):
    """Each one's language and text."""
    return re.findall(r"(?ms)^```(\w*)\n(.*?)^```", (ROOT / page).read_text(encoding="utf-8"))


def words_of(line):
    return shlex.split(line, comments=True)[1:]


def run(line):
    done = CliRunner().invoke(app, ["--as-of", MONDAY, *words_of(line)], catch_exceptions=False)
    status = re.search(r"# exits (\d)", line)
    assert done.exit_code == (int(status[1]) if status else 0), (line, done.stderr)
    return done.stdout


def assert_shown(shown, printed):
    """In that order, however it is wrapped. A line of … stands for what is left out."""
    rest = " ".join(printed.split())
    for part in re.split(r"(?m)^…$", shown):
        part = " ".join(part.split())
        assert part in rest, printed
        rest = rest.partition(part)[2] if part else rest
