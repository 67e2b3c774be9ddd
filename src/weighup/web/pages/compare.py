"""Which product is best for me?"""

from dataclasses import dataclass
from typing import Any

from weighup.errors import BadInput
from weighup.formats import option_text
from weighup.jobs.catalog.search import search
from weighup.jobs.catalog.show import show
from weighup.jobs.compare import compare
from weighup.messages import say
from weighup.render.blocks import Chart, Table
from weighup.render.compare import SYMBOLS, compare_document, other_picks
from weighup.render.compare_workings import findings, percent
from weighup.schemas.catalog import ShowRequest
from weighup.schemas.common import validate
from weighup.schemas.compare import CompareRequest, CompareResult, CriterionColumn, MatrixCell
from weighup.schemas.search import SearchRequest
from weighup.values.text import is_blank, printable
from weighup.web.pages import fields
from weighup.web.pages.compare_sources import PASTED, source_of
from weighup.web.pages.forms import Field
from weighup.web.pages.work import RESTORE, Page, StoppedError, Work

_PRESETS = [("", "Balanced"), ("budget", "Budget"), ("travel", "Travel"), ("performance", "Performance")]
_WEIGHTLESS = ("no_weight", "rarely_known")
_MOST_UNSCORED = 60
FIELDS = {
    "files": Field(
        "Spec sheet or saved pages",
        "CSV, Excel or JSON; or product pages saved with Ctrl+S.",
        codes="one_source nothing_given no_name_column nothing_to_compare too_few_products",
        kind="files",
    ),
    "pasted": Field(
        "Addresses or specs",
        "An address on each line, a table from a spreadsheet, or each product’s name over lines like "
        "“Weight: 1.2 kg”.",
        kind="area",
    ),
    "search": Field(
        "Search the catalog",
        codes="nothing_given.picks too_few_products.catalog unknown_product empty_catalog",
        kind="search",
    ),
    "preset": Field("Start from", flags="preset", codes="unknown_preset", kind="choice", choices=_PRESETS),
    "where": fields.WHERE,
    "budget": Field("Budget", "Also picks the best within it.", "budget", "bad_amount"),
    "order": Field("Rank words", "Best first: processor=i7>i5>i3", "order", kind="area"),
    "direction": Field("Which way is better", "screen_size=lower", "direction"),
    "bounds": Field("Fixed scales", "price=400..1200", "bounds"),
    "currency": Field("Currency", "To compare in, such as USD.", "currency", "unknown_currency"),
    "rates": fields.RATES,
    "region": fields.REGION,
    **fields.OF_TABLES,
}


@dataclass(frozen=True, slots=True)
class Row:
    criterion: CriterionColumn
    cells: list[MatrixCell]

    @property
    def is_same(self) -> bool:
        values = {
            one.display_value if one.normalized_value is None else one.normalized_value for one in self.cells
        }
        return len(values) == 1


def _turn(work: Work) -> None:
    form, action = work.form, work.action
    work.shown |= {"picked": _picked(work), "addresses": {}, "page_notes": []}
    if action == "search" or (action == "compare" and form.text("search") and not form.all("id")):
        with work.at("search"):
            work.shown["found"] = search(
                validate(SearchRequest, {"term": form.text("search")}, "search"), work.context
            )
        if action == "search":
            return
    if action == "undo":
        form.drop("cell:", "was:")
    if action == "reset" or form.text("preset") != form.text("preset_used"):
        form.drop("weight:")
    form.set("preset_used", form.text("preset"))
    if (source := source_of(work)) is None:
        if action != RESTORE and "found" not in work.shown:
            raise BadInput("nothing_given")
        if "picking" in form:
            raise BadInput("nothing_given.picks")
        return
    request = _request(work, source)
    result = _compared(request, work, is_pasted="source" in source and not form.all("files"))
    if work.wanted_format:
        work.offer("comparison", result, lambda: compare_document(result, explain=True))
    else:
        work.shown |= _view(result, work)


def _picked(work: Work) -> list[tuple[str, str]]:
    def name(code: str) -> str:
        try:
            return show(ShowRequest(id=code), work.context).name
        except BadInput:
            return code

    return [(code, name(code)) for code in work.form.all("id")[:100]]


def _request(work: Work, source: dict[str, Any]) -> CompareRequest:
    form = work.form
    for target, was in form.under("was:").items():
        if form.text(f"cell:{target}") == was:
            form.set(f"cell:{target}")
    form.drop("was:")
    weights = {name: work.number(f"weight:{name}") or "0" for name in form.under("weight:")}
    with work.at("order"):
        orders = option_text.orders(form.lines("order"))
    with work.at("direction"):
        directions = option_text.directions(form.lines("direction"))
    with work.at("bounds"):
        bounds = option_text.bounds(tuple(form.lines("bounds")))
    if form.text("moved"):  # what has only now become scorable must not start at nothing
        usual = f"{sum(map(float, weights.values())) / (len(weights) or 1):.4f}"
        weights |= {name: usual for name in (*orders, *directions) if name not in weights}
    # Sliders that nobody has moved must not turn a preset into weights of the visitor's own.
    is_moved = (form.text("moved") or work.action == "weigh") and weights
    form.set("moved", *["yes"] * bool(is_moved))
    given = {
        "weights": weights if is_moved else {},
        "corrections": form.under("cell:"),
        "where": form.lines("where"),
        "attributes": orders,
        "directions": directions,
        "bounds": bounds,
        "rates": work.rates(),
        "top": 0 if work.wanted_format else None,
    }
    texts = work.texts("budget currency region" + " preset" * (not is_moved))
    return validate(CompareRequest, source | given | texts, "compare")


