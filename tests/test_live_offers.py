"""`offers` over shops on loopback: the whole workflow, the verifier, the carts, and the log."""

import json
import shlex
from decimal import Decimal
from pathlib import Path

import pytest
from stand_ins.server import HUSH, Ware
from stand_ins.services import SerpApi, Ucp
from stand_ins.storefronts import WALL, Pages, Shopify, Woo, product_page


def test_several_shops_give_the_right_winner_disagreement_and_gaps(market):
    changing = market.open(Pages, "changing", Ware(prices="85.00 104.00"))
    blocking = market.open(Pages, "blocking", Ware(prices="50.00"))
    blocking.fail(WALL)
    false = market.open(Woo, "false", Ware(prices="97.00"))
    true = market.open(Shopify, "true", Ware(prices="99.00"), coupons=[("TEN", 1000)])
    reply = market.search("--cart-test", "--coupon", f"{false.site}=HALF,{true.site}=TEN", to="97201")

    assert reply.winner == true.site
    assert reply.of("landed_cost") == {true.site: "94.00", false.site: "102.00", changing.site: "104.00"}
    [row] = reply["disagreements"]
    assert row["retailer"] == changing.site and row["source_b"].startswith("$85 ")
    assert changing.wares[0].reads == 3
    assert {one["code"]: one["applied"] for one in reply["coupons"]} == {"TEN": True, "HALF": False}
    wall, *classes = reply["coverage_gaps"]
    assert (wall["retailer"], wall["reason"]) == (blocking.site, "structurally-unreachable")
    assert wall["search_url"] == f"{blocking.url}/search?q=Aster%20Hush%20H5"
    assert len(blocking.asked()) == 1
    assert [one["channel"] for one in classes] == reply["plan"]["channel_classes"]
    assert market.outcomes == {
        changing.site: "price_mismatch",
        blocking.site: "dead",
        false.site: "coupon_fake",
        true.site: "verified",
    } | dict.fromkeys(reply["plan"]["channel_classes"], "coverage_gap")


def test_an_empty_data_folder_tries_the_catalog_and_the_region_s_shops(market):
    """No name resolves here, so each is a gap with its link."""
    reply = market.offers("Sony WH-1000XM5", to="US-NJ")
    assert [one["source"] for one in reply["searches"]] == ["shopify-catalog", "amazon-com", "bestbuy-com"]
    links = {one["retailer"]: one["search_url"] for one in reply["coverage_gaps"]}
    assert links["amazon.com"] == "https://www.amazon.com/s?k=Sony%20WH-1000XM5"
    assert links["microcenter.com"] and links["electronics.sony.com"]


def test_the_command_for_a_saved_page_works(market):
    market.open(Pages, "blocking").fail(WALL)
    market.settings.append('skip = ["service", "shipped"]')
    command = market.offers("Aster Hush H5")["coverage_gaps"][0]["command"]
    Path("PAGE.html").write_text(product_page(Ware(prices="77.00")))
    assert market.json(*shlex.split(command)[1:])["leader"]["sticker"] == "77.00"


@pytest.mark.parametrize("options", [(), ("--explain",), ("--lang", "zh", "--explain"), ("--format", "html")])
def test_the_report_shows_the_links_and_the_fallbacks(market, options):
    market.open(Ucp, "catalog", Ware())
    (blocking := market.open(Pages, "blocking")).fail(WALL)
    market.settings.append('skip = ["shipped"]')
    text = market.run("offers", "Aster Hush H5", "--ship-to", "US-NJ", *options).stdout
    assert f"{blocking.url}/search?q=Aster%20Hush%20H5" in text and "PAGE.html" in text
    assert "weighup sources profile" in " ".join(text.split()) and "utm_source" not in text


def test_the_report_names_what_was_found_and_links_to_it(market):
    shop = market.open(Pages, "one", Ware(f"{HUSH} <b>"))
    page = market.run("offers", "Aster Hush H5", "--ship-to", "US-OR", "--source", "own", "--format", "html")
    answer = page.stdout.partition("</section>")[0]
    assert HUSH in answer and f'<a href="{shop.link()}"' in answer and "<b>" not in page.stdout


def test_a_shop_given_for_one_search_may_be_its_only_source(market):
    shop = market.open(Woo, "one", Ware(), is_added=False)
    for name in ("given", shop.site):
        assert market.offers(HUSH, "--shop", shop.url, "--source", name)["leader"]["retailer"] == shop.site


