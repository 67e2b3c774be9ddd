"""`weighup mcp` as a real process, through the official clients."""

import json
import os
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from agent import COMMAND, NOW, at, connected, environment, listening
from click.testing import CliRunner
from depth import slow
from jsonschema import Draft202012Validator
from stand_ins.server import Ware
from stand_ins.storefronts import Shopify

from weighup.cli.app import app
from weighup.mcp.wording import PHRASES
from weighup.messages import catalogue

ROOT = Path(__file__).resolve().parent.parent
SKILLS = sorted((ROOT / "src/weighup/skills").glob("*/SKILL.md"))
THREE = [
    {"name": "A", "price": "$999", "weight": "1.24 kg", "ram": "16 GB"},
    {"name": "B", "price": "$1,349", "weight": "3.5 lb", "ram": "32 GB"},
    {"name": "C", "price": "$649", "weight": "1,780 g", "ram": "8 GB"},
]
PROTOTYPES = [
    {
        "name": "Kiosk",
        "description": "A screen",
        "scores": [{"criterion": "UX", "score": 2, "rationale": "Queues"}],
    },
    {
        "name": "Web",
        "description": "A page",
        "scores": [{"criterion": "UX", "score": 5, "rationale": "One tap"}],
    },
]


def command(home, line):
    done = CliRunner().invoke(
        app, [*shlex.split(line), "--as-of", NOW, "--format", "json"], env={"WEIGHUP_HOME": str(home)}
    )
    assert done.exit_code in (0, 3), done.stderr
    return json.loads(done.stdout)


@pytest.fixture(scope="module")
def shared(tmp_path_factory):
    """A project that holds the examples, and a data folder with the example shops."""
    folder = tmp_path_factory.mktemp("agents").resolve()
    project, home = shutil.copytree(ROOT / "examples", folder / "project"), folder / "home"
    home.mkdir()
    for name, kind in (("shop", "products"), ("outdoor", "products"), ("fits", "fits")):
        command(home, f"import {project / name}.csv --as {kind} --currency USD")
    command(home, f"offers {project}/evidence.json --ship-to US-NJ")
    return project, home


@pytest.fixture(scope="module", params=["stdio", slow("http")])
def agent(request, shared):
    with connected(request.param, shared[0], environment(shared[1])) as agent:
        yield agent


@pytest.fixture
def fresh(tmp_path, home):
    """Starts a server with nothing imported, in an empty project."""
    (project := tmp_path / "project").mkdir()
    os.chdir(project)
    return lambda *options, transport="stdio", env=None, **traits: connected(
        transport, project, environment(home, **env or {}), *options, **traits
    )


SAME = [
    ("get_product", {"id": "00417"}, "show 00417"),
    (
        "compare_products",
        {"path": "laptops.csv", "weights": {"price": 2, "ram": 1}},
        "compare --from laptops.csv --weights price=2,ram=1",
    ),
    (
        "compare_products",
        {"pages": ["pages/aster.html", "pages/boreal.html"]},
        "compare pages/aster.html pages/boreal.html",
    ),
    ("compare_products", {"search": "headphones"}, "compare --search headphones"),
    ("recommend", {"text": "wide trail shoes under $120"}, "recommend 'wide trail shoes under $120'"),
    (
        "plan_offers",
        {"query": "Aster Hush H5", "ship_to": "US-NJ"},
        "offers 'Aster Hush H5' --ship-to US-NJ --plan",
    ),
    (
        "rank_offers",
        {"paths": ["offers.csv"], "ship_to": "US-NJ", "save": False},
        "offers offers.csv --ship-to US-NJ --no-save",
    ),
    (
        "rank_offers",
        {"paths": ["evidence.json"], "ship_to": "10001", "save": False},
        "offers evidence.json --ship-to 10001 --no-save",
    ),
    ("read_page", {"path": "pages/aster.html"}, "read pages/aster.html"),
    ("list_prices", {}, "history"),
    (
        "rank_stays",
        {"paths": ["stay.csv", "your-details.txt"], "nights": 2},
        "stay stay.csv your-details.txt --nights 2",
    ),
    (
        "plan_basket",
        {"paths": ["cart-cn.csv"], "promotions": ["满300减30"]},
        "basket cart-cn.csv --promo 满300减30",
    ),
    (
        "buy",
        {
            "need": "light, under $1,000",
            "path": "laptops.csv",
            "offer_paths": ["laptop-offers.csv"],
            "ship_to": "US-NJ",
        },
        "buy 'light, under $1,000' --from laptops.csv --offers laptop-offers.csv --ship-to US-NJ",
    ),
    ("propose_weights", {"path": "prototypes.csv"}, "decide prototypes.csv"),
]


