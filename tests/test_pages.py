"""What is read off a page."""

import base64
import gzip
import json
import quopri
from datetime import UTC, date, datetime
from decimal import Decimal

import pytest
from hypothesis import given
from hypothesis import strategies as st

from weighup import BadInput, read_page
from weighup.formats.pages.gathering import gather
from weighup.formats.pages.specs import shown_specs

SAVED = datetime(2026, 12, 1, 10, tzinfo=UTC)
BUTTON = "<button>Add to cart</button>"


def read(body, url="https://shop.example/lamp", head=""):
    html = f"<html><head>{head}</head><body><main><h1>Desk Lamp</h1>{body}</main></body></html>"
    return read_page(html.encode(), url, saved_at=SAVED)


def markup(price="40.00", **offer):
    offers = {"@type": "Offer", "price": price, "priceCurrency": "USD", **offer}
    product = {"@type": "Product", "name": "Desk Lamp", "offers": offers}
    return f'<script type="application/ld+json">{json.dumps(product)}</script>'


def codes(page):
    return [one.code for one in page.warnings]


@pytest.mark.parametrize(
    ("shown", "expected"),
    [
        ("$40", "40"),
        ("$1,299.00", "1299.00"),
        ("1.299,00 €", "1299.00"),
        ("1 299,50 zł", "1299.50"),
        ("CHF 1'299.–", "1299"),
        ("₹1,29,999", "129999"),
        ("<span>$</span><span>40</span><sup>99</sup>", "40.99"),
        ("<span>40</span><span>,</span><span>99</span> <span>€</span>", "40.99"),
        ("<span>40</span><span>€</span><span>99</span>", "40.99"),
        ("<s>$60</s> $40", "40"),
        ('<span style="text-decoration: line-through">$60</span> $40', "40"),
        ('<span class="old-price">$60</span><span>$40</span>', "40"),
        ("Was $60 Now $40", "40"),
        ("UVP 60,00 € 40,00 €", "40.00"),
        ("RRP £60 £40", "40"),
        ("Regular price $60 Sale price $40", "40"),
        ("<span>$60.00</span> <span>$40.00</span>", "40.00"),
        ("Save $20 <b>$40</b>", "40"),
        ("($2.50/oz) $40", "40"),
        ("40,00 € (1 kg = 8,00 €)", "40.00"),
        ("<p>$4/mo</p><p>$40</p>", "40"),
        ("<p>4 payments of $10</p><p>$40</p>", "40"),
        ("<p>$35 with coupon</p><p>$40</p>", "40"),
        ("<p>Member price: $35</p><p>$40</p>", "40"),
        ("<p>Free shipping over $25</p><p>$40</p>", "40"),
        ("$40 + $5.99 shipping", "40"),
        ('<span hidden>$10</span>$40<span style="display:none">$20</span>', "40"),
        ("£48 inc VAT (£40 ex VAT)", "48"),
    ],
)
def test_the_price_among_what_is_shown(shown, expected):
    page = read(f'<div class="price">{shown}</div>{BUTTON}')
    assert (page.status, page.offer.sticker) == ("ok", Decimal(expected))


def test_a_price_that_leads_without_tax_says_so():
    page = read(f'<div class="price"><p>bez DPH 40,00 €</p><p>s DPH 48,00 €</p></div>{BUTTON}')
    assert (page.offer.sticker, page.offer.tax_included, codes(page)) == (40, False, ["price_is_net"])


CARD = '<li><a href="/p{0}"><img src="a.png">Bulb {0}</a><span class="price">${0}.00</span></li>'


