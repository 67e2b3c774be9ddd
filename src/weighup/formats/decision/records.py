"""A project's state file and log. They belong to the project: every byte but our own row or line stays."""

import codecs
import json
import re
from collections.abc import Callable, Sequence
from datetime import datetime
from functools import cache

from weighup.formats.decoding import decode
from weighup.formats.outline import Rows, read_outline
from weighup.products.decision.vocabulary import listed, meaning
from weighup.values.text import fold, printable

_NAME = "comparison-table.xlsx"
_SKILL = "generate-comparison-table (#14)"  # as such a log names this step
_HEADING = "## Artifact Status Overview"
_HEADER = ("Artifact ID", "Artifact Name", "Status", "Phase", "Notes")
_LINE = re.compile(r"[^\r\n]*(?:\r\n?|\n)|[^\r\n]+")
_BAR = re.compile(r"(?<!\\)\|")
_DAY = re.compile(r"(?m)(?:^|\r)### (\d{4}-\d\d-\d\d)")
_ENTRY = re.compile(r"(?m)(?:^|\r)(\| ?)?(\[?)\d{4}-\d\d-\d\d[^|\r\n]*\|")
_ITEM = re.compile(
    r"(?m)(?:^|\r)[ \t]*(?:[-*+]|\d+[.)]) (?P<name>[^\r\n:|]{1,120}?)(?::| [-–—→]+)(?P<status>[^\r\n]{1,30})"
)
_WIDE = {
    codecs.BOM_UTF32_LE: "utf-32-le",
    codecs.BOM_UTF32_BE: "utf-32-be",
    codecs.BOM_UTF16_LE: "utf-16-le",
    codecs.BOM_UTF16_BE: "utf-16-be",
}

# Given the text and its line ending: what to replace, from where to where, and with what.
_Edit = Callable[[str, str], tuple[int, int, str]]


def artifact_status(content: bytes, file: str, side: str | None = None) -> str | None:
    """What the state file says of the table. `side` is the path of a workbook beside the project's own."""
    text = _decoded(content, file)[0]
    found, item = _row(text, side), _item(text, side)
    status = _status(found[0].rows[found[1]][found[2]] if found else item["status"] if item else "")
    return meaning(status[1], "project") if status else None


def new_state(project: str, language: str, now: datetime) -> bytes:
    lines = [
        "---",
        f"project-name: {json.dumps(printable(project), ensure_ascii=False)}",
        "phase: 3",
        f"last-updated: {now:%Y-%m-%d}",
        f"language: {language}",
        "---",
        "",
        "# Project State Tracking",
    ]
    return "".join(f"{line}\n" for line in lines).encode()


def with_status(content: bytes, file: str, status: str, path: str, side: str | None = None) -> bytes:
    def edit(text: str, newline: str) -> tuple[int, int, str]:
        starts = [0, *(line.end() for line in _LINE.finditer(text))]
        if found := _row(text, side):
            table, row, column = found
            start, end = starts[table.lines[row] - 1 : table.lines[row] + 1]
            at, to, word = _in_cell(
                text[start:end].rstrip("\r\n"), column, _in_style(status, _cells(table, column))
            )
            return start + at, start + to, word
        if (item := _item(text, side)) and (old := _status(item["status"])):
            at = item.start("status")
            return at + old.start(), at + old.end(), _in_style(status, [old[1]])
        if not (tables := _tables(text)):
            heading = [] if _HEADING in text.rstrip()[-len(_HEADING) :] else [_HEADING, ""]
            ours = _new_row(Rows([_HEADER], []), status, path, side)
            lines = [*heading, _piped(_HEADER), _piped(["---"] * len(_HEADER)), ours]
            return len(text), len(text), _after(text, lines, newline, is_block=True)
        table = tables[0]
        end = starts[max(table.lines[-1], table.lines[0] + 1)]
        return end, end, _after(text[:end], [_new_row(table, status, path, side)], newline)

    return _edited(content, file, edit)


