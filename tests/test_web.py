"""How shops are reached. Every name is resolved by a fake, and every server is the test's own."""

import gzip
import threading
import time
from contextlib import closing

import pytest
from stand_ins.server import StandIn, Ware
from stand_ins.services import SerpApi, Ucp
from stand_ins.storefronts import WALL, Pages, product_page

from weighup.errors import WeighupError
from weighup.jobs.catalog.importing import import_feed
from weighup.jobs.context import load_context
from weighup.jobs.offers import offers
from weighup.schemas.importing import ImportRequest
from weighup.schemas.offers import OffersRequest
from weighup.sources.net import guard, web
from weighup.sources.net.threads import each
from weighup.values.links import clean_link


def browse(url, *allowed, seconds=5):
    with closing(web.Session(web.Web(allowed, seconds=seconds))) as session:
        return session.browse(url)


def failure(*given, **named):
    with pytest.raises(WeighupError) as raised:
        browse(*given, **named)
    return raised.value.message.key.removeprefix("source_failed.")


def redirect(url):
    return 302, "", {"Location": url}


@pytest.fixture
def host(market):
    return market.open(StandIn, "one", is_added=False, answer=lambda request: "fine")


class TestPrivateHosts:
    @pytest.fixture
    def inner(self, market):
        return market.open(Pages, "inner", Ware(), is_added=False, is_allowed=False)

    def remote(self, **fields):
        """As over MCP or HTTP, where the caller is not the owner."""
        return offers(OffersRequest(ship_to="US-OR", **fields), load_context())

    @pytest.mark.parametrize(
        "address",
        [
            "127.0.0.1",
            "0.0.0.0",
            "10.1.2.3",
            "172.16.0.1",
            "192.168.1.1",
            "169.254.0.1",
            "100.64.0.1",
            "224.0.0.1",
            "::1",
            "::",
            "fe80::1",
            "fd00::1",
            "::ffff:10.0.0.1",
            "2002:a00:1::",
            "64:ff9b::7f00:1",
        ],
    )
    def test_what_is_private(self, address):
        assert not guard.is_public(address)

    def test_a_remote_caller_reaches_one_neither_by_name_nor_by_number(self, inner):
        reply = self.remote(addresses=[inner.link(), f"{inner.by_number}/item/1"])
        assert ["allow_hosts" in one.message for one in reply.coverage_gaps[:2]] == [True, True]
        reply = self.remote(query="Aster Hush H5", shops=[inner.url], sources=["given"])
        assert reply.ranking == [] == inner.requests

    @pytest.mark.parametrize("entry", ["inner.test", "{site}", "127.0.0.0/8"])
    def test_the_owner_may_allow_one(self, inner, home, entry):
        (home / "settings.toml").write_text(f'allow_hosts = ["{entry.format(site=inner.site)}"]')
        assert self.remote(addresses=[inner.link()]).winner.sticker == "100.00"

    def test_a_remote_caller_imports_no_feed_from_one(self, host, inner, home):
        (home / "settings.toml").write_text(f'allow_hosts = ["{host.site}"]')
        host.fail(redirect(f"{inner.by_number}/feed.csv"), "moved")
        host.answer = lambda request: b"sku,name,price\nL1,Lamp,$20\n"
        for url in (f"{inner.by_number}/feed.csv", f"{host.url}/moved.csv"):
            with pytest.raises(WeighupError, match="allow_hosts"):
                import_feed(ImportRequest(url=url), load_context())
        assert inner.requests == []
        assert import_feed(ImportRequest(url=f"{host.url}/feed.csv"), load_context()).products == 1

    def test_no_redirect_leads_there(self, host, inner):
        host.fail(redirect(inner.link()))
        assert (failure(host.url, host.site), inner.requests) == ("private", [])
        host.robots = redirect(inner.link())
        assert (failure(host.url, host.site), inner.requests) == ("private", [])

    def test_typing_an_address_allows_only_its_port(self, market, inner):
        outer = market.open(StandIn, "inner", is_added=False, is_allowed=False)
        outer.fail(redirect(inner.link()))
        assert market.offers(f"{outer.url}/item/1")["ranking"] == [] == inner.requests

    def test_allowing_one_port_allows_no_other(self, host, inner):
        assert failure(inner.by_number, host.by_number.removeprefix("http://")) == "private"

    def test_one_private_address_among_a_name_s_is_enough(self, inner, monkeypatch):
        monkeypatch.setattr(guard, "resolve", lambda name: ["127.0.0.2", "127.0.0.1"])
        monkeypatch.setattr(guard, "is_public", "127.0.0.2".__eq__)
        assert (failure(inner.link()), inner.requests) == ("private", [])

    def test_a_name_is_checked_at_each_request(self, host, monkeypatch):
        """It is public when robots.txt is asked for, and private from then on."""
        verdicts = iter([True])
        monkeypatch.setattr(guard, "is_public", lambda address: next(verdicts, False))
        assert (failure(host.url), [one.path for one in host.requests]) == ("private", ["/robots.txt"])

    def test_the_address_that_was_checked_is_the_one_connected_to(self, host):
        """The system's resolver knows no such name, so only the fake's answer can have led here."""
        assert browse(host.url, host.site).body == b"fine"
        assert host.requests[-1].headers["Host"] == host.site

    def test_neither_a_lead_nor_a_shop_s_endpoint_leads_there(self, market, inner):
        market.open(SerpApi, "serp", Ware(extra={"link": inner.link()}))
        service = {"transport": "mcp", "endpoint": inner.url}
        market.open(Ucp, "shop", transport="mcp").fail(
            {"ucp": {"services": {"dev.ucp.shopping": [service]}}}, "ucp"
        )
        assert market.search()["ranking"] == [] == inner.requests

    def test_only_the_web_is_followed(self, host):
        host.fail(redirect("file:///settings.toml"))
        assert failure(host.url, host.site) == "address"