@pytest.mark.parametrize(
    "others",
    [
        '<div class="related-products"><span class="price">$12.00</span></div>',
        '<div><div><h2>Customers also viewed</h2></div><span class="price">$12.00</span></div>',
        f"<ul>{CARD.format(12)}{CARD.format(14)}</ul>",
        '<div class="mini-cart"><span class="price">$12.00</span></div>',
        "<select><option>2-year plan $12.00</option></select>",
    ],
)
def test_no_other_amount_stands_in_for_a_missing_price(others):
    page = read(f'<p class="stock">Out of stock</p>{others}')
    assert (page.status, page.offer.sticker, page.offer.stock_state) == ("partial", None, "out_of_stock")


@pytest.mark.parametrize(
    ("head", "body", "sticker", "confidence", "warnings"),
    [
        (markup(), '<p class="price">$40.00</p>', 40, "high", []),
        (markup(), "", 40, "medium", ["price_unshown"]),
        (markup(), '<p class="price"><del>$40</del> $30</p>', 30, "medium", ["price_conflict"]),
        (markup(), '<p class="price">$30</p>', 30, "low", ["price_conflict"]),
        (markup(), '<p class="price"><span>$40</span> <span>$30</span></p>', 40, "low", ["price_unsure"]),
        (markup(), "<p><del>$40</del></p>", None, None, ["price_unsure"]),
        (markup("0"), "", None, None, ["no_price"]),
        (markup("1.299"), '<p class="price">$1.299</p>', 1299, "high", []),
        ("", '<p class="price">$30 – $50</p>', 30, "low", ["price_is_lowest"]),
        ("", '<p class="price">From $30</p>', 30, "low", ["price_is_lowest"]),
    ],
)
def test_a_doubtful_read_says_so(head, body, sticker, confidence, warnings):
    page = read(body + BUTTON, head=head)
    assert (page.offer.sticker, page.confidence, codes(page)) == (sticker, confidence, warnings)
    assert page.status == ("ok" if confidence in ("high", "medium") else "partial")


def test_each_candidate_is_kept_with_its_origin():
    page = read(f'<p class="price"><del>$40</del> $30</p><p>$5/mo</p>{BUTTON}', head=markup())
    assert {one[1:4] for one in page.candidates if one.field == "price"} == {
        ("$40.00", "json-ld", "differs"),
        ("$40.00", "page", "former"),
        ("$30.00", "page", "chosen"),
        ("$5.00", "page", "instalment"),
    }
    assert page.offer.list_price == 40


def script(text, kind="application/ld+json"):
    return f'<script type="{kind}">{text}</script>'


@pytest.mark.parametrize(
    "source",
    [
        script('{"@type":"Product","name":"Desk Lamp","offers":{"price":"40","priceCurrency":"EUR",},}'),
        script('{"@type":"Product","name":"Desk 12" Lamp","offers":{"price":40,"priceCurrency":"EUR"}}'),
        script('{"@type":"Product","name":"Desk Lamp","offers":{"price":40,00,"priceCurrency":"EUR"}}'),
        script('//<![CDATA[\n{"@type":"Product","offers":{"price":"40","priceCurrency":"EUR"}}\n//]]>'),
        script('{"@type":"WebSite"}{"@type":"Product","offers":{"Price":"40","priceCurrency":"EUR"}}'),
        script('{"@type":"Product","offers":{"price":"40","priceCurrency":"EUR"}}'.replace('"', "&quot;")),
        script('{"@type":"WebPage","mainEntity":{"@type":["Product"],"offers":[{"price":"40,00 €"}]}}'),
        script(
            '{"@type":"Product","offers":{"priceSpecification":[{"price":60,"priceType":"ListPrice"},'
            '{"price":40,"priceCurrency":"EUR"}]}}'
        ),
        script(
            '[{"@type":"Product","name":"Spare Bulb","offers":{"price":4}},'
            '{"@type":"Product","name":"Desk Lamp","offers":{"price":40,"priceCurrency":"EUR"}}]'
        ),
        '<div itemscope itemtype="http://schema.org/Product"><div itemprop="offers" itemscope>'
        '<meta itemprop="price" content="40"><meta itemprop="priceCurrency" content="EUR"></div></div>',
        '<meta property="og:price:amount" content="40,00"><meta property="og:price:currency" content="EUR">',
        script(
            '{"more":[{"name":"Bulb","price":4}],"item":{"name":"Desk Lamp","price":{"value":40,"currency":"EUR"}}}',
            "application/json",
        ),
        """<script>window.S = JSON.parse("{\\"title\\":\\"Desk Lamp\\",\\"price\\":40,\\"currency\\":\\"EUR\\"}")</script>""",
    ],
)
def test_each_source_of_markup(source):
    offer = read(source).offer
    assert (offer.sticker, offer.currency) == (40, "EUR")


