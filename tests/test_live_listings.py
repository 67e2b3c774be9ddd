"""Which of the listings that shops give are of the thing that was asked for."""

import json
import time
from pathlib import Path

import pytest
from stand_ins.server import HUSH, StandIn, Ware
from stand_ins.services import Ebay, Keepa, Ucp
from stand_ins.storefronts import Pages, Shopify, Woo, product_page

from weighup.formats.offer_cells import listed_condition


def stickers(reply):
    return [one["sticker"] for one in reply["ranking"]]


class TestPrices:
    @pytest.mark.parametrize("others", [("450.00",), ("230.00",), ("105.00", "450.00", "460.00")])
    def test_a_reseller_s_price_casts_no_doubt_on_the_usual_one(self, market, others):
        for at, price in enumerate(("100.00", *others)):
            market.open(Pages, f"shop{at}", Ware(prices=price))
        assert market.search()["winner"]["sticker"] == "100.00"

    def test_nor_does_the_figure_on_what_is_sold_out(self, market):
        shop = market.open(Pages, "one", Ware(f"{HUSH} Noise Cancelling"))
        market.open(Pages, "other", Ware(prices="9999.00", is_in_stock=False))
        assert market.search().winner == shop.site

    def test_nor_does_a_larger_size(self, market):
        sizes = (Ware(f"Aster Serum {size} ml", price) for size, price in ((15, "20.00"), (100, "95.00")))
        market.open(Pages, "one", *sizes)
        assert market.search(words="Aster Serum")["winner"]["sticker"] == "20.00"

    def test_one_far_under_most_shops_is_shown_but_cannot_win(self, market):
        for at, price in enumerate(("11.00", "100.00", "105.00")):
            market.open(Pages, f"shop{at}", Ware(prices=price))
        reply = market.search()
        assert (reply.winner, stickers(reply)[0]) == (None, "11.00")
        assert [one["code"] for one in reply["next_steps"]] == ["give_detail"]


class TestKinds:
    @pytest.mark.parametrize("more", ["B-Stock", "Pre-Order Deposit", "Bundle with Stand", "Kids"])
    def test_a_worn_or_special_one_gives_way_to_the_plain(self, market, more):
        market.open(Woo, "one", Ware(f"{HUSH} {more}", "70.00"), Ware())
        assert stickers(market.search()) == ["100.00"]

    @pytest.mark.parametrize(
        ("listing", "condition"),
        [
            (("Phone", [("Condition", "Excellent")]), "used"),
            (("Phone", [("Grade", "Brand New")], ["open-box"]), "new"),
            (("Phone", [], ["Used Phones"]), "used"),
            (("Phone", [], [], "<p><b>Condition</b>: Like new.</p>"), "used"),
            (("Balm", [("Shade", "Fair")], [], "For any skin condition: good for all. Used daily."), None),
        ],
    )
    def test_a_shop_states_the_condition_in_many_places(self, listing, condition):
        assert listed_condition(*listing) == condition

    def test_a_catalog_may_state_it_only_in_the_variant_s_title(self, market):
        class Titled(Ucp):
            def _product(self, *given, **named):
                product = super()._product(*given, **named)
                product["variants"][0]["title"] = "Refurbished - Grade B"
                return product

        market.open(Titled, "catalog", Ware())
        assert [*market.search().reasons.values()] == ["condition"]

    def test_a_book_s_binding_may_be_a_variant_or_in_the_title(self, market):
        bindings = (Ware("The Long Quiet", *one) for one in (("24.00", "Hardcover"), ("17.00", "Paperback")))
        market.open(Shopify, "one", *bindings, robots=Shopify.USUAL_ROBOTS)
        market.open(Woo, "other", Ware("The Long Quiet (Hardcover)", "21.00"))
        reply = market.search(words="The Long Quiet hardcover")
        assert stickers(reply) == ["21.00", "24.00"]
        assert reply["ranking"][1]["options"] == {"Color": "Hardcover"}

    @pytest.mark.parametrize("black", [{"is_in_stock": False}, {"title": f"{HUSH} Refurbished"}])
    def test_the_variant_taken_is_one_that_can_be_bought(self, market, black):
        market.open(Shopify, "one", Ware(color="Black", **black), Ware(prices="110.00", color="Silver"))
        market.open(Shopify, "other", Ware(color="Black", **black))
        assert stickers(market.search()) == ["110.00"]

    def test_a_bid_that_takes_offers_is_still_a_bid(self, market):
        market.open(
            Ebay, "ebay", Ware(prices="60.00", extra={"buyingOptions": ["AUCTION", "BEST_OFFER"]}), Ware()
        )
        assert stickers(market.search()) == ["100.00"]

    @pytest.mark.parametrize("other", ["512GB (Renewed)", "128GB"])
    def test_the_history_is_of_the_leader_s_variant(self, market, other):
        since = int(time.time() / 60) - 21564000 - 300 * 1440
        products = [
            {"asin": "B0", "title": f"{HUSH} {more}", "productType": 0, "csv": [[since, cents]]}
            for more, cents in ((other, 6000), ("512GB", 10000))
        ]
        market.open(Pages, "one", Ware(f"{HUSH} 512GB"))
        market.open(Keepa, "keepa", products=products)
        assert market.search()["history"]["90d_low"] == "100.00"