def test_addresses_are_read_and_nothing_is_searched(market):
    one, other = (market.open(kind, kind.__name__.lower(), Ware(), is_added=False) for kind in (Pages, Woo))
    reply = market.offers(one.link() + "?tag=me-20&utm_medium=x", other.link(), f"{one.url}/item/0")
    assert (reply.winner, reply["winner"]["source_url"]) == (one.site, one.link())
    assert len(reply["ranking"]) == 2 and "404" in reply["coverage_gaps"][0]["message"]
    assert not one.asked("search") and not any(request.query for request in one.requests)


def test_the_verifier_has_no_cookie_and_asks_for_no_cache(market):
    shop = market.open(Pages, "one", Ware())
    market.search()
    first, second = (one.headers for one in shop.asked("/item/"))
    assert (first["Cache-Control"], second["Cache-Control"], second["Cookie"]) == (None, "no-cache", None)


def test_a_price_that_never_settles_cannot_win(market):
    market.open(Pages, "one", Ware(prices="80.00 90.00 100.00 110.00"))
    reply = market.search("--depth", "quick")
    assert (reply.winner, reply["leader"]["sticker"], reply["leader"]["reads"]) == (None, "100.00", 3)


def test_a_price_that_cannot_be_read_again_cannot_win(market):
    market.open(Pages, "one", Ware()).fail(WALL, "/item/", after=1)
    reply = market.search()
    assert reply.winner is None and "not_reread" in reply.codes("warnings")
    assert market.log[0]["outcome"] == "unverifiable"


def test_an_offer_that_has_gone_gives_way_to_the_next(market):
    (gone := market.open(Pages, "gone", Ware(prices="90.00"))).fail(404, "/item/", after=1)
    stays = market.open(Pages, "stays", Ware())
    reply = market.search()
    assert (reply.winner, reply.reasons) == (stays.site, {gone.site: "out_of_stock"})


def test_a_page_that_now_shows_another_product_confirms_nothing(market):
    market.open(Pages, "one", Ware()).fail(product_page(Ware("Boreal B2 Kettle")), "/item/", after=1)
    assert market.search().winner is None


def test_another_model_s_lead_enters_only_by_being_read(market):
    shop = market.open(Pages, "one", Ware(), is_added=False)
    Path("leads.csv").write_text(f"shop,price,grade,url\nOne,$60,E3,{shop.link()}\nNowhere,$50,E3,\n")
    assert market.offers("leads.csv")["ranking"] == [] == shop.requests
    reply = market.offers("leads.csv", "--verify")
    assert (reply["winner"]["sticker"], reply.reasons["Nowhere"]) == ("100.00", "lead_only")


def test_parts_and_other_models_that_a_search_finds_do_not_lead(market):
    names = (
        "Ear pads for Aster Hush H5",
        "Aster Hush H5 Pro Wireless Headphones",
        "Aster Hush H5 carrying case",
    )
    market.open(Woo, "one", *(Ware(name, "15.00") for name in names), Ware())
    market.open(Pages, "other", Ware("Aster Hush H5 Dock Set", "11.00"))
    market.open(Pages, "third", Ware(prices="105.00"))
    assert sorted(one["sticker"] for one in market.search()["ranking"]) == ["100.00", "105.00"]


def test_the_depth_caps_the_sources_and_robots_cost_no_place(market):
    shops = [market.open(Pages, f"shop{n}", Ware()) for n in range(6)]
    shops[0].robots = "User-agent: *\nDisallow: /search"
    reply = market.search("--depth", "quick")
    assert [bool(one.asked()) for one in shops] == [False, True, True, True, False, False]
    assert [one["reason"] for one in reply["coverage_gaps"][:3]] == [
        "structurally-unreachable",
        *["not-attempted"] * 2,
    ]


def test_a_class_that_was_read_is_no_gap(market):
    shop = market.open(Pages, "one", Ware(), is_added=False, is_allowed=False)
    market.json(
        "sources", "add", shop.url, "--search", shop.url + "/search?q={query}", "--channel", "brand-direct"
    )
    gaps = [one["channel"] for one in market.offers("Aster Hush H5", "--source", "own")["coverage_gaps"]]
    assert "brand-direct" not in gaps and "mass-market" in gaps