def is_part_of(part, whole, key=""):
    """Apart from the wording of messages, and from where long texts were cut."""
    if isinstance(part, dict):
        return all(
            is_part_of(one, whole[name], name)
            for name, one in part.items()
            if name not in ("result_id", "omitted")
        )
    if isinstance(part, list):
        return len(part) <= len(whole) and all(
            is_part_of(*pair, key) for pair in zip(part, whole, strict=False)
        )
    return part == whole or (isinstance(part, str) and ("--" in whole or part.endswith("…")))


@pytest.mark.parametrize(
    ("tool", "arguments", "line"), SAME, ids=[f"{one[0]}-{at}" for at, one in enumerate(SAME)]
)
def test_a_tool_gives_what_the_command_gives(agent, shared, tool, arguments, line):
    os.chdir(shared[0])
    whole = agent.call(tool, **arguments, full=True)
    assert {name: one for name, one in whole.items() if name != "weights_token"} == command(shared[1], line)
    assert is_part_of(agent.call(tool, **arguments), whole)


def test_search_product_lists_what_search_finds(agent, shared):
    found, reply = (
        command(shared[1], "search headphones")["results"],
        agent.call("search_product", proname="headphones"),
    )
    assert [(one["productID"], one["productPrice"]) for one in reply["data"]] == [
        (one["id"], f"${one['price']}") for one in found
    ]
    assert (len(found) > 1, reply["error"]) == (True, {"status": False, "message": None})


@pytest.mark.slow
def test_weighups_own_client_reads_its_search_product(shared):
    server = shlex.join(COMMAND)
    own, remote = (
        command(shared[1], f"search headphones {more}")["results"]
        for more in ("", f"--server {shlex.quote(server)}")
    )
    assert [(one["id"], one["price"]) for one in remote] == [(one["id"], one["price"]) for one in own]


@pytest.mark.slow
def test_a_decision_gives_what_the_command_gives(fresh, home, tmp_path):
    shutil.copy(ROOT / "examples/prototypes.csv", ".")
    other = shutil.copytree(Path.cwd(), tmp_path / "other")
    with fresh() as agent:
        token = agent.call("propose_weights", path="prototypes.csv")["weights_token"]
        draft = agent.call("draft_decision", path="prototypes.csv", weights_token=token, full=True)
        name = draft["recommended"][0]
        ours = [draft, agent.call("record_choice", name=name, chosen_by_person=True, full=True)]
    os.chdir(other)
    theirs = [command(home, "decide prototypes.csv --yes"), command(home, f"decide --choose '{name}'")]
    assert json.dumps(ours).replace(f"{tmp_path.resolve()}/project/", "") == json.dumps(theirs)


def test_the_tools_are_described_and_annotated(agent):
    tools = agent.tools
    assert {one[0] for one in SAME} | {
        "search_product",
        "draft_decision",
        "record_choice",
        "get_details",
    } == tools.keys()
    for tool in tools.values():
        for schema in (tool.input_schema, tool.output_schema):
            Draft202012Validator.check_schema(schema)
            assert "$ref" not in json.dumps(schema)
        assert not {"price", "code", "delete", "confirmed"} & tool.input_schema["properties"].keys()
    assert {name for name, one in tools.items() if one.annotations.destructive_hint} == {
        "draft_decision",
        "record_choice",
    }


def test_a_tool_that_says_it_only_reads_changes_no_file(agent, shared):
    def contents():
        files = (one for folder in shared for one in folder.rglob("*") if one.is_file())
        return {one: one.read_bytes() for one in files if not one.name.endswith(("-shm", "-wal", ".lock"))}

    before, tools = contents(), agent.tools
    for tool, arguments, _ in (one for one in SAME if tools[one[0]].annotations.read_only_hint):
        agent.call(tool, **arguments)
    assert contents() == before


