"""Data folders as releases wrote them. Run this file to keep one of this version."""

import json
import os
import shlex
import shutil
import tempfile
from contextlib import chdir
from importlib.metadata import version
from pathlib import Path

from click.testing import CliRunner
from manual import ROOT, words_of

from weighup.cli.app import app

FOLDER = ROOT / "tests/kept"
_FILLING = """
weighup import --feed shop --currency USD <<< shop.csv
weighup import --feed outdoor --currency USD <<< outdoor.csv
weighup import --feed shop <<< stock.csv
weighup import --as fits <<< fits.csv
weighup import --as baskets <<< orders.csv
weighup offers --ship-to US-NJ <<< evidence.json
weighup recommend '20% off a stove'
weighup recommend 'wide trail shoes, size 10'
weighup review --resolve 1 --by inventory --note Counted
weighup sources add shop.example
weighup sources correct shop.example 'It added a fee'
weighup tokens --add old --role merchandiser
weighup tokens --revoke old
weighup decide --add Security=30 --yes <<< prototypes.csv
weighup decide --choose Kiosk
"""
_READING = """
weighup feeds
weighup search --all --sort price --limit 100
weighup search hedphones --where 'weight < 10 oz'
weighup history
weighup review --all
weighup tokens
weighup sources refresh
weighup rates US-NY
weighup policy test
weighup recommend 'a pot that fits the Ember X2 stove'
weighup decide --choose Kiosk --overwrite
"""


def reply(line):
    line, _, example = line.partition(" <<< ")
    words = ["--as-of", "2026-12-01T10:00Z", *words_of(line), "--format", "json"]
    done = CliRunner().invoke(app, words, example and (ROOT / "examples" / example).read_bytes())
    assert done.exit_code == 0, (line, done.stderr)
    return json.loads(done.stdout)


def _write():
    Path("home").mkdir()
    for name in ("settings.toml", "policy.toml", "rates.toml"):
        shutil.copy(ROOT / "examples" / name, "home")
    for line in _FILLING.strip().splitlines():
        reply(line)
    secret = reply("weighup tokens --add till --role shopper")["secret"]
    assert CliRunner().invoke(app, ["export", "-o", "export.jsonl"]).exit_code == 0
    with tempfile.TemporaryDirectory() as copy, chdir(shutil.copytree(".", Path(copy, "copy"))):
        hits = reply("weighup search --all --limit 100")["results"]
        lines = [
            *(shlex.join(["weighup", "show", f"{hit['feed']}:{hit['id']}"]) for hit in hits),
            *_READING.strip().splitlines(),
        ]
        replies = {line: reply(line) for line in lines}
    Path("expected.json").write_text(json.dumps({"secret": secret, "replies": replies}), encoding="utf-8")


if __name__ == "__main__":
    os.environ.update(WEIGHUP_HOME="home", WEIGHUP_OFFLINE="1", TZ="UTC")
    target = FOLDER / f"{version('weighup')}.zip"
    assert not target.exists(), "A kept store is never replaced. Raise the version first."
    with tempfile.TemporaryDirectory() as folder, chdir(folder):
        _write()
        shutil.make_archive(str(target.with_suffix("")), "zip")
