"""The pages without scripts: what each form does with what people give it."""

import io
import json
import re
from itertools import pairwise

import openpyxl
import pytest
from served import EXAMPLES, Server

from weighup.messages import catalogue
from weighup.store import desk
from weighup.store.state import open_state
from weighup.web.pages.routes import PAGES
from weighup.web.pages.wording import PHRASES, reworded

pytestmark = pytest.mark.slow

PAGE_FILES = [EXAMPLES / "pages/aster.html", EXAMPLES / "pages/boreal.html"]
TWO = "name,price,weight\nAlpha,$10,2 kg\nBeta,$20,1 kg\n"


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with (own := Server(tmp_path_factory.mktemp("forms")).stock_up()).serving():
        yield own


@pytest.fixture
def visitor(server):
    return server.visitor()


def scores(reply):
    return {one["name"]: one["total_score"] for one in reply["comparison_matrix"]["products"]}


@pytest.mark.parametrize("files", [[EXAMPLES / "laptops.csv"], [EXAMPLES / "kettles-de.csv"], PAGE_FILES])
def test_a_comparison_is_the_commands(server, visitor, files):
    expected = server.command("compare", *files)
    visitor.open("/compare").press("Compare", files=files)
    assert visitor.texts(".total strong") == [f"{one:.1f}" for one in scores(expected).values()]
    assert scores(visitor.press("JSON").reply.json()) == scores(expected)
    assert scores(visitor.press("Rerank").press("JSON").reply.json()) == scores(expected)


def test_real_pages_compare_as_at_the_command_line(server, visitor, corpus):
    pages = sorted((corpus / "pages").rglob("*.html*"))[::9]
    compared = 0
    for pair in pairwise(pages):
        if not visitor.open("/compare").press("Compare", files=pair).errors:
            assert [*scores(visitor.press("JSON").reply.json()).values()] == [
                *scores(server.command("compare", *pair)).values()
            ]
            compared += 1
    assert compared > 1


@pytest.mark.parametrize(
    "pasted",
    [
        TWO,
        TWO.replace(",", "\t").replace("\n", "\r\n"),
        "\tAlpha\tBeta\nPrice\t$10\t$20\nWeight\t2 kg\t1 kg",
        "Alpha\nPrice: $10\nWeight: 2 kg\n\nBeta\nPrice: $20\nItem Weight: 1000 g",
    ],
)
def test_specs_may_be_pasted(visitor, pasted):
    assert "Alpha ($10, score 62.5" in visitor.open("/compare?example").press("Compare", pasted=pasted).answer


def test_picks_from_the_catalog(visitor):
    visitor.open("/compare").press("Find", search="headphones")
    codes = [one.attributes["value"] for one in visitor.page.css("[name=id]")][:2]
    assert len(visitor.press("Compare", id=codes).texts(".matrix thead th")) == 2
    assert (
        visitor.open("/catalog?term=headphones")
        .press("Compare the ticked", id=codes)
        .answer.startswith("Best overall")
    )


def test_a_new_sheet_replaces_the_old_and_its_weights_but_a_further_page_joins(visitor):
    visitor.open("/compare?example").press("Rerank", {"weight:price": "100", "cell:pro:price": "$1"})
    visitor.press("Compare", files=[("two.csv", TWO)])
    assert "Alpha ($10, score 62.5" in visitor.answer
    assert "one more page" in visitor.press("Compare", files=PAGE_FILES[:1]).errors["files"]
    assert len(visitor.press("Compare", files=PAGE_FILES[1:]).texts(".matrix thead th")) == 2


def test_corrections_and_weights_outlive_a_mistake_elsewhere(visitor):
    visitor.open("/compare").press("Compare", pasted=TWO, editing="yes")
    cell = next(
        name for name in visitor.fields() if name.startswith("cell:") and visitor.fields()[name] == ["$20"]
    )
    visitor.press("Rerank", {cell: "$5", "weight:price": "1", "editing": None})
    assert "where" in visitor.press("Compare", where="weight <").errors
    assert "Beta ($5, score 100" in visitor.press("Compare", where="").answer
    assert visitor.fields()["weight:price"] == ["1"]
    assert "Beta ($20" in visitor.press("Undo").answer
    assert "Alpha" in visitor.press("Reset").answer


