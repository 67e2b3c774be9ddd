"""Each shop's format, in small made-up files."""

import pytest


def variants(shop, code, *fields):
    return [tuple(one[field] for field in fields) for one in shop.show(code)["variants"]]


SHOPIFY = """Handle,Title,Body (HTML),Vendor,Type,Published,Option1 Name,Option1 Value,Variant SKU,Variant Grams,\
Variant Inventory Tracker,Variant Inventory Qty,Variant Inventory Policy,Variant Price,Variant Compare At Price,Image Src
tee,Tee,"<p>Soft,
light</p>",Acme,Shirts,true,Size,S,T,150,shopify,3,deny,10.00,12.00,a.jpg
tee,,,,,,,M,T,160,shopify,0,continue,11.00,,
tee,,,,,,,,,,,,,,,b.jpg
mug,Mug,,Acme,,FALSE,Title,Default Title,,0,,0,deny,5.00,,
tee,,,,,,,L,T,170,shopify,-1,deny,11.00,,
"""


def test_shopify_csv(shop):
    reply = shop.load(SHOPIFY)
    assert (reply["format"], reply["products"], reply["variants"], shop.faults(reply)) == (
        "shopify-csv",
        2,
        4,
        [],
    )
    assert variants(shop, "tee", "id", "options", "price", "list_price", "stock_state") == [
        ("tee/S", {"Size": "S"}, "10.00", "12.00", "in_stock"),
        ("tee/M", {"Size": "M"}, "11.00", None, "backorder"),
        ("tee/L", {"Size": "L"}, "11.00", None, "out_of_stock"),
    ]
    assert (shop.show("tee")["description"], shop.specs("tee/M")["weight"]) == ("Soft, light", 160)
    assert variants(shop, "mug", "options", "status", "stock_state") == [({}, "draft", None)]


def test_shopify_csv_in_the_new_layout_and_its_inventory_export(shop):
    shop.load(
        "Title,URL handle,Status,SKU,Option1 name,Option1 value,Price,Inventory tracker,Inventory quantity\n"
        "Tee,tee,active,T1,Size,S,10.00,shopify,3\n,tee,,T2,,M,11.00,shopify,1\n"
    )
    inventory = "Handle,Title,Option1 Name,Option1 Value,SKU,Location,Available\n" + "".join(
        f"tee,Tee,Size,M,T2,{place},{count}\n" for place, count in (("A", 2), ("B", "not stocked"), ("C", 5))
    )
    assert shop.load(inventory, name="inventory.csv")["kind"] == "update"
    assert variants(shop, "tee", "price", "quantity") == [("10.00", 3), ("11.00", 7)]


@pytest.mark.parametrize(
    "wrap", [lambda one: [one], lambda one: {"products": [one]}, lambda one: {"product": one}, dict]
)
def test_shopify_json(shop, wrap):
    product = {
        "id": 81,
        "handle": "tee",
        "title": "Tee",
        "published_at": "2025-01-01",
        "options": [{"name": "Size"}],
        "variants": [
            {"id": 91, "option1": "S", "price": "10.00", "available": False, "grams": 150},
            {"id": 92, "option1": "M", "price": "11.00", "compare_at_price": "14.00", "available": True},
        ],
    }
    assert shop.load(wrap(product))["format"] == "shopify-json"
    assert variants(shop, "81", "id", "list_price", "stock_state") == [
        ("tee/S", None, "out_of_stock"),
        ("tee/M", "14.00", "in_stock"),
    ]
    assert shop.show("91")["price"] == "10.00"


WOO_ROWS = """
12,variation,,Tee - S,1,0,visible,,,,,taxable,parent,1,4,,0,0,,,,,1,,8,10,,,,,,,id:11,Size,S,,1
11,variable,tee,Tee,1,0,visible,Soft.,Light.\\nWarm.,,,taxable,,1,,,0,0,"0,2",30,20,1,1,,,,"Men > Tops, Sale",,,,,,,Size,"S, M",1,1
13,variation,,Tee - M,1,0,visible,,,,2020-01-01,taxable,parent,1,0,,notify,0,,,,,1,,8,11,,,,,,,tee,Size,M,,1
14,"simple, virtual",,Gift,-1,0,visible,,,,,taxable,,0,,,0,0,,,,,1,,,5,,,,,,,,,,,
"""
WOO_ENGLISH = (
    "ID,Type,SKU,Name,Published,Is featured?,Visibility in catalog,Short description,Description,"
    "Date sale price starts,Date sale price ends,Tax status,Tax class,In stock?,Stock,Low stock amount,"
    "Backorders allowed?,Sold individually?,Weight (kg),Length (cm),Width (cm),Height (cm),"
    "Allow customer reviews?,Purchase note,Sale price,Regular price,Categories,Tags,Shipping class,Images,"
    "Download limit,Download expiry days,Parent,"
    "Attribute 1 name,Attribute 1 value(s),Attribute 1 visible,Attribute 1 global"
)


