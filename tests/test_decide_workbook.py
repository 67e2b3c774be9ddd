"""The workbook: as written, as a real spreadsheet recalculates it, and as read back."""

import os
import re
import shutil
import subprocess
from pathlib import Path

import openpyxl
import pytest

ODD = """Prototype,Description,UX Quality,Risk Level
=1+1,=2+2,5: @SUM(A1),4
Web*,say "hi",2,
Web 2,<r>b</r>,4,4
"""
CHECK, RECOMMENDATION = "Check", "Recommendation"


def beside(sheet, label, column=1):
    """The cell `column` places right of the first that says `label`."""
    cell = next(cell for row in sheet.iter_rows() for cell in row if cell.value == label)
    return cell.offset(0, column)


def detail(book, name, criterion):
    return next(
        row for row in book.worksheets[1].iter_rows() if (row[0].value, row[1].value) == (name, criterion)
    )


def ranking(book, count=3):
    first = beside(book.worksheets[0], "Rank", 0)
    return [tuple(first.offset(row, column).value for column in (0, 1, 3)) for row in range(1, count + 1)]


def values(path):
    book = openpyxl.load_workbook(path, data_only=True)
    cells = (
        cell for sheet in book for row in sheet.iter_rows() for cell in row if cell.value not in (None, "")
    )
    return {
        (cell.parent.title, cell.coordinate): round(cell.value, 7)
        if isinstance(cell.value, float)
        else cell.value
        for cell in cells
    }


def reweigh(book):
    beside(book["Summary"], "UX Quality", 2).value = 45
    beside(book["Summary"], "Development Cost", 2).value = 0


def tie(book):
    for criterion, score in (("Technical Feasibility", 5), ("Development Cost", 5), ("Delivery Timeline", 3)):
        detail(book, "Kiosk", criterion)[3].value = score


def miscount(book):
    beside(book["Summary"], "UX Quality", 2).value = 35


def misscore(book):
    detail(book, "App", "Risk Level")[3].value = 9


def rename(book):
    for row in book["Score Detail"].iter_rows():
        row[0].value = "Site" if row[0].value == "Web" else row[0].value


def clear(book):
    for row in book["Score Detail"].iter_rows(min_row=2):
        row[3].value = None


def edited(source, edit, target=None):
    """openpyxl drops every stored value, so whatever is there afterwards was really computed."""
    book = openpyxl.load_workbook(source)
    edit(book)
    book.save(target or source)
    return Path(target or source)


@pytest.fixture
def recalculate(tmp_path_factory, installed):
    program = installed("soffice")
    profile = f"-env:UserInstallation={(tmp_path_factory.getbasetemp() / 'libreoffice').as_uri()}"

    def recalculate(*paths):
        command = [
            program,
            profile,
            "--headless",
            "--convert-to",
            "xlsx",
            "--outdir",
            "calculated",
            *map(str, paths),
        ]
        subprocess.run(
            command, check=True, capture_output=True, timeout=180, env=os.environ | {"LC_ALL": "C.UTF-8"}
        )
        return [Path("calculated", Path(path).name) for path in paths]

    return recalculate


def test_two_sheets_of_formulas_with_their_values(decide):
    decide.table(decide.three)
    live, stored = (openpyxl.load_workbook(decide.workbook, data_only=only) for only in (False, True))
    assert live.sheetnames == ["Summary", "Score Detail"]
    assert ranking(stored) == [(1, "Web", 4.05), (2, "Kiosk", 3.2), (3, "App", 3.15)]
    assert all(cell.startswith("=") for row in ranking(live) for cell in row)
    assert [cell.value for cell in stored["Score Detail"][1]] == [
        "Prototype",
        "Criterion",
        "Weight",
        "Score",
        "Weighted",
        "Rationale",
        "Notes",
    ]
    assert [cell.value for cell in detail(stored, "App", "Risk Level")[2:]] == [
        15,
        3,
        0.45,
        None,
        "insufficient data",
    ]
    assert beside(stored["Summary"], "PM decision").value is None
    rule = next(one for one in live["Score Detail"].data_validations.dataValidation if "D2" in one.sqref)
    assert (rule.formula1, rule.formula2, str(rule.sqref), rule.showErrorMessage) == (
        "1",
        "5",
        "D2:D16",
        True,
    )
    assert len(live["Summary"]._charts) == 1
    assert all(
        sheet.sheet_properties.pageSetUpPr.fitToPage and sheet.page_setup.fitToHeight == 0 for sheet in live
    )


def test_every_word_of_a_russian_workbook_is_russian(decide):
    decide.table("Прототип;Описание;Качество UX\nВеб;Один сайт;3\nНатив;Два приложения;5\n")
    book = openpyxl.load_workbook(decide.workbook)
    texts = [str(value) for value in values(decide.workbook).values()]
    for sheet in book:
        texts += [f"{one.errorTitle} {one.error}" for one in sheet.data_validations.dataValidation]
        formulas = (cell.value for row in sheet.iter_rows() for cell in row if cell.data_type == "f")
        texts += [text for formula in formulas for text in re.findall('"([^"]*)"', formula)]
    assert (book.sheetnames, set(re.findall("[A-Za-z]+", " ".join(texts)))) == (
        ["Сводка", "Детализация"],
        {"UX"},
    )


