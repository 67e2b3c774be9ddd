"""What the README, the docs and the help say to type works."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import click
import pytest
from manual import ROOT, assert_shown, blocks_in, commands, lines_in, run, words_of

from weighup.cli.app import app

COMMANDS = {" ".join(words): command for words, command in commands()}
PAGES = ["README.md", "CONTRIBUTING.md", *(f"docs/{one.name}" for one in sorted(ROOT.glob("docs/*.md")))]
# These need the network, a cluster or a server that stays up. Each has tests of its own.
NOT_ALONE = re.compile(r"://|Sony|--server|--refresh|^weighup (?:serve|mcp|move|sources check)")
# These name a thing that only the reader has.
NOT_OURS = re.compile(r"page\.mhtml|old-shop|acme\|h5|~/|--install-skills")


@pytest.fixture(autouse=True)
def examples():
    run("weighup examples")


def stock_up():
    for name in ("shop", "outdoor"):
        run(f"weighup import examples/{name}.csv --currency USD")
    for text in ("wide trail shoes", "20% off a stove", "20% off a pot", "20% off shoes"):
        run(f"weighup recommend '{text}'")


def try_out(line):
    if not (NOT_ALONE.search(line) or NOT_OURS.search(line)):
        return run(line)
    words, context = words_of(line), click.Context(app)
    name = " ".join(words[:2]) if " ".join(words[:2]) in COMMANDS else words[0]
    COMMANDS[name].make_context(name, words[len(name.split()) :], context)  # its options exist
    return None


@pytest.mark.parametrize("page", PAGES)
def test_the_commands_in_the_docs_run(page):
    blocks, printed = blocks_in(page), None
    if re.search(r"weighup (?:search|show|review|\w+ --search)", str(blocks)):
        stock_up()
    for language, text in blocks:
        if language == "text" and page == "README.md":
            assert_shown(text, printed)
        for line in lines_in(text) if language == "sh" else ():
            printed = try_out(line)


@pytest.mark.parametrize("name", COMMANDS)
def test_the_help_of_each_command_has_examples_that_run(name):
    lines = lines_in(COMMANDS[name].help)
    assert not NOT_OURS.search(next(one for one in lines if one.startswith("weighup " + name)))
    if name.split()[0] in ("review", "policy"):
        stock_up()
    if name == "sources remove":
        run("weighup sources add shop.example")
    for line in lines:
        try_out(line)


def test_every_option_is_in_the_docs():
    docs = "".join((ROOT / page).read_text(encoding="utf-8") for page in PAGES)
    flags = [max(option.opts, key=len) for command in COMMANDS.values() for option in command.params]
    assert [flag for flag in flags if flag.startswith("--") and f"`{flag}" not in docs] == []


def test_every_link_in_the_docs_leads_somewhere():
    def anchors(path):
        titles = re.findall(r"(?m)^#+ (.*)", path.read_text(encoding="utf-8"))
        return {re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-") for title in titles}

    broken = []
    for page in (*map(ROOT.joinpath, PAGES), *ROOT.glob("docs/guides/*.md")):
        for file, anchor in re.findall(r"\]\((?!\w+:)([^)#]*)#?([^)]*)\)", page.read_text(encoding="utf-8")):
            target = page.parent / file if file else page
            if not target.exists() or (anchor and anchor not in anchors(target)):
                broken.append((page.name, file, anchor))
    assert broken == []


def test_examples_that_were_edited_stay(shop):
    Path("examples/laptops.csv").write_text("mine")
    Path("examples/offers.csv").unlink()
    assert shop.json("examples")["copied"] == ["offers.csv"]
    assert Path("examples/laptops.csv").read_text() == "mine"


@pytest.mark.slow
def test_each_addition_that_contributing_shows_touches_one_file_and_works():
    package = Path(shutil.copytree(ROOT / "src/weighup", "changed/weighup"))
    for language, text in blocks_in("CONTRIBUTING.md"):
        name, _, rest = text.partition("\n")
        if language == "python":
            (package / name[2:]).write_text(rest, encoding="utf-8")
        elif language == "toml":
            table, old = rest.splitlines(True)[0], (package / name[2:]).read_text(encoding="utf-8")
            (package / name[2:]).write_text(old.replace(table, rest, 1), encoding="utf-8")
    shown = "\n".join(text for language, text in blocks_in("CONTRIBUTING.md") if language == "pycon")
    Path("shown.txt").write_text(_TRYING + shown, encoding="utf-8")
    env = os.environ | {"PYTHONPATH": "changed"}
    done = subprocess.run(
        [sys.executable, "-m", "doctest", "shown.txt"], env=env, capture_output=True, text=True
    )
    assert (shown.count(">>>"), done.returncode) == (6, 0), done.stdout


_TRYING = """
>>> import json, weighup, weighup.cli.app, click.testing
>>> def reply(*words, given=None):
...     done = click.testing.CliRunner().invoke(weighup.cli.app.app, [*words, "--format=json"], given)
...     return done.stderr or json.loads(done.stdout)
"""
