"""What the benchmarks of servers share."""

import http.client
import json
import re
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path

COMMAND = (sys.executable, "-m", "weighup")


class Line:
    """One connection, kept open. Both servers are asked through it, so both pay for the same client."""

    def __init__(self, port):
        self.connection = http.client.HTTPConnection("127.0.0.1", port)

    def json(self, method, path, body=None, kind="application/json"):
        self.connection.request(method, path, body, {"Content-Type": kind})
        reply = self.connection.getresponse()
        answer = json.loads(reply.read())
        assert reply.status < 300, answer
        return answer


def peak_megabytes(pid):
    """Mapped files included. Only Linux tells this of a process that still runs."""
    return int(re.search(r"VmHWM:\s*(\d+)", Path(f"/proc/{pid}/status").read_text())[1]) * 1024 / 1e6


@contextmanager
def serving(env):
    """The port of `weighup serve`."""
    with (log := Path(env["WEIGHUP_HOME"]) / "log").open("w") as errors:
        server = subprocess.Popen(
            [*COMMAND, "serve", "--port", "0", "--rate-limit", "0"], env=env, stderr=errors
        )
    try:
        while "\n" not in log.read_text():
            time.sleep(0.05)
        yield int(log.read_text().split(":")[-1])
    finally:
        server.terminate()
        server.wait()
