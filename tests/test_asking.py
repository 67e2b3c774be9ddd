"""A request for offers, as people word it."""

import pytest

from weighup.errors import BadInput
from weighup.rules.offers.asking import read_ask


@pytest.mark.parametrize(
    ("words", "product"),
    [
        ("is $249 a good deal for the Sony WH-1000XM5?", "Sony WH-1000XM5"),
        ("should I wait for a sale on the LG C4 65 inch", "LG C4 65 inch"),
        ("What's the best deal on a Kindle Scribe at the moment?", "Kindle Scribe"),
        ("Where can I buy The North Face Nuptse for the lowest price?", "The North Face Nuptse"),
        ("compare prices for Instant Pot Duo across Amazon, Walmart and Target", "Instant Pot Duo"),
        ("Can you find a cheap Weber Spirit E-310 for my dad", "Weber Spirit E-310"),
        ("cheapest new balance 574", "new balance 574"),
        ("iPhone 15 Pro Max $999 worth it?", "iPhone 15 Pro Max"),
        ("I want 2 lb Lavazza beans", "2 lb Lavazza beans"),
        ("帮我比价一下戴森V15吸尘器", "戴森V15吸尘器"),
        ("京东和拼多多哪个买茅台飞天53度便宜", "茅台飞天53度"),
        ("和田玉手镯 多少钱", "和田玉手镯"),
    ],
)
def test_the_product_is_found_in_a_sentence(words, product):
    assert read_ask(words).product == product


@pytest.mark.parametrize(
    "name",
    [
        "Under Armour Charged Assert 10",
        "The Price of Salt",
        "Need for Speed Heat PS4",
        "Hotel for Dogs DVD",
        "Market Research in Practice 4th edition",
        "LEGO Pelican Dropship",
        "Dr. Martens 1460",
        "美的",
    ],
)
def test_a_bare_name_is_left_whole(name):
    assert read_ask(name).product == name


@pytest.mark.parametrize(
    ("words", "field", "value"),
    [
        ("Hush H5 under $1,200.", "budget", "$1,200"),
        ("Hush H5，预算5000以内", "budget", "5000"),
        ("Hush H5, need it by Wednesday", "need_by", "Wednesday"),
        ("I want to buy 2 Hush H5", "quantity", 2),
        ("Hush H5, refurb is fine", "conditions", ["new", "refurb"]),
        ("Hush H5 new or used", "conditions", ["new", "used"]),
        ("二手 Hush H5", "conditions", ["used"]),
    ],
)
def test_a_constraint_is_taken_out_and_kept(words, field, value):
    ask = read_ask(words)
    assert (ask.product, getattr(ask, field)) == ("Hush H5", value)


@pytest.mark.parametrize(
    ("words", "kind"),
    [
        ("EWR to SFO round trip next Friday", "flight"),
        ("上海到杭州高铁多少钱", "transport"),
        ("what time does Best Buy close", "fact"),
        ("just check Amazon for Bose QC45", "one_shop"),
        ("PS5 降到3000以下提醒我", "watch"),
    ],
)
def test_what_is_out_of_scope_is_named(words, kind):
    with pytest.raises(BadInput) as raised:
        read_ask(words)
    assert raised.value.message.key == f"out_of_scope.{kind}"


def test_the_words_constrain_the_ranking_unless_an_option_says_otherwise(market):
    market.settings.append('skip = ["service", "shipped"]')
    intent = market.offers("buy 2 Hush H5 under $90 by tomorrow", "--budget", "80")["intent"]
    assert (intent["quantity"], intent["budget"], bool(intent["need_by"])) == (2, "80.00", True)


def test_a_name_with_a_dot_is_no_file(market):
    assert market.offers("Dr.Jart", "Cicapair", "--plan")["product"] == "Dr.Jart Cicapair"


@pytest.mark.parametrize(
    ("words", "product", "terms"),
    [
        ("Sony WH-1000XM5, need Wed", "Sony WH-1000XM5", {"need_by": "Wed"}),
        ("Sony WH-1000XM5, I need it Wednesday", "Sony WH-1000XM5", {"need_by": "Wednesday"}),
        ("Dyson V15 from an authorized seller", "Dyson V15", {"said": {"authorised"}}),
        (
            "Bose QC45 with 1 year warranty, free returns, seller rating over 98%",
            "Bose QC45",
            {"min_warranty": "1 year", "min_rating": 98},
        ),
        ("Bose QC45 with 30-day returns", "Bose QC45", {"min_returns": "30-day"}),
        ("AppleCare 2 year warranty", "AppleCare 2 year warranty", {"min_warranty": None}),
        ("Sony XM5, doesn't have to be an authorized seller", "Sony XM5", {"said": {"unbound"}}),
        ("Pokemon official store plush", "Pokemon official store plush", {"said": set()}),
        ("I need sun hat", "sun hat", {"need_by": None}),
        ("is $1,499 a good deal for LG C4?", "LG C4", {"price": "$1,499"}),
        (
            "Is the Bose QC45 a good deal? Also, what is the sentiment on it",
            "Bose QC45",
            {"passed_over": ("Also, what is the sentiment on it",)},
        ),
    ],
)
def test_the_buyer_s_terms_are_no_part_of_the_name(words, product, terms):
    ask = read_ask(words)
    assert (ask.product, {name: getattr(ask, name) for name in terms}) == (product, terms)


@pytest.mark.parametrize(
    ("words", "depth"),
    [
        ("is $1,499 a good deal for LG C4?", "deep"),
        ("is the Hush H5 with 30-day returns a good deal?", "standard"),
    ],
)
def test_a_large_sum_or_a_question_of_history_is_searched_deeper(shop, words, depth):
    assert shop.json("offers", words, "--plan", "--ship-to", "US-NJ")["depth"] == depth
