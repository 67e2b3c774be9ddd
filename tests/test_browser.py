"""Each flow in Chromium, with axe-core on what it shows."""

import json
import os
import re
import shutil
import threading
from contextlib import closing
from html import escape
from urllib.parse import unquote

import openpyxl
import pytest
from playwright.sync_api import expect, sync_playwright
from served import EXAMPLES, Server
from stand_ins.server import StandIn, Ware
from stand_ins.storefronts import WALL, Pages, product_page

MARKUP = "<img src=x onerror=alert(1)><b>\"'&amp;</script>{{7*7}}"
SCREENS = {"desktop, light": (1280, "light"), "phone, dark": (360, "dark")}


@pytest.fixture(scope="module")
def browser(installed):
    with sync_playwright() as playwright:
        flags = ["--disable-background-networking", "--no-proxy-server"]
        yield playwright.chromium.launch(executable_path=installed("chromium"), args=flags)


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    own = Server(tmp_path_factory.mktemp("browser")).stock_up("shop.csv")
    (own.home / "settings.toml").write_text('allow_hosts = ["127.0.0.1"]')
    with own.serving(clock=(), WEIGHUP_OFFLINE="0"):
        yield own


class Tab:
    def __init__(self, page, axe):
        self.page, self.axe = page, axe

    def __getattr__(self, name):
        return getattr(self.page, name)

    def settle(self):
        self.page.locator("main:not([aria-busy])").wait_for()

    def press(self, name):
        self.page.get_by_role("button", name=name, exact=True).click()
        self.settle()

    def field(self, label):
        return self.page.get_by_label(label, exact=True).locator("visible=true")

    def attach(self, *paths):
        self.page.set_input_files("#f-files", paths)
        self.settle()

    def download(self, name):
        with self.page.expect_download() as started:
            self.press(name)
        return started.value.path()

    @property
    def answer(self):
        return self.page.locator(".verdict .strong").first

    def audit(self):
        """With every fold open, so that axe sees all of it."""
        self.page.evaluate(self.axe)
        script = """async () => {
            const shut = [...document.querySelectorAll("details:not([open])")];
            shut.forEach((one) => (one.open = true));
            const rules = { "target-size": { enabled: true } };
            const { violations } = await axe.run({ resultTypes: ["violations"], rules });
            const spill = document.documentElement.scrollWidth - innerWidth;
            shut.forEach((one) => (one.open = false));
            return [violations.map((one) => [one.id, one.nodes[0].html]), Math.max(spill, 0)];
        }"""
        assert self.page.evaluate(script) == [[], 0]


@pytest.fixture
def screen():
    return "desktop, light"


@pytest.fixture
def tab(browser, server, node_modules, screen):
    width, scheme = SCREENS[screen]
    with closing(
        browser.new_context(
            base_url=server.url, viewport={"width": width, "height": 800}, color_scheme=scheme
        )
    ) as context:
        context.set_default_timeout(20_000)
        faults = []
        context.on("weberror", lambda one: faults.append(one.error))
        context.on("dialog", lambda one: (faults.append(one.message), one.dismiss()))
        context.on("console", lambda one: "Content Security Policy" in one.text and faults.append(one.text))
        context.on("request", lambda one: one.url.startswith("http://127.0.0.1") or faults.append(one.url))
        yield Tab(context.new_page(), (node_modules / "axe-core/axe.min.js").read_text(encoding="utf-8"))
        assert faults == []


@pytest.fixture
def shops():
    opened = []
    yield lambda kind, *wares, **traits: opened.append(kind("shop", *wares, **traits)) or opened[-1]
    for one in opened:
        one.close()


on_both = pytest.mark.parametrize("screen", SCREENS)


@on_both
def test_a_first_visit_compares_the_example_and_a_slider_reranks(tab):
    tab.goto("/")
    tab.audit()
    tab.get_by_role("link", name="Try it with four laptops").click()
    expect(tab.answer).to_contain_text("Best overall: Boreal Pro 14")
    expect(tab.locator("tr", has_text="Price").first.locator(".best")).to_have_text(
        re.compile(r"★\s*best:\s*\$649")
    )
    expect(tab.get_by_role("img", name=re.compile(r"^price 26\.3"))).to_be_visible()
    expect(tab.get_by_text("wins if price counts 38.7%")).to_be_visible()
    tab.audit()
    slider = tab.get_by_role("slider", name="Price")
    slider.press("End")
    expect(tab.answer).to_contain_text("Cinder Go 15")
    expect(tab.locator(".matrix thead th").first).to_contain_text("Cinder Go 15")
    expect(slider).to_be_focused()
    expect(slider).to_have_attribute("aria-valuetext", "58%")
    expect(tab.locator("#said")).to_contain_text("Cinder Go 15")
    assert json.loads(tab.download("JSON").read_text())["winner"]["name"] == "Cinder Go 15"
    tab.wait_for_url("**?draft=*")
    tab.reload()
    expect(tab.answer).to_contain_text("Cinder Go 15")
    tab.press("Reset the weights")
    expect(tab.answer).to_contain_text("Boreal Pro 14")