class TestBounds:
    def test_robots_txt_is_asked_for_once_and_obeyed(self, host):
        host.robots = "User-agent: weighup\nDisallow: /*?q=\nAllow: /\n"
        with closing(web.Session(web.Web([host.site]))) as session:
            assert session.browse(f"{host.url}/item").status == 200
            with pytest.raises(WeighupError, match=r"robots\.txt"):
                session.browse(f"{host.url}/s?q=lamp")
        assert [one.path for one in host.requests] == ["/robots.txt", "/item"]

    def test_robots_txt_that_cannot_be_had_allows_nothing(self, host):
        host.robots = 503
        assert (failure(host.url, host.site), host.asked()) == ("status", [])

    def test_retries_and_redirects_end(self, host):
        host.fail(503)
        assert (browse(host.url, host.site).status, len(host.asked())) == (503, 3)
        host.fail(redirect("/again"))
        assert (failure(host.url, host.site), len(host.asked())) == ("redirects", 3 + 6)

    @pytest.mark.parametrize("pack", [bytes, gzip.compress])
    def test_size_is_capped(self, host, pack):
        host.fail(pack(b"0" * (web.MOST_BYTES + 1)))
        assert failure(host.url, host.site) == "large"

    def test_a_reply_that_drips_times_out(self, host):
        def drip(handler):
            handler.wfile.write(b"HTTP/1.0 200 OK\r\n")
            while not host.closing.wait(0.02):
                handler.wfile.write(b"X")

        host.fail(drip)
        assert failure(host.url, host.site, seconds=0.5) == "timeout"

    def test_a_reply_that_is_cut_short_is_named(self, host):
        host.fail((200, "half", {"Content-Length": 99}))
        assert failure(host.url, host.site) == "cut"

    def test_a_host_gets_a_few_requests_at_once(self, host):
        full, running, counts = threading.Barrier(web.AT_ONCE, timeout=5), [], []

        def answer(request):
            running.append(1)
            counts.append(len(running))
            full.wait()
            time.sleep(0.02)
            running.pop()
            return "fine"

        host.answer = answer
        with closing(web.Session(web.Web([host.site]))) as session:
            replies = each(session.browse, [host.url] * 3 * web.AT_ONCE)
        assert ({one.status for one in replies}, max(counts)) == ({200}, web.AT_ONCE)

    def test_shops_are_asked_at_the_same_time(self, market):
        together = threading.Barrier(5, timeout=5)
        for n in range(5):
            shop = market.open(Pages, f"shop{n}", Ware())
            shop.fault = lambda request: together.wait() * 0 or None
        assert len(market.search()["ranking"]) == 5


