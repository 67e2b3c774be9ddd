"""Shoppers' words, and what they are taken for."""

import pytest

import weighup
from tests.conftest import ROOT
from weighup.jobs.catalog.importing import import_feed
from weighup.jobs.context import load_context
from weighup.schemas.importing import ImportRequest

CLOTHES = """id,name,category,price,stock,size,climate,style,gender
parka,Parka Jacket,Jackets,$90,1,X-Large,Cold|Wintry,,men
shell,Shell Jacket,Jackets,$60,1,S/M,Warm|Rainy,,women
any,Coach Jacket,Jackets,$70,1,Large,Mild,,unisex
zip,Zip Hoodie,Hoodies & Sweatshirts,$40,1,M,Mild,Hoodie,men
crew,Autumn Crew,Hoodies & Sweatshirts,$30,1,M,Mild,Sweatshirt,men
clog,Garden Clog,Clogs,$30,1,UK 9 / US 10 / EU 43,,,
mule,Beach Clog,Clogs,$35,1,UK 10 / US 11 / EU 44,,,
"""
LAPTOPS = """id,name,brand,price,stock,ram,storage,screen size,weight,graphics
a,Book 470,Aster,$700,1,8 GB,128GB SSD + 1TB HDD,15.6",2.2 kg,Vega 3
b,Book 300,Aster,$900,1,16 GB,512GB SSD,13.3",1.2 kg,Vega 470
c,Flex 14,Boreal,$1500,1,32 GB,1TB SSD,14",1.5 kg,Nova GTX 1060
"""
PARTS = """id,name,price,stock,symptoms
hose,Drain Hose WD24X10,$20,1,Not draining|Leaking
latch,Door Latch WP8268,$25,1,Will Not Start
seal,Door Seal W1099,$9,1,Leaking|Door Sweating
tray,Cutlery Tray,$30,1,
sieve,Filter Basket,$12,1,Not draining
"""
PANTRY = """id,name,price,stock,allergens,description,servings
choc,Chocolate Bar,$2,1,"peanuts, milk",,1
berry,Berry Bar,$3,1,soy,May contain traces of nuts,2
oat,Oat Bar,$4,1,none,,600
"""


@pytest.fixture(scope="module")
def ask(tmp_path_factory):
    files = {"outdoor": (ROOT / "examples/outdoor.csv").read_text(encoding="utf-8"), "pantry": PANTRY}
    homes = {}
    for name, text in (files | {"clothes": CLOTHES, "laptops": LAPTOPS, "spares": PARTS}).items():
        context = load_context(home=homes.setdefault(name, tmp_path_factory.mktemp(name)))
        import_feed(ImportRequest(name=f"{name}.csv", content=text.encode(), currency="USD"), context)

    def ask(shop, text):
        with weighup.open_catalog(homes[shop]) as catalog:
            return catalog.recommend(text, 50)

    return ask


@pytest.mark.parametrize(
    ("shop", "text", "expected"),
    [
        ("outdoor", "shoes for wide feet size 10.5", "ridge"),
        ("outdoor", "size 10 in black, shoes", "ridge"),
        ("outdoor", "Hi! I need hiking boots. Size 10, nothing over $200 please", "crag"),
        ("outdoor", "non-leather shoes", "open ridge moss"),
        ("outdoor", "leather-free wide shoes", "ridge moss"),
        ("outdoor", "shoes, no leather or mesh", "moss"),
        ("outdoor", "shoes without leather and mesh", "moss"),
        ("outdoor", "leather shoes", "summit"),
        ("outdoor", "shoes that aren't waterproof", "open moss"),
        ("outdoor", "red, brown or green shoes", "open summit moss"),
        ("outdoor", "shoes or boots in brown", "summit crag"),
        ("outdoor", "preferably green shoes", "moss open ridge summit"),
        ("outdoor", "shoes, don't care about colour size 10.5", "ridge"),
        ("outdoor", "waterproof shoes under 12 oz", "ridge"),
        ("outdoor", "lightest waterproof shoes", "ridge summit"),
        ("outdoor", "pot, at least 1.5 litres, under 500 g", "camp-pot"),
        ("outdoor", "pot between 1 and 2 litres", "camp-pot nest-pot"),
        ("outdoor", "sheos in red", "open"),
        ("outdoor", "footwear under 92", "open"),
        ("outdoor", "I don't want to spend more than 92 on shoes", "open"),
        ("outdoor", "shoes $92-$110", "ridge moss"),
        ("outdoor", "shoes, at least $120", "summit"),
        ("outdoor", "shoes, 90 bucks max", "open"),
        ("outdoor", "shoes, $90 but I could go to $110", "open ridge moss"),
        ("outdoor", "shoes, $90, could stretch another $5", "open moss"),
        ("outdoor", "shoes, I can't go over $90 and can't stretch", "open"),
        ("outdoor", "shoes under $90, I can't stretch to $140", "open"),
        ("outdoor", "shoes, $90 max, not $140", "open"),
        ("outdoor", "shoes, ideally $90, max $95", "open moss"),
        ("outdoor", "shoes under $90 but flexible", "open moss"),
        ("outdoor", "shoes under $90/pair", "open"),
        ("outdoor", "shoes under ninety-five bucks", "open moss"),
        ("outdoor", "shoes, no more than a hundred and ten dollars", "open ridge moss"),
        ("pantry", "a bar, I have a peanut allergy", "berry oat"),
        ("pantry", "bar for someone with a peanut and soy allergy", "oat"),
        ("pantry", "bar, I'm lactose intolerant", "berry oat"),
        ("pantry", "nut-free bar", "oat"),
        ("pantry", "bar with at least 500 servings", "oat"),
        ("outdoor", "ridge-w105", "ridge"),
        ("outdoor", "case for Nimbus 12", "case12"),
        ("clothes", "warm jacket", "parka"),
        ("clothes", "jacket for warm weather", "shell"),
        ("clothes", "large jacket", "any"),
        ("clothes", "jacket in XL", "parka"),
        ("clothes", "medium jacket", "shell"),
        ("clothes", "women's jacket", "shell any"),
        ("clothes", "a jacket for my husband", "any parka"),
        ("clothes", "hoodie", "zip"),
        ("clothes", "clogs, US 10", "clog"),
        ("clothes", "clogs size 10 UK", "mule"),
        ("clothes", "clogs EU 44", "mule"),
        ("laptops", "laptop with at least 512GB SSD", "b c"),
        ("laptops", '15" laptop', "a"),
        ("laptops", "16 gigs of ram", "b"),
        ("laptops", "16GB laptop", "b"),
        ("laptops", "laptop, 8GB+ RAM under 1k", "a b"),
        ("laptops", "laptop 16GB RAM under 1000", "b"),
        ("laptops", "laptop under one thousand six hundred dollars", "a b c"),
        ("laptops", "laptop over one thousand two hundred and fifty dollars", "c"),
        ("laptops", "laptop under 1.2 thousand", "a b"),
        ("laptops", "laptop under 3 pounds", "b"),
        ("laptops", "laptop with Nova graphics", "c"),
        ("laptops", "laptop, not Aster", "c"),
        ("laptops", "Book 470", "a"),
        ("spares", "it is not draining", "sieve hose"),
        ("spares", "won't start", "latch"),
        ("spares", "door latch", "latch"),
        ("spares", "hose", "hose"),
    ],
)
def test_requests(ask, shop, text, expected):
    reply = ask(shop, text)
    assert ([one.product_id for one in reply.items], reply.not_understood) == (expected.split(), [])