def _compared(request: CompareRequest, work: Work, is_pasted: bool) -> CompareResult:
    """A bad cell or bad weights are said beside their fields, and the rest is still ranked."""
    try:
        return compare(request, work.context)
    except BadInput as error:
        if (
            is_pasted
            and error.code in ("no_name_column", "empty_file", "nothing_to_compare")
            and "," not in work.form.text("pasted")
        ):
            error = BadInput("nothing_given.specs")
        if (simpler := _without_the_fault(request, error, work)) is None:
            is_of_the_text = is_pasted and (
                error.code == "nothing_given" or error.message.params.get("file") == PASTED
            )
            work.fail(error, "pasted" if is_of_the_text else None)
            raise StoppedError from None
    return _compared(simpler, work, is_pasted)


def _without_the_fault(request: CompareRequest, error: BadInput, work: Work) -> CompareRequest | None:
    said, form = error.message.params, work.form
    name = said.get("name")
    if error.code == "unknown_criterion" and name in request.weights:  # its column has gone
        form.set(f"weight:{name}")
        return request.model_copy(
            update={"weights": {own: one for own, one in request.weights.items() if own != name}}
        )
    if error.code == "bad_weight" and request.weights:
        work.fail(BadInput("bad_weight.shown"), "weights")
        return request.model_copy(update={"weights": {}})
    if not request.corrections or not _passes_uncorrected(request, work):
        return None
    kept: dict[str, str] = {}
    for target, text in request.corrections.items():
        try:
            compare(request.model_copy(update={"corrections": kept | {target: text}}), work.context)
            kept[target] = text
        except BadInput as own:
            if own.code == "unknown_column" or own.message.key == "bad_correction.product":
                form.set(f"cell:{target}")  # its cell has gone
            else:
                work.fail(own, f"cell:{target}")
                form.set("editing", "yes")
    return request.model_copy(update={"corrections": kept})


def _passes_uncorrected(request: CompareRequest, work: Work) -> bool:
    try:
        compare(request.model_copy(update={"corrections": {}}), work.context)
    except BadInput:
        return False
    return True


def _view(result: CompareResult, work: Work) -> dict[str, Any]:
    def speak(key: str, /, **params: object) -> str:
        return say(f"view.{key}", **params)

    matrix, form = result.comparison_matrix, work.form
    # Rows and sliders keep their places while a weight moves.
    places = {name: at for at, name in enumerate(form.under("weight:"))}
    rows = [Row(one, [cells[at] for cells in matrix.cells]) for at, one in enumerate(matrix.criteria)]
    rows.sort(key=lambda row: places.get(row.criterion.name, len(places)))
    weighable = [
        row
        for row in rows
        if row.criterion.scored or (row.criterion.not_scored and row.criterion.not_scored.code in _WEIGHTLESS)
    ]
    others = [row for row in rows if row not in weighable]
    if not form.text("moved"):
        form.drop("weight:")
    for row in weighable:
        if f"weight:{row.criterion.name}" not in form:
            form.set(f"weight:{row.criterion.name}", f"{100 * row.criterion.weight:.4f}")
    document = compare_document(result)
    return {
        "result": result,
        "verdict": document.blocks[:1],
        "sliders": [row.criterion for row in weighable],
        "rows": (shown := weighable + others[:_MOST_UNSCORED]),
        "editable": {
            f"cell:{one.product_id}:{row.criterion.name}" for one in matrix.products for row in shown
        },
        "rows_left_out": len(others[_MOST_UNSCORED:]),
        "chart": next((one for one in document.blocks if isinstance(one, Chart)), None),
        "picks": [one for one in other_picks(result, speak, explain=False) if isinstance(one, Table)],
        "findings": [*findings(result.confidence, speak)] if result.confidence else [],
        "symbols": SYMBOLS,
        "percent": percent,
        "written": _written,
    }


def _written(cell: MatrixCell) -> str:
    """What a person would change: the cell's own text, unless its value was taken out of a longer one."""
    raw, shown = printable(cell.raw_value or ""), printable(cell.display_value)
    return raw if is_blank(shown) or shown.startswith(raw) else shown


PAGE = Page("/compare", "compare.html", "advice", FIELDS, _turn, {"files": "example:laptops.csv"})