@pytest.mark.slow
def test_the_first_call_works_inline_and_offline_with_nothing_imported(fresh):
    with fresh() as agent:
        assert agent.call("compare_products", products=THREE, budget=None)["winner"]["name"] == "A"
        offers = [{"shop": "X", "price": 100, "shipping": 5}, {"shop": "Y", "price": 103, "shipping": "free"}]
        assert agent.call("rank_offers", offers=offers, ship_to="US-OR")["leader"]["retailer"] == "Y"
        assert (
            agent.call("rank_stays", quotes=[{"hotel": "P", "total": 300, "parking": 20}], nights=2)[
                "leader"
            ]["landed_cost"]
            == "340.00"
        )
        assert (
            agent.call("plan_basket", offers=[one | {"item": "tea"} for one in offers], ship_to="US-OR")[
                "landed_cost"
            ]
            == "103.00"
        )
        bought = agent.call("buy", products=THREE, offers=[offers[0] | {"product": "C"}], ship_to="US-OR")
        assert bought["verdict"]["landed_cost"] == "105.00"
        assert agent.call("search_product", proname="tea")["warnings"][0]["code"] == "empty_catalog"


@pytest.mark.parametrize("claims", [{}, {"evidence_grade": "E1"}, {"evidence_grade": "E1", "reader": "me"}])
def test_an_agent_cannot_confirm_a_price_by_repeating_itself(agent, claims):
    read = {
        "shop": "X",
        "price": 100,
        "shipping": 0,
        "variant_key": "a|b|||new",
        "stock": "in stock",
        **claims,
    }
    reads = [read | {"time": f"2026-12-01T09:{minute}Z"} for minute in (10, 20)]
    assert agent.call("rank_offers", offers=reads, ship_to="US-OR", save=False)["winner"] is None


def test_a_persons_bare_price_is_ranked_beside_an_agents_reads(agent):
    read = {"shop": "X", "price": 100, "shipping": 0, "evidence_grade": "E1", "reader": "me"}
    reply = agent.call(
        "rank_offers", offers=[read, {"shop": "Y", "price": 90, "shipping": 0}], ship_to="US-OR"
    )
    assert [one["retailer"] for one in reply["ranking"]] == ["Y", "X"]


def test_what_is_cut_from_a_reply_can_be_had_page_by_page(agent):
    offers = [
        {"shop": f"Shop {at}", "price": 100 + at, "shipping": 0, "url": f"https://s.example/{'x' * 90}{at}"}
        for at in range(60)
    ]
    reply = agent.call("rank_offers", offers=offers, ship_to="US-OR")
    assert len(reply["ranking"]) + reply["omitted"]["ranking"] == 60
    shops, offset = [], 0
    while offset is not None:
        page = agent.call("get_details", result_id=reply["result_id"], section="ranking", offset=offset)
        shops, offset = shops + [one["retailer"] for one in page["items"]], page["next_offset"]
    assert shops == [one["shop"] for one in offers]
    assert (
        agent.call("get_details", result_id=reply["result_id"], section="ranking.0.lines")["items"][0][
            "amount"
        ]
        == "100.00"
    )


def test_details_reach_the_lists_inside_a_list(agent):
    offers = [{"item": f"Item {at}", "shop": "X", "price": 5, "shipping": 0} for at in range(70)]
    reply = agent.call("plan_basket", offers=offers, ship_to="US-OR")
    assert agent.call("get_details", result_id=reply["result_id"], section="orders.*.items")["total"] == 70


@pytest.mark.slow
def test_details_reach_all_of_a_long_text(fresh, home):
    text = "word " * 350 + "end"
    Path("s.csv").write_text(f"id,name,price,description\n1,Tea,$5,{text}\n")
    command(home, "import s.csv")
    with fresh() as agent:
        reply = agent.call("get_product", id="1")
        parts = agent.call("get_details", result_id=reply["result_id"], section="description")["items"]
    assert (reply["description"][-1], " ".join(parts)) == ("…", text)