class TestCarts:
    def test_woocommerce_gives_shipping_and_tax_and_is_told_only_the_place(self, market):
        shop = market.open(Woo, "one", Ware(), tax=Decimal("0.06625"), coupons=[("FIVE", 500), ("TEN", 1000)])
        winner = market.search("--cart-test", "--coupon", "FIVE,TEN", to="07102")["winner"]
        assert [winner[one] for one in ("coupon", "shipping", "tax", "landed_cost")] == [
            "10.00",
            "5.00",
            "6.30",
            "101.30",
        ]
        [told] = shop.asked("update-customer")
        assert told.json == {"shipping_address": {"country": "US", "state": "NJ", "postcode": "07102"}}
        assert not shop.asked("checkout")

    def test_vat_in_a_gross_price_is_not_added_again(self, market):
        market.open(Woo, "one", Ware(prices="119.00"), tax=Decimal("0.19"), is_gross=True, currency="EUR")
        assert market.search("--cart-test", to="DE 10115")["winner"]["landed_cost"] == "124.00"

    def test_shopify_gives_the_cheapest_delivery_and_no_pickup(self, market):
        shop = market.open(Shopify, "one", Ware(), robots=Shopify.USUAL_ROBOTS)
        assert market.search(to="97201")["next_steps"][0]["message"].startswith("Add --cart-test")
        assert not shop.asked("/cart")
        assert market.search("--cart-test", to="97201")["winner"]["shipping"] == "5.00"
        assert [*shop.asked("prepare")[0].query.values()] == ["97201", "US", "OR"]
        assert not shop.asked("checkout")

    def test_without_a_postcode_shipping_stays_unknown(self, market):
        market.open(Shopify, "one", Ware())
        reply = market.search("--cart-test")
        assert reply["leader"]["shipping"] is None
        assert any("postcode" in one["message"] for one in reply["warnings"])

    @pytest.mark.parametrize("kind", [Shopify, Woo])
    def test_the_cart_of_a_page_at_an_address_is_tested_for_the_quantity(self, market, kind):
        shop = market.open(kind, "one", Ware(), is_added=False, coupons=[("TEN", 1000)])
        reply = market.offers(shop.link(), "--cart-test", "--coupon", "TEN", "--quantity", "2", to="97201")
        assert reply["winner"]["landed_cost"] == "195.00"

    def test_what_the_cart_charges_outranks_the_page(self, market):
        market.open(Shopify, "one", Ware(extra={"in_cart": 12000}))
        reply = market.search("--cart-test", to="97201")
        assert (reply.winner, reply["leader"]["sticker"], len(reply["disagreements"])) == (None, "120.00", 1)

    def test_what_the_cart_refuses_is_sold_out(self, market):
        shop = market.open(Shopify, "one", Ware(extra={"is_last_one_gone": True}))
        assert market.search("--cart-test", to="97201").reasons == {shop.site: "out_of_stock"}

    @pytest.mark.parametrize("kind", [Shopify, Woo])
    @pytest.mark.parametrize("answer", [401, 429, 500, b"{", b"[]"])
    def test_a_cart_that_fails_leaves_the_price(self, market, kind, answer):
        market.open(kind, "one", Ware()).fail(answer, "/cart/")
        reply = market.search("--cart-test", "--coupon", "TEN", to="97201")
        assert (reply["leader"]["sticker"], reply["leader"]["shipping"]) == ("100.00", None)
        assert "cart_failed" in reply.codes("warnings")

    def test_a_code_that_works_at_one_shop_is_not_logged_as_false_at_another(self, market):
        market.open(Woo, "one", Ware(), coupons=[("TEN", 1000)])
        market.open(Woo, "other", Ware())
        market.search("--cart-test", "--coupon", "TEN")
        assert "coupon_fake" not in market.outcomes.values()

    def test_a_coupon_needs_the_cart_test(self, market):
        assert "--cart-test" in market.run("offers", "Hush", "--ship-to", "DE", "--coupon", "A").stderr


