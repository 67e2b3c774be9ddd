"""Writes a result in the format and to the place that were asked for."""

import os
import re
import shutil
import sys
from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING

from weighup.cli.files import STDIN, user_path
from weighup.errors import BadInput, WeighupError
from weighup.store.files import replace_files

if TYPE_CHECKING:
    from pydantic import BaseModel

    from weighup.render.blocks import Document

_BY_EXTENSION = {
    ".json": "json",
    ".md": "markdown",
    ".csv": "csv",
    ".xlsx": "xlsx",
    ".html": "html",
    ".htm": "html",
}
# For a console that cannot show the symbols. They apply in this order.
_ASCII_MARKS = {
    "★": "*",
    "●": "+",
    "○": "o",
    "△": "^",
    "▽": "v",
    "─": "-",
    "–": "-",
    "→": ">",
    "…": "~",
    "×": "x",
    "•": "*",
    "⚠": "!",
    "¥": "￥",
    "€": "EUR ",
    "£": "GBP ",
    "￥": "Y",
    "₽": "RUB ",
    "₹": "INR ",
    "₩": "KRW ",
    **dict(zip("▁▂▃▄▅▆▇█", "__..--^^", strict=True)),
}


def choose_format(given: str | None, output: str | None, *sources: str) -> str:
    """Settled before the work begins, along with whether the output can be written at all."""
    target = user_path(output) if output and output != STDIN else None
    chosen = given or (target and _BY_EXTENSION.get(target.suffix.lower())) or "table"
    if (
        target
        and not given
        and target.suffix.lower() in (".pdf", ".xls", ".ods", ".docx", ".png", ".tsv", ".jsonl")
    ):
        raise BadInput("bad_output.format", file=output)
    if chosen == "xlsx" and target is None and sys.stdout.isatty():
        raise BadInput("needs_output_file")
    if target and (os.path.isdir(target) or not os.path.isdir(target.parent)):  # noqa: PTH112 (Path's raises on a long name)
        raise BadInput("bad_output", file=output)
    inputs = [user_path(source) for source in sources if os.path.exists(user_path(source))]  # noqa: PTH110
    if target and os.path.exists(target) and any(map(target.samefile, inputs)):  # noqa: PTH110
        raise BadInput("bad_output.is_input", file=output)
    return "markdown" if chosen == "md" else chosen


def write_result(
    result: "BaseModel",
    document: Callable[[], "Document"],
    output_format: str,
    output: str | None,
    is_private: bool = False,
) -> None:
    if output_format == "json":
        write_bytes([json_line(result.model_dump_json(indent=2))], output, is_private)
    else:
        write_bytes(
            [_render(document(), output_format, to_file=output not in (None, STDIN))], output, is_private
        )


def write_bytes(parts: Iterable[bytes], output: str | None, is_private: bool = False) -> None:
    path = user_path(output) if output and output != STDIN else None
    try:
        if path is None:
            sys.stdout.buffer.writelines(parts)
            sys.stdout.flush()
        elif path.exists() and not path.is_file():  # a pipe or a device
            with path.open("wb") as file:
                file.writelines(parts)
        else:
            replace_files({path: parts}, 0o600 if is_private else 0o666)
    except BrokenPipeError:
        raise  # click ends quietly, as `| head` expects
    except OSError as error:
        raise WeighupError("write_failed", file=output or "stdout", reason=error.strerror) from None


def json_line(text: str) -> bytes:
    # JSON allows these raw, but a terminal would obey them.
    return (
        re.sub("[\x7f-\x9f\u202a-\u202e\u2066-\u2069]", lambda found: f"\\u{ord(found[0]):04x}", text) + "\n"
    ).encode()


def _render(document: "Document", output_format: str, to_file: bool) -> bytes:
    if output_format != "table":
        from weighup.render.files import as_file

        return as_file(document, output_format, to_file)
    from weighup.render.terminal import to_terminal

    if to_file:
        return to_terminal(document).encode()
    colour = sys.stdout.isatty() and not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"
    text, encoding = to_terminal(document, shutil.get_terminal_size().columns, colour), sys.stdout.encoding
    for mark, stand_in in _ASCII_MARKS.items():
        text = text if mark.encode(encoding, "ignore") else text.replace(mark, stand_in)
    return text.encode(encoding, "replace")