@pytest.mark.parametrize(
    "language", [str, lambda header: "".join(chr(ord(c) + 848) if "a" <= c <= "q" else c for c in header)]
)
def test_woocommerce_in_any_language(shop, language):
    header = ",".join(
        language(name) + sign + unit
        for name, sign, unit in (one.partition(" (") for one in WOO_ENGLISH.split(","))
    )
    reply = shop.load(header + WOO_ROWS)
    assert (reply["format"], reply["products"], reply["variants"]) == ("woocommerce-csv", 2, 3)
    assert variants(shop, "tee", "options", "price", "stock_state") == [
        ({"Size": "S"}, "8.00", "in_stock"),
        ({"Size": "M"}, "11.00", "backorder"),
    ]
    assert shop.specs("12") == {"size": "S", "weight": 200, "length": 300, "width": 200, "height": 10}
    product = shop.show("11")
    assert (product["categories"], product["description"]) == (["Men > Tops", "Sale"], "Soft.\nLight.\nWarm.")
    assert variants(shop, "14", "status", "stock_state") == [("draft", "out_of_stock")]


def test_magento(shop):
    reply = shop.load(
        "sku,store_view_code,product_type,categories,name,product_online,price,special_price,qty,is_in_stock,"
        "additional_attributes,configurable_variations\n"
        'T-S,,simple,,Tee-S,1,10,8,5.0000,1,"size=S,has_options=0",\n'
        "T-M,,simple,,Tee-M,2,11,,1,1,size=M,\n"
        'T,,configurable,"Root/Men/Tops,Root",Tee,1,,,0,1,"material=Wool, brushed,cost=3","sku=T-S,size=S|sku=T-M,size=M"\n'
        "T-S,de,simple,,Hemd-S,,,,,,,\n"
    )
    assert (reply["products"], reply["variants"], shop.faults(reply)) == (1, 2, [])
    assert variants(shop, "T", "price", "quantity", "status") == [
        ("8.00", 5, "active"),
        ("11.00", 1, "draft"),
    ]
    assert (shop.show("T")["categories"], shop.specs("T-S")) == (
        ["Men > Tops"],
        {"size": "S", "material": "Wool, brushed"},
    )


ITEM = """<g:id>{0}</g:id><title>Jacket, {0}</title><g:item_group_id>j</g:item_group_id><g:size>{0}</g:size>
<g:shipping><g:price>5 EUR</g:price></g:shipping><g:price>100.00 EUR</g:price><g:sale_price>80.00 EUR</g:sale_price>
<g:sale_price_effective_date>2020-01-01T00:00Z/{1}-01-01T00:00Z</g:sale_price_effective_date>
<g:availability>in_stock</g:availability><g:description><![CDATA[<p>Not </item> yet</p>]]></g:description>
<g:product_detail><g:attribute_name>Weight</g:attribute_name><g:attribute_value>1 lb</g:attribute_value></g:product_detail>"""


@pytest.mark.parametrize(
    ("outer", "tag"),
    [
        ('<rss xmlns:g="urn:g"><channel><!-- <item> -->{}</channel></rss>', "item"),
        ('<feed xmlns="urn:atom">{}</feed>', "entry"),
    ],
)
def test_google_merchant_xml(shop, outer, tag):
    reply = shop.load(
        outer.format("".join(f"<{tag}>{ITEM.format(*one)}</{tag}>" for one in (("S", 2021), ("M", 2100))))
    )
    assert (reply["format"], reply["warnings"], shop.show("j")["name"]) == ("google-merchant", [], "Jacket")
    assert variants(shop, "j", "options", "price", "currency") == [
        ({"size": "S"}, "100.00", "EUR"),
        ({"size": "M"}, "80.00", "EUR"),
    ]
    assert shop.specs("S")["weight"] == pytest.approx(453.59, abs=0.01)


