"""How to connect an agent: each client's configuration, and the skills."""

import json
from collections.abc import Iterator, Sequence
from pathlib import Path

import tomlkit

from weighup import data
from weighup.errors import BadInput, suggest
from weighup.jobs.context import Context
from weighup.messages import Message, message
from weighup.render.shell import shell_line
from weighup.schemas.common import note
from weighup.schemas.setup import ClientSetup, SetupRequest, SetupResult
from weighup.store.files import replace_files
from weighup.store.project import ProjectFolder

SKILLS = Path(__file__).parent.parent / "skills"


def setup(request: SetupRequest, context: Context) -> SetupResult:
    known = data.load("clients")
    for name in request.clients:
        if name not in known:
            raise BadInput("unknown_client", name=name, hint=suggest(name, known))
    names = request.clients or ([] if request.skills_folder else [*known])
    skills = _install(Path(request.skills_folder), request.overwrite) if request.skills_folder else ()
    return SetupResult(
        clients=[_client(name, request.command) for name in names], skills=[note(one, "en") for one in skills]
    )


def _client(name: str, command: Sequence[str]) -> ClientSetup:
    row = data.load("clients")[name]
    if "run" in row:
        text = f"{row['run']} {shell_line(*command)}"
    else:
        entry = {row["key"]: {"weighup": {"command": command[0], "args": command[1:]}}}
        text = tomlkit.dumps(entry).strip() if row["file"].endswith(".toml") else json.dumps(entry)
    return ClientSetup(client=name, name=row["name"], file=row.get("file"), text=text)


def _install(folder: Path, overwrite: bool) -> Iterator[Message]:
    """One that differs may hold its owner's edits."""
    for skill in sorted(SKILLS.glob("*/SKILL.md")):
        name, content = skill.relative_to(SKILLS).as_posix(), skill.read_bytes()
        old, path = ProjectFolder(folder).read(name), folder / name
        if old == content or (old is not None and not overwrite):
            yield message("skill_current" if old == content else "skill_differs", path=str(path))
        else:
            replace_files({path: [content]})
            yield message("skill_installed", path=str(path))