@pytest.mark.parametrize(
    ("url", "shown", "currency", "sign"),
    [
        ("https://shop.ca/x", "$40", "CAD", None),
        ("https://shop.no/x", "40 kr", "NOK", None),
        ("https://shop.tw/x", "40 元", "TWD", None),
        ("https://shop.example/x", "$40", None, "$"),
        ("https://shop.ca/x", "US $40", "USD", None),
    ],
)
def test_a_shared_sign_is_settled_only_by_evidence(url, shown, currency, sign):
    offer = read(f'<p class="price">{shown}</p>{BUTTON}', url).offer
    assert (offer.currency, offer.currency_sign) == (currency, sign)


IN, OUT = (markup(availability=f"https://schema.org/{state}") for state in ("InStock", "OutOfStock"))


@pytest.mark.parametrize(
    ("head", "body", "state", "is_conflict"),
    [
        (IN, "<button disabled>Sold out</button>", "out_of_stock", True),
        (IN, f"<p>Out of stock</p>{BUTTON}", "out_of_stock", True),
        (IN, "<p>Derzeit nicht verfügbar.</p>", "out_of_stock", True),
        (IN, f"<p>Pre-order now</p>{BUTTON}", "preorder", True),
        (OUT, f"<p>In stock</p>{BUTTON}", "in_stock", True),
        (OUT, BUTTON, None, True),
        (IN, f"<p>Only 2 left</p>{BUTTON}", "low_stock", False),
        (IN, f'<span class="badge price__badge-sold-out">Sold out</span>{BUTTON}', "in_stock", False),
        (
            IN,
            f"<p hidden>Sold out</p><select><option>Red - sold out</option></select>{BUTTON}",
            "in_stock",
            False,
        ),
        (IN, f"<p>Pickup not available</p>{BUTTON}", "in_stock", False),
        (markup(), "<button>Notify me when available</button>", "out_of_stock", False),
        (markup(), "<button disabled>Add to cart</button>", None, False),
    ],
)
def test_stock_as_shown_beats_the_markup(head, body, state, is_conflict):
    page = read(f'<p class="price">$40.00</p>{body}', head=head)
    assert (page.offer.stock_state, "stock_conflict" in codes(page)) == (state, is_conflict)


SHOPIFY = """<script>Shopify.theme = {}; Shopify.currency = {"active":"CAD"};
var meta = {"product":{"vendor":"Lumo","variants":[{"id":11,"price":4000,"public_title":"Small","sku":"S"},
{"id":12,"price":5500,"public_title":"Large","sku":"L"}]}};</script>
<script type="application/json">{"variants":[{"id":11,"title":"Small","available":true},
{"id":12,"title":"Large","available":false}]}</script>"""
WOO = """<form data-product_variations='[{"attributes":{"attribute_pa_size":"small"},"display_price":40,"sku":"S",
"is_in_stock":true},{"attributes":{"attribute_pa_size":"large"},"display_price":55,"sku":"L","is_in_stock":false}]'></form>"""