def test_weights_that_are_all_zero_are_said_and_the_sliders_stay(visitor):
    visitor.open("/compare").press("Compare", pasted=TWO).press(
        "Rerank", {"weight:price": "0", "weight:weight": "0"}
    )
    assert ([*visitor.errors], len(visitor.page.css("[type=range]"))) == (["weights"], 2)
    assert "Beta" in visitor.press("Rerank", {"weight:weight": "3"}).answer
    assert len(visitor.page.css("[type=range]")) == 2


def test_a_download_holds_every_product_of_a_long_sheet(visitor):
    sheet = "name,price,weight\n" + "".join(f"=P{n},${n + 1},{60 - n} kg\n" for n in range(50))
    assert len(visitor.open("/compare").press("Compare", pasted=sheet).texts(".matrix thead th")) == 10
    assert len(visitor.press("CSV").reply.text.splitlines()) == 51
    book = openpyxl.load_workbook(io.BytesIO(visitor.press("Excel").reply.content))
    assert not any(cell.data_type == "f" for sheet in book for row in sheet for cell in row)
    assert (
        visitor.press("Web page").reply.headers["content-disposition"]
        == 'attachment; filename="comparison.html"'
    )


ROW = {"shop:0": "Acme", "price:0": "$10", "shipping:0": "free", "ship_to": "US-OR"}
RATE = {"hotel:0": "Park", "total:0": "$200", "tax:0": "0", "nights": "2"}
GRID = {"name:0": "Kiosk", "name:1": "Web", "score:0:0": "2", "score:0:1": "4,5"}


@pytest.mark.parametrize(
    ("path", "button", "typed", "field", "said"),
    [
        ("/compare", "Compare", {"budget": "100"}, "files", "Drop a file"),
        ("/compare", "Compare", {"pasted": "\n just words"}, "pasted", ""),
        ("/compare", "Compare", {"pasted": TWO, "where": "wieght < 3"}, "where", "'weight'"),
        ("/compare", "Compare", {"pasted": TWO, "budget": "lots"}, "budget", "lots"),
        ("/compare", "Compare", {"pasted": TWO, "rates": "EUR"}, "rates", "EUR=1.10"),
        ("/compare", "Compare", {"pasted": TWO, "currency": "Taler"}, "currency", "Taler"),
        ("/compare", "Compare", {"pasted": TWO, "direction": "weight=up"}, "direction", "higher"),
        ("/compare", "Compare", {"pasted": TWO, "order": "cpu"}, "order", "i7"),
        ("/compare", "Compare", {"pasted": TWO, "bounds": "price=1"}, "bounds", "400..1200"),
        ("/compare", "Compare", {"pasted": TWO.replace("$20", "€20")}, "rates", "“Exchange rates”"),
        ("/compare", "Compare", {"pasted": "https://a.example/1\nhttps://b.example/2"}, "pasted", "offline"),
        ("/offers", "Rank", ROW | {"ship_to": ""}, "ship_to", "Where should it ship?"),
        ("/offers", "Rank", ROW | {"ship_to": "Atlantis"}, "ship_to", "Atlantis"),
        ("/offers", "Rank", ROW | {"ship_to": "US"}, "ship_to", "state"),
        ("/offers", "Rank", ROW | {"need_by": "soon"}, "need_by", "soon"),
        ("/offers", "Rank", ROW | {"quantity": "a few"}, "quantity", "whole number"),
        ("/offers", "Rank", ROW | {"quantity": "0"}, "quantity", "1"),
        ("/offers", "Rank", ROW | {"tax_rate": "high"}, "tax_rate", "not a number"),
        ("/offers", "Rank", ROW | {"shipping": "Nobody=4"}, "shipping", "Nobody"),
        ("/offers", "Rank", ROW | {"allow": "all"}, "allow", "L4"),
        ("/offers", "Rank", ROW | {"price:0": ""}, "price:0", "price"),
        ("/offers", "Rank", ROW | {"shop:0": ""}, "shop:0", "shop"),
        ("/offers", "Rank", ROW | {"sought": "a lamp\na mug"}, "sought", "one product"),
        ("/stays", "Rank", RATE | {"nights": "999"}, "nights", "366"),
        ("/stays", "Rank", {"place": "Rome"}, "check_in", "nights"),
        ("/stays", "Rank", RATE | {"parking": "Nowhere=3"}, "parking", "Nowhere"),
        ("/stays", "Rank", {"pasted": "https://booking.example/x"}, "pasted", "does not open"),
        ("/catalog", "Search", {"term": "shoe", "where": "wieght < 3"}, "where", "weight"),
        ("/recommend", "Ask", {"text": "x" * 1001}, "text", "1000"),
        ("/import", "Preview", {"currency": "USD"}, "files", "Choose a file"),
        ("/import", "Delete it", {"doomed": "shop", "sure": "shp"}, "doomed", "type its name"),
        ("/decide", "Review", GRID | {"score:1:1": "6"}, "score:1:1", "1 to 5"),
        ("/decide", "Review", GRID | {"weight:2": "lots"}, "weight:2", "not a number"),
        ("/decide", "Review", GRID | {"weight:2": "50"}, "grid", "130"),
        ("/decide", "Review", GRID | {"name:1": ""}, "name:1", "name"),
        ("/decide", "Review", GRID | {"name:1": "kiosk"}, "name:1", "Another"),
        ("/decide", "Review", GRID | {"workbook": "../x.xlsx"}, "workbook", "outside"),
        ("/decide", "Add the criterion", GRID | {"new_criterion": "Security"}, "new_weight", "weight"),
    ],
)
def test_an_error_stands_beside_its_field_and_loses_nothing(visitor, path, button, typed, field, said):
    visitor.open(path).press(button, typed)
    assert (visitor.reply.status_code, [*visitor.errors]) == (400, [field]), visitor.errors
    assert said in visitor.errors[field] and "--" not in visitor.errors[field]
    assert {name: visitor.fields()[name] for name in typed} == {name: [text] for name, text in typed.items()}


