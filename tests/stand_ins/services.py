"""The catalogs and APIs. Each refuses what its contract says that it refuses."""

import gzip
import json
import re
from base64 import b64encode

from stand_ins.server import StandIn, matching

KEYS = {
    "ebay_id": "ebay-id-7f3a",
    "ebay_secret": "ebay-secret-91c2",
    "bestbuy": "bestbuy-key-55d0",
    "keepa": "keepa-key-0be4",
    "serpapi": "serp-key-c81f",
}


class _Service(StandIn):
    key = ""
    per_page = 50

    @property
    def setting(self):
        return f'addresses.{self.key} = "{self.url}"\n' + "".join(
            f'keys.{name} = "{key}"\n' for name, key in KEYS.items() if name.startswith(self.key)
        )

    def page(self, words, start):
        found = matching(self.wares, words)
        return found[start : start + self.per_page], len(found)


class Ucp(_Service):
    """Shopify's catalog of all its merchants; or with a `transport`, one shop's own."""

    key = "shopify-catalog"
    transport = None

    @property
    def setting(self):
        return f'[[shops]]\nurl = "{self.url}"\n' if self.transport else super().setting

    def answer(self, request):
        if request.path == "/.well-known/ucp":
            service = {"version": "2026-04-08", "transport": self.transport, "endpoint": f"{self.url}/ucp"}
            return {"ucp": {"version": "2026-04-08", "services": {"dev.ucp.shopping": [service]}}}
        if request.method != "POST":
            return 404
        if self.transport == "rest":
            tools = {"search": "search_catalog", "lookup": "lookup_catalog", "product": "get_product"}
            return self._catalog(tools[request.path.removeprefix("/ucp/catalog/")], request.json)
        name, arguments = request.json["params"]["name"], request.json["params"]["arguments"]
        if not arguments["meta"]["ucp-agent"]["profile"].startswith("https://"):
            return {"jsonrpc": "2.0", "id": 1, "error": {"code": -32001, "message": "UCP discovery failed"}}
        return {
            "jsonrpc": "2.0",
            "id": 1,
            "result": {"structuredContent": self._catalog(name, arguments["catalog"])},
        }

    def _catalog(self, tool, asked):
        ucp = {"ucp": {"version": "2026-04-08"}}
        if tool == "lookup_catalog":
            wares = [one.read() for one in self.wares if self._id(one) in asked["ids"]]
            return ucp | {"products": [self._product(one, is_lookup=True) for one in wares]}
        if tool == "get_product":
            chosen = next(one for one in self.wares if one.color == asked["selected"][0]["label"])
            return ucp | {"product": self._product(chosen.read())}
        start = int(asked["pagination"].get("cursor", 0))
        wares, total = self.page(asked["query"], start)
        # A search shows only the featured variant of each product.
        featured = [
            next(one for one in self.wares if one.title == ware.title) if ware.color else ware
            for ware in wares
        ]
        paging = (
            {"has_next_page": True, "cursor": str(start + len(wares))} if start + len(wares) < total else None
        )
        return ucp | {"products": [*map(self._product, featured)], "pagination": paging}

    def _id(self, ware):
        return f"gid://shopify/ProductVariant/{ware.id}?shop=7"

    def _product(self, ware, is_lookup=False):
        price = {
            "amount": ware.extra.get("amount", ware.cents),
            "currency": ware.extra.get("currency", "USD"),
        }
        shop, names = (
            ware.extra.get("shop", self.url),
            {"title": ware.title, "description": {"plain": "Good."}},
        )
        variant = names | {
            "id": self._id(ware),
            "price": price,
            "availability": {"available": ware.is_in_stock},
            "url": f"{shop}/products/{ware.handle}?variant={ware.id}&_gsid=abc&utm_source=shopify",
            "seller": {"name": "A merchant"},
            "options": [{"name": "Color", "label": ware.color}] * bool(ware.color),
        }
        variant |= {"inputs": [{"id": self._id(ware), "match": "exact"}]} if is_lookup else {}
        colors = [{"label": one.color} for one in self.wares if one.title == ware.title and one.color]
        options = [{"name": "Color", "values": colors}] * bool(colors)
        return names | {
            "id": f"p{ware.id}",
            "price_range": {"min": price, "max": price},
            "options": options,
            "variants": [variant],
        }


