"""The project's own files: the charter and plan, the state file and the log."""

from pathlib import Path

import openpyxl
import pytest

STATE, LOG = Path("project-state.md"), Path("logs/log.md")
AT = ("--as-of", "2026-12-01T10:30Z")
TRACKED = """---
project-name: Quick order
last-updated: 2026-11-02
---
# Project State Tracking

```
| Artifact Name | Status |
|---|---|
| comparison-table.xlsx | example |
```

## Artifact Status Overview

| Artifact ID | Artifact Name             | Status      | Phase | Notes |
|-------------|---------------------------|-------------|-------|-------|
| 7           | Vendor comparison table   | approved    | 2     | a \\| b |
| 14          | Meeting protocol          | not started | 3     | after comparison-table.xlsx |
| 9           | Prototype Comparison Table | not started | 3     | café  |

Trailing words, and no line end"""


def put(name, content):
    Path(name).parent.mkdir(exist_ok=True)
    Path(name).write_bytes(content.encode() if isinstance(content, str) else content)


@pytest.mark.parametrize(
    ("folder", "charter", "expected"),
    [
        ("01-initiation", "# Charter\n\n**Project Name:** Quick order\nSponsor: Board\n- **PM**: Product desk\n", ("Quick order", "Product desk")),
        ("02-planning", "| Field | Value |\n|---|---|\n| Manager | Shop |\n| Project | Quick order |\n| Project Manager | Product desk |\n", ("Quick order", "Product desk")),
        ("01-initiation", "| Название проекта | «Заказ» |\n| Руководитель проекта | Отдел продукта |\n", ("Заказ", "Отдел продукта")),
        ("01-initiation", "# Устав проекта: Заказ\n\n## Руководитель проекта\n\nОтдел продукта\n".encode("cp1251"), ("Заказ", "Отдел продукта")),
        ("01-initiation", "# Quick order — Project Charter\n\n| Name | Role |\n|---|---|\n| Product desk | Project manager |\n| Board | Sponsor |\n", ("Quick order", "Product desk")),
        ("01-initiation", "Project name: {project_name}\nProject manager: TBD\n", (None, None)),
        ("01-initiation", b"\x00\x01\x02\x03" * 50, (None, None)),
    ],
)  # fmt: skip
def test_the_charter_names_the_project_and_its_manager(decide, folder, charter, expected):
    put(f"{folder}/project-charter.md", charter)
    project = decide.table(decide.three)["project"]
    assert (project["name"], project["manager"]) == expected
    sheet = openpyxl.load_workbook(decide.workbook)["Summary"]
    assert (sheet["B3"].value, sheet["B4"].value) == expected


@pytest.mark.parametrize(
    "plan",
    [
        "# Plan\n\nVersion: 2\n\n## 1. Project goals\n\nHalve the morning\nqueue by June.\n\nMore.\n",
        "# План\n\n**Цель проекта:** Halve the morning queue by June.\n**Срок:** июнь\n",
        "# Plan\n\nOwner: Product desk\n\nHalve the morning queue by June.\n\n## Tasks\n",
    ],
)
def test_the_plan_gives_the_context(decide, plan):
    put("02-planning/project-plan.md", plan)
    assert decide.table(decide.three)["project"]["context"] == "Halve the morning queue by June."


def test_the_files_are_created_when_absent(decide):
    decide.table(decide.three, *AT)
    assert "| comparison-table.xlsx | draft | 3 |" in STATE.read_text() and not LOG.exists()
    reply = decide.choose("app", *AT)
    assert (reply["status"], reply["decision"], reply["recommended"]) == ("approved", "App", ["Web"])
    assert "| comparison-table.xlsx | approved | 3 |" in STATE.read_text()
    assert LOG.read_text() == (
        "# Project Log\n\n2026-12-01 10:30 | comparison-table.xlsx | approved | "
        "Prototype selected: App (3.15, rank 3 of 3). Recommended: Web.\n"
    )
    again = decide.table(decide.workbook)
    assert (again["status"], again["decision"]) == ("approved", "App")


@pytest.mark.parametrize(
    ("encoding", "ending"),
    [("utf-8", "\n"), ("utf-8-sig", "\r\n"), ("utf-16", "\r\n"), ("cp1252", "\r\n"), ("utf-8", "\r")],
)
def test_only_the_status_changes_in_the_state_file(decide, encoding, ending):
    def state(status):
        return (
            TRACKED.replace("Table | not started", f"Table | {status}").replace("\n", ending).encode(encoding)
        )

    put(STATE, state("not started"))
    decide.table(decide.three)
    assert STATE.read_bytes() == state("draft")
    decide.choose("Web")
    assert STATE.read_bytes() == state("approved")


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("| Artifact | Status |\n|---|---|\n| Plan | Approved |\n\nEnd\n", "| Artifact | Status |\n|---|---|\n| Plan | Approved |\n| comparison-table.xlsx | Draft |\n\nEnd\n"),
        ("| Artifact | Status |\n|---|---|", "| Artifact | Status |\n|---|---|\n| comparison-table.xlsx | draft |\n"),
        ("Артефакт | Статус\n--|--\nТаблица отбора | **не начат**\n", "Артефакт | Статус\n--|--\nТаблица отбора | **черновик**\n"),
        ("| Artifact | Status |\n|---|---|\n| [x](y) `03/comparison-table.xlsx` ||\n", "| Artifact | Status |\n|---|---|\n| [x](y) `03/comparison-table.xlsx` | draft |\n"),
        ("| Artifact | Phase | Status |\n|---|---|---|\n| Comparison table |\n", "| Artifact | Phase | Status |\n|---|---|---|\n| Comparison table | | draft |\n"),
    ],
)  # fmt: skip
def test_state_files_of_other_shapes(decide, before, after):
    put(STATE, before)
    decide.table(decide.three)
    assert STATE.read_text(encoding="utf-8") == after