def test_a_file_is_still_there_after_an_error(server, visitor):
    assert "ship_to" in visitor.open("/offers").press("Rank", files=[EXAMPLES / "offers.csv"]).errors
    assert "Loud & Clear, $281.48" in visitor.press("Rank", ship_to="US-NJ").answer
    expected = server.command("offers", EXAMPLES / "offers.csv", "--ship-to", "US-NJ")
    assert visitor.press("JSON").reply.json()["ranking"] == expected["ranking"]


def test_shipping_that_an_offer_lacks_is_asked_for_and_leaves_with_it(visitor):
    visitor.open("/offers").press("Rank", ROW | {"shop:1": "Bolt", "price:1": "$5"})
    [asked] = [name for name in visitor.fields() if name.startswith("ship:")]
    assert len(visitor.press("Count", {asked: "dear"}).errors) == 1
    assert "Bolt, $7.50" in visitor.press("Count", {asked: "2,50"}).answer
    assert "Acme" in visitor.press("Rank", {"shop:1": "", "price:1": ""}).answer


def test_a_typed_row_that_cannot_be_read_is_set_aside_in_plain_view(visitor):
    visitor.open("/offers").press("Rank", ROW | {"shop:1": "Bolt", "price:1": "cheap"})
    assert visitor.texts("div.card > .cautions li") == ["Bolt gave no usable price (cheap)."]


def test_a_row_that_states_its_shipping_outranks_an_earlier_answer(visitor):
    visitor.open("/offers").press("Rank", ROW | {"shop:1": "Bolt", "price:1": "$5"})
    [asked] = [name for name in visitor.fields() if name.startswith("ship:")]
    assert "Acme" in visitor.press("Count", {asked: "30"}).answer
    assert "Bolt, $7.00" in visitor.press("Rank", {"shipping:1": "2"}).answer
    assert "Acme, $6.00" in visitor.press("Rank", {"coupon:0": "$4 off", "coupon_verified:0": "yes"}).answer


@pytest.mark.parametrize(("path", "typed"), [("/offers", ROW), ("/stays", RATE)])
def test_an_example_says_that_it_is_one_and_gives_way_to_a_typed_row(visitor, path, typed):
    assert "invented" in visitor.open(f"{path}?example").texts(".notice")[0]
    visitor.press("Rank", typed)
    assert (len(visitor.texts(".costs > li")), visitor.texts(".notice, .series")) == (1, [])


def test_editing_pasted_text_keeps_the_corrections_that_still_have_a_cell(visitor):
    visitor.open("/compare").press("Compare", pasted=TWO, editing="yes")
    cell = next(
        name for name, texts in visitor.fields().items() if name.startswith("cell:") and texts == ["$20"]
    )
    assert [*visitor.press("Apply", {cell: "5 €"}).errors] == [cell]
    visitor.press("Apply", {cell: "$5"})
    assert "Beta ($5" in visitor.press("Compare", pasted=f"{TWO}Gamma,$30,3 kg").answer
    assert "Alpha" in visitor.press("Compare", pasted=TWO.replace("Beta", "Gamma")).answer


def test_words_ranked_after_a_slider_has_moved_still_count(visitor):
    visitor.open("/compare?example").press("Rerank").press("Compare", order="processor=Nova 7>Octa C3")
    assert float(visitor.fields()["weight:processor"][0]) > 5


