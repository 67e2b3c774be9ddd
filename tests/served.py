"""The real `weighup serve` process, and a visitor of its pages who has no scripts."""

import json
import sys
from contextlib import contextmanager
from pathlib import Path

import httpx2
from agent import NOW, Agent, environment, running
from anyio.from_thread import start_blocking_portal
from click.testing import CliRunner
from mcp import Client
from mcp.client.streamable_http import streamable_http_client
from selectolax.lexbor import LexborHTMLParser

from weighup.cli.app import app

ROOT = Path(__file__).resolve().parent.parent
EXAMPLES = ROOT / "examples"
ROLES = ("shopper", "merchandiser", "SUPERUSER")


class Server:
    def __init__(self, folder, **env):
        self.env = env
        self.home, self.project, self.tokens = folder / "data", folder / "project", {}
        self.project.mkdir(parents=True)
        self.home.mkdir()

    def command(self, *words):
        """The JSON of the same job at the command line."""
        words = [*map(str, words), "--format", "json", "--as-of", NOW]
        done = CliRunner().invoke(
            app, words, env={"WEIGHUP_HOME": str(self.home), "WEIGHUP_OFFLINE": "1", **self.env}
        )
        assert done.exit_code == 0, done.stderr
        return json.loads(done.stdout)

    def stock_up(self, *names):
        for name in names or ("outdoor.csv", "shop.csv"):
            self.command("import", EXAMPLES / name, "--currency", "USD")
        return self

    def issue(self, *roles):
        self.tokens |= {
            role: self.command("tokens", "--add", role, "--role", role)["secret"] for role in roles
        }
        return self

    @contextmanager
    def serving(self, *options, clock=("--as-of", NOW), **env):
        command = [
            sys.executable,
            "-m",
            "weighup",
            "serve",
            "--port",
            "0",
            "--rate-limit",
            "0",
            *clock,
            *options,
        ]
        with running(command, self.project, environment(self.home, **self.env, **env)) as (
            self.url,
            self.log,
            self.process,
        ):
            with httpx2.Client(base_url=self.url, trust_env=False, timeout=60) as self.client:
                yield self
            assert [one for one in self.entries if "trace" in one] == []

    @property
    def entries(self):
        return [*map(json.loads, self.log.read_text().splitlines()[1:])]

    def send(self, method, path, role=None, headers=(), **given):
        own = {"Authorization": f"Bearer {self.tokens[role]}"} if role else {}
        return self.client.request(method, path, headers=own | dict(headers), **given)

    def get(self, path, role=None, /, **query):
        return self.send("GET", f"/api/v1{path}", role, params=query)

    def post(self, path, role=None, /, **body):
        return self.send("POST", f"/api/v1{path}", role, json=body)

    def visitor(self, role=None):
        visitor = Visitor(self.url)
        return visitor.open("/").press("Sign in", secret=self.tokens[role]) if role else visitor


class Visitor:
    """It sends a form as a browser would: every field as it stands, and the button that was pressed."""

    def __init__(self, url):
        headers = {"Accept": "text/html", "Connection": "close"}
        self.client = httpx2.Client(
            base_url=url, headers=headers, trust_env=False, follow_redirects=True, timeout=60, verify=False
        )

    def _arrive(self, reply):
        self.reply = reply
        if (
            reply.headers["content-type"].startswith("text/html")
            and "content-disposition" not in reply.headers
        ):
            self.page = LexborHTMLParser(reply.text)
        return self

    def open(self, address):
        return self._arrive(self.client.get(address))

    def follow(self, text):
        return self.open(
            next(one for one in self.page.css("main a") if text in one.text()).attributes["href"]
        )

    def press(self, text, typed=(), /, files=(), **more):
        button = next(one for one in self.page.css("button") if one.text().strip().startswith(text))
        form = button
        while form.tag != "form":
            form = form.parent
        fields = self.fields(form) | dict(typed) | more
        fields |= (
            {button.attributes["name"]: button.attributes["value"]} if "name" in button.attributes else {}
        )
        fields = {name: value for name, value in fields.items() if value is not None}
        if form.attributes.get("method") != "post":
            return self._arrive(self.client.get(form.attributes["action"], params=fields))
        files = [("files", (one.name, one.read_bytes()) if isinstance(one, Path) else one) for one in files]
        return self._arrive(self.client.post(form.attributes["action"], data=fields, files=files or None))

    def fields(self, form=None):
        found = {}
        for one in (form or self.page).css("input[name], textarea[name], select[name]"):
            own = one.attributes
            if own.get("type") == "file" or (
                own.get("type") in ("checkbox", "radio") and "checked" not in own
            ):
                continue
            if one.tag == "select":
                own = own | (one.css_first("[selected]") or one.css_first("option")).attributes
            found.setdefault(own["name"], []).append(
                one.text() if one.tag == "textarea" else own.get("value") or ""
            )
        return found

    def texts(self, selector):
        return [" ".join(one.text().split()) for one in self.page.css(selector)]

    @property
    def answer(self):
        assert self.errors == {}
        return self.texts(".verdict .strong")[0]

    @property
    def errors(self):
        """By the field that each stands beside."""
        return {
            one.attributes["id"][2:].removesuffix("-error").replace("_3A", ":"): one.text().removeprefix(
                "Error: "
            )
            for one in self.page.css(".error")
        }


@contextmanager
def agent_of(server, role, **traits):
    http = httpx2.AsyncClient(headers={"Authorization": f"Bearer {server.tokens[role]}"}, trust_env=False)
    with start_blocking_portal() as portal:
        client = Client(streamable_http_client(f"{server.url}/mcp", http_client=http), **traits)
        with portal.wrap_async_context_manager(http), portal.wrap_async_context_manager(client) as opened:
            yield Agent(portal, opened)