class TestPartialReads:
    def test_a_list_that_was_cut_short_says_so(self, market):
        lamps = (Ware(f"Lamp {number}") for number in range(250))
        market.open(Shopify, "one", *lamps, Ware(), robots=Shopify.USUAL_ROBOTS)
        assert "first 250" in market.search()["coverage_gaps"][0]["message"]
        assert stickers(market.search("--depth", "standard")) == ["100.00"]

    def test_the_cheapest_results_are_the_ones_read(self, market):
        wares = (Ware(f"{HUSH} {'!' * at}", "80.00" if at == 6 else "100.00") for at in range(7))
        market.open(Woo, "one", *wares)
        reply = market.search()
        assert stickers(reply)[0] == "80.00" and "1 more result" in reply["header"]["fallbacks"][0]["message"]

    def test_unpriced_and_sold_out_variations_hide_no_other(self, market):
        colors = ("Red", "Blue", "Green", "Pink", "White", "Grey", "Brown", "Purple")
        gone = (Ware(color=one, is_in_stock=False) for one in colors)
        market.open(Woo, "one", *gone, Ware(prices="0", color="Silver"), Ware(color="Black"))
        assert market.search()["leader"]["options"] == {"Color": "Black"}

    def test_a_reader_that_trips_costs_only_its_shop(self, market, monkeypatch):
        monkeypatch.setattr("weighup.sources.shops.woocommerce.items_of", lambda *given: int("x"))
        market.open(Woo, "one", Ware())
        other = market.open(Pages, "other", Ware())
        done = market.run("offers", HUSH, "--ship-to", "US-OR", "--source", "own", "--format", "json")
        reply = json.loads(done.stdout)
        assert (
            reply["winner"]["retailer"] == other.site and "ValueError" in reply["coverage_gaps"][0]["message"]
        )


class TestAddresses:
    @pytest.mark.parametrize(("kind", "query"), [(Shopify, "variant="), (Woo, "attribute_pa_color=c")])
    def test_the_variant_in_it_is_the_one_priced(self, market, kind, query):
        silver = Ware(prices="120.00", color="Silver")
        shop = market.open(kind, "one", Ware(prices="80.00", color="Black"), silver, is_added=False)
        assert stickers(market.offers(f"{shop.link()}?{query}{silver.id}")) == ["120.00"]

    def test_a_page_that_turns_into_another_product_s_gives_no_price(self, market):
        shop = market.open(Pages, "one", Ware(), is_added=False)
        shop.fail(product_page(Ware("Boreal B2 Kettle", "30.00")), "/item/", after=1)
        reply = market.offers(shop.link())
        assert (reply.winner, stickers(reply)) == (None, ["100.00"])

    def test_a_row_falls_with_its_address(self, market):
        shop = market.open(Pages, "one", Ware(), Ware("Boreal B2 Kettle", "30.00"), is_added=False)
        rows = zip(("Good", "Wrong", "Dead"), (shop.link(), shop.link(1), f"{shop.url}/item/0"), strict=True)
        Path("rows.csv").write_text(
            "shop,title,price,url\n" + "".join(f"{name},{HUSH},$99,{url}\n" for name, url in rows)
        )
        reply = market.offers("rows.csv", "--verify")
        assert (reply.winner, reply.reasons) == ("Good", {"Wrong": "other_variant", "Dead": "out_of_stock"})

    def test_a_reference_that_names_the_product_is_kept(self, market):
        page = product_page(Ware())
        shop = market.open(StandIn, "one", is_added=False, answer=lambda one: page if one.query else 404)
        assert stickers(market.offers(f"{shop.url}/product.php?ref=H5")) == ["100.00"]

    def test_a_wrong_one_says_nothing_against_its_shop(self, market):
        shop = market.open(Pages, "one", Ware())
        market.offers(f"{shop.url}/item/0")
        assert market.outcomes[shop.site] == "unverifiable"

    def test_one_shop_s_catalog_does_not_speak_for_another(self, market):
        market.open(Ucp, "one", Ware(extra={"shop": "https://other.invalid"}), transport="mcp")
        assert market.search().reasons == {"other.invalid": "lead_only"}


def test_a_shop_goes_by_the_name_that_it_was_given(market):
    market.settings.append(market.open(Woo, "one", Ware(), is_added=False).setting + 'name = "Barn"')
    reply = market.offers(HUSH, "--source", "own", "--shipping", "Barn=4", "--shipping", "Bran=1")
    assert reply.of("landed_cost") == {"Barn": "104.00"} and "unknown_shop" in reply.codes("warnings")