def test_a_drag_ends_on_its_last_value(tab):
    tab.goto("/compare?example")
    box = tab.get_by_role("slider", name="Price").bounding_box()
    tab.mouse.move(box["x"] + box["width"] * 0.27, middle := box["y"] + box["height"] / 2)
    tab.mouse.down()
    for share in (1, -0.1):
        tab.mouse.move(box["x"] + box["width"] * share, middle, steps=15)
    tab.mouse.up()
    expect(tab.locator(".slider", has_text="Price")).to_contain_text(re.compile(r"\b0%"))
    tab.field("Start from").select_option("budget")
    expect(tab.answer).to_contain_text("Cinder Go 15")


@on_both
def test_a_dropped_sheet_has_its_cells_corrected_and_its_differences_shown(tab):
    tab.goto("/compare")
    tab.audit()
    script = """(text) => {
        const dataTransfer = new DataTransfer();
        dataTransfer.items.add(new File([text], "two.csv"));
        const drop = new DragEvent("drop", { dataTransfer, bubbles: true, cancelable: true });
        document.querySelector("h1").dispatchEvent(drop);
    }"""
    tab.evaluate(script, "name,price,weight,ram\nAlpha,$10,2 kg,8 GB\nBeta,$20,1 kg,8GB\n")
    expect(tab.answer).to_contain_text("Alpha")
    tab.field("Differences only").check()
    expect(tab.locator(".matrix tbody tr:visible")).to_have_count(3)
    tab.field("Correct cells").check()
    (cell := tab.field("price of Beta")).fill("dear")
    cell.press("Enter")
    expect(cell).to_have_accessible_description(re.compile("Cannot read 'dear'"))
    expect(cell).to_be_focused()
    tab.audit()
    cell.fill("$5")
    tab.press("Apply corrections")
    expect(tab.answer).to_contain_text("Beta ($5")
    expect(tab.get_by_text("your correction")).to_have_count(1)


def test_pasted_addresses_are_fetched_once_however_the_weights_move(tab, shops):
    wares = [
        Ware(name, price, extra={"specs": {"Weight": weight}})
        for name, price, weight in (("Lamp One", "10", "2 kg"), ("Lamp Two", "20", "1 kg"))
    ]
    shop = shops(Pages, *wares)
    tab.goto("/compare")
    tab.field("Addresses or specs").fill("\n".join(f"{shop.by_number}/item/{one.id}" for one in wares))
    tab.press("Compare")
    expect(tab.answer).to_contain_text("Lamp One")
    asked = len(shop.asked())
    tab.get_by_role("slider", name="Weight").press("End")
    expect(tab.answer).to_contain_text("Lamp Two")
    assert len(shop.asked()) == asked


def test_picking_from_a_search_by_keyboard_alone(tab):
    def tab_to(name):
        for _ in range(40):
            tab.keyboard.press("Tab")
            if name in tab.evaluate("document.activeElement.labels?.[0]?.textContent ?? ''"):
                return
        pytest.fail(f"Tab never reaches {name}")

    tab.goto("/compare")
    tab_to("Search the catalog")
    tab.keyboard.type("headphones\n")
    tab.settle()
    for name in ("Aster H5", "Cinder Studio"):
        tab_to(name)
        tab.keyboard.press("Space")
    tab.keyboard.press("Enter")
    expect(tab.locator(".matrix thead th")).to_have_count(2)
    expect(tab.locator("#verdict")).to_be_focused()
    tab_to("Price")


