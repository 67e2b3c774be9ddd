"""What weighup knows, as TOML: units, attribute names, currencies and everyday words."""

import tomllib
from functools import cache
from pathlib import Path
from typing import Any


@cache
def load(name: str) -> dict[str, Any]:
    return tomllib.loads(Path(__file__).with_name(f"{name}.toml").read_text(encoding="utf-8"))


def items(listed: str) -> tuple[str, ...]:
    """Lists are comma-separated strings, which load several times faster than TOML arrays.

    >>> items("kg, kilo,\\n kilogram")
    ('kg', 'kilo', 'kilogram')
    """
    return tuple(filter(None, map(str.strip, listed.split(","))))


def words(key: str) -> tuple[str, ...]:
    return items(load("words")[key])


def load_json(name: str) -> Any:
    """For what a script writes, and no person edits."""
    import json

    return json.loads(Path(__file__).with_name(f"{name}.json").read_text(encoding="utf-8"))


def examples() -> Path:
    """A wheel has them in this folder, and a checkout at its root."""
    here = Path(__file__).resolve().parent
    return here / "examples" if (here / "examples").is_dir() else here.parents[2] / "examples"
