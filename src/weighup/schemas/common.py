"""What the requests and results of all jobs share."""

from collections.abc import Mapping
from datetime import UTC, datetime
from decimal import Decimal
from typing import Annotated, Any, Literal, TypeVar

from pydantic import AwareDatetime, BaseModel, ConfigDict, Field, ValidationError

from weighup.errors import BadInput
from weighup.messages import Message, say
from weighup.products.attributes import Group, Priority

# Far enough from the calendar's ends for any sum of days.
Moment = Annotated[
    AwareDatetime, Field(ge=datetime(1970, 1, 1, tzinfo=UTC), le=datetime(9000, 1, 1, tzinfo=UTC))
]
ExchangeRates = dict[str, Annotated[Decimal, Field(gt=0, lt=10**9)]]


class Model(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)


class Note(Model):
    """A stable code, and the sentence for it."""

    code: str
    message: str
    file: str | None = Field(default=None, exclude_if=lambda value: value is None)
    line: int | None = Field(default=None, exclude_if=lambda value: value is None)


def note(what: Message, language: str, file: str | None = None) -> Note:
    """The file is named only where the message has a line to go with it."""
    line, file = what.params.get("line"), str(what.params.get("file") or file or "") or None
    text = say(what, language)
    if what.code == "of_page":  # a page's warning keeps its own code
        return Note(code=what.key.partition(".")[2], message=text, file=file)
    return (
        Note(code=what.code, message=text, file=file, line=line)
        if isinstance(line, int)
        else Note(code=what.code, message=text)
    )


class TableFile(Model):
    """A table's content, and whatever about it should not be guessed."""

    name: str = "input"
    content: bytes | str = Field(repr=False)
    sheet: str | None = None
    encoding: str | None = None
    layout: Literal["rows", "columns"] | None = None
    decimal: Literal[".", ","] | None = None
    map: dict[str, str] = {}
    by_agent: bool = Field(
        default=False, description="An agent wrote it, so any read that it claims is reported."
    )


class PageFile(Model):
    """A saved page, as HTML or MHTML; or with no content, one to be fetched from its address."""

    name: str = "page"
    content: bytes | str | None = Field(default=None, repr=False)
    url: str | None = None
    encoding: str | None = None
    saved_at: Moment | None = None
    modified_at: AwareDatetime | None = Field(
        default=None, description="The file's; an archive's own time outranks it."
    )


class ColumnReport(Model):
    """How one column of a table was understood."""

    header: str
    read_as: list[str]
    unit: str | None
    unit_assumed: bool
    unread: int
    message: str


class AttributeChanges(Model):
    """Adds an attribute or overrides a known one; docs/settings.md describes the fields."""

    names: list[str] = []
    label: str | None = None
    kind: Literal["number", "count", "flag", "rating", "text"] | None = None
    unit: str | None = None
    order: list[str] = Field(default=[], min_length=2)
    better: Literal["higher", "lower", "neither"] | None = None
    group: Group | None = None
    category: str | None = None
    priority: Priority | None = None


_Model = TypeVar("_Model", bound=BaseModel)


def validate(model: type[_Model], given: Mapping[str, Any], origin: str) -> _Model:
    """Builds a model from what a user gave, or says which field is wrong and why."""
    try:
        return model.model_validate(given)
    except ValidationError as error:
        first = error.errors()[0]
        field = ".".join(str(step) for step in first["loc"])
        if first["type"] == "extra_forbidden":
            raise BadInput("bad_field.unknown", origin=origin, field=field) from None
        raise BadInput("bad_field", origin=origin, field=field, reason=first["msg"]) from None
