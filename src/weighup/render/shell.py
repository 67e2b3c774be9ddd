"""Commands to be pasted."""

import os
import re
import shlex


def shell_line(*words: str) -> str:
    """Quoted for the shell of this system."""
    if os.name != "nt":
        return shlex.join(words)
    return " ".join(
        one if re.fullmatch(r"[\w./:\\=-]+", one) else '"' + one.replace('"', '\\"') + '"' for one in words
    )
