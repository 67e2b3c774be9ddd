"""What the compare page is to compare: a sheet, pasted specs, pages, or picks from the catalog."""

import json
import re
from hashlib import blake2s
from typing import Any

from weighup.errors import BadInput
from weighup.formats.pages.saved import is_page
from weighup.jobs.page_sheet import sheet_of_pages
from weighup.schemas.common import PageFile, TableFile
from weighup.values.links import is_address, page_name
from weighup.web.pages.work import RESTORE, File, Work

PASTED = "the pasted text"


def addresses_in(text: str) -> list[str] | None:
    """None unless it holds nothing else."""
    words = [
        f"https://{one}" if one.startswith("www.") else one
        for one in re.split(r"[,;]?\s+", text.strip())
        if one
    ]
    return [*dict.fromkeys(words)] if all(map(is_address, words)) else None


def source_of(work: Work) -> dict[str, Any] | None:
    """As a request has it. None where there is nothing to compare yet."""
    form = work.form
    files, text, ids = _files(work), form.text("pasted"), form.all("id")
    pages = [one for one in files if is_page(one.paper.name, one.content)]
    sheets, addresses = [one for one in files if one not in pages], addresses_in(text)
    kinds = {
        "a spec sheet": sheets,
        "pages": pages or addresses,
        "pasted specs": addresses is None,
        "products of the catalog": ids,
    }
    if (given := [name for name, one in kinds.items() if one])[1:]:
        raise BadInput("one_source", kinds=given)
    if sheets[1:]:
        raise BadInput("one_source.sheets")
    _start_afresh(
        work, [*(one.paper.key for one in files), *ids, *(addresses or ()), *["pasted"] * (addresses is None)]
    )
    said = work.table_options()
    if sheets or addresses is None:
        name, content = (
            (sheets[0].paper.name, sheets[0].content) if sheets else (PASTED, form.typed("pasted"))
        )
        return {"source": {"name": name, "content": content, **said}}
    if pages or addresses:
        fetched = [PageFile(name=page_name(url)[:200], url=url) for url in addresses or ()]
        sheet = _sheet([*(one.as_page() for one in pages), *fetched], work)
        return {"source": sheet.model_copy(update={"map": said["map"]})} if sheet else None
    return {"product_ids": ids} if ids else None


def _files(work: Work) -> list[File]:
    """A sheet that has just been dropped replaces the earlier files, and anything replaces an example."""
    form = work.form
    if form.text("pasted") or form.all("id") or work.has_own_files():
        work.leave_examples("files")
    files = work.files("files")
    new = [one for one in files if one.paper.key in work.shown.get("dropped", ())]
    if any(not is_page(one.paper.name, one.content) for one in new):
        files = new
    elif new:
        files = [one for one in files if is_page(one.paper.name, one.content)]
    form.set("files", *(one.paper.key for one in files))
    return files


def _start_afresh(work: Work, sources: list[str]) -> None:
    """Other products get fresh weights. Corrections stay as long as nothing is taken away."""
    form = work.form
    marks = [blake2s(one.encode(), digest_size=4).hexdigest() for one in sources]
    before = form.text("sources").split()
    if {*marks} != {*before}:
        form.drop("weight:", "pages_sheet")
    if {*before} - {*marks}:
        form.drop("cell:", "was:")
    form.set("sources", " ".join(marks))


def _sheet(pages: list[PageFile], work: Work) -> TableFile | None:
    """Pages are fetched and read once, so that a slider reranks at once and asks no shop again."""
    form = work.form
    with work.desk() as desk:
        paper = desk.paper(form.text("pages_sheet"))
        kept = desk.content(paper.key) if paper and paper.kind == "sheet" else None
    if kept is None:
        if work.action == RESTORE and any(one.content is None for one in pages):
            return None
        if not pages[1:]:
            raise BadInput("nothing_given.pages")
        with work.at("pasted" if pages[-1].content is None else "files"):
            rows, sources, notes = sheet_of_pages(pages, work.context)
        kept = json.dumps(
            [rows, {one.product_id: one.url for one in sources}, [one.message for one in notes]]
        ).encode()
        with work.desk() as desk:
            form.set("pages_sheet", desk.put("sheet", "", kept))
    rows, work.shown["addresses"], work.shown["page_notes"] = json.loads(kept)
    return TableFile(name="your pages", content=rows)