@pytest.mark.slow
def test_libreoffice_computes_what_is_stored(decide, recalculate):
    cases = {
        "plain": (decide.three,),
        "thirds": (decide.three, "--remove", "risk", "--add", "Reach=10"),
        "russian": (decide.three, "--lang", "ru"),
        "odd": (ODD, "--add", "U*=10"),
        "tied": ("Name,UX,Feasibility\nA,4,2\nB,2,4\nC,1,1\nD,3,3\n",),
        "close": ("Name,UX,Cost\nA,4,3\nB,3,4\n", "--weights", "UX=50.1,Cost=49.9"),
        "unscored": ("Name,Description\nA,one\nB,two\n",),
    }
    for name, (content, *options) in cases.items():
        decide.table(content, *options, "--workbook", f"stored-{name}.xlsx")
    computed = recalculate(*(edited(f"stored-{name}.xlsx", lambda _: None, f"{name}.xlsx") for name in cases))
    for name, path in zip(cases, computed, strict=True):
        # A figure within a sentence takes the spreadsheet's own decimal mark.
        stored = {
            at: re.sub(r"(?<=\d),(?=\d)", ".", one) if isinstance(one, str) else one
            for at, one in values(f"stored-{name}.xlsx").items()
        }
        assert values(path) == stored, name
    assert ranking(openpyxl.load_workbook("calculated/odd.xlsx", data_only=True))[0][1] == "=1+1"


@pytest.mark.slow
def test_libreoffice_reranks_after_an_edit_and_weighup_reads_back_the_same(decide, recalculate):
    decide.table(decide.three)
    edits = (reweigh, tie, clear, miscount, misscore, rename)
    paths = recalculate(*(edited(decide.workbook, edit, f"{edit.__name__}.xlsx") for edit in edits))
    books = {
        edit: openpyxl.load_workbook(path, data_only=True) for edit, path in zip(edits, paths, strict=True)
    }
    assert ranking(books[reweigh]) == [(1, "App", 3.75), (2, "Web", 3.65), (3, "Kiosk", 3.4)]
    said = {edit: beside(book["Summary"], RECOMMENDATION).value for edit, book in books.items()}
    assert said[reweigh].startswith(
        "App has the highest weighted score, 3.75 of 5, which is 0.10 ahead of Web."
    )
    assert said[tie].startswith("Web, Kiosk tie at 4.05")
    assert said[clear].startswith("None yet")
    assert (
        said[miscount]
        == beside(books[miscount]["Summary"], CHECK).value
        == "The weights sum to 110%, and must sum to 100%."
    )
    assert "not a number from 1 to 5" in said[misscore]
    assert "differs" in said[rename]
    for edit, path in zip(edits[:3], paths, strict=False):
        assert [(one["rank"], one["name"], one["score"]) for one in decide.table(path)["ranking"]] == ranking(
            books[edit]
        )
    for path, words in zip(
        paths[3:], ("110%", "'9' for Risk Level", "Spell each name the same"), strict=True
    ):
        assert words in decide.refusal(path, "--yes")


@pytest.mark.slow
def test_a_choice_goes_into_a_workbook_that_libreoffice_saved(decide, recalculate):
    decide.table(ODD)
    shutil.copy(recalculate(edited(decide.workbook, reweigh, "mine.xlsx"))[0], decide.workbook)
    before = values(decide.workbook)
    decide.choose("=1+1")
    after = values(recalculate(decide.workbook)[0])
    assert sorted(value for at, value in after.items() if before.get(at) != value) == ["=1+1", "approved"]


def test_users_text_stays_text(decide):
    reply = decide.table(ODD)
    book = openpyxl.load_workbook(decide.workbook)
    cells = [cell for sheet in book for row in sheet.iter_rows() for cell in row]
    assert {cell.data_type for cell in cells if cell.value in ("=1+1", "=2+2", "@SUM(A1)", "<r>b</r>")} == {
        "s"
    }
    assert not any("1+1" in cell.value or "Web" in cell.value for cell in cells if cell.data_type == "f")
    assert decide.table(decide.workbook)["ranking"] == reply["ranking"]
    assert "\n'=1+1," in decide.run(ODD, "--yes", "--format", "csv").stdout


@pytest.mark.parametrize("options", [[], ["--lang", "ru"], ["--remove", "risk", "--add", "Security=10"]])
def test_a_workbook_reads_back_as_it_was_written(decide, options):
    first = decide.table(decide.three, *options)
    again = decide.table(decide.workbook)
    assert [again[key] for key in ("ranking", "criteria", "language")] == [
        first[key] for key in ("ranking", "criteria", "language")
    ]


