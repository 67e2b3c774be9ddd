"""`weighup export`."""

import zlib
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING

import click

from weighup.cli import options
from weighup.cli.output import choose_format, json_line, write_bytes
from weighup.cli.progress import watched_context
from weighup.errors import BadInput

if TYPE_CHECKING:
    from weighup.schemas.common import Model


@click.command()
@click.option(
    "--format",
    "output_format",
    type=click.Choice(["jsonl", "json"], case_sensitive=False),
    help="A record on each line (default), or one list.",
)
@click.option("-o", "--output", metavar="FILE", help="Write to a file; one ending in .gz is compressed.")
@options.context_options
def export(output_format: str | None, output: str | None) -> None:
    """Write all that you have stored, in a form that `import` takes back whole.

    \b
    weighup export -o backup.jsonl.gz
    """
    from weighup.jobs.catalog.export import export as job

    name = (output or "").lower()
    if name.endswith((".csv", ".xlsx", ".tsv", ".xml", ".html", ".md")) and not output_format:
        raise BadInput("bad_output.export", file=output)
    is_list = (output_format or name.removesuffix(".gz")).endswith("json")
    choose_format("json", output)
    with watched_context() as context:
        lines = _lines(job(context), is_list)
        write_bytes(_compressed(lines) if name.endswith(".gz") else lines, output, is_private=True)


def _lines(records: Iterable["Model"], is_list: bool) -> Iterator[bytes]:
    before = b"[\n" if is_list else b""
    for record in records:
        yield before + json_line(record.model_dump_json(exclude_defaults=True)).rstrip()
        before = b",\n" if is_list else b"\n"
    yield b"\n]\n" if is_list else b"\n"


def _compressed(parts: Iterable[bytes]) -> Iterator[bytes]:
    packer = zlib.compressobj(3, wbits=31)
    yield from map(packer.compress, parts)
    yield packer.flush()