def test_a_state_file_without_a_table_gains_one_and_keeps_its_damaged_bytes(decide):
    put(STATE, before := "# Notes ü ü ü ü ü ü\n".encode() + b"\xff end")
    decide.table(decide.three)
    assert STATE.read_bytes().startswith(before + b"\n\n## Artifact Status Overview\n\n| Artifact ID |")


@pytest.mark.parametrize(
    ("before", "added"),
    [
        ("# Project Log\r\n\r\n[2026-11-01 09:00] | charter | approved | ok", "\r\n[2026-12-01 10:30] | comparison-table.xlsx | approved | Prototype"),
        ("# Project Log\n\n### 2026-11-01\n- 09:00 — plan (#3): Status = Draft\n", "\n### 2026-12-01\n\n- 10:30 — generate-comparison-table (#14): Status = Draft → Approved. Path: 03-prototyping/comparison-table.xlsx. Prototype"),
        ("# Project Log\n\n### 2026-12-01\n- 09:00 — plan (#3): Status = Draft\n", "- 10:30 — generate"),
        ("| Time | Artifact | Status | Notes |\n|---|---|---|---|\n", "| 2026-12-01 10:30 | comparison-table.xlsx | approved | Prototype"),
    ],
)  # fmt: skip
def test_the_log_is_added_to_in_its_own_form(decide, before, added):
    put(LOG, before)
    decide.table(decide.three)
    decide.choose("Web", *AT)
    assert LOG.read_bytes().decode().startswith(before + added)


def test_a_name_cannot_forge_a_line_or_a_column_of_the_log(decide):
    decide.table('Name,UX\n"A | x\n### <b>",4\nB,3\n')
    decide.choose("A | x ### <b>")
    assert r"selected: A \| x ### \<b> (" in LOG.read_text().splitlines()[2]


def test_an_untouched_draft_is_replaced_but_an_edited_one_only_on_request(decide):
    decide.table(decide.three)
    decide.table(decide.three, "--remove", "risk")
    book = openpyxl.load_workbook(decide.workbook)
    book["Summary"]["F1"] = "mine"
    book.save(decide.workbook)
    mine = decide.workbook.read_bytes()
    assert "edited by hand" in decide.refusal(decide.three, "--yes", status=3)
    assert "edited by hand" in decide.refusal(decide.three, "--yes", "-o", str(decide.workbook), status=3)
    assert decide.workbook.read_bytes() == mine
    decide.table(decide.three, "--overwrite")
    assert decide.workbook.with_name("comparison-table.backup-1.xlsx").read_bytes() == mine


def test_a_file_that_is_not_ours_is_not_overwritten_either(decide):
    put(decide.workbook, "anything")
    assert "--overwrite" in decide.refusal(decide.three, "--yes", status=3)


def test_an_approved_table_changes_only_on_request(decide):
    decide.table(decide.three)
    decide.choose("Web")
    before = [path.read_bytes() for path in (STATE, LOG, decide.workbook)]
    assert "is approved" in decide.refusal(decide.three, "--yes", status=3)
    assert "with Web chosen" in decide.refusal(None, "--choose", "App", status=3)
    assert decide.choose("Web")["saved"] is False
    assert [path.read_bytes() for path in (STATE, LOG, decide.workbook)] == before
    decide.choose("App", "--overwrite")
    decide.table(decide.three, "--overwrite")
    *_, changed, reopened = LOG.read_text().splitlines()
    assert (
        "Replaces the choice of Web" in changed
        and "| draft |" in reopened
        and "| draft |" in STATE.read_text()
    )


def test_approval_in_the_state_file_alone_guards_the_workbook(decide):
    decide.table(decide.three)
    put(STATE, STATE.read_text().replace("| draft |", "| ✅ Approved |"))
    assert "is approved" in decide.refusal(decide.three, "--yes", status=3)


def test_a_choice_needs_a_table_and_one_of_its_names(decide):
    assert "no table" in decide.refusal(None, "--choose", "Web")
    decide.table(decide.three)
    assert "Did you mean 'Kiosk'?" in decide.refusal(None, "--choose", "Kiosc")
    assert "as it is" in decide.refusal(None, "--choose", "Web", "--add", "Reach=10")
    assert not LOG.exists()


