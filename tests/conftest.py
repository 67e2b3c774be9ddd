import gc
import json
import os
import re
import shutil
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest
from click.testing import CliRunner
from depth import IS_QUICK
from hypothesis import HealthCheck, settings

from weighup.cli.app import app

settings.register_profile(
    "seeded", derandomize=True, database=None, deadline=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")

gc.set_threshold(50_000, 20, 20)
os.environ["TZ"] = "UTC"
getattr(time, "tzset", lambda: None)()

ROOT = Path(__file__).resolve().parent.parent


def pytest_collection_modifyitems(config, items):
    if IS_QUICK:
        config.hook.pytest_deselected(items=[one for one in items if one.get_closest_marker("slow")])
        items[:] = [one for one in items if not one.get_closest_marker("slow")]
    gc.freeze()  # or each collection would walk through all that the tests import


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    """Every test runs in an empty folder, with an empty data folder of its own."""
    folder = tmp_path / "home"
    folder.mkdir()
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("WEIGHUP_HOME", str(folder))
    monkeypatch.setenv("COLUMNS", "80")
    monkeypatch.setenv("WEIGHUP_OFFLINE", "1")
    for name in (
        "CURRENCY",
        "REGION",
        "SHIP_TO",
        "LANGUAGE",
        "DETAILS_URL",
        "MODEL_URL",
        "MODEL",
        "MODEL_KEY",
        "DATABASE_URL",
        "SEARCH_URL",
    ):
        monkeypatch.delenv(f"WEIGHUP_{name}", raising=False)
    for name in [*os.environ]:
        if re.fullmatch(
            r"(?i)\w+_(?:API_KEY|CLIENT_ID|CLIENT_SECRET|PROXY)|WEIGHUP_\w+_KEY|SHOPPING_AGG\w+", name
        ):
            monkeypatch.delenv(name)
    monkeypatch.setattr("weighup.sources.net.guard.resolve", _resolve)
    return folder


def _resolve(host):
    """No name is looked up. Those under .test are on loopback, and the rest do not exist."""
    if host.endswith(".test") or host == "127.0.0.1":
        return ["127.0.0.1"]
    raise OSError(host)


@pytest.fixture
def root():
    return ROOT


@pytest.fixture
def corpus():
    folder = ROOT.parent / "shared" / "corpus"
    if not folder.is_dir():
        pytest.skip("the corpus of real files is not beside the checkout")
    return folder


@pytest.fixture
def run():
    """Runs `weighup compare` on a sheet, given as its content or its path."""

    def run(sheet, *options, name="sheet.csv"):
        if not isinstance(sheet, Path):
            Path(name).write_bytes(sheet.encode() if isinstance(sheet, str) else sheet)
            sheet = name
        return CliRunner().invoke(app, ["compare", "--from", str(sheet), *options], catch_exceptions=False)

    return run


class Reply(dict):
    """The JSON reply, with short ways to its parts. Products are known by name."""

    def of_products(self, field):
        return [product[field] for product in self["comparison_matrix"]["products"]]

    @property
    def criteria(self):
        return {criterion["name"]: criterion for criterion in self["comparison_matrix"]["criteria"]}

    @property
    def weights(self):
        return {name: round(one["weight"], 4) for name, one in self.criteria.items() if one["scored"]}

    @property
    def totals(self):
        return dict(zip(self.of_products("name"), self.of_products("total_score"), strict=True))

    def column(self, criterion, field="normalized_value"):
        index = list(self.criteria).index(criterion)
        cells = [row[index][field] for row in self["comparison_matrix"]["cells"]]
        return dict(zip(self.of_products("name"), cells, strict=True))

    def values(self, criterion, field="normalized_value"):
        return [value for _, value in sorted(self.column(criterion, field).items())]

    @property
    def warnings(self):
        return {warning["code"]: warning["message"] for warning in self["warnings"]}

    @property
    def picks(self):
        return {pick["label"]: pick["product_name"] for pick in self["recommendations"]}


@pytest.fixture
def compare(run):
    def compare(sheet, *options, **named):
        done = run(sheet, *options, "--format", "json", **named)
        assert done.exit_code == 0, done.stderr
        return Reply(json.loads(done.stdout))

    return compare


@pytest.fixture
def weighup():
    def weighup(*words):
        return CliRunner().invoke(app, list(words), catch_exceptions=False)

    return weighup


@pytest.fixture
def run_offers(weighup):
    """Runs `weighup offers` on a file's content, or on evidence units, at 10:00 on 1 December 2026."""

    def run_offers(content, *options, to="US-OR", at="2026-12-01T10:00Z"):
        Path("offers").write_text(
            content if isinstance(content, str) else json.dumps(content), encoding="utf-8"
        )
        return weighup("offers", "offers", *["--ship-to", to] * bool(to), "--as-of", at, *options)

    return run_offers


class Offers(dict):
    """The JSON reply of `offers`. Offers are known by shop."""

    def of(self, field):
        return {row["retailer"]: row[field] for row in self["ranking"]}

    def codes(self, section):
        return [one["code"] for one in self[section]]

    def line(self, kind, place=0):
        return next(line for line in self["ranking"][place]["lines"] if line["kind"] == kind)

    @property
    def reasons(self):
        return {row["retailer"]: row["reason"] for row in self["set_aside"]}

    @property
    def winner(self):
        return self["winner"] and self["winner"]["retailer"]


@pytest.fixture
def offers(run_offers):
    def offers(content, *options, **named):
        done = run_offers(content, *options, "--format", "json", **named)
        assert done.exit_code == 0, done.stderr
        return Offers(json.loads(done.stdout))

    return offers


@pytest.fixture
def refusal(run):
    """The one line that bad input earns."""

    def refusal(sheet, *options, **named):
        done = run(sheet, *options, **named)
        assert (done.exit_code, done.stdout) == (2, "")
        assert done.stderr.count("\n") == 1
        return done.stderr

    return refusal


class Shop:
    """The catalog, through the command line. Each call returns the JSON reply."""

    def __init__(self, weighup):
        self.run = weighup

    def json(self, *words):
        done = self.run(*map(str, words), "--format", "json")
        assert done.exit_code == 0, done.stderr
        return json.loads(done.stdout)

    def save(self, content, name="shop.csv"):
        if isinstance(content, Path):
            return str(content)
        content = json.dumps(content, indent=1) if isinstance(content, list | dict) else content
        Path(name).write_bytes(content.encode() if isinstance(content, str) else content)
        return name

    def load(self, content, *options, name="shop.csv"):
        return self.json("import", self.save(content, name), *options)

    def refusal(self, *words, status=2):
        done = self.run(*words)
        assert (done.exit_code, done.stdout, done.stderr.count("\n")) == (status, "", 1), done.stderr
        return done.stderr

    def search(self, term="", *options):
        return self.json("search", term, *options)

    def ids(self, term="", *options):
        return [hit["id"] for hit in self.search(term, "--limit", "100", *options)["results"]]

    def recommend(self, text="", *options):
        return self.json("recommend", text, *options)

    def offered(self, text="", *options):
        return [item["variant_id"] for item in self.recommend(text, "--limit", "50", *options)["items"]]

    def show(self, code, *options):
        return self.json("show", code, *options)

    def specs(self, code):
        product = self.show(code)
        own = next(one for one in product["variants"] if one["id"] == product["variant_id"])
        specs = (*product["specs"], *own["specs"])
        return {one["attribute"]: one["raw"] if one["value"] is None else one["value"] for one in specs}

    @staticmethod
    def faults(reply):
        return [(one["code"], one["line"]) for one in reply["warnings"] if "line" in one]

    @staticmethod
    def codes(reply):
        return [one["code"] for one in reply["warnings"]]


@pytest.fixture
def shop(weighup, request):
    if "stores" in request.fixturenames:  # before anything is imported
        request.getfixturevalue("stores")
    return Shop(weighup)


@pytest.fixture(scope="session")
def imported():
    """Data folders, by what was imported into each."""
    return {}


@pytest.fixture
def stock_up(shop, home, imported, tmp_path_factory):
    """Imports files, each a name, a kind and its content. Embedded stores are made once, and copied."""

    def stock_up(*files):
        is_plain = not (os.environ.get("WEIGHUP_DATABASE_URL") or any(home.iterdir()))
        if is_plain and files in imported:
            shutil.copytree(imported[files], home, dirs_exist_ok=True)
            for name, _, content in files:
                shop.save(content, name)
            return
        for name, kind, content in files:
            shop.load(content, "--as", kind, "--currency", "USD", name=name)
        if is_plain:
            imported[files] = shutil.copytree(home, tmp_path_factory.mktemp("imported") / "home")

    return stock_up


@pytest.fixture
def outdoor(shop, stock_up):
    """The example shop, with its fits and orders, and stock that is fresh."""
    kinds = {"outdoor.csv": "products", "fits.csv": "fits", "orders.csv": "baskets"}
    stock_up(*((name, kind, (ROOT / "examples" / name).read_bytes()) for name, kind in kinds.items()))
    return shop


class Decision(dict):
    """The JSON reply of `decide`."""

    @property
    def weights(self):
        return {one["name"]: round(one["weight"], 2) for one in self["criteria"]}

    @property
    def totals(self):
        return {one["name"]: one["score"] for one in self["ranking"]}

    @property
    def descriptions(self):
        return {one["name"]: one["description"] for one in self["prototypes"]}

    @property
    def warnings(self):
        return {one["code"]: one["message"] for one in self["warnings"]}

    def cell(self, name, criterion):
        scores = next(one["scores"] for one in self["ranking"] if one["name"] == name)
        return next(one for one in scores if one["criterion"] == criterion)

    def given(self, field="score"):
        """Of the scores that somebody gave, by prototype and the criterion's first word."""
        return {
            (one["name"], cell["criterion"].split()[0]): cell[field]
            for one in self["ranking"]
            for cell in one["scores"]
            if cell["origin"] != "none"
        }


class Decider:
    """`weighup decide`, on a file given as its content or its path."""

    workbook = Path("03-prototyping/comparison-table.xlsx")
    three = (
        "Prototype,Description,Technical Feasibility,UX Quality,Development Cost,Timeline,Risk Level\n"
        "Kiosk,A screen at the counter,4,3,2,3,4\n"
        "App,Native apps,3,5: one tap,2,2,\n"
        "Web,A page behind a code,5,3,5,4,3\n"
    )

    def __init__(self, weighup):
        self.weighup = weighup

    def run(self, content, *options, name="p.csv"):
        if content is not None and not isinstance(content, Path):
            content = json.dumps(content) if isinstance(content, list | dict) else content
            Path(name).write_bytes(content.encode() if isinstance(content, str) else content)
            content = name
        return self.weighup("decide", *[str(content)] * (content is not None), *options)

    def json(self, content, *options, status=0, **named):
        done = self.run(content, *options, "--format", "json", **named)
        assert done.exit_code == status, done.stderr
        return Decision(json.loads(done.stdout))

    def propose(self, content, *options, **named):
        return self.json(content, *options, status=3, **named)

    def table(self, content, *options, **named):
        return self.json(content, "--yes", *options, **named)

    def choose(self, name, *options):
        return self.json(None, "--choose", name, *options)

    def refusal(self, content, *options, status=2, **named):
        done = self.run(content, *options, **named)
        assert (done.exit_code, done.stdout, done.stderr.count("\n")) == (status, "", 1), done.stderr
        return done.stderr


@pytest.fixture
def decide(weighup):
    return Decider(weighup)


@pytest.fixture
def site(monkeypatch):
    """A server on loopback. `site.pages` maps a path to a body, a status, or a function of the handler."""

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            server.requests.append(self)
            page = server.pages.get(self.path, 404)
            if callable(page):
                return page(self)
            body = page.encode() if isinstance(page, str) else b"" if isinstance(page, int) else page
            self.send_response(page if isinstance(page, int) else 200)
            self.send_header("Content-Length", str(len(body)))
            self.end_headers()
            return self.wfile.write(body)

        def do_POST(self):
            self.posted = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
            return self.do_GET()

        def log_message(self, *_):
            pass

    server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
    server.pages, server.requests, server.url = {}, [], f"http://127.0.0.1:{server.server_port}"
    threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
    monkeypatch.setenv("WEIGHUP_OFFLINE", "0")
    monkeypatch.setenv("NO_PROXY", "127.0.0.1")
    yield server
    server.shutdown()
    server.server_close()


class Market:
    """Stand-ins for shops and services, each in the settings: as a source, or else as an allowed host."""

    def __init__(self, weighup, home):
        self.weighup, self.home, self.opened, self.added, self.settings = weighup, home, [], [], []
        self.allowed = []

    def open(self, kind, name, *wares, is_added=True, is_allowed=True, **traits):
        self.opened.append(stand_in := kind(name, *wares, **traits))
        self.added += [stand_in] * is_added
        self.allowed += [stand_in.site] * (not is_added and is_allowed)
        return stand_in

    def run(self, *words):
        lines = [*self.settings, *(one.setting for one in self.added)]
        lines += [f"allow_hosts = {self.allowed}"] * bool(self.allowed)
        if lines:
            (self.home / "settings.toml").write_text("\n".join(sorted(lines, key=lambda one: one[0] == "[")))
        return self.weighup(*map(str, words))

    def json(self, *words, status=0):
        done = self.run(*words, "--format", "json")
        assert done.exit_code == status, done.stderr
        assert "could not make sense" not in done.stdout
        return Offers(json.loads(done.stdout))

    def offers(self, *words, to="US-OR"):
        return self.json("offers", *words, "--ship-to", to)

    def search(self, *options, words="Aster Hush H5", to="US-OR"):
        """Of the stand-ins alone."""
        names = ",".join(getattr(one, "key", "") if one.setting[0] != "[" else one.site for one in self.added)
        return self.offers(words, "--source", names, *options, to=to)

    @property
    def log(self):
        return [*map(json.loads, (self.home / "metrics/live-runs.jsonl").read_text().splitlines())]

    @property
    def outcomes(self):
        return {one["source"]: one["outcome"] for one in self.log}


@pytest.fixture
def market(weighup, home, monkeypatch):
    monkeypatch.setenv("WEIGHUP_OFFLINE", "0")
    monkeypatch.setattr("weighup.sources.net.web._PAUSE", 0.01)
    monkeypatch.setattr("weighup.sources.shops.shopify_cart._POLL_PAUSE", 0.01)
    monkeypatch.setattr("weighup.sources.shops.ebay._tokens", {})
    yield (market := Market(weighup, home))
    for one in market.opened:
        one.close()


@pytest.fixture(scope="session")
def installed():
    def installed(program):
        path = shutil.which(program)
        otherwise = pytest.fail if os.environ.get("WEIGHUP_TESTS_NEED_ALL") else pytest.skip
        return path or otherwise(f"{program} is not installed")

    return installed


@pytest.fixture(scope="session")
def cluster():
    import engines

    for name in ("initdb", "opensearch"):
        if not engines.program(name):
            otherwise = pytest.fail if os.environ.get("WEIGHUP_TESTS_NEED_ALL") else pytest.skip
            otherwise(f"{name} is not installed; see `make engines`")
    with engines.started() as started:
        yield started


def pytest_generate_tests(metafunc):
    if "stores" in metafunc.fixturenames:
        kinds = metafunc.definition.get_closest_marker("only_on")
        metafunc.parametrize("stores", kinds.args if kinds else ["embedded", "cluster"], indirect=True)


@pytest.fixture
def stores(request, home, monkeypatch):
    """Runs a test on SQLite with tantivy, and again on PostgreSQL with OpenSearch."""
    if request.param == "embedded":
        yield
        return
    from weighup.store.postgres import close_idle

    with request.getfixturevalue("cluster").empty() as addresses:
        for name, value in addresses.items():
            monkeypatch.setenv(name, value)
        yield
        close_idle()


@pytest.fixture(scope="session")
def node_modules():
    if not (folder := ROOT / "tests/typescript/node_modules").is_dir():
        (pytest.fail if os.environ.get("WEIGHUP_TESTS_NEED_ALL") else pytest.skip)(
            "run `npm ci` in tests/typescript"
        )
    return folder


@pytest.fixture
def recorded():
    folder = ROOT.parent / "shared" / "reference" / "services"
    if not folder.is_dir():
        pytest.skip("the services' recordings are not beside the checkout")
    return folder