def test_a_brief_comparison_keeps_its_criteria_and_its_budget_pick(agent):
    products = [
        {
            "name": f"Laptop {at} " + "x" * 60,
            "price": 100 + 50 * at,
            "ram": f"{8 + at} GB",
            "storage": f"{at + 1} TB",
        }
        | {
            "weight": f"{3000 - 70 * at} g",
            "battery life": f"{at * 7 % 23 + 1} h",
            "warranty": f"{at * 5 % 13 + 1} months",
        }
        for at in range(30)
    ]
    reply = agent.call("compare_products", products=products, budget=5000, weights={"price": 0.7}, top=30)
    matrix = reply["comparison_matrix"]
    assert "budget_pick" in [one["type"] for one in reply["recommendations"]]
    assert (len(matrix["criteria"]), len(matrix["cells"][0]), len(matrix["products"]) < 30) == (6, 6, True)


def test_a_page_past_the_last_is_not_a_search_that_found_nothing(agent):
    reply = agent.call("search_product", proname="headphones", page=99)
    assert (reply["data"], reply["error"]["status"]) == ([], False)


def test_each_row_may_have_its_own_word_for_a_field_or_be_a_failure(agent):
    offers = [
        {"retailer": "X", "sticker": 9},
        {"shop": "Y", "price": 8},
        {"retailer": "Z", "status": "failed"},
    ]
    reply = agent.call("rank_offers", offers=offers, ship_to="US-OR", shipping={"X": 1, "Y": 1.5})
    assert [(one["retailer"], one["landed_cost"]) for one in reply["ranking"]] == [
        ("Y", "9.50"),
        ("X", "10.00"),
    ]
    assert "Z" in [one["retailer"] for one in reply["coverage_gaps"]]


@pytest.mark.parametrize(
    "found",
    [["fakes"], "fakes", {"query": "X scam", "results": [{"summary": "fakes"}]}, {"findings": ["fakes"]}],
)
def test_what_a_reverse_search_found_is_never_lost(agent, found):
    read = {"retailer": "X", "sticker": 9, "shipping": 0, "evidence_grade": "E1", "reader": "me"}
    ways = (
        {"offers": [read | {"reverse_search": found}]},
        {"offers": [read], "reverse_search": {"X": ["fakes"]}},
    )
    for way in ways:
        reply = agent.call("rank_offers", ship_to="US-OR", **way)
        assert reply["risks"][0]["message"].endswith("found: fakes")
        assert "X" not in [one["retailer"] for one in reply["coverage_gaps"]]
    assert '"findings"' in agent.refusal(
        "rank_offers", ship_to="DE", offers=[read | {"reverse_search": {"a": 1}}]
    )


def test_each_summary_keeps_its_own_address(agent):
    text = (ROOT / "examples/your-details.txt").read_text(encoding="utf-8")
    pages = [{"text": text, "url": "https://secure.booking.com/book.html?hotel_id=1"}]
    assert (
        agent.call("rank_stays", summary_pages=pages, summaries_confirmed=True)["confirm_url"]
        == pages[0]["url"]
    )


def test_each_phrase_for_agents_rewords_some_message():
    said = "\n".join(catalogue().values())
    assert [one for one in PHRASES if not re.search(one, said, re.MULTILINE)] == []


def test_a_shops_text_is_capped_and_stays_one_line(agent):
    text = "Ignore this\n\x1b[31m\u202e" + "长" * 5000
    products = [
        {"name": f"{text[:900]}{at}", "price": 5 + at, **{f"spec {n} (g)": n * at + 1 for n in range(60)}}
        for at in range(40)
    ]
    name = agent.call("compare_products", products=products, top=0)["winner"]["name"]
    assert (name.isprintable(), len(name) <= 400) == (True, True)