@pytest.mark.parametrize(
    ("data", "query", "shown", "expected"),
    [
        (SHOPIFY, "", "$40.00", ("S", 40, "in_stock", "ok")),
        (SHOPIFY, "", "$55.00", ("L", 55, "out_of_stock", "ok")),
        (SHOPIFY, "?variant=12", "$40.00", ("L", 55, "out_of_stock", "ok")),
        (SHOPIFY, "", "", ("S", 40, "in_stock", "partial")),
        (WOO, "?attribute_pa_size=large", "", ("L", 55, "out_of_stock", "ok")),
    ],
)
def test_which_variant_a_page_shows(data, query, shown, expected):
    page = read(f'<p class="price">{shown}</p>{data}', f"https://shop.example/lamp{query}")
    assert (page.offer.sku, page.offer.sticker, page.offer.stock_state, page.status) == expected
    assert [(one.sku, one.sticker) for one in page.offers] == [("S", 40), ("L", 55)]


def terms(offer):
    shipping = offer.shipping and tuple(
        one and one.amount for one in (offer.shipping.cost, offer.shipping.free_from)
    )
    return {name: getattr(offer, name) for name in offer.__slots__} | {"shipping": shipping}


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Sold by Lumo, Inc and shipped by Acme", {"seller_name": "Lumo, Inc", "shipped_by": "Acme"}),
        ("Verkauf und Versand durch Lumo.", {"seller_name": "Lumo", "shipped_by": "Lumo"}),
        ("Free shipping", {"shipping": (0, None)}),
        ("Free delivery on orders over $50", {"shipping": (None, 50)}),
        ("Free shipping for members", {"shipping": None}),
        ("Shipping: $5.99", {"shipping": (Decimal("5.99"), None)}),
        ("Arrives Dec 4 - 8", {"delivery_date": date(2026, 12, 8)}),
        ("Estimated between Wed. 30 Dec. and Mon. 4 Jan.", {"delivery_date": date(2027, 1, 4)}),
        ("Lieferung: 4. - 12. Jan.", {"delivery_date": date(2027, 1, 12)}),
        ("Delivery in 3-5 business days", {"delivery_date": date(2026, 12, 8)}),
        ("Fastest delivery: Dec 2", {"delivery_date": None}),
        ("Free 90-day returns", {"return_days": 90}),
        ("No returns accepted", {"return_days": 0}),
        ("2-year limited warranty", {"warranty_months": 24}),
        ("Add a 3-year warranty for $20", {"warranty_months": None}),
        ("Rated 4.5 out of 5 by 1,200 reviews", {"rating": 4.5, "reviews_count": 1200}),
        ("Product code: 00417", {"sku": "00417"}),
        ("Condition: Refurbished", {"condition": "refurb"}),
    ],
)
def test_the_small_print(text, expected):
    found = terms(read(f'<p class="price">$40.00</p><p>{text}</p>{BUTTON}').offer)
    assert {name: found[name] for name in expected} == expected


def test_markup_that_names_the_shop_does_not_make_it_the_seller():
    assert read("", head=markup(seller={"name": "Shop"}), url="https://shop.com/x").offer.seller_name is None
    assert (
        read("", head=markup(seller={"name": "Lumo"}), url="https://shop.com/x").offer.seller_name == "Lumo"
    )


@pytest.mark.parametrize(
    "specs",
    [
        "<table><tr><th>Weight</th><td>2 kg</td></tr><tr><td>Shade</td><td>Linen</td></tr></table>",
        "<div hidden><dl><dt>Weight</dt><dd>2 kg</dd><dt>Shade</dt><dd>Linen</dd></dl></div>",
        "<div><div><p>Weight:</p><p>2 kg</p></div><div><p>Shade</p><p>Linen</p></div></div>",
        "<ul><li><b>Weight:</b> 2 kg</li><li>Shade: Linen</li><li>Price: $40</li></ul>",
        "<p>Weight: 2 kg<br>Shade: Linen<br>Delivery: soon</p>",
    ],
)
def test_specs_in_each_layout_and_not_a_size_chart(specs):
    chart = "<table><tr><th>Size</th><th>Width</th><th>Height</th></tr><tr><td>S</td><td>1</td><td>2</td></tr></table>"
    page = read(f'<p class="price">$40.00</p>{BUTTON}{specs}{chart}')
    assert [one[:2] for one in page.specs] == [("Weight", "2 kg"), ("Shade", "Linen")]