def test_only_what_was_previewed_is_imported(server, visitor):
    visitor.open("/import").press("Preview", files=[("mugs.csv", "id,name,price\nmug1,Mug,$1")])
    visitor.press("Import it", feed="outdoor", replace="yes")
    assert "nothing was stored" in visitor.texts(".notice")[0]
    assert server.command("show", "ridge")["status"] == "active"


def test_a_choice_is_of_the_table_on_the_screen(server, visitor):
    def ranked(one, **typed):
        return one.open("/decide").press("Review", GRID | typed, workbook="shown.xlsx").press("Confirm")

    assert "changed" in ranked(visitor).press("Record", {"score:0:1": "1"}, choice="Web").errors["grid"]
    ranked(visitor), ranked(server.visitor(), **{"score:0:0": "5"})
    assert "changed" in visitor.press("Record", choice="Web").errors["grid"]


def test_a_renamed_criterion_loses_its_direction_and_a_typed_one_is_added(visitor):
    visitor.open("/decide").press(
        "Review", GRID | {"criterion:0": "Monthly fee"}, new_criterion="Security", new_weight="10"
    )
    rows = visitor.texts(".verdict tbody tr")
    assert "easy to implement" not in rows[0] and rows[-1].startswith("Security")


def test_a_draft_that_is_gone_is_said_to_be(visitor):
    assert "no longer kept" in visitor.open("/compare?draft=gone").texts(".notice")[0]


def test_an_example_and_a_reload_join_no_history(server, visitor):
    visitor.open("/offers?example").press("Rank", product="Example E1")
    visitor.open("/offers?shop:0=Acme&price:0=9&shipping:0=0&ship_to=US-OR&product=Linked+L1")
    assert "Acme" in visitor.answer
    assert server.command("history")["variants"] == []


def test_a_summary_is_confirmed_only_as_it_was_shown(visitor):
    visitor.open("/stays").press("Rank", pasted=(EXAMPLES / "your-details.txt").read_text(encoding="utf-8"))
    tick = visitor.page.css_first("[name=confirmed]").attributes["value"]
    assert "Check the figures" in visitor.texts(".verdict")[0]
    assert "Check the figures" not in visitor.press("Rank again", confirmed=tick).texts(".verdict")[0]
    assert "Check the figures" in visitor.press("Rank again", corrections="total=$1").texts(".verdict")[0]


def test_a_place_and_dates_give_links(visitor):
    visitor.open("/stays").press("Rank", place="Rome", check_in="2027-03-04", nights="2")
    assert any("booking.com" in one.attributes["href"] for one in visitor.page.css(".card a[href]"))
    assert visitor.press("JSON").reply.json()["intent"]["place"] == "Rome"


def test_coming_back_to_a_recommendation_raises_nothing_again(server, visitor):
    draft = visitor.open("/recommend").press("Ask", text="20% off a stove").fields()["draft"][0]
    queue = server.command("review")
    assert visitor.open(f"/recommend?draft={draft}").answer and server.command("review") == queue


def test_a_bundles_total_keeps_a_sign_that_nothing_settled(tmp_path):
    own = Server(tmp_path)
    (tmp_path / "shop.csv").write_text("id,name,price,stock\ns,Ember Stove,$60,5\np,Nest Pot,$25,5\n")
    (tmp_path / "fits.csv").write_text("product_id,fits\np,s\n")
    own.command("import", tmp_path / "shop.csv")
    own.command("import", tmp_path / "fits.csv", "--as", "fits")
    with own.serving():
        visitor = own.visitor().open("/recommend").press("Ask", text="stove and pot bundle")
        assert "$85.00" in visitor.texts("form .strong")[0]


def test_the_grid_adds_and_removes_without_moving_a_score(visitor):
    visitor.open("/decide?example").press("Add the criterion", new_criterion="Security", new_weight="30")
    assert [visitor.fields()[f"weight:{row}"][0] for row in range(6)] == ["19", "19", "14", "9", "9", "30"]
    visitor.press("Add a prototype").press("Review", {"name:3": "Voice", "score:5:3": "5"})
    for gone in ("remove:0", "remove_prototype:0"):
        visitor.page.css_first(f"[value='{gone}']").inner_html = "Gone"
        visitor.press("Gone")
    fields = {name: values[0] for name, values in visitor.fields().items()}
    assert [fields[name] for name in ("criterion:0", "name:0", "why:0:0", "name:2", "score:4:2")] == [
        "UX Quality",
        "Phone app",
        "reorders in one tap",
        "Voice",
        "5",
    ]
    assert "Confirm the weights" in visitor.press("Review").texts(".verdict h2")[0]