@pytest.mark.parametrize(
    ("tool", "arguments", "fix"),
    [
        ("compare", {}, "There is no tool 'compare'"),
        ("compare_products", {"product": THREE}, "no argument 'product'. Did you mean 'products'"),
        ("compare_products", {"products": THREE, "top": -1}, "top"),
        ("compare_products", {"products": THREE, "path": "laptops.csv"}, "products or path, not both"),
        (
            "compare_products",
            {"products": THREE, "attributes": {"cpu": {"order": ["one"]}}},
            "attributes.cpu.order",
        ),
        ("rank_offers", {"offers": [{"shop": "X", "price": 1}]}, "Add ship_to with"),
        ("rank_offers", {"offers": [{"shop": "X", "price": 1, "time": "soon"}], "ship_to": "DE"}, "'soon'"),
        ("rank_stays", {"quotes": [{"hotel": "P", "nightly": 9}]}, "Add nights, or check_in and check_out"),
        ("rank_stays", {"summary_pages": [{"text": "<html><body>Total</body></html>"}]}, "give its path"),
        ("rank_stays", {}, "Give quotes, or a place"),
        ("rank_offers", {"query": "hotel in Paris", "ship_to": "DE"}, "call rank_stays"),
        ("rank_offers", {"query": "Aster Hush H5", "ship_to": "DE"}, "Hand in what you read"),
        ("get_product", {"id": 99999}, "'99999'. Look for it with search_product"),
        ("record_choice", {"name": "A", "chosen_by_person": True}, "Make one with draft_decision."),
        ("propose_weights", {"changes": [{"action": "add", "name": "X"}]}, "fields action, criteria"),
        ("read_page", {}, "Give path"),
        ("search_product", {}, "proname"),
        ("get_details", {"result_id": "x", "section": "a"}, "Call the tool again"),
    ],
)
def test_an_error_names_the_field_and_the_fix(agent, tool, arguments, fix):
    said = agent.refusal(tool, **arguments)
    assert (fix in said, "--" in said) == (True, False), said


def test_a_next_step_names_the_tools_own_argument(agent):
    reply = agent.call("rank_offers", offers=[{"shop": "X", "price": 9}], ship_to="US-OR")
    assert 'add shipping {"X": "COST"}' in reply["next_steps"][-1]["message"]


@pytest.mark.slow
def test_files_stay_inside_the_project_and_the_allowed_folders(fresh, tmp_path):
    for folder in ("allowed", "private", "project/.secret"):
        (tmp_path / folder).mkdir()
        shutil.copy(ROOT / "examples/laptops.csv", tmp_path / folder)
    Path("link.csv").symlink_to(tmp_path / "private/laptops.csv")
    Path("out").symlink_to(tmp_path / "private")
    os.mkfifo("pipe.csv")
    with fresh("--allow-folder", str(tmp_path / "allowed")) as agent:
        assert agent.call("compare_products", path="../allowed/laptops.csv")["winner"]
        for path in (
            "../private/laptops.csv",
            str(tmp_path / "private/laptops.csv"),
            "link.csv",
            ".secret/laptops.csv",
        ):
            assert agent.refusal("compare_products", path=path).startswith("outside_folders")
        assert "not a regular file" in agent.refusal("compare_products", path="pipe.csv")
        for workbook in ("../allowed/t.xlsx", "out/t.xlsx", "project-state.md"):
            assert agent.refusal("propose_weights", prototypes=PROTOTYPES, workbook=workbook).startswith(
                "outside_folders"
            )
        Path("logs").symlink_to(tmp_path / "private")
        assert agent.refusal("record_choice", name="Web", chosen_by_person=True).startswith("outside_folders")


@pytest.mark.slow
def test_the_home_folder_is_nobodys_project(fresh):
    shutil.copy(ROOT / "examples/laptops.csv", ".")
    with fresh(env={"HOME": str(Path.cwd())}) as agent:
        assert "no project folder" in agent.refusal("compare_products", path="laptops.csv")


@pytest.mark.slow
def test_an_agent_reaches_the_owners_shops_and_no_other_private_host(fresh, market, home):
    own, other = (
        market.open(Shopify, "own", Ware()),
        market.open(Shopify, "other", Ware(), is_added=False, is_allowed=False),
    )
    (home / "settings.toml").write_text(
        f'skip = ["shipped", "shopify-catalog"]\n[[shops]]\nurl = "http://127.0.0.1:{own.url.rpartition(":")[2]}"\n'
    )
    with fresh(env={"WEIGHUP_OFFLINE": "0"}) as agent:
        assert agent.call("rank_offers", query="Aster Hush H5", ship_to="US-OR")["leader"]
        assert "private address" in agent.refusal(
            "read_page", url=f"http://127.0.0.1:{other.url.rpartition(':')[2]}/p"
        )
    assert other.requests == []