def with_entry(
    content: bytes, file: str, change: tuple[str, str], path: str, notes: str, now: datetime
) -> bytes:
    """In the form that the log's last entry has. `change` is the status before and after."""

    def edit(text: str, newline: str) -> tuple[int, int, str]:
        days, entries = list(_DAY.finditer(text)), list(_ENTRY.finditer(text))
        if days and not (entries and entries[-1].start() > days[-1].start()):
            before, after = (one.capitalize() for one in change)
            entry = f"- {now:%H:%M} — {_SKILL}: Status = {before} → {after}. Path: {_inert(path)}."
            entry += f" {_inert(notes)}"
            is_block = days[-1][1] != f"{now:%Y-%m-%d}"
            lines = [f"### {now:%Y-%m-%d}", "", entry] if is_block else [entry]
        else:
            was_table, is_bracketed = entries[-1].groups() if entries else (None, "")
            stamp = f"{now:%Y-%m-%d %H:%M}"
            cells = [
                f"[{stamp}]" if is_bracketed else stamp,
                _inert(path.rpartition("/")[2]),
                change[1],
                _inert(notes),
            ]
            last = text.rstrip().splitlines()[-1:] or [""]
            is_table = last[0].endswith("|") or (bool(was_table) and last[0].startswith("|"))
            # A cell beyond the table's columns would not be shown.
            if is_table and 0 < (width := len(_BAR.findall(last[0].strip(" |"))) + 1) < len(cells):
                cells = [*cells[: width - 1], "; ".join(cells[width - 1 :])]
            lines = [_piped(cells) if is_table else " | ".join(cells)]
            is_block = not is_table and (not entries or bool(was_table))
            lines = lines if text.strip("\ufeff \r\n") else ["# Project Log", "", *lines]
        return len(text), len(text), _after(text, lines, newline, is_block)

    return _edited(content, file, edit)


def _decoded(content: bytes, file: str) -> tuple[str, str]:
    """With its byte order mark and any damaged bytes, so that it encodes to the same."""
    encoding = next((name for mark, name in _WIDE.items() if content.startswith(mark)), None)
    if encoding is None:
        try:
            encoding = decode(content, file)[1]
        except ValueError:
            encoding = "utf-8"
    return content.decode(encoding, _lossless(encoding)), encoding


def _lossless(encoding: str) -> str:
    return "replace" if encoding.startswith(("utf-16", "utf-32")) else "surrogateescape"


def _edited(content: bytes, file: str, edit: _Edit) -> bytes:
    text, encoding = _decoded(content, file)
    ending = re.search(r"\r\n?|\n", text)
    start, end, new = edit(text, ending[0] if ending else "\n")
    at, to = (len(text[:place].encode(encoding, _lossless(encoding))) for place in (start, end))
    # Markdown reads a numeric reference as the character that an old code page lacks.
    return content[:at] + new.encode(encoding, "xmlcharrefreplace") + content[to:]


def _after(text: str, lines: Sequence[str], newline: str, is_block: bool = False) -> str:
    breaks = len(re.findall(r"\r\n?|\n", text[len(text.rstrip("\r\n")) :]))
    gap = max(0, 1 + is_block - breaks) if text.strip("\ufeff") else 0
    return newline * gap + "".join(line + newline for line in lines)


def _inert(text: str) -> str:
    return re.sub(r"[\\|<\[`]", r"\\\g<0>", printable(text))


def _piped(cells: Sequence[str]) -> str:
    return f"| {' | '.join(cells)} |"


def _kind(header: str) -> str | None:
    return meaning(header, "project") or meaning(header, "facts") or meaning(header)


def _tables(text: str) -> list[Rows]:
    """Those that list artifacts with a status."""
    tables = [piece for piece in read_outline(text.removeprefix("\ufeff")) if isinstance(piece, Rows)]
    kinds = [{*map(_kind, table.rows[0])} for table in tables]
    found = [table for table, kind in zip(tables, kinds, strict=True) if {"status", "artifact_name"} <= kind]
    return sorted(found, key=lambda table: not re.search("artifact|артефакт", fold(" ".join(table.rows[0]))))


