"""Which hotel is cheapest for the whole stay?"""

from typing import Any

from weighup.errors import BadInput, WeighupError
from weighup.formats import option_text
from weighup.formats.stay_files import holds_summary
from weighup.jobs.stay.pricing import stay
from weighup.render.report import Voice
from weighup.render.stay import name_of, stay_document, terms_of
from weighup.schemas.common import validate
from weighup.schemas.stay import StayRequest, StayResult
from weighup.web.pages import costs, fields
from weighup.web.pages.compare_sources import PASTED, addresses_in
from weighup.web.pages.forms import Field
from weighup.web.pages.work import RESTORE, Page, Work

_COLUMNS = {
    "hotel": "Hotel",
    "channel": "Booked through",
    "total": "Total price",
    "tax": "Tax",
    "tax_included": "Tax in the total?",
    "parking": "Parking",
    "resort_fee_per_night": "Resort fee a night",
    "cancellation": "Cancellation",
    "time": "Seen at",
}
FIELDS = {
    "files": Field(
        "Quotes, or a saved summary",
        "A table of quotes or fees, or Booking’s “Your Details” page.",
        codes="nothing_given no_input",
        kind="files",
    ),
    "pasted": Field("Or paste them", "The text of “Your Details”, or rows from a spreadsheet.", kind="area"),
    "place": Field("Place", "With dates, it gives a search link for each channel."),
    "check_in": Field("Check-in", flags="check-in", codes="bad_dates", kind="date"),
    "check_out": Field("Check-out", flags="check-out", kind="date"),
    "nights": Field("Nights", "Where no dates say.", "nights"),
    "car": Field(
        "Car",
        flags="car",
        kind="choice",
        choices=[("", "If a quote mentions parking"), ("yes", "Yes"), ("no", "No")],
    ),
    "adults": Field("Adults", flags="adults"),
    "rooms": Field("Rooms", flags="rooms"),
    "parking": Field("Parking a night", "For hotels that lack it: Park Inn=20", "parking"),
    "currency": Field("Currency", "To rank in, and of bare numbers.", "currency", "unknown_currency"),
    "rates": fields.RATES,
    "allow": Field("Also rank", "L4 for opaque resellers, or L5 for search sites.", "allow"),
    "tax_included": Field("Prices include tax", "For those that do not say.", "tax-included", kind="tick"),
    "refundable_only": Field("Only free cancellation", flags="refundable-only", kind="tick"),
    "firm_dates": Field(
        "My dates are firm", "A non-refundable rate may then win.", "firm-dates", kind="tick"
    ),
    "corrections": Field(
        "Corrections", "Of the summary, one on each line: total=$344.50", "set", kind="area"
    ),
    **fields.OF_TABLES,
}


def _turn(work: Work) -> None:
    form = work.form
    rows = costs.typed_rows(work, _COLUMNS, ("hotel", "total"))
    if result := costs.carried(work, StayResult):
        work.offer("stays", result, lambda: stay_document(result))
        return
    if rows or form.text("pasted") or form.text("place") or work.has_own_files():
        work.leave_examples("files")
    is_empty = not (rows or form.all("files") or form.text("pasted") or form.text("place"))
    if work.action in ("add_row", "attach") or (work.action == RESTORE and (is_empty or form.text("place"))):
        return
    if is_empty:
        raise BadInput("nothing_given.stays")
    request = _request(work, rows)
    try:
        ranked = stay(request, work.context)
    except WeighupError as error:
        work.fail(error, {costs.TYPED: "rows", PASTED: "pasted"}.get(str(error.message.params.get("file"))))
        return
    if work.wanted_format:
        work.offer("stays", ranked, lambda: stay_document(ranked))
        return
    voice = Voice("en")
    work.shown |= costs.shown(ranked, stay_document(ranked), lambda one: name_of(one, voice))
    work.shown |= {
        "carried": request.place and ranked.model_dump_json(),
        "terms_of": lambda one: terms_of(one, voice),
    }


def _request(work: Work, rows: list[dict[str, Any]]) -> StayRequest:
    form, files, pasted = work.form, work.files("files"), work.form.text("pasted")
    with work.at("pasted"):
        if pasted and (addresses := addresses_in(pasted)):
            raise BadInput("not_a_summary.address", file=addresses[0][:80])
    said = work.table_options()
    summaries: list[Any] = []
    tables = [*rows]
    for one in files:
        if holds_summary(one.paper.name, one.content, form.text("encoding") or None):
            summaries.append(one.as_page())
        else:
            tables.append({"name": one.paper.name, "content": one.content, **said})
    if pasted:
        pile = summaries if holds_summary(PASTED, pasted, None) else tables
        pile.append({"name": PASTED, "content": pasted})
    # A tick stands only for the figures that were shown when it was made.
    work.shown["figures"] = figures = form.digest("files", "pasted", "corrections")
    given = {
        "files": tables,
        "summaries": summaries,
        "summaries_confirmed": form.text("confirmed") == figures,
        "corrections": dict(line.partition("=")[::2] for line in form.lines("corrections")),
        "car": {"yes": True, "no": False}.get(form.text("car")),
        "parking": work.pairs("parking", "Park Inn=20"),
        "rates": work.rates(),
        "allow": [name.upper() for name in option_text.names(form.lines("allow"))],
        "top": 0 if work.wanted_format or form.text("place") else 20,
        **{name: name in form for name in ("tax_included", "refundable_only", "firm_dates")},
        **{name: work.whole(name) for name in ("nights", "adults", "rooms")},
    }
    return validate(StayRequest, given | work.texts("place check_in check_out currency"), "stay")


PAGE = Page("/stays", "stays.html", "advice", FIELDS, _turn, {"files": "example:stay.csv", "nights": "2"})
