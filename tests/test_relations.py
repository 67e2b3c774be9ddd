"""Fits and orders: how their files are read, and what they decide."""

import json
from pathlib import Path

import pytest
import xlsxwriter

pytestmark = pytest.mark.usefixtures("stores")

POTS = (
    "id,name,price,stock\nstove,Ember X2 Stove,$60,5\na,Nest Pot,$25,5\nb,Camp Pot,$20,5\nc,Big Pot,$30,5\n"
)


@pytest.fixture
def verdicts(shop):
    shop.load(POTS)

    def verdicts(content, *options, name="fits.csv", host="Ember X2"):
        shop.load(content, "--as", "fits", *options, name=name)
        reply = shop.recommend(f"pot that fits {host}")
        barred = [one["variant_id"] for one in reply["excluded"] if one["reason"] == "incompatible"]
        return [one["variant_id"] for one in reply["items"]], barred

    return verdicts


@pytest.mark.parametrize(
    "content",
    [
        "product_id,fits,does not fit\na,stove,\nc,,stove\n",
        "model;parts;incompatible\nEmber X2 Stove;a;c\n",
        "sku\thost\trelation\nA\tstove\tworks-with\nC\tstove\tdoes-not-fit\nB\tstove\twith adapter\n",
        "part,device,compatible,notes\na,stove,yes,snug\nc,stove,no,too wide\n",
        "part name,part id,model,fit\nNest,a,stove,fits\nBig,c,stove,doesn't fit\n",
        "pot,burner,compatible?\na,stove,Y\nc,stove,N\n",
        "part,model,result\na,stove,ok\nc,stove,no\nb,stove,untested\n",
        "part,model,status\na,stove,fits\nc,stove,does not fit!! too wide\nb,stove,unverified\n",
        "part,fits,doesn’t fit\na,stove,\nc,,stove\n",
        "part,fits,non-compatible\na,stove,\nc,,stove\n",
        "a,stove,fits\nc,stove,does not fit\n",
        'product,fits,does not fit\nNest Pot,"other, stove",\nBig Pot,stove,stove\n',
        'Fit list for 2026\nproduct,fits,does not fit\na,x | stove,\nc,,"x\nstove"\n',
        "\ufeffsep=;\r\nProduct ID;Fits;Does Not Fit\r\na;stove;\r\nc;;stove\r\n".encode("utf-16"),
        [{"id": "a", "fits": ["x", "stove"]}, {"id": "c", "does_not_fit": "stove"}],
    ],
)
def test_layouts_of_fits(verdicts, content):
    assert verdicts(content) == (["a"], ["c"])


def test_a_workbook_of_fits(verdicts):
    with xlsxwriter.Workbook("made.xlsx") as book:
        sheet = book.add_worksheet()
        sheet.write_row(0, 0, ["Model", "Parts"])
        sheet.write_row(1, 0, ["Ember X2 Stove", "a, b"])
    assert verdicts(Path("made.xlsx")) == (["b", "a"], [])


def test_the_name_of_a_file_can_say_that_nothing_in_it_fits(verdicts):
    assert verdicts("sku,model\na,stove\n", name="does-not-fit.csv") == ([], ["a"])


def test_a_list_without_quotes_runs_on(verdicts):
    assert verdicts("model,parts\nstove,a,b\n") == (["b", "a"], [])


def test_make_model_and_year_are_one_host(verdicts):
    content = "sku,make,model,year\na,Rover,Trek,2015-2018\nb,Rover,Trek,2019\n"
    assert verdicts(content, host="my 2017 Rover Trek") == (["a"], [])


def test_a_model_that_could_be_several_is_asked_about(shop, verdicts):
    verdicts("model,part\nGale 12 Pro,a\nGale 14 Cooker,b\nGale 15 Cooker,c\n")
    for host, choices in (
        ("Gale 12", ["Gale 12 Pro"]),
        ("a Gale cooker", ["Gale 14 Cooker", "Gale 15 Cooker"]),
    ):
        reply = shop.recommend(f"pot that fits {host}")
        assert (reply["items"], reply["question"]["code"], reply["question"]["choices"]) == (
            [],
            "which_model",
            choices,
        )


def test_an_unknown_model_is_escalated_and_never_relaxed(shop, verdicts):
    verdicts("a,stove\n")
    reply = shop.recommend("pot that fits the Jet 9000")
    assert (reply["outcome"], reply["excluded_counts"]) == ("escalated", {"fit_unknown": 3})
    assert [one["reason"] for one in reply["escalations"]] == ["fit_unknown"]


def test_a_fit_of_one_variant_is_not_a_fit_of_another(shop):
    shop.load(
        "id,parent_id,name,size,price,stock\nlid-s,lid,Lid,S,$3,1\nlid-l,lid,Lid,L,$5,1\npan,,Pan,,$9,1\n"
    )
    shop.load("lid-l,pan\n", "--as", "fits", name="fits.csv")
    assert shop.offered("lid", "--fits", "pan") == ["lid-l"]


