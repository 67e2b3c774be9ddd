"""The questions, through a real terminal."""

import os
import signal
import sys
from pathlib import Path

import pytest

pexpect = pytest.importorskip("pexpect")
pytestmark = [pytest.mark.slow, pytest.mark.skipif(sys.platform == "win32", reason="needs a pseudo-terminal")]

INTERRUPT = object()


def converse(words, *turns, status=0):
    """Waits for each question and answers it. Returns all that was shown."""
    environment = os.environ | {"NO_COLOR": "1", "COLUMNS": "200", "PYTHONUTF8": "1"}
    child = pexpect.spawn(
        sys.executable,
        ["-m", "weighup", "decide", *words],
        env=environment,
        encoding="utf-8",
        timeout=60,
        # A test run that was started in the background ignores Ctrl-C, and so would its child.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    )
    child.delaybeforesend, shown = None, ""
    for question, answer in turns:
        child.expect_exact(question)
        shown += child.before + child.after
        child.expect_exact(": ")
        child.sendintr() if answer is INTERRUPT else child.sendline(answer)
    child.expect(pexpect.EOF)
    child.close()
    assert child.exitstatus == status, shown + child.before
    return shown + child.before


def test_from_nothing_to_a_recorded_choice(decide):
    shown = converse(
        [],
        ("Name of prototype 1", "Build three prototypes for me"),
        ("Name of prototype 1", "Web"),
        ("Describe Web", "One site"),
        ("Name of prototype 2", ""),
        ("Name of prototype 2", "web"),
        ("Name of prototype 2", "App"),
        ("Describe App", ""),
        ("Name of prototype 3", ""),
        ("Describe App", "Two apps"),
        ("Confirm?", ""),
        ("Confirm?", "UX=40"),
        ("Confirm?", "add Security"),
        ("Weight of Security", "30%"),
        ("Confirm?", "remove feasibility, cost, timeline and risk"),
        ("Confirm?", "60 40"),
        ("Confirm?", "yes"),
        ("Web, UX Quality (5 = excellent UX)", "9"),
        ("Web, UX Quality", "3"),
        ("Web, Security", "5: audited"),
        ("App, UX Quality", "5"),
        ("App, Security", ""),
        ("(Enter to decide later)", "Kiosk"),
        ("(Enter to decide later)", "web"),
    )
    for words in (
        "does not build them",
        "Two prototypes are named",
        "115%",
        "19%",
        "not a score from 1 to 5",
        "Decision recorded: Web",
    ):
        assert words in shown
    reply = decide.table(decide.workbook)
    assert (reply.totals, reply["decision"]) == ({"App": 4.2, "Web": 3.8}, "Web")
    assert reply.cell("Web", "Security")["rationale"] == "audited"


def test_a_file_is_asked_only_for_what_it_lacks(decide):
    Path("p.csv").write_text(decide.three)
    shown = converse(
        ["p.csv"],
        ("Confirm?", "UX is more important"),
        ("Confirm?", "y"),
        ("App, Risk Level", "1"),
        ("decide later", ""),
    )
    assert "--choose NAME" in shown
    reply = decide.table(decide.workbook)
    assert (reply["status"], reply.weights["UX Quality"], reply.cell("App", "Risk Level")["score"]) == (
        "draft",
        35,
        1,
    )


def test_in_russian_with_too_many_and_a_column_without_a_weight(decide):
    rows = "".join(f"{name};сайт;3;3;3;3;3;{score}\n" for score, name in enumerate("АБВГД", 1))
    Path("p.csv").write_text(
        f"Прототип;Описание;Реализуемость;UX;Стоимость;Сроки;Риск;Охват\n{rows}", encoding="utf-8"
    )
    shown = converse(
        ["p.csv"],
        ("Какие сравнить?", "А"),
        ("Какие сравнить?", "А, Д"),
        ("«Охват» нет веса", "30"),
        ("Подтверждаете?", "утвердить"),
        ("решить позже", "Д"),
    )
    assert "5 или больше" in shown and "Выбран прототип: Д (3,60" in Path("logs/log.md").read_text(
        encoding="utf-8"
    )


def test_an_edited_workbook_is_replaced_only_on_a_yes(decide):
    Path("p.csv").write_text(decide.three.replace("2,2,\n", "2,2,3\n"))
    decide.workbook.parent.mkdir()
    decide.workbook.write_text("mine")
    converse(["p.csv"], ("Confirm?", "y"), ("Replace it", ""), ("Replace it", "no"), status=3)
    assert decide.workbook.read_text() == "mine"
    converse(["p.csv"], ("Confirm?", "y"), ("Replace it", "yes"), ("decide later", ""))
    assert decide.workbook.with_name("comparison-table.backup-1.xlsx").read_text() == "mine"


@pytest.mark.parametrize("stop", [INTERRUPT, "cancel"], ids=["ctrl-c", "cancel"])
def test_stopping_writes_no_table_and_loses_no_answer(decide, home, stop):
    Path("p.csv").write_text("Name,Stack,UX\nWeb,React,3: plain\n")
    shown = converse(
        ["p.csv"],
        ("Name of prototype 2", "App"),
        ("Describe App", "Two apps"),
        ("Name of prototype 3", ""),
        ("Confirm?", "UX=60, Cost=40"),
        ("Confirm?", "y"),
        ("Web, Development Cost", "5"),
        ("App, UX Quality", stop),
        status=130,
    )
    assert "Your answers are kept" in shown and not decide.workbook.exists()
    reply = decide.table(home / "unfinished-decision.json")
    assert (reply.totals, reply.descriptions) == (
        {"Web": 3.8, "App": 3},
        {"Web": "Stack: React", "App": "Two apps"},
    )


def test_a_model_drafts_only_if_the_person_agrees(decide, site):
    Path("p.csv").write_text(decide.three)
    Path("home/settings.toml").write_text(f'model_url = "{site.url}/v1"\nmodel = "small"\n')
    converse(
        ["p.csv"],
        ("Confirm?", "y"),
        ("Have small draft the 1 missing score", "no"),
        ("App, Risk", ""),
        ("later", ""),
    )
    assert site.requests == []
    shown = converse(["p.csv"], ("Confirm?", "y"), ("Have small draft", "yes"), ("decide later", ""))
    assert len(site.requests) == 1 and "No scores were drafted for App" in shown


def test_a_paste_of_several_lines_is_one_answer(decide):
    shown = converse(
        [],
        ("Name of prototype 1", "Веб"),
        ("Describe Веб", "Один сайт.\nРаботает везде."),
        ("Название прототипа 2", "Натив\nДва приложения"),
        ("Название прототипа 3", "нет"),
        ("Подтверждаете?", "Да, подтверждаю"),
        ("Веб, Техническая", "отмена"),
        status=130,
    )
    assert "Прервано" in shown and "Aborted" not in shown
    assert decide.propose(Path("home/unfinished-decision.json")).descriptions == {
        "Веб": "Один сайт. Работает везде.",
        "Натив": "Два приложения",
    }


def test_all_may_be_pasted_at_the_first_question(decide):
    shown = converse(
        [],
        ("Name of prototype 1", "Web: one site\nUX: 3\nRisk: 4\nApp: two apps\nUX: 5\nRisk: 1"),
        ("Confirm?", "remove feasibility, cost, timeline, risk"),
        ("Confirm?", "yes"),
        ("decide later", ""),
    )
    assert (decide.table(decide.workbook).totals, "no weight" in shown) == ({"App": 5, "Web": 3}, False)