@pytest.mark.parametrize("sign", [1, -1])
def test_specs_keep_the_pages_order_wherever_its_elements_lie_in_memory(sign):
    table = "<table><tr><td>Weight</td><td>{} kg</td></tr></table>".format
    view = gather(f"<h1>Lamp</h1>{table(1)}{table(2)}", None).view
    view.rows = [row._replace(parent=sign * row.parent) for row in view.rows]
    assert [one.value for one in shown_specs(view)] == ["1 kg", "2 kg"]


@pytest.mark.parametrize(
    ("title", "expected"),
    [
        (
            'Slate 15.6" Laptop, 16GB RAM, 512GB SSD',
            {"RAM": "16GB", "Storage": "512GB", "Screen size": '15.6"'},
        ),
        (
            "Vista 55-Inch 4K TV 120Hz",
            {"Screen size": "55-Inch", "Resolution": "4K", "Refresh rate": "120Hz"},
        ),
        ('Sleeve for 13" Laptop', {}),
    ],
)
def test_specs_in_a_title(title, expected):
    page = read_page(f'<h1>{title}</h1><p class="price">$40</p>{BUTTON}')
    assert {one.name: one.value for one in page.specs} == expected


@pytest.mark.parametrize(
    ("html", "url", "kind"),
    [
        ("<title>Just a moment...</title><p>Checking your browser</p>", "", "bot_wall"),
        ("<title>Access Denied</title><h1>Access Denied</h1><p>Reference 18.4</p>", "", "bot_wall"),
        ('<title>shop</title><script src="https://ct.captcha-delivery.com/c.js"></script>', "", "bot_wall"),
        ("<title>Page not found | Shop</title><h1>Oops</h1><p>Try these: $4</p>", "", "error_page"),
        ("<h1>503 Service Unavailable</h1>", "", "error_page"),
        (f"<h1>Lamps</h1><ul>{''.join(map(CARD.format, range(10, 18)))}</ul>", "", "search_page"),
        ('<h1>Lamp</h1><p class="price">$4</p>', "https://shop.example/search?q=lamp", "search_page"),
        ('<title>Shop</title><div id="root"></div><script src="app.js"></script>', "", "script_shell"),
        (
            "<h1>Our story</h1><p>We began with $500 and a garage, and never looked back since then.</p>",
            "",
            "no_product",
        ),
    ],
)
def test_what_is_no_product_page_is_named(html, url, kind):
    page = read_page(html, url)
    assert (page.kind, page.offer, codes(page)) == (kind, None, [kind])
    assert page.status == ("blocked" if kind == "bot_wall" else "empty")


@pytest.mark.parametrize("title", ["Forbidden Island", "Peugeot 404 Model Car", "Captcha T-Shirt"])
def test_a_product_may_be_called_like_a_refusal(title):
    assert read_page(f'<title>{title}</title><h1>{title}</h1><p class="price">$40</p>{BUTTON}').status == "ok"


def saved(charset, title):
    return f'<html><head><meta charset="{charset}"></head><h1>{title}</h1><p class="price">40 EUR</p>{BUTTON}'


def archive(transfer, body):
    head = (
        "From: <Saved by Blink>\r\nSnapshot-Content-Location: https://shop.example/lamp\r\n"
        "Date: Tue, 1 Dec 2026 11:00:00 +0100\r\nMIME-Version: 1.0\r\n"
        'Content-Type: multipart/related;\r\n\ttype="text/html";\r\n\tboundary="--b"\r\n\r\n'
        f"----b\r\nContent-Type: text/html\r\nContent-Transfer-Encoding: {transfer}\r\n\r\n"
    )
    return head.encode() + body + b"\r\n----b--\r\n"