@on_both
def test_offers_show_their_bars_sources_history_and_losers(tab):
    tab.goto("/offers?example")
    rows = tab.locator(".costs > li")
    expect(rows.locator(".landed strong")).to_have_text(["$281.48", "$285.60", "$297.48", "No total"])
    widths = rows.evaluate_all("""(rows) => rows.map((row) =>
        [...row.querySelectorAll("rect:not(.saving, .unknown)")]
            .reduce((sum, one) => sum + one.getBBox().width, 0))""")
    assert [one / widths[0] for one in widths] == pytest.approx(
        [one / 281.48 for one in (281.48, 285.6, 297.48, 259)], abs=0.002
    )
    expect(source := tab.get_by_role("link", name="hts.usitc.gov")).to_be_hidden()
    rows.nth(1).locator("summary").click()
    expect(source).to_be_visible()
    expect(tab.get_by_text("Bargain Bin ($189.00): it is out of stock.")).to_be_visible()
    expect(tab.locator("svg.series")).to_be_visible()
    tab.audit()
    tab.field("Shipping at Gadget Barn").fill("0")
    tab.press("Count the shipping")
    expect(tab.answer).to_contain_text("Gadget Barn, $276.16")
    tab.get_by_role("link", name="“Condition”").first.click()
    expect(tab.field("Condition")).to_be_focused()


def test_saved_pages_keep_their_age_and_typed_rows_join_them(tab, tmp_path):
    (old := tmp_path / "aster.html").write_bytes((EXAMPLES / "pages/aster.html").read_bytes())
    os.utime(old, (1_700_000_000, 1_700_000_000))
    tab.goto("/offers")
    tab.attach(old)
    row = tab.get_by_role("group", name="Row 1")
    for label, text in (("Shop", "Corner Shop"), ("Price", "$99"), ("Shipping", "free")):
        row.get_by_label(label, exact=True).fill(text)
    tab.press("Rank the offers")
    expect(tab.field("Ship to")).to_be_focused()
    expect(tab.field("Ship to")).to_have_accessible_description(re.compile("Where should it ship"))
    tab.audit()
    tab.keyboard.type("Oregon\n")
    expect(tab.answer).to_contain_text("Corner Shop, $99.00")
    expect(tab.locator(".costs > li").nth(1)).to_contain_text("2023-11-14")


def test_each_source_shows_its_progress_and_a_download_asks_no_shop_again(tab, shops):
    quick, slow, walled = (shops(Pages, Ware(prices=price)) for price in ("100.00", "90.00", "50.00"))
    go_on = threading.Event()
    slow.fault = lambda request: go_on.wait(8) and None
    walled.fail(WALL)
    tab.goto("/offers")
    tab.field("Addresses, or a product to search for").fill(
        "\n".join(f"{one.by_number}/item/{one.wares[0].id}" for one in (quick, slow, walled))
    )
    tab.field("Ship to").fill("US-OR")
    tab.get_by_role("button", name="Rank the offers").click()
    for state in ("read", "refused", "not-attempted"):
        expect(tab.locator(f"#progress li.{state}")).to_have_count(1)
    go_on.set()
    expect(tab.answer).to_contain_text("$90.00", timeout=20_000)
    expect(tab.locator(".attempts li")).to_have_count(3)
    tab.audit()
    asked = len(slow.asked())
    assert "90" in tab.download("CSV").read_text(encoding="utf-8-sig")
    tab.reload()
    assert len(slow.asked()) == asked


class Guarded(StandIn):
    """It has the strictest policies, and draws its price with a script."""

    def answer(self, request):
        if request.path == "/draw.js":
            return (
                200,
                "document.querySelector('.price').textContent = document.body.dataset.price",
                {"Content-Type": "text/javascript"},
            )
        ware = self.ware(request.path.removeprefix("/"))
        page = ware and re.sub(r"<script.*?</script>|(?<=price\">)[^<]*", "", product_page(ware)).replace(
            "<body>", f'<body data-price="${ware.price}">'
        )
        policy = (
            "default-src 'none'; script-src 'self'; form-action 'none'; require-trusted-types-for 'script'"
        )
        headers = {"Content-Security-Policy": policy, "Cross-Origin-Opener-Policy": "same-origin"}
        return (200, f'{page}<script src="/draw.js"></script>', headers) if ware else 404


