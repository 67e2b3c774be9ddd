"""Hands out the example files."""

import os
from pathlib import Path

from weighup import data
from weighup.schemas.examples import ExamplesResult
from weighup.store.files import replace_files
from weighup.values.text import valid


def copy_examples(folder: Path) -> ExamplesResult:
    source = data.examples()
    names = sorted(one.relative_to(source).as_posix() for one in source.rglob("*") if one.is_file())
    kept = [name for name in names if os.path.lexists(folder / name)]
    copied = [name for name in names if name not in kept]
    replace_files({folder / name: [(source / name).read_bytes()] for name in copied})
    return ExamplesResult(folder=valid(str(folder)), copied=copied, kept=kept)
