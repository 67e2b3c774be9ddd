"""The pages that the bookmarklet brings. Any site could send one, so each needs the visitor's click."""

import base64
import re
from urllib.parse import quote

from weighup.errors import BadInput
from weighup.formats.pages.saved import inflated
from weighup.jobs.read import read
from weighup.schemas.common import PageFile
from weighup.schemas.read import ReadRequest
from weighup.values.links import is_address, parts_of, site_of
from weighup.values.text import printable, shorten
from weighup.web.pages.forms import Field
from weighup.web.pages.frame import static_file
from weighup.web.pages.work import Page, Work


def bookmarklet(origin: str) -> str:
    lines = (line.strip() for line in static_file("bookmarklet.js").decode().splitlines())
    code = " ".join(line for line in lines if not line.startswith("//"))
    return "javascript:" + quote(code.replace("ORIGIN", origin), safe="()[]{};,:/=!*+?&|$.-_")


def _turn(work: Work) -> None:
    form = work.form
    packed, url, title = form.pop("packed"), form.pop("url"), form.pop("title")
    try:
        if work.action == "add":
            _add(packed, url, title, work)
        elif work.action.startswith("remove:"):
            with work.desk() as desk:
                desk.discard(work.action.removeprefix("remove:"), "tab")
    finally:
        with work.desk() as desk:
            work.shown["tabs"] = desk.tabs()


def _add(packed: str, url: str, title: str, work: Work) -> None:
    try:
        content = base64.b64decode(packed, validate=True)
    except ValueError:
        content = b""
    if not (content and is_address(url) and parts_of(url)):
        raise BadInput("nothing_given.tab")
    name = shorten(re.sub(r"[/\\:]", " ", printable(title)), 80) or site_of(url)
    page = PageFile(name=name, content=inflated(content, name), url=url)
    if (found := read(ReadRequest(page=page), work.context)).status == "blocked":
        raise BadInput("nothing_given.wall")
    work.shown["added"] = found
    with work.desk() as desk:
        desk.put("tab", f"{name}.html", content, url, work.context.seconds)


PAGE = Page("/collect", "collect.html", "advice", {"packed": Field("The page")}, _turn)