def test_the_bookmarklet_collects_tabs_from_a_shop_that_forbids_everything(tab, shops):
    wares = [
        Ware("Lämp One", "10.00", extra={"specs": {"Weight": "2 kg"}}),
        Ware("Lämp One", "20.00", extra={"specs": {"Weight": "1 kg"}}),
    ]
    opened = [shops(Guarded, one) for one in wares]
    tab.goto("/")
    code = unquote(
        tab.get_by_role("link", name="Add to weighup").get_attribute("href").removeprefix("javascript:")
    )
    for shop, ware in zip(opened, wares, strict=True):
        tab.goto(f"{shop.by_number}/{ware.id}")
        with tab.context.expect_page() as popped:
            tab.evaluate(code)
        popup = Tab(popped.value, tab.axe)
        expect(popup.locator("#arrived")).to_contain_text("Lämp One")
        popup.press("Add it")
        expect(popup.locator(".verdict")).to_contain_text(f"{ware.price}")
    popup.audit()
    addresses = [
        popup.get_by_role("link", name=name).get_attribute("href")
        for name in ("Compare them", "Rank them as offers")
    ]
    tab.goto(addresses[0])
    expect(tab.locator(".matrix thead th")).to_have_count(2)
    tab.goto(addresses[1])
    tab.field("Ship to").fill("US-OR")
    tab.press("Rank the offers")
    expect(tab.answer).to_contain_text("$10.00")


@on_both
def test_stays_are_ranked_and_a_summary_is_confirmed(tab):
    tab.goto("/stays?example")
    expect(tab.locator(".costs .landed strong")).to_have_text(["$358.00", "$384.50", "$396.83", "$450.00"])
    tab.audit()
    tab.get_by_text("Change or add").click()
    tab.field("Or paste them").fill((EXAMPLES / "your-details.txt").read_text(encoding="utf-8"))
    tab.press("Rank the stays")
    expect(tab.locator(".verdict")).to_contain_text("Check the figures")
    tab.field("The figures are right").check()
    tab.press("Rank again")
    expect(tab.locator(".verdict")).not_to_contain_text("Check the figures")


@on_both
def test_a_merchant_imports_searches_asks_and_reviews(tab, server, tmp_path):
    tab.goto("/import")
    tab.field("Currency").fill("USD")
    tab.attach(shutil.copy(EXAMPLES / "outdoor.csv", tmp_path))  # since stock is as old as its file
    expect(tab.locator("tr", has_text="use case").first).to_contain_text("text")
    assert len(server.command("feeds")["feeds"]) == 1
    tab.field("Read material instead as").fill("ignore")
    tab.press("Preview again")
    tab.audit()
    tab.press("Import it")
    expect(tab.answer).to_contain_text("17 products")
    assert "Mesh" not in json.dumps(server.command("show", "ridge"))

    tab.get_by_role("link", name="Search it").click()
    tab.field("Search for").fill("shoes")
    tab.press("Search")
    tab.get_by_role("link", name="Talus").click()
    expect(tab.locator(".hits .rows > li")).to_have_count(2)
    tab.audit()
    tab.get_by_role("link", name="Ridge Trail Shoe").click()
    expect(tab.locator("h1")).to_have_text("Ridge Trail Shoe")
    tab.audit()

    tab.get_by_role("link", name="Recommend").click()
    tab.field("What are you looking for?").fill("wide trail shoes, size 10, under $120")
    tab.press("Ask")
    expect(tab.locator(".rows a")).to_have_text(["Ridge Trail Shoe", "Moss Shoe"])
    tab.audit()

    tab.get_by_role("link", name="Review").click()
    tab.get_by_label("The stock of Moss Shoe").check()
    tab.press("Resolve the ticked ones")
    expect(tab.field("Your name")).to_be_focused()
    tab.audit()
    tab.keyboard.type("Desk\n")
    expect(tab.locator(".verdict")).to_contain_text("Desk")
    assert server.command("review")["open"] == 0

    tab.get_by_role("link", name="Import").click()
    tab.get_by_text("Delete a feed").click()
    tab.field("The feed to delete").select_option("outdoor")
    tab.get_by_label("Type its name").fill("outdoor")
    tab.press("Delete it")
    assert len(server.command("feeds")["feeds"]) == 1


