"""The clients against the services' own recordings, examples and schemas."""

import json
import re
from datetime import UTC, datetime

import pytest
from jsonschema import Draft202012Validator
from referencing import Registry, Resource
from stand_ins.server import Ware
from stand_ins.services import Ebay, Keepa, SerpApi, Ucp
from stand_ins.storefronts import Pages, Shopify, Woo


@pytest.fixture
def load(recorded):
    return lambda name: json.loads((recorded / name).read_text(encoding="utf-8"))


def test_ebay_s_search_and_item(market, load):
    item, found = load("ebay/recorded-get-item.json"), load("ebay/recorded-search.json")
    found["itemSummaries"].append({key: item[key] for key in ("itemId", "title", "price")})
    ebay = market.open(Ebay, "ebay")
    ebay.fault = lambda request: (
        found if "search" in request.path else item if "/item/" in request.path else None
    )
    reply = market.search("--min-ratings-count", "100", words="Apple TV 4th Generation 32GB")
    fields = ("sticker", "shipping", "condition", "stock_state", "seller_name", "source_url")
    assert [reply["winner"][one] for one in fields] == [
        "173.52",
        "0.00",
        "new",
        "in_stock",
        "seller_24",
        "https://www.ebay.com/itm/312593647853",
    ]
    assert reply["searches"][0]["items"] == len(found["itemSummaries"]) and len(ebay.asked("/item/")) == 2


@pytest.mark.parametrize(("name", "low"), [("buybox", "14.99"), ("basic", "25.99")])
def test_keepa_s_history(market, load, name, low):
    reply = load(f"keepa/recorded-product-{name}.json")
    title, then = reply["products"][0]["title"], datetime.fromtimestamp(reply["timestamp"] / 1000, UTC)
    shop = market.open(Pages, "one", Ware(title, "20.00"), is_added=False)
    market.open(Keepa, "keepa").fail(reply)
    history = market.offers(shop.link(), "--as-of", then.isoformat())["history"]
    assert (history["90d_low"], history["365d_low"]) == (low, low)


def test_shopify_s_list(market, load):
    shop = market.open(Shopify, "one", is_added=False, currency="EGP")
    shop.fail(load("shopify/recorded-products.json"), "products.json")
    market.json("import", shop.by_number)
    [hit] = market.json("search", "واجهات400وات")["results"]
    assert (hit["price"], hit["currency"], market.json("search", "")["total"]) == ("7136.40", "EGP", 4)


def test_woocommerce_s_list(market, load):
    products = load("woocommerce/recorded-products.json")
    variation = products[0] | {"type": "variation", "variations": [], "permalink": None}
    variation["prices"] = variation["prices"] | {"price_range": None}
    shop = market.open(Woo, "one")
    shop.fault = lambda request: (
        products if request.path.endswith("v1/products") else variation if "v1/" in request.path else None
    )
    reply = market.search("--rate", "EGP=0.02", "--tax-rate", "0", words=products[0]["name"])
    assert (reply["leader"]["title"], reply["leader"]["sticker"]) == (products[0]["name"], "2776.66")
    assert reply["searches"][0]["items"] == 18


def test_ucp_s_examples(market, load):
    blocks = load("ucp/example-catalog-mcp.json")
    shop = market.open(Ucp, "one", transport="mcp")
    replies = {"search_catalog": blocks[3], "lookup_catalog": blocks[5]}
    shop.fault = lambda request: replies[request.json["params"]["name"]] if request.body else None
    leader = market.search(words="Blue Runner Pro")["leader"]
    assert (leader["sticker"], leader["stock_state"], leader["reads"]) == ("120.00", "in_stock", 2)


@pytest.fixture
def faults(recorded):
    """Of a value, by one of UCP's schemas. Their references are by path, and not by their ids."""
    folder = recorded / "ucp/2026-04-08"

    def retrieve(uri):
        schema = json.loads((folder / uri.removeprefix("https://ucp.test/")).read_text(encoding="utf-8"))
        return Resource.from_contents(schema | {"$id": uri})

    def faults(value, schema):
        validator = Draft202012Validator(
            {"$ref": f"https://ucp.test/{schema}"}, registry=Registry(retrieve=retrieve)
        )
        return [one.message for one in validator.iter_errors(value)]

    return faults


def test_ucp_requests_and_the_stand_in_s_replies_fit_the_schemas(market, faults):
    shop = market.open(Ucp, "one", Ware(color="Black"), Ware(color="Silver"), transport="rest")
    market.search(words="Aster Hush H5 silver", to="07102")
    names = {"search": "search", "lookup": "lookup", "product": "get_product"}
    for request in (asked := shop.asked("/catalog/")):
        action = request.path.rpartition("/")[2]
        file = "search" if action == "search" else "lookup"
        schema = f"schemas/shopping/catalog_{file}.json#/$defs/{names[action]}"
        assert faults(request.json, f"{schema}_request") == []
        assert [one for one in faults(shop.answer(request), f"{schema}_response") if "None" not in one] == []
    assert len({one.path for one in asked}) == 3


def test_the_shipped_profile_fits_the_schema(market, faults):
    schema = "discovery/profile_schema.json#/$defs/platform_profile"
    assert (
        faults(json.loads(market.run("sources", "profile").stdout), schema)
        == []
        != faults({"ucp": {}}, schema)
    )


def test_serpapi_and_ebay_are_sent_only_parameters_that_they_document(market, load, recorded):
    serp, ebay = market.open(SerpApi, "serp", Ware()), market.open(Ebay, "ebay", Ware(color="Black"))
    market.search(to="07102")
    for request in (one for one in serp.requests if one.query["engine"] != "google"):
        known = load(f"serpapi/params-{request.query['engine']}.json")
        assert request.query.keys() <= {*known["params"], *known["common_params"]}
    spec = (recorded / "ebay/openapi-browse-1.19.7.yml").read_text(encoding="utf-8")
    sent = {
        name
        for one in ebay.asked("/buy/")
        for name in (*one.query, *one.headers)
        if name[0].islower() or "EBAY" in name
    }
    assert len(sent) > 5 and sent <= {*re.findall(r"name: ['\"]?([\w-]+)", spec)}