def test_a_column_of_the_feed_states_a_fit_and_the_graph_overrules_it(shop):
    shop.load(
        'id,name,price,stock,compatible with\na,Ink,$3,1,"Jet 20, Jet 30"\n'
        "b,Ink,$3,1,Jet 20 Pro\nc,Ink,$4,1,Jet 20\n"
    )
    assert shop.offered("ink for my Jet 20") == ["a", "c"]
    shop.load("sku,does not fit\nc,Jet 20\n", "--as", "fits", name="fits.csv")
    assert shop.offered("ink for my Jet 20") == ["a"]


def test_ids_of_one_feed_are_not_taken_for_anothers(shop):
    shop.load("id,name,price,stock\n1,Stove,$9,1\n2,Nest Pot,$3,1\n", name="ours.csv")
    shop.load("id,name,price,stock\n2,Flower Pot,$1,1\n7,Vase,$1,1\n8,Jug,$1,1\n", name="theirs.csv")
    shop.load("id,fits\n2,1\n", "--as", "fits", name="fits.csv")
    assert [one["name"] for one in shop.recommend("pot", "--fits", "1")["items"]] == ["Nest Pot"]


def test_fits_may_come_before_their_products(shop):
    assert shop.codes(shop.load("id,fits\na,stove\n", "--as", "fits", name="fits.csv")) == ["unknown_ids"]
    shop.load(POTS)
    assert shop.offered("pot for my Ember X2") == ["a"]


def test_a_file_replaces_its_own_fits_unless_it_is_damaged_or_a_dry_run(verdicts):
    verdicts("id,fits\na,stove\n")
    assert verdicts("id,fits\nc,stove\n", "--dry-run")[0] == ["a"]
    assert verdicts("id,fits\nb,stove\n")[0] == ["b"]
    assert verdicts('id,fits\nc,stove\na,"stove\n')[0] == ["b", "c"]


@pytest.mark.parametrize(
    "content",
    [
        "order_id,product_id\n1,stove\n1,c\n2,stove\n2,c\n2,a\n3,b\n",
        "Name,Financial Status,Lineitem name,Lineitem sku\n#1,paid,x,stove\n#1,,x,c\n#2,paid,x,stove\n"
        "#2,,x,c\n#2,,Nest Pot,\n"
        "#3,refunded,x,stove\n#3,,x,b\n",
        "Ember X2 Stove,Big Pot\nCamp Pot\nEmber X2 Stove,Big Pot,Nest Pot\n",
        'order,items\n1,"stove, c"\n2,stove|c|a\n',
        "order id,item 1,item 2,item 3\n1,stove,c,\n2,stove,c,a\n",
    ],
)
def test_layouts_of_orders(shop, content):
    shop.load(POTS)
    shop.load(content, "--as", "baskets", name="orders.csv")
    assert shop.offered("pot", "--cart", "stove") == ["c", "a", "b"]


def test_orders_add_up_without_counting_one_twice(shop):
    def size(content, *options):
        return shop.load(content, "--as", "baskets", *options, name="orders.csv")["relations"]["size"]

    assert [
        size("order,sku\n1,a\n2,a\n"),
        size("order,sku\n2,a\n3,b\n"),
        size("order,sku\n3,b\n", "--replace"),
    ] == [2, 3, 1]


def test_being_bought_together_is_no_fit(outdoor):
    assert outdoor.offered("", "--cart", "ember-x2") == ["screen", "gas", "nest-pot"]
    assert outdoor.offered("pot", "--cart", "ember-x2") == ["camp-pot", "nest-pot"]


@pytest.mark.parametrize(
    ("kind", "content", "said"),
    [
        ("fits", "", "empty"),
        ("fits", "sku\na\nb\n", "two columns"),
        ("fits", "sku,fits\n", "lists no pair"),
        ("fits", "<html></html>", "not a table"),
        ("baskets", "date,product,total\n2026-01-01,a,3\n", "order ids"),
    ],
)
def test_a_bad_file_is_refused_and_nothing_is_lost(outdoor, kind, content, said):
    before = outdoor.json("feeds")["relations"]
    assert said in outdoor.refusal("import", outdoor.save(content, f"{kind}.csv"), "--as", kind)
    assert outdoor.json("feeds")["relations"] == before


def test_a_column_that_is_not_there_is_named_as_it_was_typed(shop):
    file = shop.save("sku,fits\na,b\n", "fits.csv")
    assert "'Part No'" in shop.refusal("import", file, "--as", "fits", "--map", "Part No=sku")


def test_a_file_of_fits_can_be_deleted(outdoor):
    assert [one["name"] for one in outdoor.json("feeds", "--delete", "fits:fits")["relations"]] == ["orders"]
    assert outdoor.offered("pot that fits the Ember X2 stove") == []


