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
GEAR = """id,parent_id,name,category,price,stock,type,style,logo,size,iphone,closure
front,,Beam Front Light,Lights,$30,1,Front,,,,,
rear,,Glow Rear Light,Lights,$20,1,Rear,,,,,
set,,Twin,Lights,$99,1,Front and Rear,,,,,
road,,Swift,Bikes,$500,1,Road,,,,,
hill,,Crag,Bikes,$600,1,Mountain,,,,,
city,,Town 3 Speed Bike,Bikes,$400,1,City,,,,,
pant,,Warmup Pant,Pants,$28,1,,Track Pants,,32,,
capri,,Sylvia Capri,Pants,$42,1,,,,28,,
short,,Gym Short,Shorts,$20,1,,Workout Pants,,32,,
h1,hood,Hoodie,Hoodies,$41,1,,,No,,,
h2,hood,Hoodie,Hoodies,$42,1,,,No,,,
h3,hood,Hoodie,Hoodies,$43,1,,,Yes,,,
logo,,Hoodie with Logo,Hoodies,$45,1,,,,,,
plain,,Plain Hoodie,Hoodies,$40,1,,,,,,
zip,,Track Vest,Vests,$10,1,,,Yes,,,Zipper
snap,,Snap Vest,Vests,$11,1,,,No,,,Snaps
named,,Logo Vest with Zipper,Vests,$12,1,,,,,,
case,,Phone Case,Cases,$9,1,,,,,6 Plus,
lock,,Chain Lock,Locks,$25,1,,,,,,
tube,,Road Tube,Tubes,$8,1,,,,700x28,,
bag,,Tool Bag,Bags,$15,1,,,,,,Magnetic Flap
"""


@pytest.fixture(scope="module")
def ask(tmp_path_factory):
    files = {"outdoor": (ROOT / "examples/outdoor.csv").read_text(encoding="utf-8"), "pantry": PANTRY}
    files["gear"] = GEAR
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
        ("gear", "pants", "pant capri"),
        ("gear", "hoodie with logo", "hood logo"),
        ("gear", "vest with logo", "zip named"),
        ("gear", "vest with a zipper", "zip named"),
        ("gear", "front light and rear light", "front rear set"),
        ("gear", "front and rear lights under $40", "front rear"),
        ("gear", "a front light under $25 and a rear light under $30", "rear"),
        ("gear", "road and mountain bikes", "road hill"),
        ("gear", "a light, and the light must be rear", "rear set"),
        ("clothes", "men's and women's jackets", "any shell parka"),
        ("clothes", "men's and women's jackets in medium", "shell"),
        ("gear", "2 pants under $30", "pant"),
        ("gear", "I need three pairs of pants", "pant capri"),
        ("gear", "2x lock", "lock"),
        ("gear", "a couple of locks", "lock"),
        ("gear", "20 locks", "lock"),
        ("gear", "2 pants under $60 in total", "pant"),
        ("gear", "32 pants", "pant"),
        ("gear", "700c tubes", "tube"),
        ("gear", "3 speed bikes", "city"),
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


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("two locks under $60", "as for each"),
        ("two locks, $60 for both", "divided"),
        ("2 locks", "is for one"),
    ],
)
def test_a_count_says_how_the_budget_was_taken(ask, text, said):
    assert said in ask("gear", text).warnings[0].message


def test_a_word_does_not_vanish_into_a_value_that_only_other_things_have(ask):
    assert ask("gear", "lock for my iphone 6").not_understood == ["iphone 6"]


def test_one_product_s_variants_do_not_make_an_attribute_usual(ask):
    assert not ask("gear", "hoodie with logo").escalations
    sources = {one.product_id: one.evidence[-1].source for one in ask("gear", "hoodie without logo").items}
    assert sources == {"hood": "logo", "plain": "unmentioned"}


def test_a_word_of_a_value_that_only_other_things_have_rules_nothing_out(ask):
    reply = ask("gear", "magnetic vest")
    assert not reply.escalations and [one.attribute for one in reply.understood] == [None, None]