@pytest.mark.parametrize(
    ("title", "content"),
    [
        ("Лампа настольная", saved("windows-1251", "Лампа настольная").encode("cp1251")),
        ("Лампа настольная", saved("windows-1251", "Лампа настольная").encode()),
        ("Лампа настольная", saved("utf-8", "Лампа настольная").encode("cp1251")),
        ("Лампа настольная", saved("", "Лампа настольная").encode("utf-16")),
        ("檯燈", saved("big5", "檯燈").encode("big5")),
        ("電気スタンド", saved("Shift_JIS", "電気スタンド").encode("cp932")),
        ("Lampe “Été”", saved("iso-8859-1", "Lampe “Été”").encode("cp1252")),
        ("Lampe “Été”", saved("utf-8", "Lampe “Été”").encode().decode("latin-1").encode()),
        ("Lampe Été", saved("utf-8", "Lampe Été").encode() + "é".encode()[:1]),
        ("Lampe Été", gzip.compress(saved("utf-8", "Lampe Été").encode(), mtime=0)),
        ("Lampe Été", archive("quoted-printable", quopri.encodestring(saved("utf-8", "Lampe Été").encode()))),
        ("Lampe Été", archive("base64", base64.encodebytes(saved("", "Lampe Été").encode()))),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_pages_as_they_are_saved(title, content):
    offer = read_page(content).offer
    assert (offer.title, offer.sticker) == (title, 40)


def test_an_archive_says_where_and_when():
    page = read_page(archive("8bit", saved("utf-8", "Lamp").encode()))
    assert (page.url, page.shop, page.read_at) == ("https://shop.example/lamp", "shop.example", SAVED)


def test_another_kind_of_file_is_refused():
    with pytest.raises(BadInput, match="is a PDF"):
        read_page(b"%PDF-1.7 ...")


PIECES = [
    *(
        "<h1>",
        "</h1>",
        '<p class="price">',
        "<del>",
        "<sup>",
        "<table><tr><td>",
        "<dl><dt>",
        "<dd>",
        "<li>",
        "</div>",
    ),
    *(
        "$",
        "€",
        "1",
        "00",
        ",",
        ".",
        " - ",
        "9" * 30,
        "٣",
        "²",
        "Lamp",
        "Weight:",
        "Sold by",
        "Dec 31",
        BUTTON,
    ),
    *(
        '<div itemscope itemtype="x/Product" itemprop="offers">',
        '<b itemprop="price">',
        SHOPIFY,
        WOO,
        markup(),
    ),
    *(
        script('{"@type":"Product","name":[[]],"offers":[[1],{"price":{},"offers":7}],"hasVariant":[null]}'),
        script("["),
    ),
]


@given(
    st.lists(st.sampled_from(PIECES), max_size=25),
    st.sampled_from([None, "http://[", "https://amazon.com/dp/x"]),
)
def test_any_markup_gets_an_answer_and_only_a_positive_price(pieces, url):
    page = read_page("".join(pieces), url)
    assert (page.offer is None) == (page.status in ("empty", "blocked"))
    assert page.status != "ok" or page.offer.sticker > 0


def test_deep_nesting_is_no_trouble():
    assert read("<div>" * 5000 + '<p class="price">$40</p>' + BUTTON).offer.sticker == 40


@pytest.mark.parametrize(
    ("shown", "expected"),
    [
        ("<span>$48.00</span><span>Regular Price</span><span>$36.00</span><span>Sale Price</span>", "36"),
        ("<del><i>Price reduced from</i>$250.00<i>to</i></del><span>$149.99</span>", "149.99"),
        ("<p>メーカー希望小売価格 44,000円</p><p>販売価格 32,780円</p>", "32780"),
        ("<p>市场价：￥2299.00</p><p>本店售价：￥1899.00</p>", "1899"),
        ("$.99", "0.99"),
        ("$<span>1,</span><span>299</span>.00", "1299"),
        ("KWD 12.500", "12.5"),
        ("¥1.2万", None),
        ("₹1.25 Lakh", None),
        ("99¢", None),
    ],
)
def test_amounts_as_platforms_write_them(shown, expected):
    assert read(f'<div class="price">{shown}</div>{BUTTON}').offer.sticker == (expected and Decimal(expected))


@pytest.mark.parametrize(
    ("body", "head"),
    [
        ('<p class="price">$33.29/mo for 24 months</p>', markup("33.29")),
        ('<p class="price">Member price: $199.00</p>', markup("199.00")),
        ("<p>See price in cart</p>", markup("19.00").replace("Desk Lamp", "Gift card")),
        ('<p class="price">Current bid: $41.00</p>', ""),
        ("", markup("19.99-49.99")),
        ("", '<script>window.S={"name":"Desk Lamp","price":22900,"currency":"USD"}</script>'),
        (
            '<p>This product has been discontinued.</p><a href="/new">Desk Lamp 2</a><p class="price">$50</p>',
            "",
        ),
    ],
)
def test_an_amount_that_may_not_be_the_price_is_not_ok(body, head):
    assert read(body + BUTTON, head=head).status == "partial"


@pytest.mark.parametrize(
    ("words", "state"),
    [
        ("No longer in stock", "out_of_stock"),
        ("Not currently in stock", "out_of_stock"),
        ("In stock: No", "out_of_stock"),
        ("Nicht mehr auf Lager", "out_of_stock"),
        ("Pas en stock", "out_of_stock"),
        ("Availability: Out Of Stock", "out_of_stock"),
        ("In stock soon", "preorder"),
        ("In stock on January 20", "preorder"),
        ("Almost sold out!", "low_stock"),
    ],
)
def test_stock_that_is_denied_or_promised(words, state):
    name = "list" if ":" in words and "In" not in words else "stock"
    assert read(f'<p class="price">$40</p><p class="{name}">{words}</p>{BUTTON}').offer.stock_state == state


@pytest.mark.parametrize(
    "words",
    [
        "Free delivery to store. Home delivery $14.99",
        "Free shipping*",
        "Free shipping with Plus",
        "No free shipping",
        "Free shipping does not apply to this item",
        "Free shipping on select items",
        "Save $5 on shipping",
        "Sold by the yard",
        "Our 30-day return policy does not apply.",
        "Estimated between Mar 20 and Apr 30",
    ],
)
def test_small_print_that_is_not_for_every_buyer_says_nothing(words):
    offer = read(f'<p class="price">$40</p>{BUTTON}<p>{words}</p>').offer
    assert (offer.shipping, offer.seller_name, offer.return_days, offer.delivery_date) == (None,) * 4


def test_a_suggested_product_does_not_make_an_error_or_a_list_a_product():
    tile = '<li><a href="/p"><h2>Plane</h2><span class="price">£60.00</span></a><a>Add to basket</a></li>'
    assert read_page(f"<h1>Seite nicht gefunden</h1>{markup()}{tile}").kind == "error_page"
    assert read_page(f"<h1>Planes</h1><ul>{tile * 8}</ul>").kind == "search_page"


@pytest.mark.parametrize(
    ("label", "codec", "title"),
    [
        ("iso-2022-jp", "iso2022_jp", "ヘッドホン"),
        ("windows-874", "cp874", "หูฟังไร้สาย"),
        ("utf-8", "cp1252", "Lamp £"),
    ],
)
def test_encodings_by_their_labels_on_the_web(label, codec, title):
    html = f'<meta charset={label}><h1>{title}</h1><p class="price">$40</p>{BUTTON}'
    assert read_page(html.encode(codec)).offer.title == title


def test_a_property_on_the_root_belongs_to_nothing():
    page = read_page(
        '<html itemprop="offers"><h1>Mug</h1><p class="price">$19</p><button>Add to cart</button>'
    )
    assert page.offer.sticker == 19


@pytest.mark.parametrize(
    ("lines", "day"),
    [
        ("Get it today", 1),
        ("Get it today|Pickup: Ready in 1 hour", None),
        ("Get it today|Pickup: Ready in 1 hour|Shipping: Get it by Dec 4", 4),
        ("Click &amp; Collect|Get it tomorrow", None),
        ("Store pickup: get it tomorrow", None),
        ("Shipping|Get it tomorrow|Pickup: today", 2),
        ("Arrives by Dec 4|Pickup not available", 4),
        ("Delivery by Dec 4 or pick up today", 4),
        ("Get it by Dec 4 via USPS Priority Mail", 4),
        ("2 Day Delivery on thousands of items!", None),
        ("VIP360 2 Day Delivery", None),
        ("Express delivery in 1 day|Standard delivery in 5 days", 6),
        ("Get it as soon as tomorrow", None),
        ("Delivery Monday to Saturday", None),
        ("Delivery Wednesday - Friday, Dec 4", 4),
        ("Delivery 2 days after dispatch", None),
        ("Order today, get it by Friday", 4),
        ("On backorder|Delivery in 2 days", None),
        ("Pre-order|Arrives Dec 20", 20),
        ("Sold out|Arrives Dec 20", None),
    ],
)
def test_a_delivery_date_is_a_promise_for_this_order(lines, day):
    shown = "".join(f"<p>{one}</p>" for one in lines.split("|"))
    page = read(f'<p class="price">$40</p>{shown}{BUTTON}')
    assert page.offer.delivery_date == (day and date(2026, 12, day))


def test_streamed_parts_are_read_where_their_script_would_put_them():
    offer = read(
        markup(availability="InStock")
        + """<p class="price">$40</p><template id="B:1"></template><template id="B:3"></template>
        <div hidden id="S:1"><p>Sold &amp; shipped by</p><p>Lumen Inc</p><template id="P:2"></template></div>
        <div hidden id="S:2"><p>Pickup</p><p>Unavailable</p><p>FREE shipping to <button>04785</button></p></div>
        <div hidden id="S:3"><button disabled>Unavailable</button></div>
        <div hidden id="S:4"><p>Arrives tomorrow</p></div>"""
    ).offer
    assert (offer.seller_name, offer.shipping.cost.amount, offer.ship_to) == ("Lumen Inc", 0, "04785")
    assert (offer.stock_state, offer.delivery_date) == ("in_stock", None)


@pytest.mark.parametrize(
    ("lines", "expected"),
    [
        ("@|This price is exclusively for Amazon Prime members.|Regular price $45", ("Prime", 45)),
        ("My Best Buy Plus member price|@|Non-members: $50", ("My Best Buy Plus", 50)),
        ("@|Walmart+ price|Was $60", ("Walmart+", None)),
        ("@|Clubcard Price", ("Clubcard", None)),
        ("@|PLUS会员价|京东价 $48", ("PLUS", 48)),
        ("@|Members only price", ("shopexample", None)),
        ("@|Member price|$35", None),
        ("@|Member price $15", None),
        ("@|Member price|Sign in to see it", None),
        ("@|Join today and get the member price", None),
        ("@|Free delivery with Prime|Free shipping for members", None),
        ("@|<a href='/club'>Club price</a>", None),
        ("Non-member price|@", None),
        ("@|Red|Steel|Tall|Bright|Member price", None),
    ],
)
def test_a_price_for_members_is_told_by_the_words_beside_it(lines, expected):
    shown = "".join(f"<p>{one}</p>" for one in lines.split("|")).replace("<p>@", '<p class="price">$40')
    page = read(markup() + shown + BUTTON)
    assert (page.offer.sticker, "price_for_members" in codes(page)) == (40, bool(expected))
    assert (page.offer.membership, page.offer.regular_price) == (expected or (None, None))
