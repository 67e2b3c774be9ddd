"""Fills the catalog, after a preview of how the file is read."""

from pathlib import Path
from tempfile import TemporaryDirectory

from weighup.errors import BadInput
from weighup.jobs.catalog.feeds import feeds
from weighup.messages import say
from weighup.render.imports import import_document
from weighup.render.products import product_blocks
from weighup.schemas.catalog import FeedsRequest
from weighup.schemas.common import validate
from weighup.schemas.importing import ImportRequest, ImportResult
from weighup.web.limits import FEED_BYTES
from weighup.web.pages import fields
from weighup.web.pages.forms import Field
from weighup.web.pages.work import RESTORE, Page, Work
from weighup.web.workers import import_apart

_KINDS = [("", "Products, stock or prices"), ("fits", "What fits what"), ("baskets", "Past orders")]
FIELDS = {
    "files": Field(
        "A shop’s export or feed",
        "Shopify, WooCommerce, Google Merchant, Yandex, or any table. It may be compressed.",
        codes="nothing_given",
        kind="files",
    ),
    "url": Field("Or its address", codes="offline bad_address"),
    "currency": Field("Currency", "For prices that name none, such as USD.", "currency", "unknown_currency"),
    "feed": Field("Feed", "Its name in the catalog; by default, the file’s.", "feed"),
    "kind": Field("It holds", flags="as", kind="choice", choices=_KINDS),
    "replace": Field("Retire what it no longer lists", flags="replace", kind="tick"),
    "region": fields.REGION,
    **fields.OF_TABLES,
}


def _turn(work: Work) -> None:
    form, action = work.form, work.action
    try:
        if action == "delete" and form.text("sure") == form.text("doomed") != "":
            with work.at("doomed"):
                work.shown["deleted"] = feeds(FeedsRequest(delete=form.text("doomed")), work.context).done
            form.drop("sure", "doomed")
        elif action == "delete":
            with work.at("doomed"):
                raise BadInput("nothing_given.feed")
        elif action != RESTORE or (form.all("files") and not work.has_own_files()):
            _import(work, is_dry=action != "import")
    finally:
        work.shown["feeds"] = feeds(FeedsRequest(), work.context).feeds


def _import(work: Work, is_dry: bool) -> None:
    form = work.form
    if work.shown.get("dropped"):  # its columns may be others
        form.set("files", work.shown["dropped"][-1])
        form.drop("as:")
        is_dry = True
    if form.text("url") or work.shown.get("dropped"):
        work.leave_examples("files")
    files, settings = work.files("files"), form.digest(*FIELDS, "as:")
    if not is_dry and form.text("previewed") != settings:
        work.shown["notice"], is_dry = say("preview_changed"), True
    form.set("previewed", settings)
    if bool(files) == bool(form.text("url")):
        raise BadInput("nothing_given.both" if files else "nothing_given.import")
    mapping = work.pairs("map", "COLUMN=NAME") | {
        header: name for header, name in form.under("as:").items() if name
    }
    given = {"map": mapping, "replace": "replace" in form, "dry_run": is_dry}
    texts = work.texts("url currency feed kind region sheet encoding layout decimal")
    if not files:
        _show(import_apart(validate(ImportRequest, given | texts, "import"), None, work.context), work)
        return
    saved = {"name": files[0].paper.name, "saved_at": files[0].as_page().modified_at}
    with TemporaryDirectory(prefix="weighup-") as folder:
        (path := Path(folder) / "upload").write_bytes(files.pop().content)
        _show(
            import_apart(validate(ImportRequest, given | texts | saved, "import"), path, work.context), work
        )


def _show(result: ImportResult, work: Work) -> None:
    samples = [[*product_blocks(one, most=4, most_specs=8)] for one in result.sample]
    outcome = import_document(result.model_copy(update={"dry_run": False})).blocks
    work.shown |= {"result": result, "outcome": outcome, "samples": samples}
    if not result.dry_run:
        with work.desk() as desk:
            desk.discard(work.form.text("files"), "file")
        work.form.drop("")


PAGE = Page(
    "/import",
    "import.html",
    "catalog",
    FIELDS,
    _turn,
    {"files": "example:outdoor.csv", "currency": "USD"},
    "import",
    FEED_BYTES,
)
