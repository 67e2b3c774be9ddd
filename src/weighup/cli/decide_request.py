"""What was typed after `weighup decide`, as a request, a project and a workbook within it."""

import os
import re
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from weighup.cli import files, options
from weighup.errors import BadInput
from weighup.formats import option_text
from weighup.render.shell import shell_line
from weighup.rules.decide.wording import bare_weights
from weighup.schemas.decide import WORKBOOK
from weighup.values.text import valid

Given = Mapping[str, Any]

_FILE_NAME = re.compile(r"(?i)(?:[a-z]:)?[^\n:]*\.(?:csv|tsv|txt|xlsx?|ods|jsonl?|md|markdown|docx?|pdf|gz)")


@dataclass(frozen=True, slots=True)
class Place:
    project: Path
    workbook: str

    @property
    def flags(self) -> str:
        """Those that `--choose` needs, to find this table again."""
        project = ["--project", str(self.project)] if self.project != Path() else []
        workbook = ["--workbook", self.workbook] if self.workbook != WORKBOOK else []
        return "".join(f" {shell_line(word)}" for word in (*project, *workbook))


def file_and_request(words: tuple[str, ...], given: Given) -> tuple[str | None, str]:
    """Words that name no file are the request itself: `weighup decide "сравни прототипы"`."""

    def is_file(word: str) -> bool:
        is_lone_word = len(words) == 1 and len(word.split()) < 2
        exists = os.path.isfile(files.user_path(word))  # noqa: PTH113 (Path's raises on a long name)
        return word == files.STDIN or exists or is_lone_word or bool(_FILE_NAME.fullmatch(word))

    paths = [word for word in words if is_file(word)]
    if len(paths) > 1:
        raise BadInput("one_file", files=paths)
    request = valid(" ".join(word for word in words if word not in paths))
    saved = files.user_path(given["project"] or ".") / WORKBOOK
    if paths == [saved.name] and not Path(saved.name).exists() and saved.exists():
        return str(saved), request
    return next(iter(paths), None), request


def place_of(path: str | None, given: Given) -> Place:
    project = files.user_path(given["project"] or ".")
    if not os.path.isdir(project):  # noqa: PTH112 (Path's raises on a long name)
        raise BadInput("no_project", folder=given["project"])
    workbook = files.user_path(given["workbook"]).as_posix() if given["workbook"] else WORKBOOK
    # Within the workbook's own folder, or given a workbook in one, the project is the folder above.
    within = [files.user_path(path).parent] if path and path.lower().endswith(".xlsx") else []
    for folder in [] if given["project"] else [*within, project]:
        if folder.absolute().name == Path(WORKBOOK).parent.name:
            return Place(Path(os.path.normpath(folder / "..")), workbook)
    return Place(project, workbook)


def request_fields(path: str | None, request: str, place: Place, given: Given) -> dict[str, Any]:
    return {
        "source": options.table_file(path, given) if path else None if request else _piped(given),
        "request": request,
        "only": option_text.names(given["only"]),
        "changes": _changes(given),
        "confirmed": given["yes"],
        "draft": True if given["draft"] is None and given["model_url"] else given["draft"],
        "workbook": place.workbook,
        "overwrite": given["overwrite"],
        "language": given["lang"],
    }


def _piped(given: Given) -> dict[str, Any] | None:
    """With nothing piped in, the job says what to describe."""
    try:
        return options.table_file(files.STDIN, given) if files.is_piped() else None
    except BadInput as error:
        if error.code == "no_input":
            return None
        raise


def _changes(given: Given) -> list[dict[str, Any]]:
    """Removals come first, so that they rescale no weight that was set or added."""
    in_order = [float(weight) for weight in bare_weights(" ".join(given["weights"]))]
    named = [] if in_order else [one for text in given["weights"] for one in _weighed("--weights", text)]
    added = [one for text in given["add"] for one in _weighed("--add", text)]
    changes: list[dict[str, Any]] = [
        {"action": "remove", "criteria": [{"name": name} for name in option_text.names(given["remove"])]},
        {"action": "set", "criteria": named, "weights": in_order},
        {"action": "add", "criteria": added, "spread": given["spread"]},
        {"action": "prefer", "criteria": [{"name": name} for name in option_text.names(given["prefer"])]},
    ]
    return [change for change in changes if change["criteria"] or change.get("weights")]


def _weighed(flag: str, text: str) -> list[dict[str, str]]:
    if flag == "--add" and not re.search("[=:]", text):
        return [{"name": text}]  # its weight is asked for
    pairs = option_text.pairs(flag, [text], "Security=30" if flag == "--add" else "'UX=30,Cost=15'")
    return [
        {"name": name, "weight": option_text.number(flag, name, one.rstrip("% "))}
        for name, one in pairs.items()
    ]