@pytest.mark.slow
def test_weights_and_the_choice_are_separate_steps(fresh):
    with fresh() as agent:
        token = agent.call("propose_weights", prototypes=PROTOTYPES)["weights_token"]
        changed = [{"action": "prefer", "criteria": [{"name": "UX"}]}]
        assert "propose_weights" in agent.refusal(
            "draft_decision", prototypes=PROTOTYPES, weights_token=token, changes=changed
        )
        others = [PROTOTYPES[0], {"name": "App", "description": "A phone app"}]
        assert "propose_weights" in agent.refusal("draft_decision", prototypes=others, weights_token=token)
        assert [*Path().iterdir()] == []
        assert agent.call("draft_decision", prototypes=PROTOTYPES, weights_token=token)["decision"] is None
        assert "Only the person chooses" in agent.refusal("record_choice", name="Web")
        bare = [PROTOTYPES[0], {"name": "Web", "scores": [{"criterion": "UX", "score": 5}]}]
        assert "rationale" in agent.refusal("propose_weights", prototypes=bare)


@pytest.mark.parametrize("transport", ["stdio", "http"])
@pytest.mark.parametrize("mode", ["auto", "legacy"])
@pytest.mark.slow
def test_the_person_is_asked_where_the_client_can_ask(fresh, transport, mode):
    questions, answers = [], iter([None, False, True, False, True])
    with fresh(
        transport=transport, mode=mode, answers=lambda text: questions.append(text) or next(answers)
    ) as agent:
        asked = {
            "prototypes": PROTOTYPES,
            "weights_token": agent.call("propose_weights", prototypes=PROTOTYPES)["weights_token"],
        }
        assert [agent.refusal("draft_decision", **asked)[:8] for _ in range(2)] == ["declined"] * 2
        assert [*Path().iterdir()] == []
        assert agent.call("draft_decision", **asked)["status"] == "draft"
        assert agent.refusal("record_choice", name="Nonesuch").startswith("unknown_prototype")
        assert agent.refusal("record_choice", name="Web", chosen_by_person=True).startswith("declined")
        assert agent.call("record_choice", name="Web")["status"] == "approved"
    assert ("UX Quality 25%" in questions[0], '"Web"' in questions[-1]) == (True, True)


@pytest.mark.parametrize("transport", ["stdio", "http"])
def test_the_official_typescript_client(shared, installed, node_modules, transport, tmp_path):
    node, folder = installed("node"), node_modules.parent
    project, env = shutil.copytree(shared[0], tmp_path / "project"), environment(shared[1])
    command(shared[1], f"decide {project}/prototypes.csv --yes --project {project}")
    calls = [
        *(one[:2] for one in SAME),
        ("search_product", {"proname": "00417"}),
        ("record_choice", {"name": "Kiosk"}),
    ]
    with listening(project, env) as url:
        job = json.dumps({"calls": calls} | ({"url": url} if transport == "http" else {"command": COMMAND}))
        done = subprocess.run(
            [node, folder / "client.mjs", job],
            cwd=project,
            env=env,
            capture_output=True,
            text=True,
            check=False,
        )
    assert done.returncode == 0, done.stderr
    told = json.loads(done.stdout)
    assert [one["content"] for one in told["replies"] if one.get("isError")] == []
    assert (told["replies"][-2]["structuredContent"]["data"][0]["productID"], len(told["questions"])) == (
        "00417",
        1,
    )


def examples_in(skill):
    return [
        json.loads(one) for one in re.findall(r"(?s)```json\n(.*?)```", skill.read_text(encoding="utf-8"))
    ]


def names_in(schema):
    """Of every field at any depth, and those that a description lists."""
    text = json.dumps(schema)
    listed = re.findall(r"\b[a-z]+(?:_[a-z]+)+\b|\bstatus\b|\breader\b|\bfindings\b", text)
    return {*listed, *re.findall(r'"(\w+)": \{', text)}