def test_when_one_file_cannot_be_written_none_is(decide):
    decide.table(decide.three)
    put("logs", "a file where the folder should be")
    before = [path.read_bytes() for path in (STATE, decide.workbook)]
    assert "Cannot write logs/log.md" in decide.refusal(None, "--choose", "Web", status=1).replace("\\", "/")
    assert [path.read_bytes() for path in (STATE, decide.workbook)] == before
    assert list(Path().rglob("*.tmp")) == []


def test_another_project_and_another_path(decide):
    Path("shop one").mkdir()
    flags = ["--project", "shop one", "--workbook", "03-execution/table.xlsx"]
    shown = " ".join(decide.run(decide.three, "--yes", *flags).stdout.split())
    assert "--choose NAME --project 'shop one' --workbook 03-execution/table.xlsx" in shown
    assert decide.choose("Web", *flags)["path"] == "shop one/03-execution/table.xlsx"
    assert Path("shop one", LOG).exists() and not STATE.exists()


@pytest.mark.parametrize(
    "charter",
    [
        "| Project | Sponsor | Project Manager |\n|-|-|-|\n| Checkout | Finance | The lead |\n",
        "| Project | Budget | PM | Due |\n|-|-|-|-|\n| Checkout | 40000 | The lead | May |\n",
        "| Project | Checkout | PM | The lead |\n|-|-|-|-|\n| Sponsor | Finance | Due | May |\n",
    ],
)
def test_a_charters_labels_may_run_along_the_top(decide, charter):
    put("01-initiation/project-charter.md", charter)
    assert decide.propose(decide.three)["project"] == {
        "name": "Checkout",
        "manager": "The lead",
        "context": None,
    }


def test_a_state_file_may_be_a_list(decide):
    state = "# State\n\n- charter.md: approved\n- `comparison-table.xlsx`: {} (phase 3)\n"
    put("project-state.md", state.format("not started"))
    decide.table(decide.three)
    assert Path("project-state.md").read_text() == state.format("draft")
    decide.choose("Web")
    assert Path("project-state.md").read_text() == state.format("approved")


def test_only_what_is_so_is_said_of_the_files(decide):
    decide.table(decide.three)
    decide.choose("Web")
    decide.workbook.unlink()
    assert "state_kept" in decide.table(decide.three, "--workbook", "v2.xlsx").warnings
    assert "project-state.md" not in decide.choose("App", "--workbook", "v2.xlsx")["outcome"][0]["message"]
    assert "project-state.md says" in decide.refusal(decide.three, "--yes", status=3)


TABLE = "| Artifact | Status |\n|--|--|\n"


@pytest.mark.parametrize(
    "state",
    [
        "- **comparison-table.xlsx**: approved by Anna\n",
        "1. comparison-table.xlsx: ✅ approved\n",
        TABLE + "| Comparison table | Done, approved |\n",
        TABLE + "| Сравнительная таблица | согласовано |\n",
    ],
)
def test_an_approval_is_seen_among_other_words(decide, state):
    STATE.write_text(state, encoding="utf-8")
    assert "--overwrite" in decide.refusal(decide.three, "--yes", status=3)


@pytest.mark.parametrize(
    ("other", "own"),
    [
        ("02-planning/comparison-table.xlsx", "03-prototyping/comparison-table.xlsx"),
        ("Comparison table (vendors)", "Comparison table"),
    ],
)
def test_only_our_own_status_word_changes(decide, other, own):
    before = f"{TABLE}| {other} | approved |\n| {own} | ⬜ not started (waits for the demo) |\n"
    STATE.write_text(before, encoding="utf-8")
    decide.table(decide.three)
    assert STATE.read_text(encoding="utf-8") == before.replace("⬜ not started", "draft")


def test_a_second_workbook_has_a_status_of_its_own(decide):
    decide.table(decide.three)
    decide.table(decide.three, "--workbook", "whatif.xlsx")
    decide.choose("Web", "--workbook", "whatif.xlsx")
    state = STATE.read_text(encoding="utf-8")
    assert "| comparison-table.xlsx | draft |" in state and "| whatif.xlsx | approved |" in state
    assert decide.table(decide.three)["saved"]


def test_an_entry_fits_the_columns_of_the_log(decide):
    LOG.parent.mkdir()
    LOG.write_text("| Date | Event |\n|--|--|\n| 02.01.2026 | start |\n", encoding="utf-8")
    decide.table(decide.three)
    decide.choose("Web")
    last = LOG.read_text(encoding="utf-8").splitlines()[-1]
    assert (last.count("|"), "Prototype selected: Web" in last) == (3, True)


def test_a_word_that_only_one_name_has_chooses_it(decide):
    decide.table("Prototype,UX Quality\nМастер в кабинете,4\nБот в кабинете,3\n", "--lang", "en")
    assert all("No one prototype" in decide.refusal(None, "--choose", one) for one in ("кабинете", "маст"))
    assert decide.choose("мастер")["decision"] == "Мастер в кабинете"