def test_an_export_carries_fits_orders_the_queue_and_the_policy(outdoor, home, monkeypatch):
    (home / "policy.toml").write_text('[restricted.fuel]\ncategories = "Fuel"')
    outdoor.recommend("knife")
    outdoor.json("review", "--resolve", "1", "--by", "legal")
    outdoor.recommend("knife")
    items = outdoor.recommend("", "--cart", "ember-x2")["items"]
    before = outdoor.json("review", "--all"), items
    assert outdoor.run("export", "-o", "all.jsonl").exit_code == 0
    monkeypatch.setenv("WEIGHUP_HOME", "elsewhere")
    for _ in range(2):
        outdoor.json("import", "all.jsonl")
    assert json.dumps(before) == json.dumps(
        (outdoor.json("review", "--all"), outdoor.recommend("", "--cart", "ember-x2")["items"])
    )


def test_real_parts_fit_only_the_models_that_list_them(shop, corpus):
    shop.load((corpus / "relations/parts-dishwasher.csv").read_bytes(), "--currency", "USD")
    models = (corpus / "relations/model-parts-dishwasher.csv").read_text(encoding="utf-8")
    shop.load(models, "--as", "fits", name="fits.csv")
    for line in models.splitlines()[1::10]:
        model, _, parts = line.partition(",")
        assert {*shop.offered(f"parts that fit {model}")} <= {*parts.replace("|", " ").split()}
    assert shop.offered("lower spray arm for my 004621710a")[0] == "PS11770610"


@pytest.mark.parametrize(
    ("content", "name"),
    [
        ("part,model,incompatible\nc,stove,yes\n", "fits.csv"),
        ("part,model,does not fit\nc,stove,TRUE\n", "fits.csv"),
        ("part,cannot fit\nc,stove\n", "fits.csv"),
        ("product,accessory\nstove,c\n", "incompatible.csv"),
    ],
)
def test_a_denial_is_never_read_as_a_fit(verdicts, content, name):
    assert verdicts(content, name=name) == ([], ["c"])


def test_pairs_that_a_new_file_drops_are_counted(outdoor):
    reply = outdoor.json("import", outdoor.save("part,fits\ngas,ember-x2\n", "fits.csv"), "--as", "fits")
    assert reply["warnings"][0]["message"].startswith("5 pairs that 'fits:fits' had before")


def test_an_order_that_is_refunded_later_no_longer_counts(outdoor):
    def orders(content):
        file = outdoor.save(content, "sales.csv")
        return outdoor.json("import", file, "--as", "baskets")["relations"]

    assert orders("order id,status,items\n7,paid,ember-x2,gas,screen\n8,paid,gas\n")["ids"] == 3
    assert orders("order id,status,items\n7,refunded,ember-x2\n")["size"] == 1


PRINTERS = """id,name,price,stock,not compatible with,compatible with,status
p2,Inkra J200 Printer,$90,1,,,
p3,Inkra Secret Printer,$90,1,,,draft
k20,Black Ink,$14,1,,,
r1,Cheap Ink (not for J200),$1,1,,,
r2,Plain Ink for J200,$2,1,J200,,
r3,Any Ink,$3,1,,All except J200,
m1,Gluco One Meter,$20,1,,,
s1,Gluco One Test Strips,$18,1,,,
s2,Gluco Pro Test Strips,$15,1,,,
"""


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("ink that fits J200", ["k20"]),
        ("J200 ink", ["k20"]),
        ("will k20 work in my J200?", ["k20"]),
        ("J200 printer", ["p2"]),
        ("ink for Inkra J300", []),
        ("ink for my Zebrix printer", []),
        ("strips for my Gluco One", ["s1"]),
        ("Gluco One test strips", ["s1"]),
    ],
)
def test_a_model_is_a_fit_however_it_is_put_and_a_product_s_own_denial_counts(shop, text, expected):
    shop.load(PRINTERS)
    shop.load("part,fits\nk20,p2\ns1,m1\n", "--as", "fits", name="fits.csv")
    assert shop.offered(text) == expected
    assert "Secret" not in json.dumps(shop.recommend("ink that fits Inkra printer"))


def test_a_budget_for_each_thing_or_for_both(outdoor):
    assert outdoor.offered("a stove under $70 and a pot under $30") == ["ember-x2", "nest-pot"]
    assert outdoor.offered("a stove under $50 and a pot under $100") == []
    assert "bundle at $85.00" in outdoor.recommend("a stove and a pot under $70")["question"]["message"]


def test_a_spare_part_is_not_offered_as_if_it_fitted(outdoor):
    assert "fit_unchecked" in outdoor.codes(outdoor.recommend("a replacement pot"))
    assert "fit_unchecked" not in outdoor.codes(outdoor.recommend("replacement trail shoes"))
    assert outdoor.recommend("a replacement windscreen for my stove")["question"]["code"] == "which_model"
    assert outdoor.recommend("a spare pot for my dad")["items"]
