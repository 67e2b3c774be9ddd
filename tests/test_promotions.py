import pytest

from weighup.formats.offer_cells import Amounts
from weighup.formats.promotions import read_promotions


def read(text):
    return read_promotions(text, Amounts("CNY", None, ("USD",), None))


def told(one):
    parts = {
        "": one.saving,
        "every " if one.repeats else "from ": one.minimum,
        "max ": one.cap,
        f"on {one.cheap_pieces} of " if one.cheap_pieces else "pieces ": one.pieces,
        "@": one.layer,
    }
    return " ".join(f"{label}{value}" for label, value in parts.items() if value)


@pytest.mark.parametrize(
    ("texts", "meaning"),
    [
        (
            "满300减30|300-30|满300-30|满三百减三十|满300元减30元|满¥300减¥30|满３００减３０|满 300 减 30",
            "¥30 from ¥300",
        ),
        ("每满300减50|每300-50|每满300减50，上不封顶|618每满300减50", "¥50 every ¥300"),
        ("跨店每满300减50|双11跨店每满300减50|cross-shop 每满300减50", "¥50 every ¥300 @cross_shop"),
        ("每满200减30，最高减90|每满200减30(最多减90)|每满200减30，90元封顶", "¥30 every ¥200 max ¥90"),
        (
            "满199减20，满299减40|满199减20 满299减40|满199减20满299减40|199-20,299-40",
            "¥20 from ¥199; ¥40 from ¥299",
        ),
        (
            "店铺满300减30+跨店每满300减50|店铺券满300减30；跨店每满300减50",
            "¥30 from ¥300 @shop; ¥50 every ¥300 @cross_shop",
        ),
        ("满1,000减100", "¥100 from ¥1,000"),
        ("八五折|85折|8.5折|15% off|15%", "15%"),
        ("满200打9折", "10% from ¥200"),
        ("满2件9折3件8折|2件9折，3件8折|满两件九折，满三件八折", "10% pieces 2; 20% pieces 3"),
        ("buy 3, save 10%|10% off 3+ items", "10% pieces 3"),
        ("第二件半价|BOGO 50% off|buy one, get one half price|second half price", "50% on 1 of 2 @item"),
        ("买二送一|buy 2 get 1 free|3 for 2|第3件0元", "100% on 1 of 3 @item"),
        ("88VIP 95折|95折", "5%"),
        ("88VIP满5000减400|满5千减400|满五千减四百", "¥400 from ¥5,000"),
        ("满3免1|3 für 2|Nimm 3 zahl 2|Nimm 3, zahl 2", "100% on 1 of 3 @item"),
        ("ab 2 Stück 10% Rabatt", "10% pieces 2"),
        ("20% auf den zweiten Artikel", "20% on 1 of 2 @item"),
        ("5 € Rabatt je Artikel", "€5 @item"),
        ("10 € Gutschein (MBW 50 €)", "€10 from €50"),
        ("10% off your first order|10% student discount|Extra 10% off with code SAVE10|新人专享9折", "10%"),
        ("10元红包", "¥10 @payment"),
        ("20|-20|立减20|无门槛20元券", "¥20"),
        (
            "$15 off $75|$15 off $75+|Spend $75, get $15 off|15 USD off 75 USD|$15 off orders over $75",
            "$15 from $75",
        ),
        ("$15 off $75 + 10% student", "$15 from $75; 10%"),
        ("10% off orders over $50, max $20", "10% from $50 max $20"),
        ("Spend $50, get $10 off, spend $100, get $25 off", "$10 from $50; $25 from $100"),
        ("$10 off every $100|Save $10 for every $100 you spend", "$10 every $100"),
        ("$10 off with code SAVE10|$10 off, ends Dec 31", "$10"),
        ("$5 off each", "$5 @item"),
        ("10€ Rabatt ab 50€", "€10 from €50"),
        ("|0|无|no|n/a", ""),
    ],
)
def test_promotions_are_read_as_shops_write_them(texts, meaning):
    for text in texts.split("|"):
        terms = read(text)
        assert ("; ".join(map(told, terms.promotions)), terms.unread) == (meaning, []), text


@pytest.mark.parametrize(
    "text",
    [
        *["第二件10元", "3件99元", "3 for $10", "满100送20", "满100返10", "5% cashback", "$5 off shipping"],
        *[
            "券后199",
            "低至5折",
            "5折起",
            "10折",
            "0折",
            "8.88折",
            "已减30",
            "20% off one item",
            "10% restocking fee",
            "20% deposit",
            "0.1",
        ],
        *["Spend $50 get $10 Kohl's Cash", "20% off your highest priced item", "19% MwSt. geschenkt"],
        *[
            "Free shipping with Prime",
            "buy 0 get 0",
            "No free shipping",
            "江浙沪包邮",
            "限前100名, 满300减30",
        ],
        *["up to 50% off", "10-20% off", "SAVE10", "满30减300", "满300减30，限前100名", "不包邮", "120% off"],
    ],
)
def test_what_is_no_sure_discount_stays_unread(text):
    terms = read(text)
    assert (terms.promotions, len(terms.unread)) == ([], 1)


@pytest.mark.parametrize("text", ["满99包邮", "free shipping over ¥99", "free shipping on orders ¥99+"])
def test_free_shipping_is_a_threshold_and_no_discount(text):
    terms = read(text)
    assert [(one.kind, str(one.minimum), one.saving) for one in terms.promotions] == [
        ("shipping", "¥99", None)
    ]


@pytest.mark.parametrize(
    ("text", "kinds"), [("满199减20，满299减40", 1), ("满300减30或9折", 1), ("满199减20+满299减40", 2)]
)
def test_only_a_plus_makes_promotions_of_one_kind_stack(text, kinds):
    assert len({(one.kind, one.stack) for one in read(text).promotions}) == kinds