def _row(text: str, side: str | None) -> tuple[Rows, int, int] | None:
    """The table, our row in it, and the column of statuses. Ids differ, so the row is found by name."""
    found = [
        (_likeness(cell, side), (table, number, kinds.index("status")))
        for table in _tables(text)
        for kinds in [[*map(_kind, table.rows[0])]]
        for number, row in enumerate(table.rows[1:], 1)
        for cell, kind in zip(row, kinds, strict=True)
        if kind in ("artifact_name", "artifact_id")
    ]
    likeness, row = max(found, key=lambda one: one[0], default=(0, None))
    return row if likeness else None


def _item(text: str, side: str | None) -> re.Match[str] | None:
    """Our line, where artifacts are a list: "- comparison-table.xlsx: not started"."""
    found = [one for one in _ITEM.finditer(text) if _likeness(one["name"], side) and _status(one["status"])]
    return max(found, key=lambda one: _likeness(one["name"], side), default=None)


def _likeness(name: str, side: str | None) -> int:
    """Above 0 if it may be ours. A project may well have a comparison table of vendors too."""
    name = fold(name).replace("\\", "/").strip("*` ")
    if side:
        return int(name == fold(side))
    parts = [part for part in re.split(r"[()/]|\.xlsx| [-–—] ", name) if part.strip("*` ")]
    if all(meaning(part, "project") != "artifact" for part in parts):
        return 0
    return 3 if re.search("prototyp|прототип", name) else 1 if parts[1:] else 2


@cache
def _statuses() -> re.Pattern[str]:
    phrases = (one for key in ("draft", "approved", "pending") for one in listed("project", key))
    spelt = (one.replace(" ", "[ _-]").replace("е", "[её]") for one in sorted(phrases, key=len, reverse=True))
    # A sign such as a tick says the same as the word after it, and goes when that does.
    return re.compile(rf"(?i)(?:[\u2190-\u2bff\ufe0f\U0001f300-\U0001faff]+ ?)?\b({'|'.join(spelt)})\b")


def _status(text: str) -> re.Match[str] | None:
    """The word that is the status, among whatever else was noted with it."""
    return _statuses().search(text)


def _in_cell(line: str, column: int, word: str) -> tuple[int, int, str]:
    bars = [bar.start() for bar in _BAR.finditer(line)]
    edges = [*([] if line.lstrip("> \t").startswith("|") else [-1]), *bars]
    if column + 1 >= len(edges) + (not line.rstrip().endswith("|")):  # the row stops short of it
        return len(line), len(line), f"{' |' * (column + 1 - len(edges))} {word} |"
    start, end = edges[column] + 1, [*edges, len(line)][column + 1]
    if found := _status(line[start:end]):
        return start + found.start(), start + found.end(), word
    if not (old := re.fullmatch(r"(\s*[*`]*)(.*?\S)[*`]*?([*`]*\s*)", line[start:end])):
        return start, end, f" {word} "
    is_a_note = len(old[2].split()) > 2
    return start + len(old[1]), end - len(old[3]), f"{word}; {old[2]}" if is_a_note else word


def _cells(table: Rows, column: int) -> list[str]:
    return [row[column] for row in table.rows[1:]]


def _in_style(status: str, others: Sequence[str]) -> str:
    """In the language and the letter case of the statuses beside it."""
    first = next((word for other in others for word in re.findall(r"[^\W\d_]+", other)), "")
    if not first.isascii():
        status = {"draft": "черновик", "approved": "утверждён"}[status]
    if first.isupper() and len(first) > 1:
        return status.upper()
    return status.capitalize() if first.istitle() else status


def _new_row(table: Rows, status: str, path: str, side: str | None) -> str:
    kinds = [*map(_kind, table.rows[0])]
    cells = {
        "artifact_id": "-",
        "artifact_name": _inert(side or _NAME),
        "status": _in_style(status, _cells(table, kinds.index("status"))),
        "phase": "3",
        "notes": _inert(path),
    }
    return _piped([cells.get(kind or "", "") for kind in kinds])