def test_broken_xml_spoils_no_text_and_no_other_product(shop):
    items = (
        "<item><id>a</id><title>A &nbsp;& B\x1d</title><description>x<br>y < 5</description><price>3</price>"
    )
    shop.load(f"<rss><channel>{items}<item><id>b</id><title>C &amp; D</title></item></channel></rss>")
    first = shop.show("a")
    assert (first["name"], first["description"], first["price"]) == ("A & B", "x\ny < 5", "3.00")
    assert shop.show("b")["name"] == "C & D"


def test_an_entity_is_never_expanded(shop, tmp_path):
    (tmp_path / "secret").write_text("hunter2")
    doctype = f'<!DOCTYPE rss [<!ENTITY x SYSTEM "{(tmp_path / "secret").as_uri()}">]>'
    shop.load(f"{doctype}<rss><item><id>a</id><title>A &x;</title></item></rss>")
    assert shop.show("a")["name"] == "A &x;"


def test_yandex_yml(shop):
    content = """<?xml version="1.0" encoding="windows-1251"?><yml_catalog date="2024-03-01T09:00+03:00"><shop>
    <categories><category id="1">Кухня</category><category id="2" parentId="1">Чайники</category></categories>
    <offers><offer id="01" аvailable="false" type="vendor.model"><typePrefix>Чайник</typePrefix><vendor>Вега</vendor>
    <model>К1</model><price>1990</price><oldprice>2490</oldprice><currencyId>RUR</currencyId><categoryId>2</categoryId>
    <weight>1.250</weight><param name="Объем" unit="л">1,7</param></offer></offers></shop></yml_catalog>"""
    shop.load(content.encode("cp1251"))
    product = shop.show("01")
    assert (product["name"], product["categories"]) == ("Чайник Вега К1", ["Кухня > Чайники"])
    assert variants(shop, "01", "price", "list_price", "currency", "stock_state", "stock_at") == [
        ("1990.00", "2490.00", "RUB", "out_of_stock", "2024-03-01T06:00:00+00:00")
    ]
    assert shop.specs("01") == {"volume": 1.7, "weight": 1250, "model": "К1"}


def test_map_renames_the_specs_of_a_shops_own_format_in_any_case(shop):
    shop.load(
        '<yml_catalog><offer id="1"><name>Kettle</name><param name="Code">4006381333931</param>'
        '<param name="Shelf">B2</param></offer></yml_catalog>',
        "--map",
        "code=GTIN,shelf=Ignore",
    )
    assert (variants(shop, "1", "id", "gtin"), shop.specs("1")) == ([("1", "4006381333931")], {})


def test_icecat(shop):
    reply = shop.load(
        '<ICECAT-interface><Product ID="3" Prod_id="K-1" Title="Vega K1"><ProductRelated><Product ID="4" Title="Lid">'
        '<Supplier Name="Other"/></Product></ProductRelated><ProductFeature Value="5.1" Presentation_Value="12,9 cm (5.1 Zoll)">'
        '<Feature><Name Value="Bildschirmdiagonale"/></Feature></ProductFeature><Supplier Name="Vega"/></Product></ICECAT-interface>'
    )
    assert (reply["products"], reply["warnings"]) == (1, [])
    assert (shop.show("K-1")["brand"], shop.specs("3")) == ("Vega", {"screen_size": 129})


@pytest.mark.parametrize(
    "inventory",
    [
        "Handle,Option1 Value,Location,Available\ntee,S,A,7\ntee,M,A,0\ntee,S,B,1\n",
        "Handle,Title,Option1 Value,HS Code,COO,Shop,Depot\ntee,Tee,S,,,7,1\ntee,Tee,M,,,0,not stocked\n",
    ],
)
def test_shopify_inventory_adds_up_its_locations(shop, inventory):
    shop.load(SHOPIFY)
    assert shop.load(inventory, name="inventory.csv")["warnings"] == []
    assert variants(shop, "tee", "price", "quantity", "stock_state")[:2] == [
        ("10.00", 8, "in_stock"),
        ("11.00", 0, "backorder"),
    ]