@on_both
def test_a_decision_from_the_grid_to_the_record(tab, server, screen):
    tab.goto("/decide?example")
    tab.get_by_text("Load a file, or save elsewhere").click()
    tab.field("Save the workbook as").fill(workbook := f"{screen[:5]}.xlsx")
    tab.field("New criterion").fill("Security")
    tab.field("Its weight, %").fill("30")
    tab.keyboard.press("Enter")
    expect(tab.field("Security of Kiosk")).to_be_focused()
    tab.keyboard.type("5\n")
    expect(tab.locator(".verdict td.number")).to_have_text(["19%", "19%", "14%", "9%", "9%", "30%"])
    assert not (server.project / workbook).exists()
    tab.audit()
    tab.press("Confirm the weights and rank")
    with tab.download("Download the workbook").open("rb") as file:
        assert "Security" in {
            cell.value for sheet in openpyxl.load_workbook(file) for row in sheet for cell in row
        }
    tab.get_by_role("radio", name="Phone app").check()
    tab.press("Record my choice")
    expect(tab.answer).to_contain_text("decision: Phone app")
    assert "Phone app" in (server.project / "logs/log.md").read_text(encoding="utf-8")
    tab.audit()


def test_markup_in_a_name_stays_text_on_every_page(tab, server, tmp_path):
    def is_text():
        tab.settle()
        return (
            MARKUP[:28] in tab.locator("main").text_content()
            and not tab.locator("main img, main b, a[href^=javascript]").count()
        )

    rows = [
        {
            "id": f"m{n}",
            "name": f"{MARKUP} mug {n}",
            "brand": MARKUP,
            "price": f"${n}",
            MARKUP: MARKUP,
            "url": "javascript:alert(1)",
        }
        for n in (1, 2)
    ]
    feed = tmp_path / "marked.json"
    # An import takes the tags out of a name, and makes characters of its entities.
    for path, written in (("/compare", str), ("/import", lambda text: f"<i>{escape(text)}</i>")):
        feed.write_text(json.dumps([one | {"name": written(one["name"])} for one in rows]))
        tab.goto(path)
        tab.attach(feed)
        assert is_text(), path
    tab.press("Import it")
    try:
        for path in (
            "/catalog?term=mug",
            "/product?id=m1",
            "/compare?id=m1&id=m2&editing=yes",
            "/recommend?text=mug",
        ):
            tab.goto(path)
            assert is_text(), path
        tab.field("What are you looking for?").fill(f"mug {MARKUP}")
        tab.press("Ask")
        typed = {
            "/review": {},
            "/offers": {"shop:0": MARKUP, "price:0": "1", "ship_to": "US-OR"},
            "/stays": {"hotel:0": MARKUP, "total:0": "$1", "nights": "1"},
            "/decide": {"name:0": MARKUP, "name:1": "B", "criterion:0": MARKUP},
        }
        for path, fields in typed.items():
            tab.goto(path)
            for name, text in fields.items():
                tab.fill(f"[name='{name}']", text)
            if fields:
                tab.keyboard.press("Enter")
            assert is_text(), path
    finally:
        server.command("feeds", "--delete", "marked")


def test_a_reload_keeps_what_was_typed_and_back_undoes_a_removal(tab):
    tab.goto("/decide?example")
    tab.field("Why: UX Quality of Kiosk").fill("half a thought")
    tab.wait_for_url("**?draft=*")
    tab.reload()
    tab.get_by_role("button", name="Remove UX Quality").dblclick(delay=80)
    expect(tab.locator(".grid tbody tr")).to_have_count(4)
    tab.settle()
    tab.go_back()
    expect(tab.field("Why: UX Quality of Kiosk")).to_have_value("half a thought")


def test_a_server_that_has_gone_loses_nothing_typed(tab):
    tab.goto("/compare")
    tab.field("Addresses or specs").fill("half a thought")
    tab.context.set_offline(True)
    tab.press("Compare")
    expect(tab.get_by_role("alert")).to_contain_text("did not answer")
    expect(tab.field("Addresses or specs")).to_have_value("half a thought")


def test_signing_in_and_a_token_revoked_meanwhile(tab, tmp_path):
    with (guarded := Server(tmp_path).issue("shopper")).serving():
        tab.goto(f"{guarded.url}/compare")
        tab.audit()
        tab.field("Your token").fill(guarded.tokens["shopper"])
        tab.press("Sign in")
        expect(tab.get_by_role("navigation").get_by_role("link")).to_have_text(
            ["Compare", "Offers", "Stays", "Recommend"]
        )
        tab.goto(f"{guarded.url}/review")
        expect(tab.locator("main")).to_contain_text("may not see the review queue")
        tab.audit()
        tab.goto(f"{guarded.url}/compare")
        guarded.command("tokens", "--revoke", "shopper")
        tab.press("Compare")
        expect(tab.get_by_role("alert")).to_contain_text("not signed in")