def test_a_decision_confirms_what_was_shown_and_replaces_nothing_unasked(server, visitor):
    visitor.open("/decide").press("Review", GRID, workbook="own.xlsx")
    assert "confirm" in visitor.press("Confirm", {"weight:0": "30", "weight:1": "20"}).errors
    assert not (server.project / "own.xlsx").exists()
    assert visitor.press("Confirm").answer == "Recommendation: Web"
    assert "choice" in visitor.press("Record").errors
    assert visitor.press("Record", choice="Kiosk").answer == "PM decision: Kiosk"
    approved = (server.project / "own.xlsx").read_bytes()
    assert "overwrite" in visitor.press("Record", choice="Web").errors
    assert "overwrite" in visitor.press("Review").press("Confirm").errors
    assert visitor.press("Open the saved").answer == "PM decision: Kiosk"
    assert visitor.press("Download").reply.content == approved == (server.project / "own.xlsx").read_bytes()
    assert visitor.press("Record", choice="Web", overwrite="yes").answer == "PM decision: Web"


def test_a_russian_file_fills_the_grid_and_is_answered_in_russian(visitor):
    visitor.open("/decide").press("Review", files=[EXAMPLES / "prototypes-ru.md"], workbook="ru.xlsx")
    assert visitor.press("Review").press("Confirm").answer.startswith("Рекомендация")


def test_a_drafted_score_keeps_its_mark_until_it_is_changed(visitor):
    drafted = {
        "criterion": "UX Quality",
        "score": 4,
        "rationale": "Fast",
        "evidence": "one tap",
        "origin": "model",
    }
    brief = {
        "prototypes": [
            {"name": name, "description": "It orders in one tap.", "scores": [drafted]} for name in "AB"
        ]
    }
    visitor.open("/decide").press("Review", files=[("p.json", json.dumps(brief))], workbook="drafted.xlsx")
    visitor.press("Review", {"score:1:0": "5"}).press("Confirm")
    assert [text for text in visitor.texts("td") if re.fullmatch(r"[45]\*?", text)] == ["5", "4*"]


def test_junk_in_any_field_is_no_fault_of_the_server(server):
    junk = ["\x00", "-1", "9" * 400, "1e999", "٣²", "<>=", "a=b=c", "../x", "nan"]
    for page in PAGES:
        visitor = server.visitor().open(f"{page.path}?example")
        fields = visitor.fields() | {"form_token": visitor.open("/compare").fields()["form_token"]}
        names = [
            name for name in (*page.fields, *[*fields][-9:], "page", "keep", "result") if name != "form_token"
        ]
        for at, name in enumerate(names):
            for text in junk[at % 3 :: 3] if page.path != "/import" else junk[at : at + 1]:
                action = {"/decide": "review"}.get(page.path, "go")
                reply = visitor.client.post(page.path, data=fields | {name: text, "do": action})
                assert reply.status_code < 500, (page.path, name, text)


def test_every_phrase_is_in_a_message_and_no_page_speaks_of_a_flag_that_it_has():
    sentences = [
        re.sub(r"\{[^{}]*\}", "new", one) for language in ("en", "ru") for one in catalogue(language).values()
    ]
    sentences.append("Add --rate EUR=… --rate GBP=….")
    assert [one for one in PHRASES if not any(re.search(one, text) for text in sentences)] == []
    for page in PAGES:
        flags = "|".join(flag for one in page.fields.values() for flag in one.flags.split()) or "(?!)"
        assert [
            text for text in sentences if re.search(rf"--(?:{flags})(?![\w-])", reworded(text, page.fields))
        ] == []


def test_papers_expire_and_make_room(home, monkeypatch):
    monkeypatch.setattr(desk, "_ROOM", 10)
    with open_state(home) as state:
        own, other = state.desk("a", 1), state.desk("b", 2)
        keys = [other.put("file", "x", b"1234"), *(own.put("file", "x", b"1234") for _ in range(3))]
        assert [bool(own.paper(key) or other.paper(key)) for key in keys] == [True, False, True, True]
        monkeypatch.setattr(desk, "KEPT_HOURS", 0)
        assert own.content(own.put("file", "x", b"secret")) is None
    with open_state(home):
        pass
    assert b"secret" not in (home / "state.db").read_bytes()