class TestComplaints:
    def risks(self, market, *organic):
        market.open(Pages, "bargainhut", Ware())
        self.service = market.open(SerpApi, "serp", organic=organic)
        return " ".join(one["message"] for one in market.search()["risks"])

    def test_none_found_is_not_called_safe(self, market):
        other = {"title": "Otherstore is a scam", "link": "https://forum.example/2"}
        assert "none found, not proof of safety" in self.risks(market, other)
        assert "counterfeit" in self.service.requests[-1].query["q"]

    def test_a_complaint_is_quoted_with_its_link(self, market):
        found = {"title": "Bargainhut sent a fake", "link": "https://forum.example/1?utm_source=g"}
        assert "Bargainhut sent a fake (https://forum.example/1)" in self.risks(market, found)

    def test_a_search_that_failed_is_not_reported_as_done(self, market):
        market.open(Pages, "one", Ware())
        market.open(SerpApi, "serp").fail(500)
        reply = market.search()
        assert "none found" not in json.dumps(reply["risks"])
        assert any(
            one["message"].startswith("No search for complaints") for one in reply["header"]["fallbacks"]
        )


class TestLog:
    def test_it_is_private_and_holds_no_product_or_price(self, market):
        market.open(Pages, "one", Ware(prices="85.00 104.00"))
        market.search()
        file = market.home / "metrics/live-runs.jsonl"
        assert file.stat().st_mode & 0o077 == 0
        assert not any(one in file.read_text() for one in ("Hush", "85.00", "104.00"))
        assert {"ts", "domain", "source", "outcome", "detail", "user_correction"} <= market.log[0].keys()

    def test_it_goes_where_the_environment_says(self, market, monkeypatch):
        monkeypatch.setenv("SHOPPING_AGGREGATOR_DATA_DIR", "private")
        market.open(Pages, "one", Ware())
        market.search()
        assert "verified" in Path("private/metrics/live-runs.jsonl").read_text()
        assert not (market.home / "metrics").exists()

    def test_what_cannot_be_written_is_in_the_reply(self, market):
        (market.home / "metrics").write_text("in the way")
        shop = market.open(Pages, "one", Ware())
        reply = market.search()
        assert reply.winner == shop.site and "not_logged" in reply.codes("warnings")
        assert (reply["unlogged"][0]["source"], reply["unlogged"][0]["outcome"]) == (shop.site, "verified")


class TestOtherCommands:
    def test_compare_and_read_take_addresses(self, market):
        wares = (
            Ware(title, price, extra={"specs": {"Weight": weight, "Battery life": "30 h"}})
            for title, price, weight in (
                (HUSH, "100.00", "250 g"),
                ("Boreal B2 Headphones", "150.00", "300 g"),
            )
        )
        shop = market.open(Pages, "one", *wares, is_added=False)
        assert market.json("compare", shop.link(0), shop.link(1))["winner"]["name"] == HUSH
        assert market.json("read", shop.link(1))["offer"]["sticker"] == "150.00"

    def test_a_page_that_blocks_is_named_with_the_way_round(self, market):
        (shop := market.open(Pages, "one", Ware(), is_added=False)).fail(WALL)
        done = market.run("read", shop.link())
        assert done.exit_code == 1 and "check for robots" in done.stderr and "Ctrl+S" in done.stderr

    @pytest.mark.parametrize("kind", [Shopify, Woo])
    def test_import_takes_a_whole_shop(self, market, kind):
        plain = [Ware(f"Lamp {n}", "10.00") for n in range(260)]
        colors = Ware(prices="80.00", color="Black"), Ware(prices="120.00", color="Silver")
        shop = market.open(kind, "one", *plain, *colors, is_added=False, currency="CAD")
        market.json("import", shop.by_number)
        assert market.json("search", "lamp")["total"] == 260
        [hit] = market.json("search", "hush")["results"]
        variants = market.json("show", hit["id"])["variants"]
        assert sorted((one["price"], one["currency"]) for one in variants) == [
            ("120.00", "CAD"),
            ("80.00", "CAD"),
        ]

    @pytest.mark.parametrize("kind", [Shopify, Woo])
    def test_half_a_shop_is_not_imported(self, market, kind):
        shop = market.open(kind, "one", *(Ware(f"Lamp {n}") for n in range(260)), is_added=False)
        market.json("import", shop.by_number)
        shop.fault = lambda request: 500 if request.query.get("page") == "2" else None
        assert market.run("import", shop.by_number).exit_code == 1
        assert market.json("search", "lamp")["total"] == 260

    def test_offline_fetches_nothing(self, market):
        shop = market.open(Pages, "one", Ware())
        for words in (("offers", "Hush", "--ship-to", "DE"), ("read", shop.link()), ("sources", "check")):
            assert market.run(*words, "--offline").exit_code == 2
        assert shop.requests == []
