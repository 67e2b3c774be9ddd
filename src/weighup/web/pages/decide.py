"""Which prototype should we build? The weights and the choice are each the person's own click."""

from contextlib import suppress
from dataclasses import replace
from hashlib import blake2s

from weighup.errors import BadInput, NeedsConfirmation, WeighupError
from weighup.jobs.decide.choice import choose
from weighup.jobs.decide.grid import blank_grid, grid_of, read_back, reweighed, saved_workbook
from weighup.jobs.decide.table import decide, weights_token
from weighup.messages import say
from weighup.products.decision.prototypes import MOST
from weighup.render.decide import decide_document
from weighup.schemas.common import TableFile, validate
from weighup.schemas.decide import WORKBOOK, ChoiceRequest, DecideRequest, DecideResult, WeightChange
from weighup.web.pages import decide_grid as grid
from weighup.web.pages.forms import Field
from weighup.web.pages.work import FORMATS, RESTORE, Download, Page, Work

FIELDS = {
    "grid": Field("Prototypes and criteria"),
    "files": Field(
        "Fill the grid from a file", "A table, Markdown, or a workbook saved earlier.", kind="files"
    ),
    "new_criterion": Field("New criterion"),
    "new_weight": Field("Its weight, %"),
    "workbook": Field(
        "Save the workbook as",
        f"In the project’s folder; {WORKBOOK} by default.",
        "workbook",
        "outside_folders bad_output",
    ),
    "overwrite": Field(
        "Replace what is there",
        "A copy of an edited or approved workbook is kept.",
        "overwrite",
        "would_overwrite already_decided",
        "tick",
    ),
}


def _turn(work: Work) -> None:
    form = work.form
    action, _, place = work.action.partition(":")
    try:
        _enter_project(work)
        if not form.count("criterion:"):
            grid.fill(form, blank_grid(work.context))
        if files := work.files("files"):
            form.drop("files", "saved")
            _load(files[-1].as_table(), work)
        elif action in ("add", "remove", "add_prototype", "remove_prototype"):
            _reshape(action, int(place) if place.isdecimal() and len(place) < 4 else 0, work)
        elif action in ("review", "confirm"):
            if form.text("new_criterion"):  # typed, and not yet added
                _reshape("add", 0, work)
            _weigh(work, place if action == "confirm" else None)
        elif action == "choose":
            _choose(work)
        elif action in ("open", "download") or (action == RESTORE and form.text("saved") == _as_shown(work)):
            _open(work, action)
    finally:
        work.shown |= {"size": grid.size_of(form), "most": MOST}


def _workbook(work: Work) -> str:
    return work.form.text("workbook") or WORKBOOK


def _enter_project(work: Work) -> None:
    """A server that was started in the home folder has no project, so the data folder stands in."""
    folders = work.folders
    if folders.project is None:
        folders = replace(folders, project=(work.context.home / "decisions").resolve())
    work.context = replace(work.context, project=folders.for_decision(_workbook(work)))
    work.shown["has_saved"] = saved_workbook(_workbook(work), work.context) is not None


def _load(source: TableFile, work: Work) -> None:
    with work.at("files"):
        request, notes = grid_of(source, work.context)
    grid.fill(work.form, request)
    work.shown["notes"] = [*map(say, notes)]


def _reshape(action: str, place: int, work: Work) -> None:
    form = work.form
    rows, columns = grid.size_of(form)
    if action == "add_prototype":
        form.set(f"name:{columns}", "")
        work.shown["focus"] = f"name:{columns}"
    elif action == "remove_prototype":
        grid.remove(form, column=place)
    elif action == "remove" and place < rows:
        name = form.text(f"criterion:{place}")
        if name and form.text(f"weight:{place}"):
            criteria = grid.criteria_of(work)
            rest = reweighed(criteria, WeightChange(action="remove", criteria=[criteria[place]]))
            grid.remove(form, row=place)
            grid.set_criteria(form, rest)
        else:
            grid.remove(form, row=place)
    elif action == "add":
        criteria, new = grid.criteria_of(work), grid.criterion_in(work, "new_criterion", "new_weight")
        with work.at("new_weight" if new.name else "new_criterion"):
            if not new.name:
                raise BadInput("nothing_given.criterion")
            grid.set_criteria(form, reweighed(criteria, WeightChange(action="add", criteria=[new])))
        form.drop("new_")
        work.shown["focus"] = f"score:{rows}:0"


def _weigh(work: Work, agreed: str | None) -> None:
    form = work.form
    form.set("saved")
    given = {
        "prototypes": grid.prototypes_of(work),
        "criteria": grid.criteria_of(work),
        "overwrite": "overwrite" in form,
    }
    request = validate(DecideRequest, given | {"workbook": _workbook(work)}, "decide")
    proposed = decide(request, work.context)
    work.shown |= {
        "proposed": proposed,
        "weights_token": (token := weights_token(proposed, request.workbook)),
    }
    if agreed is None:
        return
    with work.at("confirm"):
        if agreed != token:
            raise NeedsConfirmation("weights_changed")
    _show(decide(request.model_copy(update={"confirmed": True}), work.context), work)


def _choose(work: Work) -> None:
    form = work.form
    request = ChoiceRequest(name=form.text("choice"), workbook=_workbook(work), overwrite="overwrite" in form)
    if form.text("saved") != _as_shown(work):
        form.set("saved")
        work.fail(NeedsConfirmation("table_changed"), "grid")
        return
    with suppress(WeighupError):  # so that a refusal is shown beside the table
        _open(work, RESTORE)
    with work.at("choice"):
        if not form.text("choice"):
            raise BadInput("nothing_given.choice")
    _show(choose(request, work.context), work)


def _open(work: Work, action: str) -> None:
    name = _workbook(work)
    with work.at("workbook"):
        if (saved := saved_workbook(name, work.context)) is None:
            raise BadInput("no_table", path=name)
    if action == "download":
        content = saved.content if isinstance(saved.content, bytes) else b""
        work.download = Download("comparison-table.xlsx", FORMATS["xlsx"][2], content)
        return
    if action == "open":
        _load(saved, work)
    _show(read_back(saved, work.context), work)


def _as_shown(work: Work) -> str:
    """A choice is of the table that the person saw, which an edit here or in another tab may have changed."""
    saved = saved_workbook(_workbook(work), work.context)
    content = saved.content if saved and isinstance(saved.content, bytes) else b""
    return grid.digest_of(work.form) + blake2s(content, digest_size=6).hexdigest()


def _show(result: DecideResult, work: Work) -> None:
    work.form.set("saved", _as_shown(work))
    work.form.set("overwrite")
    work.shown.pop("proposed", None)
    bare = result.model_copy(update={"question": None, "outcome": []})
    work.shown |= {"result": result, "parts": decide_document(bare).blocks, "notes": []}


PAGE = Page("/decide", "decide.html", "decide", FIELDS, _turn, {"files": "example:prototypes.csv"})
