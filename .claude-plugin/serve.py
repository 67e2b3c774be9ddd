"""Starts `weighup mcp` from the plugin's own copy of the source. The first run installs what it needs.

It uses the standard library alone, and leaves stdout to the protocol.
"""

import os
import shutil
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent


def own_uv(folder):
    tools = folder / "uv" / ("Scripts" if os.name == "nt" else "bin")
    if not shutil.which("uv", path=str(tools)):
        quietly = {"check": True, "stdin": subprocess.DEVNULL, "stdout": sys.stderr}
        subprocess.run([sys.executable, "-m", "venv", str(tools.parent)], **quietly)
        subprocess.run([str(tools / "python"), "-m", "pip", "install", "--quiet", "uv>=0.9"], **quietly)
    return shutil.which("uv", path=str(tools))


def main():
    # The plugin's data folder outlives an update. A host without one leaves the variable unexpanded.
    named = os.environ.get("WEIGHUP_PLUGIN_DATA", "")
    folder = Path(named) if named and not named.startswith("$") else ROOT / ".tools" / "plugin"
    os.environ.setdefault("UV_PROJECT_ENVIRONMENT", str(folder / "environment"))
    os.environ.pop("VIRTUAL_ENV", None)
    uv = shutil.which("uv") or own_uv(folder)
    command = [
        uv,
        "run",
        "--quiet",
        "--frozen",
        "--no-dev",
        "--project",
        str(ROOT),
        "weighup",
        "mcp",
        *sys.argv[1:],
    ]
    if os.name == "nt":  # where exec leaves the client holding a process that has ended
        sys.exit(subprocess.call(command))
    os.execv(uv, command)


main()