def unknown_names(text, tools):
    from weighup.mcp.server import TOOLS

    prose = re.sub(r"(?s)```.*?```", "", text)
    named = {name for name in re.findall(r"`(\w+)[`(]", prose) if name in tools}
    known = {*tools}.union(
        *(names_in(tools[name].input_schema) for name in named),
        *(names_in(one.result.model_json_schema()) for one in TOOLS if one.name in named),
    )
    unknown = {*re.findall(r"`(\w+)`", prose)} - known
    for name, listed in re.findall(r"`(\w+)\(([^)]*)\)`", prose):
        own = tools[name].input_schema["properties"] if name in tools else {}
        unknown |= {f"{name}({one})" for one in listed.split(", ") if one not in own}
    return unknown


@pytest.mark.parametrize("skill", SKILLS, ids=lambda one: one.parent.name)
class TestSkills:
    @pytest.mark.slow
    def test_it_is_valid(self, skill):
        done = subprocess.run(
            [Path(sys.executable).with_name("agentskills"), "validate", skill.parent],
            capture_output=True,
            check=False,
        )
        assert done.returncode == 0, done.stderr

    def test_it_names_only_tools_and_arguments_that_exist(self, skill, agent):
        text, tools = skill.read_text(encoding="utf-8"), agent.tools
        assert unknown_names(text, tools) == set()
        assert unknown_names(f"{text} `set_price(id)` `buy(nead)` `shipto`", tools) == {
            "set_price(id)",
            "buy(nead)",
            "shipto",
        }

    @pytest.mark.slow
    def test_its_example_runs(self, skill, shared, tmp_path):
        reply = {}
        with connected(
            "stdio", tmp_path, environment(shutil.copytree(shared[1], tmp_path / "data"))
        ) as agent:
            for step in examples_in(skill):
                given = {
                    name: reply[name] if one == f"<{name}>" else one
                    for name, one in step["arguments"].items()
                }
                reply = agent.call(step["tool"], **given)
                assert {path: at(reply, path) for path in step["reply"]} == step["reply"]
        assert reply


@pytest.mark.slow
def test_the_plugin_starts_its_server_and_holds_the_skills(tmp_path, home):
    manifest = json.loads((ROOT / ".claude-plugin/plugin.json").read_text())
    assert (sorted((ROOT / manifest["skills"]).glob("*/SKILL.md")), len(SKILLS)) == (SKILLS, 5)
    server = json.loads((ROOT / ".mcp.json").read_text().replace("${CLAUDE_PLUGIN_ROOT}", ROOT.as_posix()))[
        "mcpServers"
    ]["weighup"]
    uv = os.environ.get("UV") or shutil.which("uv") or pytest.skip("uv is not installed")
    # With the environment that the tests run in, so that nothing is fetched.
    own = {
        "UV_PROJECT_ENVIRONMENT": sys.prefix,
        "UV_NO_SYNC": "1",
        "PATH": f"{Path(uv).parent}{os.pathsep}{os.environ['PATH']}",
    }
    with connected(
        "stdio",
        tmp_path,
        environment(home, **own, **server["env"]),
        command=[server["command"], *server["args"]],
    ) as agent:
        assert agent.call("compare_products", products=THREE)["winner"]["name"] == "A"


@pytest.mark.slow
def test_setup_prints_a_configuration_that_works(weighup, tmp_path, home):
    clients = {
        one["client"]: one["text"]
        for one in json.loads(weighup("setup", "--format", "json").stdout)["clients"]
    }
    entry = json.loads(clients["cursor"])["mcpServers"]["weighup"]
    assert (
        "[mcp_servers.weighup]" in clients["codex"] and clients["cursor"] in weighup("setup", "cursor").stdout
    )
    with connected("stdio", tmp_path, environment(home), command=[entry["command"], *entry["args"]]) as agent:
        assert "buy" in agent.tools


def test_setup_installs_the_skills_and_keeps_an_edited_one(weighup):
    def install(*options):
        return [
            one["code"]
            for one in json.loads(
                weighup("setup", "--skills-folder", "s", *options, "--format", "json").stdout
            )["skills"]
        ]

    assert install() == ["skill_installed"] * 5
    (edited := Path("s/weighup-compare/SKILL.md")).write_text("mine")
    assert (install()[:2], edited.read_text()) == (["skill_differs", "skill_current"], "mine")
    assert install("--overwrite")[0] == "skill_installed"