@pytest.mark.parametrize(
    ("shop", "text"),
    [
        ("outdoor", "a tent"),
        ("outdoor", "stove lighter"),
        ("outdoor", "waterproof kayak"),
        ("outdoor", "pink shoes"),
        ("outdoor", "something under $10"),
        ("outdoor", "pots size 10"),
        ("clothes", "jacket under 500 g"),
        ("laptops", "laptop with 10 hours battery life"),
        ("spares", "silverware basket"),
    ],
)
def test_what_is_not_sold_or_cannot_be_checked_gets_a_question_and_no_near_miss(ask, shop, text):
    reply = ask(shop, text)
    assert (reply.outcome, reply.items) == ("clarify", []) and reply.question.message


@pytest.mark.parametrize(
    ("text", "unknown"),
    [
        ("vegan shoes", ["vegan"]),
        ("shoes without velcro", ["not velcro"]),
        ("black or puce shoes", ["puce"]),
        ("shoes with arch support for tennis", ["arch support", "tennis"]),
        ("shoes under $100, my last pair cost $150", ["last", "$150"]),
        ("pot not compatible with Ember X2", ["not compatible with ember x2"]),
        ("shoes not in stock", ["not in stock"]),
        ("cheapest lightest shoes", ["cheapest"]),
        ("pot for my red stove", ["red stove"]),
    ],
)
def test_words_that_were_not_understood_are_named(ask, text, unknown):
    reply = ask("outdoor", text)
    assert reply.items and reply.not_understood == unknown and reply.warnings[0].code == "not_understood"


@pytest.mark.parametrize(
    ("file", "text", "expected"),
    [
        (
            "catalogs/magento/configurable-products.csv",
            "men's hoodie in large, black or gray, under $53",
            "MH06-L-Black MH01-L-Black",
        ),
        (
            "catalogs/shopify-csv/bicycles.csv",
            "brown leather saddle",
            "Pure City Swallow Saddle|Pure City Vintage Leather Saddle",
        ),
        (
            "relations/parts-dishwasher.csv",
            "drain pump for a GE dishwasher under $60",
            "DRAIN PUMP WD19X25461",
        ),
    ],
)
def test_real_catalogs(shop, corpus, file, text, expected):
    shop.load((corpus / file).read_bytes(), "--currency", "USD")
    items = shop.recommend(text)["items"]
    assert expected in (" ".join(one["variant_id"] for one in items), "|".join(one["name"] for one in items))


def test_only_the_shopper_s_own_word_stretches_a_budget(ask):
    for text in ("shoes under $90, my last pair cost $150", "shoes under $90 with a sole that is flexible"):
        assert [one.product_id for one in ask("outdoor", text).items] == ["open"]


def test_giving_up_a_negation_is_never_suggested(ask):
    assert ask("pantry", "chocolate bar, I have a peanut allergy").question.relax == ["chocolate"]
