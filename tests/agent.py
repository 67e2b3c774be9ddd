"""An agent's side of the real server process, for tests that are not asynchronous."""

import json
import os
import subprocess
import sys
import time
from contextlib import ExitStack, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from anyio.from_thread import start_blocking_portal
from mcp import Client, StdioServerParameters
from mcp.types import ElicitResult

NOW = "2026-12-01T10:00Z"
COMMAND = (sys.executable, "-m", "weighup", "mcp", "--as-of", NOW)


def at(value, path):
    for step in path.split("."):
        value = value[int(step)] if isinstance(value, list) else value[step]
    return value


class Agent:
    def __init__(self, portal, client):
        self.portal, self.client = portal, client

    @property
    def tools(self):
        return {one.name: one for one in self.portal.call(self.client.list_tools).tools}

    def try_call(self, tool, /, **arguments):
        return self.portal.call(self.client.call_tool, tool, arguments)

    def call(self, tool, /, **arguments):
        done = self.try_call(tool, **arguments)
        assert not done.is_error, done.content[0].text
        assert json.loads(done.content[0].text) == done.structured_content
        assert arguments.get("full") or len(done.content[0].text.encode()) < 8000
        return done.structured_content

    def refusal(self, tool, /, **arguments):
        done = self.try_call(tool, **arguments)
        assert done.is_error, done.structured_content
        return done.content[0].text


def environment(home, **more):
    own = {name: value for name, value in os.environ.items() if not name.startswith(("WEIGHUP", "CLAUDE"))}
    return own | {"WEIGHUP_HOME": str(home), "WEIGHUP_OFFLINE": "1", "NO_PROXY": "127.0.0.1"} | more


@contextmanager
def running(command, project, env):
    """A server's address, the file that its log goes to, and its process."""
    with TemporaryDirectory() as folder, (log := Path(folder) / "log").open("w") as errors:
        process = subprocess.Popen(command, cwd=project, env=env, stderr=errors, start_new_session=True)
        try:
            while "\n" not in log.read_text() and process.poll() is None:
                time.sleep(0.02)
            assert log.read_text().startswith("Serving"), log.read_text()
            yield log.read_text().splitlines()[0].split()[-1], log, process
        finally:
            process.terminate()
            process.wait()


@contextmanager
def listening(project, env, *options):
    """Its address."""
    with running([*COMMAND, "--http", "--port", "0", *options], project, env) as (url, _, _):
        yield url


@contextmanager
def connected(transport, project, env, *options, answers=None, command=COMMAND, **traits):
    """`answers` is called with each question, and says yes or no for the person."""

    async def elicit(_, asked):
        answer = answers(asked.message)
        return (
            ElicitResult(action="decline")
            if answer is None
            else ElicitResult(action="accept", content={"confirm": answer})
        )

    with ExitStack() as stack:
        if transport == "http":
            server = stack.enter_context(listening(project, env, *options))
        else:
            server = StdioServerParameters(
                command=command[0], args=[*command[1:], *options], env=env, cwd=project
            )
        portal = stack.enter_context(start_blocking_portal())
        client = Client(server, elicitation_callback=answers and elicit, **traits)
        yield Agent(portal, stack.enter_context(portal.wrap_async_context_manager(client)))