def test_an_edited_workbook_is_read_and_left_as_it_is(decide):
    decide.table(decide.three)

    def edit(book):
        reweigh(book)
        detail(book, "App", "Risk Level")[3].value = 1
        detail(book, "Web", "UX Quality")[6].value = "ask the baristas"
        book["Score Detail"].insert_rows(4, 2)
        book.create_sheet("Mine")["A1"] = "notes"

    content = edited(decide.workbook, edit).read_bytes()
    reply = decide.table(Path("comparison-table.xlsx"))
    assert reply.totals == {"Web": 3.65, "App": 3.45, "Kiosk": 3.4}
    assert (reply.cell("App", "Risk Level")["origin"], reply.cell("Web", "UX Quality")["notes"]) == (
        "person",
        "ask the baristas",
    )
    assert (reply["saved"], decide.workbook.read_bytes()) == (False, content)
    assert "--overwrite" in decide.refusal(decide.workbook, "--yes", "--add", "Reach=10", status=3)
    assert (
        decide.table(decide.workbook, "--add", "Reach=10", "--overwrite").cell("Web", "UX Quality")["notes"]
        == "ask the baristas"
    )


def test_from_within_its_folder_too(decide, monkeypatch):
    decide.table(decide.three)
    monkeypatch.chdir(decide.workbook.parent)
    assert decide.table(Path("comparison-table.xlsx"))["saved"] is False
    decide.choose("Web")
    assert [path.name for path in Path().iterdir()] == ["comparison-table.xlsx"]


def test_weights_typed_on_the_detail_sheet_count_if_they_agree(decide):
    decide.table(decide.three)

    def edit(book):
        detail(book, "Web", "UX Quality")[2].value = 45
        detail(book, "Web", "Development Cost")[2].value = 0

    reply = decide.table(edited(decide.workbook, edit))
    assert (reply["recommended"], "weights_from_detail" in reply.warnings) == (["App"], True)
    edited(decide.workbook, lambda book: setattr(detail(book, "App", "UX Quality")[2], "value", 40))
    assert "different weights" in decide.refusal(decide.workbook, "--yes")


def test_a_name_in_the_decision_cell_is_no_approval(decide):
    decide.table(decide.three)
    reply = decide.table(
        edited(decide.workbook, lambda book: setattr(beside(book["Summary"], "PM decision"), "value", "App"))
    )
    assert (reply["status"], reply["decision"], "decision_not_recorded" in reply.warnings) == (
        "draft",
        None,
        True,
    )


def test_prototypes_and_criteria_may_be_named_as_the_workbooks_own_labels_are(decide):
    content = {
        "weights": {"Status": 50, "Score": 50},
        "prototypes": [
            {
                "name": "Project",
                "description": "Description",
                "scores": {"Status": {"score": 4, "rationale": "Notes"}, "Score": 2},
            },
            {"name": "Prototype", "description": "Weight", "scores": {"Status": 5, "Score": 5}},
        ],
    }
    assert decide.table(content)["ranking"] == decide.table(decide.workbook)["ranking"]


def test_a_criterion_renamed_on_one_sheet_only_is_refused(decide):
    def edit(book):
        beside(book["Summary"], "UX Quality", 0).value = "Looks"

    decide.table(decide.three)
    edited(decide.workbook, edit)
    assert "Summary has Looks, but Score Detail has UX Quality" in decide.refusal(None, "--choose", "Web")


def add_to_detail(book):
    beside(book["Summary"], "Development Cost", 2).value = 10
    for name in ("Web", "App", "Kiosk"):
        book["Score Detail"].append([name, "Support", 10, 5])


def add_to_summary(book):
    beside(book["Summary"], "Development Cost", 2).value = 10
    row = beside(book["Summary"], "Risk Level").row
    book["Summary"].insert_rows(row)
    book["Summary"].cell(row, 2, "Support")
    book["Summary"].cell(row, 4, 10)


@pytest.mark.parametrize(
    "edit",
    [
        lambda book: setattr(beside(book["Summary"], "UX Quality", 0), "value", "UX"),
        lambda book: book["Score Detail"].delete_rows(3),
        add_to_detail,
        add_to_summary,
        lambda book: (add_to_detail(book), add_to_summary(book)),
        lambda book: book["Score Detail"].append(["Bot", "UX Quality", None, 5]),
        lambda book: book["Score Detail"].delete_rows(2, 5),
        lambda book: setattr(detail(book, "App", "Risk Level")[4], "value", 5),
        lambda book: setattr(beside(book["Summary"], CHECK), "value", "The weights sum to 90%"),
    ],
    ids=["spelling", "row", "detail", "summary", "both", "stray", "lost", "formula", "check"],
)
def test_a_workbook_that_shows_other_totals_is_not_approved_until_it_is_rebuilt(decide, edit):
    decide.table(decide.three)
    edited(decide.workbook, edit)
    assert "workbook_adrift" in decide.table(decide.workbook).warnings
    assert "cannot be approved" in decide.refusal(None, "--choose", "Web")
    decide.table(decide.workbook, "--overwrite")
    assert decide.choose("Web")["status"] == "approved"
