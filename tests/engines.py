"""Real PostgreSQL and OpenSearch on loopback, for as long as a test run or a benchmark lasts."""

import os
import shutil
import signal
import socket
import stat
import subprocess
import tempfile
import time
from contextlib import ExitStack, contextmanager, suppress
from itertools import count
from pathlib import Path

import httpx2

INSTALLED = Path(__file__).resolve().parent.parent / ".tools/engines/bin"
_numbers = count()


def program(name):
    """On the path, where `make engines` puts it, or where Debian does."""
    folders = [
        os.environ["PATH"],
        INSTALLED,
        *sorted(Path("/usr/lib/postgresql").glob("*/bin"), reverse=True),
    ]
    found = shutil.which(name, path=os.pathsep.join(map(str, folders)))
    return found and Path(found).resolve()


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as taken:
        return taken.getsockname()[1]


class Engine:
    """Neither will run as root."""

    stopping = signal.SIGTERM

    def __init__(self, folder):
        self.folder, self.port, self.process = folder, free_port(), None
        self.owner = {"user": "nobody"} if os.name == "posix" and os.geteuid() == 0 else {}

    def hand_over(self):
        for path in (self.folder, *self.folder.rglob("*")) if self.owner else ():
            shutil.chown(path, "nobody")

    def launch(self):
        with (self.folder / "log").open("a") as log:
            self.process = subprocess.Popen(
                self.command, cwd=self.folder, env=self.env, stdout=log, stderr=log, **self.owner
            )

    def wait(self):
        deadline = time.monotonic() + 180
        while not self.is_up():
            assert self.process.poll() is None and time.monotonic() < deadline, (
                self.folder / "log"
            ).read_text()[-3000:]
            time.sleep(0.1)

    def stop(self):
        if self.process:
            self.process.send_signal(self.stopping)
            self.process.wait()

    @contextmanager
    def down(self):
        self.stop()
        try:
            yield
        finally:
            self.launch()
            self.wait()


class PostgreSQL(Engine):
    stopping, env = signal.SIGINT, None

    def __init__(self, folder):
        super().__init__(folder)
        self.hand_over()
        self.bin, self.url = program("initdb").parent, f"postgresql://postgres@127.0.0.1:{self.port}"
        options = ["--auth=trust", "--username=postgres", "--encoding=UTF8", "--no-sync", "--locale=C.UTF-8"]
        subprocess.run(
            [self.bin / "initdb", *options, "data"], cwd=folder, check=True, capture_output=True, **self.owner
        )
        self.command = [
            self.bin / "postgres",
            "-D",
            "data",
            "-p",
            str(self.port),
            "-h",
            "127.0.0.1",
            "-k",
            "",
            "-F",
        ]

    def run(self, sql, database="postgres"):
        import psycopg

        with psycopg.connect(f"{self.url}/{database}", autocommit=True) as db:
            done = db.execute(sql)
            return done.fetchall() if done.description else None

    def is_up(self):
        import psycopg

        with suppress(psycopg.OperationalError):
            return self.run("SELECT 1")
        return False


class OpenSearch(Engine):
    stopping = signal.SIGKILL if os.name == "posix" else signal.SIGTERM  # as a crash would

    def __init__(self, folder):
        super().__init__(folder)
        installed, home = program("opensearch").parent.parent, folder / "home"
        # It writes beside its own files, so it gets a home of its own.
        for name in ("logs", "plugins"):
            (home / name).mkdir(parents=True)
        for name in ("bin", "config", "agent", "lib", "modules"):
            if (installed / name).exists():
                shutil.copytree(installed / name, home / name)
        settings = {
            "discovery.type": "single-node",
            "network.host": "127.0.0.1",
            "http.port": self.port,
            "transport.port": free_port(),
            "cluster.routing.allocation.disk.threshold_enabled": "false",
        }
        (home / "config/opensearch.yml").write_text(
            "".join(f"{name}: {value}\n" for name, value in settings.items())
        )
        self.hand_over()
        java = next(
            (one for one in (installed / "jdk", installed.parent.parent / "lib/jvm") if one.is_dir()), ""
        )
        if java and self.owner and not all(one.stat().st_mode & stat.S_IXOTH for one in java.parents):
            # It is in a folder that only root may enter. conda-forge's finds its libraries beside it.
            shutil.copytree(java.parent, folder / "lib", symlinks=True)
            java = folder / "lib" / java.name
        self.env = os.environ | {
            "OPENSEARCH_JAVA_HOME": str(java),
            "OPENSEARCH_JAVA_OPTS": "-XX:-AlwaysPreTouch",
        }
        self.command, self.url = [home / "bin/opensearch"], f"http://127.0.0.1:{self.port}"
        self.client = httpx2.Client(base_url=self.url, trust_env=False, timeout=60, verify=False)

    def is_up(self):
        with suppress(httpx2.HTTPError):
            return self.client.get("/_cluster/health?wait_for_status=yellow&timeout=1s").is_success
        return False


class Cluster:
    def __init__(self, database, search):
        self.database, self.search = database, search

    @contextmanager
    def empty(self):
        """The two settings for a database and an index of their own."""
        self.database.run(f"CREATE DATABASE {(name := f'shop{next(_numbers)}')}")
        try:
            yield {
                "WEIGHUP_DATABASE_URL": f"{self.database.url}/{name}",
                "WEIGHUP_SEARCH_URL": f"{self.search.url}/{name}",
            }
        finally:
            self.database.run(f"DROP DATABASE {name} WITH (FORCE)")
            self.search.client.delete(f"/{name}-*")


@contextmanager
def started():
    with ExitStack() as stack:
        engines = [
            kind(Path(stack.enter_context(tempfile.TemporaryDirectory())))
            for kind in (OpenSearch, PostgreSQL)
        ]
        for one in engines:
            one.launch()
            stack.callback(one.stop)
        for one in engines:
            one.wait()
        yield Cluster(*reversed(engines))
