"""One turn of a page: the form that came, the files that it names, and what is to be shown."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass, field
from datetime import UTC, datetime
from typing import Any, NamedTuple

from pydantic import BaseModel

from weighup import data
from weighup.errors import BadInput, WeighupError
from weighup.formats import option_text
from weighup.jobs.context import Context
from weighup.mcp.folders import Folders
from weighup.messages import say
from weighup.products.access import Permission
from weighup.render.blocks import Document
from weighup.render.files import as_file
from weighup.schemas.common import PageFile, TableFile
from weighup.store.desk import KEPT_HOURS, Desk, Paper
from weighup.values.text import printable, shorten, valid
from weighup.web.limits import FORM_BYTES
from weighup.web.pages.forms import Fields, Form
from weighup.web.pages.wording import flagged, reworded
from weighup.web.problems import status_of
from weighup.web.workers import Lane

EXAMPLE = "example:"
# What a page does on a GET. It stores nothing, and asks no shop.
RESTORE = "restore"
FORMATS = {
    "xlsx": ("Excel", "xlsx", "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"),
    "csv": ("CSV", "csv", "text/csv"),
    "html": ("Web page", "html", "text/html"),
    "markdown": ("Markdown", "md", "text/markdown"),
    "json": ("JSON", "json", "application/json"),
}


class Download(NamedTuple):
    name: str
    media_type: str
    content: bytes


class File(NamedTuple):
    paper: Paper
    content: bytes

    def as_table(self) -> TableFile:
        return TableFile(name=self.paper.name, content=self.content)

    def as_page(self) -> PageFile:
        paper = self.paper
        at = None if paper.saved_at is None else datetime.fromtimestamp(paper.saved_at, UTC)
        return PageFile(name=paper.name, content=self.content, url=paper.url, modified_at=at)


@dataclass(frozen=True, slots=True)
class Page:
    path: str
    template: str
    permission: Permission
    fields: Fields  # a failure that is no other's is shown beside the first
    turn: Callable[["Work"], None]
    example: Mapping[str, str] = field(default_factory=dict)
    lane: Lane = "general"
    body_bytes: int = FORM_BYTES


@dataclass(slots=True)
class Work:
    page: Page
    context: Context
    folders: Folders
    cookie: str
    form: Form
    action: str
    shown: dict[str, Any] = field(default_factory=dict)
    errors: dict[str, str] = field(default_factory=dict)
    status: int = 200
    download: Download | None = None

    def desk(self) -> AbstractContextManager[Desk]:
        return self.context.desk(self.cookie)

    def papers(self, name: str) -> list[Paper]:
        """The files that are ticked in a field, and still kept."""
        if not (keys := self.form.all(name)):
            return []
        with self.desk() as desk:
            papers = (_example(key) if key.startswith(EXAMPLE) else desk.paper(key) for key in keys)
            return [one for one in papers if one]

    def files(self, name: str) -> list[File]:
        papers = self.papers(name)
        if len(papers) < len(self.form.all(name)):
            self.form.set(name, *(one.key for one in papers))
            with self.at(name):
                raise BadInput("paper_gone", hours=KEPT_HOURS)
        with self.desk() as desk:
            return [File(one, _content(one.key, desk)) for one in papers]

    def has_own_files(self) -> bool:
        return not all(key.startswith(EXAMPLE) for key in self.form.all("files"))

    def leave_examples(self, *names: str) -> None:
        """The visitor's own data takes an example's place."""
        for name in names:
            self.form.set(name, *(key for key in self.form.all(name) if not key.startswith(EXAMPLE)))

    @contextmanager
    def at(self, name: str) -> Iterator[None]:
        """A failure within is that field's."""
        try:
            yield
        except WeighupError as error:
            self.fail(error, name)
            raise StoppedError from None

    def fail(self, error: WeighupError, name: str | None = None) -> None:
        error, fields = self.context.discreet(error), self.page.fields
        text = printable(valid(say(error.message, error.language or "en")))
        if error.code == "bad_field":  # it names the request's field, which has the same name as the form's
            own = str(error.message.params["field"]).partition(".")[0]
            if own in fields:
                name, text = name or own, f"{error.message.params.get('reason', text)}."
        # A whole key, such as nothing_given.picks, outranks its code.
        by_code = (
            own
            for code in (error.message.key, error.code)
            for own, one in fields.items()
            if code in one.codes.split()
        )
        name = name or next(by_code, None) or flagged(text, fields) or next(iter(fields))
        self.errors.setdefault(name, reworded(text, fields))
        self.status = status_of(error)

    def number(self, name: str) -> str | None:
        """A weight, a rate or a percentage, with a dot for its decimal mark."""
        if not (text := self.form.text(name).rstrip("% ")):
            return None
        with self.at(name):
            try:
                return option_text.number("", name, text)
            except BadInput:
                raise BadInput("not_a_number", text=shorten(text, 40)) from None

    def whole(self, name: str) -> int | None:
        if not (text := self.form.text(name)):
            return None
        with self.at(name):
            if not (text.isdecimal() and len(text) < 10):
                raise BadInput("not_a_number.whole", text=shorten(text, 40))
        return int(text)

    def pairs(self, name: str, example: str) -> dict[str, str]:
        with self.at(name):
            return option_text.pairs(self.page.fields[name].label, self.form.lines(name), example)

    def rates(self) -> dict[str, str]:
        with self.at("rates"):
            return option_text.rates(self.form.lines("rates"))

    def table_options(self) -> dict[str, Any]:
        """What is said of how to read a table, as `TableFile` has it."""
        return {"map": self.pairs("map", "COLUMN=NAME"), **self.texts("sheet encoding layout decimal")}

    def texts(self, names: str) -> dict[str, str]:
        """Those of these fields that are filled in."""
        return {name: text for name in names.split() if (text := self.form.text(name))}

    @property
    def wanted_format(self) -> str | None:
        name = self.action.removeprefix("download:")
        return name if name in FORMATS and name != self.action else None

    def offer(self, stem: str, result: BaseModel, document: Callable[[], Document]) -> None:
        name = self.wanted_format or "json"
        content = result.model_dump_json(indent=2).encode() if name == "json" else as_file(document(), name)
        self.download = Download(f"{stem}.{FORMATS[name][1]}", FORMATS[name][2], content)


class StoppedError(Exception):
    """The turn ends here, with its failure already beside a field."""


def _content(key: str, desk: Desk) -> bytes:
    if key.startswith(EXAMPLE):
        return (data.examples() / key.removeprefix(EXAMPLE)).read_bytes()
    return desk.content(key) or b""


def _example(key: str) -> Paper | None:
    name = key.removeprefix(EXAMPLE)
    is_one = name in {one.name for one in data.examples().glob("*.csv")}
    return Paper(key, "file", name, None, None) if is_one else None