def test_shopify_graphql(shop):
    variant = {"sku": "T", "price": {"amount": "10.0", "currencyCode": "CAD"}, "availableForSale": True}
    variant["selectedOptions"] = [{"name": "Size", "value": "S"}]
    product = {"handle": "tee", "title": "Tee", "variants": {"edges": [{"node": variant}]}}
    shop.load({"data": {"products": {"edges": [{"cursor": "x", "node": product}]}}})
    assert variants(shop, "tee", "options", "price", "currency", "stock_state") == [
        ({"Size": "S"}, "10.00", "CAD", "in_stock")
    ]


def test_a_woocommerce_export_of_some_columns(shop):
    shop.load(
        "ID,SKU,Nombre,Publicado,Día en que empieza el precio rebajado,Día en que termina el precio rebajado,"
        "Precio rebajado,Precio normal,Superior\n"
        "1,200,Camisa,-1,,2020-01-01,10,20,\n200,,Gorra,1,,,,,\n3,,Gorra - S,1,,,,5,id:200\n"
    )
    assert (variants(shop, "1", "price", "status"), variants(shop, "200", "id", "price")) == (
        [("20.00", "draft")],
        [("3", "5.00")],
    )


@pytest.mark.parametrize(
    "terms",
    [
        {"price": "18", "regular_price": "20", "sale_price": "9", "stock_status": "instock"},
        {"prices": {"price": "1800", "regular_price": "2000", "currency_minor_unit": 2}, "is_in_stock": True},
    ],
)
def test_woocommerce_json(shop, terms):
    shop.load([{"id": 1, "name": "Cap", "on_sale": True, **terms}])
    assert variants(shop, "1", "price", "list_price", "stock_state") == [("18.00", "20.00", "in_stock")]


@pytest.mark.parametrize("header", ["source_code,sku,status,quantity", "Source Code,SKU,Status,Quantity"])
def test_magento_1_and_the_stock_of_several_warehouses(shop, header):
    shop.load(
        "sku,_store,_type,_category,name,status,price,qty,is_in_stock,display_size,"
        "_super_products_sku,_super_attribute_code,_super_attribute_option\n"
        "T-S,,simple,,Tee-S,1,10,5,1,6 in,,,\n,de,,,Hemd,,,,,,,,\nT-M,,simple,,Tee-M,2,11,5,1,6 in,,,\n"
        "T,,configurable,Men,Tee,1,10,0,1,,T-S,size,S\n,,,Sale,,,,,,,T-M,size,M\n"
    )
    shop.load(f"{header}\na,T-S,1,2.0000\na,T-M,0,4\nb,T-S,1,1\n", name="stock.csv")
    assert variants(shop, "T", "options", "status", "quantity") == [
        ({"size": "S"}, "active", 3),
        ({"size": "M"}, "draft", 0),
    ]
    assert (shop.ids(), shop.show("T")["categories"], shop.specs("T")["screen_size"]) == (
        ["T"],
        ["Men", "Sale"],
        152.4,
    )


@pytest.mark.parametrize(
    "feed",
    [
        "ID,Type,Name,Visibility in catalog,Regular price,Parent\n1,simple,Cap,search,5,\n2,simple,Hat,hidden,5,\n",
        "ID,Type,Name,Visibility in catalog,Regular price,Parent\n1,simple,Cap,visible,5,\n"
        "2,variable,Hat,hidden,,\n3,variation,Hat - S,visible,5,id:2\n",
        [
            {
                "id": id,
                "name": "Hat",
                "on_sale": False,
                "stock_status": "instock",
                "catalog_visibility": shown,
            }
            for id, shown in ((1, "catalog"), (2, "hidden"))
        ],
        "sku,name,price,visibility,configurable_variations\n1-S,Cap-S,5,Not Visible Individually,\n"
        '1,Cap,5,Catalog,"sku=1-S,size=S"\n2,Hat,5,Not Visible Individually,\n',
    ],
    ids=["woocommerce", "variable", "json", "magento"],
)
def test_a_product_that_the_shop_hides_is_not_for_sale(shop, feed):
    reply = shop.load(feed, "--currency", "USD")
    assert (reply["products"], shop.ids(), shop.codes(reply).count("hidden_product")) == (2, ["1"], 1)


def test_a_magento_variant_that_is_listed_without_its_product_stays_for_sale(shop):
    part = "sku,name,price,visibility,configurable_variations\nT-S,Tee-S,5,Not Visible Individually,\n"
    shop.load(part + 'T,Tee,5,Catalog,"sku=T-S,size=S"\n')
    shop.load(part)
    assert shop.ids() == ["T"]