class Ebay(_Service):
    key = "ebay"
    issued = 0

    def answer(self, request):
        if request.path == "/identity/v1/oauth2/token":
            pair = b64encode(f"{KEYS['ebay_id']}:{KEYS['ebay_secret']}".encode()).decode()
            if (
                request.headers["Authorization"] != f"Basic {pair}"
                or b"client_credentials" not in request.body
            ):
                return 401, {"error": "invalid_client"}
            self.issued += 1
            return {
                "access_token": f"t{self.issued}",
                "expires_in": 7200,
                "token_type": "Application Access Token",
            }
        if request.headers["Authorization"] != f"Bearer t{self.issued}":
            return 401, {"errors": [{"errorId": 1001, "message": "Invalid access token"}]}
        path, is_placed = (
            request.path.removeprefix("/buy/browse/v1/"),
            "country" in request.headers["X-EBAY-C-ENDUSERCTX"],
        )
        if path == "item_summary/search":
            size, offset = int(request.query["limit"]), int(request.query["offset"])
            wares, total = self.page(request.query["q"], start := offset // size * self.per_page)
            more = {"next": "https://elsewhere.example/next"} if start + len(wares) < total else {}
            return (
                {"total": total}
                | more
                | ({"itemSummaries": [self._item(one, is_placed) for one in wares]} if wares else {})
            )
        if path == "item/get_items_by_item_group":
            return {"items": [self._item(one.read(), is_placed) for one in self.wares if one.color]}
        ware = self.ware(path.split("|")[-1 if not path.endswith("|0") else 1])
        return self._item(ware.read(), is_placed) if ware else (404, {"errors": [{"errorId": 11001}]})

    def _item(self, ware, is_placed):
        shipping = {"shippingCostType": "CALCULATED", "shippingCost": {"value": "4.00", "currency": "USD"}}
        number = 77 if ware.color else ware.id
        return {
            "itemId": f"v1|{number}|{ware.id if ware.color else 0}",
            "title": ware.title,
            "price": {"value": str(ware.price), "currency": "USD"},
            "conditionId": "1000",
            "buyingOptions": ["FIXED_PRICE"],
            "seller": {"username": f"seller_{ware.id}", "feedbackPercentage": "99.1", "feedbackScore": 1640},
            "shippingOptions": [shipping] * is_placed,
            "itemLocation": {"country": "US"},
            "itemWebUrl": f"https://www.ebay.com/itm/{ware.handle}/{number}?hash=item1&campid=5",
            "estimatedAvailabilities": [{"estimatedAvailabilityStatus": "IN_STOCK"}],
            "itemGroupType": ware.color and "SELLER_DEFINED_VARIATIONS",
            "localizedAspects": [{"name": "Color", "value": ware.color}] * bool(ware.color),
        } | ware.extra


class BestBuy(_Service):
    key = "bestbuy"

    def answer(self, request):
        if request.query.get("apiKey") != KEYS["bestbuy"]:
            return 403, {"errorCode": "403", "errorMessage": "We were unable to locate your API Key."}
        where, page = request.path.removeprefix("/v1/products(")[:-1], int(request.query["page"])
        wares, total = self.page(" ".join(re.findall(r"search=([^&]+)", where)), (page - 1) * self.per_page)
        wares = [*filter(None, [self.ware(where[4:])])] if where.startswith("sku=") else wares
        products = [
            {"sku": one.id, "name": one.title, "salePrice": float(one.read().price), "regularPrice": 999.99}
            | {
                "onlineAvailability": one.is_in_stock,
                "condition": "New",
                "shippingCost": 5.49,
                "freeShipping": False,
            }
            | {"url": f"https://api.bestbuy.com/click/{KEYS['bestbuy']}/{one.id}/pdp"}
            | one.extra
            for one in wares
        ]
        echo = f"{request.path}?apiKey={KEYS['bestbuy']}"
        return {
            "total": total,
            "totalPages": -(-total // self.per_page),
            "canonicalUrl": echo,
            "products": products,
        }


class Keepa(_Service):
    key = "keepa"
    products = ()

    def answer(self, request):
        is_known = request.query.get("key") == KEYS["keepa"]
        reply = {"tokensLeft": 90, "refillIn": 40_000} | ({"products": self.products} if is_known else {})
        return (
            200 if is_known else 402,
            gzip.compress(json.dumps(reply).encode()),
            {"Content-Encoding": "gzip"},
        )


class SerpApi(_Service):
    """Each ware's `extra` has the `link` to its shop."""

    key = "serpapi"
    organic = ()
    hotels = None

    def answer(self, request):
        query = request.query
        if query.get("api_key") != KEYS["serpapi"]:
            return 401, {"error": "Invalid API key."}
        nothing = {"error": "Google hasn't returned any results for this query."}
        if query["engine"] == "google":
            return {"organic_results": self.organic} if self.organic else nothing
        if query["engine"] == "google_hotels":
            return self.hotels or nothing
        if query["engine"] == "google_immersive_product":
            ware = self.ware(query["page_token"])
            store = {"name": "A shop", "link": ware.extra.get("link"), "extracted_price": float(ware.price)}
            return {"product_results": {"stores": [store]}}
        wares, total = self.page(query["q"], start := int(query.get("start", 0)))
        results = [
            {
                "title": one.title,
                "source": "A shop",
                "price": f"${one.price}",
                "extracted_price": float(one.price),
            }
            | {"immersive_product_page_token": str(one.id)}
            for one in wares
        ]
        following = f"https://elsewhere.example/search.json?engine=google_shopping&start={start + len(wares)}"
        more = {"serpapi_pagination": {"next": following}} if start + len(wares) < total else {}
        return {"shopping_results": results} | more if wares else nothing