@pytest.mark.parametrize(
    ("link", "clean"),
    [
        (
            "https://www.amazon.com/dp/B1/ref=sr_1?tag=me-20&linkCode=ll1&th=1",
            "https://www.amazon.com/dp/B1?th=1",
        ),
        ("https://www.ebay.com/itm/1?var=2&mkcid=1&campid=5&toolid=1", "https://www.ebay.com/itm/1?var=2"),
        (
            "https://click.linksynergy.com/deeplink?id=a&murl=https%3A%2F%2Fs.example%2Fp",
            "https://s.example/p",
        ),
        ("https://s.example/p?irclickid=1&cjevent=2&size=M%2FL", "https://s.example/p?size=M%2FL"),
        (
            "https://s.example/p?url=https%3A%2F%2Fother.example",
            "https://s.example/p?url=https%3A%2F%2Fother.example",
        ),
    ],
)
def test_affiliate_parameters_are_stripped(link, clean):
    assert clean_link(link) == clean


@pytest.mark.slow
class TestBrowser:
    SHELL = (
        '<html><title>Shop</title><body><div id="root"></div><script src="/app.js"></script></body></html>'
    )

    @pytest.fixture
    def shop(self, market):
        shop = market.open(StandIn, "app", is_added=False)
        script = "fetch('/data').then(r => r.text()).then(t => { document.documentElement.innerHTML = t })"
        shop.files = {"/item": self.SHELL, "/app.js": (200, script, {"Content-Type": "text/javascript"})}
        shop.files["/data"] = product_page(Ware())
        shop.answer = lambda request: shop.files.get(request.path, 404)
        return shop

    def test_a_page_that_needs_scripts_is_read_and_verified_in_chromium(self, market, shop, installed):
        installed("chromium")
        shop.files["/data"] = """<head><title>Aster Hush H5</title><style>.a { text-decoration: line-through }
            .b { display: none }</style></head><body><main><h1>Aster Hush H5</h1><p class="price b">$70.00</p>
            <p class="price a">$130.00</p><p class="price">$100.00</p><p>In stock</p>
            <button>Add to cart</button><p>Free shipping</p></main></body>"""
        reply = market.offers(f"{shop.url}/item")
        assert (reply["leader"]["sticker"], reply["leader"]["reads"]) == ("100.00", 2)
        assert any("in a browser" in one["message"] for one in reply["header"]["fallbacks"])
        assert market.log[0]["outcome"] == "fallback_used"

    def test_a_page_s_scripts_reach_no_private_host(self, market, shop, installed):
        installed("chromium")
        inner = market.open(StandIn, "inner", is_added=False, is_allowed=False)
        ways = f"fetch('{inner.by_number}'); fetch('{inner.url}', {{method: 'POST', mode: 'no-cors'}});"
        ways += f"new WebSocket('{inner.by_number.replace('http', 'ws')}');"
        ways += f"navigator.sendBeacon('{inner.by_number}')"
        shop.files["/item"] = self.SHELL.replace("<script", f"<script>{ways}</script><script")
        assert market.json("read", f"{shop.url}/item")["offer"]["sticker"] == "100.00"
        assert inner.requests == []

    @pytest.mark.parametrize(
        ("setting", "said"), [("off", "no browser is set up"), ("/no/such", "browser failed")]
    )
    def test_without_one_the_page_is_a_gap(self, market, shop, setting, said):
        market.settings.append(f'browser = "{setting}"')
        assert said in market.offers(f"{shop.url}/item")["coverage_gaps"][0]["message"]

    def test_a_refusal_is_not_tried_again_in_one(self, market, shop):
        shop.files["/item"] = (WALL[0], WALL[1] + '<script src="/app.js"></script>')
        assert market.offers(f"{shop.url}/item")["ranking"] == [] == shop.asked("app.js")
